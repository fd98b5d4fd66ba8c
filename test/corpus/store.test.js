import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { Block, encodeBlock } from "../../dist/corpus/store/block.js";
import { getPage } from "../../dist/corpus/store/get.js";
import { readManifest } from "../../dist/corpus/store/layout.js";
import { makeStore } from "../../dist/corpus/store/make.js";
import { queryStore } from "../../dist/corpus/store/query.js";
import { blockCount, withStore } from "../../dist/corpus/store/store.js";
import { blocksInIndex, logPairs, sortedLog } from "../../dist/corpus/store/title-index.js";
import { sha256 } from "../../dist/system/digest.js";
import { bzip2, gzip, xmlDump } from "../../fixtures/formats.js";
import {
  needsSamples,
  onlyInAll,
  SAMPLES,
  scratch,
  startWiki,
  wiki,
  wikiFails,
  wikiResult,
} from "../support/wiki.js";
import { fileOf, saxesPages, WIKTIONARY, wordyPages } from "../support/xml-export.js";

const SMALL_SEGMENTS = { env: { WIKI_SEGMENT_BYTES: "40000" } };
const store = (command, work, ...args) => ["store", command, "--work", work, ...args];
const digests = (work) =>
  readdirSync(join(work, "store")).map((name) => [name, sha256(readFileSync(join(work, "store", name)))]);

async function storeOf(xml) {
  const work = scratch();
  await makeStore({ work, dumps: [fileOf(xml)], reserve: 0 });
  return work;
}

function storedPages(work) {
  return withStore(work, readManifest(work), async (reader) => {
    const entries = [];
    for (let number = 0; number < blockCount(reader.manifest); number++)
      entries.push(...(await reader.block(number)).entries());
    return entries.map(({ title, text }) => ({ title: title.toString(), text: text.toString() }));
  });
}

const PAGES = wordyPages(1500, 400);
const XML = Buffer.from(xmlDump(PAGES));
const large = await storeOf(XML);
const small = await storeOf(
  xmlDump([
    { title: "Night sky", text: "Stars & <planets>\n  in the night sky\u0085, été " },
    { title: "Empty", text: "" },
    { title: "0/0", text: "A fraction ~ and -dash" },
    { title: "Talk:Night sky", ns: 1, text: "Stars, astrology ~~~~" },
    { title: "Łódź", text: "old" },
    { title: "-ness", text: "A suffix" },
    { title: "Łódź", text: "new" },
  ]),
);

test("get prints the text exactly, by title or by REF", async () => {
  const text = "Stars & <planets>\n  in the night sky\u0085, été ";
  assert.equal((await wiki(store("get", small, "Night sky"))).stdout, text);
  assert.equal((await wiki(store("get", small, "-ness"))).stdout, "A suffix");
  const page = { event: "result", title: "Empty", ref: "0/1", namespace: 0, text: "" };
  assert.deepEqual(await wikiResult(store("get", small, "0/1")), page);
  for (const at of [0, 777, 1499])
    assert.equal((await getPage({ work: large, name: `Page ${at}` })).text.toString(), PAGES[at].text);
  assert.equal((await getPage({ work: small, name: "Łódź" })).text.toString(), "new");
});

test("a title is found as the wiki would find it, and a near one is suggested", async () => {
  const spellings = {
    night_sky: "Night sky",
    " Night  sky ": "Night sky",
    "talk:night_sky": "Talk:Night sky",
    "ło\u0301dź": "Łódź",
  };
  for (const [name, title] of Object.entries(spellings))
    assert.equal((await getPage({ work: small, name })).title, title);
  await wikiFails(store("get", small, "lodz"), 2, /has the title "lodz"\. Did you mean "Łódź"\?/);
  for (const name of ["Nothing", "", "#", "7/0", "0/99", `${"9".repeat(30)}/0`]) {
    await assert.rejects(getPage({ work: small, name }), /No page in the store/);
  }

  const work = await storeOf(
    xmlDump(
      ["polish", "Polish", "Ohio"].map((title) => ({ title, text: title })),
      WIKTIONARY,
    ),
  );
  for (const name of ["polish", "Polish"])
    assert.equal((await getPage({ work, name })).text.toString(), name);
  await assert.rejects(getPage({ work, name: "ohio" }), /Did you mean "Ohio"\?/);
});

