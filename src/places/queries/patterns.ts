// The ways to match names. Folded text has only letters, digits and spaces, so it is never syntax here.
import { isUnspaced } from "../../model/search-folding.js";
import { LONGEST_INDEXED_PREFIX } from "../formats/geopackage-schema.js";
import { trigramsOf } from "../formats/search-filters.js";
import { LAST_CHARACTER, type Seek, sameWords, withOneSlip } from "./spellings.js";

export interface Pattern {
  index: "names_fts" | "trigrams_fts";
  /** For FTS5. */
  match: string;
  /** The same, with the last word cut to a beginning that has an index. It matches more. */
  loose?: string;
  /** They tell the true matches among those, given a name with a space before it. */
  globs: string[];
  /** The first and the last match in the plain index, where they lie together. */
  range?: [string, string];
}

/** More of them take longer to intersect than the names that they rule out take to check. */
const MOST_TRIGRAMS = 6;
const SHORTEST_PART = 3;

export function anyOf(queries: string[]): string {
  return `(${queries.join(" OR ")})`;
}

function prefixPattern(folded: string, matchOf: (folded: string) => string, glob: string): Pattern {
  const words = folded.split(" ");
  const beginning = [...(words.pop() as string)].slice(0, LONGEST_INDEXED_PREFIX).join("");
  const loose = matchOf([...words, beginning].join(" "));
  return { index: "names_fts", match: matchOf(folded), loose, globs: [glob] };
}

export function exactly(folded: string): Pattern {
  return { index: "names_fts", match: `^"${folded}"`, globs: [` ${folded}`], range: [folded, folded] };
}

export function beginningWith(folded: string): Pattern {
  const pattern = prefixPattern(folded, (text) => `^"${text}" *`, ` ${folded}*`);
  return { ...pattern, range: [folded, folded + LAST_CHARACTER] };
}

/** A text's words. Characters of an unspaced script stay together. */
function phrasesOf(folded: string): string[] {
  const phrases: string[] = [];
  let isInRun = false;
  for (const word of folded.split(" ")) {
    phrases.push(isInRun && isUnspaced(word) ? `${phrases.pop()} ${word}` : word);
    isInRun = isUnspaced(word);
  }
  return phrases;
}

const oneOf = (phrases: string[]): string => anyOf(phrases.map((phrase) => `"${phrase}"`));

/** All phrases in any order, with any of `others` in place of the one at `at`. Of the last as typed, its beginning. */
function withPhrases(phrases: string[], at?: number, others: string[] = []): Pattern {
  const terms = phrases.map((phrase, index) => oneOf(index === at ? others : sameWords(phrase)));
  if (at === phrases.length - 1) return { index: "names_fts", match: terms.join(" AND "), globs: [] };
  const last = phrases[phrases.length - 1];
  const matchOf = (text: string): string => [...terms.slice(0, -1), `"${text}" *`].join(" AND ");
  return prefixPattern(last, matchOf, `* ${last}*`);
}

/** A pattern for each phrase that has others to stand for it. */
function withEachReplaced(phrases: string[], othersOf: (phrase: string, at: number) => string[]): Pattern[] {
  return phrases.flatMap((phrase, at) => {
    const others = othersOf(phrase, at);
    return others.length > 0 ? [withPhrases(phrases, at, others)] : [];
  });
}

export function withWords(folded: string): Pattern[] {
  const phrases = phrasesOf(folded);
  const othersOfLast = (phrase: string, at: number): string[] =>
    at > 0 && at === phrases.length - 1 ? sameWords(phrase).slice(1) : [];
  return [withPhrases(phrases), ...withEachReplaced(phrases, othersOfLast)];
}

/** With two words joined, or with one split into two of the file's `words`. */
export function withWordsRespaced(words: Seek, folded: string): Pattern[] {
  const phrases = phrasesOf(folded);
  const joined = phrases.slice(1).flatMap((second, at) => {
    const word = phrases[at] + second;
    return words(word)?.startsWith(word) ? [withPhrases(phrases.toSpliced(at, 2, word))] : [];
  });
  const splitsOf = (phrase: string): string[] =>
    Array.from(phrase, (_, at) => [phrase.slice(0, at), phrase.slice(at)])
      .filter((parts) => parts.every((part) => part.length >= SHORTEST_PART && words(part) === part))
      .map((parts) => parts.join(" "));
  return [...joined, ...withEachReplaced(phrases, splitsOf)];
}

/** With a slip in one word. Where the file lacks a word, the slip can only be there. */
export function withSlippedWord(words: Seek, folded: string, from: number): Pattern[] {
  const phrases = phrasesOf(folded);
  const unknown = phrases.findIndex(
    (phrase, at) =>
      at < phrases.length - 1 &&
      /^\p{L}{4,}$/u.test(phrase) &&
      sameWords(phrase).every((word) => words(word) !== word),
  );
  return withEachReplaced(phrases, (phrase, at) =>
    unknown < 0 || at === unknown ? withOneSlip(words, phrase, from) : [],
  );
}

/** Each word anywhere in a word of the name. */
export function insideWords(folded: string): Pattern[] {
  const words = folded.split(" ");
  // The index lacks the trigram that begins a word, and of several words some may begin one.
  const trigrams = words.flatMap((word) => trigramsOf(word, words.length > 1 ? 1 : 0));
  const step = Math.ceil(trigrams.length / MOST_TRIGRAMS);
  const terms = trigrams.filter((_, at) => at % step === 0).map((trigram) => `"${trigram}"`);
  if (terms.length === 0) return [];
  return [{ index: "trigrams_fts", match: terms.join(" AND "), globs: words.map((word) => `*${word}*`) }];
}
