import { DAY_MS, isAhead } from "../system/clock.js";
import type { Job } from "./job.js";
import { getStep } from "./steps.js";
import { RESUMABLE_MS, unfinishedUpdate } from "./updates.js";

const DEFAULT_DAYS = 30;

/** Which answers hold in one call. Times are in milliseconds since 1970. */
export class Freshness {
  /** An answer that was last checked before this is old. */
  readonly since: number;

  constructor(job: Job, options: { maxAge?: number }) {
    const { maxAge = DEFAULT_DAYS } = options;
    const now = Date.now();
    // `status` repeats the last call's options, and with 0 would call a step out of date as soon as it ends.
    const days = job.isGlance ? Math.max(maxAge, 1) : maxAge;
    const record = getStep(job.catalog, job.step);
    const begunAt = record && !record.done ? Date.parse(record.started_at) : now;
    const since = Math.max(0, Math.min(now - days * DAY_MS, Math.max(begunAt, now - RESUMABLE_MS)));
    const update = unfinishedUpdate(job.catalog);
    this.since = update ? Math.max(update.since, options.maxAge === undefined ? 0 : since) : since;
  }

  holds(checkedAt: number): boolean {
    return checkedAt >= this.since && !isAhead(checkedAt);
  }
}
