import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { NameFinder } from "../../dist/corpus/aliases/reader.js";
import { renderHtml } from "../../dist/corpus/wikitext/html.js";
import { parseWikitext } from "../../dist/corpus/wikitext/parse.js";
import { Prose } from "../../dist/corpus/wikitext/prose.js";
import { COMMON, RULES } from "../../dist/corpus/wikitext/templates/rules/index.js";
import { rulesSchema } from "../../dist/corpus/wikitext/templates/rules-schema.js";
import { Wiki } from "../../dist/corpus/wikitext/wiki.js";

const wikiIn = (language, words) => new Wiki({ language, namespaces: [] }, language, words);

function reader(language, words) {
  const prose = Prose.ofWiki(wikiIn(language, words));
  return (source) => prose.ofParagraphs(parseWikitext(source)[0].blocks);
}

/** Each line is `source → prose`, where ⏎ is a line break. */
function cases(name, language, lines) {
  test(name, () => {
    const read = reader(language);
    const pairs = lines
      .trim()
      .split(/\n\s*/)
      .map((line) => line.replaceAll("⏎", "\n").split(" → "));
    assert.deepEqual(
      pairs.map(([source]) => [source, read(source)]),
      pairs,
    );
  });
}

cases(
  "digits that only the layout parts do not become one number",
  "en",
  `
  2{{sfrac|3|4}} miles, 2{{frac|2}}, 2{{1/2}}, 2{{half}}, {{frac|2|3|4}} → 2 3/4 miles, 2 1/2, 2 1/2, 2 1/2, 2 3/4
  2<small>1/2</small> 2{{small|1/2}} 2''1/2'' {{frac|1|2}}3 {{nowrap|2{{frac|1|2}}}} → 2 1/2 2 1/2 2 1/2 1/2 3 2 1/2
  1990<ref>a</ref>2000 1990{{sfn|a}}2000 1990{{x}}2000 5{{10^|3}} → 1990 2000 1990 2000 1990 2000 5 10³
  2<math>3x</math> <math>10^{2}3</math> 10<sup>3 kg</sup> 4<sup>1/2</sup> → 2 3x 10^(2)3 10^(3 kg) 4^(1/2)
  19<b>8</b>4 {{color|red|1}}984 1<!-- a -->984 x{{frac|1|2}} → 1984 1984 1984 x1/2`,
);

cases(
  "a value that cannot be computed is marked",
  "en",
  `
  See [{{fullurl:A b|action=edit}} the form] or [{{SERVER}}/a this]. → See the form or this.
  It has {{x}} people, and cost \${{x|5}}. → It has […] people, and cost $[…].
  It has⏎{{x}} {{y|a}} people. {{x}} is its mayor. → It has […] people. […] is its mayor.
  Ann ({{x}}; born 1900) and Bo ({{x}}) ran 5{{x}} north. → Ann ([…]; born 1900) and Bo ([…]) ran 5[…] north.
  {{formatnum:{{x}}}} Danes came in {{small|{{x}}}}.{{CURRENTYEAR}} → […] Danes came in […].[…]
  It is {{convert|{{x}}|km}} long, or <math>\\frac{1}{2}</math>. → It is […] kilometres long, or […].`,
);

cases(
  "notes, anchors and boxes leave no mark",
  "en",
  `
  A {{citation needed}} b {{sfn|C|1990}} c {{anchor|d}} e {{flagicon|F}} g ({{harvnb|H|1990}}). → A b c e g.
  A{{x|1}} b,{{x}} c.{{x}} D {{x|date=May 2020}} e {{sic}} fin. {{x}} G. {{x}} → A b, c. D e fin. G.
  {{x}}⏎{{y|1}}A list:⏎{{x|a}}⏎then {{Infobox x|a}} more → A list: then more`,
);

cases(
  "holes in German",
  "de",
  `
  3{{Bruch|1|2}} Meilen → 3 1/2 Meilen
  mit rund {{Metadaten Einwohnerzahl|1}} Millionen {{Anker|a}} auf ca. {{x}} Hektar → mit rund […] Millionen auf ca. […] Hektar`,
);

