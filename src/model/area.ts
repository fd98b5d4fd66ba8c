// A part of the earth that a user has asked for.
import Flatbush from "flatbush";
import { boxOf, type Path, uniteExtents, unwrapped } from "./extents.js";
import { type Box, boxesMeet } from "./grid.js";
import { closedOverPole, movedNear, type Polygon } from "./label-points.js";
import { DEFAULT_WITHIN, Route } from "./route.js";
import type { Point } from "./subject.js";

/** An area as plain data, to store or to send to a thread. It is the union of its parts. */
export interface AreaShape {
  /** West is greater than east across the antimeridian. */
  box?: Box;
  /** An edge is straight in degrees, and goes the short way round. */
  polygons?: Polygon[];
  lines?: Path[];
  /** Metres from the lines. */
  within?: number;
}

interface Part {
  contains(point: Point): boolean;
  touches(box: Box): boolean;
}

/** Unwrapped rings lie up to a turn beside the map. */
const TURNS = [0, 360, -360];
/** Bounds are found to a ten-millionth of a degree. */
const BISECTIONS = 32;

/** Closed, and with longitudes that run on past 180. */
function flatRing(ring: Path): Path {
  const closed = [...ring, ring[0], ring[1]];
  const flat = unwrapped(closed);
  const goesRound = Math.abs(flat[flat.length - 2] - flat[0]) > 180;
  const isCut = closed.some((degrees, at) => at % 2 === 0 && Math.abs(degrees - closed[at + 2]) === 360);
  // A ring that was cut to fit the map has an edge from one side of it to the other.
  return goesRound && isCut ? closed : closedOverPole(flat);
}

function polygonsPart(polygons: Polygon[]): Part {
  const rings = polygons.flatMap((polygon, owner) => {
    const [outer, ...holes] = polygon.map(flatRing);
    const [west, , east] = boxOf([outer]);
    const moved = holes.map((hole) => movedNear(hole, (west + east) / 2));
    return [outer, ...moved].map((path, at) => ({ path, owner, isHole: at > 0 }));
  });
  const count = rings.reduce((edges, { path }) => edges + path.length / 2 - 1, 0);
  const index = new Flatbush(count);
  const ringOf = new Uint32Array(count);
  const startOf = new Uint32Array(count);
  for (const [ring, { path }] of rings.entries()) {
    for (let at = 0; at < path.length - 2; at += 2) {
      const edge = index.add(...boxOf([path.slice(at, at + 4)]));
      ringOf[edge] = ring;
      startOf[edge] = at;
    }
  }
  index.finish();

  /** Positive to the left of an edge, and 0 on its line. */
  function side(edge: number, x: number, y: number): number {
    const { path } = rings[ringOf[edge]];
    const at = startOf[edge];
    return (path[at + 2] - path[at]) * (y - path[at + 1]) - (path[at + 3] - path[at + 1]) * (x - path[at]);
  }

  /** A ring is around a point if a ray to the east crosses it an odd number of times. */
  function isInside(x: number, y: number): boolean {
    const around = new Set<(typeof rings)[number]>();
    for (const edge of index.search(x, y, index.maxX, y)) {
      const ring = rings[ringOf[edge]];
      const rises = ring.path[startOf[edge] + 3] > y;
      if (rises === ring.path[startOf[edge] + 1] > y || rises !== side(edge, x, y) > 0) continue;
      if (!around.delete(ring)) around.add(ring);
    }
    const found = [...around];
    return found.some(({ owner }) => !found.some((ring) => ring.isHole && ring.owner === owner));
  }

  function meets(west: number, south: number, east: number, north: number): boolean {
    if (east < index.minX || west > index.maxX || north < index.minY || south > index.maxY) return false;
    const crosses = (edge: number): boolean => {
      const sides = [west, east].flatMap((x) => [side(edge, x, south), side(edge, x, north)]);
      return Math.min(...sides) <= 0 && Math.max(...sides) >= 0;
    };
    return index.collides(west, south, east, north, crosses) || isInside(west, south);
  }

  const touches = ([west, south, east, north]: Box): boolean =>
    TURNS.some((turn) => meets(west + turn, south, east + turn + (west > east ? 360 : 0), north));
  return { touches, contains: ([lon, lat]) => touches([lon, lat, lon, lat]) };
}

