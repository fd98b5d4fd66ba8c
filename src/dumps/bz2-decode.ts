import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../system/errors.js";
import { readRange } from "../system/files.js";
import { ProgramError, programOutput } from "../system/programs.js";
import { bitsAt, CRC_BITS, END_MAGIC, MAGIC_BITS } from "./bz2-edges.js";
import { type CompressedFile, type DecodeOptions, type Piece, UndecodableError } from "./dump.js";

export interface Decoded {
  bytes: Buffer;
  piece: Piece;
}

// One lbzip2 decodes a whole segment, yet a record's span should name single blocks. So a tiny stream follows each block,
// and its 16 arbitrary bytes show in the output where the block ended.
const MARK = Buffer.from("f7c1e09a5d3b8c42a6ff17d09e64b3c8", "hex");
const MARK_STREAM = Buffer.from(
  "425a68393141592653598e9cd7100000072f7f8080000810000002040000040011010008002040400040000080a0002208c4c83ca14c001342f3aa902f67dd04fc5dc914e142423a735c40",
  "hex",
);

/** For each block lbzip2 jumps about in a new table of megabytes. This makes glibc keep that memory, and in huge pages. */
const MEMORY_SETTINGS = {
  GLIBC_TUNABLES: "glibc.malloc.mmap_threshold=32000000:glibc.malloc.trim_threshold=64000000:glibc.malloc.hugetlb=1",
};

/** A block as a stream of its own: a header, the block shifted to a byte edge, the end magic, and the block's own checksum. */
export function streamOfBlock(bytes: Buffer, startBit: number, endBit: number): Buffer {
  const [bitCount, first, shift] = [endBit - startBit, startBit >>> 3, startBit & 7];
  const stream = Buffer.alloc(4 + Math.ceil((bitCount + MAGIC_BITS + CRC_BITS) / 8));
  stream.write("BZh9", "latin1");
  const wholeBytes = bitCount >>> 3;
  if (shift === 0) bytes.copy(stream, 4, first, first + wholeBytes);
  else for (let at = 0; at < wholeBytes; at++) stream[4 + at] = (bytes[first + at] << shift) | (bytes[first + at + 1] >>> (8 - shift));
  let bit = (4 + wholeBytes) * 8;
  const append = (value: number, count: number): void => {
    for (let left = count - 1; left >= 0; left--, bit++) stream[bit >>> 3] |= (Math.floor(value / 2 ** left) % 2) << (7 - (bit & 7));
  };
  append(bitsAt(bytes, startBit + wholeBytes * 8, bitCount & 7), bitCount & 7);
  append(END_MAGIC, MAGIC_BITS);
  append(bitsAt(bytes, startBit + MAGIC_BITS, CRC_BITS), CRC_BITS);
  return stream;
}

export async function* decodeBz2(file: CompressedFile, pieces: Piece[], options: DecodeOptions = {}): AsyncGenerator<Decoded> {
  const firstByte = Math.floor(pieces[0].start / 8);
  const bytes = await readRange(file.path, firstByte, Math.ceil(pieces[pieces.length - 1].end / 8) - firstByte);
  const streams = pieces.map(({ start, end }) => streamOfBlock(bytes, start - firstByte * 8, end - firstByte * 8));
  if (file.program) yield* throughLbzip2(file.program, streams, pieces, options);
  else for (const [index, piece] of pieces.entries()) yield { bytes: await inProcess(streams[index], piece), piece };
}

async function* throughLbzip2(
  program: string,
  streams: Buffer[],
  pieces: Piece[],
  { threads = 1, signal }: DecodeOptions,
): AsyncGenerator<Decoded> {
  const input = [Buffer.concat(streams.flatMap((stream) => [stream, MARK_STREAM]))];
  let index = 0;
  let undecided: Buffer | undefined;
  try {
    for await (const chunk of programOutput(program, ["-dc", "-n", String(threads)], { input, signal, env: MEMORY_SETTINGS })) {
      let rest = undecided ? Buffer.concat([undecided, chunk]) : chunk;
      for (let mark = rest.indexOf(MARK); mark >= 0 && index < pieces.length; mark = rest.indexOf(MARK)) {
        yield { bytes: rest.subarray(0, mark), piece: pieces[index++] };
        rest = rest.subarray(mark + MARK.length);
      }
      const possibleMark = index < pieces.length ? rest.indexOf(MARK[0], Math.max(0, rest.length - MARK.length + 1)) : 0;
      undecided = possibleMark < 0 ? undefined : rest.subarray(possibleMark);
      if (index < pieces.length) yield { bytes: undecided ? rest.subarray(0, possibleMark) : rest, piece: pieces[index] };
    }
  } catch (error) {
    throw error instanceof ProgramError && !error.signal ? new UndecodableError(pieces, error.message) : error;
  }
  if (index < pieces.length || undecided?.length) throw new UndecodableError(pieces, `${program} did not give back every block`);
}

async function inProcess(stream: Buffer, piece: Piece): Promise<Buffer> {
  const { default: unbzip2 } = await import("unbzip2-stream");
  await nextTurn();
  try {
    return await new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      unbzip2()
        .on("data", (chunk: Buffer) => chunks.push(chunk))
        .on("error", reject)
        .on("end", () => resolve(Buffer.concat(chunks)))
        .end(stream);
    });
  } catch (error) {
    throw new UndecodableError([piece], messageOf(error));
  }
}
