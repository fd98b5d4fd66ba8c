import { codeAt } from "./characters.js";
import type { Node } from "./nodes.js";
import { GAP, UNKNOWN } from "./tidy.js";

const STARTS_FRACTION = /^\p{Nd}{1,9}[/⁄]\p{Nd}/u;
const ENDS_FRACTION = /\p{Nd}[/⁄]\p{Nd}{1,9}$/u;
/** The Arabic zero. */
const FIRST_OTHER_DIGIT = 0x660;

function isDigit(code: number): boolean {
  if (code < FIRST_OTHER_DIGIT) return code >= 0x30 && code <= 0x39;
  // No digit lies among the dashes, quotation marks, kana and ideographs.
  return (code < 0x2000 || code > 0x9fff) && /\p{Nd}/u.test(String.fromCharCode(code));
}

/**
 * Keeps two numbers from reading as one where only the page's layout parts them: `2{{sfrac|3|4}}` is `2 3/4`,
 * and not `23/4`. Digits that are only formatted differently, as in `19<b>8</b>4`, stay together.
 */
export class DigitJoints {
  private lastText = "";
  private lastNode: Node = "";
  private hasGap = false;

  /** Takes the text of each node in turn, and returns it with a space before it if it needs one. */
  next(text: string, node: Node): string {
    if (text === "") return text;
    // This runs for every node, so one character decides. `length` is slow here: see `codeAt`.
    const first = codeAt(text, 0);
    if (first < 0x20 && (text === GAP || text === UNKNOWN)) {
      this.hasGap = true;
      return text;
    }
    const needsSpace = isDigit(first) && this.endsOtherNumber(text, node);
    this.lastText = text;
    this.lastNode = node;
    this.hasGap = false;
    return needsSpace ? ` ${text}` : text;
  }

  /** For where the text does not go on in line, as at a superscript. */
  reset(): void {
    this.lastText = "";
  }

  private endsOtherNumber(text: string, node: Node): boolean {
    const { lastText, lastNode } = this;
    if (lastText === "" || !isDigit(codeAt(lastText, lastText.length - 1))) return false;
    if (this.hasGap || isComputed(lastText, lastNode) || isComputed(text, node)) return true;
    return STARTS_FRACTION.test(text) || ENDS_FRACTION.test(lastText.slice(-12));
  }
}

/** A formula, or a template that does more than to wrap a parameter. */
function isComputed(text: string, node: Node): boolean {
  if (typeof node === "string") return false;
  if (node.kind === "template") return !node.parameters.some(({ source }) => source.trim() === text);
  return node.kind === "extension" && node.name !== "nowiki";
}
