// The facts of a place, the file's versions, languages that fall back, and what a file says of its sources.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { exportPlaces, openPlaces } from "../../dist/index.js";
import { diff } from "../../dist/inspect/diff/index.js";
import { factsOf } from "../../dist/places/facts.js";
import { PLACE_COLUMNS, TEXT_COLUMNS } from "../../dist/places/fields.js";
import { FileSource } from "../../dist/viewer/source.js";
import { article, item } from "../../fixtures/formats.js";
import { unpack } from "../release/play.js";
import { Job } from "../support/job.js";
import { scratch, wiki } from "../support/wiki.js";
import { visit } from "../view/page-data.js";
import { examplesIn, rowsOf } from "./support.js";

const claimsOf = (claims) => item({ id: "Q1", claims }).claims;
const ended = (value) => ({ value, qualifiers: { P582: [{ time: "1970-01-01" }] } });
const counted = (amount, time, rest) => ({ value: { amount }, qualifiers: { P585: [{ time }] }, ...rest });
const named = (id, en, claims = {}, labels = {}) => item({ id, labels: { en, ...labels }, claims });

const NOTICE =
  '<span class="source-attribution">It has text from the <i>Orlen Gazette</i> &amp; others.</span>';
const PLACES = {
  Q1: {
    P31: ["Q570116", "Q16970", "Q33506", "Q207694"],
    P17: [ended("Q21"), "Q20"],
    P131: [ended("Q13"), "Q11"],
    P571: [{ time: "1402-05-01" }],
    P856: ["https://mill.example/"],
    P1435: ["Q9259"],
  },
  // In a municipality that was dissolved, in a county alone, and in a town that says which country.
  Q2: { P131: ["Q14"] },
  Q3: { P17: ["Q20", "Q22", "Q23"], P131: ["Q12"] },
  Q4: { P17: ["Q22", "Q20"], P131: ["Q13", "Q10"] },
  // A memorial that is tagged with the person.
  Q5: { P31: ["Q5"], P17: ["Q20"], P856: ["https://person.example/"] },
  Q6: { P17: ["Q21"] },
  Q7: { P17: ["Q23"] },
};
const job = new Job({
  tags: Object.keys(PLACES).map((wikidata) => ({
    wikidata,
    tags: wikidata === "Q1" ? { tourism: "museum", opening_hours: "Tu-Su 10:00-17:00" } : {},
  })),
  items: [
    ...Object.entries(PLACES).map(([id, claims]) =>
      item({
        id,
        labels: { en: `Place ${id}` },
        claims,
        sitelinks: id === "Q1" ? { enwiki: "Mill", dewiki: "Mühle" } : {},
      }),
    ),
    named(
      "Q10",
      "Orlen",
      { P31: ["Q515"], P17: ["Q20"], P131: ["Q12"], P625: [[46, 8]] },
      { de: "Orlenburg" },
    ),
    named("Q11", "Old Quarter", { P31: ["Q123705"], P131: ["Q10"] }),
    named("Q12", "Orlen County", { P31: ["Q28575"] }),
    named("Q13", "Farham", { P31: ["Q3957"], P17: ["Q22"], P625: [[47, 9]] }),
    named("Q14", "Nether Orlen", { P31: ["Q15284"], P576: [{ time: "1972-01-01" }], P131: ["Q10"] }),
    named("Q20", "Switzerland", { P297: ["CH"] }),
    named("Q21", "East Germany", { P297: [ended("DD")] }),
    named("Q22", "Italy", { P297: ["IT"] }),
    named("Q23", "Netherlands", { P297: [{ value: "NL", rank: "deprecated" }] }),
    named("Q570116", "tourist attraction"),
    named("Q16970", "church building"),
    named("Q33506", "museum"),
    named("Q207694", "art museum", { P279: ["Q33506"] }, { de: "Kunstmuseum" }),
  ],
  wikipedia: {
    en: [article({ title: "Mill", pageid: 1, qid: "Q1", lead: `<p>It is a mill.</p><div>${NOTICE}</div>` })],
    de: [
      article({ language: "de", title: "Mühle", pageid: 1, qid: "Q1", lead: "<p>Es ist eine Mühle.</p>" }),
    ],
  },
});
const GPKG = job.path("places.gpkg");
await job.run("run", ["--export", GPKG]);

function get(id, language, path = GPKG) {
  const places = openPlaces(path);
  try {
    return places.get(id, { language });
  } finally {
    places.close();
  }
}

test("a place has today's country and town, and the class that tells most", () => {
  assert.deepEqual(
    rowsOf(GPKG, "SELECT id, country, locality, class FROM places ORDER BY id").map(Object.values),
    [
      ["Q1", "CH", "Q10", "Q207694"],
      ["Q2", "CH", "Q10", null],
      ["Q3", null, null, null],
      ["Q4", "CH", "Q10", null],
      ["Q5", null, null, null],
      ["Q6", null, null, null],
      ["Q7", "NL", null, null],
    ],
  );
  const { locality_name, class_name } = get("Q1", "de");
  assert.deepEqual([locality_name, class_name], ["Orlenburg", "Kunstmuseum"]);
  assert.equal(get("Q5").website, null);
});

