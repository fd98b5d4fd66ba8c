import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { assetFile } from "../../dist/catalog/assets.js";
import { shardPath } from "../../dist/shards/format.js";
import { Catalog } from "../../dist/work/catalog.js";
import { putFailure } from "../../dist/work/failures.js";
import { lockWork } from "../../dist/work/lock.js";
import { buildRegion } from "../../fixtures/build.js";
import { copyOf, finishedRegion } from "../support/region.js";
import { scratch, wikiFails, wikiResult } from "../support/wiki.js";
import { visit } from "./page-data.js";
import { view } from "./support.js";

const region = await finishedRegion();
const { work } = region;
const { url, ask, indexed } = await view(["--work", work]);
await indexed();

const found = async (base, text) => (await (await visit(base)).places.search(text)).found;

async function statusOf(options) {
  const [response] = await once(request(url, options).end(), "response");
  return response.resume().statusCode;
}

test("only reading is answered, only under a loopback name, and only for the page's own files", async () => {
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.equal(await statusOf({ headers: { host: "localhost:8080" } }), 200);
  for (const host of ["example.org", "127.0.0.1.example.org"])
    assert.equal(await statusOf({ headers: { host } }), 403);
  assert.equal(await statusOf({ method: "HEAD" }), 200);
  assert.equal(await statusOf({ method: "POST" }), 405);
  for (const path of ["/photos/../catalog.sqlite", "/catalog/schema.js", "//", "/data/map/of-en/1-2-0.json"])
    assert.equal(await statusOf({ path }), 404);
});

test("the sizes are those of index.json", async () => {
  const { shards } = JSON.parse(readFileSync(join(work, "out", "index.json"), "utf8"));
  assert.deepEqual(
    (await ask("shards")).map(({ shard, bytes }) => [shardPath(shard), bytes]),
    shards.map(({ path, bytes }) => [path, bytes]),
  );
});

test("a shard's objects have the names of their places", async () => {
  const { name, job } = await ask("card", { id: "n2" });
  const { rows } = await ask("places", { shard: job.shards[0] });
  const { class: _, ...row } = rows.find(({ osm }) => osm === "n2");
  assert.deepEqual(row, { osm: "n2", name, outcome: "present", has_article: true, has_photo: true });
});

test("a search ignores case and accents, and takes titles, beginnings of words and ids", async () => {
  const ids = async (text) => (await found(url, text)).map(({ id }) => id);
  assert.deepEqual(await ids("EVEQUE"), ["Q109"]);
  assert.deepEqual(await ids("alte muhle"), ["wiki-de-36"]);
  for (const text of ["falkenw", "q101", "W1", "de:Burg Falkenwacht", '"Falkenwacht" (*'])
    assert.equal((await ids(text))[0], "Q101");
  for (const text of ["nowhere", "Q999999", "de:Nirgends", "!"]) assert.deepEqual(await ids(text), []);
});

test("it follows a work directory from empty to imported, and pages what is long", async () => {
  const work = scratch();
  const { url, ask, indexed } = await view(["--work", work]);
  assert.match((await ask("overview")).error, /No step has run/);
  buildRegion(work);
  const subject = (_, at) =>
    JSON.stringify({
      osm: `n${at + 1}`,
      wikidata: `Q${5000 + at}`,
      wikipedia: `de:Hütte ${at + 1}`,
      box: [8, 47, 8, 47],
      tags: { name: `Hütte ${at + 1}` },
    });
  writeFileSync(join(work, "subjects.ndjson"), Array.from({ length: 2100 }, subject).join("\n"));
  await wikiResult(["import", "--work", work]);
  const catalog = Catalog.openForWriting(work);
  catalog.transaction(() => {
    for (let n = 1; n <= 150; n++)
      putFailure(catalog, "import", {
        kind: "link",
        key: `wikipedia:de:Hütte ${n}`,
        reason: "x",
        detail: "",
      });
  });
  catalog.close();
  const unlock = lockWork(work, "articles").release;
  assert.match((await ask("overview")).notice, /articles step is running/);

  const all = async (question, parameters, after = "") => {
    const { rows, next } = await ask(question, { ...parameters, after });
    return next ? [...rows, ...(await all(question, parameters, next))] : rows;
  };
  const [, cell] = await ask("shards");
  assert.deepEqual(cell, { shard: 3000263, subjects: 2100 });
  const upTo = (length) => Array.from({ length }, (_, at) => `n${at + 1}`);
  const places = await all("places", { shard: cell.shard });
  assert.deepEqual(
    places.map(({ osm }) => osm),
    upTo(2100),
  );
  assert.deepEqual(
    (await all("failures", { reason: "x" })).flatMap(({ objects }) => objects).sort(),
    upTo(150).sort(),
  );

  assert.equal((await indexed()).places.count, 2100);
  assert.deepEqual((await found(url, "hutte 2100"))[0].name, "Hütte 2100");
  unlock();
  assert.deepEqual((await indexed()).places.languages, ["en", "de", "fr", "es"]);
  await wikiResult(["import", "--work", work, "--restart", "--languages", "it"]);
  assert.deepEqual((await indexed()).places.languages, ["it"]);
});

