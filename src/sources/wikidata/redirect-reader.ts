import type { ReaderFactory } from "../../dumps/records.js";
import { type SqlRow, SqlRows } from "../../dumps/sql-rows.js";
import { MAX_ITEM } from "../../model/qid.js";
import { Uint32List } from "../../system/bytes.js";
import { hasNumber, type NumberSet } from "../../system/number-set.js";

export const REDIRECT_TABLE = { name: "redirect", columns: ["rd_from", "rd_namespace", "rd_title"] };
export const PAGE_TABLE = { name: "page", columns: ["page_id", "page_namespace", "page_title"] };

/** So many rows of each batch date the table. */
const DATED_ROWS = 100;
const [LETTER_Q, ZERO] = Buffer.from("Q0");
const TITLE = new Uint8Array(`Q${MAX_ITEM}`.length);

/** Both tables are read for rows that tie a page id to an item: a redirect's target, or the page's title. */
export interface PageItemScan {
  columns: string[];
  table: typeof PAGE_TABLE;
  /** For the page table: the pages that are redirects. */
  pages?: NumberSet;
}

export interface PageItems {
  /** A page id, an item, a page id, an item and so on. */
  pairs: Uint32Array;
  /** Of the page table: the items for which the redirect table has no target. */
  items: Uint32Array;
  /** The latest time that the rows or the closing comment tell, as `20261201120000`, or "". */
  time: string;
  hasEnded: boolean;
}

/** `itemNumber` on bytes, since it is asked of every page. */
function itemIn(row: SqlRow, column: number): number | undefined {
  const length = row.copy(column, TITLE);
  const startsRight = TITLE[0] === LETTER_Q && TITLE[1] !== ZERO;
  if (length < 2 || length > TITLE.length || !startsRight) return undefined;
  let item = 0;
  for (let at = 1; at < length; at++) {
    const digit = TITLE[at] - ZERO;
    if (digit < 0 || digit > 9) return undefined;
    item = item * 10 + digit;
  }
  return item <= MAX_ITEM ? item : undefined;
}

function completionTime(lines: Buffer): string {
  const end = lines.toString("latin1", Math.max(0, lines.length - 100));
  const [, ...parts] = /-- Dump completed on (\d{4})-(\d\d)-(\d\d) +(\d+):(\d\d):(\d\d)/.exec(end) ?? [];
  return parts.map((part) => part.padStart(2, "0")).join("");
}

export const createReader: ReaderFactory<PageItemScan, PageItems> = ({ columns, table, pages }) => {
  const [id, namespace, title] = table.columns.map((name) => columns.indexOf(name));
  const interwiki = columns.indexOf("rd_interwiki");
  const touched = columns.indexOf("page_touched");
  const rows = new SqlRows(columns.length, { name: table.name, columns });
  const pairs = new Uint32List();
  const items = new Uint32List();
  const times = [""];

  function visit(row: SqlRow): void {
    if (touched >= 0 && times.length < DATED_ROWS) times.push(row.text(touched));
    const leavesWiki = interwiki >= 0 && row.copy(interwiki, TITLE) > 0;
    const item = row.integer(namespace) === 0 && !leavesWiki ? itemIn(row, title) : undefined;
    if (item === undefined) return;
    const page = row.integer(id);
    if (!pages || hasNumber(pages, page)) {
      pairs.push(page);
      pairs.push(item);
    } else items.push(item);
  }

  return {
    read(lines) {
      rows.read(lines, visit);
      times[0] ||= completionTime(lines);
    },
    finish() {
      const time =
        times
          .filter((each) => /^\d{14}$/.test(each))
          .sort()
          .at(-1) ?? "";
      return { pairs: pairs.toArray(), items: items.toArray(), time, hasEnded: rows.hasEnded };
    },
  };
};
