// Format 1 of the search index holds the words of the wikitext, in another spelling, and no prose. Nothing of
// it can be converted, so it is made again from the store.
import { existsSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { TryLaterError } from "../system/errors.js";
import { syncPath } from "../system/files.js";
import type { Reporter } from "../system/progress.js";
import { isWritable, openDatabase, versionOf } from "../system/sqlite.js";

/** The blocks that an index of format 1 covers. Undefined for any other index, or none. */
export function blocksToRebuild(path: string): number | undefined {
  if (!existsSync(path)) return undefined;
  const database = openDatabase(path, "read");
  try {
    if (versionOf(database) !== 1) return undefined;
    return database.prepare<[], number>("SELECT blocks FROM progress").pluck().get();
  } finally {
    database.close();
  }
}

/**
 * For the holder of the lock. The old index stays until the new one has reached it. `build` makes or goes on
 * with an index as if `folder` were the work directory, and gives its path.
 */
export async function rebuildIndex(
  path: string,
  report: Reporter,
  build: (folder: string) => Promise<string>,
): Promise<void> {
  report.warn("The search index has format 1, which holds markup, so it is made again from the store.");
  const folder = join(dirname(path), "rebuilding");
  const built = await build(folder);
  for (const suffix of ["-wal", "-shm"]) rmSync(path + suffix, { force: true });
  renameSync(built, path);
  await syncPath(dirname(path));
  rmSync(folder, { recursive: true });
}

/**
 * Reads an index once `make` has rebuilt it: in the job if that can be written, else in a temporary work
 * directory that borrows the job's store.
 */
export async function readRebuilt<Result>(
  work: string,
  report: Reporter,
  make: (work: string) => Promise<unknown>,
  read: (work: string) => Promise<Result>,
): Promise<Result> {
  try {
    if ([work, join(work, "search")].every(isWritable)) return await make(work).then(() => read(work));
  } catch (error) {
    if (!(error instanceof TryLaterError && error.reason === "locked")) throw error;
  }
  report.warn(
    `The search index has format 1, and ${work} is read-only or in use, so each query indexes the store ` +
      "in a temporary folder. To do that once, run wiki index make where the job can be written.",
  );
  const folder = mkdtempSync(join(tmpdir(), "wiki-index-"));
  try {
    symlinkSync(resolve(work, "store"), join(folder, "store"));
    await make(folder);
    return await read(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
