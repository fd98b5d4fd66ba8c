import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { buildRegion } from "../../fixtures/build.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { photos } from "../../fixtures/region/photos.js";
import { readShard } from "../../fixtures/shard-reader.js";
import { digestsOf, FINE_GRAINED, Job, withoutDecompressors } from "../support/job.js";
import { newRegion } from "../support/region.js";
import { scratch, wiki, wikiFails } from "../support/wiki.js";

const STEPS = ["subjects", "import", "articles", "commons", "shards"];
const NO_WAITS = { WIKI_WAIT_SCALE: "0" };
const source = scratch();
let commons;
let reference;

function regionJob(from = source) {
  const job = new Job();
  cpSync(from, job.work, { recursive: true });
  return job;
}

async function stepByStep(env, flags = []) {
  const job = regionJob();
  for (const step of STEPS) {
    const own = step === "commons" ? ["--api", commons.api, "--main-photos"] : [];
    await job.run(step, [...flags, ...own], { env: { ...NO_WAITS, ...env } });
  }
  return job;
}

const runAll = (job, flags = []) =>
  wiki(["run", "--work", job.work, "--api", commons.api, "--main-photos", ...flags], { env: NO_WAITS });
const shardsOf = (job) => digestsOf(job.path("out"));

before(async () => {
  buildRegion(source);
  commons = await startCommons({ files: photos });
  reference = await stepByStep({});
});
after(() => commons.close());

test("the region's shards hold what each place is there to show", async () => {
  const { facts, shards, counts, failures } = await reference.output();
  const holders = (name) => Object.keys(shards).filter((path) => shards[path].includes(name));
  assert.equal(holders("entity Q108").length, 4, "the lake lies in four cells");
  assert.deepEqual(holders("entity Q110"), ["common.tar.zst"], "a route has no geometry");
  for (const name of ["Q902", "Q206", "Q212", "Q217", "Q218", "Q299"])
    assert.deepEqual(holders(`entity ${name}`), ["common.tar.zst"]);
  for (const name of ["Q903", "Q305", "Q308", "Q104"])
    assert.equal(facts[`entity ${name}`].status, "present");
  for (const name of ["Q150", "Q151", "Q250", "Q251", "Q309"])
    assert.equal(facts[`entity ${name}`], undefined);
  assert.equal(facts["entity Q299"].status, "missing");
  assert.deepEqual(facts["entity Q901"].redirect_proof.chain, ["Q901", "Q904", "Q106"]);
  const identities = Object.values(facts).flatMap((fact) => (fact.kind === "link" ? [fact.identity] : []));
  for (const identity of ["wiki-de-36", "wiki-en-20", "Q104", "Q111"])
    assert.ok(identities.includes(identity), identity);
  const languages = Object.values(facts).flatMap((fact) => (fact.qid === "Q101" ? [fact.language] : []));
  assert.deepEqual(languages, ["de", "en", "es", "fr"]);
  assert.deepEqual(Object.values(failures).sort(), [
    "malformed_tag",
    "malformed_tag",
    "redirect_loop",
    "redirect_loop",
  ]);
  assert.deepEqual(counts, {
    subjects: 23,
    subjects_in_common: 2,
    subjects_without_link: 3,
    unresolved_entity: 1,
    unresolved_link: 3,
  });

  const [cell] = holders("entity Q101");
  const shard = await readShard(join(reference.path("out"), cell));
  const files = shard.facts.filter((fact) => fact.kind === "file");
  assert.ok(files.length > 0);
  assert.deepEqual([...shard.assets.keys()], [...new Set(files.map((file) => file.asset.path))]);
  for (const file of files)
    assert.ok(shards[cell].includes(`mediainfo M${facts[`commons ${file.key}`].pageid}`));
});

test("without pigz, and on one thread, the shards are the same bytes", async () => {
  assert.deepEqual(shardsOf(await stepByStep(withoutDecompressors(), ["--threads", 1])), shardsOf(reference));
});

test("with tiny segments on three threads, the shards are the same bytes", async () => {
  assert.deepEqual(shardsOf(await stepByStep(FINE_GRAINED, ["--threads", 3])), shardsOf(reference));
});

