import { answers } from "../../catalog/answers.js";
import { itemDetails, limitItemContents, putItemDetails, setItemContents } from "../../catalog/details.js";
import { allItems, isItemRead, itemRevision, itemWithSitelink, putSitelink } from "../../catalog/items.js";
import { jobLanguages } from "../../catalog/languages.js";
import { indexSitelinks, openLinks } from "../../catalog/links.js";
import { upgradeAnswer } from "../../migrations/wikidata.js";
import { FULL_CONTENTS, holds } from "../../model/item.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import { parseLink } from "../../model/tags.js";
import { counted } from "../../model/units.js";
import { siteOf } from "../../model/wikipedias.js";
import { RetryableFailure } from "../../net/failures.js";
import type { ActionApi } from "../../net/mediawiki/action-api.js";
import { numberSet } from "../../system/number-set.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import type { Fault } from "../../work/failures.js";
import type { Apis, BatchRequest } from "../apis.js";
import type { Sharing } from "../cached-request.js";
import { askItemPages, askItems, askItemsByTitle, askRevisions, type ItemPage } from "./api-requests.js";
import { foundItem, storedItem } from "./found-item.js";
import type { Item } from "./item.js";
import { wantedSitelinks } from "./item-reader.js";
import { storeItem } from "./item-source.js";
import { ItemRedirects } from "./redirects.js";
import { type Absence, type Items, type Wikidata, wantedByTags } from "./source.js";

/** For an id that gave no item of its own: a redirect's target, or `unseen` until its page has told more. */
const NO_ITEM = answers<number | "unseen" | "missing">("item");
/** The sitelinks that were asked for. */
const SITELINKS = answers<true>("sitelink");
/** The items that were asked for again, until all have been. */
const ASKED_AGAIN = answers<true>("item asked again");

const NOT_ASKED: Fault = { reason: "not_asked", detail: "It has not been requested from the API yet." };

const numberOf = (id: string): number => itemNumber(id) as number;
const sitelinkKey = (site: string, title: string): string => `${site}:${title}`;
const entityFact = (key: string): { kind: string; key: string } => ({ kind: "entity", key });

/** What `askItems` gave a job for an id. */
function itemIn(catalog: Catalog, id: string): Item | null | undefined {
  const answer = NO_ITEM.get(catalog, id);
  if (answer === undefined) return storedItem(catalog, numberOf(id));
  return (typeof answer === "number" && storedItem(catalog, answer)) || null;
}

/** What `askItemPages` gave a job for an id, up to its first redirect. */
function itemPageIn(catalog: Catalog, id: string): ItemPage | undefined {
  const answer = NO_ITEM.get(catalog, id);
  if (typeof answer === "number") return { redirects: [{ from: id, to: qidOf(answer) }] };
  return answer === "missing" ? { redirects: [], absent: id } : undefined;
}

/** The redirects that the API has shown a job. */
export function answeredRedirects(catalog: Catalog): ItemRedirects {
  return new ItemRedirects({
    get(item) {
      const answer = NO_ITEM.get(catalog, qidOf(item));
      return typeof answer === "number" ? answer : undefined;
    },
  });
}

export function wikidataFromApi(context: StepContext, apis: Apis, address: string): Wikidata {
  const items = new AskedItems(context, apis, address);
  return {
    async redirects(names = []) {
      await items.load([...names]);
      return items.redirects;
    },
    doubtAbout: (name) => items.doubtAbout(name),
    readTagged: () => items.loadTagged(),
    withItems: (use) => use(items),
    readAgain: () => items.askAgain(),
    async share() {},
  };
}

/** The first answer about an item holds for the whole job, so that an edit cannot tear its closure. */
class AskedItems implements Items {
  readonly redirects: ItemRedirects;
  /** By id or sitelink. This call does not ask for them again. */
  private readonly faults = new Map<string, Fault>();
  private readonly met = new Set<number>();
  /** The hashes of the sitelinks that tags may name. */
  private titles = numberSet([]);

  constructor(
    private readonly context: StepContext,
    private readonly apis: Apis,
    private readonly address: string,
  ) {
    this.redirects = answeredRedirects(context.catalog);
  }

  get redirectSource(): string {
    return this.address;
  }

