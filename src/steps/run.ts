import { Cache } from "../cache/cache.js";
import { lastObjectId } from "../catalog/browsing.js";
import { counted, formatBytes, formatDuration } from "../model/units.js";
import { adviceOnDumps } from "../sources/api-plans.js";
import { explained } from "../system/errors.js";
import { findProgram } from "../system/programs.js";
import { Reporter, withoutRepeatedWarnings } from "../system/progress.js";
import { Catalog, readCatalog } from "../work/catalog.js";
import { DEFAULT_RESERVE, freeBytesAt } from "../work/disk.js";
import { drive } from "../work/driver.js";
import type { StepOptions } from "../work/options.js";
import { approve, askedInRun, type PlannedStep, planSequence, type Sequence } from "../work/planner.js";
import { type Estimate, NO_COST, type Plan } from "../work/step.js";
import { type InRunOf, loadSteps, type ResultOf, type StepName } from "./list.js";
import { lookForOsmium } from "./subjects/osmium.js";

type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The steps' options together. `out` is the shards' folder, and `subjects` the file that import reads. */
export type RunOptions = AllOf<{ [Name in StepName]: InRunOf<Name> }[StepName]>;

/** A step that was skipped has no result here, and nor has `subjects` when it had nothing to do. */
export type RunResult = { step: "run" } & { [Name in StepName]?: ResultOf<Name> } & {
  [Name in "import" | "articles" | "shards"]: ResultOf<Name>;
};

export interface StepForecast extends Estimate {
  step: string;
  state: Plan<unknown>["state"];
  /** Why it is skipped, refused, or to do again. */
  reason?: string;
  /** It may turn out to have nothing to do. */
  tentative?: boolean;
  /** The role of the input that has changed. */
  input?: string;
}

/** The figures are rough estimates. */
export interface RunForecast extends Pick<Estimate, "seconds" | "disk_bytes"> {
  steps: StepForecast[];
  subjects: number;
  /** To the APIs of Wikidata and Wikipedia. */
  api_requests: number;
  commons_requests: number;
  /** The requests and their time are those of a job without a cache, and this one has one. */
  cache_may_answer: boolean;
  free_bytes: number;
  /** The path of each program, or null. */
  tools: Record<string, string | null>;
}

/** A fetch that nobody asks for is no part of the run, so not even --restart touches it. */
async function sequenceOf(options: RunOptions): Promise<{ sequence: Sequence; asked: StepOptions }> {
  const [fetch, ...later] = await loadSteps();
  let catalog: Catalog | undefined;
  try {
    catalog = Catalog.openForPlanning(options.work);
    const asked = askedInRun(fetch, catalog, options);
    if ("state" in asked) return { sequence: { steps: later, isRun: true }, asked: options };
    return { sequence: { steps: [fetch, ...later], isRun: true }, asked };
  } catch (error) {
    throw explained(error, options.work);
  } finally {
    catalog?.close();
  }
}

/** Checks every input, and then does every step that is not finished. */
export async function runSteps(
  options: RunOptions,
  onStep: (result: ResultOf<StepName>) => void = () => {},
): Promise<RunResult> {
  const report = new Reporter("run", options.onProgress);
  const results: Record<string, unknown> = { step: "run" };
  const { sequence, asked } = await sequenceOf(options);
  await drive(sequence, asked, {
    onApproved: (planned) => announce(report, planned, options),
    onResult(step, result, didWork) {
      if (step === "subjects" && !didWork) return;
      results[step] = result;
      onStep(result as ResultOf<StepName>);
    },
  });
  return results as RunResult;
}

