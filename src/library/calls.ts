// The library's functions: each checks its options, and does what its command does.
import { type CandidatesOptions, type CandidatesResult, writeCandidates } from "../inspect/candidates.js";
import { type FactsOptions, type FactsResult, writeLooseFacts } from "../inspect/loose-facts.js";
import { type VerifyOptions, type VerifyResult, verifyShards } from "../inspect/verify/index.js";
import { parseBytes } from "../model/units.js";
import type { ArticlesResult } from "../steps/articles/index.js";
import type { CommonsResult } from "../steps/commons/index.js";
import { runJob } from "../steps/continuing.js";
import type { ExportResult } from "../steps/export/index.js";
import type { ImportResult } from "../steps/import/index.js";
import { callStep, type ResultOf } from "../steps/list.js";
import {
  type ArticlesOptions,
  type CommonsOptions,
  type ImportOptions,
  type ExportOptions as OfOneJob,
  OPTIONS,
  type OptionsOf,
  RUN_OPTIONS,
  type RunOptions,
  type ShardsOptions,
  type SubjectsOptions,
  UPDATE_OPTIONS,
  type UpdateOptions,
} from "../steps/options.js";
import type { RunResult } from "../steps/run.js";
import type { ShardsResult } from "../steps/shards/index.js";
import type { SubjectsResult } from "../steps/subjects/index.js";
import { explained, InputError } from "../system/errors.js";
import { file, folder, required, STEP_OPTIONS, type StepOptions, toggle } from "../work/options.js";
import type { StepName } from "../work/steps.js";
import { checked } from "./options.js";
import { type UpdateResult, updateJobs } from "./update.js";

const { work, signal, onProgress } = STEP_OPTIONS;
const READING = { signal, onProgress };

/** The commands take the default of --reserve from the environment. */
function withReserve<Options extends Pick<StepOptions, "reserve">>(options: Options): Options {
  const typed = process.env.WIKI_RESERVE;
  if (options.reserve !== undefined || typed === undefined) return options;
  const reserve = parseBytes(typed);
  if (reserve !== undefined) return { ...options, reserve };
  throw new InputError(`WIKI_RESERVE is "${typed}". Give a size such as 0, 500MB or 4GiB.`);
}

async function step<Name extends StepName>(name: Name, options: OptionsOf<Name>): Promise<ResultOf<Name>> {
  return callStep(name, withReserve(checked(name, options, OPTIONS[name])));
}

async function reading<Result>(folder: string, result: Promise<Result>): Promise<Result> {
  return result.catch((error) => {
    throw explained(error, folder);
  });
}

/** Lists the OSM objects that have a `wikidata` or `wikipedia` tag. */
export function extractSubjects(options: SubjectsOptions): Promise<SubjectsResult> {
  return step("subjects", options);
}

/** Finds the subjects' items in Wikidata, with their classes and locales. */
export function importWikidata(options: ImportOptions): Promise<ImportResult> {
  return step("import", options);
}

/** Keeps the selected subjects' articles, and resolves the `wikipedia` tags that no sitelink matched. */
export function importArticles(options: ArticlesOptions): Promise<ArticlesResult> {
  return step("articles", options);
}

/** Adds this call's requests to the earlier ones, and asks Commons for all that has no answer yet. */
export function fetchCommons(options: CommonsOptions): Promise<CommonsResult> {
  return step("commons", options);
}

/** Writes the shards and their index from what the catalog holds now. */
export function writeShards(options: ShardsOptions): Promise<ShardsResult> {
  return step("shards", options);
}

export interface ExportOptions extends Omit<OfOneJob, "work" | "also"> {
  /** One work directory, or several. The first is locked, and the others are only read. */
  work: string | string[];
}

/** Writes one file of places. */
export function exportPlaces(options: ExportOptions): Promise<ExportResult> {
  if (!Array.isArray(options?.work)) return step("export", options as OfOneJob);
  const [first, ...also] = options.work;
  return step("export", { ...options, work: first, also });
}

/** Checks every input, and then does every step that is not finished. */
export async function run(options: RunOptions): Promise<RunResult> {
  // Any other unknown key only warns, but this caller would get the opposite of what they asked for.
  if ((options as { dryRun?: unknown } | undefined)?.dryRun) {
    throw new InputError('run has no option "dryRun". For a plan, call: wiki run --dry-run --json');
  }
  return runJob(withReserve(checked("run", options, RUN_OPTIONS)));
}

/** Brings jobs up to date. A job that cannot be finished has its error in the result, and does not reject. */
export async function update(options: UpdateOptions): Promise<UpdateResult> {
  return updateJobs(withReserve(checked("update", options, UPDATE_OPTIONS)));
}

/** Checks an output folder against every rule of its readers. Faults are in the result, not thrown. */
export async function verify(given: VerifyOptions): Promise<VerifyResult> {
  const own = { ...READING, out: required(folder()), keep: file() };
  const options = checked("verify", given, own);
  return reading(options.out, verifyShards(options));
}

/** Writes what a producer selects from, as JSON Lines. */
export async function candidates(given: CandidatesOptions): Promise<CandidatesResult> {
  const options = checked("candidates", given, { ...READING, work, out: required(file()) });
  return reading(options.work, writeCandidates(options));
}

/** Writes the facts of some subjects and their classes as loose files. */
export async function facts(given: FactsOptions): Promise<FactsResult> {
  const own = {
    ...READING,
    work,
    selected: file(),
    requests: file(),
    out: required(folder()),
    text: toggle(),
  };
  const options = checked("facts", given, own);
  return reading(options.work, writeLooseFacts(options));
}
