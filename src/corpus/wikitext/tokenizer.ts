import { codeAt } from "./characters.js";
import { withoutComments } from "./constructs.js";
import { TAG_KINDS } from "./tags.js";

export type Token =
  | "end"
  | "newline"
  | "pipe"
  | "quotes"
  | "comment"
  | "open-braces"
  | "close-braces"
  | "open-link"
  | "open-external"
  | "close-bracket"
  | "url"
  | "html-tag"
  | "extension-tag";

const URL_START =
  /(?:(?:https?|ftps?|sftp|ircs?|git|svn|ssh|gopher|telnet|nntp|mms):)?\/\/[^\s\]]|(?:mailto|news|tel|geo|urn|magnet):\S/iy;
/** These give a URL on the wiki itself, as in `[{{fullurl:Main Page|action=edit}} edit]`. */
const COMPUTED_URL = /\{\{ ?(?:(?:full|canonical)url[:}]|filepath:|server\}\})/iy;
const BARE_SCHEME = /\b(?:https?|ftps?|ircs?)$/i;
const URL_REST = /(?:[^\s<>[\]"|{}']+|'(?!')){0,999}/y;
/** Comments may stand among the attributes. */
const TAG = /<(\/?)([a-z][a-z0-9]{0,15})((?:[\s/][^<>]*(?:<!--[^<>]*-->[^<>]*){0,32})?)>/iy;
const END_TAGS = new Map([...TAG_KINDS.keys()].map((name) => [name, new RegExp(`</${name}\\s*>`, "gi")]));

const MARKS = Buffer.from("\n|'{}[]<:");
const [NEWLINE, PIPE, APOSTROPHE, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET, LESS, COLON] = MARKS;
const MAY_START_TOKEN = new Uint8Array(256);
for (const mark of MARKS) MAY_START_TOKEN[mark] = 1;

function nextCandidate(bytes: Uint8Array, from: number): number {
  const { length } = bytes;
  const mayStart = MAY_START_TOKEN;
  let at = from;
  while (at < length && mayStart[bytes[at]] === 0) at++;
  return at;
}

/** Finds the markup in wikitext. What lies between two tokens is text. Each `next` overwrites the fields. */
export class Tokenizer {
  start = 0;
  /** The next token is looked for from here, so a caller may move it to take more or less. */
  end = 0;
  tagName = "";
  tagAttributes = "";
  tagBody = "";
  tagCloses = false;
  /**
   * Tags without an end tag in the rest of the source. Searching only once for each keeps the time linear.
   */
  private unclosedTags: Set<string> | undefined;

  /** The low byte of each character. Bytes are searched several times faster than a string. */
  private readonly bytes: Uint8Array;

  constructor(private readonly source: string) {
    this.bytes = Buffer.from(source, "latin1");
  }

  next(): Token {
    const { bytes } = this;
    const { length } = bytes;
    for (let at = nextCandidate(bytes, this.end); at < length; at = nextCandidate(bytes, at + 1)) {
      const token = this.tokenAt(at);
      if (token) return token;
    }
    return this.found("end", length, length);
  }

  private tokenAt(at: number): Token | undefined {
    const { source } = this;
    const code = codeAt(source, at);
    if (code === PIPE) return this.found("pipe", at, at + 1);
    if (code === NEWLINE) return this.found("newline", at, at + 1);
    const doubled = at + 1 < this.bytes.length && codeAt(source, at + 1) === code;
    switch (code) {
      case APOSTROPHE:
        return doubled ? this.found("quotes", at, this.endOfRun(at)) : undefined;
      case OPEN_BRACE:
        return doubled ? this.found("open-braces", at, this.endOfRun(at)) : undefined;
      case CLOSE_BRACE:
        return doubled ? this.found("close-braces", at, at + 2) : undefined;
      case OPEN_BRACKET:
        if (!doubled) return this.urlStartsAt(at + 1) ? this.openExternal(at) : undefined;
        return source[at + 2] === "[" || this.urlStartsAt(at + 2)
          ? undefined
          : this.found("open-link", at, at + 2);
      case CLOSE_BRACKET:
        return this.found("close-bracket", at, at + 1);
      case LESS:
        return source.startsWith("!--", at + 1) ? this.comment(at) : this.tag(at);
      case COLON:
        return source.startsWith("//", at + 1) ? this.bareUrl(at) : undefined;
      default:
        // Only its low byte is that of a mark.
        return undefined;
    }
  }

  private found(token: Token, start: number, end: number): Token {
    this.start = start;
    this.end = end;
    return token;
  }

  private endOfRun(at: number): number {
    let end = at + 2;
    while (this.source[end] === this.source[at]) end++;
    return end;
  }

  private urlStartsAt(at: number): boolean {
    const start = this.source.startsWith("{{", at) ? COMPUTED_URL : URL_START;
    start.lastIndex = at;
    return start.test(this.source);
  }

  /** The token takes the URL along, so that the URL of a web archive is not found a second time inside it. */
  private openExternal(at: number): Token {
    return this.found("open-external", at, at + 1 + this.urlFrom(at + 1).length);
  }

  private urlFrom(at: number): string {
    URL_REST.lastIndex = at;
    URL_REST.test(this.source);
    return this.source.slice(at, URL_REST.lastIndex);
  }

  private bareUrl(colon: number): Token | undefined {
    const scheme = BARE_SCHEME.exec(this.source.slice(Math.max(this.end, colon - 6), colon));
    if (!scheme) return undefined;
    const rest = this.urlFrom(colon + 3);
    const punctuation = rest.includes("(") ? ",;.:!?" : ",;.:!?)";
    let length = rest.length;
    while (length > 0 && punctuation.includes(rest[length - 1])) length--;
    return length > 0 ? this.found("url", colon - scheme[0].length, colon + 3 + length) : undefined;
  }

  /**
   * An unclosed comment runs to the end. One that fills its line takes the line along, and so does not split
   * a list.
   */
  private comment(at: number): Token {
    const close = this.source.indexOf("-->", at + 4);
    if (close < 0) return this.found("comment", at, this.source.length);
    const fillsLine = this.source[at - 1] === "\n" && this.source[close + 3] === "\n";
    return this.found("comment", at, close + (fillsLine ? 4 : 3));
  }

  private tag(at: number): Token | undefined {
    TAG.lastIndex = at;
    const match = TAG.exec(this.source);
    if (!match) return undefined;
    const end = TAG.lastIndex;
    this.tagName = match[2].toLowerCase();
    this.tagCloses = match[1] !== "";
    this.tagAttributes = withoutComments(match[3]);
    this.tagBody = "";
    const kind = TAG_KINDS.get(this.tagName);
    if (!kind || endsOuterTemplate(this.tagAttributes)) return undefined;
    if (kind === "html" || this.tagCloses) return this.found("html-tag", at, end);
    if (this.tagAttributes.endsWith("/")) return this.found("extension-tag", at, end);
    const close = this.endTag(end);
    if (!close) return this.found("html-tag", at, end);
    this.tagBody = this.source.slice(end, close.index);
    return this.found("extension-tag", at, close.index + close[0].length);
  }

  private endTag(from: number): RegExpExecArray | null {
    if (this.unclosedTags?.has(this.tagName)) return null;
    const pattern = END_TAGS.get(this.tagName) as RegExp;
    pattern.lastIndex = from;
    const match = pattern.exec(this.source);
    if (!match) this.unclosedTags = (this.unclosedTags ?? new Set<string>()).add(this.tagName);
    return match;
  }
}

/** True for what only looks like a tag in `{{math|a <b }} and c > d`. */
function endsOuterTemplate(attributes: string): boolean {
  const close = attributes.indexOf("}}");
  return close >= 0 && attributes.lastIndexOf("{{", close) < 0;
}
