import { type ReaderFactory, RecordError } from "../../dumps/records.js";
import { type SqlRow, SqlRows } from "../../dumps/sql-rows.js";
import type { SqlTable } from "../../dumps/sql-table.js";
import { asBuffer } from "../../system/bytes.js";
import type { Dated } from "../dump-age.js";
import { type IdMap, lookUp, lookUpAll, NONE } from "./id-map.js";
import { LONGEST_TITLE, looseHash, type PageTable, RECORD, rowOfTitle } from "./page-table.js";
import { runOf } from "./runs.js";

/** What turns the two ends of a link into articles. */
export interface LinkEnds {
  byPageId: IdMap;
  /** Absent without a linktarget dump. */
  byTargetId?: IdMap;
  pages: PageTable;
  articleOfRow: Int32Array;
  bucketBits: number;
}

export type Reading =
  | { read: "pages" }
  | { read: "targets"; prefix: "rd" | "lt"; pages: PageTable }
  | ({ read: "links" } & LinkEnds);

export interface ReaderParams {
  table: SqlTable;
  reading: Reading;
}

export interface TableBatch extends Dated {
  /** For the table's side file. */
  bytes: Uint8Array;
  rows: number;
  hasEnded: boolean;
}

interface Collector {
  visit(row: SqlRow): void;
  bytes(): Uint8Array;
  lastChange?(): string | undefined;
}

/** A thread's batches take turns, so they can share these. */
const title = new Uint8Array(LONGEST_TITLE);
const timestamp = new Uint8Array(14);

export const createReader: ReaderFactory<ReaderParams, TableBatch> = ({ table, reading }) => {
  const collector =
    reading.read === "pages"
      ? pageRecords(table)
      : reading.read === "targets"
        ? targets(table, reading)
        : links(table, reading);
  const sql = new SqlRows(table.columns.length, table);
  let rows = 0;
  const visit = (row: SqlRow): void => {
    rows++;
    collector.visit(row);
  };
  return {
    read: (lines) => sql.read(lines, visit),
    finish: () => ({
      bytes: collector.bytes(),
      rows,
      hasEnded: sql.hasEnded,
      lastChange: collector.lastChange?.(),
    }),
  };
};

/** Gives the records of a PageTable. */
function pageRecords({ columns }: SqlTable): Collector {
  const [id, namespace, name, redirect, touched] = ["id", "namespace", "title", "is_redirect", "touched"].map(
    (column) => columns.indexOf(`page_${column}`),
  );
  let records = Buffer.allocUnsafeSlow(2 ** 12);
  let at = 0;
  let lastDay = 0;
  return {
    visit(row) {
      if (row.integer(namespace) !== 0) return;
      if (touched >= 0) lastDay = Math.max(lastDay, dayIn(row, touched));
      const pageId = idIn(row, id, 0xffffffff);
      const length = row.copy(name, title);
      if (length > LONGEST_TITLE)
        throw new RecordError(`the title of page ${pageId} is longer than ${LONGEST_TITLE} bytes`);
      if (at + RECORD.title + length > records.length) records = Buffer.concat([records], 2 * records.length);
      records.writeUInt32LE(pageId, at + RECORD.id);
      records.writeUInt32LE(looseHash(title, length), at + RECORD.looseHash);
      records[at + RECORD.isRedirect] = row.integer(redirect) ? 1 : 0;
      records[at + RECORD.titleLength] = length;
      at += RECORD.title;
      for (let byte = 0; byte < length; byte++) records[at++] = title[byte];
    },
    bytes: () => new Uint8Array(records.subarray(0, at)),
    lastChange: () => /^(20\d\d)(\d\d)(\d\d)$/.exec(String(lastDay))?.slice(1).join("-"),
  };
}

/** The first eight digits of a MediaWiki timestamp, such as 20260101235959, without making a string. */
function dayIn(row: SqlRow, column: number): number {
  if (row.copy(column, timestamp) !== timestamp.length) return 0;
  let day = 0;
  for (let at = 0; at < 8; at++) day = 10 * day + (timestamp[at] & 0x0f);
  return day;
}

