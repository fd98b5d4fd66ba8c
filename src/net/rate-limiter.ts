/**
 * When requests may start. The APIs have one pace, because Wikimedia counts by contact, and each `lane` has
 * another. Each origin has a backoff. Clients that share a rate limiter share all these. Times are in milliseconds.
 */
export interface RateLimiter {
  /** If a request may start now, holds the next one back for `gap` and gives 0. Else gives the wait. */
  claimStart(gap: number, lane?: string): number;
  /** No request starts within `wait` from now. */
  holdStarts(wait: number, lane?: string): void;
  backoffLeft(origin: string): number;
  backOff(origin: string, wait: number): void;
  /** The request that `claimStart` was last called for is over, and any backoff that it earned is set. */
  endTurn?(): void;
}

export interface Backoff {
  /** Its end, in milliseconds since 1970. */
  until: number;
  /** Its whole length. */
  ms: number;
}

/** Carries backoffs from one call to the next, by origin. A Map will do where nothing is to be kept. */
export interface BackoffStore {
  get(origin: string): Backoff | undefined;
  set(origin: string, backoff: Backoff): void;
}

/** The rate limiter of one process. It runs on the monotonic clock. */
export class LocalRateLimiter implements RateLimiter {
  private readonly nextStarts = new Map<string | undefined, number>();
  private readonly backoffEnds = new Map<string, number>();

  constructor(private readonly stored: BackoffStore) {}

  claimStart(gap: number, lane?: string): number {
    // The call before this one may have made its last request a moment ago.
    if (!this.nextStarts.has(lane)) this.holdStarts(gap, lane);
    const wait = (this.nextStarts.get(lane) as number) - performance.now();
    if (wait > 0) return wait;
    this.holdStarts(gap, lane);
    return 0;
  }

  holdStarts(wait: number, lane?: string): void {
    this.nextStarts.set(lane, Math.max(this.nextStarts.get(lane) ?? 0, performance.now() + wait));
  }

  backoffLeft(origin: string): number {
    const end = this.backoffEnds.get(origin) ?? performance.now() + this.leftByEarlierCall(origin);
    this.backoffEnds.set(origin, end);
    return Math.max(0, end - performance.now());
  }

  backOff(origin: string, wait: number): void {
    if (wait < this.backoffLeft(origin)) return;
    this.stored.set(origin, { until: Date.now() + wait, ms: wait });
    this.backoffEnds.set(origin, performance.now() + wait);
  }

  private leftByEarlierCall(origin: string): number {
    const backoff = this.stored.get(origin);
    // Never more than the whole backoff, should the clock have been set back.
    return backoff ? Math.min(backoff.ms, backoff.until - Date.now()) : 0;
  }
}
