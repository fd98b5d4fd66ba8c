import { dateOf } from "../../catalog/checks.js";
import { getFact, hasFact } from "../../catalog/facts.js";
import { countOpen, isListed, isRequested, openKeys } from "../../catalog/requests.js";
import type { CommonsFact, FileFact } from "../../model/fact-types.js";
import { type Outcome, RetryableFailure } from "../../net/failures.js";
import { BATCH_SIZE, inBatches, type Outcomes } from "../../net/mediawiki/batches.js";
import { sha256 } from "../../system/digest.js";
import { clearFailure } from "../../work/failures.js";
import { storeAsset, uploadOf } from "./asset-store.js";
import { askDescriptions, type Description } from "./descriptions.js";
import type { Asset, Downloads } from "./downloads.js";
import { isUsable } from "./main-photos.js";
import type { Session } from "./session.js";
import { NO_LONGER_FREE } from "./withdrawals.js";
import { isWitnessedWith, staleness, witness } from "./witnesses.js";

/** An older description is asked for again, since an edit after it would cost the photo. */
const FRESH_MS = 120_000;

/** What one round learned about a file. */
interface Evidence {
  stored: CommonsFact;
  before: Outcome<Description>;
  after: Outcome<Description>;
  /** Absent if the first check already ruled a photo out. */
  asset?: Outcome<Asset>;
}

interface Verdict {
  description: Description;
  /** Absent if the file is gone. */
  file?: FileFact;
}

/**
 * Downloads photos between two fresh checks of their descriptions, which prove that a picture and its credit
 * belong together.
 */
export class PhotoFetcher {
  /** Descriptions of fewer than 50 files whose downloads have not begun. */
  private readonly offered = new Map<string, { description: Description; at: number }>();
  private underWay?: Promise<[string, Evidence][]>;

  /** `changed` are files that have a photo, and need a new one or new witnesses. */
  constructor(
    private readonly session: Session,
    private readonly downloads: Downloads,
    private readonly changed: Set<string>,
  ) {}

  countDue(): number {
    return countOpen(this.session.context.catalog, "describedFiles") + this.changed.size;
  }

  *dueFiles(): Generator<string> {
    const { catalog } = this.session.context;
    yield* openKeys(catalog, "describedFiles");
    for (const key of this.changed) if (isRequested(catalog, "file", key)) yield key;
  }

  batches(): Iterable<string[]> {
    return inBatches(this.filesToFetch());
  }

  /** Takes a photo from the cache, with the witnesses that another job got, if its description holds. */
  async recall(key: string): Promise<void> {
    const { context, shared, freshness } = this.session;
    const { catalog } = context;
    const cached = shared.fact("commons", key);
    const photo = cached && shared.fact("file", key)?.value;
    if (!photo || !isWitnessedWith(photo, cached.value)) return;
    const { value: description, checkedAt } = cached;
    const isCurrent = freshness.holds(checkedAt) && checkedAt >= dateOf(catalog, "commons", key);
    if (!isCurrent || staleness(description, getFact(catalog, "commons", key))) return;
    const upload = uploadOf(description as CommonsFact);
    const picture = shared.picture(upload);
    if (!picture || sha256(picture) !== photo.asset.sha256) return;
    context.checkDisk();
    await storeAsset(context, upload, picture);
    catalog.transaction(() => this.store({ description, file: photo }, checkedAt));
  }

  /**
   * Takes descriptions that the server has just given, as their files' first checks. Once 50 files that need
   * a photo have come together, it starts on them.
   */
  async offer(descriptions: Description[]): Promise<void> {
    this.downloads.throwIfStopped();
    for (const description of descriptions) {
      const { key } = description;
      if (this.isDue(description) && this.session.shared.isInUse) await this.recall(key);
      if (!this.isDue(description)) continue;
      this.offered.set(key, { description, at: performance.now() });
      if (this.offered.size < BATCH_SIZE) continue;
      // An offer may have waited while its request was taken back.
      await this.fetch(
        [...this.offered].flatMap(([name, offer]) => (this.isDue(offer.description) ? name : [])),
      );
      this.offered.clear();
    }
  }

  /** Starts on up to 50 files that have a present description. The next call or `finish` settles them. */
  async fetch(due: string[], onFile?: () => void): Promise<void> {
    const { context, ledger } = this.session;
    this.downloads.throwIfStopped();
    const checks = await this.firstChecks(ledger.untried("file", due));
    const round = Promise.all(
      [...checks].map(async ([key, before]): Promise<[string, Evidence]> => {
        const stored = getFact(context.catalog, "commons", key) as CommonsFact;
        const isPresent = !(before instanceof RetryableFailure) && before.status === "present";
        const asset = isPresent && !staleness(before, stored) ? await this.downloads.add(before) : undefined;
        onFile?.();
        return [key, { stored, before, after: before, asset }];
      }),
    );
    // `finish` throws it.
    round.catch(() => {});
    // These downloads keep the connections busy during the second check of the last ones.
    await this.finish();
    this.underWay = round;
    if (!this.downloads.areBesideApi) await this.finish();
  }

