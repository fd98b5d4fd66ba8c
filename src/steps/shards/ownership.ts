// Which shards in an output folder are this job's. The folder cannot say, since the same catalog must give
// the same bytes wherever it lies. So the job remembers what it wrote, in notes that outlast a restart.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listShards } from "../../catalog/contents.js";
import { COMMON_SHARD, type ShardId } from "../../model/grid.js";
import { countedWith } from "../../model/units.js";
import { type DoneShards, INDEX_NAME, type ShardEntry, shardPath } from "../../shards/format.js";
import { isOnDisk, readShardIndex } from "../../shards/index-file.js";
import { InputError } from "../../system/errors.js";
import { shellWord } from "../../system/shell.js";
import type { Catalog } from "../../work/catalog.js";
import { type Note, note } from "../../work/notes.js";
import type { JobView } from "../../work/step.js";
import { unlistedCells } from "./stale-cells.js";

/** Shards that the job wrote before it noted digests. Any file of such a name counts as its own. */
const OWN_BY_ID = note<ShardId[]>("output", "own shards");
const OWN_BY_PATH = note<string[]>("output", "own paths");

/** The digests that a shard has had while it held only this job's facts. Empty once its writing begins. */
function digestsNote(path: string): Note<string[]> {
  return note("own shards", path);
}

/** Without a digest, which is when no index lists the file, its name decides. */
function ownership(catalog: Catalog): (path: string, sha256?: string) => boolean {
  const named = new Set([
    ...(OWN_BY_ID.get(catalog) ?? []).map(shardPath),
    ...(OWN_BY_PATH.get(catalog) ?? []),
  ]);
  return (path, sha256) => {
    const digests = digestsNote(path).get(catalog);
    return named.has(path) || (digests !== undefined && (sha256 === undefined || digests.includes(sha256)));
  };
}

/** Comes before the files or the index that it tells of. One that was merged with another job's is not own. */
export function noteOwnShards(
  catalog: Catalog,
  shards: { path: string; sha256?: string }[],
  earlier: ShardEntry[] = [],
): void {
  const isOwn = ownership(catalog);
  const shared = new Set(earlier.filter(({ path, sha256 }) => !isOwn(path, sha256)).map(({ path }) => path));
  catalog.transaction(() => {
    for (const { path, sha256 } of shards.filter(({ path }) => !shared.has(path))) {
      const digests = digestsNote(path);
      digests.set(catalog, [...new Set((digests.get(catalog) ?? []).concat(sha256 ?? []))]);
    }
  });
}

/** Undefined for an index that cannot be read. */
function listedDigests(out: string): Map<string, string> | undefined {
  if (!existsSync(join(out, INDEX_NAME))) return new Map();
  try {
    return new Map(readShardIndex(out).shards.map(({ path, sha256 }) => [path, sha256]));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Refuses a call that would replace or remove what this job did not write. */
export function refuseForeignShards({ catalog, waitsFor }: JobView, out: string, done: DoneShards): void {
  const index = join(out, INDEX_NAME);
  const listed = listedDigests(out);
  const found = [COMMON_SHARD, ...unlistedCells(out, [])]
    .map(shardPath)
    .filter((path) => isOnDisk(join(out, path)));
  if (!listed && found.length === 0) {
    throw new InputError(`${index} is not an index of shards. Give another --out, or add --overwrite.`);
  }
  const isOwn = ownership(catalog);
  const coming = new Set(listShards(catalog).map(({ shard }) => shardPath(shard)));
  const isLeftAlone = (path: string): boolean => path in done && (waitsFor.has("import") || coming.has(path));
  const foreign = found.filter((path) => !isLeftAlone(path) && !isOwn(path, listed?.get(path)));
  if (foreign.length === 0) return;
  const which = countedWith(foreign[foreign.length - 1], foreign.length, "shard");
  throw new InputError(
    `${out} has ${which} with data that this job did not write. To merge with what is there, ` +
      `add --keep ${shellWord(index)}. To replace it, add --overwrite.`,
  );
}
