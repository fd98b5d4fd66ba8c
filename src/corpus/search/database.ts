import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { InputError, isSqliteDamage, messageOf } from "../../system/errors.js";
import { closing } from "../../system/files.js";
import { shellWord } from "../../system/shell.js";
import { type Database, openDatabase, versionOf } from "../../system/sqlite.js";
import { indexFolder, type Manifest } from "../store/layout.js";

const INDEX_VERSION = 2;

/**
 * `words` has a row for each of `documents`, under the same id. A document's `part` is its place among those
 * of its page. `prose` has a row for each block of the store, with its documents' texts from `first_id` on.
 */
const SCHEMA = `
  CREATE TABLE progress (
    store INTEGER NOT NULL, blocks INTEGER NOT NULL, pages INTEGER NOT NULL, documents INTEGER NOT NULL,
    bytes INTEGER NOT NULL
  );
  CREATE TABLE documents (
    id INTEGER PRIMARY KEY, block INTEGER NOT NULL, entry INTEGER NOT NULL, part INTEGER NOT NULL,
    title TEXT NOT NULL, lang TEXT, gram TEXT
  );
  CREATE TABLE prose (
    block INTEGER PRIMARY KEY, first_id INTEGER NOT NULL, checksum INTEGER NOT NULL, texts BLOB NOT NULL
  );
  CREATE VIRTUAL TABLE words USING fts5 (title, text, labels, content = '', tokenize = 'ascii');
  -- With the default of 1 MB, FTS5 spends its time merging small segments.
  INSERT INTO words (words, rank) VALUES ('hashsize', ${2 ** 26});
  PRAGMA user_version = ${INDEX_VERSION};`;

/** How far the index has come. It commits together with the rows. */
export interface Progress {
  /** The checksum of the store that it was made from. */
  store: number;
  blocks: number;
  pages: number;
  documents: number;
  /** Of the documents' words. */
  bytes: number;
}

export interface DocumentRow {
  id: number;
  block: number;
  entry: number;
  part: number;
  title: string;
  lang: string | null;
  gram: string | null;
}

export interface Index {
  database: Database;
  progress: Progress;
}

/** A field's words as one. No word of a text has a `§` in it, so a label matches only itself, as a whole. */
export function label(field: "lang" | "gram", words: string): string {
  return `${field}§${words.replaceAll(" ", "")}`;
}

/** The word under which the pages whose title has this key are found. */
export function titleLabel(key: string): string {
  return `§${crc32(key).toString(36)}`;
}

export function indexPath(work: string): string {
  return join(indexFolder(work), "index.sqlite");
}

/** False while its making has not begun. */
export function hasIndex(work: string): boolean {
  return existsSync(indexPath(work)) && closing(openDatabase(indexPath(work), "read"), versionOf) > 0;
}

export function openForWriting(work: string, manifest: Manifest): Index {
  mkdirSync(indexFolder(work), { recursive: true });
  return open(work, manifest, false, (database, isEmpty) => {
    if (isEmpty) database.pragma("page_size = 16384");
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -32768");
    if (isEmpty)
      database.exec(
        `BEGIN; ${SCHEMA} INSERT INTO progress VALUES (${manifest.checksum}, 0, 0, 0, 0); COMMIT`,
      );
  });
}

/** Sees one commit's state, whatever `index make` adds meanwhile. */
export function openForReading(work: string, manifest: Manifest): Index {
  const absent = new InputError(
    `${work} has no search index. First run: wiki index make --work ${shellWord(work)}`,
  );
  if (!existsSync(indexPath(work))) throw absent;
  return open(work, manifest, true, (database, isEmpty) => {
    if (isEmpty) throw absent;
    database.exec("BEGIN");
  });
}

function open(
  work: string,
  manifest: Manifest,
  readonly: boolean,
  prepare: (database: Database, isEmpty: boolean) => void,
): Index {
  const path = indexPath(work);
  let database: Database | undefined;
  try {
    database = openDatabase(path, readonly ? "read" : "write", { newest: INDEX_VERSION });
    prepare(database, versionOf(database) === 0);
    const progress = database.prepare("SELECT * FROM progress").get() as Progress;
    if (progress.store !== manifest.checksum)
      throw new InputError(`${path} was made from another store. ${remake(work)}`);
    return { database, progress };
  } catch (error) {
    database?.close();
    throw explainedDamage(error, work);
  }
}

/** Damage to the index costs only the index, unlike damage to the catalog. */
export function explainedDamage(error: unknown, work: string): unknown {
  return isSqliteDamage(error) ? damagedIndex(work, messageOf(error), error) : error;
}

export function damagedIndex(work: string, how: string, cause?: unknown): InputError {
  return new InputError(`${indexPath(work)} is damaged (${how}). ${remake(work)}`, { cause });
}

function remake(work: string): string {
  return `Make it again with: wiki index make --work ${shellWord(work)} --restart`;
}
