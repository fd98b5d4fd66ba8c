import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { openPlaces } from "../../dist/index.js";
import { seededRandom } from "../../fixtures/random.js";
import { exportedPlaces, placeAt, placesJob, TOWNS } from "../generators/places.js";
import { below } from "../generators/words.js";
import { realShares } from "../generators/world.js";
import { GiB, Skip } from "../harness.js";
import { generateJob, newWork, stepArguments } from "../job.js";

const WRITING = fileURLToPath(new URL("../places-writing.js", import.meta.url));
const SELECTING = fileURLToPath(new URL("../selecting.js", import.meta.url));
/** They are written from memory. */
const MOST_REWRITTEN = 50_000;
const QUERIES = 200;
const COPIED_TABLES = ["places", "objects", "texts", "names"];

async function exportAfresh(bench, job) {
  rmSync(join(job.dir, "places.gpkg"), { force: true });
  const run = await exportedPlaces(bench, job);
  assert.deepEqual([run.result.places, run.result.with_text], [job.count, job.count]);
  return run;
}

async function rewrite(bench, mode, file, count) {
  const copy = join(bench.scratch(), "copy.gpkg");
  const run = await bench.exec([process.execPath, WRITING, mode, file, copy, String(count)]);
  rmSync(copy);
  return { ...run, ...JSON.parse(run.stdout) };
}

/** Each asks about a random place, and checks the answer. */
function queriesOn(places, random) {
  const at = ([lon, lat]) => ({ lon, lat });
  const inCity = () => at(TOWNS[0].map((degrees) => degrees + (random() - 0.5) * 0.05));
  const anywhere = () => ({ lon: random() * 360 - 180, lat: random() * 180 - 90 });
  const isFull = (found) => assert.equal(found.length, 20);
  const finds = (found) => assert.ok(found.length > 0);
  const start = (name) => name.slice(0, 1 + below(random, 6));
  return {
    "get, by item, object or title": ({ item, osm, title }) =>
      assert.equal(places.get([`Q${item}`, osm, `en:${title}`][below(random, 3)]).id, `Q${item}`),
    "near a place": ({ point }) => assert.equal(places.near(at(point))[0].distance, 0),
    "near, in the densest city": () => isFull(places.near(inCity())),
    "near, anywhere on Earth": () => isFull(places.near(anywhere())),
    "near, two kinds": () => isFull(places.near({ ...inCity(), kinds: ["castle", "museum"] })),
    "search, a whole name": ({ name }) => finds(places.search(name)),
    "search, 1 to 6 letters": ({ name }) => finds(places.search(start(name))),
    "search, 1 to 6 letters and a position": ({ name, point }) =>
      finds(places.search(start(name), at(point))),
    "search, 1 to 6 letters and a kind": ({ name }) => places.search(start(name), { kinds: ["museum"] }),
  };
}

/** Texts that only the fallbacks answer, and one that goes through them all. */
function fallbacksOn(places, random) {
  const finds = (text, options) => assert.ok(places.search(text, options).length > 0, text);
  const inside = ({ own }) =>
    own
      .split(" ")
      .find((word) => word.length > 3)
      ?.slice(1) ?? "astle";
  function slipped({ name }) {
    const at = name.search(/\w{4}/) + below(random, 4);
    return `${name.slice(0, at)}x${name.slice(at + 1)}`;
  }
  return {
    "search, without spaces": ({ name }) => finds(name.replaceAll(" ", "")),
    "search, inside a word": (place) => finds(inside(place)),
    "search, inside a word and a position": (place) =>
      finds(inside(place), { lon: place.point[0], lat: place.point[1] }),
    "search, one wrong letter": (place) => finds(/\w{4}/.test(place.name) ? slipped(place) : "Castxe"),
    "search, a name and its town": ({ name, town }) => finds(`${name}, Town ${town}`),
    "search, a name and another town": ({ name, town }) =>
      places.search(`${name}, Town ${(town + 1) % TOWNS.length}`),
    "search, no such name": ({ name }) => assert.deepEqual(places.search(`${name} xqxq`), []),
  };
}

