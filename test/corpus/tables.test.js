import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statfsSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";
import Database from "better-sqlite3";
import { TABLE_NAMES, TABLES } from "../../dist/corpus/tables/schema.js";
import { xmlDump } from "../../fixtures/formats.js";
import { fileWith, queryCatalog, rowsOf } from "../support/corpus.js";
import { scratch, wikiFails, wikiResult } from "../support/wiki.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CARS = `{{Infobox film|name=Cars|starring={{ubl|[[Owen Wilson]]|2=B}} <!-- more -->}}
'''Cars''' is one of the [[film]]s by [[Pixar_Studios#History|Pixar]] 🚗.<ref>{{cite web|url=https://WWW.a.org/p?x=1#top}}</ref>
[[File:Car.jpg|thumb|A [[Loop A|red]] car|200px]]
== Plot ==
{{Copy edit}}Short.
=== Empty ===
== See also ==
* [https://en.wikipedia.org/wiki/Pixar#Films same wiki], [//b.org/ other], [[#Plot]]
{|
|+ Cast
| <math>{{x}}</math> "a"
|}
{|
|
|}
[[Category:Films]] [[de:Cars]]`;
const FIRST_PART = [
  { title: "Cars (film)", text: CARS },
  { title: "Pixar Studios", redirect: "Pixar Inc" },
  { title: "Loop A", redirect: "Loop B" },
  { title: "Loop B", redirect: "Loop A" },
  { title: "Lost" },
];
const SECOND_PART = [
  { title: "Pixar Inc", redirect: "Pixar" },
  { title: "Pixar", text: "" },
  { title: "Dead end", redirect: "Nowhere" },
  { title: "List of films", text: "[[Dead end]]" },
  { title: "Mercury", text: "{{disambiguation}}" },
  { title: "Category:Films", ns: 14, text: "" },
  { title: "Module:Map", ns: 828, model: "Scribunto", text: "local a = {{b}} -- [[c]] is not a link here" },
];

// The name holds what a glob or an SQL string would trip over.
const work = join(scratch(), "it's [a] *=work");
const out = join(work, "tables");
const dumps = [fileWith(xmlDump(FIRST_PART)), fileWith(xmlDump(SECOND_PART, { firstId: 11 }))];
const run = (...flags) => wikiResult(["tables", "--work", work, ...dumps, ...flags]);
const columns = (table, ...names) => rowsOf(out, table).map((row) => names.map((name) => row[name]));
let result;
before(async () => {
  result = await run("--format", "ndjson");
});

test("every page is written or a failure row", () => {
  assert.deepEqual([result.read, result.written, result.failures], [12, 11, 1]);
  assert.deepEqual(queryCatalog(work, "SELECT key, reason FROM failures"), [
    { key: "Lost", reason: "no_revision" },
  ]);
  for (const table of TABLE_NAMES) assert.equal(rowsOf(out, table).length, result.rows[table]);
});

test("wkp_page", () => {
  assert.deepEqual(rowsOf(out, "wkp_page")[0], {
    ...{
      id: 1,
      title: "Cars (film)",
      entity: "Cars",
      sense: "film",
      name_space_num: 0,
      name_space_text: "",
      page_type: "ARTICLE",
    },
    ...{ revision_id: 1001, revision_date: "2024-05-06T07:08:09Z" },
    ...{ text_length: 36, wiki_link_count: 9, template_count: 4, cleanup_template_count: 1 },
    wikidata_id: null,
  });
  assert.deepEqual(columns("wkp_page", "entity", "name_space_text", "page_type", "template_count").slice(1), [
    ["Pixar", "", "ARTICLE", 0],
    ["List of films", "", "LIST", 0],
    ["Mercury", "", "DISAMBIGUATION", 1],
    ["Films", "Category", "CATEGORY", 0],
    ["Map", "Module", "MODULE", 0],
  ]);
});

test("wkp_redirect follows chains across parts, and keeps those that lead nowhere", () => {
  assert.deepEqual(columns("wkp_redirect", "redirect_page_id", "redirect_title", "target_page_id"), [
    [2, "Pixar Studios", 12],
    [3, "Loop A", null],
    [4, "Loop B", null],
    [11, "Pixar Inc", 12],
    [13, "Dead end", null],
  ]);
});

test("wkp_header and wkp_text", () => {
  const names = [
    "header_id",
    "title",
    "header_level",
    "is_ancillary",
    "text_length",
    "wiki_link_count",
    "cleanup_template_count",
  ];
  assert.deepEqual(columns("wkp_header", ...names).slice(0, 4), [
    [0, "", 1, false, 36, 5, 0],
    [1, "Plot", 2, false, 0, 0, 1],
    [2, "Empty", 3, false, 0, 0, 0],
    [3, "See also", 2, true, 0, 4, 0],
  ]);
  assert.deepEqual(columns("wkp_text", "parent_revision_id", "parent_header_id", "text"), [
    [1001, 0, "Cars is one of the films by Pixar 🚗."],
  ]);
});

test("wkp_wiki_link and wkp_external_link", () => {
  const names = [
    "destination",
    "destination_page_id",
    "wiki_name_space",
    "link_text",
    "page_bookmark",
    "page_exists",
  ];
  assert.deepEqual(columns("wkp_wiki_link", ...names), [
    ["Owen Wilson", null, "", "Owen Wilson", null, false],
    ["Film", null, "", "films", null, false],
    ["Pixar", 12, "", "Pixar", "History", true],
    ["File:Car.jpg", null, "File", "A red car", null, false],
    ["Loop A", null, "", "red", null, false],
    ["Pixar", 12, "", "same wiki", "Films", true],
    ["Cars (film)", 1, "", "#Plot", "Plot", true],
    ["Category:Films", 16, "Category", null, null, true],
    ["de:Cars", null, null, null, null, false],
    ["Nowhere", null, "", "Dead end", null, false],
  ]);
  assert.deepEqual(columns("wkp_external_link", "destination", "link_text", "domain", "page_bookmark"), [
    ["https://WWW.a.org/p?x=1", null, "www.a.org", "top"],
    ["//b.org/", "other", "b.org", null],
  ]);
});

test("templates, tags and tables, with ids in the order of the source", () => {
  assert.deepEqual(columns("wkp_template", "element_id", "template_type", "is_info_box").slice(0, 4), [
    [1, "Infobox film", true],
    [2, "ubl", false],
    [7, "cite web", false],
    [11, "Copy edit", false],
  ]);
  assert.deepEqual(columns("wkp_template_param", "element_id", "param_name", "param_value").slice(0, 4), [
    [1, "name", "Cars"],
    [1, "starring", "{{ubl|[[Owen Wilson]]|2=B}}"],
    [2, "*POS_1", "[[Owen Wilson]]"],
    [2, "2", "B"],
  ]);
  assert.deepEqual(columns("wkp_tag", "element_id", "tag", "tag_value"), [
    [6, "ref", "{{cite web|url=https://WWW.a.org/p?x=1#top}}"],
    [17, "math", "{{x}}"],
  ]);
  assert.deepEqual(columns("wkp_table", "parent_header_id", "tableHtmlType", "caption", "html"), [
    [3, "UL", null, "<ul><li>same wiki, other, #Plot</li></ul>"],
    [3, "TABLE", "Cast", '<table><caption>Cast</caption><tr><td>x "a"</td></tr></table>'],
  ]);
});

test("SQLite holds the same rows", async () => {
  await run("--format", "sqlite");
  const database = new Database(join(out, "tables.sqlite"), { readonly: true });
  const withoutBooleans = (rows) =>
    JSON.parse(JSON.stringify(rows), (_, value) => (typeof value === "boolean" ? Number(value) : value));
  for (const table of TABLE_NAMES)
    assert.deepEqual(database.prepare(`SELECT * FROM ${table}`).all(), withoutBooleans(rowsOf(out, table)));
  database.close();
});

test("Parquet has the types of the data dictionary, whose example queries run", async () => {
  const folder = scratch();
  await run("--out", join(folder, "tables"));
  const connection = await (
    await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" })
  ).connect();
  const query = async (sql) =>
    (await connection.runAndReadAll(sql.replaceAll("'work/", `'${folder}/`))).getRowsJson();
  const dictionary = readFileSync(join(ROOT, "docs/data-dictionary.md"), "utf8");
  const sections = dictionary.split("\n## ");
  const sectionOf = (name) => sections.find((section) => section.startsWith(`${name}\n`));
  for (const table of TABLE_NAMES) {
    const described = await query(`DESCRIBE FROM 'work/tables/${table}.parquet'`);
    const types = described.map(([name, type]) => [
      name,
      type.replace("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ"),
    ]);
    assert.deepEqual(types, Object.entries(TABLES[table]));
    for (const [name, type] of types)
      assert.ok((sectionOf(table) + sectionOf("Shared columns")).includes(`| \`${name}\` | ${type} |`), name);
  }
  const examples = [...dictionary.matchAll(/```sql\n(.*?)```/gs)].map(([, sql]) => sql);
  const answers = [];
  for (const sql of examples) answers.push(await query(sql));
  assert.deepEqual(answers, [
    [["Pixar", "1"]],
    [["Cars (film)", "{{ubl|[[Owen Wilson]]|2=B}}"]],
    [["Cars (film)", "Cars is one of the films by Pixar 🚗."]],
  ]);
});

test("a finished call rewrites only a file that is gone, and refuses other dumps or word lists", async () => {
  const written = () => statSync(join(out, "wkp_page.ndjson")).mtimeMs;
  const [time, links] = [written(), rowsOf(out, "wkp_wiki_link")];
  rmSync(join(out, "wkp_wiki_link.ndjson"));
  assert.deepEqual(await run("--format", "ndjson"), result);
  assert.deepEqual([written(), rowsOf(out, "wkp_wiki_link")], [time, links]);
  await wikiFails(["tables", "--work", work, dumps[0]], 2, /dumps have changed.*--restart/);
  await wikiFails(["tables", "--work", work, ...dumps, "--lang", "de"], 2, /word lists of "en".*--restart/);
});

async function tablesOf(xml, ...flags) {
  const work = scratch();
  const result = await wikiResult(["tables", "--work", work, fileWith(xml), "--format", "ndjson", ...flags]);
  return {
    work,
    result,
    column: (table, name) => rowsOf(join(work, "tables"), table).map((row) => row[name]),
  };
}

test("the dump's language picks the word lists, and --lang overrides it", async () => {
  const xml = xmlDump([{ title: "A", text: "==Weblinks==\n==References==" }], { language: "de" });
  assert.deepEqual((await tablesOf(xml)).column("wkp_header", "is_ancillary"), [false, true, false]);
  assert.deepEqual((await tablesOf(xml, "--lang", "en")).column("wkp_header", "is_ancillary"), [
    false,
    false,
    true,
  ]);
});

test("a case-sensitive wiki in an old schema, with odd characters and values", async () => {
  const old = (id, title, text, time = "2004-01-01T00:00:00Z") =>
    `<page><title>${title}</title><id>${id}</id><revision><id>5000000000</id><timestamp>${time}</timestamp><text>${text}</text></revision></page>`;
  const pages = [
    old(1, "cat", '[[Cat]] [[cat]] {{a|"\\N\t&#31;&#26;\nb|}}'),
    old(2, "Cat", "#redirect [[cat]]"),
    old(3, "Talk:cat", "", "never"),
  ];
  const { column } = await tablesOf(xmlDump(pages, { rule: "case-sensitive" }));
  assert.deepEqual(column("wkp_wiki_link", "destination_page_id"), [1, 1]);
  assert.deepEqual(column("wkp_template_param", "param_value"), ['"\\N\t  \nb', ""]);
  assert.deepEqual(column("wkp_page", "name_space_num"), [0, 1]);
  assert.deepEqual(column("wkp_page", "revision_id"), [5e9, 5e9]);
  assert.deepEqual(column("wkp_page", "revision_date"), ["2004-01-01T00:00:00Z", null]);
});

test("a page past a limit is a failure row and leaves no rows behind", async () => {
  const nested = `[[a]]${"{{a|".repeat(60)}${"x".repeat(2 ** 20)}${"}}".repeat(60)}`;
  const pages = [nested, "y".repeat(9 * 2 ** 20), "[[b]]"].map((text, index) => ({
    title: `P${index}`,
    text,
  }));
  const { work, result, column } = await tablesOf(xmlDump(pages));
  assert.deepEqual([result.read, result.written, result.failures], [3, 1, 2]);
  assert.deepEqual(queryCatalog(work, "SELECT DISTINCT reason FROM failures"), [{ reason: "too_long" }]);
  assert.deepEqual(column("wkp_wiki_link", "destination"), ["B"]);
});

test("an empty dump gives empty tables", async () => {
  assert.deepEqual((await tablesOf(xmlDump([]))).column("wkp_wiki_link", "destination"), []);
});

test("wrong input is refused", async () => {
  const fails = (args, message) => wikiFails(["tables", "--work", scratch(), ...args], 2, message);
  await fails([fileWith(xmlDump(FIRST_PART).replace("</mediawiki>", ""))], /<\/mediawiki>/);
  await fails([dumps[0], fileWith(xmlDump([], { language: "de" }))], /enwiki.*dewiki/);
  await fails([dumps[0], "--out", dumps[1]], /there is a file where a folder is needed/);
});

test("tables of another job are replaced only with --overwrite, and a job's own after a restart", async () => {
  const [first, second, shared] = [scratch(), scratch(), scratch()];
  const call = (job, dump, ...flags) => [
    "tables",
    "--work",
    job,
    dump,
    "--out",
    shared,
    "--format",
    "sqlite",
    ...flags,
  ];
  const bytes = () => readFileSync(join(shared, "tables.sqlite"));
  await wikiResult(call(first, dumps[0]));
  const before = bytes();
  await wikiFails(call(second, dumps[1]), 2, /tables\.sqlite was not written by this job.*--overwrite/);
  assert.deepEqual(bytes(), before);
  await wikiResult(call(first, dumps[1], "--restart"));
  assert.notDeepEqual(bytes(), before);
  await wikiResult(call(second, dumps[0], "--overwrite"));
  assert.deepEqual(bytes(), before);
});

test("parts that overlap are refused, since their common pages would count twice", async () => {
  const whole = fileWith(xmlDump([...FIRST_PART, ...SECOND_PART]));
  await wikiFails(
    ["tables", "--work", scratch(), whole, dumps[0]],
    2,
    /appears twice, so the parts .* overlap/,
  );
});

test("staged rows that were lost are noticed", async () => {
  const [work, dump] = [scratch(), dumps[0]];
  await wikiResult(["tables", "--work", work, dump]);
  truncateSync(join(work, "tables-staging/wkp_tag.zst"));
  await wikiFails(["tables", "--work", work, dump, "--format", "ndjson"], 2, /--restart/);
  rmSync(join(work, "tables-staging"), { recursive: true });
  await wikiFails(["tables", "--work", work, dump, "--format", "ndjson"], 2, /--restart/);
  assert.equal(
    (await wikiResult(["tables", "--work", work, dump, "--format", "ndjson", "--restart"])).rows.wkp_tag,
    2,
  );
});

test("without DuckDB, tables says what to install and aliases works", () => {
  const copy = scratch();
  for (const name of ["bin", "dist", "package.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"))).dependencies)) {
    mkdirSync(dirname(join(copy, "node_modules", name)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), join(copy, "node_modules", name));
  }
  const call = (...args) =>
    spawnSync(process.execPath, [
      join(copy, "bin/wiki.js"),
      ...args,
      "--work",
      scratch(),
      "--reserve",
      "0",
      dumps[0],
    ]);
  const { status, stderr } = call("tables");
  assert.equal(status, 2);
  assert.match(String(stderr), /needs the optional package @duckdb\/node-api.*npm install/);
  assert.equal(call("aliases", "make").status, 0);
});

