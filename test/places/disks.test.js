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

/** The JSON that a module prints when the command `via` runs it. */
function printedBy(via, source) {
  const [program, ...args] = [...via, process.execPath, "--input-type=module", "--eval", source];
  return JSON.parse(execFileSync(program, args));
}

/** The endings of several calls, which share one process. */
function callsThrough(via, calls) {
  return printedBy(
    via,
    `import { wiki } from "${new URL("../support/wiki.js", import.meta.url)}";
     const endings = [];
     for (const args of ${JSON.stringify(calls)}) endings.push(await wiki([...args, "--json"]));
     console.log(JSON.stringify(endings));`,
  );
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
  const out = join(scratch(), "p.gpkg");
  const onJob = [
    ["lint"],
    ["status"],
    ["failures"],
    ["why", "Q101"],
    ["candidates", "--out", `${out}.ndjson`],
  ];
  const endings = callsThrough(via, [
    ["places", "get", file, "Q101"],
    ["diff", GPKG, file],
    ["export", "--work", region.work, "--work", work, "--out", out],
    ...onJob.map((args) => [...args, "--work", work]),
  ]);
  for (const { status, stderr } of endings) assert.equal(status, 0, stderr);
  const [got, diff, exported] = endings.map(({ result }) => result);
  assert.deepEqual([got.places[0].id, diff.changed, exported.places], ["Q101", 0, places]);
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", scratch()]).status === 0;

const needsMount = { skip: !canMount && "no tmpfs can be mounted" };

function withFullDisk(disk) {
  const fill = `mount -t tmpfs -o size=4k none '${disk}' && head -c 4096 /dev/zero > '${disk}/full' && exec "$@"`;
  return ["unshare", "-rm", "sh", "-c", fill, "sh"];
}

test("a full disk is named by the output on it", needsMount, () => {
  const disk = scratch();
  region.write("ids.json", '["Q101"]');
  const calls = [
    ["export", "p.gpkg"],
    ["export", "p.pmtiles"],
    ["export", "p.geojsonl"],
    ["candidates", "c.ndjson"],
    ["facts", "facts", "--selected", region.path("ids.json")],
    ["shards", "out"],
  ].map(([command, name, ...flags]) => [command, "--work", region.work, "--out", join(disk, name), ...flags]);
  for (const { status, stderr } of callsThrough(withFullDisk(disk), calls)) {
    assert.equal(status, 75, stderr);
    assert.match(stderr, new RegExp(`Cannot write to ${disk}/\\S+: the disk is full`));
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
});

test("a full temporary folder is named, and not the PMTiles file", needsMount, () => {
  const disk = scratch();
  const error = printedBy(
    [...withFullDisk(disk), "env", `SQLITE_TMPDIR=${disk}`],
    `import { openPmtiles } from "${new URL("../../dist/places/formats/pmtiles.js", import.meta.url)}";
     const writer = openPmtiles(${JSON.stringify(join(scratch(), "p.pmtiles"))}, {});
     // Labels go to disk only once they outgrow SQLite's cache.
     const place = { name: "A".repeat(2 ** 20), lon: 0, lat: 0, bounds: [0, 0, 0, 0], min_zoom: 0, texts: [] };
     try { for (let n = 0; n < 40; n++) writer.add(place); } catch (error) { console.log(JSON.stringify(error)); }`,
  );
  assert.deepEqual(error, { code: "SQLITE_FULL", path: disk });
});
