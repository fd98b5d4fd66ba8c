import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync } from "node:fs";
import { test } from "node:test";
import { importWikidata } from "../../dist/index.js";
import { startCommons } from "../../fixtures/commons-server.js";
import {
  article,
  articleLine,
  gzip,
  item,
  pageDump,
  snapshot,
  tar,
  wikidataDump,
  wikidataGzip,
} from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { digestsOf, Job, sha256 } from "../support/job.js";
import { copyOf, newRegion, ON_LOOPBACK } from "../support/region.js";
import { scratch } from "../support/wiki.js";

const region = newRegion();
rmSync(region.path("requests.json"));
await region.run("run");
const finished = () => new Job({ work: copyOf(region.work) });
const said = async (job, step, flags = []) => {
  const { status, stderr } = await job.call(step, ["--verbose", ...flags]);
  assert.equal(status, 0, stderr);
  return stderr;
};
const NEWER_EXTRACT = execFileSync("osmium", ["cat", "-F", "opl", "-f", "pbf"], {
  input: "n1 Twikidata=Q150 x8 y46\n",
});

test("newer subjects are named by import, shards and status, and their restart keeps the index", async () => {
  const job = finished();
  job.write("region.osm.pbf", NEWER_EXTRACT);
  const dry = await job.fails("run", 2, /"subjects" has changed.*--restart/, ["--dry-run", "--json"]);
  assert.deepEqual(
    dry.result.steps.slice(0, 2).map(({ state }) => state),
    ["to_do", "changed"],
  );
  await job.fails("run", 2, /"subjects" has changed.*--restart/);
  assert.deepEqual(job.read("subjects.ndjson"), region.read("subjects.ndjson"));

  await job.run("subjects");
  const { stderr } = await job.fails("import", 2, /"subjects" has changed.*Add --restart/);
  assert.doesNotMatch(stderr, /Restore the earlier file/);
  assert.match(await said(job, "shards"), /warning: .* has changed since it was imported/);
  const { steps, next } = await job.run("status");
  assert.deepEqual([steps[1].state, next.command], ["stale", `wiki import --restart --work ${job.work}`]);
  assert.doesNotMatch(await said(job, "import", ["--restart"]), /reading (Wikidata|the \w+ table)/);
  assert.equal((await job.finish()).facts["entity Q150"].status, "present");
});

test("a restart that is refused drops nothing", async () => {
  const job = finished();
  const state = () => [job.rows("SELECT * FROM steps"), job.rows("SELECT sha256 FROM facts")];
  const before = state();
  for (const step of ["import", "run"]) {
    const { result } = await job.fails(step, 75, /reserve/, ["--restart", "--reserve", "900000GB", "--json"]);
    assert.equal(result.reason, "disk");
  }
  await job.fails("import", 2, /there is a file where/, [
    "--restart",
    "--cache",
    job.path("inputs.json/cache"),
  ]);
  await job.fails("run", 2, /there is a file where/, ["--restart", "--out", job.path("inputs.json")]);
  assert.deepEqual(state(), before);
});

test("main photos do not depend on the order of calls, and asking again rewrites no shard", async (t) => {
  const commons = await startCommons({ files: photos });
  t.after(() => commons.close());
  const flags = ["--main-photos", "--api", commons.api];
  const env = ON_LOOPBACK;
  const lead = (language, image) => [article({ language, title: "A", pageid: 1, qid: "Q1", image })];
  const newJob = () =>
    new Job({
      tags: ["Q1"],
      items: [item({ id: "Q1", sitelinks: { enwiki: "A", dewiki: "A" } })],
      wikipedia: { en: lead("en", photos[0].title), de: lead("de", "No such file|.png") },
    });
  const [atOnce, inTurn] = [newJob(), newJob()];
  await atOnce.run("run", flags, { env });
  const { wikipedia } = inTurn.inputs;
  inTurn.setInputs({ wikipedia: { de: wikipedia.de } });
  await inTurn.run("run", flags, { env });
  inTurn.setInputs({ wikipedia });
  await inTurn.run("run", flags, { env });
  assert.deepEqual(digestsOf(inTurn.path("out")), digestsOf(atOnce.path("out")));

  const written = () =>
    Object.keys(digestsOf(atOnce.path("out"))).map((name) => statSync(atOnce.path(`out/${name}`)).ino);
  const before = written();
  await atOnce.run("run", flags, { env });
  assert.deepEqual(written(), before);
});

