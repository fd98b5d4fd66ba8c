import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { SaxesParser } from "saxes";
import { renderHtml } from "../../dist/corpus/wikitext/html.js";
import { MAX_DEPTH } from "../../dist/corpus/wikitext/nodes.js";
import { parseWikitext } from "../../dist/corpus/wikitext/parse.js";
import { Prose } from "../../dist/corpus/wikitext/prose.js";
import { walkSection } from "../../dist/corpus/wikitext/walk.js";
import { Wiki } from "../../dist/corpus/wikitext/wiki.js";
import { HARD_INPUTS } from "../support/hard-wikitext.js";

const wiki = new Wiki(
  { language: "en", base: "https://en.wikipedia.org/wiki/Main_Page", isCaseSensitive: false, namespaces: [] },
  "en",
);
const prose = Prose.ofWiki(wiki);

function read(source) {
  const sections = parseWikitext(source);
  const page = { sections, template: [], link: [], external: [], extension: [], tables: [] };
  for (const section of sections) {
    walkSection(section, (element, enclosed) => {
      page[element.kind]?.push(element);
      if (!enclosed && ["table", "list", "html-block"].includes(element.kind))
        page.tables.push(renderHtml(element, prose));
    });
  }
  return { ...page, text: sections.map((section) => prose.ofParagraphs(section.blocks)).join("¶") };
}

function cases(name, actual, table) {
  describe(name, () => {
    for (const [source, expected] of table)
      test(JSON.stringify(source), () => assert.deepEqual(actual(source), expected));
  });
}

cases("prose", (source) => read(source).text, [
  ["[[film]]s", "films"],
  ["At [[re:publica]][[Fr:Paris]][[be-x-old:Парыж]], [[rfc:1]]", "At re:publica, rfc:1"],
  ["A town in [[<!-- region -->]].", "A town in."],
  ["([[:en:Hi|Hi]])", "(Hi)"],
  ['<span class="{{#switch:a\n| b <!-- the default -->\n| c = d}}" <!-- e -->>f</span>', "f"],
  ["a<ref name=b <!-- c --> /> d<ref>e</ref>", "a d"],
  ["''Britannica'''s", "Britannica's"],
  ["{{formatnum:3}}", "3"],
  ["'''''a''''' ''''b''' l'''amour'' x", "a 'b l'amour x"],
  ["A{{sfn|x}}<ref>b</ref> c<!-- d --> e", "A c e"],
  [
    "[[File:A.jpg|thumb|a [[b]] [1]]]Text[[Category:C]][[de:T]] [[:Category:C]] [[wikt:a|a]]",
    "Text Category:C a",
  ],
  ["[[Bild:A.png|mini|x]][[CSI: Miami]]", "CSI: Miami"],
  ["{{lang|fr|''oui''}}, {{nowrap|1=a=b}}", "oui, a=b"],
  [
    "{{as of|2014|5}}, {{frac|1|2}} of {{nihongo|Tokyo|東京|Tōkyō}}",
    "As of May 2014, 1/2 of Tokyo (東京, Tōkyō)",
  ],
  ["{{IPAc-en|US|a|,_|b}} at {{coord|13|19|N|169|9|W|type:event}}", "US: /a, b/ at 13°19′N 169°9′W"],
  ["Ann ({{r}}; born 1900) and Bo ({{r}}, {{rp}}) call f() {{cn}}.", "Ann (born 1900) and Bo call f()."],
  ["a&nbsp;&amp;&#x41; &bogus; __NOTOC__b<br>c <span style='x'>d</span>", "a &A &bogus; b\nc d"],
  ["one\ntwo\n\nthree\r\n\r\n----\nfour\n* item\n{|\n|cell\n|}\n!Kung", "one two\nthree\nfour\n!Kung"],
  ["[https://a.org site][https://b.org] at https://c.org/x.", "site at https://c.org/x."],
  ["Let <math>x^{10} \\le \\alpha</math> be<math>\\frac{1}{2}</math>.", "Let x^(10) ≤ α be[…]."],
  ["a\n GOTO [[b]]\n {{box}}c\n<blockquote>\n d\n</blockquote>\n{|\n|} e", "a\nc\nd\ne"],
  ["<nowiki>''[[a]]''</nowiki> 1 < 2 <foo>", "''[[a]]'' 1 < 2 <foo>"],
]);