cases(
  "holes in a script without spaces",
  "ja",
  `
  面積は{{x}}平方キロ{{要出典}}である{{x}}。{{x}}人口は、{{x}}。 → 面積は[…]平方キロである。人口は、[…]。`,
);

cases(
  "a fraction keeps its meaning with sums, and in other digits",
  "ja",
  `
  {{sfrac|a+b|2}} {{sfrac|1|n − 1}} {{frac|-1|2}} {{sfrac|(a+b)|2}} → (a+b)/2 1/(n − 1) -1/2 (a+b)/2
  2{{分数|3|4}}マイル ٢{{frac|٣|٤}} २{{frac|३|४}} → 2 3/4マイル ٢ ٣/٤ २ ३/४`,
);

cases(
  "a value is marked at the start of a sentence, after an abbreviation and on a line of its own",
  "de",
  `
  Sie wuchs. {{EWZ|DE|1}} Einwohner leben hier. {{x}}% sind jung. → Sie wuchs. […] Einwohner leben hier. […]% sind jung.
  Am 31. {{x}} 2020 bzw. {{x}} Meter, u. a. {{x}} Häuser, ок. {{x}} М → Am 31. […] 2020 bzw. […] Meter, u. a. […] Häuser, ок. […] М
  Sie hat⏎{{x}}⏎Einwohner auf 3{{x}} Meilen. → Sie hat […] Einwohner auf 3[…] Meilen.
  Mit {{x|ort=A|datum=2020}} Einwohnern {{Lückenhaft|b}} hier → Mit […] Einwohnern hier
  人口は{{x}}。2{{x}}マイル。 → 人口は[…]。2[…]マイル。`,
);

cases(
  "a note after another script's punctuation leaves no mark",
  "hi",
  `
  है।{{x}} यह है। {{x}} यह ثم،{{x}} قال → है। यह है। यह ثم، قال`,
);

test("a user's words can say that a template shows nothing", () => {
  const read = reader("pl", { silent_templates: ["fakt"], prose: { patterns: { odn: "" } } });
  assert.equal(read("a {{fakt}} b {{odn|C}} c {{ludność}} d"), "a b c […] d");
});

cases(
  "hidden text is left out",
  "en",
  `
  a <span style="display:none">sort key</span>b → a b
  a <SPAN class=x STYLE='color:red; DISPLAY : none;'>b <span>c</span> <sup>d</SPAN> e → a e
  a (<small style=visibility:hidden>{{nowrap|b}}</small>) c → a c
  a<div style="display:none">⏎⏎b⏎⏎</div>⏎⏎c → a⏎c
  {{nowrap|1=<span style="display:none">0</span>5}} → 5
  a <span style="display:none">never closed⏎⏎b → a never closed⏎b
  a <span style="display:none" /><span title="display:none">b</span> → a b`,
);

test("hidden rows, cells and items are left out of tables", () => {
  const prose = Prose.ofWiki(wikiIn("en"));
  const html = (source) => {
    const [block] = parseWikitext(source)[0].blocks;
    return renderHtml(block.children?.[0] ?? block, prose).html;
  };
  const hide = 'style="display:none"';
  assert.equal(
    html(`{|\n|- ${hide}\n|a\n|-\n|${hide}|b||<span ${hide}>0</span>1\n|}`),
    "<table><tr><td>1</td></tr></table>",
  );
  assert.equal(html(`<ul><li ${hide}>a<li>b</ul>`), "<ul><li></li><li>b</li></ul>");
});

