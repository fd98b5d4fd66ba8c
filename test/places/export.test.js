import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { exportPlaces, openPlaces } from "../../dist/index.js";
import { foldForSearch } from "../../dist/model/search-folding.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { article, item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { unpack } from "../release/play.js";
import { digestsOf, Job } from "../support/job.js";
import { copyOf, newRegion, ON_LOOPBACK } from "../support/region.js";
import { scratch, wikiResult } from "../support/wiki.js";
import {
  examplesIn,
  needsGdal,
  needsValidator,
  readWithGdal,
  rowsOf,
  validateGeoPackage,
} from "./support.js";

const region = newRegion();
const GPKG = region.path("places.gpkg");
const commons = await startCommons({ files: photos });
const RUN = ["--api", commons.api, "--main-photos", "--export", GPKG];
const run = await region.run("run", RUN, { env: ON_LOOPBACK }).finally(() => commons.close());

/** Exports through the library. The result has the `messages` too. */
async function exported(work, name, options = {}) {
  const messages = [];
  const onProgress = ({ event, text }) => event === "message" && messages.push(text);
  const result = await exportPlaces({ work, out: join(scratch(), name), reserve: 0, onProgress, ...options });
  return { ...result, messages: messages.join("\n") };
}

function typed(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

const idsIn = ({ out }) => rowsOf(out, "SELECT id FROM places ORDER BY id").map(({ id }) => id);

test("articles makes the texts once, and those of other rules are made again", async () => {
  const work = copyOf(region.work);
  const summaries = async (sql) => {
    new Database(join(work, "catalog.sqlite")).exec(sql).close();
    const { out } = await exported(work, "texts.gpkg");
    return rowsOf(out, "SELECT DISTINCT summary FROM texts WHERE url NOTNULL ORDER BY 1").map(
      (row) => row.summary,
    );
  };
  const made = await summaries("");
  assert.ok(made.length > 3);
  assert.deepEqual(await summaries("UPDATE page_texts SET summary = 'Stored.'"), ["Stored."]);
  assert.deepEqual(await summaries("UPDATE page_texts SET rules = rules - 1"), made);
});

test("run --export gives places with names, kinds, texts and credited photos", () => {
  assert.equal(run.export.places, rowsOf(GPKG, "SELECT id FROM places").length);
  const places = openPlaces(GPKG);
  const castle = places.get("de:Burg_Falkenwacht", { language: "de" });
  assert.deepEqual(
    [castle.id, castle.name, castle.kind, castle.sitelinks, castle.language],
    ["Q101", "Burg Falkenwacht", "castle", 5, "de"],
  );
  assert.equal(places.get(castle.osm[0]).name, "Falkenwacht Castle");
  assert.match(castle.summary, /^Die Burg Falkenwacht [^<]+\.$/);
  assert.match(castle.credit, /“Burg Falkenwacht” .*CC BY-SA .*oldid=\d+$/);
  assert.match(castle.photo.credit, /^“Falkenwacht Castle at dawn” by Mira Example, CC BY-SA 4\.0 \(https:/);
  assert.deepEqual([castle.photo.mime, castle.photo.data.toString("latin1", 1, 4)], ["image/png", "PNG"]);
  assert.equal(places.search("salzstrasse")[0].id, "Q110");
  assert.match(places.attribution, /OpenStreetMap contributors/);
  places.close();
});

test("GDAL validates the GeoPackage", needsValidator, () => validateGeoPackage(GPKG));

for (const [driver, name] of [
  ["GPKG", "p.gpkg"],
  ["GeoJSONSeq", "p.geojsonl"],
  ["PMTiles", "p.pmtiles"],
]) {
  test(`GDAL reads the same places from ${name}`, needsGdal(driver), async () => {
    const features = readWithGdal((await exported(region.work, name)).out);
    const expected = rowsOf(GPKG, "SELECT id, name, kind, rank, lon, lat FROM places");
    assert.equal(features.length, expected.length);
    for (const { lon, lat, ...columns } of expected) {
      const { properties, geometry } = features.find((feature) => feature.properties.id === columns.id);
      const { id, name = null, kind, rank } = properties;
      assert.deepEqual({ id, name, kind, rank }, columns);
      assert.ok(Math.hypot(geometry.coordinates[0] - lon, geometry.coordinates[1] - lat) < 1e-5, id);
    }
  });
}

test("the docs' SQL runs on indexes, without FTS5 and the R-tree", () => {
  // To this SQLite the two modules are then as unknown as they are to Android's.
  const path = typed("phone.gpkg", readFileSync(GPKG));
  new Database(path)
    .unsafeMode()
    .exec("PRAGMA writable_schema = ON")
    .exec("UPDATE sqlite_master SET sql = replace(sql, ' USING ', ' USING no_') WHERE sql LIKE '% VIRTUAL %'")
    .close();
  for (const table of ["names_fts", "rtree_places_geom"]) {
    assert.throws(() => rowsOf(path, `SELECT * FROM ${table}`), /no such module/);
  }
  const [{ lon, lat }] = rowsOf(path, "SELECT lon, lat FROM places WHERE id = 'Q101'");
  const box = { west: lon - 0.001, south: lat - 0.001, east: lon + 0.001, north: lat + 0.001, zoom: 14 };
  const values = {
    ...box,
    lon,
    lat,
    shrink: 0.69,
    folded: foldForSearch("Château de F"),
    id: "Q101",
    language: "en",
  };
  const answers = examplesIn("sql").map((sql) => {
    const plan = rowsOf(path, `EXPLAIN QUERY PLAN ${sql}`, values);
    assert.doesNotMatch(plan.map(({ detail }) => detail).join("\n"), /SCAN/, sql);
    return rowsOf(path, sql, values);
  });
  assert.deepEqual(
    answers.map(([first]) => first.name),
    Array(4).fill("Falkenwacht Castle"),
  );
  assert.match(answers[3][0].photo_credit, /Mira Example/);
  const label = "SELECT name FROM texts WHERE place = :id AND language = :language";
  assert.match(rowsOf(path, `EXPLAIN QUERY PLAN ${label}`, values)[0].detail, /COVERING INDEX/);
});

test("the flags choose places, languages and photos", async () => {
  const out = join(scratch(), "p.geojsonl");
  const flags = ["--kinds", "peak,castle", "--bbox=8.15,46.6,8.3,46.8", "--min-rank", "0.25"];
  await region.run("export", ["--out", out, ...flags, "--languages", "de,en", "--no-photos"]);
  const features = readFileSync(out, "utf8").trimEnd().split("\n").map(JSON.parse);
  assert.deepEqual(
    features.map(({ properties: { name, texts, photo } }) => [name, Object.keys(texts), photo]),
    [
      ["Burg Falkenwacht", ["de", "en"], null],
      ["Silberspitze", ["de", "en"], null],
    ],
  );

  const italian = await exported(region.work, "p.gpkg", { languages: ["it"] });
  assert.match(italian.messages, /no articles in "it".*--languages it/);
  assert.deepEqual(rowsOf(italian.out, "SELECT name FROM places WHERE id = 'Q111'"), [{ name: "Nordavia" }]);
});

test("QRank lifts a place, plain or gzip, and a bad file is refused", async () => {
  const csv = "\ufeffEntity,QRank\r\nQ999,5\r\nQ107,90000000\r\nQ101,3";
  const ranked = (content) => exported(region.work, "p.gpkg", { qrank: typed("qrank", content) });
  const plain = await ranked(csv);
  assert.deepEqual(rowsOf(plain.out, "SELECT id FROM places WHERE fid = 1"), [{ id: "Q107" }]);
  assert.deepEqual(readFileSync((await ranked(gzipSync(csv))).out), readFileSync(plain.out));
  await assert.rejects(ranked(gzipSync(csv).subarray(0, 30)), /qrank is damaged or cut short/);
  await assert.rejects(ranked("Entity,QRank\nQ1,5\nQ2,many\n"), /qrank, line 3: not a row of QRank/);
  await assert.rejects(ranked("x".repeat(1e6)), /line 1: not a row/);
  await assert.rejects(ranked(""), /no rows of QRank/);
});

test("a current file is not written again, and a changed one is", async () => {
  const out = join(scratch(), "p.gpkg");
  const inodeAfter = async (options) =>
    statSync((await exported(region.work, "", { out, ...options })).out).ino;
  const first = await inodeAfter();
  await exported(region.work, "other.pmtiles");
  assert.equal(await inodeAfter(), first);
  writeFileSync(out, "spoilt");
  const second = await inodeAfter({ overwrite: true });
  assert.deepEqual(readFileSync(out), readFileSync(GPKG));
  assert.notEqual(await inodeAfter({ photos: false }), second);
  assert.deepEqual(rowsOf(out, "SELECT id FROM photos"), []);
});

test("a wrong call is refused before anything is written", async () => {
  const folder = scratch();
  const out = join(folder, "p.gpkg");
  await region.fails("export", 2, /the format of .*p\.sqlite.*\.gpkg/, ["--out", join(folder, "p.sqlite")]);
  await region.fails("export", 2, /rank from 0 to 1/, ["--out", out, "--min-rank", "50"]);
  const refusals = [
    [{ kinds: ["mountain"] }, /no kind "mountain"/],
    [{ languages: ["jp"] }, /no Wikipedia "jp". Did you mean ja/],
    [{ qrank: join(folder, "absent") }, /does not exist/],
    [{ work: [region.work, folder] }, /No step has run in/],
    [{ work: folder }, /import .* has not run/],
    [{ minrank: 0.5 }, /Did you mean minRank/],
  ];
  for (const [options, message] of refusals) {
    await assert.rejects(exported(region.work, "", { out, ...options }), { code: "input", message });
  }
  assert.deepEqual(readdirSync(folder), []);
});

test("of several jobs each place comes once, with all objects and the newest facts", async () => {
  const jobWith = async (osm, revision, label, other) => {
    const shared = item({ id: "Q1", revision, labels: { en: label }, sitelinks: { enwiki: "Shared" } });
    const page = article({
      title: "Shared",
      pageid: 1,
      qid: "Q1",
      revision,
      lead: `<p>Written as ${label}.</p>`,
    });
    const tags = [{ osm, wikidata: "Q1" }, { osm: "w9", wikidata: "Q1" }, other];
    const job = new Job({ tags, items: [shared], wikipedia: { en: [page] } });
    await job.run("run");
    return job;
  };
  const [older, newer] = await Promise.all([jobWith("n1", 10, "Old", "Q2"), jobWith("n2", 20, "New", "Q3")]);
  const before = digestsOf(newer.work)["catalog.sqlite"];
  const out = join(scratch(), "p.gpkg");
  await older.run("export", ["--work", newer.work, "--work", older.work, "--out", out]);
  assert.deepEqual(idsIn({ out }), ["Q1", "Q2", "Q3"]);
  const [place] = (await wikiResult(["places", "get", out, "Q1"])).places;
  assert.deepEqual([place.name, place.summary, place.osm], ["New", "Written as New.", ["n1", "n2", "w9"]]);
  assert.equal(digestsOf(newer.work)["catalog.sqlite"], before);
  const swapped = await exported([newer.work, older.work], "p.gpkg");
  assert.deepEqual(readFileSync(swapped.out), readFileSync(out));
});

test("only selected subjects with a position go in, and another item's article gives nothing", async () => {
  const tags = ["Q1", "Q2", { wikidata: "Q3", box: undefined }];
  const claims = { P2044: [{ amount: 812, unit: "Q11573" }] };
  const items = [item({ id: "Q1", labels: { en: "Hamlet" }, sitelinks: { enwiki: "Hamlet" }, claims })];
  const town = article({ title: "Town", pageid: 5, qid: "Q5", redirects: ["Hamlet"] });
  const job = new Job({ tags, items, wikipedia: { en: [town] } });
  job.write("selected.json", '["Q1", "Q3"]');
  const { export: result } = await job.run("run", ["--export", job.path("p.gpkg")]);
  assert.deepEqual([idsIn(result), result.without_position, result.with_text], [["Q1"], 1, 0]);
  assert.deepEqual(rowsOf(result.out, "SELECT name FROM names"), [{ name: "Hamlet" }]);
  assert.deepEqual(rowsOf(result.out, "SELECT elevation FROM places"), [{ elevation: 812 }]);
});

test("an article's redirects are names, and what is no place is still found by its title", async () => {
  const tags = ["Q1", { wikidata: "Q2", tags: { name: "Old Statue" } }];
  const items = [
    item({ id: "Q1", sitelinks: { enwiki: "Newtown" } }),
    item({ id: "Q2", sitelinks: { enwiki: "Ada Example" }, claims: { P31: ["Q5"] } }),
  ];
  const town = { title: "Newtown", pageid: 1, qid: "Q1" };
  const pages = [
    article({ ...town, revision: 20, redirects: ["Oldtown", "Newtown, Valdoria"] }),
    article({ ...town, revision: 10, redirects: ["Since deleted"] }),
    article({ title: "Ada Example", pageid: 2, qid: "Q2", redirects: ["Ada Exampel"] }),
  ];
  const job = new Job({ tags, items, wikipedia: { en: pages } });
  const { export: result } = await job.run("run", ["--export", job.path("p.gpkg")]);
  assert.deepEqual(
    rowsOf(result.out, "SELECT name FROM names").map(({ name }) => name),
    ["Newtown", "Newtown, Valdoria", "Oldtown", "Ada Example", "Old Statue"],
  );
  const places = openPlaces(result.out);
  assert.deepEqual(
    [places.search("oldt")[0].name, places.get("en:Oldtown").name, places.get("en:Ada Example").name],
    ["Newtown", "Newtown", "Old Statue"],
  );
  places.close();
});

test("get takes an OSM address as a browser shows it", () => {
  const places = openPlaces(GPKG);
  const [osm] = places.get("Q101").osm;
  const path = `${{ n: "node", w: "way", r: "relation" }[osm[0]]}/${osm.slice(1)}`;
  for (const address of [
    `https://www.openstreetmap.org/${path}#map=17/46.7/8.2`,
    `osm.org/${path}/history`,
  ]) {
    assert.equal(places.get(address).id, "Q101");
  }
  places.close();
});

test("a query takes a language by the codes that export takes", async () => {
  const places = openPlaces((await exported(region.work, "p.gpkg", { languages: ["be-x-old", "en"] })).out);
  for (const language of ["be-x-old", "be-tarask"]) assert.equal(places.get("Q101", { language }).id, "Q101");
  places.close();
});

test("a photo that cannot be credited is left out and counted", async () => {
  const nameless = photos.map((photo) => (photo.pageid === 504 ? { ...photo, artist: "" } : photo));
  const server = await startCommons({ files: nameless });
  const job = newRegion();
  const flags = ["--api", server.api, "--main-photos", "--export", job.path("p.gpkg")];
  const { export: result } = await job.run("run", flags, { env: ON_LOOPBACK }).finally(() => server.close());
  assert.equal(result.photos_left_out, run.export.photos_left_out + 1);
  assert.deepEqual(rowsOf(result.out, "SELECT id FROM photos WHERE title LIKE 'Grauhorn from%'"), []);
});

test("the bytes are the same on any thread count, and a stop leaves no file", async () => {
  const tags = Array.from({ length: 1200 }, (_, at) => {
    const point = [8 + (at % 40) / 1000, 46 + at / 30_000];
    return { wikidata: `Q${at + 1}`, point, tags: { name: `Ort ${at}`, place: at % 7 ? "hamlet" : "town" } };
  });
  const job = new Job({ tags, items: [item({ id: "Q1" })] });
  await job.run("import");
  const copy = copyOf(job.work);
  for (const name of ["p.gpkg", "p.pmtiles"]) {
    const one = await exported(job.work, name, { threads: 1 });
    const three = await exported(copy, name, { threads: 3 });
    assert.equal(one.places, 1200);
    assert.ok(readFileSync(one.out).equals(readFileSync(three.out)), name);
  }

  const stop = new AbortController();
  const folder = scratch();
  const onProgress = ({ stage }) => stage === "writing" && stop.abort(new Error("Enough."));
  const options = { out: join(folder, "p.gpkg"), reserve: 0 };
  await assert.rejects(exportPlaces({ work: copy, ...options, signal: stop.signal, onProgress }), /Enough/);
  assert.deepEqual(readdirSync(folder), []);
  await exportPlaces({ work: copy, ...options });
  assert.ok(existsSync(options.out));
});

test("a job of the first release exports with what it has, and says what it lacks", async () => {
  const work = await unpack("finished");
  const asFurther = await exported([region.work, work], "p.gpkg");
  assert.deepEqual(idsIn(asFurther), idsIn({ out: GPKG }));
  const result = await exported(work, "p.gpkg");
  assert.match(result.messages, /no OSM tags and label points.*wiki run/);
  assert.match(result.messages, /no descriptions.*--reindex/);
  const places = openPlaces(result.out);
  const castle = places.get("Q101");
  assert.deepEqual(
    [castle.name, castle.description, places.get("Q103").kind],
    ["Falkenwacht Castle", null, "peak"],
  );
  assert.equal(castle.lon, Number(((castle.west + castle.east) / 2).toFixed(7)));
  const [today] = rowsOf(GPKG, "SELECT summary FROM texts WHERE place = 'Q101' AND language = 'en'");
  assert.equal(castle.summary, today.summary);
  assert.match(castle.photo.credit, /Mira Example/);
  assert.equal(places.get("Q107").name, "Sogn Luregn");
  places.close();
});
