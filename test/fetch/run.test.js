import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzip } from "../../fixtures/formats.js";
import { regionFile, VALDORIA } from "../../fixtures/stand-in/region.js";
import { sha256 } from "../support/job.js";
import { scratch } from "../support/wiki.js";
import { WITH_ACCOUNT, world } from "./support.js";

const stepsOf = ({ steps }) => steps.map(({ step }) => step);

test("one command goes from a region's name to a places file, and a rerun asks nothing", async (t) => {
  const w = await world(t);
  const places = join(scratch(), "valdoria.gpkg");
  const later = ["run", "--work", w.work, "--main-photos", "--export", places];
  const run = [...later, "--region", "XV", "--languages", "de,en", "--contact", "mira@example.org"];

  const forecast = await w.result([...run, "--dry-run"]);
  assert.equal(existsSync(w.work), false);
  assert.deepEqual(stepsOf(forecast), "fetch subjects import articles commons shards export".split(" "));
  const extract = regionFile("region.osm.pbf");
  const [{ name, bytes }] = forecast.steps[0].downloads;
  assert.deepEqual([name, bytes], ["valdoria-261228.osm.pbf", extract.length]);
  assert.ok(forecast.api_requests > 0 && forecast.commons_requests > 0);
  assert.deepEqual(w.gets(/\.pbf$/), []);

  const result = await w.result(run);
  assert.equal(result.fetch.downloaded_bytes, extract.length);
  assert.ok(result.export.with_text > 5 && result.export.with_photo > 2);
  assert.deepEqual(w.inputs(), {
    osm: { path: "dumps/valdoria-261228.osm.pbf", sha256: sha256(extract) },
    wikidata: { api: "https://www.wikidata.org/w/api.php" },
    wikipedia: {
      de: { api: "https://de.wikipedia.org/w/api.php" },
      en: { api: "https://en.wikipedia.org/w/api.php" },
    },
    contact: "mira@example.org",
    languages: ["de", "en"],
  });
  assert.match((await w.wiki(["places", "get", places, "Q101"])).stdout, /Burg Falkenwacht/);
  const status = await w.result(["status", "--work", w.work]);
  assert.deepEqual([...new Set(status.steps.map(({ state }) => state))], ["finished"]);

  w.hosts.geofabrik.publish(VALDORIA, "261229", "newer");
  rmSync(w.dumps, { recursive: true });
  w.log.length = 0;
  assert.equal((await w.result(run)).fetch.downloaded_bytes, 0);
  assert.equal((await w.result(later)).fetch, undefined);
  assert.deepEqual(w.log, []);

  const added = await w.result([...later, "--languages", "fr"]);
  assert.deepEqual(w.inputs().languages, ["fr", "de", "en"]);
  assert.ok(added.articles.articles.present > result.articles.articles.present);

  const ranked = ["export", "--work", w.work, "--out", places, "--qrank", "latest"];
  const unranked = sha256(readFileSync(places));
  await w.result(ranked);
  assert.notEqual(sha256(readFileSync(places)), unranked);
  w.hosts.qrank.publish("20261227", gzip("Entity,QRank\nQ101,1\n"));
  await w.result(ranked);
  assert.deepEqual(w.downloads(), ["qrank-20261220.csv.gz"]);
  assert.equal((await w.result(["status", "--work", w.work])).steps.at(-1).plan, "finished");
});

test("a bad flag of any step is refused before the download", async (t) => {
  const w = await world(t);
  const run = ["run", "--work", w.work, "--region", "valdoria"];
  await w.fails([...run, "--export", "places.shp"], 2, /Cannot tell the format/);
  await w.fails([...run, "--languages", "jp"], 2, /Did you mean ja/);
  await w.fails([...run, "--selected", "absent.json"], 2, /absent\.json/);
  await w.fails(["run", "--work", w.work, "--source", "dumps"], 2, /--source needs --region/);
  await w.fails(["run", "--work", w.work, "--region", "valdorai"], 2, /Did you mean valdoria\?/);
  w.env.WIKI_CONTACT = "";
  await w.fails(run, 2, /--contact/);
  assert.deepEqual(w.gets(/\.pbf$/), []);
  assert.equal(existsSync(w.work), false);
});

test("the forecast before the download is the one that the steps make after it", async (t) => {
  const w = await world(t);
  const forecast = async () => {
    const { steps } = await w.result(["run", ...w.fetch.slice(1), "--languages", "de,en", "--dry-run"]);
    const own = steps.filter(({ step }) => ["subjects", "import", "articles"].includes(step));
    return own.map(({ step, seconds, disk_bytes, requests }) => [step, seconds, disk_bytes, requests]);
  };
  const before = await forecast();
  await w.result([...w.fetch, "--languages", "de,en"]);
  assert.equal(before.length, 3);
  assert.deepEqual(await forecast(), before);
});

test("a dump that is dated after its folder is found, and judged by its own date", async (t) => {
  const w = await world(t);
  const dump = async () => (await w.result([...w.fetch, "--source", "dumps", "--dry-run"])).downloads[1];
  w.hosts.dumps.publishEntities("20261202", "begun after the tables", "20261130");
  assert.equal((await dump()).name, "wikidata-20261123-all.json.bz2");
  w.hosts.dumps.publishEntities("20261128", "begun a day late", "20261127");
  assert.match((await dump()).address, /\/20261127\/wikidata-20261128-all\.json\.bz2$/);
  w.hosts.dumps.publishTables("wikidatawiki", "20261201", { page: null });
  w.hosts.dumps.publishTables("wikidatawiki", "20261101", { page: "a", redirect: "b" });
  assert.equal((await dump()).name, "wikidata-20261123-all.json.bz2");
});

