import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "../../dist/index.js";
import { article, item } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { photos } from "../../fixtures/region/photos.js";
import { commonsHandler } from "../../fixtures/stand-in/commons.js";
import { apiJob, isLead, range, serve } from "../apis/support.js";
import { rowsOf } from "../places/support.js";
import { digestsOf, Job } from "../support/job.js";
import { needsSamples, SAMPLES } from "../support/wiki.js";

const SORTS = [{ historic: "castle" }, { natural: "peak" }, { highway: "bus_stop" }];
const OTHER_WIKIS = ["dewiki", "frwiki", "itwiki", "plwiki"];

/** Castles, peaks and stops in turn, from west to east. Only a redirect leads to the last, which is a castle. */
function worldOf(count, pointOf = (id) => [8 + id / 100, 46]) {
  const titled = (sites, id) => Object.fromEntries(sites.map((site) => [site, `Place ${id}`]));
  return {
    tags: range(count).map((id) => ({
      ...(id === count ? { wikipedia: `en:Old ${id}` } : { wikidata: `Q${id}` }),
      ...(id % 4 === 0 && id < count && { wikipedia: `en:Place ${id}` }),
      box: [...pointOf(id), ...pointOf(id)],
      point: pointOf(id),
      tags: { ...SORTS[id === count ? 0 : id % 3], name: `Place ${id}` },
    })),
    items: range(count).map((id) =>
      item({
        id: `Q${id}`,
        sitelinks: titled(["enwiki", ...OTHER_WIKIS.slice(0, id === count ? 4 : id % 4)], id),
      }),
    ),
    wikipedia: {
      en: range(count).map((id) =>
        article({ title: `Place ${id}`, pageid: id, qid: `Q${id}`, redirects: [`Old ${id}`] }),
      ),
    },
  };
}

const WORLD = worldOf(13);
const idsIn = (file) => rowsOf(file, "SELECT id FROM places ORDER BY fid").map(({ id }) => id);
const numbersIn = (file) =>
  idsIn(file)
    .map((id) => Number(id.slice(1)))
    .sort((a, b) => a - b);
const titleOf = ({ path }) => decodeURIComponent(path.split("/").at(-2)).replaceAll("_", " ");
const leadsIn = (log) =>
  log
    .filter(isLead)
    .map((request) => Number(titleOf(request).slice(6)))
    .sort((a, b) => a - b);
const outputsOf = (job) => [digestsOf(job.path("out")), job.read("p.gpkg")];
const runWith = (job, flags, server) =>
  job.run("run", [...flags, ...(server?.flags ?? []), "--export", job.path("p.gpkg")]);

test("rules fetch only their places, a wider one only the rest, and a narrower one nothing", async (t) => {
  const server = await serve(t, WORLD);
  const job = apiJob(WORLD);
  const leadsFor = async (...flags) => {
    server.log.length = 0;
    await runWith(job, flags, server);
    return leadsIn(server.log);
  };
  assert.deepEqual(await leadsFor("--kinds", "sights", "--top", "2"), [3, 13]);
  assert.deepEqual(idsIn(job.path("p.gpkg")), ["Q13", "Q3"]);
  const narrow = outputsOf(job);

  const asked = await job.call("export", ["--out", job.path("q.gpkg"), "--kinds", "castle", "--top", "3"]);
  assert.match(asked.stderr, /match 1 more place that .* wiki run --work \S+ --top 3\n/);
  const within = await job.call("export", ["--out", job.path("q.gpkg"), "--top", "1"]);
  assert.doesNotMatch(within.stderr, /has not selected/);
  assert.deepEqual(idsIn(job.path("q.gpkg")), ["Q13"]);

  assert.deepEqual(await leadsFor("--unset", "top"), [6, 9, 12]);
  const peaks = await job.call("export", ["--out", job.path("q.gpkg"), "--kinds", "peak"]);
  assert.match(peaks.stderr, /4 more places that .* --kinds \S*castle,\S*peak/);
  assert.deepEqual(await leadsFor("--unset", "kinds"), [1, 2, 4, 5, 7, 8, 10, 11]);
  const whole = outputsOf(job);

  await leadsFor("--kinds", "sights", "--top", "2");
  assert.deepEqual(outputsOf(job), narrow);
  assert.deepEqual(server.log, []);
  await leadsFor("--unset", "kinds,top");
  assert.deepEqual(outputsOf(job), whole);
  assert.deepEqual(server.log, []);
});

