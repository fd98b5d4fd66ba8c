// A job's card of a place: the record that `export` would write, with what `why` says of it.

import { broughtBy } from "../../catalog/brought.js";
import { objectNamed, type StoredObject } from "../../catalog/browsing.js";
import { objectsWithLinks } from "../../catalog/lookups.js";
import { isSelected } from "../../catalog/selection.js";
import { VERDICTS } from "../../catalog/unlinked.js";
import { linkStage } from "../../inspect/why/fact-stages.js";
import { subjectStage } from "../../inspect/why/index.js";
import type { Stage } from "../../inspect/why/stages.js";
import { targetIn } from "../../inspect/why/target.js";
import { shardsOf } from "../../model/grid.js";
import { linkKey } from "../../model/tags.js";
import type { Unusable } from "../../places/credit.js";
import { defaultLanguages } from "../../places/job-about.js";
import { JobReader, type MadePlace } from "../../places/job-reader.js";
import { MAX_ZOOM } from "../../places/min-zoom.js";
import { middleOf } from "../../places/sphere.js";
import { InputError } from "../../system/errors.js";
import type { Catalog } from "../../work/catalog.js";
import type { StoredCard } from "../answers.js";
import type { Atlas } from "../atlas.js";
import { type CardFiles, cardOf, NoSuchPlace } from "../card.js";
import type { JobNotes } from "../job-answers.js";
import { closureOf, identityOf, ObjectReader, traceTag } from "./subject.js";

type Gap = JobNotes["gaps"][number];
/** `fault` is why its photo cannot be read. */
type Made = Partial<MadePlace> & { fault?: string };

const UNUSABLE: Record<Unusable["unusable"], string> = {
  no_author: "Its licence needs an author, and it names none.",
  non_free: "Its licence is not known to be free.",
  gfdl_only: "It is under the GFDL alone.",
  no_licence: "It names no licence.",
};
const PHOTO_STAGES = ["photo", "commons", "file", "category"];

/** A photo that cannot be read leaves the rest of the place to be shown. */
function madePlace(catalog: Catalog, atlas: Atlas | undefined, id: string): Made {
  const min_zoom = atlas?.places.get(id)?.min_zoom ?? MAX_ZOOM;
  const reader = new JobReader([catalog], defaultLanguages([catalog]));
  const make = (photo: boolean) => reader.place({ id, min_zoom }, { articles: true, names: false, photo });
  try {
    return make(true) ?? {};
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...make(false), fault: error.message };
  }
}

function gapsAt(of: Gap["of"], stages: Stage[], identity?: string): Gap[] {
  const gaps = stages.flatMap(({ key, state, reason, note = reason ?? state }) =>
    state === "present" ? [] : [{ of, key: key === identity ? undefined : key, note }],
  );
  return [...new Map(gaps.map((gap) => [`${gap.key} ${gap.note}`, gap])).values()];
}

/** Why articles, photos, classes and locales are not there. Without a subject, the way ends at the tags. */
function gapsOf(catalog: Catalog, identity: string, links: string[], made: Made): Gap[] {
  if (broughtBy(catalog, identity, ["links"]).links.length === 0) {
    const stages = links.map((key) => linkStage(catalog, key));
    return [...gapsAt("article", stages), ...gapsAt("photo", stages)];
  }
  const { next = [] } = subjectStage(catalog, identity);
  const at = (kinds: string[]): Stage[] => next.filter(({ kind }) => kinds.includes(kind));
  const articles = gapsAt("article", at(["entity", "article"]), identity);
  if (articles.length === 0 && made.place?.texts.every(({ html }) => !html))
    articles.push({ of: "article", note: "Its articles have no prose, or belong to another item." });
  const unusable = (made.unusable ?? []).map(({ file, reason }) => ({ key: file, note: UNUSABLE[reason] }));
  const own = [...unusable, ...(made.fault ? [{ note: made.fault }] : [])];
  const photos = gapsAt("photo", at(PHOTO_STAGES), identity);
  const items = gapsAt("item", at(["class", "locale"]));
  return [...articles, ...photos, ...items, ...own.map((gap): Gap => ({ of: "photo", ...gap }))];
}

