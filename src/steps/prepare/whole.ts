import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UncuttableError } from "../../dumps/cuts.js";
import { openWholeDump } from "../../dumps/open.js";
import { readSqlTable } from "../../dumps/sql-table.js";
import { checkNamed } from "../../inputs/file-identity.js";
import { type InputFile, type Inputs, requiredInput } from "../../inputs/inputs-file.js";
import { PAGE_TABLE, REDIRECT_TABLE } from "../../sources/wikidata/redirect-reader.js";
import { WikidataDumps, type WikidataRole } from "../../sources/wikidata/wikidata-dumps.js";
import type { ProgressEvent } from "../../system/progress.js";
import { driveStep } from "../../work/driver.js";
import type { StepOptions } from "../../work/options.js";
import { InputComparison } from "../../work/pinned-inputs.js";
import type { Step } from "../../work/step.js";
import { joinIndex, survey } from "./join.js";
import type { Reading } from "./part.js";
import type { Preparation } from "./preparation.js";

/** Leaves the index and the redirects in the cache. */
export async function prepareWhole(
  preparation: Preparation,
  inputs: Inputs,
  onProgress?: (event: ProgressEvent) => void,
): Promise<Reading> {
  const { dump, report } = preparation;
  const tables = {
    wikidata_redirects: requiredInput(inputs, "wikidata_redirects"),
    wikidata_pages: requiredInput(inputs, "wikidata_pages"),
  };
  // A wrong file shows now, and not after hours.
  await checkNamed(tables.wikidata_redirects, async (path) =>
    readSqlTable(await openWholeDump(path), REDIRECT_TABLE),
  );
  await checkNamed(tables.wikidata_pages, async (path) =>
    readSqlTable(await openWholeDump(path), PAGE_TABLE),
  );

  const surveyed = await survey(preparation);
  const joined = await joinIndex(preparation, surveyed).catch((error: unknown) => {
    if (!(error instanceof UncuttableError)) throw error;
    report.info(`${dump.path} cannot be split, so it is read in one pass, which cannot be resumed`);
  });
  const files = { ...tables, wikidata: { path: dump.path, sha256: surveyed.digest } };
  await inScratchJob(sideFilesStep(preparation, files, !joined), preparation, onProgress);
  return joined ?? { scanned_bytes: dump.size, reused_bytes: 0 };
}

/** Makes side files as import does, and gives them to the cache. */
function sideFilesStep(
  { cache, needs }: Preparation,
  files: Record<WikidataRole, InputFile>,
  withIndex: boolean,
): Step<StepOptions, void> {
  return {
    name: "prepare",
    async plan(job) {
      const comparison = await InputComparison.of(job, files, cache);
      return (
        comparison.changed ?? {
          state: "to_do",
          async run(context) {
            const dumps = WikidataDumps.ofImport(context, comparison.pin(context), cache);
            await dumps.redirects();
            if (withIndex) await dumps.withItems(async () => {}, needs);
            await dumps.share();
          },
        }
      );
    },
  };
}

/** On this host's own disk: a catalog needs locks, which the cache's file system may lack. */
async function inScratchJob(
  step: Step<StepOptions, void>,
  { threads, decompressor, signal }: Preparation,
  onProgress?: (event: ProgressEvent) => void,
): Promise<void> {
  const work = await mkdtemp(join(tmpdir(), "wiki-prepare-"));
  try {
    await driveStep(step, { work, threads, decompressor, signal, onProgress, reserve: 0 });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
