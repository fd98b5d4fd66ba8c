import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { makeAliases } from "../../dist/corpus/aliases/make.js";
import { makeGraph } from "../../dist/corpus/graph/make.js";
import { findPaths, listLinks } from "../../dist/corpus/graph/queries.js";
import { getPage } from "../../dist/corpus/store/get.js";
import { makeStore } from "../../dist/corpus/store/make.js";
import { xmlDump } from "../../fixtures/formats.js";
import { unpack } from "../release/play.js";
import { fileWith } from "../support/corpus.js";
import { dumpsOf, wikiOf } from "../support/graph.js";
import { scratch, wiki } from "../support/wiki.js";

const PAGES = [
  { title: "A", text: "a" },
  { title: "B", text: "b" },
];
const DUMP = String(xmlDump(PAGES)).replace("2024-05-06", "2025-03-04");

test("an unknown title in a store or in the aliases gets the dump's date", async () => {
  const cases = {
    "xxwiki-20260101-pages-articles.xml": /The dump is from 2026-01-01, and the page may be newer\./,
    "xxwiki-2026-02-01-p1p9.xml": /The dump is from 2026-02-01/,
    "xxwiki-latest-pages-articles27.xml-p20010101p20101010": /latest change in the dump is from 2025-03-04/,
  };
  for (const [name, message] of Object.entries(cases)) {
    const options = { work: scratch(), dumps: [fileWith(DUMP, name)], reserve: 0 };
    await makeStore(options);
    await makeAliases(options);
    rmSync(options.dumps[0]);
    await assert.rejects(getPage({ work: options.work, name: "New" }), message);
    const { status, stderr } = await wiki(["aliases", "query", "--work", options.work, "New"]);
    assert.equal(status, 0);
    assert.match(stderr, message);
  }
});

test("so does one in a graph, which needs no catalog for its answer", async () => {
  const dated = dumpsOf(wikiOf(["A B"]));
  const page = join(dirname(dated.page), "xxwiki-20260101-page.sql.gz");
  renameSync(dated.page, page);
  await makeGraph({ ...dated, page });
  await assert.rejects(findPaths({ work: dated.work, from: "A", to: "New" }), /The dump is from 2026-01-01/);

  const undated = dumpsOf(wikiOf(["A B"]));
  const sql = String(gunzipSync(readFileSync(undated.page))).replace(/'20\d{12}'/, "'20270203040506'");
  await makeGraph({ ...undated, page: fileWith(sql, "page.sql") });
  const asked = { work: undated.work, title: "New" };
  await assert.rejects(listLinks(asked), /latest change in the dump is from 2027-02-03/);
  rmSync(join(undated.work, "catalog.sqlite"));
  await assert.rejects(listLinks(asked), /No article has the title "New".*may be newer than the dump\.$/);
});

test("in what the first release made, the time of the dump's file is the limit", async () => {
  const work = await unpack("corpus-finished");
  const message = /The dump file was written on 20\d\d-\d\d-\d\d, and the page may be newer/;
  await assert.rejects(getPage({ work, name: "New" }), message);
  await assert.rejects(listLinks({ work, title: "Twon 17" }), /Similar titles: "Town 17"/);
  await assert.rejects(listLinks({ work, title: "New" }), message);
});
