import { rename, rm } from "node:fs/promises";
import { AppendFile } from "../../system/append-file.js";
import { asBuffer } from "../../system/bytes.js";
import { readRange, syncPath } from "../../system/files.js";
import { inOrder } from "../../system/in-order.js";
import { WorkerPool } from "../../system/worker-pool.js";
import type { StepContext } from "../../work/context.js";
import { note } from "../../work/notes.js";
import { readArticles, readLinkEnds } from "./articles.js";
import { finishedScan, type GraphDumps, readTable, stagingPath, type TableScan } from "./dumps.js";
import {
  BLOCK_BYTES,
  blockChecksums,
  type Direction,
  footer,
  GRAPH_STEP,
  graphPath,
  header,
  type NameContents,
} from "./graph-file.js";
import { type BucketPlaces, bucketBitsFor, placesInRuns } from "./runs.js";
import type { SortedBucket, SortSetup } from "./sort-worker.js";
import { writeNames } from "./write-names.js";

const BUCKETS_PER_CHECKPOINT = 4;
const CHECKSUM_READ_BYTES = 4096 * BLOCK_BYTES;
/** Less than this is sorted before a thread has started. */
const LEAST_BYTES_FOR_THREADS = 2 ** 22;
/** Each holds a bucket in memory, and more would only wait for the one thread that writes. */
const MOST_SORTING_THREADS = 8;

/**
 * How far the graph file has come. It is a note in the catalog, saved only when all that it counts is
 * durable.
 */
export interface Draft extends Record<Direction, number[]> {
  bytes: number;
  names?: NameContents;
  pruned_redirects: number;
  links: number;
  /** Of the runs from which the incoming lists are made. */
  reversedBytes: number;
}

export const DRAFT = note<Draft>(GRAPH_STEP, "draft");

/** Does what is left to do, and gives the file its name when it is whole. */
export async function buildGraph(context: StepContext, dumps: GraphDumps): Promise<void> {
  const builder = new Builder(context);
  try {
    const links = finishedScan(context, "pagelinks") ?? (await builder.readTables(dumps));
    await builder.sort("outgoing", "pagelinks", links.bytes);
    await builder.sort("incoming", "reversed", builder.draft.reversedBytes);
    await builder.seal();
  } finally {
    builder.file.close();
  }
  await rename(builder.path, graphPath(context.work));
  await syncPath(context.work);
}

class Builder {
  readonly draft: Draft;
  readonly path: string;
  readonly file: AppendFile;

  constructor(private readonly context: StepContext) {
    this.draft = DRAFT.get(context.catalog) ?? {
      bytes: 0,
      pruned_redirects: 0,
      links: 0,
      outgoing: [],
      incoming: [],
      reversedBytes: 0,
    };
    this.path = stagingPath(context.work, "graph");
    this.file = new AppendFile(this.path, this.draft.bytes);
  }

  async readTables(dumps: GraphDumps): Promise<TableScan> {
    const { context, draft, file } = this;
    const articles = await readArticles(context, dumps);
    if (!draft.names) {
      file.append(header());
      draft.names = await writeNames(context, file, articles);
      draft.pruned_redirects = articles.articleOfRow.length - draft.names.pages - draft.names.redirects;
      this.save();
    }
    return readTable(context, dumps.pagelinks, {
      read: "links",
      ...(await readLinkEnds(context, dumps, articles)),
    });
  }

  /** Appends the buckets of one direction, made from a file of runs, which it then removes. */
  async sort(direction: Direction, runsName: string, runBytes: number): Promise<void> {
    const { context, draft, file } = this;
    const { pages } = draft.names as NameContents;
    const bucketBits = bucketBitsFor(pages);
    const total = 2 ** bucketBits;
    const offsets = draft[direction];
    const runsPath = stagingPath(context.work, runsName);
    if (offsets.length === total) return rm(runsPath, { force: true });

    const stage = context.report.stage(`sorting the ${direction} links`, {
      total,
      unit: "buckets",
      done: offsets.length,
    });
    const placesOf = placesInRuns(runsPath, runBytes, bucketBits);
    const reversed =
      direction === "outgoing"
        ? new AppendFile(stagingPath(context.work, "reversed"), draft.reversedBytes)
        : undefined;
    const threads = Math.min(context.threads, total, MOST_SORTING_THREADS);
    const pool = new WorkerPool<SortSetup, BucketPlaces, SortedBucket>(
      new URL("./sort-worker.js", import.meta.url),
      { pages, reverse: reversed !== undefined },
      { threads: runBytes < LEAST_BYTES_FOR_THREADS ? 0 : threads },
    );
    const buckets = Array.from({ length: total }, (_, bucket) => bucket).slice(offsets.length);
    try {
      for await (const { bytes, links, reversedRun } of inOrder(buckets, threads + 1, (bucket) =>
        pool.run(placesOf(bucket)),
      )) {
        offsets.push(file.append(bytes));
        if (reversed) {
          reversed.append(reversedRun as Uint8Array);
          draft.links += links;
        }
        stage.advance();
        if (offsets.length % BUCKETS_PER_CHECKPOINT === 0 || offsets.length === total) this.save(reversed);
        await context.yield();
      }
    } finally {
      reversed?.close();
      await pool.close();
    }
    await rm(runsPath);
  }

  /** Appends the checksums and the table of contents. */
  async seal(): Promise<void> {
    const { context, file } = this;
    const { names, links, outgoing, incoming } = this.draft;
    const stage = context.report.stage("writing the checksums", { total: file.length, unit: "bytes" });
    const checksums: Buffer[] = [];
    for (let offset = 0; offset < file.length; offset += CHECKSUM_READ_BYTES) {
      const bytes = await readRange(this.path, offset, Math.min(CHECKSUM_READ_BYTES, file.length - offset));
      checksums.push(asBuffer(blockChecksums(bytes)));
      stage.advance(bytes.length);
      context.signal.throwIfAborted();
    }
    file.append(footer(Buffer.concat(checksums), { ...(names as NameContents), links, outgoing, incoming }));
    file.sync();
  }

  private save(reversed?: AppendFile): void {
    const { context, draft } = this;
    draft.bytes = this.file.sync();
    if (reversed) draft.reversedBytes = reversed.sync();
    DRAFT.set(context.catalog, draft);
    context.checkDisk();
  }
}
