import type { Term } from "./parse-query.js";
import { ALPHABET, variantsIn } from "./spelling.js";
import { WordWriter } from "./words.js";

const CHARACTERS_BEFORE = 60;
const CHARACTERS_AFTER = 120;
const MOST_BYTES_PER_CHARACTER = 4;
/** Most texts have a match early on, so they are folded a stretch at a time. */
const STRETCH_BYTES = 4096;
/** Lets a phrase cross from one stretch into the next. */
const OVERLAP_BYTES = 256;
const ASCII_GAP = "[^a-z0-9\\x80-\\xff]";
/** The end of a heading, an item or a cell. */
const OPEN_LINE_END = /(?<=[^\s.!?:;,。])\n/g;

/** One line of a text around a match of the longest term that it holds, or else its beginning. */
export function excerptOf(text: Buffer, terms: Term[]): string {
  const at = matchIn(text, terms) ?? 0;
  const start = characterStart(text, at - CHARACTERS_BEFORE * MOST_BYTES_PER_CHARACTER);
  const end = characterStart(text, at + CHARACTERS_AFTER * MOST_BYTES_PER_CHARACTER);
  const characters = (from: number, to: number): string[] => [
    ...text.toString("utf8", from, to).replace(OPEN_LINE_END, " · ").replace(/\s+/g, " "),
  ];
  const [before, after] = [characters(start, at), characters(at, end)];
  const [head, tail] = [before.slice(-CHARACTERS_BEFORE).join(""), after.slice(0, CHARACTERS_AFTER).join("")];
  const opening =
    start > 0 || before.length > CHARACTERS_BEFORE ? `…${head.replace(/^\S{0,20} /, "")}` : head;
  const closing =
    end < text.length || after.length > CHARACTERS_AFTER ? `${tail.replace(/ \S{0,20}$/, "")}…` : tail;
  return (opening + closing).trim();
}

function matchIn(text: Buffer, terms: Term[]): number | undefined {
  const needles = terms
    .flatMap(({ forms, isPrefix }) => forms.map((words) => ` ${words}${isPrefix ? "" : " "}`))
    .sort((a, b) => b.length - a.length);
  if (needles.length === 0) return undefined;
  return plainMatchIn(text, needles[0]) ?? foldedMatchIn(text, needles) ?? variantMatchIn(text, needles);
}

function variantMatchIn(bytes: Buffer, needles: string[]): number | undefined {
  const text = bytes.toString();
  const found = variantsIn(text).find(({ spelling }) => {
    const words = ` ${ALPHABET.wordsOf(spelling)} `;
    return needles.some((needle) => words.includes(needle));
  });
  return found && Buffer.byteLength(text.slice(0, found.start));
}

/** Finds a needle that stands in plain ASCII, as most do, without folding the text before it. */
function plainMatchIn(text: Buffer, needle: string): number | undefined {
  if (!/^[a-z0-9 ]+$/.test(needle)) return undefined;
  const words = needle.trim().replaceAll(" ", `${ASCII_GAP}{1,${OVERLAP_BYTES}}`);
  // What precedes the words is checked last, so that the search can skip ahead to their letters.
  const pattern = new RegExp(
    `${words}${needle.endsWith(" ") ? `(?=${ASCII_GAP}|$)` : ""}(?<=(?:^|${ASCII_GAP})${words})`,
    "i",
  );
  return pattern.exec(text.toString("latin1"))?.index;
}

function foldedMatchIn(text: Buffer, needles: string[]): number | undefined {
  let best: { rank: number; stretch: Buffer; start: number; at: number } | undefined;
  for (let start = 0; start < text.length && best?.rank !== 0; start = lineEnd(text, start + STRETCH_BYTES)) {
    const stretch = text.subarray(start, lineEnd(text, lineEnd(text, start + STRETCH_BYTES) + OVERLAP_BYTES));
    const writer = new WordWriter(ALPHABET, stretch.length);
    writer.add(stretch);
    const words = Buffer.concat([Buffer.from(" "), writer.toBuffer()]);
    const rank = needles.slice(0, best?.rank).findIndex((needle) => words.includes(needle));
    if (rank >= 0) best = { rank, stretch, start, at: words.indexOf(needles[rank]) };
  }
  return (
    best &&
    characterStart(text, best.start + new WordWriter(ALPHABET, best.at).add(best.stretch, best.at) - 1)
  );
}

function lineEnd(text: Buffer, from: number): number {
  const end = text.indexOf(0x0a, from);
  return end < 0 ? text.length : end;
}

function characterStart(text: Buffer, near: number): number {
  let at = Math.max(0, Math.min(text.length, near));
  while (at > 0 && (text[at] & 0xc0) === 0x80) at--;
  return at;
}
