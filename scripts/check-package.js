// Installs the package outside the checkout, as a user would, and uses it there. With --git, from this
// repository's HEAD, not `npm pack`.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { buildRegion } from "../fixtures/build.js";
import { startCommons } from "../fixtures/commons-server.js";
import { photos } from "../fixtures/region/photos.js";
import { startRegion } from "../fixtures/stand-in/region.js";
import { SAMPLES, scratch } from "../test/support/wiki.js";
import { TSC } from "./tsc.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SQLITE_BINARY = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";
const { values: flags } = parseArgs({ options: { git: { type: "boolean" } } });
const project = scratch();
const wiki = join(project, "node_modules/.bin/wiki");
const options = { cwd: project, stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" };
const env = { ...process.env, WIKI_RESERVE: "0", WIKI_WAIT_SCALE: "0", no_proxy: "*" };

const CONSUMER = `
import { type Fact, importWikidata, openShards, type ProgressEvent, WikiError } from "wiki-shards";

export async function check(work: string, out: string): Promise<Fact[]> {
  const signal = new AbortController().signal;
  // @ts-expect-error The options are typed.
  await importWikidata({ work, threads: "two" }).catch((error) => error instanceof WikiError && error.code);
  await importWikidata({ work, signal, onProgress: (event: ProgressEvent) => event.step });
  return (await openShards(out)).factsOf("Q101");
}
`;

function source() {
  const inRoot = { ...options, cwd: ROOT };
  if (flags.git)
    return `git+${pathToFileURL(ROOT)}#${execFileSync("git", ["rev-parse", "HEAD"], inRoot).trim()}`;
  const name = execFileSync("npm", ["pack", "--silent", "--pack-destination", project], inRoot)
    .trim()
    .split("\n")
    .at(-1);
  return join(project, name);
}

function install() {
  // Compiling SQLite a second time would take minutes of CI, so the packed install gets the checkout's
  // binary.
  const overrides = {
    "better-sqlite3": createRequire(import.meta.url)("better-sqlite3/package.json").version,
  };
  const manifest = {
    private: true,
    type: "module",
    overrides,
    allowScripts: { "better-sqlite3": true, "wiki-shards": true },
  };
  writeFileSync(join(project, "package.json"), JSON.stringify(manifest));
  execFileSync(
    "npm",
    ["install", "--no-audit", "--no-fund", "--prefer-offline", `--ignore-scripts=${!flags.git}`, source()],
    options,
  );
  if (!flags.git) cpSync(join(ROOT, SQLITE_BINARY), join(project, SQLITE_BINARY));
  // --omit=optional would also leave out the binary of the zstd package.
  rmSync(join(project, "node_modules/@duckdb"), { recursive: true, force: true });
}

/** Not synchronous, because the stand-in for Commons answers from this process. */
async function run(program, ...args) {
  const [status] = await once(spawn(program, args, { cwd: project, env, stdio: "inherit" }), "exit");
  assert.equal(status, 0, `${program} ${args.join(" ")}`);
}

async function runFixtures(work) {
  buildRegion(work);
  const commons = await startCommons({ files: photos });
  await run(wiki, "run", "--work", work, "--api", commons.api).finally(() => commons.close());
  await run(wiki, "verify", join(work, "out"));
}

/** The README's way from a region to a place, and a site. */
async function runRegion(work) {
  const standIn = await startRegion();
  const places = join(work, "places.gpkg");
  const region = ["--region", "valdoria", "--contact", "ci@example.org", "--via", standIn.origin];
  await run(wiki, "run", "--work", work, ...region, "--main-photos", "--export", places).finally(() =>
    standIn.close(),
  );
  await run(wiki, "places", "get", places, "Q101");
  await run(wiki, "site", places, "--out", join(work, "site"));
}

async function runEurope(work) {
  await run(wiki, "run", "--work", work, "--inputs", join(SAMPLES, "europe/inputs.json"));
  await run(wiki, "verify", join(work, "out"));
}

async function checkView(work) {
  const view = spawn(wiki, ["view", "--work", work, "--json"], { ...options, env });
  try {
    let url;
    for await (const line of createInterface({ input: view.stdout })) {
      url = JSON.parse(line).url;
      if (url) break;
    }
    assert.ok(url, "wiki view printed no URL");
    const page = await (await fetch(url)).text();
    const parts = [...page.matchAll(/<(?:script|link)\b[^>]*\b(?:src|href)="([^":]+)"/g)].map(
      ([, path]) => new URL(path, url),
    );
    assert.ok(parts.length > 0, "the page of wiki view has no scripts or styles");
    // The page's scripts ask for these.
    parts.push(
      ...["page.js", "maplibre-gl-worker.js", "land.json", "data/map/tree.json"].map(
        (path) => new URL(path, url),
      ),
    );
    for (const part of parts)
      assert.equal((await fetch(part, { headers: { connection: "close" } })).status, 200, part.href);
  } finally {
    view.kill();
  }
}

async function checkLibrary(work) {
  writeFileSync(join(project, "consumer.ts"), CONSUMER);
  const compilerOptions = {
    strict: true,
    skipLibCheck: false,
    module: "nodenext",
    target: "es2022",
    types: [],
  };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.ts"] }));
  await run(process.execPath, TSC);
  const script = `import { check } from "./consumer.js"; process.exit((await check(...process.argv.slice(1))).length > 0 ? 0 : 1);`;
  await run(process.execPath, "--input-type=module", "-e", script, work, join(work, "out"));
  assert.ok(
    createRequire(join(project, "consumer.js"))("wiki-shards/inputs.schema.json").properties.wikidata,
  );
}

console.log(`package: installing from ${flags.git ? "git" : "npm pack"}, and removing the optional DuckDB`);
install();
const [valley, europe] = [scratch(), scratch()];
await runFixtures(valley);
await runRegion(scratch());
if (SAMPLES) await runEurope(europe);
await checkView(SAMPLES ? europe : valley);
await checkLibrary(valley);
console.log("package: the commands, the page, the library and its types work");
