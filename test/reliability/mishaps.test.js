import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { buildRegion } from "../../fixtures/build.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { article, bzip2, gzip, wikidataDump } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { digestsOf, FINE_GRAINED, Job, withScript } from "../support/job.js";
import { manyItems, manyPages } from "../support/large-dump.js";
import { onlyInAll, scratch } from "../support/wiki.js";

const ITEMS = manyItems(600);
const DUMP = gzip(wikidataDump(ITEMS));
// The page without an item makes articles read the langlinks, which go through pigz.
const PAGES = [...manyPages(600, "en"), article({ language: "en", title: "Itemless", pageid: 9000 })];
const TAGS = [...ITEMS.map(({ id }) => id), { wikipedia: "en:Itemless" }];
const LANGLINKS = [{ from: 9000, language: "it", title: "Senza" }];
const newJob = () =>
  new Job({ tags: TAGS, wikidata: DUMP, wikipedia: { en: PAGES }, langlinks: { en: LANGLINKS } });
const shardsOf = (job) => digestsOf(job.path("out"));

let unbroken;
async function assertFinishesAsUnbroken(job) {
  unbroken ??= newJob();
  await Promise.all([unbroken.run("run"), job.run("run")]);
  assert.deepEqual(shardsOf(job), shardsOf(unbroken));
}

async function until(condition) {
  for (let waited = 0; !condition(); waited += 20) {
    assert.ok(waited < 60_000, `never happened: ${condition}`);
    await sleep(20);
  }
}

function isAlive(pid) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim());
}

/** Starts a step whose program does `before`, and then hangs until it is killed. Returns when it hangs. */
async function startHanging(job, step, program, { before = "", flags = [], env = {} } = {}) {
  const pids = scratch();
  const script = `${before}\ntouch '${pids}'/$$\nexec sleep 600`;
  const started = job.start(step, flags, {
    env: { ...withScript(program, script), ...FINE_GRAINED, ...env },
  });
  await until(() => readdirSync(pids).length > 0 || started.child.exitCode !== null);
  assert.equal(started.child.exitCode, null, started.output.stderr);
  return { ...started, children: () => readdirSync(pids) };
}

/** An import that hangs in mid-dump, after some segments. */
async function hangingImport(job) {
  const content = join(scratch(), "content");
  // The small tables pass, and of the dump only a part.
  const before = `"$REAL" "$@" > '${content}'; head -c 150000 '${content}'; [ $(wc -c < '${content}') -le 150000 ] && exit`;
  const started = await startHanging(job, "import", "pigz", { before, flags: ["--threads", 1] });
  await until(() => job.rows("SELECT 1 FROM scans WHERE name = 'wikidata'").length > 0);
  await until(() => job.rows("SELECT 1 FROM inputs WHERE sha256 IS NULL").length === 0);
  return started;
}

for (const [signal, status] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
]) {
  test(
    `${signal} ends import, articles and subjects with ${status}, though a child hangs, and leaves none`,
    onlyInAll,
    async () => {
      const job = newJob();
      const stop = async ({ child, ended, children }, advice = "Progress is kept") => {
        child.kill(signal);
        const ending = await ended;
        assert.equal(ending.status, status, ending.stderr);
        assert.match(ending.stderr, new RegExp(`Stopped by ${signal}. ${advice}`));
        assert.deepEqual(children().filter(isAlive), []);
      };
      await stop(await hangingImport(job));
      await job.fails("articles", 2, /import .* is not finished/);
      const { stderr } = await job.call("import", ["--verbose"]);
      assert.match(stderr, /reading Wikidata: .* from the last checkpoint/);
      await stop(await startHanging(job, "articles", "pigz"));
      await assertFinishesAsUnbroken(job);
      await stop(
        await startHanging(job, "subjects", "osmium", {
          flags: ["--osm", job.path(job.write("a.opl", "n1 T x1 y1\n"))],
        }),
        "The output file is unchanged",
      );
    },
  );
}

test("osmium does not outlive a process that was killed", onlyInAll, async () => {
  const job = newJob();
  const { child, children } = await startHanging(job, "subjects", "osmium", {
    flags: ["--osm", job.path(job.write("a.opl", "n1 T x1 y1\n"))],
  });
  await sleep(200);
  child.kill("SIGKILL");
  await until(() => !children().some(isAlive));
});

test("a second process is told who holds the work directory; a stopped step takes a copy of its input and refuses a changed one", async () => {
  const job = newJob();
  const { child, ended } = await hangingImport(job);
  for (const step of ["import", "shards", "run"])
    await job.fails(step, 75, new RegExp(`Another process \\(${child.pid}, wiki import\\) is using`));
  child.kill("SIGTERM");
  await ended;
  job.setInputs({ wikidata: job.write("other", bzip2(wikidataDump(ITEMS.slice(1)))) });
  await job.fails(
    "import",
    2,
    /input "wikidata" has changed: .*other is not the file that import began with/,
  );
  job.setInputs({ wikidata: job.write("copy", DUMP) });
  assert.match(
    (await job.call("import", ["--verbose"])).stderr,
    /reading Wikidata: .*copy .* from the last checkpoint/,
  );
  await assertFinishesAsUnbroken(job);
});

