import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, update, verify } from "../../dist/index.js";
import { seededRandom } from "../../fixtures/random.js";
import { apiJob, isLead, randomWorld, range, serve, toWikidata } from "../apis/support.js";
import { digestsOf, readOutput } from "../support/job.js";
import { regions, statesOf } from "./regions.js";
import { daysAgo, fileOf, kindOf, pageOf, place, shardsOf, wikimedia } from "./support.js";

const placesIn = (work) =>
  readFileSync(`${work}.geojsonl`, "utf8")
    .match(/(?<="id":")Q\d+/g)
    .sort();
const outputsOf = (work) => [digestsOf(join(work, "out")), readFileSync(`${work}.geojsonl`, "utf8")];
const busy =
  (name) =>
  ({ host }) =>
    host === name ? { status: 503 } : undefined;

/** A job whose first update was a month ago. Its region has since gained Q3. */
async function lastMonth(t, days = 30) {
  const web = await regions(t, 3);
  const work = web.job("a");
  web.extract("a", [1, 2], days);
  const first = await daysAgo(days, () => web.call("update", "--work", work));
  assert.equal(first.status, 0, first.stderr);
  web.extract("a", [1, 2, 3]);
  return { web, work };
}

test("without a cache, redirects, absent items, titles and langlinks come from the job itself", async (t) => {
  const world = randomWorld(3);
  const server = await serve(t, world);
  const job = apiJob(world);
  const options = { work: job.work, threads: 1, ...server.options };
  await daysAgo(2, () => run(options));
  const first = await job.output();
  const requestsOf = async (more) => {
    server.log.length = 0;
    assert.equal((await update({ ...options, ...more })).jobs[0].state, "updated");
    assert.deepEqual(await job.output(), first);
    return server.log;
  };
  const all = server.log.length;
  // An answer that came with another one, such as the second step of a redirect, has no date and is checked.
  const young = (await daysAgo(1.5, () => requestsOf({ maxAge: 10 }))).length;
  assert.ok(young < all / 10, `${young} of ${all}`);
  const checks = await requestsOf();
  assert.ok(checks.some((request) => kindOf(request) === "revisions"));
  assert.deepEqual(checks.filter(isLead), []);
  assert.equal(existsSync(job.path("previous")), false);
});

test("a request that fails keeps the older answer and gets a row, and `run` asks again", async (t) => {
  const web = await wikimedia(t, 4);
  const job = web.newJob();
  await daysAgo(30, () => web.run(job, { cache: undefined }));
  const first = (await job.output()).facts;
  web.world.items[0] = place(1, { labels: { en: "Renamed" }, revision: 5000 });
  web.world.wikipedia.en[1] = pageOf(2, { revision: 9000 });
  web.server.intercept = (request) => {
    const { ids = "", titles = "", props } = request.params;
    const names = `${ids}|${titles}`.split("|");
    const isBroken =
      (toWikidata(request) && props !== "info" && names.includes("Q1")) ||
      request.path.includes("Place_2/") ||
      names.includes("Place 3") ||
      names.includes(`File:${fileOf(4)}`);
    return isBroken ? { status: 500 } : undefined;
  };
  await web.update(job);
  assert.deepEqual((await job.output()).facts, first);
  assert.deepEqual((await verify({ out: job.path("out") })).faults, []);
  const rows = () => job.rows("SELECT kind, key, reason FROM failures ORDER BY kind, key").map(Object.values);
  const failed = [
    ["article", "en:Place 2", "not_updated"],
    ["article", "en:Place 3", "not_updated"],
    ["commons", `File:${fileOf(4)}`, "http_error"],
    ["entity", "Q1", "not_updated"],
  ];
  assert.deepEqual(rows(), failed);
  await web.run(job, { cache: undefined });
  assert.deepEqual([rows(), (await job.output()).facts], [failed, first]);

  web.server.intercept = undefined;
  const { items, lead, media } = await web.run(job, { cache: undefined });
  assert.deepEqual([items, lead, media, rows()], [1, 1, undefined, []]);
  const afresh = web.newJob();
  await web.run(afresh, { cache: undefined });
  assert.deepEqual(shardsOf(job), shardsOf(afresh));
});

for (let seed = 1; seed <= Number(process.env.WIKI_SEQUENCES ?? 2); seed++) {
  test(`after changes, outages and stops, an update from the APIs ends as a new job (seed ${seed})`, async (t) => {
    const random = seededRandom(seed);
    const upTo = (most) => 1 + Math.floor(random() * most);
    const web = await wikimedia(t, 6);
    const job = web.newJob();
    await daysAgo(90, () => web.run(job, { cache: seed % 2 ? undefined : web.cache }));
    for (const month of [1, 2]) {
      const revision = 10_000 * month;
      const [edited, rewritten, merged] = range(3).map(() => upTo(6));
      web.world.items[edited - 1] = place(edited, { revision, claims: { P18: [fileOf(upTo(6))] } });
      web.world.wikipedia.en[rewritten - 1] = pageOf(rewritten, { revision });
      web.world.redirects = { [`Q${merged}`]: `Q${(merged % 6) + 1}` };
      web.wiki.files.delete(fileOf(upTo(6)));
      web.publish();
      const options = { work: job.work, threads: 1, ...web.server.options };
      await daysAgo(60 - 30 * month, async () => {
        for (const call of [update, random() < 0.5 ? update : run]) {
          const [stop, status] = [new AbortController(), [500, 503, undefined][upTo(3) - 1]];
          let left = upTo(10);
          web.server.intercept = () => (--left > 0 ? undefined : status ? { status } : stop.abort());
          await call({ ...options, signal: stop.signal }).catch((error) => {
            assert.ok(error === stop.signal.reason || error.code === "try-later", error);
          });
        }
        web.server.intercept = undefined;
        await run(options);
        const afresh = web.newJob();
        await web.run(afresh, { cache: undefined });
        assert.deepEqual(shardsOf(job), shardsOf(afresh));
      });
    }
  });
}

for (const host of ["download.geofabrik.de", "www.wikidata.org", "commons.wikimedia.org"]) {
  const next = host.startsWith("www") ? "update" : "run";
  test(`an update that ${host} stops keeps its outputs, and \`${next}\` ends it`, async (t) => {
    const { web, work } = await lastMonth(t, 20);
    const before = outputsOf(work);
    web.wiki.files.delete(fileOf(1));
    web.server.intercept = busy(host);
    const stopped = await web.call("update", "--work", work, "--json");
    assert.deepEqual([stopped.status, statesOf(stopped), outputsOf(work)], [75, ["stopped"], before]);
    assert.equal(stopped.result.jobs[0].places, 2);
    const { stdout } = await web.call("status", "--work", work);
    assert.match(stdout, /has been updating since 20\d\d-.*\n.*busy.*\n(.*\n)*Next: wiki update --work /);
    if (!host.includes("geofabrik")) {
      const exported = await web.call("export", "--work", work, "--out", join(web.folder, "all.gpkg"));
      assert.equal(exported.status, 75, exported.stderr);
    }

    web.server.intercept = undefined;
    const ended = await web.call(next, "--work", work);
    assert.equal(ended.status, 0, ended.stderr);
    assert.deepEqual(placesIn(work), ["Q1", "Q2", "Q3"]);
    assert.equal([...stopped.asked, ...ended.asked].filter(isLead).length, 1);
    assert.equal((await readOutput(join(work, "out"))).facts[`file File:${fileOf(1)}`], undefined);
    assert.equal(readdirSync(join(work, "dumps")).filter((name) => name.endsWith(".pbf")).length, 1);
    const again = await web.call("update", "--work", work, "--json");
    assert.deepEqual([statesOf(again), again.asked], [["current"], []]);
  });
}

for (const command of ["run", "fetch"]) {
  test(`a \`${command} --restart\` that Geofabrik stopped is continued without the flag`, async (t) => {
    const { web, work } = await lastMonth(t);
    web.server.intercept = busy("download.geofabrik.de");
    assert.equal((await web.call(command, "--work", work, "--region", "a", "--restart")).status, 75);
    assert.equal((await web.call(command, "--work", work)).status, 75);
    assert.doesNotMatch((await web.call("status", "--work", work)).stdout, /Everything is finished/);
    web.server.intercept = undefined;
    const { status, asked } = await web.call(command, "--work", work);
    assert.deepEqual([status, asked.some(({ path }) => path.endsWith(".md5"))], [0, true]);
    if (command === "run") assert.deepEqual(placesIn(work), ["Q1", "Q2", "Q3"]);
    assert.deepEqual((await web.call(command, "--work", work)).asked, []);
  });
}

test("one job's failure does not stop the others, and the table and the exit code tell", async (t) => {
  const { web, work } = await lastMonth(t, 50);
  assert.match(
    (await web.call("status", "--work", work)).stdout,
    /osm +20\d\d-\d\d-\d\d(.*\n)+.*is 5\d days old/,
  );
  const [absent, mistyped, stray] = [web.job("b"), web.job("c", { mainphotos: true }), join(web.folder, "d")];
  web.extract("b", [1])();
  mkdirSync(stray);
  const all = ["--work", absent, mistyped, stray, `${work}.geojsonl`, work, "--work", `${work}/`];

  const before = outputsOf(work);
  const dry = await web.call("update", ...all, "--dry-run", "--json");
  assert.deepEqual([dry.status, statesOf(dry)], [75, ["stopped", "failed", "failed", "due"]]);
  assert.ok(dry.result.jobs[3].download_bytes > 0);
  assert.deepEqual([outputsOf(work), readdirSync(absent)], [before, ["job.json"]]);

  const { status, stdout } = await web.call("update", ...all);
  assert.equal(status, 75);
  assert.match(stdout, /\/b +stopped .* Geofabrik does not have/);
  assert.match(stdout, /\/c +failed .*job\.json.*main_photos/);
  assert.match(stdout, /\/a +updated +20\d\d-\d\d-\d\d +3 +\+1 +3 +\+1 +3 +\+1\n$/);
  assert.deepEqual([readdirSync(mistyped), readdirSync(stray)], [["job.json"], []]);
  assert.doesNotMatch((await web.call("status", "--work", work)).stdout, /days old/);
  const table = await web.call("status", ...all, "--json");
  assert.deepEqual([table.status, statesOf(table)[0], statesOf(table)[3]], [0, "updating", "finished"]);

  web.extract("b", [1]);
  const second = await web.call("update", ...all, "--json");
  assert.deepEqual([second.status, statesOf(second)], [2, ["updated", "failed", "failed", "current"]]);
  const out = join(web.folder, "all.geojsonl");
  const joined = await web.call("export", "--work", work, `${work}.geojsonl`, absent, "--out", out, "--json");
  assert.equal(joined.result.places, 3, joined.stderr);
});

test("a recent job still gets a new setting and a lost export, without new data", async (t) => {
  const { web, work } = await lastMonth(t, 0.5);
  rmSync(`${work}.geojsonl`);
  assert.deepEqual((await web.call("update", "--work", work)).asked, []);
  assert.deepEqual(placesIn(work), ["Q1", "Q2"]);
  web.job("a", { export: ["../a.geojsonl", "../a.gpkg"] });
  assert.deepEqual((await web.call("update", "--work", work)).asked, []);
  assert.ok(existsSync(`${work}.gpkg`));
  web.extract("b", [3]);
  writeFileSync(join(work, "job.json"), '{"region": "b", "export": "../a.geojsonl"}');
  assert.equal((await web.call("update", "--work", work)).status, 0);
  assert.deepEqual(placesIn(work), ["Q3"]);
});

test("the loss guard keeps the old export until --max-loss allows the loss", async (t) => {
  const web = await regions(t, 14);
  const work = web.job("a", { main_photos: false });
  web.extract("a", range(14), 30);
  await daysAgo(30, () => web.call("update", "--work", work));
  web.extract("a", [1, 2]);
  const refused = await web.call("update", "--work", work);
  assert.deepEqual([refused.status, placesIn(work).length], [2, 14]);
  assert.match(refused.stdout, /failed .* now gives 2 places, down from 14/);
  const allowed = await web.call("update", "--work", work, "--max-loss", 90);
  assert.deepEqual([allowed.status, placesIn(work), allowed.asked], [0, ["Q1", "Q2"], []]);
  assert.match(allowed.stdout, / 2 +-12 /);
});

for (const command of ["run", "update"]) {
  test(`\`${command}\` drops a language that has left job.json, and asks for no lead again`, async (t) => {
    const web = await regions(t, 2);
    web.world.items[0] = place(1, { sitelinks: { enwiki: "Place 1", itwiki: "Uno" } });
    web.world.wikipedia.it = [pageOf(1, { language: "it", title: "Uno" })];
    web.extract("a", [1, 2]);
    const work = web.job("a", { languages: ["it", "en"] });
    assert.equal((await web.call(command, "--work", work)).status, 0);
    const before = outputsOf(work);

    web.job("a", { languages: undefined });
    assert.match((await web.call("status", "--work", work)).stdout, /no longer name it.\nNext: wiki run/);
    const { status, stderr, asked } = await web.call(command, "--work", work);
    assert.equal(status, 0, stderr);
    assert.deepEqual(asked.filter(isLead), []);
    assert.equal(existsSync(join(work, "previous")), false);
    const fresh = web.job("b", { region: "a" });
    await web.call("run", "--work", fresh);
    assert.notDeepEqual(outputsOf(work), before);
    assert.deepEqual(outputsOf(work), outputsOf(fresh));
  });
}
