import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { bzip2, xmlDump } from "../../fixtures/formats.js";
import { dumpsOf, wikiOf } from "../support/graph.js";
import { scratch } from "../support/wiki.js";
import { world } from "./support.js";

test("--wiki gets a wiki's text and link tables, and the commands that it names work", async (t) => {
  const w = await world(t);
  const { dumps } = w.hosts;
  const part = (title, firstId) => bzip2(xmlDump([{ title, text: `About ${title}.` }], { firstId }));
  const parts = { p10p19: part("B", 10), p2p9: part("A", 2) };
  dumps.publishContent("xxwiki", "2026-11-01", parts);
  dumps.publishContent("xxwiki", "2026-12-01", parts, { isFinished: false });
  const { work: _, reserve: __, ...paths } = dumpsOf(wikiOf(["A B"]));
  const tables = Object.entries(paths).map(([table, path]) => [table, readFileSync(path)]);
  dumps.publishTables("xxwiki", "20261201", { ...Object.fromEntries(tables), page_props: "properties" });
  const work = scratch();
  const fetch = ["fetch", "--wiki", "xxwiki", "--dumps", w.dumps, "--work", work];

  const { downloads } = await w.result([...fetch, "--dry-run"]);
  assert.equal(existsSync(w.dumps), false);
  assert.equal(downloads.length, 7);
  assert.deepEqual(
    [downloads[0].name, downloads[0].bytes],
    ["xxwiki-2026-11-01-p2p9.xml.bz2", parts.p2p9.length],
  );
  const { next } = await w.result(fetch);
  for (const command of next) await w.result(command.split(" ").slice(1));
  assert.equal((await w.wiki(["store", "get", "--work", work, "B"])).stdout, "About B.");

  dumps.publishContent("xxwiki", "2026-12-01", parts);
  w.log.length = 0;
  assert.deepEqual((await w.result(fetch)).next, next);
  assert.deepEqual(w.log, []);
  assert.match((await w.result([...fetch, "--restart"])).text[0].path, /2026-12-01/);
  await w.fails([...fetch, "--wiki", "yywiki"], 2, /Check the wiki's name/);
});
