import { randomUUID } from "node:crypto";
import type { Timetable } from "../net/timetable.js";
import { clock, sleep } from "../system/clock.js";
import { codeOf } from "../system/errors.js";
import type { Reporter } from "../system/progress.js";
import { type Span, TimetableFile, type TimetableState } from "./timetable-file.js";

/** How long a job that is killed or suspended holds up the others. */
const LEASE_MS = 3000;
const RENEW_EVERY_MS = 500;
/** How soon a client looks again, for each one before it in the queue. */
const POLL_MS = 15;
const LONGEST_POLL_MS = 500;

/**
 * The timetable of all processes that share a cache. They take turns in the order in which they came, so
 * together they make one request at a time, at one job's pace. `own` hears of every wait too, and takes over
 * if the cache cannot be written.
 */
export class SharedTimetable implements Timetable {
  private readonly client = randomUUID();
  private file?: TimetableFile;
  /** Set while this client is in the queue. */
  private cancelRenewal?: () => void;
  private keepsTurn = false;

  constructor(
    private readonly cacheFolder: string,
    private readonly own: Timetable,
    private readonly report: Pick<Reporter, "warn">,
  ) {
    this.file = new TimetableFile(cacheFolder);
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
  private waitInQueue({ queue }: TimetableState, now: number): number {
    const { client } = this;
    if (!queue.some((lease) => lease.client === client)) queue.push({ client, until: 0, ms: LEASE_MS });
    const place = queue.findIndex((lease) => lease.client === client);
    if (queue[place].until < now + LEASE_MS - RENEW_EVERY_MS) queue[place].until = now + LEASE_MS;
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

  private update<Result>(change: (state: TimetableState, now: number) => Result): Result | undefined {
    try {
      return this.file?.update(change);
    } catch (error) {
      if (!codeOf(error)) throw error;
      this.file?.close();
      this.file = undefined;
      this.report.warn(
        `Cannot share a pace through the cache ${this.cacheFolder} (${codeOf(error)}), so this job ` +
          "keeps its own. Run no other job beside it.",
      );
      return undefined;
    }
  }
}

function gapOf(state: TimetableState, lane: string | undefined): Span | undefined {
  return lane ? state.lanes[lane] : state.gap;
}

function hold(state: TimetableState, lane: string | undefined, ms: number, now: number): Span {
  const span = longer(gapOf(state, lane), ms, now);
  if (lane) state.lanes[lane] = span;
  else state.gap = span;
  return span;
}

function longer(span: Span | undefined, ms: number, now: number): Span {
  return span && span.until > now + ms ? span : { until: now + ms, ms };
}
