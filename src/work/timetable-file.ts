import { mkdirSync, readFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { z } from "zod";
import { codeOf, isSqliteDamage } from "../system/errors.js";

const PACE_FOLDER = "pace-v1";
/** The lock is held for a fraction of a millisecond. Whoever holds it this long has been suspended. */
const LOCK_PATIENCE_MS = 2000;

const spanSchema = z.object({ until: z.number(), ms: z.number() });
const stateSchema = z.object({
  /** No request starts before its end. Absent where nothing is known of the last request. */
  gap: spanSchema.optional(),
  /** The same for each host that has a pace of its own. */
  lanes: z.record(z.string(), spanSchema).default({}),
  backoffs: z.record(z.string(), spanSchema),
  /** The clients that want to ask. The first has the turn. Each stays only while it renews its lease. */
  queue: z.array(spanSchema.extend({ client: z.string() })),
});

/** A wait: its end in milliseconds since 1970, and its whole length. */
export type Span = z.infer<typeof spanSchema>;
export type TimetableState = z.infer<typeof stateSchema>;

/** The small file through which the jobs of one cache keep one pace. A damaged one counts as new. */
export class TimetableFile {
  private readonly statePath: string;
  private readonly lockPath: string;
  private lock?: Database.Database;
  /** A suspended job holds the lock. Until that is free again, updates go ahead without it, and at once. */
  private isLockStuck = false;

  constructor(cacheFolder: string) {
    this.statePath = join(cacheFolder, PACE_FOLDER, "timetable.json");
    this.lockPath = join(cacheFolder, PACE_FOLDER, "lock");
  }

  /** Lets `change` see and alter the state, with no other process in between. */
  update<Result>(change: (state: TimetableState, now: number) => Result): Result {
    const lock = this.takeLock();
    try {
      const state = this.read();
      const before = JSON.stringify(state);
      const now = Date.now();
      dropWhatHasPassed(state, now);
      const result = change(state, now);
      const after = JSON.stringify(state);
      if (after !== before) {
        const next = `${this.statePath}.${lock.inTransaction ? "new" : process.pid}`;
        writeFileSync(next, after);
        renameSync(next, this.statePath);
      }
      return result;
    } finally {
      if (lock.inTransaction) lock.exec("ROLLBACK");
    }
  }

  close(): void {
    this.lock?.close();
    this.lock = undefined;
  }

  /** As for a work directory, an empty database lends its lock, which ends with the process. */
  private takeLock(mayMend = true): Database.Database {
    if (!this.lock) {
      mkdirSync(dirname(this.lockPath), { recursive: true });
      this.lock = new Database(this.lockPath);
    }
    try {
      const patience = this.isLockStuck ? 0 : LOCK_PATIENCE_MS;
      this.lock.exec(`PRAGMA busy_timeout = ${patience}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
      this.isLockStuck = false;
      return this.lock;
    } catch (error) {
      this.isLockStuck = codeOf(error) === "SQLITE_BUSY";
      if (this.isLockStuck) return this.lock;
      if (!mayMend || !isSqliteDamage(error)) throw error;
      this.close();
      truncateSync(this.lockPath);
      return this.takeLock(false);
    }
  }

  private read(): TimetableState {
    try {
      return stateSchema.parse(JSON.parse(readFileSync(this.statePath, "utf8")));
    } catch {
      return { lanes: {}, backoffs: {}, queue: [] };
    }
  }
}

function dropWhatHasPassed(state: TimetableState, now: number): void {
  // Never more than a whole wait is left, should the clock have been set back.
  for (const span of [
    state.gap,
    ...Object.values(state.lanes),
    ...Object.values(state.backoffs),
    ...state.queue,
  ]) {
    if (span) span.until = Math.min(span.until, now + span.ms);
  }
  state.queue = state.queue.filter(({ until }) => until > now);
  state.backoffs = Object.fromEntries(Object.entries(state.backoffs).filter(([, { until }]) => until > now));
}
