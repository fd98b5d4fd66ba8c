import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import fc from "fast-check";
import { documentsOf } from "../../dist/corpus/search/documents.js";
import { makeIndex } from "../../dist/corpus/search/make.js";
import { queryIndex } from "../../dist/corpus/search/query.js";
import { ALPHABET } from "../../dist/corpus/search/spelling.js";
import { makeStore } from "../../dist/corpus/store/make.js";
import { xmlDump } from "../../fixtures/formats.js";
import { fuzzing } from "../support/fuzz.js";
import {
  needsSamples,
  onlyInAll,
  SAMPLES,
  scratch,
  startWiki,
  wiki,
  wikiFails,
  wikiResult,
} from "../support/wiki.js";
import { fileOf, WIKTIONARY, wordyPages } from "../support/xml-export.js";

const index = (command, work, ...args) => ["index", command, "--work", work, ...args];
const pagesOf = (texts) => Object.entries(texts).map(([title, text]) => ({ title, text }));
const wordsOf = (text) => ALPHABET.wordsOf(text);
const hitsOf = async (work, query, options) => (await queryIndex({ work, query, ...options })).hits;
const titlesOf = async (...args) => (await hitsOf(...args)).map(({ title }) => title);

async function storeOf(dump) {
  const work = scratch();
  await makeStore({ work, dumps: [dump], reserve: 0 });
  return work;
}

async function indexOf(pages, options) {
  const work = await storeOf(fileOf(xmlDump(pages, options)));
  await makeIndex({ work, reserve: 0 });
  return work;
}

const encyclopedia = await indexOf(
  pagesOf({
    "Apple pie": "Apple, apple, apple: a pie of red apple slices.",
    Apple: `A fruit of a tree. ${"It grows in many lands and keeps well in a cold cellar. ".repeat(20)}`,
    Cherry: "A red fruit, not an apple. Applesauce is different.",
    Cable: "A USB-C plug, see https://a.org and the following: l’eau.",
    "&": "An ampersand",
    "-ness": "A suffix",
    Japan: "私は東京都に住む。雨が降る。iPhoneを買う",
    Kyoto: "京都の東か",
    Hindi: "हिन्दी भारत की भाषा है। किताब",
    Scribe: "कातिब",
    Poland: "The city of ŁÓDŹ, on a Straße in Vienna",
    Long: `${"filler words\n".repeat(2000)}here lies the Ñeedle\nin a haystack\n${"more words\n".repeat(2000)}`,
    Control: "an escape\u009b31m",
  }),
);

const STAR = `{{also|Star}}
==English==
===Etymology===
From steorra.
<!--
==Hidden==
-->
====Noun====
# A luminous body.
=====Synonyms=====
* sun
===Verb=== <!-- a note -->
# To appear in a film.
===Anagrams===
* rats
==Old English==
===Proper noun===
# A luminous name.
== [[Serbo-Croatian]] ==
===Noun 1===
# elder
===Noun 2===
# measure
`;
const dictionary = await indexOf(
  [
    ...pagesOf({ star: STAR, Star: "==German==\n===Noun===\n# star, star, star" }),
    { title: "Talk:star", ns: 1, text: "==Hello==\nchat" },
  ],
  WIKTIONARY,
);

test("words, phrases, signs, prefixes and fields", async () => {
  const cases = {
    "cellar slices": ["Apple", "Apple pie"],
    "+red +fruit": ["Cherry"],
    "+red cellar": ["Apple pie", "Cherry"],
    "fruit -red": ["Apple"],
    '"red fruit"': ["Cherry"],
    "“red fruit”": ["Cherry"],
    '"fruit red"': [],
    'red -"red apple"': ["Cherry"],
    "applesau*": ["Cherry"],
    '"red fr"*': ["Cherry"],
    applesau: [],
    "title:apple": ["Apple", "Apple pie"],
    "text:apple": ["Apple pie", "Cherry"],
    "apple -title:pie": ["Apple", "Cherry"],
  };
  for (const [query, titles] of Object.entries(cases))
    assert.deepEqual((await titlesOf(encyclopedia, query)).sort(), titles, query);
  assert.equal((await titlesOf(encyclopedia, "+red different"))[0], "Cherry");
});

