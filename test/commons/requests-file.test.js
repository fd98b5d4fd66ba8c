import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { openRequests } from "../../dist/steps/commons/requests-file.js";
import { RequestsParser } from "../../dist/steps/commons/requests-parser.js";
import { scratch } from "../support/wiki.js";
import { photo, setUp } from "./support.js";

const requestsOf = (job) =>
  job
    .rows("SELECT * FROM requests ORDER BY 1, 2, 3")
    .map(({ identity, kind, key }) => `${identity} ${kind} ${key}`);

test("a file as people type and save it reads like a clean one", async (t) => {
  const { job } = await setUp(t, [photo("Île 1.png")]);
  const folder = join(scratch(), "mes données");
  mkdirSync(folder);
  const files = ["File:Île_1.png", " file: I\u0302le  1.png\u200e", "Image:Île 1.png", "Île 1.png"];
  const typed = JSON.stringify(
    { " q1": { files, categories: ["Category:Old_tests", "Old tests"] }, Q2: {} },
    null,
    2,
  );
  writeFileSync(join(folder, "à faire.json"), `\ufeff\r\n${typed.replaceAll("\n", "\r\n\r\n")}\r\n`);
  const result = await job.run(["--requests", join(folder, "à faire.json")]);
  assert.deepEqual(requestsOf(job), [
    "Q1 category Category:Old tests",
    "Q1 commons File:Île 1.png",
    "Q1 file File:Île 1.png",
  ]);
  assert.deepEqual([result.photos, result.failures], [1, 0]);
});

