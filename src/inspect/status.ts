import { existsSync } from "node:fs";
import { join } from "node:path";
import { jobSources } from "../catalog/sources.js";
import { inputsPath } from "../inputs/inputs-file.js";
import { STEPS } from "../steps/list.js";
import { type ExportOptions, optionsFor } from "../steps/options.js";
import { callsInRun } from "../steps/run.js";
import { isStream, lastOptions, type Settings, settingsAfter } from "../steps/settings.js";
import { takenBack } from "../steps/taken-back.js";
import { explained, InputError, WikiError } from "../system/errors.js";
import { Catalog } from "../work/catalog.js";
import { countFailures } from "../work/failures.js";
import { BUSY_FILE } from "../work/job.js";
import { type Holder, holderOf } from "../work/lock.js";
import { type PlannedStep, planStep, type StepCall } from "../work/planner.js";
import type { Plan } from "../work/step.js";
import {
  FEEDING_STEPS,
  getStep,
  listSteps,
  STEP_NAMES,
  type StepName,
  type StepRecord,
} from "../work/steps.js";
import { restartDue, unfinishedUpdate } from "../work/updates.js";
import { type Next, nextOf } from "./next-command.js";
import { commandOn, requireFolder } from "./work.js";

export type StepState = "not_started" | "skipped" | "running" | "stopped" | "finished" | "stale";

export interface StepStatus extends Partial<Omit<StepRecord, "name" | "done">> {
  step: string;
  state: StepState;
  failures: number;
  /**
   * What `run` would do, given the job's settings and the flags of the step's last call. Absent where a bad input keeps it from
   * saying.
   */
  plan?: Plan["state"];
  /** Why it is stale or skipped, or cannot be planned. */
  reason?: string;
}

export interface Status {
  work: string;
  /** The five steps, then the other commands that have written to the work directory. */
  steps: StepStatus[];
  sources: { name: string; date: string | null }[];
  holder: Holder | null;
  /** The last commons call stopped because Wikimedia was busy. */
  busy: boolean;
  next: Next;
}

/** These always have a line. Other steps get one once they have run. */
const ALWAYS_SHOWN = [...FEEDING_STEPS, "shards"];

export async function readStatus(work: string): Promise<Status> {
  requireFolder(work);
  // A step that ends between the two looks is seen by the first, and one that begins by the second.
  const before = holderOf(work);
  const { steps, sources, lastExport, due } = await readSteps(work);
  const holder = holderOf(work) ?? before;
  if (holder?.step) {
    const known = steps.find(({ step }) => step === holder.step);
    if (known) Object.assign(known, { state: "running", error: undefined, reason: undefined });
    else steps.push({ step: holder.step, state: "running", failures: 0 });
  }
  const status = { work, steps, sources, holder: holder ?? null, busy: existsSync(join(work, BUSY_FILE)) };
  return { ...status, next: (!holder && due) || nextOf(status, lastExport) };
}

async function readSteps(
  work: string,
): Promise<Pick<Status, "steps" | "sources"> & { lastExport?: Partial<ExportOptions>; due?: Next }> {
  const catalog = Catalog.openForPlanning(work);
  try {
    catalog.begin();
    const settings = settingsAfter(catalog, {});
    const { steps: restarted, reason } = takenBack(catalog, settings);
    const statuses = (await plannedStatuses(catalog, settings)).map(
      (status): StepStatus =>
        status.started_at && restarted.includes(status.step as StepName)
          ? { ...status, state: "stale", plan: "to_do", reason }
          : status,
    );
    const commands = listSteps(catalog).filter(({ name }) => !(STEP_NAMES as string[]).includes(name));
    return {
      steps: [...statuses, ...commands.map(({ name }) => statusOf(catalog, name))],
      sources: jobSources(catalog).map(({ role: name, date = null }) => ({ name, date })),
      due: dueCommand(catalog, reason),
      lastExport: lastOptions(catalog, "export"),
    };
  } finally {
    catalog.close();
  }
}

/** What must come before any single step. */
function dueCommand(catalog: Catalog, whyRestarted?: string): Next | undefined {
  const next = (command: string, reason: string): Next => ({
    command: commandOn(catalog.work, command),
    reason,
  });
  if (unfinishedUpdate(catalog)) return next("update", "An update was started and has not finished.");
  const restart = (["run", "fetch"] as const).find((each) => restartDue(each).get(catalog));
  if (restart) return next(restart, "A restart was started and has not finished.");
  return whyRestarted ? next("run", whyRestarted) : undefined;
}

