import { InputError } from "../system/errors.js";
import { cutShort, type Dump } from "./dump.js";
import { afterValue } from "./json-scan.js";
import { readHead } from "./stream.js";

const [TAB, RETURN, NEWLINE, SPACE, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT] = Buffer.from("\t\r\n ,[]{");
const BOM = Buffer.from("\ufeff");

/** What a reader has seen of a JSON dump's frame. The tallies of a scan's results add up. */
export interface LineTally {
  /** Opening brackets of a top-level array, less the closing ones. */
  openArrays: number;
  /** Whether the last line ends as no whole dump does. */
  breaksOff: boolean;
  records: number;
  /**
   * Lines that could not be read and do not even say whose record they are. While there is one, nothing can
   * be called missing.
   */
  anonymous: number;
}

export function emptyTally(): LineTally {
  return { openArrays: 0, breaksOff: false, records: 0, anonymous: 0 };
}

export function addTally(total: LineTally, part: LineTally): void {
  total.openArrays += part.openArrays;
  total.breaksOff ||= part.breaksOff;
  total.records += part.records;
  total.anonymous += part.anonymous;
}

/** Visits each line's record, without the brackets, commas and white space of an array around it. */
export function eachRecord(
  lines: Buffer,
  tally: LineTally,
  visit: (start: number, end: number) => void,
): void {
  const hasZeros = lines.includes(0);
  for (let next = 0; next < lines.length; ) {
    const newline = lines.indexOf(NEWLINE, next);
    let start =
      lines[next] === BOM[0] && BOM.equals(lines.subarray(next, next + BOM.length))
        ? next + BOM.length
        : next;
    let end = newline < 0 ? lines.length : newline;
    next = end + 1;
    const trim = (): void => {
      while (start < end && isFiller(lines[start])) start++;
      while (start < end && isFiller(lines[end - 1])) end--;
    };
    trim();
    if (
      start < end &&
      lines[start] === OPEN_ARRAY &&
      /^\[\s*([{\]]|$)/.test(lines.toString("latin1", start, Math.min(end, start + 100)))
    ) {
      tally.openArrays++;
      start++;
    }
    if (start < end && lines[end - 1] === CLOSE_ARRAY && holdsWholeObjects(lines.subarray(start, end - 1))) {
      tally.openArrays--;
      end--;
    }
    trim();
    if (start === end) continue;
    if (newline < 0 && !holdsWholeObjects(lines.subarray(start, end))) tally.breaksOff = true;
    const { anonymous } = tally;
    visit(start, end);
    // Any records may have stood where the zeros are, as in a download that was not filled in.
    if (hasZeros && lines.subarray(start, end).includes(0)) tally.anonymous = anonymous + 1;
  }
}

/** What may stand around records. Other control bytes may not: a stretch of zeros is lost data. */
export function isFiller(byte: number): boolean {
  return byte === SPACE || byte === COMMA || byte === RETURN || byte === TAB;
}

function holdsWholeObjects(stretch: Buffer): boolean {
  for (let at = 0; at < stretch.length; ) {
    at = stretch[at] === OPEN_OBJECT ? afterValue(stretch, at) : isFiller(stretch[at]) ? at + 1 : -1;
    if (at < 0) return false;
  }
  return true;
}

export type JsonDumpKind = "a Wikidata JSON dump" | "an Enterprise HTML snapshot";

/** Refuses a dump whose first bytes show that it is another kind. */
export async function checkJsonDump(dump: Dump, expected: JsonDumpKind): Promise<void> {
  const head = new TextDecoder().decode(await readHead(dump, 4096));
  let seems: string = expected;
  if (/^[\s[]*\{\s*("id"\s*:\s*"[QP]\d+"|"type"\s*:\s*"(item|property)")/.test(head))
    seems = "a Wikidata JSON dump";
  else if (/^[\s[]*\{\s*"type"\s*:\s*"(lexeme|mediainfo)"/.test(head) && !head.includes('"type":"item"'))
    seems = "a dump of lexemes or media";
  else if (/^[\s[]*\{\s*"name"\s*:/.test(head)) seems = "an Enterprise HTML snapshot";
  else if (/^\s*(--|\/\*|CREATE TABLE|DROP TABLE)/.test(head)) seems = "an SQL dump";
  else if (/^\s*</.test(head)) seems = "XML or RDF";
  else if (!/^\s*$|^\s*[[{]|\n\{/.test(head)) seems = "something other than JSON";
  if (seems !== expected) throw new InputError(`${dump.path} seems to be ${seems}. Give ${expected} here.`);
}

const MOST_LINES_BEFORE_A_RECORD = 1000;

/** Call it as results come, and with `isWhole` at the end. */
export function checkTally(dump: Dump, tally: LineTally, expected: JsonDumpKind, isWhole: boolean): void {
  if (tally.records === 0 && tally.anonymous > (isWhole ? 0 : MOST_LINES_BEFORE_A_RECORD)) {
    throw new InputError(
      `${dump.path}: no line is a record of ${expected}. Give a file with one record on each line.`,
    );
  }
  if (isWhole && tally.openArrays > 0) throw cutShort(dump, "the array is not closed by ]");
  if (isWhole && tally.breaksOff) throw cutShort(dump, "its last record breaks off");
  if (isWhole && tally.openArrays < 0)
    throw new InputError(`${dump.path} closes an array that it never opened. Give the whole dump.`);
}
