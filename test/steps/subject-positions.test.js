import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { writeSubjects } from "../../dist/steps/subjects/extract.js";
import { fuzzing } from "../support/fuzz.js";
import { needsSamples, SAMPLES, scratch } from "../support/wiki.js";

const CONTEXT = {
  signal: new AbortController().signal,
  report: { stage: () => ({ set() {}, advance() {} }), detail() {} },
  checkDisk() {},
};

async function linesOf(extracts) {
  const folder = scratch();
  const out = join(folder, "subjects.ndjson");
  await writeSubjects(CONTEXT, { extracts, out, folder: join(folder, "osmium.tmp") });
  return readFileSync(out, "utf8").split("\n").slice(0, -1);
}

function extractOf(opl) {
  const path = join(scratch(), "extract.opl");
  writeFileSync(path, `${opl.trim().replace(/^ +/gm, "")}\n`);
  return { path, format: "opl" };
}

/** By their ids, from extracts in OPL. */
async function subjectsOf(...opls) {
  const subjects = (await linesOf(opls.map(extractOf))).map(JSON.parse);
  return Object.fromEntries(subjects.map((subject) => [subject.osm, subject]));
}

/** Untagged nodes with the ids from `first` on, from a text such as "0 0, 1 0". */
const nodes = (first, places) =>
  places
    .split(", ")
    .map((place, at) => `n${first + at} T x${place.replace(" ", " y")}`)
    .join("\n");
const ring = (first, count) => `N${Array.from({ length: count + 1 }, (_, at) => `n${first + (at % count)}`)}`;
const isWithin = ([x, y], [west, south, east, north]) => west < x && x < east && south < y && y < north;

test("a line has all tags, after the keys that decide its shards", async () => {
  const opl = "n1 T__proto__=a,natural=peak,wikidata=Q1,a%3d%%20%=%2c%%e9% x1 y2";
  assert.deepEqual(await linesOf([extractOf(opl)]), [
    '{"osm":"n1","wikidata":"Q1","peak":true,"box":[1,2,1,2],' +
      '"tags":{"__proto__":"a","natural":"peak","wikidata":"Q1","a= ":",é"},"point":[1,2]}',
  ]);
});

test("a key such as wikipedia:de stands for the tag where an object has no other", async () => {
  const subjects = await subjectsOf(`
    n1 Twikipedia:de=Turm x1 y1
    n2 Twikipedia:de=Turm,wikipedia=fr:Tour x1 y1
    n3 Twikipedia:de=Turm,wikidata=Q1 x1 y1
    n4 Twikipedia:ca=Torre,wikipedia:de=Turm,wikipedia:en= x1 y1
    n5 Twikipedia:it=Torre,wikipedia:cs=Vez x1 y1
    n6 Twikipedia:image=A.jpg x1 y1`);
  assert.deepEqual(
    Object.values(subjects).map(({ wikipedia }) => wikipedia),
    ["de:Turm", "fr:Tour", undefined, "de:Turm", "cs:Vez"],
  );
});

test("a point is the label, well inside the largest part, or halfway along a line", async () => {
  const { w4, w5, r1, r2, r3 } = await subjectsOf(`
    ${nodes(1, "0 0, 10 0, 10 10, 0 10, 1 1, 7 1, 7 9, 1 9, 20 0, 21 0, 21 1, 20 1, 5 5")}
    w1 T ${ring(1, 4)}
    w2 T ${ring(5, 4)}
    w3 T ${ring(9, 4)}
    w4 Twikidata=Q1 Nn1,n2,n9
    w5 Twikidata=Q1 ${ring(1, 4)}
    r1 Ttype=multipolygon,wikidata=Q1 Mw3@outer,w1@outer,w2@inner
    r2 Ttype=boundary,wikidata=Q1 Mw3@outer,n13@label
    r3 Ttype=boundary,wikidata=Q1 Mw3@outer,n99@label`);
  assert.ok(isWithin(r1.point, [8, 1, 9, 9]), `${r1.point}`);
  assert.deepEqual(
    [w4, w5, r2, r3].map(({ point }) => point),
    [
      [10, 0],
      [5, 5],
      [5, 5],
      [20.5, 0.5],
    ],
  );
  assert.equal(r1.extent, undefined);
});

