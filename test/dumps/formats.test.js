import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { JsonCutter, members, WHOLE } from "../../dist/dumps/json-cutter.js";
import { eachRecord, emptyTally } from "../../dist/dumps/json-lines.js";
import { afterValue, parsedOrUndefined, valueAfterKey } from "../../dist/dumps/json-scan.js";
import { tarContents } from "../../dist/dumps/tar.js";
import { bzip2, gzip, tarHeader, tarPadding, wikidataDump, wikidataGzip } from "../../fixtures/formats.js";
import { fuzzing } from "../support/fuzz.js";
import { Job, withoutDecompressors } from "../support/job.js";
import { manyItems } from "../support/large-dump.js";

test("a file that is no dump is refused with what it seems to be", async () => {
  const strangers = [
    ["[\n]\n", /plain text/],
    [Buffer.from("28b52ffd0458", "hex"), /zstd/],
    ["<!DOCTYPE html>\n<html>", /HTML page/],
    ["", /is empty/],
    [bzip2(""), /is empty/],
    [gzip(gzip("[\n]\n")), /gzip inside another compression/],
    [gzip("-- MariaDB dump"), /seems to be an SQL dump/],
    [gzip(JSON.stringify(manyItems(1), null, 2)), /no line is a record/],
  ];
  for (const [wikidata, message] of strangers)
    await new Job({ tags: ["Q1"], wikidata }).fails("import", 2, message);
});

const ITEMS = manyItems(600);
const DUMPS = {
  bz2: bzip2(wikidataDump(ITEMS), { level: 1 }),
  members: wikidataGzip(ITEMS, { perMember: 50 }),
  gzip: gzip(wikidataDump(ITEMS)),
};

test("a flipped byte in mid-dump is an error with its offset, and nothing becomes missing", async () => {
  for (const [name, dump] of Object.entries(DUMPS)) {
    for (const env of [{}, withoutDecompressors()]) {
      const at = dump.length >> 1;
      const job = new Job({
        tags: ITEMS.map(({ id }) => id),
        wikidata: Buffer.from(dump).fill(dump[at] ^ 0x10, at, at + 1),
      });
      const place = /wikidata.dump is damaged between byte offset (\d+) and (\d+)/;
      const { stderr } = await job.fails("import", 2, place, [], {
        env: { ...env, WIKI_SEGMENT_BYTES: "50000" },
      });
      const [first, last] = place.exec(stderr).slice(1).map(Number);
      assert.ok(first <= at && at <= last && (name === "gzip" || last - first < dump.length / 4), stderr);
      assert.deepEqual(job.rows("SELECT key FROM facts WHERE status = 'missing'"), []);
    }
  }
});

test("a record of more than 128 MiB is refused before the rest of it is read", async () => {
  const mebibyte = gzip("x".repeat(2 ** 20));
  const endless = Buffer.concat([gzip('{"type":"item","id":"Q1","x":"'), ...Array(20_000).fill(mebibyte)]);
  await new Job({ tags: ["Q1"], wikidata: endless }).fails(
    "import",
    2,
    /a record is longer than the limit of 128 MiB/,
  );
});

test("a tar member of more than 8 GiB is read, with a base-256 or a PAX size", async () => {
  const chunk = Buffer.alloc(2 ** 26, "x");
  const size = 129 * chunk.length;
  const patched = (header, patch) => {
    patch(header);
    header.fill(" ", 148, 156);
    header.write(
      `${header
        .reduce((sum, byte) => sum + byte, 0)
        .toString(8)
        .padStart(6, "0")}\0`,
      148,
    );
    return header;
  };
  const pax = `19 size=${size}\n`;
  const headers = [
    [
      patched(tarHeader("big", 0), (header) =>
        header.fill(0, 124, 136).fill(0x80, 124, 125).writeUIntBE(size, 130, 6),
      ),
    ],
    [
      patched(tarHeader("pax", pax.length), (header) => header.write("x", 156)),
      Buffer.from(pax),
      tarPadding(pax.length),
      tarHeader("big", 0),
    ],
  ];
  for (const header of headers) {
    async function* archive() {
      yield* [
        ...header,
        ...Array(129).fill(chunk),
        tarHeader("next", 2),
        Buffer.from("{}"),
        tarPadding(2),
        Buffer.alloc(1024),
      ];
    }
    let length = 0;
    for await (const bytes of tarContents({ path: "big.tar", size }, archive())) length += bytes.length;
    assert.equal(length, size + "\n{}\n".length);
  }
});

test("the records of JSON lines are those that JSON.parse finds, and a cut is noticed", () => {
  const records = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 }), {
    maxLength: 5,
  });
  const frames = fc.constantFrom(
    ["[\n", ",\n", "\n]\n"],
    ["[", ",\r\n", "]"],
    ["\ufeff[ \n\n", "\n, ", " ]\r\n\n"],
    ["", "\n", ""],
    ["", "\r\n\n", "\n"],
  );
  fc.assert(
    fc.property(records, frames, fc.nat(), (values, [opening, between, closing], cut) => {
      const expected = values.map((value) => JSON.stringify(value));
      const read = (text) => {
        const [bytes, tally, found] = [Buffer.from(text), emptyTally(), []];
        eachRecord(bytes, tally, (start, end) => found.push(bytes.toString("utf8", start, end)));
        return { found, isWhole: tally.openArrays === 0 && !tally.breaksOff };
      };
      const text = opening + expected.join(between) + closing;
      assert.deepEqual(read(text), { found: expected, isWhole: true });
      const part = read(text.slice(0, cut % (text.length + 1)));
      if (part.isWhole && part.found.length > 0)
        assert.deepEqual(part.found, opening ? expected : expected.slice(0, part.found.length));
      for (const value of values) {
        const line = Buffer.from(`"key" : ${JSON.stringify(value)},"more":{}`);
        assert.equal(JSON.stringify(valueAfterKey(line, 5)), JSON.stringify(value));
      }
    }),
    fuzzing(500),
  );
});

test("the JSON scanner accepts just what JSON.parse accepts, and picks the same members", () => {
  const keys = fc.constantFrom("a", "b", "c");
  const objects = fc.dictionary(
    keys,
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.dictionary(keys, fc.jsonValue({ maxDepth: 1 }))),
  );
  const edits = fc.array(
    fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...'{}[],:"\\ \t\0u0-+.eEé', "null", "\\u0061")),
    {
      maxLength: 2,
    },
  );
  const choice = new Map([
    ["a", true],
    ["b", new Map([["c", true]])],
  ]);
  const cutter = new JsonCutter(2 ** 20);
  const pick = (value, chosen) => {
    if (chosen === true || typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((element) => pick(element, chosen));
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, member]) =>
        chosen.has(key) ? [[key, pick(member, chosen.get(key))]] : [],
      ),
    );
  };
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 1), edits, (object, indent, changes) => {
      let text = JSON.stringify(object, null, indent);
      for (const [place, removed, added] of changes) {
        const at = 1 + (place % text.length);
        text = text.slice(0, at) + added + text.slice(at + removed);
      }
      const json = Buffer.from(text.trim());
      const parsed = parsedOrUndefined(json.toString());
      assert.equal(afterValue(json, 0) === json.length, parsed !== undefined);
      const cut = cutter.cut(json, 0, members({ a: WHOLE, b: members({ c: WHOLE }) }));
      assert.deepEqual(cut?.end === json.length ? JSON.parse(cut.copy) : undefined, pick(parsed, choice));
    }),
    fuzzing(2000),
  );
});
