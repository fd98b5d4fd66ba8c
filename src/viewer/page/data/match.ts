// How well a folded name matches a folded text, in the order of `wiki places search`.
import { isUnspaced } from "../../../model/search-folding.js";
import { isOneSlipApart } from "../../../model/slips.js";
import { SHORTEST_WITH_SLIP, sameWords } from "../../../places/queries/spellings.js";

/** From the best. `town` is a name followed by its town, which takes more than a name to tell. */
export const GRADES = { whole: 0, start: 1, words: 2, town: 3, inside: 4, slip: 5, none: 6 };

const SHORTEST_INSIDE = 3;

const unspaced = (text: string): string => text.replaceAll(" ", "");

/** A digit or a character of an unspaced script is no slip of the finger. */
export function maySlip(word: string, text: string): boolean {
  return text.length >= SHORTEST_WITH_SLIP && word.length > 1 && !/\d/.test(word) && !isUnspaced(word);
}

export function gradeOf(name: string, text: string): number {
  const [words, typed] = [name.split(" "), text.split(" ")];
  const isSame = (word: string, at: number): boolean =>
    word === typed[at] || (typed.length > 1 && sameWords(typed[at]).includes(word));
  // The last word may be half typed.
  const fits = (word = "", at: number): boolean =>
    isSame(word, at) || (at === typed.length - 1 && word.startsWith(typed[at]));
  const eachHas = (test: (word: string, at: number) => boolean): boolean =>
    typed.every((_, at) => words.some((word) => test(word, at)));

  if (unspaced(name) === unspaced(text) || (words.length === typed.length && words.every(isSame)))
    return GRADES.whole;
  if (typed.every((_, at) => fits(words[at], at))) return GRADES.start;
  const tails = words.map((_, at) => words.slice(at).join(""));
  const isRespaced = tails.some((tail) => tail.startsWith(unspaced(text)));
  // The characters of an unspaced script must stay together.
  if (isRespaced || (!typed.every(isUnspaced) && eachHas(fits))) return GRADES.words;
  const isInside = (word: string, at: number): boolean =>
    typed[at].length >= SHORTEST_INSIDE && word.includes(typed[at]);
  if (typed.every(isUnspaced)) return GRADES.none;
  if (eachHas((word, at) => fits(word, at) || isInside(word, at))) return GRADES.inside;
  const wrong = typed.filter((_, at) => !words.some((word) => fits(word, at)));
  const isSlip =
    wrong.length === 1 && maySlip(wrong[0], text) && words.some((word) => isOneSlipApart(word, wrong[0]));
  return isSlip ? GRADES.slip : GRADES.none;
}
