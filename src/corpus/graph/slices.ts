import type { StepContext } from "../../work/context.js";

const SLICE = 2 ** 16;

/** Does work for the numbers below `count`, in slices between which a signal can stop it. */
export async function inSlices(
  context: StepContext,
  count: number,
  work: (from: number, to: number) => void,
): Promise<void> {
  for (let from = 0; from < count; from += SLICE) {
    work(from, Math.min(count, from + SLICE));
    await context.yield();
  }
}

/** Zeroed numbers that worker threads get without a copy. Pages that are never touched take no memory. */
export function sharedUint32s(length: number): Uint32Array {
  return new Uint32Array(new SharedArrayBuffer(4 * length));
}
