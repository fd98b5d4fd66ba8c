import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { bzip2, gzip, tar, wikidataDump, wikidataGzip } from "../../fixtures/formats.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";
import { ITEMS, jobOn, prepareArguments, runToShards } from "./support.js";

const TEXT = wikidataDump(ITEMS);

async function assertSameShards(dump, cache) {
  const cached = await runToShards(jobOn(dump), ["--cache", cache]);
  const alone = await runToShards(jobOn(dump));
  assert.deepEqual(cached.files, alone.files);
  for (const stage of ["reading Wikidata", "reading the page table"])
    assert.deepEqual([alone.stages.has(stage), cached.stages.has(stage)], [true, false]);
}

for (const [name, dump] of Object.entries({ bz2: bzip2(TEXT, { level: 1 }), gzip: wikidataGzip(ITEMS) })) {
  test(`${name}: a job from joined parts gives the bytes of a job without a cache`, async () => {
    const job = jobOn(dump);
    const cache = scratch();
    const parts = await Promise.all(
      ["3/3", "1/3"].map((part) => wikiResult(prepareArguments(job, cache, part))),
    );
    const read = parts[0].scanned_bytes + parts[1].scanned_bytes;
    assert.ok(read > dump.length / 3 && read < dump.length);
    const temporary = scratch();
    assert.deepEqual(await wikiResult(prepareArguments(job, cache), { env: { TMPDIR: temporary } }), {
      event: "result",
      step: "prepare",
      cache,
      scanned_bytes: dump.length - read,
      reused_bytes: read,
    });
    const left = [...readdirSync(cache), ...readdirSync(temporary)].filter(
      (file) => !file.startsWith("sha256"),
    );
    assert.deepEqual(left.map((file) => file.split(".")[0]).sort(), [
      "wikidata-index-v3",
      "wikidata-redirects-v2",
    ]);
    await assertSameShards(dump, cache);
    const late = await wiki(prepareArguments(job, cache, "2/3"));
    assert.match(late.stdout, /has part 2 of 3\. Read 0 B of the dump/);
  });
}

test("a dump that cannot be cut is refused with --part, and read in one pass without", async () => {
  const cache = scratch();
  const ofTar = prepareArguments(jobOn(gzip(tar({ "all.json": TEXT }))), cache, "1/2");
  await wikiFails(ofTar, 2, /wikidata\.dump cannot be split into parts: it is a tar\. .*leave out --part/);
  const job = jobOn(gzip(TEXT));
  await wikiFails(prepareArguments(job, cache, "1/2"), 2, /it is one gzip stream/);
  await wikiResult(prepareArguments(job, cache));
  await assertSameShards(gzip(TEXT), cache);
});

test("a wrong part, table or cache is refused before the dump is read", async () => {
  const job = jobOn(wikidataGzip(ITEMS));
  const cache = scratch();
  for (const part of ["0/4", "5/4", "3"])
    await wikiFails(prepareArguments(job, cache, part), 2, /I from 1 to N/);
  await wikiFails(prepareArguments(job, job.path("page.dump"), "1/2"), 2, /there is a file where a folder/);
  job.setInputs({ wikidata_pages: "redirect.dump" });
  await wikiFails(prepareArguments(job, cache), 2, /key "wikidata_pages"/);
  job.setInputs({ wikidata: { api: "http://127.0.0.1:1/w/api.php" } });
  await wikiFails(prepareArguments(job, cache), 2, /only a dump can be prepared.*--source dumps/);
  assert.deepEqual(readdirSync(cache), []);
});
