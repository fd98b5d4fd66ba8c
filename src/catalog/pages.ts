import type { Catalog } from "../work/catalog.js";
import { NOT_UPDATED } from "../work/failures.js";
import { putPageDetails, putRedirectsTo, type ReadPage } from "./details.js";

/** A page's record in a snapshot. It has either `article`, as JSON, or `reason` and `detail`. */
export interface PageRow {
  pageid: number;
  revision: number;
  title: string;
  qid: string | null;
  reason: string | null;
  detail: string | null;
  article: string | null;
  /** With an article that has just been read. */
  details?: ReadPage;
  /** With `details`: the titles that redirect to it. */
  redirects?: string[];
}

export function wantTitle(catalog: Catalog, language: string, title: string): void {
  catalog.run(
    "INSERT OR IGNORE INTO wanted_titles (language, title, is_article) VALUES (?, ?, 0)",
    language,
    title,
  );
}

/** Wants the articles that the sitelinks of selected places name. `steps` are those that found the places. */
export function wantArticles(catalog: Catalog, steps: string[], isSelectionListed: boolean): void {
  catalog.run(
    `INSERT INTO wanted_titles (language, title, is_article)
     SELECT substr(value, 1, instr(value, ':') - 1), substr(value, instr(value, ':') + 1), 1
     FROM places CROSS JOIN items USING (id), json_each(items.articles)
     WHERE replace(places.step, 'unlinked', 'import') IN (SELECT value FROM json_each(?))
       AND (NOT ? OR 'Q' || places.id IN selected)
       ORDER BY value
     ON CONFLICT DO UPDATE SET is_article = 1 WHERE NOT is_article`,
    ...[JSON.stringify(steps), Number(isSelectionListed)],
  );
}

/** For another selection. What has been read stays, and a tag that is still open wants its titles again. */
export function unwantArticles(catalog: Catalog): void {
  catalog.exec(`DELETE FROM wanted_titles WHERE round IS NULL;
    UPDATE wanted_titles SET is_article = 0 WHERE is_article;
    DELETE FROM failures WHERE kind = 'article' AND reason <> '${NOT_UPDATED}'`);
}

/** Takes back the facts that neither a selected place nor a tag brings. Their pages stay for a wider selection. */
export function dropUnwantedArticles(catalog: Catalog): void {
  catalog.transaction(() =>
    catalog.exec(`
      CREATE TEMP TABLE unwanted AS SELECT key FROM facts WHERE kind = 'article'
        EXCEPT SELECT language || ':' || title FROM wanted_titles WHERE is_article
        EXCEPT SELECT value FROM links, json_each(links.articles);
      UPDATE pages SET article = (SELECT body FROM facts WHERE kind = 'article' AND key = fact), fact = NULL
        WHERE fact IN unwanted;
      DELETE FROM facts WHERE kind = 'article' AND key IN unwanted;
      DROP TABLE unwanted`),
  );
}

/** The titles in a language that these places or the open tags name, and that have not been read. */
export function countLackingLeads(catalog: Catalog, language: string, identities: string[]): number {
  return catalog.value(
    `SELECT count(*) FROM (
       SELECT article.value FROM json_each(:identities) chosen
         CROSS JOIN items ON items.id = CAST(substr(chosen.value, 2) AS INTEGER), json_each(items.articles) article
         WHERE instr(article.value, :language || ':') = 1
       UNION SELECT substr(key, length('wikipedia:') + 1) FROM links
         WHERE step IS NULL AND instr(key, 'wikipedia:' || :language || ':') = 1
       EXCEPT SELECT language || ':' || title FROM wanted_titles WHERE language = :language AND round IS NOT NULL)`,
    { language, identities: JSON.stringify(identities) },
  ) as number;
}

export function* openArticles(catalog: Catalog, language: string): Generator<string> {
  const sql = `SELECT title FROM wanted_titles WHERE language = :language AND title > :after AND is_article
    AND NOT EXISTS (SELECT 1 FROM facts WHERE kind = 'article' AND key = language || ':' || title)
      ORDER BY title LIMIT 2000`;
  for (const { title } of catalog.pages<{ title: string }>(sql, "title", "", { language })) yield title;
}

