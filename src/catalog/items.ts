import type { Catalog } from "../work/catalog.js";

/** The lists are JSON. */
export interface ItemRow {
  id: number;
  revision: number;
  instance_of: string;
  subclass_of: string;
  country: string;
  located_in: string;
  articles: string;
}

/**
 * Of several records of an item the highest revision stays, and of equals the first. Returns whether this one
 * is kept.
 */
export function putItem(catalog: Catalog, step: string, row: ItemRow, isComplete: boolean): boolean {
  const changed = catalog.run(
    `INSERT INTO items (id, step, complete, revision, instance_of, subclass_of, country, located_in, articles)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, instance_of = excluded.instance_of,
       subclass_of = excluded.subclass_of, country = excluded.country, located_in = excluded.located_in,
       articles = excluded.articles
     WHERE excluded.revision > revision`,
    ...[row.id, step, Number(isComplete), row.revision],
    ...[row.instance_of, row.subclass_of, row.country, row.located_in, row.articles],
  );
  return changed > 0;
}

export function itemRevision(catalog: Catalog, id: number): number | undefined {
  return catalog.value("SELECT revision FROM items WHERE id = ?", id);
}

export function itemEdges(
  catalog: Catalog,
  id: number,
  edges: "instance_of" | "subclass_of" | "located_in" | "country",
): number[] {
  return JSON.parse(catalog.value<string>(`SELECT ${edges} FROM items WHERE id = ?`, id) ?? "[]");
}

/** Whether the dump has nothing more to tell about an item. */
export function isItemRead(catalog: Catalog, id: number): boolean {
  return (
    catalog.value("SELECT complete FROM items WHERE id = ?", id) === 1 ||
    whyUnreadable(catalog, id) !== undefined
  );
}

export function hasItems(catalog: Catalog): boolean {
  return catalog.value("SELECT 1 FROM items LIMIT 1") !== undefined;
}

export function allItems(catalog: Catalog): number[] {
  return catalog.values("SELECT id FROM items ORDER BY id");
}

export function incompleteItems(catalog: Catalog): number[] {
  return catalog.values("SELECT id FROM items WHERE NOT complete");
}

export function markItemComplete(catalog: Catalog, id: number): void {
  catalog.run("UPDATE items SET complete = 1 WHERE id = ?", id);
}

/** Lets them be read again. */
export function reopenItems(catalog: Catalog): void {
  catalog.run("UPDATE items SET complete = 0");
}

export function reopenItem(catalog: Catalog, id: number): void {
  catalog.run("UPDATE items SET complete = 0 WHERE id = ?", id);
}

export function setItemArticles(catalog: Catalog, id: number, articles: string): void {
  catalog.run("UPDATE items SET articles = ? WHERE id = ?", articles, id);
}

export function putUnreadableItem(catalog: Catalog, step: string, id: number, detail: string): void {
  catalog.run("INSERT OR IGNORE INTO unreadable_items (id, step, detail) VALUES (?, ?, ?)", id, step, detail);
}

export function whyUnreadable(catalog: Catalog, id: number): string | undefined {
  return catalog.value("SELECT detail FROM unreadable_items WHERE id = ?", id);
}

/** `revision` is -1 for a record that could not be read. */
export function putSitelink(
  catalog: Catalog,
  site: string,
  title: string,
  item: number,
  revision: number,
): void {
  catalog.run(
    "INSERT OR IGNORE INTO sitelinks (site, title, item, revision) VALUES (?, ?, ?, ?)",
    site,
    title,
    item,
    revision,
  );
}

/**
 * A dump is written over days, so two items may have the same sitelink. The one that was edited last has it.
 */
export function itemWithSitelink(catalog: Catalog, site: string, title: string): number | undefined {
  return catalog.value(
    `SELECT item FROM sitelinks LEFT JOIN items ON items.id = item
     WHERE site = ? AND title = ? AND sitelinks.revision = coalesce(items.revision, -1)
     ORDER BY sitelinks.revision DESC, item LIMIT 1`,
    ...[site, title],
  );
}

/** Import may find later what articles found first. It must then outlive a restart of articles. */
const IS_TAKEN_OVER = "excluded.step = 'import' AND step <> 'import'";

/** The table `places` holds the items that tags lead to, and the unlinked places until a tag does. */
export function putTaggedItem(catalog: Catalog, step: string, id: number): void {
  catalog.run(
    `INSERT INTO places (id, step) VALUES (?, ?)
     ON CONFLICT DO UPDATE SET step = excluded.step, locales = NULL WHERE ${IS_TAKEN_OVER} OR step = 'unlinked'`,
    id,
    step,
  );
}

export type UnclosedItem = Pick<ItemRow, "id" | "instance_of" | "country" | "located_in">;

/** The tagged items that still lack their classes and locales. */
export function unclosedItems(catalog: Catalog): Iterable<UnclosedItem> {
  return catalog.pages<UnclosedItem>(
    `SELECT places.id, coalesce(instance_of, '[]') AS instance_of, coalesce(country, '[]') AS country,
       coalesce(located_in, '[]') AS located_in
     FROM places LEFT JOIN items USING (id)
     WHERE places.id > :after AND locales IS NULL ORDER BY places.id LIMIT 2000`,
    "id",
    0,
  );
}

export function countUnclosedItems(catalog: Catalog): number {
  return catalog.value("SELECT count(*) FROM places WHERE locales IS NULL") as number;
}

export function setLocales(catalog: Catalog, id: number, locales: string): void {
  catalog.run("UPDATE places SET locales = ? WHERE id = ?", locales, id);
}

export function reopenPlaces(catalog: Catalog, step: string): void {
  catalog.run("UPDATE places SET locales = NULL WHERE step = ?", step);
}

export function putClass(catalog: Catalog, step: string, id: number): void {
  catalog.run(
    `INSERT INTO classes (id, step) VALUES (?, ?)
     ON CONFLICT DO UPDATE SET step = 'import' WHERE ${IS_TAKEN_OVER}`,
    id,
    step,
  );
}

export function countRows(
  catalog: Catalog,
  table: "objects" | "links" | "items" | "places" | "classes",
): number {
  return catalog.value(`SELECT count(*) FROM ${table}`) as number;
}

export function countFoundBy(catalog: Catalog, step: string, table: "places" | "classes"): number {
  return catalog.value(`SELECT count(*) FROM ${table} WHERE step = ?`, step) as number;
}
