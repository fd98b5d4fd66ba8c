import assert from "node:assert/strict";
import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { exportPlaces, run, writeShards } from "../../dist/index.js";
import { diff } from "../../dist/inspect/diff/index.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { article, item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { rowsOf, writePlaces } from "../places/support.js";
import { fuzzing } from "../support/fuzz.js";
import { Job } from "../support/job.js";
import { copyOf, newRegion, ON_LOOPBACK } from "../support/region.js";
import { scratch, wiki, wikiFails } from "../support/wiki.js";

function sketch(
  number,
  { name, kind = "other", rank = 0.1, en = "A", de = "B", photo = "P", bytes = 1, url = "1" } = {},
) {
  const picture = {
    mime: "image/png",
    width: 1,
    height: 1,
    data: Buffer.alloc(bytes),
    title: photo,
    licence: "CC0",
  };
  return {
    ...{ id: `Q${number}`, name: name ?? `Place ${number}`, kind, rank, lon: number, lat: 0 },
    texts: Object.entries({ en, de })
      .filter(([, summary]) => summary !== "no row")
      .map(([language, summary]) => ({ language, title: "Title", summary, url })),
    photo: photo ? { ...picture, source_url: photo, credit: photo } : undefined,
  };
}

async function warned(earlier, later) {
  const warnings = [];
  const onProgress = ({ level, text }) => level === "warning" && warnings.push(text);
  return { ...(await diff({ old: earlier, new: later, onProgress })), warnings: warnings.join("\n") };
}

const countsOf = ({ added, removed, changed, lost_text, lost_photos }) => [
  added,
  removed,
  changed,
  lost_text,
  lost_photos,
];

const PEAK = { name: "Grey Horn", kind: "peak", rank: 0.7 };
const LAKE = { name: "Mill Lake", kind: "lake", rank: 0.5 };
const NOVEMBER = await writePlaces([
  ...[1, 5, 6, 7, 8].map((number) => sketch(number)),
  sketch(2, PEAK),
  sketch(3, { name: "Falkenwacht", kind: "castle", rank: 0.9 }),
  sketch(4, LAKE),
]);
const DECEMBER = await writePlaces([
  ...[1, 8, 9].map((number) => sketch(number)),
  sketch(2, { ...PEAK, de: null }),
  sketch(4, { ...LAKE, photo: null }),
  sketch(5, { photo: "another" }),
  sketch(6, { en: "Edited" }),
  sketch(7, { rank: 0.99, url: "another revision" }),
]);

