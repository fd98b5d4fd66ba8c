import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Cache } from "../cache/cache.js";
import { lastObjectId } from "../catalog/browsing.js";
import { removePrevious } from "../catalog/previous.js";
import { inputsPath } from "../inputs/inputs-file.js";
import { counted, formatBytes, formatDuration } from "../model/units.js";
import { adviceOnDumps } from "../sources/api-plans.js";
import { explained, InputError } from "../system/errors.js";
import { findProgram } from "../system/programs.js";
import { Reporter, withoutRepeatedWarnings } from "../system/progress.js";
import { Catalog, readCatalog } from "../work/catalog.js";
import { DEFAULT_RESERVE, freeBytesAt } from "../work/disk.js";
import { drive } from "../work/driver.js";
import { pick } from "../work/options.js";
import { approve, type PlannedStep, planSequence, type Sequence, type StepCall } from "../work/planner.js";
import type { Estimate, Plan } from "../work/step.js";
import { getStep, STEP_NAMES, type StepName } from "../work/steps.js";
import { unfinishedUpdate } from "../work/updates.js";
import { dependents, type ResultOf, STEPS } from "./list.js";
import { optionsFor, RUN_OPTIONS, type RunOptions, SELECTION_OPTIONS } from "./options.js";
import { noteLastOptions, type Settings, saveSettings, settingsAfter } from "./settings.js";
import { noteTaken, prepareTakingBack, takenBack } from "./taken-back.js";

/** A step that was skipped has no result here, and nor has `subjects` when it had nothing to do. */
export type RunResult = { step: "run" } & { [Name in StepName]?: ResultOf<Name> } & {
  [Name in "import" | "articles" | "shards"]: ResultOf<Name>;
} & {
  /** One for each file, if there are several. `export` is the first. */
  exports?: ResultOf<"export">[];
};

export interface StepEstimate extends Omit<Estimate, "sizes"> {
  step: string;
  state: Plan["state"];
  /** Why it is skipped, refused, or to do again. */
  reason?: string;
  /** It may turn out to have nothing to do. */
  tentative?: boolean;
  /** The role of the input that has changed. */
  input?: string;
}

export interface RunEstimate extends Pick<Estimate, "seconds" | "disk_bytes"> {
  steps: StepEstimate[];
  subjects: number;
  /** The places that the job's rules keep, if it has rules and work to do, and the import is finished. */
  selected?: number;
  /** The job has rules, which cannot be applied before the import. */
  upper_bound: boolean;
  /** To the APIs of Wikidata and Wikipedia. */
  api_requests: number;
  commons_requests: number;
  /** The requests and their time are those of a job without a cache, and this one has one. */
  cache_may_answer: boolean;
  free_bytes: number;
  /** The path of each program, or null. */
  tools: Record<string, string | null>;
}

/**
 * What a run with these options asks of one step. It gives no call for a step that nobody asked for, and one
 * for each export. `typed` is the part of the options that does not come from job.json.
 */
export async function callsInRun(
  name: StepName,
  catalog: Catalog,
  run: RunOptions,
  typed: Partial<RunOptions> = run,
): Promise<StepCall[]> {
  const options = { ...optionsFor(name, run), work: run.work };
  const call = async (more: object = {}, skipped?: string): Promise<StepCall> => ({
    step: await STEPS[name](),
    options: { ...options, ...more },
    skipped,
  });
  switch (name) {
    case "fetch":
      return (await import("./fetch/choices.js")).isFetchWanted(catalog, run, typed) ? [await call()] : [];
    case "subjects": {
      const isSettled = !run.restart && ["fetch", name].every((step) => getStep(catalog, step)?.done);
      const awaitsExtract = !isSettled && (await callsInRun("fetch", catalog, run, typed)).length > 0;
      return [await call({}, (await import("./subjects/index.js")).whySkipped(catalog, run, awaitsExtract))];
    }
    case "articles":
      return [await call({ subjects: run.subjects })];
    case "commons":
      return [await call({}, (await import("./commons/index.js")).whySkipped(run))];
    case "export": {
      const files = new Map([run.export ?? []].flat().map((out) => [resolve(out), out]));
      return Promise.all([...files.values()].map((out) => call({ out, flag: "--export" })));
    }
    default:
      return [await call()];
  }
}

