import { bitsAt, CRC_BITS, END_MAGIC, MAGIC_BITS } from "./bz2-edges.js";

const HEADER = Buffer.from("BZh9");

/**
 * A block as a bz2 file of its own, which any decoder takes: a header, the block moved to a byte edge, the
 * end magic, and the block's checksum as that of the stream.
 */
export function wrapBlock(bytes: Uint8Array, startBit: number, endBit: number): Buffer {
  const bitCount = endBit - startBit;
  const stream = Buffer.alloc(HEADER.length + Math.ceil((bitCount + MAGIC_BITS + CRC_BITS) / 8));
  HEADER.copy(stream);
  const wholeBytes = bitCount >>> 3;
  copyShifted(bytes.subarray(startBit >>> 3), startBit & 7, stream.subarray(HEADER.length), wholeBytes);
  let bit = 8 * (HEADER.length + wholeBytes);
  const append = (value: number, count: number): void => {
    for (let left = count - 1; left >= 0; left--, bit++)
      stream[bit >>> 3] |= (Math.floor(value / 2 ** left) % 2) << (7 - (bit & 7));
  };
  append(bitsAt(bytes, startBit + 8 * wholeBytes, bitCount & 7), bitCount & 7);
  append(END_MAGIC, MAGIC_BITS);
  append(bitsAt(bytes, startBit + MAGIC_BITS, CRC_BITS), CRC_BITS);
  return stream;
}

function copyShifted(from: Uint8Array, shift: number, to: Uint8Array, length: number): void {
  if (shift === 0) to.set(from.subarray(0, length));
  else for (let at = 0; at < length; at++) to[at] = (from[at] << shift) | (from[at + 1] >>> (8 - shift));
}

/** Decodes a bz2 file with unbzip2-stream, which is slow, but shares no code with our decoder. */
export async function unbzip2(file: Buffer): Promise<Buffer> {
  const { default: createDecoder } = await import("unbzip2-stream");
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) => {
    createDecoder()
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("error", reject)
      .on("end", () => resolve(Buffer.concat(chunks)))
      .end(file);
  });
}
