import assert from "node:assert/strict";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { Cache } from "../../dist/cache/cache.js";
import { findEdges } from "../../dist/dumps/bz2-edges.js";
import { cutNear } from "../../dist/dumps/cuts.js";
import { openDump } from "../../dist/dumps/open.js";
import { scanDump } from "../../dist/dumps/scan.js";
import { fingerprintOf } from "../../dist/inputs/file-identity.js";
import { ItemIndex } from "../../dist/sources/wikidata/item-index.js";
import { ITEM_SCAN } from "../../dist/sources/wikidata/item-reader.js";
import { joinIndex, survey } from "../../dist/steps/prepare/join.js";
import { preparePart } from "../../dist/steps/prepare/part.js";
import { numberSet } from "../../dist/system/number-set.js";
import { Reporter } from "../../dist/system/progress.js";
import { bzip2, gzip, gzipMembers, item, wikidataDump } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { fuzzing } from "../support/fuzz.js";
import { scratch } from "../support/wiki.js";
import { indexesIn, slicesIn } from "./support.js";

const signal = new AbortController().signal;
const LAYOUTS = {
  "gzip members": gzipMembers,
  "bz2 streams": (pieces) => Buffer.concat(pieces.map((piece) => bzip2(piece, { level: 1 }))),
};

/** All have one probe, as dumps do that differ only in the middle. */
async function preparationOf(bytes, { folder = scratch(), segmentBytes = 16 } = {}) {
  const path = join(scratch(), "dump");
  writeFileSync(path, bytes);
  const warnings = [];
  return {
    dump: { ...(await openDump(path)), segmentBytes },
    probe: "0".repeat(32),
    fingerprint: fingerprintOf(path),
    cache: new Cache(folder),
    folder,
    threads: 0,
    decompressor: "builtin",
    reserve: 0,
    signal,
    report: new Reporter("prepare", ({ level, text }) => level === "warning" && warnings.push(text)),
    warnings,
  };
}

/** As on a host of its own. */
const apart = (preparation) => ({ ...preparation, dump: { ...preparation.dump, falseEdges: new Set() } });
const range = (count) => Array.from({ length: count }, (_, at) => at + 1);

async function runParts(preparation, of, numbers = range(of)) {
  for (const number of numbers) await preparePart(apart(preparation), { number, of });
}

async function joinParts(preparation) {
  return joinIndex(apart(preparation), await survey(preparation));
}

/** The items of the entry, once for each record. Each must be in the spill, or where the index says. */
async function itemsOfEntry({ folder, dump }) {
  const index = new ItemIndex(join(folder, indexesIn(folder)[0]));
  const all = numberSet(range(1000));
  const found = [];
  for (const frame of index.frames) {
    index.verify(frame);
    for (const { id } of index.spilledItems(frame, all)) found.push(id);
    for (const [id, span] of index.locate(frame, all)) {
      const params = { items: numberSet([id]), titles: numberSet([]), languages: [] };
      const options = { threads: 0, signal, decompressor: "builtin" };
      for await (const { results } of scanDump(dump, { ...ITEM_SCAN, params, spans: [span] }, options))
        found.push(...results.flatMap((result) => result.found.map((each) => each.id)));
    }
  }
  index.close();
  return { items: found.sort((a, b) => a - b), anonymous: index.anonymousLines };
}

function itemsOf(lengths, seed = 1) {
  const random = seededRandom(seed);
  const noise = (length) => Array.from({ length }, () => random().toString(36)[2]).join("");
  return lengths.map((length, at) =>
    item({ id: `Q${at + 1}`, descriptions: { en: noise(length) }, claims: at % 2 ? { P131: ["Q999"] } : {} }),
  );
}

function inPieces(text, length) {
  return text.match(new RegExp(`[^]{1,${length}}`, "g"));
}

