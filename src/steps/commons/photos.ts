import { dateOf } from "../../catalog/checks.js";
import { getFact } from "../../catalog/facts.js";
import { countOpen, isRequested, openKeys, type Upload } from "../../catalog/requests.js";
import type { CommonsFact, FileFact } from "../../model/fact-types.js";
import { type Outcome, Postponed, RetryableFailure } from "../../net/failures.js";
import { inBatches } from "../../net/mediawiki/batches.js";
import { sha256 } from "../../system/digest.js";
import { clearFailure } from "../../work/failures.js";
import type { Network } from "../../work/network.js";
import { findPicture, type StoredAsset, storeAsset, uploadOf } from "./asset-store.js";
import { askDescriptions, askThumbnail, type Description } from "./descriptions.js";
import type { Media } from "./media.js";
import { pictureFault, SMALLER_WIDTHS, type Source, sourceOf } from "./pictures.js";
import type { Session } from "./session.js";
import { NO_LONGER_FREE } from "./withdrawals.js";
import { isWitnessedWith, staleness, witness } from "./witnesses.js";

type Asset = Source & StoredAsset;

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
  downloads = 0;
  downloadedBytes = 0;

  /** `changed` are files that have a photo, and need a new one or new witnesses. */
  constructor(
    private readonly session: Session,
    private readonly network: Network,
    private readonly media: Media,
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

  /** The due files in batches. Originals come last and apart, since their host is far slower. */
  *batches(): Generator<string[]> {
    yield* inBatches(this.filesToFetch({ areOriginals: false }));
    yield* inBatches(this.filesToFetch({ areOriginals: true }));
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

  /** Settles up to 50 files that have a present description. */
  async fetch(due: string[], onFile: () => void): Promise<void> {
    const { context, api, ledger } = this.session;
    const { catalog } = context;
    const keys = ledger.untried("file", due);
    const round = new Map<string, Evidence>();
    for (const [key, before] of await askDescriptions(api, keys)) {
      const stored = getFact(catalog, "commons", key) as CommonsFact;
      const isPresent = !(before instanceof RetryableFailure) && before.status === "present";
      const asset = isPresent && !staleness(before, stored) ? await this.assetOf(before) : undefined;
      round.set(key, { stored, before, after: before, asset });
      onFile();
    }
    const checked = keys.filter((key) => !(round.get(key)?.before instanceof RetryableFailure));
    for (const [key, after] of await askDescriptions(api, checked))
      (round.get(key) as Evidence).after = after;
    catalog.transaction(() => {
      for (const [key, evidence] of round) this.settle(key, judge(evidence));
    });
  }

  private *filesToFetch({ areOriginals }: { areOriginals: boolean }): Generator<string> {
    const { context, ledger } = this.session;
    for (const key of this.dueFiles()) {
      const description = getFact(context.catalog, "commons", key) as CommonsFact;
      const source = sourceOf(description.imageinfo);
      const isOriginal = !(source instanceof RetryableFailure) && source.input === "original";
      if (isOriginal !== areOriginals) continue;
      if (ledger.isWithdrawn(description)) ledger.fail("file", key, NO_LONGER_FREE);
      else yield key;
    }
  }

  private async assetOf(description: CommonsFact): Promise<Outcome<Asset>> {
    const { context, shared } = this.session;
    const usual = sourceOf(description.imageinfo);
    if (usual instanceof RetryableFailure) return usual;
    const upload = uploadOf(description);
    const known = findPicture(context, upload);
    if (known) shared.putPicture(upload, known);
    else context.checkDisk();
    let source: Outcome<Source> | undefined;
    const download = async (): Promise<Outcome<Buffer>> => {
      const picture = await this.download(description.key, usual, upload);
      source = picture instanceof Postponed ? await this.smallerSource(description) : usual;
      if (source === usual) return picture;
      return source instanceof RetryableFailure ? source : this.download(description.key, source, upload);
    };
    const picture = known ?? (await this.network.fetchOnce(() => shared.picture(upload), download));
    if (picture instanceof RetryableFailure) return picture;
    // A stored picture that is not the original was taken in its place.
    const isSmaller = usual.input === "original" && pictureFault(picture, usual, upload.sha1);
    source ??= isSmaller ? await this.smallerSource(description) : usual;
    if (source instanceof RetryableFailure) return source;
    const stored = known
      ? { sha256: sha256(known), bytes: known.length }
      : await storeAsset(context, upload, picture);
    return { ...source, ...stored };
  }

  private async smallerSource({ key, imageinfo }: CommonsFact): Promise<Outcome<Source>> {
    const width = SMALLER_WIDTHS.find((each) => each < Number(imageinfo.width));
    if (width) return askThumbnail(this.session.api, key, width);
    return new RetryableFailure(
      "original_refused",
      "The server refuses the original for now, and it is too narrow for a thumbnail.",
    );
  }

  private async download(key: string, source: Source, upload: Upload): Promise<Outcome<Buffer>> {
    const { ledger, shared } = this.session;
    const bytes = await this.media.download(source, ledger.hasHttpError("file", key));
    if (bytes instanceof RetryableFailure) return bytes;
    const fault = pictureFault(bytes, source, upload.sha1);
    if (fault) return fault;
    this.downloads++;
    this.downloadedBytes += bytes.length;
    shared.putPicture(upload, bytes);
    return bytes;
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
        new RetryableFailure("past_limit", "Its new description is past the limits of a fact."),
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
