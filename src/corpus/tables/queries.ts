import type { DuckDBConnection } from "@duckdb/node-api";
import { hasColumn } from "../../migrations/tables.js";
import { InputError } from "../../system/errors.js";
import { ITEMS, SKIPPED, type TableName } from "./schema.js";
import { stagedRows } from "./staging.js";

/** The tables whose queries need `resolveTitles` first. */
export const JOINED_TABLES: readonly TableName[] = ["wkp_wiki_link", "wkp_redirect"];

/** Each round doubles the length of the chains that are followed, to 64. */
const ROUNDS = 6;
/** The rows that are sorted at a time. */
const SORT_SLICE = 2 ** 20;

/** Parts that overlap would give every row of their common pages twice. */
export async function refuseOverlap(connection: DuckDBConnection, work: string): Promise<void> {
  const repeated = await connection.runAndReadAll(`SELECT id FROM (${stagedRows(work, "wkp_page")})
    GROUP BY id, revision_id, hash(title) HAVING count(*) > 1 ORDER BY id LIMIT 1`);
  const [row] = repeated.getRows();
  if (!row) return;
  throw new InputError(
    `The page with the id ${row[0]} appears twice, so the parts of the dump overlap. ` +
      "Give either the whole dump or its parts, and add --restart.",
  );
}

/**
 * Makes the table `titles`: for every title of the dump, the title that it leads to and that page's id, if it
 * exists.
 */
export async function resolveTitles(
  connection: DuckDBConnection,
  work: string,
  hasSkipped: boolean,
): Promise<void> {
  const rowsOf = (table: TableName, columns: string, kind: string): string => {
    const skipped = `UNION ALL SELECT ${columns} FROM (${stagedRows(work, SKIPPED)}) WHERE ${kind}`;
    return `SELECT ${columns} FROM (${stagedRows(work, table)}) ${hasSkipped ? skipped : ""}`;
  };
  const pages = rowsOf("wkp_page", "title, id", "target IS NULL");
  const redirects = rowsOf("wkp_redirect", "title, target", "target IS NOT NULL");
  // A page that was moved during the dump can leave a title there twice, which must not double the links to it.
  await connection.run(`CREATE TABLE titles AS
    SELECT title, NULL::VARCHAR AS destination, max(id) AS id FROM (${pages}) GROUP BY title`);
  await connection.run(`CREATE TABLE hops AS SELECT title, max(target) AS target
    FROM (${redirects}) ANTI JOIN titles USING (title) GROUP BY title`);
  // Few redirects lead to another one, and only those are followed in rounds.
  await connection.run(`CREATE TABLE chains AS
    SELECT hops.title, hops.target FROM hops SEMI JOIN hops next ON hops.target = next.title`);
  await connection.run(`INSERT INTO chains SELECT title, target FROM hops
    WHERE title IN (SELECT target FROM chains EXCEPT SELECT title FROM chains)`);
  for (let round = 0; round < ROUNDS; round++) {
    const { rowsChanged } = await connection.run(`UPDATE chains SET target = next.target FROM chains next
      WHERE chains.target = next.title AND next.target <> next.title`);
    if (rowsChanged === 0) break;
  }
  // A redirect that still leads to a redirect runs in a circle. It stays its own destination.
  await connection.run("UPDATE chains SET target = NULL WHERE target IN (SELECT title FROM chains)");
  await connection.run(`INSERT INTO titles SELECT ends.title, ends.target, titles.id
    FROM (FROM hops ANTI JOIN chains USING (title) UNION ALL FROM chains) ends
    LEFT JOIN titles ON titles.title = ends.target;
    DROP TABLE hops; DROP TABLE chains`);
}

const JOINED_COLUMNS: Partial<Record<TableName, string>> = {
  wkp_redirect: "titles.id AS target_page_id, staged.id AS redirect_page_id, staged.title AS redirect_title",
  wkp_wiki_link: `parent_page_id, parent_revision_id, parent_header_id, element_id,
    coalesce(destination, target) AS destination, id AS destination_page_id,
    wiki_name_space, link_text, page_bookmark, id IS NOT NULL AS page_exists`,
};

/** What the scans have left in the staging folder. */
export interface Staging {
  version: number;
  /** The number of Wikidata ids, if --page-props was given. */
  items?: number;
}

/** Does a table's join, if it has one, and returns the query that gives its rows in the order of the dump. */
export async function prepareTable(
  connection: DuckDBConnection,
  work: string,
  table: TableName,
  { version, items }: Staging,
): Promise<string> {
  const staged = stagedRows(work, table, version);
  if (JOINED_TABLES.includes(table))
    return joined(connection, staged, `${JOINED_COLUMNS[table]}`, "titles ON titles.title = staged.target");
  if (table !== "wkp_page" || !hasColumn(version, "wikidata_id")) return staged;
  if (items === undefined) return `SELECT *, NULL::VARCHAR AS wikidata_id FROM (${staged})`;
  const ids = `SELECT page_id, max(wikidata_id) AS wikidata_id FROM (${stagedRows(work, ITEMS)}) GROUP BY ALL`;
  return joined(connection, staged, "staged.* EXCLUDE (position), wikidata_id", `(${ids}) ON page_id = id`);
}

/** How many Wikidata ids the staging folder holds, and how many of them belong to a page. */
export async function countItems(
  connection: DuckDBConnection,
  work: string,
): Promise<{ staged: number; used: number }> {
  const counts = await connection.runAndReadAll(`SELECT count(*), count(id)
    FROM (${stagedRows(work, ITEMS)}) LEFT JOIN (SELECT id FROM (${stagedRows(work, "wkp_page")})) ON page_id = id`);
  const [staged, used] = counts.getRows()[0].map(Number);
  return { staged, used };
}

/** A left join that keeps the order of the staged rows. */
async function joined(
  connection: DuckDBConnection,
  staged: string,
  columns: string,
  right: string,
): Promise<string> {
  // DuckDB cannot tell the size of a compressed file, and might hash the links in place of the titles. This
  // way it hashes the right side.
  await connection.run("SET disabled_optimizers = 'join_order,build_side_probe_side'");
  await connection.run(`DROP TABLE IF EXISTS ordered;
    CREATE TABLE joined AS SELECT position, ${columns}
    FROM (SELECT *, row_number() OVER () AS position FROM (${staged})) staged
    LEFT JOIN ${right}`);
  // A join that spills gives several rising runs, so a slice is found without reading the rest. One sort of
  // everything would need memory in proportion to the dump.
  const rows = "SELECT * EXCLUDE (position) FROM joined";
  await connection.run(`CREATE TABLE ordered AS ${rows} LIMIT 0`);
  for (let done = 0, added = SORT_SLICE; added === SORT_SLICE; done += added) {
    const slice = `position BETWEEN ${done + 1} AND ${done + SORT_SLICE}`;
    added = (await connection.run(`INSERT INTO ordered ${rows} WHERE ${slice} ORDER BY position`))
      .rowsChanged;
  }
  await connection.run("DROP TABLE joined");
  return "SELECT * FROM ordered";
}