test("places get, the viewer's card and GeoJSON have the facts, and the credit has the article's notices", async () => {
  const facts = [
    "Class: art museum",
    "Locality: Orlen",
    "Country: Switzerland",
    "Dates from: 1402",
    "Heritage: World Heritage",
    "Opening hours: Tu-Su 10:00-17:00",
    "Website: https://mill.example/",
  ];
  const { stdout } = await wiki(["places", "get", GPKG, "Q1"]);
  assert.ok(stdout.includes(facts.join("\n  ")), stdout);
  assert.match(stdout, /oldid=10 — It has text from the Orlen Gazette & others\.\n/);
  const site = scratch();
  await wiki(["site", GPKG, "--out", site]);
  const card = await (await visit(site)).places.card("Q1");
  assert.deepEqual(
    card.facts.map(({ label, text }) => `${label}: ${text}`),
    facts,
  );
  assert.equal(card.facts.at(-1).url, "https://mill.example/");
  const { licence, notices } = card.texts[0].article;
  assert.deepEqual([licence.text, notices], ["CC BY-SA 4.0", "It has text from the Orlen Gazette & others."]);

  const { out } = await exportPlaces({ work: job.work, out: join(scratch(), "p.geojsonl"), reserve: 0 });
  const { properties } = JSON.parse(readFileSync(out, "utf8").split("\n")[0]);
  const { osm: _, texts, photo: __, ...columns } = properties;
  assert.deepEqual(columns, rowsOf(GPKG, `SELECT ${PLACE_COLUMNS} FROM places WHERE fid = 1`)[0]);
  assert.equal(texts.de.locality, "Orlenburg");
});

test("facts are read from statements and tags as people write them", () => {
  const stated = { P856: ["javascript:alert(1)", "https://stated.example"] };
  const century = claimsOf({ P571: [{ time: "1300-00-00" }] });
  century.P571[0].mainsnak.datavalue.value.precision = 7;
  const women = { value: { amount: 4 }, qualifiers: { P585: [{ time: "2030-01-01" }], P518: ["Q467"] } };
  const counts = [
    counted(7, "2011-05-09"),
    counted(9, "2011-11-01"),
    counted(8, "0999-01-01"),
    { amount: 6 },
  ];
  const cases = [
    ["website", { website: " https://a.example/x;y; http://b.example" }, stated, "https://a.example/x;y"],
    [
      "website",
      { website: "javascript:alert(1)", "contact:website": "http://c.example" },
      {},
      "http://c.example",
    ],
    ["website", { website: "www.a.example" }, stated, "https://stated.example"],
    ["website", { website: "www.a.example" }, {}, "http://www.a.example"],
    ["website", { website: 'https://a.example/"><b' }, {}, "https://a.example/%22%3E%3Cb"],
    ["website", { website: "ftp://a.example" }, {}, undefined],
    ["inception", { start_date: "1900" }, { P571: [{ time: "1850-01-01" }, { time: "1402-01-01" }] }, 1402],
    ...Object.entries({
      "1890-05-01": 1890,
      "~1890": 1890,
      "1890..1895": 1890,
      "1890-1895": 1890,
      "1.5.1890": 1890,
      "480 BC": -480,
      "-0480": -480,
      C18: undefined,
      "1890s": undefined,
      "before 1900": undefined,
    }).map(([start_date, year]) => ["inception", { start_date }, {}, year]),
    ["population", { population: "1" }, { P1082: [...counts, women] }, 9],
    ["population", {}, { P1082: [...counts, counted(5, "2000-01-01", { rank: "preferred" })] }, 5],
    ...["12345", "12 345", "12,345", "12.345", "12'345"].map((text) => [
      "population",
      { population: text },
      {},
      12345,
    ]),
    ...["1.5", "100-200", "many"].map((text) => ["population", { population: text }, {}, undefined]),
  ];
  for (const [field, tags, claims, expected] of cases) {
    assert.equal(factsOf(claimsOf(claims), [tags])[field], expected, JSON.stringify([field, tags]));
  }
  assert.equal(factsOf(century, [{}]).inception, undefined);
});

