import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as wiki from "../../dist/index.js";
import { readStatus } from "../../dist/inspect/status.js";
import { withDueRestart } from "../../dist/steps/continuing.js";
import { estimateRun } from "../../dist/steps/run.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { article, item, snapshot, wikidataGzip } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { photos } from "../../fixtures/region/photos.js";
import { digestsOf, Job } from "../support/job.js";
import { ON_LOOPBACK } from "../support/region.js";
import { scratch } from "../support/wiki.js";

// The sequences run in this process, as each has many calls. The commands use the same functions.
// Each takes several seconds, so set WIKI_SEQUENCES to try more after a change to the planning code.
const SEQUENCES = Number(process.env.WIKI_SEQUENCES ?? 2);
const MOVES = 11;
Object.assign(process.env, ON_LOOPBACK);
let isDown = false;
const commons = await startCommons({
  files: photos,
  intercept: () => (isDown ? { status: 503 } : undefined),
});
/** Another MediaWiki, which lacks the first two photos. */
const smaller = await startCommons({ files: photos.slice(2) });
after(() => Promise.all([commons.close(), smaller.close()]));

const sharedCache = scratch();
const image = (index) => photos[index].title;
const pbf = (opl, generator) =>
  execFileSync("osmium", ["cat", "-F", "opl", "-f", "pbf", `--generator=${generator}`], { input: opl });
const NODES = "n1 Twikidata=Q1 x8 y46\nn2 Twikipedia=de:Alt x9 y47\nn3 Twikipedia=it:Senza x8 y46\n";
const entities = (label) => [
  item({
    id: "Q1",
    labels: { en: label, it: "Uno" },
    sitelinks: { enwiki: "One", dewiki: "Eins", itwiki: "Uno" },
  }),
  item({ id: "Q2", labels: { en: "Two" }, claims: { P31: ["Q9"] }, sitelinks: { dewiki: "Zwei" } }),
  item({ id: "Q3", claims: { P18: [image(0)], P31: ["Q9"] } }),
  item({ id: "Q9", labels: { en: "Class" } }),
];
const pages = (language, ...descriptions) =>
  snapshot(descriptions.map((page) => article({ language, ...page })));
const english = (revision) => pages("en", { title: "One", pageid: 1, qid: "Q1", revision, image: image(1) });

/** Each file's versions. The third extract has other bytes and the same subjects. */
const VERSIONS = {
  extract: [pbf(NODES, "a"), pbf(`${NODES}n4 Twikidata=Q3 x20 y46\n`, "a"), pbf(NODES, "b")],
  "wikidata.dump": [wikidataGzip(entities("One")), wikidataGzip(entities("First"))],
  "en.dump": [english(10), english(11)],
};
const ADDED_SNAPSHOTS = {
  de: pages(
    "de",
    { title: "Eins", pageid: 1, qid: "Q1", image: image(2) },
    { title: "Zwei", pageid: 2, qid: "Q2", redirects: ["Alt"], image: image(3) },
  ),
  it: pages("it", { title: "Uno", pageid: 1, qid: "Q1" }, { title: "Senza", pageid: 2 }),
};

/** The values that each setting may take. Undefined removes it. */
const SETTINGS = {
  bbox: [[7, 45, 8.5, 47], [7, 45, 21, 48], undefined],
  main_photos: [true, false, undefined],
  text: [true, false, undefined],
  languages: [["it"], ["ja", "it"], ["de", "ja"], undefined],
  api: [commons.api, smaller.api],
  requests: ["other.json", undefined],
  top: [1, 2, undefined],
  area: [[7, 45, 8.5, 47], [7, 45, 21, 48], undefined],
  export: [["a.geojsonl"], ["a.geojsonl", "b.geojsonl"], [], undefined],
};

const CALLS = {
  subjects: wiki.extractSubjects,
  import: wiki.importWikidata,
  articles: wiki.importArticles,
  commons: wiki.fetchCommons,
  shards: wiki.writeShards,
  run: wiki.run,
  async update({ restart, ...options }) {
    const [{ code, error }] = (await wiki.update({ ...options, maxAge: restart ? 0 : 1 })).jobs;
    if (code) throw new wiki.WikiError(code, error);
  },
};

function newJob() {
  const job = new Job({ tags: [], langlinks: { it: [] } });
  rmSync(job.path("subjects.ndjson"));
  for (const [name, [first]] of Object.entries(VERSIONS)) job.write(name, first);
  job.setInputs({ osm: "extract", wikipedia: { en: "en.dump" } });
  job.write("requests.json", "{}");
  job.write("other.json", JSON.stringify({ Q1: { files: [image(5)] } }));
  job.write("job.json", JSON.stringify({ api: commons.api, main_photos: true }));
  return job;
}

