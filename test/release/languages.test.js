// The first release kept four languages of each item and no descriptions, and the second few properties.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { itemDetails } from "../../dist/catalog/details.js";
import { readCatalog } from "../../dist/work/catalog.js";
import { wikibase } from "../../fixtures/stand-in/wikibase.js";
import { call, shardsIn, TODAY, unpack } from "./play.js";
import { PREPARE, RUN, RUN_CACHED } from "./scenarios.js";
import { frozen, withServices } from "./services.js";

async function succeed(folder, line) {
  const answer = await call(TODAY, folder, line);
  assert.equal(answer.exit, 0, JSON.stringify(answer.result));
  return answer;
}

async function cellsOf(folder) {
  await succeed(folder, "shards --out again");
  return shardsIn(join(folder, "again")).shards;
}

test("a released job waits for the dump to gain a language, and then equals one that had it", async () => {
  const job = await unpack("finished");
  const dump = join(job, "dumps/wikidata.json.bz2");
  const before = await cellsOf(job);
  renameSync(dump, `${dump}.away`);
  const waiting = await succeed(job, "import --languages it,ja");
  assert.ok(waiting.events.some(({ level, text }) => level === "warning" && /\bja\b/.test(text)));
  assert.deepEqual(await cellsOf(job), before);

  renameSync(`${dump}.away`, dump);
  await succeed(job, "import --languages it,ja");
  await succeed(job, "articles");
  const fresh = await unpack("new");
  for (const line of ["subjects", "import --languages it,ja", "articles"]) await succeed(fresh, line);
  await succeed(job, "commons --restart --requests dumps/no-requests.json");
  assert.deepEqual(await cellsOf(job), await cellsOf(fresh));
});

test("--reindex gives a released job's places their descriptions, and changes no shard", async () => {
  const job = await unpack("finished");
  const descriptions = async () => {
    await succeed(job, "export --out places.geojsonl");
    return readFileSync(join(job, "places.geojsonl"), "utf8").match(/"description":"/g)?.length ?? 0;
  };
  const before = await cellsOf(job);
  assert.equal(await descriptions(), 0);
  await succeed(job, "import --reindex");
  assert.ok((await descriptions()) > 0);
  assert.deepEqual(await cellsOf(job), before);
});

const LACKS = /no statements for \d+ of the Wikidata properties.*--reindex/;
const warningsOf = ({ events }) => events.filter(({ text }) => LACKS.test(text)).length;
const lacksProperties = async (job) => warningsOf(await succeed(job, "export --out lacks.geojsonl")) === 1;
const passes = ({ events }) => events.some(({ stage }) => stage === "reading Wikidata");

test("--reindex replaces the second release's index, in the job and in the cache", async () => {
  const job = await unpack("parts", "release-2");
  assert.equal(warningsOf(await succeed(job, PREPARE)), 1);
  assert.equal((await succeed(job, PREPARE)).result.scanned_bytes, 0);
  await succeed(job, "subjects");
  assert.ok(!passes(await succeed(job, "import --cache cache --languages it")));
  assert.ok(await lacksProperties(job));

  assert.ok(passes(await succeed(job, "import --cache cache --reindex")));
  assert.ok(!(await lacksProperties(job)));
  assert.ok(!passes(await succeed(job, "import --cache cache --reindex")));
  const prepared = await succeed(job, `${PREPARE} --reindex`);
  assert.deepEqual([prepared.result.scanned_bytes, warningsOf(prepared)], [0, 0]);
});

test("prepare --reindex leaves out the parts that lack something", async () => {
  const job = await unpack("parts", "release-2");
  const prepared = await succeed(job, `${PREPARE} --reindex`);
  assert.deepEqual([prepared.result.reused_bytes, warningsOf(prepared)], [0, 0]);
  assert.deepEqual(
    readdirSync(join(job, "cache")).filter((name) => name.includes("slice")),
    [],
  );
});

test("--reindex asks the API again, past the cache's older answers, and changes no shard", async () => {
  const job = await unpack("answers", "release-2");
  const population = {
    mainsnak: { snaktype: "value", datavalue: { value: { amount: "+7" } } },
    rank: "normal",
  };
  await withServices("release-2", () => succeed(job, RUN_CACHED));
  const before = await cellsOf(job);
  assert.ok(await lacksProperties(job));

  const known = JSON.parse(readFileSync(frozen("release-2", "services.json"), "utf8"));
  const castle = known.wikidata.entities.find(({ id }) => id === "Q101");
  Object.assign(castle, { lastrevid: castle.lastrevid + 1, claims: { P1082: [population] } });
  const edited = wikibase(known.wikidata);
  await withServices("release-2", () => succeed(job, "import --cache cache --reindex"), edited);
  const { claims } = await readCatalog(job, (catalog) => itemDetails(catalog, 101));
  assert.deepEqual(claims, { P1082: [population] });
  assert.ok(!(await lacksProperties(job)));
  assert.deepEqual(await cellsOf(job), before);
});

test("a job of the second release says once that it lacks its areas, and --reindex adds them", async () => {
  const job = await unpack("finished", "release-2");
  const warnings = async () => {
    const { events } = await succeed(job, "export --restart --out lacks.geojsonl");
    return events.filter(({ text }) => /parts and centres of its areas.*wiki run/.test(text)).length;
  };
  const before = await cellsOf(job);
  assert.equal(await warnings(), 1);
  await succeed(job, "subjects");
  await succeed(job, "import");
  assert.equal(await warnings(), 1);
  await withServices("release-2", () => succeed(job, `${RUN} --reindex`));
  assert.equal(await warnings(), 0);
  assert.deepEqual(await cellsOf(job), before);
});
