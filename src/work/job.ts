import { existsSync, realpathSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import type { Decompressor } from "../dumps/dump.js";
import { InputError } from "../system/errors.js";
import { Reporter } from "../system/progress.js";
import { shellWord } from "../system/shell.js";
import { Catalog, readCatalog } from "./catalog.js";
import { note } from "./notes.js";
import type { StepOptions } from "./options.js";
import { getStep } from "./steps.js";

/** An empty file in the work directory that tells a producer that a busy server stopped a step. */
export const BUSY_FILE = "busy";

/** A work directory, as one step sees it. */
export interface Job {
  readonly step: string;
  readonly work: string;
  readonly catalog: Catalog;
  readonly threads: number;
  readonly decompressor: Decompressor;
  readonly signal: AbortSignal;
  readonly report: Reporter;
  /** Someone waits for `status`, so the likely answer stands in for a long hash, a program or a request. */
  readonly isGlance?: boolean;
}

export function jobOf(step: string, catalog: Catalog, options: StepOptions): Job {
  return {
    step,
    catalog,
    work: options.work,
    threads: options.threads ?? availableParallelism(),
    decompressor: options.decompressor ?? "system",
    signal: options.signal ?? new AbortController().signal,
    report: new Reporter(step, options.onProgress),
  };
}

/** The result of an earlier call, if that finished the step. */
export function earlierResult<Result>({ catalog, step }: Job): Result | undefined {
  const record = getStep<Result>(catalog, step);
  return record?.done ? record.result : undefined;
}

/**
 * What a step's result follows from besides its pinned inputs: its settings, and the versions of the results
 * that it needs. Each part has its JSON value now, and what to say when that is not the recorded one.
 */
export type Basis = Record<string, [value: unknown, reason: string]>;

/** Undefined if the basis that the step recorded is the present one. */
export function whyStale({ catalog, step }: Job, basis: Basis): string | undefined {
  const json = (value: unknown): string => JSON.stringify(value ?? null);
  const other = Object.keys(basis).find(
    (part) => json(note(step, part).get(catalog)) !== json(basis[part][0]),
  );
  return other && basis[other][1];
}

export function recordBasis({ catalog, step }: Job, basis: Basis): void {
  catalog.transaction(() => {
    for (const [part, [value]] of Object.entries(basis)) note(step, part).set(catalog, value ?? null);
  });
}

/** Refuses unless a step is finished, or will be by then. */
export function requireStep(
  job: { catalog: Catalog; waitsFor?: ReadonlyMap<string, unknown> },
  step: string,
): void {
  const record = getStep(job.catalog, step);
  if (record?.done || job.waitsFor?.has(step)) return;
  throw stepNeeded(job.catalog.work, step, record !== undefined);
}

function stepNeeded(work: string, step: string, hasBegun = false): InputError {
  const state = hasBegun ? "is not finished" : "has not run";
  return new InputError(`The ${step} in ${work} ${state}. First run: wiki ${step} --work ${shellWord(work)}`);
}

/** For a command that only reads: one consistent view of a job whose import is finished. */
export function readImported<T>(work: string, read: (catalog: Catalog) => T | Promise<T>): Promise<T> {
  if (!Catalog.existsIn(work)) throw stepNeeded(work, "import");
  return readCatalog(work, (catalog) => {
    requireStep({ catalog }, "import");
    return read(catalog);
  });
}

/** Each job once. `work/*` also names the files that lie beside the jobs, such as their exports. */
export function jobsAmong(work: string | string[]): string[] {
  const paths = [work].flat();
  const folders = paths.filter((path) => !(existsSync(path) && statSync(path).isFile()));
  const jobs = new Map<string, string>();
  for (const path of folders.length > 0 ? folders : paths) {
    const real = existsSync(path) ? realpathSync(path) : resolve(path);
    if (!jobs.has(real)) jobs.set(real, path);
  }
  return [...jobs.values()];
}
