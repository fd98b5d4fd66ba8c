import type { Feature } from "geojson";
import type * as MapLibre from "maplibre-gl";
import type { Box } from "../../../model/grid.js";
import type { Point } from "../../answers.js";

/** The map ends here, so what is nearer to a pole is shown at its edge. */
const LAST_LATITUDE = 85;

export function onMap([lon, lat]: Point): Point {
  return [lon, Math.min(LAST_LATITUDE, Math.max(-LAST_LATITUDE, lat))];
}

/** A box as MapLibre takes it, whose east may be beyond the antimeridian. */
export function boundsOf([west, south, east, north]: Box): Box {
  return [...onMap([west, south]), ...onMap([west > east ? east + 360 : east, north])];
}

export function pointFeature(point: Point, properties: object): Feature {
  return { type: "Feature", properties, geometry: { type: "Point", coordinates: onMap(point) } };
}

export function boxFeature(box: Box, properties = {}): Feature {
  const [west, south, east, north] = boundsOf(box);
  const ring = [west, east, east, west, west].map((lon, at) => [lon, at === 2 || at === 3 ? north : south]);
  return { type: "Feature", properties, geometry: { type: "Polygon", coordinates: [ring] } };
}

/** What each source holds. To set the same again would lay out and draw it anew. */
const held = new Map<string, string>();

export function fill(gl: MapLibre.Map, source: string, features: Feature[]): void {
  const json = JSON.stringify(features);
  if (json === (held.get(source) ?? "[]")) return;
  held.set(source, json);
  void gl.getSource<MapLibre.GeoJSONSource>(source)?.setData({ type: "FeatureCollection", features });
}

/** Where a point is on the map's canvas, in the copy of the world that is nearest to its middle. */
export function pixelOf(gl: MapLibre.Map, [lon, lat]: Point): MapLibre.Point {
  return gl.project(onMap([lon + 360 * Math.round((gl.getCenter().lng - lon) / 360), lat]));
}
