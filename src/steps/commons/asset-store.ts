import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { assetFile } from "../../catalog/assets.js";
import { deleteFact } from "../../catalog/facts.js";
import { getDownload, putDownload, storedPhotos, type Upload } from "../../catalog/requests.js";
import type { CommonsFact } from "../../model/fact-types.js";
import { RetryableFailure } from "../../net/failures.js";
import { sha256 } from "../../system/digest.js";
import { PARTIAL_SUFFIX, syncPath, writeAtomically } from "../../system/files.js";
import type { StepContext } from "../../work/context.js";
import type { Job } from "../../work/job.js";
import type { Ledger } from "./ledger.js";

export interface StoredAsset {
  sha256: string;
  bytes: number;
}

export function uploadOf({ pageid, file_revision }: CommonsFact): Upload {
  return { pageid, ...file_revision };
}

/** The picture that any earlier call downloaded for this upload, if it is still whole. */
export function findPicture({ catalog, work }: StepContext, upload: Upload): Buffer | undefined {
  const digest = getDownload(catalog, upload);
  if (digest === undefined || sizeOf(work, digest) === undefined) return undefined;
  const bytes = readFileSync(assetFile(work, digest));
  return sha256(bytes) === digest ? bytes : undefined;
}

export async function storeAsset(
  { catalog, work }: StepContext,
  upload: Upload,
  bytes: Buffer,
  /** Each of those that store at the same time has its own partial file. */
  writer: number | "" = "",
): Promise<StoredAsset> {
  const digest = sha256(bytes);
  const folder = join(work, "assets");
  // The row comes first, so that no kill leaves an asset that nothing can find. It is only a hint, which
  // `findPicture` checks.
  putDownload(catalog, upload, digest);
  await writeAtomically(assetFile(work, digest), bytes, {
    partial: join(folder, `download${writer}${PARTIAL_SUFFIX}`),
  });
  // The asset's own folder may be new.
  await syncPath(folder);
  return { sha256: digest, bytes: bytes.length };
}

export function hasLostPhotos({ catalog, work }: Job): boolean {
  for (const photo of storedPhotos(catalog)) if (sizeOf(work, photo.sha256) !== photo.bytes) return true;
  return false;
}

/** Withdraws each `file` fact whose asset is gone or has the wrong size, so that it is fetched again. */
export async function withdrawLostPhotos(context: StepContext, ledger: Ledger): Promise<void> {
  const stage = context.report.stage("checking stored photos", { unit: "photos" });
  await context.forEach(storedPhotos(context.catalog), (photo) => {
    stage.advance();
    if (sizeOf(context.work, photo.sha256) === photo.bytes) return;
    deleteFact(context.catalog, "file", photo.key);
    ledger.fail(
      "file",
      photo.key,
      new RetryableFailure("asset_lost", "Its stored photo is gone or damaged, and has to be fetched again."),
    );
  });
}

function sizeOf(work: string, digest: string): number | undefined {
  return statSync(assetFile(work, digest), { throwIfNoEntry: false })?.size;
}
