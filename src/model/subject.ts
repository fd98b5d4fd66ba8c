import type { Box } from "./grid.js";

/** A line of subjects.ndjson: an OSM object with its tags exactly as typed. */
export interface Subject {
  osm: string;
  wikidata?: string;
  wikipedia?: string;
  peak?: boolean;
  box?: Box;
}
