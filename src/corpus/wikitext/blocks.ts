import {
  type Block,
  type Cell,
  type HtmlBlock,
  type List,
  type ListItem,
  type ListName,
  MAX_DEPTH,
  NO_NODES,
  type Node,
  nextMark,
  type Table,
} from "./nodes.js";
import { BREAKING_TAGS } from "./tags.js";

const LIST_NAMES: Record<string, ListName> = { "*": "ul", "#": "ol", ";": "dl", ":": "dl" };
const LIST_MARKERS = new RegExp(`^[*#;:]{1,${MAX_DEPTH}}`);
const HTML_BLOCKS = new Set(["table", "ul", "ol", "dl"]);

/** Groups the lines of one section into paragraphs, lists and tables. */
export function parseBlocks(sectionNodes: Node[]): Block[] {
  const nodes = withHtmlBlocks(sectionNodes);
  const builder = new BlockBuilder();
  for (let start = 0, end = 0; start < nodes.length; start = end + 1) {
    end = nextMark(nodes, "\n", start);
    builder.addLine(nodes.slice(start, end));
  }
  return builder.blocks;
}

/** Folds each outermost `<table>`, `<ul>`, `<ol>` or `<dl>` that is closed into one node. */
function withHtmlBlocks(nodes: Node[]): Node[] {
  const folded: Node[] = [];
  let copied = 0;
  let start = 0;
  let name = "";
  let open = 0;
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    if (typeof node === "string" || node.kind !== "html") continue;
    if (open === 0) {
      if (!node.closing && HTML_BLOCKS.has(node.name)) [start, name, open] = [index, node.name, 1];
    } else if (node.name === name) {
      open += node.closing ? -1 : 1;
      if (open > 0) continue;
      while (copied < start) folded.push(nodes[copied++]);
      copied = index + 1;
      folded.push({
        kind: "html-block",
        name: name as HtmlBlock["name"],
        children: nodes.slice(start, copied),
      });
    }
  }
  return copied === 0 ? nodes : folded.concat(nodes.slice(copied));
}

class BlockBuilder {
  readonly blocks: Block[] = [];
  private readonly tables: Table[] = [];
  /**
   * The open table has rows but no `{|`: a template or an earlier section holds that. Any line of text ends
   * it.
   */
  private headless = false;
  /** Whether the next line may continue the last paragraph or list. */
  private continues = false;
  private inQuotation = false;

  addLine(line: Node[]): void {
    const tableLine = tableLineOf(line);
    if (tableLine && this.addTableLine(tableLine)) return;
    const first = line.length > 0 ? line[0] : "";
    if (typeof first === "string" && line.length <= 1 && first.trim() === "") {
      this.continues = false;
      return;
    }
    if (this.headless && this.tables.length === 1) this.closeTable();
    const markers = typeof first === "string" ? LIST_MARKERS.exec(first) : null;
    if (markers) this.addListItem(markers[0], line);
    else this.addText(line);
    this.continues = true;
  }

  /** The blocks of the open cell, or else of the section. */
  private container(): Block[] {
    const table = this.tables.at(-1);
    if (!table) return this.blocks;
    const { cells } = table.rows[table.rows.length - 1];
    if (cells.length === 0) cells.push({ name: "td", attributes: NO_NODES, blocks: [] });
    return cells[cells.length - 1].blocks;
  }

  private addText(line: Node[]): void {
    if (typeof line[0] === "string" && line[0].startsWith("----")) {
      line[0] = line[0].replace(/^-+ */, "");
      this.continues = false;
    }
    const container = this.container();
    const last = container.at(-1);
    const kind = this.isPreformatted(line) ? "preformatted" : "paragraph";
    if (this.continues && last?.kind === kind) {
      last.children.push("\n");
      for (const node of line) last.children.push(node);
    } else container.push({ kind, children: line });
  }

  /**
   * A leading space means nothing in a cell or a quotation, or on a line with something that may be a box of
   * its own.
   */
  private isPreformatted(line: Node[]): boolean {
    let mayHoldBox = false;
    for (const node of line) {
      if (typeof node === "string") continue;
      if (node.kind === "html" && node.name === "blockquote") this.inQuotation = !node.closing;
      mayHoldBox ||=
        node.kind === "template" ||
        (node.kind === "html" && BREAKING_TAGS.has(node.name)) ||
        (node.kind === "link" && node.target.includes(":"));
    }
    return (
      typeof line[0] === "string" &&
      line[0][0] === " " &&
      !mayHoldBox &&
      !this.inQuotation &&
      this.tables.length === 0
    );
  }

