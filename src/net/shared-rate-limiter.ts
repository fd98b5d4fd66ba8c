import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { clock, sleep } from "../system/clock.js";
import { codeOf, isSqliteDamage } from "../system/errors.js";
import type { Reporter } from "../system/progress.js";
import { type Database, openDatabase } from "../system/sqlite.js";
import type { RateLimiter } from "./rate-limiter.js";

/** How long a job that is killed or suspended holds up the others. */
const LEASE_MS = 3000;
const RENEW_EVERY_MS = 500;
/** How soon a client looks again, for each one before it in the queue. */
const POLL_MS = 15;
const LONGEST_POLL_MS = 500;

/**
 * The rate limiter of all processes that share a cache. They take turns in the order in which they came, so
 * together they make one request at a time on each `connection`, at one job's pace. `own` hears of every wait
 * too, and takes over if the cache cannot be written.
 */
export class SharedRateLimiter implements RateLimiter {
  private readonly client = randomUUID();
  private file?: RateLimiterFile;
  /** Set while this client is in the queue. */
  private cancelRenewal?: () => void;
  private keepsTurn = false;

  constructor(
    private readonly cacheFolder: string,
    private readonly own: RateLimiter,
    private readonly report: Pick<Reporter, "warn">,
    /** Which of the connections for media. The APIs' has no number. */
    private readonly connection?: number,
  ) {
    this.file = new RateLimiterFile(cacheFolder);
  }

  claimStart(gap: number, lane?: string): number {
    const wait = this.update((state, now) => {
      const { until } = gapOf(state, lane) ?? hold(state, lane, gap, now);
      const left = Math.max(until - now, this.waitInQueue(state, now));
      if (left === 0) hold(state, lane, gap, now);
      return left;
    });
    return wait ?? this.own.claimStart(gap, lane);
  }

  holdStarts(wait: number, lane?: string): void {
    this.own.holdStarts(wait, lane);
    this.update((state, now) => hold(state, lane, wait, now));
  }

  backoffLeft(origin: string): number {
    const shared = this.update(({ backoffs }, now) => (backoffs[origin]?.until ?? now) - now);
    const left = Math.max(shared ?? 0, this.own.backoffLeft(origin));
    // Others may want another host meanwhile.
    if (left > 0) this.leaveQueue();
    return left;
  }

  backOff(origin: string, wait: number): void {
    this.own.backOff(origin, wait);
    this.update(({ backoffs }, now) => {
      backoffs[origin] = longer(backoffs[origin], wait, now);
    });
  }

  endTurn(): void {
    if (!this.keepsTurn) this.leaveQueue();
  }

  /** Does all of `work` in one turn. */
  async inOneTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const waitLeft = (): number => this.update((state, now) => this.waitInQueue(state, now)) ?? 0;
    this.keepsTurn = true;
    try {
      for (let ms = waitLeft(); ms > 0; ms = waitLeft()) await sleep(ms, signal);
      return await work();
    } finally {
      this.keepsTurn = false;
      this.leaveQueue();
    }
  }

  close(): void {
    this.leaveQueue();
    this.file?.close();
  }

  /** Joins the queue or stays in it. Gives 0 at its head, else the time until the next look. */
  private waitInQueue({ queue }: RateLimiterState, now: number): number {
    const { client, connection } = this;
    const isOwn = (lease: { client: string }): boolean => lease.client === client;
    if (!queue.some(isOwn)) queue.push({ client, connection, until: 0, ms: LEASE_MS });
    const line = queue.filter((lease) => isOwn(lease) || lease.connection === connection);
    const place = line.findIndex(isOwn);
    if (line[place].until < now + LEASE_MS - RENEW_EVERY_MS) line[place].until = now + LEASE_MS;
    this.cancelRenewal ??= clock.after(RENEW_EVERY_MS, () => {
      this.cancelRenewal = undefined;
      this.update((state, later) => this.waitInQueue(state, later));
    });
    return Math.min(place * POLL_MS, LONGEST_POLL_MS);
  }

  private leaveQueue(): void {
    if (!this.cancelRenewal) return;
    this.cancelRenewal();
    this.cancelRenewal = undefined;
    this.update((state) => {
      state.queue = state.queue.filter(({ client }) => client !== this.client);
    });
  }

  private update<Result>(change: (state: RateLimiterState, now: number) => Result): Result | undefined {
    try {
      return this.file?.update(change);
    } catch (error) {
      if (!codeOf(error)) throw error;
      this.file?.close();
      this.file = undefined;
      this.report.warn(
        `Cannot share a rate limit through the cache ${this.cacheFolder} (${codeOf(error)}), so this job ` +
          "uses its own. Do not run other jobs at the same time.",
      );
      return undefined;
    }
  }
}

function gapOf(state: RateLimiterState, lane: string | undefined): Span | undefined {
  return lane ? state.lanes[lane] : state.gap;
}

function hold(state: RateLimiterState, lane: string | undefined, ms: number, now: number): Span {
  const span = longer(gapOf(state, lane), ms, now);
  if (lane) state.lanes[lane] = span;
  else state.gap = span;
  return span;
}

function longer(span: Span | undefined, ms: number, now: number): Span {
  return span && span.until > now + ms ? span : { until: now + ms, ms };
}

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
  /** The clients that want to ask. The first of each connection has the turn. Each must renew its lease. */
  queue: z.array(spanSchema.extend({ client: z.string(), connection: z.int().optional() })),
});

/** A wait: its end in milliseconds since 1970, and its whole length. */
export type Span = z.infer<typeof spanSchema>;
export type RateLimiterState = z.infer<typeof stateSchema>;

/** The small file through which the jobs of one cache keep one pace. A damaged one counts as new. */
class RateLimiterFile {
  private readonly statePath: string;
  private readonly lockPath: string;
  private lock?: Database;
  /** A suspended job holds the lock. Until that is free again, updates go ahead without it, and at once. */
  private isLockStuck = false;

  constructor(cacheFolder: string) {
    this.statePath = join(cacheFolder, PACE_FOLDER, "timetable.json");
    this.lockPath = join(cacheFolder, PACE_FOLDER, "lock");
  }

  /** Lets `change` see and alter the state, with no other process in between. */
  update<Result>(change: (state: RateLimiterState, now: number) => Result): Result {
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
  private takeLock(mayMend = true): Database {
    if (!this.lock) {
      mkdirSync(dirname(this.lockPath), { recursive: true });
      this.lock = openDatabase(this.lockPath, "write");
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

  private read(): RateLimiterState {
    try {
      return stateSchema.parse(JSON.parse(readFileSync(this.statePath, "utf8")));
    } catch {
      return { lanes: {}, backoffs: {}, queue: [] };
    }
  }
}

function dropWhatHasPassed(state: RateLimiterState, now: number): void {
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
