import { hasUnanswered } from "../../catalog/answers.js";
import { openLinks, settleLink } from "../../catalog/links.js";
import { type PageRow, wantTitle } from "../../catalog/pages.js";
import type { PageProof } from "../../model/fact-types.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import { type PageTag, parseLink } from "../../model/tags.js";
import { articleKey } from "../../model/titles.js";
import { siteOf } from "../../model/wikipedias.js";
import type { ItemRedirects } from "../../sources/wikidata/redirects.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import { lackingDump, snapshotRole } from "../../sources/wikipedia/dump-files.js";
import type { LanglinksSource, Pages } from "../../sources/wikipedia/source.js";
import type { StepContext } from "../../work/context.js";
import { type Fault, getFailure, putFailure } from "../../work/failures.js";
import { aliasesOf, settleArticle } from "./article-facts.js";

export interface Wikipedias {
  /** The supported ones, in order of preference. */
  languages: string[];
  /** Only the languages that have or had a source. */
  pages: Map<string, Pages>;
  langlinks: Map<string, LanglinksSource>;
}

/** A page, and the title under which it was asked for. */
interface Named {
  language: string;
  requested: string;
  page: PageRow;
}

/**
 * Settles the `wikipedia` tags that no sitelink matched, as far as what has been read allows, and wants what
 * is needed for the rest. Its methods return a fault, or nothing when the tag is settled or must wait.
 */
export class TagResolver {
  /** The pages' items of which Wikidata could not yet say where they lead. */
  private readonly doubted = new Set<number>();
  private readonly asked = new Set<number>();

  constructor(
    private readonly context: StepContext,
    private readonly wikipedias: Wikipedias,
    private readonly wikidata: Wikidata,
    private readonly redirects: ItemRedirects,
  ) {}

  async resolveAll(): Promise<void> {
    await this.resolveOpen();
    while (this.doubted.size > 0) {
      await this.wikidata.redirects(this.doubted);
      for (const name of this.doubted) this.asked.add(name);
      this.doubted.clear();
      await this.resolveOpen();
    }
  }

  private async resolveOpen(): Promise<void> {
    const { catalog, step } = this.context;
    const willImportRetry = hasUnanswered("import").get(catalog);
    await this.context.forEach(openLinks(catalog, "wikipedia:"), (key) => {
      const tag = parseLink(key);
      if (!("titles" in tag)) return;
      // A sitelink may yet match it.
      if (willImportRetry && getFailure(catalog, "link", key)?.step === "import") return;
      const pages = this.wikipedias.pages.get(tag.language);
      const fault = pages && this.resolve(key, tag, pages);
      if (fault) putFailure(catalog, step, { kind: "link", key, ...fault });
    });
  }

  private resolve(key: string, tag: PageTag, pages: Pages): Fault | undefined {
    const { catalog, step } = this.context;
    const { language } = pages;
    const titles = tag.namesSection ? [] : tag.titles;
    for (const title of titles) wantTitle(catalog, language, title);
    const lookups = titles.map((title) => ({ title, lookup: pages.lookUp(title) }));
    for (const { title, lookup } of lookups) {
      if (lookup.status === "found")
        return this.identify(key, { language, requested: title, page: lookup.page });
    }
    for (const { title, lookup } of lookups.toReversed()) {
      if (lookup.status === "pending") return undefined;
      if (lookup.status !== "failed") continue;
      // While it is not known that such a page exists, the link's row says it all.
      if (!["needs_dump", "absence_unproven"].includes(lookup.reason))
        settleArticle(this.context, pages, title, lookup);
      return lookup;
    }
    const reason = tag.namesSection ? "names_a_section" : undefined;
    if (pages.isRead)
      settleLink(catalog, step, { kind: "link", key, status: "missing", proof: pages.proof(key), reason });
    return undefined;
  }

  /** A page without an item is identified by the first supported language among itself and its langlinks. */
  private identify(key: string, tagged: Named): Fault | undefined {
    if (tagged.page.qid) return this.settle(key, tagged, tagged);
    const { languages, pages, langlinks: sources } = this.wikipedias;
    const known = (sources.get(tagged.language) as LanglinksSource).lookUp(tagged.page.pageid);
    if (known.status !== "found") return known.status === "failed" ? known : undefined;
    const langlinks = Object.fromEntries(
      Object.entries(known.titles).filter(([each]) => languages.includes(each)),
    );
    const language = languages.find((each) => each === tagged.language || langlinks[each]) as string;
    if (language === tagged.language)
      return this.settle(key, tagged, tagged, { langlinks, canonical: described(tagged) });

    const requested = langlinks[language] as string;
    wantTitle(this.context.catalog, language, requested);
    const lookup = pages.get(language)?.lookUp(requested);
    if (!lookup) return lackingDump(articleKey(language, requested), snapshotRole(language, 0));
    if (lookup.status === "pending") return undefined;
    if (lookup.status === "found") {
      const canonical = { language, requested, page: lookup.page };
      return this.settle(key, tagged, canonical, { langlinks, canonical: described(canonical) });
    }
    const { reason, detail } =
      lookup.status === "failed" ? lookup : { reason: "no_canonical_page", detail: "There is no such page." };
    return {
      reason,
      detail:
        "The page has no Wikidata item, so identifying it needs " +
        `${articleKey(language, requested)}. ${detail}`,
    };
  }

  private waitFor(name: number): Fault | undefined {
    if (this.asked.has(name)) return this.wikidata.doubtAbout(name);
    this.doubted.add(name);
    return undefined;
  }

  private settle(key: string, tagged: Named, canonical: Named, moreProof: object = {}): Fault | undefined {
    const name = itemNumber(canonical.page.qid);
    if (name !== undefined && this.wikidata.doubtAbout(name)) return this.waitFor(name);
    const item = name === undefined ? undefined : this.redirects.target(name);
    if (name !== undefined && item === undefined) {
      return {
        reason: "redirect_loop",
        detail: `The redirects from the page's item ${qidOf(name)} form a loop, or too long a chain.`,
      };
    }
    const pages = [tagged, canonical];
    for (const { language, requested, page } of pages) {
      if (
        settleArticle(this.context, this.wikipedias.pages.get(language) as Pages, requested, {
          status: "found",
          page,
        })
      )
        continue;
      return {
        reason: "past_limit",
        detail: `The article ${articleKey(language, requested)} exceeds the size limit of a fact.`,
      };
    }
    const identity = item === undefined ? `wiki-${canonical.language}-${canonical.page.pageid}` : qidOf(item);
    const sitelinks = Object.fromEntries(
      pages.map(({ language, requested }) => [siteOf(language), { title: requested }]),
    );
    const proof = { ...described(tagged), snapshot: true as const, ...moreProof };
    settleLink(
      this.context.catalog,
      this.context.step,
      { kind: "link", key, status: "present", identity, revision: tagged.page.revision, proof, sitelinks },
      {
        entities: item === undefined ? [] : [identity],
        articles: pages.map(({ language, requested }) => articleKey(language, requested)),
      },
    );
    return undefined;
  }
}

function described({ language, requested, page }: Named): PageProof {
  return { aliases: aliasesOf(requested, page), language, pageid: page.pageid, title: page.title };
}