test("a region too large for the APIs is told so before the download", async (t) => {
  const w = await world(t);
  w.intercept = ({ method, path }) =>
    method === "HEAD" && /\d\.osm\.pbf$/.test(path) ? { headers: { "content-length": 4e9 } } : undefined;
  const work = `${w.work} 2`;
  const { stdout, stderr } = await w.wiki(["run", "--work", work, "--region", "valdoria", "--dry-run"]);
  assert.match(stdout, /valdoria-261228\.osm\.pbf, 4(\.0)? GB/);
  assert.match(stderr, /wiki fetch --work '.*work 2' .*--source dumps/);
});

test("dumps come from dates that fit, and an expired token is renewed and never shown", async (t) => {
  const w = await world(t);
  Object.assign(w.env, WITH_ACCOUNT);
  const { tokens } = w.hosts.enterprise;
  const issued = [];
  w.intercept = ({ path }) => {
    issued.push(...tokens);
    if (path.endsWith("enwiki-20261201-langlinks.sql.gz")) tokens.clear();
  };
  const flags = ["--source", "dumps", "--languages", "en,de", "--verbose", "--json"];
  const run = await w.wiki(["run", ...w.fetch.slice(1), ...flags]);
  assert.equal(run.status, 0, run.stderr);
  assert.ok(run.result.articles.articles.present > 10);
  const { wikidata, wikidata_pages, wikipedia, langlinks } = w.inputs();
  assert.deepEqual(wikidata, {
    path: "dumps/wikidata-20261123-all.json.bz2",
    sha256: sha256(regionFile("wikidata.json.bz2")),
  });
  assert.equal(wikidata_pages.path, "dumps/wikidatawiki-20261201-page.sql.gz");
  assert.match(wikipedia.de[0].path, /^dumps\/dewiki_namespace_0_chunk_0-/);
  assert.equal(langlinks.de.path, "dumps/dewiki-20261201-langlinks.sql.gz");
  assert.equal(w.gets(/dewiki.*download$/).length, 2);
  assert.deepEqual(w.gets(/api\.php|latest\//), []);

  const stored = ["inputs.json", "catalog.sqlite"].map((name) => readFileSync(join(w.work, name), "latin1"));
  const elsewhere = w.log.filter(({ host }) => !host.endsWith(".enterprise.wikimedia.com"));
  const seen = [run.stdout, run.stderr, ...stored, JSON.stringify(elsewhere)].join();
  for (const secret of [WITH_ACCOUNT.WME_PASSWORD, ...issued]) assert.ok(!seen.includes(secret));

  await w.fails([...w.fetch, "--source", "api"], 2, /began with --source dumps.*--restart/);
  await w.result([...w.fetch, "--source", "api", "--restart"]);
  assert.deepEqual(Object.keys(w.inputs().wikidata), ["api"]);
  assert.equal(w.inputs().wikidata_pages, undefined);
  await w.fails(["run", "--work", w.work], 2, /"wikidata" has changed.*--restart/);
});

test("a wrong password is refused, and without an account articles come from the API", async (t) => {
  const w = await world(t);
  Object.assign(w.env, WITH_ACCOUNT, { WME_PASSWORD: "mistyped" });
  const { stderr } = await w.fails([...w.fetch, "--source", "dumps"], 2, /refuses the login/);
  assert.doesNotMatch(stderr, /mistyped/);
  Object.assign(w.env, { WME_USERNAME: "", WME_PASSWORD: "" });
  await w.result([...w.fetch, "--source", "dumps"]);
  assert.deepEqual(w.inputs().wikipedia, { en: { api: "https://en.wikipedia.org/w/api.php" } });
  assert.equal(w.inputs().langlinks, undefined);
});

test("the user's keys stay, and --restart takes a newer file and drops no step's work", async (t) => {
  const w = await world(t);
  mkdirSync(w.work);
  const own = { note: 1, wikidata: "mine.json.bz2", wikipedia: { de: "de.tar.gz" }, languages: ["de", "en"] };
  writeFileSync(join(w.work, "inputs.json"), `\ufeff${JSON.stringify(own)}`);
  await w.result([...w.fetch, "--source", "dumps"]);
  await w.result(["subjects", "--work", w.work]);
  w.hosts.geofabrik.publish(VALDORIA, "261229", regionFile("region.osm.pbf"));
  w.hosts.geofabrik.publish({ id: "orlen", name: "Orlen" }, "261229", "other");
  await w.fails([...w.fetch, "--region", "orlen"], 2, /began with --region valdoria.*--restart/);
  await w.result(["fetch", "--work", w.work, "--restart"]);
  const { osm, wikipedia, ...rest } = w.inputs();
  assert.equal(osm.path, "dumps/valdoria-261229.osm.pbf");
  assert.deepEqual({ ...rest, wikipedia: { de: wikipedia.de } }, own);
  assert.ok(wikipedia.en.api);
  const { steps } = await w.result(["status", "--work", w.work]);
  assert.equal(steps.find(({ step }) => step === "subjects").state, "finished");
});

test("--dry-run says that it does not count the cache's answers", async (t) => {
  const web = await world(t);
  const dryRun = ["run", "--work", web.work, "--region", "valdoria", "--dry-run"];
  assert.match((await web.wiki([...dryRun, "--cache", scratch()])).stdout, /the cache, which may save many/);
  assert.equal((await web.result(dryRun)).cache_may_answer, false);
});