for (const source of ["APIs", "dumps"]) {
  test(`another area needs no restart, and gives the bytes of a new job, from the ${source}`, async (t) => {
    const server = source === "APIs" ? await serve(t, WORLD) : undefined;
    const newJob = () => (server ? apiJob(WORLD) : new Job(WORLD));
    const [job, fresh] = [newJob(), newJob()];
    await runWith(job, ["--area", "8,45,8.035,47"], server);
    assert.deepEqual(numbersIn(job.path("p.gpkg")), [1, 2, 3]);
    assert.equal(job.rows("SELECT * FROM objects").length, 3);
    const west = outputsOf(job);
    const beyond = await job.call("export", ["--out", job.path("q.gpkg"), "--area", "8,45,9,47"]);
    assert.match(beyond.stderr, /outside the job's area.* --area \S*8,45,9,47/);

    await runWith(job, ["--area", "8.025,45,9,47"], server);
    if (server) assert.deepEqual(leadsIn(server.log), range(13));
    await runWith(fresh, ["--area", "8.025,45,9,47"], server);
    assert.deepEqual(await job.output(), await fresh.output());
    assert.deepEqual(outputsOf(job), outputsOf(fresh));

    server?.log.splice(0);
    await runWith(job, ["--area", "8,45,8.035,47"], server);
    assert.deepEqual(outputsOf(job), west);
    await runWith(job, ["--unset", "area"], server);
    assert.deepEqual(numbersIn(job.path("p.gpkg")), range(13));
    assert.deepEqual(server?.log ?? [], []);
  });
}

test("a run that was stopped and then narrowed does not fetch what it had wanted", async (t) => {
  const server = await serve(t, WORLD);
  const job = apiJob(WORLD);
  const stop = new AbortController();
  server.intercept = (request) => void (isLead(request) && stop.abort());
  const options = { work: job.work, reserve: 0, ...server.options };
  await assert.rejects(run({ ...options, signal: stop.signal }), { name: "AbortError" });
  server.log.length = 0;
  job.write("selected.json", '["Q1", "Q3", "Q7"]');
  await run({ ...options, kinds: ["peak"], area: [8, 45, 9, 47], export: job.path("p.gpkg") });
  // The last is read for its tag.
  assert.deepEqual(leadsIn(server.log), [1, 7, 13]);
  assert.deepEqual(numbersIn(job.path("p.gpkg")), [1, 7]);
});

test("an area that misses, and a rule that keeps nothing, are refused with their cause", async () => {
  const job = new Job({ ...WORLD, tags: WORLD.tags.slice(0, -1) });
  await job.fails("run", 2, /does not overlap the extract.* seem to be swapped/, ["--area", "45,8,47,9"]);
  await job.fails("run", 2, /--within is a distance from a route/, ["--within", "100"]);
  await job.fails("run", 2, /no kind "sight".* groups are: inhabited/, ["--kinds", "sight"]);
  await job.fails("run", 2, /gone\.gpx/, ["--area", job.path("gone.gpx")]);
  await job.fails("run", 2, /needs the job's extract/, ["--area", "Valdoria"]);
  await job.run("import");
  await job.fails("run", 2, /keeps nothing. The job has 12 places, and none matches --kinds lake/, [
    "--kinds",
    "lake",
  ]);
  await job.fails("run", 2, /the highest rank among the 12 remaining places is 0\.\d+/, [
    "--min-rank",
    "0.99",
  ]);
  assert.throws(() => job.read("job.json"), { code: "ENOENT" });

  // No source can settle this tag, so it stays open.
  const finished = new Job({ ...WORLD, tags: [...WORLD.tags, { wikipedia: "de:Offen" }] });
  await finished.run("run");
  await finished.fails("run", 2, /keeps nothing/, ["--kinds", "lake"]);
  assert.deepEqual(JSON.parse(finished.read("job.json")), {});
  await new Job().fails("run", 2, /Add --region/, ["--bbox", "8,46,9,47"]);
});

test("a boundary is found by name or id, and run --bbox exports only what lies in the box", async () => {
  const corners = (id, west, east) =>
    [
      [west, 45],
      [east, 45],
      [east, 47],
      [west, 47],
    ].map(([x, y], at) => `n${id + at} v1 x${x} y${y}`);
  const ring = (id) => `w${id} v1 Nn${id},n${id + 1},n${id + 2},n${id + 3},n${id}`;
  const boundary = (id, name, members = `w${id}@outer`) =>
    `r${id} v1 Ttype=boundary,boundary=administrative,admin_level=8,${name} M${members}`;
  const nodes = range(12).map((id) => `n${id} v1 Twikidata=Q${id},natural=peak x${8 + id / 100} y46`);
  const job = new Job(WORLD);
  rmSync(job.path("subjects.ndjson"));
  const lines = [
    ...[...nodes, ...corners(100, 8, 8.025), ...corners(200, 8.025, 8.055), ring(100), ring(200)],
    "w300 v1 Twikidata=Q13,waterway=river Nn1,n12",
    boundary(100, "name=Twin,name:fr=Vallée", "w100@outer,r999@subarea"),
    boundary(200, "name=Twin"),
    boundary(300, "name=Cut", "w998@outer"),
  ];
  job.setInputs({ osm: job.write("region.opl", `${lines.join("\n")}\n`) });
  await job.fails("run", 2, /called "twin".*\n +r100 +Twin \(administrative, level 8\)\n +r200/, [
    "--area",
    "twin",
  ]);
  await job.fails("run", 2, /no boundary called "Twim".* similar:\n +r100/, ["--area", "Twim"]);
  await job.fails("run", 2, /no complete outline of r300/, ["--area", "Cut"]);
  await runWith(job, ["--area", "vallee"]);
  assert.deepEqual(numbersIn(job.path("p.gpkg")), [1, 2]);
  await runWith(job, ["--area", "r200"]);
  assert.deepEqual(numbersIn(job.path("p.gpkg")), [3, 4, 5]);
  const { steps } = await job.run("status");
  assert.deepEqual(
    steps.filter(({ state }) => state === "stale"),
    [],
  );

  const { import: imported } = await runWith(job, [
    "--unset",
    "area",
    "--bbox",
    "8,45,8.025,47",
    "--restart",
  ]);
  assert.equal(imported.subjects, 3);
  assert.deepEqual(numbersIn(job.path("p.gpkg")), [1, 2]);
});

const RADIANS = Math.PI / 180;

function metresBetween([lonA, latA], [lonB, latB]) {
  const half = (degrees) => Math.sin((degrees * RADIANS) / 2) ** 2;
  const share = half(latB - latA) + Math.cos(latA * RADIANS) * Math.cos(latB * RADIANS) * half(lonB - lonA);
  return 2 * 6371008.8 * Math.asin(Math.sqrt(share));
}

/** By the angles under which the point sees the edges. */
function isInRing([x, y], ring) {
  const turns = ring.slice(1).map(([bx, by], at) => {
    const [ax, ay] = ring[at];
    return Math.atan2((ax - x) * (by - y) - (ay - y) * (bx - x), (ax - x) * (bx - x) + (ay - y) * (by - y));
  });
  return Math.abs(turns.reduce((sum, turn) => sum + turn)) > Math.PI;
}

test("--area keeps what brute force keeps, on run and on export, also across the antimeridian", async () => {
  const random = seededRandom(25);
  const wrapped = ([lon, lat]) => [Number((lon > 180 ? lon - 360 : lon).toFixed(7)), Number(lat.toFixed(7))];
  const anywhere = () => [179.9 + random() * 0.2, -17 + random() * 0.2];
  const points = range(150).map(anywhere);
  const world = { ...worldOf(151, (id) => wrapped(points[id % 150])), wikipedia: {} };
  world.tags.pop();
  const [job, whole] = [new Job(world), new Job(world)];
  await whole.run("run");
  const star = (least, most) => {
    const ring = range(9).map((at) => {
      const radius = least + random() * (most - least);
      return [180 + radius * Math.cos(at * 40 * RADIANS), -16.9 + radius * Math.sin(at * 40 * RADIANS)];
    });
    return [...ring, ring[0]];
  };
  const areas = {
    box() {
      const [west, south, east, north] = [179.9, -17, 180.02, -16.88].map((least) => least + random() * 0.08);
      const holds = ([x, y]) => x >= west && x <= east && y >= south && y <= north;
      return [[`--area=${[west, south, east - 360, north]}`], holds];
    },
    polygon() {
      const [outer, hole] = [star(0.05, 0.1), star(0.01, 0.04)];
      const coordinates = [outer, hole].map((ring) => ring.map(wrapped));
      const file = job.write("area.geojson", JSON.stringify({ type: "Polygon", coordinates }));
      return [["--area", job.path(file)], (point) => isInRing(point, outer) && !isInRing(point, hole)];
    },
    track() {
      const nodes = range(4).map(anywhere);
      const within = 500 + Math.round(random() * 2000);
      const steps = nodes
        .slice(1)
        .flatMap((to, at) =>
          range(1001, 0).map((step) => to.map((end, axis) => end + ((nodes[at][axis] - end) * step) / 1000)),
        );
      const track = nodes.map(wrapped).map(([lon, lat]) => `<trkpt lat="${lat}" lon="${lon}"/>`);
      const file = job.write(
        "tour.gpx",
        `<gpx version="1.1"><trk><trkseg>${track.join("")}</trkseg></trk></gpx>`,
      );
      const holds = (point) => steps.some((step) => metresBetween(point, step) <= within);
      return [["--area", job.path(file), "--within", within], holds];
    },
  };
  for (const [name, make] of [...Object.entries(areas), ...Object.entries(areas)]) {
    const [flags, holds] = make();
    const expected = range(150).filter((id) => holds(points[id % 150]));
    assert.ok(expected.length > 5 && expected.length < 140, `${name} keeps ${expected.length}`);
    await runWith(job, flags);
    assert.deepEqual(numbersIn(job.path("p.gpkg")), expected, name);
    await whole.run("export", [...flags, "--out", whole.path("p.gpkg")]);
    assert.deepEqual(numbersIn(whole.path("p.gpkg")), expected, name);
  }
  assert.equal(JSON.parse(job.read("job.json")).area, "tour.gpx");
});

test("Andorra's sights cost only their own requests, and widening repeats none", needsSamples, async (t) => {
  const osm = ["--osm", join(SAMPLES, "osm/andorra-2025-01-19.osm.pbf")];
  const first = new Job();
  await first.run("subjects", osm);
  const subjects = first.read("subjects.ndjson").toString().trim().split("\n").map(JSON.parse);

  // The objects and their tags are real. Each item gets the title that its tag names, and every third a photo.
  const titles = new Map();
  for (const { wikidata, wikipedia } of subjects.filter(({ wikidata }) => /^Q\d+$/.test(wikidata))) {
    const title = wikipedia?.startsWith("ca:") && !wikipedia.includes("#") && wikipedia.slice(3);
    if (title && ![...titles.values()].includes(title)) titles.set(wikidata, title);
    else if (!titles.has(wikidata)) titles.set(wikidata, `Lloc ${wikidata}`);
  }
  const places = [...titles].map(([id, title], at) => ({
    id,
    title,
    pageid: at + 1,
    hasPhoto: at % 3 === 0,
  }));
  const world = {
    tags: subjects,
    items: places.map(({ id, title, hasPhoto }) =>
      item({ id, sitelinks: { cawiki: title }, claims: hasPhoto ? { P18: [`${id}.png`] } : {} }),
    ),
    wikipedia: {
      ca: places.map(({ id, title, pageid }) => article({ language: "ca", title, pageid, qid: id })),
    },
  };
  const bytes = photos[0].bytes();
  const server = await serve(t, world);
  const files = places.map(({ id, pageid }) => ({
    ...photos[0],
    title: `${id}.png`,
    pageid,
    bytes: () => bytes,
  }));
  server.handlers.push(commonsHandler(files));
  const flags = ["--languages", "ca", "--main-photos"];
  const [job, atOnce] = [apiJob(world), apiJob(world)];
  const isPhoto = ({ path }) => path.startsWith("/images/");

  const before = await job.run("run", [...flags, ...server.flags, "--kinds", "sights", "--dry-run"]);
  await job.run("import", ["--languages", "ca", ...server.flags]);
  const estimate = await job.run("run", [...flags, ...server.flags, "--kinds", "sights", "--dry-run"]);
  assert.deepEqual([before.upper_bound, estimate.upper_bound], [true, false]);

  server.log.length = 0;
  await runWith(job, [...flags, "--kinds", "sights"], server);
  const sights = idsIn(job.path("p.gpkg"));
  const inFile = places.filter(({ id }) => sights.includes(id));
  assert.ok(inFile.length > 30 && inFile.length < places.length / 3, `${inFile.length} of ${places.length}`);
  assert.deepEqual(server.log.filter(isLead).map(titleOf).sort(), inFile.map(({ title }) => title).sort());
  assert.deepEqual(
    server.log
      .filter(isPhoto)
      .map(({ path }) => /Q\d+/.exec(path)[0])
      .sort(),
    inFile
      .filter(({ hasPhoto }) => hasPhoto)
      .map(({ id }) => id)
      .sort(),
  );
  assert.equal(estimate.selected, sights.length);
  const [expected, made] = [estimate.api_requests + estimate.commons_requests, server.log.length];
  t.diagnostic(`${sights.length} sights: ${expected} requests expected, and ${made} made`);
  assert.ok(Math.abs(expected - made) <= 0.2 * made, `${expected} expected, and ${made} made`);

  await runWith(job, ["--unset", "kinds"], server);
  const costly = server.log.filter((request) => isLead(request) || isPhoto(request)).map(({ path }) => path);
  const all = server.log.map(({ host, path, params }) => JSON.stringify([host, path, params]));
  t.diagnostic(`${all.length} requests with the widening`);
  assert.equal(new Set(costly).size, costly.length);
  const asked = all.filter((request) => !request.includes("imageinfo"));
  assert.equal(new Set(asked).size, asked.length);
  await runWith(atOnce, flags, server);
  assert.deepEqual(outputsOf(job), outputsOf(atOnce));
});
