import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { changeCount } from "../../catalog/facts.js";
import { FORMAT_VERSION } from "../../places/formats/format.js";
import { openGeoPackage } from "../../places/formats/geopackage.js";
import { aboutJobs, defaultLanguages, identitiesIn } from "../../places/job-about.js";
import { writePlaces } from "../../steps/export/write.js";
import { explained, messageOf, WikiError } from "../../system/errors.js";
import { closing, replaceFile } from "../../system/files.js";
import { Reporter } from "../../system/progress.js";
import { isWritable, openDatabase } from "../../system/sqlite.js";
import { VERSION } from "../../system/version.js";
import { type Catalog, readCatalog } from "../../work/catalog.js";
import { holderOf } from "../../work/lock.js";
import { getStep, SOURCE_STEPS } from "../../work/steps.js";
import { Atlas } from "../atlas.js";

// A job's index is a places file without texts and photos, made by the export's own passes.

const INDEX_FILE = "view.index";
const INDEX_VERSION = 1;

/** Where each stage begins and how long it is, as shares of the whole time. */
const STAGES: Record<string, [number, number]> = {
  ranking: [0, 0.25],
  writing: [0.25, 0.65],
  indexing: [0.9, 0],
};

/** All that an index or the findings depend on. The commons step outdates neither. */
export function basisOf(catalog: Catalog): string {
  const steps = SOURCE_STEPS.map((name) => getStep(catalog, name));
  const times = steps.map((step) => [step?.started_at, step?.updated_at, step?.done]);
  const job = [times, changeCount(catalog, "details"), defaultLanguages([catalog])];
  return JSON.stringify([INDEX_VERSION, VERSION, FORMAT_VERSION, job]);
}

export function isChanging(work: string): boolean {
  const running = holderOf(work)?.step;
  return SOURCE_STEPS.some((step) => step === running);
}

function basisIn({ file }: Atlas): string | undefined {
  return file.all<{ value: string }>("SELECT value FROM about WHERE key = 'basis'")[0]?.value;
}

/** It takes no lock, and leaves a core to the page and to a running step. `onShare` gets from 0 to 1. */
async function writeIndex(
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
    closing(openDatabase(partial, "write"), (database) =>
      database.prepare("INSERT INTO about (key, value) VALUES ('basis', ?)").run(basis),
    );
  }
  await replaceFile(path, write);
}

/** Keeps the index of a job's places current. One that a step outdates serves on until the next is made. */
export class PlaceIndex {
  atlas: Atlas | undefined;
  /** From 0 to 1, while one is being made. */
  progress?: number;
  /** Why the last one could not be made. It is tried again when the job has changed. */
  failure?: { basis: string; message: string };
  private making?: Promise<void>;
  private temporaryFolder?: string;
  private readonly stop = new AbortController();

  constructor(private readonly work: string) {}

  follow(catalog: Catalog): void {
    // Until import ends, the catalog lacks the indexes that lead from a subject to its objects. The places of
    // an earlier import could not be opened.
    if (!getStep(catalog, "import")?.done) {
      this.serve(undefined);
      return;
    }
    const basis = basisOf(catalog);
    const isCurrent = this.atlas !== undefined && basisIn(this.atlas) === basis;
    if (this.making || isCurrent || this.failure?.basis === basis || this.takeStored(basis)) return;
    if (this.atlas && isChanging(this.work)) return;
    this.failure = undefined;
    this.progress = 0;
    this.making = this.make()
      .catch((error) => {
        this.failure = { basis, message: messageOf(explained(error, this.work)) };
      })
      .finally(() => {
        this.making = this.progress = undefined;
      });
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.making;
    this.atlas?.close();
    if (this.temporaryFolder) rmSync(this.temporaryFolder, { recursive: true, force: true });
  }

  private async make(): Promise<void> {
    if (!isWritable(this.work)) this.temporaryFolder ??= mkdtempSync(join(tmpdir(), "wiki-view-"));
    const path = join(this.temporaryFolder ?? this.work, INDEX_FILE);
    await writeIndex(this.work, path, this.stop.signal, (share) => {
      this.progress = share;
    });
    this.serve(new Atlas(path));
  }

  private serve(atlas: Atlas | undefined): void {
    this.atlas?.close();
    this.atlas = atlas;
  }

  /** That of an earlier viewer, or of one beside this. False if it is absent, outdated or damaged. */
  private takeStored(basis: string): boolean {
    try {
      const stored = new Atlas(join(this.work, INDEX_FILE));
      const isCurrent = basisIn(stored) === basis;
      if (isCurrent) this.serve(stored);
      else stored.close();
      return isCurrent;
    } catch (error) {
      if (error instanceof WikiError) return false;
      throw error;
    }
  }
}