function linesPart(lines: Path[], within: number): Part {
  const route = new Route(lines);
  return {
    contains: (point) => route.nearest(point, within) !== undefined,
    touches: (box) => route.comesNear(box, within),
  };
}

function boxPart(own: Box): Part {
  return {
    contains: ([lon, lat]) => boxesMeet(own, [lon, lat, lon, lat]),
    touches: (box) => boxesMeet(own, box),
  };
}

/** Its edge belongs to it. Making one builds an index, so keep it for many questions. */
export class Area {
  private readonly parts: Part[] = [];

  constructor({ box, polygons, lines, within = DEFAULT_WITHIN }: AreaShape) {
    if (box) this.parts.push(boxPart(box));
    if (polygons?.length) this.parts.push(polygonsPart(polygons));
    if (lines?.length) this.parts.push(linesPart(lines, within));
  }

  contains(point: Point): boolean {
    return this.parts.some((part) => part.contains(point));
  }

  /** Near lines it may also say yes to a box that is a metre too far away. */
  touches(box: Box): boolean {
    return this.parts.some((part) => part.touches(box));
  }

  /** One box around it, which may cross the antimeridian. */
  bounds(): Box {
    return this.cover(360).reduce(uniteExtents);
  }

  /**
   * Boxes that cover it and overlap only at their edges. Each touches it, is at most so many degrees wide and
   * high, and does not cross the antimeridian.
   */
  cover(degrees: number): Box[] {
    const split = (box: Box): Box[] => {
      if (!this.touches(box)) return [];
      const axis = box[2] - box[0] > box[3] - box[1] ? 0 : 1;
      const cells = Math.ceil((box[axis + 2] - box[axis]) / degrees - 1e-9);
      if (cells <= 1) return [box];
      const cut = box[axis] + ((box[axis + 2] - box[axis]) * (cells >> 1)) / cells;
      return [...split(box.with(axis + 2, cut) as Box), ...split(box.with(axis, cut) as Box)];
    };
    const halves: Box[] = [
      [-180, -90, 0, 90],
      [0, -90, 180, 90],
    ];
    const [west, east] = halves.map((half) => (this.touches(half) ? this.shrunk(half) : undefined));
    if (west?.[2] === 0 && east?.[0] === 0) return split(boxOf([west, east]));
    return [west, east].flatMap((box) => (box ? split(box) : []));
  }

  /** Moves each side of a box inward until it meets the area. */
  private shrunk(box: Box): Box {
    return box.map((start, side) => {
      const opposite = (side + 2) % 4;
      let [clear, touching] = [start, box[opposite]];
      for (let step = 0; step < BISECTIONS; step++) {
        const middle = (clear + touching) / 2;
        if (this.touches(box.with(opposite, middle) as Box)) touching = middle;
        else clear = middle;
      }
      return clear;
    }) as Box;
  }
}

/** What was meant, if the user gave latitude before longitude. Undefined if that cannot be. */
export function swapped({ box, polygons, lines, within }: AreaShape): AreaShape | undefined {
  const paths = [box ?? [], ...(polygons?.flat() ?? []), ...(lines ?? [])];
  if (paths.some((path) => path.some((degrees) => Math.abs(degrees) > 90))) return undefined;
  const swap = (path: Path): Path => path.map((_, at) => path[at ^ 1]);
  return {
    box: box && (swap(box) as Box),
    polygons: polygons?.map((rings) => rings.map(swap)),
    lines: lines?.map(swap),
    within,
  };
}
