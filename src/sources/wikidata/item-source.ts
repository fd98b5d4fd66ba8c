import { limitItemContents, putItemDetails } from "../../catalog/details.js";
import { putFactRow } from "../../catalog/facts.js";
import {
  isItemRead,
  itemRevision,
  markItemComplete,
  putItem,
  putSitelink,
  putUnreadableItem,
} from "../../catalog/items.js";
import { jobLanguages } from "../../catalog/languages.js";
import { putCandidate, SEARCHED_FRAMES } from "../../catalog/unlinked.js";
import { openDump } from "../../dumps/open.js";
import type { Area } from "../../model/area.js";
import { type Contents, NO_CONTENTS } from "../../model/item.js";
import { asBuffer, Uint32List } from "../../system/bytes.js";
import { sha256 } from "../../system/digest.js";
import { type NumberSet, numberSet } from "../../system/number-set.js";
import type { StepContext } from "../../work/context.js";
import type { PinnedInput } from "../../work/pinned-inputs.js";
import { resumeScan } from "../../work/resumable-scan.js";
import { type FoundItem, foundItem } from "./found-item.js";
import { ItemIndex } from "./item-index.js";
import { ITEM_SCAN, type ItemResult, type ItemScan, wantedSitelinks } from "./item-reader.js";
import { describeReading, ReadingPlan } from "./reading-plan.js";
import type { ItemRedirects, Redirects } from "./redirects.js";

const NO_TITLES = numberSet([]);

export function storeItem(
  { catalog, step }: StepContext,
  redirects: ItemRedirects,
  found: FoundItem,
  isComplete: boolean,
): void {
  // The dump takes days to write, so it may still hold an item that has been merged into another.
  if (redirects.has(found.id)) return;
  if ("unreadable" in found) putUnreadableItem(catalog, step, found.id, found.unreadable);
  else {
    const isKept = putItem(catalog, step, found.row, isComplete);
    if (isKept) putFactRow(catalog, step, found.fact);
    // An item that is read again may now come with more.
    const isCurrent = isKept || itemRevision(catalog, found.id) === found.row.revision;
    if (found.details && isCurrent) putItemDetails(catalog, found.id, found.details);
  }
  for (const [site, title] of found.sitelinks)
    putSitelink(catalog, site, title, found.id, "row" in found ? found.row.revision : -1);
}

/**
 * Brings items into the catalog through the index: from the spill where they are in it, else from their spans
 * of the dump.
 */
export class ItemSource {
  /** Items that are in the dump and were not read, because the dump is not at hand. */
  readonly outOfReach = new Set<number>();
  private readonly index?: ItemIndex;
  private readonly languages: string[];

  constructor(
    private readonly context: StepContext,
    readonly redirects: Redirects,
    /** Absent when the index is lost, and the dump too. Then every item is out of reach. */
    indexPath: string | undefined,
    /** Asked only when the spill is not enough. */
    private readonly findDump: () => Promise<PinnedInput | undefined>,
  ) {
    this.index = indexPath === undefined ? undefined : new ItemIndex(indexPath);
    this.languages = jobLanguages(context.catalog);
  }

  get anonymousLines(): number {
    return this.index?.anonymousLines ?? 0;
  }

  get contents(): Contents {
    return this.index?.header.contents ?? NO_CONTENTS;
  }

  async itemsByTitle(hashes: NumberSet, into: Uint32List): Promise<void> {
    await this.eachFrame((index, frame) => {
      for (const item of index.itemsByTitle(frame, hashes)) into.push(item);
    });
  }

  /**
   * Reads every record of the items that have not been read before. Sitelinks with one of the `titles` are
   * kept for the tags.
   */
  async load(items: Iterable<number>, titles = NO_TITLES): Promise<void> {
    const unread = await this.unread(items);
    await this.loadSpilled(unread, titles);
    await this.loadRest(unread, titles);
  }

