// Whether a tag's item can be the object itself. One tag is mended from the other only where it can.
import { siteOf } from "../../model/wikipedias.js";
import { type Tags, tagTest } from "../../places/kind.js";
import { type Evidence, isTargetOwn, type KnownItem, type Tag, valueFor } from "./evidence.js";
import { farFromItem, scattered } from "./position-rules.js";

/** Objects that are about something else. */
export const DEPICTS = ["historic=memorial|monument", "memorial=*", "tourism=artwork|information"];
/** Such objects often carry the article of an event or a firm. */
const BORROWERS = [...DEPICTS, "shop=*", "brand=*"];

/** The item is no place, or lies elsewhere. */
export function isMisfit(object: Evidence, tag: Tag): boolean {
  const { item } = tag;
  if (!item) return false;
  return item.kind === "no place" || item.isClass || Boolean(topicOf(item) ?? farFromItem(object, tag));
}

/** The object's other tags show that the article is about something that it only relates to. */
function isBorrowed({ tags = {} }: Evidence, page: Tag, item: KnownItem): boolean {
  const isRepeated = Object.keys(tags).some((key) => key.endsWith(":wikipedia") && tags[key] === page.value);
  if (isRepeated || keyHolding(tags, item)) return true;
  return item.classes.length > 0 && !item.kind && item.coordinates.length === 0 && hasAny(tags, BORROWERS);
}

/** The item of the `wikipedia` tag, where nothing speaks against its being the object's. */
export function itemOfArticle(object: Evidence): KnownItem | undefined {
  const page = object.wikipedia;
  if (!page?.item || isMisfit(object, page) || scattered(object, page)) return undefined;
  // The `wikidata` tag is the one in doubt, so only the names can tell about a redirect.
  if (page.target && !isTargetOwn({ ...object, wikidata: undefined })) return undefined;
  return isBorrowed(object, page, page.item) ? undefined : page.item;
}

/** The article of the `wikidata` tag's item, where that fits, in the language of the `wikipedia` tag. */
export function articleOfItem(object: Evidence): string | undefined {
  const { wikidata, wikipedia } = object;
  if (!wikidata || !wikipedia || "fault" in wikipedia.parsed || isMisfit(object, wikidata)) return undefined;
  const title = wikidata.item?.titleOn(siteOf(wikipedia.parsed.language));
  return title && valueFor(wikipedia, wikipedia.parsed, title);
}

// What an item is about where that is no place, and how an object's other tags relate to it.

export type Topic = "disambiguation page" | "list" | "person" | "taxon" | "brand" | "class of things";

const TOPICS = new Map<number, Topic>([
  [4167410, "disambiguation page"],
  [22808320, "disambiguation page"], // Of a human name.
  [13406463, "list"],
  [5, "person"],
  [16521, "taxon"],
  [310890, "taxon"], // Monotypic.
  [23038290, "taxon"], // Fossil.
  [431289, "brand"],
  [507619, "brand"], // Retail chain.
  [18534542, "brand"], // Restaurant chain.
  [18509232, "brand"], // Fast food chain.
  [1631129, "brand"], // Hotel chain.
]);

export function hasAny(tags: Tags, patterns: string[]): boolean {
  return patterns.some((each) => tagTest(each)(tags));
}

/** Undefined for a place, and for an item that is a place too. */
export function topicOf({ kind, classes, superclasses, isClass }: KnownItem): Topic | undefined {
  if (kind !== undefined && kind !== "no place" && kind !== "unread") return undefined;
  // One step up finds a supermarket chain. Far enough up Wikidata's tree, everything is everything.
  const topic = [...classes, ...superclasses].map((each) => TOPICS.get(each)).find(Boolean);
  return topic ?? (isClass && kind !== "unread" ? "class of things" : undefined);
}

/** A key such as `operator:wikidata` that names the item. Those may hold several. */
export function keyHolding(tags: Tags, { id }: KnownItem): string | undefined {
  const holds = (key: string): boolean => tags[key].split(";").some((each) => each.trim() === id);
  return Object.keys(tags).find((key) => key.endsWith(":wikidata") && holds(key));
}
