import { setImmediate as nextTurn } from "node:timers/promises";
import { asBuffer } from "../system/bytes.js";
import { readRange } from "../system/files.js";
import { inOrder } from "../system/in-order.js";
import { ProgramError } from "../system/programs.js";
import { type WorkerFactory, WorkerPool } from "../system/worker-pool.js";
import { decodeBlock } from "./bz2-block.js";
import { bz2Segments } from "./bz2-edges.js";
import { BadBlockError } from "./bz2-header.js";
import { unbzip2, wrapBlock } from "./bz2-wrap.js";
import {
  byteAt,
  type CompressedFile,
  type DecodeOptions,
  type Piece,
  type Segment,
  UndecodableError,
} from "./dump.js";
import { lbzip2Blocks } from "./lbzip2.js";

const TURN_BYTES = 32 * 2 ** 20;

export interface Decoded {
  bytes: Buffer;
  piece: Piece;
}

/** A block among the bytes that were read for its run. */
type BlockBits = [bytes: Buffer, startBit: number, endBit: number];

/** Decodes a run of blocks, through the file's program if it has one. Each block comes whole and checked. */
export function decodeBz2(
  file: CompressedFile,
  pieces: Piece[],
  options: DecodeOptions,
): AsyncGenerator<Decoded> {
  if (!file.program) return decodeHere(file, pieces);
  return inTurns(decodeInChild(file, file.program, pieces, options));
}

/** lbzip2 and the reader take long turns. Side by side on one core, they push each other out of its cache. */
async function* inTurns(blocks: AsyncIterable<Decoded>): AsyncGenerator<Decoded> {
  const held: Decoded[] = [];
  let size = 0;
  for await (const block of blocks) {
    held.push(block);
    size += block.bytes.length;
    if (size < TURN_BYTES) continue;
    yield* held.splice(0);
    size = 0;
  }
  yield* held;
}

async function readBlocks(file: CompressedFile, pieces: Piece[]): Promise<BlockBits[]> {
  const firstByte = Math.floor(pieces[0].start / 8);
  const endByte = Math.ceil(pieces[pieces.length - 1].end / 8);
  const bytes = await readRange(file.path, firstByte, endByte - firstByte);
  return pieces.map(({ start, end }) => [bytes, start - 8 * firstByte, end - 8 * firstByte]);
}

async function* decodeInChild(
  file: CompressedFile,
  program: string,
  pieces: Piece[],
  options: DecodeOptions,
): AsyncGenerator<Decoded> {
  const wrapped = (await readBlocks(file, pieces)).map((block) => wrapBlock(...block));
  let done = 0;
  try {
    for await (const bytes of lbzip2Blocks(program, wrapped, options)) yield { bytes, piece: pieces[done++] };
  } catch (error) {
    // lbzip2 does not say which block it refused. If all are sound, the failure is the program's own.
    const mayBeDamage = error instanceof ProgramError && !error.signal;
    if (mayBeDamage && done < pieces.length) {
      for await (const _ of decodeHere(file, pieces.slice(done))) options.signal?.throwIfAborted();
    }
    throw error;
  }
}

async function* decodeHere(file: CompressedFile, pieces: Piece[]): AsyncGenerator<Decoded> {
  for (const [index, block] of (await readBlocks(file, pieces)).entries()) {
    const piece = pieces[index];
    yield { bytes: await decodeWithSecondOpinion(block, piece), piece };
    // Lets a request to stop come through.
    await nextTurn();
  }
}

/** A fault in our decoder must not condemn a sound dump. */
async function decodeWithSecondOpinion(block: BlockBits, piece: Piece): Promise<Buffer> {
  try {
    return decodeBlock(...block);
  } catch (error) {
    return unbzip2(wrapBlock(...block)).catch(() => {
      throw error instanceof BadBlockError ? new UndecodableError(piece, error.message) : error;
    });
  }
}

/** A block's content, or why it has none. */
export async function tryBlock(file: CompressedFile, piece: Piece): Promise<Buffer | string> {
  try {
    return (await decodeHere(file, [piece]).next()).value.bytes;
  } catch (error) {
    if (error instanceof UndecodableError) return error.message;
    throw error;
  }
}

export const createWorker: WorkerFactory<CompressedFile, Piece, Uint8Array | string> = (file) => (piece) =>
  tryBlock(file, piece);

/** Decodes from a block's start to the end of the file as one stream, with `threads` working ahead. */
export async function* decodeBz2Rest(
  file: CompressedFile,
  offset: number,
  options: DecodeOptions,
): AsyncGenerator<Buffer> {
  const segments = bz2Segments(file, { offset });
  const blocks = file.program
    ? inChildren(file, file.program, segments, options)
    : onThreads(file, segments, options);
  for await (const { bytes, piece } of blocks) {
    options.onOffset?.(byteAt(file, piece.end));
    yield bytes;
  }
}

async function* inChildren(
  file: CompressedFile,
  program: string,
  segments: AsyncIterable<Segment>,
  options: DecodeOptions,
): AsyncGenerator<Decoded> {
  for await (const { pieces } of segments) yield* decodeInChild(file, program, pieces, options);
}

async function* onThreads(
  file: CompressedFile,
  segments: AsyncIterable<Segment>,
  { threads = 0 }: DecodeOptions,
): AsyncGenerator<Decoded> {
  async function* pieces(): AsyncGenerator<Piece> {
    for await (const segment of segments) yield* segment.pieces;
  }
  const pool = new WorkerPool<CompressedFile, Piece, Uint8Array | string>(new URL(import.meta.url), file, {
    threads,
  });
  try {
    for await (const { piece, content } of inOrder(pieces(), 2 * threads + 1, async (piece) => ({
      piece,
      content: await pool.run(piece),
    }))) {
      if (typeof content === "string") throw new UndecodableError(piece, content);
      yield { bytes: asBuffer(content), piece };
    }
  } finally {
    await pool.close();
  }
}
