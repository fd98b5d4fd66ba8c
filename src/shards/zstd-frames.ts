// The native decoder takes whole buffers, so a file is cut into frames by their headers (RFC 8878).
import { createReadStream } from "node:fs";
import { messageOf } from "../system/errors.js";
import { inOrder } from "../system/in-order.js";
import { decompress } from "../system/zstd.js";
import { FRAME_BYTES } from "./format.js";

const FRAME_MAGIC = 0xfd2fb528;
/** Without its last four bits. */
const SKIPPABLE_MAGIC = 0x184d2a5;
const RLE_BLOCK = 1;
const RESERVED_BLOCK = 3;
const MAX_BLOCK_BYTES = 2 ** 17;
/** Other tools write a shard as one frame. One with more blocks than these is streamed. */
const MOST_BLOCKS_AT_ONCE = (2 * FRAME_BYTES) / MAX_BLOCK_BYTES;
/** The streaming decoder's limit. zstd stays within it up to level 20. */
const MAX_WINDOW_BYTES = 2 ** 25;
const FRAMES_AT_ONCE = 2;

type Unpacking = () => Promise<Buffer>;

/** The contents of a zstd file, in flat memory whatever the size of its frames. */
export function unpackedFrames(path: string): AsyncGenerator<Buffer> {
  return inOrder(unpackingsOf(path), FRAMES_AT_ONCE, (unpack) => unpack());
}

async function* unpackingsOf(path: string): AsyncGenerator<Unpacking> {
  const reader = new ByteReader(createReadStream(path, { highWaterMark: 2 ** 18 }));
  try {
    for (;;) {
      const frame = new Frame(reader);
      const magic = await reader.take(4);
      if (magic.length === 0) return;
      if (magic.length < 4) throw new ShardDamage(`is cut short ${frame.place}`);
      if (magic.readUInt32LE() === FRAME_MAGIC) yield* frame.unpackings(magic);
      else if (magic.readUInt32LE() >>> 4 === SKIPPABLE_MAGIC) await frame.skip();
      else throw new ShardDamage(`has no zstd frame at byte ${frame.offset}`);
    }
  } finally {
    await reader.close();
  }
}

/** The frame that begins where a reader stands. */
class Frame {
  readonly offset: number;
  readonly place: string;
  private windowBytes = 0;
  private checksumBytes = 0;
  private isAtEnd = false;

  constructor(private readonly reader: ByteReader) {
    this.offset = reader.offset;
    this.place = `inside the zstd frame at byte ${this.offset}`;
  }

  async *unpackings(magic: Buffer): AsyncGenerator<Unpacking> {
    const parts = [magic, await this.readHeader()];
    while (!this.isAtEnd && parts.length < MOST_BLOCKS_AT_ONCE) parts.push(await this.readBlock());
    if (this.isAtEnd) yield () => decompress(Buffer.concat(parts)).catch((error) => this.refuse(error));
    else yield* this.stream(parts);
  }

  async skip(): Promise<void> {
    const length = (await this.take(4)).readUInt32LE();
    for (let left = length; left > 0; left -= MAX_BLOCK_BYTES)
      await this.take(Math.min(left, MAX_BLOCK_BYTES));
  }

  /** A block at a time, through a decoder that is slower but keeps its state between calls. */
  private async *stream(parts: Buffer[]): AsyncGenerator<Unpacking> {
    if (this.windowBytes > MAX_WINDOW_BYTES) {
      throw new ShardDamage(`needs a window past the limit of 32 MiB ${this.place}`);
    }
    const { Decompress } = await import("fzstd");
    const blocks: Uint8Array[] = [];
    const decoder = new Decompress((block) => blocks.push(block));
    let emptyBlocks = 0;
    while (parts.length > 0 || !this.isAtEnd) {
      const part = parts.shift() ?? (await this.readBlock());
      try {
        decoder.push(part, this.isAtEnd);
      } catch (error) {
        this.refuse(error);
      }
      const unpacked = Buffer.concat(blocks.splice(0));
      // Zeros read as empty blocks, so a file that ends in them would else be read three bytes at a time.
      emptyBlocks = unpacked.length > 0 ? 0 : emptyBlocks + 1;
      if (emptyBlocks > MOST_BLOCKS_AT_ONCE) throw new ShardDamage(`has only empty blocks ${this.place}`);
      yield async () => unpacked;
    }
  }

  private async readHeader(): Promise<Buffer> {
    const [descriptor] = await this.take(1);
    const isSingleSegment = (descriptor >> 5) & 1;
    const dictionaryBytes = [0, 1, 2, 4][descriptor & 3];
    const sizeBytes = [isSingleSegment, 2, 4, 8][descriptor >> 6];
    const fields = await this.take(1 - isSingleSegment + dictionaryBytes + sizeBytes);
    this.checksumBytes = descriptor & 4;
    this.windowBytes = isSingleSegment
      ? fields.subarray(dictionaryBytes).reduceRight((size, byte) => size * 256 + byte, 0)
      : 2 ** (10 + (fields[0] >> 3)) * (1 + (fields[0] & 7) / 8);
    return Buffer.concat([Buffer.of(descriptor), fields]);
  }

  /** The last block comes with the frame's checksum. */
  private async readBlock(): Promise<Buffer> {
    const header = await this.take(3);
    const bits = header.readUIntLE(0, 3);
    const type = (bits >> 1) & 3;
    const size = bits >> 3;
    this.isAtEnd = (bits & 1) === 1;
    if (type === RESERVED_BLOCK || size > MAX_BLOCK_BYTES)
      throw new ShardDamage(`has a bad block ${this.place}`);
    const length = (type === RLE_BLOCK ? 1 : size) + (this.isAtEnd ? this.checksumBytes : 0);
    return Buffer.concat([header, await this.take(length)]);
  }

  private take(length: number): Promise<Buffer> {
    return this.reader.takeAll(length, this.place);
  }

  private refuse(error: unknown): never {
    throw new ShardDamage(
      `has a zstd frame at byte ${this.offset} that does not decode (${messageOf(error)})`,
    );
  }
}

/** A shard that cannot be read on. The message says why, and continues the shard's path. */
export class ShardDamage extends Error {}

/** Cuts a series of chunks into pieces of the lengths that a parser asks for. */
class ByteReader {
  private readonly chunks: AsyncIterator<Buffer>;
  private rest: Buffer = Buffer.alloc(0);
  offset = 0;

  constructor(chunks: AsyncIterable<Buffer>) {
    this.chunks = chunks[Symbol.asyncIterator]();
  }

  /** Gives fewer bytes only at the end. */
  async take(length: number): Promise<Buffer> {
    const parts = [this.cut(length)];
    for (let lacking = length - parts[0].length; lacking > 0; lacking -= parts[parts.length - 1].length) {
      const { done, value } = await this.chunks.next();
      if (done) break;
      this.rest = value;
      parts.push(this.cut(lacking));
    }
    return parts.length === 1 ? parts[0] : Buffer.concat(parts);
  }

  /** `place` ends the message about a shard that has fewer bytes. */
  async takeAll(length: number, place: string): Promise<Buffer> {
    const bytes = await this.take(length);
    if (bytes.length < length) throw new ShardDamage(`is cut short ${place}`);
    return bytes;
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }

  private cut(length: number): Buffer {
    const part = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(part.length);
    this.offset += part.length;
    return part;
  }
}
