// The first release kept four languages of each item, and no descriptions.
import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { call, shardsIn, TODAY, unpack } from "./play.js";

async function succeed(folder, line) {
  const answer = await call(TODAY, folder, line);
  assert.equal(answer.exit, 0, JSON.stringify(answer.result));
  return answer;
}

async function cellsOf(folder) {
  await succeed(folder, "shards --out again");
  return shardsIn(join(folder, "again")).shards;
}

test("a released job waits for the dump to gain a language, and then equals one that had it", async () => {
  const job = await unpack("finished");
  const dump = join(job, "dumps/wikidata.json.bz2");
  const before = await cellsOf(job);
  renameSync(dump, `${dump}.away`);
  const waiting = await succeed(job, "import --languages it,ja");
  assert.ok(waiting.events.some(({ level, text }) => level === "warning" && /\bja\b/.test(text)));
  assert.deepEqual(await cellsOf(job), before);

  renameSync(`${dump}.away`, dump);
  await succeed(job, "import --languages it,ja");
  await succeed(job, "articles");
  const fresh = await unpack("new");
  for (const line of ["subjects", "import --languages it,ja", "articles"]) await succeed(fresh, line);
  await succeed(job, "commons --restart --requests dumps/no-requests.json");
  assert.deepEqual(await cellsOf(job), await cellsOf(fresh));
});

test("--reindex gives a released job's places their descriptions, and changes no shard", async () => {
  const job = await unpack("finished");
  const descriptions = async () => {
    await succeed(job, "export --out places.geojsonl");
    return readFileSync(join(job, "places.geojsonl"), "utf8").match(/"description":"/g)?.length ?? 0;
  };
  const before = await cellsOf(job);
  assert.equal(await descriptions(), 0);
  await succeed(job, "import --reindex");
  assert.ok((await descriptions()) > 0);
  assert.deepEqual(await cellsOf(job), before);
});
