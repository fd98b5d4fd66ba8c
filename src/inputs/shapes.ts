// The lines and polygons in the text of a GPX, GeoJSON or .poly file. It uses nothing of Node's, so that a
// browser can run it.
import { Parser } from "htmlparser2";
import { boxOf, type Path } from "../model/extents.js";
import type { Polygon } from "../model/label-points.js";
import { formatCount } from "../model/units.js";
import { InputError, messageOf } from "../system/errors.js";

export const MAX_SHAPES_BYTES = 100e6;
const MAX_POINTS = 2_000_000;
const MAX_DEPTH = 64;
const DECIMAL = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i;
const EXPORT_AGAIN = "Export it again";

export interface Shapes {
  polygons: Polygon[];
  lines: Path[];
  /** For each line, the metres of those of its nodes that have any. */
  elevations: (number | undefined)[][];
}

function numberOf(value: unknown): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && DECIMAL.test(value) ? Number(value) : Number.NaN;
}

function shown(value: unknown): string {
  return typeof value === "object" && value ? "a list" : (JSON.stringify(value) ?? "nothing").slice(0, 40);
}

/** Collects the shapes of one file, and checks each position. */
class Collector {
  readonly shapes: Shapes = { polygons: [], lines: [], elevations: [] };
  /** Points that belong to no line or ring. */
  waypoints = 0;
  /** Where in the file the reader is. Only a message asks. */
  place: () => string = () => "";
  private points = 0;

  constructor(
    private readonly name: string,
    private readonly text: string,
  ) {}

  fail(problem: string): never {
    const place = this.place();
    throw new InputError(`${this.name}${place && `, ${place}`}: ${problem}.`);
  }

  lineAt(offset: number): string {
    let line = 1;
    for (let at = 0; at < offset; at++) if (this.text[at] === "\n") line++;
    return `line ${line}`;
  }

  add(path: Path, x: unknown, y: unknown): void {
    if (++this.points > MAX_POINTS)
      this.fail(`it has more than the limit of ${formatCount(MAX_POINTS)} points. Simplify it, or split it`);
    const lon = numberOf(x);
    const lat = numberOf(y);
    if (Number.isNaN(lon + lat))
      this.fail(
        `a position needs two numbers such as 8.54 and 47.37, but this one has ${shown(x)} and ${shown(y)}`,
      );
    // Some programs count on past 180 to cross the antimeridian.
    if (Math.abs(lon) > 360 || Math.abs(lat) > 90) {
      this.fail(
        Math.abs(lon) <= 90 && Math.abs(lat) <= 180
          ? `there is no latitude ${lat}, so longitude and latitude seem to be swapped. Swap them back`
          : `${lon}, ${lat} is not in degrees, so the coordinates seem to be projected. Save the file in ` +
              "WGS 84 (EPSG:4326), for example with ogr2ogr -t_srs EPSG:4326",
      );
    }
    path.push(lon, lat);
  }

  addLine(line: Path, elevations: (number | undefined)[]): void {
    if (line.length === 0) return;
    this.shapes.lines.push(line);
    this.shapes.elevations.push(elevations);
  }

  checkedRing(ring: Path): Path {
    return ring.length >= 6 ? ring : this.fail("a ring has fewer than three points. Draw it again");
  }
}

/** The parser knows XML's five entities and the numbered ones. It never reads a DOCTYPE's. */
function readGpx(text: string, collector: Collector): void {
  const open: string[] = [];
  let line: Path = [];
  let elevations: (number | undefined)[] = [];
  let elevation = "";
  const parser = new Parser(
    {
      onopentag(tag, { lon, lat }) {
        const name = tag.slice(tag.indexOf(":") + 1);
        const parent = open.at(-1);
        if (!parent && name !== "gpx")
          collector.fail(`this is <${tag.slice(0, 40)}> and not GPX. Export it as GPX or GeoJSON`);
        if (open.push(name) > MAX_DEPTH) collector.fail(`its tags are nested too deeply. ${EXPORT_AGAIN}`);
        if (name === "wpt") collector.waypoints++;
        if (name === "ele") elevation = "";
        // Garmin keeps the road between a route's points in an extension.
        const isOnRoute = name === "rpt" ? open[2] === "rtept" : name === "rtept" && open.length === 3;
        if (isOnRoute || (name === "trkpt" && open[1] === "trk")) collector.add(line, lon, lat);
      },
      ontext(piece) {
        if (open.at(-1) === "ele") elevation += piece;
      },
      onclosetag() {
        const name = open.pop();
        const parent = open.at(-1);
        if (name === "ele" && (parent === "trkpt" || parent === "rtept") && DECIMAL.test(elevation))
          elevations[line.length / 2 - 1] = Number(elevation);
        if (name === "trkseg" || parent === "gpx") {
          collector.addLine(line, elevations);
          [line, elevations] = [[], []];
        }
      },
    },
    { xmlMode: true },
  );
  collector.place = () => collector.lineAt(parser.startIndex);
  // `end` would close what is open.
  parser.write(text);
  if (open.length > 0) collector.fail(`the file ends before </gpx>, so it is cut short. ${EXPORT_AGAIN}`);
}

