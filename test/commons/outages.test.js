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
