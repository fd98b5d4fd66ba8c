import { splitKey } from "../model/titles.js";
import { RecordError } from "./records.js";
import type { SiteInfo } from "./xml-site.js";
import { attributeOf, unescapeXml, withNewlines } from "./xml-text.js";

export const PAGE_DELIMITER = "</page>";

const [SPACE, BANG, SLASH, LESS, GREATER, QUESTION, DOUBLE_QUOTE, QUOTE] = Buffer.from(" !/<>?\"'");

export interface XmlRevision {
  id: number;
  timestamp: string;
  model?: string;
  /** The wikitext as UTF-8. Absent when the dump withholds it: it was deleted, or the dump is a stub. */
  text?: Buffer;
}

export interface XmlPage {
  id: number;
  /** With its namespace's prefix. */
  title: string;
  namespace: number;
  /** The target of `<redirect>`, which has no section; "" where an old schema does not name it. */
  redirect?: string;
  /** The newest. */
  revision?: XmlRevision;
}

/** Reads the pages in runs of records that end with `</page>`. */
export class XmlPages {
  /**
   * True after `</mediawiki>`, false after a page or the start of another export, undefined while none of
   * them has come.
   */
  hasEnded: boolean | undefined;
  private readonly namespaceIds: Map<string, number>;
  private xml: Buffer = Buffer.alloc(0);
  /** The current tag is `xml[tagStart, at)`. */
  private tagStart = 0;
  private at = 0;

  constructor(site: SiteInfo) {
    this.namespaceIds = new Map(site.namespaces.map(({ name, id }) => [name, id]));
  }

  read(records: Buffer, visit: (page: XmlPage) => void): void {
    this.xml = records;
    this.at = 0;
    for (let name = this.nextTag(); name !== undefined; name = this.nextTag()) {
      if (name === "mediawiki" || name === "/mediawiki")
        this.hasEnded = name !== "mediawiki" || this.isEmpty();
      if (name === "/page") throw new RecordError("a </page> has no <page>");
      if (name !== "page") continue;
      this.hasEnded = false;
      // A page without an end is the last of a dump that is cut short, which `hasEnded` tells.
      if (
        records.indexOf(PAGE_DELIMITER, records.length - PAGE_DELIMITER.length) < 0 &&
        records.indexOf(PAGE_DELIMITER, this.at) < 0
      )
        return;
      visit(this.readPage());
    }
  }

  private readPage(): XmlPage {
    const page: XmlPage = { id: 0, title: "", namespace: Number.NaN };
    this.eachChild("page", (name) => {
      if (name === "title") page.title = this.content().toString();
      else if (name === "ns") page.namespace = Number(this.content().toString());
      else if (name === "id") page.id = Number(this.content().toString());
      else if (name === "revision") page.revision = newer(page.revision, this.readRevision());
      else {
        if (name === "redirect") page.redirect = attributeOf(this.tag(), "title") ?? "";
        this.skip(name);
      }
    });
    if (Number.isNaN(page.namespace)) page.namespace = this.namespaceIds.get(splitKey(page.title)[0]) ?? 0;
    return page;
  }

  private readRevision(): XmlRevision {
    const revision: XmlRevision = { id: 0, timestamp: "" };
    this.eachChild("revision", (name) => {
      if (name === "id") revision.id = Number(this.content().toString());
      else if (name === "timestamp") revision.timestamp = this.content().toString();
      else if (name === "model") revision.model = this.content().toString();
      else if (name !== "text") this.skip(name);
      else if (!(this.isEmpty() && /\sdeleted=|\sbytes=["'][1-9]/.test(this.tag())))
        revision.text = this.content();
    });
    return revision;
  }

  /** `visit` must consume the child. */
  private eachChild(parent: string, visit: (name: string) => void): void {
    if (this.isEmpty()) return;
    for (let name = this.nextTag(); name !== `/${parent}`; name = this.nextTag()) {
      if (name === undefined || name[0] === "/" || name === "page" || name === parent)
        throw new RecordError(`a <${parent}> is not closed`);
      visit(name);
    }
  }

  private skip(name: string): void {
    for (let depth = this.isEmpty() ? 0 : 1; depth > 0; ) {
      const inner = this.nextTag();
      if (inner === undefined || inner === "/page") throw new RecordError(`a <${name}> is not closed`);
      if (!this.isEmpty()) depth += inner[0] === "/" ? -1 : 1;
    }
  }

  /** The character data of the current element, which it consumes. */
  private content(): Buffer {
    const { xml } = this;
    const parts: Buffer[] = [];
    while (!this.isEmpty() || parts.length > 0) {
      const next = xml.indexOf(LESS, this.at);
      if (next < 0) throw new RecordError("an element is not closed");
      parts.push(unescapeXml(xml, this.at, next));
      if (xml[next + 1] === SLASH) {
        this.nextTag();
        break;
      }
      if (xml[next + 1] !== BANG && xml[next + 1] !== QUESTION)
        throw new RecordError(
          `text holds the bare markup ${JSON.stringify(xml.toString("utf8", next, next + 30))}`,
        );
      this.at = this.endOfDeclaration(next);
      if (xml[next + 2] === "[".charCodeAt(0))
        parts.push(withNewlines(xml.subarray(next + "<![CDATA[".length, this.at - "]]>".length)));
    }
    return parts.length === 1 ? parts[0] : Buffer.concat(parts);
  }

  /** Moves past the next tag and returns its name, with a slash before it for an end tag. */
  private nextTag(): string | undefined {
    const { xml } = this;
    let start = xml.indexOf(LESS, this.at);
    while (start >= 0 && (xml[start + 1] === BANG || xml[start + 1] === QUESTION))
      start = xml.indexOf(LESS, this.endOfDeclaration(start));
    if (start < 0) return undefined;
    let at = start + 2;
    while (at < xml.length && xml[at] > SPACE && xml[at] !== SLASH && xml[at] !== GREATER) at++;
    const name = xml.toString("latin1", start + 1, at);
    for (; at < xml.length && xml[at] !== GREATER; at++) {
      if (xml[at] === DOUBLE_QUOTE || xml[at] === QUOTE) at = xml.indexOf(xml[at], at + 1) >>> 0;
    }
    if (at >= xml.length) {
      this.hasEnded = false;
      return undefined;
    }
    [this.tagStart, this.at] = [start, at + 1];
    return name;
  }

  /** The end of a comment, a CDATA section or a processing instruction. */
  private endOfDeclaration(start: number): number {
    const opening = this.xml.toString("latin1", start, start + 3);
    const closing = opening === "<!-" ? "-->" : opening === "<![" ? "]]>" : opening[1] === "?" ? "?>" : ">";
    const found = this.xml.indexOf(closing, start + (closing === "-->" ? 4 : 2));
    const end = found < 0 ? this.xml.length : found + closing.length;
    // A dump is cut into records there, so what this one meant would depend on where the cuts fall.
    if (this.xml.subarray(start, end).includes(PAGE_DELIMITER)) {
      throw new RecordError(
        "a comment or a CDATA section holds </page>, which must be removed or written as &lt;/page>",
      );
    }
    return end;
  }

  private tag(): string {
    return this.xml.toString("utf8", this.tagStart, this.at);
  }

  private isEmpty(): boolean {
    return this.xml[this.at - 2] === SLASH;
  }
}

function newer(a: XmlRevision | undefined, b: XmlRevision): XmlRevision {
  return a && (a.timestamp > b.timestamp || (a.timestamp === b.timestamp && a.id > b.id)) ? a : b;
}
