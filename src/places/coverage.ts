// Where a job's extracts reach. A file states at most a box, which also holds much of the neighbours. So in a
// job with many objects, a point must also have one of them near it.
import { boundsOfObjects, cellsWithObjects } from "../catalog/place-subjects.js";
import { type Box, boxesMeet } from "../model/grid.js";
import type { Point } from "../model/subject.js";
import type { Catalog } from "../work/catalog.js";
import type { OsmObject } from "./position.js";

/** With fewer, a gap between the objects says nothing. */
const FEWEST_OBJECTS = 400;
/** On average. Thinly mapped land then still has one. */
const OBJECTS_PER_CELL = 100;
const CELL_DEGREES = { least: 0.05, most: 2 };

interface Survey {
  bounds?: Box;
  hasObjectNear(point: Point): boolean;
}

function surveyOf(catalog: Catalog): Survey {
  const { count, bounds } = boundsOfObjects(catalog);
  if (!bounds || count < FEWEST_OBJECTS) return { bounds, hasObjectNear: () => true };
  const area = (bounds[2] - bounds[0]) * (bounds[3] - bounds[1]);
  const size = Math.min(
    CELL_DEGREES.most,
    Math.max(CELL_DEGREES.least, Math.sqrt((area * OBJECTS_PER_CELL) / count)),
  );
  const cells = new Set(cellsWithObjects(catalog, size));
  const around = (degrees: number): number[] => [-0.5, 0.5].map((step) => Math.floor(degrees / size + step));
  return {
    bounds,
    hasObjectNear: ([lon, lat]) =>
      around(lon + 180).some((x) => around(lat + 90).some((y) => cells.has(`${x} ${y}`))),
  };
}

export class Coverage {
  /** They cost a scan, which a reader of one place is mostly spared. */
  private surveys?: Survey[];

  constructor(private readonly catalogs: Catalog[]) {}

  /** `fragment` is the cut area whose point it is. */
  readonly holds = (point: Point, { area, bounds: held }: OsmObject): boolean => {
    const isIn = (box?: Box): boolean => box !== undefined && boxesMeet(box, [...point, ...point]);
    const stated = area?.extract?.some(isIn);
    // The extract has the centre node itself, so only its own word can speak against that.
    if (point === area?.centre) return stated ?? true;
    // Among several jobs, the fragment may be that of another one.
    if (stated === false && this.catalogs.length === 1) return false;
    this.surveys ??= this.catalogs.map(surveyOf);
    return this.surveys.some(
      ({ bounds, hasObjectNear }) =>
        (stated || isIn(bounds) || (stated === undefined && isIn(held))) && hasObjectNear(point),
    );
  };
}
