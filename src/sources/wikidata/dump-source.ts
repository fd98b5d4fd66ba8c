import { limitItemContents, setItemContents } from "../../catalog/details.js";
import { allItems, incompleteItems, reopenItem, reopenItems } from "../../catalog/items.js";
import { HAS_OTHER_TAGS } from "../../catalog/selection.js";
import { sourceDate } from "../../catalog/sources.js";
import type { Area } from "../../model/area.js";
import { type Contents, FULL_CONTENTS, NO_CONTENTS } from "../../model/item.js";
import { qidOf } from "../../model/qid.js";
import { counted } from "../../model/units.js";
import { Uint32List } from "../../system/bytes.js";
import { numberSet } from "../../system/number-set.js";
import type { StepContext } from "../../work/context.js";
import { listPins } from "../../work/pin-store.js";
import type { PinnedInput } from "../../work/pinned-inputs.js";
import { dateOfJsonDump } from "../dump-dates.js";
import type { ItemSource } from "./item-source.js";
import type { Redirects } from "./redirects.js";
import { type Absence, type Items, type Wikidata, wantedByTags } from "./source.js";
import { dumpNeeded, type WikidataDumps, type WikidataRole } from "./wikidata-dumps.js";

/** Wikidata from its dumps, or from the side files that were made of them. */
export class WikidataFromDumps implements Wikidata {
  constructor(
    private readonly context: StepContext,
    private readonly dumps: WikidataDumps,
    /** For import: its files, and what the index must hold. */
    private readonly files: Partial<Record<WikidataRole, PinnedInput>> = {},
    private readonly needs = NO_CONTENTS,
  ) {}

  redirects(): Promise<Redirects> {
    return this.dumps.redirects();
  }

  doubtAbout(): undefined {
    return undefined;
  }

  async readTagged(): Promise<void> {
    await this.context.once("items", async () => {
      limitItemContents(this.context.catalog, FULL_CONTENTS);
      await this.noteDates();
      await this.passOrLookUp();
    });
    // A proof of absence names them.
    for (const file of Object.values(this.files)) await file.digest();
  }

  withItems(use: (items: Items) => Promise<void>): Promise<void> {
    return this.dumps.withItems((source) => use(new IndexedItems(this.context, source)), this.needs);
  }

  readAgain(needs: Contents): Promise<void> {
    const { catalog } = this.context;
    return this.dumps.withItems(async (source) => {
      reopenItems(catalog);
      await source.load(allItems(catalog));
      if (source.outOfReach.size > 0) throw dumpNeeded(this.context, "wikidata");
      setItemContents(catalog, source.contents);
    }, needs);
  }

  share(): Promise<void> {
    return this.dumps.share();
  }

  /** Reads the items that tags name: in a pass over the dump, or through an index of it that is there. */
  private async passOrLookUp(): Promise<void> {
    const { context, dumps, needs } = this;
    const wanted = await wantedByTags(context, await dumps.redirects());
    const titles = numberSet(wanted.titles.toArray());
    const hasPassed = await dumps.readWanted({ items: numberSet(wanted.items.toArray()), titles }, needs);
    await dumps.withItems(async (source) => {
      const hasOtherTags = HAS_OTHER_TAGS.get(context.catalog);
      if (hasPassed && !hasOtherTags)
        return source.completeFoundByTitle(incompleteItems(context.catalog), titles);
      const titled = new Uint32List();
      await source.itemsByTitle(titles, titled);
      await context.forEach(titled.toArray(), (item) => {
        // An item has only the sitelinks that were wanted when it was read.
        if (hasOtherTags) reopenItem(context.catalog, item);
        wanted.items.push(item);
      });
      await source.load(wanted.items.toArray(), titles);
    }, needs);
  }

  private async noteDates(): Promise<void> {
    const { catalog, step } = this.context;
    const { wikidata } = this.files;
    const tableDate = (await this.redirects()).listed.date;
    if (tableDate) sourceDate(step, "wikidata_pages").set(catalog, tableDate);
    const date = wikidata?.isOnDisk ? await dateOfJsonDump(wikidata.path) : undefined;
    if (date) sourceDate(step, "wikidata").set(catalog, date);
  }
}

class IndexedItems implements Items {
  readonly redirectSource = "wikidata_redirects";
  readonly redirects: Redirects;
  private readonly snapshots: Record<string, string | null>;
  private readonly dumpPath?: string;
  private readonly met = new Uint32List();

  constructor(
    private readonly context: StepContext,
    private readonly source: ItemSource,
  ) {
    this.redirects = source.redirects;
    const pins = listPins(context.catalog, "import").filter(({ role }) => role.startsWith("wikidata"));
    this.snapshots = Object.fromEntries(
      pins.map(({ role, sha256 }) => [role === "wikidata" ? "wikidata:1" : role, sha256]),
    );
    this.dumpPath = pins.find(({ role }) => role === "wikidata")?.path;
  }

  get caveat(): string | undefined {
    const { anonymousLines } = this.source;
    if (anonymousLines === 0) return undefined;
    return `${counted(anonymousLines, "line")} of the Wikidata dump could not be read`;
  }

  load(names: number[]): Promise<void> {
    return this.source.load(this.targetsOf(names));
  }

  /** Every item with an edge is in the spill, so a walk needs no other. */
  async loadEdges(names: number[]): Promise<void> {
    const unread = await this.source.unread(this.targetsOf(names));
    await this.source.loadSpilled(unread);
    for (const item of unread) this.met.push(item);
  }

  /** What the walk has met is read from the dump in one scan. */
  async completeWalk(): Promise<boolean> {
    await this.source.loadRest(this.met.toArray());
    return false;
  }

  findLocated(area: Pick<Area, "contains">, sites: string[]): Promise<void> {
    return this.source.findLocated(area, sites);
  }

  absenceOf(item: number, requested: string): Absence {
    const failed = (reason: string, detail: string): Absence => ({ status: "failed", reason, detail });
    if (this.source.outOfReach.has(item)) {
      return failed(
        "needs_dump",
        `It is in the "wikidata" dump (${this.dumpPath}). ` +
          "Run wiki articles again with that dump in inputs.json.",
      );
    }
    if (this.caveat) return failed("absence_unproven", `It was not found, but ${this.caveat}.`);
    const disagreement = this.disagreementOver(item);
    if (disagreement) return failed("dumps_disagree", disagreement);
    return { status: "missing", proof: { complete_snapshots: this.snapshots, requested } };
  }

  doubtAboutSitelink(): undefined {
    return undefined;
  }

  private targetsOf(names: number[]): number[] {
    return names.flatMap((name) => this.redirects.target(name) ?? []);
  }

  /** The dumps are written on different days, and each takes days, so no date proves that an item is gone. */
  private disagreementOver(item: number): string | undefined {
    const { listed } = this.redirects;
    if (!listed.has(item)) return undefined;
    const jsonDate = sourceDate("import", "wikidata").get(this.context.catalog);
    const [tables, json] = [listed.date, jsonDate].map((date) => date ?? "an unknown date");
    return (
      `The page table of ${tables} has ${qidOf(item)} as an item, but the JSON dump of ${json} lacks it, ` +
      "so it was created, merged or deleted between those dates. Use newer dumps, or the API."
    );
  }
}
