// Other ways to write a folded text: with or without abbreviations, with other spaces, or with one slip.
import { words } from "../../model/markup.js";
import { isUnspaced } from "../../model/search-folding.js";
import { byCodePoint } from "../../model/titles.js";

/** Each abbreviation, and then the words that it stands for. */
const ABBREVIATIONS = [
  "st saint sankt sint san sant santo sao street",
  "ste sainte",
  "sta santa",
  "sto santo",
  "mt mount mont monte mountain",
  "ft fort",
  "pt point port",
  "sv sveti sveta svaty svata",
  "св святой святого святая свети света",
  "dr doctor doktor docteur",
  "str strasse",
].map(words);

const OTHER_WORDS = new Map<string, string[]>();
for (const [short, ...long] of ABBREVIATIONS) {
  OTHER_WORDS.set(short, long);
  for (const word of long) OTHER_WORDS.set(word, [...(OTHER_WORDS.get(word) ?? []), short]);
}

/** One letter more or less would make a shorter text into too many others. */
export const SHORTEST_WITH_SLIP = 4;
/** It sorts after every letter. */
export const LAST_CHARACTER = "\u{10ffff}";

/**
 * An index of texts, which gives the first of them from here on. The functions below go through it letter by
 * letter, and so try only what some text begins with.
 */
export type Seek = (from: string) => string | undefined;

const begins = (seek: Seek, start: string): boolean => seek(start)?.startsWith(start) ?? false;

/** A word, and what it abbreviates or is abbreviated to. */
export function sameWords(word: string): string[] {
  return [word, ...(OTHER_WORDS.get(word) ?? [])];
}

/** The text with any of `sameWords` for each of its words, where an entry begins so. */
export function reworded(seek: Seek, text: string): string[] {
  const [first, ...rest] = text.split(" ").map(sameWords);
  if (rest.length === 0) return [text];
  const extended = (starts: string[], next: string[]): string[] =>
    starts.flatMap((start) => next.map((word) => `${start} ${word}`)).filter((start) => begins(seek, start));
  return rest.reduce(extended, first);
}

/** The text's letters with other spaces between them, where an entry begins so. */
export function respaced(seek: Seek, text: string): string[] {
  const [first, ...rest] = text.replaceAll(" ", "");
  const extended = (starts: string[], letter: string): string[] =>
    starts.flatMap((start) => [start + letter, `${start} ${letter}`]).filter((start) => begins(seek, start));
  return rest.reduce(extended, [first]).filter((other) => other !== text);
}

/** A digit or a character of an unspaced script is no slip of the finger: another one means another thing. */
function canSlip(letter = ""): boolean {
  return /\p{L}/u.test(letter) && !isUnspaced(letter);
}

/** The letters that follow `start`, each with its first entry, from the same block of Unicode as `like`. */
function* lettersAfter(seek: Seek, start: string, like: string): Generator<[letter: string, first: string]> {
  const block = (like.codePointAt(0) as number) & ~0xff;
  for (let from = start + String.fromCodePoint(Math.max(block, 0x61)); ; ) {
    const entry = seek(from);
    const code = entry?.startsWith(start) ? entry.codePointAt(start.length) : undefined;
    if (code === undefined || code > block + 0xff) return;
    yield [String.fromCodePoint(code), entry as string];
    from = start + String.fromCodePoint(code) + LAST_CHARACTER;
  }
}

/** The entries that differ from the text by one wrong, missing, extra or swapped letter, from `from` on in a word. */
export function withOneSlip(seek: Seek, text: string, from = 0): string[] {
  const letters = [...text];
  if (letters.length < SHORTEST_WITH_SLIP) return [];
  const tried = new Set<string>();
  for (let at = 0, start = ""; at <= letters.length && begins(seek, start); start += letters[at++]) {
    if (start.length - (start.lastIndexOf(" ") + 1) < from) continue;
    const [own, next] = [letters[at], letters[at + 1]];
    const [rest, afterOwn, afterNext] = [0, 1, 2].map((skipped) => letters.slice(at + skipped).join(""));
    if (canSlip(own)) tried.add(start + afterOwn);
    if (canSlip(own) && canSlip(next)) tried.add(start + next + own + afterNext);
    const like = [own, letters[at - 1]].find(canSlip);
    const ends = canSlip(own) ? [rest, afterOwn] : [rest];
    for (const [letter, first] of like ? lettersAfter(seek, start, like) : []) {
      for (const end of ends)
        if (byCodePoint(first, start + letter + end) <= 0) tried.add(start + letter + end);
    }
  }
  return [...tried].filter((other) => other !== text && seek(other) === other);
}
