import { putCheck } from "../../catalog/checks.js";
import { deleteFact, getFact, putFact } from "../../catalog/facts.js";
import type { FactOf, FileFact } from "../../model/fact-types.js";
import type { FactKind } from "../../model/facts.js";
import { RetryableFailure } from "../../net/failures.js";
import type { Outcomes } from "../../net/mediawiki/batches.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { clearFailure, getFailure, putFailure } from "../../work/failures.js";
import { mediaInfoKey } from "./mediainfo.js";
import { type CommonsKind, SharedAnswers } from "./shared-answers.js";
import { isFree, losesLicence, withdrawalNote } from "./withdrawals.js";
import { isWitnessedWith, namingSourceOf } from "./witnesses.js";

/** Writes this step's facts and failure rows. */
export class Ledger {
  private readonly catalog: Catalog;
  private readonly toldOf = new Set<string>();
  private readonly failed = new Set<string>();
  /** First failures that may yet turn out to be an outage. */
  private readonly doubtful: [FactKind, string, RetryableFailure][] = [];

  constructor(
    private readonly context: StepContext,
    private readonly shared = new SharedAnswers(),
  ) {
    this.catalog = context.catalog;
  }

  /** Returns false if the fact is past a limit of the format, or older than the stored one. */
  put(fact: FactOf<CommonsKind>, checkedAt: number): boolean {
    if (fact.kind === "commons" && fact.status === "missing")
      this.context.report.detail(`There is no ${fact.key}.`);
    const isStored = putFact(this.catalog, "commons", fact);
    if (isStored) putCheck(this.catalog, fact.kind, fact.key, checkedAt);
    return isStored;
  }

  /** Like `put`. A photo that was not witnessed with this description goes. */
  putDescription(description: FactOf<"commons">, checkedAt: number, newPhoto?: FileFact): boolean {
    const { catalog } = this;
    const { key } = description;
    const earlier = getFact(catalog, "commons", key);
    const photo = getFact(catalog, "file", key);
    if (!this.put(namingSourceOf(newPhoto ?? photo, description), checkedAt)) return false;
    if (earlier?.status === "present" && earlier.identity !== description.identity) {
      clearFailure(catalog, "mediainfo", mediaInfoKey(earlier.pageid));
    }
    if (description.status === "missing") clearFailure(catalog, "file", key);
    if (!photo) return true;
    const isUnlicensed = losesLicence(earlier, description);
    if (isUnlicensed) withdrawalNote(key).set(catalog, true);
    if (isUnlicensed || !isWitnessedWith(photo, description)) deleteFact(catalog, "file", key);
    else clearFailure(catalog, "file", key);
    return true;
  }

  /** Whether the file had a photo, here or in the cache, and has lost its licence since. */
  isWithdrawn(description: FactOf<"commons">): boolean {
    const { key } = description;
    const wasWithdrawn = withdrawalNote(key).get(this.catalog) ?? this.shared.wasWithdrawn(key);
    return wasWithdrawn && !isFree(description);
  }

  fail(kind: FactKind, key: string, failure: RetryableFailure): void {
    this.failed.add(`${kind} ${key}`);
    if (failure.stopIfOutage && !getFailure(this.catalog, kind, key))
      this.doubtful.push([kind, key, failure]);
    else this.record(kind, key, failure);
  }

  /** Stops the step if a service has answered nothing. An outage leaves no rows, lest they pass for retries. */
  end(): void {
    for (const [, , failure] of this.doubtful) failure.stopIfOutage?.();
    for (const row of this.doubtful) this.record(...row);
  }

  /**
   * The first failure of each sort is shown at once: an operator should not learn of a dead network hours
   * later.
   */
  private record(kind: FactKind, key: string, { reason, message }: RetryableFailure): void {
    putFailure(this.catalog, "commons", { kind, key, reason, detail: message });
    const sort = `${kind} ${reason}`;
    if (this.toldOf.has(sort)) this.context.report.detail(`${kind} ${key}: ${message}`);
    else this.context.report.warn(`${kind} ${key}: ${message}`);
    this.toldOf.add(sort);
  }

  /** Those that have not failed in this call, which tries nothing twice. */
  untried(kind: FactKind, keys: string[]): string[] {
    return keys.filter((key) => !this.failed.has(`${kind} ${key}`));
  }

  /** Whether an earlier call got an HTTP error for this. */
  hasHttpError(kind: FactKind, key: string): boolean {
    return getFailure(this.catalog, kind, key)?.reason === "http_error";
  }

  /** Stores what the server has just said, in the cache too. */
  settle(kind: FactKind, outcomes: Outcomes<FactOf<"category" | "mediainfo">>): void {
    const checkedAt = Date.now();
    this.catalog.transaction(() => {
      for (const [key, outcome] of outcomes) {
        if (outcome instanceof RetryableFailure) this.fail(kind, key, outcome);
        else if (this.put(outcome, checkedAt)) this.shared.putFact(outcome, checkedAt);
      }
    });
  }
}
