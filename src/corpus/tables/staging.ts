// Rows wait on disk between the scan and DuckDB, as zstd-compressed lines of fields. The separators are
// control characters that XML cannot carry, so nothing is quoted or escaped, which is what makes the format
// fast to write and to read.

import { join } from "node:path";
import { sqlFile } from "../../system/duckdb.js";
import { sizeOfFile } from "../../system/files.js";
import { columnsIn, STAGED, type StagedName, TABLE_NAMES, TABLES_VERSION, type TableName } from "./schema.js";

export const FIELD_END = 0x1f;
/** Stands for a line break inside a field. */
export const LINE_BREAK = 0x1e;
/** A field without a value. */
export const NULL = 0x1a;
export const MAX_ROW_BYTES = 2 ** 24;

export function stagingFolder(work: string): string {
  return join(work, "tables-staging");
}

export function stagingFile(table: StagedName): string {
  return `${table}.zst`;
}

export function stagedBytes(work: string, table: StagedName): number {
  return sizeOfFile(join(stagingFolder(work), stagingFile(table)));
}

/** The query that reads a table's staged rows back. */
export function stagedRows(work: string, table: StagedName, version = TABLES_VERSION): string {
  const columns = columnsIn(version, STAGED[table]);
  const values = columns.map(([name, type]) =>
    type === "VARCHAR" ? `replace(${name}, chr(${LINE_BREAK}), chr(10)) AS ${name}` : name,
  );
  return `SELECT ${values.join(", ")} FROM read_csv(${sqlFile(join(stagingFolder(work), stagingFile(table)))},
    columns = {${columns.map(([name, type]) => `${name}: '${type}'`).join(", ")}},
    auto_detect = false, hive_partitioning = false, header = false, compression = 'zstd',
    delim = chr(${FIELD_END}), nullstr = chr(${NULL}), quote = '', escape = '', new_line = '\\n',
    max_line_size = ${MAX_ROW_BYTES + 1}, buffer_size = ${MAX_ROW_BYTES + 1})`;
}

export function forEachTable<Value>(value: (table: TableName) => Value): Record<TableName, Value> {
  return Object.fromEntries(TABLE_NAMES.map((table) => [table, value(table)])) as Record<TableName, Value>;
}
