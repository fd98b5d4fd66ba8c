import { Cache } from "../../cache/cache.js";
import { hasUnanswered, IMPORT_RETRIES } from "../../catalog/answers.js";
import { lastObjectId } from "../../catalog/browsing.js";
import { dropArticles, dropFailures, reopenTags } from "../../catalog/derived.js";
import { countFacts, type FactCounts } from "../../catalog/facts.js";
import { warnOfChangedSubjects } from "../../catalog/imported-subjects.js";
import { reopenPlaces } from "../../catalog/items.js";
import { jobLanguages, listLanguages } from "../../catalog/languages.js";
import { countUnlinked, SEARCH } from "../../catalog/unlinked.js";
import { dumpOf, type Inputs, readInputs, subjectsPath } from "../../inputs/inputs-file.js";
import { listedIn, namedLanguages } from "../../inputs/languages.js";
import { BASE_LANGUAGES, supportedLanguages } from "../../model/languages.js";
import { type Access, accessOf } from "../../net/access.js";
import { countSubjects, requireAccess } from "../../sources/api-plans.js";
import { Apis, type ApiTerms } from "../../sources/apis.js";
import { BYTES_AN_ARTICLE } from "../../sources/estimates.js";
import { type AddedLanguages, addLanguages, planLanguages } from "../../sources/wikidata/added-languages.js";
import { importedApi, importedWikidata } from "../../sources/wikidata/imported.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { clearFailuresOfKind, countFailures, putFailure } from "../../work/failures.js";
import { type Basis, recordBasis, requireStep, whyStale } from "../../work/job.js";
import { Freshness } from "../../work/max-age.js";
import { note } from "../../work/notes.js";
import {
  type Changed,
  type Estimate,
  finished,
  type JobView,
  type Plan,
  type Sizes,
  type Step,
  standingResult,
} from "../../work/step.js";
import type { ArticlesOptions } from "../options.js";
import { planApis } from "./apis.js";
import { planDumps } from "./dumps.js";
import { writeImportsFile } from "./imports-file.js";
import { declareNotPrepared, NOT_PREPARED, openWikipedias, readSelected, settleArticles } from "./reading.js";
import {
  gainedIdentities,
  readSelection,
  type Selection,
  saveSelection,
  selectionBasis,
} from "./selection.js";
import type { Cost, PinnedSource, PlannedSource } from "./source.js";
import type { Wikipedias } from "./tags.js";

export interface ArticlesResult {
  step: "articles";
  /** The languages whose snapshot or API has been read, in this call or an earlier one. */
  languages: string[];
  articles: FactCounts;
  failures: number;
}

/** The supported languages under which the tags were resolved. */
const RESOLVED_IN = note<string[]>("articles", "languages");

/** What a call has to work from. */
interface Task {
  inputs: Inputs;
  terms: ApiTerms;
  selection: Selection;
  /** The identities that the selection has gained. */
  gained: string[];
  sources: PlannedSource[];
  /** The supported ones. */
  languages: string[];
  /** Those that the user has put in an order. */
  listed: string[];
  further: AddedLanguages;
  withSource: string[];
  notPrepared: string[];
}

/** `run` also says where the subjects are, so that they can be counted before the import. */
type Options = ArticlesOptions & { subjects?: string };

/** Keeps the selected subjects' articles, and resolves the `wikipedia` tags that no sitelink matched. */
export const articlesStep: Step<Options, ArticlesResult> = { name: "articles", plan, drop: dropArticles };

async function plan(job: JobView, options: Options): Promise<Plan<ArticlesResult>> {
  requireStep(job, "import");
  const task = await readTask(job, options);
  if ("state" in task) return task;
  await warnOfChangedSubjects(job);
  const reason = whyAgain(job, task);
  const mustRetry = hasUnanswered(job.step).get(job.catalog) === true;
  const result = standingResult<ArticlesResult>(job);
  if (result && !reason && !mustRetry) {
    return finished(result, async (context) => {
      begin(context, task);
      await writeImportsFile(context, result);
    });
  }
  return {
    state: "to_do",
    reason,
    check: () => check(job, task, subjectsPath(job.work, options.subjects)),
    estimate: (sizes) => estimate(job, task, sizes),
    run: (context) => Apis.during(context, task.terms, (apis) => carryOut(context, task, apis, mustRetry)),
  };
}

async function readTask(job: JobView, options: ArticlesOptions): Promise<Task | Changed> {
  const inputs = readInputs(options, (text) => job.report.warn(text));
  const selection = readSelection(options);
  const cache = Cache.at(options.cache);
  const further = await planLanguages(job, namedLanguages(options, inputs), dumpOf(inputs.wikidata), cache);
  const languages = supportedLanguages([...jobLanguages(job.catalog), ...further.added]);
  const access = (): Access => accessOf(options, inputs);
  const terms = { access, cache, freshness: new Freshness(job, options) };
  const apis = planApis(job, inputs, languages, access);
  if ("state" in apis) return apis;
  const dumps = await planDumps(job, inputs, languages, cache);
  if ("state" in dumps) return dumps;
  const gained = await gainedIdentities(job, selection);
  if ("state" in gained) return gained;
  const sources = [dumps, apis];
  const withSource = languages.filter((language) => sources.some((source) => source.has(language)));
  const prepared = [...withSource, ...(inputs.languages ?? languages)];
  const notPrepared = languages.filter((language) => !prepared.includes(language));
  const listed = listedIn(options, inputs);
  return { inputs, terms, selection, gained, sources, languages, listed, further, withSource, notPrepared };
}

