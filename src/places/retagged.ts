// An object that a newer job links to another item no longer belongs to the older job's place. So a merged
// item is not there twice once mappers have replaced its tag.

import { linkedObjects } from "../catalog/place-subjects.js";
import { openDatabase, TEMPORARY } from "../system/sqlite.js";
import type { Catalog } from "../work/catalog.js";
import { JobOrder } from "./job-order.js";

/** For each catalog, the objects whose link is out of date. Only the dates of sources can tell. */
export async function retaggedObjects(
  catalogs: Catalog[],
  yieldNow: () => Promise<void>,
): Promise<Set<string>[]> {
  const order = new JobOrder(catalogs);
  const retagged = catalogs.map(() => new Set<string>());
  const isNewer = (a: Catalog, b: Catalog): boolean => order.byExtract(a, b) > 0;
  if (!catalogs.some((a) => catalogs.some((b) => isNewer(a, b)))) return retagged;
  const seen = openDatabase(TEMPORARY, "write");
  try {
    seen.exec("CREATE TABLE seen (osm TEXT PRIMARY KEY, job INTEGER, id TEXT) WITHOUT ROWID; BEGIN");
    const find = seen.prepare<[string], { job: number; id: string }>(
      "SELECT job, id FROM seen WHERE osm = ?",
    );
    const add = seen.prepare("INSERT INTO seen VALUES (?, ?, ?)");
    for (const catalog of order.catalogs) {
      const job = catalogs.indexOf(catalog);
      for (const { number, osm, identity } of linkedObjects(catalog)) {
        if (number % 10_000 === 0) await yieldNow();
        if (identity === null) continue;
        const [id, first] = [order.currentId(identity), find.get(osm)];
        if (!first) add.run(osm, job, id);
        else if (first.id !== id && isNewer(catalogs[first.job], catalog)) retagged[job].add(osm);
      }
    }
    return retagged;
  } finally {
    seen.close();
  }
}
