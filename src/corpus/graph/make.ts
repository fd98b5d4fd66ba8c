import { existsSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import type { StepContext } from "../../work/context.js";
import { driveStep } from "../../work/driver.js";
import { earlierResult, type Job } from "../../work/job.js";
import { note } from "../../work/notes.js";
import type { StepOptions } from "../../work/options.js";
import { isUntouched, noteWritten } from "../../work/pin-store.js";
import { finished, type JobView, type Plan, type Step } from "../../work/step.js";
import { buildGraph, DRAFT, type Draft } from "./build.js";
import { finishedScan, type GraphDumpPaths, openTables, stagingPath, type TableScan } from "./dumps.js";
import { withGraph } from "./graph.js";
import { checkFormat, GRAPH_FORMAT, GRAPH_STEP, graphPath } from "./graph-file.js";
import { checkedSdowPath, writeSdow } from "./sdow.js";

export interface MakeGraphOptions extends StepOptions, GraphDumpPaths {
  /** Also write the SQLite database of Six Degrees of Wikipedia to this file. */
  sdow?: string;
}

export interface MakeGraphResult {
  /** Pages of namespace 0 that are not redirects. */
  pages: number;
  /** Redirects that lead to one of them. */
  redirects: number;
  links: number;
  /** Redirects of namespace 0 that lead nowhere, out of it, or in a circle. */
  pruned_redirects: number;
  pagelinks_rows: number;
  /** The graph's file, and its size. */
  out: string;
  bytes: number;
  /** The part of `bytes` that holds the titles and finds them. */
  title_bytes: number;
  sdow?: string;
}

const FORMAT = note<number>(GRAPH_STEP, "format");

const graphStep: Step<MakeGraphOptions, MakeGraphResult> = {
  name: GRAPH_STEP,
  plan,
  removeFiles(work) {
    for (const path of [graphPath(work), stagingPath(work)]) rmSync(path, { recursive: true, force: true });
  },
};

/** Makes the graph of the links between a wiki's articles, for `findPaths` and `listLinks`. */
export function makeGraph(options: MakeGraphOptions): Promise<MakeGraphResult> {
  return driveStep(graphStep, options);
}

async function plan(job: JobView, options: MakeGraphOptions): Promise<Plan<MakeGraphResult>> {
  const { catalog, work } = job;
  const out = resolve(graphPath(work));
  const sdow = options.sdow === undefined ? undefined : checkedSdowPath(options.sdow, work);
  const tables = await openTables(job, options);
  // Somebody has removed the graph, or the files of an unfinished one, so nothing is left to go on from.
  const isRemoved =
    DRAFT.get(catalog) !== undefined && !existsSync(out) && !existsSync(stagingPath(work, "graph"));
  if (tables.changed && !isRemoved) return tables.changed;
  const isUseless = isRemoved || tables.isReplaced;
  if (!isUseless) checkFormat(out, FORMAT.get(catalog) ?? GRAPH_FORMAT);
  const isWritten = existsSync(out) && (!sdow || isUntouched(job, sdow));
  if (!isUseless && earlierResult(job) && isWritten) {
    return finished(await resultOf(job, sdow), (context) => tables.pin(context));
  }

  const run = async (context: StepContext): Promise<MakeGraphResult> => {
    if (isUseless) await context.startOver();
    const dumps = tables.pin(context);
    if (!existsSync(out)) {
      FORMAT.set(context.catalog, GRAPH_FORMAT);
      await buildGraph(context, dumps);
    }
    rmSync(stagingPath(work), { recursive: true, force: true });
    if (sdow && !isUntouched(context, sdow)) {
      await withGraph(work, (graph) => writeSdow(context, graph, sdow));
      noteWritten(context, sdow);
    }
    return resultOf(context, sdow);
  };
  return { state: "to_do", run };
}

function resultOf(job: Job, sdow: string | undefined): Promise<MakeGraphResult> {
  return withGraph(job.work, async (graph) => {
    const { pages, redirects, links, titles, outgoing } = graph.contents;
    const { pruned_redirects } = DRAFT.get(job.catalog) as Draft;
    const { rows } = finishedScan(job, "pagelinks") as TableScan;
    if (links === 0 && rows > 0) {
      job.report.warn("No link joins two articles. Check that all the dumps are of the same wiki.");
    }
    const file = {
      out: resolve(graphPath(job.work)),
      bytes: graph.file.size,
      title_bytes: outgoing[0] - titles,
    };
    return { pages, redirects, links, pruned_redirects, pagelinks_rows: rows, ...file, sdow };
  });
}
