import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Box, boxesMeet } from "../../model/grid.js";
import type { Subject } from "../../model/subject.js";
import type { OsmiumContext } from "../../sources/osm/osmium.js";
import { writeAtomically } from "../../system/files.js";
import { type FoundSubject, finished } from "./found-subject.js";
import { merged } from "./merge.js";
import { type Extract, readExtract } from "./read-extract.js";

export interface SubjectsRequest {
  extracts: Extract[];
  out: string;
  bbox?: Box;
  /** For temporary files. It is made here, and removed. */
  folder: string;
}

export interface SubjectCounts {
  subjects: number;
  without_box: number;
}

/** Writes a line for each subject of the extracts. An older file stays until the new one is whole. */
export async function writeSubjects(
  context: OsmiumContext,
  { extracts, out, bbox, folder }: SubjectsRequest,
): Promise<SubjectCounts> {
  const counts = { subjects: 0, without_box: 0 };
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  try {
    const readers = extracts.map((extract) => readExtract(context, extract, join(folder, "extract")));
    const found =
      readers.length === 1 ? readers[0] : merged(readers, join(folder, "merged.sqlite"), context.signal);
    await writeAtomically(out, subjectLines(found, counts, bbox));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return counts;
}

async function* subjectLines(
  found: AsyncIterable<FoundSubject[]>,
  counts: SubjectCounts,
  bbox?: Box,
): AsyncGenerator<string> {
  for await (const batch of found) {
    const subjects = batch.map(finished).filter((subject) => !bbox || meets(subject, bbox));
    counts.subjects += subjects.length;
    counts.without_box += subjects.filter((subject) => !subject.box).length;
    yield subjects.map((subject) => `${JSON.stringify(subject)}\n`).join("");
  }
}

function meets({ box, extent }: Subject, bbox: Box): boolean {
  const bounds = extent ?? box;
  return bounds !== undefined && boxesMeet(bounds, bbox);
}
