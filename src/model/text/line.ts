import type { Element } from "../markup.js";

export type Range = [start: number, end: number];

/** The stretch of a line that an inline element covers. */
export interface Mark {
  element: Element;
  start: number;
  end: number;
}

/**
 * Running text with its markup beside it, so that a rule can read across tags. The marks are in the order of
 * their start tags. A line break is `\n`.
 */
export interface Line {
  text: string;
  marks: Mark[];
}

/** The line without these stretches, which may overlap. A mark that loses all its text goes too. */
export function without(line: Line, cuts: Range[]): Line {
  if (cuts.length === 0) return line;
  const moved = new Uint32Array(line.text.length + 1);
  let text = "";
  let at = 0;
  const last: Range = [line.text.length, line.text.length + 1];
  for (const [start, end] of [...cuts.toSorted((a, b) => a[0] - b[0]), last]) {
    const kept = line.text.slice(at, start);
    for (let offset = 0; offset < kept.length; offset++) moved[at + offset] = text.length + offset;
    text += kept;
    moved.fill(text.length, Math.max(at, start), end);
    at = Math.max(at, end);
  }
  const marks = line.marks.map(({ element, start, end }) => ({
    element,
    start: moved[start],
    end: moved[end],
  }));
  return { text, marks: marks.filter(({ start, end }) => start < end) };
}

export function rangesOf(text: string, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text))
    ranges.push([match.index, pattern.lastIndex]);
  return ranges;
}

/** A 1 for each character of the text that one of the ranges covers. */
export function coverage(text: string, ranges: Range[]): Uint8Array {
  const covered = new Uint8Array(text.length);
  for (const [start, end] of ranges) covered.fill(1, start, end);
  return covered;
}

export function markedBy({ marks }: Line, isWanted: (element: Element) => boolean): Range[] {
  return marks.filter(({ element }) => isWanted(element)).map(({ start, end }) => [start, end]);
}

const MAX_BRACKET_DEPTH = 8;

/** The pairs of brackets, inner ones first. A bracket without its partner is none. */
export function bracketsOf(text: string): Range[] {
  const pairs: Range[] = [];
  const open: number[] = [];
  for (const [at] of rangesOf(text, /[(（[)）\]]/g)) {
    if ("(（[".includes(text[at])) open.push(at);
    else if (open.length > MAX_BRACKET_DEPTH) open.pop();
    else if (open.length > 0) pairs.push([open.pop() as number, at + 1]);
  }
  return pairs;
}
