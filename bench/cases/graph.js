import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { eachDecompressor, GiB, median } from "../harness.js";
import { linkedWiki } from "../linked-wiki.js";
import { titledWiki } from "../titled-wiki.js";

const ROWS = 50e6;
const TABLES = ["page", "redirect", "pagelinks", "linktarget"];
const PIPELINE = fileURLToPath(new URL("../graph-pipeline.sh", import.meta.url));

const dumpPath = (wiki, table) => join(wiki.dir, `${table}.sql.gz`);

async function make(bench, wiki, work, flags = []) {
  rmSync(work, { recursive: true });
  const dumps = TABLES.flatMap((table) => [`--${table}`, dumpPath(wiki, table)]);
  const run = await bench.wiki(["graph", "make", "--work", work, ...dumps, "--json", ...flags]);
  const { pages, redirects, links } = run.result;
  assert.deepEqual(
    { pages, redirects, links },
    { pages: wiki.articles, redirects: wiki.redirects, links: wiki.links },
  );
  return run;
}

export const cases = [
  {
    name: "graph-make",
    description: "an invented wiki of 50M pagelinks rows with skewed degrees",
    async run(bench) {
      const wiki = await linkedWiki(bench, bench.scaled(ROWS));
      const work = bench.scratch();
      const runs = await bench.inTurn({
        gzip: () =>
          bench.exec(["gzip", "-dc", ...TABLES.map((table) => dumpPath(wiki, table))], { stdout: "ignore" }),
        make: eachDecompressor((flags) => make(bench, wiki, work, flags)),
      });
      bench.ratio("graph make / gzip -dc", runs.make, runs.gzip, { atMost: 6 });
      bench.memory("graph make, memory", runs.make, { atMost: 2 * GiB });
      const { bytes, title_bytes: titleBytes, links } = runs.make.builtin[0].result;
      bench.figure("graph size, both directions, titles apart", (bytes - titleBytes) / links, {
        unit: "bytes a link",
        atMost: 6,
      });
    },
  },
  {
    name: "graph-pipeline",
    description: "the same wiki by sed, sort and join; one run, because it takes minutes",
    async run(bench) {
      const wiki = await linkedWiki(bench, bench.scaled(ROWS));
      const pipeline = async () => {
        const run = await bench.exec(["bash", PIPELINE, wiki.dir, bench.scratch()]);
        assert.equal(Number(run.stdout), wiki.links);
        return run;
      };
      const runs = await bench.inTurn(
        { make: eachDecompressor((flags) => make(bench, wiki, bench.scratch(), flags)), pipeline },
        { runs: 1 },
      );
      bench.ratio("sed, sort and join / graph make", runs.pipeline, runs.make, { atLeast: 5 });
    },
  },
  {
    name: "graph-path",
    description: "100 random pairs of articles of the same wiki, each in a new process",
    async run(bench) {
      const wiki = await linkedWiki(bench, bench.scaled(ROWS));
      const work = bench.scratch();
      await bench.inTurn({ make: () => make(bench, wiki, work) }, { runs: 1 });
      const path = async (round) => {
        const { from, to, count, length } = wiki.pairs[round];
        const run = await bench.wiki(["graph", "path", "--work", work, from, to, "--json"]);
        assert.deepEqual(
          [run.result.count, run.result.length, run.result.paths.length],
          [count, length, Math.min(count, 100)],
        );
        return run;
      };
      const runs = await bench.inTurn(
        { version: () => bench.wiki(["--version"]), path },
        { runs: wiki.pairs.length },
      );
      const start = median(runs.version.map((run) => run.seconds));
      const extra = runs.path.map((run) => 1000 * (run.seconds - start)).sort((a, b) => a - b);
      const at95 = Math.ceil(0.95 * extra.length) - 1;
      const slow = extra[at95];
      const noise = runs.version.map((run) => 1000 * (run.seconds - start)).sort((a, b) => a - b)[at95];
      const note = `median ${Math.round(median(extra))} ms, slowest ${Math.round(extra.at(-1))} ms; --version's own is ${Math.round(noise)} ms`;
      bench.figure("graph path beyond wiki --version, 95th percentile", slow, {
        unit: "ms",
        atMost: 200,
        note,
      });
    },
  },
  {
    name: "graph-unknown",
    description: "unknown titles among English Wikipedia's count: 7M invented articles and 11M redirects",
    async run(bench) {
      const wiki = await titledWiki(bench, bench.scaled(7e6), bench.scaled(11e6));
      const work = bench.scratch();
      await bench.inTurn({ make: () => make(bench, wiki, work) }, { runs: 1 });
      const unknown = (title, answer) => async () => {
        const run = await bench.wiki(["graph", "path", "--work", work, title, wiki.title], { status: 2 });
        assert.ok(run.stderr.includes(answer), run.stderr);
        return run;
      };
      const runs = await bench.inTurn({
        "a typing error": unknown(`${wiki.title.slice(0, -1)}Q`, `"${wiki.title}"`),
        "a part of many titles": unknown("ist of", 'Similar titles: "'),
        "near to none": unknown("List of the quick brown foxes", "No title is similar"),
      });
      for (const [name, ofName] of Object.entries(runs)) {
        const milliseconds = 1000 * median(ofName.map((run) => run.seconds));
        bench.figure(`graph path, unknown title: ${name}`, milliseconds, { unit: "ms", atMost: 2000 });
      }
    },
  },
];