async function check(job: JobView, task: Task, subjectsFile: string): Promise<void> {
  const listed = task.selection.identities?.length ?? Number.POSITIVE_INFINITY;
  const { chooser } = task.selection;
  const chosen = await chooser?.expected(job);
  const countSelected = async (): Promise<number> =>
    Math.min(listed, (chooser ? chosen?.length : await countSubjects(job, subjectsFile)) ?? 0);
  for (const source of task.sources) await source.check(countSelected);
  // A page may lead to a further item.
  const wikidataApi = importedApi(job.catalog);
  if (wikidataApi && task.withSource.length > 0) requireAccess(task.terms.access, [wikidataApi]);
}

async function estimate(job: JobView, task: Task, sizes: Sizes): Promise<Estimate> {
  const subjects =
    (sizes.subjects ?? lastObjectId(job.catalog)) + (sizes.unlinked ?? countUnlinked(job.catalog));
  const { identities, chooser } = task.selection;
  const listed = identities && new Set(identities);
  const chosen = (await chooser?.expected(job))?.filter((identity) => listed?.has(identity) ?? true);
  const selected = chosen?.length ?? Math.min(subjects, listed?.size ?? subjects, chooser?.top ?? subjects);
  const languages = task.withSource.length;
  const costs: Cost[] = [];
  for (const source of task.sources) costs.push(await source.estimate(selected, subjects, chosen));
  return {
    seconds: costs.reduce((sum, { seconds }) => sum + seconds, 0),
    requests: costs.find(({ requests }) => requests)?.requests,
    reads: costs.flatMap(({ reads = [] }) => reads),
    disk_bytes: selected * languages * BYTES_AN_ARTICLE,
    sizes: { selected, chosen, languages },
  };
}

function begin(context: StepContext, { listed, further, sources }: Task): PinnedSource[] {
  listLanguages(context.catalog, listed);
  noteDeferred(context, further);
  return sources.map((source) => source.pin(context));
}

async function carryOut(
  context: StepContext,
  task: Task,
  apis: Apis,
  mustRetry: boolean,
): Promise<ArticlesResult> {
  const { inputs, further, terms } = task;
  terms.cache?.create();
  const pinned = begin(context, task);
  const wikidata = importedWikidata(context, inputs, apis, terms.cache);
  if (mustRetry) dropFailures(context.catalog, context.step);
  if (further.added.length > 0) await addLanguages(context, wikidata, further.added);
  await saveSelection(context, task.selection, task.gained, wikidata);
  declareNotPrepared(context, task.notPrepared);
  if (task.withSource.length === 0) {
    context.report.warn(`${inputs.source} names no snapshot under "wikipedia", so there are no articles.`);
  }
  const result = await importArticles(
    context,
    openWikipedias(context, pinned, apis),
    wikidata,
    task.selection,
  );
  for (const source of pinned) await source.end();
  await writeImportsFile(context, result);
  return result;
}

function basisOf(catalog: Catalog, selection: Selection): Basis {
  return {
    ...selectionBasis(catalog, selection),
    "import retries": [IMPORT_RETRIES.get(catalog), "The import step has retried its failures."],
    unlinked: [SEARCH.get(catalog)?.digest, "The unlinked places have changed."],
  };
}

function whyAgain(job: JobView, task: Task): string | undefined {
  const { catalog } = job;
  if (!isSameList(task.languages, resolvedIn(catalog))) return "The job has gained a language.";
  if (task.gained.length > 0) return "The selection has gained subjects.";
  const hasSamePrepared = isSameList(task.notPrepared, NOT_PREPARED.get(catalog) ?? []);
  return (
    whyStale(job, basisOf(catalog, task.selection)) ??
    task.sources.find(({ reason }) => reason)?.reason ??
    (hasSamePrepared ? undefined : 'The "languages" of inputs.json have changed.')
  );
}

async function importArticles(
  context: StepContext,
  wikipedias: Wikipedias,
  wikidata: Wikidata,
  selection: Selection,
): Promise<ArticlesResult> {
  const { catalog, step } = context;
  catalog.transaction(() => {
    // A further language may be a page's canonical one.
    if (!isSameList(wikipedias.languages, resolvedIn(catalog))) reopenTags(catalog);
    RESOLVED_IN.set(catalog, wikipedias.languages);
    // An earlier call may have lacked the Wikidata dump, or an answer, for some of them.
    reopenPlaces(catalog, step);
  });
  await readSelected(context, wikipedias, wikidata, selection.chooser);
  await settleArticles(context, wikipedias);
  recordBasis(context, basisOf(catalog, selection));
  return {
    step: "articles",
    languages: wikipedias.languages.filter((language) => wikipedias.pages.get(language)?.isRead),
    articles: countFacts(catalog, "article"),
    failures: countFailures(catalog, step),
  };
}

function resolvedIn(catalog: Catalog): readonly string[] {
  return RESOLVED_IN.get(catalog) ?? BASE_LANGUAGES;
}

function isSameList(a: readonly string[], b: readonly string[]): boolean {
  return a.join() === b.join();
}

function noteDeferred({ catalog, step }: StepContext, { deferred, why = "" }: AddedLanguages): void {
  clearFailuresOfKind(catalog, "language", deferred);
  for (const key of deferred)
    putFailure(catalog, step, { kind: "language", key, reason: "needs_dump", detail: why });
}
