import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Cache } from "../../cache/cache.js";
import { hasUnanswered, IMPORT_RETRIES } from "../../catalog/answers.js";
import { dropFailures, dropImported, giveItemsToImport } from "../../catalog/derived.js";
import { itemContents } from "../../catalog/details.js";
import { countFacts, type FactCounts } from "../../catalog/facts.js";
import { HAS_OBJECTS } from "../../catalog/imported-subjects.js";
import { countFoundBy, countRows, hasItems, reopenPlaces } from "../../catalog/items.js";
import { listLanguages } from "../../catalog/languages.js";
import { type GivenArea, HAS_OTHER_TAGS, noteArea } from "../../catalog/selection.js";
import { countUnlinked, forgetUnlinked, SEARCH } from "../../catalog/unlinked.js";
import { isApi, readInputs, subjectsPath } from "../../inputs/inputs-file.js";
import { listedIn, namedLanguages } from "../../inputs/languages.js";
import { ALL_LANGUAGES, FULL_CONTENTS, holds, NO_CONTENTS } from "../../model/item.js";
import { furtherLanguages } from "../../model/languages.js";
import { type Access, accessOf } from "../../net/access.js";
import { changedSource, requireAccess } from "../../sources/api-plans.js";
import { Apis } from "../../sources/apis.js";
import { plusSearch, unlinkedFor } from "../../sources/estimates.js";
import { resolveArea } from "../../sources/osm/area.js";
import { addLanguages, planLanguages, readLackingDetails } from "../../sources/wikidata/added-languages.js";
import { importedApi } from "../../sources/wikidata/imported.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import { InputError } from "../../system/errors.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { countFailures } from "../../work/failures.js";
import { earlierResult } from "../../work/job.js";
import { Freshness } from "../../work/max-age.js";
import { stageNote } from "../../work/notes.js";
import { finished, type JobView, type Plan, type Step, standingResult } from "../../work/step.js";
import type { ImportOptions } from "../options.js";
import { settleTags } from "./links.js";
import { planApi, planDumps } from "./sources.js";
import {
  counterOf,
  expectedSubjects,
  hasOtherArea,
  loadSubjects,
  planSubjects,
  repinSubjects,
} from "./subjects.js";
import { settleUnlinked } from "./unlinked.js";
import { countBoxes, isSearchCurrent, planSearch, type Search } from "./unlinked-plan.js";

export interface ImportResult {
  step: "import";
  subjects: number;
  /** The distinct items that the subjects' tags lead to. */
  items: number;
  classes: number;
  links: FactCounts;
  failures: number;
  /** The places that no OSM object links. Absent unless the job looks for them. */
  unlinked?: number;
}

/** Once it is set, only languages and details can be left to add. */
const HAS_CLOSURE = stageNote("import", "closure");

/** Finds the subjects' items in Wikidata, with their classes and locales. */
export const importStep: Step<ImportOptions, ImportResult> = { name: "import", plan, drop: dropImported };