test("a term scores the same whether it is required or optional", async () => {
  const score = async (query) =>
    (await hitsOf(encyclopedia, query)).find(({ title }) => title === "Cherry").score;
  const plain = await score("ripe fruit different applesauce");
  for (const query of [
    "+fruit +different applesauce",
    "+different +fruit applesauce",
    "+fruit +different +applesauce ripe",
  ]) {
    assert.ok(Math.abs((await score(query)) - plain) < 1e-9, query);
  }
});

test("an exact title comes first, and the scores never rise", async () => {
  const hits = await hitsOf(encyclopedia, "apple");
  assert.deepEqual(
    hits.map(({ title }) => title),
    ["Apple", "Apple pie", "Cherry"],
  );
  assert.ok(hits[0].score >= hits[1].score && hits[1].score > hits[2].score);
  assert.deepEqual(await titlesOf(encyclopedia, "apple", { limit: 1 }), ["Apple"]);
  assert.equal((await titlesOf(encyclopedia, "apple_pie"))[0], "Apple pie");
  for (const title of ["star", "Star"])
    assert.equal((await titlesOf(dictionary, `${title} +gram:noun`))[0], title);
});

test("punctuation and operators are an answer on the command line, never a syntax error", async () => {
  const cases = {
    "usb-c": "Cable",
    "l'eau": "Cable",
    "https://a.org": "Cable",
    "following:": "Cable",
    NOT: "Cherry",
    "&": "&",
  };
  const dashed = { "-fruit": undefined, "-ness": "-ness", "-Vienna": undefined };
  for (const [query, title] of Object.entries({ ...cases, ...dashed })) {
    const { hits } = await wikiResult(index("query", encyclopedia, query, "-n5"));
    assert.deepEqual(
      hits.map((hit) => hit.title),
      title ? [title] : [],
      query,
    );
  }
  await wikiFails(index("query", encyclopedia, "a", "--title"), 2, /unknown option/);
  await wikiFails(index("query", encyclopedia, "a ".repeat(65)), 2, /limit of 64 terms/);
});

test("any text is a query", async () => {
  const piece = fc.constantFrom(
    ..."\"*+-:^(){},' \\\0§東\u0301\ud800😀",
    "AND",
    "NEAR",
    "lang:",
    "title:",
    "labels:",
    "star",
    "noun",
    " ",
  );
  const property = fc.asyncProperty(
    fc.array(fc.oneof(piece, piece, fc.string({ unit: "binary", maxLength: 2 }))),
    async (pieces) => {
      for (const { score } of await hitsOf(dictionary, pieces.join(""))) assert.ok(score >= 0);
    },
  );
  await fc.assert(property, fuzzing(400));
});

test("scripts without spaces, marks and accents", async () => {
  const cases = {
    東京: "Japan",
    が: "Japan",
    "か\u3099": "Japan",
    か: "Kyoto",
    iphone: "Japan",
    हिन्दी: "Hindi",
    है: "Hindi",
    किताब: "Hindi",
  };
  for (const [query, title] of Object.entries({
    ...cases,
    lodz: "Poland",
    Łódź: "Poland",
    strasse: "Poland",
  })) {
    assert.deepEqual(await titlesOf(encyclopedia, query), [title], query);
  }
  assert.equal(
    wordsOf("서울에서 ＵＳＢ co\u00adop ΟΔΟΣ οδός كَتَبَ a—b❤️c İ"),
    "서 울 에 서 usb coop οδοσ οδοσ كتب a b ❤ c i",
  );
  assert.equal(wordsOf("ﷺ".repeat(500)).length, 8 * 500);
});

