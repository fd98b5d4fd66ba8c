// Outlines and makes the places of jobs on all threads.

import { setImmediate as nextTurn } from "node:timers/promises";
import { inOrder } from "../system/in-order.js";
import { WorkerPool } from "../system/worker-pool.js";
import type { Job } from "../work/job.js";
import { type Choice, nonePassed, type Passed } from "./choice.js";
import { identitiesIn } from "./job-about.js";
import type { Planned } from "./job-reader.js";
import type { Answer, Outlines, Setup, Task } from "./job-worker.js";
import { Ranking } from "./ranking.js";

/** Fewer subjects are done before a thread has started. */
const FEWEST_FOR_THREADS = 1000;
const OUTLINES_PER_TASK = 1000;
const TASKS_AHEAD_PER_THREAD = 3;
/** One thread writes, and more than these would only wait for it, with a heap each. */
const MOST_THREADS = 6;

export type ViewsOf = (id: string) => number | undefined;

type Context = Pick<Job, "threads" | "report" | "signal">;

export interface Ranked {
  ranking: Ranking;
  passed: Passed;
  withoutPosition: number;
  outside: number;
}

export function* batchesOf<Thing>(
  count: number,
  size: number,
  thingAt: (index: number) => Thing,
): Generator<Thing[]> {
  for (let first = 0; first < count; first += size) {
    yield Array.from({ length: Math.min(size, count - first) }, (_, offset) => thingAt(first + offset));
  }
}

export class JobPool {
  private readonly threads: number;
  private readonly pool: WorkerPool<Setup, Task, Answer>;

  constructor(
    private readonly context: Context,
    /** A subject's number is its position here. */
    private readonly identities: string[],
    private readonly setup: Setup,
    private readonly viewsOf: ViewsOf = () => undefined,
  ) {
    this.threads = identities.length < FEWEST_FOR_THREADS ? 0 : Math.min(context.threads, MOST_THREADS);
    this.pool = new WorkerPool(new URL("./job-worker.js", import.meta.url), setup, { threads: this.threads });
  }

  /** Outlines every subject, and ranks those that the setup's choice keeps. */
  async rank(stageName: string): Promise<Ranked> {
    const { length } = this.identities;
    const stage = this.context.report.stage(stageName, { total: length, unit: "subjects" });
    const ranking = new Ranking(length, this.setup.choice.top);
    const ranked = { ranking, passed: nonePassed(), withoutPosition: 0, outside: 0 };
    const batches = batchesOf(length, OUTLINES_PER_TASK, (subject) => this.named(subject));
    let first = 0;
    for await (const answer of this.answers(batches, (outline) => ({ outline }))) {
      const { ranks, lons, lats, passed, withoutPosition, outside } = answer as Outlines;
      for (const [at, rank] of ranks.entries()) {
        if (!Number.isNaN(rank)) ranking.add(first + at, { rank, lon: lons[at], lat: lats[at] });
      }
      for (const count of ["places", "inArea", "ofKind"] as const) ranked.passed[count] += passed[count];
      ranked.passed.bestRank = Math.max(ranked.passed.bestRank, passed.bestRank);
      ranked.withoutPosition += withoutPosition;
      ranked.outside += outside;
      first += ranks.length;
      stage.set(first);
    }
    return ranked;
  }

  named(subject: number): Omit<Planned, "min_zoom"> {
    const id = this.identities[subject];
    return { id, views: this.viewsOf(id) };
  }

  async *answers<Batch>(batches: Iterable<Batch>, taskOf: (batch: Batch) => Task): AsyncGenerator<Answer> {
    const width = Math.max(1, this.threads * TASKS_AHEAD_PER_THREAD);
    for await (const answer of inOrder(batches, width, (batch) => this.pool.run(taskOf(batch)))) {
      yield answer;
      await nextTurn();
      this.context.signal.throwIfAborted();
    }
  }

  async close(): Promise<void> {
    if (this.threads === 0) await this.pool.run("close");
    await this.pool.close();
  }
}

/** The places of a job that these rules keep, the best first, whatever it has selected so far. */
export async function choosePlaces(
  job: Context & Pick<Job, "catalog">,
  choice: Choice,
): Promise<{ identities: string[]; passed: Passed }> {
  const all = identitiesIn([job.catalog], "all");
  const parts = { articles: false, names: false, photo: false };
  const pool = new JobPool(job, all, { works: [job.catalog.work], languages: [], choice, parts });
  const { ranking, passed } = await pool.rank("selecting").finally(() => pool.close());
  return { identities: Array.from(ranking.order(), (subject) => all[subject]), passed };
}