const optionsFor = ({ work }) => ({ work, reserve: 0, threads: 1 });
const refusalOf = (work) =>
  work.then(
    () => undefined,
    (error) =>
      error.code === "input" || (isDown && error.code === "try-later") ? error.message : assert.fail(error),
  );
const lastWorked = (job) =>
  statSync(job.path("catalog.sqlite"), { throwIfNoEntry: false })
    ? Object.fromEntries(job.rows("SELECT * FROM steps").map((row) => [row.name, row.updated_at]))
    : {};
const withoutScratch = (digests) =>
  Object.entries(digests).filter(([name]) => !/^lock|-(shm|wal)$/.test(name));

function moves(job, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const change = () => {
    const name = pick(Object.keys(VERSIONS));
    job.write(name, pick(VERSIONS[name]));
    return `write ${name}`;
  };
  const addLanguage = () => {
    const language = pick(Object.keys(ADDED_SNAPSHOTS));
    const file = job.write(`${language}.dump`, ADDED_SNAPSHOTS[language]);
    job.setInputs({ wikipedia: { ...job.inputs.wikipedia, [language]: file } });
    return `add ${language}`;
  };
  const request = () => {
    const requests = {
      ...JSON.parse(job.read("requests.json")),
      [pick(["Q1", "Q2"])]: { files: [image(4)] },
    };
    return `request in ${job.write("requests.json", JSON.stringify(requests))}`;
  };
  const removeOutput = () => {
    const name = pick(["out/common.tar.zst", "out/index.json", "wikidata.index"]);
    rmSync(job.path(name), { force: true });
    return `remove ${name}`;
  };
  /** The producer holds one dump at a time, so a call may find one gone that is back for the next. */
  const callWithoutDump = async () => {
    const name = pick(["wikidata.dump", "en.dump"]);
    renameSync(job.path(name), job.path("away"));
    const ending = await call().finally(() => renameSync(job.path("away"), job.path(name)));
    return `without ${name}, ${ending}`;
  };
  const someSetting = () => {
    const key = pick(Object.keys(SETTINGS));
    return [key, pick(SETTINGS[key])];
  };
  const edit = () => {
    const [key, value] = someSetting();
    const text = JSON.stringify({ ...settingsOf(job), [key]: value }, null, 1);
    job.write("job.json", pick([text, `\ufeff${text.replaceAll("\n", "\r\n")}`]));
    return `edit ${key} to ${value}`;
  };
  /** A setting that a finished run has applied is edited or removed. */
  const editTwice = async () => {
    const [key, value] = someSetting();
    const story = [];
    for (const each of [value, pick(SETTINGS[key].filter((other) => other !== value))]) {
      job.write("job.json", JSON.stringify({ ...settingsOf(job), [key]: each }));
      story.push(`edit ${key} to ${each}, run: ${(await checkPlans(job)) ?? "done"}`);
    }
    if (story[1].endsWith(": done"))
      assert.deepEqual(outputOf(job), await freshOutput(job), story.join("; "));
    return story.join("; ");
  };
  /** A call that a signal or an outage may end early. */
  const attempt = async (name, options) => {
    const stopAt =
      random() < 0.4 ? 1 + Math.floor(random() * (["run", "update"].includes(name) ? 24 : 6)) : 0;
    const stop = new AbortController();
    let events = 0;
    const onProgress = () => ++events === stopAt && stop.abort(new wiki.WikiError("input", "stopped"));
    isDown = random() < 0.25;
    const refusal = await refusalOf(
      CALLS[name]({ ...optionsFor(job), ...options, signal: stop.signal, onProgress }),
    );
    const story = `${name} ${JSON.stringify(options)}${isDown ? " in an outage" : ""}: ${refusal ?? "done"}`;
    isDown = false;
    return story;
  };
  const call = () => {
    const name = pick([...Object.keys(CALLS), "run"]);
    return attempt(name, { restart: random() < 0.25, cache: random() < 0.3 ? sharedCache : undefined });
  };
  /** However the first try ends, the same command then gives what its settings ask for, or changes none. */
  const repeatedRun = async () => {
    const [key, value] = someSetting();
    const name = key === "main_photos" ? "mainPhotos" : key;
    const located = (file) => (/\.\w*json/.test(file) ? job.path(file) : file);
    const given = Array.isArray(value) ? value.map(located) : located(value);
    const options = {
      restart: random() < 0.3,
      ...(value === undefined ? { unset: [key] } : { [name]: given }),
    };
    const before = settingsOf(job);
    const story = await attempt("run", options);
    const tried = settingsOf(job);
    const refusal = await refusalOf(wiki.run({ ...optionsFor(job), ...options }));
    // The flag adds languages to the saved ones.
    const adds = key === "languages" && value && !options.restart;
    const saved = adds ? [...new Set([...value, ...(before.languages ?? [])])] : value;
    const wanted = JSON.parse(JSON.stringify({ ...before, [key]: saved }));
    assert.deepEqual(settingsOf(job), refusal ? tried : wanted, story);
    if (!refusal) assert.deepEqual(outputOf(job), await freshOutput(job), story);
    return `${story}; again: ${refusal ?? "done"}`;
  };
  /** However an update ends, the same command or `run` then gives what a fresh job gives. */
  const repeatedUpdate = async () => {
    const restart = random() < 0.6;
    const story = await attempt("update", { restart });
    const next = pick(["update", "run"]);
    // An input that has changed since the update began is refused by `run`, and taken by `update`.
    const refusal = await refusalOf(CALLS[next](optionsFor(job)));
    if (refusal) {
      assert.match(`${next}: ${refusal}`, /^run: .*--restart/s);
      await CALLS.update(optionsFor(job));
    }
    assert.deepEqual(outputOf(job), await freshOutput(job), story);
    return `${story}; then ${next}`;
  };
  const all = [change, addLanguage, request, removeOutput, edit, repeatedRun, repeatedRun, callWithoutDump];
  return () => pick([...all, editTwice, editTwice, repeatedUpdate, repeatedUpdate, call, call, call, call])();
}

