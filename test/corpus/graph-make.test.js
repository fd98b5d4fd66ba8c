import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { makeGraph } from "../../dist/corpus/graph/make.js";
import { listLinks } from "../../dist/corpus/graph/queries.js";
import { gzip } from "../../fixtures/formats.js";
import { dumpsOf, makeArgs, SCHEMAS, wikiOf } from "../support/graph.js";
import { needsSamples, SAMPLES, scratch, wiki, wikiFails, wikiResult } from "../support/wiki.js";

const ODD = "L'eau, (a),(b) \\";
const REDIRECTS = {
  10: ["To B", { title: "B" }],
  11: ["Twice", { title: "To B", fragment: "History" }],
  12: ["Broken", { title: "Nowhere" }],
  13: ["Round", { title: "About" }],
  14: ["About", { title: "Round" }],
  15: ["Into circle", { title: "Round" }],
  16: ["Abroad", { title: "A", interwiki: "de" }],
  17: ["To talk", { title: "A", namespace: 1 }],
  18: ["No row"],
  19: ["Itself", { title: "Itself" }],
};
const WIKI = {
  pages: [
    ...["A", "B", ODD, "Lonely"].map((title, index) => ({ id: index + 1, title })),
    { id: 5, title: "A", namespace: 1 },
    ...Object.entries(REDIRECTS).map(([id, [title]]) => ({ id: Number(id), title, redirect: true })),
    { id: 4_000_000_000, title: "Far" },
  ],
  redirects: [
    // A row that is left over from when the page was a redirect.
    { from: 1, title: "B" },
    ...Object.entries(REDIRECTS).flatMap(([id, [, target]]) =>
      target ? [{ from: Number(id), ...target }] : [],
    ),
  ],
  links: [
    ...["A", "B", "Twice", "Red link", "Far"].map((title) => ({ from: 1, title })),
    ...Object.values(REDIRECTS).map(([title]) => ({ from: 2, title })),
    { from: 2, title: "A", namespace: 1 },
    { from: 11, title: ODD },
    { from: 4_000_000_000, title: "To B" },
    ...[5, 12, 13, 999].map((from) => ({ from, title: "Lonely" })),
  ],
};

const graphBytes = ({ work }) => readFileSync(join(work, "graph.bin"));
const rewrite = (path, change) =>
  writeFileSync(path, gzip(change(gunzipSync(readFileSync(path)).toString())));

function rowsOf(path, table) {
  const database = new Database(path, { readonly: true });
  const rows = database.prepare(`SELECT * FROM ${table}`).raw().all();
  database.close();
  return rows;
}

test("links follow redirects at both ends; dead redirects, other namespaces, self links and duplicates are dropped", async () => {
  const options = dumpsOf(WIKI);
  const { pages, redirects, links, pruned_redirects, pagelinks_rows } = await wikiResult(makeArgs(options));
  assert.deepEqual(
    [pages, redirects, links, pruned_redirects, pagelinks_rows],
    [5, 2, 4, 8, WIKI.links.length],
  );
  const expected = {
    A: [["B", "Far"], []],
    B: [[ODD], ["A", "Far"]],
    [ODD]: [[], ["B"]],
    Lonely: [[], []],
    Far: [["B"], ["A"]],
  };
  for (const [title, both] of Object.entries(expected)) {
    const found = await Promise.all(
      [false, true].map((incoming) => listLinks({ ...options, title, incoming })),
    );
    assert.deepEqual([found[0].links, found[1].links], both, title);
  }
  assert.ok(!readdirSync(options.work).includes("graph-staging"));
});

