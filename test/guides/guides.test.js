import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { DuckDBInstance } from "@duckdb/node-api";
import { buildRegion } from "../../fixtures/build.js";
import { isLead } from "../apis/support.js";
import { regions } from "../cache/regions.js";
import { daysAgo } from "../cache/support.js";
import { rowsOf } from "../places/support.js";
import { digestsOf, readOutput } from "../support/job.js";
import { blocksOf, openGuide } from "./guide.js";

const idsIn = (file) => rowsOf(file, "SELECT id FROM places ORDER BY id").map(({ id }) => id);

test("each guide has a test, and the README's commands are those of the guides", () => {
  const tests = readFileSync(new URL(import.meta.url), "utf8");
  const guides = readdirSync(new URL("../../docs/guides", import.meta.url));
  for (const name of guides) assert.ok(tests.includes(`openGuide(t, "${name.slice(0, -3)}"`), name);
  const linesOf = (page) => blocksOf(page).flatMap(({ code }) => code.match(/^wiki .*/gm) ?? []);
  const followed = guides.flatMap((name) => linesOf(`docs/guides/${name}`));
  assert.ok(linesOf("README.md").length > 0);
  for (const line of linesOf("README.md")) assert.ok(followed.includes(line), line);
});

test("the app guide gives a file with texts, small photos and credits", async (t) => {
  const guide = await openGuide(t, "app", { query: (sql, path) => rowsOf(path("app.gpkg"), sql) });
  assert.match(
    (await guide.upTo("wiki run")).output,
    /^Articles: 8 leads from en, ca \(12 more in other languages or not found\)\.$/m,
  );
  assert.match((await guide.upTo("places near")).output, /Salt & Iron Museum/);
  assert.match((await guide.upTo("wiki view")).page, /<script/);
  guide.standIn.log.length = 0;
  const castle = (await guide.upTo("SELECT")).find(({ name }) => name === "Falkenwacht Castle");
  assert.deepEqual(guide.standIn.log, []);
  assert.match(`${castle.summary} ${castle.credit} ${castle.photo_credit}`, /spur.*Wikipedia.*Mira Example/);
  assert.equal(castle.data.toString("latin1", 8, 12), "WEBP");
  assert.match((await guide.upTo("wiki why")).output, /malformed_tag.*article en:Falkenwacht Castle/s);
});

test("the route guide gives a GPX file with the sights in order, and can widen it", async (t) => {
  const guide = await openGuide(t, "route");
  const tour = readFileSync(new URL("../../fixtures/region/tour.gpx", import.meta.url), "utf8");
  const waterfall = '<trkpt lat="46.556" lon="8.51"/>';
  writeFileSync(guide.path("tour.gpx"), tour.replace("</trkseg>", `${waterfall}</trkseg>`));
  const gpx = () => readFileSync(guide.path("tour-sights.gpx"), "utf8");
  await guide.upTo("places along");
  assert.match(gpx(), /Alte Mühle.*took tolls.*Sogn Luregn.*<trk>/s);
  assert.doesNotMatch(gpx(), /Grauhorn|waterfall/);
  guide.standIn.log.length = 0;
  assert.match((await guide.upTo("water")).output, /^Places: .*, in tour\.gpkg\./m);
  assert.match(gpx(), /took tolls.*<type>waterfall/s);
  assert.ok(!guide.standIn.log.some((request) => isLead(request) && /Falkenwacht/.test(request.path)));
});

test("the website guide gives a folder with the page and the places, and renews it", async (t) => {
  const guide = await openGuide(t, "website");
  assert.match((await guide.upTo("wiki view")).page, /<script/);
  const { output } = await guide.upTo("wiki update");
  assert.match(output, /^update: roughly .* if everything has changed;.*malta +updated/ms);
  assert.doesNotMatch(output, /^run:|\b0 (B|categories)/m);
  assert.match(readFileSync(guide.path("site/index.html"), "utf8"), /<title>Places of Malta</);
  const files = readdirSync(guide.path("site"), { recursive: true });
  assert.ok(files.filter((name) => /\.(png|webp|jpg)$/.test(name)).length >= 5, files.join());
});

