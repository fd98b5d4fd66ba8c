import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { openPlaces } from "../../dist/index.js";
import { Route } from "../../dist/model/route.js";
import { Atlas } from "../../dist/viewer/atlas.js";
import { searchPart } from "../../dist/viewer/search-parts.js";
import { writeSite } from "../../dist/viewer/site.js";
import { seededRandom } from "../../fixtures/random.js";
import { rowsOf, writePlaces } from "../places/support.js";
import { unpack } from "../release/play.js";
import { finishedRegion } from "../support/region.js";
import { scratch, wikiFails, wikiResult } from "../support/wiki.js";
import { visit } from "./page-data.js";
import { view } from "./support.js";

const random = seededRandom(26);
const pick = (list) => list[Math.floor(random() * list.length)];
const word = () => Array.from({ length: 3 }, () => pick("ba ko mi ru se ta lo ni".split(" "))).join("");
const around = (lon, lat, spread) => ({
  lon: lon + (random() - 0.5) * spread,
  lat: lat + (random() - 0.5) * spread,
});
const ids = (places) => places.map(({ id }) => id);
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/** Enough, and alike enough, to split both trees. */
const crowd = await writePlaces([
  { name: "Orlenbruck", kind: "settlement", rank: 0.9, lon: 8.2, lat: 46.2 },
  { name: "Town Hall", rank: 0, lon: 8.2001, lat: 46.2 },
  { name: "Saint", rank: 0, lon: 8, lat: 46 },
  { name: "Saint Bartholomew", rank: 0, lon: 8, lat: 46.1 },
  { name: "Alte Mühle", aliases: ["Old Mill", "旧水車小屋"], rank: 0, lon: 8, lat: 46.2 },
  { name: "con", rank: 0, lon: 179.99, lat: -17 },
  { name: "../../Route 66", rank: 0, lon: -179.99, lat: -17 },
  ...Array.from({ length: 300 }, () => ({ name: "Town Hall", rank: random(), ...around(9, 47, 1) })),
  ...Array.from({ length: 900 }, () => ({
    name: `Saint ${word()}`,
    rank: random(),
    ...around(8.5, 46.5, 1),
  })),
  ...["Sainte Anne", "Saint Elmo", "Muehle", "N7 Bridge"].map((name) => ({
    name,
    rank: 0,
    ...around(8, 46, 1),
  })),
]);
const crowdSite = join(scratch(), "site");
await wikiResult(["site", crowd, "--out", crowdSite]);

const { out: valley } = await (await finishedRegion()).run("export", [
  "--out",
  join(scratch(), "valley.gpkg"),
]);

