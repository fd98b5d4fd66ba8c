// Which of a subject's objects stands for it, and where that puts it.

import { metresToBox } from "../model/distances.js";
import { type Box, boxesMeet } from "../model/grid.js";
import { partWith } from "../model/label-points.js";
import { type Area, isAreaRelation, type Point } from "../model/subject.js";
import { byCodePoint } from "../model/titles.js";
import { anyTagTest, ruleOfTags, type Tags } from "./kind.js";
import { GROUP_OF_KIND } from "./kind-list.js";
import { type KindRule, PROVINCE_WEIGHT, STOP_WEIGHT } from "./kind-rules.js";
import { middleOf, sizeOf, united } from "./sphere.js";

export interface OsmObject {
  osm: string;
  tags: Tags;
  bounds?: Box;
  point?: Point;
  area?: Area;
}

/** What is known of a subject besides its objects. */
export interface Clues {
  /** The item's P625. */
  coordinate?: Point;
  /** What its classes say. */
  rule?: KindRule;
  labels: Record<string, string>;
  /** Whether the job's extract holds a point. `fragment` is the cut area that asks. */
  isInExtract: (point: Point, fragment: OsmObject) => boolean;
}

export interface Position {
  point: Point;
  /** The bounds of the objects at that spot. */
  boxes: Box[];
  /** Of the best object, and then of the others there that are no mere parts. */
  tags: Tags[];
  /** Those of them that do not go by another name. They alone name the place and tell its kind. */
  ownTags: Tags[];
}

/** Objects whose bounds are further apart than this are not the same thing on the ground. */
const DISTANT_METRES = 10_000;

/** What belongs to a place or points to it, and often repeats its tag. */
const isPart = anyTagTest([
  "entrance=*",
  "door=*",
  "railway=subway_entrance|train_station_entrance",
  "barrier=gate|turnstile|entrance",
  "public_transport=platform|stop_position",
  "railway=platform|platform_edge|stop|tram_stop",
  "highway=bus_stop|platform",
  "tourism=information",
  "information=*",
  "traffic_sign=*",
  "highway=milestone|motorway_junction|elevator|trailhead",
  "building:part=*",
  "amenity=parking|parking_entrance|bicycle_parking|bicycle_rental|taxi|toilets",
  "shop=ticket",
  "aeroway=gate|runway|taxiway|apron",
]);

export function boundsOf({ bounds, point }: OsmObject): Box | undefined {
  return bounds ?? (point && [...point, ...point]);
}

/** A subjects file need not say which areas are cut. Those without a box nearly all are. */
export function presumedArea(osm: string, tags: Tags, hasOnlyExtent: boolean): Area | undefined {
  return hasOnlyExtent && osm.startsWith("r") && isAreaRelation(tags) ? { cut: true } : undefined;
}

function fitsClass(own: KindRule | undefined, rule: KindRule | undefined): boolean {
  if (!own || !rule) return false;
  const isTown = ({ kind, weight }: KindRule): boolean =>
    kind === "settlement" || (kind === "region" && weight < PROVINCE_WEIGHT);
  return own.kind === rule.kind || (isTown(own) && isTown(rule));
}

/** What speaks for an object, the weightiest first. */
function merits({ osm, tags, bounds, point, area }: OsmObject, { rule, labels }: Clues): number[] {
  const own = ruleOfTags(tags);
  const labelKind = osm.startsWith("n") ? own?.kind : undefined;
  return [
    !isPart(tags),
    fitsClass(own, rule),
    // Mappers put these nodes where the label belongs.
    tags.place !== undefined && labelKind !== undefined && GROUP_OF_KIND[labelKind] === "inhabited",
    labelKind === "peak",
    tags.name !== undefined && Object.values(labels).includes(tags.name),
    own !== undefined && own.weight > STOP_WEIGHT,
    // An island or a town says more than the district of the same outline.
    own?.kind === "island" || own?.kind === "settlement",
    !area?.cut,
    bounds ? sizeOf(bounds) : point ? 0 : -1,
  ].map(Number);
}

