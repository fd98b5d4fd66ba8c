// What keeps an export from destroying a good file, or from publishing a poor one.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { exportPlaces, run } from "../../dist/index.js";
import { replaceFile, writeAtomically } from "../../dist/system/files.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { article, item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { Job } from "../support/job.js";
import { copyOf, ON_LOOPBACK } from "../support/region.js";
import { scratch } from "../support/wiki.js";
import { rowsOf } from "./support.js";

const SUFFIXES = [".gpkg", ".pmtiles", ".geojsonl"];
const fileOf = (suffix = ".gpkg") => join(scratch(), `p${suffix}`);
const exported = (work, out, options) => exportPlaces({ work, out, reserve: 0, ...options });

/** Writes the inputs of a job whose first `texts` places have an article. */
function inputs({ places = 40, texts = places, first = 1, work } = {}) {
  const numbers = Array.from({ length: places }, (_, at) => first + at);
  const items = numbers.map((n) =>
    item({ id: `Q${n}`, sitelinks: { enwiki: `Town ${n}` }, claims: { P18: [`Town ${n}.png`] } }),
  );
  const pages = numbers
    .slice(0, texts)
    .map((n) => article({ title: `Town ${n}`, pageid: n, qid: `Q${n}`, lead: "<p>It is a town.</p>" }));
  const tags = numbers.map((n) => ({ osm: `n${n}`, wikidata: `Q${n}` }));
  return new Job({ tags, items, wikipedia: { en: pages }, work });
}

async function finished(options, flags = []) {
  const job = inputs(options);
  await job.run("run", ["--restart", ...flags]);
  return job;
}

function edit(path, sql) {
  new Database(path).exec(sql).close();
}

const whole = await finished();

for (const suffix of SUFFIXES) {
  test(`the loss guard keeps a ${suffix} through restarts, until the loss is allowed`, async () => {
    const out = fileOf(suffix);
    const job = await finished({}, ["--export", out]);
    const before = readFileSync(out);
    inputs({ places: 20, work: job.work });
    const message = new RegExp(`${job.work} now gives 20 places, down from 40.*extract`);
    await job.fails("run", 2, message, ["--restart", "--export", out]);
    await job.fails("export", 2, message, ["--out", out, "--restart", "--overwrite", "--max-loss", "49"]);
    assert.deepEqual([readFileSync(out), readdirSync(dirname(out))], [before, [`p${suffix}`]]);
    assert.equal((await job.run("run", ["--export", out, "--max-loss", "50"])).export.places, 20);
    assert.equal((await exported(job.work, out, { restart: true })).places, 20);
  });
}

test("the loss guard lets ten fewer pass, and other settings", async () => {
  const out = fileOf();
  const { work } = await finished({}, ["--export", out]);
  await finished({ places: 30, work }, ["--export", out]);
  assert.equal((await exported(work, out, { kinds: ["peak"] })).places, 0);
});

test("one job's lost texts are not hidden by another job's gain, in either order", async () => {
  const out = fileOf();
  const [one, other] = [await finished(), await finished({ first: 100 })];
  await exported([one.work, other.work], out);
  await finished({ places: 90, work: one.work });
  await finished({ first: 100, texts: 5, work: other.work });
  const message = new RegExp(`^${other.work} now gives 5 texts, down from 40`);
  await assert.rejects(exported([one.work, other.work], out), { code: "input", message });
  await assert.rejects(exported([other.work, one.work], out), { code: "input", message });
  assert.equal((await exported([other.work, one.work], out, { maxLoss: 100 })).with_text, 95);
});