  private addListItem(markers: string, line: Node[]): void {
    line[0] = (line[0] as string).slice(markers.length);
    let container = this.container();
    for (let level = 0; level < markers.length; level++) {
      const name = LIST_NAMES[markers[level]];
      const last = container.at(-1);
      const list: List =
        this.continues && last?.kind === "list" && last.name === name
          ? last
          : { kind: "list", name, items: [] };
      if (list !== last) container.push(list);
      if (level === markers.length - 1) list.items.push(...itemsOf(markers[level], line));
      else if (list.items.length === 0) list.items.push({ name: name === "dl" ? "dd" : "li", blocks: [] });
      container = list.items[list.items.length - 1].blocks;
    }
  }

  /** False if the line is text after all. */
  private addTableLine({ mark, rest }: TableLine): boolean {
    if (mark === "{|") {
      if (this.tables.length >= MAX_DEPTH) return false;
      if (this.headless && this.tables.length === 1) this.closeTable();
      this.openTable(rest);
    } else if (mark === "|}") {
      this.closeTable();
      rest[0] = (rest[0] as string).trimStart();
      if (rest.length > 1 || rest[0] !== "") this.addText(rest);
    } else {
      if (this.tables.length === 0) {
        if (mark === "!") return false;
        this.openTable(NO_NODES);
        this.headless = true;
      }
      const { rows } = this.tables[this.tables.length - 1];
      if (mark === "|-") rows.push({ attributes: rest, cells: [] });
      else for (const cell of cellsOf(mark, rest)) rows[rows.length - 1].cells.push(cell);
      this.continues = true;
    }
    return true;
  }

  private openTable(attributes: Node[]): void {
    const table: Table = { kind: "table", attributes, rows: [{ attributes: NO_NODES, cells: [] }] };
    this.container().push(table);
    this.tables.push(table);
  }

  private closeTable(): void {
    this.tables.pop();
    if (this.tables.length === 0) this.headless = false;
  }
}

function itemsOf(marker: string, line: Node[]): ListItem[] {
  if (marker !== ";") return [itemOf(marker === ":" ? "dd" : "li", line)];
  const index = line.findIndex((node) => typeof node === "string" && node.includes(":"));
  if (index < 0) return [itemOf("dt", line)];
  const text = line[index] as string;
  const colon = text.indexOf(":");
  return [
    itemOf("dt", [...line.slice(0, index), text.slice(0, colon)]),
    itemOf("dd", [text.slice(colon + 1), ...line.slice(index + 1)]),
  ];
}

function itemOf(name: ListItem["name"], children: Node[]): ListItem {
  return { name, blocks: [{ kind: "paragraph", children }] };
}

type CellMark = "|" | "!" | "|+";

export interface TableLine {
  mark: "{|" | "|}" | "|-" | CellMark;
  rest: Node[];
}

const TABLE_START = /^[\s:]*\{$/;
const CELL_NAMES = { "|": "td", "!": "th", "|+": "caption" } as const;

/** Splits a line of table markup into its leading mark and the rest. */
function tableLineOf(line: Node[]): TableLine | undefined {
  let index = 0;
  let first = line.at(0);
  while (typeof first === "string" && first.trim() === "") first = line.at(++index);
  if (typeof first !== "string") return undefined;
  const second = line.at(index + 1);
  if (first === "|") {
    const mark = typeof second === "string" ? `|${second[0]}` : "";
    if (mark !== "|}" && mark !== "|-" && mark !== "|+") return { mark: "|", rest: line.slice(index + 1) };
    return { mark, rest: [(second as string).slice(1), ...line.slice(index + 2)] };
  }
  if (second === "|" && TABLE_START.test(first)) return { mark: "{|", rest: line.slice(index + 2) };
  const text = first.trimStart();
  return text[0] === "!" ? { mark: "!", rest: [text.slice(1), ...line.slice(index + 1)] } : undefined;
}

/** The cells of one line: `a || style="…" | b`, and in a header line `a !! b` as well. */
export function cellsOf(mark: CellMark, nodes: Node[]): Cell[] {
  const cells: Cell[] = [];
  let children: Node[] = [];
  let attributes: Node[] | undefined;
  let hasLink = false;
  const endCell = (): void => {
    cells.push({
      name: CELL_NAMES[mark],
      attributes: attributes ?? NO_NODES,
      blocks: [{ kind: "paragraph", children }],
    });
    children = [];
    attributes = undefined;
    hasLink = false;
  };
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    if (node === "|" && nodes[index + 1] === "|") {
      endCell();
      index++;
    } else if (node === "|" && !attributes && !hasLink) {
      attributes = children;
      children = [];
    } else if (mark === "!" && typeof node === "string" && node.includes("!!")) {
      for (const [position, part] of node.split("!!").entries()) {
        if (position > 0) endCell();
        children.push(part);
      }
    } else {
      hasLink ||= typeof node !== "string" && node.kind === "link";
      children.push(node);
    }
  }
  endCell();
  return cells;
}