  /**
   * Pass 1 has read only those records of these items that had a wanted sitelink. The few that have others
   * are read again.
   */
  async completeFoundByTitle(items: number[], titles: NumberSet): Promise<void> {
    if (items.length === 0) return;
    const wanted = numberSet(items);
    const [seen, repeated] = [new Set<number>(), new Set<number>()];
    await this.eachFrame((index, frame) => {
      for (const item of index.records(frame, wanted)) (seen.has(item) ? repeated : seen).add(item);
    });
    await this.load(repeated, titles);
    await this.context.forEach(items, (item) => markItemComplete(this.context.catalog, item));
  }

  /** Every item with a coordinate is in the spill, so this inflates all of that once. */
  async findLocated(area: Pick<Area, "contains">, sites: string[]): Promise<void> {
    const { catalog, report } = this.context;
    const { frames } = this.index as ItemIndex;
    const earlier = SEARCHED_FRAMES.get(catalog);
    let done = earlier?.of === frames.length ? earlier.done : 0;
    const stage = report.stage("searching the index for unlinked places", {
      total: frames.length,
      done,
      unit: "parts",
    });
    await this.context.forEach(frames.slice(done), (frame) => {
      for (const item of this.index?.itemsIn(frame, area) ?? []) {
        if ("unreadable" in item || item.sitelinks.some(([site]) => sites.includes(site)))
          putCandidate(catalog, item.id);
      }
      SEARCHED_FRAMES.set(catalog, { done: ++done, of: frames.length });
      stage.advance();
    });
  }

  async unread(items: Iterable<number>): Promise<Uint32Array> {
    const unread = new Uint32List();
    await this.context.forEach(items, (item) => {
      if (!isItemRead(this.context.catalog, item)) unread.push(item);
    });
    return unread.toArray();
  }

  async loadSpilled(items: Uint32Array, titles = NO_TITLES): Promise<void> {
    if (items.length === 0) return;
    const wanted = numberSet(items);
    let isFirst = true;
    await this.eachFrame((index, frame) => {
      for (const item of index.spilledItems(frame, wanted)) {
        if (isFirst) limitItemContents(this.context.catalog, this.contents);
        isFirst = false;
        const found =
          "unreadable" in item
            ? item
            : foundItem(item, wantedSitelinks(item.sitelinks, titles), this.languages);
        storeItem(this.context, this.redirects, found, false);
      }
    });
  }

  /** Reads the records that are not in the spill, in one scan, which completes the items. */
  async loadRest(items: Uint32Array, titles = NO_TITLES): Promise<void> {
    if (items.length === 0) return;
    const { context } = this;
    const plan = await ReadingPlan.locate(numberSet(items), (visit) => this.eachFrame(visit));
    const input = plan.items.length > 0 ? await this.findDump() : undefined;
    if (input) await this.scan(input, plan, titles);
    else for (const item of this.index ? plan.items : items) this.outOfReach.add(item);
    await context.forEach(items, (item) => {
      if (!this.outOfReach.has(item)) markItemComplete(context.catalog, item);
    });
  }

  close(): void {
    this.index?.close();
  }

  private async eachFrame(
    visit: (index: ItemIndex, frame: ItemIndex["frames"][number]) => void,
  ): Promise<void> {
    const { index } = this;
    if (index) await this.context.forEach(index.frames, (frame) => visit(index, frame));
  }

  private async scan(input: PinnedInput, plan: ReadingPlan, titles: NumberSet): Promise<void> {
    const { context } = this;
    const { items } = plan;
    const dump = await openDump(input.path);
    const spans = await plan.spansIn(dump);
    context.report.info(describeReading(dump, spans, items.length));
    await resumeScan<ItemScan, ItemResult, null>(context, {
      ...ITEM_SCAN,
      input,
      dump,
      // A rerun finds its checkpoint only if it wants the same of the same items.
      purpose: sha256(asBuffer(items)) + this.index?.header.id,
      stage: "fetching items",
      spans,
      params: { items: numberSet(items), titles, languages: this.languages },
      initial: null,
      accept: ({ found }) => {
        for (const item of found) storeItem(context, this.redirects, item, false);
      },
    });
  }
}