cases(
  "superscripts and subscripts",
  "en",
  `
  10<sup>6</sup>, 10<sup>&minus;3</sup>, H<sub>2</sub>O, Ca<sup>2+</sup> → 10⁶, 10⁻³, H₂O, Ca²⁺
  2<sup>''n'' + 1</sup>, x<sub>i</sub>, 4<sup>1/2</sup>, 10<sup>2.5</sup> → 2ⁿ⁺¹, xᵢ, 4^(1/2), 10^(2.5)
  XII<sup>e</sup>, 1<sup>st</sup>, M<sup>me</sup>, T<sub>max</sub> → XIIe, 1st, Mme, Tmax
  10{{sup|6}}, CO{{sub|2}}, 3{{e|8}}, {{chem|SO|4|2-}}, {{chem2|C2H6}} → 10⁶, CO₂, 3×10⁸, SO₄²⁻, C₂H₆
  {{chem|C|n|H|2n+2}} → CₙH₂ₙ₊₂
  10<sup>6<ref>a</ref></sup> m → 10⁶ m
  a<sup>1 b</sub> → a1 b`,
);

cases(
  "a bracket that was emptied goes",
  "en",
  `
  A ({{sfn}}) b [{{sfn}}], c ([{{sfn}}]; {{efn}}). → A b, c.
  A ({{sfn}} – {{efn}}) b (''{{sfn}}'' / [[File:A.ogg]]) c “{{sfn}}” d → A b c d
  名（{{sfn}}）は → 名は
  f() and (–) stay{{x}}, as does (a{{x}}) → f() and (–) stay, as does (a)`,
);

describe("language variants", () => {
  cases(
    "leave one",
    "zh",
    `
    -{zh-hans:甲;zh-hant:乙}-和-{ zh-cn : [[丙]] ; zh-tw : 丁 ; }- → 甲和丙
    -{甲}-，-{R|zh-cn:乙}-，-{A|zh-cn:丙;zh-tw:丁}-，-{zh-hans;zh-hant|戊}- → 甲，zh-cn:乙，丙，戊
    甲-{H|zh-cn:乙;zh-tw:丙}--{T|丁}--{}-戊 → 甲戊
    -{甲=>zh-tw:乙;甲=>zh-hk:丙}-，-{zh-cn:a;b-{c}-;zh-tw:d}- → 甲，a;bc
    <nowiki>-{甲}-</nowiki> → -{甲}-`,
  );
  cases("need their codes on a wiki of one script", "en", "-{zh-hans:甲;zh-hant:乙}- a-{b}-c → 甲 a-{b}-c");
});

