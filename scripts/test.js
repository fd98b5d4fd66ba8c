// Runs the quick tests, or with `--slow` the files that have slow ones. Arguments that name files or folders
// pick those tests instead. The other arguments go to `node --test`.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// Node 20 takes no patterns and later versions take no folders, so the files are listed here.
function testFiles(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith(".test.js"));
  return names.sort().map((name) => join(path, name));
}

/** Kills, Slurm, MediaWiki, the browser and the old releases. */
const SLOW = /(^|[/.-])(kills|slurm|mediawiki|browser)\.test\.js$|\/test\/release\//;
const FOLDER = fileURLToPath(new URL("../test", import.meta.url));

const args = process.argv.slice(2).filter((arg) => arg !== "--slow");
const isPath = (arg) => !arg.startsWith("-") && existsSync(arg);
const paths = args.filter(isPath);
const isQuick = paths.length === 0 && !process.argv.includes("--slow");
if (isQuick) process.env.WIKI_QUICK_TESTS = "1";
const isWanted = (file) =>
  isQuick ? !SLOW.test(file) : SLOW.test(file) || /onlyInAll|needsChromium/.test(readFileSync(file, "utf8"));
const files = paths.length > 0 ? paths.flatMap(testFiles) : testFiles(FOLDER).filter(isWanted);
if (files.length === 0) {
  console.error(`There is no *.test.js in ${paths.join(", ")}.`);
  process.exit(1);
}

const flags = [
  // One more than the cores, since a test often waits for the disk or a child.
  `--test-concurrency=${availableParallelism() + 1}`,
  // Each file is a short process beside others, so V8's background work costs more than it saves.
  ...["--v8-pool-size=1", "--no-turbo-inlining", "--no-incremental-marking", "--no-parallel-scavenge"],
  `--test-reporter=${new URL("test-reporter.js", import.meta.url)}`,
  "--test-reporter-destination=stdout",
  ...args.filter((arg) => !isPath(arg)),
];
// The tests start Node very often and stay on loopback. Reading extra certificates would add about 0.1 s to
// each start.
delete process.env.NODE_EXTRA_CA_CERTS;
process.exitCode =
  spawnSync(process.execPath, ["--test", ...flags, ...files], { stdio: "inherit" }).status ?? 1;
