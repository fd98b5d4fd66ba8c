import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import type { ShardId } from "../model/grid.js";
import { InputError } from "../system/errors.js";
import { checked, readJsonFile } from "../system/typed-files.js";
import { type ShardEntry, shardAt } from "./format.js";
import { checkedIndex, ENTRY_FIELDS, entrySchema, isOnDisk } from "./index-file.js";

/** A shard that was published before. */
export interface EarlierShard extends ShardEntry {
  shard: ShardId;
  /** Absolute. */
  file: string;
}

const keepSchema = z.object({ before: z.array(entrySchema.extend({ file: z.string().min(1) })) });
const SHAPE = `{"before": [{${ENTRY_FIELDS}, "file": "old/common.tar.zst"}]}`;

/** Reads the file of --keep: `{"before": [ENTRY]}`, or an index.json that has its shards beside it. */
export function readKeepFile(path: string): EarlierShard[] {
  const content = readJsonFile(path, z.looseObject({}), SHAPE);
  const isIndex = "shards" in content && !("before" in content);
  const entries = isIndex
    ? checkedIndex(content, path).shards.map((entry) => ({
        ...entry,
        file: resolve(dirname(path), entry.path),
      }))
    : checked(content, keepSchema, path, SHAPE).before;
  const shards = new Map<ShardId, EarlierShard>();
  for (const entry of entries) {
    const shard = shardAt(entry.path);
    if (shard === undefined) {
      const names = "common.tar.zst or cells/0300-0262.tar.zst";
      throw new InputError(`${path} lists "${entry.path}". Give the path of a shard, such as ${names}.`);
    }
    if (shards.has(shard)) throw new InputError(`${path} lists ${entry.path} twice. Leave only the newest.`);
    shards.set(shard, { ...entry, shard, file: findFile(entry, path) });
  }
  return [...shards.values()].sort((a, b) => a.shard - b.shard);
}

/** A relative path may start at the list or at the current folder. The digest will show a wrong guess. */
function findFile({ path, file, bytes }: ShardEntry & { file: string }, list: string): string {
  const readings = [...new Set([resolve(dirname(list), file), resolve(file)])];
  const files = readings.filter(isOnDisk);
  if (files.length > 0) return files.find((each) => statSync(each).size === bytes) ?? files[0];
  throw new InputError(
    `${list} lists ${path}, but there is no file ${readings.join(" or ")}. ` +
      "Put the shard there, or correct the list.",
  );
}
