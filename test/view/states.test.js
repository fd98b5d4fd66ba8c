// The viewer on work directories in every state.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { lockWork } from "../../dist/work/lock.js";
import { unpack } from "../release/play.js";
import { scratch, wikiResult } from "../support/wiki.js";
import { visit } from "./page-data.js";
import { view } from "./support.js";

const CASTLE = "Falkenwacht Castle";
const found = async ({ url }) =>
  (await (await visit(url)).places.search("falkenw")).found.map(({ name }) => name);

test("a finished job of the first release shows its places, and its catalog stays as it is", async () => {
  const work = await unpack("finished");
  const catalog = readFileSync(join(work, "catalog.sqlite"));
  const viewer = await view(["--work", work]);
  assert.equal((await viewer.indexed()).notice, undefined);
  assert.deepEqual(await found(viewer), [CASTLE]);
  const { texts, photo } = await viewer.ask("card", { id: "w1" });
  assert.match(texts[0].article.html, /stands on a spur/);
  assert.equal(photo.author, "Mira Example");
  await viewer.stop();
  assert.ok(readFileSync(join(work, "catalog.sqlite")).equals(catalog));
});

test("a half-done job says what to run, and shows what it has", async () => {
  const importing = await view(["--work", await unpack("import-gz")]);
  const { notice, places } = await importing.indexed();
  assert.match(notice, /import step is not finished.*Run: wiki import/);
  assert.equal(places, undefined);
  const imported = await view(["--work", await unpack("articles")]);
  assert.match((await imported.indexed()).notice, /articles step is not finished/);
  assert.deepEqual(await found(imported), [CASTLE]);
});

test("a read-only job has its index in a temporary folder, which ends with the viewer", async (t) => {
  // Root may write anywhere, unless it gives that right up.
  const via =
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];
  const [work, temporary] = [await unpack("finished"), scratch()];
  await wikiResult(["import", "--work", work]);
  chmodSync(work, 0o555);
  t.after(() => chmodSync(work, 0o755));
  const viewer = await view(["--work", work], { via, env: { TMPDIR: temporary } });
  assert.equal((await viewer.indexed()).notice, undefined);
  assert.deepEqual(await found(viewer), [CASTLE]);
  assert.equal(readdirSync(temporary).length, 1);
  await viewer.stop();
  assert.deepEqual([readdirSync(temporary), existsSync(join(work, "view.index"))], [[], false]);
});

test("a running step is named, and an index is not taken up once the job has changed", async () => {
  const work = await unpack("finished");
  const first = await view(["--work", work]);
  const { count } = (await first.indexed()).places;
  await first.stop();
  assert.ok(count > 1);
  writeFileSync(join(work, "selected.json"), JSON.stringify(["Q101"]));
  await wikiResult(["articles", "--work", work, "--restart"]);
  const { release } = lockWork(work, "articles");
  const second = await view(["--work", work]);
  assert.notEqual((await second.ask("overview")).places?.count, count);
  const { notice, places } = await second.indexed();
  release();
  assert.match(notice, /articles step is running/);
  assert.equal(places.count, 1);
});
