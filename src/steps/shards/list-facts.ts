import type { ShardSize } from "../../catalog/contents.js";
import type { ShardId } from "../../model/grid.js";
import { shardPath } from "../../shards/format.js";
import { WorkerPool } from "../../system/worker-pool.js";
import type { StepContext } from "../../work/context.js";

const SUBJECTS_A_TASK = 10_000;

/** A shard with what it will hold. */
export interface ListedShard extends ShardSize {
  path: string;
  /** The row ids of its facts in the catalog, in their order. */
  facts: Uint32Array;
  /** After a merge, for each of its facts: the id of a kept one, or 0 for the next of `facts`. */
  order?: Uint32Array;
}

export function countFactsOf({ facts, order }: ListedShard): number {
  return (order ?? facts).length;
}

/** The facts of each shard, in turn. That takes many look-ups for each subject, so it runs on all threads. */
export async function* listFacts(context: StepContext, shards: ShardSize[]): AsyncGenerator<ListedShard> {
  const tasks = [...tasksOf(shards)];
  const threads = tasks.length > 1 ? Math.min(context.threads, tasks.length) : 0;
  const pool = new WorkerPool<string, ShardId[], Uint32Array[]>(
    new URL("./list-worker.js", import.meta.url),
    context.work,
    { threads },
  );

  const sizes = shards.values();
  for await (const lists of pool.runAll(tasks, threads + 1)) {
    await context.yield();
    for (const facts of lists) {
      const size = sizes.next().value as ShardSize;
      yield { ...size, path: shardPath(size.shard), facts };
    }
  }
}

function* tasksOf(shards: ShardSize[]): Generator<ShardId[]> {
  let first = 0;
  let subjects = 0;
  for (const [at, shard] of shards.entries()) {
    subjects += shard.subjects;
    if (subjects < SUBJECTS_A_TASK && at < shards.length - 1) continue;
    yield shards.slice(first, at + 1).map((each) => each.shard);
    first = at + 1;
    subjects = 0;
  }
}
