import assert from "node:assert/strict";
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { BLOCK_BYTES, footer, header } from "../../dist/corpus/graph/graph-file.js";
import { makeGraph } from "../../dist/corpus/graph/make.js";
import { editDistance } from "../../dist/corpus/graph/near-titles.js";
import { findPaths, listLinks } from "../../dist/corpus/graph/queries.js";
import { placesInRuns, readBucket, runOf } from "../../dist/corpus/graph/runs.js";
import { fuzzing } from "../support/fuzz.js";
import { dumpsOf, SCHEMAS, wikiOf } from "../support/graph.js";
import { scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";

async function workOf(content, options) {
  const dumps = dumpsOf(Array.isArray(content) ? wikiOf(content) : content, options);
  await makeGraph(dumps);
  return dumps.work;
}

/** From S to T through layers in which every article links to all of the next. */
function layers(count, width) {
  const all = [
    ["S"],
    ...Array.from({ length: count }, (_, layer) =>
      Array.from({ length: width }, (_, at) => `L${layer}-${at}`),
    ),
    ["T"],
  ];
  return all.slice(1).flatMap((layer, index) => all[index].flatMap((from) => layer.map((to) => [from, to])));
}

/** Every shortest path, by a plain breadth-first search over whole paths. */
function plainSearch(links, from, to) {
  const seen = new Set();
  for (let paths = [[from]]; paths.length > 0; ) {
    const arrived = paths.filter((path) => path.at(-1) === to);
    if (arrived.length > 0) return arrived;
    for (const path of paths) seen.add(path.at(-1));
    paths = paths.flatMap((path) =>
      links.get(path.at(-1)).flatMap((next) => (seen.has(next) ? [] : [[...path, next]])),
    );
  }
  return [];
}

test("property: links and paths agree with a plain breadth-first search", async () => {
  const wikis = fc.integer({ min: 2, max: 16 }).chain((size) => {
    const page = fc.nat(size - 1);
    return fc.record({
      redirectTo: fc.array(fc.oneof({ arbitrary: fc.constant(null), weight: 4 }, fc.nat(size)), {
        minLength: size,
        maxLength: size,
      }),
      rows: fc.array(fc.tuple(page, fc.nat(size)), { minLength: size, maxLength: 4 * size, size: "max" }),
      schema: fc.constantFrom(...Object.keys(SCHEMAS)),
      limit: fc.constantFrom(1, 2, 100),
    });
  });
  let severalPaths = 0;
  const property = fc.asyncProperty(wikis, async ({ redirectTo, rows, schema, limit }) => {
    const title = (page) => `Page ${page}`;
    const final = (page, hops = 0) => {
      if (redirectTo[page] === undefined || hops > redirectTo.length) return undefined;
      return redirectTo[page] === null ? title(page) : final(redirectTo[page], hops + 1);
    };
    const articles = redirectTo.flatMap((target, page) => (target === null ? [title(page)] : [])).sort();
    const isLink = (from, to) => from !== to && rows.some(([a, b]) => final(a) === from && final(b) === to);
    const links = new Map(articles.map((from) => [from, articles.filter((to) => isLink(from, to))]));
    const content = {
      pages: redirectTo.map((target, page) => ({
        id: 100 - page,
        title: title(page),
        redirect: target !== null,
      })),
      redirects: redirectTo.flatMap((target, page) =>
        target === null ? [] : [{ from: 100 - page, title: title(target) }],
      ),
      links: rows.map(([from, to]) => ({ from: 100 - from, title: title(to) })),
    };
    const work = await workOf(content, { schema, compress: Buffer.from });
    for (const [page, from] of redirectTo.map((_, page) => [page, final(page)]).filter(([, from]) => from)) {
      const sources = articles.filter((other) => isLink(other, from));
      assert.deepEqual((await listLinks({ work, title: title(page) })).links, links.get(from));
      assert.deepEqual((await listLinks({ work, title: title(page), incoming: true })).links, sources);
      for (const to of articles) {
        const expected = plainSearch(links, from, to);
        const { count, length, paths } = await findPaths({ work, from: title(page), to, limit });
        assert.deepEqual(
          [count, length, paths],
          [expected.length, expected[0] ? expected[0].length - 1 : null, expected.slice(0, limit)],
        );
        if (count > 1) severalPaths++;
      }
    }
  });
  await fc.assert(property, fuzzing(50, 40));
  assert.ok(severalPaths > 50);
});

test("millions of shortest paths are counted in a small heap", async () => {
  const work = await workOf(layers(9, 10));
  const env = { NODE_OPTIONS: "--max-old-space-size=32" };
  const { count, length, paths } = await wikiResult(["graph", "path", "--work", work, "S", "T"], { env });
  assert.deepEqual([count, length, new Set(paths.map(String)).size], [1e9, 10, 100]);
  assert.deepEqual((await findPaths({ work, from: "S", to: "T", limit: 0 })).paths, []);
  await wikiFails(["graph", "path", "--work", work, "S", "T", "--limit", "1000001"], 2, /from 0 to 1000000/);
});

test("a count beyond 2^53 is exact in count_exact and in the text", async () => {
  const work = await workOf(layers(80, 3));
  const { count, count_exact } = await findPaths({ work, from: "S", to: "T" });
  assert.deepEqual([count, count_exact], [Number(3n ** 80n), String(3n ** 80n)]);
  const { stdout } = await wiki(["graph", "path", "--work", work, "S", "T", "--limit", "0"]);
  assert.equal(
    stdout,
    `${(3n ** 80n).toLocaleString("en-US")} shortest paths of 81 links from "S" to "T".\n`,
  );
});

test("a path of 20,000 links, over many buckets", async () => {
  const work = await workOf(layers(19_999, 1));
  const { count, paths } = await findPaths({ work, from: "S", to: "T" });
  assert.deepEqual([count, paths[0].length, paths[0][12_346]], [1, 20_001, "L12345-0"]);
});

test("paths and links are printed readably; no path is an answer", async () => {
  const work = await workOf(["A C", "A B_b", "B_b D", "C D"]);
  const out = async (...args) => {
    const { status, stdout } = await wiki(["graph", ...args, "--work", work]);
    assert.equal(status, 0);
    return stdout;
  };
  assert.equal(
    await out("path", "a", "d"),
    '2 shortest paths of 2 links from "A" to "D".\nA → B b → D\nA → C → D\n',
  );
  assert.match(
    await out("path", "A", "D", "-n", "1"),
    /^2 shortest.*Showing 1; use --limit to see more\.\nA → B b → D\n$/,
  );
  assert.equal(await out("path", "D", "A"), 'No path of links leads from "D" to "A".\n');
  assert.equal(await out("links", "D", "--incoming"), "B b\nC\n");
  assert.equal(await out("links", "B", "b"), "D\n");
});

test("titles stay text in --dot and on a terminal", async () => {
  const [start, end] = ['A "x"]; b -> c \\', "AT&amp;T \\N \x1b[2J"];
  const work = await workOf(
    [start, end].flatMap((title, at) =>
      ["M", "node"].map((middle) => (at ? [middle, title] : [title, middle])),
    ),
  );
  const { stdout } = await wiki(["graph", "path", "--work", work, start, end, "--dot"]);
  assert.deepEqual(stdout.match(/(?<=label=)"(\\.|[^"\\])*"/g), [
    '"A \\"x\\"]; b -> c \\\\"',
    '"AT&amp;amp;T \\\\N \ufffd[2J"',
    '"M"',
    '"node"',
  ]);
  assert.deepEqual(stdout.match(/n\d -> n\d/g), ["n0 -> n2", "n2 -> n1", "n0 -> n3", "n3 -> n1"]);
  assert.ok(!(await wiki(["graph", "links", "--work", work, "M"])).stdout.includes("\x1b"));
});

