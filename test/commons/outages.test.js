import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useClock } from "../support/clock.js";
import { photo, setUp } from "./support.js";

const photos = (count, more) => Array.from({ length: count }, (_, n) => photo(`P${10 + n}.png`, more));
const errorOf = ({ stdout }) => JSON.parse(stdout.trim().split("\n").at(-1));
const isBusy = (job) => existsSync(join(job.work, "busy"));

test("a server that is down is a busy stop with a time to come back, and no failure row", async (t) => {
  const { commons, job } = await setUp(t, photos(20), (_, response) => Boolean(response.destroy()));
  const ending = await job.call(["--json"], { WIKI_WAIT_SCALE: "0.05" });
  const { message, reason, retry_after } = errorOf(ending);
  assert.match(message, /^Wikimedia is busy or cannot be reached: 10 requests in a row/);
  assert.deepEqual([ending.status, reason, retry_after], [75, "busy", 1]);
  assert.deepEqual([commons.log.length, isBusy(job), job.failures()], [10, true, {}]);
});

test("a server that gives only 502 stops every stage after ten requests", async (t) => {
  const files = photos(12);
  const { commons, job, seen } = await setUp(t, files);
  const names = files.map(({ title }) => title);
  job.request({ Q1: { categories: names, files: names } });
  for (const stage of ["category", "describe", "mediainfo", "media"]) {
    commons.intercept = ({ kind }) => (kind === stage ? { status: 502 } : undefined);
    await job.fails(75, /Wikimedia is busy.*HTTP 502/);
    assert.deepEqual([seen(stage).length, job.failures()], [10, {}], stage);
  }
  commons.intercept = undefined;
  assert.deepEqual([(await job.run()).photos, isBusy(job)], [12, false]);
});

test("ten refusals end the step with 2 and the server's words", async (t) => {
  const body = "<html><style>p { color: red }</style><p>Your \x1b[2Jaddress is <b>blocked</b></p>";
  const { commons, job } = await setUp(t, photos(20), () => ({ status: 403, body }));
  await job.fails(2, /were refused\. The server answered HTTP 403: Your \[2Jaddress is blocked\n/);
  assert.deepEqual([commons.log.length, isBusy(job), job.failures()], [10, false, {}]);
});

test("nine errors in a row, again and again, are failure rows", async (t) => {
  const { job } = await setUp(t, photos(20), ({ title }) =>
    /[0-8]\.png/.test(title) ? { status: title < "P20" ? 502 : 403 } : undefined,
  );
  const { photos: fetched, failures } = await job.run();
  assert.deepEqual([fetched, failures], [2, 18]);
});

for (const broken of [["P10"], ["P59"], ["P10", "P11", "P12"], ["P10", "P11", "P30", "P31", "P50", "P51"]]) {
  test(`504 for ${broken.join(", ")} is no outage, in this call or the next`, async (t) => {
    const files = photos(50);
    const { job } = await setUp(t, files, ({ params }) =>
      broken.some((name) => params.titles?.includes(name)) ? { status: 504 } : undefined,
    );
    job.request({ Q1: { commons: files.map(({ title }) => title) } });
    const rows = Object.fromEntries(broken.map((name) => [`commons File:${name}.png`, "http_error"]));
    for (const _ of ["first call", "second call"]) {
      assert.equal((await job.run()).descriptions.present, 50 - broken.length);
      assert.deepEqual(job.failures(), rows);
    }
  });
}

test("thumbnails that always give 500 are no outage once they are all that is left", async (t) => {
  const { job } = await setUp(t, photos(24), ({ title }) =>
    /[13579]\.png/.test(title) ? { status: 500 } : undefined,
  );
  for (const _ of ["first call", "second call"]) assert.equal((await job.run()).failures, 12);
});

test("a 429 for thumbnails stops the step, and its backoff holds for that host alone", async (t) => {
  const limited = { status: 429, headers: { "retry-after": "600" } };
  const intercept = ({ host }) => (host === "thumb.wikimedia.org" ? limited : undefined);
  const { job } = await setUp(t, photos(3), intercept, { asGateway: true });
  useClock(t);
  const ending = await job.call(["--json"], { WIKI_WAIT_SCALE: undefined });
  assert.deepEqual([ending.status, errorOf(ending).retry_after], [75, 600]);
  assert.deepEqual(job.rows("SELECT name FROM notes WHERE step = 'backoff'"), [
    { name: "https://thumb.wikimedia.org" },
  ]);
});

const AS_GATEWAY = { asGateway: true };
const isThumbnail = ({ host }) => host === "thumb.wikimedia.org";

for (const status of [502, 500, 403]) {
  test(`${status} for a call's only photo is a failure row, and for every photo a stop`, async (t) => {
    const everyOne = (request) => (isThumbnail(request) ? { status } : undefined);
    const { commons, job } = await setUp(t, photos(1), everyOne, AS_GATEWAY);
    for (const _ of ["first call", "second call"])
      await job.fails(status === 403 ? 2 : 75, /all requests to thumb\.wikimedia\.org/);
    commons.intercept = ({ title }) => (title === "P10.png" ? { status } : undefined);
    await job.run();
    assert.deepEqual(job.failures(), { "file File:P10.png": "http_error" });
  });
}

test("silence for each of a few photos is a stop", async (t) => {
  const { job } = await setUp(t, photos(3), (request) => isThumbnail(request) || undefined, AS_GATEWAY);
  useClock(t);
  await job.fails(75, /sent nothing/);
});

test("a thumbnail that alone gets 429 stops one call, and a host that gives nothing else stops all", async (t) => {
  const everyOne = (request) => (isThumbnail(request) ? { status: 429 } : undefined);
  const { commons, job } = await setUp(t, photos(4), everyOne, AS_GATEWAY);
  for (let call = 0; call < 3; call++) await job.fails(75, /Wikimedia is busy \(HTTP 429\)/);
  commons.intercept = ({ title }) => (title === "P12.png" ? { status: 429 } : undefined);
  await job.fails(75, /Wikimedia is busy \(HTTP 429\)/);
  for (const _ of ["second call", "third call"]) {
    assert.equal((await job.run()).photos, 3);
    assert.deepEqual(job.failures(), { "file File:P12.png": "http_error" });
  }
  commons.intercept = undefined;
  assert.deepEqual([(await job.run()).photos, job.failures()], [4, {}]);
});

test("a new shape of every imageinfo is a stop, and of some a failure row", async (t) => {
  const { commons, job } = await setUp(t, photos(2, { imageinfo: { sha1: {} } }), undefined, AS_GATEWAY);
  commons.wiki.edit("Example.jpg", { imageinfo: { sha1: {} } });
  for (const _ of ["first call", "second call"]) await job.fails(75, /unexpected format/);
  commons.wiki.edit("Example.jpg", { imageinfo: {} });
  await job.run();
  assert.deepEqual(Object.values(job.failures()), ["bad_answer", "bad_answer"]);
});

test("many thumbnails that always give 502 stop no retry, on two connections either", async (t) => {
  const files = photos(40);
  const isBroken = ({ title }) => /[0-2]\.png/.test(title);
  const intercept = (request) => (isBroken(request) ? { status: 502 } : undefined);
  const { commons, job } = await setUp(t, files, intercept, AS_GATEWAY);
  for (const _ of ["first call", "second call"]) assert.equal((await job.run()).failures, 12);
  commons.intercept = (request) => (isThumbnail(request) ? { status: 502 } : undefined);
  await job.fails(75, /10 requests in a row/);
});
