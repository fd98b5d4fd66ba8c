import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { openDump } from "../../dist/dumps/open.js";
import { scanDump } from "../../dist/dumps/scan.js";
import { describeReading, expectedBytes, ReadingPlan } from "../../dist/sources/wikidata/reading-plan.js";
import { numberSet } from "../../dist/system/number-set.js";
import { entityLine, gzipMembers, item, wikidataDump, wikidataGzip } from "../../fixtures/formats.js";
import { fuzzing } from "../support/fuzz.js";
import { openIndex } from "../support/item-index.js";
import { scratch } from "../support/wiki.js";

const noise = (seed, bytes) =>
  createHash("shake256", { outputLength: bytes }).update(`${seed}`).digest("hex");

async function scan(dump, { items = [], spans, from, referred }) {
  const spec = {
    reader: new URL("../../dist/sources/wikidata/item-reader.js", import.meta.url),
    params: { items: numberSet(items), titles: numberSet([]), languages: ["en"], referred },
    delimiter: "\n",
    spans,
  };
  const steps = [];
  const options = { threads: 1, signal: new AbortController().signal, from };
  for await (const step of scanDump(dump, spec, options)) steps.push(step);
  return steps;
}

const recordsIn = (steps) =>
  steps.flatMap(({ results }) => results.flatMap(({ found }) => found.map(({ row }) => row.revision)));

/** Indexes a dump, and returns it with a function that plans the reading of some items. */
async function indexed(context, bytes, segmentBytes) {
  const path = join(scratch(), "wikidata.json.gz");
  writeFileSync(path, bytes);
  const dump = { ...(await openDump(path)), segmentBytes };
  const steps = await scan(dump, { referred: new Uint8Array(100) });
  const index = openIndex(
    context,
    Buffer.concat(steps.flatMap(({ results }) => results.map((one) => one.frame))),
  );
  const eachFrame = async (visit) => {
    for (const frame of index.frames) visit(index, frame);
  };
  const spansFor = async (items) => (await ReadingPlan.locate(numberSet(items), eachFrame)).spansIn(dump);
  return { dump, spansFor };
}

const needsByteCount = { skip: !existsSync("/proc/self/io") && "this system does not count bytes read" };

test(
  "a gzip member is read up to its last wanted item, as the estimate says",
  needsByteCount,
  async (context) => {
    const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync("/proc/self/io", "utf8"))[1]);
    const all = Array.from({ length: 800 }, (_, at) =>
      item({ id: `Q${at + 1}`, labels: { en: noise(at, 8000) } }),
    );
    const { dump, spansFor } = await indexed(context, wikidataGzip(all, { perMember: 200 }), 2 ** 16);
    const read = async (items) => {
      const spans = await spansFor(items);
      const before = bytesRead();
      const records = recordsIn(await scan(dump, { items, spans }));
      assert.deepEqual(
        records,
        items.map((id) => 1000 + id),
      );
      return { actual: (bytesRead() - before) / dump.size, expected: expectedBytes(dump, spans) / dump.size };
    };
    const early = await read([10, 20, 220, 420, 620]);
    const late = await read([10, 120, 320, 520, 720]);
    assert.ok(Math.abs(early.expected - 0.1) < 0.01 && Math.abs(late.expected - 0.6) < 0.01);
    // A thread also reads its modules, and each member is read a little ahead.
    assert.ok(early.actual < 0.25, `${early.actual}`);
    assert.ok(Math.abs(late.actual - early.actual - 0.5) < 0.05, `${late.actual}`);
  },
);

test("no record is lost, wherever members end, with repeated items, or on resuming", async (context) => {
  const records = fc.array(fc.tuple(fc.integer({ min: 1, max: 25 }), fc.nat(3)), {
    minLength: 25,
    maxLength: 40,
  });
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: 999 }), { minLength: 3, maxLength: 12 });
  const wanted = fc.uniqueArray(fc.integer({ min: 1, max: 25 }), { minLength: 2, maxLength: 8 });
  const check = async (shapes, places, items, pick) => {
    const entities = shapes.map(([id, kind], at) => {
      const claims = kind === 0 ? { P625: [[1, 2]] } : {};
      return item({ id: `Q${id}`, revision: at + 1, labels: { en: noise(at, 200) }, claims });
    });
    const text = pick % 3 ? wikidataDump(entities) : entities.map(entityLine).join("\n");
    const edges = [0, ...places.toSorted((a, b) => a - b), 1000].map((at) =>
      Math.round((at * text.length) / 1000),
    );
    const members = edges.slice(1).map((end, at) => text.slice(edges[at], end));
    const { dump, spansFor } = await indexed(context, gzipMembers(members), 100);
    const spans = await spansFor(items);
    const steps = await scan(dump, { items, spans });
    const stop = pick % steps.length;
    const from = steps[stop - 1]?.checkpoint;
    const resumed = [...steps.slice(0, stop), ...(await scan(dump, { items, spans, from }))];
    const isUnspilled = (revision) => shapes[revision - 1][1] !== 0;
    const expected = shapes.flatMap(([id], at) => (items.includes(id) ? [at + 1] : [])).filter(isUnspilled);
    assert.deepEqual(recordsIn(steps).filter(isUnspilled), expected);
    assert.deepEqual(recordsIn(resumed).filter(isUnspilled), expected);
  };
  await fc.assert(fc.asyncProperty(records, cuts, wanted, fc.nat(), check), fuzzing(8, 200));
});

test("a costly read of a .gz comes with advice", () => {
  const dump = { compression: "gzip", size: 156e9 };
  const upTo = (near) => [{ from: 0, to: 156e9, until: { record: 1, near } }];
  assert.match(
    describeReading(dump, upTo(70e6), 2),
    /^reading about 70(\.0)? MB of the dump's 156 GB for 2 items$/,
  );
  assert.match(
    describeReading(dump, upTo(90e9), 5000),
    /about 90(\.0)? GB .* With --cache, the \.bz2 dump is faster/,
  );
});
