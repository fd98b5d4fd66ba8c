// The places that no OSM object links. Each has a row of `links` under a key that no tag can have, so it gets
// its articles and photo like any subject. No object has that key, and so no shard holds it.
import type { AreaShape } from "../model/area.js";
import type { Box } from "../model/grid.js";
import { qidOf } from "../model/qid.js";
import type { Catalog } from "../work/catalog.js";
import { NOT_UPDATED } from "../work/failures.js";
import { note } from "../work/notes.js";
import { answers } from "./answers.js";
import { broughtTable } from "./brought.js";

/** The kind of the search's failure rows, the `step` of its rows in `places`, and the start of its links' keys. */
export const UNLINKED = "unlinked";
export const IS_UNLINKED_KEY = `key > '${UNLINKED}:' AND key < '${UNLINKED};'`;
const UNLINKED_KEYS = `SELECT key FROM links WHERE ${IS_UNLINKED_KEY}`;

/** Set for a job with a region. Null if Geofabrik has no outline of it. */
export const REGION_OUTLINE = note<AreaShape | null>("fetch", "outline");
/** The box that the header of the job's only extract states. */
export const EXTRACT_BOX = note<Box>("subjects", "box");
const IS_ON_BY_DEFAULT = note<boolean>("job", "unlinked by default");

/** What the search was asked for, and whether it has come to its end. Absent while there is none. */
export const SEARCH = note<{ digest: string; isDone: boolean }>("import", "unlinked search");
/** How far the search has walked the index of a dump. */
export const SEARCHED_FRAMES = note<{ done: number; of: number }>("import", "unlinked frames");

export type Verdict =
  | { is: "open" | "place" | "tagged" | "absent" | "outside" | "no_article" | "no_kind" }
  | { is: "duplicate"; of: string };

/** By the id of each item that the search has met. */
export const VERDICTS = answers<Verdict>("unlinked item");

export function wantsUnlinked(catalog: Catalog, { unlinked }: { unlinked?: boolean }): boolean {
  return unlinked ?? IS_ON_BY_DEFAULT.get(catalog) ?? true;
}

export function putCandidate(catalog: Catalog, item: number): void {
  if (!VERDICTS.get(catalog, qidOf(item))) VERDICTS.set(catalog, "import", qidOf(item), { is: "open" });
}

/** Verdicts may be written meanwhile. */
export function* candidatesThatAre(catalog: Catalog, is: Verdict["is"]): Generator<string> {
  const sql = `SELECT key FROM answers WHERE kind = 'unlinked item' AND key > :after AND answer ->> 'is' = :is
    ORDER BY key LIMIT 2000`;
  for (const { key } of catalog.pages<{ key: string }>(sql, "key", "", { is })) yield key;
}

/** Only by the tags that import has settled, so that it does not matter whether articles has run. */
export function isTagged(catalog: Catalog, identity: string): boolean {
  const sql = `SELECT 1 FROM links WHERE identity = ? AND step = 'import' AND NOT (${IS_UNLINKED_KEY})`;
  return catalog.value(sql, identity) !== undefined;
}

/** Each identity that `isTagged`, once. */
export function* taggedIdentities(catalog: Catalog): Generator<string> {
  const sql = `SELECT DISTINCT identity FROM links
    WHERE identity > :after AND step = 'import' AND NOT (${IS_UNLINKED_KEY}) ORDER BY identity LIMIT 2000`;
  for (const { identity } of catalog.pages<{ identity: string }>(sql, "identity", "")) yield identity;
}

export function isUnlinkedKey(key: string): boolean {
  return key.startsWith(`${UNLINKED}:`);
}

/** Its list of locales is empty, since only shards use that. */
export function putUnlinkedPlace(catalog: Catalog, item: number): void {
  const id = qidOf(item);
  catalog.run(
    "INSERT OR IGNORE INTO links (key, step, identity, item, entities) VALUES (?, 'import', ?, ?, json_array(?))",
    ...[`${UNLINKED}:${id}`, id, item, id],
  );
  catalog.run("INSERT OR IGNORE INTO places (id, step, locales) VALUES (?, ?, '[]')", item, UNLINKED);
}

export function countUnlinked(catalog: Catalog): number {
  return catalog.value(`SELECT count(*) FROM (${UNLINKED_KEYS})`) as number;
}

/** Takes the search back. What the sources have answered stays, so that another one asks for nothing twice. */
export function forgetUnlinked(catalog: Catalog): void {
  if (!SEARCH.get(catalog)) return;
  const articles = `SELECT value FROM places CROSS JOIN items USING (id), json_each(items.articles)
    WHERE places.step = '${UNLINKED}'`;
  catalog.transaction(() => {
    catalog.exec(`
      DELETE FROM wanted_titles WHERE round IS NULL AND language || ':' || title IN (${articles});
      UPDATE wanted_titles SET is_article = 0 WHERE language || ':' || title IN (${articles});
      DELETE FROM failures WHERE kind = 'article' AND key IN (${articles});
      DELETE FROM failures WHERE kind = '${UNLINKED}' AND reason <> '${NOT_UPDATED}';
      DELETE FROM places WHERE step = '${UNLINKED}';
      DELETE FROM links WHERE ${IS_UNLINKED_KEY};
      DELETE FROM answers WHERE kind = 'unlinked item'`);
    for (const each of [SEARCH, SEARCHED_FRAMES]) each.clear(catalog);
  });
}

/** The failure rows by kind, without those that the job has only because of the search. */
export function countFailuresOfTagged(catalog: Catalog): { kind: string; count: number }[] {
  const brought = (linkKeys: string): string =>
    `SELECT * FROM (WITH ${broughtTable(linkKeys)} SELECT * FROM brought)`;
  const suspects = `SELECT kind, key FROM failures
    WHERE (kind, reason) = ('entity', '${NOT_UPDATED}') OR (kind, key) IN (${brought(UNLINKED_KEYS)})`;
  const mayHaveOthers = SEARCH.get(catalog) !== undefined && catalog.get(suspects) !== undefined;
  const others = `${suspects}
    EXCEPT ${brought(`SELECT key FROM links WHERE NOT (${IS_UNLINKED_KEY})`)}
    EXCEPT SELECT 'entity', 'Q' || id FROM classes
    EXCEPT SELECT 'article', substr(key, length('wikipedia:') + 1) FROM links WHERE key > 'wikipedia:'`;
  return catalog.all(
    `SELECT kind, count(*) AS count FROM failures ${mayHaveOthers ? `WHERE (kind, key) NOT IN (${others})` : ""}
     GROUP BY kind ORDER BY kind`,
  );
}
