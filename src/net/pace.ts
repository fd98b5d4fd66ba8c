import { formatDuration } from "../model/units.js";
import { sleep } from "../system/clock.js";
import type { Timetable } from "./timetable.js";

/** An even pace keeps both limits, 250 ms between starts and 200 starts in any minute, with no history. */
export const START_GAP_MS = 301;
export const REST_AFTER_SLOW_MS = 5000;
const SLOW_MS = 1000;

export interface PaceOptions {
  origin: string;
  /** What each wait is multiplied by. */
  scale: number;
  timetable: Timetable;
  signal: AbortSignal;
}

/** Every wait for one host. The signal ends any of them at once. */
export class Pace {
  private startedAt = 0;

  constructor(private readonly options: PaceOptions) {}

  /** Tells of a backoff that was there before this host was first asked. */
  announceBackoff(tell: (text: string) => void): void {
    const { origin, timetable } = this.options;
    const left = timetable.backoffLeft(origin);
    if (left === 0) return;
    const wait = formatDuration(left / 1000);
    tell(`${new URL(origin).host} was busy at the last call. Waiting out the remaining ${wait}.`);
  }

  /** Waits until a request may start. */
  async turn(): Promise<void> {
    const { origin, scale, timetable } = this.options;
    await this.waitWhile(() => timetable.backoffLeft(origin) || timetable.claimStart(START_GAP_MS * scale));
    this.startedAt = performance.now();
  }

  /** A request that had to connect first starts later than its turn, and the gap counts from then. */
  noteStart(): void {
    this.startedAt = performance.now();
    this.hold(START_GAP_MS);
  }

  /** An answer that took long was dear to the server. */
  restIfSlow(): void {
    if (performance.now() - this.startedAt > SLOW_MS) this.hold(REST_AFTER_SLOW_MS);
  }

  /** Holds back this host's next request, in this call or a later one. Returns the seconds of the wait. */
  backOff(seconds: number): number {
    const { origin, scale, timetable } = this.options;
    timetable.backOff(origin, seconds * scale * 1000);
    return seconds * scale;
  }

  /** Waits until this many bytes of the current body are due. */
  throttle(bytes: number, bytesPerSecond: number): Promise<void> {
    const due = this.startedAt + (bytes / bytesPerSecond) * 1000 * this.options.scale;
    return this.waitWhile(() => due - performance.now());
  }

  private hold(ms: number): void {
    this.options.timetable.holdStarts(ms * this.options.scale);
  }

  /** Asks again after each sleep: a timer may fire early, and another client may have taken the turn. */
  private async waitWhile(msLeft: () => number): Promise<void> {
    const { signal } = this.options;
    signal.throwIfAborted();
    for (let ms = msLeft(); ms > 0; ms = msLeft()) await sleep(Math.ceil(ms), signal);
  }
}
