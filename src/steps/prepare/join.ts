import { rmSync } from "node:fs";
import type { CacheSource } from "../../cache/cache.js";
import { withBlockChecksum } from "../../dumps/bz2-edges.js";
import { endOf, requireCuttable } from "../../dumps/cuts.js";
import { type Dump, damaged, END_OF_FILE } from "../../dumps/dump.js";
import { addTally, checkTally, emptyTally, type LineTally } from "../../dumps/json-lines.js";
import { checkRecordLength, RecordError } from "../../dumps/records.js";
import { type Contents, commonContents, FULL_CONTENTS, lackOf, NO_CONTENTS } from "../../model/item.js";
import { counted } from "../../model/units.js";
import { appendFrame, appendTrailer, INDEX_FORMAT } from "../../sources/wikidata/index-frame.js";
import { contentsOfIndex } from "../../sources/wikidata/item-index.js";
import { createReader, ITEM_SCAN, indexOnly } from "../../sources/wikidata/item-reader.js";
import { INDEX } from "../../sources/wikidata/wikidata-dumps.js";
import { AppendFile } from "../../system/append-file.js";
import { SideFileDamage } from "../../system/checked-file.js";
import { codeOf, InputError, WikiError } from "../../system/errors.js";
import { requireReserve } from "../../work/disk.js";
import { countBytes, cover, digestsOf, type Reading, scanSlices } from "./part.js";
import { cachedIndex, type Preparation, requireUntouched } from "./preparation.js";
import {
  type Checksum,
  contentsOfSlice,
  listSlices,
  readSlice,
  removeSlice,
  type Slice,
  type SliceContent,
} from "./slice-files.js";

/** One round finds the damaged slices, and the next replaces them. */
const MOST_ROUNDS = 3;

export interface Survey {
  /** The whole dump's. */
  digest: string;
  parts: number;
  /** Those that were made from this dump's bytes, for that number of parts. */
  slices: Slice[];
}

/** Reads the dump once, without decoding it, for its own digest and those of the slices in the cache. */
export async function survey(preparation: Preparation): Promise<Survey> {
  const { dump, cache, knownDigest, report } = preparation;
  const listed = listSlices(preparation);
  const spans = knownDigest ? listed : [...listed, { from: 0, to: endOf(dump) }];
  const stage =
    spans.length > 0 ? report.stage("checking wikidata", { total: dump.size, unit: "bytes" }) : undefined;
  const digests = await digestsOf(preparation, spans, stage);
  requireUntouched(preparation);
  const digest = knownDigest ?? digests[listed.length];
  if (!knownDigest) await cache.storeDigest(preparation.fingerprint, digest);

  const own = listed.filter((slice, at) => slice.digest === digests[at]);
  if (own.length < listed.length)
    report.warn(
      `Some parts in the cache were made from a different file than ${dump.path}, and are ignored.`,
    );
  const slicesOf = (parts: number): Slice[] => own.filter((slice) => slice.parts === parts);
  const [parts = 1, ...others] = [...new Set(own.map((slice) => slice.parts))].sort(
    (a, b) => countBytes(dump, slicesOf(b)) - countBytes(dump, slicesOf(a)),
  );
  if (others.length > 0)
    report.warn(
      `The index is joined from the split into ${counted(parts, "part")}. ` +
        `Parts of a split into ${others.join(" or ")} are ignored.`,
    );
  return { digest, parts, slices: slicesOf(parts) };
}

/** Sees to it that the cache has a sound index, and then removes the slices. */
export async function joinIndex(
  preparation: Preparation,
  { digest, parts, slices }: Survey,
): Promise<Reading> {
  const { dump, cache, probe } = preparation;
  const source = { probe, digest: async () => digest };
  const whole = { from: 0, to: endOf(dump) };
  let atHand = slices;
  let scanned = 0;
  // Another join may finish first, and take the slices away.
  for (let round = 0; !(await hasSoundIndex(preparation, source)); round++) {
    if (round === MOST_ROUNDS) {
      throw new WikiError(
        "failed",
        `The parts in ${cache.folder} are lost or damaged as soon as they are made. Check that file system.`,
      );
    }
    await requireCuttable(dump);
    const found = cover(whole, atHand);
    scanned += countBytes(dump, found.gaps);
    const made = await scanSlices(preparation, parts, found.gaps);
    const inOrder = [...found.chain, ...made].sort((a, b) => a.from - b.from);
    const { chain, gaps } = cover(whole, inOrder);
    atHand = gaps.length > 0 ? chain : await storeJoined(preparation, source, chain);
    const isStored = gaps.length === 0 && atHand.length === chain.length;
    if (isStored) break;
  }
  const entry = await cachedIndex(preparation, source);
  const lack = entry && lackOf(contentsOfIndex(entry));
  if (lack) preparation.report.warn(`The cache's index has ${lack}. To read the dump again, add --reindex.`);
  // Slices that hold more are those of a --reindex that is under way.
  for (const slice of listSlices(preparation, NO_CONTENTS)) {
    const isAhead = lack && !lackOf(contentsOfSlice(preparation, slice));
    if (!isAhead) removeSlice(preparation, slice);
  }
  return { scanned_bytes: scanned, reused_bytes: Math.max(0, dump.size - scanned) };
}