test("a title wins over the REF that it looks like, and brackets ask for the REF", async () => {
  const { stdout, stderr } = await wiki(store("get", small, "0/0"));
  assert.match(stdout, /^A fraction/);
  assert.match(stderr, /both a title and a REF.*'\[0\/0\]'/);
  assert.equal((await getPage({ work: small, name: "[0/0]" })).title, "Night sky");
});

test("query takes words, phrases and negatives, as they are spelled", async () => {
  assert.equal(
    (await wiki(store("query", small, "Stars"))).stdout,
    "[0/0] Night sky\n[0/3] Talk:Night sky\n",
  );
  assert.equal((await wiki(store("query", small, "-dash", "--count"))).stdout, "1\n");
  const { events } = await wiki(store("query", small, "Stars", "~astrology", "--json"));
  assert.deepEqual(events, [
    { event: "match", ref: "0/0", title: "Night sky" },
    { event: "result", count: 1, pages: 7, complete: true },
  ]);
  const counts = [
    [["stars"], 0],
    [["the night", "été"], 1],
    [["Night sky"], 0],
    [["~Stars"], 5],
    [["~"], 2],
    [["\\~~~~"], 1],
    [["xnew"], 0],
  ];
  for (const [terms, count] of counts)
    assert.equal((await queryStore({ work: small, terms })).count, count, terms.join());
  await wikiFails(store("query", small, ""), 2, /A term is empty/);
});

test("a match never runs from one text into the next", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 4 });
  const property = fc.property(fc.array(text), text.filter(Boolean), (texts, needle) => {
    const block = new Block(
      encodeBlock(texts.map((one) => ({ title: Buffer.from("ab"), namespace: 0, text: Buffer.from(one) }))),
    );
    assert.deepEqual(
      block.containing(Buffer.from(needle)),
      [...texts.keys()].filter((at) => texts[at].includes(needle)),
    );
  });
  fc.assert(property, { seed: 6, numRuns: 1000 });
});

test("query gives the same matches in the same order on many threads, and ends quietly under head", async () => {
  const filler = "x".repeat(2 ** 19);
  const pages = Array.from({ length: 130 * 60 }, (_, at) => ({
    title: `Page ${at}`,
    text: at % 60 === 0 ? filler : `n${at % 7}`,
  }));
  const work = await storeOf(xmlDump(pages));
  const [one, many] = [
    await wiki(store("query", work, "n3", "--threads", 1)),
    await wiki(store("query", work, "n3", "--threads", 4)),
  ];
  assert.deepEqual(
    one.stdout.match(/Page \d+/g),
    pages.filter(({ text }) => text === "n3").map(({ title }) => title),
  );
  assert.deepEqual([many.status, many.stdout], [0, one.stdout]);
  for (const args of [store("query", work, "n", "--threads", 4), store("get", work, "Page 0")]) {
    const { child, ended } = startWiki(args);
    child.stdout.once("data", () => child.stdout.destroy());
    const { status, stderr } = await ended;
    assert.deepEqual([status, stderr], [0, ""]);
  }
});

test("the store does not depend on threads, compression or parts", async () => {
  assert.deepEqual(await storedPages(large), PAGES);
  const variants = [
    [[bzip2(XML, { level: 1 })], 3],
    [[gzip(XML, { level: 1 })], 1],
    [[xmlDump(PAGES.slice(0, 700)), xmlDump([]), xmlDump(PAGES.slice(700))], 2],
  ];
  for (const [parts, threads] of variants) {
    const work = scratch();
    await wikiResult(
      store("make", work, ...parts.map((part) => fileOf(part)), "--threads", threads),
      SMALL_SEGMENTS,
    );
    assert.deepEqual(digests(work), digests(large));
  }
});

