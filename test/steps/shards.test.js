import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { test } from "node:test";
import { article, item } from "../../fixtures/formats.js";
import { readIndex, readShard } from "../../fixtures/shard-reader.js";
import { CELL, digestsOf, Job, readOutput, sha256 } from "../support/job.js";
import { wiki } from "../support/wiki.js";

async function smallJob() {
  const items = ["😀", "ａ", "Z", "a"].map((title, index) =>
    item({ id: `Q${index + 1}`, sitelinks: { enwiki: title }, claims: { P31: ["Q9"] } }),
  );
  const tags = ["Q1", "Q2", "Q3", { wikidata: "Q4", box: [8, 46, 9, 46] }];
  const job = new Job({ tags, items, wikipedia: { en: [article({ title: "Z", pageid: 1 })] } });
  await job.finish();
  return job;
}

test("a shard is a plain tar of canonical facts, in code point order, named by their bytes", async () => {
  const job = await smallJob();
  const { tar, facts } = await readShard(job.path(`out/${CELL}`));
  assert.deepEqual(
    facts.slice(0, 5).map(({ key }) => key),
    ["en:Z", "en:a", "en:ａ", "en:😀", "Q1"],
  );
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const listing = execFileSync("tar", ["-tvf", "-", "--numeric-owner"], {
    input: tar,
    encoding: "utf8",
    env: { ...process.env, TZ: "UTC" },
  });
  const members = listing.trim().split("\n");
  for (const member of members) assert.match(member, /^-rw-r--r-- +(0\/0|0 0 +0) .*1970/);
  assert.deepEqual(
    members.map((member) => member.split(" ").at(-1)),
    facts.map((fact) => `content/${fact.kind}/${sha256(`${JSON.stringify(fact, sorted)}\n`)}.json`),
  );
  const index = readIndex(job.path("out"));
  assert.deepEqual(
    index.shards.map(({ path }) => path),
    ["common.tar.zst", CELL, "cells/0299-0264.tar.zst"],
  );
  for (const { path, sha256: digest, bytes } of index.shards)
    assert.deepEqual([digest, bytes], [sha256(job.read(`out/${path}`)), job.read(`out/${path}`).length]);
});

test("a shard of several frames has the same bytes on any thread count", async () => {
  const items = [1, 2, 3].map((id) => item({ id: `Q${id}`, claims: { P373: [`${id} `.repeat(3_000_001)] } }));
  const job = new Job({ tags: ["Q1", "Q2", "Q3"], items });
  const { facts } = await job.finish(["--threads", 1]);
  assert.equal(facts["entity Q3"].entity.claims.P373[0].mainsnak.datavalue.value, "3 ".repeat(3_000_001));
  await job.run("shards", ["--threads", 5, "--out", job.path("again")]);
  assert.deepEqual(digestsOf(job.path("again")), digestsOf(job.path("out")));
});

test("stale shards are removed, and nothing else", async () => {
  const job = await smallJob();
  const expected = Object.keys(digestsOf(job.path("out")));
  const foreign = ["README", "cells/notes.txt", "cells/1-2.tar.zst"];
  const leftByKills = ["cells/0002-0002.tar.zst.partial", "cells/0003-0003.tar.zst.77-0123abcd.partial"];
  for (const name of [...foreign, "cells/0001-0001.tar.zst", ...leftByKills, ".wiki-lock"])
    job.write(`out/${name}`, "x");
  await job.fails("shards", 2, /1 shard \(cells\/0001-0001.tar.zst\) with data that this job did not write/, [
    "--restart",
  ]);
  await job.run("shards", ["--restart", "--overwrite"]);
  assert.deepEqual(Object.keys(digestsOf(job.path("out"))), [...expected, ...foreign].sort());

  job.write("subjects.ndjson", '{"osm":"n1","wikidata":"Q1","box":[8,46,8,46]}\n');
  await job.run("import", ["--restart"]);
  await job.run("shards");
  assert.ok(!existsSync(job.path("out/cells/0299-0264.tar.zst")));
});

test("index.json names the languages and the sources, and has the same bytes in another folder", async () => {
  const [job, twin] = await Promise.all([smallJob(), smallJob()]);
  const { languages, sources } = readIndex(job.path("out"));
  assert.deepEqual(languages, ["en", "de", "fr", "es"]);
  const digests = Object.fromEntries(sources.map((source) => [source.role, source.sha256]));
  assert.equal(digests.wikidata, sha256(job.read("wikidata.dump")));
  assert.equal(digests["wikipedia.en"], sha256(job.read("en.dump")));
  assert.deepEqual(twin.read("out/index.json"), job.read("out/index.json"));
});

test("--counts is merged, --done is listed unwritten, and --no-text leaves an article's key", async () => {
  const job = await smallJob();
  const before = readIndex(job.path("out"));
  const done = { [CELL]: { sha256: "a".repeat(64), bytes: 7 } };
  rmSync(job.path("inputs.json"));
  rmSync(job.path(`out/${CELL}`));
  await job.run("shards", [
    "--counts",
    job.path(job.write("c.json", '{"landmarks": 3}')),
    "--done",
    job.path(job.write("d.json", JSON.stringify(done))),
  ]);
  const shards = before.shards.map((shard) => ({ ...shard, ...done[shard.path] }));
  assert.deepEqual(readIndex(job.path("out")), {
    ...before,
    shards,
    counts: { ...before.counts, landmarks: 3 },
  });
  assert.ok(!existsSync(job.path(`out/${CELL}`)));

  await job.run("shards", ["--no-text"]);
  assert.deepEqual((await readOutput(job.path("out"))).facts["article en:Z"], {
    kind: "article",
    key: "en:Z",
    status: "missing",
  });
  await job.fails("shards", 2, /c.json, key "landmarks"/, ["--done", job.path("c.json")]);
});

test("many subjects, on several threads and from several stretches, land in their own cells", async () => {
  const count = 21_000;
  const [west, south] = [(id) => 8.1 + (id % 7), (id) => 46.1 + (id % 3)];
  const ids = Array.from({ length: count }, (_, index) => index + 1);
  const tags = ids.map((id) => ({ wikidata: `Q${id}`, box: [west(id), south(id), west(id), south(id)] }));
  const job = new Job({ tags, items: ids.map((id) => item({ id: `Q${id}` })) });
  await job.run("import");
  await job.run("shards", ["--threads", "3"]);
  const cells = readIndex(job.path("out")).shards.slice(1);
  assert.equal(cells.length, 21);
  for (const { path } of cells) {
    const keys = (await readShard(job.path(`out/${path}`))).facts.map(({ key }) => key);
    const own = ids.filter((id) => id % 21 === keys[0].slice(1) % 21).map((id) => `Q${id}`);
    assert.deepEqual(keys, [...own.sort(), ...own.map((key) => `wikidata:${key}`)], path);
  }
  assert.equal(existsSync(job.path("shards.spool")), false);

  const inRounds = ["shards", "--work", job.work, "--out", job.path("rounds"), "--json"];
  const { stdout } = await wiki(inRounds, { env: { WIKI_SPOOL_BYTES: "4000000" } });
  assert.ok(
    stdout.match(/"stage":"sorting facts","done":0,/g).length > 2,
    "a small disk gives several rounds",
  );
  assert.deepEqual(digestsOf(job.path("rounds")), digestsOf(job.path("out")));
});
