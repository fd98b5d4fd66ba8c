import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Words } from "../../dist/corpus/wikitext/word-lists.js";
import { readWordsFile } from "../../dist/corpus/wikitext/words-file.js";
import { xmlDump } from "../../fixtures/formats.js";
import { fileWith, rowsOf } from "../support/corpus.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";

const POLISH = {
  ancillary_headers: ["Przypisy", "Zobacz_też"],
  disambiguation_templates: ["Ujednoznacznienie"],
  list_titles: ["Lista (c++)"],
  infoboxes: ["* infobox"],
  name_fields: ["nazwa"],
  files: ["Grafika:"],
  image_options: ["mały", "prawo", "skala $1", "tekst=$1"],
};
const wordsFile = (words) => fileWith(JSON.stringify(words), "words.json");
const polishDump = fileWith(
  xmlDump(
    [
      {
        title: "Gdańsk",
        text: "{{Miasto infobox|nazwa=Gduńsk}}[[Grafika:A.xcf|Żuraw|mały|skala 2|tekst=x]]\n==Zobacz też==",
      },
      { title: "Zamek", text: "{{ujednoznacznienie}}" },
      { title: "Lista (C++) słów", text: "" },
    ],
    { language: "pl" },
  ),
);

async function columnsOf(dump, ...flags) {
  const work = scratch();
  const { status, stderr } = await wiki(["tables", "--work", work, dump, "--format", "ndjson", ...flags]);
  assert.equal(status, 0, stderr);
  return { stderr, column: (table, name) => rowsOf(join(work, "tables"), table).map((row) => row[name]) };
}

test("a language without lists gets a warning, and --words gives it lists", async () => {
  const without = await columnsOf(polishDump);
  assert.match(without.stderr, /no word lists for "pl".*--words FILE/);
  assert.deepEqual(without.column("wkp_page", "page_type"), ["ARTICLE", "ARTICLE", "ARTICLE"]);
  const { stderr, column } = await columnsOf(polishDump, "--words", wordsFile(POLISH));
  assert.doesNotMatch(stderr, /word lists/);
  assert.deepEqual(column("wkp_page", "page_type"), ["ARTICLE", "DISAMBIGUATION", "LIST"]);
  assert.deepEqual(column("wkp_header", "is_ancillary"), [false, true, false, false]);
  assert.deepEqual(column("wkp_wiki_link", "link_text"), ["Żuraw"]);
});

test("--words gives a language the rules of its templates", async () => {
  const text = "Żył ({{data|4|3|1950}}, {{W języku|de|Danzig}}) {{formatnum:1234.5}} dni w {{wiek|12}}.";
  const dump = fileWith(xmlDump([{ title: "A", text }], { language: "pl" }));
  const prose = {
    patterns: { "data, data dzienna": "{date:1,2,3}", w_języku: "{language:1} {2}", wiek: "{roman:1} w" },
    months: "I II III IV V VI VII VIII IX X XI XII".split(" "),
    group_mark: " ",
    decimal_mark: ",",
    languages: { de: "niem." },
  };
  const { column } = await columnsOf(dump, "--words", wordsFile({ prose }));
  assert.deepEqual(column("wkp_text", "text"), ["Żył (4 III 1950, niem. Danzig) 1 234,5 dni w XII w."]);
});

test("a rule of --words comes before a built-in one, even if its name is open", async () => {
  const text = "A name that is long enough, {{lang-zh|京}}.";
  const words = wordsFile({ prose: { patterns: { "lang-{code}": "{0}={1}" } } });
  const { column } = await columnsOf(fileWith(xmlDump([{ title: "A", text }])), "--words", words);
  assert.deepEqual(column("wkp_text", "text"), ["A name that is long enough, zh=京."]);
});

