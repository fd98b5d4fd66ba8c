// The store's files. docs/internals/corpus.md describes the format.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { SiteInfo } from "../../dumps/xml-site.js";
import { InputError, refuseNewerFormat } from "../../system/errors.js";

export const STORE_VERSION = 1;
export const STORE_STEP = "store make";
/** The search index is derived from the store, and goes when the store does. */
export const INDEX_STEP = "index make";

/** A row of the block table: the frame's offset in 8 bytes, then its length and its checksum in 4 each. */
export const BLOCK_ROW_BYTES = 16;

/** How much of the store's files counts. Anything beyond is a stopped run's, or not yet committed. */
export interface Extent {
  pages: number;
  /** Those in `pages.zst`. */
  blocks: number;
  /** The length of `pages.zst`. */
  bytes: number;
  /** Of the block table. It tells one store from another. */
  checksum: number;
  /** Of the title log, which an unfinished store has in place of the title index. */
  log: { bytes: number; checksum: number };
  /** The pages of an unfinished store that do not fill a block yet, as a zstd frame in base64. */
  open?: string;
}

/** What a store is made of. */
export interface Origin {
  site: SiteInfo;
  /** Absent when it takes them all. */
  namespaces?: number[];
}

export interface Manifest extends Extent, Origin {
  complete: boolean;
}

export function storePaths(
  work: string,
): Record<"folder" | "manifest" | "pages" | "blocks" | "titleLog" | "titles", string> {
  const folder = join(work, "store");
  const file = (name: string): string => join(folder, name);
  return {
    folder,
    manifest: file("store.json"),
    pages: file("pages.zst"),
    blocks: file("blocks"),
    titleLog: file("titles.log"),
    titles: file("titles"),
  };
}

export function indexFolder(work: string): string {
  return join(work, "search");
}

export function damagedStore(path: string, why: string): InputError {
  return new InputError(
    `${path} is damaged: ${why}. Restore the store from a copy, or make it again with: wiki store make --restart`,
  );
}

export function encodeManifest(store: Manifest): string {
  return `${JSON.stringify({ version: STORE_VERSION, checksum: crc32(JSON.stringify(store)), store })}\n`;
}

/** Undefined when there is no store. */
export function readManifest(work: string): Manifest | undefined {
  const path = storePaths(work).manifest;
  if (!existsSync(path)) return undefined;
  const { version, checksum, store } = parsed(path);
  if (typeof version === "number") refuseNewerFormat(path, version, STORE_VERSION);
  if (!store || checksum !== crc32(JSON.stringify(store))) throw damagedStore(path, "its checksum is wrong");
  return store;
}

function parsed(path: string): { version?: unknown; checksum?: unknown; store?: Manifest } {
  const text = readFileSync(path, "utf8");
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw damagedStore(path, "it is not JSON");
  }
}