/** Drops the facts of a language that was declared not to be prepared. */
export function deleteArticlesOf(catalog: Catalog, language: string): void {
  catalog.run(
    "DELETE FROM facts WHERE kind = 'article' AND key > ? AND key < ?",
    `${language}:`,
    `${language};`,
  );
}

/** The two tables of things that are looked for in rounds, and the column that names a thing. */
const WANTED = { wanted_titles: "title", langlinks: "pageid" } as const;

export type WantedTable = keyof typeof WANTED;

/** The round in which something was or is looked for; null before that; undefined if it is not wanted. */
export function roundOf(
  catalog: Catalog,
  table: WantedTable,
  language: string,
  thing: string | number,
): number | null | undefined {
  return catalog.value(
    `SELECT round FROM ${table} WHERE language = ? AND ${WANTED[table]} = ?`,
    language,
    thing,
  );
}

export function hasWantedAfter(
  catalog: Catalog,
  table: WantedTable,
  language: string,
  roundsDone: number,
): boolean {
  return (
    catalog.value(
      `SELECT 1 FROM ${table} WHERE language = ? AND (round IS NULL OR round > ?)`,
      language,
      roundsDone,
    ) !== undefined
  );
}

/** What a round looks for. That is fixed when it opens, so that a resumed scan looks for the same. */
export function* openRound<Thing>(
  catalog: Catalog,
  table: WantedTable,
  language: string,
  round: number,
  isNew: boolean,
): Generator<Thing> {
  if (isNew)
    catalog.run(`UPDATE ${table} SET round = ? WHERE language = ? AND round IS NULL`, round, language);
  const sql = `SELECT ${WANTED[table]} AS thing FROM ${table} WHERE language = ? AND round = ?`;
  for (const { thing } of catalog.iterate<{ thing: Thing }>(sql, language, round)) yield thing;
}

/** For an API, which has no rounds: the things that it has not answered. They may be marked meanwhile. */
export function* unreadThings<Thing>(
  catalog: Catalog,
  table: WantedTable,
  language: string,
): Generator<Thing> {
  const sql = `SELECT ${WANTED[table]} AS thing FROM ${table}
    WHERE language = :language AND thing > :after AND round IS NULL ORDER BY thing LIMIT 500`;
  const start = table === "langlinks" ? 0 : "";
  for (const { thing } of catalog.pages<{ thing: Thing }>(sql, "thing", start, { language })) yield thing;
}

export function countUnread(catalog: Catalog, table: WantedTable, language: string): number {
  return catalog.value(
    `SELECT count(*) FROM ${table} WHERE language = ? AND round IS NULL`,
    language,
  ) as number;
}

export function markRead(
  catalog: Catalog,
  table: WantedTable,
  language: string,
  thing: string | number,
): void {
  catalog.run(`UPDATE ${table} SET round = 1 WHERE language = ? AND ${WANTED[table]} = ?`, language, thing);
}

/** A page that was found through a redirect need not be looked for again under its own title. */
export function markFoundTitles(catalog: Catalog, language: string, round: number): void {
  catalog.run(
    `INSERT INTO wanted_titles (language, title, round, is_article) SELECT language, title, ?, 0 FROM pages
     WHERE language = ? AND reason IS NULL
     ON CONFLICT DO UPDATE SET round = excluded.round WHERE round IS NULL`,
    ...[round, language],
  );
}

/**
 * A usable record beats a faulty one, then the highest revision wins. That a page has become a redirect is no
 * fault.
 */
