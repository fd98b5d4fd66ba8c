// One line about each of many jobs, for `status` and `update`.
import { countHoldings, dateOfJob } from "../catalog/holdings.js";
import { explained, WikiError } from "../system/errors.js";
import type { Catalog } from "../work/catalog.js";
import { LAST_UPDATE, restartDue } from "../work/updates.js";
import { readStatus } from "./status.js";
import { readIfBegun } from "./work.js";

export interface JobSummary {
  work: string;
  state: "not_started" | "running" | "updating" | "unfinished" | "finished" | "unreadable";
  /** That of its oldest source. */
  date?: string;
  /** While a job is updating, the date and the counts are those of its old outputs. */
  places: number;
  texts: number;
  photos: number;
  /** Since the last update began. Absent if there was nothing before it, or it has not ended. */
  change?: { places: number; texts: number; photos: number };
  failures: number;
  updating_since?: string;
  /** When its last update ended. */
  updated_at?: string;
  /** Why it cannot be read, or its update stopped. */
  error?: string;
}

/** As much of a job's status as its summary needs. */
interface Standing {
  steps: { state: string; failures: number }[];
  holder: object | null;
}

const NOTHING = { places: 0, texts: 0, photos: 0 };

export async function summarizeJob(work: string, known?: Standing): Promise<JobSummary> {
  try {
    const { steps, holder } = known ?? (await readStatus(work));
    const holdings = (await readIfBegun(work, holdingsOf)) ?? NOTHING;
    const all = (...states: string[]): boolean => steps.every(({ state }) => states.includes(state));
    let state: JobSummary["state"] = all("finished", "skipped") ? "finished" : "unfinished";
    if (await readIfBegun(work, (catalog) => restartDue("run").get(catalog))) state = "unfinished";
    if (all("not_started", "skipped")) state = "not_started";
    if ("updating_since" in holdings) state = "updating";
    if (holder) state = "running";
    return { work, state, ...holdings, failures: steps.reduce((sum, step) => sum + step.failures, 0) };
  } catch (cause) {
    const error = explained(cause, work);
    if (!(error instanceof WikiError)) throw error;
    return { work, state: "unreadable", ...NOTHING, failures: 0, error: error.message };
  }
}

function holdingsOf(catalog: Catalog): Omit<JobSummary, "work" | "state" | "failures"> {
  const update = LAST_UPDATE.get(catalog);
  const timeOf = (time: number): string => new Date(time).toISOString();
  if (update && update.endedAt === undefined) {
    return { ...(update.before ?? NOTHING), updating_since: timeOf(update.startedAt), error: update.error };
  }
  const now = countHoldings(catalog);
  const { before, endedAt } = update ?? {};
  return {
    date: dateOfJob(catalog),
    ...now,
    change: before && {
      places: now.places - before.places,
      texts: now.texts - before.texts,
      photos: now.photos - before.photos,
    },
    updated_at: endedAt === undefined ? undefined : timeOf(endedAt),
  };
}