test("each data file of a site is what wiki view answers", async () => {
  const site = scratch();
  const result = await wikiResult(["site", valley, "--out", site]);
  const [{ photos }] = rowsOf(valley, "SELECT count(photo) AS photos FROM places");
  const files = filesIn(site).filter((name) => name !== "wiki-site.json");
  const bytes = files.reduce((sum, name) => sum + statSync(join(site, name)).size, 0);
  assert.ok(photos > 0);
  assert.deepEqual([result.photos, result.files, result.bytes], [photos, files.length, bytes]);
  const { url } = await view([valley]);
  for (const name of files.filter((name) => !["index.html", "overview.json"].includes(name)))
    assert.deepEqual(
      Buffer.from(await (await fetch(url + name)).arrayBuffer()),
      readFileSync(join(site, name)),
      name,
    );
  for (const [, name] of readFileSync(join(site, "index.html"), "utf8").matchAll(/(?:src|href)="([^"#]+)"/g))
    assert.ok(files.includes(name), name);
  assert.ok(statSync(join(site, "land.json")).size <= 500_000);
});

test("the map has each place from its zoom, also across the antimeridian", async () => {
  const { places } = await visit(crowdSite);
  const rows = rowsOf(crowd, "SELECT id, min_zoom, lon, lat FROM places");
  for (let zoom = 0; zoom < 14; zoom++) {
    const { lon, lat } = around(8.7, 46.7, 1);
    const box = [lon - 0.3, lat - 0.3, lon + 0.3, lat + 0.3];
    const inside = rows.filter((row) => Math.abs(row.lon - lon) < 0.3 && Math.abs(row.lat - lat) < 0.3);
    const shown = new Set(ids(await places.inBox(box, zoom)));
    assert.deepEqual(ids(inside.filter((row) => row.min_zoom <= zoom && !shown.has(row.id))), []);
    assert.ok(shown.size <= inside.length);
  }
  assert.equal((await places.inBox([-400, -85, 400, 85], 19)).length, rows.length);
  assert.deepEqual(ids(await places.inBox([179, -18, 181, -16], 14)).sort(), ["Q6", "Q7"]);
});

test("neighbours and the places along a route are those that wiki places gives", async () => {
  const [{ places }, file] = [await visit(crowdSite), openPlaces(crowd)];
  const line = [
    [8.1, 46.1],
    [8.9, 46.6],
    [9.2, 47.3],
  ];
  assert.ok(file.along(line).length > 5);
  assert.deepEqual(ids(await places.along(new Route([line.flat()]), 500)), ids(file.along(line)));
  for (const id of ["Q1", "Q6", "Q100", "Q1000"]) {
    const expected = file.near({ ...file.get(id), radius: 25_000, limit: 7 }).slice(1);
    assert.deepEqual(ids((await places.card(id)).nearby), ids(expected));
  }
  const { nearby } = await places.card("Q2", ({ name }) => name.startsWith("Saint"));
  assert.deepEqual(ids(nearby), ids(file.near({ ...file.get("Q2"), limit: 8 }).slice(2)));
  file.close();
});

test("the search finds the least of places, as people type them", async () => {
  const search = async (text) => (await visit(crowdSite)).places.search(text);
  const expected = {
    Q2: ["town hall orlenbruck", "Town Hall, Orlenbruck"],
    Q3: ["saint"],
    Q4: [
      "St. Bartholomew",
      "bartho",
      "saintbartholomew",
      "bartholomew saint",
      "bratholomew",
      "Saint Bartolomew",
    ],
    Q5: ["alte muehle", "MUHLE", "old mill", "水車"],
    Q6: ["con", "q6"],
    Q7: ["66", "../../Route 66"],
  };
  for (const [id, texts] of Object.entries(expected))
    for (const text of texts) assert.equal((await search(text)).found[0]?.id, id, text);
  for (const { id, name } of rowsOf(
    crowd,
    "SELECT id, name FROM places WHERE name LIKE 'Saint %' AND fid % 30 = 0",
  ))
    assert.ok(ids((await search(name)).found).includes(id), name);
  assert.deepEqual(await search("nowhere"), { found: [], isCut: false });
  assert.deepEqual([(await search("town")).isCut, (await search("bartho")).isCut], [true, false]);
});

const namesFound = async (site, text) =>
  (await (await visit(site)).places.search(text)).found.map(({ name }) => name);

test("a match in one spelling does not hide those in another", async () => {
  assert.deepEqual(await namesFound(crowdSite, "saintelmo"), ["Saint Elmo"]);
  assert.deepEqual((await namesFound(crowdSite, "Mühle")).sort(), ["Alte Mühle", "Muehle"]);
});

test("a search that could not look everywhere says so, also if it has found nothing", async () => {
  assert.deepEqual(await (await visit(crowdSite)).places.search("saint hall"), { found: [], isCut: true });
});

test("a place with many names leaves room for others among the best", async () => {
  const file = await writePlaces([
    {
      name: "Paris",
      aliases: Array.from({ length: 40 }, (_, at) => `Paris ${at}`),
      rank: 0.9,
      lon: 2,
      lat: 49,
    },
    ...Array.from({ length: 260 }, (_, at) => ({ name: `Gare de Paris${at}`, lon: 2, lat: 49 })),
  ]);
  const atlas = new Atlas(file);
  assert.equal(searchPart(atlas, "paris")("en").places.length, 28);
  atlas.close();
});

test("a name that looks like an id is found on a host that fails for an absent file", async () => {
  mkdirSync(join(crowdSite, "data/places/of-N7.json"));
  mkdirSync(join(crowdSite, "data/places/of-N8.json"));
  assert.deepEqual(await namesFound(crowdSite, "N7"), ["N7 Bridge"]);
  await assert.rejects(namesFound(crowdSite, "N8"), { code: "EISDIR" });
});

/** A copy of the crowd, changed as a GIS would. Its R-tree's triggers need a GIS's functions. */
function edited(sql) {
  const file = join(scratch(), "edited.gpkg");
  cpSync(crowd, file);
  const database = new Database(file);
  database.exec("DROP TRIGGER rtree_places_geom_update3; DROP TRIGGER rtree_places_geom_update4");
  database.exec(sql).close();
  return file;
}

test("places that were deleted in a GIS are gone, and the others are still found", async () => {
  const site = scratch();
  await wikiResult(["site", edited("DELETE FROM places WHERE id NOT IN ('Q4', 'Q5')"), "--out", site]);
  assert.deepEqual(await namesFound(site, "old mill"), ["Alte Mühle"]);
  assert.deepEqual(await namesFound(site, "town hall"), []);
  assert.deepEqual((await visit(site)).overview.places.bounds, [8, 46.1, 8, 46.2]);
});

test("a place that was moved or added in a GIS is refused, since the map would not follow", async () => {
  for (const sql of [
    "UPDATE rtree_places_geom SET minx = 9, maxx = 9 WHERE id = (SELECT fid FROM places WHERE id = 'Q4')",
    "UPDATE places SET quadkey = NULL WHERE id = 'Q4'",
  ])
    await wikiFails(["site", edited(sql), "--out", scratch()], 2, /the place Q4 was added or moved/);
});

test("a file of version 1 gives a site", async () => {
  const site = scratch();
  await wikiResult(["site", join(await unpack("region", "release-2"), "places.gpkg"), "--out", site]);
  const { places } = await visit(site, "de");
  const [{ id }] = (await places.search("burg falk")).found;
  const { name, texts, nearby } = await places.card(id);
  assert.deepEqual([id, name], ["Q101", "Burg Falkenwacht"]);
  assert.ok(texts[0].article.html && nearby.length > 0);
});

test("a small site also finds a text inside a word", async () => {
  const site = scratch();
  await wikiResult(["site", valley, "--out", site]);
  const { found } = await (await visit(site, "de")).places.search("wacht");
  assert.ok(found.some(({ name }) => name === "Burg Falkenwacht"));
});

test("ids, titles, markup and types of picture from a strange file stay text", async () => {
  const [file, parent] = [join(scratch(), "strange.gpkg"), scratch()];
  cpSync(valley, file);
  const id = "../../../<b>.html\0";
  const database = new Database(file);
  database.exec("DROP TRIGGER rtree_places_geom_update3; DROP TRIGGER rtree_places_geom_update4");
  database.prepare("UPDATE places SET id = ? WHERE id = 'Q101'").run(id);
  database
    .prepare("UPDATE texts SET place = ?, html = '<p onclick=x>Kept<script>x</script>' WHERE place = 'Q101'")
    .run(id);
  database.exec("UPDATE photos SET mime = 'text/html'").close();
  const site = join(parent, "site");
  const { photos } = await wikiResult(["site", file, "--out", site, "--title", "</title><script>$&"]);
  assert.deepEqual([photos, readdirSync(parent)], [0, ["site"]]);
  for (const name of filesIn(site)) assert.match(name, /^[\w/-]+\.\w+$/);
  assert.match(
    readFileSync(join(site, "index.html"), "utf8"),
    /<title>&lt;\/title&gt;&lt;script&gt;\$&amp;<\/title>/,
  );
  const { texts } = await (await visit(site)).places.card(id);
  assert.equal(texts[0].article.html, '<p lang="en" dir="ltr">Kept</p>');
});

test("only --style lets a site load from elsewhere", async () => {
  const policyWith = async (...flags) => {
    const site = scratch();
    await wikiResult(["site", valley, "--out", site, ...flags]);
    return /connect-src ([^;]*)/.exec(readFileSync(join(site, "index.html"), "utf8"))[1];
  };
  assert.equal(await policyWith(), "'self'");
  assert.equal(await policyWith("--style", "./style.json"), "'self' https: http:");
  for (const style of ["style.json", "javascript:1", "https://tiles.example.org/{z}/{x}/{y}.png"])
    await wikiFails(
      ["site", valley, "--out", scratch(), "--style", style],
      2,
      /not the address of a MapLibre style/,
    );
});

test("writing again replaces the earlier site, and nothing else", async () => {
  const site = scratch();
  mkdirSync(join(site, ".git"));
  await wikiResult(["site", valley, "--out", site]);
  for (const name of ["CNAME", "data/.DS_Store", "dropped.js"]) writeFileSync(join(site, name), "kept");
  const record = JSON.parse(readFileSync(join(site, "wiki-site.json"), "utf8"));
  writeFileSync(
    join(site, "wiki-site.json"),
    JSON.stringify({ ...record, files: [...record.files, "dropped.js"] }),
  );
  // As a killed call leaves it.
  mkdirSync(join(site, ".data.99999999.new/places"), { recursive: true });
  const one = await writePlaces([{ lon: 0, lat: 0 }]);
  await wikiResult(["site", one, "--out", site]);
  assert.deepEqual(
    readdirSync(site).sort(),
    [...record.files, ".git", "CNAME", "data", "wiki-site.json"].sort(),
  );
  assert.deepEqual(readdirSync(join(site, "data/places")), ["of-Q1.json"]);

  writeFileSync(join(site, "data/places/notes.txt"), "kept");
  await wikiFails(
    ["site", valley, "--out", site],
    2,
    /contains data\/places\/notes\.txt, which wiki site did not write/,
  );
  assert.ok(existsSync(join(site, "data/places/notes.txt")));
});

test("a folder with other content, and a file that is no GeoPackage of places, are refused", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "index.html"), "mine");
  await wikiFails(["site", valley, "--out", folder], 2, /contains index\.html.*an empty or new folder/);
  await wikiFails(
    ["site", valley, "--out", join(folder, "index.html")],
    2,
    /index\.html: there is a file where a folder/,
  );
  await wikiFails(["site", join(folder, "index.html"), "--out", join(folder, "new")], 2, /not a GeoPackage/);
  assert.deepEqual(readdirSync(folder), ["index.html"]);
});

