import { type FailureFilter, failuresByObject } from "../catalog/failure-report.js";
import { csvHead, csvLine } from "../system/csv.js";
import type { Catalog } from "../work/catalog.js";

const OSM_TYPES: Record<string, string> = { n: "node", w: "way", r: "relation" };
const COLUMNS = ["reason", "kind", "key", "detail", "step", "osm", "url", "wikidata", "wikipedia"] as const;

export const CSV_HEAD = csvHead(COLUMNS);

/** Undefined for an id that a subjects file made up. */
export function osmUrl(osm: string): string | undefined {
  return /^[nwr]\d+$/.test(osm)
    ? `https://www.openstreetmap.org/${OSM_TYPES[osm[0]]}/${osm.slice(1)}`
    : undefined;
}

/** A line for each failure and each object behind it. */
export function* failureCsvLines(catalog: Catalog, filter: FailureFilter): Generator<string> {
  for (const failure of failuresByObject(catalog, filter)) {
    const row = { ...failure, url: failure.osm && osmUrl(failure.osm) };
    yield csvLine(COLUMNS.map((column) => row[column] ?? ""));
  }
}
