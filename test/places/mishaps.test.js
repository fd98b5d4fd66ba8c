import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { exportPlaces } from "../../dist/index.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { Job, sha256 } from "../support/job.js";
import { copyOf, ON_LOOPBACK } from "../support/region.js";
import { scratch, WIKI } from "../support/wiki.js";
import { rowsOf } from "./support.js";

const FILES = photos.slice(0, 3);

/** A job with a place for each of `FILES`, which asks a Commons that has `files`. */
async function jobWithPhotos(files) {
  const items = FILES.map(({ title }, at) => item({ id: `Q${at + 1}`, claims: { P18: [title] } }));
  const job = new Job({ tags: items.map(({ id }) => id), items });
  const commons = await startCommons({ files });
  const flags = ["--api", commons.api, "--main-photos"];
  await job.run("run", flags, { env: ON_LOOPBACK }).finally(() => commons.close());
  return job;
}

const job = await jobWithPhotos(FILES);

function exported(work, options = {}) {
  return exportPlaces({ work, out: join(scratch(), "p.gpkg"), reserve: 0, ...options });
}

test("a photo that a later job found deleted or not free does not come from an earlier one", async () => {
  const withPhoto = async (...works) =>
    rowsOf((await exported(works)).out, "SELECT id FROM places WHERE photo ORDER BY id").map(({ id }) => id);
  const later = await jobWithPhotos([{ ...FILES[1], license: "CC BY-NC 2.0" }, FILES[2]]);
  assert.deepEqual(await withPhoto(job.work, later.work), ["Q3"]);
  assert.deepEqual(await withPhoto(later.work, job.work), ["Q3"]);
  const restored = await jobWithPhotos(FILES);
  assert.deepEqual(await withPhoto(later.work, restored.work), ["Q1", "Q2", "Q3"]);
});

test("a damaged or absent picture is refused, with a remedy that works", async () => {
  const commons = await startCommons({ files: FILES });
  const copy = new Job({ work: copyOf(job.work) });
  const digest = sha256(FILES[0].bytes());
  const picture = copy.path(`assets/${digest.slice(0, 2)}/${digest}`);
  try {
    writeFileSync(picture, readFileSync(picture).subarray(0, 100));
    await assert.rejects(exported(copy.work), {
      code: "input",
      message: /dawn\.png, is damaged\. Delete it/,
    });
    rmSync(picture);
    await assert.rejects(exported(copy.work), { code: "input", message: /is gone.*wiki commons --work/ });
    await copy.run("commons", ["--api", commons.api], { env: ON_LOOPBACK });
  } finally {
    await commons.close();
  }
  assert.equal((await exported(copy.work)).with_photo, 3);
});

test("the log of an edit to the earlier GeoPackage does not spoil the new one", async () => {
  const { out } = await exported(job.work);
  const editor = new Database(out);
  editor.pragma("journal_mode = WAL");
  editor.exec("DELETE FROM objects");
  await assert.rejects(exported(job.work, { out }), /--overwrite/);
  await exported(job.work, { out, overwrite: true });
  assert.equal(rowsOf(out, "SELECT osm FROM objects").length, 3);
  editor.close();
});

test("no input and no file of a further job is written over", async () => {
  const further = copyOf(job.work);
  for (const [target, message] of [
    [job.path("wikidata.dump"), /is an input of this command/],
    [join(further, "catalog.sqlite"), /is one of the work directory's own files/],
  ]) {
    const out = join(scratch(), "link.gpkg");
    symlinkSync(target, out);
    await assert.rejects(exported([job.work, further], { out }), { code: "input", message });
  }
});

test("run refuses an --export that cannot be written before it does any work", async () => {
  const fresh = new Job({ tags: ["Q1"], items: [item({ id: "Q1" })] });
  const folder = join(scratch(), "locked.gpkg");
  mkdirSync(folder);
  chmodSync(folder, 0o555);
  // Root may write anywhere, unless it gives that right up.
  const via =
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];
  await fresh.fails("run", 2, /locked\.gpkg: it is read-only/, ["--export", join(folder, "p.gpkg")], { via });
  await fresh.fails("run", 2, /is a folder\. Give --export/, ["--export", folder]);
  assert.equal(existsSync(fresh.path("catalog.sqlite")), false);
});

test("an export before articles says why it has no texts", async () => {
  const early = new Job({ tags: ["Q1"], items: [item({ id: "Q1" })], work: join(scratch(), "my job") });
  await early.run("import");
  const { stderr } = await early.call("export", ["--out", early.path("p.gpkg")]);
  assert.match(stderr, /articles step .* has not run.* wiki articles --work '.*my job'/);
});

test("status gives the command that writes the same file again", async () => {
  const out = join(scratch(), "it's here.gpkg");
  const choice = { kinds: ["other", "peak"], bbox: [-8, 40, 9, 47], minRank: 0.01, languages: ["de", "en"] };
  await exported([job.work, copyOf(job.work)], { out, ...choice, photos: false });
  const first = readFileSync(out);
  rmSync(out);
  const { next } = await job.run("status");
  assert.match(next.command, /^wiki export --work \S+ --work \S+ --out /);
  const script = `wiki() { "$NODE" "$WIKI" "$@" --reserve 0; }; ${next.command}`;
  const env = { ...process.env, NODE: process.execPath, WIKI };
  execFileSync("sh", ["-c", script], { env, stdio: "pipe" });
  assert.ok(readFileSync(out).equals(first));
  assert.equal((await job.run("status")).next.command, null);
});

test("a stopped export does not say that its progress is kept", async () => {
  const out = join(scratch(), "p.gpkg");
  const intercept = () => call.child.kill("SIGINT");
  const gateway = await startCommons({ asGateway: true, intercept });
  const flags = [
    "--out",
    out,
    "--qrank",
    "latest",
    "--via",
    gateway.origin,
    "--contact",
    "tests@wiki.invalid",
  ];
  const call = job.start("export", flags, { env: ON_LOOPBACK });
  const { status, stderr } = await call.ended.finally(() => gateway.close());
  assert.equal(status, 130, stderr);
  assert.match(
    stderr,
    /Stopped by SIGINT\. The output file is unchanged\. The next run starts this step from/,
  );
  const { next } = await job.run("status");
  assert.equal(next.command, `wiki export --work ${job.work} --out ${out} --qrank latest`);
  assert.match(next.reason, /will start from the beginning/);
});
