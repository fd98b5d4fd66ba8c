import { isDeepStrictEqual } from "node:util";
import { answers } from "../../catalog/answers.js";
import {
  langlinksOf,
  markRead,
  type PageRow,
  pageWithId,
  putLanglink,
  roundOf,
  unreadThings,
  wantLanglinks,
} from "../../catalog/pages.js";
import { articleKey } from "../../model/titles.js";
import { RetryableFailure } from "../../net/failures.js";
import type { Outcomes } from "../../net/mediawiki/batches.js";
import type { StepContext } from "../../work/context.js";
import type { Fault } from "../../work/failures.js";
import type { Apis } from "../apis.js";
import { askTitles, type TitledPage, type TitlesAnswer } from "./api-requests.js";
import { usableLanglink } from "./langlinks-reader.js";
import type { LanglinksLookup, LanglinksSource } from "./source.js";

/** By language: the query whose continuation is under way. */
const BEGUN = answers<{ titles: string[]; parts: TitlesAnswer[] }>("begun langlinks");

/** One Wikipedia's langlinks from its API. They are asked for only for pages without an item. */
export class ApiLanglinks implements LanglinksSource {
  /** By page id. This call does not ask for them again. */
  private readonly faults = new Map<number, Fault>();

  constructor(
    private readonly context: StepContext,
    private readonly language: string,
    private readonly apis: Apis,
    private readonly address: string,
  ) {}

  get hasWork(): boolean {
    return this.openPages().length > 0;
  }

  lookUp(pageid: number): LanglinksLookup {
    const { catalog } = this.context;
    wantLanglinks(catalog, this.language, pageid);
    if (roundOf(catalog, "langlinks", this.language, pageid)) {
      return { status: "found", titles: langlinksOf(catalog, this.language, pageid) };
    }
    const fault = this.faults.get(pageid);
    return fault ? { status: "failed", ...fault } : { status: "pending" };
  }

  async readRound(): Promise<void> {
    const { language } = this;
    const { catalog } = this.context;
    const pages = this.openPages().map((pageid) => pageWithId(catalog, language, pageid) as PageRow);
    // Of two pages that have had one title, the other waits for the next round.
    const ids = new Map(pages.map(({ title, pageid }) => [title, pageid]));
    const begun = BEGUN.get(catalog, language)?.titles.filter((title) => ids.has(title)) ?? [];
    const others = [...ids.keys()].filter((title) => !begun.includes(title));
    for (const titles of [begun, others]) await this.askEach(titles, ids);
  }

  private askEach(titles: string[], ids: Map<string, number>): Promise<void> {
    const { language } = this;
    const { catalog } = this.context;
    return this.apis.askEach(titles, {
      ask: (some) => this.ask(some, ids),
      keep(_, { pageid, langlinks }) {
        for (const { lang, title } of langlinks) {
          const link = usableLanglink(lang, title);
          if (link) putLanglink(catalog, language, pageid, ...link);
        }
        markRead(catalog, "langlinks", language, pageid);
        BEGUN.clear(catalog, language);
      },
      fail: (title, fault) => {
        this.faults.set(ids.get(title) as number, fault);
        // The stored parts may be what spoils it.
        BEGUN.clear(catalog, language);
      },
      factOf: (title) => ({ kind: "article", key: articleKey(language, title) }),
      sharing: {
        address: this.address,
        kind: "langlinks",
        keyOf: (title) => `${ids.get(title)} ${title}`,
        answerIn(previous, title) {
          const pageid = ids.get(title) as number;
          if (!roundOf(previous, "langlinks", language, pageid)) return undefined;
          const links = Object.entries(langlinksOf(previous, language, pageid));
          return { pageid, title, langlinks: links.map(([lang, title]) => ({ lang, title })) };
        },
      },
    });
  }

  private openPages(): number[] {
    const unread = [...unreadThings<number>(this.context.catalog, "langlinks", this.language)];
    return unread.filter((pageid) => !this.faults.has(pageid));
  }

  private async ask(titles: string[], ids: Map<string, number>): Promise<Outcomes<TitledPage>> {
    const outcomes: Outcomes<TitledPage> = new Map();
    for (const [title, page] of await this.askResuming(titles)) {
      const isSamePage = page && (page instanceof RetryableFailure || page.pageid === ids.get(title));
      const gone =
        `The page "${title}" has no Wikidata item, ` +
        "and disappeared before its language links could be read.";
      outcomes.set(title, isSamePage ? page : new RetryableFailure("changed_meanwhile", gone));
    }
    return outcomes;
  }

  private askResuming(titles: string[]): Promise<Outcomes<TitledPage | null>> {
    const { language } = this;
    const { catalog, step } = this.context;
    const begun = BEGUN.get(catalog, language);
    const resumption = {
      earlier: begun && isDeepStrictEqual(begun.titles, titles) ? begun.parts : [],
      save: (parts: TitlesAnswer[]) => BEGUN.set(catalog, step, language, { titles, parts }),
    };
    return askTitles(this.apis.at(this.address), titles, { withLanglinks: true, resumption });
  }
}