test("failure rows are counted, and a loss that a retry could undo exits with 75", async (t) => {
  const out = fileOf(".geojsonl");
  const job = inputs({ places: 12 });
  const files = Array.from({ length: 12 }, (_, at) => ({ ...photos[0], title: `Town ${at + 1}.png` }));
  const commons = await startCommons({ files });
  t.after(() => commons.close());
  const flags = ["--api", commons.api, "--main-photos", "--export", out];
  const first = (await job.run("run", flags, { env: ON_LOOPBACK })).export;
  assert.deepEqual([first.with_photo, first.failures], [12, 0]);
  edit(
    job.path("catalog.sqlite"),
    `INSERT INTO failures SELECT kind, key, step, 'http_error', 'HTTP 500' FROM facts WHERE kind = 'file';
     DELETE FROM facts WHERE kind = 'file'`,
  );
  await job.fails("export", 75, /0 photos, down from 12.*12 failures.*wiki run/, ["--out", out]);
  const { stdout } = await job.start("export", ["--out", fileOf()]).ended;
  assert.match(stdout, /12 failures/);
  assert.equal((await job.run("run", flags, { env: ON_LOOPBACK })).export.failures, 0);
  await job.fails("run", 2, /0 photos, down from 12.*--main-photos/, ["--restart", "--no-main-photos"]);
});

test("the loss guard knows an export from a catalog of version 2", async () => {
  const out = fileOf();
  const job = await finished({}, ["--export", out]);
  edit(
    job.path("catalog.sqlite"),
    // Version 2 had the settings in the basis of the file's note, after two versions and the jobs.
    `UPDATE notes SET value = json_set(value, '$.basis', (
       SELECT '' || json_array(0, 0, json_array(0), value -> '$.settings[0]', value -> '$.settings[1]', value -> '$.settings[2]', NULL)
       FROM notes WHERE step = 'exports')) WHERE step = 'export' AND name LIKE 'file %';
     DELETE FROM notes WHERE step = 'exports'; DROP TABLE page_texts; DROP TABLE object_areas; PRAGMA user_version = 2`,
  );
  inputs({ places: 20, work: job.work });
  await job.fails("run", 2, /now gives 20 places, down from 40/, ["--restart", "--export", out]);
});

test("areas outside the extract, which an export of version 2 counted, are no loss", async () => {
  const [out, osm] = [fileOf(), fileOf(".osm")];
  const cut = (
    id,
  ) => `<relation id="${id}"><member type="way" ref="1" role="outer"/><member type="way" ref="9" role="outer"/>
    <tag k="type" v="boundary"/><tag k="wikidata" v="Q${id}"/></relation>`;
  const areas = Array.from({ length: 12 }, (_, at) => cut(at + 2)).join("");
  writeFileSync(
    osm,
    `<osm version="0.6"><node id="1" lon="0" lat="0"><tag k="wikidata" v="Q1"/></node><node id="2" lon="2" lat="0"/>
    <way id="1"><nd ref="1"/><nd ref="2"/></way>${areas}</osm>`,
  );
  const job = new Job({ tags: [], items: [item({ id: "Q1" })] });
  await job.run("run", ["--osm", osm, "--export", out]);
  edit(
    job.path("catalog.sqlite"),
    `UPDATE notes SET value = json_set(value, '$.jobs', json('{}'),
     '$.sum', json('{"jobs": 1, "places": 13, "texts": 0, "photos": 0}')) WHERE step = 'exports'`,
  );
  const { places, outside } = await exported(job.work, out, { restart: true });
  assert.deepEqual([places, outside], [1, 12]);
});

test("of overlapping writers each renames only its own file, and what a killed one left is removed", async () => {
  const path = fileOf(".txt");
  writeFileSync(`${path}.4194305-0123abcd.partial`, "left by a kill");
  let second;
  let goOn;
  await replaceFile(path, async (partial) => {
    writeFileSync(partial, "first, whole");
    await new Promise((begun) => {
      second = replaceFile(path, async (other) => {
        writeFileSync(other, "second, ");
        await new Promise((resolve) => {
          goOn = resolve;
          begun();
        });
        appendFileSync(other, "whole");
      });
    });
  });
  assert.equal(readFileSync(path, "utf8"), "first, whole");
  goOn();
  await second;
  assert.equal(readFileSync(path, "utf8"), "second, whole");
  await writeAtomically(path, "third");
  assert.deepEqual(readdirSync(dirname(path)), ["p.txt"]);
});

test("two jobs that export to one file at once leave the whole file of one", async () => {
  const works = [whole.work, (await finished({ places: 30, first: 100 })).work];
  for (const suffix of SUFFIXES) {
    const out = fileOf(suffix);
    await Promise.all(works.map((work) => exported(work, out)));
    const alone = await Promise.all(works.map((work) => exported(work, fileOf(suffix))));
    assert.ok(alone.some((result) => readFileSync(result.out).equals(readFileSync(out))));
  }
});

