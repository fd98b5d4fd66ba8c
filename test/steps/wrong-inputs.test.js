import assert from "node:assert/strict";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { article, gzip, item, pageDump, snapshot, wikidataDump } from "../../fixtures/formats.js";
import { WITH_ACCOUNT, world } from "../fetch/support.js";
import { Job, sha256 } from "../support/job.js";
import { scratch, wikiFails } from "../support/wiki.js";

const TOWER = item({ id: "Q1", sitelinks: { enwiki: "Tower" } });
const PAGE = article({ title: "Tower", pageid: 1, qid: "Q1" });
const OTHER_EXTRACT = "n1 v1 Twikidata=Q101 x8 y46\n";
const NOT_STATED = /key "[\w.]+": .* does not have the SHA-256 that is stated/;

for (const first of ["fetch", "run"]) {
  test(`an extract that is replaced after ${first} is refused, and fetch --restart brings it back`, async (t) => {
    const w = await world(t);
    await w.result([first, ...w.fetch.slice(1)]);
    const { path, sha256: digest } = w.inputs().osm;
    writeFileSync(join(w.work, path), OTHER_EXTRACT);
    const run = ["run", "--work", w.work];
    for (const flags of [[], ["--region", "valdoria"], ["--restart"]])
      await w.fails([...run, ...flags], 2, NOT_STATED);
    assert.notEqual((await w.result(["status", "--work", w.work])).next.command, null);
    await w.result([...w.fetch, "--restart"]);
    assert.equal(sha256(readFileSync(join(w.work, path))), digest);
    await w.result(run);
    assert.match(readFileSync(join(w.work, "subjects.ndjson"), "utf8"), /Q102/);
  });
}

test("a dump with a stated digest may be touched, but not changed, even where its ends stay", async () => {
  const padding = (id) => item({ id, labels: { en: "x".repeat(300_000) } });
  const dumpWith = (en) =>
    gzip(wikidataDump([padding("Q2"), item({ id: "Q1", labels: { en } }), padding("Q3")]), { level: 0 });
  const dump = dumpWith("first");
  const job = new Job({ tags: ["Q1"], wikidata: dump });
  const state = (bytes) => job.setInputs({ wikidata: { path: "wikidata.dump", sha256: sha256(bytes) } });
  state(dump);
  await job.run("import");
  utimesSync(job.path("wikidata.dump"), 1, 1);
  await job.run("import");

  job.write("wikidata.dump", Buffer.from(dump.toString("latin1").replace("first", "other"), "latin1"));
  await job.fails("import", 2, NOT_STATED);
  job.write("wikidata.dump", dumpWith("another"));
  await job.fails("import", 2, NOT_STATED, ["--restart"]);
  state(dumpWith("another"));
  await job.fails("import", 2, /"wikidata" has changed/);
  assert.equal((await job.finish(["--restart"])).facts["entity Q1"].entity.labels.en.value, "another");
});

test("what was read from a file that only claimed a digest does not hold for the true one", async () => {
  const job = new Job({ tags: ["Q1"], items: [TOWER], wikipedia: { en: [{ ...PAGE, name: "Other" }] } });
  const whole = snapshot([PAGE]);
  job.setInputs({ wikipedia: { en: { path: "en.dump", sha256: sha256(whole) } } });
  await job.finish();
  job.write("en.dump", whole);
  await job.fails("run", 2, /"wikipedia.en" has changed/);
  assert.equal((await job.finish(["--restart"])).facts["article en:Tower"].status, "present");
});

test("a Wikidata dump without an item is refused, and may be replaced", async () => {
  for (const text of ["\n", "[\n]\n", '[\n{"type":"property","id":"P1"}\n]\n']) {
    const job = new Job({ tags: ["Q1"], wikidata: gzip(text) });
    const cache = ["--cache", scratch()];
    await wikiFails(["prepare", "--inputs", job.path("inputs.json"), ...cache], 2, /has no item/);
    await job.fails("run", 2, /wikidata\.dump has no item/, cache);
    job.write("wikidata.dump", gzip(wikidataDump([TOWER])));
    assert.equal((await job.finish(cache)).facts["entity Q1"].status, "present");
  }
});