describe("templates", () => {
  cases(
    "English",
    "en",
    `
    {{birthdate|1950|3|4}}; {{Birth_date|1950|03|04|df=yes}}; {{dda|1950|3}} → March 4, 1950; 4 March 1950; March 1950
    {{start date|1950-03-04}}; {{as of|2020|5|1|df=US|lc=y}}; {{circa|1500}} → 4 March 1950; as of May 1, 2020; c. 1500
    {{ordinal|112}} {{ordinal|102}} {{frac|2|1|4}} {{formatnum:1234567.5}} → 112th 102nd 2 1/4 1,234,567.5
    {{val|1.5|0.2|e=-3|u=m2}}, {{US$|5000}} → 1.5 ± 0.2×10⁻³ m², US$5,000
    Name ({{IPA|de|ˈnaːmə}}), {{IPA|de|a|lang}}, {{IPA|en|/a/}}, {{IPA|[l]}} → Name ([ˈnaːmə]), German: [a], /a/, [l]
    {{IPA-fr|a}}, {{IPA-fr|a|}}, {{IPAc-en|'|eI|t}} → French pronunciation: [a], [a], /ˈeɪt/
    {{lang-de|ja}}; {{langx|ru|да|da|yes}}; {{lang-qqq|x}} → German: ja; Russian: да, romanized: da, lit. 'yes'; x
    {{zh|c=京|p=jīng}}; {{transl|ar|ALA|a}}; {{ill|A|de|B}} → Chinese: 京; pinyin: jīng; a; A
    {{USS|Maine|ACR-1}}, {{post-nominals|OM|FRS|country=GBR}}, {{née|Ash}} → USS Maine (ACR-1), OM FRS, née Ash
    {{1/2}}, {{Ma|66}}, {{GRT|5000}}, {{NZ$|5}}, {{mp|2003 UB|313}} → 1/2, 66 million years ago, 5,000 GRT, NZ$5, 2003 UB₃₁₃
    {{langnf|es|Río|river}}, {{lang-he-n|כן}}, {{abs|x}}{{su|p=2|b=1}} → Río (Spanish for 'river'), Hebrew: כן, |x|₁²
    A{{citation|a}}{{coord|1|2|display=title}}{{s|b}}{{cn|May 2020}} b → A b`,
  );

  cases(
    "conversions",
    "en",
    `
    {{convert|8|km|mi}}, {{convert|1|mi}} → 8 kilometres (5.0 mi), 1 mile (1.6 km)
    {{convert|41285|km2|sqmi}} → 41,285 square kilometres (15,940 sq mi)
    {{convert|3718|m|ft|adj=on}}, {{cvt|4,000|m}} → 3,718-metre (12,198 ft), 4,000 m (13,000 ft)
    {{convert|5|to|7|km|sp=us|abbr=off}} → 5 to 7 kilometers (3.1 to 4.3 miles)
    {{cvt|6|ft|2|in|m}}, {{cvt|1.8|m}}, {{cvt|1+1/2|in|cm}} → 6 ft 2 in (1.88 m), 1.8 m (5 ft 11 in), 1+1/2 in (3.8 cm)
    {{convert|18.0|C}}, {{convert|-40|F|C}} → 18.0 °C (64.4 °F), −40 °F (−40 °C)
    {{cvt|3400|km|2}}, {{cvt|100|kg|sigfig=4}} → 3,400 km (2,112.66 mi), 100 kg (220.5 lb)
    {{convert|10|km|order=flip}}, {{cvt|10|kn}} → 6.2 miles (10 km), 10 kn (19 km/h; 12 mph)
    {{cvt|4478|m|ft|0|disp=or}}, {{convert|2|e6acre|km2}} → 4,478 m or 14,692 ft, 2 million acres (8,100 km²)
    {{cvt|1|yd|2|ft|3|in|cm}}, {{cvt|5|±|1|C}} → 1 yd 2 ft 3 in (160 cm), 5 ± 1 °C
    {{cvt|5|smoot|m}}, {{cvt|5|kg|m}}, {{cvt|many|m}} → 5 smoot, 5 kg, many m`,
  );

  cases(
    "French",
    "fr",
    `
    {{Date de décès|4|3|1950|1|5|1900}}; {{date de décès|4 mars 1950|1 mai 1900}} → 4 mars 1950; 4 mars 1950
    {{date|1|5|1900|en sport}}; {{date-|1950-03-04}}; {{date||mars|1950}} → 1er mai 1900; 4 mars 1950; mars 1950
    {{XIIe}} {{1re|armée}} {{54e}} {{IVe siècle av. J.-C.}} 2{{e}} → XIIe 1re armée 54e IVe siècle av. J.-C. 2e
    {{s|I}}, {{-s-|5}}, {{s2|XV|e|XVI|e}} → Ier siècle, Ve siècle av. J.-C., XVe et XVIe siècles
    {{mini s-|XV}}, {{Ier siècle-}}, {{IIIe République}}, {{°C|5}} → XVe, Ier siècle, IIIe République, 5 °C
    {{sp-|XV|au|XVII}}{{S|nom|fr}} → XVe au XVIIe siècle
    {{unité|1234.5|km|2}}, {{nombre|20000 visiteurs}}, {{unité|3|à=5|m||s|-1}} → 1 234,5 km², 20 000 visiteurs, 3 à 5 m s⁻¹
    {{dunité|77|53|cm}}, {{heure|11|50}}, {{heure|||9|79}}, {{euro|5}} → 77 × 53 cm, 11 h 50, 9 s 79, 5 €
    {{Louis XIV}}, {{noble|Jean II (roi)}}, {{Lien|trad=B|fr=A (c)}}, {{Mme|Roy}} → Louis XIV, Jean II, A, Mme Roy
    {{en espagnol|sí}}, {{en langue|nl|ja}}, {{langue|rtl|ar|لا}} → en espagnol : sí, en néerlandais : ja, لا
    {{refnec|a {{citation|b}}|date=mai}} {{incise|c}} {{IPA-it|a}} → a « b » — c — [a]`,
  );

  cases(
    "German",
    "de",
    `
    {{Datum|4|3|1950}}; {{FormatDate|1950-03-04}}; {{formatnum:1234.5}} → 4. März 1950; 4. März 1950; 1.234,5
    {{enS|yes}}, {{laS}} ita, {{ruS|да|da|de=ja}} → englisch yes, lateinisch ita, russisch да da, deutsch ‚ja‘
    {{nbS|ja}}, {{abS|ааи}}, {{abs|x}}, {{ZahlExp|1.5|6}} → norwegisch ja, abchasisch ааи, |x|, 1,5·10⁶
    {{Höhe|1200|DE-NHN}}, {{Bruch|1|2}}, {{"|Text=so}}, [{{IPA|a}}] → 1.200 m ü. NHN, 1/2, „so“, [a]`,
  );

  cases(
    "Spanish",
    "es",
    `
    {{fecha|4|3|1950}}; {{siglo|VIII||s}}; {{siglo|7|a}} → 4 de marzo de 1950; siglo VIII; VII a. C.
    {{unidad|12000|km|2}}, {{convertir|10|km|mi}}, {{esd|5 %}} → 12 000 km², 10 km (6,2 mi), 5 %
    {{zh|c=京|p=jīng}} → en chino, 京; pinyin, jīng
    {{lang-grc|Ἑλλάς}}; {{AFI2|a|3=A.ogg}} → en griego antiguo, Ἑλλάς; AFI: [a]`,
  );

  cases(
    "Italian",
    "it",
    `
    {{data|1|3|1950}}; {{M|1500|u=km2}}; {{M|3|k|m}}; {{Senza fonte|così}} → 1º marzo 1950; 1 500 km²; 3 km; così
    la {{Calcio Roma|N}}{{Calcio Roma}} → la Roma
    {{russo|да|da}}; {{lang-en|yes}}; {{IPA|[a]|it}} → in russo да, traslitterato da; in inglese yes; [a]`,
  );

  cases(
    "Russian",
    "ru",
    `
    {{ДатаРождения|4|3|1950}}; {{дата||3|1950}}; {{СС|18|января|1900|6}} → 4 марта 1950; март 1950; 6 (18) января 1900
    {{lang-en|yes}}, {{lang-de2|ja}}, {{МФА|a}}, {{нп5|Дом (река)||en|B}} → англ. yes, ja, [a], Дом
    {{lang-zh|京}}{{-}}{{МестоРождения|Тверь|в Твери}}, {{нихонго-но-намаэ|Кё|京}} → кит. 京 — Тверь, Кё (яп. 京)
    {{bt-ruslat|Роза|Rosa}}, {{СС3|8.4.1765}} → Роза (Rosa), 8 апреля 1765
    {{число|12000.5}}, {{дробь|1|2}}, {{век|12}} → 12 000,5, 1/2, XII век`,
  );

  cases(
    "a language without rules has its own months and no English words",
    "cs",
    `
    {{birth date|1950|3|4}}, {{lang-de|ja}}, {{convert|8|km}}{{as of|2020}} → 4 března 1950, němčina: ja, 8 km (5.0 mi)`,
  );

  cases("Japanese", "ja", "{{birth date and age|1950|03|4}} → 1950年3月4日");
  cases("a language whose months are numbers", "zh", "{{birth date|1950|3|4}} → 1950-3-4");

  cases(
    "a dump without a language knows the templates of all",
    "en",
    `
    {{XIIe}}, {{Date de décès|4|3|1950|1|5|1900}}, {{enS|yes}} → XIIe, 4 mars 1950, englisch yes`,
  );
});

