import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { edgesFrom } from "../../dumps/bz2-edges.js";
import { cutNear, endOf, requireCuttable, UncuttableError } from "../../dumps/cuts.js";
import { byteAt, type Dump, type Piece, type Span } from "../../dumps/dump.js";
import { addTally, emptyTally } from "../../dumps/json-lines.js";
import { type Checkpoint, type ScanStep, scanDump } from "../../dumps/scan.js";
import type { LooseEnds } from "../../dumps/scan-worker.js";
import { formatBytes } from "../../model/units.js";
import { INDEX_FORMAT } from "../../sources/wikidata/index-frame.js";
import { ITEM_SCAN, type ItemResult, type ItemScan, indexOnly } from "../../sources/wikidata/item-reader.js";
import type { Stage } from "../../system/progress.js";
import { requireReserve } from "../../work/disk.js";
import { cachedIndex, type Preparation, requireUntouched } from "./preparation.js";
import {
  type Checksum,
  listSlices,
  readSlice,
  type Slice,
  type SliceContent,
  writeSlice,
} from "./slice-files.js";

export interface Part {
  /** From 1 to `of`. */
  number: number;
  of: number;
}

/** Bytes of the dump. */
export interface Reading {
  scanned_bytes: number;
  /** Those whose index was in the cache. */
  reused_bytes: number;
}

/** Indexes what the cache lacks of one part. Of the dump it reads that part alone, and its two edges. */
export async function preparePart(preparation: Preparation, part: Part): Promise<Reading> {
  const { dump, probe, knownDigest } = preparation;
  await requireCuttable(dump);
  const cutAfter = (parts: number): Promise<number> =>
    cutNear(dump, Math.ceil((parts / part.of) * dump.size));
  const span = { from: await cutAfter(part.number - 1), to: await cutAfter(part.number) };
  const isJoined =
    knownDigest && (await cachedIndex(preparation, { probe, digest: async () => knownDigest }));
  if (isJoined) return { scanned_bytes: 0, reused_bytes: countBytes(dump, [span]) };

  const left = listSlices(preparation).filter(
    ({ parts, from, to }) => parts === part.of && from >= span.from && to <= span.to,
  );
  const digests = await digestsOf(preparation, left);
  const sound: Slice[] = [];
  for (const [at, slice] of left.entries()) {
    if (slice.digest === digests[at] && (await readSlice(preparation, slice))) sound.push(slice);
  }
  const { chain, gaps } = cover(span, sound);
  await scanSlices(preparation, part.of, gaps);
  return { scanned_bytes: countBytes(dump, gaps), reused_bytes: countBytes(dump, chain) };
}

/** 128 MiB of the dump, or under a minute of one core. */
const SEGMENTS_IN_SLICE = 64;
const NO_BYTES = Buffer.alloc(0);

/** Indexes spans of the dump, and leaves them in the cache a slice at a time. */
export async function scanSlices(preparation: Preparation, parts: number, spans: Span[]): Promise<Slice[]> {
  if (spans.length === 0) return [];
  const { dump, threads, decompressor, signal, report } = preparation;
  requireReserve(preparation.cache.folder, preparation.reserve);
  const stage = report.stage("reading Wikidata", { total: countBytes(dump, spans), unit: "bytes" });
  const params = indexOnly();
  const slices: Slice[] = [];
  // Two runs of one part cut at the same offsets, so each replaces the other's slices with their like.
  const ordinalAt = (offset: number): number =>
    Math.floor(byteAt(dump, offset) / (SEGMENTS_IN_SLICE * dump.segmentBytes));

  for (const span of spans) {
    let reached: Checkpoint = { position: { offset: span.from, carryFrom: null }, carry: NO_BYTES };
    let open = new OpenSlice(span.from);
    const closeAt = async (to: number): Promise<void> => {
      if (to === open.from) return;
      slices.push(await publish(preparation, { parts, from: open.from, to }, open.contentUpTo(reached)));
      open = new OpenSlice(to);
    };
    const spec = { ...ITEM_SCAN, params, spans: [span] };
    const options = { threads, decompressor, signal, from: reached };
    for await (const step of scanDump<ItemScan, ItemResult>(dump, spec, options)) {
      if (!step.checkpoint) break;
      const { offset, skip } = step.checkpoint.position;
      if (skip !== undefined)
        throw new UncuttableError(dump, `it has a gzip member of over ${formatBytes(spec.longestPiece)}`);
      stage.advance(countBytes(dump, [{ from: reached.position.offset, to: offset }]));
      reached = step.checkpoint;
      open.add(step);
      if (ordinalAt(offset) > ordinalAt(open.from)) await closeAt(offset);
    }
    // The last stream's checksum follows its last block.
    await closeAt(span.to === endOf(dump) ? span.to : reached.position.offset);
  }
  return slices;
}

