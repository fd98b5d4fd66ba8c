import { rename, rm } from "node:fs/promises";
import { AppendFile } from "../../system/append-file.js";
import { asBuffer } from "../../system/bytes.js";
import { readRange, syncPath } from "../../system/files.js";
import { inOrder } from "../../system/in-order.js";
import { WorkerPool } from "../../system/worker-pool.js";
import type { StepContext } from "../../work/context.js";
import { note } from "../../work/notes.js";
import { type Articles, readArticles, readLinkEnds } from "./articles.js";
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
import { inSlices, NONE } from "./id-map.js";
import { copyTitle, isRedirect, LONGEST_TITLE, numberOf, slotCount } from "./page-table.js";
import { type BucketPlaces, bucketBitsFor, placesInRuns } from "./runs.js";
import type { SortedBucket, SortSetup } from "./sort-worker.js";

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

const NEWLINE = 0x0a;

/** Appends the titles, the table of names and the hash table that finds a name by its title. */
async function writeNames(context: StepContext, file: AppendFile, articles: Articles): Promise<NameContents> {
  const { pages, articleOfRow } = articles;
  const rowOfName = namesOf(articles);
  const stage = context.report.stage("writing the titles", { total: rowOfName.length, unit: "titles" });
  const names = new Uint32Array(3 * rowOfName.length + 1);
  const slots = new Uint32Array(slotCount(rowOfName.length));
  const titles = file.length;
  await inSlices(context, rowOfName.length, (from, to) => {
    const text = Buffer.allocUnsafe((to - from) * (LONGEST_TITLE + 1));
    let length = 0;
    for (let name = from; name < to; name++) {
      const row = rowOfName[name];
      names[3 * name] = file.length - titles + length;
      names[3 * name + 1] = numberOf(pages, row, "id");
      names[3 * name + 2] = articleOfRow[row];
      length = copyTitle(pages, row, text, length);
      text[length++] = NEWLINE;
      let slot = numberOf(pages, row, "looseHash") & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = name + 1;
    }
    file.append(text.subarray(0, length));
    stage.set(to);
  });
  names[names.length - 1] = file.length - titles;
  file.append(Buffer.alloc((4 - (file.length % 4)) % 4));
  const append = async (numbers: Uint32Array): Promise<number> => {
    const offset = file.length;
    await inSlices(context, numbers.length, (from, to) => file.append(asBuffer(numbers.subarray(from, to))));
    return offset;
  };
  const counts = {
    pages: articles.count,
    redirects: rowOfName.length - articles.count,
    lookup_slots: slots.length,
  };
  return { ...counts, titles, names: await append(names), lookup: await append(slots) };
}

/** The rows of the articles, then those of the redirects that lead to one. */
function namesOf({ count, pages, articleOfRow }: Articles): Uint32Array {
  const rows = new Uint32Array(articleOfRow.length);
  let names = count;
  for (let row = 0; row < articleOfRow.length; row++) {
    if (articleOfRow[row] !== NONE) rows[isRedirect(pages, row) ? names++ : articleOfRow[row]] = row;
  }
  return rows.subarray(0, names);
}
