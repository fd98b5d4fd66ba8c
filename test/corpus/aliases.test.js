import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import Database from "better-sqlite3";
import { makeAliases } from "../../dist/corpus/aliases/make.js";
import { queryAliases } from "../../dist/corpus/aliases/query.js";
import { NameFinder } from "../../dist/corpus/aliases/reader.js";
import { parseWikitext } from "../../dist/corpus/wikitext/parse.js";
import { Wiki } from "../../dist/corpus/wikitext/wiki.js";
import { xmlDump } from "../../fixtures/formats.js";
import { fileWith } from "../support/corpus.js";
import { DIFFERENT_WORDS, TYPED_FOR } from "../support/spellings.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";
import { fileOf } from "../support/xml-export.js";

for (const [language, source, expected] of [
  ["en", "{{Infobox region|native_name={{lang|nap|Abbrùzzu}}}}", ["Abbrùzzu"]],
  ["en", "{{Infobox|name=A<br>B<ref>x</ref>|leader_name=C}}", ["A", "B"]],
  ["en", "{{Infobox person|name=A}}{{Infobox person|name=Her husband}}", ["A"]],
  [
    "en",
    `{{Infobox|nickname="Big A", B, Jr. (rare)|official_name={{plainlist|\n* C, D\n* E <small>(French)</small>}}}}`,
    ["Big A", "B, Jr.", "C, D", "E"],
  ],
  [
    "en",
    "{{About|'''X'''}}\n[[File:A.png|'''Y''']]\n:'''Z'''\n'''''A''''' or '''[[b|B]]''' is. '''C''' is not.",
    ["A", "B"],
  ],
  [
    "en",
    "'''St. John''' (b. May 1. Then '''Jo''') or Dr. '''J. R. Doe''', aka B. B. '''King''', ran. The '''end'''.",
    ["St. John", "Jo", "J. R. Doe", "King"],
  ],
  ["en", "{{nihongo|'''Aikido'''|合気道}} and ''Britannica'''s <b>book</b>", ["Aikido", "book"]],
  ["en", "'''NASA''' ('''N'''ational '''A'''eronautics)", ["NASA"]],
  ["es", "{{Ficha de taxón|nombre=Lobo}}{{Ficha de persona|nombre=Linneo}}", ["Lobo"]],
  [
    "de",
    "{{Infobox Staat|NAME-AMTSSPRACHE=Polska}}Seit dem 3. Mai heißt es '''Polen'''.",
    ["Polen", "Polska"],
  ],
  ["fr", "{{Infobox Biographie|nom de naissance=Jean|surnom=Molière}}", ["Jean", "Molière"]],
  ["sk", "{{Infobox Osobnosť|Rodné meno=A|Plné meno=B|Krátky miestny názov=C}}", ["A", "B", "C"]],
  ["ja", "{{基礎情報 国|公式国名={{lang|de|Österreich}}（ドイツ語）}}", ["Österreich"]],
  ["ja", "'''東京'''は'''都'''である。'''他'''", ["東京", "都"]],
]) {
  test(`names in ${JSON.stringify(source)}`, () => {
    const finder = new NameFinder(new Wiki({ language, isCaseSensitive: false, namespaces: [] }, language));
    assert.deepEqual(
      finder.find(parseWikitext(source)[0]).map(({ name }) => name),
      expected,
    );
  });
}

const work = scratch();
const query = async (name) => (await wikiResult(["aliases", "query", "--work", work, name])).articles;
let result;
before(async () => {
  const first = [
    {
      title: "Gdańsk",
      text: "{{Infobox city|name=Gdańsk<!--\n== not a heading ==\n-->|altname=Danzig}}'''Gdańsk''' is a city.\n==B==\n'''No'''",
    },
    { title: "Danzig", redirect: "Dantzig" },
    { title: "DANZIG", redirect: "Gdańsk" },
    { title: "BB", redirect: "B.B. King", text: "#REDIRECT[[B.B._King#x]]" },
    { title: "Loop", redirect: "Loop" },
    { title: "Dead end", redirect: "Nowhere" },
    { title: "Talk:City", ns: 1, redirect: "Gdańsk" },
    { title: "Lost" },
  ];
  const second = [
    { title: "Dantzig", redirect: "Gdańsk", text: "#PRESMERUJ [[gdańsk]]" },
    { title: "B.B. King", text: "" },
    { title: "Danzig (band)", text: "'''Danzig''' is a band." },
    { title: "Łódź", text: "No other name." },
    { title: "__proto__", text: `'''"Q" \\ x'''` },
  ];
  result = await wikiResult([
    "aliases",
    "make",
    "--work",
    work,
    fileWith(xmlDump(first)),
    fileWith(xmlDump(second, { firstId: 20 })),
  ]);
});