test("run does the same, then has nothing to do, also with the dumps gone, and --restart costs no download", async () => {
  const job = regionJob();
  assert.match(
    (await runAll(job)).stderr,
    /to do: subjects, import, articles, commons, shards\n.*roughly .* of disk/,
  );
  assert.deepEqual(shardsOf(job), shardsOf(reference));
  const requests = commons.log.length;
  assert.equal((await runAll(job, ["--restart"])).status, 0);
  assert.deepEqual(shardsOf(job), shardsOf(reference));

  for (const name of ["region.osm.pbf", "wikidata.json.bz2", "page.sql.gz", "enwiki.json.tar.gz"])
    rmSync(job.path(name));
  rmSync(job.path("out/common.tar.zst"));
  const again = await runAll(job, ["--verbose"]);
  assert.match(again.stderr, /to do: shards\n/);
  assert.doesNotMatch(again.stderr, /osmium|reading/);
  assert.deepEqual(shardsOf(job), shardsOf(reference));
  assert.equal(commons.log.length, requests);
});

test("run skips commons without requests, and says so", async () => {
  const job = regionJob();
  rmSync(job.path("requests.json"));
  const { stderr, status, result } = await wiki(["run", "--work", job.work, "--json"]);
  assert.equal(status, 0);
  assert.match(stderr, /skipping commons: there is no requests.json and no --main-photos/);
  assert.deepEqual(Object.keys(result), ["event", "step", "subjects", "import", "articles", "shards"]);
});

test("run keeps the --bbox of the call that wrote the subjects, until it is unset", async () => {
  const job = newRegion();
  rmSync(job.path("requests.json"));
  const { subjects } = await job.run("subjects", ["--bbox=8.2,46.6,8.3,46.7"]);
  assert.equal((await job.run("run")).import.subjects, subjects);
  assert.ok((await job.run("run", ["--restart", "--unset", "bbox"])).import.subjects > subjects);
});

test("--dry-run estimates, and changes nothing", async () => {
  const job = regionJob();
  const files = digestsOf(job.work);
  const plan = await job.run("run", ["--dry-run", "--api", commons.api]);
  assert.deepEqual(
    plan.steps.map(({ step, state }) => `${step} ${state}`),
    STEPS.map((step) => `${step} to_do`),
  );
  assert.ok(plan.commons_requests > 0 && plan.disk_bytes > 0 && plan.tools.osmium);
  assert.deepEqual(digestsOf(job.work), files);
});

test("run names a mistake in any input that it will need, before the first step", async () => {
  const mistakes = [
    [
      "frwiki.json.tar.gz",
      "<!DOCTYPE html><html>403</html>",
      /inputs.json, key "wikipedia.fr": .* seems to be an HTML page/,
    ],
    ["eswiki-langlinks.sql.gz", undefined, /inputs.json, key "langlinks.es": .* does not exist/],
    [
      "page.sql.gz",
      readFileSync(join(source, "redirect.sql.gz")),
      /key "wikidata_pages": .* table `redirect`.* table `page`/,
    ],
    [
      "wikidata.json.bz2",
      readFileSync(join(source, "enwiki.json.tar.gz")),
      /key "wikidata": .* seems to be an Enterprise HTML snapshot/,
    ],
    [
      "wikidata.json.bz2",
      readFileSync(join(source, "wikidata.json.bz2")).subarray(0, -3),
      /key "wikidata": .* cut short/,
    ],
    ["selected.json", '["Q1", 5]', /selected.json, key "1"/],
    ["requests.json", '{"Q1": {"files": 5}}', /requests.json, key "Q1.files"/],
  ];
  for (const [name, content, message] of mistakes) {
    const job = regionJob();
    if (content) job.write(name, content);
    else rmSync(job.path(name));
    await job.fails("run", 2, message, ["--api", commons.api]);
    assert.ok(!existsSync(job.path("subjects.ndjson")), name);
  }
});

test("steps out of order are refused with the command to run first", async () => {
  const job = regionJob();
  await job.fails("import", 2, /subjects.ndjson does not exist. First run: wiki subjects/);
  await job.fails("articles", 2, /First run: wiki import/);
  await job.fails("shards", 2, /First run: wiki import/);
  await wikiFails(["shards", "--work", job.path("typo")], 2, /First run: wiki import/);
  assert.ok(!existsSync(job.path("typo")));
});

