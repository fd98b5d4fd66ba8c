// Wikimedia's media hosts: refused originals, and each host's pace.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useClock } from "../support/clock.js";
import { scratch } from "../support/wiki.js";
import { Job, photo, picture, setUp } from "./support.js";

const AS_GATEWAY = { asGateway: true };
const REAL_WAITS = { WIKI_WAIT_SCALE: undefined };
const narrow = (...widths) => widths.map((width) => photo(`${width}.png`, { width, height: 200 }));
const to = ({ log }, name) => log.filter(({ host }) => host === `${name}.wikimedia.org`);
const gapsOf = (log) => log.slice(1).map(({ at }, n) => at - log[n].at);

test("a refused original gives the largest thumbnail below its width, with no wait", async (t) => {
  const clock = useClock(t);
  const files = narrow(120, 121, 330, 331, 500, 501);
  const { commons, job } = await setUp(t, files, undefined, AS_GATEWAY);
  await job.run([], REAL_WAITS);

  assert.ok(clock.elapsed < 10_000);
  assert.deepEqual(
    files.map(({ title }) => job.fact("file", `File:${title}`)?.asset.input),
    [undefined, "thumbnail120", "thumbnail250", "thumbnail330", "thumbnail330", "thumbnail500"],
  );
  assert.deepEqual(job.failures(), { "file File:120.png": "original_refused" });
  const { asset } = job.fact("file", "File:330.png");
  const { thumburl, thumbwidth, thumbheight } = job.fact("commons", "File:330.png").imageinfo;
  assert.match(asset.url, /^https:\/\/thumb\.wikimedia\.org\/.*\/250px-330\.png/);
  assert.deepEqual([thumburl, thumbwidth, thumbheight], [asset.url, 250, 152]);
  const stored = job.assets().find((path) => path.endsWith(asset.sha256));
  assert.deepEqual(readFileSync(join(job.work, "assets", stored)), picture(files[2].pageid));

  await job.run([], REAL_WAITS);
  assert.equal(to(commons, "upload").length, 1, "no original is asked for during the backoff");
  clock.advance(600_000);
  commons.wiki.refusesOriginals = false;
  await job.run([], REAL_WAITS);
  assert.deepEqual([job.fact("file", "File:120.png").asset.input, job.failures()], ["original", {}]);
});

test("a smaller thumbnail stays one through a check, a new credit and a cache", async (t) => {
  const { commons, job } = await setUp(t, narrow(400), undefined, AS_GATEWAY);
  const cache = ["--cache", scratch()];
  await job.run(cache);
  const { asset } = job.fact("file", "File:400.png");
  const assertKept = async (one, flags) => {
    assert.equal((await one.run([...cache, ...flags])).downloads, 0);
    assert.deepEqual(one.fact("file", "File:400.png").asset, asset);
    assert.equal(one.fact("commons", "File:400.png").imageinfo.thumburl, asset.url);
  };
  const newJob = () => new Job(commons.api, commons.origin).request({ Q1: { files: ["400.png"] } });
  commons.wiki.refusesOriginals = false;
  await assertKept(job, ["--max-age", "0"]);
  await assertKept(newJob(), []);
  commons.wiki.edit("400.png", { artist: "Bea" });
  await assertKept(job, ["--max-age", "0"]);
  await assertKept(newJob(), ["--max-age", "0"]);
});

test("a wiki that serves all from one host may refuse its originals too", async (t) => {
  useClock(t);
  const { commons, job } = await setUp(t, narrow(400));
  commons.wiki.refusesOriginals = true;
  await job.run([], REAL_WAITS);
  assert.equal(job.fact("file", "File:400.png").asset.input, "thumbnail330");
  assert.ok(Math.max(...gapsOf(commons.log)) < 1000);
});

for (const flags of [[], ["--cache", scratch()]]) {
  test(`each media host has its own pace${flags.length > 0 ? ", in a cache too" : ""}`, async (t) => {
    useClock(t);
    const widths = Array.from({ length: 12 }, (_, n) => 300 + n);
    const { commons, job } = await setUp(t, narrow(...widths, 801, 802, 803), undefined, AS_GATEWAY);
    commons.wiki.refusesOriginals = false;
    await job.run(flags, REAL_WAITS);
    assert.deepEqual(gapsOf(to(commons, "upload")), Array(11).fill(1100));
    assert.equal(Math.min(...gapsOf(to(commons, "thumb"))), 110);
  });
}
