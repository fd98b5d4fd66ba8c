// An extent is a box on the round earth: its west is greater than its east across the antimeridian.
import type { Box } from "./grid.js";
import type { Point } from "./subject.js";

/** A line or a ring: longitude and latitude of each node in turn. */
export type Path = number[];

/** The plain bounds of the nodes, which go round the world if the paths cross the antimeridian. */
export function boxOf(paths: Path[]): Box {
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const path of paths) {
    for (let at = 0; at < path.length; at += 2) {
      box[0] = Math.min(box[0], path[at]);
      box[1] = Math.min(box[1], path[at + 1]);
      box[2] = Math.max(box[2], path[at]);
      box[3] = Math.max(box[3], path[at + 1]);
    }
  }
  return box;
}

export function uniteBoxes(a: Box, b: Box): Box {
  return boxOf([a, b]);
}

/** The path with longitudes that run on past 180, so that each step is the short way. */
export function unwrapped(path: Path): Path {
  let result = path;
  for (let at = 2; at < path.length; at += 2) {
    if (Math.abs(path[at] - result[at - 2]) <= 180) continue;
    if (result === path) result = [...path];
    result[at] += 360 * Math.round((result[at - 2] - path[at]) / 360);
  }
  // A band round the world may have nodes only at its corners.
  const isBand = result !== path && path.every((degrees, at) => at % 2 === 1 || Math.abs(degrees) === 180);
  return isBand ? path : result;
}

/** To OSM's seven decimals. */
export function rounded(degrees: number): number {
  return Math.round(degrees * 1e7) / 1e7;
}

/** An unwrapped longitude, back between -180 and 180. */
export function wrapped(longitude: number): number {
  return rounded(Math.abs(longitude) <= 180 ? longitude : longitude - 360 * Math.round(longitude / 360));
}

export function extentOf(path: Path): Box {
  const [west, south, east, north] = boxOf([unwrapped(path)]);
  return east - west >= 360 ? [-180, south, 180, north] : [wrapped(west), south, wrapped(east), north];
}

/** How far east one goes from a longitude to another: 0 to 360 degrees. */
export function degreesEast(from: number, to: number): number {
  return to >= from ? to - from : to - from + 360;
}

export function widthOf(extent: Box): number {
  return degreesEast(extent[0], extent[2]);
}

export function centreOf(extent: Box): Point {
  return [wrapped(extent[0] + widthOf(extent) / 2), (extent[1] + extent[3]) / 2];
}

/** The narrowest extent that holds both. */
export function uniteExtents(a: Box, b: Box): Box {
  const south = Math.min(a[1], b[1]);
  const north = Math.max(a[3], b[3]);
  const reach = (first: Box, second: Box): number =>
    Math.max(widthOf(first), degreesEast(first[0], second[0]) + widthOf(second));
  const first = reach(a, b) <= reach(b, a) ? a : b;
  const second = first === a ? b : a;
  const width = reach(first, second);
  if (width >= 360) return [-180, south, 180, north];
  return [first[0], south, width === widthOf(first) ? first[2] : second[2], north];
}

/** Whether an object's box misleads: the object crosses the antimeridian, or goes all round. */
export function wrapsTheWorld(box: Box, extent: Box): boolean {
  return box[2] - box[0] > 180 && (extent[0] > extent[2] || widthOf(extent) === 360);
}
