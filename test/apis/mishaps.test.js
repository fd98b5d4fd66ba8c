// Bad answers, changes between two requests, and what a user may get wrong.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { importArticles, importWikidata } from "../../dist/index.js";
import { article } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { Job } from "../support/job.js";
import { wiki, wikiResult } from "../support/wiki.js";
import {
  apiJob,
  apiOf,
  finish,
  handlersOf,
  isLead,
  plainWorld,
  randomWorld,
  range,
  serve,
  toWikidata,
  WIKIDATA,
} from "./support.js";

const BAD_ANSWERS = [
  () => ({ json: {} }),
  () => ({ json: { entities: {}, query: {} } }),
  ({ params }) => ({ json: { entities: { [params.ids?.split("|")[0]]: { id: "Q1" } } } }),
  () => ({ body: "<html>Please log in</html>" }),
  () => ({ json: { error: { code: "internal_api_error_DBQueryError" } } }),
  () => ({ status: 404 }),
  () => ({ status: 500 }),
  (_, response) => {
    response.writeHead(200, { "content-length": 500 }).write('{"entities":{', () => response.destroy());
    return true;
  },
];

const missingIn = ({ facts }) => Object.keys(facts).filter((name) => facts[name].status === "missing");

test("a bad answer is never missing, and the next call ends as if there had been none", async (t) => {
  const reasons = new Set();
  for (const seed of range(Number(process.env.WIKI_SEEDS ?? 4))) {
    const world = randomWorld(seed);
    const server = await serve(t, world);
    const expected = await finish(apiJob(world), server);
    const random = seededRandom(seed);
    server.intercept = (request, response) => {
      if (random() > 0.3) return undefined;
      return BAD_ANSWERS[Math.floor(random() * BAD_ANSWERS.length)](request, response);
    };
    const job = apiJob(world);
    // A service whose only requests went wrong is taken to be down.
    const finishAnyway = () =>
      finish(job, server).catch((error) => (error.reason === "busy" ? finishAnyway() : assert.fail(error)));
    const troubled = await finishAnyway();
    assert.deepEqual(
      missingIn(troubled).filter((name) => !missingIn(expected).includes(name)),
      [],
    );
    for (const reason of Object.values(troubled.failures)) reasons.add(reason);

    server.intercept = undefined;
    assert.deepEqual(await finish(job, server), expected, `seed ${seed}`);
    server.log.length = 0;
    await finish(job, server);
    assert.deepEqual(server.log, []);
    await importArticles({ work: job.work, reserve: 0, restart: true, ...server.options });
    assert.deepEqual(await finish(job, server), expected, `seed ${seed}, after a restart of articles`);
  }
  assert.deepEqual(
    ["bad_answer", "http_error", "network"].filter((each) => !reasons.has(each)),
    [],
  );
});

test("a busy server or an outage stops the step with 75 and the busy file", async (t) => {
  const world = plainWorld(30);
  const server = await serve(t, world);
  const job = apiJob(world);
  const replicaLag = { json: { error: { code: "maxlag", type: "db" } } };
  for (const [step, intercept] of [
    ["import", () => replicaLag],
    ["articles", (request) => (isLead(request) ? { status: 502 } : undefined)],
  ]) {
    server.intercept = intercept;
    const { result } = await job.fails(step, 75, /Wikimedia is busy/, [...server.flags, "--json"]);
    assert.equal(result.reason, "busy");
    assert.ok(existsSync(job.path("busy")));
    server.intercept = undefined;
    const call = step === "import" ? importWikidata : importArticles;
    assert.equal((await call({ work: job.work, reserve: 0, ...server.options })).failures, 0);
    assert.ok(!existsSync(job.path("busy")));
  }
});

test("pages that are edited, moved, merged or deleted after their titles were answered", async (t) => {
  const world = plainWorld(5);
  const server = await serve(t, world);
  const later = [
    article({ title: "Place 1", pageid: 1, qid: "Q1", revision: 99 }),
    article({ title: "New name", pageid: 2, qid: "Q2", redirects: ["Place 2"] }),
    article({ title: "Place 5", pageid: 5, qid: "Q5" }),
  ];
  const quirks = { wikipedia: { redirects: { "Place 3": "Place 5#Part" } } };
  server.intercept = (request) => {
    if (isLead(request)) server.handlers = handlersOf({ ...world, wikipedia: { en: later } }, quirks);
  };
  const { facts, failures } = await finish(apiJob(world), server);

  const summary = ({ status, title, qid, revision }) => [status, title, qid, revision].join(" ").trim();
  assert.deepEqual(
    range(4).map((id) => summary(facts[`article en:Place ${id}`])),
    ["present Place 1 Q1 99", "present New name Q2 20", "present Place 5 Q5 50", "missing"],
  );
  assert.deepEqual(facts["article en:Place 4"].proof, { ...apiOf("en"), requested: "en:Place 4" });
  assert.deepEqual(failures, {});
});

