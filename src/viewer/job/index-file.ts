// A job's index is a places file without texts and photos, made by the export's own passes.

import { readdirSync, rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { changeCount } from "../../catalog/facts.js";
import { FORMAT_VERSION } from "../../places/formats/format.js";
import { openGeoPackage } from "../../places/formats/geopackage.js";
import { aboutJobs, defaultLanguages, identitiesIn } from "../../places/job-about.js";
import { writePlaces } from "../../steps/export/write.js";
import { PARTIAL_SUFFIX, replaceFile } from "../../system/files.js";
import { Reporter } from "../../system/progress.js";
import { openDatabase } from "../../system/sqlite.js";
import { VERSION } from "../../system/version.js";
import { type Catalog, readCatalog } from "../../work/catalog.js";
import { getStep } from "../../work/steps.js";
import type { Atlas } from "../atlas.js";

export const INDEX_FILE = "view.index";
const INDEX_VERSION = 1;
/** A partial file that has lain so long is that of a viewer that was killed. */
const ABANDONED_MS = 3_600_000;
/** Where each stage begins and how long it is, as shares of the whole time. */
const STAGES: Record<string, [number, number]> = {
  ranking: [0, 0.25],
  writing: [0.25, 0.65],
  indexing: [0.9, 0],
};

/** All that an index depends on. Photos are not in it, so the commons step does not outdate it. */
export function basisOf(catalog: Catalog): string {
  const steps = ["subjects", "import", "articles"].map((name) => getStep(catalog, name));
  const times = steps.map((step) => [step?.started_at, step?.updated_at, step?.done]);
  const job = [times, changeCount(catalog, "details"), defaultLanguages([catalog])];
  return JSON.stringify([INDEX_VERSION, VERSION, FORMAT_VERSION, job]);
}

export function basisIn({ file }: Atlas): string | undefined {
  return file.all<{ value: string }>("SELECT value FROM about WHERE key = 'basis'")[0]?.value;
}

function removeAbandoned(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.`) || !name.endsWith(PARTIAL_SUFFIX)) continue;
    const partial = join(dirname(path), name);
    const written = statSync(partial, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > ABANDONED_MS) rmSync(partial, { force: true });
  }
}

/** It takes no lock, and leaves a core to the page and to a running step. `onShare` gets from 0 to 1. */
export async function writeIndex(
  work: string,
  path: string,
  signal: AbortSignal,
  onShare: (share: number) => void,
): Promise<void> {
  const yieldNow = async (): Promise<void> => {
    await setImmediate();
    signal.throwIfAborted();
  };
  const report = new Reporter("view", (event) => {
    if (event.event !== "progress") return;
    const [start, length] = STAGES[event.stage];
    onShare(start + (length * event.done) / (event.total || 1));
  });
  const context = {
    threads: Math.max(1, availableParallelism() - 1),
    report,
    signal,
    yield: yieldNow,
    checkDisk() {},
  };
  await yieldNow();
  const { basis, about, identities } = await readCatalog(work, (catalog) => ({
    basis: basisOf(catalog),
    about: aboutJobs([catalog], defaultLanguages([catalog])),
    identities: identitiesIn([catalog]),
  }));
  const parts = { articles: false, names: true, photo: false };
  const setup = { works: [work], languages: about.languages, choice: {}, parts, isLive: true };

  async function write(partial: string): Promise<void> {
    const writer = openGeoPackage(partial, about);
    await writePlaces(context, { ...setup, identities, out: path }, writer).finally(() => writer.close());
    const database = openDatabase(partial, "write");
    try {
      database.prepare("INSERT INTO about (key, value) VALUES ('basis', ?)").run(basis);
    } finally {
      database.close();
    }
  }
  removeAbandoned(path);
  await replaceFile(path, write, { partial: `${path}.${process.pid}${PARTIAL_SUFFIX}` });
}