cases("templates", (source) => read(source).template.map(({ name }) => name), [
  ["{{Infobox|a=''x|b={{c}}}}{{d}}", ["Infobox", "c", "d"]],
  ["{|\n|''x {{a}}\n|-\n|{{b}}\n|}", ["a", "b"]],
  ["{{#expr:8<2}} {{a}} 3>2", ["#expr", "a"]],
  ["{{a|{{b|{{c|{{d}}}}}}}}", ["a", "b", "c", "d"]],
  [
    "<ref>{{cite}}</ref><span title={{a}}>[[{{b}}|{{c}}]][http://x/{{d}} {{e}}]",
    ["cite", "a", "b", "c", "d", "e"],
  ],
  ["<nowiki>{{a}}</nowiki><math>{{a}}</math><PRE>{{a}}</pre ><!--{{a}}--><!--{{a}}", []],
  ["{{{1|{{a}}}}} {{{{b}}}}", ["a"]],
  ["{{{{b}} x|c}} {{{d}}", ["{{b}} x", "b", "d"]],
  ["{{a|[[b}} {{ {{c}} {{}} {{d\ne}}", ["a", "c"]],
  ["{{math|a <b }} c > {{d}}", ["math", "d"]],
  ["{{ a <!-- b -->\n|c}}<ref>{{d}}", ["a", "d"]],
]);

cases(
  "parameters",
  (source) => read(source).template[0].parameters.map(({ name, source }) => `${name}→${source}`),
  [
    ["{{a|b| c<!--x--> = d=e|[[f|g]]|{{h|i=j}}|}}", ["1→b", "c→ d=e", "2→[[f|g]]", "3→{{h|i=j}}", "4→"]],
    ["{{#if: a=b |c}}", ["1→ a=b", "2→c"]],
    [
      "{{a|url=http://x.org/?q=1|<ref name=b>c|d</ref>}}",
      ["url→http://x.org/?q=1", "1→<ref name=b>c|d</ref>"],
    ],
  ],
);

cases(
  "headings",
  (source) => read(source).sections.map(({ level, heading }) => `${level} ${prose.of(heading)}`),
  [
    ["==A==\n=== ''B'' [[c|C]] === <!-- x -->\n====D==\n== not\n== E == f", ["1 ", "2 A", "3 B C", "2 ==D"]],
    ["<pre>\n==A==\n</pre>\n<!--\n==B==\n-->\n=\n==", ["1 "]],
  ],
);

cases(
  "external links",
  (source) => read(source).external.map(({ url, label }) => `${url} ${label ? prose.of(label) : "-"}`),
  [
    [
      "[http://a.org/http://b.org ''x''] (https://c.org/d), ''ftp://e''",
      ["http://a.org/http://b.org x", "https://c.org/d -", "ftp://e -"],
    ],
    [
      "[//a.org] [mailto:a@b.org me] [not a link] [[http://c.org d]]",
      ["//a.org ", "mailto:a@b.org me", "http://c.org d"],
    ],
    ["[http://a.org never closed\n]", ["http://a.org -"]],
  ],
);

cases(
  "tables and lists",
  (source) => read(source).tables.map(({ html }) => html.replace(/<\/?table>/g, "§")),
  [
    [
      ":{| class=x\n|+ Cap\n! a !! b\n|-\n| colspan=2 style=x | c || [[d|e]]\n |}",
      ['§<caption>Cap</caption><tr><th>a</th><th>b</th></tr><tr><td colspan="2">c</td><td>e</td></tr>§'],
    ],
    ["{|\n|a\n{|\n|b||c\n|}\n|d\n|}", ["§<tr><td>a§<tr><td>b</td><td>c</td></tr>§</td><td>d</td></tr>§"]],
    ["{|\n|{{ubl|1|2}}||''3\n|}", ["§<tr><td>1<br>2</td><td>3</td></tr>§"]],
    [
      '{|\n| onclick="a()" |<script>b()</script>|| onclick=c <i onclick="d()">e</i>\n|}',
      ["§<tr><td>&lt;script&gt;b()&lt;/script&gt;</td><td>onclick=c e</td></tr>§"],
    ],
    ["{{header}}\n|-\n|a\n|}\ntext", ["§<tr><td>a</td></tr>§"]],
    [
      "* a\n<!-- x -->\n*# b\n* c\n\n# d\n; e : f",
      [
        "<ul><li>a<ol><li>b</li></ol></li><li>c</li></ul>",
        "<ol><li>d</li></ol>",
        "<dl><dt>e</dt><dd>f</dd></dl>",
      ],
    ],
    [
      '<table onclick=x><tr><td rowspan="2">a<td><ul><li>b</ul><tr></dl></table>',
      ['§<tr><td rowspan="2">a</td><td><ul><li>b</li></ul></td></tr><tr></tr>§'],
    ],
  ],
);

