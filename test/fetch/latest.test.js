// What Geofabrik's -latest has been seen to do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { geofabrikDate } from "../../fixtures/stand-in/downloads.js";
import { world } from "./support.js";

const ORLEN = { id: "orlen", name: "Orlen" };

for (const fault of ["loop", "absent", "slash"]) {
  test(`when -latest is broken (${fault}), the newest dated file is taken`, async (t) => {
    const w = await world(t);
    for (const daysAgo of [3, 2])
      w.hosts.geofabrik.publish(ORLEN, geofabrikDate(daysAgo), `${daysAgo} days old`);
    w.hosts.geofabrik.breakLatest(ORLEN, fault);
    const { status, stderr } = await w.wiki([...w.fetch, "--region", "orlen"]);
    const name = `orlen-${geofabrikDate(2)}.osm.pbf`;
    assert.deepEqual([status, w.downloads()], [0, [name]], stderr);
    assert.ok(stderr.includes(name), stderr);
  });
}

test("a dated file that lacks its digest, or is over a week old, is not taken", async (t) => {
  const w = await world(t);
  const { geofabrik } = w.hosts;
  geofabrik.publish(ORLEN, geofabrikDate(9), "old");
  geofabrik.files.delete(`${geofabrik.publish(ORLEN, geofabrikDate(0), "unchecked")}.md5`);
  await w.fails([...w.fetch, "--region", "orlen"], 75, /nor a dated extract from the last 7 days/);
});
