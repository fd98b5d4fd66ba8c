import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { makeIndex } from "../../dist/corpus/search/make.js";
import { PageText } from "../../dist/corpus/search/page-text.js";
import { queryIndex } from "../../dist/corpus/search/query.js";
import { makeStore } from "../../dist/corpus/store/make.js";
import { xmlDump } from "../../fixtures/formats.js";
import { fileWith } from "../support/corpus.js";
import { DIFFERENT_WORDS, TYPED_FOR } from "../support/spellings.js";
import { needsSamples, SAMPLES, scratch, wiki } from "../support/wiki.js";
import { fileOf, WIKTIONARY } from "../support/xml-export.js";

const pagesOf = (texts) => Object.entries(texts).map(([title, text]) => ({ title, text }));
const hitsOf = async (work, query, options) => (await queryIndex({ work, query, ...options })).hits;
const titlesOf = async (...args) => (await hitsOf(...args)).map(({ title }) => title);

async function indexOf(dump, options) {
  const work = scratch();
  await makeStore({ work, dumps: [dump], reserve: 0 });
  await makeIndex({ work, reserve: 0, ...options });
  return work;
}

const indexOfPages = (pages, site, options) => indexOf(fileOf(xmlDump(pages, site)), options);

test("a name is found as people type it, in a text and as a title, and the excerpt shows it", async () => {
  const names = [...Object.keys(TYPED_FOR), ...DIFFERENT_WORDS.flat()];
  const filler = "and so on ".repeat(30);
  const work = await indexOfPages(
    names.flatMap((name, at) => pagesOf({ [name]: "Text.", [`Page ${at}`]: `${filler}${name} ${filler}` })),
  );
  for (const [at, name] of names.entries()) {
    for (const typed of [name, ...(TYPED_FOR[name] ?? [])]) {
      const hits = await hitsOf(work, `"${typed}"`);
      assert.deepEqual(
        hits.map(({ title }) => title),
        [name, `Page ${at}`],
        typed,
      );
      assert.ok(hits[1].excerpt.includes(name), typed);
    }
  }
});

test("the words beside an apostrophe are found alone, together and in a phrase", async () => {
  const work = await indexOfPages(
    pagesOf({
      French: "Près de l’église Saint-Pierre.",
      English: "Queen Mary's hat and John's coat.",
      German: "Die Grüne Mühle bei Köln.",
      Island: "On Hawaiʻi island.",
    }),
  );
  const cases = {
    French: ["église", "l'eglise", "leglise", '"église saint"', '"de l\'église saint"', "l'égl*"],
    English: ["mary", "marys", "Mary’s", '"queen mary"', '"mary\'s hat"'],
    German: ['"gruene muehle"', '"grune muhle bei"', "koel*"],
    Island: ['"hawaii island"', '"Hawai\'i island"'],
  };
  for (const [title, queries] of Object.entries(cases))
    for (const query of queries) assert.deepEqual(await titlesOf(work, query), [title], query);
  for (const query of ['"marys johns"', '"coat marys"', '"muehle koeln"', "island -hawai'i", "\uffff"])
    assert.deepEqual(await titlesOf(work, query), [], query);
});

const ARTICLE = `{{Use dmy dates|date=March 2020}}{{Infobox mill|owner=[[Baron Quill]]|image=Hiddenfile.jpg|size=3
|photo=Barefile.jpg{{!}}Sluice|visible=yes|bodystyle=color:red}}
[[File:Secretname.png|thumb|left|200px|alt=Unshown|The wheel in [[frost]]]]
The '''mill''' grinds [[Rye grain|rye]].<ref name=anchor>{{cite web|url=http://a.org/path|title=Annals}}</ref>
<!-- remark -->
== Machinery ==
* a sieve
{| class="wikitable"
|+ Yields
|-
| style="color:red" | barley || oats
|}
<table><tr><td>spelt</td></tr></table>
<gallery>
Galleryfile.jpg|A millstone
Barefile.jpg
</gallery>
<pre>ledger</pre>
{{DEFAULTSORT:Sortkey}}[[Category:Water_mills|Key]][[de:Wassermuehle]]`;

