import { gunzipSync, gzipSync } from "node:zlib";
import type { Answer, AnswerStore } from "../../cache/answer-store.js";
import { answers } from "../../catalog/answers.js";
import { storedPage } from "../../catalog/details.js";
import {
  countUnread,
  markRead,
  type PageRow,
  pageWithId,
  putPage,
  unreadThings,
} from "../../catalog/pages.js";
import { articleKey, tidyTitle, titleFault } from "../../model/titles.js";
import { type Outcome, outcomeOf, RetryableFailure } from "../../net/failures.js";
import { inBatches } from "../../net/mediawiki/batches.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import type { Fault } from "../../work/failures.js";
import type { Apis } from "../apis.js";
import { askLead, askTitles, type RenderedPage, type TitledPage } from "./api-requests.js";
import { pageOfRendered } from "./page-record.js";
import type { Lookup, Pages } from "./source.js";

type Target = Omit<TitledPage, "langlinks">;

/** By article key: the page that a title leads to. */
const TITLES = answers<Target | "missing">("title");

/** One Wikipedia's pages from its APIs: the titles 50 at a time, and then each page's lead. */
export class ApiPages implements Pages {
  readonly isRead = true;
  /** By title, and for leads by page id. This call does not ask for them again. */
  private readonly faults = new Map<string | number, Fault>();
  /** The titles that have had their second try. */
  private readonly changed = new Set<string>();

  constructor(
    private readonly context: StepContext,
    readonly language: string,
    private readonly apis: Apis,
    private readonly address: string,
  ) {}

  get hasWork(): boolean {
    return !this.openTitles().next().done;
  }

  proof(requested: string): object {
    return { api: this.address, requested };
  }

  lookUp(title: string): Lookup {
    const target = this.targetOf(title);
    if (target === "missing") return { status: "missing" };
    const page = target && pageWithId(this.context.catalog, this.language, target.pageid);
    if (page?.reason) return { status: "failed", reason: page.reason, detail: page.detail as string };
    if (page) return { status: "found", page };
    const fault = this.faults.get(title) ?? (target && this.faults.get(target.pageid));
    return fault ? { status: "failed", ...fault } : { status: "pending" };
  }

  async readRound(): Promise<void> {
    const { context, language } = this;
    const { catalog, report } = context;
    const total = countUnread(catalog, "wanted_titles", language);
    const stage = report.stage(`asking ${language}.wikipedia`, { total, unit: "titles" });
    // A batch's leads follow at once, which leaves its pages little time to move.
    for (const titles of inBatches(this.openTitles())) {
      await this.askForTitles(titles.filter((title) => !this.targetOf(title)));
      for (const title of titles) {
        const target = this.targetOf(title);
        if (typeof target === "object" && this.lookUp(title).status === "pending") {
          await this.askForLead(title, target);
        }
        this.markIfRead(title);
        stage.advance();
      }
      await context.yield();
    }
  }

  private *openTitles(): Generator<string> {
    const { catalog } = this.context;
    for (const title of unreadThings<string>(catalog, "wanted_titles", this.language)) {
      if (this.lookUp(title).status === "pending") yield title;
    }
  }

  /** So that a later round need not look at it. */
  private markIfRead(title: string): void {
    const { status } = this.lookUp(title);
    if (status === "found" || status === "missing") {
      markRead(this.context.catalog, "wanted_titles", this.language, title);
    }
  }

  private keyOf(title: string): string {
    return articleKey(this.language, tidyTitle(title));
  }

  private targetOf(title: string): Target | "missing" | undefined {
    // A `|` would split it in two.
    return titleFault(tidyTitle(title)) ? "missing" : TITLES.get(this.context.catalog, this.keyOf(title));
  }

  private async askForTitles(titles: string[]): Promise<void> {
    const { catalog, step } = this.context;
    await this.apis.askEach([...new Set(titles.map(tidyTitle))], {
      ask: (some) => askTitles(this.apis.at(this.address), some),
      keep: (title, page) => {
        if (!page) return TITLES.set(catalog, step, this.keyOf(title), "missing");
        const { langlinks: _, ...target } = page;
        TITLES.set(catalog, step, this.keyOf(title), target);
        // A page that was found through a redirect need not be asked for under its own title.
        if (!this.targetOf(target.title)) TITLES.set(catalog, step, this.keyOf(target.title), target);
      },
      fail: (tidied, fault) => {
        for (const title of titles) if (tidyTitle(title) === tidied) this.faults.set(title, fault);
      },
      factOf: (title) => ({ kind: "article", key: this.keyOf(title) }),
      // The answer names the page's revision, so asking again is the check of the lead too.
      sharing: {
        address: this.address,
        kind: "title",
        answerIn: (previous, title) => {
          const target = TITLES.get(previous, this.keyOf(title));
          return target === "missing" ? null : target && { ...target, langlinks: [] };
        },
      },
    });
  }

