import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openPlaces } from "../../dist/index.js";
import { item } from "../../fixtures/formats.js";
import { Job } from "../support/job.js";
import { needsSamples, SAMPLES, scratch } from "../support/wiki.js";

async function placesOf(job, flags = []) {
  const { export: result } = await job.run("run", [...flags, "--export", job.path("p.gpkg")]);
  return openPlaces(result.out);
}

/** `kinds` has the kind of the best match of each typed name. */
function assertKinds(places, kinds) {
  const found = Object.keys(kinds).map((name) => [name, places.search(name)[0]?.kind]);
  assert.deepEqual(Object.fromEntries(found), kinds);
}

test("Andorra's tags alone give kinds and ranks", needsSamples, async () => {
  const job = new Job({ tags: [], items: [item({ id: "Q1" })] });
  const places = await placesOf(job, ["--osm", join(SAMPLES, "osm/andorra-2025-01-19.osm.pbf")]);
  assertKinds(places, {
    Andorra: "country",
    "andorra la v": "settlement",
    "Escaldes-Engordany": "region",
    "Pica d'Estats": "peak",
    "Port d’Envalira": "pass",
    "Valira del Nord": "river",
    "llac d engolasters": "lake",
    "Sant Joan de Caselles": "church",
    "Pont de la Margineda": "bridge",
    "St Joan de Caselles": "church",
    "Sant Joan de Caseles": "church",
    "Coma Pedrosa": "peak",
    "Андорра-ла-Велья": "settlement",
    "Refugi de Juclar": "hut",
    "Haute Randonnee": "route",
    "Museu Postal": "museum",
  });
  // France, Spain, the EU, NATO and a Spanish county.
  for (const id of ["Q142", "Q29", "Q458", "Q7184", "Q12719"]) assert.ok(!places.get(id), id);
  const { name, kind, lon } = places.get("Q1046548");
  assert.deepEqual([name, kind, lon], ["Casa de la Vall", "castle", 1.5205035]);
  const ranks = ["Andorra la Vella", "Encamp", "Soldeu", "Hotel Magic"].map(
    (name) => places.search(name)[0].rank,
  );
  assert.deepEqual(
    ranks,
    [...new Set(ranks)].sort((a, b) => b - a),
  );
  places.close();
});

test("the europe sample's real items and Malta's objects", needsSamples, async () => {
  const places = await placesOf(new Job(), ["--inputs", join(SAMPLES, "europe/inputs.json")]);
  assertKinds(places, {
    Duesseldorf: "settlement",
    Rhine: "river",
    Matterhorn: "peak",
    Goa: "region",
    Manitoba: "region",
    Yukon: "region",
    "Puerto Rico": "region",
    Comino: "island",
    "Lyon Cathedral": "church",
    "Gare de Lyon-Vaise": "station",
    Ggantija: "ruins",
    "Fort St Elmo": "castle",
    Filfla: "island",
    "Blue Grotto": "attraction",
  });
  const names = [
    "Germany",
    "Rome",
    "Bonn",
    "Matterhorn",
    "Blankenese",
    "Gare de Lyon-Vaise",
    "Albert Einstein",
  ];
  const ranks = names.map((name) => places.search(name)[0].rank);
  assert.deepEqual(
    ranks,
    [...new Set(ranks)].sort((a, b) => b - a),
  );
  assert.equal(ranks.at(-1), 0);
  assert.ok(!places.get("Q458"), "the EU is no place in the sea off Malta");
  assert.match(
    places.get("en:Mumbai").summary,
    /^Mumbai\b.* is the capital city of the Indian state of Maharashtra/,
  );
  places.close();
});

test("real museums rank above small towns, and a bot's lake below a church", needsSamples, async () => {
  const places = await placesOf(new Job(), ["--inputs", join(SAMPLES, "places/inputs.json")]);
  const rankOf = (id) => places.get(id).rank;
  // The Rijksmuseum and the Ashmolean, against Warsaw in Indiana and Ger.
  for (const museum of ["Q190804", "Q636400"]) {
    for (const town of ["Q992560", "Q549530"]) assert.ok(rankOf(museum) > rankOf(town), `${museum} ${town}`);
  }
  assert.ok(places.search("Santa Coloma de Ger")[0].rank > rankOf("Q22576415"));
  assert.equal(rankOf("Q188"), 0, "the German language");
  assert.equal(places.get("Q17827206").name, "Cluny Castle, West Lodge");
  assert.notEqual(places.get("Q50719").class, "Q928830", "Amsterdam Centraal is no metro station");
  assert.equal(places.get("Q1103432").class, "Q928830");
  const union = places.get("Q15180");
  assert.deepEqual([union.ended, union.rank < rankOf("Q190804")], [1991, true]);
  places.close();
});

test("what an extract cuts is a place only if its centre is in the extract", async () => {
  const osm = join(scratch(), "extract.osm");
  const relation = (id, type, members = "") => `<relation id="${id}"><member type="way" ref="1" role="outer"/>
    <member type="way" ref="99" role="outer"/>${members}<tag k="type" v="${type}"/><tag k="wikidata" v="Q${id}"/></relation>`;
  writeFileSync(
    osm,
    `<osm version="0.6"><bounds minlon="0" minlat="0" maxlon="4" maxlat="4"/>
    <node id="1" lon="0" lat="0"/><node id="2" lon="2" lat="0"/><node id="3" lon="1" lat="1"/>
    <way id="1"><nd ref="1"/><nd ref="2"/></way>
    ${relation(1, "boundary", '<member type="node" ref="3" role="admin_centre"/>')}
    ${relation(2, "boundary")}${relation(3, "boundary")}${relation(4, "waterway")}</osm>`,
  );
  const at = (longitude, latitude) => ({
    P625: [
      { rank: "normal", mainsnak: { snaktype: "value", datavalue: { value: { longitude, latitude } } } },
    ],
  });
  const items = [at(9, 9), at(3, 3), at(9, 9), at(9, 9)].map((claims, index) => ({
    ...item({ id: `Q${index + 1}` }),
    claims,
  }));
  const job = new Job({ tags: [], items });
  const { export: result } = await job.run("run", ["--osm", osm, "--export", job.path("p.gpkg")]);
  assert.deepEqual([result.places, result.outside, result.without_position], [3, 1, 0]);
  const places = openPlaces(result.out);
  assert.deepEqual(
    ["Q1", "Q2", "Q4"].map((id) => places.get(id)).map(({ lon, lat }) => `${lon} ${lat}`),
    ["1 1", "3 3", "1 0"],
  );
  places.close();
});
