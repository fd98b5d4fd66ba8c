// Runs the sample job in WIKI_SAMPLES/europe step by step and with `wiki run`, and compares both with its
// expected output.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SAMPLES, scratch, wikiResult } from "../test/support/wiki.js";

if (!SAMPLES) {
  console.error("Set WIKI_SAMPLES to the folder of samples. tools/check-shards must be beside it.");
  process.exit(2);
}
const europe = join(SAMPLES, "europe");
const checkShards = join(SAMPLES, "../tools/check-shards");
const readLines = (path) => readFileSync(path, "utf8").trimEnd().split("\n").map(JSON.parse);

async function check(commands) {
  console.log(`europe: wiki ${commands.join(", ")}`);
  const work = scratch();
  copyFileSync(join(europe, "selected.json"), join(work, "selected.json"));
  for (const command of commands)
    await wikiResult([command, "--work", work, "--inputs", join(europe, "inputs.json")]);
  assert.deepEqual(
    readLines(join(work, "subjects.ndjson")).map(({ tags, extent, point, area, ...rest }) => rest),
    readLines(join(europe, "expected/subjects.ndjson")),
  );
  execFileSync("python3", [checkShards, join(work, "out"), join(europe, "expected/shards.json.gz")], {
    stdio: "inherit",
  });
  return readFileSync(join(work, "out/index.json"), "utf8");
}

const stepByStep = await check(["subjects", "import", "articles", "shards"]);
assert.equal(await check(["run"]), stepByStep, "`wiki run` and the single steps gave different shards");
