import assert from "node:assert/strict";
import { createCipheriv } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../fixtures/random.js";
import { mirrorOf } from "../../fixtures/stand-in/downloads.js";
import { fileReply } from "../../fixtures/stand-in/files.js";
import { VALDORIA } from "../../fixtures/stand-in/region.js";
import { sha256 } from "../support/job.js";
import { onlyInAll, scratch } from "../support/wiki.js";
import { world } from "./support.js";

const NAME = "valdoria-261229.osm.pbf";
const SIZE = 1_000_000;

function noise(seed) {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(SIZE));
}

/** A world whose extract is noise. `breakOff` sets what happens after so many bytes of each GET of it. */
async function withExtract(t) {
  const w = await world(t);
  const bytes = noise(1);
  const path = w.hosts.geofabrik.publish(VALDORIA, "261229", bytes);
  const partBytes = () => statSync(join(w.dumps, `${NAME}.part`), { throwIfNoEntry: false })?.size ?? 0;
  const breakOff = (count, then) => {
    w.intercept = (request, response) => {
      if (request.method !== "GET" || request.path !== path) return undefined;
      const { status = 200, headers, body } = fileReply(request, bytes);
      if (body.length <= count) return undefined;
      response.writeHead(status, { ...headers, "content-length": body.length });
      response.write(body.subarray(0, count), () => then(response, body.subarray(count)));
      return true;
    };
  };
  const killAfter = async (count) => {
    const due = partBytes() + count;
    breakOff(count, () => {});
    const { child, ended } = w.start(w.fetch);
    while (child.exitCode === null && partBytes() < due) await sleep(5);
    child.kill("SIGKILL");
    assert.equal((await ended).signal, "SIGKILL");
    w.intercept = undefined;
  };
  const assertHas = (expected, name = NAME) => {
    assert.deepEqual(w.inputs().osm, { path: `dumps/${name}`, sha256: sha256(expected) });
    assert.ok(readFileSync(join(w.dumps, name)).equals(expected));
  };
  return Object.assign(w, { bytes, path, breakOff, killAfter, assertHas });
}

test(
  "killed at random points, a download gets each byte once and ends with the right ones",
  onlyInAll,
  async (t) => {
    const w = await withExtract(t);
    const random = seededRandom(16);
    const ranges = [undefined];
    let received = 0;
    for (let kill = 0; kill < 4; kill++) {
      const count = 1 + Math.floor((random() * SIZE) / 5);
      await w.killAfter(count);
      received += count;
      ranges.push(`bytes=${received}-`);
      assert.deepEqual(w.downloads(), [`${NAME}.part`]);
    }
    w.hosts.geofabrik.publish(VALDORIA, "261230", "newer, and not what the job began with");
    const [fetch] = (await w.result(["run", "--work", w.work, "--dry-run"])).steps;
    assert.equal(fetch.downloads[0].lacking_bytes, SIZE - received);
    assert.equal((await w.result(["fetch", "--work", w.work])).downloaded_bytes, SIZE - received);
    w.assertHas(w.bytes);
    const gets = w.gets(/\.pbf$/).map(({ headers }) => headers);
    assert.deepEqual(
      gets.map(({ range }) => range),
      ranges,
    );
    assert.ok(gets.slice(1).every((headers) => headers["if-range"]));
  },
);

test("a connection that breaks again and again is resumed in the same call", async (t) => {
  const w = await withExtract(t);
  w.breakOff(SIZE / 16, (response) => setTimeout(() => response.destroy(), 30));
  await w.result(w.fetch);
  w.assertHas(w.bytes);
  assert.ok(w.gets(/\.pbf$/).length >= 16);
});

test("a file that changes midway is taken anew, and one that vanishes gives way to the next", async (t) => {
  const w = await withExtract(t);
  await w.killAfter(1000);
  w.hosts.geofabrik.publish(VALDORIA, "261229", noise(2));
  assert.match((await w.wiki(w.fetch)).stderr, /has changed/);
  w.assertHas(noise(2));

  const v = await withExtract(t);
  await v.killAfter(1000);
  v.hosts.geofabrik.files.clear();
  await v.fails(v.fetch, 75, /Geofabrik does not have/);
  v.hosts.geofabrik.publish(VALDORIA, "261230", noise(3));
  assert.match((await v.wiki(v.fetch)).stderr, /is not there.*Starting again/);
  v.assertHas(noise(3), "valdoria-261230.osm.pbf");
  assert.deepEqual(v.downloads(), ["valdoria-261230.osm.pbf"]);
});

