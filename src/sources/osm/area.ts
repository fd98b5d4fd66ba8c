// From `--area` and `--within` to a shape.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { AREA, AREA_SHAPE, type GivenArea } from "../../catalog/selection.js";
import { readAreaFile } from "../../inputs/area-file.js";
import { fingerprintOf } from "../../inputs/file-identity.js";
import { type InputFile, type InputsOptions, readInputsIfAny } from "../../inputs/inputs-file.js";
import type { AreaShape } from "../../model/area.js";
import { type Box, isBoxOnEarth } from "../../model/grid.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import { isAreaFile, numbersIn } from "../../work/options.js";
import { listPins } from "../../work/pin-store.js";
import type { JobView } from "../../work/step.js";

export interface AreaOptions extends InputsOptions {
  area?: string | Box;
  within?: number;
  osm?: string | string[];
}

/** A call plans a step several times, and each search reads the extracts. */
let lastBoundary: { key: string; shape: AreaShape } | undefined;

/** A box or a file. Undefined without an area, and for a boundary, which takes the extract. */
export function readArea({ area, within }: AreaOptions): AreaShape | undefined {
  if (area === undefined && within !== undefined)
    throw new InputError("--within is a distance from a route. Give the route too, as in --area tour.gpx.");
  if (typeof area === "string" && isAreaFile(area)) {
    const shape = readAreaFile(area);
    return shape.lines ? { ...shape, within: within ?? shape.within } : shape;
  }
  const box = typeof area === "string" ? numbersIn(area) : area;
  if (!box || isBoxOnEarth(box)) return box && { box };
  throw new InputError(`--area ${area} is not a bounding box. Give west,south,east,north in degrees.`);
}

/** Where only osmium could tell, a glance gets an area that is not the job's, and has no shape. */
export async function resolveArea(job: JobView, options: AreaOptions): Promise<GivenArea | undefined> {
  const { area, within } = options;
  const read = readArea(options);
  if (area === undefined) return undefined;
  if (within !== undefined && !read?.lines)
    job.report.warn(`--within has no effect, since --area ${area} has no track, route or line.`);
  const boundary = read ? undefined : String(area).trim();
  const isKnown = boundary !== undefined && AREA.get(job.catalog)?.boundary === boundary;
  const shape =
    read ??
    (isKnown
      ? (AREA_SHAPE.get(job.catalog) as AreaShape)
      : await boundaryShape(job, options, boundary as string));
  return { name: `--area ${area}`, boundary, shape, digest: sha256(JSON.stringify(shape)) };
}

async function boundaryShape(job: JobView, options: AreaOptions, boundary: string): Promise<AreaShape> {
  // `run` plans a step again once its extract is there.
  if (job.isGlance || job.waitsFor.has("fetch")) return {};
  const extracts = extractsOf(job, options);
  const gone = extracts.find(({ path }) => !existsSync(path));
  if (gone || extracts.length === 0) {
    throw new InputError(
      `--area "${boundary}" is read as the name of a boundary, and looking it up needs the job's extract` +
        `${gone ? `, ${gone.path}. Put it back` : '. Name it under "osm" in inputs.json'}, ` +
        "or give west,south,east,north or a file such as ./tour.gpx.",
    );
  }
  const key = JSON.stringify([boundary, extracts.map(({ path }) => [path, fingerprintOf(path)])]);
  if (lastBoundary?.key !== key) {
    const { findBoundary } = await import("./boundaries.js");
    lastBoundary = { key, shape: { polygons: await findBoundary(job, extracts, boundary) } };
  }
  return lastBoundary.shape;
}

function extractsOf(job: JobView, options: AreaOptions): InputFile[] {
  if (options.osm !== undefined) return [options.osm].flat().map((path) => ({ path: resolve(path) }));
  const read = job.waitsFor.has("subjects") ? [] : listPins(job.catalog, "subjects");
  const isAtHand = read.length > 0 && read.every(({ path }) => existsSync(path));
  return (
    (isAtHand ? undefined : readInputsIfAny(options, () => {})?.osm) ?? read.map(({ path }) => ({ path }))
  );
}
