import assert from "node:assert/strict";
import { readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "../../dist/index.js";
import { schemaFiles } from "../../scripts/json-schemas.js";
import { runExample } from "../support/doc-example.js";
import { readOutput, sha256 } from "../support/job.js";
import { copyOf, finishedRegion, newRegion } from "../support/region.js";
import { scratch, wiki } from "../support/wiki.js";

const out = (await finishedRegion()).path("out");
const shards = await library.openShards(out);
const nameOf = ({ kind, key }) => `${kind} ${key}`;

async function all(things) {
  const list = [];
  for await (const thing of things) list.push(thing);
  return list;
}

test("the exports are these and no others", () => {
  const values = `WikiError candidates exportPlaces extractSubjects facts fetchCommons importArticles
    importWikidata openPlaces openShards run update verify writeShards`;
  assert.deepEqual(Object.keys(library), values.split(/\s+/));
  const declarations = readFileSync(new URL("../../dist/index.d.ts", import.meta.url), "utf8");
  const names = [...declarations.matchAll(/\{(.*?)\}/gs)].flatMap(([, list]) =>
    list.replace(/\btype /g, "").match(/\w+/g),
  );
  const ofSteps = "Subjects Import Articles Commons Shards Export Run Update Verify Candidates Facts"
    .split(" ")
    .flatMap((step) => [`${step}Options`, `${step}Result`]);
  const types = `Asset Box ErrorCode Fact FactKind FoundPlace FullPlace PlaceOnRoute Places ProgressEvent ShardEntry
    ShardIndex Shards StageProgress StepMessage StepOptions`;
  assert.deepEqual(names.sort(), [...values.split(/\s+/), ...ofSteps, ...types.split(/\s+/)].sort());
});

test("the JSON Schemas are current", () => {
  for (const [path, text] of schemaFiles())
    assert.equal(readFileSync(path, "utf8"), text, "Run: node scripts/json-schemas.js");
});

test("the example of docs/library.md runs", async () => {
  const { stdout } = await runExample("library.md", [newRegion().work]);
  assert.match(stdout, /^en: Falkenwacht Castle$/m);
  assert.match(stdout, /^[1-9]\d* articles nearby$/m);
});

test("a step rejects with a WikiError or the signal's reason", async () => {
  await assert.rejects(
    library.writeShards({ work: scratch() }),
    (error) => error instanceof library.WikiError && error.code === "input",
  );
  const stop = new AbortController();
  const options = {
    work: newRegion().work,
    reserve: 0,
    signal: stop.signal,
    onProgress: () => stop.abort(new Error("enough")),
  };
  await assert.rejects(library.extractSubjects(options), /enough/);
});

test("a step refuses options that the command line could not give", async () => {
  const { work } = newRegion();
  for (const wrong of [
    { bbox: "8,46,9,47" },
    { bbox: [8, Number.NaN, 9, 47] },
    { bbox: [8, 47, 9, 46] },
    { reserve: "100MB" },
    { work: "" },
  ]) {
    await assert.rejects(library.extractSubjects({ work, ...wrong }), {
      code: "input",
      message: new RegExp(`^${Object.keys(wrong)} must be`),
    });
  }
});

test("a mistyped option is refused by name, another step's is accepted, and any other key warns", async () => {
  const job = newRegion();
  const warnings = [];
  const onProgress = ({ level, text }) => level === "warning" && warnings.push(text);
  const options = { work: job.work, reserve: 0, onProgress };
  for (const [call, wrong, message] of [
    [library.writeShards, { noText: true }, /no option "noText". Did you mean text: false\?/],
    [library.facts, { out: "x", no_text: true }, /no option "no_text"/],
    [library.importArticles, { selected: ["Q1"] }, /^selected must be the path of a file, not \[ 'Q1' \]/],
    [library.fetchCommons, { mainphotos: true }, /Did you mean mainPhotos\?/],
    [library.importWikidata, { restrat: true }, /Did you mean restart\?/],
    [library.run, { language: ["it"] }, /Did you mean languages\?/],
    [library.run, { text: "no" }, /^text must be true or false/],
    [library.candidates, {}, /^out must be the path of a file, not undefined/],
  ]) {
    await assert.rejects(call({ ...options, ...wrong }), { code: "input", message });
  }
  await library.extractSubjects({ ...options, selected: "later.json", text: false, test: 1, bbox: null });
  assert.deepEqual(warnings, ['subjects has no option "test", so it is ignored.']);
});

test("each function takes every flag of its command, and every option that docs/library.md gives it", async () => {
  const page = readFileSync(new URL("../../docs/library.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^\| `(\w+)` \| \[(\w+)\]\(commands.*\| (.*) \|$/gm)];
  assert.equal(rows.length, 11);
  const functions = { ...library };
  const ofCommandOnly = /^(?:\w+ (?:json|quiet|verbose|help)|run dryRun)$/;
  for (const [, name, command, documented] of rows) {
    const { stdout } = await wiki([command, "--help"]);
    const flags = [...stdout.matchAll(/^ {2}--(?:no-)?([a-z-]+)/gm)].map(([, flag]) =>
      flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    );
    const listed = [...documented.matchAll(/`([a-zA-Z]+)`(?!, whose)/g)].map(([, option]) => option);
    for (const option of new Set([...flags, ...listed, "signal"])) {
      if (ofCommandOnly.test(`${command} ${option}`)) continue;
      await assert.rejects(
        functions[name]({ work: scratch(), out: join(scratch(), "a.gpkg"), [option]: Symbol("wrong") }),
        { message: new RegExp(`^${option} must be`) },
        `${name} ignores ${option}`,
      );
    }
  }
});

test("WIKI_RESERVE is the default of reserve, as for the commands", async (t) => {
  const { WIKI_RESERVE: before = "" } = process.env;
  t.after(() => Object.assign(process.env, { WIKI_RESERVE: before || "0" }));
  const { work } = newRegion();
  process.env.WIKI_RESERVE = "900PB";
  await assert.rejects(library.extractSubjects({ work }), { code: "try-later", reason: "disk" });
  process.env.WIKI_RESERVE = "much";
  await assert.rejects(library.extractSubjects({ work }), { code: "input", message: /WIKI_RESERVE/ });
  await library.extractSubjects({ work, reserve: 0 });
});

test("run, verify, candidates and facts do what their commands do", async () => {
  const job = newRegion();
  rmSync(job.path("requests.json"));
  const options = { work: job.work, reserve: 0 };
  const { shards } = await library.run(options);
  const { event: _, ...ofCommand } = await job.run("shards", ["--restart"]);
  assert.deepEqual(shards, ofCommand);
  assert.equal((await library.verify({ out: shards.out })).fault_count, 0);
  truncateSync(job.path("out/common.tar.zst"), 100);
  assert.ok((await library.verify({ out: shards.out })).fault_count > 0);
  assert.equal((await library.candidates({ ...options, out: job.path("candidates") })).peaks, 2);
  const selected = job.path(job.write("ids.json", '["Q101", "Q9"]'));
  assert.deepEqual((await library.facts({ ...options, selected, out: job.path("loose") })).unknown, ["Q9"]);
});

test("the reader gives each fact and photo of a box once", async () => {
  const { facts, shards: names } = await readOutput(out);
  assert.deepEqual((await all(shards.facts())).map(nameOf).sort(), Object.keys(facts).sort());
  const inCell = new Set([...names["common.tar.zst"], ...names["cells/0300-0263.tar.zst"]]);
  assert.deepEqual((await all(shards.facts([8.2, 46.6, 8.2, 46.6]))).map(nameOf), [...inCell]);
  assert.deepEqual((await all(shards.facts([170, 46, -170, 47]))).map(nameOf), names["common.tar.zst"]);
  const digests = Object.values(facts).flatMap(({ asset }) => asset?.sha256 ?? []);
  const assets = await all(shards.assets());
  assert.deepEqual(assets.map((asset) => asset.sha256).sort(), digests.sort());
  for (const asset of assets) assert.equal(sha256(asset.bytes), asset.sha256);
  await assert.rejects(all(shards.facts([8, 47, 9, 46])), /is not a bounding box/);
});

test("the reader gives a subject's facts", async () => {
  for (const [identity, ...expected] of [
    [
      "Q101",
      "link wikidata:Q101",
      "article en:Falkenwacht Castle",
      "category Category:Falkenwacht Castle",
      "mediainfo M501",
    ],
    ["Q102", "file File:Tour du Guet.png"],
    ["Q901", "entity Q901", "entity Q106", "article en:Salt & Iron Museum"],
    ["wiki-de-36", "article de:Alte Mühle (Orlen)"],
  ]) {
    const found = (await shards.factsOf(identity)).map(nameOf);
    for (const name of expected) assert.ok(found.includes(name), `${name} in ${found}`);
    assert.ok(!found.includes("entity Q103"));
  }
  assert.deepEqual(await shards.factsOf("Q101", [0, 0, 1, 1]), []);
});

test("the reader refuses a damaged shard", async () => {
  const copy = copyOf(out);
  truncateSync(join(copy, "common.tar.zst"), 100);
  await assert.rejects(all((await library.openShards(copy)).facts()), /common.tar.zst has 100 bytes/);
});
