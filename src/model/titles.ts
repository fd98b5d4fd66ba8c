import { normalized } from "./normal-forms.js";

const DIRECTION_MARKS = /[\u200e\u200f\u202a-\u202e]/g;
const SPACES = /[ _\u00a0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;
const SMALL_A = 0x61;

/** MediaWiki's title rule without the first letter's case: right for any wiki, also a case-sensitive one. */
export function tidyTitle(text: string): string {
  return normalized(text.replace(DIRECTION_MARKS, "").replace(SPACES, " ").trim(), "NFC");
}

/**
 * The title under which a wiki with the `first-letter` rule, such as a Wikipedia or Commons, keeps a page.
 */
export function normalizeTitle(text: string): string {
  return capitalize(tidyTitle(text));
}

/** Puts the first letter in Unicode's title case, which is not always its upper case. */
export function capitalize(title: string): string {
  const code = title.codePointAt(0);
  if (code === undefined || code < SMALL_A) return title;
  const first = String.fromCodePoint(code);
  return titleCase(first, code) + title.slice(first.length);
}

function titleCase(letter: string, code: number): string {
  const isGeorgian = code >= 0x10d0 && code <= 0x10ff;
  if (isGeorgian) return letter;
  // The digraphs DŽ, LJ, NJ and DZ come in threes: upper, title and lower case.
  if (code >= 0x1c4 && code <= 0x1cc) return String.fromCharCode(code - ((code - 0x1c4) % 3) + 1);
  if (code >= 0x1f1 && code <= 0x1f3) return "\u01f2";
  const upper = letter.toUpperCase();
  return upper.length === letter.length ? upper : letter;
}

/** Why MediaWiki could have no page of this title, or undefined if it could. */
export function titleFault(title: string): string | undefined {
  if (title === "") return "it is empty";
  const illegal = /[#<>[\]{}|\p{Cc}]/u.exec(title.replace(/[\u0080-\u009f]/g, ""));
  if (illegal) return `a title cannot contain ${JSON.stringify(illegal[0])}`;
  // A UTF-16 unit takes at most three bytes, so most titles need no encoding.
  const isLong = title.length > 255 / 3 && new TextEncoder().encode(title).length > 255;
  return isLong ? "a title is at most 255 bytes long" : undefined;
}

/**
 * Orders strings by code point, as SQLite and UTF-8 bytes do. The `<` operator orders UTF-16 units, which
 * differs beyond U+D7FF.
 */
export function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let at = 0;
  while (at < shared && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return at === shared ? a.length - b.length : (a.codePointAt(at) as number) - (b.codePointAt(at) as number);
}

/** A 32-bit FNV-1a hash of a title on a site. Indexes and caches store it, so it never changes. */
export function titleHash(site: string, title: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < site.length; at++) hash = Math.imul(hash ^ site.charCodeAt(at), 0x01000193);
  for (let at = 0; at < title.length; at++) hash = Math.imul(hash ^ title.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** The key of an article fact. */
export function articleKey(language: string, title: string): string {
  return `${language}:${title}`;
}

/** The two parts of a key such as `de:Title`, `wikidata:Q42` or `File:A.jpg`. The second may hold colons. */
export function splitKey(key: string): [prefix: string, rest: string] {
  const colon = key.indexOf(":");
  return [key.slice(0, Math.max(0, colon)), key.slice(colon + 1)];
}