test("a dump whose tables would not fit on the disk is refused before it is read", async () => {
  const work = join(scratch(), "work");
  const { bavail, bsize } = statfsSync(scratch());
  // The file is sparse: only its size is that of the free space.
  const dump = fileWith(xmlDump([{ title: "A", text: "a" }]));
  truncateSync(dump, bavail * bsize);
  const message = /need about .* of staged rows, .* for joining and .* of output.*--reserve 0/;
  await wikiFails(["tables", "--work", work, dump, "--reserve", "1MB"], 75, message);
  assert.ok(!existsSync(work));
});

test("a redirect leads to the end of its chain, and to no page if that is a circle or absent", async () => {
  const hops = Array.from({ length: 40 }, (_, n) => [`Hop ${n}`, n === 39 ? "End" : `Hop ${n + 1}`]);
  const lost = ["Tail>A", "A>B", "B>C", "C>A", "Self>Self", "Far>Near", "Near>Gone"];
  const redirects = [...hops, ...lost.map((pair) => pair.split(">"))];
  const pages = redirects.map(([title, redirect]) => ({ title, redirect }));
  const end = { title: "End", text: "[[Hop 0]] [[Hop 39]] [[Tail]] [[Self]] [[Far]]" };
  const { column } = await tablesOf(xmlDump([end, ...pages]));
  assert.deepEqual(column("wkp_redirect", "target_page_id"), [...hops.map(() => 1), ...lost.map(() => null)]);
  assert.deepEqual(column("wkp_wiki_link", "destination"), ["End", "End", "Tail", "Self", "Gone"]);
});
