import { closeSync, openSync, readSync } from "node:fs";
import { asBuffer } from "../../system/bytes.js";
import { InputError } from "../../system/errors.js";

// Links wait on disk as pairs of 32-bit article numbers. They are written in *runs*: the pairs of one batch,
// grouped by the bucket of their first number, after a table of where each group starts. One bucket of all
// runs is then sorted in memory.

const MOST_BUCKET_BITS = 8;
const LEAST_BUCKET_ARTICLES = 2048;

/**
 * An article's bucket is the low bits of its number. Old articles have far more links than new ones, so
 * ranges would be uneven.
 */
export function bucketBitsFor(pages: number): number {
  return Math.min(MOST_BUCKET_BITS, Math.max(0, Math.floor(Math.log2(pages / LEAST_BUCKET_ARTICLES))));
}

export interface Digit {
  /** Of the pair's first number or its second. */
  column: 0 | 1;
  shift: number;
  bits: number;
}

/**
 * A stable counting sort of pairs into `target`. Returns where each value of the digit starts, in pairs, and
 * where the last ends.
 */
export function sortByDigit(
  pairs: Uint32Array,
  target: Uint32Array,
  { column, shift, bits }: Digit,
): Uint32Array {
  const mask = (1 << bits) - 1;
  const next = new Uint32Array(mask + 2);
  for (let at = column; at < pairs.length; at += 2) next[((pairs[at] >>> shift) & mask) + 1]++;
  for (let digit = 0; digit <= mask; digit++) next[digit + 1] += next[digit];
  const starts = next.slice();
  for (let at = 0; at < pairs.length; at += 2) {
    const place = 2 * next[(pairs[at + column] >>> shift) & mask]++;
    target[place] = pairs[at];
    target[place + 1] = pairs[at + 1];
  }
  return starts;
}

export function runOf(pairs: Uint32Array, bucketBits: number): Buffer {
  if (pairs.length === 0) return Buffer.alloc(0);
  const tableLength = 2 ** bucketBits + 1;
  const run = new Uint32Array(tableLength + pairs.length);
  run.set(sortByDigit(pairs, run.subarray(tableLength), { column: 0, shift: 0, bits: bucketBits }));
  return asBuffer(run);
}

/** The places of one bucket's pairs in a file of runs. */
export interface BucketPlaces {
  path: string;
  offsets: number[];
  lengths: number[];
}

/** Reads the tables of the runs in a file's first `size` bytes. */
export function placesInRuns(
  path: string,
  size: number,
  bucketBits: number,
): (bucket: number) => BucketPlaces {
  const runs: { pairsAt: number; starts: Uint32Array }[] = [];
  withReader(path, (read) => {
    for (let offset = 0; offset < size; ) {
      const starts = new Uint32Array(2 ** bucketBits + 1);
      read(asBuffer(starts), offset);
      runs.push({ pairsAt: offset + starts.byteLength, starts });
      offset += starts.byteLength + 8 * starts[starts.length - 1];
    }
  });
  return (bucket) => ({
    path,
    offsets: runs.map(({ pairsAt, starts }) => pairsAt + 8 * starts[bucket]),
    lengths: runs.map(({ starts }) => 8 * (starts[bucket + 1] - starts[bucket])),
  });
}

export function readBucket({ path, offsets, lengths }: BucketPlaces, target: Uint32Array): void {
  const bytes = asBuffer(target);
  withReader(path, (read) => {
    let filled = 0;
    for (const [run, length] of lengths.entries()) {
      if (length > 0) read(bytes.subarray(filled, filled + length), offsets[run]);
      filled += length;
    }
  });
}

/** Lends a function that fills a buffer from a side file. */
export function withReader(
  path: string,
  use: (read: (target: Uint8Array, offset: number) => void) => void,
): void {
  const descriptor = openSync(path, "r");
  try {
    use((target, offset) => {
      if (readSync(descriptor, target, 0, target.length, offset) === target.length) return;
      throw new InputError(`${path} has been truncated. Run the command again with --restart.`);
    });
  } finally {
    closeSync(descriptor);
  }
}
