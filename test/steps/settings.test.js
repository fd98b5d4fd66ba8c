import assert from "node:assert/strict";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { after, test } from "node:test";
import { startCommons } from "../../fixtures/commons-server.js";
import { photos } from "../../fixtures/region/photos.js";
import { digestsOf, Job } from "../support/job.js";
import { newRegion, ON_LOOPBACK } from "../support/region.js";
import { scratch } from "../support/wiki.js";

Object.assign(process.env, ON_LOOPBACK);
const commons = await startCommons({ files: photos });
after(() => commons.close());

const BOX = [8.2, 46.5, 8.3, 46.7];
const saved = (job) => JSON.parse(job.read("job.json"));

function newJob() {
  const job = newRegion();
  rmSync(job.path("requests.json"));
  return job;
}

test("a run saves its settings, and keeps them through a restart and a move", async () => {
  const job = newJob();
  const exports = ["--export", job.path("a.gpkg"), "--export", relative(".", job.path("../b.geojsonl"))];
  const flags = ["--bbox", String(BOX), "--main-photos", "--api", commons.api, ...exports];
  const first = await job.run("run", [...flags, "--threads", "1", "--max-age", "9", "--contact", "a@b.org"]);
  const settings = { bbox: BOX, main_photos: true, api: commons.api, export: ["a.gpkg", "../b.geojsonl"] };
  assert.deepEqual(saved(job), settings);
  assert.ok(first.export.with_photo > 0);
  assert.equal(first.exports.length, 2);

  const moved = new Job({ work: join(scratch(), "moved") });
  renameSync(job.work, moved.work);
  const again = await moved.run("run", ["--restart"]);
  assert.equal(again.subjects.subjects, first.subjects.subjects);
  assert.equal(again.export.with_photo, first.export.with_photo);
  assert.ok(existsSync(moved.path("../b.geojsonl")));
  assert.deepEqual(saved(moved), settings);

  const bare = await moved.run("run", ["--no-main-photos", "--unset", "export"]);
  assert.equal(bare.export, undefined);
  assert.deepEqual(saved(moved), { bbox: BOX, main_photos: false, api: commons.api });
  assert.ok(!Object.keys((await moved.output()).facts).some((name) => name.startsWith("file ")));

  await moved.fails("run", 2, /now gives different subjects/, ["--unset", "bbox", "--no-text"]);
  await moved.fails("run", 2, /"box" is not a setting/, ["--unset", "box"]);
  await moved.fails("run", 2, /"main_photos" is both given as an option and named in --unset/, [
    "--unset",
    "main-photos",
    "--main-photos",
  ]);
  await moved.run("run", ["--no-text", "--dry-run"]);
  assert.deepEqual(saved(moved), { bbox: BOX, main_photos: false, api: commons.api });
  assert.ok(
    (await moved.run("run", ["--unset", "bbox", "--restart"])).subjects.subjects > first.subjects.subjects,
  );
});

test("a run ends as a new job does once the settings name other requests, or another MediaWiki", async (t) => {
  const other = await startCommons({ files: photos.slice(2) });
  t.after(() => other.close());
  const job = newJob();
  const outputAfter = async (each, settings) => {
    each.write("a.json", JSON.stringify({ Q101: { files: photos.slice(0, 4).map(({ title }) => title) } }));
    each.write("b.json", JSON.stringify({ Q101: { files: photos.slice(0, 3).map(({ title }) => title) } }));
    each.write("job.json", JSON.stringify(settings));
    await each.run("run");
    return digestsOf(each.path("out"));
  };
  let before = await outputAfter(job, { api: commons.api, requests: "a.json" });
  for (const api of [commons.api, other.api]) {
    const now = await outputAfter(job, { api, requests: "b.json" });
    assert.notDeepEqual(now, before);
    assert.deepEqual(now, await outputAfter(newJob(), { api, requests: "b.json" }));
    before = now;
  }
});

test("a single step takes the settings as defaults, and saves nothing", async () => {
  const job = newJob();
  const all = await job.run("subjects");
  assert.equal(existsSync(job.path("job.json")), false);
  const text = `\ufeff{\r\n"bbox": [${BOX}],\r\n"out": "public", "text": false, "note": "mine"}\r\n`;
  job.write("job.json", text);
  assert.ok((await job.run("subjects")).subjects < all.subjects);
  for (const step of ["import", "articles"]) await job.run(step);
  assert.equal((await job.run("shards")).out, job.path("public"));
  await job.run("shards", ["--out", job.path("with-text"), "--text"]);
  assert.notDeepEqual(digestsOf(job.path("with-text")), digestsOf(job.path("public")));
  assert.match((await job.call("run")).stderr, /the key "note" is unknown and ignored/);
  assert.equal(String(job.read("job.json")), text);
  await job.run("run", ["--text"]);
  assert.deepEqual(saved(job), { bbox: BOX, out: "public", text: true, note: "mine" });

  job.write("job.json", JSON.stringify({ ...saved(job), text: false }));
  assert.equal((await job.run("status")).steps.at(-1).state, "stale");

  await job.run("run");
  job.write("inputs.json", "{");
  const { job: summary, next } = await job.run("status");
  assert.equal(summary.state, "unfinished");
  assert.match(next.reason, /First correct this: .*inputs.json.*not JSON/);
});

test("a wrong job.json is refused with its line or key, and nothing changes", async () => {
  const job = newJob();
  for (const [text, message] of [
    ['{\n"text": false,\n}', /job.json, line 3: not JSON/],
    ['{\n"text": no\n}', /job.json, line 2: not JSON/],
    ["[]", /job.json: it must be an object/],
    ['{"main_photos": "yes"}', /key "main_photos": it must be true or false, not "yes"/],
    ['{"bbox": [8, 47, 9, 46]}', /key "bbox": it must be \[west, south, east, north\]/],
    ['{"languages": ["jp"]}', /key "languages": .*Did you mean ja/],
    ['{"mainPhotos": true}', /"mainPhotos" is unknown. Did you mean "main_photos"/],
    ['{"exports": []}', /Did you mean "export"/],
    ['{"version": 2}', /key "version": .*Upgrade wiki-shards/],
  ]) {
    job.write("job.json", text);
    const before = digestsOf(job.work);
    await job.fails("run", 2, message, ["--no-text"]);
    await job.fails("subjects", 2, message);
    assert.deepEqual(digestsOf(job.work), before);
  }
});