test("a title in another case, or a redirect, is resolved, an exact match first; an unknown one gets near titles", async () => {
  const titles = [
    "Red Meat",
    "Red meat",
    "red meat",
    "Łódź",
    "Οδός",
    "İzmir",
    "Albert Einstein",
    "Rose",
    "Rosé",
    "Große 東京 𠮷野",
  ];
  const pages = [
    { id: 50, title: "RED MEAT", redirect: true },
    ...titles.map((title, index) => ({ id: index + 1, title })),
  ];
  const work = await workOf({ pages, redirects: [{ from: 50, title: "Rose" }], links: [] });
  const meant = {
    ...Object.fromEntries(titles.map((title) => [title, title])),
    "red Meat": "Red Meat",
    "rED mEAT": "Red Meat",
    " Red_meat ": "Red meat",
    "Red meat#Health": "Red meat",
    "RED MEAT": "Rose",
    ŁÓDŹ: "Łódź",
    ["łódź".normalize("NFD")]: "Łódź",
    ΟΔΌΣ: "Οδός",
    izmir: "İzmir",
    ROSÉ: "Rosé",
  };
  for (const [title, article] of Object.entries(meant))
    assert.equal((await listLinks({ work, title })).title, article, title);
  const near = {
    lodz: "Łódź",
    "Ablert Einstien": "Albert Einstein",
    "Xlbert Einstein": "Albert Einstein",
    einstein: "Albert Einstein",
    lodx: "Łódź",
    οδοξ: "Οδός",
    "grosse 東京 𠮷": "Große 東京 𠮷野",
  };
  for (const [title, article] of Object.entries(near))
    await assert.rejects(listLinks({ work, title }), new RegExp(`Similar titles: "${article}"`));
  await assert.rejects(listLinks({ work, title: " " }), /title is empty/);
  await wikiFails(
    ["graph", "path", "--work", work, "Rose", "Quux"],
    2,
    /No article has the title "Quux"\. No title is similar/,
  );
});