test("a hit shows score, REF, title and an excerpt around the match", async () => {
  for (const query of ["needle", "need*", '"needle in a haystack"', "words haystack"]) {
    assert.match(
      (await hitsOf(encyclopedia, query))[0].excerpt,
      /^….{20,80}Ñeedle in a haystack .{60,}…$/,
      query,
    );
  }
  const shown = async (...args) => (await wiki(index("query", ...args))).stdout.replace(/^\d+\.\d\d /, "");
  assert.equal(await shown(encyclopedia, "escape"), "[0/12] Control\n    an escape\ufffd31m\n");
  assert.equal(await shown(dictionary, "film", "--titles"), "[0/0] (english/verb) star\n");
  assert.equal(
    await shown(dictionary, "elder", "--full"),
    "[0/0] (serbo-croatian/noun) star\n===Noun 1===\n# elder\n",
  );
});

test("an excerpt shows the whole word, not an earlier one that holds its letters", async () => {
  const filler = "so on ".repeat(60);
  const work = await indexOf(
    pagesOf({ Page: `start starch éstar staré ${filler} the [[Star]], ''wars'' ${filler}` }),
  );
  for (const query of ["star", '"star wars"', "war*"]) {
    assert.match((await hitsOf(work, query))[0].excerpt, /^….*the Star, wars/, query);
  }
});

test("on a Wiktionary, languages and parts of speech are documents", async () => {
  const cases = {
    "steorra rats": ["english/null"],
    sun: ["english/noun"],
    luminous: ["english/noun", "old english/proper noun"],
    "luminous +lang:english +gram:noun": ["english/noun"],
    'luminous lang:"Old English"': ["old english/proper noun"],
    "luminous -gram:proper_noun": ["english/noun"],
    "+lang:Serbo-Croatian +gram:noun": ["serbo-croatian/noun", "serbo-croatian/noun"],
    "gram:verb gram:proper*": ["english/verb", "old english/proper noun"],
    "lang:hidden": [],
    chat: ["null/null"],
  };
  for (const [query, expected] of Object.entries(cases)) {
    assert.deepEqual(
      (await hitsOf(dictionary, query)).map(({ lang, gram }) => `${lang}/${gram}`).sort(),
      expected,
      query,
    );
  }
  const labels = (text) =>
    documentsOf({ text: Buffer.from(text), namespace: 0 }, true).map(({ lang, gram }) => `${lang}/${gram}`);
  assert.deepEqual(labels("== à ({{Sprache|Französisch}}) ==\n=== {{Wortart|Präposition|Französisch}} ==="), [
    "französisch/null",
    "französisch/präposition",
  ]);
  assert.deepEqual(labels("== {{langue|fr}} ==\n=== {{S|étymologie}} ===\n=== {{S|nom|fr}} ==="), [
    "fr/null",
    "fr/nom",
  ]);
  assert.deepEqual(labels("== {{lengua|es}} ==\n=== {{sustantivo femenino|es}} ==="), [
    "es/null",
    "es/sustantivo",
  ]);
});

