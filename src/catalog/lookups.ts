import { MAX_LOCALE_DEPTH } from "../model/locales.js";
import { qidOf } from "../model/qid.js";
import { currentStatements, targetsOf } from "../model/statements.js";
import type { Catalog } from "../work/catalog.js";
import { type ObjectRow, type StoredObject, toObject } from "./browsing.js";
import { presentFact } from "./facts.js";

export function objectsNamed(catalog: Catalog, osm: string): StoredObject[] {
  return catalog.all<ObjectRow>("SELECT * FROM objects WHERE osm = ?", osm).map(toObject);
}

/** The objects that have one of these links. */
export function* objectsWithLinks(catalog: Catalog, keys: string[]): Generator<StoredObject> {
  const sql = `SELECT * FROM objects
    WHERE wikidata IN (SELECT value FROM json_each(:keys))
    OR wikipedia IN (SELECT value FROM json_each(:keys)) ORDER BY +id`;
  for (const row of catalog.iterate<ObjectRow>(sql, { keys: JSON.stringify(keys) })) yield toObject(row);
}

export function hasLink(catalog: Catalog, key: string): boolean {
  return catalog.value("SELECT 1 FROM links WHERE key = ?", key) !== undefined;
}

/** The item whose sitelink names an article. It scans the items. */
export function itemWithArticle(catalog: Catalog, key: string): number | undefined {
  return catalog.value(
    "SELECT id FROM items WHERE instr(articles, ?) ORDER BY revision DESC",
    JSON.stringify(key),
  );
}

/** How many places have an entity among their locales, and the first of them. It scans the places. */
export function placesIn(catalog: Catalog, key: string): { count: number; first: number } {
  const sql = "SELECT count(*) AS count, min(id) AS first FROM places WHERE instr(locales, ?)";
  return catalog.get(sql, JSON.stringify(key)) as { count: number; first: number };
}

export function isClass(catalog: Catalog, item: number): boolean {
  return catalog.value("SELECT 1 FROM classes WHERE id = ?", item) !== undefined;
}

/**
 * Where an item lies today, from the nearest locale to its countries. The shards' locales also follow the
 * statements that have ended or are deprecated. A redirect is followed by its target.
 */
export function currentLocales(catalog: Catalog, identity: string): string[] {
  const targets = (key: string, property: string): string[] =>
    targetsOf(currentStatements(presentFact(catalog, "entity", key)?.entity.claims?.[property]))
      .map(qidOf)
      .flatMap((name) => [name, presentFact(catalog, "entity", name)?.identity ?? name]);
  const found = new Set<string>();
  let level = [identity];
  for (let depth = 0; depth < MAX_LOCALE_DEPTH; depth++) {
    level = [...new Set(level.flatMap((key) => targets(key, "P131")))].filter((key) => !found.has(key));
    for (const key of level) found.add(key);
  }
  return [...new Set([...found, ...targets(identity, "P17")])];
}
