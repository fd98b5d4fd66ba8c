// Follows a guide as a reader would: each block of its Markdown runs in one folder, in a real shell.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { COUNTERPARTS, startGuides } from "../../fixtures/stand-in/guides.js";
import { ACCOUNT } from "../../fixtures/stand-in/region.js";
import { scratch, WIKI, wiki } from "../support/wiki.js";

const REPLACEMENTS = {
  ...COUNTERPARTS,
  YOUR_EMAIL: "me@example.org",
  YOUR_USERNAME: ACCOUNT.username,
  YOUR_PASSWORD: ACCOUNT.password,
  "sleep 300": "sleep 0",
};

// Starting Node for each call would take most of the time, so the shell's `wiki` hands its call to this process.
const BIN = scratch();
const inBin = (name) => join(BIN, name);
const SHIM = `#!/bin/sh
cd '${BIN}'
printf '%s\\n' "$@" > args
env | grep -E '^(WIKI_|WME_|no_proxy)' > env
kill -URG ${process.pid}
read status < status
cat stderr >&2
cat stdout
exit $status
`;
writeFileSync(inBin("wiki"), SHIM, { mode: 0o755 });
execFileSync("mkfifo", [inBin("status")]);
// Under the test runner of Node 24, SIGUSR2 would also write a diagnostic report.
process.on("SIGURG", async () => {
  const linesIn = (name) => readFileSync(inBin(name), "utf8").trimEnd().split("\n");
  const env = Object.fromEntries(linesIn("env").map((line) => line.split(/=(.*)/)));
  const ending = await wiki(linesIn("args"), { env });
  for (const name of ["stdout", "stderr"]) writeFileSync(inBin(name), ending[name]);
  writeFileSync(inBin("status"), `${ending.status}\n`);
});
const PATH = [BIN, dirname(process.execPath), process.env.PATH].join(":");

/** A page's code blocks. A `text` block is output that the block before it `shows`. */
export function blocksOf(page) {
  const markdown = readFileSync(new URL(`../../${page}`, import.meta.url), "utf8");
  const FENCED = /^```(\w*)\n(.*?)^```$/gms;
  const stray = /^(?: {4}|\t).*|```.*/m.exec(markdown.replace(FENCED, ""));
  assert.ok(!stray, `${page} has a block that no test would run: ${stray}`);
  const blocks = [];
  for (const [, language, code] of markdown.matchAll(FENCED)) {
    if (language === "text") blocks.at(-1).shows = code;
    else blocks.push({ language, code });
  }
  return blocks;
}

/** Each line that is shown must be printed, apart from its numbers, its spacing, and any text at a "…". */
function assertShape(shown, printed) {
  const shapeOf = (line) =>
    line
      .replace(/\d[\d.,]*/g, "0")
      .replace(/ +/g, " ")
      .trim();
  const lines = printed.split("\n").map(shapeOf);
  for (const line of shown.trimEnd().split("\n")) {
    const parts = shapeOf(line).split(/ ?… ?/);
    const pattern = new RegExp(`^${parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*")}$`);
    assert.ok(
      lines.some((each) => pattern.test(each)),
      `The guide shows\n${line}\nand the command prints\n${printed}`,
    );
  }
}

/** Gives the `status`, the `output` of both streams, and for `wiki view`, which it then stops, the `page`. */
async function shell(script, options, isServer) {
  const child = spawn("sh", ["-e", "-c", `exec 2>&1\n${script}`], options);
  const closed = once(child, "close");
  let output = "";
  let page;
  for await (const text of child.stdout.setEncoding("utf8")) {
    output += text;
    const url = isServer && !page && /http:\S+/.exec(output)?.[0];
    if (!url) continue;
    page = await fetch(url)
      .then((response) => response.text())
      .finally(() => child.kill());
  }
  return { status: (await closed)[0], output, page };
}

/**
 * Gives the guide with an empty folder. The test fails unless it has run every block. `services` has the
 * variables that lead to a stand-in, as `env`. `query` runs a block of SQL.
 */
export async function openGuide(t, name, { services, query } = {}) {
  const standIn = services ?? (await startGuides());
  if (!services) t.after(() => standIn.close());
  const blocks = blocksOf(`docs/guides/${name}.md`);
  const waiting = new Set(blocks);
  t.after(() => assert.deepEqual([...waiting], [], `blocks of ${name}.md were not run`));
  const cwd = scratch();
  process.chdir(cwd);
  const path = (...names) => join(cwd, ...names);
  // The reader's shell keeps its variables from block to block.
  const exports = [];

  const runners = {
    async sh(code, { status = 0 }, shows) {
      const isServer = code.startsWith("wiki view");
      const script = [...exports, isServer ? code.replace("wiki", `exec node '${WIKI}'`) : code].join("\n");
      const variables = { ...process.env, WIKI_CONTACT: "", ...standIn.env, PATH };
      const ending = await shell(script, { env: variables }, isServer);
      assert.equal(ending.status, status, `${code}\n${ending.output}`);
      if (shows && status === 0) assertShape(shows, ending.output);
      exports.push(...(code.match(/^export .*/gm) ?? []));
      return ending;
    },
    /** A program is saved under the name in its first line, for a later command. */
    js(code) {
      const [, file] = /^\/\/ (\S+)/.exec(code);
      assert.ok(blocks.some((block) => block.code.includes(`node ${file}`)));
      writeFileSync(path(file), code);
    },
    sql: (code) => query(code, path),
  };

  function run(block, options = {}) {
    waiting.delete(block);
    const typed = Object.entries(REPLACEMENTS).reduce((code, pair) => code.replaceAll(...pair), block.code);
    return runners[block.language](typed, options, block.shows);
  }

  return {
    standIn,
    path,
    /** Runs the blocks in order, up to the first one left that has this text, and gives that one's result. */
    async upTo(text, options) {
      for (const block of waiting) {
        if (block.code.includes(text)) return run(block, options);
        await run(block);
      }
      assert.fail(`${name}.md has no further block with ${text}`);
    },
    /** Runs an earlier block again. */
    again: (text, options) =>
      run(
        blocks.find((block) => !waiting.has(block) && block.code.includes(text)),
        options,
      ),
  };
}