test("the docs' example is what it prints", async () => {
  const page = readFileSync(new URL("../../docs/commands/diff.md", import.meta.url), "utf8");
  const { status, stdout, stderr } = await wiki(["diff", NOVEMBER, DECEMBER, "--max-loss", " 25 %"]);
  assert.deepEqual([status, stdout, stderr], [0, /december\.gpkg\n(.*?)```/s.exec(page)[1], ""]);
});

test("--max-loss names each share that is past it, and still gives the result", async () => {
  const args = ["diff", NOVEMBER, DECEMBER, "--limit", "1", "--json", "--max-loss"];
  const { result } = await wikiFails(
    [...args, "12,5%"],
    2,
    /lacks 3 of 16 texts .* and 2 of 8 photos .* more than 12\.5%/,
  );
  assert.deepEqual(
    [result.event, result.over_max_loss, countsOf(result)],
    ["error", ["texts", "photos"], [1, 1, 4, 1, 1]],
  );
  assert.deepEqual(result.losses, [
    {
      id: "Q3",
      name: "Falkenwacht",
      kind: "castle",
      rank: 0.9,
      removed: true,
      texts: ["de", "en"],
      photo: true,
    },
  ]);
  for (const typed of ["101", "-1", "five"]) await wikiFails([...args, typed], 2, /percentage from 0 to 100/);
});

test("a new upload under the same credit is a change, and no loss", async () => {
  const earlier = await writePlaces([sketch(1)]);
  const later = await writePlaces([sketch(1, { bytes: 2 })]);
  assert.deepEqual(countsOf(await diff({ old: earlier, new: later })), [0, 0, 1, 0, 0]);
});

test("any two files give the counts that comparing each place gives", async () => {
  const text = fc.constantFrom("A", "B", null, "no row");
  const state = fc.option(fc.record({ en: text, de: text, photo: fc.constantFrom("P", "R", null) }), {
    freq: 4,
  });
  const months = fc.array(fc.tuple(state, state, fc.boolean()), { maxLength: 40, size: "max" });
  await fc.assert(
    fc.asyncProperty(months, async (drawn) => {
      const pairs = drawn.map(([was, now, isSame], at) => ({ at, was, now: isSame ? was : now }));
      const fileOf = (side) =>
        writePlaces(
          pairs.flatMap((pair) =>
            pair[side] ? sketch(pair.at, { ...pair[side], rank: pair.at / 100 }) : [],
          ),
        );
      const result = await diff({ old: await fileOf("was"), new: await fileOf("now"), limit: 3 });
      const has = (place, key) => place?.[key]?.length === 1;
      const lost =
        (keys) =>
        ({ was, now }) =>
          keys.some((key) => has(was, key) && !has(now, key));
      const staying = pairs.filter(({ was, now }) => was && now);
      assert.deepEqual(countsOf(result), [
        pairs.filter(({ was, now }) => now && !was).length,
        pairs.filter(({ was, now }) => was && !now).length,
        staying.filter(({ was, now }) => JSON.stringify(was) !== JSON.stringify(now)).length,
        staying.filter(lost(["en", "de"])).length,
        staying.filter(lost(["photo"])).length,
      ]);
      assert.equal(
        result.shares.texts.gone,
        pairs.filter(lost(["en"])).length + pairs.filter(lost(["de"])).length,
      );
      const losers = pairs.filter((pair) => (pair.was && !pair.now) || lost(["en", "de", "photo"])(pair));
      assert.deepEqual(
        result.losses.map(({ id }) => id),
        losers
          .reverse()
          .slice(0, 3)
          .map(({ at }) => `Q${at}`),
      );
    }),
    fuzzing(15, 20),
  );
});

const region = newRegion();
const OUT = region.path("out");
const commons = await startCommons({ files: photos });
await region
  .run("run", ["--api", commons.api, "--main-photos"], { env: ON_LOOPBACK })
  .finally(() => commons.close());
const exported = async (work, options) =>
  (await exportPlaces({ work, out: join(scratch(), "places.gpkg"), reserve: 0, threads: 1, ...options })).out;

test("a language or the photos that were left out are losses, with a warning that says so", async () => {
  const full = await exported(region.work, { languages: ["en", "de"] });
  const bare = await exported(region.work, { languages: ["en", "fr"], photos: false });
  const { lost_text, lost_photos, warnings } = await warned(full, bare);
  const count = (rows) => rowsOf(full, `SELECT 1 FROM ${rows}`).length;
  assert.deepEqual(
    [lost_text, lost_photos],
    [count("texts WHERE language = 'de' AND summary NOT NULL"), count("places WHERE photo")],
  );
  assert.ok(lost_text > 0 && lost_photos > 0);
  assert.match(warnings, /no texts in de,.*\nOnly .* has texts in fr,.*\n.*has no photos.*--no-photos/);
  const { stdout } = await wiki(["diff", bare, bare, "--max-loss", "0"]);
  assert.match(stdout, /0 changed.*\nGone: .*; there were no photos\.\n$/);
});

test("shards: the same facts are no change, and texts and photos that are left out are losses", async () => {
  const same = await warned(OUT, copyOf(OUT));
  assert.deepEqual([countsOf(same), same.warnings], [[0, 0, 0, 0, 0], ""]);
  const textless = scratch();
  await writeShards({ work: region.work, out: textless, text: false, reserve: 0, threads: 1 });
  const { shares, warnings } = await warned(OUT, textless);
  assert.ok(shares.texts.old > 5 && shares.texts.gone === shares.texts.old);
  assert.match(warnings, /has no texts in de, en/);

  const plain = newRegion();
  for (const step of ["subjects", "import", "articles", "shards"]) await plain.run(step);
  const { lost_photos, lost_text } = await diff({ old: OUT, new: plain.path("out") });
  assert.ok(lost_photos > 1);
  assert.deepEqual([lost_photos, lost_text], [same.shares.photos.old, 0]);
});

test("two months give the same counts as shards and as GeoPackages", async () => {
  const month = async (numbers, { revision, withoutArticle, renamed }) => {
    const job = new Job({
      tags: numbers.map((number) => `Q${number}`),
      items: numbers.map((number) =>
        item({
          id: `Q${number}`,
          revision,
          labels: { en: number === renamed ? "Renamed" : `Place ${number}` },
          sitelinks: { enwiki: `Place ${number}` },
        }),
      ),
      wikipedia: {
        en: numbers
          .filter((number) => number !== withoutArticle)
          .map((number) =>
            article({
              language: "en",
              title: `Place ${number}`,
              pageid: number,
              qid: `Q${number}`,
              revision,
            }),
          ),
      },
    });
    await run({ work: job.work, reserve: 0, threads: 1 });
    return [job.path("out"), await exported(job.work)];
  };
  const earlier = await month([1, 2, 3, 4], { revision: 10 });
  const later = await month([1, 2, 3, 5, 6], { revision: 11, withoutArticle: 2, renamed: 3 });
  for (const at of [0, 1]) {
    const result = await diff({ old: earlier[at], new: later[at] });
    assert.deepEqual(countsOf(result), [2, 1, 2, 1, 0]);
    assert.deepEqual(result.losses.map(({ name }) => name).sort(), ["Place 2", "Place 4"]);
  }
});

test("a shard that was kept is read from the other folder, and a damaged one is named", async () => {
  const copy = copyOf(OUT);
  const common = join(copy, "common.tar.zst");
  writeFileSync(common, readFileSync(common).reverse());
  await assert.rejects(diff({ old: OUT, new: copy }), {
    code: "input",
    message: new RegExp(`^${common} does not have the SHA-256`),
  });
  rmSync(common);
  assert.deepEqual(countsOf(await diff({ old: OUT, new: copy })), [0, 0, 0, 0, 0]);
  await assert.rejects(
    diff({ old: copy, new: copy }),
    /common\.tar\.zst is listed in index\.json, but is not there/,
  );
});

test("what cannot be compared is named, with the remedy", async () => {
  const refuses = (later, message, earlier = NOVEMBER) =>
    assert.rejects(diff({ old: earlier, new: later }), { code: "input", message });
  await refuses(OUT, /out is a folder and .*gpkg is a file\. Give two/);
  await refuses("", /The path of NEW is empty/);
  await refuses(region.work, /Did you mean .*out\?/, OUT);
  await refuses(region.path("absent.gpkg"), /absent\.gpkg does not exist/);
  for (const name of ["inputs.json", "catalog.sqlite"])
    await refuses(region.path(name), /is not a GeoPackage of places/);

  const broken = join(scratch(), "broken.gpkg");
  const [{ rootpage }] = rowsOf(DECEMBER, "SELECT rootpage FROM sqlite_schema WHERE name = 'texts'");
  writeFileSync(broken, readFileSync(DECEMBER).fill(7, (rootpage - 1) * 16384, rootpage * 16384));
  await refuses(broken, /broken\.gpkg is damaged/);
  truncateSync(broken, 100_000);
  await refuses(broken, /broken\.gpkg is damaged or cut short/);
});
