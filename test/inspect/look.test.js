import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { explain } from "../../dist/inspect/why/index.js";
import { parseTarget } from "../../dist/inspect/why/target.js";
import { Catalog } from "../../dist/work/catalog.js";
import { putFailure } from "../../dist/work/failures.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { item } from "../../fixtures/formats.js";
import { Job } from "../support/job.js";
import { copyOf, finishedRegion, newRegion, ON_LOOPBACK } from "../support/region.js";
import { wiki, wikiFails } from "../support/wiki.js";

const region = await finishedRegion();
const states = ({ steps }) => steps.map(({ state }) => state).join(" ");
const flat = (way) => way.flatMap((stage) => [stage, ...flat(stage.next ?? [])]);
const lines = (way) => flat(way).map(({ kind, key, state, reason }) => `${kind} ${key}: ${reason ?? state}`);

async function assertWay({ work }, id, ...expected) {
  const found = lines(await explain(work, id));
  for (const line of expected) assert.ok(found.includes(line), `${id} lacks "${line}":\n${found.join("\n")}`);
}

test("status and why follow a run from its start", async () => {
  const job = newRegion();
  assert.equal((await job.run("status")).next.command, `wiki run --work ${job.work}`);
  assert.equal((await job.run("failures")).failures, 0);
  await assertWay(job, "w1", "object w1: step_not_run");
  await job.run("subjects");
  await assertWay(job, "Q101", "subject Q101: step_not_run");
  await job.run("import");
  const status = await job.run("status");
  assert.equal(states(status), "finished finished not_started not_started not_started");
  assert.deepEqual([status.steps[1].failures, status.next.command], [4, `wiki articles --work ${job.work}`]);
  await assertWay(
    job,
    "w1",
    "article de:Burg Falkenwacht: step_not_run",
    "shard cells/0300-0263.tar.zst: step_not_run",
  );

  await job.run("shards");
  const { wikipedia, langlinks, ...inputs } = JSON.parse(job.read("inputs.json"));
  job.setInputs({ ...inputs, wikipedia: { en: wikipedia.en } });
  job.write("selected.json", '["Q101"]');
  job.write("requests.json", "{}");
  await job.run("articles");
  assert.match(states(await job.run("status")), /finished not_started stale$/);
  await assertWay(
    job,
    "w1",
    "article en:Falkenwacht Castle: present",
    "article de:Burg Falkenwacht: no_snapshot",
  );
  await assertWay(job, "n2", "article de:Grauhorn: not_selected", "photo Q103: not_selected");
  await assertWay(
    job,
    "n7",
    "link wikipedia:de:Alte Mühle (Orlen): no_snapshot",
    "shard cells/0300-0263.tar.zst: stale",
  );
});

test("they work while a step runs, and status tells a kill from a busy stop", async (t) => {
  const job = new Job({ work: copyOf(region.work) });
  job.write("requests.json", '{"Q107": {"files": ["New.png"]}}');
  const asked = new EventTarget();
  const commons = await startCommons({ intercept: () => asked.dispatchEvent(new Event("request")) });
  t.after(() => commons.close());
  const { child, ended } = job.start("commons", ["--api", commons.api], { env: ON_LOOPBACK });
  t.after(() => child.kill("SIGKILL"));
  await once(asked, "request");
  const running = await job.run("status");
  assert.deepEqual(
    [running.steps[3].state, running.holder.pid, running.next.command],
    ["running", child.pid, null],
  );
  assert.equal((await job.run("failures")).failures, 4);
  await assertWay(job, "n6", "file File:New.png: step_not_finished");

  child.kill("SIGKILL");
  await ended;
  const { stdout } = await wiki(["status", "--work", job.work]);
  assert.match(stdout, /commons +stopped.*It was killed.*shards +stale.*Next: wiki commons --work/s);

  commons.intercept = () => ({ status: 429 });
  await job.fails("commons", 75, /busy/, ["--api", commons.api], { env: ON_LOOPBACK });
  const busy = await job.run("status");
  assert.deepEqual([busy.busy, busy.holder], [true, null]);
  assert.match(busy.next.reason, /Wikimedia was busy/);
});

test("status tells when the subjects are not those that were imported", async () => {
  const job = newRegion();
  for (const step of ["subjects", "import"]) await job.run(step);
  await job.run("subjects", ["--bbox=8.2,46.6,8.3,46.7"]);
  const { steps, next } = await job.run("status");
  assert.deepEqual([steps[1].state, next.command], ["stale", `wiki import --restart --work ${job.work}`]);
});

test("status lists corpus commands, and refuses a folder that is not there", async () => {
  const job = new Job();
  const catalog = Catalog.openForWriting(job.work);
  catalog.run(
    "INSERT INTO steps VALUES ('store make', 0, '2026', '2026', 3, NULL, NULL, 'Stopped by SIGINT.')",
  );
  catalog.close();
  const { steps, next } = await job.run("status");
  assert.deepEqual([steps[5].step, steps[5].state, next.command], ["store make", "stopped", null]);
  await wikiFails(["status", "--work", job.path("typo")], 2, /There is no folder/);
});

