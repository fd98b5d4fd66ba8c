import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { assetFile } from "../catalog/assets.js";
import { broughtBy } from "../catalog/brought.js";
import { getCheck } from "../catalog/checks.js";
import { getFact, presentFact } from "../catalog/facts.js";
import { photoCandidates } from "../catalog/photo-candidates.js";
import type { CommonsFact } from "../model/fact-types.js";
import { isMap, photosFirst } from "../model/picture-names.js";
import { byCodePoint } from "../model/titles.js";
import { sha256 } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import { shellWord } from "../system/shell.js";
import type { Catalog } from "../work/catalog.js";
import { photoCredit, type Unusable } from "./credit.js";
import { pictureOf } from "./picture.js";
import type { PlacePhoto } from "./place.js";

export interface PhotoChoice {
  photo?: PlacePhoto;
  /** The key of its file. */
  file?: string;
  /** The files before it that cannot be credited. */
  unusable: { file: string; reason: Unusable["unusable"] }[];
}

/** The files that were asked of Commons for a subject: its main photos in their order, then the others. */
function* filesOf(catalog: Catalog, id: string): Generator<string> {
  const { photos, descriptions } = broughtBy(catalog, id, ["photos", "descriptions"]);
  const waiting = new Set(descriptions);
  // Finding the order may mean reading an article's fact.
  if (waiting.size > 1 || photos.length === 0) {
    for (const key of waiting.size > 0 ? photoCandidates(catalog, id) : []) {
      if (waiting.delete(key)) yield key;
    }
  }
  yield* photos.filter((key) => waiting.has(key)).sort(byCodePoint);
}

/** A file's description, from the job that asked Commons last. Undefined if that one found it deleted. */
function latestDescription(catalogs: Catalog[], key: string): CommonsFact | undefined {
  if (catalogs.length === 1) return presentFact(catalogs[0], "commons", key);
  const answers = catalogs.flatMap((catalog) => {
    const fact = getFact(catalog, "commons", key);
    const at = getCheck(catalog, "commons", key) ?? 0;
    return fact ? [{ fact, at, revision: fact.revision ?? Number.MAX_SAFE_INTEGER }] : [];
  });
  const fact = answers.sort((a, b) => b.at - a.at || b.revision - a.revision)[0]?.fact;
  return fact?.status === "present" ? fact : undefined;
}

/** A damaged picture is left where it is, since the job may be one that is only read. */
function readPicture({ work }: Catalog, key: string, digest: string): Buffer {
  const path = assetFile(work, digest);
  const data = existsSync(path) ? readFileSync(path) : undefined;
  if (data && sha256(data) === digest) return data;
  const fault = data ? "is damaged. Delete it, and fetch" : "is gone. Fetch";
  throw new InputError(
    `${path}, the photo of ${key}, ${fault} it again with: wiki commons --work ${shellWord(work)}`,
  );
}

/**
 * A subject's best photo that can be credited. `catalogs` are in order of preference. `isOutdated` says that
 * a newer job has taken a file from the subject.
 */
export function choosePhoto(
  catalogs: Catalog[],
  id: string,
  isOutdated: (catalog: Catalog, key: string) => boolean,
): PhotoChoice {
  const unusable: PhotoChoice["unusable"] = [];
  for (const catalog of catalogs) {
    for (const key of photosFirst(filesOf(catalog, id))) {
      const description = latestDescription(catalogs, key);
      if (!description || isMap(key, description.categories) || isOutdated(catalog, key)) continue;
      const credit = photoCredit(description);
      if ("unusable" in credit) {
        unusable.push({ file: key, reason: credit.unusable });
        continue;
      }
      const file = presentFact(catalog, "file", key);
      // The credit of a newer upload is not that of this picture.
      if (!file || (catalogs.length > 1 && !isDeepStrictEqual(file.revision, description.file_revision)))
        continue;
      const data = readPicture(catalog, key, file.asset.sha256);
      const known = { author: credit.author || undefined, licence_url: credit.licence_url || undefined };
      const photo = { ...pictureOf(data), data, url: file.asset.url, ...credit, ...known };
      return { photo, file: key, unusable };
    }
  }
  return { unusable };
}
