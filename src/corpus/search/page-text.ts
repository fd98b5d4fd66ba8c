import { splitKey } from "../../model/titles.js";
import { captionIn } from "../wikitext/caption.js";
import type { Block, ExtensionTag, Node, Template, WikiLink } from "../wikitext/nodes.js";
import { parseWikitext } from "../wikitext/parse.js";
import { Prose } from "../wikitext/prose.js";
import { TemplateWords } from "../wikitext/template-words.js";
import type { Wiki } from "../wikitext/wiki.js";
import { entryWording, shownValues } from "./template-values.js";

const CATEGORY = 14;
const REDIRECT = /^\s*#(\p{L}{1,30})\s*:?\s*\[\[([^\]|\n]+)[^\]\n]*\]\]/u;
const CODE_TAGS = new Set(["pre", "source", "syntaxhighlight"]);
const HAS_MARKUP = /[&_\n]/;

/** Notes the templates that have left words in the prose. To ask again would word each of them twice. */
class NotedTemplates extends TemplateWords {
  worded = new Set<Template>();

  constructor(private readonly words: TemplateWords) {
    super(words.language);
  }

  override textOf(...call: Parameters<TemplateWords["textOf"]>): string | undefined {
    const text = this.words.textOf(...call);
    if (text) this.worded.add(call[0]);
    return text;
  }
}

/**
 * Gives all that a reader of a page sees, a line for each heading, paragraph, list item and table cell. What
 * stands beside the text comes after it, so that an excerpt prefers a sentence: captions, the values of boxes
 * and other templates, footnotes, code and categories.
 */
export class PageText {
  private readonly prose: Prose;
  private readonly templates: NotedTemplates;
  private asides: string[] = [];

  /** On a Wiktionary the definitions are templates, so there they stay in their line. */
  constructor(
    private readonly wiki: Wiki,
    private readonly onWiktionary: boolean,
  ) {
    this.templates = new NotedTemplates(wiki.words.templates);
    this.prose = new Prose(wiki, { templates: this.templates });
  }

  of(wikitext: string): string {
    const [redirect = "", keyword = "", target] = REDIRECT.exec(wikitext) ?? [];
    const isRedirect = this.wiki.words.redirectKeywords.has(keyword.toLowerCase());
    const lines: string[] = [];
    this.asides = [];
    // After `clear`, V8 keeps what a long-lived set held until a full collection: here, every page.
    this.templates.worded = new Set();
    this.addPage(isRedirect ? `→ ${target}${wikitext.slice(redirect.length)}` : wikitext, lines);
    return lines.concat(this.asides).join("\n");
  }

  private addPage(wikitext: string, lines: string[]): void {
    for (const { heading, blocks } of parseWikitext(wikitext)) {
      this.addLine(heading, lines);
      this.addBlocks(blocks, lines);
    }
  }

  private addBlocks(blocks: Block[], lines: string[]): void {
    for (const block of blocks) {
      if (block.kind === "list") for (const item of block.items) this.addBlocks(item.blocks, lines);
      else if (block.kind !== "table") this.addLine(block.children, lines);
      else for (const row of block.rows) for (const cell of row.cells) this.addBlocks(cell.blocks, lines);
    }
  }

  private addLine(source: Node[], lines: string[]): void {
    const nodes = this.onWiktionary ? this.withTemplatesInLine(source) : source;
    const [first] = nodes;
    const isPlain = nodes.length === 1 && typeof first === "string" && !HAS_MARKUP.test(first);
    const line = isPlain ? first.trim() : this.prose.of(nodes);
    if (line !== "") lines.push(line);
    this.addLeftOut(nodes, lines);
  }

  private withTemplatesInLine(nodes: Node[]): Node[] {
    return nodes.flatMap((node) => {
      if (typeof node === "string" || node.kind !== "template") return node;
      const wording = entryWording(node, this.wiki, () => this.hasWords(node));
      return wording ? this.withTemplatesInLine(wording) : node;
    });
  }

  private hasWords(template: Template): boolean {
    this.prose.of([template]);
    return this.templates.worded.has(template);
  }

  /** Adds what the prose of these nodes leaves out. */
  private addLeftOut(nodes: Node[], lines: string[]): void {
    for (const node of nodes) {
      if (typeof node === "string") continue;
      if (node.kind === "template") this.addTemplate(node, lines);
      else if (node.kind === "extension") this.addTag(node, lines);
      else if (node.kind === "html-block") this.addLine(node.children, lines);
      else if (node.kind === "link" && !this.wiki.isShown(node)) this.addHiddenLink(node);
    }
  }

  private addTemplate(template: Template, lines: string[]): void {
    if (this.templates.worded.has(template))
      for (const { value } of template.parameters) this.addLeftOut(value, lines);
    else for (const { value } of shownValues(template, this.wiki)) this.addLine(value, this.asides);
  }

  private addTag(tag: ExtensionTag, lines: string[]): void {
    const { name, body, children } = tag;
    if (name === "gallery") this.addPage(imagesOf(body), this.asides);
    else if (name === "poem") this.addLeftOut(children, lines);
    else if (CODE_TAGS.has(name) && this.prose.of([tag]) === "") this.asides.push(body.trim());
    else if (name !== "includeonly") this.addLine(children, this.asides);
  }

  private addHiddenLink(link: WikiLink): void {
    const { target, label = [] } = link;
    if (this.wiki.isImage(link))
      this.addLine(captionIn(label, this.prose, this.wiki.words)?.nodes ?? [], this.asides);
    else if (this.wiki.destinationOf(target).namespace === CATEGORY)
      this.addLine([splitKey(target)[1].replaceAll("_", " ")], this.asides);
  }
}

/** A gallery's lines that have a caption, as the links that they stand for. */
function imagesOf(gallery: string): string {
  const lines = gallery.split("\n").filter((line) => line.includes("|"));
  return lines.map((line) => `[[File:${line}]]`).join("\n");
}
