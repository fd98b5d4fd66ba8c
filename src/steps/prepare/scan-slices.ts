import { edgesFrom } from "../../dumps/bz2-edges.js";
import { endOf, UncuttableError } from "../../dumps/cuts.js";
import { byteAt, type Dump, type Span } from "../../dumps/dump.js";
import { addTally, emptyTally } from "../../dumps/json-lines.js";
import { type Checkpoint, type ScanStep, scanDump } from "../../dumps/scan.js";
import type { LooseEnds } from "../../dumps/scan-worker.js";
import { formatBytes } from "../../model/units.js";
import { INDEX_FORMAT } from "../../sources/wikidata/index-frame.js";
import { ITEM_SCAN, type ItemResult, type ItemScan, indexOnly } from "../../sources/wikidata/item-reader.js";
import { requireReserve } from "../../work/disk.js";
import { countBytes, digestsOf } from "./coverage.js";
import { type Preparation, requireUntouched } from "./preparation.js";
import { type Checksum, type Slice, type SliceContent, writeSlice } from "./slice-files.js";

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
