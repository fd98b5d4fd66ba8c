// A seal is the SHA-256 of the rest of its file. By it a later export tells that no other program has saved the file.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { readRange } from "../../system/files.js";

const MARK = "wiki-shards sha256 ";
const DIGITS = 64;
const HEAD_BYTES = 200;
/** Parquet keeps its metadata at the end. */
const TAIL_BYTES = 65_536;

/** A writer puts this near one end of its file, and calls `seal` when the file is complete. */
export const BLANK_SEAL = MARK + "0".repeat(DIGITS);

/** Where the digits are, and what they should be. */
async function sealOf(path: string): Promise<{ at: number; digest: string } | undefined> {
  const tail = Math.max(0, (await stat(path)).size - TAIL_BYTES);
  const inHead = (await readRange(path, 0, HEAD_BYTES)).indexOf(MARK);
  const inTail = (await readRange(path, tail, TAIL_BYTES)).lastIndexOf(MARK);
  if (inHead < 0 && inTail < 0) return undefined;
  const at = (inHead < 0 ? tail + inTail : inHead) + MARK.length;
  const hash = createHash("sha256");
  for (const range of [{ end: at - 1 }, { start: at + DIGITS }])
    for await (const chunk of createReadStream(path, range)) hash.update(chunk);
  return { at, digest: hash.digest("hex") };
}

export async function seal(path: string): Promise<void> {
  const found = await sealOf(path);
  if (!found) throw new Error(`${path} was written without a blank seal.`);
  const file = await open(path, "r+");
  await file.write(found.digest, found.at).finally(() => file.close());
}

export async function isSealed(path: string): Promise<boolean> {
  const found = await sealOf(path);
  return found !== undefined && String(await readRange(path, found.at, DIGITS)) === found.digest;
}
