import { decodeBz2 } from "./bz2-decode.js";
import { bz2Segments } from "./bz2-edges.js";
import { byteAt, type CompressedFile, type DecodeOptions, type Dump, type Position } from "./dump.js";
import { fileBytes, inflateRest } from "./gzip-decode.js";
import { repairEdges } from "./repair.js";
import { tarContents } from "./tar.js";

async function* decoded(file: CompressedFile, offset: number, options: DecodeOptions): AsyncGenerator<Buffer> {
  if (file.compression === "none") return yield* fileBytes(file, { start: offset, end: file.size }, options.onOffset);
  if (file.compression === "gzip") return yield* inflateRest(file, offset, options);
  for await (const { pieces, next } of bz2Segments(file, { offset })) {
    for await (const { bytes } of decodeBz2(file, pieces, options)) yield bytes;
    options.onOffset?.(byteAt(file, next.offset));
  }
}

/** A dump's content from a position to its end, as one stream: for a tar, a gzip file of one member, or a plain file. */
export async function* contentFrom(dump: Dump, from: Position, options: DecodeOptions): AsyncGenerator<Buffer> {
  let skip = from.skip ?? 0;
  if (dump.compression === "none" && !dump.isTar) return yield* decoded(dump, from.offset + skip, options);
  const bytes = decoded(dump, from.offset, options);
  for await (const chunk of dump.isTar ? tarContents(dump, bytes) : bytes) {
    if (chunk.length > skip) yield chunk.subarray(skip);
    skip = Math.max(0, skip - chunk.length);
  }
}

/** The first `length` bytes of a dump's content, or all of a shorter one. */
export async function readHead(dump: Dump, length: number): Promise<Buffer> {
  // Small segments keep the decoder from running far ahead, and zlib starts sooner than pigz.
  const reader = { ...dump, segmentBytes: 2 ** 15, program: dump.compression === "gzip" ? undefined : dump.program };
  for (;;) {
    const chunks: Buffer[] = [];
    let size = 0;
    try {
      for await (const chunk of contentFrom(reader, { offset: 0 }, {})) {
        chunks.push(chunk);
        size += chunk.length;
        if (size >= length) break;
      }
      return Buffer.concat(chunks, Math.min(size, length));
    } catch (error) {
      await repairEdges(dump, error);
    }
  }
}
