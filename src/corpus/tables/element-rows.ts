import type { Page } from "../pages/page-reader.js";
import { captionIn } from "../wikitext/caption.js";
import { decodeEntities } from "../wikitext/characters.js";
import { withoutComments } from "../wikitext/constructs.js";
import { renderHtml } from "../wikitext/html.js";
import type { ExternalLink, HtmlBlock, List, Table, Template, WikiLink } from "../wikitext/nodes.js";
import type { Prose } from "../wikitext/prose.js";
import type { Element } from "../wikitext/walk.js";
import type { Destination, Wiki } from "../wikitext/wiki.js";
import { wordKey } from "../wikitext/word-lists.js";
import type { RowWriter } from "./row-writer.js";
import type { TableName } from "./schema.js";

const HOST = /^(?:[a-z]+:)?\/\/(?:[^/?#@]*@)?([^/?#:]+)/i;

export type Rows = Record<TableName, RowWriter>;

export interface Counts {
  text: number;
  links: number;
  templates: number;
  cleanups: number;
}

interface TemplateType {
  name: string;
  isCleanup: boolean;
  isDisambiguation: boolean;
  isInfobox: boolean;
}

/** Writes the rows of one page's elements, and counts them. */
export class ElementRows {
  isDisambiguation = false;
  private counts: Counts = noCounts();
  private headerId = 0;
  private lastId = 0;
  /** By the name as it was typed. A page uses a few templates many times. */
  private readonly templateTypes = new Map<string, TemplateType>();

  constructor(
    private readonly rows: Rows,
    private readonly wiki: Wiki,
    private readonly prose: Prose,
    private readonly page: Page,
  ) {}

  /** Returns the counts that the section's elements will be added to. */
  beginSection(headerId: number): Counts {
    this.headerId = headerId;
    this.counts = noCounts();
    return this.counts;
  }

  readonly visit = (element: Element, enclosed: boolean): void => {
    switch (element.kind) {
      case "link":
        this.wikiLink(this.wiki.destinationFrom(this.page, element.target), this.linkText(element));
        break;
      case "external":
        this.externalLink(element);
        break;
      case "template":
        this.template(element);
        break;
      case "extension":
        if (element.name !== "nowiki")
          this.nextElement(this.rows.wkp_tag).text(element.name).text(element.body.trim()).end();
        break;
      case "table":
      case "list":
      case "html-block":
        if (!enclosed) this.table(element);
        break;
    }
  };

  /** Begins a row that belongs to the current section. */
  inSection(writer: RowWriter): RowWriter {
    return writer.key(this.page.id, this.page.revision.id, this.headerId);
  }

  private nextElement(writer: RowWriter): RowWriter {
    return this.inSection(writer).integer(++this.lastId);
  }

  private wikiLink(destination: Destination, text: string | undefined): void {
    const { title, namespace } = destination.title === "" ? this.page : destination;
    const namespaceName = namespace === undefined ? undefined : this.wiki.namespaceName(namespace);
    this.counts.links++;
    this.nextElement(this.rows.wkp_wiki_link)
      .text(title)
      .text(namespaceName)
      .text(text)
      .text(destination.fragment)
      .end();
  }

  private linkText(link: WikiLink): string | undefined {
    if (this.wiki.isShown(link)) return this.prose.ofLink(link);
    return link.label && this.wiki.isImage(link)
      ? captionIn(link.label, this.prose, this.wiki.words)?.text
      : undefined;
  }

  private externalLink(link: ExternalLink): void {
    // Only the wiki can compute such a link's address.
    if (link.url === "" || link.url.startsWith("{{")) return;
    const url = decodeEntities(link.url);
    const text = (link.label && this.prose.of(link.label)) || undefined;
    const page = this.wiki.destinationOfUrl(url);
    if (page) {
      this.wikiLink(page, text);
      return;
    }
    const hash = url.indexOf("#");
    const destination = hash < 0 ? url : url.slice(0, hash);
    const bookmark = url.slice(destination.length + 1) || undefined;
    const domain = HOST.exec(url)?.[1].toLowerCase();
    this.nextElement(this.rows.wkp_external_link)
      .text(destination)
      .text(text)
      .text(domain)
      .text(bookmark)
      .end();
  }

  private addTemplateType(template: Template): TemplateType {
    const { words } = this.wiki;
    const name = this.wiki.templateName(template);
    const key = wordKey(name);
    const type = {
      name,
      isCleanup: words.cleanupTemplates.has(key),
      isDisambiguation: words.disambiguationTemplates.has(key),
      isInfobox: words.infobox.test(key),
    };
    this.templateTypes.set(template.name, type);
    return type;
  }

  private template(template: Template): void {
    const type = this.templateTypes.get(template.name) ?? this.addTemplateType(template);
    this.counts.templates++;
    if (type.isCleanup) this.counts.cleanups++;
    if (type.isDisambiguation) this.isDisambiguation = true;
    this.nextElement(this.rows.wkp_template).text(type.name).flag(type.isInfobox).end();
    for (const { name, source } of template.parameters) {
      const row = this.inSection(this.rows.wkp_template_param).integer(this.lastId);
      row
        .text(typeof name === "number" ? `*POS_${name}` : name)
        .text(withoutComments(source).trim())
        .end();
    }
  }

  private table(element: Table | List | HtmlBlock): void {
    const { html, caption, hasText } = renderHtml(element, this.prose);
    const type = element.kind === "table" ? "TABLE" : element.name.toUpperCase();
    if (hasText) this.nextElement(this.rows.wkp_table).text(type).text(caption).text(html).end();
  }
}

export function noCounts(): Counts {
  return { text: 0, links: 0, templates: 0, cleanups: 0 };
}
