import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { FULL_CONTENTS, lackOf } from "../../dist/model/item.js";
import { targetsOf } from "../../dist/model/statements.js";
import { titleHash } from "../../dist/model/titles.js";
import { FrameWriter } from "../../dist/sources/wikidata/index-frame.js";
import { cutItem, sitelinksOf } from "../../dist/sources/wikidata/item.js";
import { createReader } from "../../dist/sources/wikidata/item-reader.js";
import { cutSitelinks, titleHashes } from "../../dist/sources/wikidata/line-sitelinks.js";
import { numberSet } from "../../dist/system/number-set.js";
import { entityLine, item } from "../../fixtures/formats.js";
import { fuzzing } from "../support/fuzz.js";
import { openIndex } from "../support/item-index.js";
import { needsSamples, SAMPLES } from "../support/wiki.js";

const SPAN = { from: 0, to: 100 };
const PEAK = item({
  id: "Q1",
  labels: { en: "Peak", ja: "峰", mul: "Pic" },
  descriptions: { it: "montagna" },
  aliases: { en: ["Top", 'The "Horn"'] },
  sitelinks: { jawiki: "峰", specieswiki: "Pica", metawiki: "P", commonswiki: "P", enwikivoyage: "P" },
  claims: { P131: ["Q2"], P2044: [{ amount: 4478 }], P1082: [{ amount: 3 }] },
});

const briefOf = ({ mainsnak }) => ({
  mainsnak: { snaktype: "value", datavalue: { value: mainsnak.datavalue.value } },
  rank: "normal",
});

function readLines(lines, { items = [], titles = [] } = {}) {
  const reader = createReader({
    items: numberSet(items),
    titles: numberSet(titles),
    referred: new Uint8Array(1000),
    languages: ["en"],
  });
  // The first line is never passed over.
  reader.read(Buffer.from([item({ id: "Q999" }), ...lines, ""].map(entityLine).join(",\n")), SPAN);
  return reader.finish();
}

const spilled = (index, items) => [...index.spilledItems(index.frames[0], numberSet(items))];

function frameOfLine(line) {
  const writer = new FrameWriter();
  writer.spill(1, Buffer.from(line));
  return writer.finish();
}

test("the spill gives an item's details in every language, as the whole entity does", (context) => {
  const index = openIndex(context, readLines([PEAK]).frame);
  assert.deepEqual(index.header.contents, FULL_CONTENTS);
  assert.deepEqual(spilled(index, [1]), [cutItem(1, PEAK)]);
  const { labels, claims, details } = cutItem(1, PEAK);
  assert.deepEqual(labels, { en: PEAK.labels.en, mul: PEAK.labels.mul });
  assert.deepEqual(Object.keys(claims), ["P131"]);
  assert.deepEqual(details, {
    labels: { en: "Peak", ja: "峰", mul: "Pic" },
    descriptions: { it: "montagna" },
    aliases: { en: ["Top", 'The "Horn"'] },
    sitelinks: { jawiki: "峰" },
    wikivoyage: { enwikivoyage: "P" },
    claims: { P1082: [briefOf(PEAK.claims.P1082[0])], P2044: [briefOf(PEAK.claims.P2044[0])] },
  });
});

test("an index of version 1 gives items without details, whichever version wrote their lines", (context) => {
  const released = { ...PEAK, labels: { en: PEAK.labels.en, mul: PEAK.labels.mul } };
  for (const frame of [frameOfLine(entityLine(released)), readLines([PEAK]).frame]) {
    const index = openIndex(context, frame, 1);
    const { contents } = index.header;
    assert.match(
      lackOf(contents),
      /^no descriptions.* beyond en, de, fr, es, mul, and no statements for \d+ /,
    );
    assert.deepEqual(spilled(index, [1]), [{ ...cutItem(1, PEAK), contents, details: undefined }]);
  }
  assert.throws(() => openIndex(context, readLines([PEAK]).frame, 4), /has format 4.*Upgrade/);
});

test("an item is spilled because a fact refers to it, and not because a detail does", (context) => {
  const place = item({ id: "Q1", claims: { P131: ["Q2"], P84: ["Q3"], P571: [{ time: "1850-01-01" }] } });
  const index = openIndex(context, readLines([place, item({ id: "Q2" }), item({ id: "Q3" })]).frame);
  const [{ details }, ...others] = spilled(index, [1, 2, 3]);
  assert.deepEqual(
    others.map(({ id }) => id),
    [2],
  );
  assert.deepEqual(targetsOf(details.claims.P84), [3]);
  assert.deepEqual(Object.keys(details.claims.P571[0].mainsnak.datavalue.value), [
    "time",
    "precision",
    "calendarmodel",
  ]);
});

