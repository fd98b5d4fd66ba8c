// What a job remembers of its updates. The code that carries one out is in src/steps/continuing.ts.
import { DAY_MS } from "../system/clock.js";
import type { Catalog } from "./catalog.js";
import { type Note, note } from "./notes.js";
import { getStep } from "./steps.js";

/** For how long a stopped step or update keeps what it has got, however short --max-age is. */
export const RESUMABLE_MS = 7 * DAY_MS;

/** A text is an article in one language. */
export type Counts = Record<"places" | "texts" | "photos", number>;

/** Times are in milliseconds since 1970. */
export interface Update {
  startedAt: number;
  /** An answer that was last checked before this is checked again, whichever command continues the update. */
  since: number;
  /** What the job had when the update began. Absent if it had nothing. */
  before?: Counts & { date?: string };
  /** The job's own downloads at that time, as inputs.json names them. */
  downloads: string[];
  endedAt?: number;
  /** The text of job.json at its end. */
  settings?: string;
  /** Why the last call of `update` stopped. */
  error?: string;
}

export const LAST_UPDATE = note<Update>("job", "update");

export function unfinishedUpdate(catalog: Catalog): Update | undefined {
  const update = LAST_UPDATE.get(catalog);
  return update?.endedAt === undefined ? update : undefined;
}

/** Whether `update` goes on with this one. After a long stop, the files that it took are out of date. */
export function isContinued(update?: Update): boolean {
  return update !== undefined && update.endedAt === undefined && Date.now() - update.startedAt < RESUMABLE_MS;
}

/** Set while a restart with newer files is asked for and has dropped nothing yet. It goes with the drop. */
export function restartDue(command: "run" | "fetch"): Note<true> {
  return note(command === "run" ? "subjects" : "fetch", "restart due");
}

/** Whether an update has dropped what the job had, and has not yet got all of it again. */
export function isHalfBuilt(catalog: Catalog): boolean {
  return !!unfinishedUpdate(catalog) && !restartDue("run").get(catalog) && !getStep(catalog, "shards")?.done;
}
