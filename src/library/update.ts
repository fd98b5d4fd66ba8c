// Brings many jobs up to date, one after the other.
import { existsSync } from "node:fs";
import { inputsPath } from "../inputs/inputs-file.js";
import { type JobSummary, summarizeJob } from "../inspect/jobs.js";
import { readIfBegun, requireFolder } from "../inspect/work.js";
import {
  beginUpdate,
  noteUpdateError,
  runJob,
  settingsText,
  withDueRestart,
  withNewestFiles,
} from "../steps/continuing.js";
import type { RunOptions, UpdateOptions } from "../steps/options.js";
import { estimateRun } from "../steps/run.js";
import { readSettings } from "../steps/settings.js";
import { DAY_MS, isAhead } from "../system/clock.js";
import {
  type ErrorCode,
  explained,
  InputError,
  type LaterReason,
  messageOf,
  TryLaterError,
  WikiError,
} from "../system/errors.js";
import type { ProgressEvent } from "../system/progress.js";
import { Catalog } from "../work/catalog.js";
import { jobsAmong } from "../work/job.js";
import { isContinued, LAST_UPDATE } from "../work/updates.js";

const DEFAULT_MAX_AGE = 1;

export interface UpdatedJob extends Omit<JobSummary, "state"> {
  /** Calling again can finish a job that is `stopped`, and not one that has `failed`. Only a dry run says `due`. */
  state: "updated" | "current" | "due" | "stopped" | "failed";
  /** That of its error. */
  code?: ErrorCode;
  reason?: LaterReason;
  retry_after?: number;
  /** In a dry run: what is left to download. */
  download_bytes?: number;
}

export interface UpdateResult {
  step: "update";
  dry_run: boolean;
  jobs: UpdatedJob[];
}

/** A job's error is in the result. Only the signal ends the call early. */
export async function updateJobs(given: UpdateOptions): Promise<UpdateResult> {
  const { work: paths, dryRun = false, maxAge = DEFAULT_MAX_AGE, ...shared } = given;
  const works = jobsAmong(paths);
  const jobs: UpdatedJob[] = [];
  for (const work of works) {
    const onProgress = (event: ProgressEvent): void => {
      const named = event.event === "message" && works.length > 1 && { text: `${work}: ${event.text}` };
      const ofJob = { ...event, ...named, step: event.step === "run" ? "update" : event.step, work };
      given.onProgress?.(ofJob);
    };
    let outcome: Pick<UpdatedJob, "state"> & Partial<UpdatedJob>;
    try {
      outcome = await updateJob({ ...shared, work, onProgress }, maxAge, dryRun);
    } catch (cause) {
      given.signal?.throwIfAborted();
      outcome = failureOf(explained(cause, work));
      onProgress({ event: "message", step: "update", level: "warning", text: outcome.error as string });
      if (!dryRun) await noteUpdateError(work, outcome.error as string);
    }
    jobs.push({ ...(await summarizeJob(work)), ...outcome });
  }
  return { step: "update", dry_run: dryRun, jobs };
}

async function updateJob(
  options: RunOptions,
  maxAge: number,
  dryRun: boolean,
): Promise<Pick<UpdatedJob, "state" | "download_bytes">> {
  const { work } = options;
  requireJob(work);
  const last = await readIfBegun(work, LAST_UPDATE.get);
  const endedAt = last?.endedAt ?? Number.NEGATIVE_INFINITY;
  const isRecent = Date.now() - endedAt < maxAge * DAY_MS && !isAhead(endedAt);
  if (isRecent && last?.settings === settingsText(work) && (await summarizeJob(work)).state === "finished") {
    return { state: "current" };
  }
  // What was asked for or lost since a recent update needs no newer data, unless a plain run would refuse it.
  const plain = await withDueRestart("run", isRecent ? { ...options, maxAge } : options);
  const goesOn = (isRecent || isContinued(last)) && (plain.restart || !(await hasChangedInput(plain)));
  if (dryRun) {
    const { estimate, approve } = await estimateRun(goesOn ? plain : await withNewestFiles(options));
    approve();
    const downloads = estimate.steps.flatMap((step) => step.downloads ?? []);
    return { state: "due", download_bytes: downloads.reduce((sum, file) => sum + file.lacking_bytes, 0) };
  }
  if (!goesOn) await beginUpdate(work, maxAge);
  else if (last?.error) await noteUpdateError(work, undefined);
  await runJob(goesOn ? plain : options);
  return { state: "updated" };
}

async function hasChangedInput(options: RunOptions): Promise<boolean> {
  return (await estimateRun(options)).estimate.steps.some(({ state }) => state === "changed");
}

/** So that a stray folder does not become a work directory, and a wrong job.json changes nothing. */
function requireJob(work: string): void {
  requireFolder(work);
  if (readSettings(work) || Catalog.existsIn(work) || existsSync(inputsPath({ work }))) return;
  throw new InputError(
    `${work} is not a job's work directory. Write a job.json there, such as {"region": "andorra"}.`,
  );
}

function failureOf(error: unknown): Pick<UpdatedJob, "state" | "error" | "code" | "reason" | "retry_after"> {
  if (error instanceof TryLaterError) {
    const { message, code, reason, retry_after } = error;
    return { state: "stopped", error: message, code, reason, retry_after };
  }
  if (error instanceof WikiError) return { state: "failed", error: error.message, code: error.code };
  const trace = error instanceof Error ? error.stack : messageOf(error);
  return {
    state: "failed",
    error: `Something unexpected happened. Please report it.\n${trace}`,
    code: "failed",
  };
}
