import type { Catalog } from "../work/catalog.js";
import { type Note, note } from "../work/notes.js";
import { getStep } from "../work/steps.js";
import { changeCount } from "./changes.js";

export interface WrittenShard {
  path: string;
  sha256: string;
  bytes: number;
  facts: number;
}

/** The catalog's count of changes when the shards were written. */
const WRITTEN_AT = note<number>("shards", "changes");
/** JSON: when the three steps before had last worked, the folder, and whether the shards have text. */
export const FIRST_RELEASE_ORIGIN = note<string>("shards", "origin");

export function writtenShard(path: string): Note<WrittenShard> {
  return note("shards", path);
}

export function writtenShards(catalog: Catalog): WrittenShard[] {
  const sql = "SELECT value FROM notes WHERE step = 'shards' AND name LIKE '%.tar.zst'";
  return catalog.values<string>(sql).map((json) => JSON.parse(json));
}

/** The paths of the shards that the first release wrote. `main` has them in the plan of a restart too. */
export function firstReleaseShards(catalog: Catalog): string[] {
  return catalog.values(`SELECT name FROM main.notes WHERE step = 'shards' AND name LIKE '%.tar.zst'
    AND EXISTS (SELECT 1 FROM main.notes WHERE step = 'shards' AND name = 'origin')`);
}

/** Starts the list of written shards anew, for the catalog as it is now. */
export function forgetWrittenShards(catalog: Catalog): void {
  catalog.transaction(() => {
    catalog.run("DELETE FROM notes WHERE step = 'shards' AND name LIKE '%.tar.zst'");
    FIRST_RELEASE_ORIGIN.clear(catalog);
    WRITTEN_AT.set(catalog, changeCount(catalog, "facts"));
  });
}

/** Whether the written shards hold what the catalog holds now. */
export function areShardsCurrent(catalog: Catalog): boolean {
  const changes = changeCount(catalog, "facts");
  const origin = FIRST_RELEASE_ORIGIN.get(catalog);
  if (origin === undefined) return WRITTEN_AT.get(catalog) === changes;
  // That release counted no changes, so any later call of an earlier step might have made one.
  const lastCalls = ["import", "articles", "commons"].map(
    (step) => getStep(catalog, step)?.updated_at ?? null,
  );
  return changes === 0 && String(lastCalls) === String(JSON.parse(origin)[0]);
}
