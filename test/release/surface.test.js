import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TSC } from "../../scripts/tsc.js";
import { scratch, WIKI } from "../support/wiki.js";
import { API, withCommons } from "./commons.js";
import { assertKeeps, breaks, recorded } from "./compare.js";
import { shardsIn, unpack } from "./play.js";
import { documentedVariables, exportedValues, flagsIn, helpOf } from "./surface.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const released = recorded("surface");
const lacking = (names, today) => names.filter((name) => !today.includes(name));

test("the comparison lets fields and steps be added, and nothing go or change", () => {
  const before = { count: 1, message: "a", hits: ["x"], steps: [{ step: "import" }] };
  const steps = [{ step: "fetch" }, { step: "import", more: 1 }];
  assertKeeps(before, { ...before, message: "b", steps, more: 1 });
  const changes = [
    { count: undefined },
    { count: "1" },
    { count: 2 },
    { message: null },
    { hits: ["x", "y"] },
    { steps: [] },
    { steps: [{ step: "fetch" }] },
  ];
  for (const change of changes) assert.equal(breaks(before, { ...before, ...change }).length, 1);
});

test("every command keeps its flags, and each flag still takes a value or none", async () => {
  const commands = recorded("flags");
  const today = {};
  // The help of a command that does not exist is its parent's, which lacks the flags.
  for (const command of Object.keys(commands)) today[command] = flagsIn(await helpOf([WIKI], command));
  assertKeeps(commands, today);
});

test("the manual still names every environment variable", () => {
  assert.deepEqual(lacking(released.variables, documentedVariables(ROOT)), []);
});

test("the package keeps its entry points and its exported values", async () => {
  const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  assert.deepEqual(lacking(released.entry_points, Object.keys(exports)), []);
  assertKeeps(released.values, await exportedValues(ROOT));
});

test("a program that was written against the release's types compiles, and makes its shards", async () => {
  const project = scratch();
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/wiki-shards"));
  copyFileSync(new URL("consumer.mts", import.meta.url), join(project, "consumer.mts"));
  writeFileSync(join(project, "types.mts"), `export type { ${released.types} } from "wiki-shards";\n`);
  const flags = "--strict --skipLibCheck --module nodenext --target es2022 consumer.mts types.mts";
  const compiled = spawnSync(process.execPath, [TSC, ...flags.split(" ")], {
    cwd: project,
    encoding: "utf8",
  });
  assert.equal(compiled.status, 0, compiled.stdout);

  Object.assign(process.env, { WIKI_WAIT_SCALE: "0", no_proxy: "*" });
  const { produce } = await import(pathToFileURL(join(project, "consumer.mjs")));
  const work = await unpack("new");
  const seen = await withCommons(() => produce(work, API));
  assertKeeps(recorded("finished").at(-1), shardsIn(join(work, "out")));
  assert.deepEqual(seen, { languages: ["de", "en", "es", "fr"], photos: 7, refusal: "input", warnings: [] });
});
