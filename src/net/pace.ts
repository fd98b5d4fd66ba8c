import { formatDuration } from "../model/units.js";
import { sleep } from "../system/clock.js";
import type { RateLimiter } from "./rate-limiter.js";

/** An even pace keeps both limits, 250 ms between starts and 200 starts in any minute, with no history. */
export const START_GAP_MS = 301;
export const THUMBNAIL_GAP_MS = 110;
/** How many downloads the robot policy allows at once. */
export const MEDIA_CONNECTIONS = 2;
/**
 * The hosts that Wikimedia counts apart from the APIs. They allow 100 and 10 files that are not in their cache
 * in 10 s.
 */
const OWN_GAPS_MS = new Map([
  ["https://thumb.wikimedia.org", THUMBNAIL_GAP_MS],
  ["https://upload.wikimedia.org", 1100],
]);
const REST_AFTER_SLOW_MS = 5000;
const SLOW_MS = 1000;
const DISPENSABLE = " dispensable";

export interface PaceOptions {
  origin: string;
  /** What each wait is multiplied by. */
  scale: number;
  limiter: RateLimiter;
  signal: AbortSignal;
}

/** Every wait for one host. The signal ends any of them at once. */
export class Pace {
  private startedAt = 0;
  private readonly gap: number;
  /** The origin, if it has a pace of its own. */
  private readonly lane?: string;

  constructor(private readonly options: PaceOptions) {
    this.gap = OWN_GAPS_MS.get(options.origin) ?? START_GAP_MS;
    if (OWN_GAPS_MS.has(options.origin)) this.lane = options.origin;
  }

  /** Tells of a backoff that was there before this host was first asked. */
  announceBackoff(tell: (text: string) => void): void {
    const { origin, limiter } = this.options;
    const left = limiter.backoffLeft(origin);
    if (left === 0) return;
    const wait = formatDuration(left / 1000);
    tell(
      `${new URL(origin).host} was busy during the last run. ` +
        `Waiting another ${wait} before the first request.`,
    );
  }

  /** Waits until a request may start. */
  async turn(): Promise<void> {
    const { origin, scale, limiter } = this.options;
    await this.waitWhile(
      () => limiter.backoffLeft(origin) || limiter.claimStart(this.gap * scale, this.lane),
    );
    this.startedAt = performance.now();
  }

  /** A request that had to connect first starts later than its turn, and the gap counts from then. */
  noteStart(): void {
    this.startedAt = performance.now();
    this.hold(this.gap);
  }

  /** An answer that took long was dear to the server. */
  restIfSlow(): void {
    if (performance.now() - this.startedAt > SLOW_MS) this.hold(REST_AFTER_SLOW_MS);
  }

  /** Holds back this host's next request, in this call or a later one. Returns the seconds of the wait. */
  backOff(seconds: number): number {
    const { origin, scale, limiter } = this.options;
    limiter.backOff(origin, seconds * scale * 1000);
    return seconds * scale;
  }

  /** A backoff for dispensable requests alone, since a host may refuse originals and still serve the rest. */
  postpone(seconds: number): void {
    const { origin, scale, limiter } = this.options;
    limiter.backOff(origin + DISPENSABLE, seconds * scale * 1000);
  }

  isPostponing(): boolean {
    const { origin, limiter } = this.options;
    return limiter.backoffLeft(origin) + limiter.backoffLeft(origin + DISPENSABLE) > 0;
  }

  /** Waits until this many bytes of the current body are due. */
  throttle(bytes: number, bytesPerSecond: number): Promise<void> {
    const due = this.startedAt + (bytes / bytesPerSecond) * 1000 * this.options.scale;
    return this.waitWhile(() => due - performance.now());
  }

  private hold(ms: number): void {
    this.options.limiter.holdStarts(ms * this.options.scale, this.lane);
  }

  /** Asks again after each sleep: a timer may fire early, and another client may have taken the turn. */
  private async waitWhile(msLeft: () => number): Promise<void> {
    const { signal } = this.options;
    signal.throwIfAborted();
    for (let ms = msLeft(); ms > 0; ms = msLeft()) await sleep(Math.ceil(ms), signal);
  }
}
