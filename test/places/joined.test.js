// Jobs of different dates in one file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sourceDate } from "../../dist/catalog/sources.js";
import { exportPlaces, openPlaces } from "../../dist/index.js";
import { Catalog } from "../../dist/work/catalog.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { article, item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { Job } from "../support/job.js";
import { ON_LOOPBACK } from "../support/region.js";
import { scratch } from "../support/wiki.js";
import { rowsOf } from "./support.js";

const file = (title, rest) => ({ ...photos[0], title, ...rest });
const page = (n, lead = "<p>It is a town.</p>") =>
  article({ title: `Town ${n}`, pageid: n, qid: `Q${n}`, lead });
const linked = (n) => item({ id: `Q${n}`, sitelinks: { enwiki: `Town ${n}` } });

async function finished(inputs, files) {
  const job = new Job(inputs);
  const commons = await startCommons({ files });
  const flags = ["--api", commons.api, "--main-photos"];
  await job.run("run", flags, { env: ON_LOOPBACK }).finally(() => commons.close());
  return job;
}

const tags = (name) => [1, 2, 3, 4, 5, 6, 7, 8].map((n) => ({ wikidata: `Q${n}`, tags: { name } }));
const credited = item({ id: "Q1", claims: { P18: ["Credited.png"] } });
const older = await finished(
  {
    tags: [...tags("Old name"), { osm: "w1", wikidata: "Q5" }, { osm: "w2", wikidata: "Q9" }],
    items: [
      credited,
      item({ id: "Q2", revision: 10, claims: { P18: ["Removed.png"] } }),
      linked(3),
      item({ id: "Q4", revision: 10, sitelinks: { enwiki: "Town 4" } }),
      item({ id: "Q5" }),
      item({ id: "Q6" }),
      item({ id: "Q7", labels: { en: "A hoax" } }),
      item({ id: "Q8", claims: { P18: ["Kept.png"] }, sitelinks: { enwiki: "Town 8" } }),
      linked(9),
    ],
    wikipedia: { en: [3, 4, 8, 9].map((n) => page(n)) },
  },
  [file("Credited.png", { artist: "Wrong Name" }), file("Removed.png"), file("Kept.png")],
);
const newer = await finished(
  {
    tags: tags("New name"),
    items: [
      credited,
      item({ id: "Q2", revision: 20 }),
      linked(3),
      item({ id: "Q4", revision: 20 }),
      item({ id: "Q6" }),
      item({ id: "Q8", claims: { P18: ["Kept.png"] }, sitelinks: { enwiki: "Town 8" } }),
    ],
    redirects: { Q5: "Q6" },
    wikipedia: { en: [page(8)] },
  },
  [file("Credited.png", { artist: "Right Name" }), file("Removed.png"), file("Kept.png")],
);

const files = [];
for (const jobs of [
  [older, newer],
  [newer, older],
]) {
  const work = jobs.map((job) => job.work);
  files.push((await exportPlaces({ work, out: join(scratch(), "p.gpkg"), reserve: 0 })).out);
}

function inBoth(name, check) {
  test(name, () => {
    for (const path of files) {
      const places = openPlaces(path);
      check(places.get);
      places.close();
    }
  });
}

inBoth("a corrected credit is the newer job's", (get) => assert.match(get("Q1").photo.credit, /Right Name/));
inBoth("an image that the item has lost is gone", (get) => assert.equal(get("Q2").photo, null));
inBoth("a deleted article is gone, with or without its sitelink", (get) =>
  assert.deepEqual([get("Q3").summary, get("Q4").summary], [null, null]),
);
inBoth("a merged item is there once, with the objects of both jobs", (get) =>
  assert.deepEqual([get("Q5"), get("Q6").osm], [undefined, ["n5", "n6", "w1"]]),
);
inBoth("a deleted item gives nothing, and an object has its newer tags", (get) =>
  assert.equal(get("Q7").name, "New name"),
);
inBoth("what the newer job confirms, or knows nothing of, stays", (get) => {
  assert.deepEqual([get("Q8").summary, get("Q9").summary], ["It is a town.", "It is a town."]);
  assert.match(get("Q8").photo.credit, /Kept/);
});

test("the order of the jobs changes no byte", () => {
  assert.ok(readFileSync(files[0]).equals(readFileSync(files[1])));
});

test("an object whose tag has changed belongs only to the place of the job with the later date", async () => {
  const dated = async (id, date) => {
    const job = new Job({ tags: [id], items: [item({ id })] });
    await job.run("import");
    const catalog = Catalog.openForWriting(job.work);
    sourceDate("import", "wikidata").set(catalog, date);
    catalog.close();
    return job.work;
  };
  const works = [await dated("Q2", "2026-12-01"), await dated("Q1", "2026-11-01")];
  for (const work of [works, works.toReversed()]) {
    const { out, without_position } = await exportPlaces({
      work,
      out: join(scratch(), "p.gpkg"),
      reserve: 0,
    });
    assert.deepEqual([rowsOf(out, "SELECT id FROM places"), without_position], [[{ id: "Q2" }], 0]);
  }
});
