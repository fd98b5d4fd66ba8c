import { setImmediate as nextTurn } from "node:timers/promises";
import type { Decompressor } from "../dumps/dump.js";
import { Reporter, type StageProgress } from "../system/progress.js";
import type { Catalog } from "./catalog.js";
import { DEFAULT_RESERVE, freeBytesAt, requireReserve } from "./disk.js";
import { type Job, jobOf } from "./job.js";
import { stageNote } from "./notes.js";
import type { StepOptions } from "./options.js";
import { getStep, type StepRecord, saveStep } from "./steps.js";

const SAVE_PROGRESS_EVERY_MS = 1000;
/** How much work a kill can lose. Tests set it to 0, so that a small job has many checkpoints. */
export const commitEveryMs = (): number => Number(process.env.WIKI_COMMIT_MS ?? 500);

/** A running step's hold on its work directory. */
export class StepContext implements Job {
  readonly work: string;
  readonly threads: number;
  readonly decompressor: Decompressor;
  readonly signal: AbortSignal;
  readonly report: Reporter;
  private readonly reserve: number;
  private readonly ending = new AbortController();
  private record?: StepRecord;
  private savedAt = 0;

  constructor(
    readonly step: string,
    readonly catalog: Catalog,
    options: StepOptions,
    /** Does what --restart does, for a step that finds what it has derived to be of no use. */
    readonly startOver: () => Promise<void>,
  ) {
    const job = jobOf(step, catalog, options);
    this.work = job.work;
    this.threads = job.threads;
    this.decompressor = job.decompressor;
    this.reserve = options.reserve ?? DEFAULT_RESERVE;
    // Background work, such as a hash, ends with the step.
    this.signal = AbortSignal.any([this.ending.signal, job.signal]);
    this.report = new Reporter(step, (event) => {
      if (event.event === "progress") this.noteProgress(event);
      options.onProgress?.(event);
    });
  }

  /** Runs a stage unless an earlier call has run it to its end. */
  async once(stage: string, work: () => Promise<void>): Promise<void> {
    const isDone = stageNote(this.step, stage);
    if (isDone.get(this.catalog)) return;
    await work();
    isDone.set(this.catalog, true);
  }

  /** The free space beyond the reserve. */
  spareBytes(folder = this.work): number {
    return freeBytesAt(folder) - this.reserve;
  }

  checkDisk(folder = this.work): void {
    requireReserve(folder, this.reserve);
  }

  /** Lets signals and the display in. A long loop that awaits nothing else calls it many times a second. */
  async yield(): Promise<void> {
    await nextTurn();
    this.signal.throwIfAborted();
  }

  /**
   * Does catalog work for each of many things, committing and yielding as it goes. A stop falls between two
   * things.
   */
  async forEach<Thing>(things: Iterable<Thing>, work: (thing: Thing) => void): Promise<void> {
    const commitEvery = commitEveryMs();
    let committedAt = performance.now();
    this.catalog.begin();
    for (const thing of things) {
      work(thing);
      if (performance.now() - committedAt < commitEvery) continue;
      this.catalog.commit();
      this.checkDisk();
      await this.yield();
      this.catalog.begin();
      committedAt = performance.now();
    }
    this.catalog.commit();
  }

  /** For the driver: marks the step as unfinished. */
  begin(): void {
    const earlier = getStep(this.catalog, this.step);
    const now = new Date().toISOString();
    const stopped = earlier?.done ? undefined : earlier;
    this.record = {
      name: this.step,
      done: false,
      started_at: stopped?.started_at ?? now,
      updated_at: now,
      seconds: stopped?.seconds ?? 0,
      progress: stopped?.progress,
    };
    this.savedAt = performance.now();
    this.save();
  }

  /** For the driver: records how the call ended, if it had begun. */
  end(ending: { result: unknown } | { error: string }): void {
    this.ending.abort();
    if (!this.record) return;
    Object.assign(this.record, ending, "result" in ending && { done: true, progress: undefined });
    this.save();
  }

  private noteProgress(progress: StageProgress): void {
    if (!this.record || this.ending.signal.aborted) return;
    this.record.progress = progress;
    if (performance.now() - this.savedAt >= SAVE_PROGRESS_EVERY_MS && !this.catalog.isStreaming) this.save();
  }

  private save(): void {
    const record = this.record as StepRecord;
    const now = performance.now();
    record.seconds += (now - this.savedAt) / 1000;
    record.updated_at = new Date().toISOString();
    this.savedAt = now;
    saveStep(this.catalog, record);
  }
}
