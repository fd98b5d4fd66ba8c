import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { WIKIPEDIAS } from "../../dist/model/wikipedias.js";
import { kindOfItem, NO_ITEM, outlineOf, placeOf } from "../../dist/places/assemble.js";
import { classVerdict } from "../../dist/places/kind.js";
import { GROUP_OF_KIND, GROUPS, KINDS } from "../../dist/places/kind-list.js";
import { KIND_RULES, VAGUE_RULES } from "../../dist/places/kind-rules.js";
import { MAX_ZOOM } from "../../dist/places/min-zoom.js";
import { tileAt } from "../../dist/places/quadtree.js";
import { fuzzing } from "../support/fuzz.js";
import { examplesIn, ranked } from "./support.js";

const statement = (value, rest) => ({ mainsnak: { datavalue: { value } }, rank: "normal", ...rest });
const coordinate = (longitude, latitude, globe = "Q2", rest = {}) =>
  statement({ longitude, latitude, globe: `http://www.wikidata.org/entity/${globe}` }, rest);
const node = (osm, tags, point = [8, 46]) => ({ osm, tags, point, bounds: [...point, ...point] });
const wikipedias = (...codes) => Object.fromEntries(codes.map((code) => [`${code}wiki`, "Title"]));

const items = (...numbers) => numbers.map((number) => statement({ id: `Q${number}` }));
const year = (number) => [statement({ time: `+${number}-00-00T00:00:00Z`, precision: 9 })];
const amount = (number, unit = "Q11573") => [statement({ amount: `+${number}`, unit })];
/** From a text such as "building=yes name=A". */
const tagsOf = (text) => Object.fromEntries(text.split(" ").map((tag) => tag.split("=")));
const tagged = (text, ...rest) => place([node("n1", tagsOf(text))], ...rest);
const pointOf = ({ lon, lat }) => [lon, lat];

function assertDescending(ranks) {
  for (let at = 1; at < ranks.length; at++) assert.ok(ranks[at - 1] > ranks[at], `${at}: ${ranks}`);
}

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
  assertDescending(ranks);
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

test("an `ele` that is impossible or a slip gives way to P2044", () => {
  const cases = [
    ["1.899", 1899, 1899],
    ["1,899", 1899, 1899],
    ["18941", 1894, 1894],
    ["8941", 894, 894],
    ["6230", 1899, 1899],
    ["1850", 1899, 1850],
    ["1899", 6230, 1899],
    ["1.899", 2, 1.9],
    ["10", 3, 10],
    ["1.899", undefined, 1.9],
    ["1'899", undefined, 1899],
    ["18941", undefined, undefined],
    ["high", 18941, undefined],
  ];
  for (const [ele, stated, expected] of cases) {
    const claims = stated ? { P2044: amount(stated) } : {};
    assert.equal(tagged(`ele=${ele}`, { claims }).elevation, expected, `${ele} and ${stated}`);
  }
  assert.equal(tagged("natural=peak ele=1.899").elevation, 1899);
});

test("present use comes before the type of building, and lifecycle prefixes count", () => {
  const kinds = {
    "building=church disused:amenity=place_of_worship tourism=museum": "museum",
    "building=mosque amenity=place_of_worship religion=christian": "church",
    "building=synagogue amenity=theatre": "theatre",
    "building=chapel amenity=library": "building",
    "building=train_station amenity=restaurant historic=yes": "attraction",
    "historic=manor tourism=museum": "museum",
    "man_made=lighthouse tourism=hotel": "hotel",
    "historic=castle office=government": "castle",
    "historic=archaeological_site tourism=museum": "ruins",
    "tourism=theme_park leisure=park": "attraction",
    "tourism=attraction building=yes": "attraction",
    "historic=house building=yes": "attraction",
    "historic=cannon": "monument",
    "tourism=attraction natural=waterfall waterway=waterfall": "waterfall",
    "boundary=historic historic=yes": "region",
    "razed:railway=station": "station",
    "abandoned:aeroway=aerodrome": "airport",
    "demolished:building=yes": "building",
    "disused:railway=station building=yes amenity=restaurant": "building",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(kinds).map((tags) => [tags, tagged(tags).kind])), kinds);
  assert.equal(tagged("tourism=attraction", {}, { classes: [41176] }).kind, "attraction");
});

