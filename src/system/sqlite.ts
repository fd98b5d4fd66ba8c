import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type Sqlite from "better-sqlite3";
import { refuseNewerFormat, withPath } from "./errors.js";
import { replaceFile } from "./files.js";

export type Database = Sqlite.Database;
export type Statement<Parameters extends unknown[] = unknown[], Row = unknown> = Sqlite.Statement<
  Parameters,
  Row
>;

// better-sqlite3 has no other switch for URIs, and reads this one when the process opens its first database.
process.env.SQLITE_USE_URI ??= "1";
// `import` would first scan the package for its exports, which takes as long as an ordinary query.
const Connection = createRequire(import.meta.url)("better-sqlite3") as typeof Sqlite;

/** In place of a path: a database that spills into a file without a name. */
export const TEMPORARY = "";

interface OpenOptions {
  /** The newest `user_version` that this program knows. A newer file is refused. */
  newest?: number;
  /** How long to wait for a lock, in milliseconds. */
  timeout?: number;
}

/**
 * `read` works in any folder, and `probe` reads with locks even in a read-only one. `scratch` gives up
 * durability, for a file that is thrown away or that gets its name only when it is whole.
 */
export function openDatabase(
  path: string,
  mode: "read" | "probe" | "write" | "scratch",
  { newest, timeout = 5000 }: OpenOptions = {},
): Database {
  let database: Database | undefined;
  try {
    const name = mode === "read" ? nameForReading(path) : path && resolve(path);
    database = new Connection(name, { readonly: mode === "read" || mode === "probe", timeout });
    if (mode === "scratch") database.exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
    if (newest !== undefined) refuseNewerFormat(path, versionOf(database), newest);
    return database;
  } catch (error) {
    database?.close();
    throw withPath(error, path || temporaryFolder());
  }
}

/** Where SQLite puts temporary databases and large sorts. */
export function temporaryFolder(): string {
  const { SQLITE_TMPDIR, TMPDIR } = process.env;
  return [SQLITE_TMPDIR, TMPDIR, "/var/tmp"].find((folder) => folder && isWritable(folder)) ?? "/tmp";
}

/** 0 for a database that has no tables yet. */
export function versionOf(database: Database): number {
  return database.pragma("user_version", { simple: true }) as number;
}

export function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Such a database is read without locks, so its reader is not shielded from a writer who starts meanwhile. */
export function isImmutable(path: string): boolean {
  const real = realpathSync(path);
  return !existsSync(`${real}-wal`) && !isWritable(dirname(real));
}

/**
 * What to open or attach. To read a database that has a write-ahead log, SQLite makes two files beside it.
 * Where it may not, it reads only one that is declared immutable, and that takes a URI.
 */
export function nameForReading(path: string): string {
  return isImmutable(path) ? `${pathToFileURL(path)}?immutable=1` : resolve(path);
}

/** Lets `fill` make a database, which gets its name only when it is whole. */
export function writeDatabase(path: string, fill: (database: Database) => Promise<void>): Promise<void> {
  return replaceFile(path, async (partial) => {
    const database = openDatabase(partial, "scratch");
    await fill(database).finally(() => database.close());
  });
}
