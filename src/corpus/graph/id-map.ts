import type { StepContext } from "../../work/context.js";

/** No such page, row or article. */
export const NONE = -1;

/**
 * A wiki's ids are dense enough for an array: this many slots for each entry cover even its tables that are
 * mostly other namespaces.
 */
const SLOTS_PER_ENTRY = 32;

/** From database ids to numbers, in shared memory. Values are stored plus one, so that 0 is NONE. */
export interface IdMap {
  dense: Uint32Array;
  /** The ids beyond the array, sorted, and their values. */
  farIds: Float64Array;
  farValues: Uint32Array;
}

export interface IdEntries {
  count: number;
  id(entry: number): number;
  value(entry: number): number;
  /** Called for an id that came before. */
  onRepeat?(id: number): void;
}

export async function buildIdMap(
  context: StepContext,
  { count, id, value, onRepeat }: IdEntries,
): Promise<IdMap> {
  const limit = Math.min(2 ** 30, SLOTS_PER_ENTRY * count + 2 ** 16);
  let [denseLength, farCount] = [0, 0];
  await inSlices(context, count, (from, to) => {
    for (let entry = from; entry < to; entry++) {
      if (id(entry) < limit) denseLength = Math.max(denseLength, id(entry) + 1);
      else farCount++;
    }
  });
  const farIds = new Float64Array(new SharedArrayBuffer(8 * farCount));
  for (let entry = 0, far = 0; far < farCount; entry++) if (id(entry) >= limit) farIds[far++] = id(entry);
  const map = {
    dense: sharedUint32s(denseLength),
    farIds: farIds.sort(),
    farValues: sharedUint32s(farCount),
  };
  await inSlices(context, count, (from, to) => {
    for (let entry = from; entry < to; entry++) {
      const key = id(entry);
      if (lookUp(map, key) !== NONE) onRepeat?.(key);
      else if (key < limit) map.dense[key] = value(entry) + 1;
      else map.farValues[placeOf(farIds, key)] = value(entry) + 1;
    }
  });
  return map;
}

export function lookUp(map: IdMap, id: number): number {
  if (id < map.dense.length) return (map.dense[id] | 0) - 1;
  const place = placeOf(map.farIds, id);
  return place < map.farIds.length && map.farIds[place] === id ? (map.farValues[place] | 0) - 1 : NONE;
}

/**
 * Replaces each id by its value. Nearly every look-up misses the processor's cache, and in so short a loop
 * the misses overlap.
 */
export function lookUpAll(map: IdMap, ids: Float64Array, count: number): void {
  const { dense } = map;
  const { length } = dense;
  for (let at = 0; at < count; at++)
    ids[at] = ids[at] < length ? (dense[ids[at] | 0] | 0) - 1 : lookUp(map, ids[at]);
}

function placeOf(sorted: Float64Array, id: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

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
