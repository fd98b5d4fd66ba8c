import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { Area } from "../../dist/model/area.js";
import { searchBoxes } from "../../dist/sources/wikipedia/geosearch.js";
import { estimateReaders } from "../../dist/steps/fetch/estimates.js";
import { sourceNames } from "../../dist/steps/fetch/sources.js";
import { cardInJob } from "../../dist/viewer/job/card.js";
import { readCatalog } from "../../dist/work/catalog.js";
import { article, item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { commonsHandler } from "../../fixtures/stand-in/commons.js";
import { geofabrik } from "../../fixtures/stand-in/downloads.js";
import { startStandIn } from "../../fixtures/stand-in/server.js";
import { wikipedia } from "../../fixtures/stand-in/wikipedia.js";
import { handlersOf, isLead, range } from "../apis/support.js";
import { digestsOf, Job } from "../support/job.js";
import { wikiResult } from "../support/wiki.js";

const [CASTLE, MOUNTAIN, BATTLE, COMPANY, FORMER_COUNTRY] = [
  "Q23413",
  "Q8502",
  "Q178561",
  "Q4830453",
  "Q3024240",
];
const polygon = (...ring) => ({ type: "Polygon", coordinates: [[...ring, ring[0]]] });
const TRIANGLE = polygon([8, 46], [8.3, 46], [8, 46.3]);
const isSearch = ({ params }) => params.generator === "geosearch";

/** Each place is `[number, name, class, lon, lat, more]`. Those up to 9 are tagged in OSM. */
function worldOf(places) {
  const titleOf = (id, name) => `${name} (${id})`;
  const pagesIn = (language) =>
    places
      .filter(([, , , , , more]) => (more?.language ?? "en") === language)
      .map(([id, name]) =>
        article({
          language,
          title: titleOf(id, name),
          pageid: id,
          qid: `Q${id}`,
          lead: `<p>${name} is old.</p>`,
        }),
      );
  return {
    tags: [],
    tagged: places.filter(([id]) => id < 10),
    items: [
      ...places.map(([id, name, type, lon, lat, { language = "en", ...claims } = {}]) =>
        item({
          id: `Q${id}`,
          labels: { en: name },
          sitelinks: { [`${language}wiki`]: titleOf(id, name) },
          claims: { P31: [type], P625: [[lat, lon]], ...claims },
        }),
      ),
      ...[CASTLE, MOUNTAIN, BATTLE, COMPANY, FORMER_COUNTRY, "Q9002"].map((id) => item({ id })),
      item({ id: "Q9001", labels: { en: "keep" }, claims: { P279: [CASTLE] } }),
      item({ id: "Q9003", labels: { en: "Farland" }, claims: { P297: ["XF"] } }),
    ],
    redirects: { Q9009: "Q9001" },
    wikipedia: { en: pagesIn("en"), it: pagesIn("it") },
  };
}

const VALLEY = worldOf([
  [1, "Tor Alt", CASTLE, 8.1, 46.1],
  [10, "Hidden Keep", "Q9009", 8.05, 46.05, { P18: [photos[0].title], P17: ["Q9003"] }],
  [11, "Rocca", CASTLE, 8.06, 46.05, { language: "it" }],
  [12, "Tor-alt", CASTLE, 8.11, 46.11],
  [13, "Tor Alt", CASTLE, 8.1, 46.13],
  [14, "Tor Alt", MOUNTAIN, 8.1, 46.101],
  [15, "Beyond the outline", CASTLE, 8.2, 46.15],
  [16, "Battle", BATTLE, 8.05, 46.06],
  [17, "Firm", COMPANY, 8.05, 46.07],
  [18, "Duchy", FORMER_COUNTRY, 8.05, 46.08],
  [19, "Thing", "Q9002", 8.05, 46.09],
  [20, "Zamek", CASTLE, 8.05, 46.1, { language: "pl" }],
  [21, "Moved", CASTLE, 0, 0, { P625: [{ value: [46.05, 8.04], rank: "deprecated" }, [10, 10]] }],
]);
const IN_VALLEY = ["Q10", "Q11", "Q13", "Q14"];

/** The world as Geofabrik's region "land" and as APIs. `jobFrom` gives a job that reads the APIs, or dumps. */
async function serve(t, world, { geometry, bounds = "" }) {
  const nodes = world.tagged.map(
    ([id, name, , lon, lat]) =>
      `<node id="${id}" lon="${lon}" lat="${lat}"><tag k="name" v="${name}"/><tag k="wikidata" v="Q${id}"/></node>`,
  );
  const input = `<osm version="0.6">${bounds}${nodes.join("")}</osm>`;
  const host = geofabrik();
  const extract = execFileSync("osmium", ["cat", "-F", "osm", "-f", "pbf"], { input });
  host.publish({ id: "land", name: "Land", geometry }, "261228", extract);
  const server = await startStandIn({ handlers: [host, ...handlersOf(world), commonsHandler(photos)] });
  t.after(() => server.close());
  const env = { WIKI_VIA: server.origin, WIKI_CONTACT: "me@example.org" };
  const jobFrom = (source) => {
    const job = new Job(source === "dumps" ? world : {});
    rmSync(job.path("subjects.ndjson"), { force: true });
    const region = ["--region", "land", "--languages", "en,it", "--export", job.path("places.geojsonl")];
    const places = () =>
      job
        .read("places.geojsonl")
        .toString()
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).properties);
    return Object.assign(job, {
      env,
      places,
      go: (...flags) => job.run("run", [...region, ...flags], { env }),
      unlinked: () =>
        places()
          .filter(({ osm }) => !osm?.length)
          .map(({ id }) => id)
          .sort(),
    });
  };
  return Object.assign(server, { jobFrom });
}

