// What carries a restart or an update across calls, so that whichever command comes next continues it.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { countHoldings, dateOfJob } from "../catalog/holdings.js";
import { removePrevious, savePrevious } from "../catalog/previous.js";
import { hasMainRequests } from "../catalog/requests.js";
import { DAY_MS } from "../system/clock.js";
import { explained, InputError, TryLaterError } from "../system/errors.js";
import { Catalog, readCatalog } from "../work/catalog.js";
import { hasFailure, NOT_UPDATED } from "../work/failures.js";
import { lockWork } from "../work/lock.js";
import { getStep, listSteps, WIKI_STEPS } from "../work/steps.js";
import { LAST_UPDATE, restartDue, unfinishedUpdate } from "../work/updates.js";
import type { FetchResult } from "./fetch/index.js";
import { callStep } from "./list.js";
import { type OptionsOf, optionsFor, type RunOptions } from "./options.js";
import { type RunResult, runSteps } from "./run.js";
import { saveSettings, settingsAfter, settingsPath } from "./settings.js";
import { HAD_MAIN_PHOTOS } from "./taken-back.js";

/** Undefined where no step has run yet. */
async function reading<T>(work: string, read: (catalog: Catalog) => T): Promise<T | undefined> {
  try {
    return Catalog.isReadableIn(work) ? await readCatalog(work, read) : undefined;
  } catch (error) {
    throw explained(error, work);
  }
}

async function writing(work: string, write: (catalog: Catalog) => unknown): Promise<void> {
  let lock: ReturnType<typeof lockWork> | undefined;
  let catalog: Catalog | undefined;
  try {
    lock = lockWork(work, "");
    catalog = Catalog.openForWriting(work);
    await write(catalog);
  } catch (error) {
    throw explained(error, work);
  } finally {
    catalog?.close();
    lock?.release();
  }
}

/** The options with `restart`, if an earlier call asked for one and was stopped before it dropped anything. */
export async function withDueRestart<Options extends RunOptions>(
  command: "run" | "fetch",
  options: Options,
): Promise<Options> {
  const notes = [restartDue(command), restartDue("fetch")];
  const isDue = await reading(options.work, (catalog) => notes.some((each) => each.get(catalog)));
  return isDue ? withNewestFiles(options) : options;
}

/** A restart looks for newer files only if the call names the region. */
export async function withNewestFiles<Options extends RunOptions>(options: Options): Promise<Options> {
  const region = await reading(options.work, (catalog) => settingsAfter(catalog, options).region);
  return { ...options, restart: true, region };
}

/**
 * A restart asks the listings for the newest files before it drops anything. If it is stopped there, the job
 * still looks finished, so it is told that the restart is due.
 */
async function restarting<Options extends RunOptions, Result>(
  command: "run" | "fetch",
  given: Options,
  call: (options: Options) => Promise<Result>,
): Promise<Result> {
  const options = await withDueRestart(command, given);
  const { work, restart } = options;
  const stepsNow = () => reading(work, (catalog) => JSON.stringify(listSteps(catalog)));
  const steps = restart && (await stepsNow());
  try {
    return await call(options);
  } catch (error) {
    const isRefused =
      error instanceof InputError || (error instanceof TryLaterError && error.reason !== "busy");
    if (steps && !isRefused && steps === (await stepsNow())) {
      const { isFetchWanted } = await import("./fetch/choices.js");
      await writing(work, async (catalog) => {
        const settings = settingsAfter(catalog, options);
        if (command === "run" && !isFetchWanted(catalog, { ...options, ...settings }, options)) return;
        await saveSettings(catalog, settings);
        restartDue(command).set(catalog, true);
      });
    }
    throw error;
  }
}

export function fetchJob(options: OptionsOf<"fetch">): Promise<FetchResult> {
  return restarting("fetch", options, (resumed) => callStep("fetch", resumed));
}

