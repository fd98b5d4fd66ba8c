import { existsSync } from "node:fs";
import { join } from "node:path";
import { lookupKey } from "../../model/folding.js";
import { foldedForms, foldForSearch, foldLetters } from "../../model/search-folding.js";
import { tidyTitle } from "../../model/titles.js";
import { InputError, isSqliteDamage, messageOf } from "../../system/errors.js";
import { shellWord } from "../../system/shell.js";
import { type Database, openDatabase, versionOf } from "../../system/sqlite.js";
import type { FoundName } from "./reader.js";

const STORE_VERSION = 2;
export const STAGING_VERSION = 1;
export const STAGING_FILE = "pages.ndjson";

/**
 * `names` has a row for an article's title and for each place where another name of it stands.
 * `detail` is a redirect's section or an infobox's field.
 */
export const SCHEMA = `
  CREATE TABLE names (
    key TEXT NOT NULL, name TEXT NOT NULL, title TEXT NOT NULL, source TEXT NOT NULL, detail TEXT
  );
  PRAGMA user_version = ${STORE_VERSION};`;

export type NameSource = "title" | "redirect" | "bold" | "infobox";

/** A line of the staging file: a redirect or an article. */
export type StagedPage = { title: string } & ({ target: string; section?: string } | { names: FoundName[] });

export function storePath(work: string): string {
  return join(work, "aliases.sqlite");
}

export function openStore(work: string): Database {
  const path = storePath(work);
  if (!existsSync(path))
    throw new InputError(
      `${work} has no finished index of aliases. First run: wiki aliases make --work ${shellWord(work)} DUMP`,
    );
  try {
    const database = openDatabase(path, "read", { newest: STORE_VERSION });
    if (versionOf(database) > 0) return database;
    database.close();
    throw damagedStore(work, "it has no format");
  } catch (error) {
    throw explainedDamage(error, work);
  }
}

/** Damage to the store costs only the store, unlike damage to the catalog. */
export function explainedDamage(error: unknown, work: string): unknown {
  return isSqliteDamage(error) ? damagedStore(work, messageOf(error)) : error;
}

function damagedStore(work: string, how: string): InputError {
  return new InputError(
    `${storePath(work)} is damaged (${how}). Make it again with: wiki aliases make --work ${shellWord(work)} DUMP`,
  );
}

/**
 * What all folded forms of a name have in common, so that one row serves for them all: no spaces, and no `a`
 * or `e` that may spell out an umlaut. A few other names share it. One of signs alone, such as `!!!`, keeps
 * them.
 */
export function keyOf(name: string): string {
  const letters = foldForSearch(name).replaceAll(" ", "");
  return letters.replace(/(?<=[aou])[ae]+/g, "") || lookupKey(name);
}

/**
 * Of the rows with a typed name's key, those that have the name. Signs count, so `C` is not `C++`, unless
 * none was typed and only names with signs are there.
 */
export function rowsNamed<Row extends { name: string }>(typed: string, rows: Row[]): Row[] {
  const [forms, signs] = [foldedForms(typed), signsOf(typed)];
  if (forms.length === 0) return rows;
  const alike = rows.filter(({ name }) => foldedForms(name).some((form) => forms.includes(form)));
  const same = alike.filter(({ name }) => signsOf(name) === signs);
  return same.length > 0 || signs !== "" ? same : alike;
}

function signsOf(name: string): string {
  return foldLetters(tidyTitle(name))
    .replace(/[\p{L}\p{N}\p{M}\s]/gu, "")
    .replace(/\p{Pd}/gu, "-");
}
