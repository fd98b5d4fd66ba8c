import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { queryAliases } from "../../dist/corpus/aliases/query.js";
import { makeIndex } from "../../dist/corpus/search/make.js";
import { queryIndex } from "../../dist/corpus/search/query.js";
import { openDatabase, versionOf } from "../../dist/system/sqlite.js";
import { lockWork } from "../../dist/work/lock.js";
import { unpack } from "../release/play.js";
import { scratch, startWiki } from "../support/wiki.js";

const [INDEX, ALIASES] = ["search/index.sqlite", "aliases.sqlite"];
const titlesOf = async (work, query) => (await queryIndex({ work, query })).hits.map(({ title }) => title);
/** Its key has a space in format 1, and none today. */
const aliasIn = (work) => queryAliases({ work, name: "borough_7" }).articles.map(({ title }) => title);
const bytesIn = (work) => [INDEX, ALIASES].map((name) => readFileSync(join(work, name)));

function versionIn(work, name) {
  const database = openDatabase(join(work, name), "read");
  const version = versionOf(database);
  database.close();
  return version;
}

test("a query migrates an index and aliases of format 1, and answers the same while the job is held", async () => {
  const work = await unpack("corpus-finished");
  const answers = async () => [await titlesOf(work, "only47x"), await titlesOf(work, "ref"), aliasIn(work)];
  const expected = [["Town 47"], [], ["Town 7"]];
  const before = bytesIn(work);
  const lock = lockWork(work, "tables");
  assert.deepEqual([await answers(), bytesIn(work)], [expected, before]);
  lock.release();
  assert.deepEqual(await answers(), expected);
  assert.deepEqual([versionIn(work, INDEX), versionIn(work, ALIASES)], [2, 2]);
  assert.deepEqual(readdirSync(join(work, "search")), ["index.sqlite"]);
});

test("a read-only job of format 1 answers, and leaves nothing behind", async (t) => {
  // Root may write anywhere, unless it gives that right up.
  const via =
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];
  const [work, TMPDIR] = [await unpack("corpus-finished"), scratch()];
  const before = bytesIn(work);
  chmodSync(work, 0o555);
  t.after(() => chmodSync(work, 0o755));
  for (const query of ["index query only7x", "aliases query borough_7"]) {
    const { stdout } = await startWiki([...query.split(" "), "--work", work], { via, env: { TMPDIR } }).ended;
    assert.match(stdout, /Town 7/);
  }
  assert.deepEqual([bytesIn(work), readdirSync(TMPDIR)], [before, []]);
});

test("an index of format 1 outlasts a refused and a stopped call, and its successor covers no less", async () => {
  const work = await unpack("corpus-finished");
  const before = bytesIn(work);
  await assert.rejects(makeIndex({ work, namespaces: ["0"] }), /began with --namespaces all/);
  const stop = new AbortController();
  await assert.rejects(makeIndex({ work, reserve: 0, signal: stop.signal, onProgress: () => stop.abort() }));
  assert.deepEqual(bytesIn(work), before);
  assert.equal((await makeIndex({ work, reserve: 0, limited: 1 })).complete, true);
  assert.equal(versionIn(work, INDEX), 2);
});
