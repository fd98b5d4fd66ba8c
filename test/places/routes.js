// Random routes, and the plainest way to measure to them.
import { metresBetween } from "../../dist/model/distances.js";
import { wrapped } from "../../dist/model/extents.js";

const RADIUS = 6_371_008.8;
const RADIANS = Math.PI / 180;

/** In the Alps, where the equator meets Greenwich, on the antimeridian and in the far north. */
export const CENTRES = [
  [8, 46],
  [0, 0],
  [180, -17],
  [20, 84],
];

export function scatteredAround([lon, lat], count, random) {
  return Array.from({ length: count }, () => [
    wrapped(lon + (random() - 0.5) * 0.2),
    lat + (random() - 0.5) * 0.2,
  ]);
}

/** Three lines, one of a single point, with steps from none to kilometres. */
export function randomLines(centre, random) {
  return [40, 1, 25].map((count) => {
    let [[lon, lat]] = scatteredAround(centre, 1, random);
    return Array.from({ length: count }, () => {
      const step = [0, 0.0005, 0.01, 0.08][Math.floor(random() * 4)];
      [lon, lat] = [wrapped(lon + (random() - 0.5) * step), lat + (random() - 0.5) * step];
      return [lon, lat];
    }).flat();
  });
}

function bearing(from, to) {
  const [east, a, b] = [to[0] - from[0], from[1], to[1]].map((degrees) => degrees * RADIANS);
  const north = Math.cos(a) * Math.sin(b) - Math.sin(a) * Math.cos(b) * Math.cos(east);
  return Math.atan2(Math.sin(east) * Math.cos(b), north);
}

/** Tries every node and every segment, with a navigator's formulas for the cross track. */
export function passingByBruteForce(lines, point) {
  const passes = [];
  let along = 0;
  for (const line of lines) {
    for (let at = 0; at < line.length; at += 2) {
      const [from, to] = [line.slice(at, at + 2), line.slice(at + 2, at + 4)];
      const distance = metresBetween(from, point);
      passes.push({ distance, along });
      if (to.length === 0) continue;
      const [angle, length] = [bearing(from, point) - bearing(from, to), metresBetween(from, to)];
      const foot = Math.atan(Math.tan(distance / RADIUS) * Math.cos(angle)) * RADIUS;
      const across = Math.abs(Math.asin(Math.sin(distance / RADIUS) * Math.sin(angle))) * RADIUS;
      if (foot > 0 && foot < length) passes.push({ distance: across, along: along + foot });
      along += length;
    }
  }
  return passes.reduce((best, pass) => (pass.distance < best.distance - 1e-5 ? pass : best));
}
