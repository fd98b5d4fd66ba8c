// The one rule by which typed words meet stored ones, in a places file, the search index and the aliases.
// They keep what it gives, and docs/places.md states it for apps: a change here is a new version of each.

import { normalized } from "./normal-forms.js";

/** Letters that Unicode does not take apart, and the letters that people type for them. */
const PLAIN_LETTERS: Record<string, string> = {
  ł: "l",
  ø: "o",
  ß: "ss",
  ħ: "h",
  đ: "d",
  ı: "i",
  œ: "oe",
  æ: "ae",
  þ: "th",
  ð: "d",
  ŋ: "n",
  ŧ: "t",
  ς: "σ",
  "\u0629": "\u0647", // Teh marbuta: heh.
  "\u06c1": "\u0647", // Urdu heh.
  "\u06c3": "\u0647", // Urdu teh marbuta.
  "\u06d5": "\u0647", // What is left of Persian heh with yeh above.
  "\u0649": "\u064a", // Alef maksura: yeh.
  "\u06cc": "\u064a", // Farsi yeh.
  "\u06d2": "\u064a", // Urdu yeh.
  "\u06a9": "\u0643", // Keheh: kaf.
  "\u0671": "\u0627", // Alef wasla: alef.
  "\u05f0": "\u05d5\u05d5", // The three ligatures of Yiddish.
  "\u05f1": "\u05d5\u05d9",
  "\u05f2": "\u05d9\u05d9",
};

/** How German and the Nordic languages are written on a keyboard without these letters. */
const SPELLED_OUT: Record<string, string> = { ä: "ae", ö: "oe", ü: "ue", å: "aa", ø: "oe" };
export const SPELLED_LETTERS = Object.keys(SPELLED_OUT).join("");

/** These may stand between two words, as in `l'église`. */
export const APOSTROPHE_SIGNS = "'＇`´‘’‛′ʼ";
/** With the letters for which people type one: the ʻokina, the saltillo, the geresh, transliteration's. */
export const APOSTROPHES = `${APOSTROPHE_SIGNS}ʹʺʻʽʾʿꞌ\u05f3`;
/**
 * Accents, and the vowel points of Hebrew, Arabic and Syriac. The marks of kana and of the scripts of India
 * and South-East Asia make another letter, and stay.
 */
const OPTIONAL_MARK =
  "(?=\\p{M})[\\u0300-\\u074a\\u0898-\\u08ff\\u1ab0-\\u1aff\\u1dc0-\\u20ff\\ufb1e-\\ufe2f]";
/** Those, invisible characters, the Arabic tatweel and the dot of Catalan's l·l. */
const DROPPED = new RegExp(`${OPTIONAL_MARK}|[\\p{Cf}\\p{DI}\\u0640·${APOSTROPHES}]`, "gu");
const MAPPED = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const ARABIC_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;
const SPELLED = new RegExp(`[${SPELLED_LETTERS}]`, "g");
const ELISION = new RegExp(`(?<=\\p{L})[${APOSTROPHES}](?=\\p{L}{2})`, "gu");
// These two are bounded, because a repeat of whole code points takes stack for each of them.
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]\p{M}{0,999}/gu;
const BETWEEN_WORDS = /[^\p{L}\p{N}\p{M}]{1,999}/gu;
/** ASCII without apostrophes, which needs none of the above. */
const IS_PLAIN = /^[ -&(-_a-~]*$/;
const PLAIN_GAP = /[^a-z0-9]+/g;

/** Text without what does not count: case, accents, width, variants of a letter and apostrophes. */
export function foldLetters(text: string): string {
  // NFKD would make a space of the acute accent.
  return normalized(text.replaceAll("´", "'"), "NFKD")
    .toLowerCase()
    .replace(DROPPED, "")
    .replace(MAPPED, (letter) => PLAIN_LETTERS[letter])
    .replace(ARABIC_DIGIT, (digit) => String(digit.charCodeAt(0) % 16));
}

/** Words of folded letters and digits, with one space between them. It may be empty. */
export function foldForSearch(text: string): string {
  if (IS_PLAIN.test(text)) return text.toLowerCase().replace(PLAIN_GAP, " ").trim();
  const spaced = foldLetters(text).replace(UNSPACED, " $& ");
  return spaced.replace(BETWEEN_WORDS, " ").replace(/ {2,}/g, " ").trim();
}

/** In lower case, with `ue` for `ü` and so on. */
export function spelledOut(text: string): string {
  return normalized(text, "NFC")
    .toLowerCase()
    .replace(SPELLED, (letter) => SPELLED_OUT[letter]);
}

/**
 * The forms under which a name is stored, `foldForSearch` first: Mühle is also `muehle`, and L'Aquila also
 * `l aquila`. A typed name matches when one of its forms is one of these. No form is empty.
 */
export function foldedForms(name: string): string[] {
  if (IS_PLAIN.test(name)) return [foldForSearch(name)].filter(Boolean);
  const lower = normalized(name, "NFC").toLowerCase();
  const spellings = new Set([lower, spelledOut(lower), lower.replace(ELISION, " ")]);
  return [...new Set([...spellings].map(foldForSearch))].filter((form) => form !== "");
}

/** Whether a folded word is one character of a script that has no spaces, and so only part of a real word. */
export function isUnspaced(word: string): boolean {
  return word.search(UNSPACED) === 0;
}