cases("destinations", (target) => Object.values(wiki.destinationOf(target)), [
  [" b.B._king #Early_life", ["B.B. king", 0, "Early life"]],
  [":en:image: a%20b&amp;c.png", ["File:A b&c.png", 6, undefined]],
  ["de:x", ["de:x", undefined, undefined]],
  ["DE:x", ["DE:x", undefined, undefined]],
  ["zh-min-nan:x", ["zh-min-nan:x", undefined, undefined]],
  ["IMDbTitle:1", ["IMDbTitle:1", undefined, undefined]],
  ["EN:x", ["X", 0, undefined]],
  ["re:publica", ["Re:publica", 0, undefined]],
  ["csi: Miami", ["Csi: Miami", 0, undefined]],
  ["Talk:Category:x", ["Talk:Category:x", 1, undefined]],
  ["100%ff", ["100%ff", 0, undefined]],
]);

test("on Simple English, `simple:` is the wiki itself and `en:` another one", () => {
  const simple = new Wiki({ language: "en", base: "https://simple.wikipedia.org/", namespaces: [] }, "en");
  const namespaces = ["simple:a", "en:a"].map((target) => simple.destinationOf(target).namespace);
  assert.deepEqual(namespaces, [0, undefined]);
});

test("what would nest deeper than the limit stays text", () => {
  const { template, text } = read(`${"{{a|".repeat(MAX_DEPTH + 2)}${"}}".repeat(MAX_DEPTH + 2)}{{b}}`);
  assert.equal(template.length, MAX_DEPTH + 1);
  assert.equal(text, "{{a|{{a|[…]}}}}[…]");
});

// Time that grew with the square of these would be minutes. The benchmark measures the growth.
for (const [name, make] of Object.entries(HARD_INPUTS)) {
  test(`survives 100,000 of: ${name}`, () =>
    assert.equal(read(`{{first}}\n${make(100_000)}`).template[0].name, "first"));
}

const PIECES =
  `{{ }} {{{ }}} [[ ]] [ ] | || ! !! = == '' ''' {| |} |- |+ * # : ; a b lang nowrap #if: File: http://x.org <ref> </ref> <ref/> <nowiki>
  </nowiki> <!-- --> <b> </b> <br> <table> </table> <tr> <td> </td> <ul> </ul> <li> <script> < > & &lt; ( ) é 東`.split(
    /\s+/,
  );
const soup = fc
  .array(fc.constantFrom(...PIECES, " ", "\n", "\n", "\n"), { maxLength: 80, size: "max" })
  .map((pieces) => pieces.join(""));

test("any soup of markup gives well-formed HTML with only structural tags", () => {
  const check = (source) => {
    for (const { html } of read(source).tables) {
      const parser = new SaxesParser();
      parser.on("opentag", ({ name, attributes }) => {
        assert.match(name, /^(table|caption|tr|td|th|ul|ol|li|dl|dt|dd|br)$/);
        assert.deepEqual(Object.keys(attributes), []);
      });
      parser.write(html.replaceAll("<br>", "<br/>")).close();
    }
  };
  fc.assert(fc.property(soup, check), { seed: 7, numRuns: 5000 });
});

test("every parameter's source is a piece of the page, and no internal mark reaches the prose", () => {
  const check = (source) => {
    const { template, text } = read(source);
    for (const parameter of template.flatMap(({ parameters }) => parameters)) {
      assert.ok(source.includes("<!--") || source.includes(parameter.source));
    }
    assert.doesNotMatch(text, /[^\P{Cc}\n]/u);
  };
  fc.assert(fc.property(soup, check), { seed: 8, numRuns: 5000 });
});
