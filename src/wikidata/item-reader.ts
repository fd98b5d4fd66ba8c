import type { Span } from "../dumps/dump.js";
import { eachRecord, emptyTally, type LineTally } from "../dumps/json-lines.js";
import { parseChosen, parsedOrUndefined, valueAfterKey } from "../dumps/json-scan.js";
import type { Reader, ReaderFactory } from "../dumps/records.js";
import { isObject } from "../model/facts.js";
import { itemNumber } from "../model/qid.js";
import { titleHash } from "../model/titles.js";
import { hasNumber, type NumberSet } from "../system/number-set.js";
import { FrameWriter } from "./index-frame.js";
import { cutItem, type FoundItem, foundItem, type Item, KEPT_MEMBERS, type Sitelink, sitelinksOf, targetsOf } from "./item.js";

export interface ItemScan {
  items: NumberSet;
  /** Hashes of the sitelinks that tags may name. */
  titles: NumberSet;
  /**
   * Given in pass 1, which also writes the index: a bit for each item that a spilled or wanted one has referred to so far.
   * Threads share it without a lock, since a lost bit only costs a read in pass 2.
   */
  referred?: Uint8Array;
}

export interface ItemResult {
  found: FoundItem[];
  frame: Uint8Array;
  tally: LineTally;
}

const COMPACT_START = /^\{"type":"item","id":"(Q\d+)",/;
const COMPACT_START_BYTES = 35;
const CLOSE_OBJECT = "}".charCodeAt(0);
/**
 * Nearly every place, locale and class has one of these. A qualifier matches too, which only costs a parse.
 * Node finds a pattern this short by its first byte, and "P" is rare.
 */
const SPILL_PROPERTIES = ['P131":', 'P279":', 'P625":'].map((key) => Buffer.from(key));
const SITELINKS_KEY = Buffer.from('"sitelinks"');
/** In a line that is not JSON: an id among an entity's first plain members, or an entity's usual start further on. */
const BROKEN_ID = /^\{(?:\s*"\w+"\s*:\s*(?:"[^"]*"|\d+)\s*,){0,8}?\s*"id"\s*:\s*"([A-Z]\d+)"|\{"type":"item","id":"(Q\d+)"/g;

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
      // The first line is always parsed, so that a dump with many records on a line is not taken for its first.
      const mayPass = this.tally.records > 0 && lines[end - 1] === CLOSE_OBJECT;
      const id = mayPass ? itemNumber(COMPACT_START.exec(line.toString("latin1", 0, COMPACT_START_BYTES))?.[1]) : undefined;
      if (id === undefined || !this.passOver(id, line, span)) this.parse(line, span);
    });
  }

  finish(): ItemResult {
    return { found: this.found, frame: this.frame?.finish() ?? new Uint8Array(), tally: this.tally };
  }

  /** Indexes an item without parsing it. Returns false if it may be wanted, or may belong in the spill. */
  private passOver(id: number, line: Buffer, span: Span): boolean {
    if (hasNumber(this.scan.items, id)) return false;
    if (this.frame) {
      if (this.isReferred(id) || SPILL_PROPERTIES.some((key) => line.includes(key))) return false;
      const sitelinks = sitelinksIn(line);
      if (!sitelinks || wantedSitelinks(sitelinks, this.scan.titles).length > 0) return false;
      this.frame.locate(id, span);
      this.indexTitles(id, sitelinks);
    }
    this.tally.records++;
    return true;
  }

  private parse(line: Buffer, span: Span): void {
    const entities = [parseChosen(line, KEPT_MEMBERS) ?? parsedOrUndefined(`[${line}]`)].flat();
    if (entities[0] === undefined) return void this.readBroken(line, span);
    for (const entity of entities) {
      const hasId = isObject(entity) && typeof entity.id === "string" && /^[A-Z]\d/.test(entity.id);
      this.tally[hasId ? "records" : "anonymous"]++;
      const id = hasId ? itemNumber(entity.id) : undefined;
      if (id !== undefined) this.take(cutItem(id, entity as Record<string, unknown>), span);
    }
  }

  private take(item: Item, span: Span): void {
    const named = wantedSitelinks(item.sitelinks, this.scan.titles);
    const isWanted = hasNumber(this.scan.items, item.id) || (this.frame !== undefined && named.length > 0);
    if (isWanted) this.found.push(foundItem(item, named));
    if (!this.frame) return;
    this.indexTitles(item.id, item.sitelinks);
    const { P17, P31, P131, P279, P625 } = item.claims;
    const json = P131 || P279 || P625 || this.isReferred(item.id) ? spillable(item) : undefined;
    if (json === undefined) this.frame.locate(item.id, span);
    else this.frame.spill(item.id, json);
    if (json === undefined && !isWanted) return;
    const referred = this.scan.referred as Uint8Array;
    for (const target of [P17, P31, P131, P279].flatMap((statements) => targetsOf(statements))) {
      referred[(target >>> 3) % referred.length] |= 1 << (target & 7);
    }
  }

  private readBroken(line: Buffer, span: Span): void {
    const ids = [...line.toString().matchAll(BROKEN_ID)].map((match) => match[1] ?? match[2]);
    this.tally[ids.length > 0 ? "records" : "anonymous"]++;
    const sitelinks = (ids.length === 1 && sitelinksIn(line)) || [];
    const named = wantedSitelinks(sitelinks, this.scan.titles);
    for (const id of ids.map(itemNumber)) {
      if (id === undefined) continue;
      this.frame?.locate(id, span);
      this.indexTitles(id, sitelinks);
      if (hasNumber(this.scan.items, id) || (this.frame && named.length > 0)) {
        this.found.push({ id, sitelinks: named, unreadable: "Its line in the Wikidata dump is not JSON." });
      }
    }
  }

  private indexTitles(id: number, sitelinks: Sitelink[]): void {
    for (const [site, title] of sitelinks) this.frame?.title(titleHash(site, title), id);
  }

  private isReferred(id: number): boolean {
    const { referred } = this.scan;
    return referred !== undefined && (referred[(id >>> 3) % referred.length] & (1 << (id & 7))) !== 0;
  }
}

/** The sitelinks, which are near the end of a line, or undefined if only a parse can tell. */
function sitelinksIn(line: Buffer): Sitelink[] | undefined {
  const key = line.lastIndexOf(SITELINKS_KEY);
  if (key < 0) return [];
  const value = valueAfterKey(line, key + SITELINKS_KEY.length);
  return value === undefined ? undefined : sitelinksOf(value);
}

function spillable(item: Item): string | undefined {
  try {
    return JSON.stringify(item);
  } catch {
    return undefined; // Nested too deeply for the stack. If it is wanted, it becomes a failure row.
  }
}

export const createReader: ReaderFactory<ItemScan, ItemResult> = (scan) => new ItemReader(scan);
