import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import zstd from "@mongodb-js/zstd";
import { pack } from "tar-stream";
import { verifyShards } from "../../dist/inspect/verify/index.js";
import { encodeFact } from "../../dist/model/facts.js";
import { readIndex, readShard } from "../../fixtures/shard-reader.js";
import { Job, sha256 } from "../support/job.js";
import { copyOf, finishedRegion } from "../support/region.js";
import { needsSamples, SAMPLES, scratch, wikiFails, wikiResult } from "../support/wiki.js";

const [COMMON, CELL] = ["common.tar.zst", "cells/0300-0263.tar.zst"];
const region = await finishedRegion();
const sound = region.path("out");

function editIndex(out, edit) {
  const index = readIndex(out);
  edit(index);
  writeFileSync(join(out, "index.json"), JSON.stringify(index));
}

/** Replaces a shard, and makes its entry match. */
function replace(out, path, bytes, more = {}) {
  writeFileSync(join(out, path), bytes);
  const entry = { sha256: sha256(bytes), bytes: bytes.length, ...more };
  editIndex(out, ({ shards }) =>
    Object.assign(
      shards.find((shard) => shard.path === path),
      entry,
    ),
  );
}

/**
 * Writes a shard anew with another tar writer. A member is `{fact}` or `{asset}`, and may override `bytes`
 * and `header`.
 */
async function repack(out, path, edit) {
  const { facts, assets } = await readShard(join(out, path));
  const members = facts.flatMap((fact) =>
    fact.asset ? [{ fact }, { asset: assets.get(fact.asset.path) }] : [{ fact }],
  );
  edit(
    members,
    (name) => members.find(({ fact }) => `${fact?.kind} ${fact?.key}` === name) ?? assert.fail(`no ${name}`),
  );
  const tar = pack();
  const kept = members.filter(({ isGone }) => !isGone);
  for (const { fact, asset, bytes = asset ?? Buffer.from(encodeFact(fact)), header } of kept) {
    const name = fact ? `content/${fact.kind}/${sha256(bytes)}.json` : `content/assets/${sha256(bytes)}`;
    tar.entry({ name, mode: 0o644, mtime: new Date(0), ...header }, bytes);
  }
  tar.finalize();
  replace(out, path, await zstd.compress(await buffer(tar)), {
    facts: kept.filter(({ fact }) => fact).length,
  });
}

const members =
  (edit, path = CELL) =>
  (out) =>
    repack(out, path, edit);
const member = (name, edit, path) => members((_, find) => edit(find(name)), path);
const fact = (name, edit) => member(name, ({ fact }) => edit(fact));
const set = (name, fields, path) => member(name, (found) => Object.assign(found, fields), path);
const without = (name, path) => set(name, { isGone: true }, path);
const text = (name, edit) =>
  member(name, (found) =>
    Object.assign(found, { bytes: Buffer.from(edit(encodeFact(found.fact)), "latin1") }),
  );
const index = (edit) => (out) => editIndex(out, edit);
const packed = (edit) => (out) => replace(out, CELL, edit(readFileSync(join(out, CELL))));
const frames = (cut) => async (out) => {
  const parts = cut((await readShard(join(out, CELL))).tar);
  replace(out, CELL, Buffer.concat(await Promise.all(parts.map((part) => zstd.compress(part)))));
};
const firstAsset = (all) => all.find(({ asset }) => asset);
const witness = (file, name) => file[name].query.pages.compact.imageinfo[0];
const [ITEM, PHOTO] = ["entity Q101", "File:Falkenwacht Castle at dawn.png"];
const FILE = `file ${PHOTO}`;
const frameHeader = Buffer.from("28b52ffd0058", "hex");
const wideFrameHeader = Buffer.from("28b52ffd0088", "hex");
const runOfZeros = Buffer.from("02001000", "hex");