function readGeoJson(text: string, collector: Collector): void {
  const listOf = (value: unknown): unknown[] =>
    Array.isArray(value)
      ? value
      : collector.fail(`GeoJSON requires a list here, but the file has ${shown(value)}`);
  const pathOf = (positions: unknown): Path => {
    const path: Path = [];
    for (const position of listOf(positions)) collector.add(path, listOf(position)[0], listOf(position)[1]);
    return path;
  };
  const addLine = (positions: unknown): void => {
    const heights = listOf(positions).map((position) => listOf(position)[2]);
    const known = heights.map((height) => (typeof height === "number" ? height : undefined));
    collector.addLine(pathOf(positions), known);
  };
  const addPolygon = (rings: unknown): void => {
    const polygon = listOf(rings).map((ring) => collector.checkedRing(pathOf(ring)));
    if (polygon.length > 0) collector.shapes.polygons.push(polygon);
  };

  function visit(object: unknown, depth: number): void {
    if (depth > MAX_DEPTH) collector.fail(`its collections are nested too deeply. ${EXPORT_AGAIN}`);
    const { type, features, geometry, geometries, coordinates } = Object(object);
    if (type === "FeatureCollection") {
      for (const [at, feature] of listOf(features).entries()) {
        collector.place = () => `feature ${at + 1}`;
        visit(feature, depth + 1);
      }
    } else if (type === "Feature") {
      if (geometry) visit(geometry, depth + 1);
    } else if (type === "GeometryCollection") for (const each of listOf(geometries)) visit(each, depth + 1);
    else if (type === "Point" || type === "MultiPoint") collector.waypoints++;
    else if (type === "LineString") addLine(coordinates);
    else if (type === "MultiLineString") listOf(coordinates).forEach(addLine);
    else if (type === "Polygon") addPolygon(coordinates);
    else if (type === "MultiPolygon") listOf(coordinates).forEach(addPolygon);
    else collector.fail(`this is not GeoJSON, since its "type" is ${shown(type)}. Export it as GeoJSON`);
  }

  let root: unknown;
  try {
    root = JSON.parse(text);
  } catch (error) {
    const [, offset] = /position (\d+)/.exec(messageOf(error)) ?? [];
    if (offset) collector.place = () => collector.lineAt(Number(offset));
    collector.fail(`not JSON (${messageOf(error)}). Correct it, or export it again`);
  }
  visit(root, 0);
}

/** Osmosis's format: a name, then rings that each have a name, positions and END. A hole's name begins with !. */
function readPoly(text: string, collector: Collector): void {
  const { polygons } = collector.shapes;
  const boxes: number[][] = [];
  let ring: Path | undefined;
  let isHole = false;
  let offset = 0;
  const titleEnd = text.search(/[\r\n]/);
  collector.place = () => collector.lineAt(offset);
  for (const { 0: row, index } of text.matchAll(/\S.*/g)) {
    offset = index;
    if (index < titleEnd) continue;
    const words = row.trim().split(/\s+/, 3);
    const isEnd = words.length === 1 && words[0].toUpperCase() === "END";
    if (!ring) {
      if (isEnd) return;
      if (words.length === 2 && words.every((word) => DECIMAL.test(word)))
        collector.fail("a ring's name must come before its positions. Add a line such as 1 above this one");
      [ring, isHole] = [[], row.startsWith("!")];
    } else if (!isEnd) collector.add(ring, words[0], words[1]);
    else {
      const box = boxOf([collector.checkedRing(ring)]);
      if (isHole) {
        const holds = ([west, south, east, north]: number[]): boolean =>
          west <= box[0] && south <= box[1] && east >= box[2] && north >= box[3];
        // Where no box holds it, the index is -1, which takes the last ring.
        const owner = polygons.at(boxes.findLastIndex(holds));
        (owner ?? collector.fail("a hole comes before any ring. Put it after its ring")).push(ring);
      } else {
        polygons.push([ring]);
        boxes.push(box);
      }
      ring = undefined;
    }
  }
  collector.fail(`the file ends before its last END, so it is cut short. ${EXPORT_AGAIN}`);
}

function readerOf(text: string): typeof readGpx | undefined {
  const start = text.trimStart()[0];
  if (text.includes("\0")) return undefined;
  if (start === "<") return readGpx;
  if (start === "{" || start === "[") return readGeoJson;
  return /^[ \t]*END[ \t]*$/im.test(text) ? readPoly : undefined;
}

/** The content tells the format. `name` is the file's, for messages. There is at least one line or polygon. */
export function parseShapes(text: string, name: string): Shapes {
  const collector: Collector = new Collector(name, text);
  if (!/\S/.test(text)) collector.fail(`the file is empty. ${EXPORT_AGAIN}`);
  const read = readerOf(text);
  if (!read)
    collector.fail("this is not GPX, GeoJSON or .poly in UTF-8. Unpack it, or export it as one of those");
  read(text, collector);
  collector.place = () => "";
  const { shapes, waypoints } = collector;
  if (shapes.lines.length + shapes.polygons.length > 0) return shapes;
  collector.fail(
    waypoints > 0
      ? "it has only waypoints, and no track, route or polygon. Export the track or the route itself"
      : "it has no track, route or polygon. Check that it is the right file",
  );
}
