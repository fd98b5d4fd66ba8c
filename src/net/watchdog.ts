import { clock } from "../system/clock.js";
import { Unanswered } from "./failures.js";

const PATIENCE_MS = 75_000;
/** However far the waits are scaled down, a server needs time to work. */
const LEAST_PATIENCE_MS = 10_000;
/** 1 kB/s. */
const LEAST_BYTES_PER_MS = 1;

export function patienceMs(waitScale: number): number {
  return Math.max(LEAST_PATIENCE_MS, PATIENCE_MS * waitScale);
}

/** Ends one request that falls silent, or whose body only trickles. */
export class Watchdog {
  /** Why it ended the request, once it has. */
  verdict?: Unanswered;
  private cancel?: () => void;
  private bytes = 0;

  constructor(
    private readonly host: string,
    private readonly patience: number,
    private readonly end: () => void,
  ) {
    this.reset();
  }

  /** The server has done enough for one more span of patience. */
  reset(): void {
    this.stop();
    this.bytes = 0;
    this.cancel = clock.after(this.patience, () => {
      const fault = this.bytes === 0 ? "was silent" : "sent less than 1 kB/s";
      this.verdict = new Unanswered("timeout", `${this.host} ${fault} for ${this.patience / 1000} s.`);
      this.end();
    });
  }

  noteBytes(count: number): void {
    this.bytes += count;
    if (this.bytes >= this.patience * LEAST_BYTES_PER_MS) this.reset();
  }

  stop(): void {
    this.cancel?.();
  }
}
