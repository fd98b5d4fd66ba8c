// The cells in an output folder that the new index does not list. Nothing else in the folder is ours.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ShardId } from "../../model/grid.js";
import { countedWith } from "../../model/units.js";
import { CELLS_FOLDER, INDEX_NAME, shardAt, shardPath } from "../../shards/format.js";
import { targetOfPartial } from "../../system/files.js";
import type { Job } from "../../work/job.js";

export function filesOfCells(out: string): string[] {
  const folder = join(out, CELLS_FOLDER);
  return existsSync(folder) ? readdirSync(folder).map((name) => `${CELLS_FOLDER}/${name}`) : [];
}

export function unlistedCells(out: string, listed: ShardId[]): ShardId[] {
  const known = new Set(listed);
  return filesOfCells(out)
    .flatMap((path) => shardAt(path) ?? [])
    .filter((shard) => !known.has(shard));
}

/** A merge deletes no shard. */
export function warnOfUnlistedCells({ report }: Job, out: string, listed: ShardId[]): void {
  const unlisted = unlistedCells(out, listed);
  if (unlisted.length === 0) return;
  const which = countedWith(shardPath(unlisted[0]), unlisted.length, "cell");
  report.warn(`${out} has ${which} that ${INDEX_NAME} does not list. Add them to --keep, or remove them.`);
}

export function removeUnlistedCells(out: string, listed: ShardId[]): void {
  for (const shard of unlistedCells(out, listed)) rmSync(join(out, shardPath(shard)));
}

/** Removes what a kill left half written. */
export function removePartialCells(out: string): void {
  for (const path of filesOfCells(out)) {
    if (shardAt(targetOfPartial(path) ?? "") !== undefined) rmSync(join(out, path));
  }
}
