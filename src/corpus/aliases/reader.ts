import type { ReaderFactory } from "../../dumps/records.js";
import { isChosen } from "../pages/namespace-choice.js";
import { type Page, type PageBatch, type PageParams, pageReader } from "../pages/page-reader.js";
import { HOLE_MARK } from "../wikitext/holes.js";
import type { Section, Template } from "../wikitext/nodes.js";
import { parseWikitext } from "../wikitext/parse.js";
import { Prose } from "../wikitext/prose.js";
import { walkSection } from "../wikitext/walk.js";
import { Wiki } from "../wikitext/wiki.js";
import { wordKey } from "../wikitext/word-lists.js";
import { STAGING_FILE, type StagedPage } from "./store.js";

/** User, File, MediaWiki and Template. */
const WITHOUT_LEAD = [2, 6, 8, 10];

export const createReader: ReaderFactory<PageParams, PageBatch> = ({
  site,
  language,
  ownWords,
  namespaces,
}) => {
  const wiki = new Wiki(site, language, ownWords);
  const finder = new NameFinder(wiki);
  const counts = { articles: 0, redirects: 0, other_pages: 0 };
  let lines = "";

  function add({ title, namespace, redirect, revision, text }: Page): void {
    if (!isChosen(namespaces, namespace)) {
      counts.other_pages++;
      return;
    }
    const page: StagedPage = redirect
      ? { title, target: redirect.title, section: redirect.fragment }
      : { title, names: describesItsTitle(namespace, revision.model) ? finder.find(leadOf(text)) : [] };
    lines += `${JSON.stringify(page)}\n`;
    counts[redirect ? "redirects" : "articles"]++;
  }

  return pageReader(site, wiki, add, () => ({
    bytes: { [STAGING_FILE]: new TextEncoder().encode(lines) },
    counts,
  }));
};

/** What is bold in a discussion, which has an odd number, or in a template is no name of that page. */
function describesItsTitle(namespace: number, model = "wikitext"): boolean {
  return model === "wikitext" && namespace % 2 === 0 && !WITHOUT_LEAD.includes(namespace);
}

/**
 * Decodes and parses only up to the first heading, unless that seems to lie inside a template or a comment.
 */
function leadOf(text: Buffer): Section {
  const heading = text.indexOf("\n==");
  const head = text.toString("utf8", 0, heading < 0 ? text.length : heading);
  const isCut =
    heading >= 0 &&
    (countOf(head, "{{") > countOf(head, "}}") || head.lastIndexOf("<!--") > head.lastIndexOf("-->"));
  return parseWikitext(isCut ? text.toString() : head)[0];
}

function countOf(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

export interface FoundName {
  name: string;
  source: "bold" | "infobox";
  /** The infobox's field. */
  field?: string;
}

const BOLD = "\u0002";
const MAX_NAME_LENGTH = 255;
const SENTENCE_MARKS = new RegExp(`[${BOLD}(（)）\\n。]|[.!?](?=["”»]? ["“„«${BOLD}]?\\p{Lu})`, "gu");
/** An initial, an ordinal number as German writes it, or a title. */
const ABBREVIATION =
  /(?:^|[^\p{L}\d])(?:\p{L}|\d\d?|St|Ste|Mt|Mrs?|Ms|Dr|Prof|Rev|Gen|Col|Lt|Capt|Hon|Jr|Sr|Sra|vs|No|ca|bzw|geb|eig|engl|lat|sv|tzv)$/u;
const CASED_LETTER = /[\p{Ll}\p{Lu}]/u;
const QUOTED = /^["“„«]\s*([^"“”„«»]+?)\s*["”“»]$/;

/** Reads the other names of an article from its lead. */
export class NameFinder {
  private readonly prose: Prose;
  private readonly proseWithBold: Prose;

  constructor(private readonly wiki: Wiki) {
    this.prose = new Prose(wiki, { namesOnly: true });
    this.proseWithBold = new Prose(wiki, { namesOnly: true, boldMark: BOLD });
  }

  find(lead: Section): FoundName[] {
    // What is left of a name with a hole is not a name.
    return [...this.boldNames(lead), ...this.infoboxNames(lead)].filter(
      ({ name }) => /[\p{L}\p{N}]/u.test(name) && !name.includes(HOLE_MARK),
    );
  }

  private boldNames(lead: Section): FoundName[] {
    for (const block of lead.blocks) {
      if (block.kind === "list" || block.kind === "table") continue;
      const text = this.proseWithBold.of(block.children);
      if (text !== "")
        return boldInFirstSentence(text).map((name) => ({ name: cleaned(name), source: "bold" }));
    }
    return [];
  }

  private infoboxNames(lead: Section): FoundName[] {
    const { words } = this.wiki;
    let infobox: Template | undefined;
    walkSection(lead, (element) => {
      if (
        !infobox &&
        element.kind === "template" &&
        words.infobox.test(wordKey(this.wiki.templateName(element)))
      )
        infobox = element;
    });
    return (infobox?.parameters ?? []).flatMap(({ name, value }) => {
      const field = String(name);
      const isList = words.nameListFields.has(wordKey(field));
      if (!isList && !words.nameFields.has(wordKey(field))) return [];
      const lines = this.prose.of(value).split("\n").map(withoutRemarks);
      const names = isList ? lines.flatMap((line) => line.split(/[,;] (?![JS]r\b)|、/)) : lines;
      return names.map((text): FoundName => ({ name: cleaned(text), source: "infobox", field }));
    });
  }
}

function boldInFirstSentence(text: string): string[] {
  const names: string[] = [];
  let boldStart = -1;
  let parentheses = 0;
  for (const { 0: mark, index } of text.matchAll(SENTENCE_MARKS)) {
    if (mark === BOLD && boldStart < 0) boldStart = index;
    else if (mark === BOLD) {
      const name = text.slice(boldStart + 1, index);
      // The letters that spell out an acronym are no names.
      const isPartOfWord =
        name.length <= 2 && CASED_LETTER.test((text[boldStart - 1] ?? "") + (text[index + 1] ?? ""));
      if (!isPartOfWord) names.push(name);
      boldStart = -1;
    } else if (boldStart >= 0) continue;
    else if ("(（".includes(mark)) parentheses++;
    else if (")）".includes(mark)) parentheses = Math.max(0, parentheses - 1);
    else if (
      parentheses === 0 &&
      (mark !== "." || !ABBREVIATION.test(text.slice(Math.max(0, index - 5), index)))
    )
      break;
  }
  return names;
}

/**
 * Drops what an infobox says about a name, as in `Danzig (German)`, and a line that only labels the next, as
 * `In German:`.
 */
function withoutRemarks(line: string): string {
  // An unknown template after a name is an icon, a note or the name in another script.
  const name = line.endsWith(HOLE_MARK) ? line.slice(0, -HOLE_MARK.length).trimEnd() : line;
  return name.endsWith(":") ? "" : name.replace(/(?:(?:^| )\([^()]*\)|（[^（）]*）)(?=$|[,;、])/g, "");
}

function cleaned(text: string): string {
  if (text.length > MAX_NAME_LENGTH) return "";
  return text
    .replace(/\s+/g, " ")
    .replace(/^[ *•·]+|[ ,;:]+$/g, "")
    .replace(QUOTED, "$1")
    .normalize("NFC");
}
