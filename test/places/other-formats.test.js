import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SaxesParser } from "saxes";
import sharp from "sharp";
import { GROUP_OF_KIND } from "../../dist/places/kind-list.js";
import { slim } from "../../dist/places/slim.js";
import { loadDuckDb } from "../../dist/system/duckdb.js";
import { loadOptional } from "../../dist/system/optional-package.js";
import { cardOf } from "../../dist/viewer/card.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { photos } from "../../fixtures/region/photos.js";
import { newRegion, ON_LOOPBACK } from "../support/region.js";
import { scratch } from "../support/wiki.js";
import { needsGdal, readWithGdal, rowsOf, writePlaces } from "./support.js";

const SUFFIXES = { GPX: ".gpx", LIBKML: ".kml", GeoJSON: ".geojson", Parquet: ".parquet" };
const region = newRegion();
const GPKG = region.path("places.gpkg");
const commons = await startCommons({ files: photos });
const RUN = ["--api", commons.api, "--main-photos", "--export", GPKG];
await region.run("run", RUN, { env: ON_LOOPBACK }).finally(() => commons.close());

async function queryParquet(sql, path) {
  const connection = await (await loadDuckDb("This test").DuckDBInstance.create()).connect();
  return (await connection.runAndReadAll(sql, [path])).getRowObjectsJS();
}

for (const [driver, suffix] of Object.entries(SUFFIXES)) {
  test(`GDAL reads ${suffix} with the same places as the GeoPackage`, needsGdal(driver), async () => {
    const out = join(scratch(), `p${suffix}`);
    await region.run("export", ["--out", out]);
    const rows = rowsOf(GPKG, "SELECT id, ifnull(name, id) AS name, kind, lon, lat FROM places");
    const folders = new Set(rows.map(({ kind }) => GROUP_OF_KIND[kind] ?? "other"));
    const features =
      suffix === ".kml" ? [...folders].flatMap((name) => readWithGdal(out, name)) : readWithGdal(out);
    const read = features.map(({ properties: of, geometry: { coordinates } }) => {
      const id = of.src ?? of.id2 ?? of.id;
      return [id, of.name ?? of.Name ?? id, of.kind ?? of.type, ...coordinates.slice(0, 2)];
    });
    assert.ok(rows.length > 10);
    assert.deepEqual(read.sort(), rows.map(Object.values).sort());
    if (suffix !== ".kml") assert.equal(readWithGdal(await writePlaces([], suffix)).length, 0);
  });

  test(`${suffix} has the same bytes each time, and once edited is replaced only with --overwrite`, async () => {
    const folder = join(scratch(), "it's [a]=*");
    mkdirSync(folder);
    const out = join(folder, `p${suffix}`);
    await region.run("export", ["--out", out]);
    const bytes = readFileSync(out);
    await region.run("export", ["--out", out, "--restart"]);
    assert.deepEqual(readFileSync(out), bytes);
    assert.deepEqual(readdirSync(folder), [`p${suffix}`]);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(out, bytes);
    await region.fails("export", 2, /--overwrite/, ["--out", out]);
    await region.run("export", ["--out", out, "--overwrite"]);
  });
}

test("GeoParquet has its metadata, the texts by language and the photo's credit", async () => {
  const out = join(scratch(), "p.parquet");
  await region.run("export", ["--out", out]);
  const sql =
    "SELECT texts['de'].summary AS summary, photo.credit AS credit FROM read_parquet(?) WHERE id = 'Q101'";
  const stored = `SELECT summary, photos.credit FROM places JOIN texts ON place = places.id
    JOIN photos ON photos.id = photo WHERE place = 'Q101' AND language = 'de'`;
  assert.deepEqual(await queryParquet(sql, out), rowsOf(GPKG, stored));
  const entries = await queryParquet(
    "SELECT decode(value) AS geo FROM parquet_kv_metadata(?) WHERE key = 'geo'",
    out,
  );
  assert.deepEqual(
    entries.map(({ geo }) => JSON.parse(geo).version),
    ["1.1.0"],
  );
});

test("names stay text, and a position near zero has no exponent", async () => {
  const name = `</name><![CDATA[ &amp; "it's" ]]> \u{1f3f0}`;
  const sketches = [{ name: `${name}\u0001\ud800`, lon: 1e-7, lat: 0 }];
  for (const suffix of [".gpx", ".kml"]) {
    const xml = readFileSync(await writePlaces(sketches, suffix), "utf8");
    const texts = [];
    const parser = new SaxesParser({ xmlns: true });
    parser.on("text", (text) => texts.push(text));
    parser.write(xml).close();
    assert.ok(texts.includes(name));
    assert.match(xml, /lat="0" lon="0.0000001"|>0.0000001,0</);
  }
  const rows = await queryParquet(
    "SELECT name FROM read_parquet(?)",
    await writePlaces(sketches, ".parquet"),
  );
  assert.deepEqual(rows, [{ name: `${name}\u0001\ufffd` }]);
});

test("--no-html and --photo-width shrink a file, and run keeps them as settings", async () => {
  const out = region.path("small.gpkg");
  await region.run("run", ["--export", out, "--no-html", "--photo-width", "16"], { env: ON_LOOPBACK });
  await region.run("run", ["--export", region.path("later.gpkg")], { env: ON_LOOPBACK });
  assert.deepEqual(readFileSync(region.path("later.gpkg")), readFileSync(out));
  const texts = (path) => rowsOf(path, "SELECT place, summary, credit FROM texts");
  assert.deepEqual(texts(out), texts(GPKG));
  assert.deepEqual(rowsOf(out, "SELECT DISTINCT html FROM texts"), [{ html: null }]);
  const [before, after] = [GPKG, out].map((path) => rowsOf(path, "SELECT * FROM photos"));
  assert.ok(before.length > 0);
  for (const [at, { width, credit }] of before.entries()) {
    const picture = await sharp(after[at].data).metadata();
    assert.deepEqual([picture.format, picture.width], ["webp", Math.min(16, width)]);
    assert.deepEqual(after[at], {
      ...after[at],
      mime: "image/webp",
      width: picture.width,
      height: picture.height,
      credit,
    });
  }
  assert.throws(() => loadOptional("./absent", "--photo-width"), /--photo-width needs the optional package/);
});

test("a photo is turned upright and never enlarged, and one that cannot be decoded stays", async () => {
  const create = { width: 80, height: 40, channels: 3, background: "red" };
  const data = await sharp({ create }).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const shrunk = async (data, photoWidth) => {
    const place = { photo: { data, mime: "image/jpeg", width: 1, height: 1 } };
    await slim(place, { photoWidth });
    return [place.photo.mime, place.photo.width, place.photo.height];
  };
  assert.deepEqual(await shrunk(data, 20), ["image/webp", 20, 40]);
  assert.deepEqual(await shrunk(data, 500), ["image/webp", 40, 80]);
  assert.deepEqual(await shrunk(data.subarray(0, 20), 20), ["image/jpeg", 1, 1]);
});

test("the viewer shows the summary of a text without HTML", () => {
  const { texts } = cardOf({ texts: [{ language: "en", summary: "1 < 2 <b>", credit: "" }] }).card;
  assert.equal(texts[0].article.html, "<p>1 &lt; 2 &lt;b&gt;</p>");
});
