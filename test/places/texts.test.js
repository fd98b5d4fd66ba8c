import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { safeHtml } from "../../dist/model/text/safe-html.js";
import { summaryOf } from "../../dist/model/text/summary.js";
import { textsOf } from "../../dist/model/text/texts.js";
import { proseOf } from "../../dist/sources/wikipedia/prose.js";
import { fuzzing } from "../support/fuzz.js";
import { assertSafe } from "./safe.js";

const summary = (lead, language = "en") => summaryOf(proseOf(lead), language);
const html = (lead, language = "en") => safeHtml(proseOf(lead), language);
const ipa = (text) => `<span class="IPA"><a href="./Help:IPA">${text}</a></span>`;
const button = (label) => `<span class="ext-phonos"><a href="//upload.example/a.mp3">${label}</a></span>`;
const ORLEN = "<p><b>Orlen</b> is a lake.</p>";

function assertSummaries(cases) {
  for (const [language, paragraph, expected] of cases)
    assert.equal(summary(`<p>${paragraph}</p>`, language), expected);
}

test("what stands around the paragraphs is left out", () => {
  for (const boilerplate of [
    '<table class="infobox"><tr><td><p>Area</p></td></tr></table>',
    '<div class="a-box-of-some-wiki"><p>Area</p></div>',
    '<div role="note">For the town, see Nordau.</div>',
    "<dl><dd>For the town, see Nordau.</dd></dl>",
    '<p><i>For the town, see <a href="./Nordau">Nordau</a>.</i></p>',
    '<p><span><span id="coordinates">Coordinates: 46°N 8°E</span></span></p>',
    '<p>Coordinates: <span class="geo-default">46°N 8°E</span></p>',
    '<p id="sous_titre_h1">Lac</p><p class="mw-empty-elt"> </p>',
    "<figure><figcaption>The shore</figcaption></figure><style>p{}</style>",
  ]) {
    const lead = `<section data-mw-section-id="0">${boilerplate}${ORLEN}</section>`;
    assert.equal(html(lead), '<p lang="en" dir="ltr"><b>Orlen</b> is a lake.</p>', boilerplate);
  }
});

test("the lead is found in an open box or outside a paragraph, and ends at a heading", () => {
  for (const lead of [
    `<section><div style="margin:1em">${ORLEN}`,
    "<section><table></table><b>Orlen</b> is a lake.</section>",
    "<section><p><b>Orlen</b> is a <i>lake.",
    `<div class="mw-parser-output">${ORLEN}<div class="mw-heading"><h3>Fish</h3></div><p>Trout.</p></div>`,
  ])
    assert.equal(summary(lead), "Orlen is a lake.", lead);
  assert.deepEqual(textsOf(proseOf("<table><tr><td>Area</table>"), "en"), { summary: "", html: "" });
});

test("marks and hidden text go, also where the style is lost", () => {
  for (const inline of [
    '<sup class="mw-ref reference"><a href="#n">[1]</a></sup>',
    "<sup>[<i>who?</i>]</sup>",
    '<span style="color:red; DISPLAY : none">secret</span>',
    '<span class="lang-comment">code: deu</span>',
    '<span> (<span class="bday dtstart">1901-02-03</span>)</span>',
    "<span>7003123400000000000♠</span>",
    '<span><a href="./Vorlage:Höhe/Wartung">Vorlage:Höhe/Wartung</a></span>',
    '<span typeof="mw:File"><img alt="flag"></span>',
    ' (<span class="geo-default">46°N 8°E<span> / <span class="geo">46; 8</span></span></span>)',
  ])
    assert.equal(summary(`<p><b>Orlen</b> is a lake${inline}.</p>`), "Orlen is a lake.", inline);
});