test("dumps and APIs give the same unlinked places, with text and a photo", async (t) => {
  const server = await serve(t, VALLEY, { geometry: TRIANGLE });
  const [fromApis, fromDumps] = ["api", "dumps"].map(server.jobFrom);
  assert.equal((await fromDumps.go("--main-photos")).import.unlinked, IN_VALLEY.length);
  assert.equal(server.log.filter(isSearch).length, 0);
  await fromApis.go("--main-photos");
  assert.deepEqual(fromApis.unlinked(), IN_VALLEY);
  assert.deepEqual(fromApis.places(), fromDumps.places());
  assert.deepEqual(fromApis.failures(), {});

  await fromApis.run("export", ["--out", fromApis.path("places.gpkg")]);
  const keep = await wikiResult(["places", "get", fromApis.path("places.gpkg"), "Q10"]);
  const shown = JSON.stringify(keep);
  for (const part of ['"kind":"castle"', '"country":"XF"', "Hidden Keep is old.", "Mira Example"])
    assert.ok(shown.includes(part), `${part} in ${shown}`);

  const { card } = await readCatalog(fromApis.work, (catalog) => cardInJob(catalog, undefined, "Q10", "en"));
  assert.deepEqual([card.name, card.osm, card.job.shards, card.job.gaps], ["Hidden Keep", [], [], []]);
  await fromApis.run("lint");

  const why = async (id) => (await fromApis.call("why", [id])).stdout;
  assert.match(await why("Q10"), /in places files but not in the shards[\s\S]*Hidden Keep \(10\)/);
  assert.match(await why("en:Hidden Keep (10)"), /in places files but not in the shards/);
  assert.match(await why("Q12"), /seems to be Q1,/);
  assert.match(await why("Q16"), /no known kind/);
});