test("a snapshot without a record is refused, and may be replaced", async () => {
  for (const empty of [snapshot([]), gzip("\n")]) {
    const job = new Job({ tags: ["Q1"], items: [TOWER], wikipedia: { en: empty } });
    for (const _ of ["the first call", "a repeat"]) await job.fails("run", 2, /en\.dump has no record/);
    job.write("en.dump", snapshot([PAGE]));
    assert.equal((await job.finish()).facts["article en:Tower"].status, "present");
  }
});

async function withTwoChunks(t) {
  const w = await world(t);
  Object.assign(w.env, WITH_ACCOUNT);
  const chunks = [snapshot([PAGE]), snapshot([article({ title: "Mill", pageid: 2 })])];
  w.hosts.enterprise.snapshots.set("enwiki", chunks);
  return w;
}

test("a fetched snapshot whose last chunk has left inputs.json is refused", async (t) => {
  const w = await withTwoChunks(t);
  await w.result([...w.fetch, "--source", "dumps"]);
  const inputs = w.inputs();
  inputs.wikipedia.en.pop();
  writeFileSync(join(w.work, "inputs.json"), JSON.stringify(inputs));
  await w.fails(["run", "--work", w.work], 2, /only 1 of the 2 chunks .* lacks enwiki_namespace_0_chunk_1/);
});

test("a listing that lacks the last chunks of its snapshot is not fetched", async (t) => {
  const w = await withTwoChunks(t);
  const chunks = [0, 1, 2].map((number) => `enwiki_namespace_0_chunk_${number}`);
  w.handlers.unshift(({ path }) =>
    path === "/v2/snapshots/enwiki_namespace_0" ? { json: { chunks } } : undefined,
  );
  await w.fails([...w.fetch, "--source", "dumps"], 75, /lists only 2 of the 3 chunks/);
  assert.deepEqual(w.downloads(), []);
  w.handlers.shift();
  await w.result([...w.fetch, "--source", "dumps"]);
});

test("an item that the page table has is never missing, whatever the dates and the redirect table say", async () => {
  const job = new Job({ tags: ["Q2", "Q3", "Q4"], items: [{ ...TOWER, modified: "2026-08-20T08:00:00Z" }] });
  const pages = [
    { id: 2, title: "Q2" },
    { id: 3, title: "Q3", redirect: true },
  ];
  job.write("page.dump", gzip(pageDump(pages)));
  const { failures, facts } = await job.finish();
  assert.deepEqual([failures["entity Q2"], failures["entity Q3"]], ["dumps_disagree", "dumps_disagree"]);
  assert.equal(facts["entity Q4"].status, "missing");
});

test("a key that is nearly a known one is refused at any depth, and another gets a warning", async () => {
  const job = new Job({ tags: ["Q1"], items: [TOWER], wikipedia: { en: [PAGE] } });
  const sound = job.inputs;
  const file = (key) => ({ path: "en.dump", [key]: "a".repeat(64) });
  const slips = [
    [{ wikipeda: {} }, /"wikipeda" is unknown. Did you mean "wikipedia"\?/],
    [{ Wikipedia: {} }, /mean "wikipedia"/],
    [{ wikepdia: {} }, /mean "wikipedia"/],
    [{ language: ["en"] }, /mean "languages"/],
    [{ "wikidata-page": "p" }, /mean "wikidata_pages"/],
    [{ OSM: "p" }, /mean "osm"/],
    [{ osm: { malta: file("SHA-256") } }, /key "osm.malta": .* mean "sha256"/],
    [{ wikipedia: { en: [file("sha265")] } }, /key "wikipedia.en": .* mean "sha256"/],
    [{ wikidata: { path: "wikidata.dump", api: 1 } }, /key "wikidata" has both "path" and "api"/],
  ];
  for (const [slip, message] of slips) {
    job.write("inputs.json", JSON.stringify({ ...sound, ...slip }));
    await job.fails("run", 2, message);
  }
  job.setInputs({ comment: "May", wikipedia: { en: file("note") } });
  const { stderr } = await job.fails("run", 0, /warning: .*"comment" is unknown and ignored/);
  assert.match(stderr, /warning: .*key "wikipedia.en": the key "note" is unknown and ignored/);
});
