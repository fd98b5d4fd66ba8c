// What a file says of the jobs that it was made from, and what a user should know that they lack.
import { basename } from "node:path";
import { hasObjectDetails, itemContents } from "../catalog/details.js";
import { lacksAreas } from "../catalog/imported-subjects.js";
import { jobLanguages, listedLanguages, shownLanguages } from "../catalog/languages.js";
import { hasArticlesIn, hasObjects, placeIdentities } from "../catalog/place-subjects.js";
import { extractRegion, jobSources } from "../catalog/sources.js";
import { lackOf } from "../model/item.js";
import { byCodePoint } from "../model/titles.js";
import { DAY_MS } from "../system/clock.js";
import { shellWord } from "../system/shell.js";
import type { Catalog } from "../work/catalog.js";
import { listPins } from "../work/pin-store.js";
import { getStep } from "../work/steps.js";
import { JobOrder } from "./job-order.js";
import type { About } from "./place.js";

const ATTRIBUTION =
  "© OpenStreetMap contributors (ODbL). Data from Wikidata (CC0), texts from Wikipedia (CC BY-SA) and " +
  "photos from Wikimedia Commons, each with its own credit.";
const MOST_DAYS_APART = 7;

/** Those that the user listed, then those with articles. Without either, all that the jobs support. */
export function defaultLanguages(catalogs: Catalog[]): string[] {
  const withArticles = (catalog: Catalog): string[] =>
    shownLanguages(catalog).filter((language) => hasArticlesIn(catalog, language));
  const chosen = [...catalogs.flatMap(listedLanguages), ...catalogs.flatMap(withArticles)];
  return [...new Set(chosen.length > 0 ? chosen : catalogs.flatMap(shownLanguages))];
}

/** Older items first, which are mostly the better known. */
export function identitiesIn(catalogs: Catalog[], which: "selected" | "all" = "selected"): string[] {
  const order = new JobOrder(catalogs);
  const all = catalogs
    .flatMap((catalog) => placeIdentities(catalog, which))
    .map((id) => order.currentId(id))
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  return all.filter((identity, at) => identity !== all[at - 1]);
}

/** Of each extract, by role. Where its header names none, its file does: `malta` for malta-latest.osm.pbf. */
function regionsOf(catalog: Catalog): Map<string, string> {
  const ofFile = (path: string): string =>
    basename(path).replace(/(-latest|-\d{6}|-\d{4}-\d\d-\d\d)?(\.(osm|pbf|o5m|opl|bz2|gz))*$/i, "");
  const pins = listPins(catalog, "subjects");
  return new Map(pins.map(({ role, path }) => [role, extractRegion(role).get(catalog) ?? ofFile(path)]));
}

function sourcesOf(catalog: Catalog): About["sources"] {
  const regions = regionsOf(catalog);
  return jobSources(catalog).map(({ role: name, date = null, sha256 = null, api }) => {
    const region = regions.get(name) ?? ([...new Set(regions.values())].join(", ") || null);
    return { name, region, date, sha256, ...(api && { api }) };
  });
}

export function aboutJobs(catalogs: Catalog[], languages: string[]): About {
  const sources = catalogs.flatMap(sourcesOf);
  const distinct = new Map(sources.map((source) => [JSON.stringify(source), source]));
  const sorted = [...distinct].sort(([a], [b]) => byCodePoint(a, b)).map(([, source]) => source);
  return { languages, sources: sorted, attribution: ATTRIBUTION };
}

/** A warning if jobs that are joined have the same source from days that are far apart. */
export function datesApart(catalogs: Catalog[]): string[] {
  const dated = catalogs.flatMap((catalog) =>
    jobSources(catalog).flatMap(({ role, date }) =>
      date ? [{ work: catalog.work, source: role.replace(/\.\d+$/, ""), date }] : [],
    ),
  );
  let most = MOST_DAYS_APART;
  let warning: string[] = [];
  for (const older of dated) {
    for (const newer of dated.filter(({ work, source }) => source === older.source && work !== older.work)) {
      const days = Math.round((Date.parse(newer.date) - Date.parse(older.date)) / DAY_MS);
      if (days <= most) continue;
      most = days;
      warning = [
        `The jobs' data are ${days} days apart: ` +
          `"${older.source}" dates from ${older.date} in ${older.work}, and from ` +
          `${newer.date} in ${newer.work}. Bring the older job up to date, and export again.`,
      ];
    }
  }
  return warning;
}

/** A warning for each thing that a job's places will lack. `asked` are languages that the user named. */
export function gapsOf(catalog: Catalog, asked: string[] = []): string[] {
  const { work } = catalog;
  const onJob = `--work ${shellWord(work)}`;
  const gaps: string[] = [];
  if (hasObjects(catalog) && !hasObjectDetails(catalog)) {
    gaps.push(
      `${work} has no OSM tags and label points, so places lack OSM's names and kinds, and lie in the ` +
        `middle of their box. To add them, make sure that the extract is there and run: wiki run ${onJob}`,
    );
  }
  const lack = lackOf(itemContents(catalog));
  const lacking = [
    lack && `has ${lack}, so places lack facts and their ranks are less accurate`,
    lacksAreas(catalog) &&
      "does not know the parts and centres of its areas, so some are misplaced or left out",
  ].filter(Boolean);
  if (lacking.length > 0) {
    gaps.push(
      `${work} ${lacking.join(". It ")}. ` +
        "To add the data, make sure that the job's input files are there and run: " +
        `wiki run ${onJob} --reindex`,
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
      `The ${step} step in ${work} is not finished, so some places lack data. ` +
        `To finish it, run: wiki ${step} ${onJob}`,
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
