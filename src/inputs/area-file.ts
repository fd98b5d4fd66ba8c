import { readFileSync, statSync } from "node:fs";
import { Area, type AreaShape, swapped } from "../model/area.js";
import type { Box } from "../model/grid.js";
import { DEFAULT_WITHIN } from "../model/route.js";
import { formatBytes } from "../model/units.js";
import { explained, InputError } from "../system/errors.js";
import { MAX_SHAPES_BYTES, parseShapes, type Shapes } from "./shapes.js";

function readShapes(path: string): Shapes {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new InputError(`${path} is not a file. Give a GPX, GeoJSON or .poly file.`);
    if (stats.size > MAX_SHAPES_BYTES) {
      throw new InputError(
        `${path} is larger than the limit of ${formatBytes(MAX_SHAPES_BYTES)}. Simplify it, or split it.`,
      );
    }
    return parseShapes(new TextDecoder().decode(readFileSync(path)), path);
  } catch (error) {
    throw explained(error, path);
  }
}

export function withLines(shapes: Shapes, name: string): Shapes {
  if (shapes.lines.length > 0) return shapes;
  throw new InputError(`${name} has only polygons. Give a track, a route or a line.`);
}

/** The tracks and routes of a GPX file, or the lines of a GeoJSON file. */
export function readRouteFile(path: string): Shapes {
  return withLines(readShapes(path), path);
}

/** A file's polygons, and all that is within so many metres of its lines. */
export function readAreaFile(path: string, within?: number): AreaShape {
  const { polygons, lines } = readShapes(path);
  if (lines.length > 0) return { polygons, lines, within: within ?? DEFAULT_WITHIN };
  if (within === undefined) return { polygons };
  throw new InputError(
    `${path} has only polygons, but --within is a distance from a route. Remove --within.`,
  );
}

/** Why an area can hold nothing of what lies in `bounds`. Undefined if it touches them. The names are for the text. */
export function whyMissed(
  shape: AreaShape,
  name: string,
  bounds: Box,
  boundsName: string,
): string | undefined {
  const area = new Area(shape);
  if (area.touches(bounds)) return undefined;
  const shown = (box: Box): string => box.map((degrees) => Number(degrees.toFixed(3))).join(",");
  const meant = swapped(shape);
  const remedy =
    meant && new Area(meant).touches(bounds)
      ? "Its longitudes and latitudes seem to be swapped. Swap them back: in GeoJSON and in a box, longitude comes first"
      : "Check that both cover the same region";
  return (
    `${name} lies in ${shown(area.bounds())} and does not overlap ${boundsName}, ` +
    `which lies in ${shown(bounds)}. ${remedy}.`
  );
}
