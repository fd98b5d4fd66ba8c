import { crc32, gzipSync } from "node:zlib";
import type { Span } from "../../dumps/dump.js";
import { joined } from "../../dumps/records.js";
import { asBuffer, Uint32List } from "../../system/bytes.js";
import { type FileFormat, formatLine } from "../../system/checked-file.js";
import { InputError } from "../../system/errors.js";

// The index is a format line, a frame for each result of pass 1, and a trailer. Numbers are 32 bits,
// little-endian.
//
//   frame    a header, the three tables, the spill
//   header   each table's length and checksum, the spill's length, the header's checksum
//   spilled  for each block of the spill: its length, a count, that many items
//   spans    for each span: from and to in two halves each, a count, that many items that are not spilled
//   titles   for each sitelink: its hash, its item
//   spill    gzip members, each a block of entities, cut down, as JSON lines
//   trailer  the count of anonymous lines, the file's length in two halves, the trailer's checksum
//
// The versions differ only in the spill's lines, which in version 1 need not hold an item's details. So a
// pass that began under version 1 can go on under that format line.

export const INDEX_FORMAT: FileFormat = { name: "wikidata-index", version: 2, step: "import" };
export const TABLES = ["spilled", "spans", "titles"] as const;
export const HEADER_BYTES = 4 * (2 * TABLES.length + 2);
export const TRAILER_BYTES = 16;

/** A look-up inflates a whole block, and deflate's window gains nothing from more. */
const SPILL_BLOCK_BYTES = 2 ** 17;
const NEWLINE = Buffer.from("\n");

export function halves(number: number): [number, number] {
  return [Math.floor(number / 2 ** 32), number % 2 ** 32];
}

export function withChecksum(numbers: number[]): Buffer {
  return asBuffer(Uint32Array.of(...numbers, crc32(asBuffer(Uint32Array.from(numbers)))));
}

/** Call it with the length of all that comes before the trailer. */
export function requireItems(dump: { path: string }, indexLength: number): void {
  if (indexLength > formatLine(INDEX_FORMAT).length) return;
  throw new InputError(`${dump.path} has no item. Give the whole Wikidata JSON dump.`);
}

export function trailerAfter(length: number, anonymousLines: number): Buffer {
  return withChecksum([anonymousLines, ...halves(length + TRAILER_BYTES)]);
}

/** Collects one frame, in a worker. */
export class FrameWriter {
  private readonly tables = { spilled: new Uint32List(), spans: new Uint32List(), titles: new Uint32List() };
  private readonly blocks: Buffer[] = [];
  private block = { lines: [] as Buffer[], items: [] as number[], length: 0 };
  private place = { span: { from: -1, to: -1 }, items: [] as number[] };

  spill(item: number, json: Buffer): void {
    const line = Buffer.concat([json, NEWLINE]);
    this.block.lines.push(line);
    this.block.items.push(item);
    this.block.length += line.length;
    if (this.block.length >= SPILL_BLOCK_BYTES) this.closeBlock();
  }

  locate(item: number, span: Span): void {
    if (span.from !== this.place.span.from || span.to !== this.place.span.to) this.closePlace(span);
    this.place.items.push(item);
  }

  titles(item: number, hashes: number[]): void {
    for (const hash of hashes) {
      this.tables.titles.push(hash);
      this.tables.titles.push(item);
    }
  }

  finish(): Uint8Array {
    this.closeBlock();
    this.closePlace(this.place.span);
    const tables = TABLES.map((name) => asBuffer(this.tables[name].toArray()));
    if (tables.every((table) => table.length === 0)) return new Uint8Array();
    const spillLength = this.blocks.reduce((sum, block) => sum + block.length, 0);
    const header = withChecksum([...tables.flatMap((table) => [table.length, crc32(table)]), spillLength]);
    return joined([header, ...tables, ...this.blocks]);
  }

  private closeBlock(): void {
    const { lines, items } = this.block;
    if (items.length === 0) return;
    const block = gzipSync(Buffer.concat(lines), { level: 2 });
    this.blocks.push(block);
    for (const number of [block.length, items.length].concat(items)) this.tables.spilled.push(number);
    this.block = { lines: [], items: [], length: 0 };
  }

  private closePlace(next: Span): void {
    const { span, items } = this.place;
    if (items.length > 0) {
      for (const number of [...halves(span.from), ...halves(span.to), items.length].concat(items))
        this.tables.spans.push(number);
    }
    this.place = { span: next, items: [] };
  }
}
