// Objects with their tags and details, as lint reads them.

import type { Box } from "../model/grid.js";
import type { Subject } from "../model/subject.js";
import { splitKey } from "../model/titles.js";
import type { Catalog } from "../work/catalog.js";
import type { ObjectRow } from "./browsing.js";

interface Row extends ObjectRow {
  lon: number | null;
  lat: number;
  extent: string | null;
  tags: string | null;
}

const OBJECTS = "objects LEFT JOIN object_details USING (id)";
const COLUMNS = "objects.*, lon, lat, extent, tags";

const valueIn = (key: string | null): string | undefined => (key === null ? undefined : splitKey(key)[1]);

function subjectOf(row: Row): Subject {
  return {
    osm: row.osm,
    wikidata: valueIn(row.wikidata),
    wikipedia: valueIn(row.wikipedia),
    peak: row.peak === 1,
    box: row.west === null ? undefined : ([row.west, row.south, row.east, row.north] as Box),
    point: row.lon === null ? undefined : [row.lon, row.lat],
    extent: row.extent === null ? undefined : JSON.parse(row.extent),
    tags: row.tags === null ? undefined : JSON.parse(row.tags),
  };
}

/** In the order of the subjects file. */
export function* allObjects(catalog: Catalog): Generator<Subject> {
  const sql = `SELECT ${COLUMNS} FROM ${OBJECTS} WHERE id > :after ORDER BY id LIMIT 500`;
  for (const row of catalog.pages<Row>(sql, "id", 0)) yield subjectOf(row);
}

/** The objects with a tag that leads to an identity, or names it as an item that is missing. Each once. */
export function* objectsLeadingTo(catalog: Catalog, identity: string): Generator<Subject> {
  const keys = catalog.values<string>(
    `SELECT key FROM links WHERE identity = :identity
     UNION SELECT key FROM links WHERE key = 'wikidata:' || :identity AND +identity IS NULL`,
    { identity },
  );
  for (const key of keys) {
    const tag = key.startsWith("wikidata:") ? "wikidata" : "wikipedia";
    // Short pages, since a caller may stop at the first of a road's thousand ways.
    const sql = `SELECT ${COLUMNS} FROM ${OBJECTS} WHERE ${tag} = :key AND id > :after ORDER BY id LIMIT 8`;
    for (const row of catalog.pages<Row>(sql, "id", 0, { key })) {
      if (tag === "wikidata" || !keys.includes(row.wikidata as string)) yield subjectOf(row);
    }
  }
}

export function objectsCalled(catalog: Catalog, osm: string): Subject[] {
  return catalog.all<Row>(`SELECT ${COLUMNS} FROM ${OBJECTS} WHERE osm = ?`, osm).map(subjectOf);
}

/** The distinct tags that are well-formed, and that no source has settled. */
export function countUncheckedTags(catalog: Catalog): number {
  return catalog.value(
    `SELECT count(*) FROM links WHERE step IS NULL AND NOT EXISTS (
       SELECT 1 FROM failures WHERE kind = 'link' AND failures.key = links.key AND reason = 'malformed_tag')`,
  ) as number;
}