test("the index lists each article's other names as they are spelled", () => {
  assert.deepEqual(Object.entries(JSON.parse(readFileSync(join(work, "aliases.json"), "utf8"))), [
    ["B.B. King", ["BB"]],
    ["Danzig (band)", ["Danzig"]],
    ["Gdańsk", ["DANZIG", "Dantzig", "Danzig"]],
    ["__proto__", ['"Q" \\ x']],
  ]);
  const { read, written, failures, articles, redirects, other_pages, aliases } = result;
  assert.deepEqual(
    [read, written, failures, articles, redirects, other_pages, aliases],
    [13, 12, 1, 5, 6, 1, 6],
  );
});

test("a query says where each name came from, whatever its case and accents", async () => {
  assert.deepEqual(await query("Danzig"), [
    {
      title: "Gdańsk",
      sources: [
        { name: "Danzig", source: "redirect" },
        { name: "Danzig", source: "infobox", field: "altname" },
        { name: "DANZIG", source: "redirect" },
      ],
    },
    { title: "Danzig (band)", sources: [{ name: "Danzig", source: "bold" }] },
  ]);
  assert.deepEqual(await query("lodz"), [{ title: "Łódź", sources: [{ name: "Łódź", source: "title" }] }]);
  assert.deepEqual(await query("loop"), []);
  assert.deepEqual(await query("-ism"), []);
  assert.equal(
    (await wiki(["aliases", "query", "--work", work, "bb"])).stdout,
    'B.B. King\tredirect "BB" to section "x"\n',
  );
});

test("a name is found as people type it, and signs tell names apart", async () => {
  const others = ["C", "C++", "R", "!!!", "?", "Mole", "Moale", "Now here", "Nowhere"];
  const distinct = [...DIFFERENT_WORDS.flat(), ...others];
  const pages = [...Object.keys(TYPED_FOR), ...distinct].map((title) => ({ title, text: "Text." }));
  const work = scratch();
  await makeAliases({ work, dumps: [fileOf(xmlDump(pages))], reserve: 0 });
  const found = (name) => queryAliases({ work, name }).articles.map(({ title }) => title);
  for (const [name, typings] of Object.entries(TYPED_FOR))
    for (const typed of typings) assert.deepEqual(found(typed), [name], typed);
  for (const name of distinct) assert.deepEqual(found(name), [name]);
  assert.deepEqual(found("R++"), []);
});

test("a query needs a store in a format that it knows", async () => {
  const other = scratch();
  await wikiFails(["aliases", "query", "--work", other, "a"], 2, /First run: wiki aliases make/);
  new Database(join(other, "aliases.sqlite")).exec("PRAGMA user_version = 99").close();
  await wikiFails(["aliases", "query", "--work", other, "a"], 2, /format 99.*Upgrade/);
});

test("an output that cannot be written is refused", async () => {
  await wikiFails(
    ["aliases", "make", "--work", scratch(), fileWith(xmlDump([])), "--out", scratch()],
    2,
    /is a folder/,
  );
  const [other, dump] = [scratch(), fileWith(xmlDump([]))];
  await wikiFails(["aliases", "make", "--work", other, dump, "--out", dump], 2, /is an input/);
  await wikiFails(
    ["aliases", "make", "--work", other, dump, "--out", join(other, "aliases.sqlite")],
    2,
    /own files/,
  );
});

test("a damaged store is made again, also without the staged names", async () => {
  const other = scratch();
  const make = ["aliases", "make", "--work", other, fileWith(xmlDump([{ title: "A", text: "a" }]))];
  await wikiResult(make);
  rmSync(join(other, "aliases-staging"), { recursive: true });
  writeFileSync(join(other, "aliases.sqlite"), "junk ".repeat(999));
  await wikiFails(["aliases", "query", "--work", other, "a"], 2, /is damaged.*wiki aliases make/);
  await wikiResult(make);
  assert.equal((await wikiResult(["aliases", "query", "--work", other, "a"])).articles[0].title, "A");
});