test("a wrong digest leaves no file, and a damaged part is not believed", async (t) => {
  const w = await withExtract(t);
  w.hosts.geofabrik.files.set(w.path, noise(2));
  await w.fails(w.fetch, 1, /does not match its published MD5/);
  assert.deepEqual(w.downloads(), []);
  assert.equal(existsSync(join(w.work, "inputs.json")), false);
  w.hosts.geofabrik.files.set(w.path, w.bytes);
  writeFileSync(join(w.dumps, `${NAME}.part`), "left by a power cut");
  await w.result(w.fetch);
  w.assertHas(w.bytes);
});

test("an outage, a busy host and a full disk say to call again", async (t) => {
  const w = await withExtract(t);
  await w.fails([...w.fetch, "--reserve", "1PB"], 75, /reserve/);
  assert.deepEqual(w.gets(/\.pbf$/), []);
  w.intercept = ({ method }) => (method === "GET" ? { status: 502 } : undefined);
  await w.fails(w.fetch, 75, /HTTP 502/);
  w.intercept = () => ({ status: 429 });
  await w.fails(w.fetch, 75, /download\.geofabrik\.de is busy/);
});

test("jobs that share a folder download a file once, and replace none that is not theirs", async (t) => {
  const w = await withExtract(t);
  const shared = join(scratch(), "shared");
  mkdirSync(shared);
  writeFileSync(join(shared, NAME), "someone's own");
  const fetchInto = (work) => w.start([...w.fetch, "--work", work, "--dumps", shared, "--json"]);
  const isWaiting = ({ output }) => output.stdout.includes("another job is fetching");
  w.breakOff(1000, async (response, rest) => {
    while (jobs.filter(isWaiting).length < 2) await sleep(10);
    response.end(rest);
  });
  const jobs = [scratch(), scratch(), scratch()].map(fetchInto);
  for (const { status, result, stderr } of await Promise.all(jobs.map(({ ended }) => ended))) {
    assert.equal(status, 0, stderr);
    assert.ok(readFileSync(result.files[0].path).equals(w.bytes));
  }
  assert.equal(w.gets(/\.pbf$/).length, 1);
  assert.equal(readFileSync(join(shared, NAME), "utf8"), "someone's own");
});

test("a mirror gives the files that it has right, and the origin the rest and all listings", async (t) => {
  const w = await world(t);
  const mirror = mirrorOf(w.hosts.dumps);
  w.handlers.push(mirror);
  const tables = "/wikimedia/wikidatawiki/20261201/wikidatawiki-20261201";
  mirror.files.delete(`${tables}-page.sql.gz`);
  mirror.files.set(
    `${tables}-redirect.sql.gz`,
    Buffer.from(mirror.files.get(`${tables}-redirect.sql.gz`)).reverse(),
  );
  await w.result([...w.fetch, "--source", "dumps", "--mirror", "https://mirror.example/wikimedia/"]);
  const hostsOf = (pattern) => w.gets(pattern).map(({ host }) => host);
  assert.deepEqual(hostsOf(/json\.bz2$/), ["mirror.example"]);
  assert.deepEqual(hostsOf(/page\.sql\.gz$/), ["mirror.example", "dumps.wikimedia.org"]);
  assert.deepEqual(hostsOf(/redirect\.sql\.gz$/), ["mirror.example", "dumps.wikimedia.org"]);
  assert.equal(hostsOf(/./).filter((host) => host === "mirror.example").length, 3);
});

test("a listing leads neither out of the folder nor to another host", async (t) => {
  const w = await world(t);
  const { geofabrik, dumps } = w.hosts;
  geofabrik.publish({ id: "away", name: "Away", urls: { pbf: "https://other.example/a.pbf" } }, "1", "x");
  await w.fails([...w.fetch, "--region", "away"], 1, /not at https:\/\/download\.geofabrik\.de/);
  geofabrik.publish({ id: "../up", name: "Up" }, "1", "x");
  await w.fails([...w.fetch, "--region", "up"], 1, /not a plain file name/);

  const listing = "/wikidatawiki/20261201/dumpstatus.json";
  const sound = dumps.files.get(listing);
  dumps.files.set(listing, sound.replace('"url":"/', '"url":"//other.example/'));
  await w.fails([...w.fetch, "--source", "dumps"], 1, /not at https:\/\/dumps\.wikimedia\.org/);
  dumps.files.set(listing, sound.replace('{"wikidatawiki-', '{"../wikidatawiki-'));
  await w.fails([...w.fetch, "--source", "dumps"], 1, /not a plain file name/);
  w.intercept = ({ method, path }) =>
    method === "GET" && path.endsWith(".pbf")
      ? { status: 302, headers: { location: "https://other.example/a.pbf" } }
      : undefined;
  await w.fails(w.fetch, 1, /redirects to https:\/\/other\.example/);
  assert.ok(w.log.every(({ host }) => host !== "other.example"));
});
