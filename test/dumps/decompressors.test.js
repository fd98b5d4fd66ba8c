import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { BatchCutter } from "../../dist/dumps/batches.js";
import { BadBlockError, BitReader } from "../../dist/dumps/bz2-header.js";
import { describeDecompressor } from "../../dist/dumps/decompressor.js";
import { beforeMarks } from "../../dist/dumps/lbzip2.js";
import { openDump } from "../../dist/dumps/open.js";
import { scanDump } from "../../dist/dumps/scan.js";
import { bzip2, gzip, gzipMembers, tar, wikidataDump } from "../../fixtures/formats.js";
import { fuzzing } from "../support/fuzz.js";
import { digestsOf, Job, withoutDecompressors, withScript } from "../support/job.js";
import { manyItems } from "../support/large-dump.js";
import { onlyInAll, scratch } from "../support/wiki.js";

const reader = new URL("../support/echo-reader.js", import.meta.url);
const ITEMS = manyItems(600);
const TAGS = ITEMS.map(({ id }) => id);
const TEXT = Buffer.from(wikidataDump(ITEMS));
const HALVES = [TEXT.subarray(0, 100_000), TEXT.subarray(100_000)];
const DUMPS = { lbzip2: bzip2(TEXT, { level: 1 }), pigz: gzip(TEXT) };

async function dumpOf(bytes) {
  const path = join(scratch(), "dump");
  writeFileSync(path, bytes);
  return { ...(await openDump(path, { plain: true })), segmentBytes: 10_000 };
}

function stepsOf(dump, options) {
  const signal = new AbortController().signal;
  return scanDump(dump, { reader, delimiter: "\n" }, { threads: 0, signal, ...options });
}

async function all(things) {
  const list = [];
  for await (const thing of things) list.push(thing);
  return list;
}

const textOf = (steps) => steps.flatMap(({ results }) => results.flat().map(({ text }) => text)).join("");

const chunksOf = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );

async function withEnvironment(env, work) {
  const before = process.env;
  process.env = { ...before, ...env };
  try {
    return await work();
  } finally {
    process.env = before;
  }
}

test("records, spans and checkpoints are the same with and without lbzip2 and pigz", async () => {
  const files = {
    "two streams": Buffer.concat(HALVES.map((half) => bzip2(half, { level: 1 }))),
    "empty streams among others": Buffer.concat(
      ["", HALVES[0], "", HALVES[1], ""].map((part) => bzip2(part)),
    ),
    "lbzip2's own output": execFileSync("lbzip2", ["-1"], { input: TEXT }),
    "one gzip member": DUMPS.pigz,
  };
  for (const [name, bytes] of Object.entries(files)) {
    const dump = await dumpOf(bytes);
    const steps = await all(stepsOf(dump));
    assert.ok(textOf(steps) === TEXT.toString("latin1"), name);
    assert.deepEqual(await all(stepsOf(dump, { decompressor: "builtin" })), steps, name);
  }
});

test("an empty bz2 is refused in the same words with and without lbzip2", async () => {
  const job = new Job({ tags: ["Q1"], wikidata: bzip2("") });
  for (const env of [{}, withoutDecompressors()]) await job.fails("import", 2, /is empty/, [], { env });
});

test("the program that is named is the one that runs, and builtin starts none", async () => {
  const layouts = [
    [DUMPS.lbzip2, "lbzip2", /^lbzip2$/],
    [bzip2(tar({ a: TEXT })), "lbzip2", /^lbzip2$/],
    [DUMPS.pigz, "pigz", /^pigz$/],
    [gzipMembers([tar({ a: TEXT }), Buffer.alloc(512)]), "pigz", /^pigz$/],
    [gzipMembers(HALVES), "pigz", /^zlib, as the file has many gzip members$/],
  ];
  for (const [bytes, program, words] of layouts) {
    const dump = await dumpOf(bytes);
    assert.match(await describeDecompressor(dump), words);
    for (const decompressor of [undefined, "builtin"]) {
      const calls = scratch();
      const spy = withScript(program, `touch '${calls}'/$$; exec "$REAL" "$@"`);
      await withEnvironment(spy, () => all(stepsOf(dump, { decompressor })));
      const isNamed = (await describeDecompressor(dump, decompressor)) === program;
      assert.equal(readdirSync(calls).length > 0, isNamed);
      assert.ok(!(isNamed && decompressor === "builtin"));
    }
  }
  const dump = await dumpOf(DUMPS.lbzip2);
  assert.equal(
    await withEnvironment(withoutDecompressors(), () => describeDecompressor(dump)),
    "the built-in decoder, as lbzip2 is not installed",
  );
});

test("flags that a user keeps in the environment do not reach the programs", async () => {
  const env = { LBZIP2: "-t", BZIP2: "-t", BZIP: "-t", GZIP: "-l", PIGZ: "-vv --nonsense" };
  for (const bytes of Object.values(DUMPS)) {
    const dump = await dumpOf(bytes);
    assert.ok(textOf(await withEnvironment(env, () => all(stepsOf(dump)))) === TEXT.toString("latin1"));
  }
});

test("unbzip2-stream decodes a sound block that our decoder refuses", async (t) => {
  const fault = t.mock.method(BitReader.prototype, "read", () => {
    throw new BadBlockError("a fault of ours");
  });
  const steps = await all(stepsOf(await dumpOf(DUMPS.lbzip2), { decompressor: "builtin" }));
  assert.ok(textOf(steps) === TEXT.toString("latin1"));
  assert.ok(fault.mock.callCount() > 1);
});

