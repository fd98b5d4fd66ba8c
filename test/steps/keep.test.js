import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { deleteFact, putFact } from "../../dist/catalog/facts.js";
import { verify, writeShards } from "../../dist/index.js";
import { encodeFact } from "../../dist/model/facts.js";
import { Catalog } from "../../dist/work/catalog.js";
import { putFailure } from "../../dist/work/failures.js";
import { article, item } from "../../fixtures/formats.js";
import { readIndex, readShard } from "../../fixtures/shard-reader.js";
import { digestsOf, Job, readOutput, sha256 } from "../support/job.js";
import { copyOf, finishedRegion } from "../support/region.js";
import { scratch, wikiFails, wikiResult } from "../support/wiki.js";

const COMMON = "common.tar.zst";
const CELL = "cells/0300-0263.tar.zst";
const FAR = "cells/0100-0100.tar.zst";
const PHOTO = "File:Falkenwacht Castle at dawn.png";

const region = await finishedRegion();
const plain = region.path("out");
const { facts: own, shards: ownShards } = await readOutput(plain);
const ownCell = await readShard(join(plain, CELL));

/** As the original tool writes: Python's PAX tar, piped through zstd as one stream. */
const WRITE_PAX = `
import base64, io, json, sys, tarfile
with tarfile.open(fileobj=sys.stdout.buffer, mode="w|",
                  format=tarfile.PAX_FORMAT, pax_headers={"comment": "x"}) as tar:
    for member in json.load(sys.stdin):
        data = base64.b64decode(member["data"])
        info = tarfile.TarInfo(member.get("decoy", member["name"]))
        info.size = len(data)
        info.type = member.get("type", "0").encode()
        info.pax_headers = {"path": member["name"]}
        tar.addfile(info, io.BytesIO(data))`;

/** A member is a fact, a photo's bytes, or `{name, bytes, type, decoy}`. */
function memberOf(content) {
  if (content.name) return { bytes: Buffer.alloc(0), ...content };
  if (Buffer.isBuffer(content)) return { name: `content/assets/${sha256(content)}`, bytes: content };
  const bytes = Buffer.from(encodeFact(content));
  return { name: `content/${content.kind}/${sha256(bytes)}.json`, bytes };
}

function earlierShard(path, contents) {
  const members = contents
    .map(memberOf)
    .map(({ bytes, ...rest }) => ({ ...rest, data: bytes.toString("base64") }));
  const options = { input: JSON.stringify(members), maxBuffer: 2 ** 28 };
  const packed = execFileSync("sh", ["-c", 'python3 -c "$0" | zstd -3', WRITE_PAX], options);
  const file = join(scratch(), "earlier");
  writeFileSync(file, packed);
  const facts = contents.filter(({ kind }) => kind).length;
  return { path, sha256: sha256(packed), bytes: packed.length, facts, file };
}

const entriesIn = (out) => readIndex(out).shards.map((entry) => ({ ...entry, file: join(out, entry.path) }));
const writtenIn = (out) => Object.keys(digestsOf(out)).filter((name) => name !== "index.json");

function jsonFile(value) {
  const path = join(scratch(), "list.json");
  writeFileSync(path, JSON.stringify(value));
  return path;
}

/** Merges the region with earlier shards. `read` gives a written shard's facts by name. */
async function merge(before, { out = scratch(), keep = jsonFile({ before }), ...options } = {}) {
  const warnings = [];
  const onProgress = ({ level, text }) => level === "warning" && warnings.push(text);
  await writeShards({ work: region.work, reserve: 0, out, keep, ...options, onProgress });
  async function read(path) {
    const { facts, assets } = await readShard(join(out, path));
    return { ...Object.fromEntries(facts.map((fact) => [`${fact.kind} ${fact.key}`, fact])), assets };
  }
  const entry = (path) => readIndex(out).shards.find((each) => each.path === path);
  return { out, keep, read, entry, warnings: warnings.join("\n") };
}

/** The description, `file` fact and bytes of the photo as it is so many revisions later. */
function otherPhoto(later) {
  const bytes = Buffer.from(`the picture of revision ${later}`);
  const description = structuredClone(own[`commons ${PHOTO}`]);
  const file = structuredClone(own[`file ${PHOTO}`]);
  description.revision += later;
  Object.assign(file.asset, { sha256: sha256(bytes), path: `assets/${sha256(bytes)}`, bytes: bytes.length });
  for (const witness of [file.revision_before, file.revision_after]) {
    witness.query.pages.compact.imageinfo[0].description_revision = description.revision;
  }
  return [description, file, bytes];
}

