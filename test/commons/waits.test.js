// Waits pass on the test clock, but for those that a signal ends, which need a process of their own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, test } from "node:test";
import { setTimeout as reallySleep } from "node:timers/promises";
import { retryAfterSeconds } from "../../dist/net/statuses.js";
import { sleep, useClock } from "../support/clock.js";
import { photo, picture, setUp } from "./support.js";

const REAL_TIME = { WIKI_WAIT_SCALE: undefined };
const gaps = (log) => log.slice(1).map(({ at }, n) => at - log[n].at);
const atLeast = (actual, least) =>
  assert.ok(actual >= least, `${Math.round(actual)} ms is less than ${least} ms`);

describe("waiting", () => {
  beforeEach((t) => useClock(t));

  test("three busy answers stop the step; even --restart waits out the last backoff", async (t) => {
    const refusals = [{ status: 429, body: "Too many requests" }, { json: { error: { code: "maxlag" } } }];
    refusals.push({ status: 503, headers: { "retry-after": "100" } });
    const isRefused = ({ kind }) => kind === "mediainfo" && refusals.length > 0;
    const { commons, job, seen } = await setUp(t, [photo("A.png")], (request) =>
      isRefused(request) ? refusals.shift() : undefined,
    );
    await job.fails(75, /Wikimedia is busy/, [], REAL_TIME);
    const busy = join(job.work, "busy");
    assert.deepEqual([readFileSync(busy, "utf8"), seen("mediainfo").length, job.failures()], ["", 3, {}]);

    const result = await job.run(["--restart"], REAL_TIME);
    // A call also keeps one gap before its first request.
    assert.deepEqual(gaps(seen("mediainfo")), [5000, 10_000, 100_301]);
    assert.deepEqual([existsSync(busy), result.photos], [false, 1]);
    assert.equal(commons.log.length, 8, "what was answered is not asked again");
  });

  test("a busy stop keeps the stored thumbnails; the last backoff is 20 s", async (t) => {
    const { commons, job, seen } = await setUp(t, [photo("A.png"), photo("B.png")], ({ title }) =>
      title === "B.png" ? { status: 429 } : undefined,
    );
    await job.fails(75, /Wikimedia is busy \(HTTP 429\).* 2\.0 s/, [], { WIKI_WAIT_SCALE: "0.1" });
    const refusals = [{ json: { error: { code: "ratelimited" } } }];
    commons.intercept = () => refusals.shift();
    const last = commons.log.length - 1;
    const result = await job.run();
    atLeast(gaps(commons.log)[last], 1998);
    assert.deepEqual(
      [result.photos, result.failures, seen("media").filter(({ title }) => title === "A.png").length],
      [2, 0, 1],
    );
  });

  test("one at a time, 200 a minute, 5 s after a slow answer, 3 MB/s", async (t) => {
    const png = picture(1);
    const large = Buffer.concat([png.subarray(0, -12), Buffer.alloc(3e6), png.subarray(-12)]);
    const answeredAt = [];
    const { commons, job } = await setUp(
      t,
      [photo("A.png", { thumbnail: () => large })],
      async ({ kind }) => {
        if (kind === "mediainfo") await sleep(1100);
        answeredAt.push(performance.now());
      },
    );
    await job.request({ Q1: { categories: ["A", "B", "C", "D", "E"], files: ["A.png"] } }).run([], REAL_TIME);
    const { log } = commons;
    const at = (kind) => log.findIndex((request) => request.kind === kind);
    for (let n = 1; n < log.length; n++) assert.ok(log[n].at > answeredAt[n - 1]);
    // A request is noted some time after its start, but starts only after the one before it was answered.
    for (let n = 2; n < log.length; n++) atLeast(log[n].at - answeredAt[n - 2], 300);
    atLeast(log[at("mediainfo")].at - answeredAt[0], (at("mediainfo") - 1) * 300);
    atLeast(log[at("mediainfo") + 1].at - answeredAt[at("mediainfo")], 5000);
    atLeast(log[at("media") + 1].at - answeredAt[at("media") - 1], 1000);
  });

  const silences = {
    "before the headers": () => true,
    "inside the body": (response) => response.writeHead(200).write("{") || true,
    "but for a byte every 3 s": (response) => {
      const drip = () => response.destroyed || sleep(3000).then(() => drip(response.write(" ")));
      drip(response.flushHeaders());
      return true;
    },
  };
  for (const [where, fallSilent] of Object.entries(silences)) {
    test(`silence ${where} ends that request only`, async (t) => {
      const { job } = await setUp(t, [photo("A.png")], ({ kind }, response) =>
        kind === "mediainfo" ? fallSilent(response) : undefined,
      );
      assert.equal((await job.run()).photos, 1);
      assert.deepEqual(Object.values(job.failures()), ["timeout"]);
    });
  }

  test("a slow body that keeps above 1 kB/s is read to its end", async (t) => {
    const { job } = await setUp(t, [], async (_, response) => {
      for (let n = 0; n < 11; n++) {
        response.write(" ".repeat(5000));
        await sleep(1000);
      }
      response.end(JSON.stringify({ query: { categorymembers: [{ title: "File:A.png" }] } }));
      return true;
    });
    assert.equal((await job.request({ Q1: { categories: ["A"] } }).run()).categories, 1);
  });
});

