// Plays a scenario with one version of the command, and notes what a user's program would see.
// scripts/freeze-release.js does that with a release, and the tests with today's code.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { decompress } from "@mongodb-js/zstd";
import Database from "better-sqlite3";
import { scratch, startWiki, wiki } from "../support/wiki.js";
import { frozen, isPhoto, ORIGIN, withServices } from "./services.js";

/** A version of the command: `run` goes to its end, and `start` gives its process. */
export const TODAY = { run: wiki, start: startWiki };
export const QUICK = { WIKI_WAIT_SCALE: "0", no_proxy: "*" };

/** Events whose number depends on the clock or on the wording. */
const CHATTER = ["progress", "message"];
const WITHOUT_WORK = ["verify", "places", "diff", "cache", "prepare"];

/** Unpacks a release's dumps and one of its archives into a new folder. */
export async function unpack(archive, release = "release-1") {
  const folder = realpathSync(scratch());
  for (const name of ["dumps", archive]) {
    const input = await decompress(readFileSync(frozen(release, `${name}.tar.zst`)));
    execFileSync("tar", ["-xf", "-", "-C", folder], { input });
  }
  return folder;
}

/** A command line for the job in the current folder. `line` is split at spaces, if it is no list. */
export function argumentsOf(line) {
  const args = Array.isArray(line) ? line : line.split(" ");
  return WITHOUT_WORK.includes(args[0]) || args.includes("--work") ? args : [...args, "--work", "."];
}

/** Runs a command with --json in the folder. `events` are all but the last, which is `result`. */
export async function call(program, folder, line, env) {
  const before = process.cwd();
  process.chdir(folder);
  const { status, stdout, stderr } = await program
    .run([...argumentsOf(line), "--json"], { env: { ...QUICK, ...env } })
    .finally(() => process.chdir(before));
  const events = stdout.replaceAll(folder, ".").split("\n").slice(0, -1).map(JSON.parse);
  return { exit: status, result: events.pop(), events, stderr };
}

/** What index.json lists, once the files have proved to be those. */
export function shardsIn(out) {
  const { shards, counts } = JSON.parse(readFileSync(join(out, "index.json"), "utf8"));
  for (const shard of shards) assert.equal(digestOf(join(out, shard.path)), shard.sha256, shard.path);
  return { shards, counts };
}

/** The digest of a file, or one of the names and bytes of all files below a folder. */
function digestOf(path) {
  if (statSync(path).isFile()) return hash("sha256", readFileSync(path));
  const names = readdirSync(path).sort();
  return hash("sha256", names.map((name) => `${name} ${digestOf(join(path, name))}\n`).join(""));
}

/** Each item, title or file that a request asks for, whatever its batch and its other parameters. */
function thingsIn({ host, path, params, headers }) {
  const names = params.ids ?? params.titles ?? params.cmtitle ?? headers.range ?? "";
  const part = params.props === "info" ? " (revision)" : "";
  return names.split("|").map((name) => `${host}${path} ${name}${part}`.trim());
}

async function observeCommand(program, release, folder, { command, env, intercept, resumes, skips }) {
  const run = () => call(program, folder, command, env);
  const online = async (log) => ({
    ...(await run()),
    downloads: log.flatMap((request) => (isPhoto(request) ? request.path : [])).sort(),
    asked: [...new Set(log.flatMap(thingsIn))].sort(),
  });
  const { events, ...seen } = await (command.includes(ORIGIN)
    ? withServices(release, online, intercept)
    : run());
  const reportOf = (stage) => events.find((event) => stage.test(event.stage));
  return {
    ...seen,
    events: events.filter(({ event }) => !CHATTER.includes(event)),
    resumed: resumes && reportOf(resumes)?.done > 0,
    skipped: skips?.map((stage) => !reportOf(stage)),
  };
}

async function observeViewer(program, folder, what) {
  const { child, ended } = program.start(["view", ...what.split(" "), "--json"], { cwd: folder });
  const seen = {};
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      seen.result = JSON.parse(line);
      if (!CHATTER.includes(seen.result.event)) break;
    }
    const { status, headers } = await fetch(seen.result.url, { headers: { connection: "close" } });
    seen["/"] = { status, type: headers.get("content-type").split(";")[0] };
  } finally {
    child.stdout.resume();
    child.kill();
  }
  return { ...seen, result: { event: seen.result.event }, exit: (await ended).status };
}

/** What a file says about the castle: its row in each table of a GeoPackage, or its feature. */
function observeCastle(path) {
  if (path.endsWith(".geojsonl")) {
    const features = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
    const { texts, ...properties } = features.find(({ properties }) => properties.id === "Q101").properties;
    return { result: { ...properties, texts: Object.values(texts) } };
  }
  const database = new Database(path, { readonly: true });
  const plain = (value) => (Buffer.isBuffer(value) ? "bytes" : value);
  const rows = (sql) =>
    database
      .prepare(`SELECT * FROM ${sql}`)
      .all()
      .map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, plain(value)])));
  const result = {
    places: rows("places WHERE id = 'Q101'"),
    photos: rows("photos WHERE id = (SELECT photo FROM places WHERE id = 'Q101')"),
    about: rows("about"),
  };
  for (const table of ["objects", "texts", "names"]) result[table] = rows(`${table} WHERE place = 'Q101'`);
  database.close();
  return { result };
}

function observe(program, release, folder, step) {
  if (step.command) return observeCommand(program, release, folder, step);
  if (step.view) return observeViewer(program, folder, step.view);
  if (step.shards) return shardsIn(join(folder, step.shards));
  if (step.castle) return observeCastle(join(folder, step.castle));
  if (step.file) return { sha256: digestOf(join(folder, step.file)) };
  for (const path of step.remove) rmSync(join(folder, path), { recursive: true });
  return {};
}

/** What each step of a scenario showed. scenarios.js describes the steps. */
export async function play(program, release, { archive, steps }) {
  const folder = await unpack(archive, release);
  const seen = [];
  for (const step of steps) seen.push(await observe(program, release, folder, step));
  return seen;
}
