import { availableParallelism } from "node:os";
import { InputError } from "../../system/errors.js";
import { WorkerPool } from "../../system/worker-pool.js";
import type { Found, Match, QuerySetup } from "./query-worker.js";
import { blockCount, requireManifest } from "./store.js";

const BLOCKS_PER_TASK = 16;
/** zstd has threads of its own, and one thread searches as fast as about two of them inflate. */
const THREADS_PER_SEARCHER = 3;
/** Fewer blocks are searched sooner than a worker starts. */
const LEAST_BLOCKS_FOR_WORKERS = 256;

export interface QueryStoreOptions {
  work: string;
  /**
   * A text must hold each term, and none of those that begin with `~`. `\~` stands for a `~` that is looked
   * for.
   */
  terms: string[];
  /** Default: the number of cores. */
  threads?: number;
  signal?: AbortSignal;
  /** Takes the matches, in the order of the dump. Without it they are only counted. */
  onMatches?: (matches: Match[]) => void | Promise<void>;
}

export interface QueryStoreResult {
  count: number;
  /** The pages that were searched. */
  pages: number;
  /** False while the store is not finished. */
  complete: boolean;
}

/** Scans every text for substrings, as they are spelled. */
export async function queryStore(options: QueryStoreOptions): Promise<QueryStoreResult> {
  const { work, terms, threads = availableParallelism(), signal, onMatches } = options;
  if (terms.length === 0 || terms.includes(""))
    throw new InputError("A term is empty. Give words or phrases that a page must contain.");
  const isUnwanted = (term: string): boolean => term.length > 1 && term[0] === "~";
  const wanted = terms.filter((term) => !isUnwanted(term)).map((term) => term.replace(/^\\~/, "~"));
  const unwanted = terms.filter(isUnwanted).map((term) => term.slice(1));
  const manifest = requireManifest(work);
  const blocks = blockCount(manifest);
  const searchers = blocks < LEAST_BLOCKS_FOR_WORKERS ? 1 : Math.ceil(threads / THREADS_PER_SEARCHER);
  const width = 2 * threads;
  const pool = new WorkerPool<QuerySetup, number[], Found>(
    new URL("./query-worker.js", import.meta.url),
    { work, manifest, wanted, unwanted, countOnly: !onMatches },
    { threads: searchers > 1 ? searchers : 0, tasksPerThread: Math.ceil(width / searchers) },
  );
  let count = 0;
  for await (const found of pool.runAll(blockRuns(blocks), width)) {
    signal?.throwIfAborted();
    count += found.count;
    await onMatches?.(found.matches);
  }

  return { count, pages: manifest.pages, complete: manifest.complete };
}

function* blockRuns(blocks: number): Generator<number[]> {
  for (let start = 0; start < blocks; start += BLOCKS_PER_TASK)
    yield Array.from({ length: Math.min(BLOCKS_PER_TASK, blocks - start) }, (_, at) => start + at);
}
