import type { OpenWriter, Parts } from "./format.js";

export interface Format {
  suffix: string;
  parts: Parts;
  /** About how many bytes a place takes in one language, without its photo. */
  bytesPerPlace: number;
  /** The suffixes of files that a program which edits such a file leaves beside it. */
  sideFiles?: string[];
  load(): Promise<OpenWriter>;
  /** Whether a file is as some export left it. */
  isUntouched(path: string): Promise<boolean>;
}

const checks = () => import("./untouched.js");

export const FORMATS: Format[] = [
  {
    suffix: ".gpkg",
    parts: { articles: true, names: true, photo: true },
    bytesPerPlace: 3000,
    sideFiles: ["-wal", "-shm", "-journal"],
    load: async () => (await import("./geopackage.js")).openGeoPackage,
    isUntouched: async (path) => (await checks()).isUntouchedGeoPackage(path),
  },
  {
    suffix: ".pmtiles",
    parts: { articles: false, names: false, photo: false },
    bytesPerPlace: 500,
    load: async () => (await import("./pmtiles.js")).openPmtiles,
    isUntouched: async (path) => (await checks()).isUntouchedPmtiles(path),
  },
  {
    suffix: ".geojsonl",
    parts: { articles: true, names: false, photo: true },
    bytesPerPlace: 3000,
    load: async () => (await import("./geojson-lines.js")).openGeoJsonLines,
    isUntouched: async (path) => (await checks()).isUntouchedGeoJsonLines(path),
  },
];
