// Reads the two kinds of text that osmium writes for us: OPL, and the WKT of `osmium export -f text`.
import type { Path } from "../../model/extents.js";
import type { Polygon } from "../../model/label-points.js";

const [OPEN, COMMA, MINUS, POINT, ZERO, NINE, X] = Buffer.from("(,-.09x");

/** A line of OPL, such as `n1 v2 dV Tname=A%20%B,wikidata=Q1 x6.1 y49.6`, cut into its fields. */
export interface OplObject {
  osm: string;
  version: number;
  tags: string;
  /** A node's location, a way's nodes or a relation's members. */
  body: string;
}

export function oplObject(line: string): OplObject {
  const idEnd = line.indexOf(" ");
  const tagsAt = line.indexOf(" T", idEnd);
  const tagsEnd = line.indexOf(" ", tagsAt + 1);
  return {
    osm: line.slice(0, idEnd),
    version: Number.parseInt(line.slice(idEnd + " v".length, tagsAt), 10) || 0,
    tags: line.slice(tagsAt + " T".length, tagsEnd),
    body: line.slice(tagsEnd + 1),
  };
}

export function isUntaggedNode(line: string): boolean {
  return line[0] === "n" && line.includes(" T x");
}

/** The low 32 bits of the id that a text such as `n1` starts with. */
export function shortId(text: string): number {
  return Number.parseInt(text.slice(1, 21), 10) >>> 0;
}

function unescaped(text: string): string {
  if (!text.includes("%")) return text;
  return text.replace(/%([0-9a-f]+)%/gi, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)));
}

export function tagsOf({ tags }: OplObject): Record<string, string> {
  // Without a prototype, because anything can be a key.
  const result: Record<string, string> = Object.create(null);
  for (const tag of tags.split(",")) {
    const equals = tag.indexOf("=");
    result[unescaped(tag.slice(0, equals))] ??= unescaped(tag.slice(equals + 1));
  }
  return result;
}

export function membersOf({ body }: OplObject): { osm: string; role: string }[] {
  if (body === "M") return [];
  return body
    .slice(1)
    .split(",")
    .map((member) => {
      const [osm, role] = member.split("@");
      return { osm, role };
    });
}

/** Adds the number that starts at `start` to a path, and tells where it ends. */
function readDegrees(text: string, start: number, path: Path): number {
  const isNegative = text.charCodeAt(start) === MINUS;
  let at = isNegative ? start + 1 : start;
  let digits = 0;
  let scale = 1;
  let growth = 1;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === POINT) growth = 10;
    else if (code < ZERO || code > NINE) break;
    else {
      digits = digits * 10 + code - ZERO;
      scale *= growth;
    }
  }
  // OSM has seven decimals, so digits and scale are exact and the quotient is the nearest double.
  path.push((isNegative ? -digits : digits) / scale);
  return at;
}

function startsNumber(code: number): boolean {
  return code === MINUS || (code >= ZERO && code <= NINE);
}

/**
 * The stretches of a way whose nodes the extract holds, from `Nn1x6.1y49.6,n2xy,n3x6.2y49.7`. A node is one
 * stretch of no length.
 */
export function stretchesOf({ body }: OplObject): Path[] {
  const stretches: Path[] = [];
  let path: Path | undefined;
  for (let at = 0; at < body.length; at++) {
    if (body.charCodeAt(at) !== X) continue;
    if (!startsNumber(body.charCodeAt(at + 1))) {
      path = undefined;
      continue;
    }
    if (!path) {
      path = [];
      stretches.push(path);
    }
    at = readDegrees(body, at + 1, path);
    at = readDegrees(body, body.indexOf("y", at) + 1, path);
  }
  return stretches;
}

/** Whether the extract lacks a node of a way. */
export function lacksNodes({ body }: OplObject): boolean {
  return body.includes("xy");
}

export function isClosedWay({ body }: OplObject): boolean {
  const first = /^N(n-?\d+x)/.exec(body)?.[1];
  return first !== undefined && body.startsWith(first, body.lastIndexOf(",") + 1);
}

export interface Shape {
  osm: string;
  isArea: boolean;
  /** A line is one polygon of one path. */
  polygons: Polygon[];
}

/** From a line such as `MULTIPOLYGON(((6.1 49.6,6.2 49.7,…),(…)),((…))) @type=way,@id=7,name=A`. */
export function shapeOf(line: string): Shape | undefined {
  const end = line.indexOf(" @");
  const object = /^ @type=(\w)\w+,@id=(-?\d+)/.exec(line.slice(end, end + 48));
  if (!object) return undefined;
  const polygons: Polygon[] = [];
  let path: Path = [];
  for (let at = line.indexOf("("); at < end; at++) {
    if (startsNumber(line.charCodeAt(at))) at = readDegrees(line, at, path) - 1;
    else if (line.charCodeAt(at) === OPEN && startsNumber(line.charCodeAt(at + 1))) {
      const isHole = line.charCodeAt(at - 1) === COMMA;
      path = [];
      if (isHole) polygons[polygons.length - 1].push(path);
      else polygons.push([path]);
    }
  }
  if (polygons.length === 0) return undefined;
  return { osm: object[1] + object[2], isArea: !line.startsWith("LINESTRING"), polygons };
}
