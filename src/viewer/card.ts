import { escapedText } from "../model/markup.js";
import { safeHtml } from "../model/text/safe-html.js";
import { licenceIn } from "../places/credit.js";
import { itemNames, shownFacts } from "../places/fields.js";
import type { Place, PlacePhoto, PlaceText } from "../places/place.js";
import type { Card, CardText } from "./answers.js";
import type { Atlas } from "./atlas.js";

export type ShownPlace = Omit<Place, "names" | "photo"> & { photo?: Omit<PlacePhoto, "url"> };

function textOf({
  language,
  name,
  description,
  title = "",
  summary,
  html,
  url,
  credit,
}: PlaceText): CardText {
  // A file that was written with --no-html has only the summary.
  html ||= summary && `<p>${escapedText(summary)}</p>`;
  if (!html) return { language, name, description };
  const licence = licenceIn(credit ?? "");
  const article = {
    // A places file may come from anywhere.
    html: safeHtml(html, language),
    source: { text: title, url },
    licence: { text: licence.name, url: licence.url },
    notices: licence.notices,
  };
  return { language, name, description, article };
}

function photoOf(photo: NonNullable<ShownPlace["photo"]>): Card["photo"] {
  const { mime, data, width, height, author } = photo;
  return {
    src: `data:${mime};base64,${Buffer.from(data).toString("base64")}`,
    width,
    height,
    author,
    source: { text: photo.title, url: photo.source_url },
    licence: { text: photo.licence, url: photo.licence_url },
  };
}

/** Its texts are in the order in which to show them, and its name is in `language` if it has one there. */
export function cardOf(place: ShownPlace, language: string, atlas?: Atlas): Card {
  const { id, kind, lon, lat, bounds, rank, min_zoom, sitelinks, osm } = place;
  const own = place.texts.filter((text) => text.language === language);
  const texts = [...new Set([...own, ...place.texts])];
  return {
    id,
    name: own[0]?.name ?? place.name ?? null,
    kind,
    description: texts.find((text) => text.description)?.description,
    point: [lon, lat],
    bounds,
    facts: shownFacts({ ...place, ...itemNames(texts) }),
    standing: { rank, min_zoom, sitelinks },
    osm,
    texts: texts.map(textOf),
    photo: place.photo && photoOf(place.photo),
    nearby: atlas?.around(id, [lon, lat], language) ?? [],
  };
}
