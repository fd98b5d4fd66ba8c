import { type Outcome, RetryableFailure } from "../../net/failures.js";

/** `run` throws RetryableFailure or WikiError if the assumption fails. */
export interface Check {
  name: string;
  assumption: string;
  run(): Promise<unknown>;
}

/** There is nothing to test the assumption on, which says nothing against it. */
export class Untested extends Error {}

export function requireThat(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new RetryableFailure("bad_answer", otherwise);
}

export function settled<Value>(outcome: Outcome<Value> | undefined): Value {
  if (outcome instanceof RetryableFailure) throw outcome;
  requireThat(outcome !== undefined, "The response does not contain what was requested.");
  return outcome;
}

/** A step would write `missing` here, for something that is known to exist. */
export function present<Value>(value: Value | null | undefined, what: string): Value {
  requireThat(value, `The API reports that there is no ${what}.`);
  return value;
}

/** What an earlier check was to find. */
export function found<Value>(value: Value | null | undefined, what: string): Value {
  if (value === null || value === undefined) throw new Untested(`${what} was not found.`);
  return value;
}