for (const [name, pack] of Object.entries(LAYOUTS)) {
  test(`${name}: wherever parts meet, and whichever ran, the entry has each record once`, async () => {
    const seen = { insideRecord: 0, withoutLineEnd: 0 };
    const cases = fc.record({
      lengths: fc.array(fc.oneof(fc.nat(200), fc.constant(6000)), { minLength: 1, maxLength: 6 }),
      pieceLength: fc.integer({ min: 150, max: 1500 }),
      segmentBytes: fc.integer({ min: 1, max: 60 }),
      of: fc.integer({ min: 1, max: 12 }),
      runs: fc.array(fc.nat(), { maxLength: 20, size: "max" }),
      ending: fc.constantFrom("\n]\n", "]", ",\nno record\n]"),
    });
    await fc.assert(
      fc.asyncProperty(cases, async ({ lengths, pieceLength, segmentBytes, of, runs, ending }) => {
        const text = wikidataDump(itemsOf(lengths)).replace(/\n]\n$/, ending);
        const preparation = await preparationOf(pack(inPieces(text, pieceLength)), { segmentBytes });
        await runParts(
          preparation,
          of,
          runs.map((run) => 1 + (run % of)),
        );
        for (const slice of slicesIn(preparation.folder)) {
          const header = JSON.parse(
            readFileSync(join(preparation.folder, slice)).subarray(4).toString().split("\n")[1],
          );
          if (header.tailBytes > 0) seen.insideRecord++;
          if (!header.seams) seen.withoutLineEnd++;
        }
        await joinParts(preparation);
        const anonymous = Number(ending.includes("no record"));
        assert.deepEqual(await itemsOfEntry(preparation), { items: range(lengths.length), anonymous });
        assert.deepEqual([slicesIn(preparation.folder), preparation.warnings], [[], []]);
      }),
      fuzzing(12, 50),
    );
    assert.ok(seen.insideRecord > 10 && seen.withoutLineEnd > 10, JSON.stringify(seen));
  });
}

const TEXT = wikidataDump(itemsOf(Array(20).fill(500)));
const MEMBERS = gzipMembers(inPieces(TEXT, 400));
const WHOLE = { items: range(20), anonymous: 0 };

test("parts share out the dump, also when each runs twice at once, and nothing is read again", async () => {
  const preparation = await preparationOf(MEMBERS);
  const once = () =>
    Promise.all(range(3).map((number) => preparePart(apart(preparation), { number, of: 3 })));
  const [readings] = await Promise.all([once(), once()]);
  const shares = readings.map((reading) => reading.scanned_bytes + reading.reused_bytes);
  assert.equal(shares[0] + shares[1] + shares[2], MEMBERS.length);
  assert.ok(shares.every((share) => share < 0.4 * MEMBERS.length));
  assert.deepEqual(
    await once(),
    shares.map((share) => ({ scanned_bytes: 0, reused_bytes: share })),
  );
  const joins = await Promise.all([joinParts(preparation), joinParts(preparation)]);
  assert.deepEqual(joins[0], { scanned_bytes: 0, reused_bytes: MEMBERS.length });
  assert.deepEqual(await itemsOfEntry(preparation), WHOLE);
});

test("a stopped part goes on after its last slice", async () => {
  const preparation = await preparationOf(MEMBERS);
  const stop = new AbortController();
  const stage = () => ({ advance: () => slicesIn(preparation.folder).length === 2 && stop.abort() });
  const stopped = { ...preparation, signal: stop.signal, report: { stage } };
  await assert.rejects(runParts(stopped, 1), { name: "AbortError" });
  const { scanned_bytes, reused_bytes } = await preparePart(preparation, { number: 1, of: 1 });
  assert.ok(reused_bytes >= 2 * 64 * 16 && scanned_bytes === MEMBERS.length - reused_bytes);
  await joinParts(preparation);
  assert.deepEqual(await itemsOfEntry(preparation), WHOLE);
});

test("parts of another dump of the same size and ends, or of another N, are left out", async () => {
  const stored = (text) => Buffer.concat(inPieces(text, 400).map((piece) => gzip(piece, { level: 0 })));
  const other = await preparationOf(stored(TEXT.replaceAll('"Q10"', '"Q77"')));
  await runParts(other, 4);
  const preparation = await preparationOf(stored(TEXT), { folder: other.folder });
  await runParts(preparation, 5, [1]);
  const { scanned_bytes } = await joinParts(preparation);
  assert.ok(scanned_bytes > 0 && scanned_bytes < preparation.dump.size / 4);
  assert.deepEqual(await itemsOfEntry(preparation), WHOLE);
  assert.match(
    preparation.warnings.join("\n"),
    /a different file.*\n.*split into 4 parts\. Parts of a split into 5 are ignored/,
  );
});

