import type { CommonsFact, FactOf, FileFact, Witness } from "../../model/fact-types.js";
import { canonicalJson } from "../../model/facts.js";
import { RetryableFailure } from "../../net/failures.js";
import { smallerWidthOf, sourceOf } from "./pictures.js";

export function witness({ filename, revision, imageinfo }: CommonsFact): Witness {
  const { timestamp, sha1, extmetadata } = imageinfo;
  const seen = [{ timestamp, sha1, description_revision: revision, extmetadata }];
  return { query: { pages: { compact: { title: `File:${filename}`, imageinfo: seen } } } };
}

/** Whether a photo was witnessed with just this upload, credit and address, and so may be shipped with it. */
export function isWitnessedWith(photo: FileFact, description: FactOf<"commons">): boolean {
  if (description.status !== "present" || description.identity !== photo.identity) return false;
  const source = sourceOf(description.imageinfo);
  if (source instanceof RetryableFailure) return false;
  const isInPlaceOfOriginal = source.input === "original" && smallerWidthOf(photo.asset) !== undefined;
  if (source.url !== photo.asset.url && !isInPlaceOfOriginal) return false;
  return canonicalJson(photo.revision_before) === canonicalJson(witness(description));
}

/**
 * Readers of shards require that a description names its photo's address. So one whose photo is a smaller
 * thumbnail is stored as the API gives it for that width.
 */
export function namingSourceOf(
  photo: FileFact | undefined,
  description: FactOf<"commons">,
): FactOf<"commons"> {
  const thumbwidth = photo && smallerWidthOf(photo.asset);
  if (!thumbwidth || description.status !== "present" || !isWitnessedWith(photo, description))
    return description;
  const { imageinfo } = description;
  const thumbheight = Math.round((Number(imageinfo.height) * thumbwidth) / Number(imageinfo.width));
  return { ...description, imageinfo: { ...imageinfo, thumburl: photo.asset.url, thumbwidth, thumbheight } };
}

/** A name that has become a redirect to an older page is not a stale answer. */
export function staleness(
  check: FactOf<"commons">,
  stored?: FactOf<"commons">,
): RetryableFailure | undefined {
  if (check.status !== "present" || stored?.status !== "present") return undefined;
  if (check.pageid !== stored.pageid || check.revision >= stored.revision) return undefined;
  return new RetryableFailure(
    "stale_answer",
    `The server returned revision ${check.revision} of the description, ` +
      `which is older than the stored revision ${stored.revision}.`,
  );
}
