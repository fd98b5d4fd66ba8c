// Distances on a round earth.
import { degreesEast } from "./extents.js";
import type { Box } from "./grid.js";
import type { Point } from "./subject.js";

export const EARTH_RADIUS_METRES = 6_371_008.8;
export const RADIANS = Math.PI / 180;

export function metresBetween(a: Point, b: Point): number {
  const across = Math.sin(((b[0] - a[0]) * RADIANS) / 2) ** 2;
  const along = Math.sin(((b[1] - a[1]) * RADIANS) / 2) ** 2;
  const haversine = along + Math.cos(a[1] * RADIANS) * Math.cos(b[1] * RADIANS) * across;
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(haversine)));
}

/** The distance to the nearest point of a box: 0 inside it. */
export function metresToBox(point: Point, [west, south, east, north]: Box): number {
  const [lon, lat] = point;
  const within = (latitude: number): number => Math.min(north, Math.max(south, latitude));
  if (degreesEast(west, lon) <= degreesEast(west, east)) return metresBetween(point, [lon, within(lat)]);
  const edge = degreesEast(lon, west) < degreesEast(east, lon) ? west : east;
  // A meridian comes closest nearer to the pole than the point is.
  const towards = Math.cos(lat * RADIANS) * Math.cos((edge - lon) * RADIANS);
  const closest = Math.atan2(Math.sin(lat * RADIANS), towards) / RADIANS;
  return Math.min(...[south, north, within(closest)].map((at) => metresBetween(point, [edge, at])));
}
