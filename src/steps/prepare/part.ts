import { cutNear, requireCuttable } from "../../dumps/cuts.js";
import { countBytes, cover, digestsOf } from "./coverage.js";
import { cachedIndex, type Preparation } from "./preparation.js";
import { scanSlices } from "./scan-slices.js";
import { listSlices, readSlice, type Slice } from "./slice-files.js";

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