  /** Most titles are sitelinks of the items that the other tag names, so those come first. */
  async loadTagged(): Promise<void> {
    const { context } = this;
    const wanted = await wantedByTags(context, this.redirects);
    this.titles = numberSet(wanted.titles.toArray());
    indexSitelinks(context.catalog);
    await this.load([...wanted.items.toArray()]);
    for (const [language, titles] of await this.unmatchedTitles()) {
      const site = siteOf(language);
      await this.askEach([...titles], `asking Wikidata for titles of ${site}`, "titles", {
        ask: (some) => askItemsByTitle(this.api, site, some),
        keep: (title, item) => {
          if (item) this.keepItem(item);
          SITELINKS.set(context.catalog, context.step, sitelinkKey(site, title), true);
        },
        fail: (title, fault) => this.faults.set(sitelinkKey(site, title), fault),
        factOf: (title) => ({ kind: "link", key: `wikipedia:${language}:${title}` }),
        sharing: {
          ...this.sharingOfItems("sitelink", (_, item) => qidOf(item.id)),
          answerIn(previous, title) {
            const item = itemWithSitelink(previous, site, title);
            if (item !== undefined) return storedItem(previous, item);
            return SITELINKS.get(previous, sitelinkKey(site, title)) && null;
          },
          keyOf: (title) => sitelinkKey(site, title),
        },
      });
    }
  }

  async load(names: number[]): Promise<void> {
    do await this.askForItems(names);
    while (await this.askForPages(names));
  }

  /**
   * An item may have been edited since its first answer, which still holds for its fact and its articles.
   * One that has been merged or deleted keeps what it has.
   */
  async askAgain(): Promise<void> {
    const { catalog, step, report } = this.context;
    const ids = allItems(catalog).map(qidOf);
    const left = (): string[] => ids.filter((id) => !ASKED_AGAIN.get(catalog, id));
    await this.askEach(left(), "asking Wikidata for items again", "items", {
      ask: (some) => askItems(this.api, some),
      keep: (id, item) => {
        if (item?.id === numberOf(id)) {
          const details = { ...item.details, sitelinks: itemDetails(catalog, item.id)?.sitelinks ?? {} };
          putItemDetails(catalog, item.id, JSON.stringify(details));
        }
        ASKED_AGAIN.set(catalog, step, id, true);
      },
      fail() {},
      factOf: entityFact,
      sharing: {
        ...this.sharingOfItems("item", (id) => id),
        answerIn: () => undefined,
        isEnough: (item) => !item || holds(upgradeAnswer(item).contents),
      },
    });
    const { length } = left();
    if (length > 0)
      return report.warn(
        `The API did not answer for ${counted(length, "item")}. ` +
          "To retry, run the command again with --reindex.",
      );
    catalog.transaction(() => {
      setItemContents(catalog, FULL_CONTENTS);
      for (const id of ids) ASKED_AGAIN.clear(catalog, id);
    });
  }

  /** Few ids look missing, so those of all levels share their requests. */
  async loadEdges(names: number[]): Promise<void> {
    await this.askForItems(names);
    for (const name of names) this.met.add(name);
  }

  completeWalk(): Promise<boolean> {
    return this.askForPages([...this.met]);
  }

  doubtAbout(name: number): Fault | undefined {
    const item = this.redirects.target(name);
    if (item === undefined || this.isSettled(item)) return undefined;
    return this.faults.get(qidOf(item)) ?? NOT_ASKED;
  }

  absenceOf(item: number, requested: string): Absence {
    const doubt = this.doubtAbout(item);
    return doubt
      ? { status: "failed", ...doubt }
      : { status: "missing", proof: { api: this.address, requested } };
  }

  doubtAboutSitelink(site: string, title: string): Fault | undefined {
    return this.faults.get(sitelinkKey(site, title));
  }

  private get api(): ActionApi {
    return this.apis.at(this.address);
  }

  private isSettled(item: number): boolean {
    const { catalog } = this.context;
    return isItemRead(catalog, item) || NO_ITEM.get(catalog, qidOf(item)) === "missing";
  }

  /** The ids that names lead to and that are not settled yet, with this answer so far. */
  private async openIds(names: number[], answer: "unseen" | undefined): Promise<string[]> {
    const ids = new Set<string>();
    await this.context.forEach(names, (name) => {
      const item = this.redirects.target(name);
      if (item === undefined || this.isSettled(item)) return;
      const id = qidOf(item);
      if (!this.faults.has(id) && NO_ITEM.get(this.context.catalog, id) === answer) ids.add(id);
    });
    return [...ids];
  }

