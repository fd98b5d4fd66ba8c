// The viewer on work directories in every state.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { lockWork } from "../../dist/work/lock.js";
import { item } from "../../fixtures/formats.js";
import { unpack } from "../release/play.js";
import { Job } from "../support/job.js";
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
  assert.match((await importing.ask("finding-rules")).error, /once the import step has finished/);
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

describe("a job with tags to fix", async () => {
  const at = (lon, wikidata, name) => ({ wikidata, box: [lon, 46, lon, 46], tags: name && { name } });
  /** More than the map is given at once. */
  const MANY = 5100;
  const job = new Job({
    tags: [
      { ...at(8, "Q1"), tags: { name: "Sound", "name:de": "Heil" } },
      at(8, "Q1 ", "Spaced"),
      at(8, "Q;", "Broken"),
      at(8, "Q;"),
      at(8, "Q7"),
      { wikidata: "Q7", box: undefined },
      ...Array.from({ length: 250 }, () => at(9, "q2")),
      ...Array.from({ length: MANY }, (_, n) => at(170 + n / 1000, "Q8")),
    ],
    items: [
      item({ id: "Q1", labels: { en: "Tower" }, claims: { P31: ["Q212"], P131: ["Q213", "Q300"] } }),
      item({ id: "Q2", labels: { en: "Long Street" } }),
    ],
    wikipedia: { en: [], de: [] },
    redirects: { Q212: "Q213", Q213: "Q212" },
  });
  await job.run("import");
  const { ask } = await view(["--work", job.work]);
  const counts = async () => (await ask("finding-rules")).rules ?? counts();
  const rowsOf = async (rule, after = "") => {
    const { rows, next } = await ask("findings", { rule, after });
    return next ? [...rows, ...(await rowsOf(rule, next))] : rows;
  };

  test("its findings and their counts are those of lint", async () => {
    const lines = (await job.call("lint", ["--json"])).stdout.trim().split("\n").map(JSON.parse);
    const [all, ...rules] = await counts();
    const result = lines.at(-1);
    assert.deepEqual([all.findings, all.objects, all.without_position], [result.findings, result.objects, 1]);
    assert.deepEqual(
      rules.map(({ rule, findings }) => [rule, findings]),
      Object.entries(result.rules).filter(([, count]) => count > 0),
    );
    const rows = await rowsOf("malformed_tag");
    assert.deepEqual(
      rows.map(({ name: _, ...row }) => row),
      lines.filter(({ rule }) => rule === "malformed_tag").map(({ event: _, url: __, ...row }) => row),
    );
    assert.deepEqual(
      rows.slice(0, 4).map(({ name }) => name),
      ["Spaced", "Broken", undefined, "Long Street"],
    );
  });

  test("the map gets the objects in view, or an even sample of too many", async () => {
    const marksIn = (box, rule = "") => ask("finding-marks", { rule, box });
    assert.deepEqual(await marksIn("7,45,8.5,47", "missing_item"), {
      marks: [["n5", "flawed", 8, 46]],
      is_sample: false,
    });
    for (const box of ["174.9995,45,190,47", "-185.0005,45,-170,47", "174.9995,45,367,47"])
      assert.equal((await marksIn(box)).marks.length, 100, box);
    assert.equal((await marksIn("179,45,368.5,47")).marks.length, 4);
    const { marks, is_sample } = await marksIn("160,45,180,47");
    assert.deepEqual([marks.length, is_sample], [5000, true]);
    assert.ok(marks.filter(([, , lon]) => lon >= 175).length > 90);
    assert.match((await marksIn("everywhere")).error, /is no box/);
  });

  test("objects have their OSM names, and none with a value to write looks healthy", async () => {
    const { job: notes } = await ask("card", { id: "n2" });
    assert.deepEqual(notes.tags.map(({ key, outcome }) => `${key} ${outcome}`).sort(), [
      "wikidata:Q1  flawed",
      "wikidata:Q1 present",
    ]);
    const [shard] = notes.shards;
    const rows = (await ask("places", { shard })).rows.slice(0, 5);
    assert.deepEqual(
      rows.map(({ name, tag, outcome }) => [name ?? tag, outcome]),
      [
        ["Sound", "present"],
        ["Spaced", "flawed"],
        ["Broken", "failed"],
        ["wikidata:Q;", "failed"],
        ["wikidata:Q7", "missing"],
      ],
    );
    const marks = (await ask("shard-marks", { shard })).slice(0, 5);
    assert.deepEqual(
      marks.map(([, outcome]) => outcome),
      rows.map(({ outcome }) => outcome),
    );
    assert.deepEqual((await ask("failures", { reason: "malformed_tag" })).rows[0].names, { n3: "Broken" });
    assert.equal((await ask("card", { id: "n3" })).name, "Broken");
  });

  test("a place has all its findings, those of the asked object first", async () => {
    const { findings } = (await ask("card", { id: "n256" })).job;
    assert.deepEqual([findings.length, findings[0].osm, findings[1].osm], [250, "n256", "n7"]);
  });

  test("a class or a locale that failed or is missing says so, as why does", async () => {
    const { classes, locales, gaps } = (await ask("card", { id: "Q1" })).job;
    assert.deepEqual(
      [...classes, ...locales].map(({ text, outcome }) => `${text} ${outcome}`),
      ["Q212 failed", "Q213 failed", "Q300 missing"],
    );
    const { stdout } = await job.call("why", ["Q1"]);
    const lacking = gaps.filter(({ of }) => of === "item");
    assert.deepEqual(lacking.map(({ key }) => key).sort(), ["Q212", "Q213", "Q300"]);
    for (const note of [classes[0].detail, ...lacking.map(({ note }) => note)])
      assert.ok(stdout.includes(note), note);
  });

  test("the steps and the findings follow a change, with the failures and the advice of status", async () => {
    job.write("subjects.ndjson", `${JSON.stringify({ osm: "n1", ...at(8, "Q;") })}\n`);
    const [{ steps, next }, status] = [await ask("steps"), await job.run("status")];
    const brief = ({ step, state, failures, reason }) => [step, state, failures, reason];
    assert.deepEqual([steps.map(brief), next], [status.steps.map(brief), status.next]);
    assert.deepEqual([steps[1].state, steps[1].failures], ["stale", 3]);
    await job.run("import", ["--restart"]);
    assert.deepEqual(
      (await counts()).map(({ rule, findings }) => [rule, findings]),
      [
        ["", 1],
        ["malformed_tag", 1],
      ],
    );
  });
});
