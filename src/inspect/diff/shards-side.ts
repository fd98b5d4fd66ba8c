import { join } from "node:path";
import type Database from "better-sqlite3";
import { parsedOrUndefined } from "../../dumps/json-scan.js";
import { type Fact, isObject } from "../../model/facts.js";
import { counted } from "../../model/units.js";
import { checkedMembers, readListedShards } from "../../shards/checked.js";
import { isAssetPath, type ShardEntry, type ShardIndex } from "../../shards/format.js";
import { isOnDisk } from "../../shards/index-file.js";
import { InputError } from "../../system/errors.js";
import type { Reporter } from "../../system/progress.js";
import { ShardTables } from "./shard-tables.js";
import type { Side, SideName } from "./side.js";

export interface ShardFolder {
  path: string;
  index: ShardIndex;
}

export function openFolder(path: string): ShardFolder {
  return { path, index: readListedShards(path) };
}

/** `shards --keep` lists an unchanged shard without writing it, so `other` may be the one that has it. */
export async function attachShards(
  database: Database.Database,
  name: SideName,
  { path, index }: ShardFolder,
  { other, report, signal }: { other: ShardFolder; report: Reporter; signal?: AbortSignal },
): Promise<Side> {
  const inOther = new Map(other.index.shards.map((entry) => [entry.sha256, join(other.path, entry.path)]));
  const fileOf = (entry: ShardEntry): string => {
    const own = join(path, entry.path);
    return [own, inOther.get(entry.sha256) ?? own].find(isOnDisk) ?? own;
  };
  const total = index.shards.reduce((sum, { bytes }) => sum + bytes, 0);
  const stage = report.stage(`reading the ${name} shards`, { total, unit: "bytes" });
  const tables = new ShardTables(database, name, index.languages);
  for (const entry of index.shards) {
    const file = fileOf(entry);
    for await (const member of checkedMembers(file, entry)) {
      signal?.throwIfAborted();
      if (member.type !== "file" || isAssetPath(member.name)) continue;
      const fact = parsedOrUndefined(member.bytes.toString());
      if (!isObject(fact) || typeof fact.key !== "string")
        throw new InputError(`${file}: ${member.name} is no fact. wiki verify lists all that is wrong.`);
      tables.add(fact as Fact);
    }
    stage.advance(entry.bytes);
  }
  const { languages, strayPhotos } = tables.finish();
  if (strayPhotos > 0)
    report.warn(`${path} has ${counted(strayPhotos, "photo")} that no place names. Those are not compared.`);
  return {
    path,
    languages,
    placeFields: { item: (alias) => `${alias}.content`, photo: (alias) => `${alias}.photo` },
    hasPhoto: (alias) => `${alias}.photo NOT NULL`,
    textFields: { article: (alias) => `${alias}.summary` },
  };
}
