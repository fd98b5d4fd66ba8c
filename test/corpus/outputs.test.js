import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DuckDBInstance } from "@duckdb/node-api";
import Database from "better-sqlite3";
import { makeGraph } from "../../dist/corpus/graph/make.js";
import { gzip, pageDump, sqlDump, xmlDump } from "../../fixtures/formats.js";
import { fileWith, rowsOf } from "../support/corpus.js";
import { dumpsOf, wikiOf } from "../support/graph.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";

async function parquetRows(path) {
  const connection = await (await DuckDBInstance.create()).connect();
  return (await connection.runAndReadAll("FROM read_parquet(?)", [path])).getRowsJson();
}

test("store get --text follows redirects and prints plain text", async () => {
  const work = scratch();
  const text = `{{Infobox city|name=G}}'''Gdańsk''' is a [[port|harbour]].<ref>x</ref>
== Sights ==
=== Old town ===
* The ''Crane''
{|
|cell
|}
== Gallery ==
[[File:A.jpg|thumb|A]]
== See also ==
* [[Sopot]]`;
  const pages = [
    { title: "Gdańsk", text },
    { title: "Danzig", redirect: "gdańsk#History" },
    { title: "Dantzig", text: "#PATRZ [[Danzig]]\n[[Category:Old]]" },
    { title: "Steps", text: "#Visit [[Danzig]] first" },
    { title: "Loop", redirect: "Loop" },
    { title: "Broken", redirect: "0/0" },
    { title: "Module:Map", ns: 828, text: "return {}" },
  ];
  await wikiResult(["store", "make", "--work", work, fileWith(xmlDump(pages))]);
  const get = (title) => ["store", "get", "--work", work, title, "--text"];
  const prose = "Gdańsk is a harbour.\n\nSights\nOld town\nThe Crane";
  assert.equal((await wiki(get("Gdańsk"))).stdout, `${prose}\n`);
  assert.deepEqual(await wikiResult(get("Dantzig")), {
    ...{ event: "result", title: "Gdańsk", ref: "0/0", namespace: 0 },
    ...{ text: prose, holes: 0, redirected_from: "Dantzig" },
  });
  assert.equal((await wikiResult(get("Steps"))).text, "Visit Danzig first");
  assert.match((await wiki([...get("Gdańsk"), "--lang", "pl"])).stderr, /no word lists for "pl"/);
  await wikiFails(get("Loop"), 2, /form a loop/);
  await wikiFails(get("Broken"), 2, /"Broken" redirects to "0\/0"\. No page/);
  await wikiFails(get("Module:Map"), 2, /is code/);
});

test("tables count the holes of a section, index shows them, and aliases drop a name that has one", async () => {
  const work = scratch();
  const text = `'''Old {{x}} Town''' or '''Burg''' has {{y}} people, "few […] rich".\n== B ==\nNothing is missing from this one.`;
  const dump = fileWith(xmlDump([{ title: "A", text }]));
  for (const args of [
    ["tables", dump, "--format", "ndjson"],
    ["aliases", "make", dump],
    ["store", "make", dump],
    ["index", "make"],
  ])
    await wikiResult([...args, "--work", work]);
  const rows = rowsOf(join(work, "tables"), "wkp_text");
  assert.equal(rows[0].text, 'Old […] Town or Burg has […] people, "few […] rich".');
  assert.deepEqual(
    rows.map((row) => row.holes),
    [2, 0],
  );
  assert.equal((await wikiResult(["store", "get", "--work", work, "A", "--text"])).holes, 2);
  const { hits } = await wikiResult(["index", "query", "--work", work, "people"]);
  assert.match(hits[0].excerpt, /has \[…\] people/);
  assert.deepEqual(JSON.parse(readFileSync(join(work, "aliases.json"), "utf8")), { A: ["Burg"] });
});

test("graph export writes each link, and replaces only its own files", async () => {
  const odd = '=Łódź, "a"';
  const dumps = dumpsOf(wikiOf([["New York", odd], [odd, "B"], "B B"]));
  await makeGraph(dumps);
  const folder = scratch();
  const to = (name) => ["graph", "export", "--work", dumps.work, "--out", join(folder, name)];
  writeFileSync(join(folder, "links.parquet.partial"), "left by a kill");
  for (const name of ["links.csv", "links.csv", "links.parquet", "links.parquet"])
    assert.equal((await wikiResult(to(name))).links, 2);
  assert.deepEqual(readdirSync(folder), ["links.csv", "links.parquet"]);
  assert.deepEqual(readFileSync(join(folder, "links.csv"), "utf8").split("\r\n"), [
    '\ufeff"source_id","source_title","target_id","target_title"',
    `1,"New York",2,"'=Łódź, ""a"""`,
    `2,"'=Łódź, ""a""",3,"B"`,
    "",
  ]);
  assert.deepEqual(await parquetRows(join(folder, "links.parquet")), [
    ["1", "New York", "2", odd],
    ["2", odd, "3", "B"],
  ]);
  writeFileSync(join(folder, "mine.csv"), "a,b\n");
  await wikiFails(to("mine.csv"), 2, /not written by wiki graph export/);
  assert.equal(readFileSync(join(folder, "mine.csv"), "utf8"), "a,b\n");
  await wikiResult([...to("mine.csv"), "--overwrite"]);
  await wikiFails(to("links.txt"), 2, /\.parquet or \.csv/);

  const empty = dumpsOf(wikiOf(["B B"]));
  await makeGraph(empty);
  assert.deepEqual(await parquetRows((await wikiResult(["graph", "export", "--work", empty.work])).out), []);
});

