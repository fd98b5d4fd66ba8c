import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { canonicalJson } from "../model/facts.js";
import { sha256OfFile } from "../system/digest.js";
import { InputError, refuseNewerFormat } from "../system/errors.js";
import { syncPath, writeAtomically } from "../system/files.js";
import { checked, readJsonFile } from "../system/typed-files.js";
import { CELLS_FOLDER, INDEX_NAME, SHARD_FORMAT, type ShardFile, type ShardIndex } from "./format.js";

const count = z.int().nonnegative();
export const shardFileSchema = z.object({ sha256: z.string().regex(/^[0-9a-f]{64}$/), bytes: count });
export const entrySchema = z.object({ path: z.string(), ...shardFileSchema.shape, facts: count });
const formatSchema = z.looseObject({ format: z.int().positive().optional() });
const indexSchema = formatSchema.extend({
  shards: z.array(entrySchema),
  counts: z.record(z.string(), z.number()),
});

export const ENTRY_FIELDS = '"path": "common.tar.zst", "sha256": "…", "bytes": 1234, "facts": 12';
const SHAPE = `{"shards": [{${ENTRY_FIELDS}}], "counts": {"subjects": 3}}`;

/** Comes last: the shards that it lists are durable before it is. */
export async function writeShardIndex(out: string, index: Omit<ShardIndex, "format">): Promise<void> {
  for (const folder of [join(out, CELLS_FOLDER), out]) await syncPath(folder);
  await writeAtomically(join(out, INDEX_NAME), `${canonicalJson({ format: SHARD_FORMAT, ...index })}\n`);
}

export function readShardIndex(out: string): ShardIndex {
  const path = join(out, INDEX_NAME);
  if (!existsSync(path)) {
    const inner = join(out, "out");
    const remedy = existsSync(join(inner, INDEX_NAME))
      ? `Did you mean ${inner}?`
      : "Give the folder that wiki shards has written.";
    throw new InputError(`${path} does not exist. ${remedy}`);
  }
  return checkedIndex(readJsonFile(path, z.unknown(), SHAPE), path);
}

export function checkedIndex(value: unknown, path: string): ShardIndex {
  const { format = SHARD_FORMAT } = checked(value, formatSchema, path, SHAPE);
  refuseNewerFormat(path, format, SHARD_FORMAT);
  return checked(value, indexSchema, path, SHAPE);
}

export function isOnDisk(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** How a shard's file differs from its entry, if it does. */
export async function entryMismatch(
  file: string,
  entry: ShardFile,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (!isOnDisk(file)) return `is listed in ${INDEX_NAME}, but is not there`;
  const { size } = statSync(file);
  if (size !== entry.bytes) return `has ${size} bytes, but ${INDEX_NAME} says ${entry.bytes}`;
  const digest = await sha256OfFile(file, signal);
  return digest === entry.sha256 ? undefined : `does not have the SHA-256 that ${INDEX_NAME} lists`;
}