export function putPage(
  catalog: Catalog,
  language: string,
  { details, redirects = [], ...page }: PageRow,
  names: string[],
): void {
  const isKept = catalog.run(
    `INSERT INTO pages (language, pageid, revision, title, qid, reason, detail, article)
     VALUES (:language, :pageid, :revision, :title, :qid, :reason, :detail, :article)
     ON CONFLICT DO UPDATE SET revision = :revision, title = :title, qid = :qid, reason = :reason,
       detail = :detail, article = :article
     WHERE (coalesce(:reason = 'redirect_stub', 1), :revision, :reason IS NULL) >
       (coalesce(reason = 'redirect_stub', 1), revision, reason IS NULL)`,
    { language, ...page },
  );
  if (isKept && details) {
    putPageDetails(catalog, details);
    putRedirectsTo(catalog, details, redirects);
  }
  for (const name of names)
    catalog.run("INSERT OR IGNORE INTO page_names VALUES (?, ?, ?)", language, name, page.pageid);
}

const PAGE_COLUMNS = `pageid, revision, title, qid, reason, detail,
  coalesce(article, (SELECT body FROM facts WHERE kind = 'article' AND key = fact)) AS article`;

/** The page of that title or, failing that, the one that it redirects to. */
export function pageNamed(catalog: Catalog, language: string, name: string): PageRow | undefined {
  return catalog.get(
    `SELECT ${PAGE_COLUMNS} FROM page_names JOIN pages USING (language, pageid)
     WHERE language = ? AND name = ?
     ORDER BY reason IS 'redirect_stub', title <> name, reason IS NOT NULL, revision DESC, pageid LIMIT 1`,
    ...[language, name],
  );
}

export function pageWithId(catalog: Catalog, language: string, pageid: number): PageRow | undefined {
  return catalog.get(`SELECT ${PAGE_COLUMNS} FROM pages WHERE language = ? AND pageid = ?`, language, pageid);
}

export function countPages(catalog: Catalog, language: string): number {
  return catalog.value("SELECT count(*) FROM pages WHERE language = ?", language) as number;
}

/** The subjects' items that have an article in a language. */
export function countSitelinked(catalog: Catalog, language: string): number {
  const sql = "SELECT count(*) FROM places CROSS JOIN items USING (id) WHERE instr(articles, ?)";
  return catalog.value(sql, `"${language}:`) as number;
}

/** Leads are most of a catalog, so one that has become a fact is not kept twice. */
export function replaceByFact(catalog: Catalog, language: string, pageid: number, key: string): void {
  catalog.run(
    "UPDATE pages SET article = NULL, fact = ? WHERE language = ? AND pageid = ?",
    key,
    language,
    pageid,
  );
}

export function deletePages(catalog: Catalog, language: string): void {
  for (const table of ["pages", "page_names", "page_details", "page_texts"])
    catalog.run(`DELETE FROM ${table} WHERE language = ?`, language);
  catalog.run("UPDATE wanted_titles SET round = NULL WHERE language = ?", language);
}

export type Langlinks = Record<string, string>;

export function wantLanglinks(catalog: Catalog, language: string, pageid: number): void {
  catalog.run(
    "INSERT OR IGNORE INTO langlinks (language, pageid, titles) VALUES (?, ?, '{}')",
    language,
    pageid,
  );
}

export function putLanglink(
  catalog: Catalog,
  language: string,
  pageid: number,
  other: string,
  title: string,
): void {
  catalog.run(
    "UPDATE langlinks SET titles = json_set(titles, ?, ?) WHERE language = ? AND pageid = ?",
    `$."${other}"`,
    title,
    language,
    pageid,
  );
}

export function langlinksOf(catalog: Catalog, language: string, pageid: number): Langlinks {
  return JSON.parse(
    catalog.value<string>(
      "SELECT titles FROM langlinks WHERE language = ? AND pageid = ?",
      language,
      pageid,
    ) ?? "{}",
  );
}

export function deleteLanglinks(catalog: Catalog, language: string): void {
  catalog.run("DELETE FROM langlinks WHERE language = ?", language);
}

/** Whether a tag leads to the identity that only articles could resolve. */
export function isFoundByArticles(catalog: Catalog, identity: string): boolean {
  return (
    catalog.value("SELECT 1 FROM links WHERE identity = ? AND step = 'articles'", identity) !== undefined
  );
}
