import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { LocalRateLimiter } from "../../dist/net/rate-limiter.js";
import { SharedRateLimiter } from "../../dist/net/shared-rate-limiter.js";
import { tryLock } from "../../dist/work/lock.js";
import { ENV } from "../commons/support.js";
import { onlyInAll, scratch } from "../support/wiki.js";
import { kindOf, shardsOf, wikimedia } from "./support.js";

const WAIT_SCALE = 0.1;
const GAP_MS = 300 * WAIT_SCALE;
const HOST = "https://commons.wikimedia.org";

function limiterAt(t, cache, warn = assert.fail, connection = undefined) {
  const limiter = new SharedRateLimiter(cache, new LocalRateLimiter(new Map()), { warn }, connection);
  t.after(() => limiter.close());
  return limiter;
}

test(
  "four jobs on one cache keep one job's pace, and all finish when one is killed",
  onlyInAll,
  async (t) => {
    const web = await wikimedia(t, 15);
    const { server, world } = web;
    web.publish();
    // Each shares three places with the next.
    const jobs = [0, 3, 6, 9].map((from) => web.newJob(world.tags.slice(from, from + 6)));
    const start = (job, at) =>
      job.start("run", ["--main-photos", "--via", server.origin, "--contact", `job${at}@example.org`], {
        env: { ...ENV, WIKI_CACHE: web.cache, WIKI_WAIT_SCALE: String(WAIT_SCALE) },
      });
    const calls = jobs.map(start);
    let killed;
    const underWay = { api: 0, media: 0 };
    const most = { api: 0, media: 0 };
    server.intercept = async (request) => {
      if (killed === undefined && kindOf(request) === "media") {
        killed = Number(/job(\d)/.exec(request.headers["user-agent"])[1]);
        calls[killed].child.kill("SIGKILL");
        return;
      }
      const service = kindOf(request) === "media" ? "media" : "api";
      most[service] = Math.max(most[service], ++underWay[service]);
      // Some answers take longer than the gap, which alone would then let requests overlap.
      await sleep(server.log.length % 8 === 0 ? 2 * GAP_MS : 0);
      underWay[service]--;
    };
    const endings = await Promise.all(calls.map(({ ended }) => ended));
    assert.deepEqual(
      endings.map(({ status }) => status),
      jobs.map((_, at) => (at === killed ? null : 0)),
    );
    assert.equal((await start(jobs[killed], killed).ended).status, 0);

    assert.ok(most.api === 1 && most.media <= 2, JSON.stringify(most));
    // A request arrives after its start, and the one before it has arrived before that.
    const times = server.log.filter((request) => kindOf(request) !== "media").map(({ at }) => at);
    for (let at = 6; at < times.length; at++) assert.ok(times[at] - times[at - 6] >= 5 * GAP_MS);
    const count = (kind) => server.log.filter((request) => kindOf(request) === kind).length;
    assert.equal(count("lead"), 15);
    assert.ok([15 + 1, 15 + 2].includes(count("media")), "the kill costs only the downloads under way");

    server.intercept = undefined;
    const alone = web.newJob(world.tags.slice(3 * killed, 3 * killed + 6));
    await web.run(alone, { cache: undefined });
    assert.deepEqual(shardsOf(jobs[killed]), shardsOf(alone));
  },
);

test("a backoff holds for every job, and for its host alone", (t) => {
  const cache = scratch();
  const [first, second] = [limiterAt(t, cache), limiterAt(t, cache)];
  assert.equal(first.claimStart(0), 0);
  first.backOff(HOST, 60_000);
  second.backOff(HOST, 1);
  assert.ok(second.backoffLeft(HOST) > 30_000);
  assert.equal(second.backoffLeft("https://www.wikidata.org"), 0);
  // A job that sits out a backoff gives up its turn.
  assert.ok(first.backoffLeft(HOST) > 0);
  assert.equal(second.claimStart(0), 0);
});

test("jobs take turns in the order in which they came", (t) => {
  const cache = scratch();
  const jobs = [0, 1, 2].map(() => limiterAt(t, cache));
  const mayStart = () => jobs.map((job) => job.claimStart(0) === 0);
  assert.deepEqual(mayStart(), [true, false, false]);
  jobs[0].endTurn();
  assert.deepEqual(mayStart(), [false, true, false]);
  jobs[1].endTurn();
  assert.deepEqual(mayStart(), [false, false, true]);
});

test("the APIs and each connection for media have a turn of their own", (t) => {
  const cache = scratch();
  const clients = [undefined, 0, 1, 1, undefined].map((number) => limiterAt(t, cache, assert.fail, number));
  assert.deepEqual(
    clients.map((client) => client.claimStart(0) === 0),
    [true, true, true, false, false],
  );
});

test("a job that is suspended with the lock in hand is waited for once", (t) => {
  const cache = scratch();
  const limiter = limiterAt(t, cache);
  limiter.backOff(HOST, 600_000);
  const held = tryLock(join(cache, "pace-v1", "lock"), 0);
  t.after(() => held.close());
  // The shared backoff is the clock: a wait at each look would use up 60 s of it.
  for (let look = 0; look < 30; look++) limiter.backoffLeft(HOST);
  assert.ok(limiter.backoffLeft(HOST) > 570_000);
});

test("a wait from a clock that was ahead is no longer than it was meant to be", (t) => {
  const cache = scratch();
  mkdirSync(join(cache, "pace-v1"));
  const backoffs = { [HOST]: { until: Date.now() + 1e10, ms: 5000 } };
  writeFileSync(join(cache, "pace-v1", "timetable.json"), JSON.stringify({ backoffs, queue: [] }));
  assert.equal(limiterAt(t, cache).backoffLeft(HOST), 5000);
});

test("a job keeps its own pace, and says so, where the cache cannot hold one", (t) => {
  const cache = scratch();
  writeFileSync(join(cache, "pace-v1"), "");
  const warnings = [];
  const limiter = limiterAt(t, cache, (text) => warnings.push(text));
  assert.ok(limiter.claimStart(60_000) > 30_000);
  assert.ok(limiter.claimStart(60_000) > 30_000);
  assert.match(warnings.join("\n"), /^Cannot share a rate limit through the cache .* at the same time\.$/);
});