test("what has no geometry is placed by what the extract holds of it", async () => {
  const subjects = await subjectsOf(`
    ${nodes(1, "0 0, 4 0, 4 1, 0 1, 9 9")}
    w1 T Nn1,n2,n3,n4
    w2 Twikidata=Q1 Nn5,n98,n1,n2,n99
    w3 Twikidata=Q1 Nn98,n99
    r1 Ttype=boundary,wikidata=Q1 Mw1@outer
    r2 Ttype=site,wikidata=Q1 Mn5@,w99@
    r3 Ttype=route,wikidata=Q1 Mr4@,r99@
    r4 T Mr3@,r4@,r2@,r1@
    r5 Twikidata=Q1 Mr5@,w3@
    r6 Twikidata=Q1 M`);
  assert.deepEqual(
    Object.values(subjects).map(({ osm, box, extent, point }) => [osm, box ?? extent, point]),
    [
      ["w2", [0, 0, 9, 9], [2, 0]],
      ["w3", undefined, undefined],
      ["r1", [0, 0, 4, 1], [4, 0.5]],
      ["r2", [9, 9, 9, 9], [9, 9]],
      ["r3", [0, 0, 9, 9], [4, 0.5]],
      ["r5", undefined, undefined],
      ["r6", undefined, undefined],
    ],
  );
});

test("an area says whether it is cut, and where its centre and its parts are", async () => {
  const { w3, w4, r1, r2, r3, r4, r5, r6 } = await subjectsOf(`
    ${nodes(1, "0 0, 10 0, 10 10, 0 10, 20 0, 22 0, 22 2, 20 2, 20.5 0.5")}
    w1 T ${ring(1, 4)}
    w2 T ${ring(5, 4)}
    w3 Twikidata=Q1,natural=water Nn1,n2,n99,n1
    w4 Twikidata=Q1,highway=primary Nn1,n2,n99,n1
    w5 T Nn1,n2,n3
    r1 Ttype=boundary,wikidata=Q1 Mw1@outer,w2@outer
    r2 Ttype=boundary,wikidata=Q1 Mw1@outer,w2@outer,n9@admin_centre
    r3 Ttype=boundary,wikidata=Q1 Mw5@outer,w99@outer,n9@admin_centre
    r4 Ttype=multipolygon,wikidata=Q1 Mw3@outer
    r5 Ttype=boundary,wikidata=Q1 Mw5@outer,r99@subarea
    r6 Ttype=route,wikidata=Q1 Mw5@,w99@`);
  const parts = [
    { extent: [0, 0, 10, 10], point: [5, 5] },
    { extent: [20, 0, 22, 2], point: [21, 1] },
  ];
  assert.deepEqual([r1.point, r1.area, r2.point], [[5, 5], { parts }, [21, 1]]);
  assert.deepEqual([r3.point, r3.area], [[20.5, 0.5], { cut: true, centre: [20.5, 0.5] }]);
  assert.deepEqual(
    [w3, w4, r4, r5, r6].map(({ area }) => area?.cut),
    [true, undefined, true, false, undefined],
  );
});