test("a damaged index is never published, and a side file of no known format is made again", async () => {
  const job = finished();
  const index = Buffer.from(job.read("wikidata.index"));
  index[index.length - 30] ^= 1;
  job.write("wikidata.index", index);
  const cache = scratch();
  assert.match(await said(job, "import", ["--cache", cache]), /warning: .*wikidata.index is damaged/);
  assert.deepEqual(
    readdirSync(cache).filter((name) => name.startsWith("wikidata-index")),
    [],
  );

  await job.run("articles", ["--restart"]);
  for (const name of ["wikidata.index", "wikidata.redirects", "snapshots/wikipedia.de.names"]) {
    job.write(name, Buffer.from(job.read(name).toString("latin1").replace(/ \d\n/, " 0\n"), "latin1"));
  }
  const stderr = await said(job, "run", ["--restart"]);
  assert.equal(stderr.match(/is damaged/g).length, 3);
  assert.deepEqual(digestsOf(job.path("out")), digestsOf(region.path("out")));
});

const FILLER = Array.from({ length: 300 }, (_, at) =>
  item({ id: `Q${100 + at}`, labels: { en: "x".repeat(3000) } }),
);
const FINE = { WIKI_SEGMENT_BYTES: "20000", WIKI_COMMIT_MS: "0" };

test("what was read from a damaged file goes with it, also when its digest is trusted", async () => {
  const good = gzip(wikidataDump([...FILLER.slice(0, 150), item({ id: "Q1" }), ...FILLER.slice(150)]), {
    level: 0,
  });
  const job = new Job({
    tags: ["Q1"],
    wikidata: Buffer.from(good.toString("latin1").replace('"id":"Q1"', '"id":"Q2"'), "latin1"),
  });
  job.setInputs({ wikidata: { path: "wikidata.dump", sha256: sha256(good) } });
  await job.fails("import", 2, /is damaged/, [], { env: FINE });
  job.write("wikidata.dump", good);
  assert.equal((await job.finish([], { env: FINE })).facts["entity Q1"].status, "present");
});

test("nothing stays of a file that took an input's place in mid-scan", async () => {
  const dumpWith = (label) => {
    const last = item({ id: "Q1", labels: { en: label }, revision: label === "first" ? 1 : 2 });
    return gzip(wikidataDump([...FILLER, last]), { level: 0 });
  };
  const job = new Job({ tags: ["Q1"], wikidata: dumpWith("first") });
  const others = [dumpWith("other")];
  const onProgress = ({ stage }) => {
    if (stage === "reading Wikidata" && others.length > 0) job.write("wikidata.dump", others.pop());
  };
  await assert.rejects(
    importWikidata({ work: job.work, reserve: 0, onProgress }),
    /changed while it was being read/,
  );
  job.write("wikidata.dump", dumpWith("first"));
  assert.equal((await job.finish()).facts["entity Q1"].entity.labels.en.value, "first");
});

test("an input that is only touched in mid-scan is read to its end", async () => {
  const dump = wikidataGzip([item({ id: "Q1" })]);
  const job = new Job({ tags: ["Q1"], wikidata: dump });
  let touches = 0;
  const onProgress = ({ stage }) =>
    stage === "reading Wikidata" && touches++ === 0 && job.write("wikidata.dump", dump);
  assert.equal((await importWikidata({ work: job.work, reserve: 0, onProgress })).links.present, 1);
  assert.ok(touches > 1);
});

test("an item that the page table has and a newer JSON dump lacks is a failure row with both dates", async () => {
  const outputFor = (modified) => {
    const job = new Job({ tags: ["Q2", "Q3"], items: [{ ...item({ id: "Q1" }), modified }] });
    job.write(
      "page.dump",
      gzip(
        pageDump([
          { id: 1, title: "Q1" },
          { id: 2, title: "Q2" },
        ]),
      ),
    );
    return job.finish().then((output) => ({ ...output, rows: job.rows("SELECT detail FROM failures") }));
  };
  const merged = await outputFor("2026-10-05T08:00:00Z");
  assert.deepEqual(merged.failures, { "entity Q2": "dumps_disagree", "link wikidata:Q2": "dumps_disagree" });
  assert.match(merged.rows[0].detail, /2026-09-01.*2026-10-05/);
  assert.equal(merged.facts["entity Q3"].status, "missing");
});