describe("Bio gives the first sentence", () => {
  const bio = (fields) => `{{Bio\n|${fields.split("; ").join("\n|")}\n}}`;
  const life = "Nome = Ada; Cognome = Neri<ref>a</ref>; LuogoNascita = Pisa; GiornoMeseNascita = 4 marzo";
  for (const [fields, sentence] of [
    [
      `${life}; Sesso = F; AnnoNascita = 1900; LuogoMorte = Roma; AnnoMorte = 1980; Attività = attrice; ` +
        "Attività2 = poetessa; Nazionalità = italiana; PostNazionalità = , nota in [[Francia]]",
      "Ada Neri (Pisa, 4 marzo 1900 – Roma, 1980) è stata un'attrice e poetessa italiana, nota in Francia.",
    ],
    [
      "Nome = Ugo; Sesso = M; AnnoNascita = 1970; AnnoMorte = ; Attività = scrittore; Attività2 = poeta; " +
        "Attività3 = pittore; Nazionalità = svizzero; NazionalitàNaturalizzato = italiano",
      "Ugo (1970) è uno scrittore, poeta e pittore svizzero naturalizzato italiano.",
    ],
    [
      "Titolo = San; Nome = Leo; PostCognomeVirgola = detto il Mite; AnnoMorte = 366; FineIncipit = fu eremita",
      "San Leo, detto il Mite (... – 366) fu eremita.",
    ],
  ]) {
    test(sentence, () => assert.equal(reader("it")(`${bio(fields)}\nPoi.`), `${sentence} Poi.`));
  }

  test("and the name in bold", () => {
    const [lead] = parseWikitext(bio(`${life}; Pseudonimo = Lia; Attività = attrice`));
    assert.deepEqual(
      new NameFinder(wikiIn("it")).find(lead).flatMap(({ name, source }) => (source === "bold" ? name : [])),
      ["Lia", "Ada Neri"],
    );
  });
});

