import { InputError } from "../../system/errors.js";
import type { StepContext } from "../../work/context.js";
import { type GraphDumps, loadTable, type TableDump } from "./dumps.js";
import { buildIdMap, type IdMap, inSlices, lookUp, NONE, sharedUint32s } from "./id-map.js";
import { indexPages, isRedirect, numberOf, type PageTable } from "./page-table.js";
import type { LinkEnds } from "./reader.js";
import { bucketBitsFor } from "./runs.js";

const UNSEEN = -2;

/** The pages that are not redirects are the articles, numbered in the dump's order. */
export interface Articles {
  count: number;
  pages: PageTable;
  /** The article that a page is, or that it leads to, or NONE. */
  articleOfRow: Int32Array;
  rowById: IdMap;
}

/** Reads the tables `page` and `redirect`. */
export async function readArticles(context: StepContext, dumps: GraphDumps): Promise<Articles> {
  const pages = await indexPages(context, await loadTable(context, dumps.page, { read: "pages" }));
  const rows = pages.starts.length;
  const rowById = await buildIdMap(context, {
    count: rows,
    id: (row) => numberOf(pages, row, "id"),
    value: (row) => row,
    onRepeat(id) {
      dumps.page.input.markDamaged();
      throw new InputError(`${dumps.page.dump.path} has page ${id} twice. Give one dump of one wiki.`);
    },
  });
  const redirects = await readTargets(context, dumps.redirect, "rd", pages);
  const nextRow = new Int32Array(rows).fill(NONE);
  await inSlices(context, redirects.length / 2, (from, to) => {
    for (let redirect = from; redirect < to; redirect++) {
      const row = lookUp(rowById, redirects[2 * redirect]);
      if (row !== NONE) nextRow[row] = redirects[2 * redirect + 1];
    }
  });
  const articleOfRow = new Int32Array(sharedUint32s(rows).buffer);
  let count = 0;
  for (let row = 0; row < rows; row++) articleOfRow[row] = isRedirect(pages, row) ? UNSEEN : count++;
  await inSlices(context, rows, (from, to) => {
    for (let row = from; row < to; row++) followRedirects(row, nextRow, articleOfRow);
  });
  return { count, pages, articleOfRow, rowById };
}

/**
 * Settles every redirect on the chain from a row, so each is walked twice at most, however long the chains
 * are.
 */
function followRedirects(first: number, nextRow: Int32Array, articleOfRow: Int32Array): void {
  let [end, length] = [first, 0];
  // A circle comes back to a row that this loop has set to NONE.
  for (; end !== NONE && articleOfRow[end] === UNSEEN; end = nextRow[end], length++) articleOfRow[end] = NONE;
  const article = end === NONE ? NONE : articleOfRow[end];
  for (let row = first; length > 0; row = nextRow[row], length--) articleOfRow[row] = article;
}

/** Reads `linktarget` if `pagelinks` refers to it. It uses up `rowById`, whose memory then holds articles. */
export async function readLinkEnds(
  context: StepContext,
  dumps: GraphDumps,
  articles: Articles,
): Promise<LinkEnds> {
  const { pages, articleOfRow, rowById: byPageId } = articles;
  for (const values of [byPageId.dense, byPageId.farValues]) {
    await inSlices(context, values.length, (from, to) => {
      for (let at = from; at < to; at++) if (values[at] !== 0) values[at] = articleOfRow[values[at] - 1] + 1;
    });
  }
  const ends = { pages, articleOfRow, byPageId, bucketBits: bucketBitsFor(articles.count) };
  if (!dumps.linktarget) return ends;
  if (!dumps.pagelinks.header.columns.includes("pl_target_id")) {
    context.report.warn(
      `${dumps.linktarget.dump.path} is not read: this pagelinks table names its targets by title.`,
    );
    return ends;
  }
  const targets = await readTargets(context, dumps.linktarget, "lt", pages);
  const byTargetId = await buildIdMap(context, {
    count: targets.length / 2,
    id: (target) => targets[2 * target],
    value: (target) => articleOfRow[targets[2 * target + 1]],
  });
  return { ...ends, byTargetId };
}

/** Pairs of an id and the row of the page that it names. */
async function readTargets(
  context: StepContext,
  table: TableDump,
  prefix: "rd" | "lt",
  pages: PageTable,
): Promise<Float64Array> {
  return new Float64Array((await loadTable(context, table, { read: "targets", prefix, pages })).buffer);
}
