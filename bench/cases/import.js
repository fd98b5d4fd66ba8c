import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { otherSubjects, writeSubjects } from "../generators/subjects.js";
import { realShares } from "../generators/world.js";
import { eachDecompressor, GiB } from "../harness.js";
import { describeSizes, generateJob, newWork, stepArguments } from "../job.js";
import { checkWork } from "../truth.js";

const DUMP = "96,000 entities of the real shape, 1.4 GB raw";
const SMALL = { items: 96000, rawBytes: 1.4e9 };
/** A .gz is read so fast that start-up and warm-up would be half of a run on the small dump. */
const LARGE = { items: 550000, rawBytes: 8e9 };
const DECOMPRESSORS = { bz2: "lbzip2", gz: "pigz" };
const PEER = fileURLToPath(new URL("../../node_modules/.bin/wikibase-dump-filter", import.meta.url));

export async function realShapedJob(bench, format, { size = SMALL, ...options } = {}) {
  const counts = realShares(bench.scaled(size.items));
  const job = await generateJob(bench, `wikidata-${format}`, {
    counts,
    detail: "full",
    format,
    level: 9,
    ...options,
  });
  describeSizes(`${job.dump.entities} entities`, job.dump);
  assert.ok(
    bench.scale < 1 || job.dump.rawBytes >= size.rawBytes,
    `the targets are set for a dump of at least ${size.rawBytes / 1e9} GB`,
  );
  return job;
}

export async function checkedImport(bench, job, { work = newWork(bench, job), flags = [] } = {}) {
  const run = await bench.wiki([...stepArguments("import", job, work), ...flags]);
  await checkWork(bench, work, job);
  return run;
}

function folderBytes(dir) {
  const files = readdirSync(dir, { recursive: true }).map((name) => statSync(join(dir, name)));
  return files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0);
}

function countItalianLabels(work) {
  const catalog = new Database(join(work, "catalog.sqlite"), { readonly: true });
  const sql = "SELECT count(*) FROM facts WHERE body ->> '$.entity.labels.it.language' = 'it'";
  const count = catalog.prepare(sql).pluck().get();
  catalog.close();
  return count;
}

const importWithEach = (bench, job) => eachDecompressor((flags) => checkedImport(bench, job, { flags }));
/** Many gzip members go through zlib with either decompressor. */
const importOf = (bench, job, format) =>
  format === "gz" ? () => checkedImport(bench, job) : importWithEach(bench, job);

const againstDecompression = (format, description, target, options) => ({
  name: `import-${format}`,
  description,
  runs: 5,
  async run(bench) {
    const job = await realShapedJob(bench, format, options);
    const program = DECOMPRESSORS[format];
    const runs = await bench.inTurn({
      [program]: () => bench.exec([program, "-dc", job.wikidata], { stdout: "ignore" }),
      import: importOf(bench, job, format),
    });
    bench.ratio(`import .${format} / ${program} -dc`, runs.import, runs[program], target);
    bench.memory(`import .${format}, memory`, runs.import, { atMost: GiB });
  },
});

const tenTimes = (format, options) => ({
  name: `import-tenfold-${format}`,
  description:
    `memory on ${DUMP}, and on ten times as many with the same subjects. ` +
    "The further ones have new ids and the same shapes",
  long: true,
  async run(bench) {
    const job = await realShapedJob(bench, format, options);
    const tenfold = await realShapedJob(bench, format, { ...options, times: 10 });
    const runs = await bench.inTurn({
      once: importOf(bench, job, format),
      tenfold: importOf(bench, tenfold, format),
    });
    bench.memory(`import .${format}, memory at ten times`, runs.tenfold);
    bench.memoryRatio(`import .${format}, memory at ten times / once`, runs.tenfold, runs.once, {
      atMost: 1.3,
    });
  },
});

