import type { HtmlTag, Node } from "./nodes.js";
import { GAP } from "./tidy.js";

const SUPERSCRIPTS = mapOf(
  "0123456789+-−–=()abcdfghijkmnprstuvwxyz",
  "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᶠᵍʰⁱʲᵏᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻ",
);
const SUBSCRIPTS = mapOf("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ");
const LONGEST = 24;
/** These end ordinals and abbreviations, as in `XIIe`, `2d` or `no`, which read well on the line. */
const ENDING = /^[adeors]$/;

function mapOf(plain: string, shifted: string): Map<string, string> {
  return new Map([...plain].map((character, index) => [character, shifted[index]]));
}

/** Superscript as plain text: `⁶`, or `^(1/2)` where Unicode has no signs for it. */
export function raised(text: string): string {
  return ENDING.test(text) ? text : shifted(text, SUPERSCRIPTS, "^");
}

export function lowered(text: string): string {
  return shifted(text, SUBSCRIPTS, "_");
}

function shifted(text: string, signs: Map<string, string>, mark: string): string {
  // Run together with what stands before it, a number would read as another number.
  const unshifted = /^[-−+]?\d/.test(text) ? `${mark}(${text})` : text;
  // Two letters are a word or an ending, as in `1st`.
  if (text.length > LONGEST || /\p{L}\p{L}/u.test(text)) return unshifted;
  const characters = [...text.replaceAll(GAP, "").replace(/\s/g, "")];
  if (characters.length === 0) return text;
  if (characters.every((character) => signs.has(character)))
    return text.replace(/\S(?:.*\S)?/s, characters.map((character) => signs.get(character)).join(""));
  return unshifted;
}

const HIDING_STYLE =
  /\bstyle\s{0,9}=[^=]{0,300}?\b(?:display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden)/i;
const NEVER_CLOSED = new Set(["br", "hr", "wbr"]);

/** Whether these attributes of a tag, a row or a cell keep it from the reader. */
export function isHidden(attributes: Node[]): boolean {
  for (const node of attributes) if (typeof node === "string" && HIDING_STYLE.test(node)) return true;
  return false;
}

interface Span {
  name: string;
  isHidden: boolean;
  /** The text up to the opening tag. */
  before: string;
}

/**
 * The open tags that change the text inside them: hidden ones, `<sup>` and `<sub>`. The caller gathers text
 * and hands it in at each tag. A tag that is never closed changes nothing.
 */
export class Spans {
  private readonly open: Span[] = [];

  /** The text to go on with, or undefined if the tag changes none. */
  at(tag: HtmlTag, text: string): string | undefined {
    const { name } = tag;
    const inner = this.open.length > 0 ? this.open[this.open.length - 1] : undefined;
    if (tag.closing) {
      if (inner?.name !== name) return undefined;
      this.open.pop();
      if (inner.isHidden) return inner.before + GAP;
      return inner.before + (name === "sup" ? raised(text) : lowered(text));
    }
    // Inside a hidden tag only those of its name count, so that its own end is found.
    const hides = inner?.isHidden ? inner.name === name : isHidden(tag.attributes);
    if (!hides && (inner?.isHidden || (name !== "sup" && name !== "sub"))) return undefined;
    const last = tag.attributes.at(-1);
    if (NEVER_CLOSED.has(name) || (typeof last === "string" && last.endsWith("/"))) return undefined;
    this.open.push({ name, isHidden: hides, before: text });
    return "";
  }

  /** The whole text, given what came after the last tag. */
  end(text: string): string {
    if (this.open.length === 0) return text;
    return this.open.reduceRight((after, { before }) => before + after, text);
  }
}
