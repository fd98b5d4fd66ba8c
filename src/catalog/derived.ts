// What each step derives, for its restart. A restart of one comes with that of all later ones.
import type { Catalog } from "../work/catalog.js";
import { NOT_UPDATED } from "../work/failures.js";

export function dropImported(catalog: Catalog): void {
  catalog.exec(`
    DELETE FROM facts WHERE kind IN ('entity', 'link');
    DELETE FROM objects; DELETE FROM object_details; DELETE FROM object_areas;
    DELETE FROM placements; DELETE FROM shard_sizes;
    DELETE FROM links; DELETE FROM sitelinks; DELETE FROM places; DELETE FROM classes;
    DELETE FROM items; DELETE FROM item_details; DELETE FROM unreadable_items; DELETE FROM answers;`);
}

/** What articles has concluded about tags. The pages and items that it read for them stay. */
export function reopenTags(catalog: Catalog): void {
  catalog.exec(`
    DELETE FROM facts WHERE kind = 'link' AND key IN (SELECT key FROM links WHERE step = 'articles');
    DELETE FROM failures WHERE step = 'articles' AND kind IN ('link', 'entity') AND reason <> '${NOT_UPDATED}';
    UPDATE links SET step = NULL, identity = NULL, item = NULL, entities = NULL, articles = NULL
      WHERE step = 'articles';
    DELETE FROM places WHERE step = 'articles'; DELETE FROM classes WHERE step = 'articles';`);
}

export function dropArticles(catalog: Catalog): void {
  reopenTags(catalog);
  catalog.exec(`
    DELETE FROM facts WHERE step = 'articles';
    DELETE FROM item_details WHERE id IN (SELECT id FROM items WHERE step = 'articles');
    DELETE FROM items WHERE step = 'articles'; DELETE FROM unreadable_items WHERE step = 'articles';
    DELETE FROM wanted_titles; DELETE FROM pages; DELETE FROM page_names; DELETE FROM page_details;
    DELETE FROM page_texts;
    DELETE FROM langlinks; DELETE FROM selected; DELETE FROM answers WHERE step = 'articles';`);
}

/** Before a step asks an API again. Whatever still fails gets its row anew. */
export function dropFailures(catalog: Catalog, step: string): void {
  const sql = "DELETE FROM failures WHERE step = ? AND kind IN ('link', 'entity', 'article') AND reason <> ?";
  catalog.run(sql, step, NOT_UPDATED);
}

/** Import may come to need the items that articles has read, which must then outlive a restart of that. */
export function giveItemsToImport(catalog: Catalog): void {
  catalog.exec(`
    UPDATE items SET step = 'import'; UPDATE unreadable_items SET step = 'import';
    UPDATE facts SET step = 'import' WHERE kind = 'entity' AND step = 'articles';
    UPDATE answers SET step = 'import' WHERE kind = 'item';`);
}

/** What Commons answered stays: it took hours at a rate that nobody can raise, and depends on no dump. */
export function dropRequests(catalog: Catalog): void {
  catalog.exec("DELETE FROM requests; DELETE FROM main_requests");
}

/** For another MediaWiki, whose revisions cannot be compared with these. A download serves any that has its SHA-1. */
export function dropCommonsAnswers(catalog: Catalog): void {
  catalog.exec(
    "DELETE FROM facts WHERE kind IN ('category', 'commons', 'mediainfo', 'file'); DELETE FROM checks",
  );
}
