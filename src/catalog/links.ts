import type { FactOf } from "../model/fact-types.js";
import { shardsOf } from "../model/grid.js";
import { itemNumber } from "../model/qid.js";
import type { Subject } from "../model/subject.js";
import type { Catalog } from "../work/catalog.js";
import { putObjectDetails } from "./details.js";
import { putFact } from "./facts.js";
import { objectColumns } from "./imported-subjects.js";
import { putTaggedItem } from "./items.js";

// Subjects and sitelinks come in no useful order. Indexes and sorted tables are built after the rows are in,
// which keeps the time linear.
const INDEXES = {
  objects_by_osm: "objects (osm)",
  objects_by_wikidata: "objects (wikidata)",
  objects_by_wikipedia: "objects (wikipedia)",
};

export function clearObjects(catalog: Catalog): void {
  for (const name of [...Object.keys(INDEXES), "links_by_identity", "sitelinks_by_title"])
    catalog.exec(`DROP INDEX IF EXISTS ${name}`);
  catalog.exec("DELETE FROM objects; DELETE FROM object_details; DELETE FROM object_areas");
  catalog.exec("DELETE FROM placements; DELETE FROM shard_sizes");
  catalog.exec(
    "DROP TABLE IF EXISTS temp.new_placements; CREATE TEMP TABLE new_placements (shard INTEGER, object INTEGER)",
  );
}

export function putObject(catalog: Catalog, id: number, subject: Subject): void {
  catalog.run(
    `INSERT INTO objects (id, osm, wikidata, wikipedia, peak, west, south, east, north)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    id,
    objectColumns(subject),
  );
  putObjectDetails(catalog, id, subject);
  for (const shard of shardsOf(subject.box))
    catalog.run("INSERT INTO new_placements VALUES (?, ?)", shard, id);
}

/**
 * The statements that end the loading of objects. Each may take seconds, so the caller yields between them.
 */
export const AFTER_OBJECTS: readonly string[] = [
  ...Object.entries(INDEXES).map(([name, columns]) => `CREATE INDEX ${name} ON ${columns}`),
  "INSERT INTO placements SELECT shard, object FROM new_placements ORDER BY shard, object; DROP TABLE new_placements",
  "INSERT INTO shard_sizes SELECT shard, count(*) FROM placements GROUP BY shard",
  // What the objects of an earlier area led to. The items stay, so that no area asks for one twice.
  `DELETE FROM links WHERE NOT EXISTS (SELECT 1 FROM objects WHERE wikidata = key)
     AND NOT EXISTS (SELECT 1 FROM objects WHERE wikipedia = key);
   DELETE FROM facts WHERE kind = 'link' AND key NOT IN (SELECT key FROM links);
   DELETE FROM places WHERE id NOT IN (SELECT item FROM links WHERE item IS NOT NULL); DELETE FROM classes`,
  "INSERT OR IGNORE INTO links (key) SELECT DISTINCT wikidata FROM objects WHERE wikidata IS NOT NULL ORDER BY 1",
  "INSERT OR IGNORE INTO links (key) SELECT DISTINCT wikipedia FROM objects WHERE wikipedia IS NOT NULL ORDER BY 1",
];

export function indexSitelinks(catalog: Catalog): void {
  catalog.exec("CREATE INDEX IF NOT EXISTS sitelinks_by_title ON sitelinks (site, title, item, revision)");
}

export function indexLinks(catalog: Catalog): void {
  catalog.exec("CREATE INDEX IF NOT EXISTS links_by_identity ON links (identity)");
}

/** The keys of the links without a fact, that start with `prefix`. */
export function* openLinks(catalog: Catalog, prefix = ""): Generator<string> {
  const sql = "SELECT key FROM links WHERE key > :after AND step IS NULL ORDER BY key LIMIT 2000";
  for (const { key } of catalog.pages<{ key: string }>(sql, "key", prefix)) {
    if (!key.startsWith(prefix)) return;
    yield key;
  }
}

export function countOpenLinks(catalog: Catalog): number {
  return catalog.value("SELECT count(*) FROM links WHERE step IS NULL") as number;
}

/**
 * Stores a link's fact with the keys that it brings to a shard. An identity that is an item becomes a place.
 */
export function settleLink(
  catalog: Catalog,
  step: string,
  fact: FactOf<"link">,
  brings: { entities?: string[]; articles?: string[] } = {},
): void {
  if (!putFact(catalog, step, fact)) return;
  const item = itemNumber(fact.identity);
  const list = (keys?: string[]): string | null => (keys?.length ? JSON.stringify([...new Set(keys)]) : null);
  catalog.run(
    "UPDATE links SET step = ?, identity = ?, item = ?, entities = ?, articles = ? WHERE key = ?",
    ...[step, fact.identity ?? null, item ?? null, list(brings.entities), list(brings.articles), fact.key],
  );
  if (item !== undefined) putTaggedItem(catalog, step, item);
}
