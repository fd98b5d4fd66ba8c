import { countOld, countOpen } from "../../catalog/requests.js";
import { BATCH_SIZE } from "../../net/mediawiki/batches.js";
import { SECONDS_A_THUMBNAIL, SECONDS_AN_API_REQUEST } from "../../sources/estimates.js";
import type { Catalog } from "../../work/catalog.js";
import type { Freshness } from "../../work/max-age.js";

/** A guess, on the large side. */
const THUMBNAIL_BYTES = 80_000;

/**
 * Distinct things to ask for. Each of `files` is also among `descriptions`, unless that is already stored.
 */
export interface CommonsAmounts {
  categories: number;
  descriptions: number;
  files: number;
}

export interface CommonsEstimate {
  requests: number;
  seconds: number;
  /** Of the photos. */
  bytes: number;
}

export function openAmounts(catalog: Catalog): CommonsAmounts {
  return {
    categories: countOpen(catalog, "categories"),
    descriptions: countOpen(catalog, "descriptions"),
    files: countOpen(catalog, "files"),
  };
}

export function countOldAnswers(catalog: Catalog, { since }: Freshness): number {
  const works = ["categories", "descriptions", "mediainfo"] as const;
  return works.reduce((sum, work) => sum + countOld(catalog, work, since), 0);
}

/** Roughly what these amounts, and a check of `old` answers, cost at Wikimedia when it is not busy. */
export function estimateCommons(
  { categories, descriptions, files }: CommonsAmounts,
  old = 0,
): CommonsEstimate {
  const batches = (count: number): number => Math.ceil(count / BATCH_SIZE);
  // A file that is described in this call needs no other first check.
  const describing = batches(Math.max(descriptions, files) + old) + batches(files);
  const others = categories + batches(descriptions);
  const besideEachOther = Math.max(describing * SECONDS_AN_API_REQUEST, files * SECONDS_A_THUMBNAIL);
  return {
    requests: describing + others + files,
    seconds: Math.ceil(besideEachOther + others * SECONDS_AN_API_REQUEST),
    bytes: files * THUMBNAIL_BYTES,
  };
}
