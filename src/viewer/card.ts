import { escapedText } from "../model/markup.js";
import { licenceIn } from "../places/credit.js";
import { FACT_COLUMNS } from "../places/fields.js";
import type { Place, PlacePhoto, PlaceText } from "../places/place.js";
import { InputError } from "../system/errors.js";
import type { CardText, StoredCard } from "./answers.js";
import { PATHS, PHOTO_SUFFIXES } from "./paths.js";

export type ShownPlace = Omit<Place, "names" | "photo"> & { photo?: Omit<PlacePhoto, "url"> };

/** A card, and the picture that its `photo` leads to. */
export interface CardFiles {
  card: StoredCard;
  picture?: Uint8Array;
}

/** As against one that could not be read. */
export class NoSuchPlace extends InputError {}

function textOf(text: PlaceText): CardText {
  const { language, name, description, locality, title = "", summary, url, credit } = text;
  const names = { language, name, description, class: text.class, locality };
  // A file that was written with --no-html has only the summary.
  const html = text.html || (summary && `<p>${escapedText(summary)}</p>`);
  if (!html) return names;
  const { notices, ...licence } = licenceIn(credit ?? "");
  const source = { text: title, url };
  return { ...names, article: { html, source, licence: { text: licence.name, url: licence.url }, notices } };
}

function photoOf({ id, photo }: ShownPlace): StoredCard["photo"] {
  const suffix = photo && PHOTO_SUFFIXES.get(photo.mime);
  if (!suffix) return undefined;
  const { width, height, author } = photo;
  return {
    src: PATHS.photo(id, suffix),
    width,
    height,
    author,
    source: { text: photo.title, url: photo.source_url },
    licence: { text: photo.licence, url: photo.licence_url },
  };
}

export function cardOf(place: ShownPlace): CardFiles {
  const { id, name = null, kind, lon, lat, bounds, rank, min_zoom, sitelinks, osm } = place;
  const fields = FACT_COLUMNS.map((column) => [column, place[column as keyof ShownPlace] ?? undefined]);
  const card: StoredCard = {
    id,
    name,
    kind,
    point: [lon, lat],
    bounds,
    fields: Object.fromEntries(fields),
    standing: { rank, min_zoom, sitelinks },
    osm,
    texts: place.texts.map(textOf),
    photo: photoOf(place),
  };
  return { card, picture: place.photo?.data };
}
