import { fileKey, taggedFiles } from "../model/commons-names.js";
import type { Entity } from "../model/fact-types.js";
import { supportedLanguages } from "../model/languages.js";
import { leadImages } from "../model/lead-image.js";
import { photosFirst } from "../model/picture-names.js";
import { currentStatements } from "../model/statements.js";
import { splitKey } from "../model/titles.js";
import type { Catalog } from "../work/catalog.js";
import { broughtBy } from "./brought.js";
import { hasFact, presentFact } from "./facts.js";
import { objectsOf } from "./place-subjects.js";

const MOST_SAMPLED = 2000;
/** A guess, for the articles of items that have no image. */
const SHARE_WITH_LEAD_IMAGE = 0.25;

/** The keys of an item's current images (P18). */
export function itemImages(entity: Entity | undefined): string[] {
  return currentStatements(entity?.claims.P18)
    .map((statement) => statement.mainsnak?.datavalue?.value)
    .filter((value) => typeof value === "string")
    .map(fileKey);
}

/** The keys of the files that may be a subject's photo, each once and the best first. */
export function photoCandidates(catalog: Catalog, identity: string): Iterable<string> {
  return photosFirst(namedImages(catalog, identity));
}

/** About how many of these subjects will get a photo that the job does not have yet. */
export function countLackingPhotos(catalog: Catalog, identities: string[]): number {
  const step = Math.ceil(identities.length / MOST_SAMPLED);
  const chances = identities
    .filter((_, at) => at % step === 0)
    .map((identity) => {
      const [best] = photoCandidates(catalog, identity);
      if (best) return Number(!hasFact(catalog, "file", best));
      const { articles } = broughtBy(catalog, identity, ["articles"]);
      const isUnread = articles.length > 0 && !articles.some((key) => hasFact(catalog, "article", key));
      return isUnread ? SHARE_WITH_LEAD_IMAGE : 0;
    });
  return Math.ceil(step * chances.reduce((sum, chance) => sum + chance, 0));
}

/** Its item's, then those in its objects' tags, then its leads'. Most callers stop before an article is read. */
function* namedImages(catalog: Catalog, identity: string): Generator<string> {
  yield* itemImages(presentFact(catalog, "entity", identity)?.entity);
  const { links, articles, entities } = broughtBy(catalog, identity, ["links", "articles", "entities"]);
  const objects = objectsOf(catalog, links);
  for (const key of ["wikimedia_commons", "image"])
    yield* objects.flatMap(({ tags }) => taggedFiles(tags?.[key]));
  const languageOf = (key: string): string => splitKey(key)[0];
  for (const language of supportedLanguages(articles.map(languageOf))) {
    for (const key of articles.filter((each) => languageOf(each) === language)) {
      const article = presentFact(catalog, "article", key);
      // A sitelink may lead through a redirect to the article of another item, which shows another thing.
      if (article && (!article.qid || entities.includes(article.qid)))
        yield* leadImages(article.lead_html).map(fileKey);
    }
  }
}
