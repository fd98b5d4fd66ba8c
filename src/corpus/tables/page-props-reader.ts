import type { ReaderFactory } from "../../dumps/records.js";
import { SqlRows } from "../../dumps/sql-rows.js";
import type { SqlTable } from "../../dumps/sql-table.js";
import { compress } from "../../system/zstd.js";
import { RowWriter } from "./row-writer.js";

export const PAGE_PROPS: SqlTable = { name: "page_props", columns: ["pp_page", "pp_propname", "pp_value"] };

const ITEM_PROPERTY = "wikibase_item";

export interface ItemBatch {
  /** Staged rows of a page's id and its Wikidata id. */
  bytes: Uint8Array;
  count: number;
  hasEnded: boolean;
}

export const createReader: ReaderFactory<SqlTable, ItemBatch> = (table) => {
  const [page, property, value] = PAGE_PROPS.columns.map((name) => table.columns.indexOf(name));
  const rows = new SqlRows(table.columns.length, table);
  const writer = new RowWriter();
  return {
    read: (lines) =>
      rows.read(lines, (row) => {
        if (row.text(property) !== ITEM_PROPERTY) return;
        // Old dumps have `q42`.
        writer.integer(row.integer(page)).text(row.text(value).toUpperCase()).end();
        writer.keepPage();
      }),
    finish: async () => ({
      bytes: await compress(writer.bytes(), 1),
      count: writer.count,
      hasEnded: rows.hasEnded,
    }),
  };
};
