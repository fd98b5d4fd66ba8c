import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { FILE_WITHOUT_AREAS, HAS_OBJECTS, SUBJECTS_BBOX } from "../../catalog/imported-subjects.js";
import { fingerprintOf, requireFile } from "../../inputs/file-identity.js";
import { type InputFile, readInputs, requiredInput, subjectsPath } from "../../inputs/inputs-file.js";
import type { Pin } from "../../inputs/pins.js";
import { estimateSubjects } from "../../sources/estimates.js";
import { checkExtract } from "../../sources/osm/osmium.js";
import { isRunning } from "../../system/files.js";
import { checkedOutputFile, refuseOtherContent } from "../../system/output-file.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { requireReserve } from "../../work/disk.js";
import { type Basis, type Job, recordBasis, whyStale } from "../../work/job.js";
import { note } from "../../work/notes.js";
import { describeFile, dropPin, isSameFile, listPins } from "../../work/pin-store.js";
import { InputComparison } from "../../work/pinned-inputs.js";
import { finished, type JobView, type Plan, type Step, standingResult } from "../../work/step.js";
import type { RunOptions, SubjectsOptions } from "../options.js";
import { writeSubjects } from "./extract.js";
import { noteHeaders } from "./header.js";

export interface SubjectsResult {
  step: "subjects";
  out: string;
  subjects: number;
  /** Objects for which osmium has no geometry, such as routes. They go to the common shard. */
  without_box: number;
}

/** The file that this job writes, relative to it. It outlives a restart: any other file is someone's own. */
const OWN_FILE = note<string>("job", "subjects file");
const WRITTEN = note<{ file: Pin }>("subjects", "written");
const CHANGED = "The extract, --bbox or the file has changed.";
/** A dry run holds no lock, so each preview has a folder of its own, named for its process. */
const PREVIEW_FOLDER = /^osmium\.tmp\.(\d+)\./;

/** Lists the OSM objects that have a `wikidata` or `wikipedia` tag. */
export const subjectsStep: Step<SubjectsOptions, SubjectsResult> = { name: "subjects", plan };

