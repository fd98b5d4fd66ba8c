import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { wikidataGzip } from "../../fixtures/formats.js";
import { needsSlurm, startSlurm, until } from "../support/slurm.js";
import { WIKI } from "../support/wiki.js";
import { ITEMS, jobOn, runToShards } from "./support.js";

const SCRIPT = fileURLToPath(new URL("../../slurm/prepare.sh", import.meta.url));

/** Kills the first run of the last part as it is about to put its third slice in place. */
const KILLER = `
import promises from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
const { rename } = promises;
let slices = 0;
promises.rename = (from, to) => {
  const isDoomed = process.env.SLURM_ARRAY_TASK_ID === "3" && !process.env.SLURM_RESTART_COUNT;
  if (isDoomed && ++slices === 3) process.kill(process.pid, "SIGKILL");
  return rename(from, to);
};
syncBuiltinESMExports();`;

test(
  "the shipped script fills a cache on Slurm, with one task killed and requeued",
  needsSlurm,
  async (context) => {
    const run = await startSlurm(context);
    const dump = wikidataGzip(ITEMS);
    const job = jobOn(dump);
    const env = {
      WIKI,
      WIKI_RESERVE: "0",
      WIKI_SEGMENT_BYTES: "200",
      NODE_OPTIONS: `--import ${job.path(job.write("killer.mjs", KILLER))}`,
    };
    const flags = ["--cpus-per-task=1", "--output=%x-%a.log"];
    const ids = await run(SCRIPT, ["inputs.json", "the cache", "3", ...flags], { cwd: job.work, env });
    assert.match(ids, /^\d+ \d+\n$/);
    await until("the queue is empty", async () => (await run("squeue", ["--noheader"])) === "");

    const jobs = (await run("scontrol", ["--oneliner", "show", "jobs"])).trim().split("\n");
    const endings = jobs.map((line) =>
      ["JobName", "ArrayTaskId", "JobState", "Restarts"]
        .map((key) => line.match(` ${key}=(\\S+)`)?.[1])
        .join(),
    );
    assert.deepEqual(endings.sort(), [
      "wiki-join,,COMPLETED,0",
      "wiki-part,1,COMPLETED,0",
      "wiki-part,2,COMPLETED,0",
      "wiki-part,3,COMPLETED,1",
    ]);
    const log = (name) => readFileSync(job.path(name), "utf8");
    assert.match(log("wiki-part-3.log"), /Killed.*has part 3 of 3\. .* had been read before/s);
    // Slurm's number for a job that is in no array.
    assert.match(
      log("wiki-join-4294967294.log"),
      /has the Wikidata index and redirects\. Read 0 B of the dump/,
    );

    const cached = await runToShards(job, ["--cache", job.path("the cache")]);
    assert.ok(!cached.stages.has("reading Wikidata"));
    assert.deepEqual(cached.files, (await runToShards(jobOn(dump))).files);
  },
);

test("the script refuses bad arguments before it submits anything", () => {
  const refusals = [
    [[SCRIPT, "cache", "0"], /^Usage/],
    [["absent.json", "cache", "4"], /^absent\.json does not exist/],
    [[SCRIPT, "cache", "4", "--array=1-4%2"], /^Leave out --array=1-4%2/],
  ];
  for (const [args, message] of refusals) {
    const { status, stderr } = spawnSync(SCRIPT, args, { encoding: "utf8" });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
