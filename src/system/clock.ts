/**
 * The timer behind every wait for a server. A test replaces it, together with `Date` and `performance.now`,
 * so that hours of pace and backoffs pass at once.
 */
export const clock = {
  /** Returns what cancels it. */
  after(ms: number, action: () => void): () => void {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
};

/** The signal ends it at once, with its reason. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = clock.after(ms, () => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
    signal?.addEventListener("abort", abort, { once: true });
  });
}

export const DAY_MS = 24 * 3600 * 1000;

/** A date from a clock that was wrong must not make an answer hold for years. */
export function isAhead(time: number): boolean {
  return time > Date.now();
}
