// A place's min_zoom and its turn in the file depend on all others. So a first pass outlines every subject,
// and a second makes the chosen ones whole, in order of rank. Both run on all threads.
import { dirname } from "node:path";
import { deserialize } from "node:v8";
import { itemNumber } from "../../model/qid.js";
import { nonePassed, type Passed } from "../../places/choice.js";
import type { PlacesWriter } from "../../places/formats/format.js";
import { batchesOf, JobPool, type ViewsOf } from "../../places/job-pool.js";
import type { MadePlace, Planned } from "../../places/job-reader.js";
import type { SerializedPlaces, Setup } from "../../places/job-worker.js";
import type { Ranking } from "../../places/ranking.js";
import { hasNumber, numberSet } from "../../system/number-set.js";
import type { StepContext } from "../../work/context.js";
import type { Counts } from "./loss-guard.js";
import { readQRank } from "./qrank.js";

/** With photos, a task's answer has some megabytes. */
const PLACES_PER_TASK = 100;

export interface Tally {
  places: number;
  /** The places that have an article. */
  with_text: number;
  with_photo: number;
  /** Photos that cannot be credited. */
  photos_left_out: number;
  /** Subjects that are no place for that reason. */
  without_position: number;
  /** Areas of which the extract holds only an edge, such as the neighbouring countries. */
  outside: number;
}

export interface Assignment extends Setup {
  /** In the order in which equal ranks go into the file. */
  identities: string[];
  qrank?: string;
  out: string;
}

/** What writing needs of a step's context. */
type Context = Pick<StepContext, "threads" | "report" | "signal" | "yield" | "checkDisk">;

async function viewsIn(context: Context, path: string, identities: string[]): Promise<ViewsOf> {
  const wanted = numberSet(identities.flatMap((id) => itemNumber(id) ?? []));
  const stage = context.report.stage("reading QRank", { unit: "rows" });
  const onRows = (rows: number): void => {
    context.signal.throwIfAborted();
    stage.set(rows);
  };
  const views = await readQRank(path, (item) => hasNumber(wanted, item), onRows);
  return (id) => views.get(itemNumber(id) ?? 0) ?? 0;
}

class Passes {
  readonly tally: Tally = {
    places: 0,
    with_text: 0,
    with_photo: 0,
    photos_left_out: 0,
    without_position: 0,
    outside: 0,
  };
  /** By each job. */
  readonly given: Counts[];
  private readonly leftOut = new Set<string>();
  passed = nonePassed();

  constructor(
    private readonly context: Context,
    private readonly pool: JobPool,
    works: string[],
  ) {
    this.given = works.map(() => ({ places: 0, texts: 0, photos: 0 }));
  }

  async rank(): Promise<Ranking> {
    const { ranking, passed, withoutPosition, outside } = await this.pool.rank("ranking");
    Object.assign(this.tally, { without_position: withoutPosition, outside });
    this.passed = passed;
    return ranking;
  }

  async write(ranking: Ranking, writer: PlacesWriter, folder: string): Promise<void> {
    const { subjects, zooms } = ranking.finish();
    const stage = this.context.report.stage("writing", { total: subjects.length, unit: "places" });
    const plannedAt = (at: number): Planned => ({ ...this.pool.named(subjects[at]), min_zoom: zooms[at] });
    const batches = batchesOf(subjects.length, PLACES_PER_TASK, plannedAt);
    for await (const answer of this.pool.answers(batches, (make) => ({ make }))) {
      for (const made of deserialize(answer as SerializedPlaces) as MadePlace[]) {
        writer.add(made.place);
        this.count(made);
      }
      stage.set(this.tally.places);
      this.context.checkDisk(folder);
    }
  }

  private count({ place, unusable, shares }: MadePlace): void {
    const { tally, leftOut } = this;
    tally.places++;
    if (place.texts.some((text) => text.url)) tally.with_text++;
    if (place.photo) tally.with_photo++;
    for (const { job, texts, photos } of shares) {
      this.given[job].places++;
      this.given[job].texts += texts;
      this.given[job].photos += photos;
    }
    for (const { file, reason } of unusable) {
      if (!leftOut.has(file)) this.context.report.detail(`Left out ${file} of ${place.id}: ${reason}.`);
      tally.photos_left_out = leftOut.add(file).size;
    }
  }
}

export async function writePlaces(
  context: Context,
  job: Assignment,
  writer: PlacesWriter,
): Promise<{ tally: Tally; given: Counts[]; passed: Passed }> {
  const { identities, qrank, out, ...setup } = job;
  const viewsOf: ViewsOf = qrank === undefined ? () => undefined : await viewsIn(context, qrank, identities);
  const pool = new JobPool(context, identities, setup, viewsOf);
  const passes = new Passes(context, pool, setup.works);
  try {
    await passes.write(await passes.rank(), writer, dirname(out));
  } finally {
    await pool.close();
  }
  context.report.stage("indexing", { unit: "places" });
  for await (const _ of writer.finish()) await context.yield();
  return { tally: passes.tally, given: passes.given, passed: passes.passed };
}
