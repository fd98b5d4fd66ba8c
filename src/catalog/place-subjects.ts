// What places ask of the catalog.
import type { Box } from "../model/grid.js";
import type { Catalog } from "../work/catalog.js";
import { getStep, WIKI_STEPS } from "../work/steps.js";
import { hasUnanswered } from "./answers.js";
import type { ObjectDetails } from "./details.js";
import { changeCount } from "./facts.js";
import { isSelectionListed } from "./selection.js";

export interface SubjectObject extends ObjectDetails {
  osm: string;
  peak: boolean;
  box?: Box;
}

interface ObjectRow {
  id: number;
  osm: string;
  peak: number;
  west: number | null;
  south: number;
  east: number;
  north: number;
  lon: number | null;
  lat: number;
  /** The JSON list of its extent, area and tags. */
  details: string;
}

const [BY_WIKIDATA, BY_WIKIPEDIA] = ["wikidata", "wikipedia"].map(
  (tag) => `SELECT id, osm, peak, west, south, east, north, lon, lat,
      format('[%s,%s,%s]', ifnull(extent, 'null'), ifnull(area, 'null'), ifnull(tags, 'null')) AS details
    FROM objects LEFT JOIN object_details USING (id) LEFT JOIN object_areas USING (id) WHERE ${tag} = ?`,
);

/** A link to an item that Wikidata lacks has no identity. Its subject goes by the tag's item. */
const TO_MISSING_ITEMS = `SELECT key, entities ->> 0 AS identity FROM links
  WHERE links.identity IS NULL AND entities IS NOT NULL`;

/** The identities of places, with those of missing items. */
export function placeIdentities(catalog: Catalog, which: "selected" | "all" = "selected"): string[] {
  return catalog.values(identitiesQuery(catalog, which));
}

export function countPlaces(catalog: Catalog): number {
  return catalog.value(`SELECT count(*) FROM (${identitiesQuery(catalog)})`) as number;
}

function identitiesQuery(catalog: Catalog, which = "selected"): string {
  const onlySelected = which === "selected" && isSelectionListed(catalog) ? "AND identity IN selected" : "";
  return `SELECT DISTINCT identity FROM (SELECT key, identity FROM links UNION ALL ${TO_MISSING_ITEMS})
     WHERE identity IS NOT NULL ${onlySelected}`;
}

/** The keys of the links to each item that Wikidata lacks. */
export function linksToMissingItems(catalog: Catalog): Map<string, string[]> {
  const links = new Map<string, string[]>();
  for (const { key, identity } of catalog.iterate<{ key: string; identity: string }>(TO_MISSING_ITEMS)) {
    links.set(identity, [...(links.get(identity) ?? []), key]);
  }
  return links;
}

/** The objects that have one of these links, each once. */
export function objectsOf(catalog: Catalog, links: string[]): SubjectObject[] {
  const rows = new Map<number, ObjectRow>();
  for (const key of links) {
    const sql = key.startsWith("wikidata:") ? BY_WIKIDATA : BY_WIKIPEDIA;
    for (const row of catalog.all<ObjectRow>(sql, key)) rows.set(row.id, row);
  }
  return [...rows.values()].map(({ osm, peak, west, south, east, north, lon, lat, details }) => {
    const [extent, area, tags] = JSON.parse(details);
    return {
      osm,
      peak: peak === 1,
      box: west === null ? undefined : [west, south, east, north],
      point: lon === null ? undefined : [lon, lat],
      extent: extent ?? undefined,
      area: area ?? undefined,
      tags: tags ?? undefined,
    };
  });
}

/** Of the objects that the extract holds whole. */
export function boundsOfObjects(catalog: Catalog): { count: number; bounds?: Box } {
  const sql = "SELECT json_array(count(west), min(west), min(south), max(east), max(north)) FROM objects";
  const [count, ...bounds] = JSON.parse(catalog.value(sql) as string);
  return { count, bounds: count > 0 ? (bounds as Box) : undefined };
}

/** As `X Y`, counted from the south-west of the world: the cells of this size that hold an object's middle. */
export function cellsWithObjects(catalog: Catalog, degrees: number): string[] {
  return catalog.values(
    `SELECT DISTINCT CAST(((west + east) / 2 + 180) / :degrees AS INTEGER) || ' ' ||
       CAST(((south + north) / 2 + 90) / :degrees AS INTEGER) FROM objects WHERE west IS NOT NULL`,
    { degrees },
  );
}

export function hasArticlesIn(catalog: Catalog, language: string): boolean {
  const sql = `SELECT 1 FROM facts WHERE kind = 'article' AND status = 'present'
    AND key > :language || ':' AND key < :language || ';' LIMIT 1`;
  return catalog.value(sql, { language }) !== undefined;
}

export function hasObjects(catalog: Catalog): boolean {
  return catalog.value("SELECT 1 FROM objects LIMIT 1") !== undefined;
}

/** The items that tags name and that are redirects, each with its target. */
export function mergedItems(catalog: Catalog): { from: string; to: string }[] {
  return catalog.all(
    `SELECT DISTINCT value AS "from", identity AS "to" FROM links, json_each(entities)
     WHERE item IS NOT NULL AND value <> identity`,
  );
}

/** Every object, with the identity that its first tag leads to. */
export function linkedObjects(
  catalog: Catalog,
): Iterable<{ number: number; osm: string; identity: string | null }> {
  return catalog.pages<{ number: number; osm: string; identity: string | null }>(
    `SELECT id AS number, osm, identity FROM objects LEFT JOIN links ON key = coalesce(wikidata, wikipedia)
     WHERE id > :after ORDER BY id LIMIT 2000`,
    "number",
    0,
  );
}

/** Two readers that get the same text from this see the same places. */
export function stateOf(catalog: Catalog): string {
  // A job that was made anew, or with another selection, may arrive at the same counts.
  const starts = WIKI_STEPS.map((step) => getStep(catalog, step)?.started_at);
  return JSON.stringify([changeCount(catalog, "facts"), changeCount(catalog, "details"), starts]);
}

/** The reasons that lie in the request, and not in what was asked for. */
const PASSING = `'network', 'timeout', 'http_error', 'api_error', 'bad_answer', 'changed_meanwhile', 'changed',
  'check_failed', 'stale_answer', 'cut_short', 'not_an_image', 'wrong_sha1', 'no_thumbnail', 'asset_lost'`;

/** Counts the failure rows of some steps, and those of them that another call could clear. */
export function failuresOf(catalogs: Catalog[], steps: string[]): { all: number; retried: number } {
  const counts = { all: 0, retried: 0 };
  const sql = `SELECT count(*) AS rows, count(*) FILTER (WHERE reason IN (${PASSING})) AS passing
    FROM failures WHERE step = ?`;
  for (const catalog of catalogs) {
    for (const step of steps) {
      const { rows, passing } = catalog.get(sql, step) as { rows: number; passing: number };
      counts.all += rows;
      // What waits for a failed request has rows of other reasons.
      counts.retried += hasUnanswered(step).get(catalog) ? rows : passing;
    }
  }
  return counts;
}
