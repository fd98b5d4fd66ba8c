// Full disks, read-only folders, and GeoPackages that another program has changed.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { copyOf, finishedRegion } from "../support/region.js";
import { scratch, wikiFails, wikiResult } from "../support/wiki.js";
import { needsGdal, OGR2OGR } from "./support.js";

const region = await finishedRegion();
const GPKG = join(scratch(), "p.gpkg");
const { places, with_photo } = await region.run("export", ["--out", GPKG]);

function edited(sql, folder = scratch()) {
  const path = join(folder, "edited.gpkg");
  copyFileSync(GPKG, path);
  new Database(path).exec(sql).close();
  return path;
}

test("a copy by ogr2ogr is refused with the reason where it lacks an index", needsGdal("GPKG"), async () => {
  const copy = join(scratch(), "copy.gpkg");
  execFileSync(OGR2OGR, [copy, GPKG], { stdio: "ignore" });
  await wikiFails(["places", "search", copy, "falk"], 2, /copy\.gpkg lacks .*names_fts.*ogr2ogr/);
  assert.equal((await wikiResult(["diff", GPKG, copy])).changed, 0);
});

test("a GeoPackage without a table, a column or a row of about is refused", async () => {
  for (const sql of [
    "DROP TABLE photos",
    "ALTER TABLE texts DROP summary",
    "DELETE FROM about WHERE fid = 3",
  ]) {
    const path = edited(sql);
    await wikiFails(["places", "get", path, "Q101"], 2, /edited\.gpkg (lacks|is not)/);
    await wikiFails(["diff", GPKG, path], 2, /edited\.gpkg (lacks|is not)/);
  }
});

test("diff sees photos that are gone although places still name them", async () => {
  assert.ok(with_photo > 0);
  for (const sql of ["DELETE FROM photos", "UPDATE photos SET data = x''"]) {
    const { shares } = await wikiResult(["diff", GPKG, edited(sql)]);
    assert.deepEqual(shares.photos, { old: with_photo, gone: with_photo });
  }
});

test("commands that only read work in read-only folders", async (t) => {
  // Root may write anywhere, unless it gives that right up.
  const via =
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];
  const work = copyOf(region.work);
  // As a GIS leaves it.
  const file = edited("PRAGMA journal_mode = WAL", work);
  for (const suffix of ["-wal", "-shm"]) rmSync(join(work, `catalog.sqlite${suffix}`), { force: true });
  chmodSync(work, 0o555);
  t.after(() => chmodSync(work, 0o755));
  const read = (...args) => wikiResult(args, { via });
  assert.equal((await read("places", "get", file, "Q101")).places[0].id, "Q101");
  assert.equal((await read("diff", GPKG, file)).changed, 0);
  const out = join(scratch(), "p.gpkg");
  assert.equal((await read("export", "--work", region.work, "--work", work, "--out", out)).places, places);
  for (const args of [
    ["lint"],
    ["status"],
    ["failures"],
    ["why", "Q101"],
    ["candidates", "--out", `${out}.ndjson`],
  ]) {
    await read(...args, "--work", work);
  }
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", scratch()]).status === 0;

test("a full disk is named by the output on it", {
  skip: !canMount && "no tmpfs can be mounted",
}, async () => {
  const disk = scratch();
  const fill = `mount -t tmpfs -o size=4k none '${disk}' && head -c 4096 /dev/zero > '${disk}/full' && exec "$@"`;
  const via = ["unshare", "-rm", "sh", "-c", fill, "sh"];
  const message = new RegExp(`Cannot write to ${disk}/\\S+: the disk is full`);
  region.write("ids.json", '["Q101"]');
  for (const [command, name, ...flags] of [
    ["export", "p.gpkg"],
    ["export", "p.pmtiles"],
    ["export", "p.geojsonl"],
    ["candidates", "c.ndjson"],
    ["facts", "facts", "--selected", region.path("ids.json")],
    ["shards", "out"],
  ]) {
    await region.fails(command, 75, message, ["--out", join(disk, name), ...flags], { via });
  }
});
