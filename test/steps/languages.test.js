import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { article, item } from "../../fixtures/formats.js";
import { digestsOf, Job } from "../support/job.js";
import { copyOf } from "../support/region.js";
import { scratch } from "../support/wiki.js";

const page = (language, title, pageid, more) => article({ language, title, pageid, ...more });

/** Q5 and Q7 have no edge and no coordinate, so the index does not spill them. */
function newJob() {
  return new Job({
    tags: [
      "Q1",
      "Q8",
      { wikipedia: "it:Duomo vecchio" },
      { wikipedia: "ja:無名" },
      { wikipedia: "no:Kirke" },
    ],
    redirects: { Q8: "Q5" },
    items: [
      item({ id: "Q5", labels: { mul: "Five", ja: "五" }, sitelinks: { jawiki: "五" } }),
      item({ id: "Q7", labels: { en: "church", it: "chiesa" } }),
      item({
        id: "Q1",
        labels: { en: "Milan Cathedral", it: "Duomo di Milano", ja: "ミラノのドゥオーモ", ca: "Catedral" },
        claims: { P31: ["Q7"], P131: ["Q5"] },
        sitelinks: { enwiki: "Milan Cathedral", itwiki: "Duomo di Milano", jawiki: "ミラノのドゥオーモ" },
      }),
      item({ id: "Q2", labels: { it: "Due" }, claims: { P131: ["Q5"] }, sitelinks: { itwiki: "Due" } }),
    ],
    wikipedia: {
      en: [page("en", "Milan Cathedral", 1, { qid: "Q1" })],
      it: [
        page("it", "Duomo di Milano", 1, { qid: "Q1" }),
        page("it", "Due", 2, { qid: "Q2", redirects: ["Duomo vecchio"] }),
        page("it", "Senza nome", 3),
      ],
      ja: [page("ja", "ミラノのドゥオーモ", 1, { qid: "Q1" }), page("ja", "無名", 2)],
    },
    langlinks: { ja: [{ from: 2, language: "it", title: "Senza nome" }] },
  });
}

const fresh = newJob();
const { wikipedia } = fresh.inputs;
const { facts } = await fresh.finish();
const shardsOf = (job) => digestsOf(job.path("out"));

test("a further language has its labels, sitelinks, articles and tags, and no other does", () => {
  const { labels, sitelinks } = facts["entity Q1"].entity;
  assert.deepEqual(Object.keys(labels), ["en", "it", "ja"]);
  assert.deepEqual(labels.it, { language: "it", value: "Duomo di Milano" });
  assert.deepEqual(Object.keys(sitelinks), ["enwiki", "itwiki", "jawiki"]);
  assert.deepEqual(facts["entity Q8"].entity.labels.it, {
    language: "mul",
    value: "Five",
    "for-language": "it",
  });
  assert.equal(facts["entity Q7"].entity.labels.it.value, "chiesa");
  assert.equal(facts["article ja:ミラノのドゥオーモ"].status, "present");
  assert.equal(facts["article ja:五"].status, "missing");
  assert.equal(facts["link wikipedia:it:Duomo vecchio"].identity, "Q2");
  assert.equal(facts["link wikipedia:ja:無名"].identity, "wiki-it-3");
});

test("the bytes are the same from the cache of an English job, whatever the order of the languages", async () => {
  const cache = scratch();
  const english = newJob();
  english.setInputs({ wikipedia: { en: wikipedia.en } });
  await english.run("run", ["--cache", cache]);
  const job = newJob();
  const { stderr } = await job.call("run", ["--cache", cache, "--languages", "JA, it", "--verbose"]);
  assert.doesNotMatch(stderr, /reading Wikidata/);
  assert.deepEqual(shardsOf(job), shardsOf(fresh));
});

test("the bytes are the same with the languages added one by one, each with its own dump alone", async () => {
  const job = newJob();
  job.setInputs({ wikipedia: { en: wikipedia.en } });
  await job.run("run");
  rmSync(job.path("wikidata.dump"));
  const imports = [];
  for (const language of ["ja", "it"]) {
    job.setInputs({ wikipedia: { [language]: wikipedia[language] } });
    await job.run("articles");
    await job.run("shards");
    imports.push(job.read("imports.json").toString());
    rmSync(job.path(wikipedia[language]));
  }
  assert.deepEqual(shardsOf(job), shardsOf(fresh));
  assert.notEqual(imports[0], imports[1]);
  const way = JSON.stringify(await job.run("why", ["it:Duomo di Milano"]));
  assert.match(way, /"key":"it:Duomo di Milano","state":"present"/);
});

test("imports.json comes back with the same bytes from a call that has nothing to do, and in a copy", async () => {
  const copy = new Job({ work: copyOf(fresh.work) });
  rmSync(copy.path("imports.json"));
  await copy.run("articles");
  assert.deepEqual(copy.read("imports.json"), fresh.read("imports.json"));
});

test("a Wikipedia is known under either of its names, and an unknown code gets the near ones", async () => {
  const job = new Job({
    tags: [{ wikipedia: "no:Kirke" }],
    items: [item({ id: "Q1", labels: { nb: "Kirke" }, sitelinks: { nowiki: "Kirke" } })],
    wikipedia: { nb: [page("no", "Kirke", 1, { qid: "Q1" })] },
  });
  await job.fails("run", 2, /no Wikipedia "jp". Did you mean ja/, ["--languages", "it,jp"]);
  job.setInputs({ languages: ["no", "jp"] });
  const { stderr } = await job.call("run");
  assert.match(stderr, /warning: .*"jp" is ignored.*Did you mean ja/);
  const { facts } = await job.output();
  assert.match(facts["article nb:Kirke"].url, /^https:\/\/no\.wikipedia\.org\//);
  assert.equal(facts["entity Q1"].entity.labels.nb.value, "Kirke");
});
