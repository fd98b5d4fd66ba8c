import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isLead, range } from "../apis/support.js";
import { startWiki } from "../support/wiki.js";
import { regions, statesOf } from "./regions.js";
import { daysAgo, pageOf } from "./support.js";

test("of 40 regions, with one extract missing and one kill, 39 finish, and then only the last is asked for", async (t) => {
  const web = await regions(t, 80);
  const ids = range(40);
  const update = ["update", "--json", "--threads", 1, "--work", ...ids.map((id) => web.job(`r${id}`))];
  for (const id of ids) web.extract(`r${id}`, [id], 30);
  const first = await daysAgo(30, () => web.call(...update.filter((_, at) => at !== 2 && at !== 3)));
  assert.equal(first.status, 0, first.stderr);

  // Each region gains a place, and its first one's article is edited.
  for (const id of ids) {
    const withdraw = web.extract(`r${id}`, [id, 40 + id]);
    if (id === 7) withdraw();
    web.world.wikipedia.en[id - 1] = pageOf(id, { revision: 9000 + id });
  }
  web.publish();
  web.server.log.length = 0;
  const { child, ended } = startWiki(update, { env: web.env });
  web.server.intercept = ({ path }) => (path.includes("Place_60/") ? child.kill("SIGKILL") : undefined);
  assert.equal((await ended).signal, "SIGKILL");
  web.server.intercept = undefined;
  const beforeKill = [...web.server.log];

  const second = await web.call(...update);
  const expected = ids.map((id) => (id === 7 ? "stopped" : id < 20 ? "current" : "updated"));
  assert.deepEqual([second.status, statesOf(second)], [75, expected]);
  const leads = [...beforeKill, ...second.asked].filter(isLead).map(({ path }) => path);
  assert.deepEqual([new Set(leads).size, leads.length], [2 * 39, 2 * 39 + 1]);
  const placesOf = (id) => readFileSync(`${web.folder}/r${id}.geojsonl`, "utf8").trim().split("\n").length;
  assert.deepEqual(
    ids.map(placesOf),
    ids.map((id) => (id === 7 ? 1 : 2)),
  );

  web.extract("r7", [7, 47]);
  const third = await web.call(...update);
  assert.deepEqual([third.status, statesOf(third)], [0, ids.map((id) => (id === 7 ? "updated" : "current"))]);
  const named = third.asked.flatMap(({ path, params }) =>
    `${path} ${params.ids} ${params.titles}`.match(/(?<=\/r|Q|M|Place.|Photo.)\d+/g),
  );
  assert.deepEqual([...new Set(named.filter(Boolean))].sort(), ["47", "7", "9001"]);
  assert.equal(placesOf(7), 2);
});