test(
  "a store that is killed again and again can be read meanwhile, and ends with the same bytes",
  onlyInAll,
  async () => {
    const work = scratch();
    // Each part ends with a checkpoint, however fast the machine is.
    const parts = Array.from({ length: 10 }, (_, at) =>
      fileOf(xmlDump(PAGES.slice(150 * at, 150 * (at + 1)))),
    );
    let kills = 0;
    for (const enough of [1, 600, 1100]) {
      const { child, ended } = startWiki(store("make", work, ...parts), SMALL_SEGMENTS);
      while (child.exitCode === null && (readManifest(work)?.pages ?? 0) < enough) await sleep(2);
      child.kill("SIGKILL");
      if ((await ended).signal) kills++;
      const { count, pages } = await queryStore({ work, terms: ["only"] });
      assert.ok(count >= enough && count === pages);
      for (const at of [0, count - 1])
        assert.equal((await getPage({ work, name: `Page ${at}` })).text.toString(), PAGES[at].text);
    }
    assert.ok(kills > 0);
    assert.equal((await wikiResult(store("make", work, ...parts))).pages, PAGES.length);
    assert.deepEqual(digests(work), digests(large));
  },
);

test("a dump that is cut short is refused, what was stored is kept, and the whole dump then takes its place", async () => {
  const packed = bzip2(XML, { level: 1 });
  for (const whole of [XML, packed, gzip(XML, { level: 1 })]) {
    const [work, path] = [scratch(), fileOf(whole.subarray(0, whole.length * 0.6))];
    await wikiFails(store("make", work, path), 2, /dump\.xml is cut short/);
    const kept = await storedPages(work);
    assert.ok(kept.length > 0.5 * PAGES.length, `${kept.length} pages are kept`);
    assert.deepEqual(kept, PAGES.slice(0, kept.length));
    if (whole !== packed) continue;
    const { stdout, stderr } = await wiki(store("query", work, "only", "--count"));
    assert.equal(stdout, `${kept.length}\n`);
    assert.match(stderr, /not finished/);
    await assert.rejects(getPage({ work, name: "Page 1499" }), /The store is not finished/);
    await wikiFails(["index", "make", "--work", work], 2, /not finished/);
    await wikiFails(store("make", work, path), 2, /cut short/);
    writeFileSync(path, whole);
    await wikiResult(store("make", work, path));
    assert.deepEqual(digests(work), digests(large));
  }
});

test("a page without a revision is a failure row; another dump needs --restart, which drops the index too", async () => {
  const work = scratch();
  const [first, second] = [fileOf(xmlDump([{ title: "A", text: "a" }, { title: "B" }])), fileOf(xmlDump([]))];
  const result = await wikiResult(store("make", work, first));
  assert.deepEqual([result.pages, result.failures], [1, 1]);
  await wikiResult(["index", "make", "--work", work]);
  assert.deepEqual(await wikiResult(store("make", work, first)), result);
  assert.ok(existsSync(join(work, "search")));
  await wikiFails(store("make", work, second), 2, /--restart/);
  const { pages, failures } = await wikiResult(store("make", work, second, "--restart"));
  assert.deepEqual([pages, failures, existsSync(join(work, "search"))], [0, 0, false]);
  await assert.rejects(getPage({ work, name: "A" }), /No page/);
  await wikiFails(store("get", scratch(), "A"), 2, /has no store.*wiki store make/);
});

