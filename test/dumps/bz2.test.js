import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import fc from "fast-check";
import { decodeBlock } from "../../dist/dumps/bz2-block.js";
import { findEdges } from "../../dist/dumps/bz2-edges.js";
import { BadBlockError } from "../../dist/dumps/bz2-header.js";
import { unbzip2, wrapBlock } from "../../dist/dumps/bz2-wrap.js";
import { seededRandom } from "../../fixtures/random.js";
import { fuzzing } from "../support/fuzz.js";

const COMPRESSORS = ["bzip2", "lbzip2"];

const compress = (program, input) => execFileSync(program, ["-9"], { input, maxBuffer: 2 ** 26 });

function assertRoundTrip(program, content, label) {
  const bytes = compress(program, content);
  const edges = findEdges(bytes);
  const blocks = edges.slice(1).map((next, index) => decodeBlock(bytes, edges[index].bit, next.bit));
  assert.ok(Buffer.concat(blocks).equals(content), label);
}

/** A higher `skew` makes most bytes rare, which gives them long codes. */
function noise(seed, length, skew = 1) {
  const random = seededRandom(seed);
  return Buffer.from(new Uint8Array(length).map(() => 256 * random() ** skew));
}

test("any mix of runs, repeats and noise comes back from bzip2 and from lbzip2", () => {
  const runLength = fc.oneof(fc.nat(9), fc.integer({ min: 250, max: 265 }), fc.nat(3000));
  const part = fc.oneof(
    fc.tuple(runLength, fc.nat(4)).map(([length, byte]) => Buffer.alloc(length, byte)),
    fc
      .tuple(fc.nat(20_000), fc.uint8Array({ minLength: 1 }))
      .map(([length, word]) => Buffer.alloc(length, word)),
    fc.tuple(fc.nat(), fc.nat(20_000), fc.integer({ min: 1, max: 40 })).map((settings) => noise(...settings)),
  );
  fc.assert(
    fc.property(fc.constantFrom(...COMPRESSORS), fc.array(part), (program, parts) =>
      assertRoundTrip(program, Buffer.concat(parts)),
    ),
    fuzzing(150, 50),
  );
});

test("blocks at the limits come back: one byte, full, all runs, periodic, whole stretches", () => {
  const contents = {
    "one byte": Buffer.from("x"),
    "a run at the end": Buffer.from("abbbb"),
    "a counter that equals its byte": Buffer.alloc(8, 4),
    "full blocks of noise": noise(1, 1_000_000),
    "rare bytes": noise(2, 900_000, 3000),
    "a block of 46 MB": Buffer.alloc(46e6, 0xfb),
    "a period of two": Buffer.alloc(100_000, "ab"),
    "a period of more than a stretch": Buffer.alloc(50_000, noise(3, 5000)),
    ...Object.fromEntries(
      [4095, 4096, 4097, 32_768, 32_769].map((length) => [`${length} bytes`, noise(length, length)]),
    ),
  };
  for (const program of COMPRESSORS) {
    for (const [name, content] of Object.entries(contents))
      assertRoundTrip(program, content, `${name}, by ${program}`);
  }
});

test("a block with flipped bits is refused or gives its content, and the next is unharmed", () => {
  const content = Buffer.concat([noise(4, 3000, 8), Buffer.alloc(2000, "ab"), Buffer.alloc(600)]);
  const sound = compress("bzip2", content);
  const [{ bit: start }, { bit: end }] = findEdges(sound);
  // Half of the flips fall into the header, where they do the most.
  const place = fc.oneof(
    fc.integer({ min: start + 48, max: start + 1500 }),
    fc.integer({ min: start + 48, max: end - 1 }),
  );
  let refused = 0;
  fc.assert(
    fc.property(fc.array(place, { minLength: 1, maxLength: 4 }), (places) => {
      const bytes = Buffer.from(sound);
      for (const bit of places) bytes[bit >> 3] ^= 0x80 >> (bit & 7);
      try {
        assert.ok(decodeBlock(bytes, start, end).equals(content));
      } catch (error) {
        if (!(error instanceof BadBlockError)) throw error;
        refused++;
      }
      assert.ok(decodeBlock(sound, start, end).equals(content));
    }),
    fuzzing(1500, 2),
  );
  assert.ok(refused > 0);
});

test("our decoder and unbzip2-stream agree on every block, sound or with flipped bits", async () => {
  const contents = fc.tuple(fc.nat(), fc.integer({ min: 1, max: 4000 }), fc.integer({ min: 1, max: 400 }));
  const verdicts = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...COMPRESSORS),
      contents,
      fc.array(fc.nat(), { maxLength: 2 }),
      fc.nat(7),
      async (program, settings, flips, shift) => {
        const stream = compress(program, noise(...settings));
        const [start, end] = findEdges(stream).map(({ bit }) => bit + 8 - shift);
        const bytes = Buffer.from(
          Array.from(
            { length: stream.length + 1 },
            (_, at) => ((stream[at - 1] << 8) | stream[at]) >> (8 - shift),
          ),
        );
        for (const flip of flips) {
          const bit = start + 48 + (flip % (end - start - 48));
          bytes[bit >> 3] ^= 0x80 >> (bit & 7);
        }
        const reference = await unbzip2(wrapBlock(bytes, start, end)).catch(() => undefined);
        verdicts.add(reference ? "sound" : "damaged");
        if (flips.length === 0) assert.deepEqual(reference, noise(...settings));
        if (reference) assert.deepEqual(decodeBlock(bytes, start, end), reference);
        else assert.throws(() => decodeBlock(bytes, start, end), BadBlockError);
      },
    ),
    fuzzing(100, 50),
  );
  assert.equal(verdicts.size, 2);
});

test("a block that is given any other end is refused", () => {
  const bytes = compress("bzip2", noise(5, 300));
  const [{ bit: start }, { bit: end }] = findEdges(bytes);
  for (let wrong = start; wrong < end + 80; wrong++) {
    if (wrong !== end)
      assert.throws(() => decodeBlock(bytes, start, wrong), BadBlockError, `ends at ${wrong}`);
  }
});