/**
 * `redirect` and `linktarget` both give a title for an id. For each that is a page, this gives the id and the
 * page's row, as doubles.
 */
function targets({ columns }: SqlTable, { prefix, pages }: Reading & { read: "targets" }): Collector {
  const names = [prefix === "rd" ? "from" : "id", "namespace", "title", "interwiki"];
  const [id, namespace, name, interwiki] = names.map((column) => columns.indexOf(`${prefix}_${column}`));
  const found: number[] = [];
  return {
    visit(row) {
      if (row.integer(namespace) !== 0 || (interwiki >= 0 && row.copy(interwiki, title) > 0)) return;
      const page = rowOfTitle(pages, title, row.copy(name, title));
      if (page !== NONE) found.push(idIn(row, id), page);
    },
    bytes: () => asBuffer(new Float64Array(found)),
  };
}

/** Gives a run of the links between two articles. */
function links(
  { columns }: SqlTable,
  { byPageId, byTargetId, pages, articleOfRow, bucketBits }: LinkEnds,
): Collector {
  const [from, targetId, namespace, name] = ["from", "target_id", "namespace", "title"].map((column) =>
    columns.indexOf(`pl_${column}`),
  );
  const found = new LinkList(byPageId, name < 0 ? byTargetId : undefined);

  // While a wiki moved from titles to ids, a row had both, or either one.
  function targetOf(row: SqlRow): number {
    const hasId = targetId >= 0 && row.integer(targetId) > 0;
    const article = hasId && byTargetId ? lookUp(byTargetId, idIn(row, targetId)) : NONE;
    if (article !== NONE || row.integer(namespace) !== 0) return article;
    const length = row.copy(name, title);
    if (length === 0 && hasId && !byTargetId) {
      throw new RecordError(
        "a link has only a pl_target_id, so add --linktarget " +
          "with this wiki's linktarget.sql.gz, and --restart",
      );
    }
    const page = rowOfTitle(pages, title, length);
    return page === NONE ? NONE : articleOfRow[page];
  }

  return {
    visit:
      name < 0
        ? (row) => found.add(idIn(row, from), idIn(row, targetId))
        : (row) => found.add(idIn(row, from), targetOf(row)),
    bytes: () => runOf(found.pairs(), bucketBits),
  };
}

function idIn(row: SqlRow, column: number, most = Number.MAX_SAFE_INTEGER): number {
  const id = row.integer(column);
  if (id >= 0 && id <= most && Number.isInteger(id)) return id;
  throw new RecordError(
    `a row has ${JSON.stringify(row.text(column).slice(0, 40))} in place of an id from 0 to ${most}`,
  );
}

const MOST_WAITING = 1024;

/** Collects links as pairs of articles. Their ids wait, to be looked up many at a time. */
class LinkList {
  private readonly sources = new Float64Array(MOST_WAITING);
  private readonly targets = new Float64Array(MOST_WAITING);
  private waiting = 0;
  private numbers = new Uint32Array(2 * MOST_WAITING);
  private length = 0;

  /** Without `byTargetId`, targets are given as articles. */
  constructor(
    private readonly byPageId: IdMap,
    private readonly byTargetId?: IdMap,
  ) {}

  add(pageId: number, target: number): void {
    this.sources[this.waiting] = pageId;
    this.targets[this.waiting] = target;
    if (++this.waiting === MOST_WAITING) this.resolve();
  }

  /** The links whose ends are two articles. */
  pairs(): Uint32Array {
    this.resolve();
    return this.numbers.subarray(0, this.length);
  }

  private resolve(): void {
    const { sources, targets, waiting } = this;
    lookUpAll(this.byPageId, sources, waiting);
    if (this.byTargetId) lookUpAll(this.byTargetId, targets, waiting);
    if (this.length + 2 * waiting > this.numbers.length) {
      const larger = new Uint32Array(4 * this.numbers.length);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    const { numbers } = this;
    let { length } = this;
    for (let at = 0; at < waiting; at++) {
      if (sources[at] === NONE || targets[at] === NONE || sources[at] === targets[at]) continue;
      numbers[length++] = sources[at];
      numbers[length++] = targets[at];
    }
    this.length = length;
    this.waiting = 0;
  }
}
