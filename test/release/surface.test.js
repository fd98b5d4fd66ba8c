import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TSC } from "../../scripts/tsc.js";
import { scratch } from "../support/wiki.js";
import { assertKeeps, breaks, faultsOfStep, recorded } from "./compare.js";
import { QUICK, shardsIn, TODAY, unpack } from "./play.js";
import { RELEASES } from "./scenarios.js";
import { API, withServices } from "./services.js";
import { chatterTypes, documentedVariables, exportedValues, flagsIn, helpOf } from "./surface.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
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

test("a step may ask for less than the release did, and for nothing else", () => {
  const faults = (asked) => faultsOfStep({ command: "run" }, { asked: ["a", "b"] }, { asked });
  assert.deepEqual(faults(["b"]), []);
  assert.match(faults(["a", "c"]).join(), /asked for c/);
});

test("where only types count, the exact fields keep their values", () => {
  const faults = (today) => breaks({ id: "Q1", rank: 1 }, today, { typesOnly: true, exact: ["id"] }).length;
  assert.deepEqual([{ id: "Q1", rank: 2 }, { id: "Q2", rank: 1 }, { id: "Q1" }].map(faults), [0, 1, 1]);
});

for (const release of Object.keys(RELEASES)) {
  const released = recorded(release, "surface");

  test(`${release}: every command keeps its flags, and each flag still takes a value or none`, async () => {
    const commands = recorded(release, "flags");
    const today = {};
    // The help of a command that does not exist is its parent's, which lacks the flags.
    for (const command of Object.keys(commands)) today[command] = flagsIn(await helpOf(TODAY, command));
    assertKeeps(commands, today);
  });

  test(`${release}: the manual still names every environment variable`, () => {
    assert.deepEqual(lacking(released.variables, documentedVariables(ROOT)), []);
  });

  test(`${release}: the package keeps its entry points and its exported values`, async () => {
    const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    assert.deepEqual(lacking(released.entry_points, Object.keys(exports)), []);
    assertKeeps(released.values, await exportedValues(ROOT));
  });

  test(`${release}: progress and message events keep their fields and types`, async () => {
    assertKeeps(released.events, await chatterTypes(TODAY, release));
  });
}

test("a program that was written against the releases' types compiles, and makes its shards", async () => {
  const project = scratch();
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/wiki-shards"));
  copyFileSync(new URL("consumer.mts", import.meta.url), join(project, "consumer.mts"));
  const types = new Set(Object.keys(RELEASES).flatMap((release) => recorded(release, "surface").types));
  writeFileSync(join(project, "types.mts"), `export type { ${[...types]} } from "wiki-shards";\n`);
  const flags = "--strict --skipLibCheck --module nodenext --target es2022 consumer.mts types.mts";
  const compiled = spawnSync(process.execPath, [TSC, ...flags.split(" ")], {
    cwd: project,
    encoding: "utf8",
  });
  assert.equal(compiled.status, 0, compiled.stdout);

  Object.assign(process.env, QUICK);
  const { produce } = await import(pathToFileURL(join(project, "consumer.mjs")));
  const work = await unpack("new");
  const seen = await withServices("release-1", () => produce(work, API));
  assertKeeps(recorded("release-1", "finished").at(-1), shardsIn(join(work, "out")));
  assert.deepEqual(seen, { languages: ["de", "en", "es", "fr"], photos: 7, refusal: "input", warnings: [] });

  const { openPlaces } = await import("../../dist/index.js");
  const places = openPlaces(join(await unpack("region", "release-2"), "places.gpkg"));
  assert.deepEqual(places.languages, ["de", "en"]);
  assert.match(places.attribution, /OpenStreetMap/);
  assert.ok(places.get("Q101", { language: "en" }).photo.data.length > 0);
  assert.equal(places.near({ lat: 46.62075, lon: 8.231 })[0].id, "Q101");
  assert.equal(places.search("falkenwacht")[0].id, "Q101");
  places.close();
});
