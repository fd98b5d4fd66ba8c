// How many requests a job makes, and when.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importWikidata } from "../../dist/index.js";
import { article, item } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { photos } from "../../fixtures/region/photos.js";
import { commonsHandler } from "../../fixtures/stand-in/commons.js";
import { useClock } from "../support/clock.js";
import { digestsOf } from "../support/job.js";
import { onlyInAll } from "../support/wiki.js";
import {
  apiJob,
  apiOf,
  finish,
  isLead,
  plainWorld,
  randomWorld,
  range,
  serve,
  toWikidata,
} from "./support.js";

const nameOf = ({ host, path, params }) => JSON.stringify([host, path, params]);

test("items take a request for every 50, and one for each level of the closure", async (t) => {
  const LEVELS = 6;
  const ladder = (first, property) =>
    range(LEVELS, first).map((id) =>
      item({
        id: `Q${id}`,
        claims: id + 1 < first + LEVELS ? { [property]: [`Q${id + 1}`, `Q${id + 50}`] } : {},
      }),
    );
  // Every 40th subject is absent, and so is one item on each level.
  const subjects = range(1000)
    .filter((id) => id % 40 > 0)
    .map((id) =>
      item({
        id: `Q${id}`,
        claims: { P31: ["Q2000"], P131: ["Q3000"], P17: ["Q4000"] },
        sitelinks: { enwiki: `Place ${id}` },
      }),
    );
  const world = {
    tags: plainWorld(1000).tags,
    items: [...subjects, ...ladder(2000, "P279"), ...ladder(3000, "P131"), item({ id: "Q4000" })],
  };
  const server = await serve(t, world);
  const result = await importWikidata({ work: apiJob(world).work, reserve: 0, ...server.options });

  assert.deepEqual([result.items, result.classes, result.failures], [975, 11, 0]);
  assert.ok(server.log.length <= (1.2 * world.items.length) / 50 + LEVELS, `${server.log.length} requests`);
});

test("a lead takes one request, a finished job none, and a further language none to Wikidata", async (t) => {
  const world = randomWorld(2);
  const server = await serve(t, world);
  const job = apiJob(world);
  job.setInputs({ wikipedia: { en: apiOf("en"), de: apiOf("de") } });
  const { facts } = await finish(job, server);
  const leads = Object.values(facts).filter(({ lead_html }) => lead_html);
  const asked = server.log.filter(isLead).map(nameOf);
  assert.equal(asked.length, new Set(asked).size);
  assert.equal(asked.length, job.rows("SELECT * FROM pages").length);
  assert.ok(leads.length > 10);

  server.log.length = 0;
  await finish(job, server);
  assert.deepEqual(server.log, []);

  await importWikidata({ work: job.work, reserve: 0, languages: ["it"], ...server.options });
  assert.deepEqual(server.log, []);
  job.setInputs({ wikipedia: { ...job.inputs.wikipedia, it: apiOf("it") } });
  const whole = await finish(job, server);
  const known = job.rows("SELECT id FROM items WHERE step = 'import'").map(({ id }) => `Q${id}`);
  const askedAgain = server.log.filter(toWikidata).flatMap(({ params }) => params.ids?.split("|") ?? []);
  assert.deepEqual(
    askedAgain.filter((id) => known.includes(id)),
    [],
  );
  assert.deepEqual(whole, await finish(apiJob(world), server));
});

test("one run keeps one pace through import, articles and commons", async (t) => {
  useClock(t);
  const world = plainWorld(195);
  const server = await serve(t, world);
  server.handlers.push(commonsHandler(photos));
  const job = apiJob(world);
  job.write("requests.json", JSON.stringify({ Q1: { files: photos.slice(0, 3).map(({ title }) => title) } }));
  await job.run("run", server.flags, { env: { WIKI_WAIT_SCALE: undefined } });

  const log = server.log.filter(({ path }) => path.startsWith("/w/"));
  assert.equal(log.filter(isLead).length, 195);
  assert.ok(log.length > 205 && log.some(({ host }) => host === "commons.wikimedia.org"));
  for (const [index, { at }] of log.slice(200).entries()) assert.ok(at - log[index].at > 60_000);
});

test(
  "killed at random requests, a job ends with the same bytes and repeats only those",
  onlyInAll,
  async (t) => {
    const world = randomWorld(3);
    const server = await serve(t, world);
    const unbroken = apiJob(world);
    await unbroken.run("run", server.flags);
    const requests = server.log.splice(0);

    const random = seededRandom(16);
    const job = apiJob(world);
    const inFlight = [];
    for (let ending; ending?.status !== 0; ) {
      const { child, ended } = job.start("run", server.flags);
      // Wikidata's requests are few, and come first.
      let left = Math.ceil(random() * (inFlight.length < 4 ? 5 : requests.length / 3));
      server.intercept = (request) => {
        if (--left !== 0) return undefined;
        inFlight.push(request);
        if (random() < 0.5) return child.kill("SIGKILL");
        // While the answer is on its way or being stored, or the next request has just gone.
        setTimeout(() => child.kill("SIGKILL"), random() * 4);
      };
      ending = await ended;
      assert.ok(ending.status === 0 || ending.signal === "SIGKILL", ending.stderr);
    }

    assert.ok(inFlight.length >= 5);
    assert.deepEqual(digestsOf(job.path("out")), digestsOf(unbroken.path("out")));
    assert.deepEqual(job.read("imports.json"), unbroken.read("imports.json"));
    const keysIn = (log) =>
      log.flatMap(({ host, path, params: { ids, titles, ...rest } }) =>
        (ids ?? titles ?? "").split("|").map((key) => JSON.stringify([host, path, rest, key])),
      );
    const askedTwice = server.log.filter((request, index) => {
      const later = new Set(keysIn(server.log.slice(index + 1)));
      return keysIn([request]).some((key) => later.has(key));
    });
    // The batch that Q3000000000 spoils is asked again without it.
    assert.ok(askedTwice.length <= inFlight.length + 1, `${askedTwice.length} asked twice`);
  },
);

test("killed inside a continuation, a job goes on with it", onlyInAll, async (t) => {
  const pagesIn = (language) => range(4).map((id) => article({ language, title: `Hut ${id}`, pageid: id }));
  const world = {
    tags: range(4).map((id) => ({ wikipedia: `de:Hut ${id}` })),
    wikipedia: { en: pagesIn("en"), de: pagesIn("de") },
    langlinks: { de: range(4).map((from) => ({ from, language: "en", title: `Hut ${from}` })) },
  };
  const server = await serve(t, world, { wikipedia: { mostLanglinks: 1 } });
  const expected = await finish(apiJob(world), server);
  assert.equal(expected.facts["link wikipedia:de:Hut 1"].identity, "wiki-en-1");
  const unbroken = server.log.splice(0).map(nameOf);

  const job = apiJob(world);
  const { child, ended } = job.start("run", server.flags);
  server.intercept = ({ params }) => (params.llcontinue === "2" ? child.kill("SIGKILL") : undefined);
  assert.equal((await ended).signal, "SIGKILL");
  server.intercept = undefined;
  server.log.pop();
  assert.deepEqual(await finish(job, server), expected);
  assert.deepEqual(server.log.map(nameOf).sort(), unbroken.sort());
});
