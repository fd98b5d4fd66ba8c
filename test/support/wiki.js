import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";

export const WIKI = fileURLToPath(new URL("../../bin/wiki.js", import.meta.url));

/** The folder of public samples, and the `skip` option of a test that needs it. */
export const SAMPLES = process.env.WIKI_SAMPLES;
export const needsSamples = { skip: !SAMPLES && "WIKI_SAMPLES is not set" };

/** The `skip` option of a test that kills processes or starts a browser, in a file of quick tests. */
export const onlyInAll = { skip: process.env.WIKI_QUICK_TESTS && "npm run test:all runs the slow tests" };

// A cache of the machine's own would answer in the stand-in's place, and keep its answers.
delete process.env.WIKI_CACHE;
// So that tests pass on a nearly full disk.
process.env.WIKI_RESERVE = "0";

const root = mkdtempSync(join(tmpdir(), "wiki-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder, removed when the test file ends. */
export function scratch() {
  return mkdtempSync(join(root, "t-"));
}

/** The calls that run in this process now, the variables that they set, and what those were before. */
let here = { calls: 0, env: {}, before: {} };

function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

function endingOf(args, ending) {
  const events = args.includes("--json") ? ending.stdout.split("\n").slice(0, -1).map(JSON.parse) : [];
  return { ...ending, events, result: events.at(-1) };
}

/**
 * Starts the command in a process of its own. `ended` gives `{ status, signal, stdout, stderr }` and, with
 * --json, `events` and the last one as `result`. `via` is a command that runs it.
 */
export function startWiki(args, { env, via = [], ...options } = {}) {
  const [program, ...rest] = [...via, process.execPath, WIKI, ...args.map(String)];
  const child = spawn(program, rest, { env: { ...process.env, ...here.before, ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise((resolve) =>
    child.on("close", (status, signal) => resolve({ status, signal })),
  ).then((ending) => endingOf(args, { ...ending, ...output }));
  return { child, output, ended };
}

async function runHere(args, env) {
  if (here.calls++ === 0) {
    here.env = env;
    here.before = Object.fromEntries(Object.keys(env).map((name) => [name, process.env[name]]));
    setVariables(env);
  }
  const chunks = { stdout: [], stderr: [] };
  const host = new EventEmitter();
  for (const name of Object.keys(chunks)) {
    const write = (chunk, _, done) => done(void chunks[name].push(Buffer.from(chunk)));
    host[name] = new Writable({ write });
  }
  try {
    const { main } = await import("../../dist/cli/main.js");
    await main([process.execPath, WIKI, ...args.map(String)], host);
  } finally {
    if (--here.calls === 0) {
      setVariables(here.before);
      here = { calls: 0, env: {}, before: {} };
    }
  }
  const [stdout, stderr] = Object.values(chunks).map((parts) => Buffer.concat(parts).toString());
  return endingOf(args, { status: host.exitCode ?? 0, signal: null, stdout, stderr });
}

/**
 * Runs the command to its end, in this process where that can be done. It gets a process of its own with
 * `spawn: true` or any other option but `env`, with a variable that Node reads at its start, and while a call
 * with other variables is under way. In this process it starts worker threads only if `--threads` is given.
 */
export function wiki(args, { env = {}, ...options } = {}) {
  const envHere = args.includes("--threads") ? env : { ...env, WIKI_NO_WORKERS: "1" };
  const needsProcess =
    Object.values(options).some((value) => value !== undefined) ||
    Object.keys(env).some((name) => /^(NODE_|UV_|TZ$|LANG$|LC_)/.test(name)) ||
    (here.calls > 0 && !isDeepStrictEqual(envHere, here.env));
  return needsProcess ? startWiki(args, { env, ...options }).ended : runHere(args, envHere);
}

/** Runs the command with --json, and returns its result. It must succeed. */
export async function wikiResult(args, options) {
  const { status, stderr, result } = await wiki([...args, "--json"], options);
  assert.equal(status, 0, `wiki ${args.join(" ")}\n${stderr}`);
  return result;
}

/** Runs the command, which must end with this status and a message that matches, without a stack trace. */
export async function wikiFails(args, status, message, options) {
  const ending = await wiki(args, options);
  assert.equal(ending.status, status, `wiki ${args.join(" ")}\n${ending.stderr}`);
  assert.match(ending.stderr, message);
  assert.doesNotMatch(ending.stderr, /\n\s+at /);
  return ending;
}
