import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import Database from "better-sqlite3";
import type { StepContext } from "../../catalog/run-step.js";
import { replaceFile } from "../../system/files.js";
import { type DuckDb, withDatabase } from "./duckdb.js";
import { JOINED_TABLES, resolveTitles, tableQuery } from "./queries.js";
import { TABLE_NAMES, TABLES, type TableName } from "./schema.js";
import { sqlString } from "./staging.js";

export type TableFormat = "parquet" | "ndjson" | "sqlite";

/** Stored in the Parquet files' metadata and as SQLite's `user_version`. */
const TABLES_VERSION = 1;
const SQLITE_FILE = "tables.sqlite";
const SQLITE_TYPES = { BIGINT: "INTEGER", INTEGER: "INTEGER", BOOLEAN: "INTEGER", VARCHAR: "TEXT", TIMESTAMPTZ: "TEXT" };
const COPY_OPTIONS = {
  parquet: `FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE_BYTES '64MB', KV_METADATA {wiki_tables_version: '${TABLES_VERSION}'}`,
  ndjson: "FORMAT json, COMPRESSION none",
};

export function outputFiles(out: string, format: TableFormat): string[] {
  return format === "sqlite" ? [join(out, SQLITE_FILE)] : TABLE_NAMES.map((table) => join(out, `${table}.${format}`));
}

export interface Export {
  out: string;
  format: TableFormat;
  /** Files that an earlier call has finished. */
  written: ReadonlySet<string>;
  onWritten(path: string): void;
}

/** Turns the staged rows into the output files. Each appears whole. */
export async function exportTables(context: StepContext, duckDb: DuckDb, { out, format, written, onWritten }: Export): Promise<void> {
  const { work } = context;
  const files = outputFiles(out, format);
  const pathOf = (table: TableName): string => files[format === "sqlite" ? 0 : TABLE_NAMES.indexOf(table)];
  const wanted = TABLE_NAMES.filter((table) => !written.has(pathOf(table)));
  const stage = context.report.stage("writing", { unit: "tables", total: TABLE_NAMES.length, done: TABLE_NAMES.length - wanted.length });
  const queue = [...wanted.filter((table) => JOINED_TABLES.includes(table)), ...wanted.filter((table) => !JOINED_TABLES.includes(table))];
  const failed = new AbortController();
  const signal = AbortSignal.any([context.signal, failed.signal]);

  /** Takes tables from the queue until it is empty. */
  const drain = (lane: number, write: (connection: DuckDBConnection, table: TableName) => Promise<void>): Promise<void> => {
    const joined = lane === 0 ? queue.splice(0, wanted.filter((table) => JOINED_TABLES.includes(table)).length) : [];
    return withDatabase(duckDb, join(work, `tables-spill-${lane}`), signal, async (connection) => {
      if (joined.length > 0) await resolveTitles(connection, work);
      for (let table = joined.shift() ?? queue.shift(); table; table = joined.shift() ?? queue.shift()) {
        signal.throwIfAborted();
        context.checkDisk(out);
        await write(connection, table);
        stage.advance();
      }
    });
  };

  if (wanted.length === 0) return;
  if (format === "sqlite") {
    await replaceFile(files[0], async (partial) => {
      const database = new Database(partial);
      try {
        database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = ${TABLES_VERSION}`);
        await drain(0, (connection, table) => insertRows(connection, portableQuery(work, table), database, table));
      } finally {
        database.close();
      }
    });
    onWritten(files[0]);
    return;
  }
  const copy = async (connection: DuckDBConnection, table: TableName): Promise<void> => {
    const query = format === "parquet" ? tableQuery(work, table) : portableQuery(work, table);
    await replaceFile(pathOf(table), (partial) => connection.run(`COPY (${query}) TO ${sqlString(partial)} (${COPY_OPTIONS[format]})`));
    onWritten(pathOf(table));
  };
  // Two databases at once is what fits the memory limit.
  const lanes = context.threads > 1 ? [0, 1] : [0];
  await Promise.all(lanes.map((lane) => drain(lane, copy).catch((error) => failed.abort(error))));
  signal.throwIfAborted();
}

/** For the formats that have no type for a time. */
function portableQuery(work: string, table: TableName): string {
  const query = tableQuery(work, table);
  if (table !== "wkp_page") return query;
  return `SELECT * REPLACE (strftime(revision_date, '%Y-%m-%dT%H:%M:%SZ') AS revision_date) FROM (${query})`;
}

async function insertRows(connection: DuckDBConnection, query: string, database: Database.Database, table: TableName): Promise<void> {
  const columns = Object.entries(TABLES[table]);
  database.exec(`CREATE TABLE ${table} (${columns.map(([name, type]) => `${name} ${SQLITE_TYPES[type]}`).join(", ")})`);
  const insert = database.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?").join(", ")})`);
  const values = columns.map(([name, type]) => (type === "BOOLEAN" ? `${name}::INTEGER` : name));
  database.exec("BEGIN");
  for await (const chunk of await connection.stream(`SELECT ${values.join(", ")} FROM (${query})`)) {
    for (const row of chunk.getRows()) insert.run(row);
  }
  database.exec("COMMIT");
}
