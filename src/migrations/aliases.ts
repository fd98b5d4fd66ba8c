// Format 1 of aliases.sqlite differs only in its keys, which ignore nothing but case and accents.
import { copyFileSync, renameSync, rmSync } from "node:fs";
import { codeOf } from "../system/errors.js";
import { PARTIAL_SUFFIX } from "../system/files.js";
import { type Database, openDatabase, versionOf } from "../system/sqlite.js";

interface Aliases {
  path: string;
  open(): Database;
  keyOf(name: string): string;
  /** Undefined if the job is read-only or in use. */
  lock(): { release(): void } | undefined;
}

/** Opens the aliases with today's keys. Where the file cannot be converted, each query computes them. */
export function openMigratedAliases({ path, open, keyOf, lock }: Aliases): Database {
  const store = open();
  if (versionOf(store) !== 1) return store;
  store.close();
  const held = lock();
  try {
    if (held) convert(path, keyOf);
  } finally {
    held?.release();
  }
  const reopened = open();
  if (versionOf(reopened) !== 1) return reopened;
  return reopened
    .function("key_of", { deterministic: true }, keyOf)
    .exec(
      "CREATE TEMP VIEW names AS SELECT key_of(name) AS key, name, title, source, detail FROM main.names",
    );
}

function convert(path: string, keyOf: Aliases["keyOf"]): void {
  const partial = path + PARTIAL_SUFFIX;
  let copy: Database | undefined;
  try {
    copyFileSync(path, partial);
    copy = openDatabase(partial, "scratch").function("key_of", keyOf);
    // A journal would keep all of the old pages in memory. The last statement syncs the file.
    copy.unsafeMode().exec(`PRAGMA journal_mode = OFF; DROP INDEX names_by_key;
      UPDATE names SET key = key_of(name); CREATE INDEX names_by_key ON names (key);
      PRAGMA synchronous = FULL; PRAGMA user_version = 2`);
    renameSync(partial, path);
  } catch (error) {
    // A full disk, say, only makes the query slower.
    if (!codeOf(error)) throw error;
  } finally {
    copy?.close();
    rmSync(partial, { force: true });
  }
}
