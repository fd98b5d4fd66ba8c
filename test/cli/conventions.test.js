import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildProgram } from "../../dist/cli/main.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const withoutCode = (text) => text.replace(/^```.*?^```/gms, "");
const leavesOf = (command) => (command.commands.length ? command.commands.flatMap(leavesOf) : [command]);
const commands = (await buildProgram()).commands.filter((command) => command.name() !== "completion");
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "bench/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));

function anchorsOf(page) {
  const headings = [...withoutCode(read(page)).matchAll(/^#+ (.*)/gm)].map(([, text]) => text.toLowerCase());
  return headings.map((text) => text.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
}

test("every command has the output flags and an example, and -n for its limit", () => {
  for (const command of commands.flatMap(leavesOf)) {
    const flags = command.options.map(({ flags }) => flags);
    for (const flag of ["--json", "--quiet", "--verbose"]) assert.ok(flags.includes(flag), command.name());
    for (const limit of flags.filter((flag) => /--limit\b/.test(flag)))
      assert.equal(limit, "-n, --limit <n>");
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    assert.match(help, new RegExp(`\nExample:\n {2}wiki (\\w+ )?${command.name()} `));
  }
});

test("every command has a page that begins with its usage, which the index links and which names each flag", () => {
  for (const command of commands) {
    const page = `docs/commands/${command.name()}.md`;
    const text = withoutCode(read(page));
    assert.ok(text.startsWith(`# wiki ${command.name()}\n`), page);
    assert.equal(/^## (.*)/m.exec(text)?.[1], "Usage", page);
    assert.ok(read("docs/README.md").includes(`(commands/${command.name()}.md`), `no link to ${page}`);
    // `run` refers to the steps for their flags.
    const referred = command.name() === "run" ? pages.map(read).join() : read("docs/cli.md");
    for (const { long } of leavesOf(command).flatMap(({ options }) => options)) {
      assert.match(`${text}${referred}`, new RegExp(`${long}(?![\\w-])`), `${page} lacks ${long}`);
    }
  }
});

test("the docs' links lead somewhere, and their tables are whole", () => {
  for (const page of pages) {
    const text = withoutCode(read(page));
    const prose = text.replace(/^ {4}.*|`[^`\n]*`/gm, "");
    for (const [link, path, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = path ? relative(ROOT, join(ROOT, dirname(page), path)) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
    for (const [table] of text.matchAll(/(?:^\|.*\n)+/gm)) {
      const rows = table.trim().split("\n");
      assert.match(rows[1] ?? "", /^\|(?:-+\|)+$/, `${page}: ${rows[0]}`);
      const cellsIn = (row) => row.split(/(?<!\\)\|/).length;
      for (const row of rows) assert.equal(cellsIn(row), cellsIn(rows[0]), `${page}: ${row}`);
    }
  }
});
