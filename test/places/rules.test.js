import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { NO_ITEM, placeOf } from "../../dist/places/assemble.js";
import { classVerdict } from "../../dist/places/kind.js";
import { KIND_RULES, KINDS, VAGUE_RULES } from "../../dist/places/kind-rules.js";
import { MAX_ZOOM } from "../../dist/places/min-zoom.js";
import { tileAt } from "../../dist/places/quadtree.js";
import { fuzzing } from "../support/fuzz.js";
import { examplesIn, ranked } from "./support.js";

const statement = (value, rest) => ({ mainsnak: { datavalue: { value } }, rank: "normal", ...rest });
const coordinate = (longitude, latitude, globe = "Q2", rest = {}) =>
  statement({ longitude, latitude, globe: `http://www.wikidata.org/entity/${globe}` }, rest);
const node = (osm, tags, point = [8, 46]) => ({ osm, tags, point, bounds: [...point, ...point] });
const wikipedias = (...codes) => Object.fromEntries(codes.map((code) => [`${code}wiki`, "Title"]));

function place(objects, item = {}, { classes = [], articles = [], ...wanted } = {}) {
  const verdict = classVerdict(classes, () => []);
  const subject = { id: "Q1", objects, item: { ...NO_ITEM, ...item }, verdict };
  return placeOf(subject, articles, { languages: ["it", "en"], names: true, min_zoom: 0, ...wanted });
}

test("tags decide the kind, then the nearest class, then tags that say little", () => {
  const kindWith = (tags, classes) => place([node("n1", tags)], {}, { classes }).kind;
  assert.equal(kindWith({ natural: "peak" }, [23413]), "peak");
  assert.equal(kindWith({ building: "yes" }, [23413]), "castle");
  assert.equal(kindWith({ building: "yes" }), "building");
  assert.equal(kindWith({ building: "no" }), "other");
  assert.equal(kindWith({ amenity: "place_of_worship", religion: "muslim" }), "temple");
  assert.equal(kindWith({ amenity: "place_of_worship", religion: "christian", historic: "ruins" }), "church");

  const parents = { 1: [2, 3], 2: [1, 33506], 3: [4], 4: [8502], 9: [9] };
  assert.equal(classVerdict([1], (item) => parents[item] ?? []).kind, "museum");
  assert.equal(
    classVerdict([9], (item) => parents[item] ?? []),
    undefined,
  );
});

test("every kind has a rule, and no class has two", () => {
  const ruled = new Set([...KIND_RULES, ...VAGUE_RULES].map(({ kind }) => kind));
  assert.deepEqual(
    KINDS.filter((kind) => !ruled.has(kind)),
    ["other"],
  );
  const classes = KIND_RULES.flatMap((rule) => rule.classes ?? []);
  assert.equal(new Set(classes).size, classes.length);
});

test("a capital ranks above its suburbs and its bus stops, and QRank parts equals", () => {
  const rankWith = (tags, sitelinks = {}, views = undefined) =>
    place([node("n1", tags)], { sitelinks }, { views }).rank;
  const ranks = [
    rankWith({ place: "city", capital: "yes" }, wikipedias("en", "de", "fr")),
    rankWith({ place: "city", capital: "yes" }),
    rankWith({ place: "suburb" }, wikipedias("en")),
    rankWith({ place: "suburb" }, { commonswiki: "X", enwikivoyage: "X" }),
    rankWith({ highway: "bus_stop" }),
    0,
  ];
  for (let at = 1; at < ranks.length; at++) assert.ok(ranks[at - 1] > ranks[at], `${ranks}`);
  assert.ok(rankWith({}, {}, 5000) > rankWith({}, {}, 50));
  assert.ok(rankWith({ place: "country" }, wikipedias("en"), 1e12) <= 1);
});

test("the position is that of a place node, a peak or the largest object", () => {
  const boundary = {
    osm: "r1",
    tags: { boundary: "administrative" },
    bounds: [7, 45, 9, 47],
    point: [7.5, 46],
  };
  const at = (objects, claims = {}) => {
    const found = place(objects, { claims });
    return found && [found.lon, found.lat];
  };
  assert.deepEqual(at([boundary, node("n1", { place: "town" })]), [8, 46]);
  assert.deepEqual(at([boundary, node("n1", { natural: "peak" })]), [8, 46]);
  assert.deepEqual(at([node("n1", { tourism: "information" }), boundary]), [7.5, 46]);
  assert.deepEqual(at([{ osm: "w1", tags: {}, bounds: [179, -17, -178, -16] }]), [-179.5, -16.5]);

  const namesakes = [node("n1", { place: "town" }), node("n2", {}, [20, 50])];
  assert.deepEqual(at(namesakes, { P625: [coordinate(20.01, 50)] }), [20, 50]);
  assert.deepEqual(place(namesakes, { claims: { P625: [coordinate(20.01, 50)] } }).bounds, [20, 50, 20, 50]);

  const nowhere = [{ osm: "r1", tags: {} }];
  const ended = coordinate(1, 1, "Q2", { qualifiers: { P582: [{ snaktype: "value" }] } });
  const deprecated = coordinate(2, 2, "Q2", { rank: "deprecated" });
  assert.deepEqual(at(nowhere, { P625: [ended, deprecated, coordinate(3, 4)] }), [3, 4]);
  assert.equal(at(nowhere, { P625: [coordinate(3, 4, "Q405")] }), undefined);
});