export const cases = [
  againstDecompression("bz2", `${DUMP}, as one lbzip2 stream`, { atMost: 1, system: { atMost: 1.35 } }),
  againstDecompression(
    "gz",
    "550,000 entities of the real shape, over 8 GB raw, as 48 gzip members",
    { atMost: 2, cpuAtMost: 3 },
    { size: LARGE, detail: "repeated", level: 6 },
  ),
  {
    name: "import-resume",
    description: "the .bz2 import again after a SIGKILL at 70% of a full run's time",
    runs: 5,
    async run(bench) {
      const job = await realShapedJob(bench, "bz2");
      const runs = await bench.inTurn({
        full: importWithEach(bench, job),
        rerun: eachDecompressor(async (flags, round, { full }) => {
          const work = newWork(bench, job);
          const { killed } = await bench.wiki([...stepArguments("import", job, work), ...flags], {
            killAfter: 0.7 * full[round].seconds,
          });
          assert.ok(killed, "the import ended before it could be killed; is the machine busy?");
          return checkedImport(bench, job, { work, flags });
        }),
      });
      const target = { unit: "%", atMost: 0.45, system: { atMost: 0.45 } };
      bench.ratio("rerun after a kill at 70% / full run", runs.rerun, runs.full, target);
    },
  },
  {
    name: "import-cache",
    description:
      "150 other subjects from the same .bz2, with the --cache of a first import; Italian added to that",
    runs: 5,
    async run(bench) {
      const job = await realShapedJob(bench, "bz2");
      const others = otherSubjects(job.world, bench.scaled(150));
      const next = { ...job, subjects: () => others, subjectsFile: join(bench.scratch(), "subjects.ndjson") };
      await writeSubjects(next.subjectsFile, others);
      const caches = {};
      const works = {};
      const runs = await bench.inTurn({
        first: eachDecompressor((flags) => {
          caches[flags] = bench.scratch();
          works[flags] = newWork(bench, job);
          return checkedImport(bench, job, {
            work: works[flags],
            flags: [...flags, "--cache", caches[flags]],
          });
        }),
        language: eachDecompressor(async (flags) => {
          const run = await bench.wiki([
            ...stepArguments("import", job, works[flags]),
            ...flags,
            "--languages",
            "it",
          ]);
          assert.ok(countItalianLabels(works[flags]) > 0);
          return run;
        }),
        next: eachDecompressor((flags) =>
          checkedImport(bench, next, { flags: [...flags, "--cache", caches[flags]] }),
        ),
      });
      bench.ratio("other subjects with --cache / first import", runs.next, runs.first, {
        unit: "%",
        atMost: 0.15,
      });
      bench.ratio("a further language / first import", runs.language, runs.first, {
        unit: "%",
        atMost: 0.15,
      });
      const cacheBytes = Math.max(...Object.values(caches).map(folderBytes));
      bench.figure("cache size / .bz2 size", cacheBytes / job.dump.bytes, { unit: "%", atMost: 0.1 });
      bench.memory("first import with --cache, memory", runs.first, { atMost: GiB });
      bench.memory("other subjects with --cache, memory", runs.next, { atMost: GiB });
    },
  },
  {
    name: "import-page-table",
    description:
      "a page table of 10M rows, 3% of them redirects, " +
      "beside a JSON dump of only 1,000 subjects and their closure",
    runs: 5,
    async run(bench) {
      const counts = realShares(Math.ceil(bench.scaled(10e6) / 1.033), 1000);
      const job = await generateJob(bench, "page-table", { counts, detail: "lean", onlyNeeded: true });
      const runs = await bench.inTurn({
        pigz: () => bench.exec(["pigz", "-dc", join(job.dir, "page.sql.gz")], { stdout: "ignore" }),
        import: importWithEach(bench, job),
      });
      bench.ratio("import of the page table / pigz -dc", runs.import, runs.pigz, { atMost: 3 });
      bench.memory("import of the page table, memory", runs.import, { atMost: GiB });
    },
  },
  {
    name: "import-peer",
    description:
      "wikibase-dump-filter on the smaller dump as .gz, once. It only picks the items with P131, and follows no closure",
    async run(bench) {
      const job = await realShapedJob(bench, "gz");
      const pipeline = [
        "bash",
        "-o",
        "pipefail",
        "-c",
        'pigz -dc "$0" | "$1" "$2" --quiet --claim P131 | wc -l',
      ];
      async function peer() {
        const run = await bench.exec([...pipeline, job.wikidata, process.execPath, PEER]);
        assert.equal(Number(run.stdout), job.dump.withP131);
        return run;
      }
      const runs = await bench.inTurn(
        { "wikibase-dump-filter": peer, import: () => checkedImport(bench, job) },
        { runs: 1 },
      );
      bench.ratio("wikibase-dump-filter / import .gz", runs["wikibase-dump-filter"], runs.import);
    },
  },
  // The fastest gzip level, because the larger dump is 14 GB raw.
  tenTimes("gz", { level: 1 }),
  tenTimes("bz2"),
];