function timeQueries(bench, file, count) {
  const places = openPlaces(file);
  const random = seededRandom(15);
  const fallbacks = fallbacksOn(places, random);
  for (const [label, ask] of Object.entries({ ...queriesOn(places, random), ...fallbacks })) {
    const times = Array.from({ length: QUERIES }, () => {
      const place = placeAt(below(random, count));
      const start = performance.now();
      ask(place);
      return performance.now() - start;
    }).sort((a, b) => a - b);
    bench.figure(`${label}, 95th percentile`, times[Math.ceil(QUERIES * 0.95) - 1], {
      unit: "ms",
      atMost: label in fallbacks ? 50 : 10,
    });
  }
  places.close();
}

function reportSize(bench, { out, bytes, places }) {
  const database = new Database(out, { readonly: true });
  const html = database.prepare("SELECT avg(octet_length(html)) FROM texts WHERE fid <= 50000").pluck().get();
  database.close();
  const note = `its html alone has ${Math.round(html)} B`;
  bench.figure("a place in one language, without photos", bytes / places, {
    unit: "B",
    atMost: 3000,
    note,
  });
}

/** A copy in which, of each hundred places, one is gone, one has lost its text and one has another. */
function nextMonth(bench, file) {
  const path = join(bench.scratch(), "next.gpkg");
  copyFileSync(file, path);
  const database = new Database(path).unsafeMode();
  database.pragma("journal_mode = OFF");
  const count = (sql) => database.prepare(sql).run().changes;
  const ofPlaces = (rest) => `place IN (SELECT id FROM places WHERE fid % 100 = ${rest})`;
  const lostText = count(`UPDATE texts SET summary = NULL WHERE summary <> '' AND ${ofPlaces(1)}`);
  const edited = count(`UPDATE texts SET html = ifnull(html, '') || ' ' WHERE ${ofPlaces(2)}`);
  const removed = count("DELETE FROM places WHERE fid % 100 = 0");
  database.close();
  return { path, truth: { added: 0, removed, changed: lostText + edited, lost_text: lostText } };
}

async function timeDiff(bench, file, exports) {
  const { path, truth } = nextMonth(bench, file);
  async function diff() {
    const run = await bench.wiki(["diff", file, path, "--json"]);
    assert.deepEqual(run.result, { ...run.result, ...truth });
    return run;
  }
  const runs = await bench.inTurn({ diff });
  bench.ratio("diff / export", runs.diff, exports, { atMost: 0.25 });
  bench.memory("diff, memory", runs.diff, { atMost: GiB / 2 });
  rmSync(path);
}

/** GDAL's plain copy of the finished file's tables, which works nothing out. */
async function copyWithGdal(bench, program, { dir, count }) {
  const copy = join(bench.scratch(), "copy.gpkg");
  const run = await bench.exec([program, "-f", "GPKG", copy, join(dir, "places.gpkg"), ...COPIED_TABLES]);
  const database = new Database(copy, { readonly: true });
  assert.equal(database.prepare("SELECT count(html) > 0 AND count(*) = ? FROM texts").pluck().get(count), 1);
  database.close();
  rmSync(copy);
  return run;
}

/** With the command of any checkout. Its import is not timed. */
async function articlesAndExport(bench, checkout, job) {
  const work = newWork(bench, job);
  const wiki = (args) =>
    bench.exec([process.execPath, join(checkout, "bin/wiki.js"), ...args], { env: { WIKI_RESERVE: "0" } });
  await wiki(stepArguments("import", job, work));
  const articles = await wiki(stepArguments("articles", job, work));
  const written = await wiki(["export", "--work", work, "--out", join(work, "places.gpkg"), "--json"]);
  rmSync(work, { recursive: true });
  const { with_text } = JSON.parse(written.stdout.trimEnd().split("\n").at(-1));
  return {
    ...written,
    seconds: articles.seconds + written.seconds,
    cpu: articles.cpu + written.cpu,
    with_text,
  };
}

