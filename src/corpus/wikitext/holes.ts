// A dump does not say what a template shows. One that has no rule may be a value that the sentence needs, or a
// note that it does not. Its name decides where that is known, and otherwise its place in the sentence.

import type { Template } from "./nodes.js";
import { GAP, HOLE, UNKNOWN } from "./tidy.js";
import { type Words, wordKey } from "./word-lists.js";

/** What the reader sees in place of a hole. */
export const HOLE_MARK = "[…]";

const COMPUTED = /^(?:#(?:expr|time|property|statements)$|(?:CURRENT|LOCAL|NUMBEROF|PAGENAME)[A-Z\d]*$)/;
/** Maintenance notes say since when they stand, in any language that has copied the English ones. */
const NOTE_PARAMETERS = new Set(["date", "datum", "data", "fecha", "reason"]);

/** What stands for a template that gave no words: a gap, a hole, or a mark that `markHoles` will judge. */
export function standInFor(template: Template, words: Words): string {
  if (COMPUTED.test(template.name)) return HOLE;
  const key = wordKey(template.name).replace(/^template:/, "");
  if (words.silentTemplate.test(key) || words.infobox.test(key)) return GAP;
  const { parameters } = template;
  if (parameters.some(({ name, source }) => typeof name === "number" && source.trim() !== "")) return UNKNOWN;
  const isNote = parameters.some(({ name }) => typeof name === "string" && NOTE_PARAMETERS.has(name));
  // A wrapper with nothing to wrap shows nothing.
  return isNote || words.templates.hasRule(template) ? GAP : UNKNOWN;
}

const MARKS = HOLE + UNKNOWN;
const RUN = new RegExp(`[${MARKS}](?:[${GAP} \u00a0]{0,8}[${MARKS}]){0,99}`, "g");
/** Gaps, bold marks and other holes are no part of the context. */
const UNSEEN = /[^\P{Cc}\n]/gu;
const CONTEXT = 24;

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー";
const ENDS_SENTENCE = /(?:^|\n|[.!?。][)"”»」]?)\s*$/;
const ENDS_ABBREVIATION = /\b(?:c|ca|rd|approx|env|no|nr|vs|ок)\.\s+$/i;
const CONTINUES_SENTENCE = /^[ \u00a0]+[\p{Ll}(]|^[\p{sc=Hiragana}（,]/u;
const ENDS_UNSPACED_WORD = new RegExp(`[${UNSPACED}）」』]$`, "u");
const ENDS_WORD = /[\p{L}\p{M}\p{N}.,;:!?)\]”»%]$|\S"$/u;

/** Whether a template between these two texts stands where a word would. */
function isInSentence(before: string, after: string): boolean {
  if (ENDS_UNSPACED_WORD.test(before)) return /^[\p{L}\p{N}]/u.test(after);
  // Footnotes and notes cling to the word or the punctuation before them. So does a unit to its number.
  if (ENDS_WORD.test(before)) return /\d$/.test(before) && /^\s?\p{Ll}/u.test(after);
  // Boxes, anchors and notices stand between sentences.
  return !ENDS_SENTENCE.test(before) || ENDS_ABBREVIATION.test(before) || CONTINUES_SENTENCE.test(after);
}

/** Turns each run of stand-ins into the visible mark or a gap, and calls `count` for each mark. */
export function markHoles(text: string, count: () => void): string {
  if (!text.includes(UNKNOWN) && !text.includes(HOLE)) return text;
  const seen = (from: number, to: number): string => text.slice(Math.max(0, from), to).replace(UNSEEN, "");
  return text.replace(RUN, (run, start: number) => {
    const end = start + run.length;
    if (!run.includes(HOLE) && !isInSentence(seen(start - CONTEXT, start), seen(end, end + CONTEXT)))
      return run.replaceAll(UNKNOWN, GAP);
    count();
    return HOLE_MARK;
  });
}