/** `wiki run`: does every step that is not finished, and so ends an update that is under way. */
export function runJob(given: RunOptions, onStep?: Parameters<typeof runSteps>[1]): Promise<RunResult> {
  return restarting("run", given, async (options) => {
    if (!options.restart) await askAgainForOlderAnswers(options);
    const result = await runSteps(options, onStep);
    if (await reading(options.work, unfinishedUpdate)) await writing(options.work, endUpdate);
    return result;
  });
}

/** Much may hang on an answer that the last update could not renew, so its step is done again. */
async function askAgainForOlderAnswers(options: RunOptions): Promise<void> {
  const { work } = options;
  const step = await reading(work, (catalog) =>
    WIKI_STEPS.find((each) => hasFailure(catalog, each, NOT_UPDATED)),
  );
  if (!step) return;
  // What a stopped update has got so far must not be dropped before it is whole.
  if (!(await reading(work, (catalog) => getStep(catalog, "articles")?.done))) {
    for (const each of WIKI_STEPS) await callStep(each, { ...optionsFor(each, options), work });
  }
  await writing(work, async (catalog) => {
    await savePrevious(catalog);
    const last = LAST_UPDATE.get(catalog);
    if (last) LAST_UPDATE.set(catalog, { ...last, endedAt: undefined });
  });
  await callStep(step, { ...optionsFor(step, options), work, restart: true });
}

/** Makes the next run an update. It takes the place of one that was stopped. */
export function beginUpdate(work: string, maxAge: number): Promise<void> {
  return writing(work, async (catalog) => {
    const now = Date.now();
    const stopped = unfinishedUpdate(catalog);
    // An update must not lose the photos of `wiki commons --main-photos`, which saves no setting.
    if (hasMainRequests(catalog) && !HAD_MAIN_PHOTOS.get(catalog)) {
      await saveSettings(catalog, { mainPhotos: true, ...settingsAfter(catalog, {}) });
    }
    await savePrevious(catalog);
    const had = getStep(catalog, "import")?.done && { ...countHoldings(catalog), date: dateOfJob(catalog) };
    catalog.transaction(() => {
      LAST_UPDATE.set(catalog, {
        startedAt: now,
        since: Math.max(0, now - maxAge * DAY_MS),
        before: stopped ? stopped.before : had || undefined,
        downloads: [...new Set([...(stopped?.downloads ?? []), ...ownDownloads(catalog)])],
      });
      restartDue("run").set(catalog, true);
    });
  });
}

/** For `status`. A job that is locked, or whose disk is full, cannot take the note. */
export async function noteUpdateError(work: string, error: string | undefined): Promise<void> {
  const update = await reading(work, unfinishedUpdate).catch(() => undefined);
  if (!update) return;
  await writing(work, (catalog) => LAST_UPDATE.set(catalog, { ...update, error })).catch(() => {});
}

export function settingsText(work: string): string | undefined {
  return existsSync(settingsPath(work)) ? readFileSync(settingsPath(work), "utf8") : undefined;
}

function endUpdate(catalog: Catalog): void {
  const { work } = catalog;
  const update = unfinishedUpdate(catalog);
  if (!update || restartDue("run").get(catalog)) return;
  const inUse = ownDownloads(catalog);
  for (const path of update.downloads) if (!inUse.includes(path)) rmSync(join(work, path), { force: true });
  removePrevious(work);
  LAST_UPDATE.set(catalog, {
    ...update,
    downloads: [],
    endedAt: Date.now(),
    settings: settingsText(work),
    error: undefined,
  });
}

/** Those in WORK/dumps. Other jobs may need the files of any other folder. */
function ownDownloads(catalog: Catalog): string[] {
  const { files = [], inputs = "" } = getStep<FetchResult>(catalog, "fetch")?.result ?? {};
  const isInWork = resolve(dirname(inputs)) === resolve(catalog.work);
  return files.map(({ path }) => path).filter((path) => isInWork && dirname(path) === "dumps");
}