/** The steps of a run, for the job's settings as this call changes them. */
class Run implements Sequence {
  readonly dependents = dependents;
  readonly options: RunOptions;
  readonly report: Reporter;
  settings: Settings = {};

  constructor(given: RunOptions) {
    this.options = { ...given, onProgress: withoutRepeatedWarnings(given.onProgress) };
    this.report = new Reporter("run", this.options.onProgress);
  }

  readonly calls = async (catalog: Catalog): Promise<StepCall[]> => {
    const { options, report } = this;
    this.settings = settingsAfter(catalog, options, (text) => report.warn(text));
    const all = { ...options, ...this.settings };
    const calls: StepCall[] = [];
    const { steps, reason } = takenBack(catalog, this.settings);
    if (reason && !all.restart)
      report.info(`${reason} The ${steps[0]} step and the steps after it start again.`);
    for (const name of STEP_NAMES) {
      const restart = all.restart || steps.includes(name);
      calls.push(...(await callsInRun(name, catalog, { ...all, restart }, options)));
    }
    // Steps that wait for their downloads are not planned, and these mistakes should not wait for those.
    if (calls[0].step.name === "fetch") {
      if (!calls[1].skipped) (await import("../sources/osm/osmium.js")).findOsmium();
      (await import("./articles/selection.js")).readSelection(all);
      (await import("../sources/osm/area.js")).readArea(all);
    } else if ((all.bbox ?? all.area) && !existsSync(inputsPath(all)) && all.inputs === undefined) {
      throw new InputError(
        `${all.bbox ? "--bbox" : "--area"} selects a part of an extract, ` +
          `but ${all.work} has no inputs.json that names one. ` +
          "Add --region with a region that contains the area, such as --region andorra.",
      );
    }
    return calls;
  };
}

/** Checks every input, saves the settings, and then does every step that is not finished. */
export async function runSteps(
  given: RunOptions,
  onStep: (result: ResultOf<StepName>) => void = () => {},
): Promise<RunResult> {
  const run = new Run(given);
  const results: Record<string, unknown> = { step: "run" };
  const exports: unknown[] = [];
  const ofThisCall = pick(RUN_OPTIONS, given, ({ kept }) => kept === "last call");
  await drive("run", run, run.options, {
    async onApproved(planned, catalog) {
      await saveSettings(catalog, run.settings);
      await prepareTakingBack(catalog, run.settings, given.restart);
      announce(run, planned, unfinishedUpdate(catalog)?.before !== undefined);
    },
    onTurn(planned, catalog) {
      const { step } = planned;
      noteLastOptions(catalog, step.name as StepName, ofThisCall);
      noteTaken(catalog, planned, run.settings);
      if (step.name === "shards" && !unfinishedUpdate(catalog)) removePrevious(catalog.work);
    },
    onResult(step, result, didWork) {
      if (step === "subjects" && !didWork) return;
      results[step] ??= result;
      if (step === "export") exports.push(result);
      onStep(result as ResultOf<StepName>);
    },
  });
  return { ...results, ...(exports.length > 1 && { exports }) } as RunResult;
}

/** The plan that `runSteps` would carry out. `approve` throws the refusal that it would give. */
export async function estimateRun(given: RunOptions): Promise<{ estimate: RunEstimate; approve(): void }> {
  const run = new Run(given);
  const { work } = given;
  const planned = await planSequence(run, run.options).catch((error) => {
    throw explained(error, work);
  });
  const { lookForOsmium } = await import("../sources/osm/osmium.js");
  const estimate = {
    ...costsOf(run, planned),
    subjects: subjectsOf(planned) ?? (Catalog.isReadableIn(work) ? await readCatalog(work, lastObjectId) : 0),
    tools: {
      osmium: lookForOsmium().osmium ?? null,
      lbzip2: findProgram("lbzip2") ?? null,
      pigz: findProgram("pigz") ?? null,
    },
  };
  return { estimate, approve: () => approve(planned, given) };
}

