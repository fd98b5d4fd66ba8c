import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { importArticles, importWikidata, verify, writeShards } from "../../dist/index.js";
import { apiJob, randomWorld, range, serve } from "../apis/support.js";
import { picture } from "../commons/support.js";
import { rowsOf } from "../places/support.js";
import { Job } from "../support/job.js";
import { scratch } from "../support/wiki.js";
import { daysAgo, fileOf, pageOf, place, shardsOf, wikimedia } from "./support.js";

const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);
const newUpload = (seed) => ({
  timestamp: "2025-01-01T00:00:00Z",
  bytes: () => picture(seed, 24),
  thumbnail: () => picture(seed),
});

test("a second job over the same places asks for nothing, and writes the same shards", async (t) => {
  const web = await wikimedia(t, 6);
  web.wiki.files.delete(fileOf(2));
  web.wiki.edit(fileOf(3), { depicts: undefined });
  const [first, second] = [web.newJob(), web.newJob()];
  for (const job of [first, second]) job.write("requests.json", '{"Q1": {"categories": ["Tests"]}}');
  assert.equal((await web.run(first)).media, 5);
  assert.deepEqual(await web.run(second), {});
  assert.deepEqual(shardsOf(second), shardsOf(first));
});

test("redirects, absent items, titles and langlinks come from the cache as from the APIs", async (t) => {
  for (const seed of [1, 2]) {
    const world = randomWorld(seed);
    const server = await serve(t, world);
    const cache = join(scratch(), "cache");
    const outputWith = async (more) => {
      const job = apiJob(world);
      const options = { work: job.work, reserve: 0, threads: 1, ...server.options, ...more };
      server.log.length = 0;
      for (const step of [importWikidata, importArticles, writeShards]) await step(options);
      return job.output();
    };
    const first = await outputWith({ cache });
    assert.deepEqual(await outputWith({ cache }), first);
    assert.equal(server.log.length, 0);
    assert.deepEqual(await outputWith({ cache, maxAge: 0 }), first);
    assert.ok(server.log.length > 0);
  }
});

test("a month in which 2% changed costs at most 8% of the first, with a cache or without", async (t) => {
  const web = await wikimedia(t, 200);
  const job = web.newJob();
  const first = await daysAgo(31, () => web.run(job));
  const alone = new Job();
  cpSync(job.work, alone.work, { recursive: true });
  alone.write("job.json", '{"main_photos": true}');
  // The dearest changes: each is to another place, and each photo has a new upload.
  for (const at of range(4, 0)) {
    const id = 50 * at + 1;
    web.world.items[id - 1] = place(id, { labels: { en: "Renamed" }, revision: 5000 });
    web.world.wikipedia.en[id] = pageOf(id + 1, { revision: 9000 + id });
    web.wiki.edit(fileOf(id + 2), newUpload(900 + id));
  }
  const afresh = web.newJob();
  await web.run(afresh, { cache: undefined });
  for (const [name, each] of Object.entries({ "with a cache": job, without: alone })) {
    const second = await web.update(each);
    t.diagnostic(`${name}: ${total(first)} requests, then ${total(second)}: ${JSON.stringify(second)}`);
    assert.deepEqual([second.items, second.lead, second.media], [1, 4, 4]);
    assert.ok(total(second) <= 0.08 * total(first), JSON.stringify({ first, second }));
    assert.deepEqual(shardsOf(each), shardsOf(afresh));
  }
});

test("a new job checks the cache's old answers, and the next one asks for nothing", async (t) => {
  const web = await wikimedia(t, 4);
  await daysAgo(31, () => web.run(web.newJob()));
  assert.deepEqual(await web.run(web.newJob(), { maxAge: 40 }), {});
  assert.deepEqual(await web.run(web.newJob()), { revisions: 2, titles: 1, describe: 1 });
  assert.deepEqual(await web.run(web.newJob()), {});
});

test("an item that was merged or deleted is asked for", async (t) => {
  const web = await wikimedia(t, 4);
  const job = web.newJob();
  await web.run(job);
  web.world.redirects = { Q1: "Q4" };
  web.world.items.splice(1, 1);
  await web.run(job, { restart: true, maxAge: 0 });
  const { facts } = await job.output();
  assert.equal(facts["entity Q1"].identity, "Q4");
  assert.equal(facts["link wikidata:Q2"].status, "missing");
  assert.equal(facts["entity Q3"].entity.labels.en.value, "Place 3");
});

for (const way of ["the same job without a cache", "a restarted job", "a new job on the same cache"]) {
  for (const mainPhotos of [true, false]) {
    const asked = mainPhotos ? "main" : "requested";
    test(`a deleted or relicensed ${asked} photo leaves shards and export: ${way}`, async (t) => {
      const web = await wikimedia(t, 5);
      const newJob = () => {
        const job = web.newJob();
        const requests = range(5).map((id) => [`Q${id}`, { files: [fileOf(id)] }]);
        if (!mainPhotos) job.write("requests.json", JSON.stringify(Object.fromEntries(requests)));
        return job;
      };
      const shipped = async (job, more) => {
        const cache = way.includes("without") ? undefined : web.cache;
        await web.run(job, { export: job.path("places.gpkg"), mainPhotos, cache, ...more });
        const { facts } = await job.output();
        const inShards = range(5).filter((id) => facts[`file File:${fileOf(id)}`]);
        const inExport = rowsOf(job.path("places.gpkg"), "SELECT * FROM photos").length;
        assert.equal(inExport, inShards.length);
        assert.deepEqual((await verify({ out: job.path("out") })).faults, []);
        return inShards;
      };
      let job = newJob();
      assert.deepEqual(await daysAgo(31, () => shipped(job)), [1, 2, 3, 4, 5]);

      web.wiki.files.delete(fileOf(1));
      web.wiki.edit(fileOf(2), { license: "CC BY-NC 2.0" });
      // A template has changed, and the page has not.
      web.wiki.edit(fileOf(3), { license: "All rights reserved", revision: 1003 });
      web.wiki.edit(fileOf(4), { license: "CC BY-SA 4.0" });
      if (way.includes("new job")) job = newJob();
      assert.deepEqual(await shipped(job, { restart: way.includes("restarted") }), [4, 5]);
      const { facts } = await job.output();
      assert.equal(facts[`commons File:${fileOf(1)}`].status, "missing");
      assert.match(JSON.stringify(facts[`file File:${fileOf(4)}`].revision_after), /CC BY-SA 4\.0/);

      web.wiki.edit(fileOf(2), { license: "CC0" });
      assert.deepEqual(await shipped(job, { maxAge: 0 }), [2, 4, 5]);
      assert.equal(web.server.log.filter(({ path }) => path.includes("/images/")).length, 5);
    });
  }
}

test("a subject whose photo was deleted gets its next one", async (t) => {
  const web = await wikimedia(t, 2);
  web.world.items[0] = place(1, { claims: { P18: [fileOf(1), fileOf(2)] } });
  const job = web.newJob(["Q1"]);
  await web.run(job);
  web.wiki.files.delete(fileOf(1));
  await web.run(job, { maxAge: 0 });
  const { facts } = await job.output();
  assert.deepEqual(
    Object.keys(facts).filter((name) => name.startsWith("file ")),
    [`file File:${fileOf(2)}`],
  );
});