test("a broad class gives way to a telling one, and an organisation has no far-fetched kind", () => {
  const parents = { 1: [2977], 2: [4830453], 3: [4], 4: [5_000], 5000: [3918], 6: [178561] };
  const verdictOf = (...classes) => classVerdict(classes, (item) => parents[item] ?? []);
  assert.equal(verdictOf(570116, 41176, 1).kind, "church");
  assert.equal(verdictOf(570116).kind, "attraction");
  assert.equal(verdictOf(3).kind, "school");
  assert.equal(verdictOf(2, 3), undefined);
  assert.equal(verdictOf(2, 1).kind, "church");
  assert.equal(verdictOf(6), "event");
});

test("an item by itself has a kind unless it is an event, an organisation or a former territory", () => {
  const kindWith = (classes, claims) =>
    kindOfItem(
      { P31: items(...classes), P625: [coordinate(8, 46)], ...claims },
      classVerdict(classes, () => []),
    );
  assert.deepEqual(
    [[33506, 163740], [178561], [4830453], [3024240], [6256]].map((classes) => kindWith(classes)),
    ["museum", undefined, undefined, undefined, "country"],
  );
  assert.equal(kindWith([34876], { P576: year(1806) }), undefined);
  assert.equal(kindWith([23413], { P576: year(1689) }), "castle");
  assert.deepEqual([...new Set(Object.values(GROUP_OF_KIND))], [...GROUPS, undefined]);
});

test("an event, a language and a crater on the Moon are no places", () => {
  const rankWith = (classes, claims) =>
    tagged("name=A", { claims, sitelinks: wikipedias("en") }, { classes }).rank;
  assert.deepEqual(
    [
      rankWith([178561], {}),
      rankWith([34770], { P625: [coordinate(8, 46)] }),
      rankWith([], { P585: year(1963) }),
      rankWith([], { P625: [coordinate(8, 46, "Q405")] }),
    ],
    [0, 0, 0, 0],
  );
  assert.ok(rankWith([4989906], { P585: year(1963) }) > 0);
});

test("what has ended ranks below its living equal, but a ruin does not", () => {
  const known = (tags, claims = {}, classes = []) =>
    tagged(tags, { claims, sitelinks: wikipedias("en", "de") }, { classes });
  const stations = ["railway=station", "disused:railway=station", "razed:railway=station end_date=1965-03"];
  assertDescending(stations.map((tags) => known(tags).rank));
  assert.deepEqual(
    stations.map((tags) => known(tags).ended),
    [undefined, undefined, 1965],
  );
  const state = known("name=A", { P576: year(1806) }, [6256]);
  assert.equal(state.ended, 1806);
  assertDescending([known("name=A", {}, [6256]).rank, state.rank]);
  assertDescending([known("building=yes").rank, known("building=yes demolished=yes").rank]);
  for (const tags of ["historic=castle ruins=yes", "historic=ruins", "building=monastery", "place=village"])
    assert.equal(known(tags, { P576: year(1689) }).rank, known(tags).rank, tags);
  assert.equal(known("tourism=museum ruins=yes").rank, known("tourism=museum").rank);
  const ruin = { P31: items(23413, 17715832), P576: year(1689) };
  assert.equal(known("name=A", ruin, [23413]).rank, known("name=A", {}, [23413]).rank);
  assert.equal(known("historic=ruins", { P576: year(1689) }).ended, 1689);
  assert.equal(known("place=village", { P576: year(1974) }).ended, undefined);
  const counted = [{ ...amount(9000, "1")[0], qualifiers: { P585: [year(2019)[0].mainsnak] } }];
  assert.deepEqual(
    [1358, 2015].map((end) => known("name=A", { P576: year(end), P1082: counted }, [515]).ended),
    [undefined, 2015],
  );
  assert.equal(known("building=yes end_date=2999").ended, undefined);
});

test("bots count for little, a town's size bounds its fame, and heritage and Wikivoyage add to it", () => {
  const lake = tagged("natural=water", { sitelinks: wikipedias("ceb", "sv") });
  const church = (tags = "", item = {}) =>
    tagged(`building=church${tags}`, { sitelinks: wikipedias("sv", "fi"), ...item });
  const world = { claims: { P1435: [{ ...items(916475)[0], rank: "preferred" }, ...items(9259)] } };
  const churches = [
    church("", world),
    church(" heritage=2"),
    church("", { wikivoyage: { enwikivoyage: "A" } }),
  ];
  assertDescending([...churches, church(), lake].map(({ rank }) => rank));
  assert.deepEqual(
    churches.map(({ heritage }) => heritage),
    ["world", "listed", undefined],
  );
  const sitelinks = wikipedias(..."en de fr ja ko he fi da cs tr el ru th hi bg hr et lt lv sl".split(" "));
  const town = (people) => tagged("place=town", { sitelinks, claims: { P1082: amount(people, "1") } }).rank;
  assertDescending([town(100_000), tagged("tourism=museum", { sitelinks }).rank, town(2000), town(0)]);
});

