// An update builds its job anew. A copy of the catalog from before it serves as the job's own cache meanwhile.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../system/files.js";
import { CATALOG_FILE, Catalog } from "../work/catalog.js";
import { getStep } from "../work/steps.js";
import { jobSources } from "./sources.js";

const folderIn = (work: string): string => join(work, "previous");

/** Only a job that asks an API gets a copy, and such a job is small. A whole copy is not given up for half a job. */
export async function savePrevious(catalog: Catalog): Promise<void> {
  const folder = folderIn(catalog.work);
  if (!jobSources(catalog).some(({ api }) => api)) return;
  if (Catalog.existsIn(folder) && !getStep(catalog, "articles")?.done) return;
  await replaceFile(join(folder, CATALOG_FILE), async (partial) => catalog.run("VACUUM INTO ?", partial));
}

export function openPrevious(work: string): Catalog | undefined {
  return Catalog.existsIn(folderIn(work)) ? Catalog.openForReading(folderIn(work)) : undefined;
}

export function removePrevious(work: string): void {
  rmSync(folderIn(work), { recursive: true, force: true });
}
