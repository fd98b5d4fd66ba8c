import { readdirSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Span } from "../../dumps/dump.js";
import type { LineTally } from "../../dumps/json-lines.js";
import { type Contents, FULL_CONTENTS, holds } from "../../model/item.js";
import { contentsLine, HEAD_BYTES, INDEX_FORMAT, readHeader } from "../../sources/wikidata/index-frame.js";
import { asBuffer } from "../../system/bytes.js";
import { codeOf } from "../../system/errors.js";
import { headOfFile, writeAtomically } from "../../system/files.js";
import type { Preparation } from "./preparation.js";

// A part leaves its share of the index as slices, so that a kill loses one slice at most. A slice depends on
// nothing but the bytes of the dump that its name gives. It appears by rename, so it needs no lock.
//
//   name     the format, the dump's probe, the number of parts, the offsets, the SHA-256 of those bytes
//   content  a CRC-32 of the name and the rest, the index's line of contents, a line of JSON,
//            the head, the tail, the frames

const NAME = /^wikidata-index-v(\d+)-slice-v1\.(\w+)\.of-(\d+)\.(\d+)-(\d+)\.([0-9a-f]{64})$/;
const PROBE_DIGITS = 16;
const GONE = /^(ENOENT|ESTALE)$/;
const CHECKSUM_BYTES = 4;

export interface Slice extends Span {
  /** Into how many parts the dump was cut. */
  parts: number;
  /** Of the index. */
  version: number;
  digest: string;
}

/** A bz2 block's checksum, or at a stream's end that of its blocks. */
export type Checksum = [bit: number, crc: number, isEnd: boolean];

export interface SliceContent {
  /** The index of the records that lie wholly after the first line end. */
  frames: Uint8Array[];
  tally: LineTally;
  /** Up to and with the first line end. Without one, all of the slice. */
  head: Buffer;
  /** After the last line end. */
  tail: Buffer;
  /** Where the spans of those two records end and begin. Absent without a line end. */
  seams?: { headTo: number; tailFrom: number };
  checksums: Checksum[];
}

function nameOf({ probe }: Preparation, { version, parts, from, to, digest }: Slice): string {
  const format = `${INDEX_FORMAT.name}-v${version}-slice-v1`;
  return `${format}.${probe.slice(0, PROBE_DIGITS)}.of-${parts}.${from}-${to}.${digest}`;
}

/** Those that may be of this dump and hold what is needed, in file order. */
export function listSlices(preparation: Preparation, needs = preparation.needs): Slice[] {
  const slices: Slice[] = [];
  for (const name of readdirSync(preparation.cache.folder)) {
    const [, version, probe, parts, from, to, digest] = NAME.exec(name) ?? [];
    if (probe !== preparation.probe.slice(0, PROBE_DIGITS) || Number(version) > INDEX_FORMAT.version)
      continue;
    slices.push({
      version: Number(version),
      parts: Number(parts),
      from: Number(from),
      to: Number(to),
      digest,
    });
  }
  return slices
    .filter((slice) => holds(contentsOfSlice(preparation, slice), needs))
    .sort((a, b) => a.from - b.from || b.to - a.to || b.version - a.version);
}

/** Of one that is gone or damaged it claims everything, since `readSlice` will refuse that. */
export function contentsOfSlice(preparation: Preparation, slice: Slice): Contents {
  try {
    const head = headOfFile(join(preparation.cache.folder, nameOf(preparation, slice)), HEAD_BYTES);
    return readHeader(slice.version, head.subarray(CHECKSUM_BYTES))?.contents ?? FULL_CONTENTS;
  } catch (error) {
    if (GONE.test(codeOf(error))) return FULL_CONTENTS;
    throw error;
  }
}

export async function writeSlice(
  preparation: Preparation,
  slice: Slice,
  { frames, head, tail, ...rest }: SliceContent,
): Promise<void> {
  const name = nameOf(preparation, slice);
  const header = JSON.stringify({ ...rest, headBytes: head.length, tailBytes: tail.length });
  // zlib starts its checksum anew at an empty array.
  const chunks = [contentsLine(FULL_CONTENTS), Buffer.from(`${header}\n`), head, tail, ...frames].filter(
    (chunk) => chunk.length > 0,
  );
  const checksum = chunks.reduce((crc, chunk) => crc32(chunk, crc), crc32(name));
  await writeAtomically(
    join(preparation.cache.folder, name),
    [asBuffer(Uint32Array.of(checksum)), ...chunks],
    {
      partial: preparation.cache.newPartial(),
    },
  );
}

/** Undefined if it is damaged, or another join has removed it. */
export async function readSlice(preparation: Preparation, slice: Slice): Promise<SliceContent | undefined> {
  const name = nameOf(preparation, slice);
  const path = join(preparation.cache.folder, name);
  const bytes = await readFile(path).catch((error: unknown) => {
    if (!GONE.test(codeOf(error))) throw error;
  });
  if (!bytes) return undefined;
  const checked = bytes.subarray(CHECKSUM_BYTES);
  if (checked.length === 0 || crc32(checked, crc32(name)) !== bytes.readUInt32LE()) {
    preparation.report.warn(`${path} is damaged, so that part of the dump is read again.`);
    removeSlice(preparation, slice);
    return undefined;
  }
  const body = checked.subarray(readHeader(slice.version, checked)?.length);
  const headAt = body.indexOf("\n") + 1;
  const { headBytes, tailBytes, ...rest } = JSON.parse(body.toString("utf8", 0, headAt));
  const tailAt = headAt + headBytes;
  const framesAt = tailAt + tailBytes;
  const head = body.subarray(headAt, tailAt);
  return { ...rest, head, tail: body.subarray(tailAt, framesAt), frames: [body.subarray(framesAt)] };
}

export function removeSlice(preparation: Preparation, slice: Slice): void {
  rmSync(join(preparation.cache.folder, nameOf(preparation, slice)), { force: true });
}
