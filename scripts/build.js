// Compiles what has changed in src/ since the last time.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { TSC } from "./tsc.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const STAMP = join("dist", ".built");
// The page of `wiki view` runs in a browser, so it is a project of its own.
const PAGE = join("viewer", "page");

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => path !== STAMP).sort();
}

function fingerprint(paths) {
  const hash = createHash("sha256");
  for (const path of paths) {
    const stats = statSync(path);
    if (stats.isFile()) hash.update(`${path} ${stats.size} ${stats.mtimeMs}\n`);
  }
  return hash.digest("hex");
}

const inputs = ["package.json", "package-lock.json", "tsconfig.json", ...filesIn("src")].filter(existsSync);
// The sources are looked at before compiling, so that an edit made meanwhile is built next time.
const sources = fingerprint(inputs);
const last = existsSync(STAMP) ? JSON.parse(readFileSync(STAMP, "utf8")) : {};
// tsc neither removes the output of a source that is gone, nor writes a damaged output again.
const isSound = last.inputs?.every(existsSync) && last.output === fingerprint(filesIn("dist"));

if (!isSound || last.sources !== sources) {
  console.error("Building…");
  if (!isSound) rmSync("dist", { recursive: true, force: true });
  for (const project of [join("src", PAGE), "."]) {
    const { status } = spawnSync(process.execPath, [TSC, "-p", project], {
      stdio: ["ignore", process.stderr, process.stderr],
    });
    if (status !== 0) process.exit(1);
  }
  await import("./build-page.js");
  writeFileSync(STAMP, JSON.stringify({ inputs, sources, output: fingerprint(filesIn("dist")) }));
}
