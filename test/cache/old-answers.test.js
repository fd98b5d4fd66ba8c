import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { fetchCommons } from "../../dist/index.js";
import { Job, photo, picture, setUp } from "../commons/support.js";
import { API, withCommons } from "../release/commons.js";
import { unpack } from "../release/play.js";
import { scratch, wikiResult } from "../support/wiki.js";
import { daysAgo } from "./support.js";

const KEY = "File:A.png";
const REFUSAL = { json: { error: { code: "readapidenied", info: "Not now." } } };

/** A job that got its answers 31 days ago. `ask` gives the kinds of the requests that a call makes. */
async function oldJob(t, files, requests) {
  const { commons, job } = await setUp(t, files);
  if (requests) job.request(requests);
  const ask = async (more) => {
    commons.log.length = 0;
    await fetchCommons({ work: job.work, api: commons.api, reserve: 0, ...more });
    return commons.log.map(({ kind }) => kind);
  };
  await daysAgo(31, ask);
  return { commons, job, ask };
}

test("an answer is checked once it is older than --max-age, and the plan knows", async (t) => {
  const { job, ask } = await oldJob(t, [photo("A.png")]);
  const status = await wikiResult(["status", "--work", job.work]);
  assert.match(status.steps.find(({ step }) => step === "commons").reason, /older than --max-age/);
  assert.deepEqual(await ask({ maxAge: 32 }), []);
  assert.deepEqual(await ask(), ["describe"]);
  assert.deepEqual(await ask(), []);
  assert.equal((await job.run(["--max-age", "0"])).requests, 1);
  await job.fails(2, /a number of days, 0 or more/, ["--max-age", "month"]);
  await assert.rejects(ask({ maxAge: -1 }), /maxAge must be a number of days/);
});

test("a date from a clock that was ahead does not hold", async (t) => {
  const { ask } = await oldJob(t, [photo("A.png")]);
  await daysAgo(-400, ask);
  assert.deepEqual(await ask(), ["describe"]);
});

test("a check that fails or gives an older revision replaces nothing, and is made again", async (t) => {
  const { commons, job, ask } = await oldJob(t, [photo("A.png")]);
  const facts = () => ["commons", "file"].map((kind) => job.fact(kind, KEY));
  const before = facts();
  commons.intercept = () => REFUSAL;
  await assert.rejects(ask(), { reason: "busy" });
  assert.deepEqual([facts(), job.failures()], [before, {}]);
  commons.intercept = () => ({ json: { error: { code: "urlparamnormal" } } });
  await ask();
  assert.deepEqual([facts(), job.failures()], [before, { [`commons ${KEY}`]: "api_error" }]);

  commons.intercept = undefined;
  commons.wiki.edit("A.png", { revision: 3, license: "All rights reserved" });
  await ask();
  assert.deepEqual([facts(), job.failures()], [before, { [`commons ${KEY}`]: "stale_answer" }]);

  commons.wiki.edit("A.png", { revision: before[0].revision, license: "CC0" });
  assert.deepEqual(await ask(), ["describe"]);
  assert.deepEqual([facts(), job.failures()], [before, {}]);
});

test("a changed file keeps its photo and credit together until the new ones are witnessed", async (t) => {
  const { commons, job, ask } = await oldJob(t, [photo("A.png", { pageid: 7 })]);
  const [description, file] = ["commons", "file"].map((kind) => job.fact(kind, KEY));
  const upload = { timestamp: "2025-02-02T00:00:00Z", thumbnail: () => picture(99) };
  commons.wiki.edit("A.png", { ...upload, artist: "Grace", depicts: ["Q42"] });
  commons.intercept = ({ kind }) => (kind === "media" ? { status: 404 } : undefined);
  await ask();
  assert.deepEqual([job.fact("commons", KEY), job.fact("file", KEY)], [description, file]);
  assert.deepEqual(job.failures(), { [`file ${KEY}`]: "http_error" });

  commons.intercept = undefined;
  assert.deepEqual(await ask(), ["describe", "media", "describe", "mediainfo"]);
  assert.notEqual(job.fact("file", KEY).asset.sha256, file.asset.sha256);
  assert.equal(job.fact("commons", KEY).imageinfo.extmetadata.Artist.value, "Grace");
  assert.equal(job.fact("mediainfo", "M7").statements.P180[0].mainsnak.datavalue.value.id, "Q42");
  assert.deepEqual(job.failures(), {});
});

test("a photo whose upload has been hidden goes, and the cache does not bring it back", async (t) => {
  const { commons, job, ask } = await oldJob(t, [photo("A.png")]);
  const cache = join(scratch(), "cache");
  await ask({ cache });
  commons.wiki.edit("A.png", { imageinfo: { filehidden: true } });
  await ask({ cache, maxAge: 0 });
  await ask({ cache });
  assert.deepEqual(
    [job.fact("file", KEY), job.failures()],
    [undefined, { [`commons ${KEY}`]: "file_hidden" }],
  );
});

test("only the categories that were touched, or whose count differs, are listed again", async (t) => {
  const files = ["Kept", "Swapped", "Shrunk", "Shrunk", "Other"].map((name, at) =>
    photo(`${at}.png`, { categories: [name] }),
  );
  const { commons, job, ask } = await oldJob(t, files, { Q1: { categories: ["Kept", "Swapped", "Shrunk"] } });
  commons.wiki.edit("1.png", { categories: [] });
  commons.wiki.edit("4.png", { categories: ["Swapped"] });
  commons.wiki.files.delete("2.png");
  assert.deepEqual(await ask(), ["categoryInfo", "category", "category"]);
  const members = (name) => job.fact("category", `Category:${name}`).members.map(({ title }) => title);
  assert.deepEqual(["Kept", "Swapped", "Shrunk"].flatMap(members), [
    "File:0.png",
    "File:4.png",
    "File:3.png",
  ]);
  assert.deepEqual(await ask(), []);
});

test("a stopped check of everything goes on where it was", async (t) => {
  const titles = Array.from({ length: 60 }, (_, at) => `${at}.png`);
  const { commons, ask } = await oldJob(t, [], { Q1: { commons: titles } });
  commons.intercept = () => (commons.log.length > 1 ? { status: 429 } : undefined);
  await assert.rejects(ask({ maxAge: 0 }), /Wikimedia is busy/);
  commons.intercept = undefined;
  await ask({ maxAge: 0 });
  assert.deepEqual(
    commons.log.map(({ params }) => params.titles.split("|").length),
    [10],
  );
});

test("a job that began without a cache gives it its photos at their next check", async (t) => {
  const { commons, ask } = await oldJob(t, [photo("A.png")]);
  const cache = join(scratch(), "cache");
  await ask({ cache });
  const other = new Job(commons.api).request({ Q1: { files: ["A.png"] } });
  const { photos, downloads } = await other.run([], { WIKI_CACHE: cache });
  assert.deepEqual([photos, downloads], [1, 0]);
});

test("the first release's answers count from the day when a later one first opens them", async () => {
  const work = await unpack("finished");
  const options = { work, api: API, reserve: 0 };
  await withCommons(async () => {
    assert.equal((await fetchCommons(options)).requests, 0);
    const everything = { ...options, work: await unpack("finished"), maxAge: 0 };
    const checked = await fetchCommons(everything);
    assert.deepEqual([checked.requests > 0, checked.downloads], [true, 0]);
    assert.equal((await daysAgo(-28, () => fetchCommons(options))).requests, 0);
    assert.ok((await daysAgo(-31, () => fetchCommons(options))).requests > 0);
  });
});