async function plan(job: JobView, options: SubjectsOptions): Promise<Plan<SubjectsResult>> {
  const extracts = extractsOf(options, (text) => job.report.warn(text));
  for (const file of extracts) requireFile(file);
  const paths = extracts.map(({ path }) => path);
  const path = subjectsPath(job.work, options.out);
  const out = checkedOutputFile("--out", path, job.work, paths);
  refuseOtherContent("--out", out, job.work, /^\{\s*"osm":\s*"[nwr]-?\d+"/);

  const byRole = Object.fromEntries(extracts.map((file, at) => [at === 0 ? "osm" : `osm.${at + 1}`, file]));
  const inputs = await InputComparison.of(job, byRole);
  const written = WRITTEN.get(job.catalog)?.file;
  const hasSameBasis = inputs.isSameSet && !whyStale(job, basisOf(options));
  const isCurrent = written && hasSameBasis && (await isSameFile(job, out, written));
  const result = standingResult<SubjectsResult>(job);
  const lacksAreas = options.reindex && isCurrent && written.sha256 === FILE_WITHOUT_AREAS.get(job.catalog);
  if (result && isCurrent && !lacksAreas)
    return finished({ ...result, out }, (context) => inputs.pin(context));

  return {
    state: "to_do",
    reason: lacksAreas ? "The subjects lack their areas." : written && !isCurrent ? CHANGED : undefined,
    check: () => withFormats(job, extracts),
    estimate: () =>
      estimateSubjects(
        paths.reduce((sum, each) => sum + statSync(each).size, 0),
        job.threads,
      ),
    preview: {
      path: resolve(path),
      sha256: hasSameBasis ? written?.sha256 : undefined,
      read: (look) => preview(job, extracts, options, look),
    },
    run: (context) => writeAnew(context, extracts, inputs, options, out),
  };
}

function basisOf({ bbox }: SubjectsOptions): Basis {
  return { bbox: [bbox, CHANGED] };
}

function extractsOf(options: SubjectsOptions, warn: (text: string) => void): InputFile[] {
  if (options.osm === undefined) return requiredInput(readInputs(options, warn), "osm");
  return [options.osm].flat().map((path) => ({ path: resolve(path) }));
}

/** `run` leaves a file alone that is someone's own, and one of its own whose extract has been removed. */
export function whySkipped(
  catalog: Catalog,
  options: RunOptions,
  awaitsExtract: boolean,
): string | undefined {
  const { work, osm, bbox, subjects, restart } = options;
  const path = resolve(subjectsPath(work, subjects));
  const usedAsItIs = `${path} already exists, and is used unchanged`;
  const isOurs = OWN_FILE.get(catalog) === relative(work, path);
  const isAskedFor = osm !== undefined && subjects === undefined;
  if (!isOurs && existsSync(path)) return isAskedFor ? undefined : usedAsItIs;
  const isThere = existsSync(path) || (HAS_OBJECTS.get(catalog) && !restart);
  const cutBy = SUBJECTS_BBOX.get(catalog);
  const hasOtherBox = isOurs && cutBy !== undefined && String(cutBy) !== String(bbox ?? null);
  if (!isThere || hasOtherBox || (isAskedFor && !isOurs) || awaitsExtract) return undefined;

  const named = osm === undefined ? (readInputs(options, () => {}).osm ?? []) : extractsOf(options, () => {});
  const atHand = named.filter((file) => existsSync(file.path));
  if (named.length > 0 && atHand.length === named.length) return undefined;
  const read = listPins(catalog, "subjects").map(({ fingerprint }) => fingerprint);
  return atHand.every((file) => read.includes(fingerprintOf(file.path))) ? usedAsItIs : undefined;
}

async function withFormats({ signal }: Job, extracts: InputFile[]) {
  const checked = [];
  for (const file of extracts) checked.push({ path: file.path, format: await checkExtract(file, signal) });
  return checked;
}

async function writeAnew(
  context: StepContext,
  files: InputFile[],
  inputs: InputComparison,
  options: SubjectsOptions,
  out: string,
): Promise<SubjectsResult> {
  const { catalog, step, work, report } = context;
  const { bbox } = options;
  WRITTEN.clear(catalog);
  removeAbandonedPreviews(work);
  OWN_FILE.set(catalog, relative(work, subjectsPath(work, options.out)));
  for (const { role } of listPins(catalog, step)) dropPin(catalog, step, role);
  const pinned = Object.values(inputs.pin(context));
  const extracts = await withFormats(context, files);
  const counts = await writeSubjects(context, { extracts, out, bbox, folder: join(work, "osmium.tmp") });
  await noteHeaders(context, extracts);
  for (const input of pinned) {
    await input.digest();
    await input.requireUntouched();
  }
  recordBasis(context, basisOf(options));
  SUBJECTS_BBOX.set(catalog, bbox ?? null);
  const file = await describeFile(context, out);
  // The same bytes show that it has no area to lack.
  if (file.sha256 === FILE_WITHOUT_AREAS.get(catalog)) FILE_WITHOUT_AREAS.clear(catalog);
  WRITTEN.set(catalog, { file });
  if (counts.subjects === 0) {
    const where = files.map(({ path }) => path).join(", ") + (bbox ? " within --bbox" : "");
    report.warn(`No object in ${where} has a wikidata or wikipedia tag, so ${out} is empty.`);
  }
  return { step: "subjects", out, ...counts };
}

/**
 * Writes the subjects where no step reads them, and removes them again. Only that can tell whether another
 * extract gives the subjects that were imported, and a refusal must come before their file is replaced.
 */
async function preview<T>(
  job: Job,
  files: InputFile[],
  { bbox, reserve }: SubjectsOptions,
  look: (path: string) => Promise<T>,
): Promise<T> {
  const checkDisk = (): void => requireReserve(job.work, reserve);
  removeAbandonedPreviews(job.work);
  checkDisk();
  const extracts = await withFormats(job, files);
  const folder = mkdtempSync(join(job.work, `osmium.tmp.${process.pid}.`));
  try {
    const out = join(folder, "subjects.ndjson");
    await writeSubjects({ ...job, checkDisk }, { extracts, bbox, out, folder: join(folder, "osmium") });
    return await look(out);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function removeAbandonedPreviews(work: string): void {
  for (const name of readdirSync(work)) {
    const pid = PREVIEW_FOLDER.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) rmSync(join(work, name), { recursive: true, force: true });
  }
}
