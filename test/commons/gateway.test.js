import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildRegion } from "../../fixtures/build.js";
import { photos } from "../../fixtures/region/photos.js";
import { readOutput } from "../support/job.js";
import { scratch, wikiResult } from "../support/wiki.js";
import { ENV, photo, setUp } from "./support.js";

const AS_GATEWAY = { asGateway: true };
const redirect = (location) => ({ status: 302, headers: { location } });

test("--via takes every request, and facts and proofs name the real addresses", async (t) => {
  const files = [photo("Wide.png"), photo("Narrow.png", { width: 300 })];
  const { commons, job } = await setUp(t, files, undefined, AS_GATEWAY);
  const result = await job.request({ Q1: { files: ["Wide.png", "Narrow.png", "Absent.png"] } }).run();

  assert.deepEqual([result.photos, result.failures, result.requests], [2, 0, commons.log.length]);
  assert.deepEqual([...new Set(commons.log.map(({ host }) => host))].sort(), [
    "commons.wikimedia.org",
    "thumb.wikimedia.org",
    "upload.wikimedia.org",
  ]);
  assert.match(job.fact("file", "File:Wide.png").asset.url, /^https:\/\/thumb\.wikimedia\.org\/.*\?utm_/);
  assert.equal(job.fact("commons", "File:Absent.png").proof.api, "https://commons.wikimedia.org/w/api.php");
  assert.deepEqual(job.rows("SELECT key FROM facts WHERE instr(body, '127.0.0.1')"), []);
});

test("behind a gateway, each redirect is held to the real hosts and goes through it too", async (t) => {
  const redirects = {
    "Across.png": () => "https://upload.wikimedia.org/images/Target.png",
    "Api.png": () => "https://commons.wikimedia.org/images/Target.png",
    "Gateway.png": () => `${commons.origin}/thumb.wikimedia.org/images/Target.png`,
    "Relative.png": () => "/images/Target.png",
  };
  const files = [...Object.keys(redirects), "Target.png"].map((title) => photo(title));
  const intercept = ({ title }) => (title in redirects ? redirect(redirects[title]()) : undefined);
  const { commons, job } = await setUp(t, files, intercept, AS_GATEWAY);
  commons.wiki.refusesOriginals = false;
  await job.run();
  assert.deepEqual(job.failures(), {
    "file File:Api.png": "foreign_host",
    "file File:Gateway.png": "foreign_host",
  });
  assert.deepEqual(
    commons.log.filter(({ path }) => path === "/images/Target.png").map(({ host }) => host),
    ["upload.wikimedia.org", "thumb.wikimedia.org"],
  );
});

test("a text that is no contact gets one warning", async (t) => {
  const { job } = await setUp(t, [photo("A.png")], undefined, AS_GATEWAY);
  const { status, stderr } = await job.call(["--contact", "Ada Lovelace"]);
  assert.deepEqual(
    [status, stderr.match(/warning: --contact: "Ada Lovelace" is not an e-mail/g).length],
    [0, 1],
  );
});

test("run takes --via, and ships a thumbnail in place of a refused original", async (t) => {
  const { commons } = await setUp(t, photos, undefined, AS_GATEWAY);
  const work = scratch();
  buildRegion(work);
  await wikiResult(["run", "--work", work, "--via", commons.origin, "--contact", "a@example.org"], {
    env: ENV,
  });
  assert.ok(commons.log.some(({ host }) => host === "thumb.wikimedia.org"));
  const { facts } = await readOutput(join(work, "out"));
  assert.ok(Object.values(facts).some(({ asset }) => asset?.input === "thumbnail330"));
  await wikiResult(["verify", join(work, "out")]);
});

test("a wiki user name is sent in a form that Wikimedia recognises", async (t) => {
  const forms = {
    "User:Ada": "https://meta.wikimedia.org/wiki/User:Ada",
    "[[m:User:Ada Lovelace]]": "https://meta.wikimedia.org/wiki/User:Ada_Lovelace",
    "wikipedia:de; User:Žofia": "https://meta.wikimedia.org/wiki/User:%C5%BDofia",
    "wikipedia:de; User:Ada": "wikipedia:de; User:Ada",
    "[[User:Ada]]": "[[User:Ada]]",
  };
  const { commons, job } = await setUp(t, [], undefined, AS_GATEWAY);
  for (const [contact, sent] of Object.entries(forms)) {
    job.request({ Q1: { categories: [..."ABCDEF"].map((letter) => letter + commons.log.length) } });
    const { status, stderr } = await job.call(["--contact", contact]);
    assert.deepEqual([status, /warning|busy/.test(stderr)], [0, false], stderr);
    assert.ok(commons.log.at(-1).headers["user-agent"].includes(` (${sent}) `), contact);
  }
});