test("a mistake is named with its file and key, before anything is asked or written", async (t) => {
  const { commons, job } = await setUp(t, []);
  const mistakes = [
    ['{\n"Q1": {"files": ["A.png"],}}', /requests\.json, line 2: not JSON/],
    ['["Q1"]', /requests\.json: .*It should look like \{"Q1"/],
    ['{"Q1": {"files": "A.png"}}', /requests\.json, key "Q1\.files": .*expected array/],
    ['{"Q1": {"commons": ["A.png", 7]}}', /requests\.json, key "Q1\.commons\.1": .*expected string/],
    ['{"Q1": {"file": ["A.png"]}}', /requests\.json, key "Q1": .*"file"/],
  ];
  for (const [text, message] of mistakes) {
    writeFileSync(join(job.work, "requests.json"), text);
    await job.fails(2, message);
  }
  await job.fails(2, /absent\.json does not exist/, ["--requests", join(job.work, "absent.json")]);
  await job.fails(2, /Nothing is requested.*--main-photos/, ["--work", scratch()]);
  assert.deepEqual([commons.log, existsSync(join(job.work, "catalog.sqlite"))], [[], false]);
});

test("requests accumulate, only new ones are asked, and --restart forgets the earlier ones", async (t) => {
  const { job, seen } = await setUp(t, [photo("A.png"), photo("B.png")]);
  await job.request({ Q1: { commons: ["A.png", "Mis|typed"] } }).run();
  await job.request({ "wiki-de-5": { commons: ["A.png", "B.png"] } }).run();
  const later = ["wiki-de-5 commons File:A.png", "wiki-de-5 commons File:B.png"];
  assert.deepEqual(requestsOf(job), ["Q1 commons File:A.png", "Q1 commons File:Mis|typed", ...later]);
  assert.deepEqual(
    seen("describe").map(({ params }) => params.titles),
    ["File:A.png", "File:B.png"],
  );
  const result = await job.run(["--restart"]);
  assert.deepEqual([requestsOf(job), result.requests, result.failures], [later, 0, 0]);
});

function fileOf(content) {
  const work = scratch();
  writeFileSync(join(work, "requests.json"), content);
  return openRequests({ work });
}

async function readAll(file, batchSize) {
  const requests = [];
  for await (const batch of file.read(batchSize)) requests.push(...batch);
  return requests;
}

test("the check counts requests and warns of a key that is no identity", async () => {
  assert.equal(openRequests({ work: scratch() }), undefined);
  const warnings = [];
  const requests = {
    Q1: { categories: ["C"], commons: ["A", "B"], files: ["D"] },
    Berlin: { files: ["File:D"] },
    Bonn: {},
  };
  const counts = await fileOf(JSON.stringify(requests)).check((text) => warnings.push(text));
  assert.deepEqual(counts, { categories: 1, descriptions: 4, files: 2 });
  assert.match(warnings.join(), /key "Berlin" and 1 other: not an identity/);
});

test("a fault of syntax or encoding is named with its line", async () => {
  const good = '{\n"Q1": {"files": ["Île.png"]}}';
  const faults = [
    ["", /line 1: not JSON.*ends too early/],
    [good.slice(0, -1), /line 2: not JSON.*ends too early/],
    [good.slice(0, -6), /line 2: not JSON.*ends too early/],
    [`${good}\n${good}`, /line 3: not JSON.*unexpected "\{"/],
    [good.replace('"]', '",]'), /line 2: not JSON.*unexpected "\]"/],
    [good.replace('"Q1"', "“Q1”"), /line 2: not JSON.*curly/],
    [Buffer.from(good, "latin1"), /line 2: not JSON in UTF-8\. Save the file as UTF-8/],
    [Buffer.from(`\ufeff${good}`, "utf16le"), /line 1: not JSON in UTF-8\. Save the file as UTF-8/],
    [good.replace("Île", "x".repeat(2 ** 21)), /key "Q1\.files": a name or a run of white space is longer/],
    [`${'{"Q1":'.repeat(1e5)}`, /key "Q1": unknown key "Q1"/],
  ];
  for (const [content, message] of faults) await assert.rejects(fileOf(content).check(assert.fail), message);
});

test("a long file is read in batches, and a key that stands twice loses nothing", async () => {
  const names = Array.from({ length: 30_000 }, (_, n) => `東京 ${n}.png`);
  const file = fileOf(`{"Q1": ${JSON.stringify({ commons: names })}, "Q1": {"commons": ["B.png"]}}`);
  for await (const batch of file.read(1000)) assert.ok(batch.length < names.length / 2);
  assert.deepEqual(
    (await readAll(file, 1000)).map(({ key }) => key).sort(),
    [...names, "B.png"].map((name) => `File:${name}`).sort(),
  );
});

test("the parser takes what JSON.parse takes, with any one character cut and in any chunks", () => {
  const name = fc.string({ unit: "binary", maxLength: 4 });
  const subject = fc.record({ files: fc.array(name, { maxLength: 3 }) }, { requiredKeys: [] });
  const file = fc.dictionary(fc.constantFrom("Qa", "Rb"), subject);
  const property = fc.property(file, fc.nat(90), fc.integer({ min: 1, max: 9 }), (requests, cut, size) => {
    const bytes = Buffer.from([...JSON.stringify(requests, null, 1)].toSpliced(cut, 1).join(""));
    const attempt = (read) => {
      try {
        return read();
      } catch {
        return "refused";
      }
    };
    const streamed = () => {
      const names = [];
      const parser = new RequestsParser("f", { onIdentity() {}, onName: (_, one) => names.push(one) });
      for (let at = 0; at < bytes.length; at += size) parser.write(bytes.subarray(at, at + size));
      parser.end();
      return names;
    };
    const whole = () =>
      Object.values(JSON.parse(bytes)).flatMap(({ files = [], ...others }) => {
        assert.deepEqual(others, {});
        return files;
      });
    assert.deepEqual(attempt(streamed), attempt(whole));
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
});

test("requests may come through a pipe", async () => {
  const requests = join(scratch(), "pipe");
  execFileSync("mkfifo", [requests]);
  const file = openRequests({ work: "", requests });
  await Promise.all([writeFile(requests, '{"Q1": {"categories": ["A"]}}'), file.check(assert.fail)]);
  assert.deepEqual(await readAll(file), [{ identity: "Q1", kind: "category", key: "Category:A" }]);
});