test("verify finds damage in each table and in the spill", (context) => {
  const { frame } = readLines([PEAK]);
  const verify = (bytes) => {
    const index = openIndex(context, bytes);
    index.verify(index.frames[0]);
  };
  verify(frame);
  const [spilledLength, , spansLength, , titlesLength] = new Uint32Array(frame.buffer, frame.byteOffset, 8);
  const spill = 32 + spilledLength + spansLength + titlesLength;
  for (const at of [0, 32, 32 + spilledLength, spill - 1, spill + 40, frame.length - 6])
    assert.throws(() => verify(Buffer.from(frame).fill(frame[at] ^ 1, at, at + 1)), /is damaged/, `${at}`);
});

test("an entity with too much in any kept part is unreadable, and is not spilled", (context) => {
  const many = `[${"{},".repeat(300_000)}{}]`;
  const start = '{"type":"item","id":"Q1","sitelinks":{"enwiki":{"title":"A"}}';
  const lines = [
    `${start},"claims":{"P131":${many}}}`,
    `${start},"claims":{"P131":[{"qualifiers":${many}}]}}`,
    `${start},"claims":{"P131":[]},"aliases":{"it":[${"{},".repeat(600_000)}{}]}}`,
    `${start},"claims":{"P131":[]},"lastrevid":${many}}`,
    `{"labels":{"it":{"value":"${"x".repeat(2 ** 24)}"}},${start.slice(1)}}`,
  ];
  for (const line of lines) {
    const { found, frame, tally } = readLines([`${line},${entityLine(item({ id: "Q2" }))}`], {
      items: [2],
      titles: [titleHash("enwiki", "A")],
    });
    assert.match(found[0].unreadable, /larger than the limit/);
    assert.deepEqual(found[0].sitelinks, [["enwiki", "A"]]);
    assert.deepEqual([found[1].id, found[1].unreadable, tally.anonymous], [2, undefined, 0]);
    const index = openIndex(context, frame);
    assert.deepEqual(spilled(index, [1]), []);
    assert.deepEqual([...index.records(index.frames[0], numberSet([1]))], [1]);
  }
  const [released] = spilled(openIndex(context, frameOfLine(lines[0]), 1), [1]);
  assert.match(released.unreadable, /larger than the limit/);
});

test("an entity with several MB of kept statements is read", () => {
  const [claim] = item({ id: "Q1", claims: { P131: [{ value: "Q2", qualifiers: { P3: ["Q4"] } }] } }).claims
    .P131;
  const line = entityLine({ ...PEAK, claims: { P131: Array(12_000).fill(claim) } });
  assert.ok(line.length > 6e6);
  assert.equal(readLines([line], { items: [1] }).found[0].unreadable, undefined);
});

test("a title is found behind a key that is spelled with an escape", () => {
  const line = entityLine(PEAK).replace('"sitelinks"', '"\\u0073itelinks"');
  assert.equal(readLines([line], { titles: [titleHash("jawiki", "峰")] }).found[0].id, 1);
});

test("sitelinks hash from their bytes as their parsed titles do", () => {
  const sites = fc.constantFrom("enwiki", "wiki", "commonswiki", "xcommonswiki", "enwikiquote", "é/wiki", "");
  const titles = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.jsonValue({ maxDepth: 1 }));
  const links = fc.oneof(fc.record({ site: sites, title: titles }), fc.jsonValue({ maxDepth: 1 }));
  const spellings = fc.constantFrom(entityLine, JSON.stringify, (value) => JSON.stringify(value, null, 1));
  fc.assert(
    fc.property(fc.oneof(fc.dictionary(sites, links), links), spellings, (sitelinks, spell) => {
      const expected = sitelinksOf(sitelinks).map(([site, title]) => titleHash(site, title));
      const cut = cutSitelinks(Buffer.from(spell({ id: "Q1", sitelinks, lastrevid: 1 })));
      assert.deepEqual(new Set(titleHashes(cut)), new Set(expected));
    }),
    fuzzing(1000),
  );
});

test("real entities come from the spill as JSON.parse reads them", needsSamples, (context) => {
  const lines = gunzipSync(readFileSync(join(SAMPLES, "wikidata", "wdsub-100lines.json.gz")))
    .toString()
    .split(/,?\n/)
    .filter((line) => line.startsWith('{"type":"item"') && line.includes('"P279":[{"mainsnak"'));
  const items = lines.map((line) => JSON.parse(line)).map((one) => cutItem(Number(one.id.slice(1)), one));
  const ids = items.map(({ id }) => id);
  assert.ok(items.length > 10);
  assert.deepEqual(spilled(openIndex(context, readLines(lines).frame), ids), items);
});
