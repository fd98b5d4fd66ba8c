import { InputError } from "../system/errors.js";
import { Catalog } from "./catalog.js";
import { requireReserve } from "./disk.js";
import { jobOf } from "./job.js";
import type { StepOptions } from "./options.js";
import {
  type AnyStep,
  type Changed,
  type Estimate,
  NO_COST,
  type Plan,
  type Sizes,
  type ToDo,
} from "./step.js";
import { getStep, hideSteps, stepsBefore } from "./steps.js";

/** A step with its options. */
export interface StepCall {
  step: AnyStep;
  options: StepOptions;
  /** Why `run` leaves it out. */
  skipped?: string;
}

/** The steps of one command. */
export interface Sequence {
  /** In their order. It sees the catalog as it is before a restart. */
  calls(catalog: Catalog): StepCall[] | Promise<StepCall[]>;
  /** The steps that a restart of this one drops too. */
  dependents?(step: string): Promise<AnyStep[]>;
}

export interface PlannedStep extends StepCall {
  plan: Plan;
  /** It had finished, and nothing is known to be out of date. */
  isTentative: boolean;
  estimate: Estimate;
}

/** Plans, checks and estimates each step as it will be at its turn. It changes nothing, and takes no lock. */
export async function planSequence(sequence: Sequence, { work }: StepOptions): Promise<PlannedStep[]> {
  const catalog = Catalog.openForPlanning(work);
  try {
    const calls = await sequence.calls(catalog);
    const dropped = (await restartedSteps(sequence, calls)).map(({ name }) => name);
    if (dropped.length > 0) hideSteps(catalog, dropped);
    const planned: PlannedStep[] = [];
    const sizes: Sizes = {};
    for (const call of calls) {
      const next = await planChecked(call, catalog, planned);
      if (next.plan.state === "to_do") next.estimate = (await next.plan.estimate?.(sizes)) ?? NO_COST;
      Object.assign(sizes, next.estimate.sizes);
      planned.push(next);
    }
    return planned;
  } finally {
    catalog.close();
  }
}

/** Those whose call has `restart`, and their dependents. */
export async function restartedSteps({ dependents }: Sequence, calls: StepCall[]): Promise<AnyStep[]> {
  const steps: AnyStep[] = [];
  for (const { step } of calls.filter(({ options }) => options.restart))
    steps.push(step, ...((await dependents?.(step.name)) ?? []));
  return [...new Set(steps)];
}

export async function planChecked(
  call: StepCall,
  catalog: Catalog,
  earlier: PlannedStep[] = [],
): Promise<PlannedStep> {
  const planned = await planStep(call, catalog, earlier);
  if (planned.plan.state === "to_do") await planned.plan.check?.();
  return planned;
}

/** Only the state, without checks or an estimate. `earlier` are the steps before it in the same command. */
export async function planStep(
  call: StepCall,
  catalog: Catalog,
  earlier: PlannedStep[],
  isGlance = false,
): Promise<PlannedStep> {
  const { step, options, skipped } = call;
  const waitsFor = new Map<string, ToDo | Changed>();
  let blocked: ToDo | undefined;
  for (const { step: other, plan } of earlier) {
    if (!stepsBefore(step.name).some((name) => name === other.name)) continue;
    if (plan.state === "to_do" || plan.state === "changed") waitsFor.set(other.name, plan);
    const estimate = plan.state === "to_do" && plan.blocks?.[step.name];
    if (estimate) blocked = { state: "to_do", estimate: () => estimate, run: neverRun };
  }
  const job = { ...jobOf(step.name, catalog, options), waitsFor, isGlance };
  const plan: Plan = skipped
    ? { state: "skipped", reason: skipped }
    : (blocked ?? (await step.plan(job, options)));
  const wasDone = getStep(catalog, step.name)?.done === true;
  if (plan.state === "to_do" && !wasDone) plan.reason = undefined;
  return { ...call, plan, isTentative: plan.state === "to_do" && wasDone && !plan.reason, estimate: NO_COST };
}

function neverRun(): never {
  throw new Error("A step is planned again once an earlier one has worked.");
}

/** Throws unless the plans can be carried out. */
export function approve(planned: PlannedStep[], { work, reserve }: StepOptions): void {
  const plans = planned.map(({ plan }) => plan);
  const changed = plans.find((plan) => plan.state === "changed");
  if (changed) throw new InputError(`${changed.problem} ${changed.remedy}`);
  if (plans.some((plan) => plan.state === "to_do")) requireReserve(work, reserve);
}
