import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { makeGraph } from "../../dist/corpus/graph/make.js";
import { sha256 } from "../../dist/system/digest.js";
import { bzip2, gzipMembers } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { dumpsOf, makeArgs } from "../support/graph.js";
import { onlyInAll, startWiki, wikiResult } from "../support/wiki.js";

const MANY_SEGMENTS = { WIKI_SEGMENT_BYTES: "16384" };

/** Enough articles for eight buckets. */
function randomWiki(articles = 17_000, redirects = 6000, links = 40_000) {
  const random = seededRandom(8);
  const pick = () => Math.floor((articles + redirects) * random() ** 2);
  return {
    pages: Array.from({ length: articles + redirects }, (_, page) => ({
      id: page + 1,
      title: `Page ${page}`,
      redirect: page >= articles,
    })),
    redirects: Array.from({ length: redirects }, (_, index) => ({
      from: articles + index + 1,
      title: `Page ${pick()}`,
    })),
    links: Array.from({ length: links }, () => ({ from: pick() + 1, title: `Page ${pick()}` })),
  };
}

const WIKI = randomWiki();
const withSdow = (options) => ({ ...options, sdow: join(options.work, "sdow.sqlite") });
const digests = (result) => [result.out, result.sdow].map((path) => sha256(readFileSync(path)));
const counts = ({ pages, redirects, links, pruned_redirects, pagelinks_rows }) => [
  pages,
  redirects,
  links,
  pruned_redirects,
  pagelinks_rows,
];
let whole;

before(async () => {
  whole = await makeGraph(withSdow(dumpsOf(WIKI)));
});

/**
 * Runs makeGraph and kills it at a stage's nth report. It dawdles in that stage, so that reports and
 * checkpoints fall due.
 */
const KILLED = `
  import { writeSync } from "node:fs";
  import { makeGraph } from ${JSON.stringify(import.meta.resolve("../../dist/corpus/graph/make.js"))};
  let [options, stage, reports] = JSON.parse(process.argv[1]);
  await makeGraph({ ...options, onProgress(event) {
    writeSync(1, JSON.stringify(event) + "\\n");
    if (event.stage !== stage) return;
    if (--reports === 0) process.kill(process.pid, "SIGKILL");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 260);
  } });`;

test("a kill in every phase is resumed, to the same bytes", onlyInAll, async () => {
  const options = { ...withSdow(dumpsOf(WIKI, { compress: Buffer.from })), threads: 1 };
  const resumesScan = (table) => (events) =>
    events.some(({ text }) => text?.match(`^reading the ${table} table.*from the last checkpoint`));
  const resumesSort = (direction) => (events) =>
    events[0].stage === `sorting the ${direction} links` && events[0].done === 4;
  const startsWith = (stage) => (events) => events[0].stage === stage;
  const kills = [
    ["reading the page table", 4, resumesScan("page")],
    ["reading the redirect table", 4, resumesScan("redirect")],
    ["writing the titles", 2, startsWith("writing the titles")],
    ["reading the linktarget table", 4, resumesScan("linktarget")],
    ["reading the pagelinks table", 4, resumesScan("pagelinks")],
    ["sorting the outgoing links", 6, resumesSort("outgoing")],
    ["sorting the incoming links", 6, resumesSort("incoming")],
    ["writing the checksums", 2, startsWith("writing the checksums")],
    ["writing the Six Degrees database", 3],
  ];
  let resumes = () => true;
  for (const [stage, reports, nextResumes] of kills) {
    const argv = ["--input-type=module", "-e", KILLED, JSON.stringify([options, stage, reports])];
    const { signal, stdout, stderr } = spawnSync(process.execPath, argv, {
      env: { ...process.env, ...MANY_SEGMENTS },
      encoding: "utf8",
    });
    assert.equal(signal, "SIGKILL", `${stage}\n${stderr}`);
    assert.ok(
      resumes(stdout.trim().split("\n").map(JSON.parse)),
      `the run that was killed at "${stage}" began too early:\n${stdout}`,
    );
    assert.equal(existsSync(join(options.work, "graph.bin")), !nextResumes);
    assert.ok(!existsSync(options.sdow));
    resumes = nextResumes;
  }
  const result = await makeGraph(options);
  assert.deepEqual([counts(result), digests(result)], [counts(whole), digests(whole)]);
});

test("SIGINT stops with 130, and the same command finishes", async () => {
  const args = [...makeArgs(withSdow(dumpsOf(WIKI))), "--json"];
  const { child, ended } = startWiki(args, { env: MANY_SEGMENTS });
  child.stdout.once("data", () => child.kill("SIGINT"));
  const { status, stderr } = await ended;
  assert.equal(status, 130);
  assert.match(stderr, /Progress is kept/);
  assert.deepEqual(digests(await wikiResult(args)), digests(whole));
});

test("the bytes depend neither on threads nor on compression", async () => {
  const inMembers = (text) => gzipMembers(text.match(/.{1,30000}/gs));
  const variants = [
    [3, { compress: (text) => bzip2(text, { level: 1 }) }],
    [2, { compress: inMembers, layout: "statements", schema: 2016 }],
  ];
  for (const [threads, format] of variants) {
    const result = await wikiResult(makeArgs({ ...withSdow(dumpsOf(WIKI, format)), threads }), {
      env: MANY_SEGMENTS,
    });
    assert.deepEqual([counts(result), digests(result)], [counts(whole), digests(whole)]);
  }
});
