import { existsSync } from "node:fs";
import { join } from "node:path";
import { NotAsStated } from "../inputs/pins.js";
import type { ExportOptions } from "../steps/export/index.js";
import { loadSteps, STEP_NAMES, STEPS } from "../steps/list.js";
import { explained, WikiError } from "../system/errors.js";
import { Catalog } from "../work/catalog.js";
import { countFailures } from "../work/failures.js";
import { BUSY_FILE, NOTHING_AHEAD, type Outlook } from "../work/job.js";
import { type Holder, holderOf } from "../work/lock.js";
import { rememberedOptions, type StepOptions } from "../work/options.js";
import { askedInRun, outlookAfter, planStep } from "../work/planner.js";
import type { AnyStep, Plan } from "../work/step.js";
import { getStep, listSteps, type StepRecord } from "../work/steps.js";
import { type Next, nextOf } from "./next-command.js";
import { requireFolder } from "./work.js";

export type StepState = "not_started" | "skipped" | "running" | "stopped" | "finished" | "stale";

export interface StepStatus extends Partial<Omit<StepRecord, "name" | "done">> {
  step: string;
  state: StepState;
  failures: number;
  /**
   * What `run` would do, given the flags of the step's last call. Absent where a bad input keeps it from
   * saying.
   */
  plan?: Plan<unknown>["state"];
  /** Why it is stale or skipped, or cannot be planned. */
  reason?: string;
}

export interface Status {
  work: string;
  /** The five steps, then the other commands that have written to the work directory. */
  steps: StepStatus[];
  holder: Holder | null;
  /** The last commons call stopped because Wikimedia was busy. */
  busy: boolean;
  next: Next;
}

/** These always have a line. Other steps get one once they have run. */
const ALWAYS_SHOWN = ["subjects", "import", "articles", "commons", "shards"];

export async function readStatus(work: string): Promise<Status> {
  requireFolder(work);
  // A step that ends between the two looks is seen by the first, and one that begins by the second.
  const before = holderOf(work);
  const { steps, lastExport } = await readSteps(work);
  const holder = holderOf(work) ?? before;
  if (holder?.step) {
    const known = steps.find(({ step }) => step === holder.step);
    if (known) Object.assign(known, { state: "running", error: undefined, reason: undefined });
    else steps.push({ step: holder.step, state: "running", failures: 0 });
  }
  const status = { work, steps, holder: holder ?? null, busy: existsSync(join(work, BUSY_FILE)) };
  return { ...status, next: nextOf(status, lastExport) };
}

async function readSteps(
  work: string,
): Promise<{ steps: StepStatus[]; lastExport?: Partial<ExportOptions> }> {
  const catalog = Catalog.openForPlanning(work);
  try {
    catalog.begin();
    const statuses = await plannedStatuses(catalog);
    const commands = listSteps(catalog).filter(({ name }) => !(STEP_NAMES as string[]).includes(name));
    return {
      steps: [...statuses, ...commands.map(({ name }) => statusOf(catalog, name))],
      lastExport: rememberedOptions(catalog, await STEPS.export()),
    };
  } finally {
    catalog.close();
  }
}

/** Each step is planned with the options of its last call. One that has had none takes an earlier step's. */
async function plannedStatuses(catalog: Catalog): Promise<StepStatus[]> {
  const statuses: StepStatus[] = [];
  let outlook: Outlook = { ...NOTHING_AHEAD, isRun: true, isGlance: true };
  let shared: { inputs?: string } = {};
  for (const step of await loadSteps()) {
    const remembered = rememberedOptions<typeof shared>(catalog, step);
    if (remembered?.inputs) shared = { inputs: remembered.inputs };
    const options = { work: catalog.work, ...(remembered ?? shared) };
    const plan = await glanceAt(step, catalog, options, remembered !== undefined, outlook);
    if (typeof plan !== "string") outlook = outlookAfter(outlook, step, plan);
    const status = statusOf(catalog, step.name, plan);
    if (status.started_at || ALWAYS_SHOWN.includes(step.name)) statuses.push(status);
  }
  return withSkipsSettled(statuses);
}

/** A plan, or the message of the error that stands in its way. */
async function glanceAt(
  step: AnyStep,
  catalog: Catalog,
  options: StepOptions,
  areItsOwn: boolean,
  outlook: Outlook,
): Promise<Plan<unknown> | string> {
  const stream = Object.values(options).find(
    (value) => /^\/(dev|proc)\//.test(value) && !value.startsWith("/dev/shm/"),
  );
  if (stream) return `Its last call read ${stream}, which cannot be read again.`;
  try {
    const asked = areItsOwn ? options : askedInRun(step, catalog, options);
    return "state" in asked ? asked : await planStep(step, catalog, asked, outlook);
  } catch (cause) {
    const error = explained(cause, catalog.work);
    if (error instanceof NotAsStated)
      return { state: "changed", input: step.name, problem: error.message, remedy: "" };
    if (error instanceof WikiError) return error.message;
    throw error;
  }
}

function statusOf(catalog: Catalog, step: string, plan?: Plan<unknown> | string): StepStatus {
  const { name: _, done, ...record } = getStep(catalog, step) ?? {};
  const state = done === undefined ? "not_started" : done ? "finished" : "stopped";
  const status: StepStatus = { step, state, failures: countFailures(catalog, step), ...record };
  if (typeof plan !== "object") return { ...status, reason: plan };
  status.plan = plan.state;
  if (plan.state === "changed")
    return { ...status, state: "stale", reason: `${plan.problem} ${plan.remedy}`.trim() };
  if (plan.state === "skipped" && state === "not_started")
    return { ...status, state: "skipped", reason: plan.reason };
  if (plan.state === "to_do" && done && !plan.isTentative)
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