test("mistakes get a message, and a signal ends it", async () => {
  await wikiFails(["view", "--work", join(work, "absent")], 2, /does not exist/);
  await wikiFails(["view"], 2, /either --work DIR or a places file/);
  await wikiFails(["view", join(work, "inputs.json")], 2, /is not a GeoPackage of places/);
  await wikiFails(["view", "--work", work, "--port", new URL(url).port], 2, /is in use/);
  await wikiFails(
    ["view", "--work", work, "--tiles", "http://127.0.0.1;script-src/{z}/{x}/{y}"],
    2,
    /no template/,
  );
  await wikiFails(
    ["view", "--work", work, "--style", "./style.json"],
    2,
    /not the address of a MapLibre style/,
  );
  const { child, ended } = await view(["--work", work]);
  child.kill("SIGINT");
  assert.equal((await ended).status, 0);
});

test("a job and its places file give the same map, search and place", async () => {
  const { out } = await region.run("export", ["--out", join(scratch(), "p.gpkg")]);
  const answers = async (base) => {
    const { places } = await visit(base, "de");
    const { job, photo, ...card } = await places.card("w1");
    const picture = Buffer.from(await (await fetch(base + photo.src)).arrayBuffer());
    const all = [
      card,
      photo.author,
      await places.inBox([8, 46, 9, 47], 9),
      (await places.search("falken")).found,
    ];
    return [picture, ...JSON.parse(JSON.stringify(all, (_, value) => value ?? undefined))];
  };
  const ofJob = await answers(url);
  const [picture, card, author, inBox, [first]] = ofJob;
  assert.deepEqual(
    [picture.toString("latin1", 1, 4), card.name, author, first.id],
    ["PNG", "Burg Falkenwacht", "Mira Example", "Q101"],
  );
  assert.ok(inBox.some(({ name }) => name === "Burg Falkenwacht"));
  assert.deepEqual(await answers((await view([out])).url), ofJob);
});

test("the index is kept while the job is the same, and made again when it is damaged", async () => {
  const copy = copyOf(work);
  const index = join(copy, "view.index");
  const { ino } = statSync(index);
  const second = await view(["--work", copy]);
  assert.equal((await second.ask("overview")).progress, undefined);
  await second.stop();
  assert.equal(statSync(index).ino, ino);
  writeFileSync(index, "damaged");
  const { places } = await (await view(["--work", copy])).indexed();
  assert.equal(places.count, (await indexed()).places.count);
  assert.deepEqual(
    readdirSync(copy).filter((name) => name.startsWith("view.")),
    ["view.index"],
  );
});

test("a damaged photo is named, and its place still shows", async () => {
  const { src } = (await ask("card", { id: "n2" })).photo;
  writeFileSync(
    assetFile(work, hash("sha256", Buffer.from(await (await fetch(url + src)).arrayBuffer()))),
    "damaged",
  );
  const { name, photo, job } = await ask("card", { id: "n2" });
  assert.deepEqual([name, photo], ["Grauhorn", undefined]);
  assert.match(job.gaps.at(-1).note, /is damaged/);
});