test("a name is found without what a template says about it", () => {
  const [lead] = parseWikitext("{{Infobox|name=Ann {{postnom|OM}}|native_name={{lang-ru|Анна|Anna}}}}");
  assert.deepEqual(
    new NameFinder(wikiIn("en")).find(lead).map(({ name }) => name),
    ["Ann", "Анна"],
  );
});

test("the built-in rules would pass as a user's", () => {
  for (const rules of [{ patterns: COMMON }, ...Object.values(RULES)]) rulesSchema.parse(rules);
});

test("a user's rule comes first, and cannot multiply the text", () => {
  const read = reader("en", { prose: { patterns: { nowrap: "{1}{1}" } } });
  assert.equal(read("{{nowrap|a}}"), "aa");
  assert.ok(read(`${"{{nowrap|".repeat(60)}a${"}}".repeat(60)}`).length < 2000);
});

test("no parameters make a rule fail, or show what is not a value", () => {
  const value = fc.constantFrom(
    ..."|0|1|-5|13|2020|1.5|0/1|99999999999999999|1950-13-40|m|ft|in|C|ftin|to|de|constructor|{{x}}|$&".split(
      "|",
    ),
    ..."sigfig=999 e=3 df=y abbr=off order=flip 9=a".split(" "),
  );
  for (const [language, { patterns }] of Object.entries(RULES)) {
    const read = reader(language);
    const names = Object.keys({ ...COMMON, ...patterns }).map((list) =>
      list.split(",")[0].replace("{code}", "de").replace("{roman}", "XI").replace("{number}", "2"),
    );
    const name = fc.oneof(fc.constantFrom(...names), fc.constant("convert"));
    const check = (name, values) =>
      assert.doesNotMatch(
        read(`{{${[name, ...values].join("|")}}}`),
        /undefined|NaN|Infinity|\[native|[^\P{Cc}\n]/u,
      );
    fc.assert(fc.property(name, fc.array(value, { maxLength: 6 }), check), { seed: 19, numRuns: 1500 });
  }
});
