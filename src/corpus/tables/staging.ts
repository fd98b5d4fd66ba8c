// Rows wait on disk between the scan and DuckDB, as zstd-compressed lines of fields. The separators are control characters that XML
// cannot carry, so nothing is quoted or escaped, which is what makes the format fast to write and to read.

import { join } from "node:path";
import { STAGED, TABLE_NAMES, type TableName } from "./schema.js";

/** Ends a field. */
export const F = "\u001f";
/** A field without a value. */
export const NULL = "\u001a";
const LINE_BREAK = "\u001e";
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNSTAGEABLE = /[\0-\x08\x0b-\x1f]/g;
const FLUSH_AT = 2 ** 15;

export function stagingPath(work: string, table: TableName): string {
  return join(work, "tables-staging", `${table}.zst`);
}

/** A text as a field. */
export function field(text: string | undefined): string {
  if (text === undefined) return NULL;
  return text.replace(UNSTAGEABLE, "\ufffd").replaceAll("\n", LINE_BREAK);
}

export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** The query that reads a table's staged rows back. */
export function stagedRows(work: string, table: TableName): string {
  const columns = Object.entries(STAGED[table]);
  const values = columns.map(([name, type]) => (type === "VARCHAR" ? `replace(${name}, '${LINE_BREAK}', chr(10)) AS ${name}` : name));
  // DuckDB reads a path as a pattern.
  const path = stagingPath(work, table).replace(/[*?[]/g, "[$&]");
  return `SELECT ${values.join(", ")} FROM read_csv(${sqlString(path)},
    columns = {${columns.map(([name, type]) => `${name}: '${type}'`).join(", ")}},
    auto_detect = false, hive_partitioning = false, header = false, compression = 'zstd',
    delim = '${F}', nullstr = '${NULL}', quote = '', escape = '', new_line = '\\n', max_line_size = 33554432, buffer_size = 33554432)`;
}

/** The rows of one table for a run of pages. */
export class RowBuffer {
  count = 0;
  private readonly chunks: Buffer[] = [];
  private text = "";

  add(row: string): void {
    this.count++;
    this.text += `${row}\n`;
    if (this.text.length >= FLUSH_AT) this.flush();
  }

  bytes(): Buffer {
    this.flush();
    return Buffer.concat(this.chunks);
  }

  private flush(): void {
    this.chunks.push(Buffer.from(this.text));
    this.text = "";
  }
}

export type Rows = Record<TableName, RowBuffer>;

export function forEachTable<Value>(value: (table: TableName) => Value): Record<TableName, Value> {
  return Object.fromEntries(TABLE_NAMES.map((table) => [table, value(table)])) as Record<TableName, Value>;
}