const DAMAGE = [
  [
    "index",
    /not the name of a shard/,
    index(({ shards }) => shards.push({ ...shards[0], path: "../x.tar.zst" })),
  ],
  ["index", /twice/, index(({ shards }) => shards.push(shards[1]))],
  ["index", /out of order/, index(({ shards }) => shards.reverse())],
  ["index", /does not list common/, index(({ shards }) => shards.shift())],
  ["index", /is not listed/, index(({ shards }) => shards.pop())],
  ["index", /lacks the count subjects$/, index(({ counts }) => delete counts.subjects)],
  ["index", /facts, but index.json says/, index(({ shards }) => shards[0].facts++)],
  ["digest", /is not there/, (out) => rmSync(join(out, CELL))],
  ["digest", /bytes, but index.json says/, index(({ shards }) => shards[0].bytes++)],
  [
    "digest",
    /does not have the SHA-256/,
    index(({ shards }) => Object.assign(shards[0], { sha256: sha256("") })),
  ],
  ["archive", /cut short inside the zstd frame/, packed((bytes) => bytes.subarray(0, -9))],
  ["archive", /cut short before the end marker/, packed(() => Buffer.alloc(0))],
  ["archive", /no zstd frame at byte [1-9]/, packed((bytes) => Buffer.concat([bytes, Buffer.from("more")]))],
  [
    "archive",
    /does not decode/,
    packed(() => Buffer.concat([frameHeader, Buffer.from("250000ffffffff", "hex")])),
  ],
  ["archive", /bad block/, packed(() => Buffer.concat([frameHeader, Buffer.from("070000", "hex")]))],
  [
    "archive",
    /data after the end/,
    packed(() => Buffer.concat([frameHeader, ...Array(9000).fill(runOfZeros)])),
  ],
  ["archive", /only empty blocks/, packed(() => Buffer.concat([frameHeader, Buffer.alloc(9000)]))],
  [
    "archive",
    /window past the limit/,
    packed(() => Buffer.concat([wideFrameHeader, ...Array(200).fill(runOfZeros)])),
  ],
  ["archive", /cut short inside content/, frames((tar) => [tar.subarray(0, 600)])],
  [
    "archive",
    /cut short before the end marker of its tar/,
    frames((tar) => [tar.subarray(0, 600), tar.subarray(600, -1024)]),
  ],
  ["archive", /cut short inside the end marker/, frames((tar) => [tar.subarray(0, -512)])],
  ["archive", /data after the end/, frames((tar) => [tar, tar])],
  ["archive", /no ustar header at byte 0/, frames((tar) => [tar.fill("x", 3, 4)])],
  ["archive", /limit of 32 MiB/, members((all) => all.push({ asset: Buffer.alloc(2 ** 25 + 1) }))],
  ["member", /mode 755/, set(ITEM, { header: { mode: 0o755 } })],
  ["member", /an owner/, set(ITEM, { header: { uid: 1000 } })],
  ["member", /a time/, set(ITEM, { header: { mtime: new Date(5000) } })],
  [
    "member",
    /not a regular file/,
    members((all) =>
      all.unshift({ asset: Buffer.alloc(0), header: { name: "content/", type: "directory" } }),
    ),
  ],
  [
    "member",
    /not named after its kind and/,
    set(ITEM, { header: { name: `content/entity/${sha256("")}.json` } }),
  ],
  [
    "member",
    /not named after the SHA-256/,
    members((all) => Object.assign(firstAsset(all), { header: { name: `content/assets/${sha256("")}` } })),
  ],
  ["order", /is after/, members((all) => all.unshift(all.pop()))],
  ["order", /is repeated/, members((all) => all.unshift(all[0]))],
  ["fact", /cannot be read as JSON/, text(ITEM, (json) => json.slice(1))],
  ["fact", /lacks a known kind/, text(ITEM, () => "[]\n")],
  ["fact", /not UTF-8/, text(ITEM, (json) => json.replace("Falkenwacht", "\xff"))],
  ["fact", /larger than 16 MiB/, text(ITEM, (json) => json.replace("Falkenwacht", "x".repeat(2 ** 24)))],
  ["fact", /final newline/, text(ITEM, (json) => json.trimEnd())],
  ["fact", /no spaces/, text(ITEM, (json) => json.replace(":", ": "))],
  ["fact", /sorted keys/, text(ITEM, (json) => json.replace("{", '{"z":1,'))],
  ["fact", /does not fit its kind/, fact(ITEM, (item) => Object.assign(item, { key: "101" }))],
  ["fact", /lacks lead_html/, fact("article en:Falkenwacht Castle", (article) => delete article.lead_html)],
  [
    "fact",
    /no usable lead_html, license/,
    fact("article en:Falkenwacht Castle", (article) =>
      Object.assign(article, { lead_html: null, license: null }),
    ),
  ],
  ["fact", /Q101 has no usable entity/, fact(ITEM, (item) => Object.assign(item, { entity: null }))],
  ["fact", /has no usable entity/, fact(ITEM, (item) => Object.assign(item.entity, { id: "Q5" }))],
  [
    "fact",
    /no usable identity/,
    fact("link wikidata:Q101", (link) => Object.assign(link, { identity: null })),
  ],
  ["fact", /neither present nor missing/, fact(ITEM, (item) => Object.assign(item, { status: "failed" }))],
  ["fact", /without a proof/, fact(ITEM, (item) => Object.assign(item, { status: "missing" }))],
  [
    "same_bytes",
    /entity Q301 differs from its copy in common/,
    fact("entity Q301", (item) => item.revision++),
  ],
  ["asset", /not followed by its asset/, members((all) => Object.assign(firstAsset(all), { isGone: true }))],
  ["asset", /follows no file fact/, without(FILE)],
  ["asset", /is there twice/, members((all) => all.push(firstAsset(all)))],
  ["asset", /a size that differs/, fact(FILE, (file) => file.asset.bytes++)],
  [
    "asset",
    /path that is not its digest/,
    fact(FILE, (file) => Object.assign(file.asset, { path: "assets/x" })),
  ],
  ["witness", /lacks the witness revision_after/, fact(FILE, (file) => delete file.revision_after)],
  ["witness", /disagree/, fact(FILE, (file) => witness(file, "revision_before").description_revision++)],
  ["witness", /no present commons fact/, without(`commons ${PHOTO}`)],
  ["witness", /asset URL/, fact(FILE, (file) => Object.assign(file.asset, { url: "elsewhere" }))],
  ["witness", /a different revision/, fact(`commons ${PHOTO}`, (description) => description.revision++)],
  ["closure", /lacks entity Q101/, without(ITEM)],
  ["closure", /lacks entity Q901, which link/, without("entity Q901")],
  ["closure", /lacks article de:Alte Mühle/, without("article de:Alte Mühle (Orlen)")],
  ["closure", /lacks entity Q302, a locale/, without("entity Q302")],
  ["closure", /class Q299 is not in the common/, without("entity Q299", COMMON)],
  ["closure", /class Q206 is not in the common/, without("entity Q206", COMMON)],
];

