import type { FactCounts } from "../catalog/facts.js";
import { counted, formatCount } from "../model/units.js";

/** "12 links (3 more confirmed missing)". */
export function describeFacts({ present, missing }: FactCounts, noun: string): string {
  return counted(present, noun) + (missing > 0 ? ` (${formatCount(missing)} more confirmed missing)` : "");
}

/** The end of a step's summary. */
export function describeFailures(failures: number): string {
  return failures > 0 ? ` ${counted(failures, "failure")}; see wiki failures.` : "";
}