test("bounds hold all parts of a river, also across the antimeridian", () => {
  const part = (osm, bounds) => ({ osm, tags: { waterway: "river" }, bounds });
  assert.deepEqual(
    place([part("w1", [177, 1, 179, 2]), part("w2", [-179, 3, -178, 4])]).bounds,
    [177, 1, -178, 4],
  );
});

test("the name is in the first language that has one", () => {
  const nameWith = (tags, labels, articles) => place([node("n1", tags)], { labels }, { articles }).name;
  const article = [{ language: "it", titles: ["Rabat (Malta)"] }];
  assert.equal(nameWith({ "name:it": "OSM", name: "Local" }, { it: "Label" }, article), "OSM");
  assert.equal(nameWith({ "name:en": "OSM" }, { it: "Label" }, article), "Label");
  assert.equal(nameWith({ "name:en": "OSM" }, { en: "Label" }, article), "Rabat");
  assert.equal(nameWith({ name: "Local" }, { mul: "Mul" }), "Local");
  assert.equal(nameWith({}, { mul: "Mul", de: "Deutsch" }), "Mul");
  assert.equal(nameWith({}, { de: "Deutsch" }), "Deutsch");
  assert.equal(nameWith({}, {}), undefined);
});

test("an item that is no place has rank 0, OSM's name and its own text", () => {
  const memorial = [node("n1", { historic: "memorial", name: "Mozartdenkmal" })];
  const item = { labels: { en: "Wolfgang Amadeus Mozart" }, sitelinks: wikipedias("en", "de") };
  const articles = [{ language: "en", titles: ["Mozart"], text: { summary: "A composer." } }];
  const human = place(memorial, item, { classes: [5], articles });
  assert.deepEqual([human.rank, human.name, human.kind], [0, "Mozartdenkmal", "monument"]);
  assert.equal(human.texts[0].summary, "A composer.");
  assert.deepEqual(
    human.names.map(({ name }) => name),
    ["Mozart", "Mozartdenkmal"],
    "it is found by its article's title, and not by the item's label",
  );
  const P279 = [statement({ id: "Q41176" })];
  assert.equal(place(memorial, { claims: { P279 } }).rank, 0);
  assert.ok(place(memorial, { claims: { P279, P625: [coordinate(8, 46)] } }).rank > 0);
});

test("elevation is in metres", () => {
  const feet = [statement({ amount: "+1000", unit: "http://www.wikidata.org/entity/Q3710" })];
  const elevationWith = (ele, P2044 = feet) => place([node("n1", { ele })], { claims: { P2044 } }).elevation;
  assert.deepEqual(
    ["2942", "12,5 m", "100 ft", "1,200", "high"].map((ele) => elevationWith(ele)),
    [2942, 12.5, 30.5, 304.8, 304.8],
  );
  assert.equal(elevationWith(undefined, [statement({ amount: "+5", unit: "1" })]), undefined);
});

test("a place shows from the first zoom at which no better one is in its cell", () => {
  const near = fc.integer({ min: -1000, max: 1000 });
  const spot = fc.tuple(near, near, fc.constantFrom(1e-5, 1e-3, 0.08));
  const holds = (spots) => {
    const places = spots.map(([x, y, scale]) => ({ lon: 8 + x * scale, lat: y * scale, rank: 0.5 }));
    const cell = ({ lon, lat }, zoom) => JSON.stringify(tileAt([lon, lat], zoom + 3));
    const expected = places.map((own, at) => {
      let zoom = 0;
      while (zoom < MAX_ZOOM && places.slice(0, at).some((better) => cell(better, zoom) === cell(own, zoom)))
        zoom++;
      return zoom;
    });
    assert.deepEqual([...ranked(places).zooms], expected);
  };
  fc.assert(fc.property(fc.array(spot, { maxLength: 40, size: "max" }), holds), fuzzing(40));
  assert.deepEqual([...ranked([{ lon: 0, lat: 0, rank: 0 }]).zooms], [MAX_ZOOM]);
});

test("the docs' folding function is the product's", async () => {
  const { foldForSearch } = await import("../../dist/model/search-folding.js");
  const source = examplesIn("js").find((code) => code.includes("function fold"));
  const fold = new Function(`${source}; return fold;`)();
  const letters = Array.from({ length: 0x3200 }, (_, code) => `a${String.fromCharCode(code)}b`);
  for (const text of letters) assert.equal(fold(text), foldForSearch(text));
});