test("a relation's extent is that of all that it reaches, through any cycles", async () => {
  const COUNT = 60;
  const ids = Array.from({ length: COUNT }, (_, at) => at + 1);
  const relation = fc.record({
    hasNode: fc.boolean(),
    nested: fc.array(fc.integer({ min: 1, max: COUNT }), { maxLength: 3 }),
  });
  const check = async (relations) => {
    const subjects = await subjectsOf(
      [
        ...ids.map((id) => `n${id} T x${id} y0`),
        ...relations.map(({ hasNode, nested }, at) => {
          const members = [...nested.map((id) => `r${id}@`), ...(hasNode ? [`n${at + 1}@`] : [])];
          return `r${at + 1} Twikidata=Q1 M${members}`;
        }),
      ].join("\n"),
    );
    for (const id of ids) {
      const reached = new Set([id]);
      for (const each of reached) for (const next of relations[each - 1].nested) reached.add(next);
      const held = [...reached].filter((each) => relations[each - 1].hasNode);
      const { extent, point } = subjects[`r${id}`];
      assert.deepEqual(extent, held.length ? [Math.min(...held), 0, Math.max(...held), 0] : undefined);
      assert.ok(held.length ? held.includes(point[0]) : point === undefined);
    }
  };
  await fc.assert(
    fc.asyncProperty(fc.array(relation, { minLength: COUNT, maxLength: COUNT }), check),
    fuzzing(5),
  );
});

test("the antimeridian and the poles", async () => {
  const { w1, w2, w5, w6, w7, r1 } = await subjectsOf(`
    ${nodes(1, "179 -17, -178 -17, -178 -16, 179 -16")}
    ${nodes(5, "177 0, 180 0, 180 1, 177 1, -180 0, -179 0, -179 1, -180 1")}
    ${nodes(13, "-120 -80, 0 -82, 120 -80")}
    ${nodes(16, "-180 80, 180 80, 180 90, -180 90")}
    w1 Twikidata=Q1 ${ring(1, 4)}
    w2 Twikidata=Q1 Nn1,n2
    w3 T ${ring(5, 4)}
    w4 T ${ring(9, 4)}
    w5 Twikidata=Q1 ${ring(13, 3)}
    w6 Twikidata=Q1 ${ring(16, 4)}
    w7 Twikidata=Q1 Nn13,n14,n15
    r1 Ttype=multipolygon,wikidata=Q1 Mw3@outer,w4@outer`);
  assert.deepEqual(
    [w1.box, w1.extent, w1.point],
    [
      [-178, -17, 179, -16],
      [179, -17, -178, -16],
      [-179.5, -16.5],
    ],
  );
  assert.deepEqual(
    [w2.extent, w2.point],
    [
      [179, -17, -178, -17],
      [-179.5, -17],
    ],
  );
  assert.deepEqual(
    [r1.box, r1.extent, r1.point],
    [
      [-180, 0, 180, 1],
      [177, 0, -179, 1],
      [178.5, 0.5],
    ],
  );
  assert.deepEqual(w5.extent, [-180, -82, 180, -80]);
  assert.ok(isWithin(w5.point, [-180, -90, 180, -82]), `${w5.point}`);
  assert.ok(isWithin(w6.point, [-180, 80, 180, 90]), `${w6.point}`);
  assert.equal(w7.extent, undefined);
});

test("of several extracts the highest version wins, and equal versions are united", async () => {
  const west = `
    n1 v1 Twikidata=Q1 x0 y0
    n2 v1 T x1 y0
    n10 v3 Twikidata=Q3 x3 y3
    w1 v1 Twikidata=Q1 Nn1,n2
    w2 v1 Twikidata=Q1 Nn1,n2,n4
    r1 v1 Twikidata=Q1 Mw1@,n5@label`;
  const east = `
    n1 v2 Twikidata=Q2 x0 y-1
    n2 v1 T x1 y0
    n4 v1 T x4 y0
    n5 v1 T x5 y5
    n9 v1 Twikidata=Q9 x9 y9
    n10 v2 Twikidata=Q2 x2 y2
    w1 v1 Twikidata=Q1 Nn1,n2
    w2 v1 Twikidata=Q1 Nn1,n2,n4
    r1 v1 Twikidata=Q1 Mw9@,n5@label`;
  for (const opls of [
    [west, east],
    [east, west],
  ]) {
    const subjects = await subjectsOf(...opls);
    assert.deepEqual(
      Object.values(subjects).map(({ osm, wikidata, box, extent }) => [osm, wikidata, box, extent]),
      [
        ["n1", "Q2", [0, -1, 0, -1], undefined],
        ["n9", "Q9", [9, 9, 9, 9], undefined],
        ["n10", "Q3", [3, 3, 3, 3], undefined],
        ["w1", "Q1", [0, -1, 1, 0], undefined],
        ["w2", "Q1", [0, -1, 4, 0], undefined],
        ["r1", "Q1", undefined, [0, 0, 5, 5]],
      ],
    );
    assert.deepEqual(subjects.r1.point, [5, 5]);
  }
});