async function plannedStatuses(catalog: Catalog, settings: Settings): Promise<StepStatus[]> {
  const statuses: StepStatus[] = [];
  const earlier: PlannedStep[] = [];
  for (const name of STEP_NAMES) {
    // A step that has had no call takes the inputs.json of an earlier one.
    const { inputs } = lastOptions(catalog, name);
    if (inputs) settings.inputs = inputs;
    const planned = await glanceAt(name, catalog, settings, earlier);
    if (planned && "plan" in planned) earlier.push(planned);
    const status = statusOf(catalog, name, planned);
    if (status.started_at || ALWAYS_SHOWN.includes(name)) statuses.push(status);
  }
  return withSkipsSettled(statuses);
}

/** What `run` would ask of a step, given the job's settings and what the step's last call added to them. */
async function callsOf(name: StepName, catalog: Catalog, settings: Settings): Promise<StepCall[]> {
  const { work } = catalog;
  const { out, ...last } = lastOptions(catalog, name) as Settings;
  if (name === "export" && out) {
    return [
      {
        step: await STEPS.export(),
        options: { ...optionsFor(name, settings), ...last, out, work } as ExportOptions,
      },
    ];
  }
  const written = out && { [name === "subjects" ? "subjects" : "out"]: out };
  return callsInRun(name, catalog, { ...settings, ...last, ...written, work }, { region: settings.region });
}

/** What keeps a step from being planned. `run` would end with it too, if it is a refusal. */
interface Obstacle {
  problem: string;
  isRefusal?: boolean;
}

/** Of several exports it is the first with work. */
async function glanceAt(
  name: StepName,
  catalog: Catalog,
  settings: Settings,
  earlier: PlannedStep[],
): Promise<PlannedStep | Obstacle | undefined> {
  const stream = Object.values(lastOptions(catalog, name)).find(isStream);
  if (stream) return { problem: `Its last run read ${stream}, which cannot be read again.` };
  try {
    const all: PlannedStep[] = [];
    for (const call of await callsOf(name, catalog, settings))
      all.push(await planStep(call, catalog, earlier, true));
    return all.find(({ plan, isTentative }) => plan.state !== "finished" && !isTentative) ?? all[0];
  } catch (cause) {
    const error = explained(cause, catalog.work);
    if (!(error instanceof WikiError)) throw error;
    // A producer may remove inputs.json once the steps have read it.
    const isRefusal =
      error instanceof InputError && existsSync(inputsPath({ ...settings, work: catalog.work }));
    return { problem: error.message, isRefusal };
  }
}

function statusOf(catalog: Catalog, step: string, planned?: PlannedStep | Obstacle): StepStatus {
  const { name: _, done, ...record } = getStep(catalog, step) ?? {};
  const state = done === undefined ? "not_started" : done ? "finished" : "stopped";
  const status: StepStatus = { step, state, failures: countFailures(catalog, step), ...record };
  if (!planned) return status;
  if ("problem" in planned)
    return { ...status, state: done && planned.isRefusal ? "stale" : state, reason: planned.problem };
  const { plan, isTentative } = planned;
  status.plan = plan.state;
  if (plan.state === "changed")
    return { ...status, state: "stale", reason: `${plan.problem} ${plan.remedy}`.trim() };
  if (plan.state === "skipped" && state === "not_started")
    return { ...status, state: "skipped", reason: plan.reason };
  if (plan.state === "to_do" && done && !isTentative)
    return { ...status, state: "stale", reason: plan.reason };
  return status;
}

/**
 * A producer writes requests.json only after the earlier steps, so commons is not skipped before its turn.
 */
function withSkipsSettled(statuses: StepStatus[]): StepStatus[] {
  const isNew = (name: string): boolean =>
    statuses.find(({ step }) => step === name)?.state === "not_started";
  return statuses.map((status) => {
    const isPremature = status.step === "commons" && status.state === "skipped" && isNew("shards");
    if (isPremature) return { ...status, state: "not_started", reason: undefined };
    const wasPassedOver = status.step === "subjects" && isNew("subjects") && !isNew("import");
    return wasPassedOver ? { ...status, state: "skipped" } : status;
  });
}
