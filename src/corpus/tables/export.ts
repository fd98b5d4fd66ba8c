import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { type DuckDb, sqlString, withDatabase } from "../../system/duckdb.js";
import { InputError } from "../../system/errors.js";
import { replaceFile } from "../../system/files.js";
import { type Database, writeDatabase } from "../../system/sqlite.js";
import type { StepContext } from "../../work/context.js";
import { isUntouched, noteWritten } from "../../work/pin-store.js";
import {
  countItems,
  JOINED_TABLES,
  prepareTable,
  refuseOverlap,
  resolveTitles,
  type Staging,
} from "./queries.js";
import { columnsIn, ITEMS, TABLE_NAMES, TABLES, type TableName } from "./schema.js";
import { stagedBytes, stagingFolder } from "./staging.js";

export const TABLE_FORMATS = ["parquet", "ndjson", "sqlite"] as const;

export type TableFormat = (typeof TABLE_FORMATS)[number];

const SQLITE_FILE = "tables.sqlite";
const SQLITE_TYPES = {
  BIGINT: "INTEGER",
  INTEGER: "INTEGER",
  BOOLEAN: "INTEGER",
  VARCHAR: "TEXT",
  TIMESTAMPTZ: "TEXT",
};
const COPY_OPTIONS = {
  parquet: (version: number) => `FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE_BYTES '64MB',
    KV_METADATA {wiki_tables_version: '${version}'}`,
  ndjson: () => "FORMAT json, COMPRESSION none",
};

type TableWriter = (connection: DuckDBConnection, table: TableName, query: string) => Promise<void>;

interface Export extends Staging {
  out: string;
  format: TableFormat;
  /** How many rows the scan has staged. */
  rows: Record<TableName, number>;
  skipped: number;
  /** How many files the dump came in. */
  parts: number;
}

export function tablePath(out: string, table: TableName, format: TableFormat): string {
  return join(out, format === "sqlite" ? SQLITE_FILE : `${table}.${format}`);
}

/** Turns the staged rows into the files that are not there yet. Each appears whole. */
export async function exportTables(
  context: StepContext,
  duckDb: DuckDb,
  { out, format, rows, skipped, parts, ...staging }: Export,
): Promise<void> {
  const { work } = context;
  const pathOf = (table: TableName): string => tablePath(out, table, format);
  const wanted = TABLE_NAMES.filter((table) => !isUntouched(context, pathOf(table)));
  if (wanted.length === 0) return;
  if (parts > 1) {
    await withDatabase(duckDb, resolve(work, "tables-spill-0"), context.signal, (connection) =>
      refuseOverlap(connection, work),
    );
  }
  // After a stop the folder must not hold the tables of two dumps.
  for (const table of wanted) rmSync(pathOf(table), { force: true });
  const stage = context.report.stage("writing", {
    unit: "tables",
    total: TABLE_NAMES.length,
    done: TABLE_NAMES.length - wanted.length,
  });
  const joined = wanted.filter((table) => JOINED_TABLES.includes(table));
  // The largest first, so that the lanes end together.
  const plain = wanted
    .filter((table) => !JOINED_TABLES.includes(table))
    .sort((a, b) => stagedBytes(work, b) - stagedBytes(work, a));
  const failed = new AbortController();
  const signal = AbortSignal.any([context.signal, failed.signal]);

  const checkCount = (table: TableName | typeof ITEMS, count: number): void => {
    const expected = table === ITEMS ? staging.items : rows[table];
    // An interrupted stream may end as if it were complete.
    signal.throwIfAborted();
    if (count === expected) return;
    throw new InputError(
      `${stagingFolder(work)} holds ${count} rows of ${table}, not ${expected}. ` +
        "Run the command again with --restart.",
    );
  };

  /**
   * Opens a database and writes tables until none is left. The first lane begins with those that need the
   * titles.
   */
  const runLane = (lane: number, write: TableWriter): Promise<void> =>
    withDatabase(duckDb, resolve(work, `tables-spill-${lane}`), signal, async (connection) => {
      const own = lane === 0 ? joined : [];
      if (own.length > 0) await resolveTitles(connection, work, skipped > 0);
      for (let table = own.shift() ?? plain.shift(); table; table = own.shift() ?? plain.shift()) {
        signal.throwIfAborted();
        context.checkDisk(out);
        if (table === "wkp_page" && staging.items !== undefined) {
          const { staged, used } = await countItems(connection, work);
          checkCount(ITEMS, staged);
          if (used === 0)
            context.report.warn(
              "--page-props gives no page a Wikidata id. Check that it is the dump of this wiki.",
            );
        }
        const query = await prepareTable(connection, work, table, staging);
        await write(
          connection,
          table,
          format !== "parquet" && table === "wkp_page" ? withTimeAsText(query) : query,
        );
        stage.advance();
      }
    });

  if (format === "sqlite") {
    await writeDatabase(pathOf(wanted[0]), async (database) => {
      database.pragma(`user_version = ${staging.version}`);
      await runLane(0, async (connection, table, query) =>
        checkCount(table, await insertRows(connection, query, database, table, staging)),
      );
    });
    noteWritten(context, pathOf(wanted[0]));
    return;
  }
  const copy: TableWriter = async (connection, table, query) => {
    await replaceFile(pathOf(table), async (partial) => {
      const { rowsChanged } = await connection.run(
        `COPY (${query}) TO ${sqlString(partial)} (${COPY_OPTIONS[format](staging.version)})`,
      );
      checkCount(table, rowsChanged);
    });
    noteWritten(context, pathOf(table));
  };
  // Two databases at once is what fits the memory limit.
  const lanes = context.threads > 1 ? [0, 1] : [0];
  await Promise.all(lanes.map((lane) => runLane(lane, copy).catch((error) => failed.abort(error))));
  signal.throwIfAborted();
}

/** For the formats that have no type for a time. */
function withTimeAsText(query: string): string {
  return `SELECT * REPLACE (strftime(revision_date, '%Y-%m-%dT%H:%M:%SZ') AS revision_date) FROM (${query})`;
}

async function insertRows(
  connection: DuckDBConnection,
  query: string,
  database: Database,
  table: TableName,
  { version }: Staging,
): Promise<number> {
  const columns = columnsIn(version, TABLES[table]);
  database.exec(
    `CREATE TABLE ${table} (${columns.map(([name, type]) => `${name} ${SQLITE_TYPES[type]}`).join(", ")})`,
  );
  const insert = database.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?").join(", ")})`);
  const values = columns.map(([name, type]) => (type === "BOOLEAN" ? `${name}::INTEGER` : name));
  let count = 0;
  database.exec("BEGIN");
  for await (const chunk of await connection.stream(`SELECT ${values.join(", ")} FROM (${query})`)) {
    for (const row of chunk.getRows()) count += insert.run(row).changes;
  }
  database.exec("COMMIT");
  return count;
}
