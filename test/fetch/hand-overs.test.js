// Redirects to the hosts that really hold a file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { handOver } from "../../dist/sources/downloads/session.js";
import { STORAGE_HOST } from "../../fixtures/stand-in/downloads.js";
import { fileReply } from "../../fixtures/stand-in/files.js";
import { VALDORIA } from "../../fixtures/stand-in/region.js";
import { WITH_ACCOUNT, world } from "./support.js";

test("a host hands over only to its own file hosts, and over HTTPS", () => {
  const next = (host, target) => handOver(new URL(`https://${host}/`), new URL(target))?.href;
  const GEOFABRIK = "download.geofabrik.de";
  const ENTERPRISE = "api.enterprise.wikimedia.com";
  const followed = [
    [GEOFABRIK, "download.geofabrik.de/a"],
    [GEOFABRIK, "ftp5.gwdg.de/a"],
    [ENTERPRISE, "b.s3.amazonaws.com/a?c=%2F"],
    [ENTERPRISE, "s3.us-east-1.amazonaws.com/b/a"],
    ["mirror.accum.se", "laotzu.ftp.acc.umu.se/a"],
  ];
  for (const [host, target] of followed) assert.equal(next(host, `http://${target}`), `https://${target}`);
  const refused = [
    [GEOFABRIK, "ftp5.gwdg.de.other.example"],
    [GEOFABRIK, "ftp5.gwdg.de:8443"],
    [GEOFABRIK, "b.s3.amazonaws.com"],
    [ENTERPRISE, "b.s3.amazonaws.com.other.example"],
    [ENTERPRISE, "s3-b.us-east-1.elb.amazonaws.com"],
    ["auth.enterprise.wikimedia.com", "b.s3.amazonaws.com"],
    ["dumps.wikimedia.org", "ftp5.gwdg.de"],
  ];
  for (const [host, target] of refused) assert.equal(next(host, `https://${target}/a`), undefined, target);
});

test("a large extract comes from Geofabrik's mirror, and next month's keeps the old one", async (t) => {
  const w = await world(t);
  for (const bytes of ["December's extract", "January's"]) {
    w.hosts.geofabrik.publishLarge(VALDORIA, bytes);
    await w.result([...w.fetch, "--restart"]);
    assert.equal(readFileSync(join(w.work, w.inputs().osm.path), "utf8"), bytes);
  }
  assert.equal(readFileSync(join(w.dumps, "valdoria-latest.osm.pbf"), "utf8"), "December's extract");
});

test("a chunk comes from storage, which gets no token, and is resumed with a new signature", async (t) => {
  const w = await world(t);
  Object.assign(w.env, WITH_ACCOUNT);
  const [chunk] = w.hosts.enterprise.snapshots.get("enwiki");
  w.intercept = (request, response) => {
    if (request.host !== STORAGE_HOST || request.headers.range) return undefined;
    response.writeHead(200, { ...fileReply(request, chunk).headers, "content-length": chunk.length });
    response.write(chunk.subarray(0, 100), () => setTimeout(() => response.destroy(), 100));
    return true;
  };
  const { status, stderr } = await w.wiki([...w.fetch, "--source", "dumps", "--verbose"]);
  assert.equal(status, 0, stderr);
  assert.ok(readFileSync(join(w.work, w.inputs().wikipedia.en[0].path)).equals(chunk));
  const stored = w.log.filter(({ host }) => host === STORAGE_HOST);
  assert.equal(stored.at(-1).headers.range, "bytes=100-");
  assert.equal(new Set(stored.map(({ params }) => params["X-Amz-Signature"])).size, stored.length);
  assert.ok(stored.every(({ headers }) => headers.authorization === undefined));
  assert.match(stderr, /HTTP 206 from \S+amazonaws\.com\S+\.tar\.gz$/m);
});

test("a refusal by storage is not laid to the account, and a 429 may be the month's quota", async (t) => {
  const w = await world(t);
  Object.assign(w.env, WITH_ACCOUNT);
  const fetch = [...w.fetch, "--source", "dumps"];
  w.intercept = ({ host }) => (host === STORAGE_HOST ? { status: 403 } : undefined);
  await w.fails(fetch, 1, /amazonaws\.com does not serve .* try again later/);
  w.intercept = ({ path }) => (path.endsWith("/download") ? { status: 429 } : undefined);
  await w.fails(fetch, 75, /1,500 chunks a month/);
});

test("a mirror that redirects elsewhere is left, and the warning says where it leads", async (t) => {
  const w = await world(t);
  const away = { status: 302, headers: { location: "https://other.example/a" } };
  w.intercept = ({ host }) => (host === "mirror.example" ? away : undefined);
  const { status, stderr } = await w.wiki([
    ...w.fetch,
    "--source",
    "dumps",
    "--mirror",
    "https://mirror.example",
  ]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /mirror failed.* redirects to https:\/\/other\.example.* Trying the original server/);
  assert.ok(w.log.every(({ host }) => host !== "other.example"));
});