  /** Waits for the downloads that are under way, checks their files again, and settles them. */
  async finish(): Promise<void> {
    const round = new Map(await this.underWay);
    this.underWay = undefined;
    const checked = [...round.keys()].filter((key) => !(round.get(key)?.before instanceof RetryableFailure));
    for (const [key, after] of await askDescriptions(this.session.api, checked))
      (round.get(key) as Evidence).after = after;
    this.session.context.catalog.transaction(() => {
      for (const [key, evidence] of round) this.settle(key, judge(evidence));
    });
  }

  private async firstChecks(keys: string[]): Promise<Outcomes<Description>> {
    const checks: Outcomes<Description> = new Map();
    for (const key of keys) {
      const offer = this.offered.get(key);
      this.offered.delete(key);
      if (offer && performance.now() - offer.at <= FRESH_MS) checks.set(key, offer.description);
    }
    const unchecked = keys.filter((key) => !checks.has(key));
    return new Map([...checks, ...(await askDescriptions(this.session.api, unchecked))]);
  }

  /** --main-photos takes its request back if the description rules the file out. */
  private isDue(description: Description): boolean {
    const { context, ledger } = this.session;
    const { catalog } = context;
    const { key } = description;
    if (description.status === "missing" || !isRequested(catalog, "file", key)) return false;
    if (!hasFact(catalog, "commons", key) || ledger.isWithdrawn(description)) return false;
    if (hasFact(catalog, "file", key) && !this.changed.has(key)) return false;
    return isListed(catalog, "file", key) || isUsable(description);
  }

  private *filesToFetch(): Generator<string> {
    const { context, ledger } = this.session;
    for (const key of this.dueFiles()) {
      const description = getFact(context.catalog, "commons", key) as CommonsFact;
      if (ledger.isWithdrawn(description)) ledger.fail("file", key, NO_LONGER_FREE);
      else yield* ledger.untried("file", [key]);
    }
  }

  private settle(key: string, verdict: Outcome<Verdict>): void {
    const { ledger, shared } = this.session;
    if (verdict instanceof RetryableFailure) {
      ledger.fail("file", key, verdict);
      return;
    }
    const checkedAt = Date.now();
    shared.putFact(verdict.description, checkedAt);
    if (verdict.file) shared.putFact(verdict.file, checkedAt);
    this.store(verdict, checkedAt);
  }

  private store({ description, file }: Verdict, checkedAt: number): void {
    const { context, ledger } = this.session;
    const { key } = description;
    this.changed.delete(key);
    if (!ledger.putDescription(description, checkedAt, file)) {
      // The stored description stays and is an answer; it is the photo that cannot be settled.
      clearFailure(context.catalog, "commons", key);
      ledger.fail(
        "file",
        key,
        new RetryableFailure(
          "past_limit",
          "Its new description exceeds the size or nesting limit of a fact.",
        ),
      );
    } else if (file && ledger.isWithdrawn(description)) ledger.fail("file", key, NO_LONGER_FREE);
    else if (file) ledger.put(file, checkedAt);
  }
}

/** The five rules. The first that fits decides. */
function judge({ stored, before, after, asset }: Evidence): Outcome<Verdict> {
  if (before instanceof RetryableFailure) return failedCheck("before", before);
  if (after instanceof RetryableFailure) return failedCheck("after", after);
  if (versionOf(before) !== versionOf(after))
    return new RetryableFailure("changed", "The file or its description changed during the download.");
  if (before.status === "missing" || after.status === "missing") return { description: after };
  const stale = staleness(before, stored);
  if (stale) return stale;
  if (asset instanceof RetryableFailure) return asset;
  // The first check is the one that names the address of the download.
  return { description: before, file: fileFact(before, after, asset as Asset) };
}

function failedCheck(when: string, { message, stopIfOutage }: RetryableFailure): RetryableFailure {
  const failure = new RetryableFailure("check_failed", `The check ${when} the download failed. ${message}`);
  return Object.assign(failure, { stopIfOutage });
}

function versionOf(check: Description): string {
  return check.status === "missing"
    ? "gone"
    : [check.pageid, check.revision, check.file_revision.sha1, check.file_revision.timestamp].join();
}

function fileFact(before: CommonsFact, after: CommonsFact, asset: Asset): FileFact {
  return {
    kind: "file",
    key: before.key,
    status: "present",
    identity: before.identity,
    revision: before.file_revision,
    filename: before.filename,
    asset: { path: `assets/${asset.sha256}`, ...asset },
    revision_before: witness(before),
    revision_after: witness(after),
  };
}
