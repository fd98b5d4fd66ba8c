import { dateOf } from "../../catalog/checks.js";
import { getFact, hasFact } from "../../catalog/facts.js";
import { photoCandidates } from "../../catalog/photo-candidates.js";
import {
  clearUnrequestedFailures,
  countOld,
  countOpen,
  dropMainRequests,
  type Request,
  selectedIdentities,
  setMainRequests,
  unselectedWithMainRequests,
} from "../../catalog/requests.js";
import type { CommonsFact } from "../../model/fact-types.js";
import { isMap } from "../../model/picture-names.js";
import { RetryableFailure } from "../../net/failures.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { getFailure } from "../../work/failures.js";
import { type Basis, type Job, recordBasis, whyStale } from "../../work/job.js";
import type { Freshness } from "../../work/max-age.js";
import { note } from "../../work/notes.js";
import { getStep, WIKI_STEPS } from "../../work/steps.js";
import { sourceOf } from "./pictures.js";
import { isFree } from "./withdrawals.js";

/** The failures that lie in the file itself. Any other may pass, so the subject waits for that file. */
const LASTING = new Set([
  "bad_name",
  "not_a_file",
  "no_description",
  "file_hidden",
  "no_thumbnail",
  "too_large",
]);

/** It stays "under way" when a call is stopped. */
const CHOICE = note<string>("commons", "main_photos");
const UNDER_WAY = "under way";

/** Raise it when the candidates change, and `--main-photos` chooses again. */
const PHOTO_RULES = 2;

/** The choice follows from the rules and those two steps alone, and takes minutes for a planet. */
function basisOf(catalog: Catalog): Basis {
  const versions = WIKI_STEPS.map((name) => getStep(catalog, name)).map((step) => [
    step?.updated_at,
    step?.done,
  ]);
  return { "chosen after": [[PHOTO_RULES, versions], "Its requests have changed."] };
}

export function areMainPhotosCurrent(job: Job): boolean {
  return CHOICE.get(job.catalog) === "done" && !whyStale(job, basisOf(job.catalog));
}

/**
 * Requests one photo for each selected subject that has a usable one. The choice follows from what the
 * catalog knows now, and an earlier one is taken back, so neither stops nor the order of calls show.
 */
export class MainPhotos {
  /** The subjects whose choice an answer can still change. */
  private undecided: string[] = [];
  private hasBegun = false;

  constructor(
    private readonly context: StepContext,
    private readonly freshness: Freshness,
  ) {}

  /** A call without --main-photos only carries on with what an earlier one left open. False takes all back. */
  async begin(isAsked?: boolean): Promise<void> {
    const { catalog, report } = this.context;
    if (isAsked === false) {
      return catalog.transaction(() => {
        dropMainRequests(catalog);
        clearUnrequestedFailures(catalog);
        CHOICE.clear(catalog);
      });
    }
    if (isAsked && !getStep(catalog, "articles")?.done) {
      report.info(
        "The articles step has not finished, so subjects without an image in Wikidata may get no photo yet.",
      );
    }
    this.hasBegun = areMainPhotosCurrent(this.context)
      ? countOpen(catalog, "files") + countOld(catalog, "descriptions", this.freshness.since) > 0
      : isAsked || CHOICE.get(catalog) === UNDER_WAY;
    if (!this.hasBegun) return;
    CHOICE.set(catalog, UNDER_WAY);
    await this.context.forEach(unselectedWithMainRequests(catalog), (identity) =>
      setMainRequests(catalog, identity, []),
    );
    await this.choose(
      selectedIdentities(catalog),
      report.stage("choosing main photos", { unit: "subjects" }).advance,
    );
  }

  /** Chooses again after answers have come. Returns whether that has made a new request. */
  reconsider(): Promise<boolean> {
    return this.choose(this.undecided);
  }

  end(): void {
    if (!this.hasBegun) return;
    const { catalog } = this.context;
    clearUnrequestedFailures(catalog);
    recordBasis(this.context, basisOf(catalog));
    CHOICE.set(catalog, "done");
  }

  private async choose(identities: Iterable<string>, onSubject?: () => void): Promise<boolean> {
    const { catalog } = this.context;
    let hasNew = false;
    this.undecided = [];
    await this.context.forEach(identities, (identity) => {
      const { requests, isFinal } = choiceFor(catalog, identity, this.freshness);
      if (setMainRequests(catalog, identity, requests)) hasNew = true;
      if (!isFinal) this.undecided.push(identity);
      onSubject?.();
    });
    return hasNew;
  }
}

/** Goes through the candidates up to the first that is usable, or may yet prove so. */
function choiceFor(
  catalog: Catalog,
  identity: string,
  freshness: Freshness,
): { requests: Request[]; isFinal: boolean } {
  const requests: Request[] = [];
  let isFinal = true;
  for (const key of photoCandidates(catalog, identity)) {
    const description = getFact(catalog, "commons", key);
    requests.push({ identity, kind: "commons", key });
    if (description && !freshness.holds(dateOf(catalog, "commons", key))) isFinal = false;
    if (description?.status === "present" && !isUsable(description)) continue;
    requests.push({ identity, kind: "file", key });
    if (description?.status === "missing") continue;
    if (hasFact(catalog, "file", key)) break;
    isFinal = false;
    if (!LASTING.has(getFailure(catalog, description ? "file" : "commons", key)?.reason ?? "")) break;
  }
  return { requests, isFinal };
}

export function isUsable(description: CommonsFact): boolean {
  return (
    isFree(description) &&
    !isMap(description.filename, description.categories) &&
    !(sourceOf(description.imageinfo) instanceof RetryableFailure)
  );
}
