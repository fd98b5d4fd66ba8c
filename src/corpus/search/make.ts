import { rmSync } from "node:fs";
import { crc32 } from "node:zlib";
import { blocksToRebuild, rebuildIndex } from "../../migrations/search-index.js";
import { codeOf, InputError } from "../../system/errors.js";
import { WorkerPool } from "../../system/worker-pool.js";
import type { StepContext } from "../../work/context.js";
import { driveStep } from "../../work/driver.js";
import { countFailures, putFailure } from "../../work/failures.js";
import { earlierResult, type Job } from "../../work/job.js";
import type { StepOptions } from "../../work/options.js";
import { finished, type Step } from "../../work/step.js";
import { getStep } from "../../work/steps.js";
import { type NamespaceOptions, planNamespaces, requireStored } from "../pages/namespace-choice.js";
import { planWords, type WordOptions } from "../pages/word-choice.js";
import { INDEX_STEP, indexFolder, type Manifest } from "../store/layout.js";
import { requireManifest } from "../store/store.js";
import {
  explainedDamage,
  hasIndex,
  type Index,
  indexPath,
  openForReading,
  openForWriting,
} from "./database.js";
import type { PreparedBlock, PrepareSetup } from "./prepare-worker.js";

/** About 32 MB of text, and a second or two of work. Each commit sorts and writes all its distinct words. */
const BLOCKS_PER_COMMIT = 128;
/** So many wait for the thread that inserts, which then has work at once after a commit. */
const BLOCKS_AHEAD = 64;
/** Fewer are parsed before a thread has started. */
const LEAST_BLOCKS_FOR_THREADS = 16;
/** FTS5 has one writer, and more would only wait for it. */
const MOST_PARSING_THREADS = 6;

export interface MakeIndexOptions extends StepOptions, WordOptions, NamespaceOptions {
  /** Index only this many of the store's first blocks. A later call goes on from there. */
  limited?: number;
}

export interface MakeIndexResult {
  pages: number;
  documents: number;
  /** The pages that could not be parsed. Each has a failure row, and is found by its title alone. */
  failures: number;
  /** The blocks that the index covers, of `store_blocks`. */
  blocks: number;
  store_blocks: number;
  complete: boolean;
}

const indexStep: Step<MakeIndexOptions, MakeIndexResult> = {
  name: INDEX_STEP,
  async plan(job, { limited = Number.POSITIVE_INFINITY, ...options }) {
    const { work } = job;
    const manifest = requireManifest(work);
    if (!manifest.complete) {
      throw new InputError(
        `The store in ${work} is not finished. First run "wiki store make" again, with the whole dump.`,
      );
    }
    const words = await planWords(job, options, manifest.site);
    if (words.changed) return words.changed;
    const { chosen: namespaces, changed, pin } = planNamespaces(job, options, manifest.site);
    requireStored(namespaces, manifest.namespaces, work);
    if (changed) return changed;
    const { result, toRebuild } = storedIndex(job, manifest);
    const end = Math.min(Math.max(limited, toRebuild ?? 0), manifest.blocks);
    if (result && result.blocks >= end && earlierResult(job)) return finished(result);
    const run = async (context: StepContext): Promise<MakeIndexResult> => {
      pin(context);
      words.pin(context);
      const extend = (folder: string) =>
        extendIndex(context, folder, { work, manifest, namespaces, ...words.choice }, end);
      await (toRebuild === undefined ? extend(work) : rebuildIndex(indexPath(work), context.report, extend));
      return readResult(context, manifest);
    };
    return { state: "to_do", run };
  },
  removeFiles(work) {
    for (const path of [indexPath(work), indexFolder(work)]) rmSync(path, { recursive: true, force: true });
  },
};

/** Indexes the words of the store's pages. */
export function makeIndex(options: MakeIndexOptions): Promise<MakeIndexResult> {
  return driveStep(indexStep, options);
}

