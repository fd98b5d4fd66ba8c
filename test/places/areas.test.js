import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import inPolygon from "point-in-polygon-hao";
import { readAreaFile, readRouteFile, whyMissed } from "../../dist/inputs/area-file.js";
import { parseShapes } from "../../dist/inputs/shapes.js";
import { Area } from "../../dist/model/area.js";
import { wrapped } from "../../dist/model/extents.js";
import { boxesMeet } from "../../dist/model/grid.js";
import { seededRandom } from "../../fixtures/random.js";
import { scratch } from "../support/wiki.js";
import { CENTRES, passingByBruteForce, randomLines, scatteredAround } from "./routes.js";

function fileWith(content, name = "tour.gpx") {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

const gpx = (body) => `<?xml version="1.0"?>\n<gpx version="1.1">\n${body}\n</gpx>\n`;
const track = (points) => gpx(`<trk><trkseg>${points}</trkseg></trk>`);
const square = (west, south, east, north) =>
  [`${west},${south}`, `${east},${south}`, `${east},${north}`, `${west},${north}`, `${west},${south}`].map(
    (pair) => pair.split(",").map(Number),
  );
const areaOf = (json) => new Area(parseShapes(JSON.stringify(json), "area.geojson"));

test("GPX gives its routes and each segment of its tracks, whatever else it holds", () => {
  const text =
    gpx(`<metadata><bounds minlat="1" minlon="1"/></metadata><wpt lat="9" lon="9"><ele>5</ele></wpt>
    <rte><rtept lat="1" lon="2"><extensions><gpxx:RoutePointExtension><gpxx:rpt lat="1.5" lon="2.1"/>
    </gpxx:RoutePointExtension></extensions></rtept><rtept lon='3' lat=' 2 '/></rte>
    <trk><name><![CDATA[<trkpt lat="7" lon="7"/>]]></name><trkseg/><!-- <trkpt lat="8" lon="8"/> -->
    <trkseg><trkpt lat="3" lon="4"><ele>1200.5</ele><extensions><x:ele>1</x:ele></extensions></trkpt>
    <trkpt lat="-4" lon="+5"/></trkseg><trkseg><trkpt lat="5" lon="6"/></trkseg></trk>`);
  const prefixed = text.replace(/<(\/?)(gpx|trk|trkseg|trkpt)\b(?!:)/g, "<$1g:$2");
  for (const content of [
    text,
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
    text.replace("1.1", "1.0"),
    prefixed,
  ]) {
    const { lines, elevations } = readRouteFile(fileWith(content));
    assert.equal(JSON.stringify(lines), "[[2,1,2.1,1.5,3,2],[4,3,5,-4],[6,5]]");
    assert.deepEqual(elevations, [[], [1200.5], []]);
  }
});

test("GeoJSON is read as a geometry, a feature or a collection, and .poly gives the same polygons", () => {
  const rings = [square(0, 0, 10, 10), square(4, 4, 6, 6)];
  const island = [square(20, 0, 21, 1)];
  const geometry = { type: "MultiPolygon", coordinates: [rings, island] };
  const feature = { type: "Feature", properties: null, geometry };
  const others = [null, { type: "Point", coordinates: [1, 2] }].map((geometry) => ({
    type: "Feature",
    geometry,
  }));
  const section = (name, ring) =>
    `${name}\n${ring.map((pair) => `  ${pair[0]}.0E+00\t${pair[1]}\n`).join("")}END\n`;
  const texts = [
    ...[geometry, feature, { type: "GeometryCollection", geometries: [geometry] }].map((each) =>
      JSON.stringify(each),
    ),
    `\ufeff${JSON.stringify({ type: "FeatureCollection", features: [...others, feature] })}`,
    `name\n${section(1, rings[0])}${section(2, island[0])}\n${section("!3", rings[1])}END\n`,
  ];
  const polygons = [rings, island].map((polygon) => polygon.map((ring) => ring.flat()));
  for (const text of texts) assert.deepEqual(readAreaFile(fileWith(text, "area")), { polygons });
});

test("a file that cannot be meant gets a message with the cause", () => {
  const line = (coordinates) => JSON.stringify({ type: "LineString", coordinates });
  const entities = '<!DOCTYPE gpx [<!ENTITY a "46"><!ENTITY b SYSTEM "b.txt">]><gpx ';
  for (const [content, message] of [
    [gpx('<wpt lat="1" lon="2"/>'), /tour\.gpx: it has only waypoints/],
    ["<gpx/>", /no track, route or polygon/],
    [track('<trkpt lat="1" lon="2"/>').slice(0, -12), /cut short/],
    [track('<trkpt lat="46,5" lon="2"/>'), /line 3: a position needs two numbers.*"46,5"/],
    [track('<trkpt lat="" lon="2"/>'), /two numbers/],
    [track('<trkpt lat="&a;" lon="2"/>').replace("<gpx ", entities), /two numbers.*"&a;"/],
    [gpx("<a>".repeat(100)), /nested too deeply/],
    ["<kml></kml>", /<kml> and not GPX/],
    [line([[2600000, 1200000]]), /projected.*EPSG:4326/],
    [line([[35.6, 139.7]]), /no latitude 139.7.*swapped/],
    [line([1, 2]), /requires a list here, but the file has 1/],
    ['{"type":"Topology"}', /not GeoJSON.*"Topology"/],
    ['{\n"type":"Point",}', /line 2: not JSON/],
    ["name\n1\n1 2\n3 4\n5 5\nEND\n", /cut short/],
    ["", /is empty/],
    ["lon,lat\n", /not GPX, GeoJSON or \.poly/],
    [Buffer.from(track(""), "utf16le"), /in UTF-8/],
    [JSON.stringify({ type: "Polygon", coordinates: [square(0, 0, 1, 1)] }), /only polygons/],
  ]) {
    assert.throws(() => readRouteFile(fileWith(content)), { code: "input", message });
  }
  const large = fileWith("");
  truncateSync(large, 100e6 + 1);
  assert.throws(() => readAreaFile(large), /limit of 100 MB/);
  const andorra = [1.4, 42.4, 1.8, 42.7];
  const why = (box) => whyMissed({ box }, "--area", andorra, "the extract");
  assert.match(
    why([42.5, 1.5, 42.6, 1.6]),
    /lies in 42.5,1.5,42.6,1.6 and does not overlap the extract.*swapped/,
  );
  assert.match(why([8, 46, 9, 47]), /same region/);
  assert.equal(why([1, 42, 1.5, 42.5]), undefined);
});

test("polygons cross the antimeridian however they are written, and may hold a pole", () => {
  for (const coordinates of [
    [[square(170, 0, -170, 10), square(-175, 4, -174, 6)]],
    [[square(170, 0, 190, 10), square(185, 4, 186, 6)]],
    [[square(170, 0, 180, 10)], [square(-180, 0, -170, 10), square(-175, 4, -174, 6)]],
  ]) {
    const area = areaOf({ type: "MultiPolygon", coordinates });
    const inside = [175, 180, -180, -172, -174.5, 0, 169].filter((lon) => area.contains([lon, 5]));
    assert.deepEqual(inside, [175, 180, -180, -172]);
    assert.deepEqual(area.bounds().map(Math.round).map(String), ["170", "0", "-170", "10"]);
  }
  for (const ring of [
    [0, -70, 120, -70, -120, -70],
    [-180, -70, 0, -70, 180, -70, 180, -90, -180, -90],
  ]) {
    const area = new Area({ polygons: [[ring]] });
    assert.ok([-179, -60, 60, 179].every((lon) => area.contains([lon, -80]) && !area.contains([lon, -60])));
  }
});

/** `holds` is the brute force. It is given the metres by which a box may be too far from lines. */
function assertEqualTo(holds, area, points, random) {
  const cover = area.cover(0.05);
  assert.ok(cover.every(([west, south, east, north]) => Math.max(east - west, north - south) < 0.0501));
  const inside = points.filter((point) => holds(point, 0));
  assert.deepEqual(
    points.filter((point) => area.contains(point)),
    inside,
  );
  for (const point of points) {
    const [lon, lat] = point;
    const size = random() * 0.02;
    const box = [wrapped(lon - size), lat - size, wrapped(lon + size), lat + size];
    if (inside.some((each) => boxesMeet(box, [...each, ...each]))) assert.ok(area.touches(box));
    if (area.touches([lon, lat, lon, lat])) assert.ok(holds(point, 1));
  }
  for (const point of inside) assert.ok(cover.some((box) => boxesMeet(box, [...point, ...point])));
  return inside.length;
}

test("an area of polygons that overlap and have holes equals brute force", () => {
  const random = seededRandom(25);
  for (const centre of CENTRES) {
    const star = ([x, y], least, most) => {
      const ring = Array.from({ length: 60 }, (_, at) => {
        const [radius, angle] = [least + random() * (most - least), (at * Math.PI) / 30];
        return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
      });
      return [...ring, ring[0]];
    };
    const middles = [0, 0.03, -0.06].map((shift) => [centre[0] + shift, centre[1] + shift]);
    const polygons = middles.map((middle) => [star(middle, 0.03, 0.07), star(middle, 0.01, 0.025)]);
    const written = polygons.map((rings) => rings.map((ring) => ring.flatMap(([x, y]) => [wrapped(x), y])));
    const holds = ([x, y]) =>
      polygons.some((rings) => [x, x + 360].some((lon) => inPolygon([lon, y], rings) !== false));
    const count = assertEqualTo(
      holds,
      new Area({ polygons: written }),
      scatteredAround(centre, 400, random),
      random,
    );
    assert.ok(count > 50 && count < 350, String(count));
  }
});

test("an area along lines equals brute force", () => {
  const random = seededRandom(26);
  for (const centre of CENTRES) {
    const lines = randomLines(centre, random);
    const within = 100 + random() * 700;
    const holds = (point, slack) => passingByBruteForce(lines, point).distance <= within + slack;
    const count = assertEqualTo(
      holds,
      new Area({ lines, within }),
      scatteredAround(centre, 300, random),
      random,
    );
    assert.ok(count > 5 && count < 295, String(count));
  }
});
