import type { ReaderFactory } from "../../dumps/records.js";
import type { XmlPage } from "../../dumps/xml-pages.js";
import { hasColumn } from "../../migrations/tables.js";
import { compress } from "../../system/zstd.js";
import { isChosen } from "../pages/namespace-choice.js";
import {
  type PageBatch,
  type PageParams,
  pageReader,
  redirectOf,
  type Staged,
} from "../pages/page-reader.js";
import { Wiki } from "../wikitext/wiki.js";
import { PageRows } from "./page-rows.js";
import { RowWriter } from "./row-writer.js";
import { SKIPPED, type TableName } from "./schema.js";
import { forEachTable, stagingFile } from "./staging.js";

const ZSTD_LEVEL = 1;

interface Tools {
  wiki: Wiki;
  rows: Record<TableName | typeof SKIPPED, RowWriter>;
  pageRows: PageRows;
}

/**
 * What finished readers leave to the next ones of their scan. New buffers for every batch would keep the
 * garbage collector busy.
 */
const spareTools = new WeakMap<PageParams, Tools[]>();

function newTools({ site, language, ownWords, version }: PageParams): Tools {
  const wiki = new Wiki(site, language, ownWords);
  const rows = { ...forEachTable(() => new RowWriter()), [SKIPPED]: new RowWriter() };
  return { wiki, rows, pageRows: new PageRows(rows, wiki, hasColumn(version, "holes")) };
}

export const createReader: ReaderFactory<PageParams, PageBatch> = (params) => {
  const spare = spareTools.get(params) ?? [];
  spareTools.set(params, spare);
  const tools = spare.pop() ?? newTools(params);
  const { wiki, rows, pageRows } = tools;
  const writers = Object.values(rows);

  /** A page gives all of its rows or none. */
  function writeWhole(write: () => void): void {
    try {
      write();
    } catch (error) {
      for (const writer of writers) writer.dropPage();
      throw error;
    }
    for (const writer of writers) writer.keepPage();
  }

  function skips(page: XmlPage): boolean {
    const { id, title, namespace } = page;
    // A page without a proper id goes on to its failure row.
    if (isChosen(params.namespaces, namespace) || !Number.isSafeInteger(id)) return false;
    writeWhole(() => rows[SKIPPED].integer(id).text(title).text(redirectOf(page, wiki)?.title).end());
    return true;
  }

  async function finish(): Promise<Staged> {
    const bytes: Staged["bytes"] = {};
    const names = Object.keys(rows) as (keyof typeof rows)[];
    const filled = names.filter((table) => rows[table].count > 0);
    await Promise.all(
      filled.map(async (table) => {
        bytes[stagingFile(table)] = await compress(rows[table].bytes(), ZSTD_LEVEL);
      }),
    );
    const counts = Object.fromEntries(names.map((name) => [name, rows[name].count]));
    for (const writer of writers) writer.clear();
    spare.push(tools);
    return { bytes, counts };
  }

  return pageReader(params.site, wiki, (page) => writeWhole(() => pageRows.add(page)), finish, skips);
};
