// Finds a boundary in a job's extracts, by its name or its id.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { wholeLines } from "../../dumps/records.js";
import type { InputFile } from "../../inputs/inputs-file.js";
import type { Polygon } from "../../model/label-points.js";
import { foldForSearch } from "../../model/search-folding.js";
import { isOneSlipApart } from "../../model/slips.js";
import { InputError } from "../../system/errors.js";
import { ProgramError } from "../../system/programs.js";
import type { Job } from "../../work/job.js";
import { oplObject, shapeOf, tagsOf } from "./osm-text.js";
import { checkExtract, Osmium } from "./osmium.js";

const OSM_ID = /^[rw]\d+$/i;
const OTHER_NAME = /^(?:name:[a-z-]+|(?:official|short|alt|int)_name)$/i;
const BOUNDARIES = ["r/boundary", "r/place", "wr/boundary=national_park,protected_area", "w/place=island"];
const MOST_LISTED = 20;

interface Boundary {
  osm: string;
  tags: Record<string, string>;
}

/** Runs osmium on one extract, which goes where the arguments have no other input. */
type Reader = { osmium: Osmium; input: string[] };

export async function findBoundary(job: Job, extracts: InputFile[], typed: string): Promise<Polygon[]> {
  const folder = mkdtempSync(join(tmpdir(), "wiki-boundary-"));
  try {
    const readers: Reader[] = [];
    for (const file of extracts) {
      const input = ["-F", await checkExtract(file, job.signal), file.path];
      readers.push({ osmium: new Osmium({ ...job, checkDisk() {} }, file.path, folder), input });
    }
    job.report.stage("finding the boundary", { unit: "objects" });
    const where = extracts.map(({ path }) => path).join(", ");
    const osm = OSM_ID.test(typed) ? typed.toLowerCase() : await idOfName(readers, typed, where);
    for (const reader of readers) {
      const polygons = await outlineOf(reader, osm);
      if (polygons) return polygons;
    }
    throw new InputError(
      `--area ${typed}: ${where} has no complete outline of ${osm}. ` +
        "It is absent, cut by the extract's edge, or " +
        "not a closed area. Use a larger extract, or give the area as a file.",
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function* linesOf(osmium: Osmium, args: string[]): AsyncGenerator<string> {
  for await (const run of wholeLines(osmium.run(args))) yield* run.toString().split("\n").slice(0, -1);
}

/** A boundary's own name counts before those in other languages. */
async function idOfName(readers: Reader[], typed: string, where: string): Promise<string> {
  const wanted = foldForSearch(typed);
  const [byName, byOtherName, similar] = [0, 1, 2].map(() => new Map<string, Boundary>());
  for (const { osmium, input } of readers) {
    const args = ["tags-filter", "-R", "-f", "opl,add_metadata=version", ...input, ...BOUNDARIES];
    for await (const line of linesOf(osmium, args)) {
      const object = oplObject(line);
      const boundary = { osm: object.osm, tags: tagsOf(object) };
      const own = foldForSearch(boundary.tags.name ?? "");
      const isOtherName = ([key, name]: [string, string]): boolean =>
        OTHER_NAME.test(key) && foldForSearch(name) === wanted;
      if (own === wanted) byName.set(object.osm, boundary);
      else if (Object.entries(boundary.tags).some(isOtherName)) byOtherName.set(object.osm, boundary);
      else if (own.includes(wanted) || isOneSlipApart(own, wanted)) similar.set(object.osm, boundary);
    }
  }
  const found = byName.size > 0 ? byName : byOtherName;
  if (found.size === 1) return [...found.keys()][0];
  if (found.size > 1)
    throw new InputError(
      `--area: several boundaries are called "${typed}". Give the id of one of them:${listed(found)}`,
    );
  throw new InputError(
    `--area: ${where} has no boundary called "${typed}". Give a boundary's name or id, west,south,east,north, ` +
      `or a file such as ./tour.gpx.${similar.size > 0 ? ` These are similar:${listed(similar)}` : ""}`,
  );
}

function listed(boundaries: Map<string, Boundary>): string {
  const lines = [...boundaries.values()].slice(0, MOST_LISTED).map(({ osm, tags }) => {
    const sort = [
      tags.boundary ?? tags.place,
      tags.admin_level && `level ${tags.admin_level}`,
      tags.wikidata,
    ];
    return `\n  ${osm}  ${tags.name ?? ""} (${sort.filter(Boolean).join(", ")})`;
  });
  return (
    lines.join("") + (boundaries.size > MOST_LISTED ? `\n  and ${boundaries.size - MOST_LISTED} more` : "")
  );
}

async function outlineOf({ osmium, input }: Reader, osm: string): Promise<Polygon[] | undefined> {
  try {
    for await (const _ of osmium.run(["getid", "-r", "-O", "-o", "boundary.pbf", ...input, osm]));
  } catch (error) {
    // It ends with 1, and says nothing, if it lacks the object or a member, such as a subarea.
    const { cause } = error as Error;
    if (!(cause instanceof ProgramError) || cause.complaint.trim() !== "") throw error;
  }
  const args = ["export", "--geometry-types", "polygon", "-a", "type,id", "-f", "text", "boundary.pbf"];
  for await (const line of linesOf(osmium, args)) {
    const shape = shapeOf(line);
    if (shape?.osm === osm) return shape.polygons;
  }
  return undefined;
}
