import { existsSync, statSync } from "node:fs";
import { Cache } from "../../cache/cache.js";
import { lastObjectId } from "../../catalog/browsing.js";
import { dropRequests } from "../../catalog/derived.js";
import { countFacts, type FactCounts } from "../../catalog/facts.js";
import { countOpen, hasRequests, putRequest } from "../../catalog/requests.js";
import { type InputsOptions, inputsPath, readInputsIfAny } from "../../inputs/inputs-file.js";
import type { Pin } from "../../inputs/pins.js";
import { warnOfOddContact } from "../../net/access.js";
import { proxiesOf } from "../../net/proxy.js";
import { InputError } from "../../system/errors.js";
import { clearBusy, noteIfBusy } from "../../work/busy.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { countFailures } from "../../work/failures.js";
import { earlierResult, type JobView, requireStep } from "../../work/job.js";
import { describeFile, isSameFile } from "../../work/known-files.js";
import { ANSWER_OPTIONS, type AnswerOptions, Freshness } from "../../work/max-age.js";
import { note } from "../../work/notes.js";
import { FILE, FLAG, PRIVATE_TEXT, type StepOptions, TEXT } from "../../work/options.js";
import type { Plan, Step } from "../../work/step.js";
import { getStep } from "../../work/steps.js";
import { answerRequests, type Terms } from "./answer-requests.js";
import { hasLostPhotos, withdrawLostPhotos } from "./asset-store.js";
import { type EndpointOptions, endpointOf, requireContact } from "./endpoint.js";
import { type CommonsAmounts, countOldAnswers, estimateCommons, openAmounts } from "./estimate.js";
import { Ledger } from "./ledger.js";
import { areMainPhotosCurrent, MainPhotos } from "./main-photos.js";
import { openRequests, type RequestsFile, type RequestsOptions, requestsPath } from "./requests-file.js";
import type { Traffic } from "./traffic.js";

export interface CommonsOptions
  extends StepOptions,
    InputsOptions,
    RequestsOptions,
    EndpointOptions,
    AnswerOptions {
  /** Also request each selected subject's first usable image in Wikidata, else its lead image. */
  mainPhotos?: boolean;
}

/** The traffic of this call, and what the catalog holds after it. */
export interface CommonsResult extends Traffic {
  step: "commons";
  categories: number;
  descriptions: FactCounts;
  mediainfo: FactCounts;
  photos: number;
  failures: number;
}

const NO_TRAFFIC: Traffic = { requests: 0, downloads: 0, downloaded_bytes: 0 };
const NOTHING: CommonsAmounts = { categories: 0, descriptions: 0, files: 0 };

/** The last requests file whose requests are all in the catalog. */
const TAKEN_FILE = note<Pin>("commons", "requests file");

/** Adds this call's requests to the earlier ones, and asks Commons for all that has no answer yet. */
export const commonsStep: Step<CommonsOptions, CommonsResult> = {
  name: "commons",
  needs: [],
  options: {
    inputs: FILE,
    requests: FILE,
    mainPhotos: FLAG,
    contact: PRIVATE_TEXT,
    api: TEXT,
    via: PRIVATE_TEXT,
    ...ANSWER_OPTIONS,
  },
  inRun: (_, options) =>
    options.mainPhotos || openRequests(options)
      ? options
      : { state: "skipped", reason: "there is no requests.json and no --main-photos" },
  plan,
  drop: dropRequests,
};

/** What a call asks of this job. */
interface Order {
  terms: Terms;
  mainPhotos: boolean;
  /** Unless all its requests are in the catalog. */
  newRequests?: RequestsFile;
  /** In that file. */
  listed: CommonsAmounts;
}

/** What the catalog has yet to get. */
interface Backlog {
  open: CommonsAmounts;
  isOpen: boolean;
  /** The count of answers that are older than --max-age. */
  old: number;
  mustChoose: boolean;
}

async function plan(job: JobView, options: CommonsOptions): Promise<Plan<CommonsResult>> {
  const order = await readOrder(job, options);
  const { terms, mainPhotos, newRequests, listed } = order;
  const backlog = backlogOf(job, order);
  const result = earlierResult<CommonsResult>(job);
  const reason = result && whyAgain(job, order, backlog);
  const mayChoose = mainPhotos && (job.ahead.has("import") || job.ahead.has("articles"));
  const mayHaveWork = newRequests !== undefined || mayChoose || backlog.isOpen;
  if (result && !reason && !mayHaveWork) return { state: "finished", result: { ...result, ...NO_TRAFFIC } };

  const willAsk = mainPhotos || backlog.isOpen || backlog.old + listed.categories + listed.descriptions > 0;
  if (willAsk && !job.isGlance) {
    requireContact(terms.endpoint);
    warnOfOddContact(terms.endpoint, (text) => job.report.warn(text));
    proxiesOf();
  }
  const amounts = amountsToAsk(job, listed, backlog, options.restart ? undefined : result);
  const { requests, seconds, bytes } = estimateCommons(amounts, backlog.old);
  return {
    state: "to_do",
    reason,
    isTentative: result !== undefined && reason === undefined,
    estimate: { seconds, disk_bytes: bytes, requests },
    foresight: { photoBytes: bytes },
    run: (context) => fetchAll(context, order),
  };
}