test("a command goes on only with the words that it began with, wherever their file lies", async () => {
  const work = scratch();
  const file = wordsFile(POLISH);
  const make = ["aliases", "make", "--work", work, polishDump];
  assert.equal((await wikiResult([...make, "--words", file])).aliases, 1);
  await wikiFails(make, 2, /began with --words .*words.json.*--restart/);
  writeFileSync(file, JSON.stringify({ ...POLISH, name_fields: [] }));
  await wikiFails([...make, "--words", file], 2, /began with different words.*--restart/);
  const moved = wordsFile({ ...POLISH, ancillary_headers: ["zobacz też", "przypisy"] });
  assert.equal((await wikiResult([...make, "--words", moved])).aliases, 1);
  assert.equal((await wikiResult([...make, "--words", file, "--restart"])).aliases, 0);

  await wikiResult(["store", "make", "--work", work, polishDump]);
  await wikiResult(["index", "make", "--work", work]);
  await wikiFails(["index", "make", "--work", work, "--words", file], 2, /without --words.*--restart/);
});

test("a wrong file is refused with its key", () => {
  for (const [words, message] of [
    [{ infobox: [] }, /words.json: the key "infobox" is unknown. The keys are ancillary_headers/],
    [{ files: "Plik" }, /key "files": expected a list of words/],
    [{ files: ["Plik", 6] }, /key "files.1": expected a word/],
    [{ infoboxes: [" *"] }, /key "infoboxes.0": the word is empty/],
    [{ files: ["a".repeat(256)] }, /at most 255 characters/],
    [[], /expected an object of lists/],
    [{ prose: { month: [] } }, /key "prose": the key "month" is unknown. The keys are patterns/],
    [{ prose: { months: ["I"] } }, /key "prose.months": expected twelve months/],
    [{ prose: { patterns: { a: "<{1}" } } }, /key "prose.patterns.a": a < has no >/],
    [{ prose: { patterns: { a: "{1} > 2" } } }, /a > has no </],
    [{ prose: { patterns: { a: "{{1}}" } } }, /braces must hold a parameter/],
    [{ prose: { patterns: { a: "{year:1}" } } }, /no function "year"; use one of joined/],
    [{ prose: { patterns: { "a{year}": "{0}" } } }, /must be among \{code\}/],
    [{ prose: { patterns: { ["{number}".repeat(20)]: "{0}" } } }, /at most 2 placeholders/],
    [{ prose: { patterns: { ["a{code},".repeat(201)]: "{0}" } } }, /at most 200 placeholders in all/],
    [{ prose: { patterns: { a: "\u0001" } } }, /a control character/],
  ]) {
    assert.throws(() => readWordsFile(wordsFile(words)), message);
  }
});

test("an image's options are those of its wiki's language", () => {
  for (const [language, options, captions] of [
    ["en", "thumb|text-top|x30px|20x30 px|upright 1.5|upright=.5|link=|page 2", "Left|E=mc2|rechts|page one"],
    ["de", "mini|ohne|hochkant_1.2|alternativtext=Ein Haus|thumb", "Mitte|gauche|1999"],
    ["fr", "vignette|sans_cadre|redresse=2|lien=Paris", "Base"],
    ["es", "miniaturadeimagen|dcha|enlace=", "Centro"],
    ["it", "min|sinistra|verticale=0.8", "Veduta"],
    ["ru", "мини|справа|200пкс|альт=Дом", "Вид"],
    ["el", "μικρογραφία|δεξιά|250εσ|εναλλ.=α", "Θέα"],
    ["sk", "náhľad|stred|100bod", "Hrad"],
    ["ja", "サムネイル|なし|200ピクセル|代替文=家", "東京"],
    ["bar", "mini|rechts|beliebig=1", "Minga"],
  ]) {
    const words = new Words(language);
    const parts = `${options}|${captions}`.split("|");
    assert.equal(parts.filter((part) => words.isImageOption(part)).join("|"), options, language);
  }
});

test("a Russian caption, and Italian disambiguation pages", async () => {
  const russian = xmlDump([{ title: "А", text: "[[Файл:A.jpg|Вид|мини|справа]]" }], { language: "ru" });
  assert.deepEqual((await columnsOf(fileWith(russian))).column("wkp_wiki_link", "link_text"), ["Вид"]);
  const pages = [
    { title: "Mercurio", text: "{{Disambigua}}" },
    { title: "Roma (disambigua)", text: "" },
    { title: "Roma", text: "{{nota disambigua}}" },
  ];
  const { column } = await columnsOf(fileWith(xmlDump(pages, { language: "it" })));
  assert.deepEqual(column("wkp_page", "page_type"), ["DISAMBIGUATION", "DISAMBIGUATION", "ARTICLE"]);
});