  private async askForLead(title: string, target: Target): Promise<void> {
    const { context, language } = this;
    const { catalog } = context;
    const pageKey = `${language}:${target.pageid}`;
    const hasFailedBefore = this.apis.hasFailedBefore(pageKey);
    context.checkDisk();
    const older = this.previousLead(target);
    const page = await this.apis.network.main.fetchOnce<Outcome<PageRow | null>>(
      () => this.recallLead(target),
      async () =>
        older && isCurrent(older, target) ? older : outcomeOf(this.fetchLead(target, hasFailedBefore)),
    );
    if (!page) return this.askAgain(title, target);
    catalog.transaction(() => {
      if (!(page instanceof RetryableFailure)) return putPage(catalog, language, page, []);
      const fault = this.apis.failed(pageKey, page);
      if (!older) return void this.faults.set(target.pageid, fault);
      this.apis.notUpdated({ kind: "article", key: this.keyOf(title) }, fault);
      putPage(catalog, language, older, []);
    });
  }

  /** The page as the job had it before its update. */
  private previousLead({ pageid }: Target): PageRow | undefined {
    const previous = this.apis.previousAt(this.address);
    const page = previous && pageWithId(previous, this.language, pageid);
    return page?.article
      ? { ...page, details: storedPage(previous as Catalog, this.language, pageid) }
      : undefined;
  }

  private recallLead(target: Target): PageRow | undefined {
    const stored = sharedLead(this.apis.answersAt(this.address), target);
    if (!stored) return undefined;
    const page = this.pageOf(stored.value, target);
    // A fault may lie in the rendering, which can be mended without an edit.
    return !page.reason || this.apis.freshness.holds(stored.checkedAt) ? page : undefined;
  }

  /** Null if the title no longer gives that page. */
  private async fetchLead(target: Target, hasFailedBefore?: boolean): Promise<PageRow | null> {
    const rendered = await askLead(this.apis.at(this.address), target.title, { hasFailedBefore });
    const page = rendered && this.pageOf(rendered, target);
    if (!page || !isStill(page, target)) return null;
    shareLead(this.apis.answersAt(this.address), rendered);
    return page;
  }

  private pageOf(rendered: RenderedPage, { qid }: Target): PageRow {
    return pageOfRendered(rendered, { language: this.language, qid, api: this.address });
  }

  /** The page was deleted, replaced or made a redirect after its title was answered. */
  private askAgain(title: string, target: Target): void {
    TITLES.clear(this.context.catalog, this.keyOf(title));
    this.apis.answersAt(this.address)?.remove("title", tidyTitle(title));
    if (this.changed.has(title)) {
      const detail = `The API lists the page "${target.title}", but the wiki's rest.php does not return it.`;
      this.faults.set(title, this.apis.unanswered(new RetryableFailure("changed_meanwhile", detail)));
    }
    this.changed.add(title);
  }
}

/** A page gains and loses its item without an edit. */
function isCurrent(page: PageRow, { revision, qid }: Target): boolean {
  return page.revision === revision && page.qid === (qid ?? null);
}

/** A page that was edited or moved meanwhile is the same page. */
function isStill(page: PageRow, target: Target): boolean {
  return page.pageid === target.pageid && page.reason !== "redirect_stub";
}

type Head = Omit<RenderedPage, "html">;

/** The cache keeps a page as it came, so that the rules for its lead may change. */
function shareLead(store: AnswerStore | undefined, { html, ...head }: RenderedPage): void {
  store?.put("lead", String(head.id), { value: head, checkedAt: Date.now(), body: gzipSync(html) });
}

/** The cache's page of any age, if it is of the revision that its title's answer names. A later one may be deleted. */
function sharedLead(
  store: AnswerStore | undefined,
  { pageid, revision }: Pick<TitledPage, "pageid" | "revision">,
): Answer<RenderedPage> | undefined {
  const stored = store?.get<Head>("lead", String(pageid));
  if (!stored?.body || stored.value.latest.id !== revision) return undefined;
  return {
    checkedAt: stored.checkedAt,
    value: { ...stored.value, html: gunzipSync(stored.body).toString() },
  };
}
