import type { Catalog } from "../work/catalog.js";
import { type Note, note } from "../work/notes.js";
import { changeCount } from "./facts.js";

export interface WrittenShard {
  path: string;
  sha256: string;
  bytes: number;
  facts: number;
}

export function writtenShard(path: string): Note<WrittenShard> {
  return note("shards", path);
}

export function writtenShards(catalog: Catalog): WrittenShard[] {
  const sql = "SELECT value FROM notes WHERE step = 'shards' AND name LIKE '%.tar.zst'";
  return catalog.values<string>(sql).map((json) => JSON.parse(json));
}

export function forgetWrittenShards(catalog: Catalog): void {
  catalog.run("DELETE FROM notes WHERE step = 'shards' AND name LIKE '%.tar.zst'");
}

/** Whether the written shards hold what the catalog holds now, by that part of their basis. */
export function areShardsCurrent(catalog: Catalog): boolean {
  return note("shards", "changes").get(catalog) === changeCount(catalog, "facts");
}