test("tables --page-props gives pages their Wikidata ids, also after the dump was read", async () => {
  const definitions = ["`pp_page` int", "`pp_propname` blob", "`pp_value` blob", "`pp_sortkey` float"];
  const propsOf = (rows, database = "enwiki") =>
    sqlDump("page_props", rows, { definitions }).replace("Database: wiki", `Database: ${database}`);
  const props = propsOf([
    [1, "page_image", "It's.jpg", null],
    [1, "wikibase_item", "Q64", null],
    [3, "wikibase_item", "q42", null],
    [9, "wikibase_item", "Q9", null],
  ]);
  const work = scratch();
  const dump = fileWith(xmlDump([3, 2, 1].map((id) => ({ id, title: `P${id}`, text: "" }))));
  const plain = ["tables", "--work", work, dump, "--format", "ndjson"];
  const given = (content) => [...plain, "--page-props", fileWith(gzip(content), "props.sql.gz")];
  const ids = () => rowsOf(join(work, "tables"), "wkp_page").map((row) => row.wikidata_id);

  await wikiFails(given(pageDump([])), 2, /Give the dump of the table `page_props`/);
  await wikiFails(given(propsOf([], "dewiki")), 2, /dump of dewiki, but the pages are from enwiki/);
  assert.ok(!existsSync(join(work, "tables")));
  await wikiResult(plain);
  await wikiResult([...plain, "--format", "sqlite"]);
  assert.deepEqual(ids(), [null, null, null]);

  const cut = given(props.slice(0, props.indexOf("(3,")));
  await wikiFails(cut, 2, /cut short/);
  await wikiResult(plain);
  await wikiFails(cut, 2, /cut short/);
  const whole = given(props);
  const { stdout } = await wiki([...whole, "--json"]);
  assert.doesNotMatch(stdout, /"stage":"reading"/);
  assert.deepEqual(ids(), ["Q42", null, "Q64"]);
  await wikiResult([...whole, "--format", "sqlite"]);
  const database = new Database(join(work, "tables/tables.sqlite"), { readonly: true });
  assert.deepEqual(database.prepare("SELECT wikidata_id FROM wkp_page").pluck().all(), ids());
  database.close();

  await wikiFails(plain, 2, /began with --page-props/);
  await wikiFails(given(propsOf([])), 2, /has changed/);
  const { stderr } = await wiki([...given(propsOf([])), "--restart"]);
  assert.match(stderr, /gives no page a Wikidata id/);
  assert.deepEqual(ids(), [null, null, null]);
});

test("tables --page-props never gives nulls in silence, and never costs finished tables", async () => {
  const definitions = ["`pp_page` int", "`pp_propname` blob", "`pp_value` blob"];
  const propsOf = (id, name) =>
    fileWith(
      sqlDump("page_props", [[id, "wikibase_item", "Q64"]], { definitions }).replace(/^-- Host.*$/m, ""),
      name,
    );
  const work = scratch();
  const [out, staging] = ["tables", "tables-staging"].map((name) => join(work, name));
  const plain = [
    "tables",
    "--work",
    work,
    fileWith(xmlDump([{ id: 1, title: "A", text: "" }])),
    "--format",
    "ndjson",
  ];
  const given = [...plain, "--page-props", propsOf(1, "props.sql")];
  await wikiFails(
    [...plain, "--page-props", propsOf(1, "dewiki-latest-page_props.sql")],
    2,
    /dump of dewiki/,
  );

  await wikiResult(plain);
  rmSync(staging, { recursive: true });
  await wikiFails(given, 2, /staged rows .* are gone.*--restart/);
  await wikiResult(plain);
  assert.equal(rowsOf(out, "wkp_page").length, 1);

  await wikiResult([...given, "--restart"]);
  assert.equal(rowsOf(out, "wkp_page")[0].wikidata_id, "Q64");
  writeFileSync(join(staging, "page_items.zst"), "");
  await wikiFails([...given, "--out", scratch()], 2, /holds 0 rows of page_items, not 1/);

  const { stderr } = await wiki([...plain, "--page-props", propsOf(2, "props.sql"), "--restart"]);
  assert.match(stderr, /gives no page a Wikidata id/);
});