function subjectsOf(planned: PlannedStep[]): number | undefined {
  return planned.flatMap(({ estimate }) => estimate.sizes?.subjects || []).at(-1);
}

function estimateOf({
  step,
  plan,
  isTentative,
  estimate: { sizes: _, ...estimate },
}: PlannedStep): StepEstimate {
  const refusal = plan.state === "changed" && { input: plan.input, reason: `${plan.problem} ${plan.remedy}` };
  return {
    step: step.name,
    state: plan.state,
    reason: "reason" in plan ? plan.reason : undefined,
    tentative: isTentative || undefined,
    ...refusal,
    ...estimate,
    seconds: Math.ceil(estimate.seconds),
    disk_bytes: Math.ceil(estimate.disk_bytes),
  };
}

function costsOf(
  { report, options, settings }: Run,
  planned: PlannedStep[],
): Omit<RunEstimate, "subjects" | "tools"> {
  const steps = planned.map(estimateOf);
  const sum = (field: "seconds" | "disk_bytes" | "requests", some = steps): number =>
    some.reduce((total, step) => total + (step[field] ?? 0), 0);
  const asking = steps.filter(({ step, requests }) => requests && step !== "commons");
  const selected = planned.find(({ estimate }) => estimate.sizes?.chosen)?.estimate.sizes?.selected;
  const isBound =
    Object.keys(pick(SELECTION_OPTIONS, settings)).length > 0 &&
    steps.some(({ step, state }) => step === "import" && state === "to_do");
  // An area may take so few of the subjects that any advice would be wrong, and rules so little of the time.
  const advice =
    asking.length > 0 &&
    !(isBound && settings.area) &&
    adviceOnDumps(options.work, subjectsOf(planned) ?? 0, isBound ? 0 : sum("seconds", asking));
  if (advice) report.warn(advice);
  const needed = sum("disk_bytes");
  const free = freeBytesAt(options.work);
  if (needed > 0 && needed + (options.reserve ?? DEFAULT_RESERVE) > free) {
    report.warn(
      `The run may need ${formatBytes(needed)} of disk space besides the reserve, ` +
        `but only ${formatBytes(free)} are free. ` +
        "It stops safely if space runs out.",
    );
  }
  return {
    steps,
    selected,
    upper_bound: isBound,
    seconds: sum("seconds"),
    disk_bytes: needed,
    api_requests: sum("requests", asking),
    commons_requests: sum("requests") - sum("requests", asking),
    cache_may_answer: sum("requests") > 0 && Cache.folderOf(settings.cache) !== undefined,
    free_bytes: free,
  };
}

/** The estimates are those of a first build, which an update costs only if everything has changed. */
function announce(run: Run, planned: PlannedStep[], isUpdate: boolean): void {
  const { report } = run;
  const costs = costsOf(run, planned);
  const toDo = costs.steps.filter(({ state }) => state === "to_do");
  if (toDo.length === 0) report.info("every step is finished");
  else {
    const requests = [
      costs.api_requests > 0 ? `, ${counted(costs.api_requests, "API request")}` : "",
      costs.commons_requests > 0 ? `, ${counted(costs.commons_requests, "Commons request")}` : "",
    ].join("");
    report.info(`to do: ${[...new Set(toDo.map(({ step }) => step))].join(", ")}`);
    const { downloads = [], disk_bytes: lacking } = toDo[0];
    if (downloads.length > 0 && lacking > 0) report.info(`${formatBytes(lacking)} to download`);
    const saving = costs.cache_may_answer ? " (less if the cache has some of the data)" : "";
    report.info(
      `${costs.upper_bound ? "at most" : "roughly"} ${formatDuration(costs.seconds)}${requests} and ${formatBytes(costs.disk_bytes)} of disk` +
        `${isUpdate ? " if everything has changed" : ""}${saving}; ${formatBytes(costs.free_bytes)} are free`,
    );
  }
  for (const { step, state, reason } of costs.steps)
    if (state === "skipped") report.info(`skipping ${step}: ${reason}`);
}
