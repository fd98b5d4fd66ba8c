import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import fc from "fast-check";
import { openPlaces } from "../../dist/places/queries/open.js";
import { fuzzing } from "../support/fuzz.js";
import { DIFFERENT_WORDS, TYPED_FOR } from "../support/spellings.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";
import { writePlaces } from "./support.js";

/** By the angle between two vectors, which is not the product's formula. */
function metres(a, b) {
  const vector = ({ lon, lat }) => {
    const [east, north] = [lon, lat].map((degrees) => (degrees * Math.PI) / 180);
    return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
  };
  const [u, v] = [a, b].map(vector);
  const length = (sign) => Math.hypot(...u.map((part, axis) => part + sign * v[axis]));
  return 2 * Math.atan2(length(-1), length(1)) * 6_371_008.8;
}

const share = fc.noBias(fc.integer({ min: -1e6, max: 1e6 })).map((number) => number / 1e6);
/** Around the poles, the antimeridian and a town, at every scale. */
const position = fc
  .tuple(
    fc.constantFrom([0, 90], [0, -90], [180, 0], [-180, 65], [180, -86], [14.5, 35.9]),
    fc.constantFrom(0, 1e-4, 0.1, 5, 180),
    share,
    share,
  )
  .map(([[lon, lat], spread, x, y]) => {
    const east = lon + x * (Math.abs(lat) === 90 ? 180 : spread);
    return {
      lon: Math.abs(east) > 180 ? east - Math.sign(east) * 360 : east,
      lat: Math.max(-90, Math.min(90, lat + y * spread)),
    };
  });

test("near gives what a brute-force search gives, across the antimeridian and at the poles", async () => {
  const kinds = ["peak", "peak", "peak", "lake", "castle"];
  const all = fc.sample(position, { seed: 15, numRuns: 2000 });
  const sketches = all.map((at, index) => ({ ...at, id: `Q${index + 1}`, kind: kinds[index % 5] }));
  const places = openPlaces(await writePlaces(sketches));
  const query = fc.record({
    at: position,
    radius: fc.constantFrom(undefined, 5, 3000, 400_000, 15e6),
    kinds: fc.constantFrom(undefined, ["castle"], ["lake", "peak"], ["hut"]),
    limit: fc.constantFrom(1, 7, 60),
  });
  const holds = ({ at, ...options }) => {
    const expected = sketches
      .filter(({ kind }) => options.kinds?.includes(kind) ?? true)
      .map((sketch) => metres(at, sketch))
      .filter((distance) => distance <= (options.radius ?? Number.POSITIVE_INFINITY))
      .sort((a, b) => a - b)
      .slice(0, options.limit);
    const found = places.near({ ...at, ...options });
    assert.equal(new Set(found.map(({ id }) => id)).size, expected.length);
    for (const [index, place] of found.entries()) {
      assert.ok(Math.abs(place.distance - expected[index]) < 0.5, `${place.distance} for ${expected[index]}`);
      assert.ok(Math.abs(place.distance - metres(at, place)) < 0.5);
      assert.ok(options.kinds?.includes(place.kind) ?? true);
    }
  };
  fc.assert(fc.property(query, holds), fuzzing(150));
  places.close();
});

const here = { lon: 8, lat: 46 };
const named = await writePlaces([
  { ...here, name: "Bernau", rank: 0.9 },
  { ...here, name: "Bern", rank: 0.3, aliases: ["Berne", "Bärn"] },
  { ...here, name: "Schloss Berneck", rank: 0.95, kind: "castle" },
  { ...here, name: "Alte Mühle" },
  { ...here, name: "Muehlen" },
  { ...here, name: "Hawaiʻi" },
  { ...here, name: "Coll d'Ordino" },
  { ...here, name: "東京タワー" },
  { ...here, name: "京東" },
  { ...here, name: 'NEAR "AND" <b>*' },
  ...Array.from({ length: 300 }, (_, at) => ({
    name: `Saint ${at}`,
    lon: at / 2 - 170,
    lat: -40,
    rank: 0.6,
  })),
  { name: "Saint Nearby", lon: 179.99, lat: 10, rank: 0.2 },
  { ...here, name: "Old Sailors", rank: 0.1 },
  { name: "Saint Keep", lon: 100, lat: 60, rank: 0.1, kind: "castle" },
]);

