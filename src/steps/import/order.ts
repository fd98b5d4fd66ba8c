import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Cache } from "../../cache/cache.js";
import { hasUnanswered } from "../../catalog/answers.js";
import { itemContents } from "../../catalog/details.js";
import { listLanguages } from "../../catalog/languages.js";
import { type Inputs, isApi, readInputs, subjectsPath } from "../../inputs/inputs-file.js";
import { listedIn, namedLanguages } from "../../inputs/languages.js";
import { ALL_LANGUAGES, type Contents, FULL_CONTENTS, holds, NO_CONTENTS } from "../../model/item.js";
import { furtherLanguages } from "../../model/languages.js";
import { type Access, accessOf } from "../../net/access.js";
import { changedSource } from "../../sources/api-plans.js";
import { Apis } from "../../sources/apis.js";
import { planLanguages } from "../../sources/wikidata/added-languages.js";
import { importedApi } from "../../sources/wikidata/imported.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import { InputError } from "../../system/errors.js";
import type { StepContext } from "../../work/context.js";
import { earlierResult, type JobView } from "../../work/job.js";
import { Freshness } from "../../work/max-age.js";
import { stageNote } from "../../work/notes.js";
import type { Changed } from "../../work/step.js";
import { planApi } from "./api.js";
import { planDumps } from "./dumps.js";
import type { ImportOptions } from "./options.js";
import type { PlannedSource } from "./source.js";
import { changedSubjects, planSubjects } from "./subjects.js";

/** What a call asks of this job. */
export interface Order {
  inputs: Inputs;
  subjectsFile: string;
  source: PlannedSource;
  /** All further ones, and not just those that are added, since starting over forgets the others. */
  languages: string[];
  needs: Contents;
  mustReindex: boolean;
  mustRetry: boolean;
  /** Why a finished import has work again. */
  reason?: string;
  withSource<T>(context: StepContext, work: (wikidata: Wikidata) => Promise<T>): Promise<T>;
}

/** Once it is set, only languages and details can be left to add. */
export const HAS_CLOSURE = stageNote("import", "closure");

export async function readOrder(job: JobView, options: ImportOptions): Promise<Order | Changed> {
  const inputs = readInputs(options, (text) => job.report.warn(text));
  const named = namedLanguages(options, inputs);
  const isImported = earlierResult(job) !== undefined || HAS_CLOSURE.get(job.catalog) === true;
  const subjectsFile = resolve(subjectsPath(options.work, options.subjects));
  const subjects = await planSubjects(job, subjectsFile, options);
  if (subjects === "changed") return changedSubjects(job, subjectsFile);
  const cache = Cache.at(options.cache);
  const access = (): Access => accessOf(options, inputs);
  const terms = { access, cache, freshness: new Freshness(job, options) };
  const source = await planSource(job, inputs, { isImported, cache, access });
  if ("state" in source) return source;

  const { dump } = source;
  const { added, needsDump, deferred } = await planLanguages(job, named, dump, cache);
  const mustReindex = options.reindex === true && (!isImported || !holds(itemContents(job.catalog)));
  if (mustReindex && dump && !existsSync(dump.path)) {
    throw new InputError(`--reindex needs the "wikidata" dump, and ${dump.path} is gone. Put it back.`);
  }
  const languages = furtherLanguages(named).filter((language) => !deferred.includes(language));
  const needsLanguages = isImported ? needsDump : languages.length > 0;
  const needs = mustReindex ? FULL_CONTENTS : needsLanguages ? ALL_LANGUAGES : NO_CONTENTS;
  return {
    inputs,
    subjectsFile,
    source,
    languages,
    needs,
    mustReindex,
    mustRetry: hasUnanswered(job.step).get(job.catalog) === true,
    reason: whyAgain(added, mustReindex, subjects === "enriched"),
    withSource: (context, work) =>
      Apis.during(context, terms, (apis) => {
        listLanguages(context.catalog, listedIn(options, inputs));
        return work(source.open(context, apis, needs));
      }),
  };
}

/** A finished import needs no key in inputs.json. */
async function planSource(
  job: JobView,
  inputs: Inputs,
  { isImported, cache, access }: { isImported: boolean; cache?: Cache; access(): Access },
): Promise<PlannedSource | Changed> {
  const changed = changedSource(job, "wikidata", inputs.wikidata);
  if (changed) return changed;
  const address = isApi(inputs.wikidata) ? inputs.wikidata.api : importedApi(job.catalog);
  return address ? planApi(job, address, access, isImported) : planDumps(job, inputs, isImported, cache);
}

function whyAgain(added: string[], mustReindex: boolean, isEnriched: boolean): string | undefined {
  if (added.length > 0) return `The entities lack ${added.join(", ")}.`;
  if (mustReindex) return "The items lack languages or properties.";
  return isEnriched ? "The subjects have gained their tags and points." : undefined;
}
