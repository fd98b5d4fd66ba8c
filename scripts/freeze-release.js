// Makes fixtures/RELEASE: what a release stores, and what it answers. CI does not run it.
//
//   node scripts/freeze-release.js RELEASE [BUILT_CHECKOUT] [--answers-only] [--only SCENARIO]...
//
// Without a checkout it builds one from the history. It needs GNU tar, and WIKI_SAMPLES for europe.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { clockShift } from "../test/release/compare.js";
import { play } from "../test/release/play.js";
import { RELEASES } from "../test/release/scenarios.js";
import { frozen } from "../test/release/services.js";
import * as surface from "../test/release/surface.js";
import { SAMPLES, scratch } from "../test/support/wiki.js";
import { makeArchives } from "./freeze-release/archives.js";
import { documentedAnswer, documentedExports, documentedFlags } from "./freeze-release/documented.js";

function buildRelease(commit) {
  const folder = scratch();
  const git = (...args) => execFileSync("git", args, { stdio: "inherit" });
  git("clone", "--quiet", "--no-checkout", fileURLToPath(new URL("..", import.meta.url)), folder);
  git("-C", folder, "checkout", "--quiet", commit);
  execFileSync("npm", ["run", "setup"], { cwd: folder, stdio: "inherit" });
  return folder;
}

/** The release as a program for play.js, with its clock moved by `shift` milliseconds. */
function programOf(checkout, shift = 0) {
  const clock = `data:text/javascript,const { now } = Date; Date.now = () => now() + ${shift};`;
  function start(args, { cwd, env } = {}) {
    const line = ["--import", clock, join(checkout, "bin/wiki.js"), ...args];
    const child = spawn(process.execPath, line, { cwd, env: { ...process.env, ...env } });
    const output = { stdout: "", stderr: "" };
    for (const name of Object.keys(output)) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const ended = once(child, "close").then(([code, signal]) => ({ status: code ?? signal, ...output }));
    return { child, ended };
  }
  return { start, run: (args, options) => start(args, options).ended };
}

/** One line for each entry, so that a diff shows which answer has changed. */
function record(name, answers) {
  console.log(`recording ${name}`);
  const json = JSON.stringify;
  const isList = Array.isArray(answers);
  const lines = Object.entries(answers).map(([key, value]) => (isList ? "" : `${json(key)}:`) + json(value));
  const [open, close] = isList ? "[]" : "{}";
  writeFileSync(frozen(release, `answers/${name}.json`), `${open}\n${lines.join(",\n")}\n${close}\n`);
}

async function flagsOfCommands(program, command = "") {
  const help = await surface.helpOf(program, command);
  const flags = { [command]: surface.flagsIn(help) };
  for (const name of surface.subcommandsIn(help).filter((name) => name !== "help")) {
    Object.assign(flags, await flagsOfCommands(program, `${command} ${name}`.trim()));
  }
  return flags;
}

function exportedTypes(checkout) {
  const source = readFileSync(join(checkout, "dist/index.d.ts"), "utf8");
  const lists = [...source.matchAll(/export type \{(.*?)\}|\btype (\w+)/g)];
  return lists.flatMap(([, list, name]) => (list ?? name).match(/\w+/g)).sort();
}

const { values: flags, positionals } = parseArgs({
  options: { "answers-only": { type: "boolean" }, only: { type: "string", multiple: true } },
  allowPositionals: true,
});
const [release, given] = positionals;
if (!RELEASES[release]) throw new Error(`Name one of these releases: ${Object.keys(RELEASES).join(", ")}`);
const { commit, scenarios } = RELEASES[release];
const checkout = resolve(given ?? buildRelease(commit));
const wants = (name) => flags.only?.includes(name) ?? true;
const chosen = Object.entries(scenarios).filter(([name]) => wants(name));

mkdirSync(frozen(release, "answers"), { recursive: true });
if (!flags["answers-only"]) {
  const archives = new Set(["new", ...chosen.map(([, { archive }]) => archive)]);
  await makeArchives(release, checkout, programOf(checkout), archives);
  record("frozen", { at: new Date().toISOString() });
}
const program = programOf(checkout, clockShift(release));
for (const [name, scenario] of chosen) {
  const seen = await play(program, release, scenario);
  const failed = seen.find(({ exit }) => exit);
  if (failed && !scenario.hasRefusals) throw new Error(`${name}: ${failed.stderr}`);
  record(
    name,
    seen.map((answer, at) => documentedAnswer(commit, scenario.steps[at], answer)),
  );
}
if (wants("surface")) {
  record("flags", documentedFlags(commit, await flagsOfCommands(program)));
  const isDocumented = (name) => documentedExports(commit).has(name);
  record("surface", {
    values: await surface.exportedValues(checkout),
    types: exportedTypes(checkout).filter(isDocumented),
    entry_points: Object.keys(JSON.parse(readFileSync(join(checkout, "package.json"), "utf8")).exports),
    variables: surface.documentedVariables(checkout),
    events: await surface.chatterTypes(program, release),
  });
}
// Every later release has passed the test of these shards, so they are recorded once.
if (release === "release-1" && wants("shards")) {
  record("region", await surface.shardsFromScratch(program));
  const inputs = SAMPLES && join(SAMPLES, "europe/inputs.json");
  if (inputs) record("europe", await surface.shardsFromScratch(program, { inputs }));
}
