// The places wait in a file of JSON lines, which DuckDB then turns into Parquet.
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type DuckDb, loadDuckDb, sqlFile, sqlString, withDatabase } from "../../system/duckdb.js";
import { type Field, PLACE_FIELDS, TEXT_FIELDS } from "../fields.js";
import type { About, Place, PlacePhoto } from "../place.js";
import { Extent, FORMAT_VERSION, JOURNAL_SUFFIX, type OpenWriter, type PlacesWriter } from "./format.js";
import { propertiesOf } from "./geojson.js";
import { BLANK_SEAL, seal } from "./seal.js";

const TYPES = { TEXT: "VARCHAR", INTEGER: "BIGINT", REAL: "DOUBLE" };
/** A row group is held in memory, and a row has some kilobytes for each language. */
const ROW_GROUP = "ROW_GROUP_SIZE_BYTES '64MB'";
const STOP_CHECK_MS = 50;

const PHOTO_TYPES: Record<keyof Omit<PlacePhoto, "data">, string> = {
  url: "VARCHAR",
  mime: "VARCHAR",
  width: "INTEGER",
  height: "INTEGER",
  title: "VARCHAR",
  author: "VARCHAR",
  licence: "VARCHAR",
  licence_url: "VARCHAR",
  source_url: "VARCHAR",
  credit: "VARCHAR",
};

type Strings = Record<string, string>;

const literalOf = (values: Strings): string =>
  `{${Object.entries(values).map(([key, value]) => `${sqlString(key)}: ${sqlString(value)}`)}}`;
const structOf = (types: Strings): string =>
  `STRUCT(${Object.entries(types).map(([name, type]) => `"${name}" ${type}`)})`;

function typesOf(fields: Record<string, Field>): Strings {
  return Object.fromEntries(Object.entries(fields).map(([name, { type }]) => [name, TYPES[type]]));
}

function rowOf(place: Place): string {
  // The point as well-known binary.
  const geometry = Buffer.from("0101000000".padEnd(42, "0"), "hex");
  geometry.writeDoubleLE(place.lon, 5);
  geometry.writeDoubleLE(place.lat, 13);
  // DuckDB refuses half a surrogate pair.
  return JSON.stringify({ ...propertiesOf(place), geometry: geometry.toString("hex") }, (_, value) =>
    typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value,
  );
}

function copyStatement(rows: string, path: string, about: About, extent: Extent): string {
  const { language: _, ...text } = typesOf(TEXT_FIELDS);
  const columns = {
    ...typesOf(PLACE_FIELDS),
    osm: "VARCHAR[]",
    texts: `MAP(VARCHAR, ${structOf(text)})`,
    photo: structOf(PHOTO_TYPES),
    geometry: "VARCHAR",
  };
  const geometry = { encoding: "WKB", geometry_types: ["Point"], bbox: extent.box };
  const metadata = {
    geo: JSON.stringify({ version: "1.1.0", primary_column: "geometry", columns: { geometry } }),
    places: JSON.stringify({ version: FORMAT_VERSION, ...about }),
    seal: BLANK_SEAL,
  };
  return `COPY (
    SELECT * REPLACE (unhex(geometry) AS geometry)
    FROM read_json(${sqlFile(rows)}, format = 'newline_delimited', compression = 'uncompressed',
      hive_partitioning = false, columns = ${literalOf(columns)})
  ) TO ${sqlString(resolve(path))}
  (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false, ${ROW_GROUP}, KV_METADATA ${literalOf(metadata)})`;
}

function openGeoParquet(duckDb: DuckDb, path: string, about: About): PlacesWriter {
  const rows = path + JOURNAL_SUFFIX;
  const file = openSync(rows, "w");
  const extent = new Extent();
  return {
    add(place) {
      writeFileSync(file, `${rowOf(place)}\n`);
      extent.add(place);
    },
    async *finish() {
      const stop = new AbortController();
      const sql = copyStatement(rows, path, about, extent);
      const copied = withDatabase(
        duckDb,
        "",
        stop.signal,
        async (connection) => void (await connection.run(sql)),
      );
      try {
        while (await Promise.race([copied, setTimeout(STOP_CHECK_MS, true)])) yield;
      } finally {
        stop.abort();
        await Promise.allSettled([copied]);
      }
      await seal(path);
    },
    close() {
      closeSync(file);
      rmSync(rows, { force: true });
    },
  };
}

export function loadGeoParquet(): OpenWriter {
  const duckDb = loadDuckDb("A .parquet file");
  return (path, about) => openGeoParquet(duckDb, path, about);
}