for (const [rule, message, damage] of DAMAGE) {
  test(`verify finds ${rule}: ${message.source}`, async () => {
    const out = copyOf(sound);
    await damage(out);
    const { faults } = await verifyShards({ out });
    assert.ok(
      faults.some((fault) => fault.rule === rule && message.test(fault.text)),
      JSON.stringify(faults),
    );
  });
}

test("another tar writer, other frames and other spellings of a number are no fault", async () => {
  const skippable = Buffer.from("502a4d18020000006869", "hex");
  const respell = (found) =>
    Object.assign(found, { bytes: Buffer.from(encodeFact(found.fact).replace(/("lastrevid":\d+)/, "$1.0")) });
  for (const change of [
    member(ITEM, respell),
    frames((tar) => [tar.subarray(0, 700), tar.subarray(700), Buffer.alloc(9216)]),
    packed((bytes) => Buffer.concat([skippable, bytes])),
  ]) {
    const out = copyOf(sound);
    await change(out);
    assert.deepEqual((await verifyShards({ out })).faults, []);
  }
});

test("the fixtures' shards are sound, with and without text", async () => {
  const result = await wikiResult(["verify", sound]);
  assert.equal(
    result.facts,
    readIndex(sound).shards.reduce((sum, { facts }) => sum + facts, 0),
  );
  assert.ok(result.assets > 0);
  const out = scratch();
  await region.run("shards", ["--no-text", "--out", out]);
  assert.deepEqual((await verifyShards({ out })).faults, []);
});

test("the europe sample's shards are sound", needsSamples, async () => {
  const job = new Job();
  await job.run("run", ["--inputs", join(SAMPLES, "europe/inputs.json")]);
  assert.equal((await wikiResult(["verify", job.path("out")])).fault_count, 0);
});

test("the command lists the faults and exits with 2, also with --json", async () => {
  const out = copyOf(sound);
  await without("entity Q302")(out);
  const { stdout } = await wikiFails(["verify", out], 2, /has 1 fault\./);
  assert.match(stdout, /^cells\/0300-0263.tar.zst: lacks entity Q302, a locale of Q\d+ \[closure\]\n$/);
  const { result } = await wikiFails(["verify", out, "--json"], 2, /has 1 fault\./);
  assert.deepEqual([result.event, result.fault_count, result.faults[0].path], ["error", 1, CELL]);
});

test("a folder without a readable index is refused", async () => {
  await assert.rejects(verifyShards({ out: region.work }), /Did you mean .*out\?/);
  await wikiFails(["verify", join(sound, "index.json")], 2, /is a file.*checks only folders of shards/);
  const out = copyOf(sound);
  editIndex(out, (found) => Object.assign(found, { format: 2, shards: {} }));
  await assert.rejects(verifyShards({ out }), /has format 2.*Upgrade/);
  writeFileSync(join(out, "index.json"), '{"shards": [');
  await assert.rejects(verifyShards({ out }), /not JSON/);
});