test("a damaged slice or entry is made again", async () => {
  const preparation = await preparationOf(MEMBERS);
  const { folder, warnings } = preparation;
  await runParts(preparation, 3);
  const [flipped, emptied, cut, swapped, source] = slicesIn(folder).map((name) => join(folder, name));
  writeFileSync(
    flipped,
    readFileSync(flipped).map((byte, at, all) => (at === all.length - 1 ? ~byte : byte)),
  );
  truncateSync(emptied, 0);
  truncateSync(cut, 60);
  writeFileSync(swapped, readFileSync(source));
  await joinParts(preparation);
  assert.deepEqual(await itemsOfEntry(preparation), WHOLE);
  assert.equal(warnings.filter((text) => /-slice-.* is damaged/.test(text)).length, 4);

  truncateSync(join(folder, indexesIn(folder)[0]), 500);
  assert.equal((await joinParts(preparation)).scanned_bytes, MEMBERS.length);
  assert.deepEqual(await itemsOfEntry(preparation), WHOLE);
});

test("the join proves what no part can see: the stream's checksum, and the array's end", async () => {
  const text = wikidataDump(itemsOf(Array(10).fill(33_000)));
  const wrongChecksum = bzip2(text, { level: 1 });
  wrongChecksum[wrongChecksum.length - 2] ^= 1;
  for (const [bytes, fault] of [
    [wrongChecksum, /is damaged at byte offset \d+: the stream's checksum is wrong/],
    [gzipMembers(inPieces(TEXT.replace(/]\n$/, ""), 400)), /cut short.*not closed by ]/],
    [gzipMembers(inPieces(TEXT.slice(2, -100), 400)), /cut short.*last record breaks off/],
  ]) {
    const preparation = await preparationOf(bytes, { segmentBytes: 4000 });
    await runParts(preparation, 3);
    await assert.rejects(joinParts(preparation), fault);
    assert.deepEqual(indexesIn(preparation.folder), []);
  }
});

test("damage in the dump fails its part and the join, also where parts meet", async () => {
  for (const pack of Object.values(LAYOUTS)) {
    const sound = await preparationOf(pack(inPieces(TEXT, 1500)));
    const bytes = readFileSync(sound.dump.path);
    const cut = await cutNear(sound.dump, Math.ceil(bytes.length / 2));
    const cutByte = sound.dump.compression === "bz2" ? cut >> 3 : cut;
    for (const at of [cutByte - 40, cutByte + 1, cutByte + 40]) {
      const preparation = await preparationOf(bytes.map((byte, place) => (place === at ? ~byte : byte)));
      const endings = await Promise.allSettled([1, 2].map((number) => runParts(preparation, 2, [number])));
      assert.ok(endings.some(({ reason }) => /is damaged/.test(reason?.message)));
      await assert.rejects(joinParts(preparation), /is damaged/);
      assert.deepEqual(indexesIn(preparation.folder), []);
    }
  }
});

test("no part begins at a magic number that is chance", async () => {
  // A block's header maps the bytes that it holds, and these letters spell a block's magic there.
  const letters = range(48).filter((bit) => (0x314159265359n >> BigInt(48 - bit)) & 1n);
  const line = `${String.fromCharCode(...letters.map((bit) => 0x3f + bit))}\n`;
  const streams = Buffer.concat([bzip2(TEXT), bzip2(line), bzip2(line), bzip2(line)]);
  assert.equal(findEdges(streams).length, 2 + 3 * 3);
  // Stored bytes may hold a whole member.
  const nested = gzip(Buffer.concat([gzip("inner"), Buffer.from("more\n")]), { level: 0 });
  const members = Buffer.concat([gzip(TEXT), nested, nested, nested]);
  for (const [bytes, first, anonymous] of [
    [streams, bzip2(TEXT).length, 3],
    [members, gzip(TEXT).length],
  ]) {
    const preparation = await preparationOf(bytes);
    const cuts = new Set();
    for (let byte = first; byte < bytes.length; byte += 3) cuts.add(await cutNear(preparation.dump, byte));
    assert.equal(cuts.size, 4, "one for each of the three, and the end");
    if (!anonymous) continue;
    await runParts(preparation, 400, [398, 399, 400]);
    await joinParts(preparation);
    assert.deepEqual(await itemsOfEntry(preparation), { items: range(20), anonymous });
  }
});

test("nothing is kept of a dump that changes meanwhile", async () => {
  const preparation = await preparationOf(MEMBERS);
  await assert.rejects(
    runParts({ ...preparation, fingerprint: "earlier" }, 2),
    /changed while it was being read/,
  );
  assert.deepEqual(slicesIn(preparation.folder), []);
});
