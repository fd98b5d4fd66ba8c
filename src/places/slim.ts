// What --no-html and --photo-width take from a place.

import { loadOptional } from "../system/optional-package.js";
import type { Slimming } from "./formats/format.js";
import type { Place, PlacePhoto } from "./place.js";

const WEBP_QUALITY = 75;

/** The main thread must load it before any other does, or the first thread to end would unload it. */
export function loadSharp(): typeof import("sharp").default {
  return loadOptional("sharp", "--photo-width");
}

/** Upright, and never enlarged. A picture that cannot be decoded stays as it is. */
async function shrunk(photo: PlacePhoto, width: number): Promise<PlacePhoto> {
  const picture = loadSharp()(photo.data).rotate().resize({ width, withoutEnlargement: true });
  const made = await picture
    .webp({ quality: WEBP_QUALITY })
    .toBuffer({ resolveWithObject: true })
    .catch(() => undefined);
  if (!made) return photo;
  return { ...photo, mime: "image/webp", width: made.info.width, height: made.info.height, data: made.data };
}

export async function slim(place: Place, { withoutHtml, photoWidth }: Slimming): Promise<void> {
  if (withoutHtml) place.texts = place.texts.map(({ html: _, ...text }) => text);
  if (photoWidth && place.photo) place.photo = await shrunk(place.photo, photoWidth);
}