test("a file that wiki did not write, or that was edited, is replaced only with --overwrite", async () => {
  const feature =
    '{"type":"Feature","geometry":{"type":"Point","coordinates":[1,2]},"properties":{"id":1}}\n';
  const changes = [
    ...SUFFIXES.map((suffix) => [suffix, (out) => writeFileSync(out, feature)]),
    [".geojsonl", (out) => appendFileSync(out, feature)],
    [".geojsonl", (out) => writeFileSync(out, readFileSync(out, "utf8").replace("Town 7", "Town 8"))],
    [".geojsonl", (out) => writeFileSync(out, readFileSync(out, "utf8").replace(/.*\n$/, ""))],
    [".gpkg", (out) => edit(out, "CREATE TABLE my_hikes (name TEXT)")],
    [".gpkg", (out) => edit(out, "UPDATE texts SET summary = 'It is a city.' WHERE fid = 1")],
  ];
  for (const [suffix, change] of changes) {
    const out = fileOf(suffix);
    await exported(whole.work, out);
    const ours = readFileSync(out);
    change(out);
    const theirs = readFileSync(out);
    await whole.fails("export", 2, /p\.\w+ was not written by wiki.*--overwrite/, ["--out", out]);
    await assert.rejects(run({ work: whole.work, export: out, restart: true, reserve: 0 }), /--overwrite/);
    assert.deepEqual(readFileSync(out), theirs);
    await whole.run("run", ["--export", out, "--overwrite"]);
    assert.deepEqual(readFileSync(out), ours);
  }
});

test("an edit that is made during the export is kept too", async () => {
  const out = fileOf();
  await exported(whole.work, out);
  const onProgress = ({ stage }) => stage === "indexing" && edit(out, "CREATE TABLE IF NOT EXISTS mine (a)");
  await assert.rejects(exported(whole.work, out, { restart: true, onProgress }), /--overwrite/);
  assert.deepEqual(rowsOf(out, "SELECT * FROM mine"), []);
});

test("an untouched file is replaced, wherever it came from", async () => {
  for (const suffix of SUFFIXES) {
    const out = fileOf(suffix);
    copyFileSync((await exported(whole.work, fileOf(suffix))).out, out);
    assert.equal((await exported(whole.work, out, { kinds: ["peak"] })).places, 0);
  }
});

test("a further job that is restarted during an export is read as it was, or refused", async () => {
  const own = await finished({ places: 1, first: 100 });
  for (const [moment, expected] of [
    ["ranking", /has changed during the export/],
    ["writing", /^41$/],
  ]) {
    const further = copyOf(whole.work);
    const restart = "DELETE FROM facts WHERE kind = 'article'; DELETE FROM steps WHERE name = 'articles'";
    const onProgress = ({ stage }) => stage === moment && edit(join(further, "catalog.sqlite"), restart);
    const outcome = await exported([own.work, further], fileOf(), { onProgress }).then(
      (result) => String(result.with_text),
      (error) => error.message,
    );
    assert.match(outcome, expected);
  }
});

test("run --no-text --export puts no article's text into the file", async () => {
  for (const suffix of [".gpkg", ".geojsonl"]) {
    const out = fileOf(suffix);
    assert.equal((await whole.run("run", ["--export", out, "--no-text"])).export.with_text, 0);
    assert.equal(readFileSync(out).includes("It is a town"), false);
    assert.equal((await whole.run("run", ["--text"])).export.with_text, 40);
  }
});

test("a job with a stopped step is exported only where that loss is allowed", async () => {
  const [work, out] = [copyOf(whole.work), fileOf()];
  edit(join(work, "catalog.sqlite"), "UPDATE steps SET done = 0 WHERE name = 'articles'");
  const refusal = { code: "input", message: /articles step .* is not finished.*--max-loss 100/ };
  await assert.rejects(exported(work, out), refusal);
  await assert.rejects(exported([whole.work, work], out), refusal);
  assert.deepEqual(readdirSync(dirname(out)), []);
  assert.equal((await exported(work, out, { maxLoss: 100 })).places, 40);
});