async function hasSoundIndex(preparation: Preparation, source: CacheSource): Promise<boolean> {
  const { signal, report } = preparation;
  const entry = await cachedIndex(preparation, source);
  if (!entry) return false;
  try {
    await INDEX.verify(entry, signal);
    return true;
  } catch (error) {
    const wasPruned = codeOf(error) === "ENOENT";
    if (wasPruned) return false;
    if (!(error instanceof SideFileDamage)) throw error;
    report.warn(`${error.fault}, so it is made again.`);
    rmSync(entry, { force: true });
    return false;
  }
}

/** Returns the slices that are sound. The index is stored only if all are. */
async function storeJoined(preparation: Preparation, source: CacheSource, chain: Slice[]): Promise<Slice[]> {
  const { dump, cache, signal, report } = preparation;
  const stage = report.stage("joining the parts", { total: dump.size, unit: "bytes" });
  const path = cache.newPartial();
  const file = new AppendFile(path);
  const sound: Slice[] = [];
  try {
    const held = chain.map((slice) => contentsOfSlice(preparation, slice));
    const joiner = new IndexJoiner(dump, file, held.reduce(commonContents, FULL_CONTENTS));
    for (const [at, slice] of chain.entries()) {
      signal.throwIfAborted();
      requireReserve(cache.folder, preparation.reserve);
      const content = await readSlice(preparation, slice);
      if (content && sound.length === at) await joiner.add(content);
      if (content) sound.push(slice);
      stage.advance(countBytes(dump, [slice]));
    }
    if (sound.length < chain.length) return sound;
    await joiner.finish();
    file.sync();
    await cache.store(INDEX_FORMAT, [source], path);
    return sound;
  } finally {
    file.close();
    rmSync(path, { force: true });
  }
}

const DELIMITER = Buffer.from(ITEM_SCAN.delimiter);

/**
 * Makes an index of a dump's slices, in file order. It does what none of them could alone: it reads the
 * records across their edges, and proves the streams' checksums and the array's end.
 */
class IndexJoiner {
  readonly tally = emptyTally();
  private readonly scan = indexOnly();
  /** The record whose end has not come yet. */
  private open = { from: 0, bytes: Buffer.alloc(0) as Buffer };
  private streamChecksum = 0;

  constructor(
    private readonly dump: Dump,
    private readonly file: AppendFile,
    /** What all the slices hold. */
    private readonly contents: Contents,
  ) {}

  async add({ head, tail, seams, frames, tally, checksums }: SliceContent): Promise<void> {
    this.checkStreams(checksums);
    this.extendRecord(head);
    if (!seams) return;
    await this.closeRecord(seams.headTo);
    this.append(frames, tally);
    this.open = { from: seams.tailFrom, bytes: tail };
  }

  async finish(): Promise<void> {
    await this.closeRecord(END_OF_FILE);
    checkTally(this.dump, this.tally, "a Wikidata JSON dump", true);
    appendTrailer(this.file, this.dump, this.tally.anonymous);
  }

  private checkStreams(checksums: Checksum[]): void {
    for (const [bit, crc, isEnd] of checksums) {
      if (isEnd && crc !== this.streamChecksum)
        throw damaged(this.dump, { start: bit, end: bit }, "the stream's checksum is wrong");
      this.streamChecksum = isEnd ? 0 : withBlockChecksum(this.streamChecksum, crc);
    }
  }

  private extendRecord(bytes: Buffer): void {
    try {
      checkRecordLength(this.open.bytes.length + bytes.length, DELIMITER);
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      throw new InputError(`${this.dump.path}: ${error.message}. Check that it is the right dump.`);
    }
    this.open.bytes = Buffer.concat([this.open.bytes, bytes]);
  }

  private async closeRecord(to: number): Promise<void> {
    const reader = createReader(this.scan);
    reader.read(this.open.bytes, { from: this.open.from, to });
    const { frame, tally } = await reader.finish();
    this.append([frame], tally);
  }

  private append(frames: Uint8Array[], tally: LineTally): void {
    for (const frame of frames) appendFrame(this.file, frame, this.contents);
    addTally(this.tally, tally);
    checkTally(this.dump, this.tally, "a Wikidata JSON dump", false);
  }
}