  private async askForItems(names: number[]): Promise<void> {
    await this.askEach(await this.openIds(names, undefined), "asking Wikidata for items", "items", {
      ask: (ids) => askItems(this.api, ids),
      keep: (id, item) => {
        if (item) this.keepItem(item);
        if (item?.id !== numberOf(id)) this.keepNoItem(id, item?.id ?? "unseen");
      },
      fail: (id, fault) => this.faults.set(id, fault),
      factOf: entityFact,
      sharing: { ...this.sharingOfItems("item", (id) => id), answerIn: itemIn },
    });
  }

  /** An old item holds if the id that `idOf` gives still leads to it, at that revision: a deletion lowers it. */
  private sharingOfItems(
    kind: string,
    idOf: (key: string, item: Item) => string,
  ): Omit<Sharing<Item | null>, "answerIn"> {
    return {
      address: this.address,
      kind,
      // Asking for an item takes no more requests than checking it, so an update completes what it lacks.
      isEnough: (item) => !item || !this.apis.previousAt(this.address) || holds(upgradeAnswer(item).contents),
      unchanged: async (old) => {
        const items = [...old] as [string, Item][];
        const now = await askRevisions(this.api, [...new Set(items.map((entry) => idOf(...entry)))]);
        const holding = items.filter(([key, item]) => {
          const current = now.get(idOf(key, item));
          return current?.id === item.id && current.revision === item.revision;
        });
        return holding.map(([key]) => key);
      },
    };
  }

  /** Tells double redirects from missing items. Returns whether there was anything to ask. */
  private async askForPages(names: number[]): Promise<boolean> {
    const unseen = await this.openIds(names, "unseen");
    await this.askEach(unseen, "asking Wikidata about absent items", "items", {
      ask: (ids) => askItemPages(this.api, ids),
      keep: (id, page) => this.keepPage(id, page),
      fail: (id, fault) => this.faults.set(id, fault),
      factOf: entityFact,
      sharing: { address: this.address, kind: "item-page", answerIn: itemPageIn },
    });
    return unseen.length > 0;
  }

  private async askEach<Answer>(
    keys: string[],
    name: string,
    unit: string,
    request: BatchRequest<Answer>,
  ): Promise<void> {
    if (keys.length === 0) return;
    await this.apis.askEach(keys, request, this.context.report.stage(name, { total: keys.length, unit }));
  }

  /** By language: the titles of each open tag that come before its first known sitelink. */
  private async unmatchedTitles(): Promise<Map<string, Set<string>>> {
    const { catalog } = this.context;
    const byLanguage = new Map<string, Set<string>>();
    await this.context.forEach(openLinks(catalog, "wikipedia:"), (key) => {
      const tag = parseLink(key);
      if (!("titles" in tag) || tag.namesSection) return;
      const site = siteOf(tag.language);
      for (const title of tag.titles) {
        if (itemWithSitelink(catalog, site, title) !== undefined) return;
        if (SITELINKS.get(catalog, sitelinkKey(site, title))) continue;
        byLanguage.set(tag.language, (byLanguage.get(tag.language) ?? new Set<string>()).add(title));
      }
    });
    return byLanguage;
  }

  private keepItem(answer: Item): void {
    const { catalog } = this.context;
    const item = upgradeAnswer(answer);
    const sitelinks = wantedSitelinks(item.sitelinks, this.titles);
    if (isItemRead(catalog, item.id)) {
      const revision = itemRevision(catalog, item.id) ?? -1;
      for (const [site, title] of sitelinks) putSitelink(catalog, site, title, item.id, revision);
    } else {
      limitItemContents(catalog, item.contents);
      storeItem(this.context, this.redirects, foundItem(item, sitelinks, jobLanguages(catalog)), true);
    }
  }

  private keepNoItem(id: string, answer: number | "unseen" | "missing"): void {
    const { catalog, step } = this.context;
    if (!isItemRead(catalog, numberOf(id))) NO_ITEM.set(catalog, step, id, answer);
  }

  private keepPage(id: string, { redirects, absent }: ItemPage): void {
    for (const { from, to } of redirects) this.keepNoItem(from, numberOf(to));
    if (absent) this.keepNoItem(absent, "missing");
    if (absent || redirects.length > 0) return;
    NO_ITEM.clear(this.context.catalog, id);
    for (const kind of ["item", "item-page"]) this.apis.answersAt(this.address)?.remove(kind, id);
    const detail = `The API returned no item for ${id}, although it lists a page of that name.`;
    this.faults.set(id, this.apis.unanswered(new RetryableFailure("changed_meanwhile", detail)));
  }
}
