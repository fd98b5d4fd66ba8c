import type { Box } from "./grid.js";

export type Point = [longitude: number, latitude: number];

/** A line of subjects.ndjson: an OSM object with its tags exactly as typed. */
export interface Subject {
  osm: string;
  wikidata?: string;
  wikipedia?: string;
  peak?: boolean;
  /** The bounds of the object's whole geometry. It alone decides the shards. */
  box?: Box;
  tags?: Record<string, string>;
  /** Where `box` is absent or wraps the world: the bounds of what the extract holds of the object. */
  extent?: Box;
  /** Where its label goes. */
  point?: Point;
  area?: Area;
}

export interface AreaPart {
  extent: Box;
  point: Point;
}

/** What it takes to place an area that has no outline or several. */
export interface Area {
  /** Only if it has no outline: whether that is because the extract lacks some of it. */
  cut?: boolean;
  /** Its `label` node, or else its `admin_centre`. */
  centre?: Point;
  /** If it is cut: the bounds that the extract states for itself. */
  extract?: Box[];
  /** Its largest parts, if it has several and no label node. */
  parts?: AreaPart[];
}

/** A border between two countries is a line, and a site is a list of things. */
export function isAreaRelation({ type, boundary, place }: Record<string, string>): boolean {
  if (/^(?:multipolygon|boundary|land_area|treaty)$/.test(type)) return true;
  const isLine = /route|linestring|segment|waterway|street/i.test(type ?? "");
  return !isLine && (boundary !== undefined || place !== undefined || type === "group");
}
