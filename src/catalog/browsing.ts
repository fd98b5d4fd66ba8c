// Queries for a person who is waiting: each one seeks, and none scans a table that grows with the subjects.
import type { Fact, FactKind } from "../model/facts.js";
import type { Box, ShardId } from "../model/grid.js";
import type { Catalog } from "../work/catalog.js";
import { HAS_OBJECTS } from "./imported-subjects.js";

export interface StoredObject {
  id: number;
  osm: string;
  /** The keys of its links, that of the wikidata tag first. */
  links: string[];
  box?: Box;
}

/** A row of `objects`. Without geometry all four sides are null. */
export interface ObjectRow extends Record<"south" | "east" | "north", number> {
  id: number;
  osm: string;
  wikidata: string | null;
  wikipedia: string | null;
  peak: number;
  west: number | null;
}

export function toObject({
  id,
  osm,
  wikidata,
  wikipedia,
  west,
  south,
  east,
  north,
}: ObjectRow): StoredObject {
  return {
    id,
    osm,
    links: [wikidata, wikipedia].filter((key) => key !== null),
    box: west === null ? undefined : [west, south, east, north],
  };
}

/** Objects are numbered from 1, in the order of the subjects file. */
export function lastObjectId(catalog: Catalog): number {
  return HAS_OBJECTS.get(catalog) ? (catalog.value<number | null>("SELECT max(id) FROM objects") ?? 0) : 0;
}

export function objectsOfShard(
  catalog: Catalog,
  shard: ShardId,
  after: number,
  limit: number,
): StoredObject[] {
  const sql = `SELECT objects.* FROM placements CROSS JOIN objects ON id = object
    WHERE shard = ? AND object > ? ORDER BY object LIMIT ?`;
  return catalog.all<ObjectRow>(sql, shard, after, limit).map(toObject);
}

export function objectNamed(catalog: Catalog, osm: string): StoredObject | undefined {
  const row = HAS_OBJECTS.get(catalog)
    ? catalog.get<ObjectRow>("SELECT * FROM objects WHERE osm = ?", osm)
    : undefined;
  return row && toObject(row);
}

/** Where a link leads. */
export function identityOfLink(catalog: Catalog, link: string): string | undefined {
  return catalog.value<string | null>("SELECT identity FROM links WHERE key = ?", link) ?? undefined;
}

export function statusOfFact(catalog: Catalog, kind: FactKind, key: string): Fact["status"] | undefined {
  return catalog.value("SELECT status FROM facts WHERE kind = ? AND key = ?", kind, key);
}
