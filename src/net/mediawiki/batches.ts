import { type Outcome, outcomeOf, RetryableFailure } from "../failures.js";

/** The most titles or ids that the API takes at once. */
export const BATCH_SIZE = 50;

export function* inBatches<Thing>(things: Iterable<Thing>, size = BATCH_SIZE): Generator<Thing[]> {
  let batch: Thing[] = [];
  for (const thing of things) {
    if (batch.push(thing) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export type Outcomes<Value> = Map<string, Outcome<Value>>;

/**
 * Asks about all keys at once. A batch that one member may have spoiled is halved until that member stands
 * alone. Both halves are asked before either is halved, so that the sound one shows that the server is up.
 */
export async function askSplitting<Value>(
  keys: string[],
  ask: (keys: string[]) => Promise<Outcomes<Value>>,
): Promise<Outcomes<Value>> {
  const outcomes: Outcomes<Value> = new Map();
  const parts = keys.length > 0 ? [keys] : [];
  for (const part of parts) {
    const answer = await outcomeOf(ask(part));
    if (!(answer instanceof RetryableFailure)) {
      for (const [key, outcome] of answer) outcomes.set(key, outcome);
    } else if (answer.mayBeOneMember && part.length > 1) {
      parts.push(...inBatches(part, Math.ceil(part.length / 2)));
    } else {
      for (const key of part) outcomes.set(key, answer);
    }
  }
  return outcomes;
}