test("the blocks in lbzip2's output are found wherever the pipe cuts it", async () => {
  const mark = Buffer.from("f7c1e09a5d3b8c42a6ff17d09e64b3c8", "hex");
  const part = fc.oneof(
    fc.uint8Array(),
    fc.nat(15).map((length) => mark.subarray(0, length)),
  );
  const blocks = fc.array(fc.array(part).map((parts) => Buffer.concat([...parts, Buffer.from("\n")])));
  await fc.assert(
    fc.asyncProperty(blocks, fc.integer({ min: 1, max: 60 }), async (expected, size) => {
      const output = Buffer.concat([...expected.flatMap((block) => [block, mark]), Buffer.from("unchecked")]);
      assert.deepEqual(await all(beforeMarks(chunksOf(output, size))), expected);
    }),
    fuzzing(200),
  );
});

test("a batch ends with the first record that makes it long enough, wherever the chunks end", () => {
  const size = fc.integer({ min: 1, max: 40 });
  const words = fc.array(fc.stringMatching(/^[</pa]{0,20}$/));
  fc.assert(
    fc.property(
      words,
      fc.constantFrom("\n", "</page>"),
      size,
      size,
      (records, delimiter, least, chunkSize) => {
        const expected = [""];
        for (const record of records) {
          expected[expected.length - 1] += record + delimiter;
          if (expected.at(-1).length >= least) expected.push("");
        }
        const cutter = new BatchCutter(Buffer.from(delimiter), least);
        const chunks = chunksOf(Buffer.from(`${expected.join("")}unfinished`), chunkSize);
        const batches = chunks.flatMap((chunk) => [...cutter.cut(chunk)]);
        assert.deepEqual([...batches, cutter.wholeRecords()].map(String), expected);
      },
    ),
    fuzzing(500),
  );
});

test("a scan names each member that holds records once, also those before its checkpoint", async () => {
  const members = {
    "chunk_0.ndjson": TEXT,
    "._chunk_0.ndjson": "x",
    "chunk_2.ndjson": "",
    "d/chunk_3": TEXT,
  };
  const dump = await dumpOf(gzip(tar(members)));
  const from = (await all(stepsOf(dump))).at(-2).checkpoint;
  assert.ok(from.position.skip > TEXT.length);
  for (const start of [undefined, from]) {
    const names = [];
    await all(stepsOf(dump, { from: start, onMember: (name) => names.push(name) }));
    assert.deepEqual(names, ["chunk_0.ndjson", "chunk_2.ndjson", "d/chunk_3"]);
  }
});

test("a child that is killed or fails is exit 1, not the input's end, and builtin goes on", async () => {
  const cases = [
    ["pigz", "kill -9 $$", /pigz was killed by SIGKILL/],
    ["pigz", "exit 3", /pigz failed with status 3/],
    ["lbzip2", "kill -9 $$", /lbzip2 was killed by SIGKILL/],
    ["lbzip2", "exit 3", /lbzip2 failed with status 3/],
    ["lbzip2", "exit 0", /lbzip2 failed \(its output does not match the blocks/],
  ];
  for (const [program, ending, message] of cases) {
    const job = new Job({ tags: TAGS, wikidata: DUMPS[program] });
    const env = withScript(program, `"$REAL" "$@" | head -c 150000; ${ending}`);
    await job.fails("import", 1, message, [], { env });
    const { links } = await job.run("import", ["--decompressor", "builtin"], { env });
    assert.deepEqual(links, { present: 600, missing: 0 });
  }
});

test("a cache that one decompressor filled serves the other, and the shards are the same", async () => {
  const cache = scratch();
  const shards = [];
  for (const decompressor of ["system", "builtin"]) {
    const job = new Job({ tags: TAGS.slice(-20), wikidata: DUMPS.lbzip2 });
    const flags = ["--decompressor", decompressor, "--cache", cache, "--verbose"];
    const { status, stderr } = await job.call("run", flags);
    assert.equal(status, 0, stderr);
    assert.equal(/reading Wikidata/.test(stderr), decompressor === "system", stderr);
    shards.push(digestsOf(job.path("out")));
  }
  assert.deepEqual(shards[0], shards[1]);
});

test("lbzip2 and pigz do not outlive a process that was killed", onlyInAll, async () => {
  const isAlive = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString().trim());
  // Each child has more to write than a pipe holds.
  const text = Buffer.concat([TEXT, Buffer.alloc(2 ** 23, "\n")]);
  for (const [program, wikidata] of Object.entries({ lbzip2: bzip2(text), pigz: gzip(text) })) {
    const pids = scratch();
    // With its parent frozen, the child cannot finish before the parent dies.
    const script = `kill -STOP $PPID; touch '${pids}'/$$; exec "$REAL" "$@"`;
    const { child, ended } = new Job({ tags: TAGS, wikidata }).start("import", [], {
      env: withScript(program, script),
    });
    while (readdirSync(pids).length === 0 && child.exitCode === null) await sleep(20);
    await sleep(100);
    assert.ok(readdirSync(pids).some(isAlive));
    child.kill("SIGKILL");
    await ended;
    for (let waited = 0; readdirSync(pids).some(isAlive); waited += 20) {
      assert.ok(waited < 20_000, `${program} lives on`);
      await sleep(20);
    }
  }
});
