import type { Block, List, Node, Section, Table } from "./nodes.js";

export type Element = Exclude<Node, string> | List | Table;

/** `enclosed` says that the element lies in a table or list. */
export type Visitor = (element: Element, enclosed: boolean) => void;

/** Visits every element of a section in the order of the source, an outer one before those inside it. */
export function walkSection(section: Section, visit: Visitor): void {
  walkNodes(section.heading, visit, false);
  walkBlocks(section.blocks, visit, false);
}

function walkBlocks(blocks: Block[], visit: Visitor, enclosed: boolean): void {
  for (const block of blocks) {
    if (block.kind !== "list" && block.kind !== "table") {
      walkNodes(block.children, visit, enclosed);
      continue;
    }
    visit(block, enclosed);
    if (block.kind === "list") {
      for (const item of block.items) walkBlocks(item.blocks, visit, true);
      continue;
    }
    walkNodes(block.attributes, visit, true);
    for (const row of block.rows) {
      walkNodes(row.attributes, visit, true);
      for (const cell of row.cells) {
        walkNodes(cell.attributes, visit, true);
        walkBlocks(cell.blocks, visit, true);
      }
    }
  }
}

function walkNodes(nodes: Node[], visit: Visitor, enclosed: boolean): void {
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    if (typeof node === "string") continue;
    visit(node, enclosed);
    switch (node.kind) {
      case "template":
        walkNodes(node.nameNodes, visit, enclosed);
        for (const parameter of node.parameters) {
          if (parameter.nameNodes.length > 0) walkNodes(parameter.nameNodes, visit, enclosed);
          walkNodes(parameter.value, visit, enclosed);
        }
        break;
      case "link":
      case "external":
        walkNodes(node.kind === "link" ? node.targetNodes : node.urlNodes, visit, enclosed);
        if (node.label) walkNodes(node.label, visit, enclosed);
        break;
      case "html":
        walkNodes(node.attributes, visit, enclosed);
        break;
      case "html-block":
        walkNodes(node.children, visit, true);
        break;
      case "placeholder":
      case "extension":
        walkNodes(node.children, visit, enclosed);
        break;
    }
  }
}