test("wrong usage is exit 2", async () => {
  await wikiFails(["import"], 2, /--work/);
  await wikiFails(["improt", "--work", "w"], 2, /Did you mean import/);
  const { result } = await wikiFails(
    ["import", "--work", "w", "--threads", "0", "--json"],
    2,
    /whole number from 1/,
  );
  assert.deepEqual([result.event, result.code, result.exit], ["error", "input", 2]);
});

test("a changed input is refused by name and changes nothing, until --restart", async () => {
  const job = regionJob(reference.work);
  const changes = [
    [
      "import",
      "subjects.ndjson",
      "subjects",
      () => `${job.read("subjects.ndjson")}{"osm":"n99","wikidata":"Q150"}\n`,
    ],
    ["import", "page.sql.gz", "wikidata_pages", () => Buffer.from(job.read("page.sql.gz")).fill(7, 4, 5)],
    [
      "articles",
      "dewiki.json.tar.gz",
      "wikipedia.de",
      () => Buffer.from(job.read("dewiki.json.tar.gz")).fill(7, 4, 5),
    ],
    ["articles", "selected.json", "selected", () => '["Q101"]'],
  ];
  for (const [step, name, role, change] of changes) {
    const original = existsSync(job.path(name)) ? job.read(name) : undefined;
    job.write(name, change());
    await job.fails(step, 2, new RegExp(`input "${role}" has changed.*--restart`));
    if (original) job.write(name, original);
    else rmSync(job.path(name));
    await job.run(step);
  }
  await job.run("shards");
  assert.deepEqual(shardsOf(job), shardsOf(reference));

  job.write("subjects.ndjson", '{"osm":"n99","wikidata":"Q150"}\n');
  assert.equal((await job.run("import", ["--restart"])).items, 1);
  await job.run("shards");
  const { facts, shards, failures } = await job.output();
  assert.deepEqual(
    [Object.keys(shards), failures, facts["entity Q101"]],
    [["common.tar.zst"], {}, undefined],
  );
  assert.deepEqual(Object.keys(shardsOf(job)), ["common.tar.zst", "index.json"]);
});

test("articles --restart gives the same shards again", async () => {
  const job = regionJob(reference.work);
  await job.run("articles", ["--restart"]);
  assert.equal((await runAll(job)).status, 0);
  assert.deepEqual(shardsOf(job), shardsOf(reference));
});

test("a work directory that was moved between steps, to a path with spaces and accents, goes on", async () => {
  const job = regionJob();
  for (const step of ["subjects", "import"]) await job.run(step);
  const moved = new Job({ work: join(scratch(), "Übung, n° 1") });
  renameSync(job.work, moved.work);
  assert.doesNotMatch((await runAll(moved, ["--verbose"])).stderr, /osmium|reading Wikidata/);
  assert.deepEqual(shardsOf(moved), shardsOf(reference));
});

test("typed files read the same with a BOM, CRLF, blank lines and odd paths; an unknown key is one warning", async () => {
  const job = regionJob();
  const asSaved = (text) => `\ufeff\r\n${text.replaceAll("\n", "\r\n\r\n")}`;
  const inputs = { ...JSON.parse(job.read("inputs.json")), wikidata: "mes données/wiki data", remark: {} };
  job.write(inputs.wikidata, job.read("wikidata.json.bz2"));
  const identities = Object.values((await reference.output()).facts).flatMap(
    (fact) => (fact.kind === "link" && fact.identity) || [],
  );
  writeFileSync(job.path("inputs.json"), asSaved(JSON.stringify(inputs, null, 1)));
  job.write("selected.json", asSaved(JSON.stringify(identities, null, 1)));
  job.write("requests.json", asSaved(job.read("requests.json").toString()));
  job.write("subjects.ndjson", asSaved(reference.read("subjects.ndjson").toString()));
  const { stderr } = await runAll(job);
  assert.equal(stderr.match(/warning: .*"remark" is unknown/g).length, 1);
  assert.match(stderr, /skipping subjects: .* is used unchanged/);
  // Its index names no extract among the sources, since it read none.
  const listed = (each) => JSON.parse(each.read("out/index.json")).shards;
  assert.deepEqual(listed(job), listed(reference));
});