async function stopsAtOnce(running, signal, status) {
  const sentAt = performance.now();
  running.child.kill(signal);
  const ending = await running.ended;
  assert.ok(performance.now() - sentAt < 2000);
  assert.deepEqual([ending.status, /Stopped by SIG/.test(ending.stderr)], [status, true]);
}

const waits = [
  ["a backoff", "SIGINT", 130, "describe", () => ({ status: 429, headers: { "retry-after": "600" } })],
  ["a silent server", "SIGTERM", 143, "describe", () => true],
  ["a long download", "SIGINT", 130, "media", () => ({ body: Buffer.alloc(30e6) })],
];
for (const [name, signal, status, kind, answer] of waits) {
  test(`${signal} ends the wait for ${name}, and leaves no failure row`, async (t) => {
    const { job, seen } = await setUp(t, [photo("A.png")], (request) =>
      request.kind === kind ? answer() : undefined,
    );
    const running = job.start([], REAL_TIME);
    while (seen(kind).length === 0) await reallySleep(20);
    await reallySleep(300);
    await stopsAtOnce(running, signal, status);
    assert.deepEqual([job.failures(), existsSync(join(job.work, "busy"))], [{}, false]);
    assert.match(
      job.rows("SELECT error FROM steps")[0].error,
      /Stopped by SIG/,
      "the step ended by its ordinary path",
    );
  });
}

test("a signal ends the wait for a TLS handshake, and the wait for an earlier call's backoff", async (t) => {
  const mute = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
  await once(mute, "listening");
  t.after(() => mute.close());
  const { job, commons } = await setUp(t, [photo("A.png")], () => ({
    status: 429,
    headers: { "retry-after": "600" },
  }));
  const connecting = job.start(["--api", `https://127.0.0.1:${mute.address().port}/api.php`]);
  await once(mute, "connection");
  await stopsAtOnce(connecting, "SIGTERM", 143);
  assert.match(job.rows("SELECT error FROM steps")[0].error, /Stopped by SIGTERM/);

  for (const message of [/Trying again in 10 min/, /Waiting another 10 min/]) {
    const running = job.start([], REAL_TIME);
    while (!message.test(running.output.stderr)) await once(running.child.stderr, "data");
    await stopsAtOnce(running, "SIGINT", 130);
  }
  assert.equal(commons.log.length, 1);
});

test("Retry-After is seconds or a date", () => {
  const now = Date.parse("2026-01-01T00:00:00Z");
  const headers = [
    "30",
    "Thu, 01 Jan 2026 00:01:00 GMT",
    "Wed, 31 Dec 2025 00:00:00 GMT",
    "soon",
    "",
    undefined,
  ];
  assert.deepEqual(
    headers.map((header) => retryAfterSeconds(header, now)),
    [30, 60, 0, 0, 0, 0],
  );
});
