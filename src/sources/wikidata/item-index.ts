import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc32, gunzipSync } from "node:zlib";
import type { Span } from "../../dumps/dump.js";
import type { Area } from "../../model/area.js";
import { type Contents, NO_CONTENTS } from "../../model/item.js";
import { uint32sOf } from "../../system/bytes.js";
import { checkFormatLine, damagedSideFile, formatLine, SideFileDamage } from "../../system/checked-file.js";
import { codeOf } from "../../system/errors.js";
import { headOfFile } from "../../system/files.js";
import { hasNumber, type NumberSet } from "../../system/number-set.js";
import {
  HEAD_BYTES,
  HEADER_BYTES,
  INDEX_FORMAT,
  type IndexHeader,
  readHeader,
  TABLES,
  TRAILER_BYTES,
} from "./index-frame.js";
import { type Item, parseItem, type UnreadableItem } from "./item.js";

export const INDEX_FILE = "wikidata.index";

const NEWLINE = 0x0a;
const [LONGITUDE, LATITUDE] = ['"longitude"', '"latitude"'].map((key) => Buffer.from(key));

/** The number after each occurrence of a key in a line of JSON. */
function numbersAfter(key: Buffer, line: Buffer): number[] {
  const numbers: number[] = [];
  for (let at = line.indexOf(key); at >= 0; at = line.indexOf(key, at + 1)) {
    const number = /^\s*:\s*(-?[\d.eE+-]+)/.exec(line.toString("latin1", at + key.length, at + 64));
    if (number) numbers.push(Number(number[1]));
  }
  return numbers;
}

interface Frame {
  offset: number;
  header: Uint32Array;
  /** Kept once read: the walk of a closure asks the spill at every level. */
  spilled?: Uint32Array;
}

/** A gzip member of the spill, with a line for each of its items. */
interface Block {
  offset: number;
  length: number;
  items: Uint32Array;
}

/** Its length takes in the format line. */
function headerOf(path: string): IndexHeader {
  const head = headOfFile(path, HEAD_BYTES);
  const version = checkFormatLine(path, head, INDEX_FORMAT);
  const start = formatLine({ ...INDEX_FORMAT, version }).length;
  const header = readHeader(version, head.subarray(start));
  if (!header) throw damagedSideFile(path, INDEX_FORMAT);
  return { ...header, length: start + header.length };
}

/** One that is damaged, or has just been pruned from the cache, holds nothing. */
export function contentsOfIndex(path: string): Contents {
  try {
    return headerOf(path).contents;
  } catch (error) {
    if (error instanceof SideFileDamage || codeOf(error) === "ENOENT") return NO_CONTENTS;
    throw error;
  }
}

/**
 * Reads the index of a Wikidata dump. Each look-up takes many items and walks one table, a frame at a time.
 */