test("an input that is changed in place, with the same size and mtime and the same two ends, is refused", async () => {
  const dump = gzip(wikidataDump(ITEMS), { level: 0 });
  const job = new Job({ tags: ["Q1"], wikidata: dump });
  await job.run("import");
  const path = job.path("wikidata.dump");
  const before = statSync(path, { bigint: true });
  execFileSync("touch", ["-r", path, job.path(job.write("times", ""))]);
  writeFileSync(path, dump.fill("!", dump.length >> 1, (dump.length >> 1) + 1), { flag: "r+" });
  execFileSync("touch", ["-r", job.path("times"), path]);
  const after = statSync(path, { bigint: true });
  assert.deepEqual([after.ino, after.size, after.mtimeNs], [before.ino, before.size, before.mtimeNs]);
  await job.fails("import", 2, /input "wikidata" has changed/);
});

test("the disk reserve stops each step with 75", async () => {
  const job = newJob();
  for (const step of ["import", "articles", "shards"]) {
    await job.fails(step, 75, /less than the reserve of .* lower --reserve/, ["--reserve", "900PB"]);
    await job.run(step);
  }
  await assertFinishesAsUnbroken(job);
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", scratch()]).status === 0;

test("a disk that fills up at any point is exit 75, and with more room the run goes on", {
  skip: !canMount && "cannot mount a small disk",
}, async () => {
  const job = newJob();
  const disk = scratch();
  // The small disk exists only for this shell, which enlarges it after each stop.
  const script = `size=64; mount -t tmpfs -o size=64k none '${disk}'
    until "$@"; do echo "status $?"; size=$((size * 3 / 2)); [ $size -lt 99999 ] || exit 1; mount -o remount,size=\${size}k '${disk}'; done
    cp -r '${disk}/out' '${job.work}'`;
  const flags = ["--inputs", job.path("inputs.json"), "--subjects", job.path("subjects.ndjson")];
  const { status, stdout, stderr } = await new Job({ work: disk }).start("run", flags, {
    via: ["unshare", "-rm", "sh", "-c", script, "sh"],
  }).ended;
  assert.equal(status, 0, stderr);
  assert.deepEqual(new Set(stdout.match(/^status \d+/gm)), new Set(["status 75"]), stderr);
  assert.match(stderr, /the disk is full/);
  unbroken ??= newJob();
  await unbroken.run("run");
  assert.deepEqual(shardsOf(job), shardsOf(unbroken));
});

test("a read-only work directory or output folder is named, with exit 2", async () => {
  // Root may write anywhere, unless it gives that right up.
  const via =
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];
  const job = newJob();
  const readOnly = async (folder, step) => {
    chmodSync(folder, 0o555);
    await job.fails(step, 2, /Cannot use .*: it is read-only or permission is denied/, [], { via });
    chmodSync(folder, 0o755);
  };
  await readOnly(job.work, "import");
  await job.run("run");
  rmSync(job.path(`out/cells/${readdirSync(job.path("out/cells"))[0]}`));
  await readOnly(job.work, "shards");
  await readOnly(job.path("out/cells"), "shards");
  await assertFinishesAsUnbroken(job);
});

test("a damaged or newer catalog is refused, and never gives a wrong shard", async () => {
  const job = newJob();
  await job.run("run");
  const intact = job.read("catalog.sqlite");
  const damages = [
    [Buffer.from(intact).fill("x", 0, 16), /database in .* is damaged/],
    [intact.subarray(0, intact.length >> 1), /database in .* is damaged/],
    [
      Buffer.from(intact.toString("latin1").replaceAll('"value":"Place 77"', '"value":"Plaice 7"'), "latin1"),
      /damaged: the entity fact Q77/,
    ],
  ];
  rmSync(job.path("out"), { recursive: true });
  for (const [bytes, message] of damages) {
    job.write("catalog.sqlite", bytes);
    await job.fails("shards", 2, message);
    await job.fails("run", 2, message, ["--out", scratch()]);
  }
  job.write("catalog.sqlite", intact);
  const database = new Database(job.path("catalog.sqlite"));
  database.pragma("user_version = 99");
  database.close();
  await job.fails("shards", 2, /has format 99.*Upgrade wiki-shards/);
});

test("a damaged photo is never shipped, and the next run fetches just that one again", async (t) => {
  const commons = await startCommons({ files: photos });
  t.after(() => commons.close());
  const job = new Job();
  buildRegion(job.work);
  const run = [["--api", commons.api], { env: { WIKI_WAIT_SCALE: "0" } }];
  await job.run("run", ...run);
  const expected = shardsOf(job);
  const asset = join("assets", Object.keys(digestsOf(job.path("assets")))[0]);
  job.write(asset, job.read(asset).fill(0, 50, 60));
  rmSync(job.path("out"), { recursive: true });
  await job.fails("shards", 2, /the photo of File:.* was damaged.*wiki commons/);
  commons.log.length = 0;
  await job.run("run", ...run);
  assert.equal(commons.log.filter(({ kind }) => kind === "media").length, 1);
  assert.deepEqual(shardsOf(job), expected);
});
