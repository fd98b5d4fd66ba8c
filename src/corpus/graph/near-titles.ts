import { isUtf8 } from "node:buffer";
import { fold } from "../../model/folding.js";
import { byCodePoint } from "../../model/titles.js";
import type { Pace } from "../../system/pace.js";
import type { Graph } from "./graph.js";
import { LONGEST_TITLE } from "./page-table.js";

const SHOWN = 5;
const NAMES_PER_READ = 2 ** 14;
const NEWLINE = 0x0a;
/** NFKD makes at most 6 letters of a byte. */
const LONGEST_KEY = 6 * LONGEST_TITLE;

const ASCII = Uint16Array.from({ length: 0x80 }, (_, code) =>
  String.fromCharCode(code).replace("_", " ").toLowerCase().charCodeAt(0),
);
/** By byte. It is 0 for a line break and beyond ASCII. */
const ASCII_BITS = Int32Array.from({ length: 0x100 }, (_, byte) =>
  byte < 0x80 && byte !== NEWLINE ? bitOf(ASCII[byte]) : 0,
);

/**
 * The titles that a few typing errors separate from a key, and then those that contain it. It reads all
 * titles, so it makes a string of none but the best.
 */
export async function nearTitles(graph: Graph, key: string, pace: Pace): Promise<string[]> {
  if (key === "" || key.length > 2 * LONGEST_TITLE) return [];
  const nearest = new Nearest(graph, key);
  for (let from = 0; from < graph.nameCount; from += NAMES_PER_READ) {
    const lines = graph.titleLines(from, Math.min(graph.nameCount, from + NAMES_PER_READ));
    // A broken character must not swallow a line break.
    nearest.look(from, isUtf8(lines) ? lines : Buffer.from(lines.toString()));
    await pace.pause();
  }
  return nearest.best.map(({ title }) => title);
}

class Nearest {
  best: { title: string; rank: number }[] = [];
  /** A title needs a lower rank to be among the best. */
  private bar = 2 * LONGEST_KEY;
  private readonly key: Uint16Array;
  private readonly keyLetters: number;
  private readonly mostEdits: number;
  /** The title in hand, folded. */
  private readonly other = new Uint16Array(LONGEST_KEY);
  /** By code point, where it folds to one letter. */
  private readonly simpleFoldings = new Uint16Array(0x110000);
  private readonly foldings = new Map<number, string>();

  constructor(
    private readonly graph: Graph,
    key: string,
  ) {
    this.key = Uint16Array.from(key.split(""), (letter) => letter.charCodeAt(0));
    this.keyLetters = this.key.reduce((letters, letter) => letters | bitOf(letter), 0);
    this.simpleFoldings.set(ASCII);
    this.mostEdits = Math.min(MOST_EDITS, Math.floor((key.length + 1) / 4));
  }

  /** Ranks titles, each of which ends in a line break. Length and letters rule out most before folding. */
  look(firstName: number, lines: Buffer): void {
    const bits = ASCII_BITS;
    const { simpleFoldings } = this;
    for (let name = firstName, at = 0; at < lines.length && name < this.graph.nameCount; name++) {
      const start = at;
      let letters = 0;
      let surplus = 0;
      for (;;) {
        for (let bit = bits[lines[at]]; bit > 0; bit = bits[lines[++at]]) letters |= bit;
        if (lines[at] < 0x80) break;
        const code = codePointAt(lines, at);
        const bytes = utf8Length(lines[at]);
        at += bytes;
        if (simpleFoldings[code] > 0) {
          letters |= bitOf(simpleFoldings[code]);
          surplus += bytes - 1;
          continue;
        }
        const folded = this.foldingOf(code);
        for (let index = 0; index < folded.length; index++) letters |= bitOf(folded.charCodeAt(index));
        surplus += bytes - folded.length;
      }
      const rank = this.rankOf(lines, start, at - start - surplus, letters);
      if (rank < this.bar) this.keep(name, rank);
      at++;
    }
  }

  private foldTitle(lines: Buffer, start: number): void {
    const { other } = this;
    for (let at = start, length = 0; lines[at] !== NEWLINE; at += utf8Length(lines[at])) {
      const code = codePointAt(lines, at);
      if (this.simpleFoldings[code] > 0) other[length++] = this.simpleFoldings[code];
      else for (const letter of this.foldingOf(code).split("")) other[length++] = letter.charCodeAt(0);
    }
  }

