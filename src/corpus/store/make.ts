import { existsSync, rmSync, statSync } from "node:fs";
import { PAGE_DELIMITER } from "../../dumps/xml-pages.js";
import { checkXmlEnded, type SiteInfo } from "../../dumps/xml-site.js";
import { asBuffer, uint32sOf } from "../../system/bytes.js";
import { savedScan } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import { driveStep } from "../../work/driver.js";
import type { DumpArgument } from "../../work/dump-arguments.js";
import { countFailures } from "../../work/failures.js";
import { earlierResult, type Job } from "../../work/job.js";
import type { StepOptions } from "../../work/options.js";
import { resumeScan } from "../../work/resumable-scan.js";
import { finished, type Step } from "../../work/step.js";
import { forgetStep } from "../../work/steps.js";
import { type Dated, noteChange } from "../dump-age.js";
import { type NamespaceOptions, planNamespaces } from "../pages/namespace-choice.js";
import type { PageBatch } from "../pages/page-reader.js";
import { openParts, partStage, putPageFailure } from "../pages/scan-pages.js";
import { Block } from "./block.js";
import {
  damagedStore,
  type Extent,
  INDEX_STEP,
  indexFolder,
  type Origin,
  readManifest,
  STORE_STEP,
  storePaths,
} from "./layout.js";
import { requireManifest } from "./store.js";
import { EMPTY, StoreWriter } from "./writer.js";

export interface MakeStoreOptions extends StepOptions, NamespaceOptions {
  /** The parts of one XML dump. */
  dumps: string[];
}

export interface MakeStoreResult {
  /** The pages in the store. */
  pages: number;
  /** The pages that could not be stored. Each has a failure row. */
  failures: number;
  blocks: number;
  /** The size of the store's files. */
  bytes: number;
}

/** The extent and the count cover this part and those before it. */
interface PartState extends Dated {
  extent: Extent;
  failed: number;
  hasEnded?: boolean;
}

const storeStep: Step<MakeStoreOptions, MakeStoreResult> = {
  name: STORE_STEP,
  async plan(job, options) {
    const { work } = job;
    const parts = await openParts(job, options.dumps);
    const [site] = Object.values(parts.headers);
    const { chosen, changed, pin } = planNamespaces(job, options, site);
    const isRemoved = !existsSync(storePaths(work).folder);
    if (parts.changed && !isRemoved) return parts.changed;
    const isUseless = isRemoved || parts.isReplaced;
    if (changed && !isUseless) return changed;
    if (!isUseless && earlierResult(job) && readManifest(work)?.complete) {
      return finished(resultOf(job), parts.pin);
    }
    const run = async (context: StepContext): Promise<MakeStoreResult> => {
      if (isUseless) await context.startOver();
      pin(context);
      const pinned = Object.values(parts.pin(context));
      if (readManifest(work)?.complete) rmSync(storePaths(work).titleLog, { force: true });
      else await storeParts(context, pinned, { site, namespaces: chosen === "all" ? undefined : chosen });
      return resultOf(context);
    };
    return { state: "to_do", run };
  },
  drop: (catalog) => forgetStep(catalog, INDEX_STEP),
  removeFiles(work) {
    const { manifest, folder } = storePaths(work);
    for (const path of [indexFolder(work), manifest, folder]) rmSync(path, { recursive: true, force: true });
  },
};

/** Stores the title and the newest text of every page. */
export function makeStore(options: MakeStoreOptions): Promise<MakeStoreResult> {
  return driveStep(storeStep, options);
}

function resultOf({ catalog, work }: Job): MakeStoreResult {
  const { pages, blocks } = requireManifest(work);
  const paths = storePaths(work);
  const bytes = [paths.manifest, paths.pages, paths.blocks, paths.titles].reduce(
    (sum, path) => sum + sizeOf(path),
    0,
  );
  return { pages, failures: countFailures(catalog, STORE_STEP), blocks, bytes };
}

function sizeOf(path: string): number {
  if (!existsSync(path)) throw damagedStore(path, "the file is gone");
  return statSync(path).size;
}

async function storeParts(
  context: StepContext,
  parts: DumpArgument<SiteInfo>[],
  origin: Origin,
): Promise<void> {
  const { catalog, work, threads, report, signal } = context;
  const saved = parts.map(({ input }) =>
    savedScan<PartState>(catalog, { step: STORE_STEP, role: input.role }),
  );
  let state = saved.findLast((scan) => scan !== undefined)?.state ?? {
    extent: EMPTY,
    failed: 0,
    lastChange: "",
  };
  const writer = await StoreWriter.open(work, origin, threads, state.extent);
  try {
    for (const [index, part] of parts.entries()) {
      if (saved[index]?.done) continue;
      const initial = { extent: state.extent, failed: state.failed, lastChange: state.lastChange };
      state = await storePart(context, writer, part, initial, partStage(index, parts.length));
    }
    const stage = report.stage("sorting the titles", { total: state.extent.pages, unit: "pages" });
    await writer.finish((count) => {
      signal.throwIfAborted();
      stage.set(count);
    });
  } finally {
    await writer.close();
  }
}

function storePart(
  context: StepContext,
  writer: StoreWriter,
  { dump, input, header }: DumpArgument<SiteInfo>,
  initial: PartState,
  stage: string,
): Promise<PartState> {
  return resumeScan<Origin, PageBatch, PartState>(context, {
    ...{ input, dump, stage, initial },
    reader: new URL("./reader.js", import.meta.url),
    params: { ...writer.origin, site: header },
    delimiter: PAGE_DELIMITER,
    async accept({ bytes, failures, hasEnded, lastChange }, { state }) {
      await writer.add(new Block(asBuffer(bytes.entries)).entries(), uint32sOf(bytes.hashes));
      for (const failure of failures) putPageFailure(context, failure, ++state.failed);
      state.hasEnded = hasEnded ?? state.hasEnded;
      noteChange(state, lastChange);
    },
    async flush({ state }) {
      state.extent = await writer.commit();
    },
    finish: ({ state }) => checkXmlEnded(dump, state.hasEnded),
  });
}