async function readOrder(job: JobView, options: CommonsOptions): Promise<Order> {
  const { mainPhotos = false } = options;
  const warn = (text: string): void => job.report.warn(text);
  const requests = openRequests(options);
  const newRequests = requests && !(await isTaken(job, requests)) ? requests : undefined;
  const listed = newRequests && !job.isGlance ? await newRequests.check(warn, job.signal) : NOTHING;
  const isUnwritten = job.ahead.has("fetch") && !existsSync(inputsPath(options));
  const endpoint = endpointOf(options, isUnwritten ? undefined : readInputsIfAny(options, warn));
  const terms = { endpoint, cache: Cache.at(options.cache), freshness: new Freshness(job, options) };
  if (mainPhotos) requireStep(job, "import");
  const hadRequests = hasBegun(job) && hasRequests(job.catalog);
  if (!requests && !mainPhotos && !hadRequests) {
    throw new InputError(
      `Nothing is requested: ${requestsPath(options)} does not exist. Write it, or add --main-photos.`,
    );
  }
  return { terms, mainPhotos, newRequests, listed };
}

function hasBegun({ catalog, step }: JobView): boolean {
  return getStep(catalog, step) !== undefined;
}

function backlogOf(job: JobView, { terms, mainPhotos }: Order): Backlog {
  const { catalog } = job;
  const mustChoose = mainPhotos && !areMainPhotosCurrent(catalog);
  if (!hasBegun(job)) return { open: NOTHING, isOpen: false, old: 0, mustChoose };
  const open = openAmounts(catalog);
  const isOpen = open.categories + open.descriptions + open.files + countOpen(catalog, "mediainfo") > 0;
  return { open, isOpen, old: countOldAnswers(catalog, terms.freshness), mustChoose };
}

function whyAgain(job: JobView, { newRequests }: Order, { mustChoose, old }: Backlog): string | undefined {
  // The first release did not note its file, so that may well be the same.
  const isKnownNew = newRequests !== undefined && TAKEN_FILE.get(job.catalog) !== undefined;
  if (isKnownNew || mustChoose) return "Its requests have changed.";
  if (!job.isGlance && hasLostPhotos(job)) return "A photo is lost.";
  return old > 0 ? "Some of its answers are older than --max-age." : undefined;
}

/** What is requested is taken to include all that an earlier call has `answered`. */
function amountsToAsk(
  { catalog, foreseen }: JobView,
  listed: CommonsAmounts,
  { open, mustChoose }: Backlog,
  answered?: CommonsResult,
): CommonsAmounts {
  const chosen = mustChoose ? (foreseen.selected ?? foreseen.subjects ?? lastObjectId(catalog)) : 0;
  const beyond = (requested: number, had = 0): number => Math.max(0, requested - had);
  return {
    categories: open.categories + beyond(listed.categories, answered?.categories),
    descriptions: open.descriptions + beyond(listed.descriptions + chosen, answered?.descriptions.present),
    files: open.files + beyond(listed.files + chosen, answered?.photos),
  };
}

/** A pipe has no identity, so what comes through one is always new. */
async function isTaken(job: JobView, { path }: RequestsFile): Promise<boolean> {
  const taken = TAKEN_FILE.get(job.catalog);
  return taken !== undefined && statSync(path).isFile() && isSameFile(job, path, taken);
}

async function fetchAll(
  context: StepContext,
  { terms, newRequests, mainPhotos }: Order,
): Promise<CommonsResult> {
  clearBusy(context.work);
  if (newRequests) await takeRequests(context, newRequests);
  await withdrawLostPhotos(context, new Ledger(context));
  const choice = new MainPhotos(context, terms.freshness);
  await choice.begin(mainPhotos);
  try {
    const traffic = await answerRequests(context, terms, () => choice.reconsider());
    choice.end();
    return { step: "commons", ...traffic, ...holdings(context.catalog) };
  } catch (error) {
    noteIfBusy(context.work, error);
    throw error;
  }
}

async function takeRequests(context: StepContext, requests: RequestsFile): Promise<void> {
  const { catalog } = context;
  const file = statSync(requests.path).isFile() ? await describeFile(context, requests.path) : undefined;
  for await (const batch of requests.read()) {
    await context.forEach(batch, (request) => putRequest(catalog, request));
    context.checkDisk();
    await context.breathe();
  }
  if (file) TAKEN_FILE.set(catalog, file);
}

function holdings(catalog: Catalog): Omit<CommonsResult, keyof Traffic | "step"> {
  return {
    categories: countFacts(catalog, "category").present,
    descriptions: countFacts(catalog, "commons"),
    mediainfo: countFacts(catalog, "mediainfo"),
    photos: countFacts(catalog, "file").present,
    failures: countFailures(catalog, "commons"),
  };
}