test("pronunciation goes with its label, and names and dates stay", () => {
  const respelled = '<a href="./Help:Pronunciation_respelling_key"><i>OR-lən</i></a>';
  assertSummaries([
    ["en", `<b>O</b> (${ipa("/ˈɔːl/")} ${respelled}; German: ${ipa("[ɔl]")} ${button("")}) is.`, "O is."],
    ["en", `<b>O</b> (UK: ${ipa("/o/")}, US also ${ipa("/a/")}; built 1901) is.`, "O (built 1901) is."],
    ["en", `<b>O</b> (French: <i>Lac</i> ${ipa("[lak]")} (${button("listen")})) is.`, "O (French: Lac) is."],
    ["en", `<b>O</b> (Greek: Λίμνη, pronounced ${ipa("[limni]")}) is.`, "O (Greek: Λίμνη) is."],
    ["en", `<b>O</b> (Irish: <i>Loch</i> pronounced ${ipa("[lox]")}) is.`, "O (Irish: Loch) is."],
    ["en", '<b>O</b> (pronounced "Orlin") is.', "O is."],
    ["en", `<b>O</b> ${ipa("/o/")} or ${ipa("/a/")} is.`, "O is."],
    ["en", "<b>O</b> [ˈɔrlən] is.", "O is."],
    ["en", `<b>O</b> is said as ${ipa("/o/")}.`, "O is said as /o/."],
    [
      "en",
      "<b>O</b> is a protected area (IPA) [sic], 3/4 or 5/6.",
      "O is a protected area (IPA) [sic], 3/4 or 5/6.",
    ],
    ["de", `<b>O</b> [${ipa("ɔl")}] (${button("anhören")}) ist.`, "O ist."],
    ["de", `${button("<b>Orlen</b>")}<sup class="ext-phonos-attribution">ⓘ</sup> ist.`, "Orlen ist."],
    ["fr", `<b>O</b>, prononcé ${ipa("[o]")}, est un lac ; voilà.`, "O, est un lac ; voilà."],
    [
      "it",
      `<b>O</b> (<a href="./Aiuto:IPA">AFI</a>: ${ipa("/o/")}; <i>Ul</i> in ladino) è.`,
      "O (Ul in ladino) è.",
    ],
    ["ca", `<b>O</b> (pronunciat ${ipa("[o]")}) és.`, "O és."],
    ["ru", `<b>О</b> (нем. <i>Orlen</i>, МФА: ${ipa("[o]")}) — озеро.`, "О (нем. Orlen) — озеро."],
    ["ja", "<b>折連湖</b>（おれんこ）は湖。", "折連湖は湖。"],
    ["ja", "<b>折連湖</b>（おれんこ、英: Lake Orlen）は湖。", "折連湖（英: Lake Orlen）は湖。"],
    [
      "zh",
      `<b>奥伦湖</b>（德语：<span lang="de">Orlen</span>，发音：${ipa("[o]")}）是湖。`,
      "奥伦湖（德语：Orlen）是湖。",
    ],
    [
      "ar",
      `<b>أورلن</b> (بالألمانية: Orlen، تلفظ: ${ipa("[o]")}) بحيرة.`,
      "أورلن (بالألمانية: Orlen) بحيرة.",
    ],
  ]);
});

test("raised and lowered text, formulas, ruby and script variants read right", () => {
  const variant = (rule) =>
    `<span typeof="mw:LanguageVariant" data-mw-variant='${JSON.stringify(rule)}'></span>`;
  const math =
    "<math><mfrac><msup><mi>a</mi><mn>2</mn></msup><mn>3</mn></mfrac><annotation>x</annotation></math>";
  assertSummaries([
    ["en", "10<sup>6</sup>&nbsp;m<sup>3</sup> of H<sub>2</sub>O, 10<sup>−3</sup>.", "10⁶ m³ of H₂O, 10⁻³."],
    ["fr", "Au XIX<sup>e</sup> siècle, 10<sup>2,5</sup>.", "Au XIXe siècle, 10^(2,5)."],
    [
      "en",
      '1<span class="sr-only">+</span><span class="num">1</span>⁄<span class="den">2</span> mi',
      "1¹⁄₂ mi",
    ],
    [
      "en",
      `It is <span class="mwe-math-mathml-inline" style="display: none;">${math}</span>.`,
      "It is (a²)/3.",
    ],
    ["ja", "<ruby>湖<rp>(</rp><rt>みずうみ</rt><rp>)</rp></ruby>です。", "湖です。"],
    ["zh", `${variant({ twoway: [{ t: "奥伦" }, { t: "奧倫" }] })}是湖。`, "奥伦是湖。"],
    ["sr", `Језеро ${variant({ disabled: { t: "<i>Orlen</i>" } })}.`, "Језеро Orlen."],
  ]);
});

