import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { writeShards } from "../../dist/index.js";
import { item } from "../../fixtures/formats.js";
import { CELL, digestsOf, Job, readOutput } from "../support/job.js";
import { copyOf } from "../support/region.js";
import { scratch } from "../support/wiki.js";

const REFUSAL = /that this job did not write.*--keep .*index\.json.*--overwrite/s;
const FAR = [20, 10, 20, 10];
const items = ["Q1", "Q2"].map((id) => item({ id }));
const jobOf = (tag) => new Job({ tags: [tag], items });
const move = (job) => job.write("subjects.ndjson", `{"osm":"n1","wikidata":"Q2","box":[${FAR}]}\n`);

const first = jobOf("Q1");
const published = scratch();
await first.run("run", ["--out", published]);
const copyOfFirst = () => new Job({ work: copyOf(first.work) });

for (const [where, tag] of [
  ["another cell", { wikidata: "Q2", box: FAR }],
  ["the same cell", "Q2"],
]) {
  test(`a job in ${where} needs --keep or --overwrite to write over another's shards`, async () => {
    const [job, out, merged] = [jobOf(tag), copyOf(published), copyOf(published)];
    await job.fails("run", 2, REFUSAL, ["--out", out]);
    assert.ok(!existsSync(job.path("catalog.sqlite")), "run refuses before its first step");
    await job.finish();
    await job.fails("shards", 2, REFUSAL, ["--out", out, "--restart"]);
    assert.deepEqual(digestsOf(out), digestsOf(published));

    await job.run("shards", ["--out", merged, "--keep", join(merged, "index.json")]);
    assert.ok((await readOutput(merged)).facts["entity Q1"]);
    for (const each of [job, copyOfFirst()]) await each.fails("shards", 2, REFUSAL, ["--out", merged]);

    await job.run(where === "another cell" ? "run" : "shards", ["--out", out, "--overwrite"]);
    assert.deepEqual(digestsOf(out), digestsOf(job.path("out")));
    await copyOfFirst().fails("shards", 2, REFUSAL, ["--out", out]);
  });
}

test("shards without an index, and an index.json of something else, are not replaced either", async () => {
  const [stopped, site] = [copyOf(published), scratch()];
  rmSync(join(stopped, "index.json"));
  writeFileSync(join(site, "index.json"), '{"pages": []}');
  await jobOf("Q2").fails("run", 2, /2 shards .* that this job did not write/, ["--out", stopped]);
  await copyOfFirst().fails("shards", 2, /index\.json is not an index.*--overwrite/, ["--out", site]);
  await copyOfFirst().run("shards", ["--out", stopped]);
  assert.deepEqual(digestsOf(stopped), digestsOf(published));
});

test("a copy of a job replaces its shards after a restart, damage, or a merge with itself", async () => {
  const [job, out] = [copyOfFirst(), copyOf(published)];
  for (const name of [CELL, "index.json"]) writeFileSync(join(out, name), "damaged");
  await job.run("shards", ["--out", out]);
  assert.deepEqual(digestsOf(out), digestsOf(published));
  job.write("subjects.ndjson", '{"osm":"n1","wikidata":"Q2","box":[8,46,8,46]}\n');
  await job.run("run", ["--restart", "--out", out, "--keep", join(out, "index.json")]);
  move(job);
  await job.run("run", ["--restart", "--unset", "keep"]);
  assert.ok(!existsSync(join(out, CELL)));
  await job.run("shards", ["--out", copyOf(published)]);
});

test("a job replaces the shards that it wrote before their digests were noted", async () => {
  for (const released of [
    `INSERT INTO notes (step, name, value) VALUES ('output', 'own shards', '[-1, 2990263]')`,
    `INSERT INTO notes (step, name, value) VALUES ('output', 'own paths', '["common.tar.zst", "${CELL}"]')`,
  ]) {
    for (const step of ["run", "import"]) {
      const [job, out] = [copyOfFirst(), copyOf(published)];
      new Database(job.path("catalog.sqlite"))
        .exec(`DELETE FROM notes WHERE step IN ('own shards', 'output'); ${released}`)
        .close();
      move(job);
      if (step === "import") await job.run("import", ["--restart"]);
      await job.run("run", ["--restart", "--out", out]);
      assert.ok(!existsSync(join(out, CELL)));
    }
  }
});

test("of two jobs that write to one folder at once, one is refused and the other's shards are whole", async () => {
  const jobs = [copyOfFirst(), jobOf({ wikidata: "Q2", box: FAR })];
  await jobs[1].run("run");
  const out = scratch();
  const calls = await Promise.allSettled(jobs.map(({ work }) => writeShards({ work, out, overwrite: true })));
  const winner = calls.findIndex(({ status }) => status === "fulfilled");
  assert.equal(calls[1 - winner].reason?.reason, "locked");
  assert.deepEqual(digestsOf(out), digestsOf(winner === 0 ? published : jobs[1].path("out")));
});
