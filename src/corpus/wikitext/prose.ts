import { decodeEntities } from "./characters.js";
import { DigitJoints } from "./digit-joints.js";
import { markHoles, StandIns } from "./holes.js";
import type { Block, ExtensionTag, HtmlTag, Node, Template, WikiLink } from "./nodes.js";
import { Spans } from "./spans.js";
import { BREAKING_TAGS, words } from "./tags.js";
import type { TemplateWords } from "./template-words.js";
import type { Renderer } from "./templates/call.js";
import { GAP, HOLE, tidy, UNKNOWN } from "./tidy.js";
import { quotedVariants, withOneVariant } from "./variants.js";
import type { Wiki } from "./wiki.js";

const SWITCH = /__[\p{Lu}\p{Lo}][\p{Lu}\p{Lo}_]{1,30}__/gu;
const LIST_MARKERS = /^[*#:;]+/;
const PLAIN_WORDS = /^ ?[A-Za-z0-9,.()%–-]+(?: [A-Za-z0-9,.()%–-]+){0,99} ?$/;

export interface ProseOptions extends Partial<Omit<Renderer, "render">> {
  /** With false, a value that cannot be computed leaves nothing. */
  marksHoles?: boolean;
  /** In place of the wiki's own. */
  templates?: TemplateWords;
}

/** Turns nodes into the words that a reader of the page sees. */
export class Prose {
  /** How many holes it has marked so far. A page may quote the mark itself, so a text does not tell. */
  holes = 0;
  private readonly renderer: Renderer;
  private readonly templates: TemplateWords;
  private readonly marksHoles: boolean;
  private readonly standIns: StandIns;
  /** Whether the text in the making may hold a stand-in. Few do, and the others are not searched. */
  private hasStandIn = false;
  private readonly countHole = (): void => void this.holes++;

  constructor(
    private readonly wiki: Wiki,
    {
      boldMark = "",
      namesOnly = false,
      marksHoles = true,
      templates = wiki.words.templates,
    }: ProseOptions = {},
  ) {
    this.renderer = { render: (nodes) => this.untidy(nodes), boldMark, namesOnly };
    this.templates = templates;
    this.marksHoles = marksHoles;
    this.standIns = new StandIns(wiki.words);
  }

  /** A wiki's running text. */
  static ofWiki(wiki: Wiki): Prose {
    return new Prose(wiki);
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
    const shown = withOneVariant(text, this.templates.language);
    if (!this.hasStandIn) return tidy(shown);
    this.hasStandIn = false;
    return tidy(markHoles(shown, this.countHole));
  }

  private untidy(nodes: Node[]): string {
    if (nodes.length === 1 && typeof nodes[0] === "string" && nodes[0] !== "\n") return plain(nodes[0]);
    const spans = new Spans();
    return spans.end(this.append("", nodes, spans));
  }

  private append(before: string, nodes: Node[], spans: Spans): string {
    let text = before;
    let apostrophe: number | undefined;
    const joints = new DigitJoints();
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      // V8 compares faster once it knows that both sides are strings.
      if (typeof node === "string" && node === "\n") {
        apostrophe = undefined;
        joints.reset();
        // Inside a template or tag no list was parsed, so its markers are still here.
        const next = nodes.at(index + 1);
        if (typeof next === "string" && LIST_MARKERS.test(next)) {
          text += `\n${plain(next.replace(LIST_MARKERS, ""))}`;
          index++;
        } else text += " ";
      } else if (typeof node === "string") text += joints.next(plain(node), node);
      else if (node.kind === "quotes") {
        apostrophe ??= boldThatIsItalic(nodes, index);
        text += spareApostrophes(node.count);
        if (node.count > 2) text += index === apostrophe ? "'" : this.renderer.boldMark;
      } else if (node.kind === "html") text = this.atTag(node, text, spans, joints);
      else {
        const words = this.element(node);
        text +=
          this.hasStandIn && words === UNKNOWN && hasOwnLine(nodes, index) ? GAP : joints.next(words, node);
      }
    }
    return text;
  }

  private atTag(tag: HtmlTag, text: string, spans: Spans, joints: DigitJoints): string {
    const changed = spans.at(tag, text);
    const isBreak = BREAKING_TAGS.has(tag.name);
    if (changed !== undefined || isBreak) joints.reset();
    if (changed !== undefined) return changed;
    if (tag.name === "b") return text + this.renderer.boldMark;
    return isBreak ? `${text}\n` : text;
  }

  private element(node: Exclude<Node, string>): string {
    switch (node.kind) {
      case "link":
        return this.wiki.isShown(node) ? this.linkText(node) : GAP + node.trail;
      case "external":
        return node.label ? this.untidy(node.label) || GAP : decodeEntities(node.url);
      case "template":
        return (this.templates.textOf(node, this.renderer) ?? this.standIn(node)) || GAP;
      case "extension":
        return this.extension(node) ?? GAP;
      case "html-block":
        return "\n";
      default:
        return GAP;
    }
  }

  private standIn(template: Template): string {
    // In a name, a rule gives nothing for what is only a remark.
    const isRemark = this.renderer.namesOnly && this.wiki.words.templates.hasRule(template);
    return isRemark ? GAP : this.noted(this.standIns.of(template));
  }

  private noted(standIn: string): string {
    if (!this.marksHoles || standIn === GAP) return GAP;
    this.hasStandIn = true;
    return standIn;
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
        return formulaText(tag.body) ?? this.noted(HOLE);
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

/**
 * A template with a line to itself is a box or a notice, unless a sentence runs on around it. One that is a
 * whole parameter may be a value.
 */
function hasOwnLine(nodes: Node[], index: number): boolean {
  if (nodes.length === 1 || (nodes[index - 1] ?? "\n") !== "\n" || (nodes[index + 1] ?? "\n") !== "\n")
    return false;
  const [before, after] = [nodes[index - 2], nodes[index + 2]];
  return !(
    typeof before === "string" &&
    typeof after === "string" &&
    /\p{Ll} ?$/u.test(before.slice(-2)) &&
    /^\p{L}/u.test(after)
  );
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
    .replace(/([_^√])\{([^{}]{2,}|\d(?=\}\d))\}/g, "$1($2)");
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
