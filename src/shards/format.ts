// The shard format on one page: its names, sizes and shapes. docs/shard-format.md says it in prose.
// The viewer's page loads this file in the browser, so it imports nothing but the grid.
import { COMMON_SHARD, type ShardId } from "../model/grid.js";

// The folder

export const SHARD_FORMAT = 1;
export const INDEX_NAME = "index.json";
export const CELLS_FOLDER = "cells";

export function shardPath(shard: ShardId): string {
  if (shard === COMMON_SHARD) return "common.tar.zst";
  const digits = String(shard).padStart(8, "0");
  return `${CELLS_FOLDER}/${digits.slice(0, 4)}-${digits.slice(4)}.tar.zst`;
}

/** The shard that a path of index.json names, or undefined if it names none. */
export function shardAt(path: string): ShardId | undefined {
  if (path === shardPath(COMMON_SHARD)) return COMMON_SHARD;
  const cell = /^cells\/(\d{4})-(\d{4})\.tar\.zst$/.exec(path);
  return cell ? Number(cell[1] + cell[2]) : undefined;
}

// The index

export interface ShardEntry {
  path: string;
  sha256: string;
  bytes: number;
  facts: number;
}

export type ShardFile = Pick<ShardEntry, "sha256" | "bytes">;

/** Shards that exist elsewhere, by path. */
export type DoneShards = Record<string, ShardFile>;

/** An output folder's index.json. */
export interface ShardIndex {
  /** Absent in folders that other tools wrote, which are format 1. */
  format?: number;
  /** The common shard first, then by path. */
  shards: ShardEntry[];
  counts: Record<string, number>;
  /** In order of preference. A folder may lack them, and the sources too. */
  languages?: string[];
  /** What the job read, by role. `date` is like 2026-12-01. */
  sources?: { role: string; sha256?: string; api?: string; date?: string }[];
}

// A shard: a tar in zstd frames

/** The tar bytes in a frame. The size is fixed, so a shard's bytes do not depend on the thread count. */
export const FRAME_BYTES = 8 * 2 ** 20;
export const ZSTD_LEVEL = 10;
export const TAR_BLOCK = 512;
/** That of a download from Commons. A fact's own limit is lower. */
export const MAX_MEMBER_BYTES = 32 * 2 ** 20;

/** Where a fact lies in a shard or among loose facts. */
export function factPath(kind: string, sha256: string): string {
  return `content/${kind}/${sha256}.json`;
}

export function assetPath(sha256: string): string {
  return `content/assets/${sha256}`;
}

export function isAssetPath(name: string): boolean {
  return name.startsWith(assetPath(""));
}

/** The SHA-256 that a member's name gives, or undefined if no fact or asset can have that name. */
export function digestInPath(name: string): string | undefined {
  const match = /^content\/(?:assets\/([0-9a-f]{64})|[a-z_]+\/([0-9a-f]{64})\.json)$/.exec(name);
  return match?.[1] ?? match?.[2];
}

/** What `--no-text` ships in place of an article. */
export function articleWithoutText(key: string): string {
  return `{"key":${JSON.stringify(key)},"kind":"article","status":"missing"}\n`;
}
