// A service that is down, or answers in another's place, stops even the smallest job.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { item } from "../../fixtures/formats.js";
import { commonsHandler } from "../../fixtures/stand-in/commons.js";
import { startStandIn } from "../../fixtures/stand-in/server.js";
import { photo } from "../commons/support.js";
import { wiki, wikiFails, wikiResult } from "../support/wiki.js";
import { apiJob, isLead, plainWorld, range, serve, toWikidata } from "./support.js";

const PAGES = {
  "a login page": () => ({ headers: { "content-type": "text/html" }, body: "<html>Please log in</html>" }),
  "a dropped connection": (response) => Boolean(response.destroy()),
  502: () => ({ status: 502 }),
};
const NO_API = {
  ...PAGES,
  404: () => ({ status: 404 }),
  "a redirect to a portal": () => ({ status: 302, headers: { location: "https://portal.example/" } }),
  "other JSON": () => ({ json: { success: 1 } }),
  "empty JSON": () => ({ json: { entities: {}, query: {} } }),
  "items of another shape": () => ({ json: { entities: { Q1: { id: "Q1", lastrevid: 1 } } } }),
  "pages of another shape": () => ({ json: { query: { pages: [{ title: "Place 1" }] } } }),
  "no pages": () => ({ json: { query: { pages: [] } } }),
  "a gateway's 404": () => ({ status: 404, json: { httpCode: 404, httpReason: "Not Found" } }),
  500: () => ({ status: 500 }),
  "a database error": () => ({ json: { error: { code: "internal_api_error_DBConnectionError" } } }),
};
const SERVICES = [
  ["Wikidata", "import", toWikidata, NO_API],
  ["Wikipedia", "articles", ({ host }) => host === "en.wikipedia.org", NO_API],
  ["Wikipedia's rest.php", "articles", isLead, NO_API],
  ["Commons", "commons", ({ host }) => host === "commons.wikimedia.org", NO_API],
  ["the thumbnail host", "commons", ({ host }) => host === "thumb.wikimedia.org", PAGES],
];

async function smallJob(t) {
  const world = plainWorld(5);
  const sitelinks = (id) => ({ enwiki: `Place ${id}` });
  world.items = range(5).map((id) =>
    item({ id: `Q${id}`, claims: { P18: [`${id}.png`] }, sitelinks: sitelinks(id) }),
  );
  const server = await serve(t, world);
  server.handlers.push(commonsHandler(range(5).map((id) => photo(`${id}.png`))));
  const job = apiJob(world);
  const run = [
    "run",
    "--work",
    job.work,
    "--main-photos",
    "--export",
    job.path("places.gpkg"),
    ...server.flags,
  ];
  const outputs = () => ["places.gpkg", "out/index.json"].map((name) => readFileSync(job.path(name)));
  return { server, job, run, outputs };
}

const planOf = async (job, name) =>
  (await wikiResult(["status", "--work", job.work])).steps.find(({ step }) => step === name).plan;

for (const [service, step, isAsked, answers] of SERVICES) {
  test(`whatever ${service} gives in place of its answers, the run stops with 75, again and again`, async (t) => {
    const { server, job, run } = await smallJob(t);
    for (const [name, answer] of Object.entries(answers)) {
      server.intercept = (request, response) => (isAsked(request) ? answer(response) : undefined);
      const { status, stderr } = await wiki(run);
      assert.equal(status, 75, `${name}: ${stderr}`);
      assert.match(stderr, /Wikimedia is busy or cannot be reached/);
    }
    assert.deepEqual([existsSync(job.path("busy")), existsSync(job.path("out"))], [true, false]);
    assert.notEqual(await planOf(job, step), "finished");
    server.intercept = undefined;
    const result = await wikiResult(run);
    assert.deepEqual(
      [result.articles.articles.present, result.commons.photos, (await job.output()).failures],
      [5, 5, {}],
    );
  });
}

test("a restart that is offline, refused or shown a login page keeps the old outputs", async (t) => {
  const { server, job, run, outputs } = await smallJob(t);
  await wikiResult(run);
  const before = outputs();
  const closed = await startStandIn();
  await closed.close();
  await wikiFails([...run, "--restart", "--via", closed.origin], 75, /ECONNREFUSED/);
  server.intercept = () => ({ status: 403, body: "Blocked" });
  await wikiFails([...run, "--restart"], 2, /were refused.*Blocked/);
  server.intercept = PAGES["a login page"];
  await wikiFails([...run, "--restart"], 75, /Please log in/);
  assert.deepEqual(outputs(), before);
  assert.notEqual(await planOf(job, "import"), "finished");
});

test("a call that only retries failure rows is no outage", async (t) => {
  const { server, job, run } = await smallJob(t);
  const isBroken = ({ path, params }) =>
    /Place_2|3\.png/.test(path) ||
    (params.action === "wbgetentities" && /Q4|Place 4/.test(params.ids ?? params.titles));
  server.intercept = (request) => (isBroken(request) ? { status: 502 } : undefined);
  await wikiResult(run);
  const { failures } = await job.output();
  for (const key of ["entity Q4", "article en:Place 2", "file File:3.png"]) assert.ok(key in failures, key);
  await wikiResult(run);
  assert.deepEqual((await job.output()).failures, failures);
});

test("ten login pages in a row are an outage, also after answers", async (t) => {
  const world = plainWorld(30);
  const server = await serve(t, world);
  server.intercept = () => (server.log.filter(isLead).length > 3 ? PAGES["a login page"]() : undefined);
  await wikiFails(["run", "--work", apiJob(world).work, ...server.flags], 75, /10 requests in a row/);
});

test("what always fails is a failure row, also where a cache leaves nothing else to ask", async (t) => {
  const { server, job, run } = await smallJob(t);
  const isBroken = ({ path, params }) =>
    /Place_2/.test(path) || /Q4|Place 4|File:3/.test(params.ids ?? params.titles);
  server.intercept = (request) => (isBroken(request) ? { status: 502 } : undefined);
  const cached = [...run, "--cache", job.path("cache")];
  await wikiResult(cached);
  const { failures } = await job.output();
  for (const key of ["entity Q4", "article en:Place 2", "commons File:3.png"])
    assert.ok(key in failures, key);
  await wikiResult([...cached, "--restart"]);
  assert.deepEqual((await job.output()).failures, failures);
});

test("ten leads that always fail do not stop the calls that retry them", async (t) => {
  const world = plainWorld(24);
  const server = await serve(t, world);
  server.intercept = (request) =>
    isLead(request) && /[02468]\/with_html/.test(request.path) ? { status: 400 } : undefined;
  const job = apiJob(world);
  for (const _ of range(2)) {
    const { articles } = await wikiResult(["run", "--work", job.work, ...server.flags]);
    assert.equal(articles.articles.present, 12);
  }
});

test("twenty items that always fail stop no call, and a Wikidata that is down stops their retry", async (t) => {
  const world = plainWorld(20);
  world.tags = range(20, 101).map((id) => `Q${id}`);
  const server = await serve(t, world);
  server.intercept = ({ params }) => (/Q1\d\d/.test(params.ids) ? { status: 502 } : undefined);
  const job = apiJob(world);
  const call = ["import", "--work", job.work, ...server.flags];
  for (const _ of range(2)) {
    await wikiResult(call);
    const { stdout } = await wiki(["failures", "--work", job.work]);
    assert.match(stdout, /http_error/);
  }
  server.intercept = PAGES[502];
  await wikiFails(call, 75, /10 requests in a row/);
});
