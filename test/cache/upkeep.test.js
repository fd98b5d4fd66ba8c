import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { AnswerStore } from "../../dist/cache/answer-store.js";
import { Cache } from "../../dist/cache/cache.js";
import { listCache, pruneCache } from "../../dist/cache/upkeep.js";
import { importWikidata } from "../../dist/index.js";
import { item } from "../../fixtures/formats.js";
import { unpack } from "../release/play.js";
import { Job } from "../support/job.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";
import { DAY_MS, daysAgo, fileOf, filesIn, shardsOf, wikimedia } from "./support.js";

const countsOf = ({ groups }) => Object.fromEntries(groups.map(({ kind, entries }) => [kind, entries]));

function lastUsed(path, days) {
  const time = new Date(Date.now() - days * DAY_MS);
  utimesSync(path, time, time);
}

const DAMAGES = {
  empty: () => Buffer.alloc(0),
  "cut short": (bytes) => bytes.subarray(0, bytes.length >> 1),
  "a changed byte": (bytes) =>
    Buffer.concat([bytes.subarray(0, -3), Buffer.of(~bytes.at(-3)), bytes.subarray(-2)]),
  garbage: () => Buffer.alloc(5000, "x"),
};

test("damaged and half-written entries change no output, and are mended", async (t) => {
  const web = await wikimedia(t, 4);
  const first = web.newJob();
  const asked = await web.run(first);
  const warnings = [];
  const onProgress = ({ level, text }) => level === "warning" && warnings.push(text);
  for (const [name, damage] of Object.entries(DAMAGES)) {
    for (const path of filesIn(web.cache)) writeFileSync(path, damage(readFileSync(path)));
    const job = web.newJob();
    assert.deepEqual(await web.run(job, { onProgress }), asked, name);
    assert.deepEqual(shardsOf(job), shardsOf(first), name);
  }
  assert.deepEqual(warnings, []);
  assert.deepEqual(await web.run(web.newJob()), {});
});

test("the loss of any one kind of entry changes no output", async (t) => {
  const web = await wikimedia(t, 2);
  const first = web.newJob();
  await web.run(first);
  for (const kind of Object.keys(countsOf(await listCache({ cache: web.cache })))) {
    for (const path of filesIn(web.cache)) if (path.includes(`/${kind}/`)) writeFileSync(path, "");
    const job = web.newJob();
    assert.notDeepEqual(await web.run(job), {}, kind);
    assert.deepEqual(shardsOf(job), shardsOf(first), kind);
  }
});

test("a cache that cannot be written costs a warning", async (t) => {
  const web = await wikimedia(t, 2);
  const cache = scratch();
  writeFileSync(join(cache, "answers-v2"), "");
  const warnings = [];
  const onProgress = ({ level, text }) => level === "warning" && warnings.push(text);
  assert.equal((await web.run(web.newJob(), { cache, onProgress })).media, 2);
  assert.match(warnings[0], /^Cannot write to the cache/);
});

test("pruning everything at each request of running jobs changes no output", async (t) => {
  const web = await wikimedia(t, 6);
  const first = web.newJob();
  await web.run(first, { cache: undefined });
  await web.run(web.newJob(web.world.tags.slice(3)));
  let removed = 0;
  web.server.intercept = async () => {
    removed += (await pruneCache({ cache: web.cache, keepDays: 0 })).removed.entries;
  };
  const jobs = [web.newJob(), web.newJob()];
  await Promise.all(jobs.map((job) => web.run(job)));
  assert.ok(removed > 20);
  for (const job of jobs) assert.deepEqual(shardsOf(job), shardsOf(first));
});

test("list shows each kind, and prune removes what no job has used", async (t) => {
  const web = await wikimedia(t, 3);
  const { cache } = web;
  await web.run(web.newJob());
  const each = (count) => ({
    commons: count,
    file: count,
    mediainfo: count,
    picture: count,
    lead: count,
    title: count,
  });
  const listed = await wikiResult(["cache", "list"], { env: { WIKI_CACHE: cache } });
  assert.deepEqual(countsOf(listed), { ...each(3), item: 4 });
  const answers = filesIn(join(cache, "answers-v2"));
  assert.equal(listed.bytes, Buffer.concat(answers.map((path) => readFileSync(path))).length);

  for (const path of answers) lastUsed(path, 100);
  await web.run(web.newJob(["Q1"]));
  const { stdout } = await wiki(["cache", "prune", "--cache", cache, "--dry-run"]);
  assert.match(stdout, /^picture +commons\.wikimedia\.org +2 +[\d.]+ k?B +\d{4}-\d\d-\d\d$/m);
  assert.match(stdout, /^Would remove 14 entries \(.*\), and keep 8 entries/m);
  assert.equal((await pruneCache({ cache, keepDays: 101 })).removed.entries, 0);
  const pruned = await wikiResult(["cache", "prune", "--cache", cache, "--keep-days", "99"]);
  assert.deepEqual(countsOf(pruned.removed), { ...each(2), item: 2 });
  assert.deepEqual(await web.run(web.newJob(["Q1"])), {});
});

