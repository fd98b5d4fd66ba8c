// Where a label goes. Distances are in degrees of latitude, on a plane that is true near the shape.
import { boxOf, centreOf, type Path, rounded, unwrapped, widthOf, wrapped } from "./extents.js";
import { type Box, boxesMeet } from "./grid.js";
import type { AreaPart, Point } from "./subject.js";

/** An outer ring, then its holes. */
export type Polygon = Path[];

/** Where an area is cut in search of its thickest place, as shares of its height, the middle first. */
const CUTS = [4, 3, 5, 2, 6, 1, 7].map((eighths) => eighths / 8);

/** A coast has thousands of rocks, and no capital is on one. */
const MOST_PARTS = 32;

/** How long a degree of longitude is. */
function eastScale(latitude: number): number {
  return Math.cos((latitude * Math.PI) / 180);
}

function stepLength(path: Path, to: number, scale: number): number {
  return Math.sqrt(((path[to] - path[to - 2]) * scale) ** 2 + (path[to + 1] - path[to - 1]) ** 2);
}

function lengthOf(path: Path): number {
  const scale = eastScale(path[1]);
  let length = 0;
  for (let at = 2; at < path.length; at += 2) length += stepLength(path, at, scale);
  return length;
}

/** The first of those with the highest score. */
function best<T>(choices: T[], score: (choice: T) => number): T {
  if (choices.length === 1) return choices[0];
  const scores = choices.map(score);
  return choices[scores.reduce((top, value, at) => (value > scores[top] ? at : top), 0)];
}

/** Halfway along the longest of the lines. */
export function pointOnLines(lines: Path[]): Point {
  const line = best(lines.map(unwrapped), lengthOf);
  const scale = eastScale(line[1]);
  let left = lengthOf(line) / 2;
  for (let at = 2; at < line.length; at += 2) {
    const step = stepLength(line, at, scale);
    if (step > left) {
      const along = (to: number): number => line[to - 2] + ((line[to] - line[to - 2]) * left) / step;
      return [wrapped(along(at)), rounded(along(at + 1))];
    }
    left -= step;
  }
  return [line[0], line[1]];
}

export function pointNearestCentre(points: Point[], extent: Box): Point {
  const [x, y] = centreOf(extent);
  const scale = eastScale(y);
  return best(points, (point) => -((wrapped(point[0] - x) * scale) ** 2 + (point[1] - y) ** 2));
}

/**
 * A point well inside the largest part, or none if that is thinner than OSM's coordinates can tell.
 * It takes a few passes over the rings. The very best point would take hundreds, and borders are long.
 */
export function pointInside(polygons: Polygon[]): Point | undefined {
  const rings = largestPart(polygons);
  const [, south, , north] = boxOf([rings[0]]);
  const latitudes = [measure(rings[0]).latitude, ...CUTS.map((share) => south + (north - south) * share)];
  let found: Point | undefined;
  let mostRoom = 0;
  for (const latitude of latitudes) {
    const point = middleOfWidestSpan(rings, rounded(latitude));
    const room = point ? squaredRoom(rings, point, mostRoom) : 0;
    if (!point || room <= mostRoom) continue;
    found = [wrapped(point[0]), point[1]];
    mostRoom = room;
  }
  return found;
}

/** The largest parts of an area. None if it has only one, or has a ring across the antimeridian. */
export function partsOf(polygons: Polygon[]): AreaPart[] | undefined {
  if (polygons.length < 2 || polygons.some(([outer]) => unwrapped(outer) !== outer)) return undefined;
  const parts = polygons
    .map((polygon) => ({ polygon, area: measure(polygon[0]).area }))
    .sort((a, b) => b.area - a.area)
    .slice(0, MOST_PARTS)
    .flatMap(({ polygon }) => {
      const point = pointInside([polygon]);
      return point ? [{ extent: boxOf([polygon[0]]), point }] : [];
    });
  return parts.length > 1 ? parts : undefined;
}

