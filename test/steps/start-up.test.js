import assert from "node:assert/strict";
import { test } from "node:test";
import { wiki } from "../support/wiki.js";

const STEPS = ["subjects", "import", "articles", "commons", "shards"];

test("--help leads with run and its steps, and ends with the commands for text and links", async () => {
  const { stdout } = await wiki(["--help"]);
  const listed = [...stdout.split("\nExample")[0].matchAll(/^ {2}([a-z]+) /gm)].map((match) => match[1]);
  assert.deepEqual(listed.slice(0, 9), ["run", "update", "fetch", ...STEPS, "export"]);
  assert.deepEqual(listed.slice(-5), ["store", "index", "tables", "aliases", "graph"]);
});

test("a step does not load the commands for text and links", async () => {
  const loadsThem = async (command) => {
    const { status, stderr } = await wiki([command, "--help"], { env: { NODE_DEBUG: "esm" } });
    assert.equal(status, 0);
    return /commands\/(store|search|tables|aliases|graph)\.js/.test(stderr);
  };
  assert.equal(await loadsThem("store"), true);
  for (const step of STEPS) assert.equal(await loadsThem(step), false, step);
});
