import type { OpenWriter, Parts } from "./format.js";

export interface Format {
  suffix: string;
  parts: Parts;
  /** About how many bytes a place takes in one language, without its photo. */
  bytesPerPlace: number;
  /** It has the photos themselves, and not only their addresses. */
  hasPictures?: true;
  /** The suffixes of files that a program which edits such a file leaves beside it. */
  sideFiles?: string[];
  /** It fails if an optional package is absent. */
  load(): Promise<OpenWriter>;
  /** Whether a file is as some export left it. */
  isUntouched(path: string): Promise<boolean>;
}

const checks = () => import("./untouched.js");
const isSealed = async (path: string): Promise<boolean> => (await import("./seal.js")).isSealed(path);

export const FORMATS: Format[] = [
  {
    suffix: ".gpkg",
    parts: { articles: true, names: true, photo: true },
    bytesPerPlace: 3000,
    hasPictures: true,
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
    load: async () => (await import("./geojson.js")).openGeoJsonLines,
    isUntouched: async (path) => (await checks()).isUntouchedGeoJsonLines(path),
  },
  {
    suffix: ".geojson",
    parts: { articles: true, names: false, photo: true },
    bytesPerPlace: 3000,
    load: async () => (await import("./geojson.js")).openGeoJson,
    isUntouched: isSealed,
  },
  {
    suffix: ".parquet",
    parts: { articles: true, names: false, photo: true },
    bytesPerPlace: 4000,
    load: async () => (await import("./geoparquet.js")).loadGeoParquet(),
    isUntouched: isSealed,
  },
  {
    suffix: ".gpx",
    parts: { articles: true, names: false, photo: false },
    bytesPerPlace: 1000,
    load: async () => (await import("./waypoints.js")).openGpx,
    isUntouched: isSealed,
  },
  {
    suffix: ".kml",
    parts: { articles: true, names: false, photo: false },
    bytesPerPlace: 3000,
    load: async () => (await import("./waypoints.js")).openKml,
    isUntouched: isSealed,
  },
];
