import { IDENTITY } from "../../model/identity.js";
import { qidOf } from "../../model/qid.js";
import { type PageTag, parseWikidataTag, parseWikipediaTag } from "../../model/tags.js";
import { InputError } from "../../system/errors.js";

export type Target = { osm: string } | { identity: string } | { page: PageTag; typed: string };

const OSM_ID = /^(n|w|r|node|way|rel|relation)[\s/:]*(-?\d+)$/i;
const OSM_URL =
  /^(?:https?:\/\/)?(?:www\.)?(?:openstreetmap|osm)\.org\/(?:browse\/|edit\?)?(node|way|relation)[/=](\d+)/i;

/** Reads an id as people paste it: plain, as a tag, or as the address of its page. */
export function targetIn(text: string): Target | undefined {
  const typed = text.trim().replace(/^wiki(?:data|pedia)\s*[=:]\s*/i, "");
  const object = OSM_ID.exec(typed) ?? OSM_URL.exec(typed);
  if (object) return { osm: object[1][0].toLowerCase() + object[2] };
  const item = parseWikidataTag(typed);
  if ("item" in item) return { identity: qidOf(item.item) };
  if (typed.startsWith("wiki-") && IDENTITY.test(typed)) return { identity: typed };
  const page = parseWikipediaTag(typed);
  return "titles" in page ? { page, typed } : undefined;
}

export function parseTarget(text: string): Target {
  const target = targetIn(text);
  if (target) return target;
  throw new InputError(
    `"${text}" is not an OSM object, an item or an article. Give one such as n123, Q42 or de:Title, ` +
      "or the address of its page.",
  );
}
