import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const LAYERS = [...read("docs/internals/architecture.md").matchAll(/^\| `src\/([\w.]+)\/?` \|/gm)].map(
  ([, name]) => name,
);
const sources = readdirSync(join(root, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));

/** Each import between two source files, as the parts of their paths. */
const imports = sources.flatMap((file) =>
  [...read(`src/${file}`).matchAll(/"(\.\.?\/[^"]+)\.js"/g)].map(([, target]) => ({
    from: file.split("/"),
    to: `${join(dirname(file), target)}.ts`.split("/"),
  })),
);
const shown = ({ from, to }) => `${from.join("/")} imports ${to.join("/")}`;

test("docs/internals/architecture.md has a line for each folder of the source, and for no other", () => {
  assert.deepEqual(LAYERS.toSorted(), readdirSync(join(root, "src")).sort());
});

test("imports point down that list", () => {
  assert.ok(imports.length > 1000);
  const upward = imports.filter(({ from, to }) => LAYERS.indexOf(to[0]) < LAYERS.indexOf(from[0]));
  assert.deepEqual(upward.map(shown), []);
});

test("a step imports no other step, nor their list", () => {
  const inStep = imports.filter(
    ({ from, to }) => from[0] === "steps" && from.length > 2 && to[0] === "steps" && to[1] !== "options.ts",
  );
  assert.deepEqual(inStep.filter(({ from, to }) => from[1] !== to[1]).map(shown), []);
});

/** The lines outside `place` that match. */
const linesOutside = (place, pattern) =>
  sources
    .filter((file) => !file.startsWith(place))
    .flatMap((file) =>
      read(`src/${file}`)
        .split("\n")
        .flatMap((line) => (pattern.test(line) ? `${file}: ${line.trim()}` : [])),
    );

test("only one file opens SQLite", () => {
  assert.deepEqual(linesOutside("system/sqlite.ts", /^(?!import type ).*"better-sqlite3"/), []);
});

test("no source file outside the migrations mentions a release", () => {
  // A lock's `release()` is another word.
  const release =
    /\breleases\b|(?<!\.)\brelease\b(?!\()|_RELEASE|[a-z]Release|\b(older|earlier) format|\bversion (===|<=?) [12]\b/;
  assert.ok(linesOutside("nowhere", release).length > 0);
  assert.deepEqual(linesOutside("migrations/", release), []);
});