class OpenSlice {
  private readonly frames: Uint8Array[] = [];
  private readonly tally = emptyTally();
  private readonly head: Uint8Array[] = [];
  private headTo?: number;

  constructor(readonly from: number) {}

  add(step: ScanStep<ItemResult>): void {
    let { results } = step;
    if (this.headTo === undefined) {
      const ends = step.ends as LooseEnds;
      this.head.push(ends.head ?? ends.tail);
      if (ends.head) this.headTo = ends.headTo;
      // The scan may have completed the record that began before this slice. That is left to the join.
      results = results.slice(-1);
    }
    for (const { frame, tally } of results) {
      this.frames.push(frame);
      addTally(this.tally, tally);
    }
  }

  contentUpTo({ carry, position }: Checkpoint): Omit<SliceContent, "checksums"> {
    const { frames, tally, headTo } = this;
    const seams = headTo === undefined ? undefined : { headTo, tailFrom: position.carryFrom as number };
    return { frames, tally, head: Buffer.concat(this.head), tail: seams ? carry : NO_BYTES, seams };
  }
}

async function publish(
  preparation: Preparation,
  span: Omit<Slice, "digest" | "version">,
  content: Omit<SliceContent, "checksums">,
): Promise<Slice> {
  const [digest] = await digestsOf(preparation, [span]);
  const checksums = await checksumsIn(preparation.dump, span);
  requireUntouched(preparation);
  requireReserve(preparation.cache.folder, preparation.reserve);
  const slice = { ...span, digest, version: INDEX_FORMAT.version };
  await writeSlice(preparation, slice, { ...content, checksums });
  return slice;
}

/** The scan has noted the false edges among these by now. */
async function checksumsIn(dump: Dump, { from, to }: Span): Promise<Checksum[]> {
  if (dump.compression !== "bz2") return [];
  const checksums: Checksum[] = [];
  for await (const { bit, crc, isEnd } of edgesFrom(dump, from)) {
    if (bit >= to) break;
    checksums.push([bit, crc, isEnd]);
  }
  return checksums;
}

/** The bytes that hold a span. A bz2 block shares one with its neighbour. */
function bytesOf(dump: Dump, { from, to }: Span): Piece {
  return { start: byteAt(dump, from), end: dump.compression === "bz2" ? Math.ceil(to / 8) : to };
}

export function countBytes(dump: Dump, spans: Span[]): number {
  return spans.reduce((sum, { from, to }) => sum + byteAt(dump, to) - byteAt(dump, from), 0);
}

/** The SHA-256 of each span, from one reading of the dump. */
export async function digestsOf(
  { dump, signal }: Preparation,
  spans: Span[],
  stage?: Stage,
): Promise<string[]> {
  if (spans.length === 0) return [];
  const ranges = spans.map((span) => ({ ...bytesOf(dump, span), hash: createHash("sha256") }));
  let offset = Math.min(...ranges.map(({ start }) => start));
  const last = Math.max(...ranges.map(({ end }) => end)) - 1;
  for await (const chunk of createReadStream(dump.path, {
    start: offset,
    end: last,
    highWaterMark: 2 ** 20,
  })) {
    signal.throwIfAborted();
    for (const { start, end, hash } of ranges) {
      const overlaps = start < offset + chunk.length && end > offset;
      if (overlaps) hash.update(chunk.subarray(Math.max(0, start - offset), end - offset));
    }
    offset += chunk.length;
    stage?.advance(chunk.length);
  }
  return ranges.map(({ hash }) => hash.digest("hex"));
}

/** Of slices in file order, those that lie within a span and do not overlap, and what they leave of it. */
export function cover(span: Span, slices: Slice[]): { chain: Slice[]; gaps: Span[] } {
  const chain: Slice[] = [];
  const gaps: Span[] = [];
  let reached = span.from;
  for (const slice of slices) {
    if (slice.from < reached || slice.to > span.to) continue;
    if (slice.from > reached) gaps.push({ from: reached, to: slice.from });
    chain.push(slice);
    reached = slice.to;
  }
  if (reached < span.to) gaps.push({ from: reached, to: span.to });
  return { chain, gaps };
}
