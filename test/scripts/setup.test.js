// The set-up scripts, on a copy of them with a one-file project and a PATH that has only what each test puts
// there.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { findProgram } from "../../dist/system/programs.js";
import { scratch } from "../support/wiki.js";

const own = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
const ALL_PROGRAMS = { osmium: "", bzip2: "", lbzip2: "", pigz: "" };
const SUDO = '[ "$1" = -n ] && shift; exec "$@"';

/** `programs` are shell scripts by name. */
function clone(programs, lockedPackages = {}) {
  const dir = scratch();
  const write = (name, content, options) => writeFileSync(join(dir, name), content, options);
  for (const folder of ["src", "path"]) mkdirSync(join(dir, folder));
  cpSync(own("scripts"), join(dir, "scripts"), { recursive: true });
  symlinkSync(own("node_modules"), join(dir, "node_modules"));
  write("package.json", '{"type":"module"}');
  write("package-lock.json", JSON.stringify({ packages: lockedPackages }));
  write(
    "tsconfig.json",
    JSON.stringify({
      compilerOptions: { rootDir: "src", outDir: "dist", types: [], lib: ["ES5"], skipLibCheck: true },
    }),
  );
  mkdirSync(join(dir, "src/viewer/page/static"), { recursive: true });
  write(
    "src/viewer/page/tsconfig.json",
    JSON.stringify({ extends: "../../../tsconfig.json", files: ["main.ts"] }),
  );
  write("src/viewer/page/main.ts", "export {};");
  write("LICENSE", "");
  write("src/first.ts", "export const answer = 42;");
  for (const name of ["sh", "env", "true", "ln"]) symlinkSync(findProgram(name), join(dir, "path", name));
  for (const [name, script] of Object.entries(programs))
    write(`path/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const run = (script, ...args) =>
    spawnSync(process.execPath, [`scripts/${script}`, ...args], {
      cwd: dir,
      env: { PATH: join(dir, "path") },
      encoding: "utf8",
    });
  return { dir, write, run };
}

test("set-up installs only the missing programs, builds, and then has nothing to do until a source changes", () => {
  const aptGet =
    'echo "$@" >> apt.log; case "$*" in *install*) ln -s bzip2 path/osmium; ln -s bzip2 path/pigz;; esac';
  const { dir, run } = clone({ bzip2: "", lbzip2: "", sudo: SUDO, "apt-get": aptGet });
  const first = run("setup.js");
  assert.equal(first.status, 0, first.stderr);
  assert.match(first.stderr, /Installing osmium-tool pigz with (sudo )?apt-get/);
  assert.match(readFileSync(join(dir, "apt.log"), "utf8"), / install .* osmium-tool pigz\n$/);
  assert.equal(run("setup.js").stderr, "");

  renameSync(join(dir, "src/first.ts"), join(dir, "src/second.ts"));
  assert.equal(run("setup.js").status, 0);
  assert.deepEqual(
    [existsSync(join(dir, "dist/first.js")), existsSync(join(dir, "dist/second.js"))],
    [false, true],
  );
});

for (const [manager, command] of [
  ["apt-get", /\n {4}(sudo )?apt-get install osmium-tool\n/],
  ["brew", /\n {4}brew install osmium-tool\n/],
]) {
  test(`set-up prints the command when ${manager} cannot install osmium`, () => {
    const { status, stderr } = clone({
      bzip2: "",
      lbzip2: "",
      pigz: "",
      sudo: "exit 1",
      [manager]: "exit 1",
    }).run("setup.js");
    assert.equal(status, 1);
    assert.match(stderr, command);
  });
}

test("set-up installs the npm packages when one differs from the lock file", () => {
  const { status, stderr } = clone(
    { ...ALL_PROGRAMS, npm: 'echo "npm $1"; exit 1' },
    { "node_modules/zod": { version: "0.0.1" } },
  ).run("setup.js");
  assert.equal(status, 1);
  assert.match(stderr, /^npm ci$/m);
});

test("the test runner fails with a failing test, and ends with what was left out", () => {
  const { write, run } = clone({});
  write(
    "src/a.test.js",
    'import { test } from "node:test"; test("a", { skip: "no tea" }, () => {}); test("b", () => { throw 1; });',
  );
  const { status, stdout } = run("test.js", "src");
  assert.equal(status, 1);
  assert.match(stdout, /Left out:\n {2}no tea: 1 in src\/a.test.js\n$/);
});
