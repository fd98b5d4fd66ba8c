import { existsSync, statSync } from "node:fs";
import { Cache } from "../../cache/cache.js";
import { lastObjectId } from "../../catalog/browsing.js";
import { dropRequests } from "../../catalog/derived.js";
import { countFacts, type FactCounts } from "../../catalog/facts.js";
import { countLackingPhotos } from "../../catalog/photo-candidates.js";
import { countOpen, hasMainRequests, hasRequests, putRequest } from "../../catalog/requests.js";
import { listSelected, RULES } from "../../catalog/selection.js";
import { inputsPath, readInputsIfAny } from "../../inputs/inputs-file.js";
import type { Pin } from "../../inputs/pins.js";
import { warnOfOddContact } from "../../net/access.js";
import { proxiesOf } from "../../net/proxy.js";
import { InputError } from "../../system/errors.js";
import { clearBusy, noteIfBusy } from "../../work/busy.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { countFailures } from "../../work/failures.js";
import { earlierResult, requireStep } from "../../work/job.js";
import { Freshness } from "../../work/max-age.js";
import { note } from "../../work/notes.js";
import { describeFile, isSameFile } from "../../work/pin-store.js";
import { finished, type JobView, type Plan, type Step, standingResult } from "../../work/step.js";
import { getStep } from "../../work/steps.js";
import type { CommonsOptions } from "../options.js";
import { answerRequests, type Terms } from "./answer-requests.js";
import { hasLostPhotos, withdrawLostPhotos } from "./asset-store.js";
import { endpointOf, requireContact } from "./endpoint.js";
import { type CommonsAmounts, countOldAnswers, estimateCommons, openAmounts } from "./estimate.js";
import { Ledger } from "./ledger.js";
import { areMainPhotosCurrent, MainPhotos } from "./main-photos.js";
import { openRequests, type RequestsFile, requestsPath } from "./requests-file.js";
import type { Traffic } from "./traffic.js";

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
export const commonsStep: Step<CommonsOptions, CommonsResult> = { name: "commons", plan, drop: dropRequests };

/** `run` leaves the step out when there is nothing to ask for. */
export function whySkipped(options: CommonsOptions): string | undefined {
  if (options.mainPhotos || openRequests(options)) return undefined;
  return "there is no requests.json and no --main-photos";
}

/** What a call has to work from. */
interface Task {
  terms: Terms;
  /** False takes back the photos that were chosen earlier, and undefined leaves them. */
  mainPhotos?: boolean;
  /** Unless all its requests are in the catalog. */
  newRequests?: RequestsFile;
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
  const task = await readTask(job, options);
  const { terms, mainPhotos, newRequests } = task;
  const backlog = backlogOf(job, task);
  const earlier = earlierResult<CommonsResult>(job);
  const reason = earlier && whyAgain(job, task, backlog);
  // Only the choice of main photos follows from the steps before.
  const result = mainPhotos ? standingResult<CommonsResult>(job) : earlier;
  if (result && !reason && !newRequests && !backlog.isOpen) return finished({ ...result, ...NO_TRAFFIC });

  let listed = NOTHING;
  return {
    state: "to_do",
    reason,
    async check() {
      const warn = (text: string): void => job.report.warn(text);
      listed = (await newRequests?.check(warn, job.signal)) ?? NOTHING;
      if (!mainPhotos && !backlog.isOpen && backlog.old + listed.categories + listed.descriptions === 0)
        return;
      requireContact(terms.endpoint);
      warnOfOddContact(terms.endpoint, warn);
      proxiesOf();
    },
    estimate({ subjects = lastObjectId(job.catalog), selected = subjects, chosen, unlinked }) {
      chosen ??=
        RULES.get(job.catalog) && !job.waitsFor.has("articles") ? listSelected(job.catalog) : undefined;
      const photos = chosen ? countLackingPhotos(job.catalog, chosen) + (earlier?.photos ?? 0) : selected;
      const mayGainPlaces = chosen || unlinked || RULES.get(job.catalog);
      const mustChoose = backlog.mustChoose || (mainPhotos && mayGainPlaces);
      const amounts = amountsToAsk(listed, backlog.open, mustChoose ? photos : 0, earlier);
      const { requests, seconds, bytes } = estimateCommons(amounts, backlog.old);
      return { seconds, disk_bytes: bytes, requests, sizes: { photoBytes: bytes } };
    },
    run: (context) => fetchAll(context, task),
  };
}

async function readTask(job: JobView, options: CommonsOptions): Promise<Task> {
  const { mainPhotos } = options;
  const requests = openRequests(options);
  const newRequests = requests && !(await isTaken(job, requests)) ? requests : undefined;
  const isUnwritten = job.waitsFor.has("fetch") && !existsSync(inputsPath(options));
  const inputs = isUnwritten ? undefined : readInputsIfAny(options, (text) => job.report.warn(text));
  const endpoint = endpointOf(options, inputs);
  const terms = { endpoint, cache: Cache.at(options.cache), freshness: new Freshness(job, options) };
  if (mainPhotos) requireStep(job, "import");
  const hadRequests = hasBegun(job) && (hasRequests(job.catalog) || mainPhotos === false);
  if (!requests && !mainPhotos && !hadRequests) {
    throw new InputError(
      `Nothing is requested: ${requestsPath(options)} does not exist. Write it, or add --main-photos.`,
    );
  }
  return { terms, mainPhotos, newRequests };
}

function hasBegun({ catalog, step }: JobView): boolean {
  return getStep(catalog, step) !== undefined;
}

function backlogOf(job: JobView, { terms, mainPhotos }: Task): Backlog {
  const { catalog } = job;
  const mustChoose = mainPhotos === true && !areMainPhotosCurrent(job);
  if (!hasBegun(job)) return { open: NOTHING, isOpen: false, old: 0, mustChoose };
  const open = openAmounts(catalog);
  const isOpen = open.categories + open.descriptions + open.files + countOpen(catalog, "mediainfo") > 0;
  return { open, isOpen, old: countOldAnswers(catalog, terms.freshness), mustChoose };
}

function whyAgain(
  job: JobView,
  { newRequests, mainPhotos }: Task,
  { mustChoose, old }: Backlog,
): string | undefined {
  // Without a note on the earlier file, this one may well be the same.
  const isKnownNew = newRequests !== undefined && TAKEN_FILE.get(job.catalog) !== undefined;
  const mustTakeBack = mainPhotos === false && hasMainRequests(job.catalog);
  if (isKnownNew || mustChoose || mustTakeBack) return "Its requests have changed.";
  if (!job.isGlance && hasLostPhotos(job)) return "A stored photo is gone or damaged.";
  return old > 0 ? "Some of its stored responses are older than --max-age." : undefined;
}

/** What is requested is taken to include all that an earlier call has `answered`. */
function amountsToAsk(
  listed: CommonsAmounts,
  open: CommonsAmounts,
  chosen: number,
  answered?: CommonsResult,
): CommonsAmounts {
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
  { terms, newRequests, mainPhotos }: Task,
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
    await context.yield();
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
