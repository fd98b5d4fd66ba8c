import { parsedOrUndefined } from "../../dumps/json-scan.js";
import {
  attribute,
  classPattern,
  type Element,
  escapedText,
  type Markup,
  parseMarkup,
  textOf,
  words,
} from "../../model/markup.js";
import { isBoilerplate, looksLikeBoilerplate } from "./boilerplate.js";

const BLOCKS = new Set(words("p ul ol dl blockquote"));
const WRAPPERS = new Set(words("html body main article section"));
const BOXES = new Set(words("div center details header footer"));
/** The boxes that hold nothing but the page's own text. Every wiki has its own classes for the others. */
const TEXT_BOXES = classPattern("mw-parser-output mw-content-* div-col colonnes columns plainlist poem");
const HEADING = /^h[2-6]$/;
const HEADING_BOX = classPattern("mw-heading");

/** Tags that stay. Any other stays as a `span` if it has an attribute to keep, and else leaves its text. */
const KEPT_TAGS = new Set([...BLOCKS, ...words("li dt dd a b i em strong sub sup small q abbr bdi code")]);
const IDLE_CLASSES = /^(?:nowrap|wrap|mw-redirect|mw-disambig|external|text|extiw|plainlinks|oo-ui-.*)$/;

/**
 * A lead's own paragraphs and lists, as the small HTML from which a place's texts are made. It keeps `href`,
 * `lang`, `dir` and telling classes, and is not yet safe to show.
 */
export function proseOf(leadHtml: string): string {
  return proseOfMarkup(parseMarkup(leadHtml, isBoilerplate));
}

/** The same of a lead that has been parsed, without its boilerplate. */
export function proseOfMarkup(lead: Markup[]): string {
  const isTextBox = ({ attributes }: Element): boolean => TEXT_BOXES.test(attributes.class ?? "");
  // A template that leaves a box open has the whole lead inside it.
  return blocksOf(lead, isTextBox) || blocksOf(lead, () => true);
}

function blocksOf(lead: Markup[], isEntered: (box: Element) => boolean): string {
  let prose = "";
  let loose: Markup[] = [];
  const endLoose = (): void => {
    // Words that follow a box on its line of wikitext get no paragraph.
    const hasOwnWords = loose.some((node) => typeof node === "string" && /\p{L}/u.test(node));
    if (hasOwnWords) prose += written({ name: "p", attributes: {}, children: loose });
    loose = [];
  };
  const readsToEnd = (nodes: Markup[]): boolean => {
    for (const node of nodes) {
      if (typeof node === "string" || isInline(node)) {
        loose.push(node);
        continue;
      }
      endLoose();
      if (isHeading(node)) return false;
      if (BLOCKS.has(node.name)) prose += textOf(node).trim() && written(node);
      else if ((WRAPPERS.has(node.name) || isEntered(node)) && !readsToEnd(node.children)) return false;
    }
    endLoose();
    return true;
  };
  readsToEnd(lead);
  return prose;
}

function isInline({ name }: Element): boolean {
  return ![BLOCKS, WRAPPERS, BOXES].some((tags) => tags.has(name)) && !HEADING.test(name);
}

function isHeading({ name, attributes }: Element): boolean {
  return HEADING.test(name) || HEADING_BOX.test(attributes.class ?? "");
}

function written(node: Markup): string {
  if (typeof node === "string") return escapedText(node.replace(/[ \t\r\n]+/g, " "));
  const { name, attributes, children } = node;
  if (name === "br") return "<br>";
  if (name === "math") return formulaHtml(node);
  if (looksLikeBoilerplate(node)) return "";
  const content = (children.length > 0 ? children : variantOf(node)).map(written).join("");
  if (attributes.class === "num") return `<sup>${content}</sup>`;
  if (attributes.class === "den") return `<sub>${content}</sub>`;
  if (BOXES.has(name)) return ` ${content} `;
  const classes = attributes.class?.split(/\s+/).filter((one) => one && !IDLE_CLASSES.test(one));
  const kept =
    attribute("href", name === "a" ? attributes.href : undefined) +
    attribute("class", classes?.join(" ")) +
    attribute("lang", attributes.lang) +
    attribute("dir", attributes.dir);
  if (KEPT_TAGS.has(name)) return `<${name}${kept}>${content}</${name}>`;
  return kept ? `<span${kept}>${content}</span>` : content;
}

type Variant = { t?: unknown } | undefined;

/**
 * In Wikipedias with several scripts, such as the Chinese and the Serbian, words that are exempt from
 * conversion or given in each script stand in an attribute of an empty element.
 */
function variantOf({ attributes }: Element): Markup[] {
  const json = attributes["data-mw-variant"];
  const rule = json && (parsedOrUndefined(json) as Record<string, Variant & Variant[]> | undefined);
  const html = rule && (rule.disabled ?? rule.filter ?? rule.twoway?.[0] ?? rule.oneway?.[0])?.t;
  return typeof html === "string" ? parseMarkup(html, isBoilerplate) : [];
}

/** How MathML reads in a line, given its parts. */
const FORMULAS: Record<string, (parts: string[]) => string> = {
  msup: ([base = "", power = ""]) => `${base}<sup>${power}</sup>`,
  msub: ([base = "", index = ""]) => `${base}<sub>${index}</sub>`,
  msubsup: ([base = "", index = "", power = ""]) => `${base}<sub>${index}</sub><sup>${power}</sup>`,
  mfrac: (parts) => parts.map(grouped).join("/"),
  msqrt: (parts) => `√${grouped(parts.join(""))}`,
  mroot: ([base = "", degree = ""]) => `<sup>${degree}</sup>√${grouped(base)}`,
};

/** A formula as text with `sup` and `sub`. */
function formulaHtml(node: Markup): string {
  if (typeof node === "string") return escapedText(node.trim());
  const parts = node.children.map(formulaHtml).filter(Boolean);
  return Object.hasOwn(FORMULAS, node.name) ? FORMULAS[node.name](parts) : parts.join("");
}

function grouped(term: string): string {
  return /^[\p{L}\p{N}]*$/u.test(term) ? term : `(${term})`;
}