function bestFirst(objects: OsmObject[], clues: Clues): OsmObject[] {
  if (objects.length === 1) return objects;
  return objects
    .map((object) => ({ object, merits: merits(object, clues) }))
    .sort(
      (a, b) =>
        a.merits.map((merit, at) => b.merits[at] - merit).find(Boolean) ??
        byCodePoint(a.object.osm, b.object.osm),
    )
    .map(({ object }) => object);
}

function areClose(a: Box, b: Box): boolean {
  const corners = ([west, south, east, north]: Box): Point[] =>
    [west, east].flatMap((lon): Point[] => [south, north].map((lat) => [lon, lat]));
  const reaches = (from: Box, to: Box): boolean =>
    corners(from).some((corner) => metresToBox(corner, to) <= DISTANT_METRES);
  return boxesMeet(a, b) || reaches(a, b) || reaches(b, a);
}

function pointOf(object: OsmObject, { coordinate, isInExtract }: Clues): Point | undefined {
  const { area, bounds, point } = object;
  if (area?.cut) return [area.centre, coordinate].find((each) => each && isInExtract(each, object));
  if (area?.parts && coordinate) {
    // P625 of a group of islands may lie in the sea. Then a large part counts as nearer than a small one.
    const remoteness = ({ extent }: { extent: Box }): number =>
      metresToBox(coordinate, extent) / sizeOf(extent);
    const nearest = area.parts.reduce((best, next) => (remoteness(next) < remoteness(best) ? next : best));
    return partWith(area.parts, coordinate)?.point ?? (area.centre ? point : nearest.point);
  }
  // An outline with a gap has no inside, and its point is on the edge.
  const hasGap = area?.cut === false && !area.centre;
  if (hasGap && coordinate && bounds && metresToBox(coordinate, bounds) === 0) return coordinate;
  return point ?? (bounds && middleOf(bounds));
}

/** Entrances, stops and signs stand for a place only where nothing shows it to be more than they are. */
function wholesAmong(objects: OsmObject[], { rule }: Clues): OsmObject[] {
  const isMerePart = ({ tags }: OsmObject): boolean =>
    isPart(tags) && (ruleOfTags(tags)?.weight ?? 0) <= STOP_WEIGHT;
  const wholes = objects.filter((object) => !isMerePart(object));
  return wholes.length > 0 || (rule && rule.weight > STOP_WEIGHT) ? wholes : objects;
}

function positionAt([lon, lat]: Point, boxes: Box[], objects: OsmObject[]): Position {
  const tags = objects.map((object) => object.tags).filter((each, at) => at === 0 || !isPart(each));
  const name = tags.find((each) => each.name)?.name;
  const namesOf = (each: Tags): string[] =>
    Object.keys(each).flatMap((key) => (/^name\b/.test(key) ? each[key] : []));
  const isSame = (each: Tags): boolean =>
    each.name === undefined || each.name === name || namesOf(each).includes(name as string);
  // OSM's own precision.
  const point: Point = [Number(lon.toFixed(7)), Number(lat.toFixed(7))];
  return { point, boxes, tags, ownTags: tags.filter(isSame) };
}

/** "outside" for an area of which the extract holds only an edge. Undefined if nothing locates it. */
export function positionOf(objects: OsmObject[], clues: Clues): Position | "outside" | undefined {
  const { coordinate } = clues;
  const sorted = bestFirst(objects, clues);
  const wholes = wholesAmong(sorted, clues);
  const located = wholes.flatMap((object) => {
    const point = pointOf(object, clues);
    const own = boundsOf(object);
    if (!point || !own) return [];
    const box = object.area?.cut ? united(own, [...point, ...point]) : own;
    return [{ object, point, box, metres: coordinate ? metresToBox(coordinate, box) : 0 }];
  });
  if (located.length === 0) {
    if (wholes.some(({ area }) => area?.cut)) return "outside";
    const point = coordinate ?? sorted.map((part) => pointOf(part, clues)).find(Boolean);
    return point && positionAt(point, [], wholes);
  }
  const nearest = located.reduce((best, next) => (next.metres < best.metres ? next : best));
  const close = located.filter(({ box }) => areClose(box, nearest.box));
  const placed = new Set(located.map(({ object }) => object));
  const unlocated = wholes.filter((object) => !placed.has(object));
  return positionAt(
    close[0].point,
    close.map(({ box }) => box),
    [...close.map(({ object }) => object), ...unlocated],
  );
}