test("every schema and layout of pagelinks gives the same bytes", async () => {
  const half = WIKI.links.map((link, index) => ({
    ...link,
    row: index % 2 ? { target_id: null } : { title: "" },
  }));
  const variants = [
    ...Object.keys(SCHEMAS).flatMap((schema) =>
      ["lines", "statements"].map((layout) => dumpsOf(WIKI, { schema, layout, rowsPerInsert: 3 })),
    ),
    { ...dumpsOf(WIKI, { schema: 2024 }), linktarget: undefined },
    dumpsOf({ ...WIKI, links: half }, { schema: 2024 }),
    dumpsOf(WIKI, { targetId: (index) => 2 ** 40 - index * 2 ** 32 }),
  ];
  for (const options of variants) {
    assert.equal((await makeGraph(options)).links, 4);
    assert.deepEqual(graphBytes(options), graphBytes(variants[0]));
  }
});

test("pl_target_id alone and no --linktarget is refused, naming the file to add", async () => {
  const options = dumpsOf(WIKI);
  await wikiFails(
    makeArgs({ ...options, linktarget: undefined }),
    2,
    /Add --linktarget with xxwiki-linktarget\.sql\.gz/,
  );
  assert.equal((await makeGraph(options)).links, 4);
  const emptied = dumpsOf(
    { ...WIKI, links: [{ from: 1, title: "B", row: { title: "" } }] },
    { schema: 2024 },
  );
  await assert.rejects(makeGraph({ ...emptied, linktarget: undefined }), /add --linktarget/);
});

test("a linktarget that is not needed, and dumps that do not fit together, get a warning", async () => {
  const options = {
    ...dumpsOf({ ...WIKI, links: [{ from: 77, title: "B" }] }, { schema: 2016 }),
    linktarget: dumpsOf(WIKI).linktarget,
  };
  const { status, stderr } = await wiki(makeArgs(options));
  assert.equal(status, 0);
  assert.match(stderr, /linktarget\.sql\.gz is not read.*\n.*No link joins two articles/);
});

test("a wiki without pages gives an empty graph", async () => {
  const options = dumpsOf({ pages: [], links: [] });
  const { pages, links } = await makeGraph({ ...options, sdow: join(options.work, "sdow.sqlite") });
  assert.deepEqual([pages, links], [0, 0]);
  await assert.rejects(listLinks({ ...options, title: "A" }), /No article has the title "A"/);
});

test("a bad dump is refused and leaves no graph, and a sound one can take its place", async () => {
  const faults = [
    ["pagelinks", (text) => text.slice(0, text.indexOf("(11,")), /pagelinks\.sql\.gz is cut short/],
    ["pagelinks", (text) => text.replace("(11,", "11,"), /pagelinks\.sql\.gz.*neither a row/],
    ["pagelinks", (text) => text.replace("(11,", "(NULL,"), /in place of an id/],
    ["linktarget", (text) => text.slice(0, text.indexOf("'Far'")), /linktarget\.sql\.gz.*cut short/],
    ["page", (text) => text.replace("(2,0,", "(1,0,"), /page\.sql\.gz has page 1 twice/],
    ["page", (text) => text.replace("Lonely", "x".repeat(256)), /longer than 255 bytes/],
  ];
  for (const [table, damage, message] of faults) {
    const options = dumpsOf(WIKI);
    const sound = readFileSync(options[table]);
    rewrite(options[table], damage);
    await assert.rejects(makeGraph(options), message);
    await assert.rejects(listLinks({ ...options, title: "A" }), /no finished link graph/);
    writeFileSync(options[table], sound);
    assert.equal((await makeGraph(options)).links, 4);
  }
  const options = dumpsOf(WIKI);
  await assert.rejects(
    makeGraph({ ...options, page: options.redirect, redirect: options.page }),
    /table `redirect`.*table `page`/,
  );
});

test("a finished graph is left alone, a removed one is made again, and a changed dump needs --restart", async () => {
  const options = dumpsOf(wikiOf(["A B", "B C"]));
  const first = await makeGraph(options);
  const { mtimeMs } = statSync(first.out);
  assert.deepEqual(await makeGraph(options), first);
  assert.equal(statSync(first.out).mtimeMs, mtimeMs);
  rmSync(first.out);
  assert.deepEqual(await makeGraph(options), first);
  rewrite(options.pagelinks, (text) => text.replace("(1,0,1)", "(1,0,1),(1,0,2)"));
  await assert.rejects(makeGraph(options), /"pagelinks" has changed.*--restart/);
  assert.equal((await makeGraph({ ...options, restart: true })).links, 3);
});