export class ItemIndex {
  readonly header: IndexHeader;
  /** Lines of the dump that could have been any item. */
  readonly anonymousLines: number;
  readonly frames: Frame[] = [];
  private readonly descriptor: number;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, "r");
    try {
      const { size } = fstatSync(this.descriptor);
      this.header = headerOf(path);
      const [anonymous, high, low] = this.readChecked(size - TRAILER_BYTES, TRAILER_BYTES);
      if (high * 2 ** 32 + low !== size) throw damagedSideFile(path, INDEX_FORMAT);
      this.anonymousLines = anonymous;
      for (let offset = this.header.length; offset < size - TRAILER_BYTES; ) {
        const frame = { offset, header: this.readChecked(offset, HEADER_BYTES) };
        this.frames.push(frame);
        offset = startOf(frame, TABLES.length + 1);
      }
      if (this.frames.length === 0) throw damagedSideFile(path, INDEX_FORMAT);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  *spilledItems(frame: Frame, wanted: NumberSet): Generator<Item | UnreadableItem> {
    for (const block of this.blocks(frame)) {
      let lines: Buffer[] | undefined;
      for (let line = 0; line < block.items.length; line++) {
        if (!hasNumber(wanted, block.items[line])) continue;
        lines ??= this.linesOf(block);
        yield parseItem(block.items[line], lines[line], this.header.contents);
      }
    }
  }

  /** The items with any coordinate in an area, be it a deprecated one or a qualifier. Only they are parsed. */
  *itemsIn(frame: Frame, area: Pick<Area, "contains">): Generator<Item | UnreadableItem> {
    for (const block of this.blocks(frame)) {
      for (const [at, line] of this.linesOf(block).entries()) {
        const lats = numbersAfter(LATITUDE, line);
        const lons = lats.length > 0 ? numbersAfter(LONGITUDE, line) : [];
        if (lats.length !== lons.length || lats.some((lat, nth) => area.contains([lons[nth], lat])))
          yield parseItem(block.items[at], line, this.header.contents);
      }
    }
  }

  /** Checks every checksum of a frame. A look-up checks only those of what it reads. */
  verify(frame: Frame): void {
    for (const name of TABLES) this.table(frame, name);
    for (const block of this.blocks(frame)) this.linesOf(block);
  }

  /**
   * Where the records of wanted items lie that are not in the spill, in file order. The share says how many
   * of the span's items there are up to and with this one.
   */
  *locate(frame: Frame, wanted: NumberSet): Generator<[item: number, span: Span, share: number]> {
    const table = this.table(frame, "spans");
    for (let at = 0; at < table.length; at += 5 + table[at + 4]) {
      for (let entry = at + 5; entry < at + 5 + table[at + 4]; entry++) {
        if (!hasNumber(wanted, table[entry])) continue;
        const from = table[at] * 2 ** 32 + table[at + 1];
        const to = table[at + 2] * 2 ** 32 + table[at + 3];
        yield [table[entry], { from, to }, (entry - at - 4) / table[at + 4]];
      }
    }
  }

  /** Each wanted item, once for every record of it. */
  *records(frame: Frame, wanted: NumberSet): Generator<number> {
    for (const { items } of this.blocks(frame)) yield* items.filter((item) => hasNumber(wanted, item));
    for (const [item] of this.locate(frame, wanted)) yield item;
  }

  /** The items with a sitelink whose hash is wanted. */
  *itemsByTitle(frame: Frame, hashes: NumberSet): Generator<number> {
    const table = this.table(frame, "titles");
    for (let at = 0; at < table.length; at += 2) if (hasNumber(hashes, table[at])) yield table[at + 1];
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private *blocks(frame: Frame): Generator<Block> {
    frame.spilled ??= this.table(frame, "spilled");
    const table = frame.spilled;
    let offset = startOf(frame, TABLES.length);
    for (let at = 0; at < table.length; at += 2 + table[at + 1]) {
      yield { offset, length: table[at], items: table.subarray(at + 2, at + 2 + table[at + 1]) };
      offset += table[at];
    }
  }

  private table(frame: Frame, name: (typeof TABLES)[number]): Uint32Array {
    const index = TABLES.indexOf(name);
    const bytes = this.read(startOf(frame, index), frame.header[2 * index]);
    if (crc32(bytes) !== frame.header[2 * index + 1]) throw damagedSideFile(this.path, INDEX_FORMAT);
    return uint32sOf(bytes);
  }

  private linesOf(block: Block): Buffer[] {
    const text = this.inflate(block);
    let next = 0;
    return Array.from(block.items, () => {
      const start = next;
      next = text.indexOf(NEWLINE, start) + 1;
      if (next === 0) throw damagedSideFile(this.path, INDEX_FORMAT);
      return text.subarray(start, next - 1);
    });
  }

  private inflate({ offset, length }: Block): Buffer {
    const compressed = this.read(offset, length);
    try {
      return gunzipSync(compressed, { chunkSize: 2 ** 18 });
    } catch {
      throw damagedSideFile(this.path, INDEX_FORMAT);
    }
  }

  private readChecked(offset: number, length: number): Uint32Array {
    const bytes = this.read(offset, length);
    if (crc32(bytes.subarray(0, -4)) !== bytes.readUInt32LE(length - 4))
      throw damagedSideFile(this.path, INDEX_FORMAT);
    return uint32sOf(bytes);
  }

  private read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.descriptor, bytes, 0, length, offset) < length)
      throw damagedSideFile(this.path, INDEX_FORMAT);
    return bytes;
  }
}

/** The offset of a frame's nth part after its header: the tables, the spill, and then the next frame. */
function startOf({ offset, header }: Frame, part: number): number {
  let start = offset + HEADER_BYTES;
  for (let before = 0; before < part; before++) start += header[2 * before];
  return start;
}
