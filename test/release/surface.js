// Reads the names that one version of the package offers.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { call, shardsIn, unpack } from "./play.js";
import { RUN } from "./scenarios.js";
import { isPhoto, withServices } from "./services.js";

/** Longer than the release waits between two reports, so that one of them has a rate. */
const SLOW_PHOTO_MS = 250;

export async function helpOf(program, command) {
  const { stdout } = await program.run(`${command} --help`.trim().split(" "));
  return stdout.split("\nExample")[0];
}

/** Each flag of a help text, and whether it takes a value. */
export function flagsIn(help) {
  const flags = {};
  for (const [, short, long, value] of help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <)?/gm)) {
    for (const name of short ? [short, long] : [long]) flags[name] = value ? "takes a value" : "stands alone";
  }
  return flags;
}

export function subcommandsIn(help) {
  const withoutArguments = help.replace(/^Arguments:\n(?: .*\n)*/m, "");
  return [...withoutArguments.matchAll(/^ {2}([a-z]+)\b/gm)].map(([, name]) => name);
}

export async function exportedValues(root) {
  const library = await import(pathToFileURL(join(root, "dist/index.js")));
  return Object.fromEntries(Object.entries(library).map(([name, value]) => [name, typeof value]));
}

export const isForUsers = (page) =>
  page.endsWith(".md") && !/^(?:architecture|internals|performance|reliability)/.test(page);

/** The environment variables that the manual names, apart from those for the project's own tests. */
export function documentedVariables(root) {
  const docs = join(root, "docs");
  const pages = readdirSync(docs, { recursive: true }).filter(isForUsers);
  const manual = pages.map((name) => readFileSync(join(docs, name), "utf8")).join("\n");
  return [
    ...new Set(manual.match(/\b(?:(?:WIKI|OBC|WME)_(?!SAMPLES)[A-Z_]+|[A-Z]+_PROXY|(?:SQLITE_)?TMPDIR)\b/g)),
  ].sort();
}

/** The types that each field of `progress` and `message` events has in a whole run. */
export async function chatterTypes(program, release) {
  const folder = await unpack("new", release);
  const run = () => call(program, folder, `${RUN} --verbose`);
  let photos = 0;
  const slow = (request) => (isPhoto(request) && ++photos === 2 ? sleep(SLOW_PHOTO_MS) : undefined);
  const { events } = await withServices(release, run, slow);
  const types = { progress: {}, message: {} };
  for (const event of events.filter(({ event }) => event in types)) {
    const fields = types[event.event];
    for (const [name, value] of Object.entries(event)) {
      fields[name] = [...new Set([...(fields[name] ?? []), typeof value])].sort();
    }
  }
  return types;
}

/** Runs a new job without photos, from this inputs.json or else from the frozen region's. */
export async function shardsFromScratch(program, { inputs = "inputs.json", flags = [], env } = {}) {
  const folder = await unpack("new");
  rmSync(join(folder, "requests.json"));
  const { exit, stderr } = await call(program, folder, ["run", "--inputs", inputs, ...flags], env);
  if (exit !== 0) throw new Error(`wiki run ended with ${exit}\n${stderr}`);
  return shardsIn(join(folder, "out"));
}
