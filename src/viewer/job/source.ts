import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { lastObjectId } from "../../catalog/browsing.js";
import { waitingFor } from "../../inspect/why/stages.js";
import { commandOn } from "../../inspect/work.js";
import { InputError } from "../../system/errors.js";
import { shellWord } from "../../system/shell.js";
import { Catalog, readCatalog } from "../../work/catalog.js";
import { holderOf } from "../../work/lock.js";
import { getStep, STEP_NAMES } from "../../work/steps.js";
import type { Atlas } from "../atlas.js";
import type { CardFiles } from "../card.js";
import type { Route, Source, SourceOverview } from "../source.js";
import { cardInJob } from "./card.js";
import { FindingList } from "./finding-list.js";
import { PlaceIndex } from "./place-index.js";
import { jobRoutes } from "./routes.js";

/** A work directory. Each answer is a short read of its own, so that a running step can keep its log short. */
export class JobSource implements Source {
  readonly routes: Map<string, Route>;
  private readonly index: PlaceIndex;
  private readonly findings: FindingList;

  private constructor(private readonly work: string) {
    this.index = new PlaceIndex(work);
    this.findings = new FindingList(work);
    this.routes = jobRoutes(work, this.findings);
  }

  /** A catalog that is yet to come is awaited by the page; one that cannot be read is refused now. */
  static async open(work: string): Promise<JobSource> {
    if (!statSync(work).isDirectory()) {
      const forFile = `or view a places file with: wiki view ${shellWord(work)}`;
      throw new InputError(`${work} is a file. Give --work the work directory, ${forFile}`);
    }
    // SQLite would now take such a path for a URI.
    const source = new JobSource(work.startsWith("file:") ? resolve(work) : work);
    if (Catalog.isReadableIn(work)) await source.overview();
    return source;
  }

  get atlas(): Atlas | undefined {
    return this.index.atlas;
  }

  overview(): Promise<SourceOverview> {
    return readCatalog(this.work, (catalog) => {
      this.index.follow(catalog);
      const { notice, version } = statusOf(catalog);
      const { failure, progress } = this.index;
      return {
        title: basename(resolve(this.work)),
        is_job: true,
        notice: failure ? `The index of places could not be made. ${failure.message}` : notice,
        progress,
        job_version: version,
      };
    });
  }

  card(id: string, language: string): Promise<CardFiles> {
    return readCatalog(this.work, (catalog) => cardInJob(catalog, this.atlas, id, language));
  }

  async close(): Promise<void> {
    await Promise.all([this.index.close(), this.findings.close()]);
  }
}

/** `version` changes when the steps or the shards may have. `notice` says why the page may lack something. */
function statusOf(catalog: Catalog): { version: string; notice?: string } {
  const holder = holderOf(catalog.work);
  const running = STEP_NAMES.find((name) => name === holder?.step);
  const records = STEP_NAMES.map((name) => getStep(catalog, name));
  const ends = records.map((record) => record?.done && record.updated_at);
  const version = JSON.stringify([lastObjectId(catalog), running, ends]);
  if (running)
    return { version, notice: `The ${running} step is running. This page shows what it has saved so far.` };
  const open = STEP_NAMES.find((name, at) => (records[at] || name === "import") && waitingFor(catalog, name));
  if (!open) return { version };
  const remedy = `This page lacks what it will find. Run: ${commandOn(catalog.work, open)}`;
  return { version, notice: `${waitingFor(catalog, open)?.note} ${remedy}` };
}
