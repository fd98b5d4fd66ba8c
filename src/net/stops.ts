import { formatDuration } from "../model/units.js";
import { InputError, TryLaterError, type WikiError } from "../system/errors.js";
import { Refused, type RetryableFailure } from "./failures.js";
import type { Pace } from "./pace.js";

const LONGEST_STREAK = 10;
const OUTAGE_BACKOFF_SECONDS = 20;

/** Ends a step because a server is busy or down. Producers look for the message's first words. */
export class BusyStop extends TryLaterError {
  /** The server did not say that it is busy, but failed to answer. */
  isOutage = false;

  constructor(cause: string, seconds: number, service = "Wikimedia") {
    super(
      "busy",
      `${service} is busy ${cause} Progress is kept: ` +
        `run the command again in ${formatDuration(seconds)} or later, ` +
        "without --restart.",
      { retryAfter: Math.ceil(seconds) },
    );
  }
}

/** How one service has answered in this call, so that a dead or closed one leaves no empty result. */
export class Health {
  hasAnswered = false;
  /** Whether a control is under way. What fails beside it on another connection is not counted. */
  isAwaitingControl = false;
  private unanswered = 0;
  private refused = 0;
  private controls = 0;
  /** Whether some failure since the last answer is likely its subject's own. */
  private hasExcuse = false;

  constructor(
    private readonly host: string,
    private readonly pace: Pace,
  ) {}

  noteAnswer(): void {
    this.hasAnswered = true;
    this.unanswered = 0;
    this.refused = 0;
    this.hasExcuse = false;
  }

  /** Throws when the step must end. */
  noteFailure(failure: RetryableFailure, isLikelyItsOwn: boolean): void {
    this.hasExcuse ||= isLikelyItsOwn;
    const streak = failure instanceof Refused ? ++this.refused : ++this.unanswered;
    if (streak >= LONGEST_STREAK) throw this.stop(`${LONGEST_STREAK} requests in a row`, failure);
  }

  /** Whether a few subjects that always fail may be about to stop the step, as they would at every call. */
  needsControl(): boolean {
    if (!this.hasAnswered && this.controls++ === 0) return true;
    return this.hasExcuse && Math.max(this.unanswered, this.refused) === LONGEST_STREAK - 1;
  }

  /** Ends the step unless the service has given some answer. */
  requireAnswer(failure: RetryableFailure): void {
    if (!this.hasAnswered) throw this.stop("all requests", failure);
  }

  private stop(requests: string, failure: RetryableFailure): WikiError {
    if (failure instanceof Refused) {
      return new InputError(
        `The step stopped because ${requests} to ${this.host} were refused. ${failure.message}\n` +
          "Check the contact, the address and the proxy, then run the command again without --restart. " +
          "Progress is kept.",
      );
    }
    const stop = new BusyStop(
      `or cannot be reached: ${requests} to ${this.host} failed. ${failure.message}`,
      this.pace.backOff(OUTAGE_BACKOFF_SECONDS),
    );
    stop.isOutage = true;
    return stop;
  }
}
