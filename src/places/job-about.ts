// What a file says of the jobs that it was made from, and what a user should know that they lack.
import { hasObjectDetails, lacksItemDetails } from "../catalog/details.js";
import { jobLanguages, listedLanguages, shownLanguages } from "../catalog/languages.js";
import { hasArticlesIn, hasObjects, placeIdentities } from "../catalog/place-subjects.js";
import { jobSources } from "../catalog/sources.js";
import { byCodePoint } from "../model/titles.js";
import { shellWord } from "../system/shell.js";
import type { Catalog } from "../work/catalog.js";
import { getStep } from "../work/steps.js";
import { JobOrder } from "./job-order.js";
import type { About } from "./place.js";

const ATTRIBUTION =
  "© OpenStreetMap contributors (ODbL). Data from Wikidata (CC0), texts from Wikipedia (CC BY-SA) and " +
  "photos from Wikimedia Commons, each with its own credit.";

/** Those that the user listed, then those with articles. Without either, all that the jobs support. */
export function defaultLanguages(catalogs: Catalog[]): string[] {
  const withArticles = (catalog: Catalog): string[] =>
    shownLanguages(catalog).filter((language) => hasArticlesIn(catalog, language));
  const chosen = [...catalogs.flatMap(listedLanguages), ...catalogs.flatMap(withArticles)];
  return [...new Set(chosen.length > 0 ? chosen : catalogs.flatMap(shownLanguages))];
}

/** Older items first, which are mostly the better known. */
export function identitiesIn(catalogs: Catalog[]): string[] {
  const order = new JobOrder(catalogs);
  const all = catalogs
    .flatMap(placeIdentities)
    .map((id) => order.currentId(id))
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  return all.filter((identity, at) => identity !== all[at - 1]);
}

export function aboutJobs(catalogs: Catalog[], languages: string[]): About {
  const all = catalogs.flatMap((catalog) => jobSources(catalog));
  const sources = all.map(({ role: name, date = null, sha256 = null, api }) => ({
    name,
    date,
    sha256,
    ...(api && { api }),
  }));
  const distinct = new Map(sources.map((source) => [JSON.stringify(source), source]));
  const sorted = [...distinct].sort(([a], [b]) => byCodePoint(a, b)).map(([, source]) => source);
  return { languages, sources: sorted, attribution: ATTRIBUTION };
}

/** A warning for each thing that a job's places will lack. `asked` are languages that the user named. */
export function gapsOf(catalog: Catalog, asked: string[] = []): string[] {
  const { work } = catalog;
  const onJob = `--work ${shellWord(work)}`;
  const gaps: string[] = [];
  if (hasObjects(catalog) && !hasObjectDetails(catalog)) {
    gaps.push(
      `${work} has no OSM tags and label points, so places lack OSM's names and kinds, and lie in the ` +
        `middle of their box. With the extract in place, this adds them: wiki run ${onJob}`,
    );
  }
  if (lacksItemDetails(catalog)) {
    gaps.push(
      `${work} has no descriptions, aliases and elevations, and ranks count only the Wikipedias of its own ` +
        `languages. This reads the Wikidata dump again for them: wiki import ${onJob} --reindex`,
    );
  }
  if (!getStep(catalog, "articles")) {
    gaps.push(
      `The articles step in ${work} has not run, so places have no texts. Run: wiki articles ${onJob}`,
    );
  }
  const unfinished = ["articles", "commons"].filter((step) => getStep(catalog, step)?.done === false);
  for (const step of unfinished) {
    gaps.push(
      `The ${step} step in ${work} is not finished, so places lack what it has yet to find. ` +
        `To finish it: wiki ${step} ${onJob}`,
    );
  }
  for (const language of asked.filter((each) => !hasArticlesIn(catalog, each))) {
    const flag = jobLanguages(catalog).includes(language) ? "" : ` --languages ${language}`;
    gaps.push(
      `${work} has no articles in "${language}", so its places get at most names in that language. ` +
        `Name that Wikipedia in inputs.json, and run: wiki run ${onJob}${flag}`,
    );
  }
  return gaps;
}
