// Whether a subjects file is the one that import has read.

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { subjectsPath } from "../inputs/inputs-file.js";
import { identify } from "../inputs/pins.js";
import { readSubjects } from "../inputs/subjects-file.js";
import type { Box } from "../model/grid.js";
import type { Subject } from "../model/subject.js";
import { linkKey } from "../model/tags.js";
import { shellWord } from "../system/shell.js";
import type { Catalog } from "../work/catalog.js";
import type { Job } from "../work/job.js";
import { note, stageNote } from "../work/notes.js";
import { getPin, identifying } from "../work/pin-store.js";
import type { JobView } from "../work/step.js";
import { hasObjectDetails } from "./details.js";
import { jobArea } from "./selection.js";

const QUICKLY_MATCHED_BYTES = 2 ** 24;

/** Until import has read all subjects, the objects lack their indexes. */
export const HAS_OBJECTS = stageNote("import", "subjects");
/** Set while the objects get the details that the imported file lacked. */
export const IS_ENRICHING = stageNote("import", "enriching subjects");

/** The subjects file of import's last call, from the work directory, so that it holds in a copy of the job. */
export const IMPORTED_PATH = note<string>("import", "subjects file");
/** The box that has cut the subjects file that the job wrote. Like that file, it outlives a restart. */
export const SUBJECTS_BBOX = note<Box | null>("job", "subjects bbox");

/** The digest of a subjects file that the job wrote, if its relations lack their `area`. */
export const FILE_WITHOUT_AREAS = note<string>("job", "subjects without areas");

/** Whether that is the file that import has read. */
export function lacksAreas(catalog: Catalog): boolean {
  const sha256 = FILE_WITHOUT_AREAS.get(catalog);
  return sha256 !== undefined && sha256 === getPin(catalog, "import", "subjects")?.sha256;
}

/** `enriched` has the same objects, with the details that the imported file lacked. */
export type SubjectsLikeness = "same" | "enriched" | "changed";

export async function compareSubjects(job: Job, path: string): Promise<SubjectsLikeness> {
  const { catalog } = job;
  const pin = getPin(catalog, "import", "subjects");
  if (!pin || !HAS_OBJECTS.get(catalog) || !existsSync(path)) return "same";
  const { sha256 } = await identify(identifying(job), "subjects", { path }, pin);
  if (sha256 === pin.sha256) return "same";
  if (hasObjectDetails(catalog) && !lacksAreas(catalog) && !IS_ENRICHING.get(catalog)) return "changed";
  if (job.isGlance && statSync(path).size > QUICKLY_MATCHED_BYTES) return "enriched";
  return (await matchObjects(job, path)) ? "enriched" : "changed";
}

/** For the steps that ship what import has read. */
export async function warnOfChangedSubjects(job: JobView): Promise<void> {
  const path = resolve(job.work, IMPORTED_PATH.get(job.catalog) ?? subjectsPath("."));
  if (job.waitsFor.has("import") || (await compareSubjects({ ...job, isGlance: true }, path)) !== "changed")
    return;
  job.report.warn(
    `${path} has changed since it was imported, so this output is based on the earlier subjects. ` +
      `To import the new ones, run: wiki import --restart --work ${shellWord(job.work)}`,
  );
}

/**
 * Walks a file beside the catalog's objects, and says whether it has them all and no others. It may have
 * more only of the sorts that a file without details leaves out.
 */
export async function matchObjects(
  job: Job,
  path: string,
  onMatches?: (matches: [id: number, subject: Subject][]) => Promise<void>,
): Promise<boolean> {
  let id = 1;
  for await (const subjects of readSubjects(path, job.report, jobArea(job.catalog))) {
    job.signal.throwIfAborted();
    const matches: [number, Subject][] = [];
    for (const subject of subjects) {
      if (isObject(job.catalog, id, subject)) matches.push([id++, subject]);
      else if (!isNewSort(subject)) return false;
    }
    await onMatches?.(matches);
  }
  return job.catalog.value("SELECT 1 FROM objects WHERE id = ?", id) === undefined;
}

function isObject(catalog: Catalog, id: number, subject: Subject): boolean {
  const sql = `SELECT 1 FROM objects WHERE id = ?
    AND (osm, wikidata, wikipedia, peak, west, south, east, north) IS (?, ?, ?, ?, ?, ?, ?, ?)`;
  return catalog.value(sql, id, objectColumns(subject)) !== undefined;
}

/** An object's row, after its id. */
export function objectColumns({ osm, wikidata, wikipedia, peak, box }: Subject): unknown[] {
  return [
    osm,
    wikidata === undefined ? null : linkKey("wikidata", wikidata),
    wikipedia === undefined ? null : linkKey("wikipedia", wikipedia),
    Number(peak ?? false),
    ...(box ?? [null, null, null, null]),
  ];
}

/** It has only a key such as `wikipedia:de`, or --bbox has kept it for its extent. */
function isNewSort({ tags, extent }: Subject): boolean {
  const hasOnlyLanguageKey = tags !== undefined && !("wikidata" in tags) && !("wikipedia" in tags);
  return hasOnlyLanguageKey || extent !== undefined;
}