test("prune removes superseded files of dumps, and spares work in progress and others' files", async () => {
  const cache = scratch();
  const importWith = () =>
    importWikidata({ work: new Job({ tags: ["Q1"], items: [item({ id: "Q1" })] }).work, cache, reserve: 0 });
  await importWith();
  for (const path of filesIn(cache)) lastUsed(path, 100);
  await importWith();
  const index = readdirSync(cache).find((name) => name.startsWith("wikidata-index-v3."));
  const [, probe, digest] = index.split(".");
  const part = (ofProbe) => `wikidata-index-v3-slice-v1.${ofProbe}.of-4.0-99.${digest}`;
  const names = {
    older: index.replace(/-v\d+\./, "-v1."),
    joined: part(probe),
    waiting: part("0".repeat(16)),
    partial: `${randomUUID()}.partial`,
    foreign: "notes.txt",
  };
  for (const name of Object.values(names)) writeFileSync(join(cache, name), "x");
  const prune = async (keepDays) => countsOf((await pruneCache({ cache, keepDays })).removed);
  const { digest: _, ...atOnce } = await prune();
  assert.deepEqual(atOnce, { "wikidata-index": 1 });
  assert.ok(readdirSync(cache).includes(index));
  assert.deepEqual(await daysAgo(-2, prune), { part: 1, partial: 1 });
  await daysAgo(-2, () => prune(0));
  assert.deepEqual(readdirSync(cache), [names.foreign]);
});

test("prune spares files whose names only resemble the cache's", async () => {
  const cache = scratch();
  const probe = "0".repeat(16);
  const digest = "a".repeat(64);
  const paths = [
    "sha256-v1.txt",
    "sha256-v1.1-2-3-4.bak",
    `${"-".repeat(36)}.partial`,
    `backup-wikidata-index-v1.${probe}.${digest}`,
    `wikidata-index-v1.${probe}.copy of ${digest}`,
    `tiles-v3.${probe}.${digest}`,
    `answers-v1/mine/photos/2026/${digest}`,
  ].map((name) => join(cache, name));
  for (const path of paths) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "x");
  }
  await daysAgo(-2, () => pruneCache({ cache, keepDays: 0 }));
  assert.deepEqual(filesIn(cache), paths.sort());
});

test("all of the first release's cache is known, and its side files count from their last link", async () => {
  const cache = join(await unpack("cache"), "cache");
  const names = readdirSync(cache);
  for (const path of filesIn(cache)) lastUsed(path, 100);
  assert.equal((await listCache({ cache })).entries, names.length);
  await pruneCache({ cache });
  assert.deepEqual(
    readdirSync(cache),
    names.filter((name) => !name.startsWith("sha256")),
  );
  await daysAgo(-71, () => pruneCache({ cache }));
  assert.deepEqual(readdirSync(cache), []);
});

test("an old job's side files are new to the cache that it gives them to", async () => {
  const cache = scratch();
  const job = new Job({ tags: ["Q1"], items: [item({ id: "Q1" })] });
  await importWikidata({ work: job.work, reserve: 0 });
  for (const name of ["wikidata.index", "wikidata.redirects"]) lastUsed(job.path(name), 100);
  await importWikidata({ work: job.work, reserve: 0, cache, restart: true });
  const { removed, kept } = await pruneCache({ cache });
  assert.deepEqual([countsOf(removed), countsOf(kept)["wikidata-index"]], [{}, 1]);
});

test("neither prune nor damage brings back a photo that lost its licence", async (t) => {
  const web = await wikimedia(t, 1);
  const shipsPhoto = async () => {
    const job = web.newJob();
    job.write("requests.json", JSON.stringify({ Q1: { files: [fileOf(1)] } }));
    await web.run(job, { mainPhotos: false, maxAge: 0 });
    return `file File:${fileOf(1)}` in (await job.output()).facts;
  };
  assert.equal(await shipsPhoto(), true);
  web.wiki.edit(fileOf(1), { license: "All rights reserved" });
  assert.equal(await shipsPhoto(), false);
  const { kept } = await daysAgo(-100, () => pruneCache({ cache: web.cache }));
  assert.deepEqual(countsOf(kept), { withdrawn: 1 });
  for (const path of filesIn(web.cache)) writeFileSync(path, "");
  assert.equal(await shipsPhoto(), false);
});

test("an entry that cannot be read is absent, and one that cannot be stored leaves no file", () => {
  const cache = new Cache(scratch());
  mkdirSync(join(cache.folder, "sha256-v1.1-2-3-4"));
  assert.equal(cache.digestOf("1-2-3-4"), undefined);

  const warnings = [];
  const store = new AnswerStore(cache, new URL("http://127.0.0.1/"), { warn: (text) => warnings.push(text) });
  store.put("item", "Q1", { value: 1, checkedAt: 1 });
  const [path] = filesIn(cache.folder);
  rmSync(path);
  mkdirSync(path);
  store.put("item", "Q1", { value: 2, checkedAt: 2 });
  assert.deepEqual([warnings.length, filesIn(cache.folder)], [1, []]);
});

test("a digest with a changed digit is not believed, and the first release's is", async () => {
  const cache = new Cache(scratch());
  const digest = "a".repeat(64);
  await cache.storeDigest("1-2-3-4", digest);
  assert.equal(cache.digestOf("1-2-3-4"), digest);
  assert.deepEqual(countsOf(await listCache({ cache: cache.folder })), { digest: 1 });
  const [path] = filesIn(cache.folder);
  writeFileSync(path, readFileSync(path, "latin1").replace("a", "c"));
  assert.equal(cache.digestOf("1-2-3-4"), undefined);
  writeFileSync(join(cache.folder, "sha256-v1.1-2-3-4"), digest);
  assert.equal(cache.digestOf("1-2-3-4"), digest);
});

test("the commands refuse a cache that is not named or not there", async () => {
  await wikiFails(["cache", "list"], 2, /Name the cache with --cache DIR, or in WIKI_CACHE/);
  await assert.rejects(pruneCache({ cache: join(scratch(), "absent") }), /There is no cache at/);
});