/** The plan that `runSteps` would carry out. `approve` throws the refusal that it would give. */
export async function forecastRun(given: RunOptions): Promise<{ forecast: RunForecast; approve(): void }> {
  const options = { ...given, onProgress: withoutRepeatedWarnings(given.onProgress) };
  const { work } = options;
  const { sequence, asked } = await sequenceOf(options);
  const planned = await planSequence(sequence, asked).catch((error) => {
    throw explained(error, work);
  });
  const plans = planned.map(({ plan }) => plan);
  const foreseen = foreseenSubjects(planned);
  const forecast = {
    ...costsOf(new Reporter("run", options.onProgress), planned, options),
    subjects: foreseen ?? (Catalog.isReadableIn(work) ? await readCatalog(work, lastObjectId) : 0),
    tools: {
      osmium: lookForOsmium().osmium ?? null,
      lbzip2: findProgram("lbzip2") ?? null,
      pigz: findProgram("pigz") ?? null,
    },
  };
  return { forecast, approve: () => approve(plans, options) };
}

function foreseenSubjects(planned: PlannedStep[]): number | undefined {
  return planned.flatMap(({ plan }) => (plan.state === "to_do" && plan.foresight?.subjects) || []).at(-1);
}

function forecastOf({ step: { name: step }, plan }: PlannedStep): StepForecast {
  const { state } = plan;
  if (state === "finished") return { step, state, ...NO_COST };
  if (state === "skipped") return { step, state, reason: plan.reason, ...NO_COST };
  if (state === "changed")
    return { step, state, input: plan.input, reason: `${plan.problem} ${plan.remedy}`, ...NO_COST };
  const { estimate, reason, isTentative: tentative } = plan;
  const rounded = { seconds: Math.ceil(estimate.seconds), disk_bytes: Math.ceil(estimate.disk_bytes) };
  return { step, state, reason, tentative, ...estimate, ...rounded };
}

function costsOf(
  report: Reporter,
  planned: PlannedStep[],
  options: RunOptions,
): Omit<RunForecast, "subjects" | "tools"> {
  const steps = planned.filter(({ plan }) => !(plan.state === "skipped" && plan.isUnasked)).map(forecastOf);
  const sum = (field: "seconds" | "disk_bytes" | "requests", some = steps): number =>
    some.reduce((total, step) => total + (step[field] ?? 0), 0);
  const asking = steps.filter(({ step, requests }) => requests && ["import", "articles"].includes(step));
  const advice =
    asking.length > 0 && adviceOnDumps(options.work, foreseenSubjects(planned) ?? 0, sum("seconds", asking));
  if (advice) report.warn(advice);
  const needed = sum("disk_bytes");
  const free = freeBytesAt(options.work);
  if (needed > 0 && needed + (options.reserve ?? DEFAULT_RESERVE) > free) {
    report.warn(
      `The run may need ${formatBytes(needed)} besides the reserve, and ${formatBytes(free)} are free. ` +
        "It stops safely if space runs out.",
    );
  }
  const requests = steps.find(({ step }) => step === "commons")?.requests ?? 0;
  return {
    steps,
    seconds: sum("seconds"),
    disk_bytes: needed,
    api_requests: sum("requests", asking),
    commons_requests: requests,
    cache_may_answer: asking.length + requests > 0 && Cache.folderOf(options.cache) !== undefined,
    free_bytes: free,
  };
}

function announce(report: Reporter, planned: PlannedStep[], options: RunOptions): void {
  const costs = costsOf(report, planned, options);
  const toDo = costs.steps.filter(({ state }) => state === "to_do");
  if (toDo.length === 0) report.info("every step is finished");
  else {
    const requests = [
      costs.api_requests > 0 ? `, ${counted(costs.api_requests, "API request")}` : "",
      costs.commons_requests > 0 ? `, ${counted(costs.commons_requests, "Commons request")}` : "",
    ].join("");
    report.info(`to do: ${toDo.map(({ step }) => step).join(", ")}`);
    const { downloads = [], disk_bytes: lacking } = toDo[0];
    if (downloads.length > 0) report.info(`${formatBytes(lacking)} to download`);
    const saving = costs.cache_may_answer ? ", less what the cache has" : "";
    report.info(
      `roughly ${formatDuration(costs.seconds)}${requests} and ${formatBytes(costs.disk_bytes)} of disk` +
        `${saving}; ${formatBytes(costs.free_bytes)} are free`,
    );
  }
  for (const { step, state, reason } of costs.steps)
    if (state === "skipped") report.info(`skipping ${step}: ${reason}`);
}
