import { crc32, gzipSync } from "node:zlib";
import type { Span } from "../../dumps/dump.js";
import { joined } from "../../dumps/records.js";
import { IMPLIED_INDEX_HEADERS } from "../../migrations/wikidata.js";
import type { Contents } from "../../model/item.js";
import type { AppendFile } from "../../system/append-file.js";
import { asBuffer, Uint32List } from "../../system/bytes.js";
import { type FileFormat, formatLine } from "../../system/checked-file.js";
import { InputError } from "../../system/errors.js";

// The index is a format line, a line of contents, a frame for each result of pass 1, and a trailer. Numbers
// are 32 bits, little-endian.
//
//   contents a checksum in decimal, a space, and as JSON the properties and languages that the spill holds
//   frame    a header, the three tables, the spill
//   header   each table's length and checksum, the spill's length, the header's checksum
//   spilled  for each block of the spill: its length, a count, that many items
//   spans    for each span: from and to in two halves each, a count, that many items that are not spilled
//   titles   for each sitelink: its hash, its item
//   spill    gzip members, each a block of entities, cut down, as JSON lines
//   trailer  the count of anonymous lines, the file's length in two halves, the trailer's checksum

export const INDEX_FORMAT: FileFormat = { name: "wikidata-index", version: 3, step: "import" };
export const TABLES = ["spilled", "spans", "titles"] as const;
export const HEADER_BYTES = 4 * (2 * TABLES.length + 2);
export const TRAILER_BYTES = 16;
/** The line of contents ends within so many bytes of a file's start. */
export const HEAD_BYTES = 2 ** 16;

/** A look-up inflates a whole block, and deflate's window gains nothing from more. */
const SPILL_BLOCK_BYTES = 2 ** 17;
const NEWLINE = Buffer.from("\n");

export function halves(number: number): [number, number] {
  return [Math.floor(number / 2 ** 32), number % 2 ** 32];
}

export function withChecksum(numbers: number[]): Buffer {
  return asBuffer(Uint32Array.of(...numbers, crc32(asBuffer(Uint32Array.from(numbers)))));
}

export interface IndexHeader {
  contents: Contents;
  /** Differs where the contents do. */
  id: string;
  /** Of its line. */
  length: number;
}

export function contentsLine(contents: Contents): Buffer {
  const json = JSON.stringify(contents);
  return Buffer.from(`${crc32(json)} ${json}\n`);
}

/** Reads the line of contents at the start of `bytes`. Undefined if it is damaged. */
export function readHeader(version: number, bytes: Buffer): IndexHeader | undefined {
  const implied = IMPLIED_INDEX_HEADERS[version];
  if (implied) return { ...implied, length: 0 };
  const [line, id, json] = /^(\d+) (.*)\n/.exec(bytes.toString("latin1", 0, HEAD_BYTES)) ?? [];
  return line && String(crc32(json)) === id
    ? { contents: JSON.parse(json), id, length: line.length }
    : undefined;
}

/** The first frame comes after the header. */
export function appendFrame(file: AppendFile, frame: Uint8Array, contents: Contents): void {
  if (frame.length === 0) return;
  if (file.length === 0) file.append(Buffer.concat([formatLine(INDEX_FORMAT), contentsLine(contents)]));
  file.append(frame);
}

export function appendTrailer(file: AppendFile, dump: { path: string }, anonymousLines: number): void {
  if (file.length === 0) throw new InputError(`${dump.path} has no item. Give the whole Wikidata JSON dump.`);
  file.append(withChecksum([anonymousLines, ...halves(file.length + TRAILER_BYTES)]));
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
