import { setImmediate as nextTurn } from "node:timers/promises";

const CALLS_PER_PAUSE = 1024;

/**
 * Lets a signal into the loops of a command that has no step to yield with: `if (pace.isDue()) await
 * pace.pause()`.
 */
export class Pace {
  private calls = 0;

  constructor(private readonly signal?: AbortSignal) {}

  isDue(): boolean {
    return ++this.calls % CALLS_PER_PAUSE === 0;
  }

  async pause(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
  }
}