test("why traces each sort of place", async () => {
  assert.match(
    (await wiki(["why", "--work", region.work, "node", "5"])).stdout,
    /Q901 → Q904 → Q106.*Deleted museum photo.png {2}\[missing\]/s,
  );
  await assertWay(region, "w1", "subject Q101: present", "file File:Falkenwacht Castle at dawn.png: present");
  await assertWay(region, "Q904", "entity Q904: redirect", "subject Q106: present", "object n5: present");
  await assertWay(
    region,
    "https://de.wikipedia.org/wiki/Alte_M%C3%BChle_(Orlen)",
    "subject wiki-de-36: present",
    "object n7: present",
  );
  await assertWay(region, "wiki-en-20", "object n8: present");
  await assertWay(region, "en:Salt & Iron Museum", "object n5: present");
  await assertWay(region, "n6", "article Q107: no_sitelink", "photo Q107: not_requested");
  await assertWay(region, "r2", "shard common.tar.zst: present");
  await assertWay(region, "Q206", "class Q206: present", "shard common.tar.zst: present");
  await assertWay(region, "Q308", "locale Q308: present", "subject Q104: present");
  await assertWay(region, "Q299", "class Q299: confirmed_absent");
  await assertWay(region, "Q905", "link wikidata:Q905: redirect_loop", "object n32: present");
  await assertWay(region, "n30", "link wikidata:Q101;Q102: malformed_tag");
  await assertWay(region, "n50", "object n50: not_a_subject");
  await assertWay(region, "Q150", "subject Q150: not_needed");
  await assertWay(region, "de:Nirgendwo anders", "article de:Nirgendwo anders: not_needed");
  await assertWay(region, "ja:Nowhere", "article ja:Nowhere: unsupported_language");
  await region.fails("why", 2, /such as n123, Q42 or de:Title/, ["Grauhorn"]);
});

test("why takes ids as they are pasted", () => {
  for (const typed of [
    "W1",
    "way/1",
    "way 1",
    "https://www.openstreetmap.org/way/1#map=17/46.6/8.2",
    "osm.org/way/1/history",
  ]) {
    assert.deepEqual(parseTarget(typed), { osm: "w1" });
  }
  for (const typed of [" q42 ", "wikidata=Q42", "wikidata:Q42", "https://www.wikidata.org/wiki/Q42#P31"]) {
    assert.deepEqual(parseTarget(typed), { identity: "Q42" });
  }
});

test("failures of every kind lead back to their objects", async () => {
  const job = new Job({ work: copyOf(region.work) });
  const expected = {
    "article en:Falkenwacht Castle": ["n21", "w1"],
    "entity Q299": ["w3"],
    "entity Q308": ["n3"],
    "file File:Lake Orlen.png": ["w2"],
    "mediainfo M501": ["n21", "w1"],
    "store_page 7": [],
  };
  const catalog = Catalog.openForWriting(job.work);
  for (const [, kind, key] of Object.keys(expected).map((name) => /(\S+) (.*)/.exec(name))) {
    putFailure(catalog, "import", { kind, key, reason: "planted", detail: "" });
  }
  catalog.close();
  const { events } = await wiki(["failures", "--work", job.work, "--reason", "planted", "--json"]);
  const found = events
    .slice(0, -1)
    .map(({ kind, key, objects }) => [`${kind} ${key}`, objects.map(({ osm }) => osm)]);
  assert.deepEqual(Object.fromEntries(found), expected);
  const { stdout } = await wiki(["failures", "--work", job.work, "--limit", "1"]);
  assert.match(
    stdout,
    /malformed_tag: the first 1 of 2 failures\n.*\n.*\n {4}n30 {2}https:\/\/www.openstreetmap.org\/node\/30\n\n/,
  );
  await job.fails("failures", 0, /The reasons are planted, malformed_tag/, ["--reason", "typo"]);
});

test("a failed ancestor class names its places, and the CSV has no formulas", async () => {
  const items = [item({ id: "Q1", claims: { P31: ["Q2"] } }), item({ id: "Q2", claims: { P279: ["Q3"] } })];
  const job = new Job({
    tags: ["Q1", '=HYPERLINK("ü")', "x;@SUM(1)"],
    items,
    redirects: { Q3: "Q4", Q4: "Q3" },
  });
  await job.run("import");
  const { stdout } = await wiki(["failures", "--work", job.work, "--format", "csv"]);
  assert.equal((await wiki(["failures", "--work", job.work, "--csv"])).stdout, stdout);
  const rows = stdout.split("\r\n");
  assert.equal(rows[0], '\ufeff"reason","kind","key","detail","step","osm","url","wikidata","wikipedia"');
  assert.ok(rows[1].endsWith(`"n2","https://www.openstreetmap.org/node/2","'=HYPERLINK(""ü"")",""`), rows[1]);
  assert.ok(rows[2].endsWith(`"x;'@SUM(1)",""`), rows[2]);
  assert.match(rows[3], /^"redirect_loop","entity","Q3",.*"n1"/);
  assert.equal(rows.length, 5);
});
