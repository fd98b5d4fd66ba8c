import type { z } from "zod";

/** Why one thing could not be settled. It becomes a failure row, and the next call tries again. */
export class RetryableFailure extends Error {
  /**
   * Set if the service had answered nothing yet. Call it at the end of the step, before the failure is first
   * recorded. It throws if the service never answered, since the failure then says nothing of what was asked.
   */
  stopIfOutage?: () => void;

  constructor(
    /** The failure row's reason. */
    readonly reason: string,
    detail: string,
    /** Whether one member of a batch may be the cause, so that the others could be answered without it. */
    readonly mayBeOneMember = false,
  ) {
    super(detail);
  }
}

/** No whole answer came, or a 5xx. Many in a row are an outage. */
export class Unanswered extends RetryableFailure {
  constructor(reason: string, detail: string) {
    super(reason, detail, true);
  }
}

/** A status that one broken page or file can bring on itself, every time. */
export class BrokenPage extends Unanswered {}

export class RedirectLoop extends RetryableFailure {}

/** A busy server was not waited for, because the caller has another way. */
export class Postponed extends RetryableFailure {}

/** The server or a proxy does not let us in. Many in a row mean that it never will. */
export class Refused extends RetryableFailure {
  constructor(reason: string, detail: string) {
    super(reason, detail, true);
  }
}

export type Outcome<Value> = Value | RetryableFailure;

/** Whatever else is thrown, such as a signal's reason or a busy stop, ends the step. */
export async function outcomeOf<Value>(work: Promise<Value>): Promise<Outcome<Value>> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof RetryableFailure) return error;
    throw error;
  }
}

/** The value as the schema reads it. What does not fit proves nothing, least of all an absence. */
export function shaped<Value>(value: unknown, schema: z.ZodType<Value>): Outcome<Value> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  const where = path.length > 0 ? ` at ${path.join(".")}` : "";
  return new RetryableFailure(
    "bad_answer",
    `The API's response has an unexpected format${where}: ${message}.`,
  );
}

/** The start of a server's text, on one line that is safe in a terminal. */
export function excerpt(text: string, length = 200): string {
  return text
    .slice(0, length)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
