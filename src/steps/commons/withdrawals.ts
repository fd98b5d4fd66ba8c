import type { FactOf } from "../../model/fact-types.js";
import { RetryableFailure } from "../../net/failures.js";
import { photoCredit } from "../../places/credit.js";
import { type Note, note } from "../../work/notes.js";

export const NO_LONGER_FREE = new RetryableFailure(
  "no_longer_free",
  "Its licence or credit has changed, and no longer allows its use. " +
    "The photo returns if this is fixed on Commons.",
);

/**
 * Set for a file whose photo was stored and then lost its licence. A requests file that still names it would
 * else fetch it again. No restart drops it.
 */
export function withdrawalNote(key: string): Note<true> {
  return note("withdrawn photos", key);
}

export function isFree(description: FactOf<"commons"> | undefined): boolean {
  return description?.status === "present" && !("unusable" in photoCredit(description));
}

export function losesLicence(earlier: FactOf<"commons"> | undefined, later: FactOf<"commons">): boolean {
  return later.status === "present" && isFree(earlier) && !isFree(later);
}
