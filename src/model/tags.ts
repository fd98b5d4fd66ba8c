import { itemNumber } from "./qid.js";
import { capitalize, splitKey, tidyTitle, titleFault } from "./titles.js";
import { nearestLanguages, wikipediaLanguage } from "./wikipedias.js";

export type TagName = "wikidata" | "wikipedia";

export interface MalformedTag {
  fault: string;
  /** The value to write instead, where one is likely. */
  suggestion?: string;
}

export interface PageTag {
  /** The code under which we keep its Wikipedia. */
  language: string;
  /** The code that the tag should have. For a Wikipedia with two names it is the one that was typed. */
  prefix: string;
  /** The titles that the tag may mean, best first: one that exists as typed wins. */
  titles: string[];
  /** The tag names a part of the page, so it must not take the page's identity. */
  namesSection: boolean;
  section?: string;
}

/** The tag in its proper form. Give the title that was found, if one was. */
export function properTag(tag: PageTag, title = tag.titles[tag.titles.length - 1]): string {
  return `${tag.prefix}:${title}${tag.section ? `#${tag.section}` : ""}`;
}

/** The key of a tag's link fact. Compilers look it up by the raw tag, so the value stays as typed. */
export function linkKey(name: TagName, value: string): string {
  return `${name}:${value}`;
}

/** What the tag in a link's key means. */
export function parseLink(key: string): { item: number } | PageTag | MalformedTag {
  const value = splitKey(key)[1];
  return key.startsWith("wikidata:") ? parseWikidataTag(value) : parseWikipediaTag(value);
}

const ITEM_URL = new RegExp(
  "^(?:https?:)?(?://)?(?:www\\.|m\\.)?wikidata\\.org/(?:wiki|entity)/" +
    "(?:Special:Entity(?:Page|Data)/)?([^?#/]*)",
  "i",
);
const PAGE_URL = /^(?:[a-z-]+:\s*)??(?:https?:)?(?:\/\/)?([a-z][a-z-]*)(?:\.m)?\.wikipedia\.org\/(.*)$/is;
const LANGUAGE_AND_TITLE = /^([a-z]{2,3}(?:[-_][a-z]{1,9}){0,2}|simple)\s*:(.*)$/is;
const FURTHER_TAG = /;\s*(?:https?:\/\/|([a-z][a-z_-]{1,11}):)/gi;
const INNER_PREFIX = /^\s*([a-z][a-z-]{1,11}):(.*)$/s;
/** A language with a country or a script, such as `pt-br` or `zh-hant`. */
const VARIANT = /^([a-z]{2,3})-(?:[a-z]{2}|hans|hant|latn|cyrl|arab)$/;
/** `/wiki/`, or a variant of the wiki's language such as `/zh-tw/`. */
const TITLE_PATH = /^(?:wiki|[a-z]{2,3}(?:-[a-z]{2,4})?)\//;

/** Codes of countries that name no Wikipedia and leave no doubt about the language. */
const COUNTRY_LANGUAGES = new Map(
  Object.entries({
    al: "sq",
    at: "de",
    cn: "zh",
    cz: "cs",
    dk: "da",
    gb: "en",
    gr: "el",
    il: "he",
    ir: "fa",
    jp: "ja",
    mx: "es",
    rs: "sr",
    ua: "uk",
    us: "en",
    vn: "vi",
  }),
);

function withoutInvisibles(value: string): string {
  return value.replace(/^[\s\p{Cf}]+/u, "").replace(/(?<![\s\p{Cf}])[\s\p{Cf}]+$/u, "");
}

export function parseWikidataTag(value: string): { item: number } | MalformedTag {
  const text = withoutInvisibles(value);
  if (/Q\d+\s*[;,].*Q\d+/i.test(text)) return { fault: "It names several items; the tag takes one." };
  const item = itemNumber((ITEM_URL.exec(text)?.[1] ?? text.replace(/;$/, "")).toUpperCase());
  return item === undefined ? { fault: "It is not an item id such as Q42." } : { item };
}

