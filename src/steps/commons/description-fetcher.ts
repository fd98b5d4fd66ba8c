import { deleteFact, getFact } from "../../catalog/facts.js";
import { isRequested } from "../../catalog/requests.js";
import type { CommonsFact, FileFact } from "../../model/fact-types.js";
import { GONE_REASONS } from "../../model/facts.js";
import { RetryableFailure } from "../../net/failures.js";
import { findPicture, uploadOf } from "./asset-store.js";
import { askDescriptions, type Description } from "./descriptions.js";
import { sourceOf } from "./pictures.js";
import type { Fetcher, Session } from "./session.js";
import { losesLicence } from "./withdrawals.js";
import { isWitnessedWith, staleness } from "./witnesses.js";

/**
 * Asks for new descriptions and checks old ones, by the same request. Revisions alone would cost as many
 * requests, and miss a licence that changed with its template.
 */
export class DescriptionFetcher implements Fetcher {
  constructor(
    private readonly session: Session,
    /** Files that have changed. Each keeps its photo and its old description until it has new witnesses. */
    private readonly changed: Set<string>,
    /** Gets the descriptions of each answer, once they are stored. */
    private readonly onAnswer: (descriptions: Description[]) => Promise<void>,
  ) {}

  recall(key: string): void {
    const { context, shared, freshness } = this.session;
    const cached = shared.fact("commons", key);
    if (!cached || !freshness.holds(cached.checkedAt)) return;
    if (!staleness(cached.value, getFact(context.catalog, "commons", key))) {
      this.take(cached.value, cached.checkedAt);
    }
  }

  async fetch(keys: string[]): Promise<void> {
    const { api, ledger, context, shared } = this.session;
    const { catalog } = context;
    const unasked = ledger.untried("commons", keys).filter((key) => !this.changed.has(key));
    const outcomes = await askDescriptions(api, unasked, (key) => ledger.hasHttpError("commons", key));
    const checkedAt = Date.now();
    const taken: Description[] = [];
    catalog.transaction(() => {
      for (const [key, answer] of outcomes) {
        const outcome =
          answer instanceof RetryableFailure
            ? answer
            : (staleness(answer, getFact(catalog, "commons", key)) ?? answer);
        if (outcome instanceof RetryableFailure) this.fail(key, outcome);
        else {
          shared.putFact(outcome, checkedAt);
          this.take(outcome, checkedAt);
          taken.push(outcome);
        }
      }
    });
    await this.onAnswer(taken);
  }

  private fail(key: string, failure: RetryableFailure): void {
    const { context, ledger, shared } = this.session;
    ledger.fail("commons", key, failure);
    if (!GONE_REASONS.includes(failure.reason)) return;
    deleteFact(context.catalog, "file", key);
    deleteFact(context.catalog, "commons", key);
    shared.forgetDescription(key);
  }

  private take(description: Description, checkedAt: number): void {
    const { context, ledger } = this.session;
    const photo = getFact(context.catalog, "file", description.key);
    const stillFits = photo !== undefined && isWitnessedWith(photo, description);
    if (photo && !stillFits && this.canRenew(description)) this.changed.add(description.key);
    else ledger.putDescription(description, checkedAt);
    if (stillFits) this.sharePhoto(photo, description as CommonsFact, checkedAt);
  }

  private canRenew(description: Description): boolean {
    const { catalog } = this.session.context;
    const { key } = description;
    if (description.status === "missing" || !isRequested(catalog, "file", key)) return false;
    const hasPicture = !(sourceOf(description.imageinfo) instanceof RetryableFailure);
    return hasPicture && !losesLicence(getFact(catalog, "commons", key), description);
  }

  /** So the cache gets the photos of a job that began without it, and `prune` sees that they are in use. */
  private sharePhoto(photo: FileFact, description: CommonsFact, checkedAt: number): void {
    const { context, shared } = this.session;
    if (!shared.isInUse) return;
    shared.putFact(photo, checkedAt);
    const upload = uploadOf(description);
    const lacking = shared.picture(upload) ? undefined : findPicture(context, upload);
    if (lacking) shared.putPicture(upload, lacking);
  }
}
