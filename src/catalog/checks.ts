// When Commons last gave or confirmed each of its facts, in milliseconds since 1970.
import type { FactKind } from "../model/facts.js";
import type { Catalog } from "../work/catalog.js";
import { note } from "../work/notes.js";

/** The day from which the facts without a date of their own count. */
const UNDATED = note<number>("checks", "undated");

export function putCheck(catalog: Catalog, kind: FactKind, key: string, at: number): void {
  catalog.run("REPLACE INTO checks VALUES (?, ?, ?)", kind, key, at);
}

export function getCheck(catalog: Catalog, kind: FactKind, key: string): number | undefined {
  return catalog.value("SELECT at FROM checks WHERE kind = ? AND key = ?", kind, key);
}

/** The time from which a fact's age counts. */
export function dateOf(catalog: Catalog, kind: FactKind, key: string): number {
  return getCheck(catalog, kind, key) ?? dateOfUndated(catalog);
}

export function dateOfUndated(catalog: Catalog): number {
  return UNDATED.get(catalog) ?? 0;
}
