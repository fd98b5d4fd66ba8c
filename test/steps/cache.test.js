import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bzip2, gzip, item, snapshot, wikidataDump, wikidataGzip } from "../../fixtures/formats.js";
import { digestsOf, Job } from "../support/job.js";
import { manyItems, manyPages } from "../support/large-dump.js";
import { scratch } from "../support/wiki.js";

const ITEMS = manyItems(900);
const DUMPS = {
  bz2: bzip2(wikidataDump(ITEMS), { level: 1 }),
  "gzip members": wikidataGzip(ITEMS, { perMember: 20 }),
  "one gzip member": gzip(wikidataDump(ITEMS)),
};
const env = { WIKI_SEGMENT_BYTES: "60000" };
const FIRST = ["Q99", "Q100"];
const OTHERS = [
  "Q300",
  "Q301",
  "Q5000",
  "Q6000",
  { wikipedia: "de:Ort 400" },
  { wikipedia: "de:Ort 402" },
  { wikipedia: "de:Nowhere" },
];

const jobOf = (tags, wikidata) => new Job({ tags, wikidata, redirects: { Q5000: "Q500" } });

async function runWith(job, flags) {
  const { status, stderr, events } = await job.call("run", [...flags, "--json", "--verbose"], { env });
  assert.equal(status, 0, stderr);
  return { stderr, events, shards: digestsOf(job.path("out")) };
}

for (const [name, dump] of Object.entries(DUMPS)) {
  test(`other subjects from a cache of ${name} give the same bytes as without it, and no first pass`, async () => {
    const cache = scratch();
    await runWith(jobOf(FIRST, dump), ["--cache", cache]);
    const cached = await runWith(jobOf(OTHERS, dump), ["--cache", cache]);
    assert.deepEqual(cached.shards, (await runWith(jobOf(OTHERS, dump), [])).shards);
    assert.doesNotMatch(cached.stderr, /reading (Wikidata|the \w+ table)/);
    const fetched = cached.events.filter(({ stage }) => stage === "fetching items").map(({ total }) => total);
    assert.ok(fetched.length > 0);
    assert.match(cached.stderr, /reading about [\d.]+ \w+ of the dump's [\d.]+ \w+ for \d+ items?/);
    if (name !== "one gzip member")
      assert.ok(Math.max(...fetched) < 0.75 * dump.length, `read ${fetched} of ${dump.length}`);
  });
}

test("every item can be fetched again by its span", async () => {
  const tags = ITEMS.map(({ id }) => id);
  for (const dump of [DUMPS.bz2, DUMPS["gzip members"]]) {
    const cache = scratch();
    await runWith(jobOf([], dump), ["--cache", cache]);
    const job = jobOf(tags, dump);
    assert.deepEqual((await job.run("import", ["--cache", cache], { env })).links, {
      present: 900,
      missing: 0,
    });
  }
});

test("a cache of another dump is not used, even if that has the same size and the same two ends", async () => {
  const padding = (id) =>
    gzip(`${JSON.stringify(item({ id, labels: { en: "x".repeat(300_000) } }))}\n`, { level: 0 });
  const dumpWith = (id) =>
    Buffer.concat([padding("Q8"), gzip(`${JSON.stringify(item({ id }))}\n`, { level: 0 }), padding("Q9")]);
  const cache = scratch();
  await jobOf(["Q1"], dumpWith("Q1")).run("import", ["--cache", cache]);
  const { facts } = await jobOf(["Q1", "Q2"], dumpWith("Q2")).finish(["--cache", cache]);
  assert.deepEqual([facts["entity Q1"].status, facts["entity Q2"].status], ["missing", "present"]);
});

test("two runs share a cache at once, a finished import can fill one, and a restart leaves its entries as they are", async () => {
  const cache = scratch();
  const jobs = [jobOf(OTHERS, DUMPS.bz2), jobOf(OTHERS, DUMPS.bz2)];
  const [a, b] = await Promise.all(jobs.map((job) => runWith(job, ["--cache", cache])));
  assert.deepEqual(a.shards, b.shards);
  const entries = digestsOf(cache);
  assert.deepEqual(
    Object.keys(entries).filter((name) => name.endsWith(".partial")),
    [],
  );

  const later = scratch();
  await jobs[0].run("import", ["--cache", later]);
  assert.equal(readdirSync(later).filter((name) => name.startsWith("wikidata-")).length, 2);
  for (const job of jobs) {
    job.write("job.json", "{}");
    job.write("wikidata.dump", wikidataGzip([item({ id: "Q987654" })]));
    await job.run("import", ["--restart"]);
  }
  assert.deepEqual(digestsOf(cache), entries);
});

test("damage anywhere in a cached index changes no output, and an entry that was found damaged is replaced", async () => {
  const cache = scratch();
  const { shards } = await runWith(jobOf(OTHERS, DUMPS.bz2), ["--cache", cache]);
  const entry = join(
    cache,
    readdirSync(cache).find((name) => name.startsWith("wikidata-index")),
  );
  const intact = readFileSync(entry);
  const flipped = [3, 35, intact.length >> 1, intact.length - 9].map((at) =>
    Buffer.from(intact).fill(intact[at] ^ 1, at, at + 1),
  );
  let repairs = 0;
  for (const damaged of [...flipped, intact.subarray(0, -16)]) {
    rmSync(entry);
    writeFileSync(entry, damaged);
    const again = await runWith(jobOf(OTHERS, DUMPS.bz2), ["--cache", cache]);
    assert.deepEqual(again.shards, shards);
    if (!/wikidata.index is damaged/.test(again.stderr)) continue;
    repairs++;
    assert.notDeepEqual(readFileSync(entry), damaged);
  }
  assert.ok(repairs >= 4);
});

test("articles reads only the chunks that have a wanted title, when the cache knows them", async () => {
  const cache = scratch();
  const pages = manyPages(300, "en");
  const chunkedJob = (tags) => {
    const job = jobOf(tags, DUMPS["gzip members"]);
    job.setInputs({
      wikipedia: {
        en: [0, 1, 2].map((chunk) =>
          job.write(`chunk${chunk}`, snapshot(pages.slice(chunk * 100, chunk * 100 + 100))),
        ),
      },
    });
    return job;
  };
  await runWith(chunkedJob(FIRST), ["--cache", cache]);
  const tags = ["Q150", "Q800", { wikipedia: "en:To 160" }];
  const cached = await runWith(chunkedJob(tags), ["--cache", cache]);
  assert.deepEqual(cached.stderr.match(/reading en.wikipedia[^:]*/g), ["reading en.wikipedia, chunk 2 of 3"]);
  assert.deepEqual(cached.shards, (await runWith(chunkedJob(tags), [])).shards);
});