  private foldingOf(code: number): string {
    let folded = this.foldings.get(code);
    if (folded === undefined) {
      folded = fold(String.fromCodePoint(code));
      this.foldings.set(code, folded);
      if (folded.length === 1) this.simpleFoldings[code] = folded.charCodeAt(0);
    }
    return folded;
  }

  private rankOf(lines: Buffer, start: number, length: number, letters: number): number {
    const { key, keyLetters, mostEdits, bar } = this;
    const most = Math.min(mostEdits, bar - 1);
    const lacking = keyLetters & ~letters;
    // Each letter that only one of the two has takes an edit.
    const mayBeNear =
      Math.abs(length - key.length) <= most &&
      hasAtMost(lacking, most) &&
      hasAtMost(letters & ~keyLetters, most);
    const mayContain = lacking === 0 && length > key.length && mostEdits + length < bar;
    if (!mayBeNear && !mayContain) return bar;
    this.foldTitle(lines, start);
    const edits = mayBeNear ? editDistance(key, this.other, length, most) : most + 1;
    if (edits <= most) return edits;
    return mayContain && this.containsKey(length) ? mostEdits + length : bar;
  }

  private containsKey(length: number): boolean {
    const { key, other } = this;
    for (let start = 0; start + key.length <= length; start++) {
      let at = 0;
      while (at < key.length && key[at] === other[start + at]) at++;
      if (at === key.length) return true;
    }
    return false;
  }

  private keep(name: number, rank: number): void {
    this.best.push({ title: this.graph.title(name), rank });
    this.best = this.best.sort((a, b) => a.rank - b.rank || byCodePoint(a.title, b.title)).slice(0, SHOWN);
    this.bar = this.best.at(SHOWN - 1)?.rank ?? this.bar;
  }
}

/** For a set of letters as one number. Some letters share a bit. */
function bitOf(letter: number): number {
  return 1 << (letter % 30);
}

function utf8Length(lead: number): number {
  return lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

function codePointAt(bytes: Buffer, at: number): number {
  const length = utf8Length(bytes[at]);
  let code = length === 1 ? bytes[at] : bytes[at] & (0x7f >> length);
  for (let next = 1; next < length; next++) code = (code << 6) | (bytes[at + next] & 0x3f);
  return code;
}

function hasAtMost(bits: number, count: number): boolean {
  let rest = bits;
  for (let cleared = 0; cleared < count; cleared++) rest &= rest - 1;
  return rest === 0;
}

const MOST_EDITS = 3;

const WIDTH = 2 * MOST_EDITS + 3;
const MIDDLE = MOST_EDITS + 1;
const UNREACHED = -2 * WIDTH;
/** For each number of edits and each diagonal, how many letters of the key they get through. */
const reach = new Int32Array((MOST_EDITS + 2) * WIDTH).fill(UNREACHED);

/**
 * Counts the letters to add, drop, change or swap between a key and the first `length` of `other`, or gives
 * `most + 1` if they are more than `most`. This is Ukkonen's method: a run of equal letters costs one pass.
 */
export function editDistance(key: Uint16Array, other: Uint16Array, length: number, most: number): number {
  const goal = length - key.length;
  for (let edits = 0; edits <= most; edits++) {
    // A diagonal from which the remaining edits cannot lead to the goal is not worth following.
    const last = Math.min(edits, goal + most - edits);
    for (let diagonal = Math.max(-edits, goal - most + edits); diagonal <= last; diagonal++) {
      const above = edits * WIDTH + MIDDLE + diagonal;
      const stuck = reach[above];
      const isSwap =
        stuck >= 0 &&
        stuck + 1 < key.length &&
        stuck + diagonal >= 0 &&
        key[stuck] === other[stuck + diagonal + 1] &&
        key[stuck + 1] === other[stuck + diagonal];
      const end = Math.min(key.length, length - diagonal);
      let at = Math.max(0, stuck + (isSwap ? 2 : 1), reach[above - 1], reach[above + 1] + 1);
      while (at < end && key[at] === other[at + diagonal]) at++;
      if (diagonal === goal && at >= end) return edits;
      reach[above + WIDTH] = Math.min(at, end);
    }
  }
  return most + 1;
}
