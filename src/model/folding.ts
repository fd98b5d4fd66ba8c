import { normalized } from "./normal-forms.js";
import { tidyTitle } from "./titles.js";

// How titles are compared. The page store and the link graph keep what these give, so a change here is a new
// version of each.

/** Letters whose stroke or ligature Unicode does not take apart. */
const PLAIN_LETTERS: Record<string, string> = {
  ł: "l",
  ø: "o",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ς: "σ",
  "’": "'",
};

/**
 * Text without its case and accents. The marks of scripts in which they make another letter, such as kana,
 * stay.
 */
export function fold(text: string): string {
  return normalized(text, "NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[łøđðħıßæœς’]/g, (letter) => PLAIN_LETTERS[letter] ?? "");
}

/** What the spellings of a name have in common. */
export function lookupKey(name: string): string {
  return fold(tidyTitle(name));
}