/** A point within the bounds of both an island and the mainland is most likely on the island. */
export function partWith(parts: AreaPart[], point: Point): AreaPart | undefined {
  const around = parts.filter(({ extent }) => boxesMeet(extent, [...point, ...point]));
  return best(around, ({ extent }) => -widthOf(extent) * (extent[3] - extent[1]));
}

function largestPart(polygons: Polygon[]): Polygon {
  const all = polygons.flat();
  if (all.every((ring) => unwrapped(ring) === ring)) {
    const netArea = ([outer, ...holes]: Polygon): number =>
      holes.reduce((area, hole) => area - measure(hole).area, measure(outer).area);
    return best(polygons, netArea);
  }
  // osmium's world is flat, so across the antimeridian it cannot tell which ring is a hole in which.
  const rings = all.map((ring) => closedOverPole(unwrapped(ring)));
  const outer = best(rings, (ring) => measure(ring).area);
  const [west, , east] = boxOf([outer]);
  const others = rings.filter((ring) => ring !== outer).map((ring) => movedNear(ring, (west + east) / 2));
  return [outer, ...others.filter((ring) => ring[0] >= west && ring[0] <= east)];
}

/** A ring that ends a whole turn from its start goes round a pole. */
export function closedOverPole(ring: Path): Path {
  const end = ring[ring.length - 2];
  if (Math.abs(end - ring[0]) < 180) return ring;
  const pole = ring[1] < 0 ? -90 : 90;
  return [...ring, end, pole, ring[0], pole, ring[0], ring[1]];
}

export function movedNear(ring: Path, longitude: number): Path {
  const shift = 360 * Math.round((longitude - ring[0]) / 360);
  return ring.map((degrees, at) => (at % 2 === 0 ? degrees + shift : degrees));
}

/** A ring's area, and the latitude of its centre of gravity. */
function measure(ring: Path): { area: number; latitude: number } {
  let doubleArea = 0;
  let moment = 0;
  for (let at = 2; at < ring.length; at += 2) {
    const fromY = ring[at - 1] - ring[1];
    const toY = ring[at + 1] - ring[1];
    const cross = (ring[at - 2] - ring[0]) * toY - (ring[at] - ring[0]) * fromY;
    doubleArea += cross;
    moment += cross * (fromY + toY);
  }
  const latitude = ring[1] + (doubleArea === 0 ? 0 : moment / (3 * doubleArea));
  return { area: Math.abs(doubleArea / 2) * eastScale(latitude), latitude };
}

function middleOfWidestSpan(rings: Polygon, y: number): Point | undefined {
  const crossings: number[] = [];
  for (const ring of rings) {
    for (let at = 2; at < ring.length; at += 2) {
      if (ring[at - 1] > y === ring[at + 1] > y) continue;
      const share = (y - ring[at - 1]) / (ring[at + 1] - ring[at - 1]);
      crossings.push(ring[at - 2] + (ring[at] - ring[at - 2]) * share);
    }
  }
  crossings.sort((a, b) => a - b);
  let widest = 0;
  for (let at = 2; at < crossings.length; at += 2) {
    if (crossings[at + 1] - crossings[at] > crossings[widest + 1] - crossings[widest]) widest = at;
  }
  const x = rounded((crossings[widest] + crossings[widest + 1]) / 2);
  return crossings[widest] < x && x < crossings[widest + 1] ? [x, y] : undefined;
}

/** The square of the distance to the nearest edge. It gives up once that is no more than `toBeat`. */
function squaredRoom(rings: Polygon, [x, y]: Point, toBeat: number): number {
  const scale = eastScale(y);
  let least = Infinity;
  for (const ring of rings) {
    for (let at = 2; at < ring.length && least > toBeat; at += 2) {
      const fromX = (ring[at - 2] - x) * scale;
      const fromY = ring[at - 1] - y;
      const stepX = (ring[at] - ring[at - 2]) * scale;
      const stepY = ring[at + 1] - ring[at - 1];
      const foot = -(fromX * stepX + fromY * stepY) / (stepX * stepX + stepY * stepY) || 0;
      const share = Math.max(0, Math.min(1, foot));
      least = Math.min(least, (fromX + stepX * share) ** 2 + (fromY + stepY * share) ** 2);
    }
  }
  return least;
}