test("the monthly guide takes two regions through two months", async (t) => {
  const web = await regions(t, 4);
  const guide = await openGuide(t, "monthly-updates", { services: web });
  const published = () => idsIn(guide.path("places.gpkg"));
  web.world.wikipedia.ca = [];
  web.publish();
  web.extract("andorra", [1], 30);
  web.extract("malta", [2], 30);
  await daysAgo(30, () => guide.upTo("wiki update"));
  assert.deepEqual(published(), ["Q1", "Q2"]);

  const withdraw = web.extract("andorra", [1, 3]);
  withdraw();
  web.extract("malta", [2, 4]);
  web.server.log.length = 0;
  const stopped = await guide.again("wiki update", { status: 75 });
  assert.match(stopped.output, /andorra +stopped.*\n.*malta +updated/);
  assert.deepEqual(published(), ["Q1", "Q2"]);

  web.extract("andorra", [1, 3]);
  assert.match((await guide.again("wiki update")).output, /andorra +updated.*\n.*malta +current/);
  await guide.upTo("wiki diff");
  assert.deepEqual([published().length, web.server.log.filter(isLead).length], [4, 2]);
});

test("the guide to large regions outlasts a busy server, and downloads each dump once", async (t) => {
  const guide = await openGuide(t, "large-regions");
  assert.match((await guide.upTo("--dry-run")).output, /wikidata-\d+-all.json.bz2/);
  assert.deepEqual(readdirSync(guide.path()), []);
  let refusals = 3;
  guide.standIn.intercept = ({ host }) =>
    host === "commons.wikimedia.org" && refusals-- > 0 ? { status: 429 } : undefined;
  assert.match((await guide.upTo("until")).output, /Wikimedia is busy/);
  assert.ok(!guide.standIn.log.some(isLead));
  guide.standIn.log.length = 0;
  await guide.upTo("austria");
  const downloads = guide.standIn.log.filter(
    ({ method, path }) => method === "GET" && /\.(gz|bz2)$/.test(path),
  );
  assert.deepEqual(downloads, []);
  assert.deepEqual(idsIn(guide.path("both.gpkg")), idsIn(guide.path("germany.gpkg")));
  const [{ summary }] = rowsOf(guide.path("both.gpkg"), "SELECT summary FROM texts WHERE place = 'Q101'");
  assert.match(summary, /Höhenburg/);
});

test("the producer guide gives shards, and its example outlasts a busy Commons, keeps a late peak, and can rerun", async (t) => {
  const guide = await openGuide(t, "producer");
  for (const work of ["work", "peaks"]) buildRegion(guide.path(work));
  await guide.upTo("wiki verify");
  const { facts: all } = await readOutput(guide.path("work/out"));
  assert.equal(all["file File:Falkenwacht Castle at dawn.png"].status, "present");

  let refusals = 3;
  guide.standIn.intercept = () => (refusals-- > 0 ? { status: 429 } : undefined);
  assert.match((await guide.upTo("node producer.mjs")).output, /Wikimedia is busy/);
  const { facts, counts } = await readOutput(guide.path("peaks/out"));
  for (const name of [
    "file File:Grauhorn from the south.png",
    "article de:Grauhorn",
    "article en:Falkenwacht Castle",
    "article en:Silver Peak (Valdoria)",
  ]) {
    assert.equal(facts[name]?.status, "present", name);
  }
  assert.ok(counts.selected > 0);
  const first = digestsOf(guide.path("peaks/out"));
  await guide.again("node producer.mjs");
  assert.deepEqual(digestsOf(guide.path("peaks/out")), first);
});

test("the guide to a wiki's text gives prose, hits, tables with Wikidata ids, and links", async (t) => {
  const database = await (await DuckDBInstance.create()).connect();
  const query = async (sql) => (await database.runAndReadAll(sql)).getRowObjects();
  const guide = await openGuide(t, "wiki-text", { query });
  assert.match((await guide.upTo("wiki fetch")).output, /store make --work simple dumps\/simplewiki-/);
  assert.match(
    (await guide.upTo("--text")).output,
    /^Falkenwacht Castle stands on a spur above Orlenbruck\./m,
  );
  assert.match((await guide.upTo("index query")).output, /Lake Orlen is a glacial lake/);
  const { wikidata_id, text } = (await guide.upTo("SELECT")).find(({ title }) => title === "Nordau");
  assert.deepEqual([wikidata_id, text], ["Q111", "Nordau is a harbour town on Lake Orlen."]);
  assert.match((await guide.upTo("graph export")).output, /links to links\.csv/);
  assert.match(readFileSync(guide.path("links.csv"), "utf8"), /Nordau.*Lake Orlen/);
});
