import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { openPlaces } from "../../dist/index.js";
import { isOneSlipApart } from "../../dist/model/slips.js";
import { nameOf } from "../../dist/places/name.js";
import { withOneSlip } from "../../dist/places/queries/spellings.js";
import { searchNames } from "../../dist/places/search-names.js";
import { unpack } from "../release/play.js";
import { fuzzing } from "../support/fuzz.js";
import { writePlaces } from "./support.js";

const here = { lon: 8, lat: 46 };
const inTown = (name, locality, lon) => ({ name, lon, lat: 40, texts: [{ language: "en", name, locality }] });
const file = await writePlaces([
  ...[
    "Saint Aldric Bay",
    "Sankt Orlen",
    "Kapelle St. Wendel",
    "Mount Tessaly",
    "Ft. Quillon",
    "Sainte-Odile",
    "Quay Street",
    "Erlbuschweg",
    "Am Tannenhofplatz",
    "Alter Rosen Garten",
    "Karl-Zencke-Ufer",
    "Alter Marktbrunnen",
    "Озеро Орленское",
    "Route 1234",
  ].map((name) => ({ ...here, name })),
  { ...here, name: "Orlensee", rank: 0.9, kind: "lake" },
  { ...here, name: "Seefeld", rank: 0.1 },
  { ...here, name: "Nordau", rank: 0.1 },
  { ...here, name: "Kleinnordau", rank: 0.2 },
  { ...here, name: "Norgau", rank: 0.9 },
  ...Array.from({ length: 200 }, (_, at) => ({ name: `Hochalm ${at}`, lon: -at / 2, lat: -40, rank: 0.6 })),
  { name: "Niederalm", lon: 100, lat: 60, rank: 0.1, kind: "hut" },
  inTown("Old Mill", "City of Westerby", 20),
  inTown("Old Mill", "Saint Anne", 20.001),
  { name: "Old Mill", lon: 30.01, lat: 40 },
  { name: "Old Mill", lon: 40.4, lat: 40 },
  { name: "Tarnby", lon: 30, lat: 40, kind: "settlement" },
  { name: "Greyholm", lon: 40, lat: 40, kind: "island", bounds: [39.5, 39.5, 40.5, 40.5] },
]);

function assertFinds(cases, field = "name") {
  const places = openPlaces(file);
  for (const [text, expected, options] of cases)
    assert.deepEqual(
      places.search(text, options).map((place) => place[field]),
      [expected].flat(),
      text,
    );
  places.close();
}

test("search reads an abbreviation as its word, and the reverse", () => {
  assertFinds([
    ["St Aldric Bay", "Saint Aldric Bay"],
    ["st ald", "Saint Aldric Bay"],
    ["St. Orlen", "Sankt Orlen"],
    ["Mt Tessaly", "Mount Tessaly"],
    ["Fort Quillon", "Ft. Quillon"],
    ["Ste Odile", "Sainte-Odile"],
    ["Sankt Wendel", "Kapelle St. Wendel"],
    ["Tessaly Mt", "Mount Tessaly"],
    ["Quay St", "Quay Street"],
  ]);
});

test("search finds a name that is typed with other spaces", () => {
  assertFinds([
    ["Erlbusch Weg", "Erlbuschweg"],
    ["Erl-Busch", "Erlbuschweg"],
    ["karlzenckeufer", "Karl-Zencke-Ufer"],
    ["Tannenhof Platz", "Am Tannenhofplatz"],
    ["Rosengarten", "Alter Rosen Garten"],
  ]);
});

test("search finds a name that its town follows, by its locality or by where it lies", () => {
  assertFinds(
    [
      ["Old Mill, City of Westerby", 20],
      ["mill city of westerby", 20],
      ["Old Mill Saint Anne", 20.001],
      ["Old Mill St Anne", 20.001],
      ["Old Mill Tarnby", 30.01],
      ["Olde Mill Tarnby", 30.01],
      ["Old Mill Greyholm", 40.4],
      ["Old Mill Nordau", []],
    ],
    "lon",
  );
});

test("after all better matches come those inside a word, and then those with one slip", () => {
  assertFinds([
    ["nordau", ["Nordau", "Kleinnordau", "Norgau"]],
    ["nordau", "Nordau", { limit: 1 }],
    ["see", ["Seefeld", "Orlensee"]],
    ["see", "Orlensee", { kinds: ["lake"] }],
    ["brunnen", "Alter Marktbrunnen"],
    ["alter brunnen", "Alter Marktbrunnen"],
    ["ленск", "Озеро Орленское"],
    ["alm", "Niederalm", { kinds: ["hut"] }],
    ["alm", "Niederalm", { lon: 100, lat: 60, limit: 1 }],
    ["Karl-Zenke-Ufer", "Karl-Zencke-Ufer"],
    ["zenke", "Karl-Zencke-Ufer"],
    ["Zenke Uf", "Karl-Zencke-Ufer"],
    ["Mt Tesasly", "Mount Tessaly"],
    ["Irlensee", "Orlensee"],
    ["Орлинское", "Озеро Орленское"],
    ["Irlensea", []],
    ["Route 1235", []],
    ["234", []],
  ]);
});

test("a file of version 1 is searched, with the fallbacks that need no further index", async () => {
  const places = openPlaces(join(await unpack("region", "release-2"), "places.gpkg"));
  for (const text of ["burg falk", "Burg Falken Wacht", "Burg Falkenwaht"])
    assert.equal(places.search(text)[0].id, "Q101", text);
  assert.deepEqual(places.search("enwacht", { lon: 8, lat: 46, kinds: ["castle"] }), []);
  places.close();
});

test("the walk through an index finds every entry that is one slip away, and no other", () => {
  const word = fc.string({ unit: fc.constantFrom(..."abz"), minLength: 4, maxLength: 5 });
  fc.assert(
    fc.property(fc.uniqueArray(word, { maxLength: 60, size: "max" }), word, (entries, typed) => {
      entries.sort();
      const found = withOneSlip((from) => entries.find((entry) => entry >= from), typed);
      assert.deepEqual(
        found.sort(),
        entries.filter((entry) => entry !== typed && isOneSlipApart(entry, typed)),
      );
    }),
    fuzzing(200),
  );
});

test("every name key of OSM counts, in every language", () => {
  const tags = {
    name: "Orlen",
    "name:sr-Latn": "Orlin",
    nat_name: "Orl;Orla",
    "reg_name:fr": "Orlenne",
    "name:en": "Orlen",
    "name:no": "Orlenvatn",
    "name:als": "Orle",
    "old_name:de:1871-1918": "Adlersee",
    "bridge:name": "Steg",
    "name:etymology": "Eagle",
    "name:etymology:wikidata": "Q1",
    "name:en-fonipa": "ɔːlən",
    artist_name: "Ada",
  };
  const namings = [{ language: "nb", aliases: [], titles: [] }];
  const sources = { objects: [tags], namings, labels: {}, aliases: [] };
  assert.equal(nameOf(sources), "Orlenvatn");
  const rows = searchNames(sources, "Orlen");
  assert.deepEqual(
    rows.map(({ language = "", name }) => `${language}:${name}`).join(" "),
    "nb:Orlenvatn :Orlen :Orl :Orla :Steg sr-Latn:Orlin fr:Orlenne gsw:Orle de:Adlersee",
  );
});