test("a selection may name an item by an id that redirects", async (t) => {
  const world = { ...plainWorld(2), redirects: { Q70: "Q71", Q71: "Q2" } };
  const server = await serve(t, world);
  const job = apiJob(world);
  job.write("selected.json", '["Q70"]');
  const { facts } = await finish(job, server);
  assert.deepEqual(
    Object.keys(facts).filter((name) => name.startsWith("article")),
    ["article en:Place 2"],
  );
});

test("a begun step refuses another kind of source, and another address", async (t) => {
  const world = plainWorld(2);
  const server = await serve(t, world);
  const fromDumps = new Job(world);
  const fromApis = new Job(world);
  const dumps = fromDumps.inputs;
  const apis = { ...dumps, wikidata: WIKIDATA, wikipedia: { en: apiOf("en") } };
  fromApis.setInputs(apis);
  for (const [job, own, others] of [
    [fromDumps, dumps, [apis]],
    [
      fromApis,
      apis,
      [dumps, { wikidata: { api: `${server.origin}/api.php` }, wikipedia: { en: apiOf("de") } }],
    ],
  ]) {
    await finish(job, server);
    for (const { wikidata, wikipedia } of others) {
      job.setInputs({ ...own, wikidata });
      await assert.rejects(finish(job, server), /the input "wikidata" has changed.*--restart/);
      job.setInputs({ ...own, wikipedia });
      await assert.rejects(finish(job, server), /the input "wikipedia.en" has changed.*--restart/);
    }
  }
  fromDumps.setInputs(apis);
  await importWikidata({ work: fromDumps.work, reserve: 0, restart: true, ...server.options });
  fromApis.setInputs(apis);
  assert.deepEqual(await finish(fromDumps, server), await fromApis.output());
});

test("no contact, a bad address and too many subjects are refused before any request", async (t) => {
  const server = await serve(t, {});
  const job = apiJob({ tags: ["Q1"] });
  const options = { work: job.work, reserve: 0, ...server.options };
  await assert.rejects(importWikidata({ ...options, contact: undefined }), /--contact/);
  job.write("subjects.ndjson", '{"osm":"n1","wikidata":"Q1"}\n'.repeat(100_001));
  await assert.rejects(
    importWikidata(options),
    /more than 100,000 subjects.*wiki fetch .* --source dumps --restart/,
  );
  job.setInputs({ wikidata: { api: "wikidata.org" } });
  await assert.rejects(importWikidata(options), /key "wikidata": "api" must be an http or https address/);
  assert.deepEqual(server.log, []);
});

test("--dry-run, status, why, failures, export and verify know an API job", async (t) => {
  const world = plainWorld(3);
  world.tags.push("Q404");
  const server = await serve(t, world);
  const job = apiJob(world);
  const forecast = await job.run("run", ["--dry-run", ...server.flags]);
  assert.deepEqual(server.log, []);
  server.intercept = ({ path }) => (path.includes("Place_3") ? { status: 500 } : undefined);
  const { stderr } = await wiki(["run", "--work", job.work, ...server.flags]);
  assert.match(stderr, new RegExp(`${forecast.api_requests} API requests`));
  assert.ok(forecast.api_requests >= server.log.length / 2 && server.log.some(toWikidata));

  const printed = async (...args) => (await wiki([...args, "--work", job.work])).stdout;
  assert.match(await printed("failures"), /en:Place 3/);
  assert.match(await printed("why", "Q404"), /The API reports that it does not exist/);
  assert.match(await printed("why", "Q5000"), /Q5000/);
  assert.match(await printed("status"), /articles/);
  await wikiResult(["verify", job.path("out")]);
  await wikiResult(["export", "--out", job.path("places.gpkg"), "--work", job.work]);
  const { sources } = JSON.parse(job.read("out/index.json"));
  assert.deepEqual(
    sources.map(({ role, api, date }) => [role, api, /^\d{4}-\d\d-\d\d$/.test(date)]),
    [
      ["wikidata", WIKIDATA.api, true],
      ["wikipedia.en", apiOf("en").api, true],
    ],
  );
});
