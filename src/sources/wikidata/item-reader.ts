import type { Span } from "../../dumps/dump.js";
import { JsonCutter, members, WHOLE } from "../../dumps/json-cutter.js";
import { eachRecord, emptyTally, isFiller, type LineTally } from "../../dumps/json-lines.js";
import { standsAt } from "../../dumps/json-scan.js";
import type { Reader, ReaderFactory } from "../../dumps/records.js";
import { itemNumber, MAX_ITEM } from "../../model/qid.js";
import { titleHash } from "../../model/titles.js";
import { hasNumber, type NumberSet, numberSet } from "../../system/number-set.js";
import { type FoundItem, foundItem } from "./found-item.js";
import { FrameWriter } from "./index-frame.js";
import {
  cutItem,
  isSafeToParse,
  KEPT_MEMBERS,
  MAX_KEPT_BYTES,
  type Sitelink,
  sitelinksOf,
  TOO_LARGE,
} from "./item.js";
import { cutSitelinks, hashesOf, parseSitelinks, titleHashes } from "./line-sitelinks.js";

export interface ItemScan {
  items: NumberSet;
  /** The job's supported languages. */
  languages: readonly string[];
  /** Hashes of the sitelinks that tags may name. */
  titles: NumberSet;
  /**
   * Given in pass 1, which also writes the index: a bit for each item that a spilled or wanted one has
   * referred to so far. Threads share it without a lock, since a lost bit only costs a read in pass 2.
   */
  referred?: Uint8Array;
}

export interface ItemResult {
  found: FoundItem[];
  frame: Uint8Array;
  tally: LineTally;
}

/** How every scan of the Wikidata dump reads it. The members of its .gz are about 70 MB. */
export const ITEM_SCAN = {
  reader: new URL(import.meta.url),
  delimiter: "\n",
  longestPiece: 512 * 2 ** 20,
  // V8 would double this after a GB or so, and dead buffers would then wait twice as long to be freed.
  youngHeapMb: 24,
};

/** A bit for each of 268 million items. */
const REFERRED_BYTES = 2 ** 25;

/** For a pass that writes the index, and wants no item. */
export function indexOnly(): ItemScan {
  const none = numberSet([]);
  const referred = new Uint8Array(new SharedArrayBuffer(REFERRED_BYTES));
  return { items: none, titles: none, languages: [], referred };
}

const ITEM_START = Buffer.from('{"type":"item","id":"Q');
const CUT_ITEM_START = Buffer.from('{"id":"Q');
const AFTER_ID = Buffer.from('",');
const STATEMENT_ID_START = Buffer.from('"Q');
const NUMERIC_ID_END = Buffer.from('-id":');
const BRIEF_VALUE_START = Buffer.from('{"numeric');
const [OPEN_OBJECT, CLOSE_OBJECT, DOLLAR, ZERO, NINE] = Buffer.from("{}$09");
const CUTTER = new JsonCutter(MAX_KEPT_BYTES);
const ONLY_ID = members({ id: WHOLE });
const NOT_JSON = "Its line in the Wikidata dump is not JSON, or is nested too deeply.";
/**
 * Nearly every place, locale and class has one of these. A qualifier matches too, which only costs some
 * bytes. Node finds a pattern this short by its first byte, and "P" is rare.
 */
const SPILL_PROPERTIES = ['P131"', 'P279"', 'P625"'].map((key) => Buffer.from(key));
/**
 * In a line that is not JSON: an id among an entity's first plain members, or an entity's usual start further
 * on.
 */
