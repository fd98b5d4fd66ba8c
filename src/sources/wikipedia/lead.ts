import { Parser } from "htmlparser2";
import { type Markup, MarkupBuilder } from "../../model/markup.js";
import { isBoilerplate } from "./boilerplate.js";

const KEPT_ATTRIBUTES = new Set([
  "href",
  "src",
  "class",
  "id",
  "alt",
  "title",
  "data-mw-section-id",
  "typeof",
  "resource",
]);
const VOID_ELEMENTS = new Set(
  `area base basefont br col command embed frame hr img input isindex keygen link meta param source
  track wbr`.split(/\s+/),
);
const RAW_TEXT_ELEMENTS = new Set(["style", "script"]);
const NOTICE_CLASSES = /(?:^|\s)(?:licensetpl|attribution|source-attribution)(?:\s|$)/;
const NOTICE_ID = "footer-info-copyright";
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export const MAX_HTML_DEPTH = 1000;

export class HtmlTooDeepError extends Error {}

/** What the start of a page's HTML says. */
export interface PageStart {
  about?: string;
  pageId?: number;
  isRedirect: boolean;
  /** Absent if the page has no lead, or ends inside it. */
  lead?: string;
  /** With `lead`: the same with all attributes and without boilerplate, to make its prose from. */
  markup?: Markup[];
  /** With `lead`: where it ends in the HTML. */
  leadEnd?: number;
}

function escaped(text: string): string {
  // Few texts have any, and the test costs less than the replacement.
  return /[&<>"]/.test(text) ? text.replace(/[&<>"]/g, (character) => ESCAPES[character]) : text;
}

/** How to tell a lead's element, and the headings that end it early. */
interface LeadRule {
  starts(name: string, attributes: Record<string, string>): boolean;
  heading: RegExp;
}

const SECTION_ZERO: LeadRule = {
  starts: (name, attributes) => name === "section" && attributes["data-mw-section-id"] === "0",
  heading: /^h2$/,
};
const PARSER_OUTPUT: LeadRule = {
  starts: (name, attributes) =>
    name === "div" && /(?:^|\s)mw-parser-output(?:\s|$)/.test(attributes.class ?? ""),
  heading: /^h2$/,
};
const PSEUDO_SECTION: LeadRule = { starts: (name) => name === "section", heading: /^h[1-6]$/ };
const STARTS_PSEUDO_SECTION = /^\s*<section\b[^<]*?\sdata-mw-section-id=["']?-\d/;

/**
 * Parses a page up to the end of its lead: section 0, or else the `mw-parser-output` div, as far as the first
 * `h2`. Where a template spans the lead and a heading, Parsoid leaves section 0 empty and puts the lead in a
 * pseudo-section after it.
 */
export function readPageStart(html: string): PageStart {
  const hasSections = /<section\b[^<>]*\sdata-mw-section-id=["']?0["'\s>]/.test(html);
  const page = readLead(html, 0, hasSections ? SECTION_ZERO : PARSER_OUTPUT);
  if (page.leadEnd === undefined || !STARTS_PSEUDO_SECTION.test(html.slice(page.leadEnd))) return page;
  if (hasText(page.lead ?? "")) return page;
  const { lead, markup, leadEnd } = readLead(html, page.leadEnd, PSEUDO_SECTION);
  return lead === undefined || hasText(lead) ? { ...page, lead, markup, leadEnd } : page;
}

/** Of a lead as we write it, in which only tags and raw text have angle brackets. */
function hasText(lead: string): boolean {
  return lead.replace(/<(style|script)\b.*?<\/\1>|<[^<>]*>/gs, "").trim() !== "";
}

function readLead(html: string, from: number, rule: LeadRule): PageStart {
  const page: PageStart = { isRedirect: false };
  const open: string[] = [];
  const builder = new MarkupBuilder(isBoilerplate);
  let lead = "";
  let depth = 0;
  const endLead = (end: number): void => {
    page.lead = lead + open.reverse().map(endTag).join("");
    page.markup = builder.top;
    page.leadEnd = from + end;
    open.length = 0;
    parser.pause();
  };
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        if (page.lead !== undefined) return;
        if (++depth > MAX_HTML_DEPTH) throw new HtmlTooDeepError();
        if (name === "html") page.about ??= attributes.about;
        if (name === "meta" && attributes.property === "mw:pageId")
          page.pageId ??= Number(attributes.content);
        if (name === "link" && /(?:^|\s)mw:PageProp\/redirect(?:\s|$)/.test(attributes.rel ?? ""))
          page.isRedirect = true;
        if (open.length === 0 && !rule.starts(name, attributes)) return;
        if (rule.heading.test(name)) return endLead(parser.startIndex);
        builder.onopentag(name, attributes);
        lead += startTag(name, attributes);
        open.push(name);
      },
      ontext(text) {
        if (open.length === 0) return;
        builder.ontext(text);
        lead += RAW_TEXT_ELEMENTS.has(open[open.length - 1]) ? text : escaped(text);
      },
      onclosetag() {
        depth--;
        builder.onclosetag();
        if (open.length === 1) endLead(parser.endIndex + 1);
        else if (open.length > 1) lead += endTag(open.pop() as string);
      },
    },
    { recognizeSelfClosing: true },
  );
  // Without `end`, which would close what a page that is cut short has left open.
  parser.write(html.slice(from));
  return page;
}

function startTag(name: string, attributes: Record<string, string>): string {
  let tag = `<${name}`;
  for (const key in attributes) if (KEPT_ATTRIBUTES.has(key)) tag += ` ${key}="${escaped(attributes[key])}"`;
  return `${tag}>`;
}

function endTag(name: string): string {
  return VOID_ELEMENTS.has(name) ? "" : `</${name}>`;
}

/** The markup of the page's licence and attribution notices. */
export function noticesOf(html: string): string {
  if (!mayHaveNotices(html)) return "";
  let notices = "";
  let depth = 0;
  let notice: { start: number; depth: number } | undefined;
  const parser: Parser = new Parser(
    {
      onopentag(_, attributes) {
        if (++depth > MAX_HTML_DEPTH) throw new HtmlTooDeepError();
        if (NOTICE_CLASSES.test(attributes.class ?? "") || attributes.id === NOTICE_ID)
          notice ??= { start: parser.startIndex, depth };
      },
      onclosetag(name, isImplied) {
        if (notice?.depth !== depth--) return;
        const isLeftOpen = isImplied && parser.startIndex > notice.start;
        notices += isLeftOpen
          ? html.slice(notice.start, parser.startIndex) + endTag(name)
          : html.slice(notice.start, parser.endIndex + 1);
        notice = undefined;
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.end(html);
  return notices;
}

/** Few pages have a notice, and parsing a whole page costs many times its lead. */
function mayHaveNotices(html: string): boolean {
  if (html.includes("licensetpl") || html.includes(NOTICE_ID)) return true;
  for (let at = html.indexOf("attribution"); at >= 0; at = html.indexOf("attribution", at + 1)) {
    const before = html.slice(Math.max(0, at - 2000), at);
    if (/class\s*=/i.test(before.slice(before.lastIndexOf("<") + 1))) return true;
  }
  return false;
}