async function assertSound({ out, keep }) {
  assert.deepEqual((await verify({ out, keep })).faults, []);
}

test("unchanged shards are listed and not written, whoever packed them, and before --done", async () => {
  const repacked = earlierShard(CELL, [...ownCell.assets.values(), ...ownCell.facts.toReversed()]);
  const before = entriesIn(plain).map((entry) => (entry.path === CELL ? repacked : entry));
  const done = jsonFile({ [CELL]: { sha256: "a".repeat(64), bytes: 1 } });
  const { out } = await merge(before, { done });
  assert.deepEqual(writtenIn(out), []);
  assert.deepEqual(readIndex(out), {
    ...readIndex(plain),
    shards: before.map(({ file, ...entry }) => entry),
  });

  const stale = await merge(before, { out: copyOf(plain) });
  assert.equal(digestsOf(stale.out)[CELL], repacked.sha256, "no other file keeps an unchanged shard's name");
});

test("verify finds unwritten shards through the list, and says so without it", async () => {
  const { out, keep } = await merge(entriesIn(plain));
  await wikiFails(["verify", out], 2, /Give verify the same --keep/);
  const { event: _, ...ofCommand } = await wikiResult(["verify", out, "--keep", keep]);
  assert.equal(ofCommand.shards, readIndex(plain).shards.length);
  assert.deepEqual(await verify({ out, keep }), ofCommand);
});

test("the winner of a key follows the revisions, and is the same in every shard", async () => {
  const moved = (name, by) => ({ ...own[name], revision: own[name].revision + by, mark: by });
  const [locale] = ownShards[CELL].filter(
    (name) =>
      name.startsWith("entity") && Object.values(ownShards).filter((all) => all.includes(name)).length > 2,
  );
  const stranger = { kind: "entity", key: "Q77777", status: "missing", proof: { requested: "Q77777" } };
  const merged = await merge([
    earlierShard(COMMON, [moved(locale, 1)]),
    earlierShard(FAR, [
      moved(locale, 2),
      moved("entity Q101", -1),
      moved("entity Q102", 0),
      { ...own["entity Q103"], revision: own["entity Q103"].revision + 0.5 },
      stranger,
    ]),
  ]);
  const { facts, shards, counts } = await readOutput(merged.out);
  assert.deepEqual(facts, { ...own, [locale]: moved(locale, 2), "entity Q77777": stranger });
  assert.equal(shards[FAR].length, 5);
  assert.ok(shards[COMMON].includes(locale));
  assert.deepEqual(counts, readIndex(plain).counts);
  await assertSound(merged);
});

