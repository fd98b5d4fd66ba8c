import type { Catalog } from "./catalog.js";
import type { StepContext } from "./context.js";
import { earlierResult, type Job } from "./job.js";
import type { StepOptions } from "./options.js";

/** Work that the driver can plan, run and restart. */
export interface Step<Options extends StepOptions, Result> {
  name: string;
  /** The one answer to "is this step current?". It only reads, and throws at a bad input. */
  plan(job: JobView, options: Options): Promise<Plan<Result>>;
  /** Drops the rows that it derived. The driver drops its notes, pins, checkpoints and failure rows. */
  drop?(catalog: Catalog): void;
  /** Removes the files that it derived, whenever it starts from nothing. */
  removeFiles?(work: string): void;
}

// biome-ignore lint/suspicious/noExplicitAny: a list of steps has one of each type.
export type AnyStep = Step<any, any>;

/** What a plan may look at. With --restart, the bookkeeping of the steps that will be dropped is hidden. */
export interface JobView extends Job {
  /** The steps that it needs and that will work before it in this call, with their plans. */
  readonly waitsFor: ReadonlyMap<string, ToDo | Changed>;
}

/** An earlier result, unless the step waits for another: then it is to do, whatever its basis says now. */
export function standingResult<Result>(job: JobView): Result | undefined {
  return job.waitsFor.size > 0 ? undefined : earlierResult(job);
}

export type Plan<Result = unknown> = Finished<Result> | Skipped | Changed | ToDo<Result>;

export interface Finished<Result> {
  state: "finished";
  /** Gives the earlier result. */
  run(context: StepContext): Promise<Result>;
}

/** `upkeep` changes no result. It may note where an input has moved, say. */
export function finished<Result>(
  result: Result,
  upkeep?: (context: StepContext) => unknown,
): Finished<Result> {
  return {
    state: "finished",
    async run(context) {
      await upkeep?.(context);
      return result;
    },
  };
}

export interface Skipped {
  state: "skipped";
  reason: string;
}

export interface Changed {
  state: "changed";
  /** The input's role. */
  input: string;
  /** Two sentences or more, which together are the refusal. */
  problem: string;
  remedy: string;
}

export interface ToDo<Result = unknown> {
  state: "to_do";
  /** What is out of date, if the step had finished. Without one, the work is another try and may find nothing. */
  reason?: string;
  /** Throws if the work would fail for a cause that shows now, such as a wrong dump or no contact. */
  check?(): unknown;
  estimate?(sizes: Sizes): Estimate | Promise<Estimate>;
  /** It gets a catalog of its own: the one that the plan read is closed by then. */
  run(context: StepContext): Promise<Result>;
  /** Of `fetch`: the steps that cannot be planned before it has run, each with an estimate. */
  blocks?: Record<string, Estimate>;
  /** Of `subjects`: the file that it will write. `look` gets a temporary one with the same content. */
  preview?: { path: string; sha256?: string | null; read<T>(look: (path: string) => Promise<T>): Promise<T> };
}

/** Rough figures, meant to be right within a factor of two or three. */
export interface Estimate {
  seconds: number;
  disk_bytes: number;
  /** HTTP requests. */
  requests?: number;
  /** The dumps that it will scan, how much of each, and with what. */
  reads?: { path: string; bytes: number; decompressor: string }[];
  /** The files that it will download. */
  downloads?: { name: string; address: string; bytes: number | null; lacking_bytes: number }[];
  /** What the estimates of later steps start from. */
  sizes?: Sizes;
}

export const NO_COST: Estimate = { seconds: 0, disk_bytes: 0 };

/** How large the job is expected to be, once the steps so far have run. */
export interface Sizes {
  subjects?: number;
  /** The places that no OSM object links. */
  unlinked?: number;
  selected?: number;
  /** Their identities, where rules have told them. */
  chosen?: string[];
  /** Those with articles. */
  languages?: number;
  photoBytes?: number;
}