test("nothing is removed through a symbolic link, or while another command writes", async () => {
  const [site, elsewhere] = [scratch(), join(scratch(), "data")];
  const write = ["site", valley, "--out", site];
  await wikiResult(write);
  renameSync(join(site, "data"), elsewhere);
  const before = filesIn(elsewhere);
  symlinkSync(elsewhere, join(site, "data"));
  await wikiFails(write, 2, /contains a link or file named data/);
  renameSync(join(site, "data"), join(site, ".data.99999999.old"));
  await wikiResult(write);
  assert.deepEqual(filesIn(elsewhere), before);

  mkdirSync(join(site, `.data.${process.ppid}.new`));
  const present = readdirSync(site);
  await wikiFails(write, 2, /is writing a site to/);
  assert.deepEqual(readdirSync(site), present);
});

test("a call that is stopped leaves the earlier site whole", async () => {
  const site = scratch();
  await wikiResult(["site", valley, "--out", site]);
  const contents = () => filesIn(site).map((name) => [name, readFileSync(join(site, name))]);
  const [before, stop] = [contents(), new AbortController()];
  const stopped = writeSite({ file: crowd, out: site, signal: stop.signal, onProgress: () => stop.abort() });
  await assert.rejects(stopped, { name: "AbortError" });
  assert.deepEqual(contents(), before);
});

test("a file without places gives a site without places", async () => {
  const site = scratch();
  await wikiResult(["site", await writePlaces([]), "--out", site]);
  const { places } = await visit(site);
  assert.deepEqual([await places.inBox([-180, -90, 180, 90], 3), (await places.search("a")).found], [[], []]);
});
