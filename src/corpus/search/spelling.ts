// What counts as the same word, and as the same title. A change here is a new format of the index.
import { lookupKey } from "../../model/folding.js";
import {
  APOSTROPHE_SIGNS,
  APOSTROPHES,
  foldLetters,
  SPELLED_LETTERS,
  spelledOut,
} from "../../model/search-folding.js";
import { tidyTitle } from "../../model/titles.js";
import { Alphabet, BREAK } from "./words.js";

const ANY_APOSTROPHE = new RegExp(`[${APOSTROPHES}]`, "g");
const HAS_VARIANT = new RegExp(
  `[${APOSTROPHE_SIGNS}${SPELLED_LETTERS}${SPELLED_LETTERS.toUpperCase()}]`,
  "g",
);
/** Of a script that writes spaces. It matches at any place in the word, whose start is the first group. */
const LETTER = "[\\p{sc=Latn}\\p{sc=Cyrl}\\p{sc=Grek}\\p{sc=Hebr}\\p{sc=Arab}\\p{M}\\d]";
const WORD_AROUND = new RegExp(
  `(?<=(${LETTER}{0,40}))(?:${LETTER}|[${APOSTROPHE_SIGNS}](?=${LETTER})){0,80}`,
  "uy",
);
const SPELLED_LETTER = new RegExp(`[${SPELLED_LETTERS}]`, "i");
const INNER_APOSTROPHE = new RegExp(`.[${APOSTROPHE_SIGNS}]`);

/** An apostrophe parts words, so that `église` finds `l'église`. The word without it is a variant. */
export const ALPHABET = new Alphabet((character) =>
  APOSTROPHE_SIGNS.includes(character) ? " " : foldLetters(character),
);

/** The ways in which a document may have typed words. */
export function spellingsOf(typed: string): string[] {
  return [typed, spelledOut(typed), typed.replace(ANY_APOSTROPHE, ""), typed.replace(ANY_APOSTROPHE, " ")];
}

export function titleKey(title: string): string {
  return foldLetters(tidyTitle(title)) || lookupKey(title);
}

/** Another way to type the word that stands from `start` to `end`. */
export interface Variant {
  spelling: string;
  start: number;
  end: number;
}

/** `Hawaii` for `Hawai'i`, and `muehle` for `Mühle`. */
export function variantsIn(text: string): Variant[] {
  const variants: Variant[] = [];
  let end = 0;
  for (const { index } of text.matchAll(HAS_VARIANT)) {
    if (index < end) continue;
    WORD_AROUND.lastIndex = index;
    const [rest, head] = WORD_AROUND.exec(text) as RegExpExecArray;
    const [word, start] = [head + rest, index - head.length];
    end = index + rest.length;
    if (INNER_APOSTROPHE.test(word))
      variants.push({ spelling: word.replace(ANY_APOSTROPHE, ""), start, end });
    if (SPELLED_LETTER.test(word)) variants.push({ spelling: spelledOut(word), start, end });
  }
  return variants;
}

/** The variants as a text to index after their own. Only neighbours make a phrase. */
export function variantText(text: string): string {
  return variantsIn(text)
    .map(({ spelling, start }, at, all) => (all[at - 1]?.end === start - 1 ? spelling : BREAK + spelling))
    .join(" ");
}