function storedIndex(job: Job, manifest: Manifest): { result?: MakeIndexResult; toRebuild?: number } {
  try {
    // Without a record of the step, the driver removes whatever lies there.
    if (!getStep(job.catalog, INDEX_STEP) || !hasIndex(job.work)) return {};
    const toRebuild = blocksToRebuild(indexPath(job.work));
    return toRebuild === undefined ? { result: readResult(job, manifest) } : { toRebuild };
  } catch (error) {
    throw explainedDamage(error, job.work);
  }
}

function readResult({ work, catalog }: Job, manifest: Manifest): MakeIndexResult {
  const { database, progress } = openForReading(work, manifest);
  database.close();
  const { pages, documents, blocks } = progress;
  const failures = countFailures(catalog, INDEX_STEP);
  return {
    pages,
    documents,
    failures,
    blocks,
    store_blocks: manifest.blocks,
    complete: blocks === manifest.blocks,
  };
}

/** Gives the path of the index. */
async function extendIndex(
  context: StepContext,
  work: string,
  setup: PrepareSetup,
  end: number,
): Promise<string> {
  const index = openForWriting(work, setup.manifest);
  try {
    await indexBlocks(context, index, setup, end);
    leaveOneFile(index);
  } catch (error) {
    throw explainedDamage(error, context.work);
  } finally {
    index.database.close();
  }
  return indexPath(work);
}

async function indexBlocks(
  context: StepContext,
  index: Index,
  setup: PrepareSetup,
  end: number,
): Promise<void> {
  const { database, progress } = index;
  if (progress.blocks >= end) return;
  const numbers = Array.from({ length: end - progress.blocks }, (_, at) => progress.blocks + at);
  const stage = context.report.stage("indexing", { total: end, unit: "blocks", done: progress.blocks });
  const insert = inserter(index);
  const saveProgress = database.prepare(
    "UPDATE progress SET blocks = :blocks, pages = :pages, documents = :documents, bytes = :bytes",
  );
  const commit = (): void => {
    saveProgress.run(progress);
    database.exec("COMMIT");
  };
  const isWorthThreads = context.threads > 1 && numbers.length >= LEAST_BLOCKS_FOR_THREADS;
  const pool = new WorkerPool<PrepareSetup, number, PreparedBlock>(
    new URL("./prepare-worker.js", import.meta.url),
    setup,
    {
      threads: isWorthThreads ? Math.min(MOST_PARSING_THREADS, context.threads) : 0,
      tasksPerThread: BLOCKS_AHEAD,
    },
  );
  database.exec("BEGIN");
  for await (const block of pool.runAll(numbers, BLOCKS_AHEAD)) {
    // These commit first. A block that is done again puts the same rows.
    for (const failure of block.failures)
      putFailure(context.catalog, INDEX_STEP, { ...failure, kind: "index_page" });
    insert(block);
    stage.advance();
    if (progress.blocks % BLOCKS_PER_COMMIT === 0 && progress.blocks < end) {
      commit();
      context.checkDisk();
      database.exec("BEGIN");
    }
    await context.yield();
  }
  commit();
}

function inserter({ database, progress }: Index): (block: PreparedBlock) => void {
  const addDocument = database.prepare("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)");
  const addWords = database.prepare("INSERT INTO words (rowid, title, text, labels) VALUES (?, ?, ?, ?)");
  const addProse = database.prepare("INSERT INTO prose VALUES (?, ?, ?, ?)");
  return ({ pages, words, prose, documents }) => {
    addProse.run(progress.blocks, progress.documents + 1, crc32(prose), prose);
    let start = 0;
    for (const { block, entry, part, title, lang, gram, labels, titleEnd, textEnd } of documents) {
      const id = ++progress.documents;
      addDocument.run(id, block, entry, part, title, lang, gram);
      addWords.run(id, words.subarray(start, titleEnd), words.subarray(titleEnd, textEnd), labels);
      start = textEnd;
    }
    progress.blocks++;
    progress.pages += pages;
    progress.bytes += words.length;
  };
}

/**
 * Without a write-ahead log, the index can be read from a read-only folder. A query that is running keeps the
 * log, which does no harm.
 */
function leaveOneFile({ database }: Index): void {
  try {
    database.exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
  } catch (error) {
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
  }
}
