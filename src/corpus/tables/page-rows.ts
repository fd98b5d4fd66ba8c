import type { Page } from "../pages/page-reader.js";
import { parseWikitext } from "../wikitext/parse.js";
import { Prose } from "../wikitext/prose.js";
import { walkSection } from "../wikitext/walk.js";
import type { Wiki } from "../wikitext/wiki.js";
import { type Counts, ElementRows, noCounts, type Rows } from "./element-rows.js";
import type { RowWriter } from "./row-writer.js";

const SHORTEST_TEXT = 20;
const WITH_SENSE = /^(.+) \(([^()]+)\)$/;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;
const SECOND_HALVES = /[\udc00-\udfff]/g;

/** Writes the rows of each page. */
export class PageRows {
  private readonly prose: Prose;

  constructor(
    private readonly rows: Rows,
    private readonly wiki: Wiki,
    /** Whether wkp_text has the column `holes`. */
    private readonly marksHoles: boolean,
  ) {
    this.prose = new Prose(wiki, { marksHoles });
  }

  add(page: Page): void {
    const { id, title, namespace, revision, redirect } = page;
    if (redirect) {
      this.rows.wkp_redirect.integer(id).text(title).text(redirect.title).end();
      return;
    }
    const elements = new ElementRows(this.rows, this.wiki, this.prose, page);
    // Lua modules, scripts and style sheets are pages too, but not wikitext.
    const counts =
      (revision.model ?? "wikitext") === "wikitext" ? this.addSections(page, elements) : noCounts();
    const prefix = namespace === 0 ? "" : title.slice(0, title.indexOf(":") + 1);
    const name = title.slice(prefix.length);
    const [, entity = name, sense] = WITH_SENSE.exec(name) ?? [];
    const namespaceName = prefix.slice(0, -1);
    const type =
      namespace === 0
        ? this.articleType(title, sense, elements.isDisambiguation)
        : (this.wiki.canonicalNamespaceName(namespace) || namespaceName).toUpperCase();
    const date = TIMESTAMP.test(revision.timestamp) ? new Date(revision.timestamp).toJSON() : null;
    const row = this.rows.wkp_page
      .integer(id)
      .text(title)
      .text(entity)
      .text(sense)
      .integer(namespace)
      .text(namespaceName);
    endWith(
      counts,
      row
        .text(type)
        .integer(revision.id)
        .text(date ?? undefined),
    );
  }

  private articleType(title: string, sense: string | undefined, hasDisambiguationTemplate: boolean): string {
    const { words } = this.wiki;
    if (hasDisambiguationTemplate || words.disambiguationSenses.has(sense?.toLowerCase() ?? ""))
      return "DISAMBIGUATION";
    return words.listTitle.test(title.toLowerCase()) ? "LIST" : "ARTICLE";
  }

  private addSections(page: Page, elements: ElementRows): Counts {
    const total = noCounts();
    for (const [headerId, section] of parseWikitext(page.text.toString()).entries()) {
      const counts = elements.beginSection(headerId);
      walkSection(section, elements.visit);
      const holesBefore = this.prose.holes;
      const text = this.prose.ofParagraphs(section.blocks);
      const length = text.length - (text.match(SECOND_HALVES)?.length ?? 0);
      if (length >= SHORTEST_TEXT) {
        counts.text = length;
        const row = elements.inSection(this.rows.wkp_text).text(text).integer(length);
        if (this.marksHoles) row.integer(this.prose.holes - holesBefore);
        row.end();
      }
      const title = this.prose.of(section.heading);
      const isAncillary = this.wiki.words.ancillaryHeaders.has(title.toLowerCase());
      endWith(
        counts,
        elements.inSection(this.rows.wkp_header).text(title).integer(section.level).flag(isAncillary),
      );
      total.text += counts.text;
      total.links += counts.links;
      total.templates += counts.templates;
      total.cleanups += counts.cleanups;
    }
    return total;
  }
}

function endWith({ text, links, templates, cleanups }: Counts, row: RowWriter): void {
  row.integer(text).integer(links).integer(templates).integer(cleanups).end();
}
