// Answers are bytes and numbers. Objects that waited for their turn would grow old in V8's heaps, which then
// swell by hundreds of megabytes before they are swept.

import { serialize } from "node:v8";
import { stateOf } from "../catalog/place-subjects.js";
import { explained, TryLaterError } from "../system/errors.js";
import { Catalog } from "../work/catalog.js";
import { type Choice, chooser, nonePassed, type Passed } from "./choice.js";
import type { Parts, Slimming } from "./formats/format.js";
import { JobReader, type Planned } from "./job-reader.js";
import { slim } from "./slim.js";

export interface Setup {
  works: string[];
  languages: string[];
  choice: Choice;
  parts: Parts;
  slimming?: Slimming;
  /** Read each task from the job as it then is. One long read would make a running step's log grow. */
  isLive?: boolean;
  /** The `stateOf` each job when its subjects were listed. Every thread must see that same one. */
  states?: string[];
  retagged?: Set<string>[];
}

export type Task = { outline: Omit<Planned, "min_zoom">[] } | { make: Planned[] } | "close";

/** A value for each subject of the task. The rank is NaN for one that does not go in. */
export interface Outlines {
  ranks: Float64Array;
  lons: Float64Array;
  lats: Float64Array;
  passed: Passed;
  withoutPosition: number;
  outside: number;
}

/** A list of `MadePlace`. */
export type SerializedPlaces = Uint8Array;

export type Answer = Outlines | SerializedPlaces;

function outlinesOf(
  reader: JobReader,
  subjects: Omit<Planned, "min_zoom">[],
  isChosen: ReturnType<typeof chooser>,
): Outlines {
  const column = (): Float64Array => new Float64Array(subjects.length).fill(Number.NaN);
  const outlines = {
    ranks: column(),
    lons: column(),
    lats: column(),
    passed: nonePassed(),
    withoutPosition: 0,
    outside: 0,
  };
  for (const [at, { id, views }] of subjects.entries()) {
    const outline = reader.outline(id, views);
    if (outline === undefined) outlines.withoutPosition++;
    if (outline === "outside") outlines.outside++;
    if (!outline || outline === "outside" || !isChosen(outline, outlines.passed)) continue;
    outlines.ranks[at] = outline.rank;
    outlines.lons[at] = outline.lon;
    outlines.lats[at] = outline.lat;
  }
  return outlines;
}

/** Unless `isLive`, each catalog is read as it was at the start, whatever is committed meanwhile. */
export function createWorker({
  works,
  languages,
  choice,
  parts,
  slimming,
  isLive,
  states,
  retagged,
}: Setup): (task: Task) => Promise<Answer> {
  const catalogs = works.map((work) => Catalog.openForReading(work));
  for (const catalog of catalogs) catalog.begin();
  // The first read of each catalog fixes this thread's view of it.
  const changed = catalogs.find((catalog, at) => states && stateOf(catalog) !== states[at]);
  const reader = new JobReader(catalogs, languages, retagged);
  const isChosen = chooser(choice);
  return async (task) => {
    try {
      if (task === "close") {
        for (const catalog of catalogs) catalog.close();
        return serialize([]);
      }
      if (changed) {
        const remedy = "Export again when no step is running there";
        throw new TryLaterError("locked", `${changed.work} has changed during the export. ${remedy}.`);
      }
      for (const catalog of isLive ? catalogs : []) {
        catalog.rollback();
        catalog.begin();
      }
      if ("outline" in task) return outlinesOf(reader, task.outline, isChosen);
      const made = task.make.flatMap((planned) => reader.place(planned, parts) ?? []);
      if (slimming) await Promise.all(made.map(({ place }) => slim(place, slimming)));
      return serialize(made);
    } catch (error) {
      throw explained(error, works.join(" or "));
    }
  };
}