test("name, kind and position come from the object that fits the item best", () => {
  const way = (osm, tags, size) => ({
    osm,
    tags: tagsOf(tags),
    bounds: [8, 46, 8 + size, 46 + size],
    point: [8, 46 + size],
  });
  const shown = (...rest) => {
    const { name, kind, lat } = place(...rest);
    return [name, kind, lat];
  };
  const hall = way("w1", "building=yes name=Hall name:en=Hall", 0.002);
  assert.deepEqual(shown([hall, way("w2", "historic=castle name=Keep", 0.001)]), ["Keep", "castle", 46.001]);
  const named = [
    way("w1", "highway=primary name=Chapel_Road", 0.01),
    way("w2", "building=yes name=Chapel", 0.001),
  ];
  assert.deepEqual(shown(named, { labels: { de: "Chapel" } }), ["Chapel", "building", 46.001]);
  const lake = [
    node("n1", tagsOf("place=village name=Orlen")),
    way("w2", "natural=water name=Orlensee", 0.01),
  ];
  assert.deepEqual(shown(lake, {}, { classes: [23397] }), ["Orlensee", "lake", 46.01]);

  const station = node("n9", tagsOf("railway=station name=Orlen"), [8, 46.001]);
  const item = { labels: { de: "Bahnhof Orlen" }, claims: { P625: [coordinate(8, 46.0002)] } };
  for (const tags of [
    "railway=subway_entrance",
    "entrance=main",
    "public_transport=platform",
    "highway=bus_stop",
    "tourism=information",
  ]) {
    const part = way("w1", `${tags} name=Exit_1 name:en=Exit_1`, 0.0005);
    assert.deepEqual(shown([part, station], item), ["Orlen", "station", 46.001], tags);
    assert.deepEqual(shown([part], item, { classes: [55488] }), ["Bahnhof Orlen", "station", 46.0002], tags);
  }
  const stop = [node("n1", tagsOf("highway=bus_stop name=Mill"))];
  assert.deepEqual(shown(stop, item, { classes: [953806] }), ["Mill", "station", 46]);
});

test("a cut area is at its centre node or P625, or else outside", () => {
  const outlineWith = (area, claims = {}) =>
    outlineOf({
      id: "Q1",
      objects: [{ osm: "r1", tags: {}, bounds: [0, 0, 1, 1], point: [1, 1], area }],
      item: { ...NO_ITEM, claims },
      isInExtract: ([lon]) => lon < 5,
    });
  const at = (lon) => ({ P625: [coordinate(lon, 0.5)] });
  assert.deepEqual(pointOf(outlineWith({ cut: true, centre: [2, 2] }, at(3))), [2, 2]);
  assert.deepEqual(pointOf(outlineWith({ cut: true }, at(3))), [3, 0.5]);
  assert.deepEqual([outlineWith({ cut: true }, at(9)), outlineWith({ cut: true })], ["outside", "outside"]);
  // An outline with a gap is all there.
  assert.deepEqual(pointOf(outlineWith({ cut: false }, at(0.5))), [0.5, 0.5]);
  assert.deepEqual(pointOf(outlineWith({ cut: false }, at(9))), [1, 1]);
});

test("of an area in several parts, the point is in the part with P625", () => {
  const parts = [
    { extent: [-50, 60, -20, 80], point: [-40, 70] },
    { extent: [8, 54, 13, 58], point: [9, 56] },
    { extent: [11, 55, 12, 56], point: [11.5, 55.5] },
  ];
  const country = [{ osm: "r1", tags: {}, bounds: [-50, 54, 13, 80], point: [-40, 70], area: { parts } }];
  const at = (...P625) => pointOf(place(country, { claims: { P625 } }));
  assert.deepEqual(
    [at(), at(coordinate(10, 57)), at(coordinate(11.9, 55.1)), at(coordinate(7.9, 56))],
    [
      [-40, 70],
      [9, 56],
      [11.5, 55.5],
      [9, 56],
    ],
  );
});

