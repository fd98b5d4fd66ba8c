import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { Linter } from "../../dist/inspect/lint/index.js";
import { readCatalog } from "../../dist/work/catalog.js";
import { entityLine, item } from "../../fixtures/formats.js";
import { apiJob, finish, range, serve } from "../apis/support.js";
import { needsGdal } from "../places/support.js";
import { unpack } from "../release/play.js";
import { Job } from "../support/job.js";
import { needsSamples, SAMPLES, wiki } from "../support/wiki.js";
import { CASES, WORLD } from "./lint-world.js";

const COLUMNS = ["osm", "rule", "tag", "value", "suggestion", "message", "url"];

async function printed(job, ...flags) {
  const { status, stdout, stderr } = await wiki(["lint", "--work", job.work, ...flags]);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function lint(job, ...flags) {
  const events = (await printed(job, "--json", ...flags)).trimEnd().split("\n").map(JSON.parse);
  const findings = events.filter(({ event }) => event === "finding").map(({ event, ...finding }) => finding);
  return { findings, result: events.at(-1) };
}

const brief = ({ osm, rule, tag, suggestion }) => [osm, rule, tag, suggestion];
const osmOf = (name) => CASES.find((each) => each.name === name).object.osm;

describe("a job with planted tags", () => {
  const job = new Job(WORLD);
  let findings;
  let result;
  before(async () => {
    await finish(job);
    ({ findings, result } = await lint(job));
  });

  for (const { name, object, expected } of CASES) {
    test(`${name}: ${expected.map(([rule]) => rule).join(", ") || "nothing"}`, () => {
      const found = findings.filter(({ osm }) => osm === object.osm);
      assert.deepEqual(
        found.map(brief),
        expected.map((each) => [object.osm, ...each.slice(0, 3)]),
      );
      for (const [at, { tag, value, message }] of found.entries()) {
        assert.equal(value, object[tag] ?? object.tags?.[tag] ?? "");
        if (expected[at][3]) assert.match(message, expected[at][3]);
      }
    });
  }

  test("every rule fires, and the result counts them and the tags that were not looked up", () => {
    assert.equal(Object.values(result.rules).filter((count) => count > 0).length, 11);
    assert.equal(result.findings, findings.length);
    assert.equal(result.objects, CASES.filter(({ expected }) => expected.length > 0).length);
    // The redirect loop, two each in French and German, and one each in Polish, Czech, Turkish and Malayalam.
    assert.equal(result.unchecked_tags, 9);
  });

  test("--rules keeps only those, with the same suggestions", async () => {
    const some = await lint(job, "--rules", "scattered, Malformed-Tag");
    assert.deepEqual(
      some.findings,
      findings.filter(({ rule }) => ["malformed_tag", "scattered"].includes(rule)),
    );
  });

  test("the text says what to write, and no tag steers the terminal", async () => {
    const text = await printed(job);
    assert.match(text, /node\/2\n {2}malformed_tag: wikidata=q101\n.*\n {4}Write wikidata=Q101\n/);
    assert.match(text, new RegExp(`${findings.length} findings on ${result.objects} objects`));
    assert.ok(!text.includes("\u001b"));
  });

  test("cells of the CSV stay text in a spreadsheet", async () => {
    const [head, ...lines] = (await printed(job, "--format", "csv")).trimEnd().split("\r\n");
    assert.equal(head, `\ufeff"${COLUMNS.join('","')}"`);
    assert.equal(lines.length, findings.length);
    const formula = lines.find((line) => line.startsWith(`"${osmOf("a formula")}"`));
    assert.ok(formula.includes(`"'=HYPERLINK(""x"");'@A1`), formula);
  });

  test("GDAL opens the GeoJSON, whose ids name the objects", needsGdal("GeoJSON"), async () => {
    const text = await printed(job, "--format", "geojson");
    const { features } = JSON.parse(text);
    assert.equal(features[0].id, "node/2");
    const file = job.path(job.write("lint.geojson", text));
    const copy = execFileSync(process.env.WIKI_OGR2OGR || "ogr2ogr", ["-f", "GeoJSON", "/vsistdout/", file]);
    const read = JSON.parse(copy).features;
    assert.deepEqual(
      read.map(({ properties }) => brief(properties)),
      features.map(({ properties }) => brief(properties)),
    );
    assert.deepEqual(read[0].geometry.coordinates, [8, 46]);
  });

  test("a finding without a position is left out of the GeoJSON, and counted", async () => {
    const { stdout, stderr } = await wiki(["lint", "--work", job.work, "--format", "geojson", "--quiet"]);
    const { features } = JSON.parse(stdout);
    assert.ok(features.every(({ geometry }) => geometry?.type === "Point"));
    assert.deepEqual(
      features.map(({ properties }) => properties),
      findings.slice(0, -1),
    );
    assert.match(stderr, /leaves out 1 finding without a position/);
    assert.equal((await job.run("lint")).without_position, 1);
  });

  test("a subject's findings are those of the whole list, and are found without a scan", async () => {
    await readCatalog(job.work, (catalog) => {
      const of = (...names) => findings.filter(({ osm }) => names.map(osmOf).includes(osm));
      const all = catalog.all.bind(catalog);
      const plans = [];
      for (const method of ["all", "get", "value", "values"]) {
        const query = catalog[method].bind(catalog);
        catalog[method] = (sql, ...parameters) => {
          plans.push(...all(`EXPLAIN QUERY PLAN ${sql}`, ...parameters).map(({ detail }) => detail));
          return query(sql, ...parameters);
        };
      }
      const ofSubject = (id) => new Linter(catalog).ofSubject(id).flatMap((object) => object.findings);
      assert.deepEqual(ofSubject("Q110"), of("the twin elsewhere"));
      assert.deepEqual(ofSubject("Q999"), of("an absent item"));
      assert.deepEqual(ofSubject("Q120"), of("a memorial", "a street, far from that memorial"));
      assert.ok(plans.some((plan) => plan.includes("objects_by_wikipedia")));
      assert.deepEqual(
        plans.filter((plan) => /^SCAN|SEARCH objects USING INTEGER|TEMP B-TREE FOR ORDER/.test(plan)),
        [],
      );
    });
  });

  test("the APIs give the same findings as the dumps", async (t) => {
    const asked = apiJob(WORLD);
    await finish(asked, await serve(t, WORLD));
    const found = (await lint(asked)).findings;
    assert.deepEqual(found.map(brief), findings.map(brief));
    assert.match(found.find(({ rule }) => rule === "missing_item").message, /not in Wikidata as of 20/);
  });

  test("wrong usage is refused with the remedy", async () => {
    await job.fails("lint", 2, /no rule "far".*far_from_item/, ["--rules", "far"]);
    await job.fails("lint", 2, /either --json or --format csv/, ["--json", "--format", "csv"]);
    await new Job().fails("lint", 2, /wiki import/);
  });
});

test("an item is not called missing while a line of the dump could not be read", async () => {
  const cut = entityLine(item({ id: "Q2" })).slice(0, 12);
  const job = new Job({ tags: ["Q1", "Q2", { wikipedia: "en:Unread" }], items: [item({ id: "Q1" }), cut] });
  await job.run("import");
  const { findings, result } = await lint(job);
  assert.deepEqual([findings, result.unchecked_tags], [[], 2]);
  assert.deepEqual(JSON.parse(await printed(job, "--format", "geojson")).features, []);
});

test("a closed stdout ends it quietly", async () => {
  const job = new Job({ tags: range(3000).map((id) => `q${id}`), items: [item({ id: "Q1" })] });
  await job.run("import");
  const { child, ended } = job.start("lint");
  child.stdout.once("data", () => child.stdout.destroy());
  const { status, stderr } = await ended;
  assert.deepEqual([status, stderr], [0, ""]);
});

test("a job of the first release is checked without its details", async () => {
  const { result } = await lint(new Job({ work: await unpack("finished") }));
  assert.ok(result.rules.malformed_tag > 0 && result.rules.redirected_item > 0);
  assert.equal(result.rules.far_from_item + result.rules.scattered, 0);
});

test("the europe sample has its known findings", needsSamples, async () => {
  const job = new Job();
  copyFileSync(join(SAMPLES, "europe/selected.json"), job.path("selected.json"));
  await job.run("run", ["--inputs", join(SAMPLES, "europe/inputs.json")]);
  const { findings, result } = await lint(job);
  assert.deepEqual(Object.values(result.rules), [16, 686, 193, 1, 1, 0, 50, 0, 1, 0, 0]);
  assert.deepEqual(findings.filter(({ osm }) => /^n2000000024/.test(osm)).map(brief), [
    ["n20000000241", "redirected_item", "wikidata", "Q233"],
    ["n20000000243", "malformed_tag", "wikipedia", "en:Thoor Ballylee"],
    ["n20000000243", "redirected_article", "wikipedia", "en:Thoor Ballylee"],
    ["n20000000245", "not_a_place", "wikidata", null],
  ]);
});