test("a photo is shipped only with the description that credits it", async () => {
  const [newer, newerFile, newerBytes] = otherPhoto(1);
  const ownAsset = own[`file ${PHOTO}`].asset.path;

  const earlierWins = await merge([earlierShard(FAR, [newer, newerFile, newerBytes])]);
  const changed = await earlierWins.read(CELL);
  assert.deepEqual(changed[`file ${PHOTO}`], newerFile);
  assert.deepEqual(changed.assets.get(newerFile.asset.path), newerBytes);
  assert.ok(!changed.assets.has(ownAsset));
  await assertSound(earlierWins);

  const oursWins = await merge([earlierShard(FAR, otherPhoto(-1))]);
  assert.deepEqual([...(await oursWins.read(FAR)).assets.keys()], [ownAsset]);
  await assertSound(oursWins);

  const noneFits = await merge([earlierShard(FAR, [newer])]);
  const cell = await noneFits.read(CELL);
  assert.deepEqual([cell[`commons ${PHOTO}`], cell[`file ${PHOTO}`]], [newer, undefined]);
  assert.match(noneFits.warnings, /Left out 1 photo \(File:Falkenwacht/);
  await assertSound(noneFits);
  const again = await merge(entriesIn(noneFits.out).filter(({ file }) => existsSync(file)));
  assert.ok(!writtenIn(again.out).includes(CELL), "a photo that stays left out changes nothing");
});

/** The region as a job that has asked Commons again about the photo. */
function regionThatFound(change) {
  const work = copyOf(region.work);
  const catalog = Catalog.openForWriting(work);
  change(catalog);
  catalog.close();
  return work;
}

const unfree = structuredClone(own[`commons ${PHOTO}`]);
unfree.imageinfo.extmetadata.LicenseShortName.value = "CC BY-NC 4.0";
const deleted = { kind: "commons", key: PHOTO, status: "missing", proof: { requested: PHOTO } };

for (const [what, description, hasOwnPhoto] of [
  ["deleted", deleted],
  ["no longer free", unfree],
  ["no longer free, though it was requested again", unfree, true],
  ["hidden"],
]) {
  test(`a photo that is ${what} leaves every shard, under each of its names`, async () => {
    const work = regionThatFound((catalog) => {
      deleteFact(catalog, "commons", PHOTO);
      if (!hasOwnPhoto) deleteFact(catalog, "file", PHOTO);
      if (description) putFact(catalog, "commons", description);
      else putFailure(catalog, "commons", { kind: "commons", key: PHOTO, reason: "file_hidden", detail: "" });
    });
    const { asset } = own[`file ${PHOTO}`];
    const renamed = ["commons", "file"].map((kind) => ({ ...own[`${kind} ${PHOTO}`], key: "File:Old.png" }));
    let before = [...entriesIn(plain), earlierShard(FAR, [...renamed, ownCell.assets.get(asset.path)])];
    for (const _month of [1, 2]) {
      const merged = await merge(before, { work, out: copyOf(plain) });
      before = entriesIn(merged.out).map((entry, at) => (existsSync(entry.file) ? entry : before[at]));
      for (const { file } of before) {
        const { facts, assets } = await readShard(file);
        assert.ok(!assets.has(asset.path), file);
        assert.ok(!facts.some((fact) => fact.asset?.path === asset.path), file);
      }
      const cell = await merged.read(CELL);
      assert.deepEqual(cell[`commons ${PHOTO}`], description);
      assert.equal(cell.assets.size, ownCell.assets.size - 1, "the other photos stay");
      await assertSound(merged);
    }
  });
}

test("a photo stays if the earlier shards have a newer description that is free", async () => {
  const work = regionThatFound((catalog) => putFact(catalog, "commons", unfree));
  const [newer, file, bytes] = otherPhoto(1);
  const merged = await merge([earlierShard(FAR, [newer, file, bytes])], { work });
  assert.deepEqual((await merged.read(CELL))[`file ${PHOTO}`], file);
});

test("an earlier article outranks a language that was not prepared, and run merges too", async () => {
  const items = [item({ id: "Q1", sitelinks: { dewiki: "Eins" } })];
  const job = new Job({ tags: ["Q1"], items, wikipedia: { en: [article({ title: "Z", pageid: 1 })] } });
  job.setInputs({ languages: ["en"] });
  assert.equal((await job.finish()).facts["article de:Eins"].reason, "language_not_prepared");
  const absent = { kind: "article", key: "de:Eins", status: "missing", proof: { requested: "Eins" } };
  job.write(`out/${CELL}`, "of another job");
  await job.run("run", ["--keep", jsonFile({ before: [earlierShard(FAR, [absent])] })]);
  const { facts } = await readShard(job.path("out/cells/0299-0263.tar.zst"));
  assert.deepEqual(facts[0], absent);
  assert.ok(existsSync(job.path(`out/${CELL}`)), "a merge deletes no shard");
});

test("--no-text empties the earlier articles, and --done counts the merged facts", async () => {
  const elsewhere = { ...own["article de:Grauhorn"], key: "de:Anderswo" };
  const before = [earlierShard(FAR, [elsewhere]), earlierShard(CELL, [elsewhere])];
  const done = { sha256: "a".repeat(64), bytes: 1 };
  const merged = await merge(before, { text: false, done: jsonFile({ [CELL]: done }) });
  const emptied = { kind: "article", key: "de:Anderswo", status: "missing" };
  assert.deepEqual((await merged.read(FAR))["article de:Anderswo"], emptied);
  assert.deepEqual(merged.entry(CELL), { path: CELL, ...done, facts: ownCell.facts.length + 1 });
  assert.ok(!writtenIn(merged.out).includes(CELL));

  const bare = entriesIn(merged.out).filter(({ path }) => path !== CELL);
  assert.deepEqual(writtenIn((await merge(bare, { text: false })).out), [CELL]);
  const withText = await readOutput((await merge(bare, { out: copyOf(merged.out) })).out);
  assert.deepEqual(withText.facts, { ...own, "article de:Anderswo": emptied });
});

test("a shard in one large zstd frame is streamed", async () => {
  const large = [1, 2, 3].map((id) => {
    const padding = Array.from({ length: 7000 }, (_, at) => sha256(`${(at * id) % 2000}`).repeat(15)).join();
    return { kind: "entity", key: `Q7000${id}`, status: "missing", proof: { padding } };
  });
  const merged = await merge([earlierShard(CELL, large)]);
  const cell = await merged.read(CELL);
  for (const fact of large) assert.ok(encodeFact(cell[`entity ${fact.key}`]) === encodeFact(fact), fact.key);
});

test("a merge in place that is stopped loses nothing, and goes on from the same list", async () => {
  const before = Object.keys(ownShards).map((path, at) =>
    earlierShard(path, [
      { kind: "entity", key: `Q7000${at}`, status: "missing", proof: { requested: path } },
    ]),
  );
  const expected = digestsOf((await merge(before)).out);
  const out = scratch();
  mkdirSync(join(out, "cells"));
  for (const { path, file } of before) copyFileSync(file, join(out, path));
  const keep = jsonFile({ before: before.map((entry) => ({ ...entry, file: join(out, entry.path) })) });

  // A folder in the way of the last shard's new file fails the step when the others have been replaced.
  const obstacle = join(out, `${before.at(-1).path}.partial`);
  mkdirSync(obstacle);
  await assert.rejects(merge(undefined, { out, keep }));
  assert.equal(digestsOf(out)[COMMON], expected[COMMON]);
  assert.equal(digestsOf(out)[before.at(-1).path], before.at(-1).sha256);
  rmSync(obstacle, { recursive: true });
  for (const restart of [true, false]) {
    await merge(undefined, { out, keep, restart });
    assert.deepEqual(digestsOf(out), expected);
  }
});

test("the list may be an index.json, and a file relative to it or to the current folder", async () => {
  const old = copyOf(plain);
  const fromList = join(old, "keep.json");
  const before = readIndex(old).shards.map((entry) => ({ ...entry, file: entry.path }));
  writeFileSync(fromList, `\ufeff${JSON.stringify({ before }, null, 2).replaceAll("\n", "\r\n")}`);
  const fromHere = jsonFile({
    before: entriesIn(old).map((entry) => ({ ...entry, file: relative(".", entry.file) })),
  });
  for (const keep of [join(old, "index.json"), fromList, fromHere]) {
    assert.deepEqual(writtenIn((await merge(undefined, { keep })).out), [], keep);
  }
});

test("what cannot be carried over is refused before a shard is written", async () => {
  const [description, file] = otherPhoto(1);
  const fact = memberOf(own["entity Q101"]);
  const sound = entriesIn(plain)[0];
  const holding = (...contents) => [earlierShard(FAR, contents)];
  const cases = [
    [/absolute path or "\.\."/, holding({ ...fact, name: `/${fact.name}`, decoy: fact.name })],
    [/absolute path or "\.\."/, holding({ name: "content/../x", type: "5" })],
    [/neither a fact nor a photo/, holding({ name: fact.name, type: "2" })],
    [/not named after the SHA-256/, holding({ ...fact, bytes: Buffer.from("{}") })],
    [/is not a valid fact/, holding({ name: `content/entity/${sha256("{")}.json`, bytes: Buffer.from("{") })],
    [/lacks the photo of File:Falkenwacht/, holding(description, file)],
    [/has the SHA-256 .* but the list says a{64}/, [{ ...sound, sha256: "a".repeat(64) }]],
    [/there is no file/, [{ ...sound, file: "absent" }]],
    [/Give the path of a shard/, [{ ...sound, path: "../common.tar.zst" }]],
    [/twice/, [sound, sound]],
    [/key "before.0.file"/, [{ ...sound, file: undefined }]],
  ];
  const out = copyOf(plain);
  for (const [message, before] of cases)
    await assert.rejects(merge(before, { out }), { code: "input", message });
  assert.deepEqual(digestsOf(out), digestsOf(plain));
});
