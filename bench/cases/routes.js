import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openPlaces } from "../../dist/index.js";
import { readAreaFile } from "../../dist/inputs/area-file.js";
import { Area } from "../../dist/model/area.js";
import { Route } from "../../dist/model/route.js";
import { exportedPlaces, placeAt, placesJob, TOWNS } from "../generators/places.js";

const POINTS = 100_000;

/** A winding track of 1,000 km with a point every 10 m, whose middle is in the largest town. */
function writeTrack(path) {
  const line = [];
  let [lon, lat] = [TOWNS[0][0], TOWNS[0][1]];
  for (let at = 0; at < POINTS; at++) {
    const heading = Math.sin(at / 40) * 0.6 + Math.sin(at / 3000);
    lon += (Math.cos(heading) * 10) / 111_195 / Math.cos((lat * Math.PI) / 180);
    lat += (Math.sin(heading) * 10) / 111_195;
    line.push([lon, lat]);
  }
  const shift = TOWNS[0].map((degrees, axis) => degrees - line[POINTS / 2][axis]);
  const points = line.map(([x, y]) => {
    const position = `lat="${(y + shift[1]).toFixed(7)}" lon="${(x + shift[0]).toFixed(7)}"`;
    return `<trkpt ${position}><ele>500.0</ele><time>2026-06-01T08:00:00Z</time></trkpt>\n`;
  });
  writeFileSync(path, `<gpx version="1.1"><trk><trkseg>\n${points.join("")}</trkseg></trk></gpx>\n`);
  return path;
}

function timed(work) {
  const start = performance.now();
  return { value: work(), seconds: (performance.now() - start) / 1000 };
}

export const cases = [
  {
    name: "places-along",
    description: "A GPX track of 1,000 km and 100,000 points through the largest town, against 1M places",
    long: true,
    async run(bench) {
      const job = await placesJob(bench);
      const { out } = (await exportedPlaces(bench, job)).result;
      const track = writeTrack(join(bench.scratch(), "track.gpx"));
      const shape = readAreaFile(track);
      assert.ok(Math.abs(new Route(shape.lines).length - 1e6) < 1e5);
      const points = Array.from({ length: job.count }, (_, index) => placeAt(index).point);
      const inArea = timed(() => points.filter(Area.prototype.contains, new Area(shape)).length);
      bench.figure("testing every place against the track's area", inArea.seconds, { unit: "s" });

      const places = openPlaces(out);
      const runs = Array.from({ length: 3 }, () => timed(() => places.along(track).length));
      places.close();
      for (const { value } of runs) assert.equal(value, inArea.value);
      const [, median] = runs.map(({ seconds }) => seconds).sort((a, b) => a - b);
      const note = `${inArea.value} places with their summaries`;
      bench.figure("along, with reading the GPX", median, { unit: "s", atMost: 1, note });
    },
  },
  {
    name: "places-size",
    description: "30,000 places with the samples' real leads, in one language and without photos",
    async run(bench) {
      const job = await placesJob(bench, bench.scaled(30_000));
      const out = join(bench.scratch(), "small.gpkg");
      const { result } = await exportedPlaces(bench, job, out, "--no-html");
      rmSync(out);
      assert.equal(result.with_text, job.count);
      bench.figure("a place with --no-html", result.bytes / result.places, { unit: "B", atMost: 3500 });
    },
  },
];
