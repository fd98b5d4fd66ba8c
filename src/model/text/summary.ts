import { type Block, blocksOf, linesOf } from "./blocks.js";
import type { Line } from "./line.js";
import { sentenceEnds } from "./sentences.js";

const LENGTH = 500;
/** A sentence may pass `LENGTH` up to here, if the summary would else be shorter than `SHORT`. */
const LONGEST = 600;
const SHORT = 150;

/** The characters that have a raised or a lowered form, those forms, and the sign for what has none. */
interface Script {
  plain: string;
  forms: string;
  sign: string;
}

const SCRIPTS: Record<string, Script> = {
  sup: { plain: "0123456789+-−–=()n", forms: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", sign: "^" },
  sub: { plain: "0123456789+-−–=()", forms: "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", sign: "_" },
};

/** The first whole sentences of an article's prose, as plain text. */
export function summaryOf(prose: string, language: string): string {
  return summaryOfBlocks(blocksOf(prose, language), language);
}

export function summaryOfBlocks(blocks: Block[], language: string): string {
  let summary = "";
  for (const sentence of sentencesOf(blocks, language)) {
    const longer = summary + (/(?:^|[。！？」])$/.test(summary) ? "" : " ") + sentence;
    if (longer.length > (summary.length < SHORT ? LONGEST : LENGTH)) return summary || shortened(sentence);
    summary = longer;
  }
  return summary;
}

/** A list counts only as the end of the sentence that leads into it, or where the lead has nothing else. */
function* sentencesOf(blocks: Block[], language: string): Generator<string> {
  for (const [index, block] of blocks.entries()) {
    if (block.tag !== "p") {
      if (index === 0) yield listed(block);
      continue;
    }
    const [line] = linesOf(block);
    let start = 0;
    for (const end of sentenceEnds(line, language)) {
      yield plainText(line, start, end);
      start = end;
    }
    const last = plainText(line, start);
    const next = blocks.at(index + 1);
    const leadsOn = !/[.!?。]$/.test(last) && next !== undefined && next.tag !== "p";
    if (leadsOn) yield `${last} ${listed(next)}`;
    else if (!/[:：]$/.test(last) || index + start === 0) yield last;
    else return;
  }
}

function listed(list: Block): string {
  const items = linesOf(list).map((line) => plainText(line));
  return items
    .map((item, at) => (at === items.length - 1 || /[,;:.。、]$/.test(item) ? item : `${item};`))
    .join(" ");
}

function plainText({ text, marks }: Line, from = 0, to = text.length): string {
  let plain = "";
  let at = from;
  for (const { element, start, end } of marks) {
    if (!Object.hasOwn(SCRIPTS, element.name) || start < at || end > to) continue;
    plain += text.slice(at, start) + shifted(text.slice(start, end), SCRIPTS[element.name]);
    at = end;
  }
  return (plain + text.slice(at, to)).replace(/[\n\u00a0]/g, " ").trim();
}

/** Letters stay on the line, as in `XIXe`. A number that has no such form must not join the one before it. */
function shifted(text: string, { plain, forms, sign }: Script): string {
  const characters = Array.from(text, (character) => forms[plain.indexOf(character)]);
  if (characters.every(Boolean)) return characters.join("");
  return /\d/.test(text) ? `${sign}(${text})` : text;
}

/** The start of a sentence that is too long, up to a space or a comma if one is near. */
function shortened(sentence: string): string {
  const start = sentence.slice(0, LENGTH).replace(/[\ud800-\udbff]$/, "");
  const whole = start.replace(/[\s,;，、]+[^\s,;，、]{0,40}$/, "");
  // A dot within a sentence is that of an abbreviation.
  return `${whole.replace(/(?:[\s,;]+\S{1,40}\.){1,5}$/, "")}…`;
}
