// To read a database that has a write-ahead log, SQLite makes two files beside it. Where it may not, it reads
// only a database that is declared immutable, and that takes a URI in place of the path.
import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import Database from "better-sqlite3";
import { withPath } from "../system/errors.js";

// better-sqlite3 has no other switch for URIs, and reads this one when the process opens its first database.
process.env.SQLITE_USE_URI ??= "1";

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

/** What to open or attach, to read a database in any folder. */
export function nameForReading(path: string): string {
  return isImmutable(path) ? `${pathToFileURL(path)}?immutable=1` : resolve(path);
}

export function openReadOnly(path: string): Database.Database {
  try {
    return new Database(nameForReading(path), { readonly: true });
  } catch (error) {
    throw withPath(error, path);
  }
}
