// A place's min_zoom and its turn in the file depend on all others. So a first pass outlines every subject,
// and a second makes the chosen ones whole, in order of rank. Both run on all threads.
import { dirname } from "node:path";
import { deserialize } from "node:v8";
import { itemNumber } from "../../model/qid.js";
import type { PlacesWriter } from "../../places/formats/format.js";
import type { MadePlace, Planned } from "../../places/job-reader.js";
import { Ranking } from "../../places/ranking.js";
import { inOrder } from "../../system/in-order.js";
import { hasNumber, numberSet } from "../../system/number-set.js";
import { WorkerPool } from "../../system/worker-pool.js";
import type { StepContext } from "../../work/context.js";
import type { Counts } from "./loss-guard.js";
import { readQRank } from "./qrank.js";
import type { Answer, Outlines, SerializedPlaces, Setup, Task } from "./worker.js";

/** Fewer subjects are done before a thread has started. */
const FEWEST_FOR_THREADS = 1000;
const OUTLINES_PER_TASK = 1000;
/** With photos, a task's answer has some megabytes. */
const PLACES_PER_TASK = 100;
const TASKS_AHEAD_PER_THREAD = 3;
/** One thread writes, and more than these would only wait for it, with a heap each. */
const MOST_THREADS = 6;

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

type ViewsOf = (id: string) => number | undefined;

function* batchesOf<Thing>(
  count: number,
  size: number,
  thingAt: (index: number) => Thing,
): Generator<Thing[]> {
  for (let first = 0; first < count; first += size) {
    yield Array.from({ length: Math.min(size, count - first) }, (_, offset) => thingAt(first + offset));
  }
}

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
  private readonly threads: number;
  private readonly pool: WorkerPool<Setup, Task, Answer>;

  constructor(
    private readonly context: Context,
    private readonly identities: string[],
    private readonly viewsOf: ViewsOf,
    setup: Setup,
  ) {
    this.given = setup.works.map(() => ({ places: 0, texts: 0, photos: 0 }));
    this.threads = identities.length < FEWEST_FOR_THREADS ? 0 : Math.min(context.threads, MOST_THREADS);
    this.pool = new WorkerPool(new URL("./worker.js", import.meta.url), setup, { threads: this.threads });
  }

  async rank(): Promise<Ranking> {
    const { length } = this.identities;
    const stage = this.context.report.stage("ranking", { total: length, unit: "subjects" });
    const ranking = new Ranking(length);
    const batches = batchesOf(length, OUTLINES_PER_TASK, (subject) => this.named(subject));
    let first = 0;
    for await (const answer of this.answers(batches, (outline) => ({ outline }))) {
      const { ranks, lons, lats, withoutPosition, outside } = answer as Outlines;
      for (const [at, rank] of ranks.entries()) {
        if (!Number.isNaN(rank)) ranking.add(first + at, { rank, lon: lons[at], lat: lats[at] });
      }
      this.tally.without_position += withoutPosition;
      this.tally.outside += outside;
      first += ranks.length;
      stage.set(first);
    }
    return ranking;
  }

  async write(ranking: Ranking, writer: PlacesWriter, folder: string): Promise<void> {
    const { subjects, zooms } = ranking.finish();
    const stage = this.context.report.stage("writing", { total: subjects.length, unit: "places" });
    const plannedAt = (at: number): Planned => ({ ...this.named(subjects[at]), min_zoom: zooms[at] });
    const batches = batchesOf(subjects.length, PLACES_PER_TASK, plannedAt);
    for await (const answer of this.answers(batches, (make) => ({ make }))) {
      for (const made of deserialize(answer as SerializedPlaces) as MadePlace[]) {
        writer.add(made.place);
        this.count(made);
      }
      stage.set(this.tally.places);
      this.context.checkDisk(folder);
    }
  }

  async close(): Promise<void> {
    if (this.threads === 0) await this.pool.run("close");
    await this.pool.close();
  }

  private named(subject: number): Omit<Planned, "min_zoom"> {
    const id = this.identities[subject];
    return { id, views: this.viewsOf(id) };
  }

  private async *answers<Batch>(
    batches: Iterable<Batch>,
    taskOf: (batch: Batch) => Task,
  ): AsyncGenerator<Answer> {
    const width = Math.max(1, this.threads * TASKS_AHEAD_PER_THREAD);
    for await (const answer of inOrder(batches, width, (batch) => this.pool.run(taskOf(batch)))) {
      yield answer;
      await this.context.yield();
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
): Promise<{ tally: Tally; given: Counts[] }> {
  const { identities, qrank, out, ...setup } = job;
  const viewsOf: ViewsOf = qrank === undefined ? () => undefined : await viewsIn(context, qrank, identities);
  const passes = new Passes(context, identities, viewsOf, setup);
  try {
    await passes.write(await passes.rank(), writer, dirname(out));
  } finally {
    await passes.close();
  }
  context.report.stage("indexing", { unit: "places" });
  for await (const _ of writer.finish()) await context.yield();
  return { tally: passes.tally, given: passes.given };
}
