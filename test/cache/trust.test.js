import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AnswerStore } from "../../dist/cache/answer-store.js";
import { Cache } from "../../dist/cache/cache.js";
import { Network } from "../../dist/work/network.js";
import { VALDORIA } from "../../fixtures/stand-in/region.js";
import { world } from "../fetch/support.js";
import { scratch } from "../support/wiki.js";
import { filesIn, pageOf, place, wikimedia } from "./support.js";

const API = new URL("https://www.wikidata.org/w/api.php");
const labelOf = ({ facts }) => facts["entity Q1"].entity.labels.en.value;

test("when the newest revision of an article or an item is deleted, the one before takes its place", async (t) => {
  const web = await wikimedia(t, 1);
  const outputAt = async (revision, options) => {
    web.world.items[0] = place(1, { revision, labels: { en: `Label ${revision}` } });
    web.world.wikipedia.en[0] = pageOf(1, { revision, lead: `<p>Text ${revision}</p>` });
    const job = web.newJob();
    const requests = await web.run(job, { mainPhotos: false, ...options });
    return { requests, ...(await job.output()) };
  };
  await outputAt(60);
  const [checked, next] = [await outputAt(50, { maxAge: 0 }), await outputAt(50)];
  for (const output of [checked, next]) {
    assert.match(output.facts["article en:Place 1"].lead_html, /Text 50/);
    assert.equal(labelOf(output), "Label 50");
  }
  assert.deepEqual(next.requests, {});
});

test("what one gateway has answered serves no job that goes through another", async (t) => {
  const [first, second] = [await wikimedia(t, 1), await wikimedia(t, 1)];
  first.world.items[0] = place(1, { labels: { en: "Invented" } });
  const fresh = await first.run(first.newJob());
  const job = second.newJob();
  assert.deepEqual(await second.run(job, { cache: first.cache }), fresh);
  assert.equal(labelOf(await job.output()), "Place 1");
  assert.deepEqual(await first.run(first.newJob()), {});
});

test("what a gateway has answered serves no job without one", () => {
  const cache = new Cache(scratch());
  const job = { signal: new AbortController().signal, report: { warn: assert.fail }, spareBytes: () => 1e6 };
  const storeVia = (via) => {
    const network = new Network(job, { via, waitScale: 1 }, cache);
    network.close();
    return network.answersOf(API);
  };
  const gateway = new URL("http://127.0.0.1:1");
  storeVia(gateway).put("item", "Q1", { value: "invented", checkedAt: 1 });
  assert.equal(storeVia(undefined).get("item", "Q1"), undefined);
  assert.equal(storeVia(gateway).get("item", "Q1").value, "invented");
});

test("an answer of format 1, whose route is unknown, serves only where its version is confirmed", () => {
  const cache = new Cache(scratch());
  const store = new AnswerStore(cache, API, { warn: assert.fail });
  const kinds = ["item", "lead", "picture", "title", "commons", "withdrawn"];
  const written = new Cache(scratch());
  for (const kind of kinds)
    new AnswerStore(written, API, { warn: assert.fail }).put(kind, "key", {
      value: 1,
      checkedAt: Date.now(),
    });
  cpSync(join(written.folder, "answers-v2"), join(cache.folder, "answers-v1"), { recursive: true });
  const found = kinds.filter((kind) => store.get(kind, "key"));
  assert.deepEqual(found, ["item", "lead", "picture"]);
  for (const kind of found) assert.ok(store.get(kind, "key").checkedAt < 0, "it is old under any --max-age");
  assert.ok(store.has("withdrawn", "key"));
});

test("a download from one gateway is not taken for another's file of that name", async (t) => {
  const [first, second] = [await world(t), await world(t)];
  const dumps = ["--dumps", scratch()];
  for (const [w, bytes] of [
    [first, "invented"],
    [second, "genuine!"],
  ]) {
    w.hosts.geofabrik.publish(VALDORIA, "261229", bytes);
    await w.result([...w.fetch, ...dumps]);
  }
  const contents = [first, second].map((w) => readFileSync(w.inputs().osm.path, "utf8"));
  assert.deepEqual(contents, ["invented", "genuine!"]);
});

test("a wiki's text that one gateway listed in a shared folder is listed again for another", async (t) => {
  const [first, second] = [await world(t), await world(t)];
  const fetch = ["fetch", "--wiki", "xxwiki", "--dumps", scratch()];
  const textFrom = async (w) => readFileSync((await w.result(fetch)).text[0].path, "utf8");
  const tables = { page: "1", redirect: "2", pagelinks: "3", page_props: "properties", linktarget: "4" };
  for (const w of [first, second]) {
    w.hosts.dumps.publishContent("xxwiki", "2026-11-01", { p1p9: Buffer.from(w.origin) });
    w.hosts.dumps.publishTables("xxwiki", "20261201", tables);
    assert.equal(await textFrom(w), w.origin);
  }

  // Version 1 of the record names no route, and holds while the host has its files.
  const record = join(fetch.at(-1), ".downloads/xxwiki.listed");
  const { route: _, ...listed } = JSON.parse(readFileSync(record, "utf8"));
  const textAfterVersion1 = (w) => {
    writeFileSync(record, JSON.stringify({ ...listed, version: 1 }));
    return textFrom(w);
  };
  second.hosts.dumps.publishContent("xxwiki", "2026-12-01", { p1p9: Buffer.from("newer") });
  assert.equal(await textAfterVersion1(second), second.origin);
  first.hosts.dumps.publishTables("xxwiki", "20261201", { ...tables, page: "another" });
  assert.equal(await textAfterVersion1(first), first.origin);
});

test("answers leave the reserve of the cache's disk alone", () => {
  const cache = new Cache(scratch());
  const warnings = [];
  const report = { warn: (text) => warnings.push(text) };
  const job = { signal: new AbortController().signal, report, spareBytes: () => 10 };
  const network = new Network(job, { waitScale: 1 }, cache);
  network.close();
  network.answersOf(API).put("item", "Q1", { value: 1, checkedAt: 1 });
  assert.deepEqual(filesIn(cache.folder), []);
  assert.match(warnings[0], /Cannot write to the cache .*reserve/);
});
