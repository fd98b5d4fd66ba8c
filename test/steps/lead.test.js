import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseMarkup } from "../../dist/model/markup.js";
import { noticesOf, readPageStart } from "../../dist/sources/wikipedia/lead.js";
import { proseOfMarkup } from "../../dist/sources/wikipedia/prose.js";
import { fuzzing } from "../support/fuzz.js";

const escaped = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
const text = fc.string({ unit: fc.constantFrom(..."ab <>&\"'\u00a0é\n"), maxLength: 8 });
const attributes = fc.dictionary(
  fc.constantFrom("href", "class", "typeof", "style", "onclick", "data-mw"),
  text,
  { maxKeys: 3 },
);
const { nodes } = fc.letrec((tie) => ({
  nodes: fc.array(tie("node"), { maxLength: 4 }),
  node: fc.oneof(
    { maxDepth: 4 },
    text,
    fc.constant({ comment: "<h2> </section>" }),
    fc.record({ name: fc.constantFrom("br", "img"), attributes }),
    fc.record({
      name: fc.constantFrom("div", "span", "b", "section", "figure", "div", "span", "h2"),
      attributes,
      children: tie("nodes"),
    }),
  ),
}));

function markup(node) {
  if (typeof node === "string") return escaped(node).replaceAll("é", "&eacute;");
  if (node.comment) return `<!--${node.comment}-->`;
  const start = `<${node.name}${Object.entries(node.attributes)
    .map(([name, value]) => ` ${name}='${value.replaceAll("&", "&amp;").replaceAll("'", "&#39;")}'`)
    .join("")}`;
  return node.children ? `${start}>${node.children.map(markup).join("")}</${node.name}>` : `${start}/>`;
}

/** The lead, from the tree and not from its markup. */
function reference(node, state) {
  state.hasEnded ||= node.name === "h2";
  if (state.hasEnded || node.comment) return "";
  if (typeof node === "string") return escaped(node);
  const kept = Object.entries(node.attributes).filter(
    ([name]) => !["style", "onclick", "data-mw"].includes(name),
  );
  const start = `<${node.name}${kept.map(([name, value]) => ` ${name}="${escaped(value)}"`).join("")}>`;
  return node.children
    ? `${start}${node.children.map((child) => reference(child, state)).join("")}</${node.name}>`
    : start;
}

test("the lead is the tree up to the first h2, and a page that is cut inside it has none", () => {
  const roots = fc.constantFrom(
    { name: "section", attributes: { "data-mw-section-id": "0" } },
    { name: "div", attributes: { class: "a mw-parser-output" } },
  );
  fc.assert(
    fc.property(roots, nodes, fc.nat(), (root, children, cut) => {
      const tree = { ...root, children };
      const html = `<html><body class="mw-parser-output"><p>before</p>${markup(tree)}<p>after</p></body></html>`;
      const expected = reference(tree, {});
      assert.equal(readPageStart(html).lead, expected);
      assert.ok([undefined, expected].includes(readPageStart(html.slice(0, cut % html.length)).lead));
    }),
    fuzzing(400, 3),
  );
});

test("the lead is parsed once, and its markup keeps every attribute", () => {
  const lead = `<section data-mw-section-id=0><p style='x' dir=rtl>é &amp; 😀</p>`;
  for (const [rest, expected] of [
    ["</section>", `${lead}</section>`],
    ["<h2>A</h2></section>", lead],
  ]) {
    const html = `<body>😀${lead}${rest}</body>`;
    assert.deepEqual(
      readPageStart(html).markup,
      parseMarkup(expected, () => false),
    );
  }
});

test("after an empty section 0, the lead is a pseudo-section's text before the first heading", () => {
  const section = (id, content) => `<section data-mw-section-id="${id}">${content}</section>`;
  const empty = section(0, '<style>p>b{}</style>\n<span class="a"></span>');
  const pseudo = section(-1, "<p>Lead</p><h3>First</h3><p>More</p>");
  const { lead, markup } = readPageStart(empty + pseudo);
  assert.equal(lead, section(-1, "<p>Lead</p>"));
  assert.equal(proseOfMarkup(markup), "<p>Lead</p>");
  assert.equal(readPageStart(empty + pseudo.slice(0, 40)).lead, undefined);

  assert.equal(readPageStart(section(0, "Own") + pseudo).lead, section(0, "Own"));
  assert.equal(readPageStart(empty + section(-1, "<h2>First</h2>More")).lead, empty);
  assert.equal(readPageStart(empty + section(1, "<h2>First</h2>") + pseudo).lead, empty);
});

test("notices are the markup of marked elements, once each, from the whole page", () => {
  const notices = [
    '<div class="box attribution" style="x">From <span class="licensetpl">EB</span><br></div>',
    "<i class=source-attribution>&amp;</i>",
    '<img class="licensetpl" src="a">',
    '<li id="footer-info-copyright">CC</li>',
  ];
  const others = '<p class="no-attribution">attribution</p>';
  assert.equal(noticesOf(`<h2>A</h2>${notices.join(others)}`), notices.join(""));
  for (const notice of notices) assert.equal(noticesOf(others + notice), notice);
  assert.equal(noticesOf('<div><b class="attribution">open</div>'), '<b class="attribution">open</b>');
  assert.equal(noticesOf(others), "");
});
