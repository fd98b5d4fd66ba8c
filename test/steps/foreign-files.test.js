import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { xmlDump } from "../../fixtures/formats.js";
import { finishedRegion } from "../support/region.js";
import { scratch, wikiFails, wikiResult } from "../support/wiki.js";

const region = await finishedRegion();
const dump = join(scratch(), "pages.xml");
writeFileSync(dump, xmlDump([{ id: 1, title: "Gdansk", text: "'''Danzig''' is a city." }]));

for (const command of [
  () => ["candidates", "--work", region.work],
  () => ["subjects", "--work", scratch(), "--osm", region.path("region.osm.pbf")],
  () => ["aliases", "make", "--work", scratch(), dump],
]) {
  test(`${command()[0]} replaces an empty file and another job's output, but no other file`, async () => {
    const out = join(scratch(), "out.json");
    const call = () => [...command(), "--out", out];
    const theirs = '{\n  "name": "mine"\n}\n';
    writeFileSync(out, theirs);
    await wikiFails(call(), 2, /would replace .*out\.json, which this command did not write/);
    assert.equal(readFileSync(out, "utf8"), theirs);
    writeFileSync(out, "");
    await wikiResult(call());
    const ours = readFileSync(out, "utf8");
    assert.ok(ours.length > 10);
    await wikiResult(call());
    assert.equal(readFileSync(out, "utf8"), ours);
  });
}
