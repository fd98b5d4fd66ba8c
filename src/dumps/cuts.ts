import { InputError } from "../system/errors.js";
import { tryBlock } from "./bz2-decode.js";
import { edgesFrom } from "./bz2-edges.js";
import { type Dump, UndecodableError } from "./dump.js";
import { inflate } from "./gzip-decode.js";
import { hasManyMembers, nextMember } from "./gzip-edges.js";
import { MAX_FALSE_EDGES_IN_BLOCK } from "./repair.js";

// A scan finds out that an edge was chance when it comes from the left. One that begins in mid-dump cannot,
// so a cut is proved by decoding, and every host finds the same one.

/** Past the longest header that chance can make, and far more than noise inflates without a fault. */
const TRIAL_BYTES = 2 ** 18;

/** A dump that can only be read from its start. */
export class UncuttableError extends InputError {
  constructor({ path }: Dump, why: string) {
    super(
      `${path} cannot be split into parts: ${why}. ` +
        "Use the .bz2 or .gz as Wikimedia publishes it, or leave out --part.",
    );
  }
}

export async function requireCuttable(dump: Dump): Promise<void> {
  if (dump.isTar) throw new UncuttableError(dump, "it is a tar");
  if (dump.compression === "gzip" && !(await hasManyMembers(dump)))
    throw new UncuttableError(dump, "it is one gzip stream");
}

export function endOf(dump: Dump): number {
  return dump.compression === "bz2" ? 8 * dump.size : dump.size;
}

/** The first offset from a byte on at which one scan can end and another begin. */
export async function cutNear(dump: Dump, byte: number): Promise<number> {
  if (byte === 0) return 0;
  const cut = dump.compression === "bz2" ? await endOfBlock(dump, byte) : await startOfMember(dump, byte);
  return cut ?? endOf(dump);
}

/** Not a block's start: that may follow a stream's header, where no scan ends. */
async function endOfBlock(dump: Dump, byte: number): Promise<number | undefined> {
  let starts: number[] = [];
  for await (const { bit, isEnd } of edgesFrom(dump, 8 * byte)) {
    for (const start of starts) {
      if (typeof (await tryBlock(dump, { start, end: bit })) !== "string") return bit;
    }
    if (!isEnd) starts = [...starts.slice(-MAX_FALSE_EDGES_IN_BLOCK), bit];
  }
  return undefined;
}

async function startOfMember(dump: Dump, byte: number): Promise<number | undefined> {
  let start = await nextMember(dump, byte, dump.size);
  while (start !== undefined && !(await inflatesFrom(dump, start)))
    start = await nextMember(dump, start + 1, dump.size);
  return start;
}

async function inflatesFrom(dump: Dump, start: number): Promise<boolean> {
  const end = Math.min(dump.size, start + TRIAL_BYTES);
  try {
    for await (const _ of inflate(dump, { start, end }));
    return true;
  } catch (error) {
    if (!(error instanceof UndecodableError)) throw error;
    return error.isIncomplete && end < dump.size;
  }
}