test("damage to any file is an error, never a wrong text or an absent page", async () => {
  const work = scratch();
  cpSync(small, work, { recursive: true });
  for (const name of readdirSync(join(work, "store"))) {
    const path = join(work, "store", name);
    const bytes = readFileSync(path);
    const flipped = [...bytes.keys()].slice(0, -1).map((at) => bytes.with(at, bytes[at] ^ 1));
    // The manifest's first bytes are its version, which is not damage but another format.
    for (const damaged of [...flipped.slice(name === "store.json" ? 13 : 0), bytes.subarray(0, -2), ""]) {
      writeFileSync(path, damaged);
      await assert.rejects(getPage({ work, name: "Empty" }), /is damaged.*--restart/);
    }
    writeFileSync(path, bytes);
  }
  rmSync(join(work, "store", "pages.zst"));
  await wikiFails(store("query", work, "a"), 2, /pages\.zst is damaged/);
  writeFileSync(join(work, "store", "store.json"), '{"version":2}');
  await wikiFails(store("get", work, "Empty"), 2, /has format 2.*Upgrade/);
});

test("the title index finds every hash, however many passes sorted it", async () => {
  const hashes = Array.from({ length: 3000 }, (_, at) =>
    at < 1200 ? 7 : at === 2999 ? 2 ** 32 - 1 : crc32(`${at}`),
  );
  const pairs = Buffer.concat(hashes.map((hash, block) => logPairs([hash], block)));
  const opened = async (bytes) => ({ path: "titles", handle: await open(fileOf(bytes)) });
  const log = await opened(pairs);
  const sorted = async (pairsPerPass) => {
    const leaves = [];
    for await (const leaf of sortedLog(
      log,
      { bytes: pairs.length, checksum: crc32(pairs) },
      () => {},
      pairsPerPass,
    ))
      leaves.push(leaf);
    return Buffer.concat(leaves);
  };
  assert.deepEqual(await sorted(430), await sorted(5000));
  const index = await opened(await sorted(430));
  for (const hash of [0, 7, ...hashes.filter((_, at) => at > 1200 && at % 10 === 9)]) {
    assert.deepEqual(
      await blocksInIndex(index, hashes.length, [hash, hash]),
      [...hashes.keys()].filter((at) => hashes[at] === hash),
    );
  }
  await Promise.all([log.handle.close(), index.handle.close()]);
});

test("every public sample gives the titles and texts that saxes reads", needsSamples, async () => {
  const names = readdirSync(join(SAMPLES, "xml")).filter((name) => !name.includes("index.txt"));
  assert.ok(names.length >= 11);
  for (const name of names) {
    const [path, work] = [join(SAMPLES, "xml", name), scratch()];
    const xml = name.endsWith(".bz2")
      ? execFileSync("bzip2", ["-dc", path], { maxBuffer: 2 ** 30 })
      : readFileSync(path);
    const pages = saxesPages(xml.toString());
    const expected = pages
      .filter(({ text }) => text !== undefined)
      .map(({ title, text }) => ({ title, text }));
    const { failures } = await wikiResult(store("make", work, path));
    assert.equal(failures, pages.length - expected.length, name);
    assert.deepEqual(await storedPages(work), expected, name);
    assert.equal(
      (await getPage({ work, name: expected.at(-1).title })).text.toString(),
      expected.at(-1).text,
      name,
    );
  }
});

test("a store whose folder was removed is made again", async () => {
  const work = scratch();
  const dump = join(scratch(), "dump.xml");
  writeFileSync(dump, xmlDump([{ title: "A", text: "a" }]));
  await wikiResult(["store", "make", "--work", work, dump]);
  rmSync(join(work, "store"), { recursive: true });
  assert.equal((await wikiResult(["store", "make", "--work", work, dump])).pages, 1);
});

test("each page that cannot be stored has a failure row, also under a title that comes twice", async () => {
  const parts = [1, 2].map((firstId) =>
    fileOf(xmlDump([{ title: "Empty" }, { title: "Empty" }], { firstId: 10 * firstId })),
  );
  const { pages, failures } = await wikiResult(store("make", scratch(), ...parts));
  assert.deepEqual([pages, failures], [0, 4]);
});
