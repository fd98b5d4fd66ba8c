import { decodeEntities } from "./characters.js";
import type { Block, ExtensionTag, HtmlTag, Node, WikiLink } from "./nodes.js";
import { Spans } from "./spans.js";
import { BREAKING_TAGS, words } from "./tags.js";
import { TemplateWords } from "./template-words.js";
import type { Renderer } from "./templates/call.js";
import { GAP, tidy } from "./tidy.js";
import { quotedVariants, withOneVariant } from "./variants.js";
import type { Wiki } from "./wiki.js";

const SWITCH = /__[\p{Lu}\p{Lo}][\p{Lu}\p{Lo}_]{1,30}__/gu;
const LIST_MARKERS = /^[*#:;]+/;
const PLAIN_WORDS = /^ ?[A-Za-z0-9,.()%–-]+(?: [A-Za-z0-9,.()%–-]+){0,99} ?$/;

/** Turns nodes into the words that a reader of the page sees. */
export class Prose {
  holes = 0;
  private readonly renderer: Renderer;

  constructor(
    /** False for the links that do not stand in the sentence: images, categories and other languages. */
    private readonly isShown: (link: WikiLink) => boolean,
    /** Put where bold text begins and ends. */
    private readonly boldMark = "",
    private readonly templates = new TemplateWords("en"),
    namesOnly = false,
  ) {
    this.renderer = { render: (nodes) => this.untidy(nodes), boldMark, namesOnly };
  }

  /** A wiki's running text. */
  static ofWiki(wiki: Wiki, _ = { marksHoles: true }): Prose {
    return new Prose(wiki.isShown, "", wiki.words.templates);
  }

  /** The same without what templates say about a name, such as its language. */
  static ofNames(wiki: Wiki, boldMark = ""): Prose {
    return new Prose(wiki.isShown, boldMark, wiki.words.templates, true);
  }

  /** The paragraphs among `blocks`, one a line. */
  ofParagraphs(blocks: Block[]): string {
    const spans = new Spans();
    let text = "";
    for (const block of blocks)
      if (block.kind === "paragraph") text = `${this.append(text, block.children, spans)}\n`;
    return this.finish(spans.end(text));
  }

  of(nodes: Node[]): string {
    if (isPlainWords(nodes)) return nodes[0].trim();
    return this.finish(this.untidy(nodes));
  }

  ofLink(link: WikiLink): string {
    const nodes = link.label ?? link.targetNodes;
    if (isPlainWords(nodes)) return (nodes[0] + link.trail).trim();
    return this.finish(this.linkText(link));
  }

  private finish(text: string): string {
    return tidy(withOneVariant(text, this.templates.language));
  }

  private untidy(nodes: Node[]): string {
    if (nodes.length === 1 && typeof nodes[0] === "string" && nodes[0] !== "\n") return plain(nodes[0]);
    const spans = new Spans();
    return spans.end(this.append("", nodes, spans));
  }

  private append(before: string, nodes: Node[], spans: Spans): string {
    let text = before;
    let apostrophe: number | undefined;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      // V8 compares faster once it knows that both sides are strings.
      if (typeof node === "string" && node === "\n") {
        apostrophe = undefined;
        // Inside a template or tag no list was parsed, so its markers are still here.
        const next = nodes.at(index + 1);
        if (typeof next === "string" && LIST_MARKERS.test(next)) {
          text += `\n${plain(next.replace(LIST_MARKERS, ""))}`;
          index++;
        } else text += " ";
      } else if (typeof node === "string") text += plain(node);
      else if (node.kind === "quotes") {
        apostrophe ??= boldThatIsItalic(nodes, index);
        text += spareApostrophes(node.count);
        if (node.count > 2) text += index === apostrophe ? "'" : this.boldMark;
      } else if (node.kind === "html") text = this.atTag(node, text, spans);
      else text += this.element(node);
    }
    return text;
  }

  private atTag(tag: HtmlTag, text: string, spans: Spans): string {
    const changed = spans.at(tag, text);
    if (changed !== undefined) return changed;
    if (tag.name === "b") return text + this.boldMark;
    return BREAKING_TAGS.has(tag.name) ? `${text}\n` : text;
  }

  private element(node: Exclude<Node, string>): string {
    switch (node.kind) {
      case "link":
        return this.isShown(node) ? this.linkText(node) : GAP + node.trail;
      case "external":
        return node.label ? this.untidy(node.label) || GAP : decodeEntities(node.url);
      case "template":
        return this.templates.textOf(node, this.renderer) ?? GAP;
      case "extension":
        return this.extension(node) ?? GAP;
      case "html-block":
        return "\n";
      default:
        return GAP;
    }
  }

  private linkText(link: WikiLink): string {
    const label = link.label && this.untidy(link.label);
    return (label || this.untidy(link.targetNodes).replace(/^\s*:/, "")) + link.trail;
  }

  private extension(tag: ExtensionTag): string | undefined {
    switch (tag.name) {
      case "nowiki":
        return quotedVariants(decodeEntities(tag.body));
      case "poem":
        return `\n${this.untidy(tag.children.map((node) => (node === "\n" ? LINE_BREAK : node)))}\n`;
      case "math":
      case "chem":
      case "ce":
        return formulaText(tag.body);
      case "source":
      case "syntaxhighlight":
        return /\binline\b/.test(tag.attributes) ? quotedVariants(tag.body) : undefined;
      default:
        return undefined;
    }
  }
}

