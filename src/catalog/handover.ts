// What a producer reads between the steps.

import type { Catalog } from "../work/catalog.js";
import { type FactId, factsOfLinks } from "./contents.js";
import { IS_UNLINKED_KEY } from "./unlinked.js";

/** The entity facts of all classes, by key. */
export function classFacts(catalog: Catalog): Iterable<{ body: string }> {
  return catalog.iterate(
    "SELECT body FROM facts WHERE kind = 'entity' AND key IN (SELECT 'Q' || id FROM classes) ORDER BY key",
  );
}

/** The entity facts of the items that `wikidata` tags lead to, each once, by key. */
export function taggedItemFacts(catalog: Catalog): Iterable<{ body: string }> {
  return catalog.iterate(
    `SELECT body FROM facts WHERE kind = 'entity'
     AND key IN (SELECT identity FROM links WHERE key > 'wikidata:' AND key < 'wikidata;') ORDER BY key`,
  );
}

/**
 * Each identity that peaks link to, with the keys of those links as a JSON list, and its entity fact if it
 * has one.
 */
export function peakIdentities(
  catalog: Catalog,
): Iterable<{ identity: string; links: string; body: string | null }> {
  return catalog.iterate(
    `SELECT identity, json_group_array(key ORDER BY key) AS links,
       (SELECT body FROM facts WHERE kind = 'entity' AND facts.key = links.identity) AS body
     FROM links WHERE +identity IS NOT NULL
       AND key IN (SELECT wikidata FROM objects WHERE peak UNION ALL SELECT wikipedia FROM objects WHERE peak)
     GROUP BY +identity ORDER BY +identity`,
  );
}

const TAGS = `(SELECT key, identity FROM links WHERE NOT (${IS_UNLINKED_KEY}))`;

/** The identity that `value` names, which may be the name of a redirect. */
const IDENTITY_OF_VALUE =
  "coalesce((SELECT identity FROM facts WHERE kind = 'entity' AND facts.key = value), value)";

/**
 * The links that are named, and those to the identities. An identity may be the name of a redirect, or of an
 * item that is missing.
 */
const ASKED_LINKS = `
  SELECT value FROM json_each(:links)
  UNION ALL SELECT 'wikidata:' || value FROM json_each(:identities)
  UNION ALL SELECT links.key FROM json_each(:identities) CROSS JOIN ${TAGS} links
    ON links.identity = ${IDENTITY_OF_VALUE}`;

/** A redirect leads on to its target, and that to its parents. */
const THEIR_CLASSES = `
  WITH RECURSIVE above (name) AS (
    SELECT value FROM links CROSS JOIN items ON items.id = item, json_each(instance_of)
      WHERE links.key IN (${ASKED_LINKS})
    UNION SELECT CAST(substr(identity, 2) AS INTEGER)
      FROM above CROSS JOIN facts ON kind = 'entity' AND key = 'Q' || name
    UNION SELECT value FROM above CROSS JOIN items ON items.id = name, json_each(subclass_of))
  SELECT facts.rowid FROM above CROSS JOIN facts ON kind = 'entity' AND key = 'Q' || name`;

/**
 * All that some subjects bring to a shard, and their classes. Every table is reached by key, so the catalog's
 * size does not matter.
 */
export function factsOfSubjects(catalog: Catalog, identities: string[], links: string[]): Set<FactId> {
  const parameters = { identities: JSON.stringify(identities), links: JSON.stringify(links) };
  return new Set([
    ...factsOfLinks(catalog, ASKED_LINKS, parameters),
    ...catalog.values<FactId>(THEIR_CLASSES, parameters),
  ]);
}

/** Those of the identities that no tag leads to. */
export function unknownIdentities(catalog: Catalog, identities: string[]): string[] {
  return catalog.values(
    `SELECT value FROM json_each(?)
     WHERE NOT EXISTS (SELECT 1 FROM links WHERE links.key = 'wikidata:' || value)
     AND NOT EXISTS (SELECT 1 FROM ${TAGS} WHERE identity = ${IDENTITY_OF_VALUE})`,
    JSON.stringify(identities),
  );
}