function cardOfObject(object: StoredObject, reader: ObjectReader): StoredCard {
  const { osm, box } = object;
  return {
    id: osm,
    name: reader.ownName(osm) ?? null,
    kind: "other",
    point: box && middleOf(box),
    bounds: box,
    osm: [osm],
    texts: [],
  };
}

function whyNoPlace(catalog: Catalog, identity: string | undefined, isMade: boolean): string | undefined {
  if (identity === undefined) return "Its tags lead to no item and no page.";
  if (!isMade) return "Neither OpenStreetMap nor Wikidata gives it a position.";
  return isSelected(catalog, identity) ? undefined : `${identity} is not in the selection.`;
}

/** The object that an id names, or the first of a subject. */
function objectMeant(catalog: Catalog, id: string): StoredObject | undefined {
  const target = targetIn(id);
  if (!target) return undefined;
  if ("osm" in target) return objectNamed(catalog, target.osm);
  const links =
    "page" in target
      ? [linkKey("wikipedia", target.typed)]
      : [linkKey("wikidata", target.identity), ...broughtBy(catalog, target.identity, ["links"]).links];
  const [first] = objectsWithLinks(catalog, links);
  return first && objectNamed(catalog, first.osm);
}

/** Those of one object, and then those of the other objects of a place. */
function findingsOf(reader: ObjectReader, osm?: string, place?: string): JobNotes["findings"] {
  const own = osm === undefined ? [] : reader.linter.ofObject(osm);
  const others = place === undefined ? [] : reader.linter.ofSubject(place);
  return [...own, ...others.filter(({ findings }) => findings[0]?.osm !== osm)].flatMap(
    ({ findings, point }) =>
      findings.map(({ url: _, ...finding }) => ({ ...finding, name: reader.ownName(finding.osm), point })),
  );
}

export function cardInJob(
  catalog: Catalog,
  atlas: Atlas | undefined,
  id: string,
  language: string,
): CardFiles {
  const indexed = atlas?.places.get(id);
  const object = objectMeant(catalog, id) ?? (indexed && objectNamed(catalog, indexed.osm[0] ?? ""));
  const named = indexed?.id ?? id;
  if (!object && VERDICTS.get(catalog, named)?.is !== "place")
    throw new NoSuchPlace(`${id} is not among the subjects that were imported.`);
  // Of an object's two places, that of its wikidata tag is meant.
  const ofObject = object ? identityOf(catalog, object) : named;
  const identity = object?.osm === id ? (ofObject ?? indexed?.id) : (indexed?.id ?? ofObject);
  const made = identity === undefined ? {} : madePlace(catalog, atlas, identity);
  const reader = new ObjectReader(catalog, language);
  const { card, picture }: CardFiles = made.place
    ? cardOf(made.place)
    : { card: cardOfObject(object as StoredObject, reader) };
  const objects = card.osm.flatMap((osm) => objectNamed(catalog, osm) ?? []);
  const links = [...new Set(objects.flatMap((each) => each.links))];
  const noPlace = whyNoPlace(catalog, identity, made.place !== undefined);
  const gaps = gapsOf(catalog, identity ?? "", links, made);
  const asked = object && (!made.place || "osm" in (targetIn(id) ?? {})) ? object.osm : undefined;
  const findings = findingsOf(reader, asked, made.place?.id);
  const job: JobNotes = {
    ...closureOf(catalog, identity, language),
    tags: links.map((link) => traceTag(catalog, link, findings)),
    gaps: noPlace ? [{ of: "place", note: noPlace }, ...gaps] : gaps,
    findings,
    shards: [...new Set(objects.flatMap(({ box }) => shardsOf(box)))],
  };
  return { card: { ...card, job }, picture };
}