test("they change no shard, candidate or fact, even when their requests fail, and can be turned off and on", async (t) => {
  const server = await serve(t, VALLEY, { geometry: TRIANGLE });
  const job = server.jobFrom("api");
  const handedOver = async () => {
    job.write("asked.json", '["Q1", "Q10"]');
    await job.run("candidates", ["--out", job.path("candidates.ndjson")]);
    const { unknown } = await job.run("facts", [
      "--selected",
      job.path("asked.json"),
      "--out",
      job.path("facts"),
    ]);
    return [digestsOf(job.path("out")), job.read("candidates.ndjson"), digestsOf(job.path("facts")), unknown];
  };
  await job.go("--main-photos", "--no-unlinked");
  assert.deepEqual(job.unlinked(), []);
  assert.deepEqual(
    server.log.filter((each) => isSearch(each) || each.path === "/index-v1.json"),
    [],
  );
  const without = await handedOver();

  server.intercept = (request) =>
    isLead(request) && /Tor_Alt_\(13/.test(request.path) ? { status: 500 } : undefined;
  await job.run("run", ["--unlinked"], { env: job.env });
  assert.deepEqual(job.unlinked(), IN_VALLEY);
  assert.deepEqual(Object.keys(job.failures()), ["article en:Tor Alt (13)"]);
  assert.deepEqual(await handedOver(), without);

  await job.go("--no-unlinked", "--max-loss", "100");
  assert.deepEqual([job.unlinked(), job.failures(), await handedOver()], [[], {}, without]);
  server.intercept = undefined;
  server.log.length = 0;
  await job.go("--unlinked");
  assert.deepEqual(job.unlinked(), IN_VALLEY);
  assert.deepEqual(
    server.log.filter(({ host }) => host !== "en.wikipedia.org"),
    [],
  );
  assert.equal(server.log.filter(isLead).length, 1);
});

test("an area and the other rules apply to them, and a joined export has each once", async (t) => {
  const server = await serve(t, VALLEY, { geometry: TRIANGLE });
  const [south, north] = ["api", "dumps"].map(server.jobFrom);
  await south.go("--area", "8.055,46,9,46.12", "--kinds", "sights");
  assert.deepEqual([south.unlinked(), server.log.filter(isLead).length], [["Q11"], 2]);
  await south.go("--area", "8,46,9,46.12");
  assert.deepEqual(south.unlinked(), ["Q10", "Q11"]);
  await north.go("--area", "8.055,46,9,47");
  assert.deepEqual(north.unlinked(), ["Q11", "Q13", "Q14"]);
  const exported = (name) => north.run("export", ["--work", south.work, "--out", north.path(name)]);
  for (const suffix of ["gpkg", "pmtiles", "gpx", "kml", "geojson", "parquet"])
    assert.equal((await exported(`joined.${suffix}`)).places, 1 + IN_VALLEY.length, suffix);
});

test("an update applies the job's area and --top to the new data", async (t) => {
  const server = await serve(t, VALLEY, { geometry: TRIANGLE });
  const job = server.jobFrom("api");
  await assert.rejects(job.go("--area", "Nowhere"), /no boundary called "Nowhere"/);
  await assert.rejects(job.go("--area", "8,46,9,46.12", "--kinds", "lake"), /keeps nothing/);
  await job.go("--kinds", "sights", "--top", "3");
  assert.deepEqual(job.unlinked(), ["Q10", "Q11"]);
  const later = worldOf([
    [1, "Tor Alt", CASTLE, 8.1, 46.1],
    [30, "New Keep", CASTLE, 8.02, 46.02],
    [31, "New Peak", MOUNTAIN, 8.02, 46.03],
    [32, "Northern Keep", CASTLE, 8.02, 46.2],
  ]);
  server.handlers.unshift(...handlersOf(later));
  server.log.length = 0;
  await job.run("update", ["--max-age", "0", "--max-loss", "100"], { env: job.env });
  assert.deepEqual(
    job
      .places()
      .map(({ id }) => id)
      .sort(),
    ["Q1", "Q30"],
  );
  assert.doesNotMatch(
    server.log
      .filter(isLead)
      .map(({ path }) => path)
      .join(),
    /Peak|Northern/,
  );
});

test("--dry-run follows the area before the download, and counts the photos of a wider one", async (t) => {
  const server = await serve(t, VALLEY, { geometry: polygon([8, 46], [10, 46], [8, 48]) });
  const job = server.jobFrom("api");
  const route = job.write(
    "tour.geojson",
    '{"type": "LineString", "coordinates": [[8.1, 46.09], [8.1, 46.11]]}',
  );
  const near = ["--area", job.path(route), "--within", "100", "--main-photos"];
  const [whole, part] = [await job.go("--dry-run"), await job.go(...near, "--dry-run")];
  assert.ok(part.api_requests < whole.api_requests / 3, `${part.api_requests} of ${whole.api_requests}`);
  await job.go(...near);
  assert.ok((await job.go("--area", "8,46,9,47", "--dry-run")).commons_requests > 0);
  await job.go("--area", "8,46,8.2,46.2");
  assert.equal(JSON.parse(job.read("job.json")).within, undefined);
});

test("before the download, --top bounds the leads and photos, and each of its places may have an article", () => {
  const sources = { osm: { files: [{ bytes: 450e6 }] }, wikidata: { api: "a", files: [] } };
  sources[sourceNames(["en"]).at(-1)] = { api: "b", files: [] };
  const { articles } = estimateReaders(sources, 0, 1, [], 500);
  assert.deepEqual([articles.requests, articles.sizes.selected], [510, 500]);
});

test("an item that a tag reaches only through its article is an ordinary subject", async () => {
  const world = worldOf([
    [1, "Gate", CASTLE, 8.1, 46.1],
    [10, "Keep", "Q9001", 8.05, 46.05, { P17: ["Q9003"] }],
  ]);
  world.wikipedia.en[1].redirects = [{ name: "Old keep" }];
  world.tags = ["Q1", { wikipedia: "en:Old keep" }];
  const [plain, searching] = [new Job(world), new Job(world)];
  const area = ["--area", "7,45,9,47"];
  await plain.run("run", [...area, "--no-unlinked"]);
  assert.equal((await searching.run("run", area)).import.unlinked, 1);
  assert.ok((await searching.output()).facts["entity Q9001"]);
  assert.deepEqual(digestsOf(searching.path("out")), digestsOf(plain.path("out")));
});

test("a city with more than 500 articles in one box gives them all", async (t) => {
  const spot = (id) => [8.05 + (id % 25) * 0.0004, 46.05 + Math.floor(id / 25) * 0.0004];
  const city = range(640, 100).map((id) => [id, `House ${id}`, id % 20 ? "Q9002" : CASTLE, ...spot(id)]);
  const server = await serve(t, worldOf([[1, "Gate", CASTLE, 8.1, 46.1], ...city]), { geometry: TRIANGLE });
  const castles = city.filter(([, , type]) => type === CASTLE).map(([id]) => `Q${id}`);
  for (const job of ["api", "dumps"].map(server.jobFrom)) {
    await job.go();
    assert.deepEqual([job.unlinked(), job.failures()], [castles, {}]);
  }
});

test("a box or an item that fails is a failure row, and the next call asks only for that", async (t) => {
  const server = await serve(t, VALLEY, { geometry: TRIANGLE });
  const job = server.jobFrom("api");
  const partial = { json: { batchcomplete: true, warnings: { geosearch: { warnings: "Timed out." } } } };
  const hasKeep = ({ host, params }) => {
    const [north, west, south, east] = params.ggsbbox?.split("|") ?? [];
    return host === "en.wikipedia.org" && west < 8.05 && east > 8.05 && south < 46.05 && north > 46.05;
  };
  server.intercept = (request) => (hasKeep(request) ? partial : undefined);
  assert.equal((await job.go()).import.failures, 1);
  assert.match(Object.keys(job.failures()).join(), /^unlinked en:46\.\d+\|[\d.|]+$/);
  assert.ok(!job.unlinked().includes("Q10"));

  server.log.length = 0;
  const refusal = { json: { error: { code: "no-such-entity" } } };
  server.intercept = ({ params }) => (params.ids?.split("|").includes("Q9009") ? refusal : undefined);
  await job.go();
  assert.deepEqual(server.log.filter(isSearch).map(hasKeep), [true]);
  assert.deepEqual(Object.keys(job.failures()), ["unlinked Q9009"]);

  server.intercept = undefined;
  await job.go();
  assert.deepEqual([job.unlinked(), job.failures()], [IN_VALLEY, {}]);
});

test("an outage stops the search, which then goes on; an update finds new places", async (t) => {
  const server = await serve(t, VALLEY, { geometry: TRIANGLE });
  const job = server.jobFrom("api");
  const options = { env: job.env };
  const flags = ["--region", "land", "--languages", "en,it"];
  const planned = await job.run("run", [...flags, "--dry-run"], options);
  const plain = await job.run("run", [...flags, "--dry-run", "--no-unlinked"], options);
  server.intercept = (request) =>
    isSearch(request) && request.host.startsWith("it.") ? { status: 502 } : undefined;
  assert.equal((await job.call("run", flags, options)).status, 75);
  server.intercept = undefined;
  await job.go();
  assert.deepEqual(job.unlinked(), IN_VALLEY);
  const boxes = server.log.filter((request) => isSearch(request) && request.host.startsWith("en."));
  assert.equal(new Set(boxes.map(({ params }) => params.ggsbbox)).size, boxes.length);
  assert.ok(planned.api_requests - plain.api_requests >= 2 * boxes.length);

  const later = worldOf([
    [1, "Tor Alt", CASTLE, 8.1, 46.1],
    [30, "New Keep", CASTLE, 8.02, 46.2],
  ]);
  server.handlers.unshift(...handlersOf(later));
  await job.run("update", ["--max-age", "0"], options);
  assert.deepEqual(job.unlinked(), ["Q30"]);
});

test("an outline may cross the antimeridian, and without one the extract's header tells", async (t) => {
  const world = worldOf([
    [1, "Gate", CASTLE, 179.95, -17],
    [10, "West", CASTLE, 179.99, -17.01],
    [11, "East", CASTLE, -179.95, -17.01],
    [12, "Far", CASTLE, -179.5, -17.01],
  ]);
  const geometry = polygon([179.9, -17.1], [-179.9, -17.1], [-179.9, -16.9], [179.9, -16.9]);
  const bounds = '<bounds minlon="179.9" minlat="-17.1" maxlon="180" maxlat="-16.9"/>';
  for (const [extent, expected] of [
    [{ geometry, bounds }, ["Q10", "Q11"]],
    [{ bounds }, ["Q10"]],
  ]) {
    for (const job of ["api", "dumps"].map((await serve(t, world, extent)).jobFrom)) {
      await job.go();
      assert.deepEqual(job.unlinked(), expected);
    }
  }
});

test("at every latitude, the boxes have a size that the search takes", () => {
  const handler = wikipedia({ language: "en", records: [] });
  const errorOf = (ggsbbox) => {
    const params = { action: "query", format: "json", formatversion: "2", generator: "geosearch", ggsbbox };
    return handler({ host: "en.wikipedia.org", path: "/w/api.php", params }).json.error?.code;
  };
  assert.deepEqual(["0.2|0|0|0.2", "0.00005|0|0|0.00005"].map(errorOf), ["toobig", "toobig"]);
  const boxes = [...searchBoxes(new Area({ box: [180, -90, 180, 90] }))];
  assert.ok(boxes.length > 1000);
  assert.deepEqual(
    boxes.filter(([west, south, east, north]) => errorOf([north, west, south, east].join("|"))),
    [],
  );
});
