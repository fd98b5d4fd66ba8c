import { fileKey } from "../model/commons-names.js";
import type { Entity } from "../model/fact-types.js";
import { supportedLanguages } from "../model/languages.js";
import { leadImage } from "../model/lead-image.js";
import { currentStatements } from "../model/statements.js";
import { splitKey } from "../model/titles.js";
import type { Catalog } from "../work/catalog.js";
import { broughtBy } from "./brought.js";
import { presentFact } from "./facts.js";

/** The keys of an item's current images (P18). */
export function itemImages(entity: Entity | undefined): string[] {
  return currentStatements(entity?.claims.P18)
    .map((statement) => statement.mainsnak?.datavalue?.value)
    .filter((value) => typeof value === "string")
    .map(fileKey);
}

/**
 * The keys of the files that may be a subject's photo, each once and the best first: its item's current
 * images (P18), then the lead image of its first article. Most callers stop before an article is read.
 */
export function* photoCandidates(catalog: Catalog, identity: string): Generator<string> {
  const keys = new Set(itemImages(presentFact(catalog, "entity", identity)?.entity));
  yield* keys;
  const image = leadImage(firstLead(catalog, identity) ?? "");
  if (image !== undefined && !keys.has(fileKey(image))) yield fileKey(image);
}

/** A sitelink may lead through a redirect to the article of another item, which shows another thing. */
function firstLead(catalog: Catalog, identity: string): string | undefined {
  const { articles, entities } = broughtBy(catalog, identity, ["articles", "entities"]);
  const languageOf = (key: string): string => splitKey(key)[0];
  for (const language of supportedLanguages(articles.map(languageOf))) {
    for (const key of articles.filter((each) => languageOf(each) === language)) {
      const article = presentFact(catalog, "article", key);
      const isOwn = !article?.qid || entities.includes(article.qid);
      if (article && isOwn) return article.lead_html;
    }
  }
  return undefined;
}
