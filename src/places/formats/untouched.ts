// Whether a file is one that our writer made, and that no other program has saved since.
import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { codeOf, InputError } from "../../system/errors.js";
import { readRange } from "../../system/files.js";
import { PlacesFile } from "../queries/file.js";
import { sealOf } from "./geojson.js";

/** SQLite counts a file's commits in its header. The writer makes one for each of two pragmas, and one more. */
const COMMITS_OF_WRITER = 3;
const PAGE_BYTES = 16_384;
const FEATURE_START = '{"type":"Feature","geometry":{"type":"Point","coordinates":[';
const OUR_FEATURE =
  /^[^\]]*\]\},"properties":\{"id":"[^"]+","name":.*?,"min_zoom":\d+,.*,"photo":(null|\{.*"\})\}\}$/s;

export async function isUntouchedGeoPackage(path: string): Promise<boolean> {
  const header = await readRange(path, 0, 100);
  if (header.length < 100 || header.readUInt16BE(16) !== PAGE_BYTES) return false;
  // Edits in a write-ahead log are not counted, but the change to that mode is.
  if (header.readUInt32BE(24) !== COMMITS_OF_WRITER) return false;
  try {
    new PlacesFile(path).close();
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Other writers put the metadata before the tiles. Ours ends the file with it. */
export async function isUntouchedPmtiles(path: string): Promise<boolean> {
  const header = await readRange(path, 0, 40);
  if (header.length < 40 || header.toString("latin1", 0, 7) !== "PMTiles") return false;
  const [start, length] = [24, 32].map((at) => Number(header.readBigUInt64LE(at)));
  if (start + length !== statSync(path).size) return false;
  try {
    return gunzipSync(await readRange(path, start, length)).includes('"places":{"version":');
  } catch (error) {
    if (codeOf(error).startsWith("Z_")) return false;
    throw error;
  }
}

export async function isUntouchedGeoJsonLines(path: string): Promise<boolean> {
  const start = sealOf("0".repeat(64)).length;
  const head = String(await readRange(path, 0, start));
  if (head.includes('"sha256"')) {
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path, { start })) hash.update(chunk);
    return head === sealOf(hash.digest("hex"));
  }
  // A file from before 0.2.0 has no digest, so only the form of its lines tells. Another may be one line of gigabytes.
  if (!head.startsWith(FEATURE_START)) return false;
  const file = await open(path);
  try {
    for await (const line of file.readLines()) if (!OUR_FEATURE.test(line)) return false;
    return true;
  } finally {
    await file.close();
  }
}
