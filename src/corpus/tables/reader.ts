import type { ReaderFactory } from "../../dumps/records.js";
import { compress } from "../../system/zstd.js";
import { type Page, type PageBatch, type PageParams, pageReader, type Staged } from "../pages/page-reader.js";
import { Wiki } from "../wikitext/wiki.js";
import { PageRows } from "./page-rows.js";
import { RowWriter } from "./row-writer.js";
import { TABLE_NAMES } from "./schema.js";
import { forEachTable, stagingFile } from "./staging.js";

const ZSTD_LEVEL = 1;

export const createReader: ReaderFactory<PageParams, PageBatch> = ({ site, language }) => {
  const wiki = new Wiki(site, language);
  const rows = forEachTable(() => new RowWriter());
  const writers = Object.values(rows);
  const pageRows = new PageRows(rows, wiki);

  function add(page: Page): void {
    try {
      pageRows.add(page);
    } catch (error) {
      for (const writer of writers) writer.dropPage();
      throw error;
    }
    for (const writer of writers) writer.keepPage();
  }

  async function finish(): Promise<Staged> {
    const bytes: Staged["bytes"] = {};
    const filled = TABLE_NAMES.filter((table) => rows[table].count > 0);
    await Promise.all(
      filled.map(async (table) => {
        bytes[stagingFile(table)] = await compress(rows[table].bytes(), ZSTD_LEVEL);
      }),
    );
    return { bytes, counts: forEachTable((table) => rows[table].count) };
  }

  return pageReader(site, wiki, add, finish);
};