test("a gap among the chunks is named, and a title that was not found is then no missing article", async () => {
  const chunk = (number) =>
    gzip(
      tar({
        [`chunk_${number}.ndjson`]: `${articleLine(article({ title: `T${number}`, pageid: number + 1 }))}\n`,
      }),
    );
  const jobWith = (numbers) => {
    const job = new Job({ tags: ["Q1"], items: [item({ id: "Q1", sitelinks: { enwiki: "Elsewhere" } })] });
    job.setInputs({ wikipedia: { en: numbers.map((number) => job.write(`en${number}`, chunk(number))) } });
    return job;
  };
  const gappy = jobWith([3, 0, 1]);
  assert.match(await said(gappy, "run"), /warning: .*gap: they lack chunk_2\./);
  assert.deepEqual(gappy.failures(), { "article en:Elsewhere": "absence_unproven" });
  assert.equal((await jobWith([2, 0, 1]).finish()).facts["article en:Elsewhere"].status, "missing");
});

test("a Structured Contents snapshot is refused, naming the right product", async () => {
  const record = {
    name: "A",
    identifier: 1,
    in_language: { identifier: "en" },
    sections: [{ name: "Abstract" }],
  };
  const job = new Job({ tags: ["Q1"], wikipedia: { en: snapshot([record]) } });
  await job.fails("run", 2, /Structured Contents.*Give an Enterprise HTML snapshot/);
});

/** Stops an import, in this process, as it reaches a stage. */
async function importUntil(job, stage, options = {}) {
  const stop = new AbortController();
  const onProgress = (event) =>
    (event.stage ?? event.text).startsWith(stage) && stop.abort(new Error("stopped"));
  await assert.rejects(
    importWikidata({ work: job.work, reserve: 0, signal: stop.signal, onProgress, ...options }),
    /stopped/,
  );
}

test("an import that goes on without its dump is refused, and calls nothing missing", async () => {
  const items = [item({ id: "Q9" }), item({ id: "Q1", claims: { P31: ["Q9"] } }), item({ id: "Q2" })];
  const cache = scratch();
  await new Job({ tags: [], items }).run("import", ["--cache", cache]);
  const job = new Job({ tags: ["Q1", "Q2"], items });
  const dump = job.read("wikidata.dump");
  await importUntil(job, "took the index", { cache });
  rmSync(job.path("wikidata.dump"));
  await job.fails("import", 2, /still needs the "wikidata" dump/, ["--cache", cache]);
  job.write("wikidata.dump", dump);
  const { facts, failures } = await job.finish();
  assert.deepEqual(
    [facts["entity Q2"].status, facts["entity Q9"].status, failures],
    ["present", "present", {}],
  );
});

test("an import that starts over after a damaged dump keeps its languages", async () => {
  const good = wikidataGzip([...FILLER, item({ id: "Q1", labels: { it: "Uno" } })]);
  const job = new Job({ tags: ["Q1"], wikidata: good.subarray(0, -30) });
  await job.fails("import", 2, /cut short/, ["--languages", "it"], { env: FINE });
  job.write("wikidata.dump", good);
  assert.equal((await job.finish(["--languages", "it"])).facts["entity Q1"].entity.labels.it.value, "Uno");
});

test("an absent extract, or a mistake in the subjects, is refused on a finished job too", async () => {
  const job = finished();
  await job.fails("subjects", 2, /typo.pbf does not exist/, ["--osm", job.path("typo.pbf")]);
  job.write("subjects.ndjson", `${job.read("subjects.ndjson")}{"osm":"x"}\n`);
  await job.fails("import", 2, /subjects.ndjson, line 24/, ["--restart"]);
  assert.deepEqual(job.rows("SELECT sha256 FROM facts"), region.rows("SELECT sha256 FROM facts"));
  rmSync(job.path("subjects.ndjson"));
  assert.equal((await job.run("status")).next.command, `wiki subjects --work ${job.work}`);
});

test("several extracts come from a repeated flag, a list or an object of areas", async () => {
  const job = new Job();
  const extract = (name, opl) =>
    job.write(name, execFileSync("osmium", ["cat", "-F", "opl", "-f", "pbf"], { input: opl }));
  const west = extract("west", "n1 v1 Twikidata=Q1 x8 y46\nn2 v1 Twikidata=Q2 x8 y46\n");
  const east = extract("east", "n2 v2 Twikidata=Q20 x9 y46\nn3 v1 Twikidata=Q3 x9 y46\n");
  const tags = async (flags) => {
    await job.run("subjects", ["--restart", ...flags]);
    return job
      .read("subjects.ndjson")
      .toString()
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).wikidata);
  };
  assert.deepEqual(await tags(["--osm", job.path(west), "--osm", job.path(east)]), ["Q1", "Q20", "Q3"]);
  for (const osm of [[west, { path: east }], { west, east }]) {
    job.setInputs({ osm });
    assert.deepEqual(await tags([]), ["Q1", "Q20", "Q3"]);
  }
});
