import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { asBuffer } from "../../system/bytes.js";
import { InputError } from "../../system/errors.js";

// The container of a graph: a header, the content, a checksum for each block of the two, a table of contents,
// a trailer. docs/internals/corpus.md describes the format.

export const GRAPH_STEP = "graph make";
export const GRAPH_FORMAT = 1;
export const BLOCK_BYTES = 4096;

const MAGIC = Buffer.from("wiki-graph\n\0");
const HEADER_BYTES = MAGIC.length + 4;
const TRAILER_BYTES = 12;
const CACHED_BLOCKS = 16_384;

export type Direction = "outgoing" | "incoming";

/**
 * Names are the articles, numbered from 0, and after them the redirects. The last three fields are offsets.
 */
export interface NameContents {
  pages: number;
  redirects: number;
  lookup_slots: number;
  titles: number;
  names: number;
  lookup: number;
}

/** For each direction, the offsets of its buckets. */
export type Contents = NameContents & { links: number } & Record<Direction, number[]>;

export function graphPath(work: string): string {
  return join(work, "graph.bin");
}

export function header(): Buffer {
  return Buffer.concat([MAGIC, asBuffer(Uint32Array.of(GRAPH_FORMAT))]);
}

export function blockChecksums(bytes: Uint8Array): Uint32Array {
  const length = Math.ceil(bytes.length / BLOCK_BYTES);
  return Uint32Array.from({ length }, (_, block) =>
    crc32(bytes.subarray(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES)),
  );
}

/** All that follows the content. */
export function footer(checksums: Buffer, contents: Contents): Buffer {
  const json = Buffer.from(JSON.stringify(contents));
  return Buffer.concat([
    checksums,
    json,
    asBuffer(Uint32Array.of(checksums.length, json.length, crc32(json, crc32(checksums)))),
  ]);
}

/** Reads a graph in place. Every byte that it gives out has passed its checksum. */
export class GraphFile {
  readonly contents: Contents;
  readonly size: number;
  private readonly descriptor: number;
  private readonly checksums: Buffer;
  private readonly contentBytes: number;
  private readonly cache = new Map<number, Buffer>();

  constructor(readonly path: string) {
    this.descriptor = openSync(path, "r");
    try {
      this.size = fstatSync(this.descriptor).size;
      this.checkHeader();
      const trailer = this.unchecked(this.size - TRAILER_BYTES, TRAILER_BYTES);
      const [checksumBytes, jsonBytes, crc] = [0, 4, 8].map((at) => trailer.readUInt32LE(at));
      this.contentBytes = this.size - TRAILER_BYTES - jsonBytes - checksumBytes;
      if (checksumBytes !== 4 * Math.ceil(this.contentBytes / BLOCK_BYTES))
        throw this.damaged("its end is missing or changed");
      const tables = this.unchecked(this.contentBytes, checksumBytes + jsonBytes);
      if (crc32(tables) !== crc) throw this.damaged("its table of contents fails its checksum");
      this.checksums = tables.subarray(0, checksumBytes);
      this.contents = JSON.parse(tables.toString("utf8", checksumBytes));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  read(offset: number, length: number): Buffer {
    const first = Math.floor(offset / BLOCK_BYTES);
    const start = offset - first * BLOCK_BYTES;
    const count = Math.ceil((start + length) / BLOCK_BYTES);
    return (count === 1 ? this.cached(first) : this.blocks(first, count)).subarray(start, start + length);
  }

  /** The offset is a multiple of 4, so the number lies in one block. */
  uint32(offset: number): number {
    return this.cached(Math.floor(offset / BLOCK_BYTES)).readUInt32LE(offset % BLOCK_BYTES);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private checkHeader(): void {
    const head = this.unchecked(0, HEADER_BYTES);
    if (!head.subarray(0, MAGIC.length).equals(MAGIC)) throw this.damaged("it does not start like a graph");
    checkFormat(this.path, head.readUInt32LE(MAGIC.length));
  }

  private cached(index: number): Buffer {
    let block = this.cache.get(index);
    if (!block) {
      if (this.cache.size === CACHED_BLOCKS) this.cache.clear();
      block = this.blocks(index, 1);
      this.cache.set(index, block);
    }
    return block;
  }

  private blocks(first: number, count: number): Buffer {
    const offset = first * BLOCK_BYTES;
    const bytes = this.unchecked(offset, Math.min(count * BLOCK_BYTES, this.contentBytes - offset));
    for (let block = 0; block < count; block++) {
      const start = block * BLOCK_BYTES;
      if (
        crc32(bytes.subarray(start, start + BLOCK_BYTES)) === this.checksums.readUInt32LE(4 * (first + block))
      )
        continue;
      throw this.damaged(`the block at byte offset ${offset + start} fails its checksum`);
    }
    return bytes;
  }

  private unchecked(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    if (offset < 0 || readSync(this.descriptor, bytes, 0, length, offset) < length)
      throw this.damaged("it is cut short");
    return bytes;
  }

  private damaged(why: string): InputError {
    return new InputError(`${this.path} is damaged: ${why}. Make it again, with wiki graph make --restart.`);
  }
}

export function checkFormat(path: string, format: number): void {
  if (format === GRAPH_FORMAT) return;
  const remedy = "Upgrade wiki-shards, or make it again with wiki graph make --restart";
  throw new InputError(
    `${path} has format ${format}, and this wiki reads format ${GRAPH_FORMAT}. ${remedy}.`,
  );
}
