// How far the parts of one thing may lie from each other, and from its coordinate.

import { metresBetween, metresToBox } from "../../model/distances.js";
import type { Box } from "../../model/grid.js";
import type { Subject } from "../../model/subject.js";
import { kindOf, tagTest } from "../../places/kind.js";
import type { Kind } from "../../places/kind-list.js";
import { LONG_KINDS } from "../../places/kind-rules.js";
import type { KnownItem, Spot, Spread } from "./evidence.js";

const KM = 1000;

/** Generous, since a node may stand for the largest thing of its kind. Other kinds reach `COMPACT`. */
const REACH: Partial<Record<Kind, number>> = {
  country: 5000 * KM,
  sea: 5000 * KM,
  region: 1500 * KM,
  landscape: 1500 * KM,
  island: 1000 * KM,
  valley: 500 * KM,
  lake: 500 * KM,
  park: 300 * KM,
  glacier: 200 * KM,
  // These may have several sites.
  school: 100 * KM,
  museum: 50 * KM,
  ruins: 50 * KM,
  sport: 50 * KM,
  beach: 50 * KM,
  bridge: 50 * KM,
  cave: 30 * KM,
  settlement: 30 * KM,
};
const COMPACT = 10 * KM;
/** For an item whose classes do not say what it is. */
const UNKNOWN = 100 * KM;
/** Where an outline shows a thing's real size, its kind reaches no further than this past it. */
const BEYOND_OUTLINE = 30 * KM;
const ADMINISTRATIVE_KINDS: readonly Kind[] = ["country", "region"];
/** One area is the whole of these, which does not hold for an archipelago or a nature reserve. */
const SINGLE_AREAS: ReadonlySet<number> = new Set([
  ...[23397, 211302, 131681], // Lake, glacial lake, reservoir.
  ...[23442, 207524], // Island, islet.
  ...[22698, 1107656, 39614, 43501], // Park, garden, cemetery, zoo.
]);

/** These are never long, so a street with such an item is only named after it. */
const NAMESAKE_KINDS: ReadonlySet<Kind | undefined> = new Set<Kind>([
  ...(["settlement", "peak", "church", "temple", "museum", "theatre", "station", "airport"] as const),
]);
/** In several countries, one of these lies on a border. Any other may be a series of heritage sites. */
const BORDER_KINDS: ReadonlySet<Kind | undefined> = new Set<Kind>([
  ...(["country", "region", "settlement", "island", "sea", "lake", "waterfall"] as const),
  ...(["peak", "pass", "valley", "glacier", "bridge"] as const),
]);

/** A way or relation with such tags is a stretch of something that may go on for any length. */
const STRETCHES = [
  ...["highway=*", "railway=*", "waterway=*", "route=*", "barrier=*", "power=line|minor_line|cable"],
  ...["man_made=pipeline|dyke|embankment", "natural=coastline|cliff|reef", "historic=citywalls|aqueduct"],
  "type=network|site|collection|multilinestring",
].map(tagTest);
/** With one of these keys it is a site, and its barrier the fence around it. */
const SITE_KEYS = ["building", "amenity", "leisure"];

/** An object without a box has no geometry, or is cut by the extract's edge. */
export function wholeBox({ box, extent }: Subject): Box | undefined {
  return box && (extent ?? box);
}

export function isNear({ coordinates }: KnownItem, box: Box, reach: number): boolean {
  return coordinates.some(({ point, metres }) => metresToBox(point, box) <= reach + metres);
}

function diagonalOf([west, south, east, north]: Box): number {
  return metresBetween([west, south], [east, north]);
}

type Tagged = Pick<Subject, "osm" | "tags" | "peak">;

function kindOfObject({ tags, peak }: Tagged): Kind {
  return kindOf([tags ?? (peak ? { natural: "peak" } : {})]).kind;
}

function isStretch({ osm, tags }: Subject, kind: Kind, itemKind?: Kind): boolean {
  if (kind === "street" && NAMESAKE_KINDS.has(itemKind)) return false;
  if (LONG_KINDS.has(kind)) return true;
  if (!tags || osm.startsWith("n")) return false;
  if (osm.startsWith("w") && tags.boundary === "administrative") return true;
  return !SITE_KEYS.some((key) => tags[key]) && STRETCHES.some((matches) => matches(tags));
}

/** The kinds whose size an object shows, if it is the outline of the whole item. */
function outlinedKinds(object: Tagged, item: KnownItem, kind = kindOfObject(object)): readonly Kind[] {
  if (object.osm.startsWith("n")) return [];
  if (ADMINISTRATIVE_KINDS.includes(kind)) return object.osm.startsWith("r") ? ADMINISTRATIVE_KINDS : [];
  return kind === item.kind && item.classes.every((each) => SINGLE_AREAS.has(each)) ? [kind] : [];
}

/** How many metres from an object the rest of its item may lie. */
export function reachFrom(object: Tagged, item: KnownItem, { reach, reachOfOutline }: Spread): number {
  return reachOfOutline < reach && outlinedKinds(object, item).length > 0 ? reachOfOutline : reach;
}

/** West and south by the least, east and north by the greatest. */
function keepOutermost(outermost: Spot[], spot: Spot): void {
  for (const [side, sign] of [-1, -1, 1, 1].entries()) {
    if (!outermost[side] || sign * spot.box[side] > sign * outermost[side].box[side]) outermost[side] = spot;
  }
}

/** Undefined for an item that is long, or of which the job knows too little to rule that out. */
export function spreadOf(item: KnownItem, objects: Iterable<Subject>): Spread | undefined {
  if (item.kind === "no place" || item.kind === "unread" || item.isClass) return undefined;
  if ((item.kind && LONG_KINDS.has(item.kind)) || item.coordinates.length > 2) return undefined;
  if (item.isInSeveralCountries && !BORDER_KINDS.has(item.kind)) return undefined;
  const kinds = new Set<Kind>(item.kind ? [item.kind] : []);
  const outlined = new Set<Kind>();
  const outermost: Spot[] = [];
  let largest = 0;
  let isCut = false;
  // A namesake's outline says nothing about the size of the thing itself.
  let hasOwnOutline = item.coordinates.length === 0;
  for (const object of objects) {
    const kind = kindOfObject(object);
    if (isStretch(object, kind, item.kind)) return undefined;
    if (kind !== "other") kinds.add(kind);
    const box = wholeBox(object);
    isCut ||= !box;
    if (!box) continue;
    largest = Math.max(largest, diagonalOf(box));
    keepOutermost(outermost, { osm: object.osm, box });
    for (const each of outlinedKinds(object, item, kind)) {
      outlined.add(each);
      hasOwnOutline ||= isNear(item, box, BEYOND_OUTLINE);
    }
  }
  if (kinds.size === 0) return undefined;
  const widest = (reachOf: (kind: Kind) => number): number =>
    largest + Math.max(item.kind ? 0 : UNKNOWN, ...[...kinds].map(reachOf));
  const usual = (kind: Kind): number => REACH[kind] ?? COMPACT;
  // Beside an object that is cut, a whole one may be just an exclave.
  const reachOfOutline = widest((kind) => (outlined.has(kind) && !isCut ? BEYOND_OUTLINE : usual(kind)));
  return { reach: hasOwnOutline ? reachOfOutline : widest(usual), reachOfOutline, outermost };
}
