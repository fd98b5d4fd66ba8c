// A dump does not say what a template shows. One that has no rule may be a value that the sentence needs, or a
// note that it does not. Its name decides where that is known, and otherwise its place in the sentence.

import type { Template } from "./nodes.js";
import { GAP, HOLE, UNKNOWN } from "./tidy.js";
import { type Words, wordKey } from "./word-lists.js";

/** What the reader sees in place of a hole. */
export const HOLE_MARK = "[…]";

const COMPUTED = /^(?:#(?:expr|time|property|statements)$|(?:CURRENT|LOCAL|NUMBEROF|PAGENAME)[A-Z\d]*$)/;
/** Templates that give a value wherever they stand, even first in a sentence or alone in a table cell. */
const LOOKS_UP =
  /^(?:wikidata|wd|age|age in .+|inflation|pop density|population wd|ew[dz]|metadaten .+|population de france\/dernière .+)$/;
/** A maintenance note says only since when it stands, and why. Many languages have copied the English ones. */
const NOTE_PARAMETERS = new Set(["date", "datum", "data", "fecha", "reason", "talk", "post-text"]);
const MOST_RECENT_NAMES = 20_000;

/** What stands for a template that gave no words: a gap, a hole, or a mark that `markHoles` will judge. */
export class StandIns {
  private readonly byName = new Map<string, string>();

  constructor(private readonly words: Words) {}

  of(template: Template): string {
    const standIn = this.byName.get(template.name) ?? this.ofName(template.name);
    if (standIn !== UNKNOWN) return standIn;
    const given = template.parameters.filter(({ source }) => source.trim() !== "");
    if (given.some(({ name }) => typeof name === "number")) return UNKNOWN;
    const isNote = given.length > 0 && given.every(({ name }) => NOTE_PARAMETERS.has(String(name)));
    // A wrapper with nothing to wrap shows nothing.
    return isNote || this.words.templates.hasRule(template) ? GAP : UNKNOWN;
  }

  private ofName(name: string): string {
    const key = wordKey(name).replace(/^template:/, "");
    const isSilent = this.words.silentTemplate.test(key) || this.words.infobox.test(key);
    const standIn = isSilent ? GAP : COMPUTED.test(name) || LOOKS_UP.test(key) ? HOLE : UNKNOWN;
    if (this.byName.size >= MOST_RECENT_NAMES) this.byName.clear();
    // A slice of a page would keep the whole page in memory.
    if (name.length <= 255) this.byName.set(Buffer.from(name).toString(), standIn);
    return standIn;
  }
}

const MARKS = HOLE + UNKNOWN;
const RUN = new RegExp(`[${MARKS}](?:[${GAP} \u00a0]{0,8}[${MARKS}]){0,99}`, "g");
/** Gaps, bold marks and other holes are no part of the context. */
const UNSEEN = /[^\P{Cc}\n]/gu;
const CONTEXT = 24;

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー";
const ENDS_SENTENCE = /(?:^|\n|[.!?。！？؟।][)"”»」]?)\s*$/;
/** A period after an abbreviation, a lone small letter or the day of a month ends no sentence. */
const ENDS_ABBREVIATION = /(?:^|[\s(])(?:\p{Ll}|[Cc]a|rd|bzw|approx|aprox|env|[Nn][or]|vs|ок|\d\d?)\.\s+$/u;
const CONTINUES_SENTENCE = /^[ \u00a0]+[\p{Ll}(]|^[ \u00a0]?%|^[-'’]\p{L}|^[\p{sc=Hiragana}（,]/u;
const ENDS_UNSPACED_WORD = new RegExp(`[${UNSPACED}）」』]$`, "u");
/** Japanese and Chinese for "is" and "about", after which a sentence lacks its value. */
const EXPECTS_VALUE = /[はが約约为為是]$/;
const ENDS_WORD = /[\p{L}\p{M}\p{N}.,;:!?)\]”»%،؛؟।]$|\S"$/u;

/** Whether a template between these two texts stands where a word would. */
function isInSentence(before: string, after: string): boolean {
  if (ENDS_UNSPACED_WORD.test(before)) return /^[\p{L}\p{N}]/u.test(after) || EXPECTS_VALUE.test(before);
  // Footnotes and notes cling to the word or the punctuation before them. So does a unit to its number.
  if (ENDS_WORD.test(before)) return /\p{Nd}$/u.test(before) && /^[ \u00a0]?\p{L}/u.test(after);
  // Boxes, anchors and notices stand between sentences.
  return !ENDS_SENTENCE.test(before) || ENDS_ABBREVIATION.test(before) || CONTINUES_SENTENCE.test(after);
}

/** Turns each run of stand-ins into the visible mark or a gap, and calls `count` for each mark. */
export function markHoles(text: string, count: () => void): string {
  const seen = (from: number, to: number): string => text.slice(Math.max(0, from), to).replace(UNSEEN, "");
  return text.replace(RUN, (run, start: number) => {
    const end = start + run.length;
    if (!run.includes(HOLE) && !isInSentence(seen(start - CONTEXT, start), seen(end, end + CONTEXT)))
      return run.replaceAll(UNKNOWN, GAP);
    count();
    return HOLE_MARK;
  });
}