async function plan(job: JobView, options: ImportOptions): Promise<Plan<ImportResult>> {
  const { catalog } = job;
  const inputs = readInputs(options, (text) => job.report.warn(text));
  const named = namedLanguages(options, inputs);
  const subjectsFile = resolve(subjectsPath(options.work, options.subjects));
  const subjects = await planSubjects(job, subjectsFile, options);
  if (typeof subjects === "object") return subjects;
  const area = await resolveArea(job, options);
  const isOtherArea = hasOtherArea(job, area);
  const counter = counterOf(job, subjectsFile, area);

  // A finished import needs no key in inputs.json.
  const isImported = earlierResult(job) !== undefined || HAS_CLOSURE.get(catalog) === true;
  const cache = Cache.at(options.cache);
  const access = (): Access => accessOf(options, inputs);
  const api = isApi(inputs.wikidata) ? inputs.wikidata.api : importedApi(catalog);
  const source =
    changedSource(job, "wikidata", inputs.wikidata) ??
    (api
      ? planApi(job, api, access, isImported && !isOtherArea, counter)
      : await planDumps(job, inputs, isImported, cache));
  if ("state" in source) return source;

  const { dump } = source;
  const { added, needsDump, deferred } = await planLanguages(job, named, dump, cache);
  const mustReindex = options.reindex === true && (!isImported || !holds(itemContents(catalog)));
  if (mustReindex && dump && !existsSync(dump.path)) {
    throw new InputError(`--reindex needs the "wikidata" dump, and ${dump.path} is gone. Put it back.`);
  }
  // All further ones, and not just those that are added, since starting over forgets the others.
  const languages = furtherLanguages(named).filter((language) => !deferred.includes(language));
  const needsLanguages = isImported ? needsDump : languages.length > 0;
  const needs = mustReindex ? FULL_CONTENTS : needsLanguages ? ALL_LANGUAGES : NO_CONTENTS;
  const mustRetry = hasUnanswered(job.step).get(catalog) === true;
  const searchIn = (now: Catalog): Search | undefined => planSearch(now, options, inputs, api, area?.shape);
  const search = searchIn(catalog);
  const hasSearched = isSearchCurrent(catalog, search);
  const reason = isOtherArea
    ? "The area has changed."
    : whyAgain(added, mustReindex, subjects === "enriched", hasSearched);

  const terms = { access, cache, freshness: new Freshness(job, options) };
  const withSource = <T>(
    context: StepContext,
    work: (wikidata: Wikidata, apis: Apis) => Promise<T>,
  ): Promise<T> =>
    Apis.during(context, terms, (apis) => {
      listLanguages(context.catalog, listedIn(options, inputs));
      return work(source.open(context, apis, needs), apis);
    });

  const result = standingResult<ImportResult>(job);
  if (result && !reason && !mustRetry) {
    return finished(result, async (context) => {
      await repinSubjects(context, subjectsFile);
      await withSource(context, (wikidata) => wikidata.share());
    });
  }
  return {
    state: "to_do",
    reason,
    async check() {
      if (area || isOtherArea) await counter();
      await source.check(needs);
      if (api && search && !hasSearched)
        requireAccess(access, [api, ...search.wikipedias.map(({ address }) => address)]);
    },
    async estimate(sizes) {
      const namesApi = !dump || Object.values(inputs.wikipedia).some(isApi);
      const count = await expectedSubjects(job, subjectsFile, sizes, namesApi || area ? counter : undefined);
      const cost = plusSearch(
        await source.estimate(count, needs),
        search && !hasSearched ? countBoxes(search) : 0,
        count,
      );
      return {
        ...cost,
        sizes: { subjects: count, unlinked: hasSearched ? undefined : search ? unlinkedFor(count) : 0 },
      };
    },
    async run(context) {
      if (source.isReplaced) await context.startOver();
      takeArea(context.catalog, area, isOtherArea && !source.isReplaced);
      return withSource(context, async (wikidata, apis) => {
        await importItems(context, wikidata, { subjectsFile, languages, mustRetry, mustReindex });
        await settleUnlinked(context, wikidata, apis, searchIn(context.catalog));
        return resultOf(context);
      });
    },
  };
}

function whyAgain(
  added: string[],
  mustReindex: boolean,
  isEnriched: boolean,
  hasSearched: boolean,
): string | undefined {
  if (added.length > 0) return `The entities lack ${added.join(", ")}.`;
  if (mustReindex) return "The items lack languages or properties.";
  if (isEnriched) return "The subjects have gained tags, points or areas.";
  return hasSearched ? undefined : "The settings for unlinked places have changed.";
}

async function importItems(
  context: StepContext,
  wikidata: Wikidata,
  task: { subjectsFile: string; languages: string[]; mustRetry: boolean; mustReindex: boolean },
): Promise<void> {
  await loadSubjects(context, task.subjectsFile);
  // Items that are yet to be read then get the languages at once.
  if (!hasItems(context.catalog)) await addLanguages(context, wikidata, task.languages);
  if (task.mustRetry) reopenUnanswered(context.catalog);
  await context.once("closure", () => {
    // What is unlinked depends on the tags.
    forgetUnlinked(context.catalog);
    return settleTags(context, wikidata);
  });
  if (task.mustReindex) await readLackingDetails(context, wikidata);
  await addLanguages(context, wikidata, task.languages);
  await wikidata.share();
}

/** For another area, the objects are loaded anew, and only the tags that are new have to be settled. */
function takeArea(catalog: Catalog, area: GivenArea | undefined, isOther: boolean): void {
  catalog.transaction(() => {
    noteArea(catalog, area);
    if (!isOther) return;
    for (const stage of [HAS_OBJECTS, stageNote("import", "items")]) stage.clear(catalog);
    HAS_OTHER_TAGS.set(catalog, true);
    dropFailures(catalog, "articles");
    reopenUnanswered(catalog);
  });
}

/** An item that comes late may add to the closure of any subject. */
function reopenUnanswered(catalog: Catalog): void {
  catalog.transaction(() => {
    dropFailures(catalog, "import");
    giveItemsToImport(catalog);
    reopenPlaces(catalog, "import");
    HAS_CLOSURE.clear(catalog);
    IMPORT_RETRIES.set(catalog, (IMPORT_RETRIES.get(catalog) ?? 0) + 1);
  });
}

function resultOf({ catalog, step }: StepContext): ImportResult {
  return {
    step: "import",
    subjects: countRows(catalog, "objects"),
    items: countFoundBy(catalog, step, "places"),
    classes: countFoundBy(catalog, step, "classes"),
    links: countFacts(catalog, "link", step),
    failures: countFailures(catalog, step),
    ...(SEARCH.get(catalog) && { unlinked: countUnlinked(catalog) }),
  };
}
