import { type Choice, members, onlyValueOf, WHOLE } from "../../dumps/json-cutter.js";
import { isObject, MAX_FACT_BYTES } from "../../model/facts.js";
import {
  type Contents,
  DETAIL_PROPERTIES,
  FACT_PROPERTIES,
  FULL_CONTENTS,
  type ItemDetails,
} from "../../model/item.js";
import { BRIEF_VALUE_KEYS, briefStatements, cutStatements, type Statement } from "../../model/statements.js";
import { isWikipediaSite } from "../../model/wikipedias.js";

/** A fact has the labels in these languages just as the dump gives them. */
export const RAW_LABELS = ["en", "de", "fr", "es", "mul"];

const each = (keys: readonly string[], choice: Choice): Record<string, Choice> =>
  Object.fromEntries(keys.map((key) => [key, choice]));

const TERM = onlyValueOf("value");
const STATEMENT = members(each(["mainsnak", "qualifiers", "rank"], WHOLE));
const BRIEF_SNAK = members({
  snaktype: WHOLE,
  datavalue: members({ value: members(each(BRIEF_VALUE_KEYS, WHOLE)) }),
});
const BRIEF_STATEMENT = members({ mainsnak: BRIEF_SNAK, qualifiers: members({}, BRIEF_SNAK), rank: WHOLE });
export const KEPT_SITELINKS = members({}, members({ title: WHOLE }));

/**
 * What `cutItem` looks at. The spill stores just this of an entity. The index's header names the properties,
 * and any other change here needs a new version of it.
 */
export const KEPT_MEMBERS = members({
  id: WHOLE,
  lastrevid: WHOLE,
  labels: members(each(RAW_LABELS, WHOLE), TERM),
  descriptions: members({}, TERM),
  aliases: members({}, TERM),
  claims: members({ ...each(FACT_PROPERTIES, STATEMENT), ...each(DETAIL_PROPERTIES, BRIEF_STATEMENT) }),
  sitelinks: KEPT_SITELINKS,
});

/** Limits on what is kept of an entity. The largest real ones have a few MB, and a value in 20 bytes. */
export const MAX_KEPT_BYTES = MAX_FACT_BYTES;
const MAX_KEPT_VALUES = 500_000;
export const TOO_LARGE =
  "The item's stored data would be larger than the limit of 16 MiB or 500,000 JSON values.";
const [COMMA, OPEN_ARRAY, OPEN_OBJECT] = Buffer.from(",[{");

export type Sitelink = [site: string, title: string];

/** What is kept of an item. */
export interface Item {
  id: number;
  revision: number;
  labels: Record<string, unknown>;
  claims: Partial<Record<(typeof FACT_PROPERTIES)[number], Statement[]>>;
  /** To every Wikipedia, since a tag may name any. */
  sitelinks: Sitelink[];
  contents: Contents;
  /** Absent unless it holds all languages. */
  details?: ItemDetails;
}

/** An item that is there and cannot be read, and why. */
export interface UnreadableItem {
  id: number;
  sitelinks: Sitelink[];
  unreadable: string;
}

/** Wikibase writes an empty object as `[]`. */
export function membersOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

function titlesOf(value: unknown, isWanted: (site: string) => boolean): Sitelink[] {
  const sitelinks: Sitelink[] = [];
  for (const [site, link] of Object.entries(membersOf(value))) {
    const { title } = membersOf(link);
    if (isWanted(site) && typeof title === "string") sitelinks.push([site, title]);
  }
  return sitelinks;
}

/** The sitelinks that a tag may name. */
export function sitelinksOf(value: unknown): Sitelink[] {
  return titlesOf(value, (site) => site.endsWith("wiki") && site !== "commonswiki");
}

/** The text of a label, description or alias. The spill has it without the object around it. */
function textOf(term: unknown): string | undefined {
  const text = isObject(term) ? term.value : term;
  return typeof text === "string" ? text : undefined;
}

function textsOf(terms: unknown): string[] | undefined {
  const texts = Array.isArray(terms) ? terms.flatMap((term) => textOf(term) ?? []) : [];
  return texts.length > 0 ? texts : undefined;
}

function byLanguage<Text>(terms: unknown, read: (term: unknown) => Text | undefined): Record<string, Text> {
  const texts: Record<string, Text> = {};
  for (const [language, term] of Object.entries(membersOf(terms))) {
    const text = read(term);
    if (text !== undefined && language !== "__proto__") texts[language] = text;
  }
  return texts;
}

/** Takes an entity as Wikibase gives it, or cut down to `KEPT_MEMBERS`. */
export function cutItem(id: number, entity: Record<string, unknown>): Item {
  const labels = membersOf(entity.labels);
  const claims = membersOf(entity.claims);
  const sitelinks = sitelinksOf(entity.sitelinks);
  const item: Item = {
    id,
    revision: Number(entity.lastrevid) || 0,
    labels: {},
    claims: {},
    sitelinks,
    contents: FULL_CONTENTS,
    details: {
      labels: byLanguage(labels, textOf),
      descriptions: byLanguage(entity.descriptions, textOf),
      aliases: byLanguage(entity.aliases, textsOf),
      sitelinks: Object.fromEntries(sitelinks.filter(([site]) => isWikipediaSite(site))),
      wikivoyage: Object.fromEntries(titlesOf(entity.sitelinks, (site) => site.endsWith("wikivoyage"))),
      claims: Object.fromEntries(
        DETAIL_PROPERTIES.filter((property) => claims[property]).map((property) => [
          property,
          briefStatements(claims[property]),
        ]),
      ),
    },
  };
  for (const language of RAW_LABELS) if (isObject(labels[language])) item.labels[language] = labels[language];
  for (const property of FACT_PROPERTIES)
    if (claims[property]) item.claims[property] = cutStatements(claims[property]);
  return item;
}

/** A parse takes memory by the value, and the two bytes of `{}` are one. Commas in strings count too. */
export function isSafeToParse(json: Buffer): boolean {
  if (json.length <= MAX_KEPT_VALUES) return true;
  if (json.length > MAX_KEPT_BYTES) return false;
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    const startsValue = byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT;
    if (startsValue) values++;
  }
  return values <= MAX_KEPT_VALUES;
}

/** Takes valid JSON that is cut down to `KEPT_MEMBERS`, or to those of them that `contents` names. */
export function parseItem(id: number, json: Buffer, contents: Contents): Item | UnreadableItem {
  if (!isSafeToParse(json)) return { id, sitelinks: [], unreadable: TOO_LARGE };
  const item = cutItem(id, JSON.parse(json.toString()));
  return { ...item, contents, details: contents.languages === "all" ? item.details : undefined };
}
