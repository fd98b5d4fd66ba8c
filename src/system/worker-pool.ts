import { setMaxListeners } from "node:events";
import type { TransferListItem } from "node:worker_threads";
import type { Tinypool } from "tinypool";
import { type ErrorCode, WikiError } from "./errors.js";
import { inOrder } from "./in-order.js";

/**
 * The export `createWorker` of a module that a pool runs. It is called once in each thread, and returns what
 * does a task there. The signal is aborted when nobody waits for the results any more.
 */
export type WorkerFactory<Setup, Task, Result> = (
  setup: Setup,
  signal: AbortSignal,
) => Promise<(task: Task) => Result | Promise<Result>> | ((task: Task) => Result | Promise<Result>);

export interface PoolData {
  module: string;
  setup: unknown;
  stopFlag: Int32Array;
}

/** A thread cannot throw a WikiError as such, so it returns its parts. */
export type Outcome<Result> = { result: Result } | { code: ErrorCode; message: string };

export interface PoolOptions {
  /** 0 does the tasks in this thread, for work that is smaller than a thread's start. */
  threads: number;
  /** More than 1 keeps a thread busy while a task of its waits for zlib or zstd. */
  tasksPerThread?: number;
  /** A limit on each thread's young generation. Default: V8's. */
  youngHeapMb?: number;
}

export async function startWorker(data: PoolData): Promise<(task: unknown) => unknown> {
  const { createWorker } = (await import(data.module)) as {
    createWorker: WorkerFactory<unknown, unknown, unknown>;
  };
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  void Promise.resolve(Atomics.waitAsync(data.stopFlag, 0, 0).value).then(() => stop.abort());
  return createWorker(data.setup, stop.signal);
}

/**
 * Threads that run one module's tasks. Setup, tasks and results are copied between threads, except for shared
 * memory.
 */
export class WorkerPool<Setup, Task, Result> {
  private readonly data: PoolData;
  private pool?: Promise<Tinypool>;
  private here?: ReturnType<typeof startWorker>;

  constructor(
    module: URL,
    setup: Setup,
    private readonly options: PoolOptions,
  ) {
    this.data = { module: module.href, setup, stopFlag: new Int32Array(new SharedArrayBuffer(4)) };
  }

  async run(task: Task, transferList?: TransferListItem[]): Promise<Result> {
    // Tests set the variable: a thread costs more to start than their dumps cost to read.
    if (this.options.threads === 0 || process.env.WIKI_NO_WORKERS) return this.runHere(task);
    this.pool ??= this.start();
    const outcome: Outcome<Result> = await (await this.pool).run(task, { transferList });
    if ("code" in outcome) throw new WikiError(outcome.code, outcome.message);
    return outcome.result;
  }

  /** Works on up to `width` tasks at once, yields their results in order, and then closes the pool. */
  async *runAll(tasks: Iterable<Task>, width: number): AsyncGenerator<Result> {
    try {
      yield* inOrder(tasks, width, (task) => this.run(task));
    } finally {
      await this.close();
    }
  }

  /** Does a small task in this thread, ahead of those that wait for a worker. */
  async runHere(task: Task): Promise<Result> {
    this.here ??= startWorker(this.data);
    return (await this.here)(task) as Result;
  }

  /** Asks running tasks to give up. */
  stop(): void {
    Atomics.store(this.data.stopFlag, 0, 1);
    Atomics.notify(this.data.stopFlag, 0);
  }

  async close(): Promise<void> {
    this.stop();
    await (await this.pool)?.destroy();
  }

  private async start(): Promise<Tinypool> {
    const { Tinypool } = await import("tinypool");
    return new Tinypool({
      filename: new URL("./worker-thread.js", import.meta.url).href,
      workerData: this.data,
      minThreads: this.options.threads,
      maxThreads: this.options.threads,
      concurrentTasksPerWorker: this.options.tasksPerThread ?? 1,
      resourceLimits: { maxYoungGenerationSizeMb: this.options.youngHeapMb },
      useAtomics: false,
      // A host program's flags, such as --input-type, may not be valid in a thread.
      execArgv: [],
    });
  }
}