test("the count of typing errors is that of the whole table of distances", () => {
  const byTable = (a, b) => {
    const table = [];
    for (let i = 0; i <= a.length; i++) {
      table[i] = [i];
      for (let j = 1; j <= b.length; j++) {
        const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
        const changed = i > 0 ? table[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]) : j;
        const dropped = i > 0 ? table[i - 1][j] + 1 : j;
        table[i][j] = Math.min(changed, dropped, table[i][j - 1] + 1, isSwap ? table[i - 2][j - 2] + 1 : 99);
      }
    }
    return table[a.length][b.length];
  };
  const word = fc.array(fc.nat(2), { maxLength: 7 });
  const holds = (key, other, beyond, most) => {
    const distance = editDistance(
      Uint16Array.from(key),
      Uint16Array.of(...other, ...beyond),
      other.length,
      most,
    );
    assert.equal(distance, Math.min(byTable(key, other), most + 1));
  };
  fc.assert(fc.property(word, word, word, fc.nat(3), holds), fuzzing(5000));
});

test("a damaged, cut or newer graph is an error, never a wrong answer", async () => {
  const work = await workOf(layers(30, 12));
  const path = join(work, "graph.bin");
  const sound = readFileSync(path);
  const ask = () => findPaths({ work, from: "S", to: "T", limit: 3 });
  const expected = await ask();
  let refused = 0;
  for (let at = 0; at < sound.length; at += at < 16 || at > sound.length - 200 ? 3 : 331) {
    writeFileSync(path, Buffer.from(sound).fill(sound[at] ^ 1, at, at + 1));
    const answer = await ask().catch((error) =>
      assert.match(error.message, /graph\.bin (is damaged|has format)/),
    );
    if (answer) assert.deepEqual(answer, expected);
    else refused++;
  }
  assert.ok(refused > 50);
  for (const length of [0, 10, 16, 20, BLOCK_BYTES, sound.length - 1]) {
    writeFileSync(path, sound.subarray(0, length));
    await assert.rejects(ask(), /graph\.bin is damaged/);
  }
  writeFileSync(path, Buffer.from(sound).fill(2, 12, 13));
  await wikiFails(["graph", "links", "--work", work, "S"], 2, /has format 2, and this wiki reads format 1/);
  await wikiFails(
    ["graph", "links", "--work", scratch(), "S"],
    2,
    /no finished link graph. First run: wiki graph make/,
  );
});

/** A file with a hole between its parts, which takes no room on the disk. */
function writeSparse(path, parts) {
  const file = openSync(path, "w");
  for (const [offset, bytes] of parts) writeSync(file, bytes, 0, bytes.length, offset);
  closeSync(file);
}

test("a graph whose parts lie past 2^32 is read", async () => {
  const work = await workOf(["A B", "B C"]);
  const path = join(work, "graph.bin");
  const sound = readFileSync(path);
  const json = sound.subarray(-12 - sound.readUInt32LE(sound.length - 8), -12);
  const content = sound.subarray(0, -12 - json.length - 4);
  const contents = JSON.parse(json);
  const shift = 2 ** 32 + 2 ** 31;
  for (const name of ["titles", "names", "lookup"]) contents[name] += shift;
  for (const name of ["outgoing", "incoming"]) contents[name][0] += shift;
  const checksums = Buffer.alloc(4 * (shift / BLOCK_BYTES + 1));
  checksums.writeUInt32LE(crc32(content), checksums.length - 4);
  writeSparse(
    path,
    new Map().set(0, header()).set(shift, Buffer.concat([content, footer(checksums, contents)])),
  );
  assert.deepEqual((await findPaths({ work, from: "A", to: "C" })).paths, [["A", "B", "C"]]);
});

test("a run that lies past 2^32 is read", () => {
  const path = join(scratch(), "runs");
  const hugeRun = Buffer.from(Uint32Array.of(0, 2 ** 30, 2 ** 30).buffer);
  const [offset, lastRun] = [12 + 2 ** 33, runOf(Uint32Array.of(3, 7, 2, 9), 1)];
  writeSparse(path, new Map().set(0, hugeRun).set(offset, lastRun));
  const pairs = new Uint32Array(2);
  readBucket(placesInRuns(path, offset + lastRun.length, 1)(1), pairs);
  assert.deepEqual([...pairs], [3, 7]);
});
