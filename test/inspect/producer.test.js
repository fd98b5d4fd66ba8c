import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Job, readOutput, sha256 } from "../support/job.js";
import { finishedRegion } from "../support/region.js";
import { scratch } from "../support/wiki.js";

const region = await finishedRegion();
const { facts: shipped } = await readOutput(region.path("out"));

async function looseFacts(identities, links, ...flags) {
  const out = scratch();
  const [selected, requests] = [identities, links].map((list, at) =>
    region.path(region.write(`list${at}.json`, JSON.stringify(list))),
  );
  const result = await region.run("facts", [
    "--selected",
    selected,
    "--requests",
    requests,
    "--out",
    out,
    ...flags,
  ]);
  const files = readdirSync(out, { recursive: true }).filter((name) => name.split("/").length > 2);
  assert.equal(files.length, result.facts);
  const facts = files.map((name) => {
    const bytes = readFileSync(join(out, name));
    const fact = JSON.parse(bytes);
    assert.equal(name, `content/${fact.kind}/${sha256(bytes)}.json`);
    return [`${fact.kind} ${fact.key}`, fact];
  });
  return { facts: Object.fromEntries(facts), unknown: result.unknown };
}

test("candidates lists classes, tagged items and peaks", async () => {
  await region.run("candidates", ["--out", region.path("candidates")]);
  const lines = region.read("candidates").toString().trimEnd().split("\n").map(JSON.parse);
  const [classes, subjects] = ["class", "subject"].map((sort) => lines.flatMap((line) => line[sort] ?? []));
  for (const fact of [...classes, ...subjects]) assert.deepEqual(fact, shipped[`entity ${fact.key}`]);
  const keys = classes.map(({ key }) => key);
  assert.deepEqual(keys, keys.toSorted());
  for (const key of ["Q902", "Q206", "Q299", "Q212"]) assert.ok(keys.includes(key), key);
  const tagged = Object.values(shipped).filter(
    ({ key, identity }) => key.startsWith("wikidata:") && identity,
  );
  assert.deepEqual(
    subjects.map(({ key }) => key),
    [...new Set(tagged.map(({ identity }) => identity))].sort(),
  );
  assert.deepEqual(
    lines.filter(({ peak }) => peak),
    [
      { peak: "Q103", links: ["wikidata:Q103", "wikipedia:de:Grauhorn"], entity: shipped["entity Q103"] },
      { peak: "Q104", links: ["wikipedia:de:Silberspitz"], entity: shipped["entity Q104"] },
    ],
  );
});

test("facts gives some subjects' facts and only their classes", async () => {
  const { facts, unknown } = await looseFacts(["q102", "wiki-de-36", "Q150"], [["Q901", null]]);
  for (const [name, fact] of Object.entries(facts)) assert.deepEqual(fact, shipped[name]);
  const entities = ["Q102", "Q902", "Q206", "Q903", "Q305", "Q901", "Q106", "Q207"].map(
    (key) => `entity ${key}`,
  );
  for (const name of [
    ...entities,
    "link wikidata:Q901",
    "article de:Alte Mühle (Orlen)",
    "file File:Tour du Guet.png",
  ])
    assert.ok(facts[name], name);
  for (const name of ["entity Q101", "entity Q212"]) assert.ok(!facts[name], name);
  assert.deepEqual(unknown, ["Q150"]);
});

test("facts for every subject are all that the shards hold, and --no-text drops the text", async () => {
  const links = Object.values(shipped).filter(({ kind }) => kind === "link");
  const pairs = links.map(({ key }) =>
    key.startsWith("wikidata:") ? [key.slice(9), null] : [null, key.slice(10)],
  );
  const { facts } = await looseFacts([], pairs, "--no-text");
  const bare = ([name, fact]) => [
    name,
    fact.kind === "article" ? { kind: "article", key: fact.key, status: "missing" } : fact,
  ];
  assert.deepEqual(facts, Object.fromEntries(Object.entries(shipped).map(bare)));
});

test("facts answers for a malformed tag, whether or not an object has it", async () => {
  const { facts } = await looseFacts(
    [],
    [
      ["Q101;Q102", "no language"],
      ["Q101;Q102", "de:Never tagged"],
    ],
  );
  const answers = Object.values(facts).map(({ key, status, reason, proof }) => [
    key,
    status,
    reason,
    proof.requested,
  ]);
  const keys = ["wikidata:Q101;Q102", "wikipedia:no language"];
  assert.deepEqual(
    answers.sort(),
    keys.map((key) => [key, "missing", "malformed_tag", key]),
  );
});

test("candidates follows a link, and replaces no pipe, folder or file of the work directory", async () => {
  const [pipe, link, target] = ["pipe", "link", "target"].map((name) => join(scratch(), name));
  execFileSync("mkfifo", [pipe]);
  await region.fails("candidates", 2, /not a regular file/, ["--out", pipe]);
  await region.fails("candidates", 2, /is a folder/, ["--out", `${target}/`]);
  await region.fails("candidates", 2, /too long/, ["--out", target + "x".repeat(300)]);
  for (const name of ["catalog.sqlite", "inputs.json", "assets/x", "previous/x"])
    await region.fails("candidates", 2, /own files/, ["--out", region.path(name)]);
  writeFileSync(target, "");
  symlinkSync(target, link);
  await region.run("candidates", ["--out", link]);
  assert.match(readFileSync(target, "utf8"), /^\{"class":/);
});

test("both refuse a wrong list and a missing import", async () => {
  region.write("flat.json", '["Q1"]');
  await region.fails("facts", 2, /flat.json, key "0".*should look like/, [
    "--requests",
    region.path("flat.json"),
    "--out",
    scratch(),
  ]);
  await new Job().fails("candidates", 2, /First run: wiki import/, ["--out", join(scratch(), "candidates")]);
});
