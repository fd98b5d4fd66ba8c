// Rows wait on disk between the scan and DuckDB, as zstd-compressed lines of fields. The separators are control characters that XML
// cannot carry, so nothing is quoted or escaped, which is what makes the format fast to write and to read.

import { join, resolve } from "node:path";
import { PageFault } from "../pages/page-reader.js";
import { STAGED, TABLE_NAMES, type TableName } from "./schema.js";

/** Ends a field. */
export const F = "\u001f";
/** A field without a value. */
export const NULL = "\u001a";
const LINE_BREAK = "\u001e";
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNSTAGEABLE = /[\0-\x08\x0b-\x1f]/g;
const FLUSH_AT = 2 ** 15;
// In characters. Real pages stay far below both; nesting can make a crafted one's rows many times its size.
const LONGEST_ROW = 2 ** 23;
const MOST_OF_ONE_PAGE = 2 ** 25;
const MAX_LINE_BYTES = 4 * LONGEST_ROW;

export const STAGING_VERSION = 1;

export function stagingFolder(work: string): string {
  return join(work, "tables-staging");
}

export function stagingFile(table: TableName): string {
  return `${table}.zst`;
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
  const path = resolve(stagingFolder(work), stagingFile(table)).replace(/[*?[]/g, "[$&]");
  return `SELECT ${values.join(", ")} FROM read_csv(${sqlString(path)},
    columns = {${columns.map(([name, type]) => `${name}: '${type}'`).join(", ")}},
    auto_detect = false, hive_partitioning = false, header = false, compression = 'zstd',
    delim = '${F}', nullstr = '${NULL}', quote = '', escape = '', new_line = '\\n', max_line_size = ${MAX_LINE_BYTES}, buffer_size = ${MAX_LINE_BYTES})`;
}

/** The rows of one table for a run of pages. A page's rows count only once it is kept. */
export class RowBuffer {
  count = 0;
  private readonly chunks: Buffer[] = [];
  private text = "";
  private page = "";
  private pageCount = 0;

  add(row: string): void {
    this.page += `${row}\n`;
    this.pageCount++;
    if (row.length > LONGEST_ROW || this.page.length > MOST_OF_ONE_PAGE) {
      throw new PageFault("too_long", "The page gives a row of over 8 million characters, or over 33 million in one table.");
    }
  }

  keepPage(): void {
    this.text += this.page;
    this.count += this.pageCount;
    this.dropPage();
    if (this.text.length >= FLUSH_AT) this.flush();
  }

  dropPage(): void {
    this.page = "";
    this.pageCount = 0;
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