const LINE_BREAK: Node = { kind: "html", name: "br", closing: false, attributes: [] };

/** Most labels and cells are a few words that need no care. */
function isPlainWords(nodes: Node[]): nodes is [string] {
  return nodes.length === 1 && typeof nodes[0] === "string" && PLAIN_WORDS.test(nodes[0]);
}

function plain(text: string): string {
  return decodeEntities(text.includes("_") ? text.replace(SWITCH, "") : text);
}

const SYMBOLS = new Map(
  words(`alpha:α beta:β gamma:γ delta:δ epsilon:ε varepsilon:ε zeta:ζ eta:η theta:θ kappa:κ lambda:λ mu:μ nu:ν xi:ξ pi:π rho:ρ sigma:σ tau:τ
    phi:φ varphi:φ chi:χ psi:ψ omega:ω Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Pi:Π Sigma:Σ Phi:Φ Psi:Ψ Omega:Ω times:× cdot:· pm:± le:≤ leq:≤ ge:≥
    geq:≥ ne:≠ neq:≠ approx:≈ equiv:≡ sim:~ in:∈ subset:⊂ cup:∪ cap:∩ to:→ rightarrow:→ infty:∞ circ:∘ sum:∑ int:∫ partial:∂ ldots:… dots:…
    cdots:… sqrt:√ sin:sin cos:cos tan:tan log:log ln:ln exp:exp max:max min:min left: right: mathbf: mathrm: mathbb: mathcal: mathit:
    text: mbox: operatorname: scriptstyle: textstyle: displaystyle:`).map(
    (pair) => pair.split(":") as [string, string],
  ),
);

/** A formula as a line of text, such as `x^2 ≤ α`, or undefined if it needs more than symbols. */
function formulaText(tex: string): string | undefined {
  const text = tex
    .replace(/\\([a-zA-Z]+)|\\[,;! ]/g, (command, name?: string) =>
      name ? (SYMBOLS.get(name) ?? command) : " ",
    )
    .replace(/([_^√])\{([^{}]{2,})\}/g, "$1($2)");
  return text.includes("\\") ? undefined : text.replace(/[{}]/g, "").replace(/\s+/g, " ").trim();
}

/**
 * In a line with an odd number of both italic and bold marks, MediaWiki reads one `'''` as an apostrophe and
 * an italic mark, as in `''Britannica'''s`. Returns the index of that node in the line from `start` on, or
 * -1.
 */
function boldThatIsItalic(nodes: Node[], start: number): number {
  let italics = 0;
  let bolds = 0;
  let best = -1;
  let bestRank = 0;
  for (let index = start; index < nodes.length && nodes[index] !== "\n"; index++) {
    const node = nodes[index];
    if (typeof node === "string" || node.kind !== "quotes") continue;
    if (node.count !== 2) bolds++;
    if (node.count === 2 || node.count >= 5) italics++;
    else if (rankAfter(nodes[index - 1]) > bestRank) [best, bestRank] = [index, rankAfter(nodes[index - 1])];
  }
  return italics % 2 === 1 && bolds % 2 === 1 ? best : -1;
}

/** An apostrophe is likeliest after a word of one letter, then after a longer word, then after a space. */
function rankAfter(before: Node | undefined): number {
  if (typeof before !== "string") return 2;
  if (before.at(-1) === " ") return 1;
  return before.at(-2) === " " ? 3 : 2;
}

/** The apostrophes of a run that are text: one of four, and all beyond five. */
function spareApostrophes(count: number): string {
  return count === 4 ? "'" : count > 5 ? "'".repeat(count - 5) : "";
}
