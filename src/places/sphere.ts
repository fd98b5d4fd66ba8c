import { RADIANS } from "../model/distances.js";
import { degreesEast } from "../model/extents.js";
import type { Box } from "../model/grid.js";
import type { Point } from "../model/subject.js";

function wrapped(lon: number): number {
  return lon > 180 ? lon - 360 : lon;
}

export function middleOf([west, south, east, north]: Box): Point {
  return [wrapped(west + degreesEast(west, east) / 2), (south + north) / 2];
}

/** Grows with a box's diagonal, so that a line has a size too. */
export function sizeOf([west, south, east, north]: Box): number {
  const width = degreesEast(west, east) * Math.cos(((south + north) / 2) * RADIANS);
  return Math.hypot(width, north - south);
}

/** The narrowest box around two others, which may cross the antimeridian. */
export function united(a: Box, b: Box): Box {
  const startingAt = (first: Box, second: Box): { west: number; east: number; width: number } => {
    const own = degreesEast(first[0], first[2]);
    const both = degreesEast(first[0], second[0]) + degreesEast(second[0], second[2]);
    return { west: first[0], east: own >= both ? first[2] : second[2], width: Math.max(own, both) };
  };
  const fromA = startingAt(a, b);
  const fromB = startingAt(b, a);
  const { west, east, width } = fromA.width <= fromB.width ? fromA : fromB;
  const south = Math.min(a[1], b[1]);
  const north = Math.max(a[3], b[3]);
  return width >= 360 ? [-180, south, 180, north] : [west, south, east, north];
}
