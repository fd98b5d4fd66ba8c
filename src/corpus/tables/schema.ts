import { hasColumn } from "../../migrations/tables.js";

/** Column names and their DuckDB types, in order. */
export type Columns = Record<string, "BIGINT" | "INTEGER" | "VARCHAR" | "BOOLEAN" | "TIMESTAMPTZ">;

const PAGE = { parent_page_id: "BIGINT", parent_revision_id: "BIGINT" } as const;
const ELEMENT = { ...PAGE, parent_header_id: "INTEGER", element_id: "INTEGER" } as const;
const COUNTS = {
  text_length: "INTEGER",
  wiki_link_count: "INTEGER",
  template_count: "INTEGER",
  cleanup_template_count: "INTEGER",
} as const;

/** The ten tables. docs/data-dictionary.md says what each column means. */
export const TABLES = {
  wkp_page: {
    id: "BIGINT",
    title: "VARCHAR",
    entity: "VARCHAR",
    sense: "VARCHAR",
    name_space_num: "INTEGER",
    name_space_text: "VARCHAR",
    page_type: "VARCHAR",
    revision_id: "BIGINT",
    revision_date: "TIMESTAMPTZ",
    ...COUNTS,
    wikidata_id: "VARCHAR",
  },
  wkp_redirect: { target_page_id: "BIGINT", redirect_page_id: "BIGINT", redirect_title: "VARCHAR" },
  wkp_header: {
    ...PAGE,
    header_id: "INTEGER",
    title: "VARCHAR",
    header_level: "INTEGER",
    is_ancillary: "BOOLEAN",
    ...COUNTS,
  },
  wkp_text: {
    ...PAGE,
    parent_header_id: "INTEGER",
    text: "VARCHAR",
    text_length: "INTEGER",
    holes: "INTEGER",
  },
  wkp_wiki_link: {
    ...ELEMENT,
    destination: "VARCHAR",
    destination_page_id: "BIGINT",
    wiki_name_space: "VARCHAR",
    link_text: "VARCHAR",
    page_bookmark: "VARCHAR",
    page_exists: "BOOLEAN",
  },
  wkp_external_link: {
    ...ELEMENT,
    destination: "VARCHAR",
    link_text: "VARCHAR",
    domain: "VARCHAR",
    page_bookmark: "VARCHAR",
  },
  wkp_template: { ...ELEMENT, template_type: "VARCHAR", is_info_box: "BOOLEAN" },
  wkp_template_param: { ...ELEMENT, param_name: "VARCHAR", param_value: "VARCHAR" },
  wkp_table: { ...ELEMENT, tableHtmlType: "VARCHAR", caption: "VARCHAR", html: "VARCHAR" },
  wkp_tag: { ...ELEMENT, tag: "VARCHAR", tag_value: "VARCHAR" },
} satisfies Record<string, Columns>;

/**
 * Of the staged rows and of the output, which has it in Parquet's metadata and as SQLite's `user_version`. A
 * job keeps the version that it began with, so that its rows all have the same columns.
 */
export const TABLES_VERSION: number = 2;

export function columnsIn(version: number, columns: Columns): [string, Columns[string]][] {
  return Object.entries(columns).filter(([name]) => hasColumn(version, name));
}

export type TableName = keyof typeof TABLES;

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

/** The pages outside the chosen namespaces. They get no rows, but links still find them. */
export const SKIPPED = "skipped_pages" as const;

/** The Wikidata ids from --page-props. */
export const ITEMS = "page_items" as const;

export type StagedName = TableName | typeof SKIPPED | typeof ITEMS;

const { wikidata_id, ...stagedPage } = TABLES.wkp_page;

/** What the scan stages for each table. Three lack the columns that need the whole dump. */
export const STAGED: Record<StagedName, Columns> = {
  ...TABLES,
  wkp_page: stagedPage,
  [ITEMS]: { page_id: "BIGINT", wikidata_id },
  [SKIPPED]: { id: "BIGINT", title: "VARCHAR", target: "VARCHAR" },
  wkp_redirect: { id: "BIGINT", title: "VARCHAR", target: "VARCHAR" },
  wkp_wiki_link: {
    ...ELEMENT,
    target: "VARCHAR",
    wiki_name_space: "VARCHAR",
    link_text: "VARCHAR",
    page_bookmark: "VARCHAR",
  },
};
