// Which files in an output folder are this job's tables.
import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { InputError } from "../../system/errors.js";
import type { Catalog } from "../../work/catalog.js";
import type { Job } from "../../work/job.js";
import { note } from "../../work/notes.js";

/** It outlasts a restart, as the files do. */
const OWN_FILES = note<string[]>("output", "own tables");

function ownFiles(catalog: Catalog): string[] {
  // `main` has the notes of written files that the plan of a restart does not see.
  const sql = "SELECT substr(name, 7) FROM main.notes WHERE step = 'tables' AND name LIKE 'wrote %'";
  return [...(OWN_FILES.get(catalog) ?? []), ...catalog.values<string>(sql)];
}

/** Comes before these files are written, and before a restart drops the notes of the written ones. */
export function noteOwnTables(catalog: Catalog, paths: string[] = []): void {
  OWN_FILES.set(catalog, [...new Set([...ownFiles(catalog), ...paths])]);
}

/** What lies in the work directory is the job's, wherever that has been moved. */
export function refuseForeignTables({ catalog, work }: Job, paths: string[]): void {
  const own = ownFiles(catalog);
  const isOwn = (path: string): boolean => path.startsWith(resolve(work) + sep) || own.includes(path);
  const foreign = paths.find((path) => existsSync(path) && !isOwn(path));
  if (foreign === undefined) return;
  throw new InputError(
    `${foreign} was not written by this job. Give another --out, or add --overwrite to replace it.`,
  );
}
