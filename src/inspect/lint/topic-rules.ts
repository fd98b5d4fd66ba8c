// Rules about what an item is: the two tags are for the object itself, and other keys for what it relates to.
import type { Tags } from "../../places/kind.js";
import { type Evidence, type KnownItem, named, type Rule, type Tag } from "./evidence.js";
import { articleOfItem, DEPICTS, hasAny, keyHolding, type Topic, topicOf } from "./fit.js";
import { isNear } from "./spread.js";

/** The first row that fits gives the key's prefix, and when that key is right. No `tags` fit any object. */
const KEYS_MEANT: { topic?: Topic; tags?: string[]; prefix: string; when: string }[] = [
  { topic: "person", tags: ["historic=tomb", "cemetery=grave"], prefix: "buried", when: "they lie here" },
  { tags: DEPICTS, prefix: "subject", when: "the object shows or commemorates it" },
  {
    topic: "person",
    tags: ["highway=*", "place=*", "leisure=park", "amenity=school|place_of_worship", "type=street"],
    prefix: "name:etymology",
    when: "the object is named after them",
  },
  { topic: "person", prefix: "subject", when: "the object is about them" },
  { topic: "taxon", prefix: "species", when: "that is what grows or lives here" },
  { topic: "brand", prefix: "brand", when: "the object is one of its branches" },
  {
    topic: "class of things",
    tags: ["historic=aircraft|locomotive|tank|cannon|vehicle|railway_car", "generator:source=*"],
    prefix: "model",
    when: "the object is of that model",
  },
];

/** A firm's own seat or works may well carry its item. */
const SEATS = [
  "office=*",
  "building=office",
  "man_made=works",
  "industrial=*",
  "landuse=industrial",
  "craft=*",
];

/** Within these metres of a brand's coordinate, an object may be the one brewery of that name. */
const AT_THE_SEAT = 30_000;
/** The same for an object which says itself that the item is its brand. */
const AT_THE_DOOR = 1000;

const isBrandOf = ({ tags }: Evidence, { id }: KnownItem): boolean => tags?.["brand:wikidata"] === id;

/** Wikidata calls many a chain just a business. */
function topicFor(object: Evidence, item: KnownItem): Topic | undefined {
  return topicOf(item) ?? (!item.kind && isBrandOf(object, item) ? "brand" : undefined);
}

const isPage = (topic?: Topic): boolean => topic === "disambiguation page" || topic === "list";

/** The first tag whose item has such a topic, and a sentence on the other if it leads there too. */
function tagAbout(object: Evidence, isWanted: (topic: Topic, item: KnownItem) => boolean) {
  const { wikidata, wikipedia } = object;
  // A redirect into a list or a wider article may stand for the object all the same.
  for (const about of [wikidata, wikipedia?.target ? undefined : wikipedia]) {
    const item = about?.item;
    const topic = item && topicFor(object, item);
    if (!about || !item || !topic || !isWanted(topic, item)) continue;
    const isShared = about !== wikipedia && wikipedia?.item?.id === item.id;
    return { about, item, topic, also: isShared ? ` The ${wikipedia.key} tag leads there too.` : "" };
  }
  return undefined;
}

export const notAnArticle: Rule = (object) => {
  const found = tagAbout(object, isPage);
  if (!found) return undefined;
  const { about, item, topic, also } = found;
  // A relation may gather just what a list lists.
  if (topic === "list" && object.osm.startsWith("r")) return undefined;
  const suggestion = about === object.wikipedia ? articleOfItem(object) : undefined;
  const advice = "Name the one that is about this object, or remove the tag.";
  return {
    about,
    suggestion,
    message: `${named(item)} is a ${topic}, not about one thing. ${advice}${also}`,
  };
};

function isMisplaced(topic: Topic, item: KnownItem, object: Evidence): boolean {
  const { osm, tags, box } = object;
  if (topic === "brand") {
    if (!tags || hasAny(tags, SEATS)) return false;
    if (item.coordinates.length === 0) return true;
    return box !== undefined && !isNear(item, box, isBrandOf(object, item) ? AT_THE_DOOR : AT_THE_SEAT);
  }
  // Wikidata makes classes of networks, zones and sets of routes, which a relation may map whole.
  return topic === "class of things" ? !osm.startsWith("r") : !isPage(topic);
}

function adviceOn(about: Tag, item: KnownItem, topic: Topic, tags: Tags): string {
  const holder = keyHolding(tags, item);
  if (holder) return `It is in ${holder} already, so remove this tag.`;
  const meant = KEYS_MEANT.find(
    (row) => (row.topic ?? topic) === topic && (!row.tags || hasAny(tags, row.tags)),
  );
  if (!meant) return "Name the object's own item or article, or remove the tag.";
  return `Move the value to ${meant.prefix}:${about.key} if ${meant.when}.`;
}

export const notAPlace: Rule = (object) => {
  const found = tagAbout(object, (topic, item) => isMisplaced(topic, item, object));
  if (!found) return undefined;
  const { about, item, topic, also } = found;
  const advice = adviceOn(about, item, topic, object.tags ?? {});
  return { about, message: `${named(item)} is a ${topic}, not this object. ${advice}${also}` };
};
