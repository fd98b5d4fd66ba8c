import { mkdirSync } from "node:fs";
import { explained, messageOf } from "../system/errors.js";
import { withoutRepeatedWarnings } from "../system/progress.js";
import { Catalog } from "./catalog.js";
import { StepContext } from "./context.js";
import { lockWork, type WorkLock } from "./lock.js";
import type { StepOptions } from "./options.js";
import { InputTouched } from "./pinned-inputs.js";
import {
  approve,
  type PlannedStep,
  planChecked,
  planSequence,
  restartedSteps,
  type Sequence,
  type StepCall,
} from "./planner.js";
import type { Finished, Step, ToDo } from "./step.js";
import { forgetStep, getStep } from "./steps.js";

/** A file that is touched this often in one call is being written. */
const MOST_TOUCHES = 3;

export interface Watcher {
  /** Called once every check has passed, and before anything else is changed. */
  onApproved?(planned: PlannedStep[], catalog: Catalog): unknown;
  /** Called at the turn of each step that is not skipped, before it works. */
  onTurn?(planned: PlannedStep, catalog: Catalog): void;
  onResult?(step: string, result: unknown, didWork: boolean): void;
}

/** Runs a step that is no part of a job's sequence, as the one writer of its work directory. */
export async function driveStep<Options extends StepOptions, Result>(
  step: Step<Options, Result>,
  options: Options,
): Promise<Result> {
  let result: unknown;
  const sequence = { calls: () => [{ step, options }] };
  await drive(step.name, sequence, options, { onResult: (_, given) => (result = given) });
  return result as Result;
}

/**
 * Takes the lock, plans, refuses or checks the disk, drops on --restart, and then runs each step and records
 * its end. Nothing is dropped or written before every check has passed.
 */
export async function drive(
  name: string,
  given: Sequence,
  options: StepOptions,
  watcher: Watcher,
): Promise<void> {
  const { work, signal } = options;
  const onProgress = withoutRepeatedWarnings(options.onProgress);
  const sequence: Sequence = {
    ...given,
    calls: async (catalog) =>
      (await given.calls(catalog)).map((call) => ({ ...call, options: { ...call.options, onProgress } })),
  };
  const approvedPlans = async (): Promise<PlannedStep[]> => {
    const planned = await planSequence(sequence, options);
    approve(planned, options);
    return planned;
  };
  let lock: WorkLock | undefined;
  let catalog: Catalog | undefined;
  try {
    signal?.throwIfAborted();
    // A refused first call does not turn a mistyped --work into a work directory.
    const early = Catalog.existsIn(work) ? undefined : await approvedPlans();
    mkdirSync(work, { recursive: true });
    lock = lockWork(work, name);
    const planned = early && !Catalog.existsIn(work) ? early : await approvedPlans();
    catalog = Catalog.openForWriting(work);
    await watcher.onApproved?.(planned, catalog);
    const driver = new Driver(sequence, catalog, watcher);
    await driver.drop(planned);
    for (const each of planned.filter(({ skipped }) => !skipped)) {
      lock.announce(each.step.name);
      await driver.settle(each);
    }
  } catch (cause) {
    if (signal?.aborted) throw signal.reason;
    throw explained(cause, work);
  } finally {
    catalog?.close();
    lock?.release();
  }
}

class Driver {
  /** Until a step has worked, the plans made at the start hold. */
  private hasWorked = false;

  constructor(
    private readonly sequence: Sequence,
    private readonly catalog: Catalog,
    private readonly watcher: Watcher,
  ) {}

  async settle(first: PlannedStep, touches = 0): Promise<void> {
    const planned = this.hasWorked || touches > 0 ? await planChecked(first, this.catalog) : first;
    const { step, options, plan } = planned;
    approve([planned], options);
    if (plan.state !== "finished" && plan.state !== "to_do") return;
    try {
      const result = await this.execute(planned, plan);
      this.watcher.onResult?.(step.name, result, plan.state === "to_do");
    } catch (error) {
      if (!(error instanceof InputTouched) || touches === MOST_TOUCHES) throw error;
      await this.settle(first, touches + 1);
    }
  }

  /** Drops what the restarted ones among these steps, and their dependents, derived. */
  async drop(planned: StepCall[]): Promise<void> {
    const dropped = await restartedSteps(this.sequence, planned);
    this.catalog.transaction(() => {
      for (const step of dropped) {
        step.drop?.(this.catalog);
        forgetStep(this.catalog, step.name);
      }
    });
  }

  private async execute(planned: PlannedStep, plan: Finished<unknown> | ToDo): Promise<unknown> {
    const { catalog } = this;
    const { step, options } = planned;
    const begin = (): void => {
      if (plan.state === "to_do") {
        this.hasWorked = true;
        // The record goes first and the files after it, so a kill between them leaves no checkpoint without data.
        if (!getStep(catalog, step.name)) step.removeFiles?.(options.work);
        context.begin();
      }
      this.watcher.onTurn?.(planned, catalog);
    };
    const startOver = () => this.drop([{ step, options: { ...options, restart: true } }]).then(begin);
    const context = new StepContext(step.name, catalog, options, startOver);
    try {
      begin();
      const result = await plan.run(context);
      context.end({ result });
      catalog.commit();
      return result;
    } catch (error) {
      const shown = options.signal?.aborted ? options.signal.reason : explained(error, options.work);
      try {
        catalog.rollback();
        context.end({ error: messageOf(shown) });
      } catch {
        // A full disk or a damaged catalog cannot take the note. The error behind it is the one to report.
      }
      throw error;
    }
  }
}
