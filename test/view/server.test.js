import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { assetFile } from "../../dist/catalog/assets.js";
import { tileAt } from "../../dist/places/quadtree.js";
import { shardPath } from "../../dist/shards/format.js";
import { Catalog } from "../../dist/work/catalog.js";
import { putFailure } from "../../dist/work/failures.js";
import { lockWork } from "../../dist/work/lock.js";
import { buildRegion } from "../../fixtures/build.js";
import { copyOf, finishedRegion } from "../support/region.js";
import { scratch, wikiFails, wikiResult } from "../support/wiki.js";
import { view } from "./support.js";

const region = await finishedRegion();
const { work } = region;
const { url, ask, indexed } = await view(["--work", work]);
await indexed();

async function statusOf(options) {
  const [response] = await once(request(url, options).end(), "response");
  return response.resume().statusCode;
}

test("only GET is answered, only under a loopback name, and only for the page's own files", async () => {
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.equal(await statusOf({ headers: { host: "localhost:8080" } }), 200);
  for (const host of ["example.org", "127.0.0.1.example.org"])
    assert.equal(await statusOf({ headers: { host } }), 403);
  assert.equal(await statusOf({ method: "POST" }), 405);
  for (const path of ["/photos/../catalog.sqlite", "/catalog/schema.js", "//", "/tiles/1/2/0"])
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
  const found = async (text) => (await ask("find", { text })).map(({ id }) => id);
  assert.deepEqual(await found("EVEQUE"), ["Q109"]);
  assert.deepEqual(await found("alte muhle"), ["wiki-de-36"]);
  for (const text of ["falkenw", "q101", "W1", '"Falkenwacht" (*'])
    assert.equal((await found(text))[0], "Q101");
  assert.deepEqual(await found("nowhere"), []);
});

test("it follows a work directory from empty to imported, and pages what is long", async () => {
  const work = scratch();
  const { ask, indexed } = await view(["--work", work]);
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
  assert.deepEqual((await ask("find", { text: "hutte 2100" }))[0].name, "Hütte 2100");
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
  const { child, ended } = await view(["--work", work]);
  child.kill("SIGINT");
  assert.equal((await ended).status, 0);
});

test("a job and its places file give the same tiles, search and place", async () => {
  const { out } = await region.run("export", ["--out", join(scratch(), "p.gpkg")]);
  const file = await view([out]);
  for (const { z, x, y } of [0, 9, 14].map((zoom) => tileAt([8.231, 46.62075], zoom))) {
    const tile = async (base) =>
      Buffer.from(await (await fetch(`${base}tiles/${z}/${x}/${y}?language=de`)).arrayBuffer());
    assert.ok((await tile(url)).includes("Burg Falkenwacht"));
    assert.deepEqual(await tile(file.url), await tile(url));
  }
  const withoutNulls = (answer) => JSON.parse(JSON.stringify(answer, (_, value) => value ?? undefined));
  const { job, ...card } = await ask("card", { id: "w1", language: "fr" });
  assert.equal(card.photo.author, "Mira Example");
  assert.deepEqual(withoutNulls(await file.ask("card", { id: "w1", language: "fr" })), withoutNulls(card));
  for (const text of ["Q101", "falken", "de:Burg Falkenwacht"]) {
    assert.equal((await ask("find", { text }))[0].id, "Q101");
    assert.deepEqual(await file.ask("find", { text }), await ask("find", { text }));
  }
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
  writeFileSync(assetFile(work, hash("sha256", Buffer.from(src.split(",")[1], "base64"))), "damaged");
  const { name, photo, job } = await ask("card", { id: "n2" });
  assert.deepEqual([name, photo], ["Grauhorn", undefined]);
  assert.match(job.gaps.at(-1).note, /is damaged/);
});