test("the index holds what a reader sees, and no markup", async () => {
  const work = await indexOfPages(
    pagesOf({ Mill: ARTICLE, Hand: "It has a thumb.", Paw: "#REDIRECT [[Hand]]" }),
  );
  const seen = `quill sluice wheel frost "grinds rye" annals machinery sieve yields barley oats spelt millstone ledger
    "water mills"`;
  for (const query of seen.match(/"[^"]+"|\S+/g))
    assert.deepEqual(await titlesOf(work, query), ["Mill"], query);
  const unseen = `dmy march infobox owner hiddenfile yes red file secretname left 200px unshown grain ref anchor
    cite path remark wikitable td gallery galleryfile barefile sortkey category key wassermuehle redirect`;
  for (const query of unseen.split(/\s+/)) assert.deepEqual(await titlesOf(work, query), [], query);
  assert.deepEqual(await titlesOf(work, "thumb"), ["Hand"]);
  assert.equal((await hitsOf(work, "paw"))[0].excerpt, "→ Hand");
  assert.match(
    (await hitsOf(work, "title:mill"))[0].excerpt,
    /^The mill grinds rye\. Machinery · a sieve · /,
  );
  assert.equal((await hitsOf(work, "rye", { show: "full" }))[0].text, ARTICLE);

  new Database(join(work, "search", "index.sqlite")).exec("UPDATE prose SET texts = x'00'").close();
  await assert.rejects(hitsOf(work, "rye"), /index\.sqlite is damaged.*--restart/);
});

test("--words tells an image's options from its caption", async () => {
  const pages = pagesOf({ A: "[[File:A.jpg|Kaunis|pienois]]" });
  const words = fileWith(JSON.stringify({ image_options: ["pienois"] }), "words.json");
  const work = await indexOfPages(pages, undefined, { words });
  assert.deepEqual([await titlesOf(work, "kaunis"), await titlesOf(work, "pienois")], [["A"], []]);
});

test("a Wiktionary's definitions are read from templates, and its other entries are filtered", async () => {
  const entry = (lang, gram) => `==${lang}==\n===${gram}===\n# glimmer`;
  const work = await indexOfPages(
    [
      { title: "mice", text: "==English==\n===Noun===\n# {{lb|en|zoology}} {{plural of|en|mouse}}" },
      {
        title: "cats",
        text: "==English==\n===Noun===\n# {{plural of|cat|lang=en}}\n* {{t|fr|mer|f}}{{nbsp}}bleue",
      },
      { title: "Reconstruction:Proto-Germanic/sternǭ", ns: 118, text: entry("Proto-Germanic", "Noun") },
      { title: "Citations:star", ns: 114, text: entry("English", "1900") },
      { title: "Appendix:Lojban/tarci", ns: 100, text: entry("Lojban", "Gismu") },
      { title: "Appendix:Stars", ns: 100, text: entry("Overview", "More") },
      { title: "Reconstruction talk:X", ns: 119, text: entry("Proto-Germanic", "Noun") },
    ],
    WIKTIONARY,
  );
  assert.equal((await hitsOf(work, "mouse"))[0].excerpt, "Noun · (zoology) plural of mouse");
  assert.equal((await hitsOf(work, "cat"))[0].excerpt, "Noun · plural of cat · mer bleue");
  const cases = {
    "+lang:proto-germanic +gram:noun": ["Reconstruction:Proto-Germanic/sternǭ"],
    "+lang:english": ["Citations:star"],
    "+lang:lojban": ["Appendix:Lojban/tarci"],
    "+lang:overview": [],
  };
  for (const [filters, titles] of Object.entries(cases))
    assert.deepEqual(await titlesOf(work, `glimmer ${filters}`), titles, filters);
  const [{ text }] = await hitsOf(work, "glimmer +gram:noun", { show: "full" });
  assert.equal(text, "===Noun===\n# glimmer");
});

test("a page on which the parser throws is a failure row, and is found by its title", async (t) => {
  const { of } = PageText.prototype;
  t.mock.method(PageText.prototype, "of", function (wikitext) {
    if (wikitext === "fatal") throw new RangeError("too deep");
    return of.call(this, wikitext);
  });
  const work = await indexOfPages(pagesOf({ Bad: "fatal", Good: "sound" }));
  assert.deepEqual((await titlesOf(work, "bad sound")).sort(), ["Bad", "Good"]);
  assert.equal((await makeIndex({ work, reserve: 0 })).failures, 1);
  assert.match((await wiki(["failures", "--work", work, "--json"])).stdout, /"Bad".*unparsable.*too deep/);
});

test("the public samples are indexed as prose", needsSamples, async () => {
  const sample = (name) => indexOf(join(SAMPLES, "xml", name));
  const wikipedia = await sample("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2");
  const thumbs = await hitsOf(wikipedia, "thumb");
  assert.deepEqual(thumbs.map(({ title }) => title).sort(), [
    "Aardvark",
    "Alkane",
    "Analysis of variance",
    "Animation",
  ]);
  for (const { excerpt } of thumbs) assert.match(excerpt, /(of|Tom|or) '?thumb/i);
  const wiktionary = await sample("enwiktionary-test-pages-articles.xml.bz2");
  assert.deepEqual(await titlesOf(wiktionary, "+free +lang:proto-germanic +gram:adjective"), [
    "Reconstruction:Proto-Germanic/frijaz",
  ]);
  assert.ok((await titlesOf(wiktionary, '"plural of pie" +lang:english')).includes("pies"));
});