test("search puts an exact name first, then beginnings, then words, each by rank", () => {
  const places = openPlaces(named);
  const found = (text, options) => places.search(text, options).map(({ name }) => name);
  assert.deepEqual(found("BERN"), ["Bern", "Bernau", "Schloss Berneck"]);
  assert.deepEqual(found("b"), ["Bernau", "Bern", "Schloss Berneck", 'NEAR "AND" <b>*']);
  assert.deepEqual(found("bern", { limit: 1 }), ["Bern"]);
  assert.deepEqual(found("bern", { kinds: ["castle"] }), ["Schloss Berneck"]);
  assert.deepEqual(found("berneck schl"), ["Schloss Berneck"]);
  assert.deepEqual(found("Baern"), ["Bern"]);
  assert.deepEqual(found("Mühle"), ["Muehlen", "Alte Mühle"]);
  assert.deepEqual(found("alte muhle"), ["Alte Mühle"]);
  assert.deepEqual(found("Hawai'i"), ["Hawaiʻi"]);
  assert.deepEqual(found("ordino"), ["Coll d'Ordino"]);
  assert.deepEqual(found("東京"), ["東京タワー"]);
  assert.deepEqual(found("タワー"), ["東京タワー"]);
  assert.deepEqual(found("s", { kinds: ["castle"], limit: 2 }), ["Schloss Berneck", "Saint Keep"]);
  assert.deepEqual(found("sai", { lon: -179.99, lat: 10, limit: 1 }), ["Saint Nearby"]);
  // The first three letters of these begin 300 better names.
  assert.deepEqual(found("sailo", { limit: 2 }), ["Old Sailors"]);
  assert.deepEqual(found("saint", { limit: 2 }), ["Saint 0", "Saint 1"]);
  assert.deepEqual(found('near "and'), ['NEAR "AND" <b>*']);
  assert.deepEqual(found("\ue000 * ()"), []);
  const anything = fc.string({ unit: fc.constantFrom(...'"*^:()-+{}, \0%_\\ab東', "NOT", "OR", "\ud800") });
  fc.assert(
    fc.property(anything, (text) => Array.isArray(places.search(text))),
    fuzzing(200),
  );
  places.close();
});

test("a name is found as people type it, as in the index and the aliases", async () => {
  const names = [...Object.keys(TYPED_FOR), ...DIFFERENT_WORDS.flat()];
  const file = await writePlaces(names.map((name) => ({ ...here, name })));
  const places = openPlaces(file);
  const namesOf = (found) => found.map(({ name }) => name);
  for (const [name, typings] of Object.entries(TYPED_FOR))
    for (const typed of typings) assert.deepEqual(namesOf(places.search(typed)), [name], typed);
  // One way only: a search also finds beginnings, and `かぎ` begins with `かき` once its mark is apart.
  for (const [, name] of DIFFERENT_WORDS) assert.deepEqual(namesOf(places.search(name)), [name]);
  places.close();
  assert.deepEqual(namesOf((await wikiResult(["places", "search", file, "مدرسه"])).places), ["مدرسة"]);
});

test("the commands answer in JSON and in text", async () => {
  const got = await wikiResult(["places", "get", named, "node/2"]);
  assert.deepEqual([got.places[0].id, got.places[0].osm], ["Q2", ["n2"]]);
  const near = await wikiResult([
    "places",
    "near",
    named,
    "--lat",
    "10",
    "--lon",
    "-179.99",
    "--radius",
    5000,
  ]);
  assert.deepEqual(
    near.places.map(({ name, distance, summary }) => [name, Math.round(distance), summary]),
    [["Saint Nearby", 2190, null]],
  );
  const { stdout } = await wiki([
    "places",
    "search",
    named,
    "schloss",
    "bern",
    "--lon",
    "-8",
    "--lat",
    "-46",
  ]);
  assert.match(stdout, /^Schloss Berneck {2}\(castle, rank 0\.95, [\d.]+ km, Q3\)\n$/);
});

test("a wrong file, kind, coordinate, language or id gets a clear error", async () => {
  const file = (name, content) => {
    const path = join(scratch(), name);
    writeFileSync(path, content);
    return path;
  };
  const foreign = file("other.gpkg", "");
  new Database(foreign).exec("CREATE TABLE about (x); CREATE TABLE places (id)").close();
  const newer = file("newer.gpkg", readFileSync(named));
  new Database(newer).exec("UPDATE about SET value = '99' WHERE key = 'version'").close();
  const refusals = [
    [file("p.geojsonl", '{"type":"Feature"}\n'.repeat(50)), /not a GeoPackage of places.*wiki export/],
    [file("empty.gpkg", ""), /not a GeoPackage of places/],
    [foreign, /not a GeoPackage of places/],
    [scratch(), /not a GeoPackage of places/],
    [join(scratch(), "absent.gpkg"), /does not exist/],
    [file("cut.gpkg", readFileSync(named).subarray(0, 40_000)), /damaged or cut short/],
    [newer, /has format 99.*Upgrade/],
  ];
  for (const [path, message] of refusals) assert.throws(() => openPlaces(path), { code: "input", message });

  const places = openPlaces(named);
  assert.throws(() => places.near({ lat: Number.NaN, lon: 0 }), /lat must be a number from -90 to 90/);
  assert.throws(() => places.search("bern", { lat: 46 }), /lon must be .* not given/);
  assert.throws(
    () => places.get("Q1", { language: "Italian?" }),
    /"Italian\?" is not a language code.*has: en/,
  );
  assert.throws(() => places.get("Bern"), /is not the id of a place/);
  assert.equal(places.get("en:Bern"), undefined);
  places.close();
  await wikiFails(["places", "search", named, "x", "--kinds", "peaks"], 2, /no kind "peaks".* peak,/);
  await wikiFails(["places", "near", named, "--lat", "46,5", "--lon", "8"], 2, /latitude in degrees/);
  await wikiFails(["places", "get", named, "Q99999"], 2, /has no place Q99999/);
});
