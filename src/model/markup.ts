import { Parser } from "htmlparser2";

export type Attributes = Record<string, string | undefined>;

export interface Element {
  name: string;
  attributes: Attributes;
  children: Markup[];
}

export type Markup = Element | string;

/** No text lies this deep. Reading ends there, since the parser's time grows with the square of the depth. */
const MAX_DEPTH = 200;

const NEVER_TEXT = new Set(
  words(`head title style script noscript template textarea select iframe object svg audio video
    annotation annotation-xml rt rp`),
);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

/** A table's entries, which are written with spaces between them. */
export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** Whether a reader of the page sees nothing of the element. */
export function isHidden(name: string, { style, hidden }: Attributes): boolean {
  return NEVER_TEXT.has(name) || hidden !== undefined || (style !== undefined && HIDING_STYLE.test(style));
}

/** A pattern that finds any of these classes in a `class` attribute. `*` stands for the rest of a name. */
export function classPattern(list: string): RegExp {
  return new RegExp(`(?:^|\\s)(?:${words(list).join("|").replaceAll("*", "\\S*")})(?:\\s|$)`, "i");
}

type IsLeftOut = (name: string, attributes: Attributes) => boolean;

/** Builds a tree from a parser's events, and nothing of the elements that are left out. */
export class MarkupBuilder {
  readonly top: Markup[] = [];
  private readonly open: Markup[][] = [this.top];
  private depthLeftOut = 0;
  private isTooDeep = false;
  private parser?: Parser;

  constructor(private readonly isLeftOut: IsLeftOut) {}

  onparserinit(parser: Parser): void {
    this.parser = parser;
  }

  onopentag(name: string, attributes: Attributes): void {
    this.isTooDeep ||= this.open.length + this.depthLeftOut > MAX_DEPTH;
    if (this.isTooDeep) this.parser?.pause();
    if (this.isTooDeep || this.depthLeftOut > 0 || this.isLeftOut(name, attributes)) {
      this.depthLeftOut++;
      return;
    }
    const children: Markup[] = [];
    this.open[this.open.length - 1].push({ name, attributes, children });
    this.open.push(children);
  }

  ontext(text: string): void {
    if (this.isTooDeep || this.depthLeftOut > 0) return;
    const siblings = this.open[this.open.length - 1];
    if (typeof siblings.at(-1) === "string") siblings[siblings.length - 1] += text;
    else siblings.push(text);
  }

  onclosetag(): void {
    if (this.depthLeftOut > 0) this.depthLeftOut--;
    else if (this.open.length > 1) this.open.pop();
  }
}

/** Tags that are left open are closed. */
export function parseMarkup(html: string, isLeftOut: IsLeftOut): Markup[] {
  const builder = new MarkupBuilder(isLeftOut);
  new Parser(builder, { recognizeSelfClosing: true }).end(html);
  return builder.top;
}

export function textOf(markup: Markup): string {
  if (typeof markup === "string") return markup;
  let text = "";
  for (const child of markup.children) text += textOf(child);
  return text;
}

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function escapedText(text: string): string {
  return text.replace(/[&<>]/g, (character) => ESCAPES[character]);
}

/** An attribute with the space before it, or nothing if it has no value. */
export function attribute(name: string, value: string | undefined): string {
  return value ? ` ${name}="${value.replace(/[&<>"]/g, (character) => ESCAPES[character])}"` : "";
}