const settingsOf = (job) => JSON.parse(new TextDecoder().decode(job.read("job.json")));
const outputOf = (job) => ({
  shards: digestsOf(job.path("out")),
  exports: settingsOf(job).export?.map((file) => String(job.read(file))),
});

/** Holds the dry run and the status against the run that follows them. Returns its refusal. */
async function checkPlans(job) {
  const before = { steps: lastWorked(job), files: withoutScratch(digestsOf(job.work)) };
  const options = await withDueRestart("run", optionsFor(job));
  const { estimate, approve } = await estimateRun(options);
  const status = await readStatus(job.work);
  const foretold = await refusalOf(Promise.resolve().then(approve));
  assert.deepEqual(withoutScratch(digestsOf(job.work)), before.files, "a dry run changes nothing");

  const refusal = await refusalOf(wiki.run(optionsFor(job)));
  assert.equal(refusal, foretold);
  if (refusal)
    assert.deepEqual(withoutScratch(digestsOf(job.work)), before.files, "a refusal changes nothing");
  const now = lastWorked(job);
  for (const { step, state } of refusal ? [] : estimate.steps) {
    const parts = estimate.steps.filter((other) => other.step === step);
    if (parts.some((part) => part.tentative)) continue;
    const hadWork = parts.some((part) => part.state === "to_do");
    assert.equal(now[step] !== before.steps[step], hadWork, `${step} was ${state}`);
  }

  if (options.restart) {
    assert.match(status.next.command, /^wiki update/);
    return refusal;
  }
  // Only osmium can tell whether another extract has the same subjects, and status does not wait for it.
  if (/may now give different subjects/.test(status.steps[1].reason)) return refusal;
  const changed = estimate.steps.findIndex(({ state }) => state === "changed");
  const upToRefusal = (steps) => steps.slice(0, changed < 0 ? 5 : changed + 1);
  assert.deepEqual(
    upToRefusal(status.steps).map(({ step, plan }) => `${step} ${plan}`),
    upToRefusal(estimate.steps).map(({ step, state }) => `${step} ${state}`),
  );
  return refusal;
}

async function freshOutput(job) {
  const fresh = new Job();
  const inputs = readdirSync(job.work).filter((name) =>
    /^(extract|.*\.dump|(inputs|requests|other|job)\.json)$/.test(name),
  );
  for (const name of inputs) fresh.write(name, readFileSync(join(job.work, name)));
  await wiki.run(optionsFor(fresh));
  return outputOf(fresh);
}

for (let seed = 1; seed <= SEQUENCES; seed++) {
  test(`after any calls, settings, changes, updates, outages and stops, the plans foretell run, which ends as a fresh job (seed ${seed})`, async (t) => {
    const random = seededRandom(seed);
    const job = newJob();
    const move = moves(job, random);
    const story = [];
    try {
      for (let moved = 0; moved < MOVES; moved++) {
        story.push(await move());
        if (random() < 0.3) story.push(`checked run: ${(await checkPlans(job)) ?? "done"}`);
      }
      if (await checkPlans(job)) await wiki.run({ ...optionsFor(job), restart: true });
      assert.deepEqual(outputOf(job), await freshOutput(job));
      const { estimate } = await estimateRun(optionsFor(job));
      assert.deepEqual(new Set(estimate.steps.map(({ state }) => state)), new Set(["finished"]));
    } catch (error) {
      t.diagnostic(story.join("\n"));
      throw error;
    }
  });
}
