import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { geofabrik } from "../../fixtures/stand-in/downloads.js";
import { VALDORIA } from "../../fixtures/stand-in/region.js";
import { isLead } from "../apis/support.js";
import { readOutput } from "../support/job.js";
import { call, TODAY, unpack } from "./play.js";
import { VIA } from "./scenarios.js";
import { isPhoto, withServices } from "./services.js";

test("a job of 16e0653 is updated without a cache, and fetches no lead, photo or extract again", async () => {
  const folder = await unpack("region", "release-2");
  const before = await readOutput(join(folder, "out"));
  const host = geofabrik();
  const [{ path }] = [JSON.parse(readFileSync(join(folder, "inputs.json"), "utf8")).osm].flat();
  host.publish(
    { id: "valdoria", name: "Valdoria", geometry: VALDORIA.geometry },
    /\d{6}/.exec(path)[0],
    readFileSync(join(folder, path)),
  );
  await withServices(
    "release-2",
    async (log) => {
      const { exit, result, stderr } = await call(TODAY, folder, `update ${VIA} --max-age 0`);
      assert.equal(exit, 0, stderr);
      assert.deepEqual(result.jobs[0].change, { places: 0, texts: 0, photos: 0 });
      assert.ok(result.jobs[0].photos > 0 && log.some(({ params }) => params.prop?.includes("imageinfo")));
      const isExtract = ({ method, path }) => method === "GET" && path.endsWith(".pbf");
      const fetched = log.filter((request) => isLead(request) || isPhoto(request) || isExtract(request));
      assert.deepEqual(
        fetched.map(({ path }) => path),
        [],
      );
      const isSearch = ({ params }) => params.generator === "geosearch";
      assert.equal(log.filter(isSearch).length, 0);
      const asked = await call(TODAY, folder, `run ${VIA} --unlinked`);
      assert.equal(asked.result.import.unlinked, 0, asked.stderr);
      assert.ok(log.some(isSearch));
    },
    host,
  );
  assert.deepEqual((await readOutput(join(folder, "out"))).facts, before.facts);
});
