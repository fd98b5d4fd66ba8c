import { isHidden, type Markup, parseMarkup, words } from "../markup.js";
import { type Line, type Mark, markedBy, rangesOf, without } from "./line.js";
import { SEPARATORS, withoutPronunciation } from "./pronunciation.js";

/** A paragraph, a list or one of its items. */
export interface Block {
  tag: string;
  content: (Block | Line)[];
}

const TOP_BLOCKS = new Set(words("p ul ol dl blockquote"));
const INNER_BLOCKS: Record<string, Set<string> | undefined> = {
  ul: new Set(["li"]),
  ol: new Set(["li"]),
  dl: new Set(["dt", "dd"]),
  li: new Set(["ul", "ol", "dl"]),
  dd: new Set(["ul", "ol", "dl"]),
  blockquote: new Set(["p", "ul", "ol"]),
};
const LISTS = new Set(words("ul ol dl"));
const BREAKS = new Set([...TOP_BLOCKS, ...words("br li dt dd")]);

const INVISIBLE = String.raw`\0-\t\v-\x1f\x7f-\x9f\u00ad\u2060\ufeff`;
const OPENING = "[(（]";
const CLOSING = "[)）]";
const SEPARATOR = `[${SEPARATORS}]`;
const GAP = String.raw`[\s${SEPARATORS}]`;

/** What is left where something was taken out. Each is cut, in this order. */
const LEFTOVERS = [
  String.raw`[${INVISIBLE}]|(?<=[ \n])[ \n\u00a0]+|(?<![ \n])\u00a0(?= )`,
  String.raw`(?<=${OPENING})${GAP}+|(?<!${GAP})${GAP}+(?=${CLOSING})|(?<=${SEPARATOR})\s?${SEPARATOR}`,
  String.raw`\s?(?:${OPENING}${CLOSING}|\[\s?\])`,
  String.raw`^[\s,;]+|(?<!\s)\s+$| (?=[,，。]|\.(?:\s|$))|(?<= ) |,(?=\s?\.(?:\s|$))`,
].map((pattern) => new RegExp(pattern, "g"));

/** Finds in one pass every line that may have leftovers. Most have none. */
const UNTIDY = new RegExp(
  String.raw`[\s(（[](?:${GAP}|[)）\].。])|${SEPARATOR}[${SEPARATORS})）.]|^${GAP}|\s$|[\n${INVISIBLE}]`,
);

export function isLine(part: Block | Line): part is Line {
  return "text" in part;
}

export function linesOf(block: Block): Line[] {
  return block.content.flatMap((part) => (isLine(part) ? [part] : linesOf(part)));
}

/** What a reader should get of an article's prose. */
export function blocksOf(prose: string, language: string): Block[] {
  const blocks = contentOf(parseMarkup(prose, isHidden), TOP_BLOCKS, language).map((part) =>
    isLine(part) ? { tag: "p", content: [part] } : part,
  );
  return blocks.slice(Math.max(0, blocks.findIndex(isOpening)));
}

/** A hatnote that was typed without its template is indented, or in italics from end to end. */
function isOpening({ tag, content: [line] }: Block): boolean {
  if (tag !== "p" || !isLine(line)) return false;
  if (line.marks.some(({ element }) => element.name === "b")) return true;
  const italics = markedBy(line, ({ name }) => name === "i" || name === "small");
  return /\p{L}/u.test(without(line, italics).text);
}

function contentOf(nodes: Markup[], inner: Set<string> | undefined, language: string): Block["content"] {
  const content: Block["content"] = [];
  let inline: Markup[] = [];
  const endLine = (): void => {
    if (inline.length === 0) return;
    const line = cleaned(lineOf(inline), language);
    if (/[\p{L}\p{N}]/u.test(line.text)) content.push(line);
    inline = [];
  };
  for (const node of nodes) {
    if (typeof node === "string" || !inner?.has(node.name)) {
      inline.push(node);
      continue;
    }
    endLine();
    const parts = contentOf(node.children, INNER_BLOCKS[node.name], language);
    const items = LISTS.has(node.name) ? parts.filter((part) => !isLine(part)) : parts;
    if (items.length > 0) content.push({ tag: node.name, content: items });
  }
  endLine();
  return content;
}

function lineOf(nodes: Markup[]): Line {
  const line: Line = { text: "", marks: [] };
  const add = (node: Markup): void => {
    if (typeof node === "string") {
      line.text += node.replace(/[\t\r\n]/g, " ");
      return;
    }
    if (BREAKS.has(node.name)) line.text += "\n";
    const mark: Mark = { element: node, start: line.text.length, end: 0 };
    line.marks.push(mark);
    node.children.forEach(add);
    mark.end = line.text.length;
  };
  nodes.forEach(add);
  return { text: line.text, marks: line.marks.filter(({ start, end }) => start < end) };
}

function cleaned(line: Line, language: string): Line {
  const plain = withoutPronunciation(line, language);
  if (!UNTIDY.test(plain.text)) return plain;
  return LEFTOVERS.reduce((rest, pattern) => without(rest, rangesOf(rest.text, pattern)), plain);
}
