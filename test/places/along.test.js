import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openPlaces } from "../../dist/index.js";
import { readRouteFile } from "../../dist/inputs/area-file.js";
import { seededRandom } from "../../fixtures/random.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";
import { CENTRES, passingByBruteForce, randomLines, scatteredAround } from "./routes.js";
import { needsGdal, readWithGdal, writePlaces } from "./support.js";

const pairsOf = (line) => Array.from({ length: line.length / 2 }, (_, at) => line.slice(2 * at, 2 * at + 2));

test("along equals brute force, in places, order, distances and the top ranks", async () => {
  const random = seededRandom(25);
  const sketches = CENTRES.flatMap((centre) => scatteredAround(centre, 300, random)).map(
    ([lon, lat], at) => ({
      id: `Q${at + 1}`,
      lon,
      lat,
      rank: ((at * 7) % 1200) / 1200,
      kind: ["castle", "peak", "street"][at % 3],
    }),
  );
  const places = openPlaces(await writePlaces(sketches));
  let count = 0;
  for (const centre of [...CENTRES, ...CENTRES]) {
    const lines = randomLines(centre, random);
    const within = random() * 2000;
    const route = { type: "MultiLineString", coordinates: lines.map(pairsOf) };
    const expected = sketches
      .map((place) => ({ ...place, ...passingByBruteForce(lines, [place.lon, place.lat]) }))
      .filter(({ distance }) => distance <= within)
      .sort((a, b) => b.rank - a.rank);
    const top = expected.filter(({ kind }) => kind !== "street").slice(0, 5);
    for (const [wanted, options] of [
      [expected, {}],
      [top, { kinds: ["sights", "peak"], top: 5 }],
    ]) {
      const found = places.along(route, { within, ...options });
      wanted.sort((a, b) => a.along - b.along);
      assert.deepEqual(
        found.map(({ id }) => id),
        wanted.map(({ id }) => id),
      );
      for (const [at, { distance, along }] of wanted.entries())
        assert.ok(Math.abs(found[at].distance - distance) + Math.abs(found[at].along - along) < 0.02);
    }
    count += expected.length;
  }
  assert.ok(count > 100, String(count));
  places.close();
});

const article = {
  language: "en",
  summary: "A <b>keep</b>.",
  url: "https://en.wikipedia.org/?a&b",
  credit: "By all",
};
const FILE = await writePlaces([
  { name: "Far end", lon: 8.09, lat: 46.001, kind: "peak", elevation: 2100 },
  { name: "Tom & <Jerry>", lon: 8.02, lat: 45.999, kind: "castle", texts: [article] },
  { name: "Aside", lon: 8.05, lat: 46.05 },
]);

function gpxOf(points) {
  const path = join(scratch(), "my tour.gpx");
  const tags = points.map(([lon, lat]) => `<trkpt lat="${lat}" lon="${lon}"><ele>700</ele></trkpt>`);
  writeFileSync(path, `<gpx><trk><trkseg>${tags.join("")}</trkseg></trk></gpx>`);
  return path;
}

const THERE_AND_BACK = [
  [8, 46],
  [8.1, 46],
  [8, 46],
];
const TRACK = gpxOf(THERE_AND_BACK);

test("a place that the route passes twice comes once, at the first pass", async () => {
  const { places } = await wikiResult(["places", "along", FILE, TRACK]);
  const rows = places.map(({ name, along, distance }) => [name, Math.round(along), Math.round(distance)]);
  assert.deepEqual(rows, [
    ["Tom & <Jerry>", 1545, 112],
    ["Far end", 6952, 111],
  ]);
  const library = openPlaces(FILE);
  assert.deepEqual(library.along(THERE_AND_BACK), places);
  assert.deepEqual(library.along(TRACK), places);
  assert.throws(() => library.along(TRACK, { within: -1 }), /within must be a number/);
  library.close();
  assert.match(
    (await wiki(["places", "along", FILE, TRACK])).stdout,
    /^km 1\.5 {2}Tom & <Jerry> {2}\(castle.* 112 m/,
  );
});

test("a route without places is told why", async () => {
  const swapped = gpxOf(THERE_AND_BACK.map((point) => point.toReversed()));
  await wikiFails(["places", "along", FILE, swapped], 2, /does not overlap .*places\.gpkg.*swapped/);
  const warningOf = async (...flags) => (await wiki(["places", "along", FILE, TRACK, ...flags])).stderr;
  assert.match(await warningOf("--within", "50"), /No place is within 50 m.*larger --within/);
  assert.match(await warningOf("--kinds", "water"), /matches --kinds/);
});

test(
  "--out writes the route and its places, and spares the track and an edited file",
  needsGdal("LIBKML"),
  async () => {
    const along = (out, ...flags) => ["places", "along", FILE, TRACK, "--out", out, ...flags];
    const [gpx, kml] = ["out.gpx", "out.kml"].map((name) => join(scratch(), name));
    for (const out of [gpx, gpx, kml]) await wikiResult(along(out));
    const waypoints = readWithGdal(gpx).map(({ properties: { name, ele, desc, sym } }) => [
      name,
      ele,
      desc,
      sym,
    ]);
    assert.deepEqual(waypoints, [
      ["Tom & <Jerry>", undefined, "A <b>keep</b>.\n\nBy all", "Museum"],
      ["Far end", 2100, undefined, "Summit"],
    ]);
    assert.deepEqual(readRouteFile(gpx), readRouteFile(TRACK));
    assert.deepEqual(
      readWithGdal(kml, "route")[0].geometry.coordinates.map((point) => point.slice(0, 2)),
      THERE_AND_BACK,
    );
    assert.match(
      readWithGdal(kml, "sights")[0].properties.description,
      /^<p>A &lt;b&gt;keep.*href="https:.*a&amp;b"/,
    );

    const before = readFileSync(TRACK);
    await wikiFails(along(TRACK, "--overwrite"), 2, /an input of this command/);
    assert.deepEqual(readFileSync(TRACK), before);
    appendFileSync(gpx, " ");
    await wikiFails(along(gpx), 2, /--overwrite/);
    await wikiResult(along(gpx, "--overwrite"));
    await wikiFails(along(join(scratch(), "out.txt")), 2, /\.gpx or \.kml/);
  },
);
