// Whether a tag's item can be the object itself. One tag is mended from the other only where it can.
import { siteOf } from "../../model/wikipedias.js";
import type { Evidence, KnownItem, Tag } from "./evidence.js";
import { isTargetOwn, valueFor } from "./evidence.js";
import { farFromItem, scattered } from "./position-rules.js";
import { DEPICTS, hasAny, keyHolding, topicOf } from "./topics.js";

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
