import { putFact } from "../../catalog/facts.js";
import { jobLanguages } from "../../catalog/languages.js";
import { deleteArticlesOf, dropUnwantedArticles, openArticles, wantArticles } from "../../catalog/pages.js";
import { isSelectionListed } from "../../catalog/selection.js";
import { articleKey } from "../../model/titles.js";
import type { Apis } from "../../sources/apis.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import type { StepContext } from "../../work/context.js";
import { note } from "../../work/notes.js";
import { settleArticle } from "./article-facts.js";
import { adoptLateItems } from "./late-items.js";
import type { Chooser } from "./selection.js";
import type { PinnedSource } from "./source.js";
import { TagResolver, type Wikipedias } from "./tags.js";

/** The languages whose articles are `missing` because inputs.json leaves them out. */
export const NOT_PREPARED = note<string[]>("articles", "not prepared");
/** Whose turn it is among the languages. */
const TURN = note<number>("articles", "turn");

export function openWikipedias({ catalog }: StepContext, sources: PinnedSource[], apis: Apis): Wikipedias {
  const wikipedias: Wikipedias = { languages: jobLanguages(catalog), pages: new Map(), langlinks: new Map() };
  // Least preferred first, so that a page can still ask for its canonical page in one that is yet to be read.
  for (const language of wikipedias.languages.toReversed()) {
    for (const { pages, langlinks } of sources.flatMap((source) => source.open(language, apis) ?? [])) {
      wikipedias.pages.set(language, pages);
      wikipedias.langlinks.set(language, langlinks);
    }
  }
  return wikipedias;
}

/** A tag may lead to a further place, so a job with rules resolves its tags first, and selects after that. */
export async function readSelected(
  context: StepContext,
  wikipedias: Wikipedias,
  wikidata: Wikidata,
  chooser?: Chooser,
): Promise<void> {
  if (!chooser) return readPages(context, wikipedias, wikidata);
  // A snapshot costs a scan for each round, so its first one also looks for what will probably be selected.
  if ([...wikipedias.pages.values()].some(({ isRead }) => !isRead)) await chooser.select(context, false);
  await readPages(context, wikipedias, wikidata);
  await chooser.select(context, true);
  await readPages(context, wikipedias, wikidata);
  dropUnwantedArticles(context.catalog);
}

/**
 * Reads until no source has anything more to look for. What a round reveals is followed at once, so the next
 * round can look for it too.
 */
async function readPages(context: StepContext, wikipedias: Wikipedias, wikidata: Wikidata): Promise<void> {
  const { catalog, step } = context;
  const isListed = isSelectionListed(catalog);
  const tags = new TagResolver(context, wikipedias, wikidata, await wikidata.redirects());
  const follow = async (): Promise<void> => {
    await tags.resolveAll();
    for (const langlinks of wikipedias.langlinks.values()) {
      if (!langlinks.hasWork) continue;
      while (langlinks.hasWork) await langlinks.readRound();
      await tags.resolveAll();
    }
    if (await adoptLateItems(context, wikidata)) wantArticles(catalog, [step], isListed);
  };
  wantArticles(catalog, ["import"], isListed);
  await follow();
  const sources = [...wikipedias.pages.values()];
  // After a stop, the language that was being read comes first, as it would have without one.
  for (let turn = TURN.get(catalog) ?? 0; sources.some((source) => source.hasWork); turn++) {
    const source = sources[turn % sources.length];
    if (!source.hasWork) continue;
    TURN.set(catalog, turn);
    await source.readRound();
    await follow();
  }
  TURN.clear(catalog);
}

/** Drops the facts of the languages that were not prepared and now are. */
export function declareNotPrepared({ catalog }: StepContext, languages: string[]): void {
  catalog.transaction(() => {
    const prepared = NOT_PREPARED.get(catalog)?.filter((language) => !languages.includes(language));
    for (const language of prepared ?? []) deleteArticlesOf(catalog, language);
    NOT_PREPARED.set(catalog, languages);
  });
}

export async function settleArticles(context: StepContext, { pages }: Wikipedias): Promise<void> {
  const { catalog, step } = context;
  const stage = context.report.stage("writing articles", { unit: "articles" });
  for (const [language, source] of pages) {
    await context.forEach(openArticles(catalog, language), (title) => {
      settleArticle(context, source, title, source.lookUp(title));
      stage.advance();
    });
  }
  for (const language of NOT_PREPARED.get(catalog) ?? []) {
    await context.forEach(openArticles(catalog, language), (title) => {
      const key = articleKey(language, title);
      const reason = "language_not_prepared";
      putFact(catalog, step, {
        kind: "article",
        key,
        status: "missing",
        reason,
        proof: { reason, requested: key },
      });
    });
  }
}