test("a name is one name, without a qualifier, in a script that the reader knows", () => {
  const cases = [
    ["en", { name: "Orlen;Orlino" }, {}, "Orlen"],
    ["en", { "name:en": " Orlen ; Orlino" }, {}, "Orlen"],
    ["en", { name: "Dunmere" }, { en: "Dunmere, Ohio" }, "Dunmere"],
    ["en", { name: "Залесник", "name:de": "Zalesnik" }, { en: "Zalesnik (Orlograd)" }, "Zalesnik"],
    ["ja", { name: "中村" }, { ja: "中村（長野県）" }, "中村"],
    ["en", {}, { en: "Cluny Castle, West Lodge" }, "Cluny Castle, West Lodge"],
    ["de", { name: "Orlen (Saale)", "name:en": "Orlen" }, { de: "Orlen (Saale)" }, "Orlen (Saale)"],
    ["zh", { "name:en": "Orlen", "name:zh-Hant": "奧倫", "name:zh-Hans": "奥伦" }, { en: "Orlen" }, "奥伦"],
    ["zh", { name: "Orlen" }, { "zh-tw": "奧倫" }, "奧倫"],
    ["sr", { name: "Orlen", "name:sr-Latn": "Orljen" }, {}, "Orljen"],
    ["ja", { name: "中村", "name:ja-Latn": "Nakamura" }, {}, "中村"],
    ["de", {}, { ceb: "Tarn Lake (lanaw sa Canada)", fr: "lac Tarn" }, "lac Tarn"],
    ["de", {}, { ceb: "Tarn Lake (lanaw)", sv: "Tarn Lake (sjö)" }, "Tarn Lake"],
    ["de", {}, { ar: "تارن", tr: "Tarn Gölü" }, "Tarn Gölü"],
    ["ru", {}, { fr: "lac Tarn", uk: "Тарн" }, "Тарн"],
  ];
  for (const [language, tags, labels, expected] of cases)
    assert.equal(place([node("n1", tags)], { labels }, { languages: [language] }).name, expected);
  for (const language of WIKIPEDIAS)
    assert.equal(place([node("n1", {})], { labels: { xx: "Tarn" } }, { languages: [language] }).name, "Tarn");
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

test("each value of a tag's list counts", () => {
  const kinds = [
    "tourism=museum;attraction",
    "railway=halt;station",
    "amenity=bar;cinema",
    "natural=tree;bench",
  ];
  assert.deepEqual(
    kinds.map((text) => tagged(text).kind),
    ["museum", "station", "theatre", "landscape"],
  );
});

test("a tram stop, a taxi rank or a trailhead does not stand for what it serves", () => {
  for (const part of ["railway=tram_stop", "amenity=taxi", "highway=trailhead"]) {
    const objects = [
      node("n1", tagsOf(`${part} name=Stop`), [8.001, 46]),
      node("n2", tagsOf("building=yes name=Hall")),
    ];
    const { name, kind, lon } = place(objects, {}, { classes: [33506] });
    assert.deepEqual([name, kind, lon], ["Hall", "museum", 8], part);
  }
  assert.equal(tagged("railway=tram_stop name=Stop").name, "Stop");
});

test("a town's label loses its qualifier in another script too", () => {
  const nameOf = (tags, en) => place([node("n1", tags)], { labels: { en } }).name;
  assert.equal(nameOf({ place: "village", name: "Орлово" }, "Orlovo, Tver Oblast"), "Orlovo");
  assert.equal(nameOf({ place: "town", name: "Orlen (Aar)" }, "Orlin (Aar)"), "Orlin (Aar)");
  assert.equal(nameOf({ tourism: "museum", name: "美術館" }, "Museum of Art, Orlen"), "Museum of Art, Orlen");
});

test("an abandoned village or railway ranks below a living one, and a merged village does not", () => {
  assertDescending(
    ["place=village", "abandoned:place=village place=locality"].map((text) => tagged(text).rank),
  );
  assertDescending(["railway=rail", "railway=abandoned"].map((text) => tagged(text).rank));
  const rankWith = (claims) => tagged("name=Orlen", { claims }, { classes: [532] }).rank;
  assert.equal(rankWith({ P576: year(1972) }), rankWith({}));
});

test("an `ele` of 0 gives way to a P2044 that is far from it", () => {
  const heights = [1899, 4].map((metres) => tagged("ele=0", { claims: { P2044: amount(metres) } }).elevation);
  assert.deepEqual(heights, [1899, 0]);
});
