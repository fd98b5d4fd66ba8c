// The map behind the places: Natural Earth's countries, which come with the package.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Feature, FeatureCollection, MultiPolygon, Polygon, Position } from "geojson";
import { feature } from "topojson-client";
import { metresToBox } from "../model/distances.js";
import { boxOf } from "../model/extents.js";
import type { Box } from "../model/grid.js";
import type { Point } from "./answers.js";

/** Every visitor loads it. */
const MOST_BYTES = 500_000;
/** In degrees: the least step between the points of an outline among the places, and far from them. */
const [FINEST_STEP, COARSEST_STEP] = [0.004, 0.7];
/** The step grows by a degree over this distance from the places. */
const METRES_A_DEGREE_OF_STEP = 2_000_000;

type Country = Feature<Polygon | MultiPolygon, { name: string }>;
type Topology = Parameters<typeof feature>[0];

/** Metres from a point to the nearest of the places, the same for each square degree. */
function distancesTo(places: Point[]): (point: Point) => number {
  const known = new Map<number, number>();
  return ([lon, lat]) => {
    const [west, south] = [Math.floor(lon), Math.floor(lat)];
    const square: Box = [west, south, west + 1, south + 1];
    const key = west * 1000 + south;
    if (!known.has(key)) known.set(key, Math.min(...places.map((place) => metresToBox(place, square))));
    return known.get(key) as number;
  };
}

/** Neighbours share the arc of their border, so they still meet when it has fewer points. */
function thinned(world: Topology, distanceTo: (point: Point) => number, coarseness: number): Topology {
  const { scale, translate } = world.transform as NonNullable<Topology["transform"]>;
  const arcs = world.arcs.map((deltas) => {
    const kept: Position[] = [];
    let [x, y, step] = [0, 0, 0];
    for (const [at, [east, north]] of deltas.entries()) {
      [x, y] = [x + east, y + north];
      const [lon, lat] = [x * scale[0] + translate[0], y * scale[1] + translate[1]];
      const last = kept.at(-1);
      if (last && at < deltas.length - 1 && Math.hypot(lon - last[0], lat - last[1]) < step) continue;
      const far = distanceTo([lon, lat]) / METRES_A_DEGREE_OF_STEP;
      step = Math.min(COARSEST_STEP, coarseness * (FINEST_STEP + far));
      kept.push([lon, lat]);
    }
    return kept;
  });
  return { ...world, arcs, transform: undefined };
}

/**
 * The outlines are made for a globe. On a flat map a ring must not jump at the antimeridian, and one around
 * the pole must reach it.
 */
function flattened(ring: Position[]): Position[] {
  let previous = ring[0][0];
  const points = ring.map(([lon, lat]) => {
    previous = lon + 360 * Math.round((previous - lon) / 360);
    return [previous, lat].map((degrees) => Math.round(degrees * 1000) / 1000);
  });
  const [[first]] = points;
  return Math.abs(previous - first) < 180 ? points : [...points, [previous, -90], [first, -90], points[0]];
}

/** A country's land, and a point with its name and its width in degrees. */
function featuresOf({ geometry, properties: { name } }: Country): Feature[] {
  // Antarctica's coast is given as a hole in a ring at the pole. Of a small, far island no area is left.
  const isCoast = (ring: Position[]): boolean => ring.length > 4 && ring.some(([, lat]) => lat > -89);
  const coordinates = (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates)
    .map((rings) => rings.filter(isCoast).map(flattened))
    .filter((rings) => rings.length > 0);
  if (coordinates.length === 0) return [];
  const areaOf = ([west, south, east, north]: Box): number => (east - west) * (north - south);
  const [west, south, east, north] = coordinates
    .map(([outer]) => boxOf(outer))
    .reduce((a, b) => (areaOf(b) > areaOf(a) ? b : a));
  return [
    { type: "Feature", properties: {}, geometry: { type: "MultiPolygon", coordinates } },
    {
      type: "Feature",
      properties: { name, width: Math.round((east - west) * 100) / 100 },
      geometry: { type: "Point", coordinates: flattened([[(west + east) / 2, (south + north) / 2]])[0] },
    },
  ];
}

/** GeoJSON of the world, whose outlines are the finer the nearer they are to these places. */
export function landAround(places: Point[] = []): string {
  const path = createRequire(import.meta.url).resolve("world-atlas/countries-10m.json");
  const world = JSON.parse(readFileSync(path, "utf8"));
  const distanceTo = distancesTo(places);
  for (let coarseness = 1; ; coarseness *= 1.5) {
    const countries = feature(thinned(world, distanceTo, coarseness), world.objects.countries);
    const features = (countries as unknown as { features: Country[] }).features.flatMap(featuresOf);
    const json = JSON.stringify({ type: "FeatureCollection", features } satisfies FeatureCollection);
    if (json.length <= MOST_BYTES || coarseness * FINEST_STEP > COARSEST_STEP) return json;
  }
}