test("--sdow on a later call is written from the finished graph", async () => {
  const options = dumpsOf(WIKI);
  await makeGraph(options);
  const sdow = join(scratch(), "new folder", "sdow.sqlite");
  const { events } = await wiki([...makeArgs({ ...options, sdow }), "--json"]);
  assert.deepEqual(
    [...new Set(events.flatMap(({ stage }) => stage ?? []))],
    ["writing the Six Degrees database"],
  );
  const pages = rowsOf(sdow, "pages").map((row) => row.join(" "));
  assert.deepEqual(pages, [
    "1 A 0",
    "2 B 0",
    "3 L'eau,_(a),(b)_\\ 0",
    "4 Lonely 0",
    "10 To_B 1",
    "11 Twice 1",
    "4000000000 Far 0",
  ]);
  assert.deepEqual(rowsOf(sdow, "redirects").map(String), ["10,2", "11,2"]);
  assert.deepEqual(rowsOf(sdow, "links"), [
    [1, 2, 0, "2|4000000000", ""],
    [2, 1, 2, "3", "1|4000000000"],
    [3, 0, 1, "", "2"],
    [4000000000, 1, 1, "2", "1"],
  ]);
});

test("--sdow does not replace a dump, a folder, the catalog or another database", async () => {
  const options = dumpsOf(WIKI);
  const mine = join(scratch(), "mine.db");
  new Database(mine).exec("CREATE TABLE notes (text)").close();
  for (const sdow of [
    mine,
    options.page,
    options.work,
    join(options.work, "catalog.sqlite"),
    join(options.work, "graph.bin"),
  ]) {
    await assert.rejects(makeGraph({ ...options, sdow }), /--sdow would replace|Give --sdow/);
  }
  assert.ok(!existsSync(join(options.work, "graph.bin")));
});

function sample(prefix, tables) {
  const paths = tables.map((table) => [table, join(SAMPLES, "graph", `${prefix}-${table}.sql.gz`)]);
  return { work: scratch(), reserve: 0, ...Object.fromEntries(paths) };
}

test("chwiki has 582 pages, and the same graph by pl_title as by linktarget", needsSamples, async () => {
  const byTitle = sample("chwiki-20240501", ["page", "redirect", "pagelinks"]);
  const byId = {
    ...sample("chwiki-20240501", ["page", "redirect", "linktarget"]),
    pagelinks: join(scratch(), "pagelinks.sql.gz"),
  };
  writeFileSync(byId.pagelinks, readFileSync(byTitle.pagelinks));
  rewrite(byId.pagelinks, (text) => text.replaceAll("`pl_title`", "`pl_unused`"));
  for (const options of [byTitle, byId]) {
    const { pages, links } = await makeGraph(options);
    assert.deepEqual([pages, links], [582, 1120]);
  }
  assert.deepEqual(graphBytes(byId), graphBytes(byTitle));
});

test("mtwiki has 3,170 pages", needsSamples, async () => {
  const { pages, redirects, links } = await makeGraph(
    sample("mtwiki-20160111", ["page", "redirect", "pagelinks"]),
  );
  assert.deepEqual([pages, redirects, links], [3170, 1808, 72586]);
});

test("dumps of different wikis are refused", async () => {
  const options = dumpsOf(wikiOf(["A B"]), { compress: (text) => text });
  writeFileSync(
    options.pagelinks,
    readFileSync(options.pagelinks, "utf8").replace("Database: wiki", "Database: bbwiki"),
  );
  await assert.rejects(makeGraph(options), /is a dump of wiki, but .*pagelinks.* is a dump of bbwiki/);
});