test("a summary ends with a whole sentence, in any script", () => {
  for (const [language, sentence, space] of [
    ["en", 'It lies by St. Anne in the U.S. Virgin Is. (pop. 3. Or so) where J. Doe said "Go on."', " "],
    ["de", "Er wurde am 3. Mai im 19. Jahrhundert von Otto II. Graf zu Nordau bzw. Prof. Alt ca. 1850.", " "],
    ["it", "Fu fondata nel 3 a.C. Presso S. Anna dal dott. Rossi e sorge a 20 km.", " "],
    ["ru", "Озеро у г. Нордау на р. Орлен им. Петрова, 5 тыс. Жителей в округе.", " "],
    ["ja", "湖は「深い。青い。」と言われる（諸説ある。後述）ことが多い。", ""],
    ["zh", "奥伦湖面积3.5平方公里，是一个湖。", ""],
    ["hi", "डॉ. राम के अनुसार ओरलेन एक गहरी झील है।", " "],
    ["ar", "هل تقع بحيرة أورلن التي وصفها د. سمير في الجبال؟", " "],
    ["he", "אגם אורלן הוא אגם עמוק בהרים.", " "],
    ["th", "ทะเลสาบออร์เลนสร้างเมื่อ พ.ศ. 2500 เป็นทะเลสาบในภูเขาสูง", " "],
  ]) {
    // Each start moves the limit to another place within a sentence.
    for (let start = 0; start < sentence.length; start += 3) {
      const first = sentence.slice(0, 1).repeat(start) + sentence;
      const sentences = [first, ...Array(40).fill(sentence)];
      const fitting = 1 + Math.floor((500 - first.length) / (sentence + space).length);
      const expected = sentences.slice(0, fitting).join(space);
      assert.equal(summary(`<p>${sentences.join(space)}</p>`, language), expected);
    }
  }
});

test("a summary never ends at an abbreviation, listed or not", () => {
  for (const [language, first, before, after] of [
    ["en", "It is a lake.", "It is named for Adm.", "Quillon, who"],
    ["en", "It is a lake.", "It is named for Adm.", "De Ruyter, who"],
    ["en", "It is a lake.", 'It is named for <a href="./Admiral">Adm</a>.', "Quillon, who"],
    ["en", "It is a lake.", "It lies on Hwy.", "12, which"],
    ["en", "It is a lake.", "It was seen by Lieut.", "Hill, who"],
    ["en", "It is a lake.", "It was built by Messrs.", "Quillon, who"],
    ["de", "Er ist ein See.", "Er gehörte dem österr.", "Maler Alt, der"],
    ["de", "Er ist ein See.", "Er gehörte der niederländ.", "Krone, die"],
    ["de", "Er ist ein See.", "Er gehörte Generalmaj.", "Alt, der"],
    ["es", "Es un lago.", "Es del Excmo.", "Ayuntamiento, que"],
    ["fr", "Il est grand.", "Il fut au Maréch.", "Dupont, qui"],
    ["pl", "To jest jezioro.", "Odkrył je kadm.", "Nowak, który"],
    ["ru", "Это озеро.", "Его открыл акад.", "Петров, который"],
    ["el", "Είναι λίμνη.", "Ανήκει στον Στρατ.", "Παπά, που"],
    ["ta", "இது ஒரு ஏரியாகும்.", "இதை திரு.", "ராமன்"],
  ]) {
    const start = Array(Math.ceil(300 / first.length))
      .fill(first)
      .join(" ");
    assert.equal(
      summary(`<p>${start} ${before} ${after} ${"x ".repeat(150)}end.</p>`, language),
      start,
      before,
    );
  }
  const long = "Long ".repeat(97);
  assert.equal(summary(`<p>${long}by Adm. Quillonshire ${long}lake.</p>`), `${long}by…`);
});