export function parseWikipediaTag(value: string): PageTag | MalformedTag {
  const text = withoutInvisibles(value);
  if (namesSeveralArticles(text)) return { fault: "It names several articles; the tag takes one." };
  const url = PAGE_URL.exec(text);
  if (url && url[1].toLowerCase() !== "www") return pageTag(url[1], titleInUrl(url[2]), false);
  const tag = LANGUAGE_AND_TITLE.exec(text);
  if (tag && !tag[2].startsWith("//")) return pageTag(tag[1], tag[2], true);
  if (text.includes("://")) return { fault: "It is a URL, but not of a Wikipedia article." };
  return { fault: "It has no language; the form is de:Title." };
}

/** A semicolon alone says nothing, as "Steins;Gate" shows. */
function namesSeveralArticles(text: string): boolean {
  return [...text.matchAll(FURTHER_TAG)].some(([, code]) => code === undefined || properPrefix(code));
}

function titleInUrl(path: string): string {
  if (TITLE_PATH.test(path)) return path.replace(TITLE_PATH, "").replace(/\?[^#]*/, "");
  return /[?&]title=([^&#]*)/.exec(path)?.[1].replaceAll("+", " ") ?? "";
}

/** A name of the Wikipedia that a code plainly means. */
function properPrefix(typed: string): string | undefined {
  const code = typed.toLowerCase().replaceAll("_", "-");
  return [code, COUNTRY_LANGUAGES.get(code), VARIANT.exec(code)?.[1]].find(
    (name) => name !== undefined && wikipediaLanguage(name),
  );
}

function pageTag(code: string, typed: string, mayBeLiteral: boolean): PageTag | MalformedTag {
  const decoded = percentDecoded(typed);
  const prefix = properPrefix(code);
  if (prefix === undefined) return unknownLanguage(code, tidyTitle(decoded));
  const language = wikipediaLanguage(prefix) as string;
  const readings = mayBeLiteral ? [typed, decoded] : [decoded];

  // MediaWiki takes a Wikipedia's code at the start of a title for a link, so no article has one.
  const [, innerCode = "", rest] = INNER_PREFIX.exec(decoded) ?? [];
  const innerLanguage = wikipediaLanguage(innerCode);
  if (innerLanguage === language || innerCode === code) readings.push(rest);
  else if (innerLanguage)
    return { fault: `It has two languages; write either ${prefix}: or ${innerCode}: before the title.` };

  const titles = readings.map((reading) => tidyTitle(reading.split("#", 1)[0]));
  const fault = titleFault(titles[titles.length - 1]);
  if (fault) return { fault: `It names no possible article: ${fault}.` };
  const section = /#(.*)/s.exec(decoded)?.[1].trim();
  return {
    language,
    prefix,
    titles: [...new Set(titles.flatMap((title) => [title, capitalize(title)]))],
    namesSection: Boolean(section),
    ...(section && { section: tidyTitle(section) }),
  };
}

function unknownLanguage(code: string, title: string): MalformedTag {
  const fault = `No Wikipedia has the code "${code}"`;
  const near = nearestLanguages(code);
  if (near.length === 0)
    return { fault: `${fault}; write the one in the article's address, as in de:Title.` };
  return {
    fault: `${fault}; write the one in the article's address, perhaps ${near.join(" or ")}.`,
    ...(near.length === 1 && { suggestion: `${near[0]}:${title}` }),
  };
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A percent sign that is just that, as in "100% Wolf".
  }
}

/** Of several keys such as `wikipedia:de`, these are taken first, and then the first in the alphabet. */
const FIRST_KEYS = ["wikipedia:en", "wikipedia:de", "wikipedia:fr", "wikipedia:es"];

/** The `wikipedia` tag that an object's keys such as `wikipedia:de` stand for. */
export function tagOfLanguageKeys(tags: Record<string, string>): string | undefined {
  for (const key of [...FIRST_KEYS, ...Object.keys(tags).sort()]) {
    const language = /^wikipedia:(\S+)$/.exec(key)?.[1] ?? "";
    if (wikipediaLanguage(language) && tags[key]?.trim()) return `${language}:${tags[key]}`;
  }
  return undefined;
}