test("a language may be a locale or a list, and falls back, also in the docs' SQL", () => {
  const german = [
    "de",
    "de-CH",
    "DE_at.UTF-8",
    "deu",
    "fr,de,en",
    ["pt-BR", "de"],
    "it-CH, de;q=0.9, *;q=0.5",
  ];
  for (const language of german) assert.equal(get("Q1", language).language, "de", language);
  for (const language of ["en-GB", "ja", "tlh", "zh-Hant-TW", "", []])
    assert.equal(get("Q1", language).language, "en");
  assert.equal(get("Q2", "de").name, "Place Q2");
  const sql = examplesIn("sql").find((each) => each.includes(":language"));
  const summaries = ["de", "de-CH", "ja"].map(
    (language) => rowsOf(GPKG, sql, { id: "Q1", language })[0].summary,
  );
  assert.deepEqual(summaries, ["Es ist eine Mühle.", "Es ist eine Mühle.", "It is a mill."]);
  assert.equal(rowsOf(GPKG, sql, { id: "Q2", language: "de" })[0].name, "Place Q2");
});

test("the docs name every field", () => {
  const page = readFileSync(new URL("../../docs/places.md", import.meta.url), "utf8");
  for (const [heading, columns] of Object.entries({ "A place": PLACE_COLUMNS, "A text": TEXT_COLUMNS })) {
    const section = page.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`));
    const firstCells = section.match(/^\| `[^|]*/gm).join();
    assert.deepEqual(firstCells.match(/\w+/g).sort(), columns.toSorted());
  }
});

test("a file of version 1 opens with nulls, differs in no new field, and is replaced without --overwrite", async () => {
  const folder = await unpack("region", "release-2");
  const path = join(folder, "places.gpkg");
  const before = readFileSync(path);
  const [{ id, name }] = rowsOf(path, "SELECT id, name FROM places WHERE fid = 1");
  const place = get(id, "xx", path);
  assert.deepEqual([place.name, place.country, place.website, place.class_name], [name, null, null, null]);
  const source = new FileSource(path);
  assert.equal((await source.card(id)).card.name, name);
  assert.ok(source.atlas.fidsIn({ z: 0, x: 0, y: 0 }).length > 0);
  await source.close();

  const filled = join(folder, "filled.gpkg");
  writeFileSync(filled, before);
  const lacking = (table, columns) =>
    columns
      .filter(
        (column) =>
          rowsOf(path, "SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column).length === 0,
      )
      .map((column) => `ALTER TABLE ${table} ADD ${column} DEFAULT 1;`);
  new Database(filled)
    .exec([...lacking("places", PLACE_COLUMNS), ...lacking("texts", TEXT_COLUMNS)].join(""))
    .exec(
      `UPDATE about SET value = '2' WHERE key = 'version'; INSERT INTO texts (place, language) VALUES ('${id}', 'ja')`,
    )
    .close();
  assert.equal((await diff({ old: path, new: filled })).changed, 0);
  assert.deepEqual(readFileSync(path), before);

  for (const suffix of ["gpkg", "geojsonl", "pmtiles"]) {
    assert.equal(
      (await exportPlaces({ work: job.work, out: join(folder, `places.${suffix}`), reserve: 0 })).places,
      7,
    );
  }
  assert.equal(rowsOf(path, "SELECT value FROM about WHERE key = 'version'")[0].value, "2");
});

test("each source names its region and date, and jobs that are over a week apart get a warning", async () => {
  async function jobOf(name, header) {
    const made = new Job({ tags: [], items: [] });
    const opl = made.path(made.write("in.opl", "n1 Twikidata=Q1 x8 y46\n"));
    const flags = Object.entries(header).map(
      ([key, value]) => `--output-header=osmosis_replication_${key}=${value}`,
    );
    execFileSync("osmium", ["cat", opl, "-o", made.path(name), ...flags]);
    await made.run("subjects", ["--osm", made.path(name)]);
    await made.run("import");
    return made.work;
  }
  const base_url = "https://download.geofabrik.de/north-america/us/georgia-updates";
  const work = await jobOf("region.osm.pbf", { timestamp: "2026-11-01T20:00:00Z", base_url });
  const warningsWith = async (day) => {
    const also = [await jobOf("malta-latest.osm.pbf", { timestamp: `2026-11-${day}T21:00:00Z` })];
    const warnings = [];
    const onProgress = ({ text = "" }) => text.includes("apart") && warnings.push(text);
    const { out } = await exportPlaces({
      work,
      also,
      out: join(scratch(), "p.gpkg"),
      reserve: 0,
      onProgress,
    });
    const sources = JSON.parse(rowsOf(out, "SELECT value FROM about WHERE key = 'sources'")[0].value);
    assert.deepEqual(
      sources.filter(({ name }) => name === "osm").map(({ region, date }) => [region, date]),
      [
        ["malta", `2026-11-${day}`],
        ["us/georgia", "2026-11-01"],
      ],
    );
    assert.ok(sources.every(({ region }) => region));
    return warnings.join();
  };
  assert.equal(await warningsWith("08"), "");
  assert.match(
    await warningsWith("09"),
    /8 days apart: "osm" dates from 2026-11-01 in .* and from 2026-11-09 in /,
  );
});