test("a summary runs over paragraphs, takes a list that ends its sentence, and cuts an endless one", () => {
  const list = "<ul><li>Nordau</li><li>Sudau.</li></ul>";
  assert.equal(summary(`${ORLEN}<p>By it lie:</p>${list}`), "Orlen is a lake. By it lie: Nordau; Sudau.");
  assert.equal(summary(`${ORLEN}${list}<p>It is deep.</p>`), "Orlen is a lake. It is deep.");
  assert.equal(summary(`${ORLEN}<p>Its depths are:</p><table></table>`), "Orlen is a lake.");
  assert.equal(summary(`<p>${"Long ".repeat(110)}lake. More.</p>`), `${"Long ".repeat(110)}lake.`);
  assert.equal(summary(`<p>${"Long ".repeat(200)}lake.</p>`), `${"Long ".repeat(99)}Long…`);
  assert.ok(summary(`<p>a${"𠮷".repeat(400)}</p>`, "ja").isWellFormed());
});

test("links are absolute and https, and others leave their text", () => {
  const linked = (attributes) => /href="(.*?)"/.exec(html(`<p><a ${attributes}>Text</a></p>`, "de"))?.[1];
  assert.equal(linked('href="./Köln#Lage"'), "https://de.wikipedia.org/wiki/Köln#Lage");
  assert.equal(linked('href="/wiki/A_&amp;_B"'), "https://de.wikipedia.org/wiki/A_&amp;_B");
  assert.equal(linked('href="//example.org/a b"'), "https://example.org/a%20b");
  for (const attributes of [
    'href="./Nichts" class="new"',
    'href="./Nichts?action=edit&amp;redlink=1"',
    'href=" java\tscript:alert(1)"',
    'href="http://example.org/"',
    'href="#Lage"',
  ])
    assert.equal(html(`<p><a ${attributes}>Text</a></p>`), '<p lang="en" dir="ltr">Text</p>');
});

test("html keeps lists and emphasis, and says its language and direction", () => {
  assert.equal(
    html(
      '<p class="x">א <em lang="de">O</em><br>&lt;</p><ul><li>ב<ol><li>ג</li></ol></li><li></li></ul>',
      "he",
    ),
    '<p lang="he" dir="rtl">א <i lang="de">O</i><br>&lt;</p>' +
      '<ul lang="he" dir="rtl"><li>ב<ol><li>ג</li></ol></li></ul>',
  );
  assert.match(html(ORLEN, "simple"), /^<p lang="en" /);
});

test("html holds only the allowed tags and attributes, whatever the lead", () => {
  const tag = fc.constantFrom(
    ..."p p a a b i span sup ul li dl dd blockquote br div table".split(" "),
    ..."script style svg math img xmp constructor".split(" "),
  );
  const name = fc.constantFrom(..."href href lang dir class style onclick src data-mw-variant".split(" "));
  const value = fc.oneof(
    fc.constantFrom(
      "javascript:x",
      "./A",
      "./&quot;><img>",
      "//a.b",
      "data:,",
      "rtl",
      "de",
      "IPA",
      "&#1;https:",
    ),
    fc.constant('{"disabled":{"t":"<script>x</script><a href=javascript:x>y"}}'),
    fc.string(),
  );
  const attributes = fc.array(fc.tuple(name, value), { maxLength: 2 });
  const piece = fc.oneof(
    fc
      .tuple(tag, attributes)
      .map(([tag, pairs]) => `<${tag}${pairs.map(([n, v]) => ` ${n}='${v}'`).join("")}>`),
    tag.map((tag) => `</${tag}>`),
    fc.constantFrom("Word ", "&lt;script&gt;", "(", ")", ", ", "[ˈa]", "<!--", "-->", "<![CDATA[", "&", "\0"),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const lead = `<p>Start ${pieces.join("")}`;
      for (const prose of [proseOf(lead), lead]) {
        const texts = textsOf(prose, "en");
        assertSafe(texts.html);
        assert.ok(texts.summary.length <= 600);
      }
    }),
    fuzzing(500),
  );
});

test("markup that is nested without end gives what came before it", () => {
  assert.equal(summary(ORLEN + "<span>".repeat(100_000)), "Orlen is a lake.");
});
