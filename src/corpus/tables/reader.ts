import type { ReaderFactory } from "../../dumps/records.js";
import { compress } from "../../system/zstd.js";
import { type Page, type PageBatch, type PageParams, pageReader, type Staged } from "../pages/page-reader.js";
import { Wiki } from "../wikitext/wiki.js";
import { PageRows } from "./page-rows.js";
import { TABLE_NAMES } from "./schema.js";
import { forEachTable, RowBuffer, stagingFile } from "./staging.js";

const ZSTD_LEVEL = 1;

export const createReader: ReaderFactory<PageParams, PageBatch> = ({ site, language }) => {
  const wiki = new Wiki(site, language);
  const rows = forEachTable(() => new RowBuffer());
  const buffers = Object.values(rows);
  const pageRows = new PageRows(rows, wiki);

  function add(page: Page): void {
    try {
      pageRows.add(page);
    } catch (error) {
      for (const buffer of buffers) buffer.dropPage();
      throw error;
    }
    for (const buffer of buffers) buffer.keepPage();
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