export const cases = [
  {
    name: "places-export",
    description: "30,000 places with the samples' real leads, against ogr2ogr's copy of the four tables",
    async run(bench) {
      const program = process.env.WIKI_OGR2OGR || "ogr2ogr";
      if (spawnSync(program, ["--version"]).error)
        throw new Skip("neither WIKI_OGR2OGR nor the PATH has ogr2ogr");
      const job = await placesJob(bench, bench.scaled(30_000));
      const runs = await bench.inTurn({
        export: () => exportAfresh(bench, job),
        ogr2ogr: () => copyWithGdal(bench, program, job),
      });
      bench.ratio("export / ogr2ogr", runs.export, runs.ogr2ogr, { atMost: 6 });
    },
  },
  {
    name: "places-articles",
    description:
      "articles and then export of 30,000 subjects with generated pages, against the same in another checkout",
    async run(bench) {
      const other = process.env.WIKI_BENCH_CHECKOUT;
      if (!other) throw new Skip("WIKI_BENCH_CHECKOUT does not name a built checkout to compare with");
      const counts = { ...realShares(40 * bench.scaled(30_000)), place: 0, paper: 0, other: 0 };
      const snapshot = { meanParagraphs: 0, onlySubjects: true };
      const parameters = { counts, detail: "lean", level: 1, onlyNeeded: true, snapshot };
      const job = await generateJob(bench, "places-articles", parameters);
      const runs = await bench.inTurn({
        here: () => articlesAndExport(bench, fileURLToPath(new URL("../..", import.meta.url)), job),
        other: () => articlesAndExport(bench, other, job),
      });
      const [here, there] = [runs.here, runs.other].map(([{ with_text }]) => with_text);
      assert.ok(here > 0 && here >= there, `${here} places with a text here, and ${there} in ${other}`);
      bench.ratio("articles and export / the other checkout's", runs.here, runs.other, { atMost: 1 });
    },
  },
  {
    name: "places-select",
    description: "selecting by kinds and a polygon among the 1M subjects of `places`, against their export",
    long: true,
    async run(bench) {
      const job = await placesJob(bench);
      const runs = await bench.inTurn({
        select: () => bench.exec([process.execPath, SELECTING, job.dir]),
        export: () => exportAfresh(bench, job),
      });
      const { selected } = JSON.parse(runs.select[0].stdout);
      const sights = ["Church", "Castle", "Museum", "Mount"];
      const isWanted = ({ point: [lon, lat], sort }) =>
        Math.hypot((lon + 10) / 50, (lat - 40) / 25) <= 1 && sights.some((word) => sort.name.includes(word));
      let wanted = 0;
      for (let index = 0; index < job.count; index++) if (isWanted(placeAt(index))) wanted++;
      // The polygon's edges lie up to 30 cm inside the ellipse.
      assert.ok(Math.abs(selected - wanted) <= 1, `${selected} selected, and ${wanted} wanted`);
      bench.ratio("selecting / export", runs.select, runs.export, { atMost: 1 / 3 });
    },
  },
  {
    name: "places",
    description:
      "1M places, each with one of the samples' 39 real leads. The catalog is filled through the product's " +
      "own functions, without parsing dumps, and its article facts have no HTML",
    long: true,
    async run(bench) {
      const job = await placesJob(bench);
      const tenth = await placesJob(bench, Math.ceil(job.count / 10));
      const runs = await bench.inTurn({
        tenth: () => exportAfresh(bench, tenth),
        export: () => exportAfresh(bench, job),
      });
      const { result, cpu, seconds } = runs.export.at(-1);
      bench.memory("export, memory", runs.export, { atMost: GiB });
      bench.ratio("export / export of a tenth", runs.export, runs.tenth, { atMost: 12 });
      // One thread writes, and it keeps up with about four that make records.
      const cores = Math.min(4, availableParallelism());
      bench.figure("export, cores in use", cpu / seconds, { unit: "cores", atLeast: 0.8 * cores });
      reportSize(bench, result);

      const count = Math.min(job.count, MOST_REWRITTEN);
      const writing = await bench.inTurn({
        bare: () => rewrite(bench, "bare", result.out, count),
        writer: () => rewrite(bench, "writer", result.out, count),
      });
      bench.ratio(`writing ${count} places / bare inserts`, writing.writer, writing.bare, { atMost: 2 });
      timeQueries(bench, result.out, job.count);
      await timeDiff(bench, result.out, runs.export);
    },
  },
];
