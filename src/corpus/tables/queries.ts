import type { DuckDBConnection } from "@duckdb/node-api";
import type { TableName } from "./schema.js";
import { stagedRows } from "./staging.js";

/** The tables whose queries need `resolveTitles` first. */
export const JOINED_TABLES: readonly TableName[] = ["wkp_wiki_link", "wkp_redirect"];

/** Each round doubles the length of the chains that are followed, to 64. */
const ROUNDS = 6;

/** Makes the table `titles`: for every title of the dump, the title that it leads to and that page's id, if it exists. */
export async function resolveTitles(connection: DuckDBConnection, work: string): Promise<void> {
  // Parts that overlap can hold a title twice, which must not double the links to it.
  await connection.run(`CREATE TABLE pages AS SELECT title, max(id) AS id FROM (${stagedRows(work, "wkp_page")}) GROUP BY title`);
  await connection.run(`CREATE TABLE hops AS SELECT title, max(target) AS target
    FROM (${stagedRows(work, "wkp_redirect")}) ANTI JOIN pages USING (title) GROUP BY title`);
  for (let round = 0; round < ROUNDS; round++) {
    const { rowsChanged } = await connection.run(`UPDATE hops SET target = next.target FROM hops next
      WHERE hops.target = next.title AND next.target <> next.title`);
    if (rowsChanged === 0) break;
  }
  // A redirect that still leads to a redirect runs in a circle. It stays its own destination.
  await connection.run(`CREATE TABLE titles AS
    SELECT title, NULL::VARCHAR AS destination, id FROM pages
    UNION ALL
    SELECT hops.title, CASE WHEN hops.target NOT IN (SELECT title FROM hops) THEN hops.target END, pages.id
    FROM hops LEFT JOIN pages ON pages.title = hops.target;
    DROP TABLE pages; DROP TABLE hops`);
}

/** The query that gives a table's rows, in the order of the dump. */
export function tableQuery(work: string, table: TableName): string {
  const staged = stagedRows(work, table);
  if (!JOINED_TABLES.includes(table)) return staged;
  const numbered = `(SELECT *, row_number() OVER () AS position FROM (${staged})) staged`;
  if (table === "wkp_redirect") {
    return `SELECT titles.id AS target_page_id, staged.id AS redirect_page_id, staged.title AS redirect_title
      FROM ${numbered} LEFT JOIN titles ON titles.title = staged.target ORDER BY position`;
  }
  return `SELECT parent_page_id, parent_revision_id, parent_header_id, element_id, coalesce(destination, target) AS destination,
      id AS destination_page_id, wiki_name_space, link_text, page_bookmark, id IS NOT NULL AS page_exists
    FROM ${numbered} LEFT JOIN titles ON titles.title = staged.target ORDER BY position`;
}