const BROKEN_ID =
  /^\{(?:\s*"\w+"\s*:\s*(?:"[^"]*"|\d+)\s*,){0,8}?\s*"id"\s*:\s*"([A-Z]\d+)"|\{"type":"item","id":"(Q\d+)"/g;

export function wantedSitelinks(sitelinks: Sitelink[], titles: NumberSet): Sitelink[] {
  return sitelinks.filter(([site, title]) => hasNumber(titles, titleHash(site, title)));
}

class ItemReader implements Reader<ItemResult> {
  private readonly found: FoundItem[] = [];
  private readonly tally = emptyTally();
  private readonly frame?: FrameWriter;

  constructor(private readonly scan: ItemScan) {
    if (scan.referred) this.frame = new FrameWriter();
  }

  read(lines: Buffer, span: Span): void {
    eachRecord(lines, this.tally, (start, end) => {
      const line = lines.subarray(start, end);
      // The first line is always checked, so that a dump with many records on a line is not taken for its
      // first.
      const mayPass = this.tally.records > 0 && lines[end - 1] === CLOSE_OBJECT;
      const id = mayPass ? leadingItem(line, ITEM_START) : undefined;
      if (id === undefined || !this.passOver(id, line, span)) this.check(line, span);
    });
  }

  hasRead(item: number): boolean {
    return this.found.some(({ id }) => id === item);
  }

  finish(): ItemResult {
    return { found: this.found, frame: this.frame?.finish() ?? new Uint8Array(), tally: this.tally };
  }

  /** Indexes an item without checking it. Returns false if it may be wanted, or may belong in the spill. */
  private passOver(id: number, line: Buffer, span: Span): boolean {
    if (hasNumber(this.scan.items, id) || holdsSecondItem(id, line)) return false;
    if (this.frame) {
      if (this.belongsInSpill(id, line)) return false;
      const sitelinks = cutSitelinks(line);
      const hashes = sitelinks && titleHashes(sitelinks);
      if (!hashes || this.isNamed(hashes)) return false;
      this.frame.locate(id, span);
      this.frame.titles(id, hashes);
    }
    this.tally.records++;
    return true;
  }

  /** A line should hold one entity, but may hold a list of them. */
  private check(line: Buffer, span: Span): void {
    for (let at = 0; at < line.length; ) {
      const end = line[at] === OPEN_OBJECT ? this.afterEntity(line, at, span) : undefined;
      if (end === undefined) return void this.readBroken(line.subarray(at), span);
      for (at = end; at < line.length && isFiller(line[at]); ) at++;
    }
  }

  /** Takes the entity that starts at `at`. Returns the offset after it, or undefined if it is not JSON. */
  private afterEntity(line: Buffer, at: number, span: Span): number | undefined {
    const kept = CUTTER.cut(line, at, KEPT_MEMBERS);
    if (!kept) return undefined;
    if (kept !== "too large" && isSafeToParse(kept.copy)) {
      this.take(kept.copy, span);
      return kept.end;
    }
    const bare = CUTTER.cut(line, at, ONLY_ID);
    if (typeof bare !== "object" || !isSafeToParse(bare.copy)) return undefined;
    const id = this.count(bare.copy);
    if (id !== undefined) this.takeUnreadable(id, cutSitelinks(line.subarray(at, bare.end)), TOO_LARGE, span);
    return bare.end;
  }

  /** Counts an entity that is cut down, and returns its number if it is an item. */
  private count(json: Buffer): number | undefined {
    const id = leadingItem(json, CUT_ITEM_START);
    const name: unknown = id === undefined ? JSON.parse(json.toString()).id : undefined;
    const isRecord = id !== undefined || (typeof name === "string" && /^[A-Z]\d/.test(name));
    this.tally[isRecord ? "records" : "anonymous"]++;
    return id ?? itemNumber(name);
  }

  /** Takes an entity that is cut down to what is kept. Only a wanted one is parsed. */
  private take(json: Buffer, span: Span): void {
    const id = this.count(json);
    if (id === undefined) return;
    const sitelinks = cutSitelinks(json);
    const hashes = sitelinks
      ? titleHashes(sitelinks)
      : hashesOf(sitelinksOf(JSON.parse(json.toString()).sitelinks));
    const isWanted = this.isWanted(id, hashes);
    if (isWanted) {
      const item = cutItem(id, JSON.parse(json.toString()));
      this.found.push(
        foundItem(item, wantedSitelinks(item.sitelinks, this.scan.titles), this.scan.languages),
      );
    }
    if (!this.frame) return;
    this.frame.titles(id, hashes);
    const isSpilled = this.belongsInSpill(id, json);
    if (isSpilled) this.frame.spill(id, json);
    else this.frame.locate(id, span);
    if (isSpilled || isWanted) this.markReferred(json);
  }

  private readBroken(line: Buffer, span: Span): void {
    const ids = Array.from(line.toString("latin1").matchAll(BROKEN_ID), (match) => match[1] ?? match[2]);
    this.tally[ids.length > 0 ? "records" : "anonymous"]++;
    const sitelinks = ids.length === 1 ? cutSitelinks(line) : undefined;
    for (const id of ids.map(itemNumber))
      if (id !== undefined) this.takeUnreadable(id, sitelinks, NOT_JSON, span);
  }

  /** Such an item is never spilled: whoever wants it later reads its line again, and learns why. */
  private takeUnreadable(id: number, cut: Buffer | undefined, unreadable: string, span: Span): void {
    const sitelinks = cut ? parseSitelinks(cut) : [];
    const hashes = hashesOf(sitelinks);
    this.frame?.locate(id, span);
    this.frame?.titles(id, hashes);
    if (this.isWanted(id, hashes))
      this.found.push({ id, sitelinks: wantedSitelinks(sitelinks, this.scan.titles), unreadable });
  }

  private isNamed(hashes: number[]): boolean {
    for (const hash of hashes) if (hasNumber(this.scan.titles, hash)) return true;
    return false;
  }

  private isWanted(id: number, hashes: number[]): boolean {
    return hasNumber(this.scan.items, id) || (this.frame !== undefined && this.isNamed(hashes));
  }

  private belongsInSpill(id: number, json: Buffer): boolean {
    const referred = this.scan.referred as Uint8Array;
    return (
      (referred[(id >>> 3) % referred.length] & (1 << (id & 7))) !== 0 ||
      SPILL_PROPERTIES.some((key) => json.includes(key))
    );
  }

  private markReferred(json: Buffer): void {
    const referred = this.scan.referred as Uint8Array;
    for (let at = json.indexOf(NUMERIC_ID_END); at >= 0; at = json.indexOf(NUMERIC_ID_END, at + 1)) {
      // The closure follows only the statements of facts, whose values begin with their type.
      if (standsAt(json, at - BRIEF_VALUE_START.length, BRIEF_VALUE_START)) continue;
      const id = itemAt(json, at + NUMERIC_ID_END.length);
      if (id !== undefined) referred[(id >>> 3) % referred.length] |= 1 << (id & 7);
    }
  }
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= NINE;
}

function digitsOf(id: number): number {
  let digits = 1;
  for (let power = 10; power <= id; power *= 10) digits++;
  return digits;
}

/** The item whose number starts at `start`. */
function itemAt(json: Buffer, start: number): number | undefined {
  let id = 0;
  for (let at = start; at < json.length && isDigit(json[at]); at++) id = 10 * id + json[at] - ZERO;
  return id > 0 && id <= MAX_ITEM && json[start] !== ZERO ? id : undefined;
}

/** The item whose number directly follows `prefix`, at the start of an entity. */
function leadingItem(json: Buffer, prefix: Buffer): number | undefined {
  const id = standsAt(json, 0, prefix) ? itemAt(json, prefix.length) : undefined;
  return id !== undefined && standsAt(json, prefix.length + digitsOf(id), AFTER_ID) ? id : undefined;
}

/**
 * A statement's id is its item's, a `$` and more. If the last statement is the first item's own, only what
 * follows it needs a search.
 */
function holdsSecondItem(id: number, line: Buffer): boolean {
  const sign = line.lastIndexOf(DOLLAR);
  const number = sign - digitsOf(id);
  const isOwn =
    standsAt(line, number - STATEMENT_ID_START.length, STATEMENT_ID_START) && itemAt(line, number) === id;
  return line.includes(ITEM_START, isOwn ? sign : 1);
}

export const createReader: ReaderFactory<ItemScan, ItemResult> = (scan) => new ItemReader(scan);