const osmiumLines = (...args) =>
  execFileSync("osmium", args, { maxBuffer: 2 ** 28 })
    .toString()
    .trimEnd()
    .split("\n");
const edgesOf = (line) => line.slice(1).map((to, at) => [line[at], to]);

/** By the angle that the ring sweeps, as seen from the point. */
function encircles(line, [x, y]) {
  const angle = ([[ax, ay], [bx, by]]) =>
    Math.atan2((ax - x) * (by - y) - (ay - y) * (bx - x), (ax - x) * (bx - x) + (ay - y) * (by - y));
  return Math.abs(edgesOf(line).reduce((sum, edge) => sum + angle(edge), 0)) > Math.PI;
}

function isOnEdge([a, b], point) {
  const distance = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);
  const cross = (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);
  const isBetween = Math.max(distance(a, point), distance(b, point)) <= distance(a, b) + 1e-7;
  return isBetween && Math.abs(cross) <= 1e-7 * distance(a, b);
}

test("in Andorra, each object has a point inside its area or on its line", needsSamples, async () => {
  const path = join(SAMPLES, "osm/andorra-2025-01-19.osm.pbf");
  const tagged = join(scratch(), "tagged.pbf");
  osmiumLines("tags-filter", "-o", tagged, path, "wikidata", "wikipedia");
  const areas = new Map(
    osmiumLines("export", "-f", "geojsonseq", "--geometry-types", "polygon", "-a", "type,id", tagged)
      .map((line) => JSON.parse(line.slice(1)))
      .map(({ properties, geometry }) => [properties["@type"][0] + properties["@id"], geometry.coordinates]),
  );
  const fields = new Map(
    osmiumLines("cat", "-f", "opl", tagged)
      .map((line) => line.split(" "))
      .map((line) => [line[0], line]),
  );
  const placeOf = (node) =>
    fields
      .get(node)
      ?.slice(-2)
      .map((field) => Number(field.slice(1)));
  const partsOf = (osm) => (osm[0] === "n" ? [] : (fields.get(osm)?.at(-1).slice(1).split(",") ?? []));

  function heldEdges(root) {
    const reached = new Set([root]);
    for (const osm of reached) for (const part of partsOf(osm)) reached.add(part.split("@")[0]);
    return [...reached]
      .flatMap((osm) =>
        osm[0] === "r" ? [] : edgesOf((osm[0] === "w" ? partsOf(osm) : [osm, osm]).map(placeOf)),
      )
      .filter(([from, to]) => from && to);
  }

  const counts = { label: 0, area: 0, other: 0 };
  for (const { osm, point, box, extent } of (await linesOf([{ path, format: "pbf" }])).map(JSON.parse)) {
    const label = placeOf(
      partsOf(osm)
        .find((part) => part.endsWith("@label"))
        ?.split("@")[0],
    );
    const isIn = ([outer, ...holes]) =>
      encircles(outer, point) && !holes.some((hole) => encircles(hole, point));
    const kind = label ? "label" : areas.has(osm) ? "area" : "other";
    counts[kind]++;
    assert.ok(box ?? extent, osm);
    if (kind === "label") assert.deepEqual(point, label, osm);
    else
      assert.ok(
        kind === "area" ? areas.get(osm).some(isIn) : heldEdges(osm).some((edge) => isOnEdge(edge, point)),
        osm,
      );
  }
  assert.equal(counts.label + counts.area + counts.other, 666);
  assert.ok(
    Object.values(counts).every((count) => count > 0),
    JSON.stringify(counts),
  );
});
