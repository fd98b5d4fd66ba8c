// Findings as files for a spreadsheet and for OSM's editors.
import type { Point } from "../../model/subject.js";
import { csvHead, csvLine } from "../../system/csv.js";
import type { Finding } from "./finding.js";

export interface FileFormat {
  head: string;
  entry(finding: Finding, point: Point | undefined, isFirst: boolean): string;
  tail: string;
  /** It has no entry for a finding without a position. */
  needsPoint?: boolean;
}

const COLUMNS = ["osm", "rule", "tag", "value", "suggestion", "message", "url"] as const;

function feature(finding: Finding, point?: Point): object {
  return {
    type: "Feature",
    // MapRoulette takes the object to edit from an id such as `way/7`.
    id: finding.url?.split("/").slice(-2).join("/"),
    geometry: { type: "Point", coordinates: point },
    properties: finding,
  };
}

export const FILE_FORMATS: Record<"csv" | "geojson", FileFormat> = {
  csv: {
    head: csvHead(COLUMNS),
    entry: (finding) => csvLine(COLUMNS.map((column) => finding[column] ?? "")),
    tail: "",
  },
  geojson: {
    head: '{"type":"FeatureCollection","features":[',
    entry: (finding, point, isFirst) => `${isFirst ? "" : ","}\n${JSON.stringify(feature(finding, point))}`,
    tail: "\n]}\n",
    // MapRoulette fails a whole challenge on one null geometry.
    needsPoint: true,
  },
};