test("every line of an entry is in exactly one document", () => {
  const line = fc.constantFrom(
    "==A==",
    "==é==",
    "===Noun===",
    "====Verb====",
    "===B===",
    "=C=",
    "====",
    "<!--",
    "-->",
    "<pre>",
    "</pre>",
    "x",
  );
  const property = fc.property(fc.array(line, { maxLength: 20, size: "max" }), (lines) => {
    const documents = documentsOf(
      { text: Buffer.from(lines.map((one) => `${one}\n`).join("")), namespace: 0 },
      true,
    );
    assert.deepEqual(
      documents
        .flatMap(({ pieces }) => pieces)
        .join("")
        .split("\n")
        .slice(0, -1)
        .sort(),
      lines.toSorted(),
    );
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test("a very common word still finds its title, and does not crowd out a rare one", async () => {
  const common = Array.from({ length: 11_000 }, (_, at) => ({
    title: `Page ${at}`,
    text: "the usual few words",
  }));
  const work = await indexOf([
    ...common,
    ...pagesOf({ Rare: "a quokka", Best: "the the the", "The end": "the last one", The: "a word" }),
  ]);
  const { hits, ranked_all } = await queryIndex({ work, query: "the" });
  assert.deepEqual([hits[0].title, hits[1].title, hits.length, ranked_all], ["The", "The end", 20, false]);
  assert.equal((await titlesOf(work, "the quokka"))[0], "Rare");
  const all = await wikiResult(index("query", work, "the", "--rank-all"));
  assert.ok(all.ranked_all && all.hits.some(({ title }) => title === "Best"));
  const { child, ended } = startWiki(index("query", work, "the", "-n", 10_000));
  child.stdout.once("data", () => child.stdout.destroy());
  const { status, stderr } = await ended;
  assert.equal(status, 0);
  assert.doesNotMatch(stderr, /error|EPIPE/i);
});

test("--limited, a kill and a full make give the answers of one run", onlyInAll, async () => {
  const filler = `${" ".repeat(2 ** 16)}\n`;
  const pages = wordyPages(1600, 500).map(({ title, text }) => ({ title, text: filler + text }));
  const work = await storeOf(fileOf(xmlDump(pages)));
  const whole = scratch();
  cpSync(work, whole, { recursive: true });
  const expected = await makeIndex({ work: whole, reserve: 0, threads: 1 });

  const limited = await wikiResult(index("make", work, "--limited", 2));
  assert.deepEqual([limited.blocks, limited.complete], [2, false]);
  assert.deepEqual(await titlesOf(work, "only0x only1599x"), ["Page 0"]);
  assert.match((await wiki(index("query", work, "only0x"))).stderr, /only a part of the store/);
  assert.match((await wikiResult(["status", "--work", work])).next.command, /^wiki index make --work /);

  const { child, ended } = startWiki(index("make", work));
  while (child.exitCode === null && (await titlesOf(work, "only100x")).length === 0) await sleep(2);
  child.kill("SIGKILL");
  assert.equal((await ended).signal, "SIGKILL");
  assert.deepEqual(await titlesOf(work, "only100x only1599x"), ["Page 100"]);

  const { events, result } = await wiki(index("make", work, "--json"));
  assert.ok(events[0].done >= 128, "it goes on from the last commit");
  assert.deepEqual(result, { event: "result", ...expected });
  for (const query of ["w1 w2a", "only15*", "only1599x"])
    assert.deepEqual(await hitsOf(work, query), await hitsOf(whole, query));
});

test("an index that is absent, damaged, newer or another store's is refused", async () => {
  const mistyped = join(scratch(), "none");
  await wikiFails(index("make", mistyped), 2, /has no store/);
  assert.ok(!existsSync(mistyped));
  const work = await storeOf(fileOf(xmlDump(pagesOf({ A: "word" }))));
  const path = join(work, "search", "index.sqlite");
  await assert.rejects(hitsOf(work, "word"), /has no search index.*wiki index make/);
  cpSync(join(encyclopedia, "search"), join(work, "search"), { recursive: true });
  await assert.rejects(hitsOf(work, "word"), /made from another store/);
  writeFileSync(path, readFileSync(path).subarray(0, 20_000));
  await wikiFails(index("query", work, "word"), 2, /index\.sqlite is damaged.*--restart/);
  await wikiResult(index("make", work, "--restart"));
  assert.deepEqual(await titlesOf(work, "word"), ["A"]);
  new Database(path).exec("PRAGMA user_version = 3").close();
  await assert.rejects(hitsOf(work, "word"), /has format 3/);
});

test("the public samples are searched", needsSamples, async () => {
  const cases = [
    [
      "enwiktionary-20150224-pages-articles-multistream.xml.bz2",
      "dictionary +lang:english +gram:noun",
      ["dictionary", "english", "noun"],
    ],
    [
      "dewiktionary-20080617-sample.xml",
      "lang:okzitanisch gram:substantiv",
      ["França", "okzitanisch", "substantiv"],
    ],
    ["jawiki-wp2txt-testdata_ja.bz2", "日本語", ["日本語", null, null]],
  ];
  for (const [name, query, expected] of cases) {
    const work = await storeOf(join(SAMPLES, "xml", name));
    await makeIndex({ work, reserve: 0 });
    const [{ title, lang, gram }] = await hitsOf(work, query);
    assert.deepEqual([title, lang, gram], expected);
  }
});
