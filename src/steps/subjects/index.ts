import { existsSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { HAS_OBJECTS } from "../../catalog/imported-subjects.js";
import { requireFile } from "../../inputs/file-identity.js";
import {
  type InputFile,
  type InputsOptions,
  readInputs,
  requiredInput,
  subjectsPath,
} from "../../inputs/inputs-file.js";
import type { Pin } from "../../inputs/pins.js";
import type { Box } from "../../model/grid.js";
import { EXTRACT_BYTES_A_CORE_SECOND, subjectsIn, TEMPORARY_SHARE_OF_EXTRACT } from "../../sources/rates.js";
import { checkedOutputFile, refuseOtherContent } from "../../system/output-file.js";
import type { StepContext } from "../../work/context.js";
import { earlierResult, type JobView } from "../../work/job.js";
import { describeFile, isSameFile } from "../../work/known-files.js";
import { note } from "../../work/notes.js";
import { BOX, FILE, PATHS, rememberedOptions, type StepOptions } from "../../work/options.js";
import { dropPin, listPins } from "../../work/pin-store.js";
import { InputComparison } from "../../work/pinned-inputs.js";
import type { Foresight, Plan, Skipped, Step } from "../../work/step.js";
import { type SubjectsRequest, writeSubjects } from "./extract.js";
import { noteHeaders } from "./header.js";
import { checkExtract, findOsmium } from "./osmium.js";
import { previewSubjects, removeAbandonedPreviews } from "./preview.js";

export interface SubjectsOptions extends StepOptions, InputsOptions {
  /** The OpenStreetMap extract, or several. Default: those in inputs.json, which is else not read. */
  osm?: string | string[];
  /** Default: subjects.ndjson in the work directory. */
  out?: string;
  /** Keep only the subjects whose bounds meet this box. */
  bbox?: Box;
}

export interface SubjectsResult {
  step: "subjects";
  out: string;
  subjects: number;
  /** Objects for which osmium has no geometry, such as routes. They go to the common shard. */
  without_box: number;
}

/** In `run`, `out` is the shards' folder, and `subjects` the file between the first two steps. */
type InRun = SubjectsOptions & { subjects?: string; region?: string };

/** The file that this job writes, relative to it. It outlives a restart: any other file is someone's own. */
const OWN_FILE = note<string>("job", "subjects file");
const WRITTEN = note<{ file: Pin; bbox?: Box }>("subjects", "written");
const OF_FIRST_RELEASE = {
  file: note<string>("subjects", "out"),
  flags: note<Pick<SubjectsOptions, "osm" | "bbox">>("subjects", "flags"),
};

/** Lists the OSM objects that have a `wikidata` or `wikipedia` tag. */
export const subjectsStep: Step<SubjectsOptions, SubjectsResult, InRun> = {
  name: "subjects",
  needs: [],
  options: { inputs: FILE, osm: PATHS, out: FILE, bbox: BOX },
  optionsInRun: { inputs: FILE, osm: PATHS, subjects: FILE, bbox: BOX },
  inRun,
  precheck: findOsmium,
  plan,
};

function inRun(job: JobView, options: InRun): SubjectsOptions | Skipped {
  const { catalog, work } = job;
  const path = resolve(subjectsPath(work, options.subjects));
  const isOurs = (OWN_FILE.get(catalog) ?? OF_FIRST_RELEASE.file.get(catalog)) === relative(work, path);
  const earlier =
    rememberedOptions<SubjectsOptions>(catalog, subjectsStep) ?? OF_FIRST_RELEASE.flags.get(catalog);
  // Leaving out the `osm` or `bbox` of the call that wrote the subjects does not ask for other subjects.
  const kept = isOurs && !options.restart ? earlier : undefined;
  const own = {
    ...options,
    osm: options.osm ?? kept?.osm,
    bbox: options.bbox ?? kept?.bbox,
    out: options.subjects,
  };
  // With a region, inputs.json and the extract may be yet to come.
  if (options.region !== undefined && (isOurs || !existsSync(path))) return own;
  const extracts = own.osm === undefined ? (readInputs(own, () => {}).osm ?? []) : extractsOf(job, own);
  const hasExtracts = extracts.length > 0 && extracts.every((file) => existsSync(file.path));
  const isImported = HAS_OBJECTS.get(catalog) && !options.restart;
  const isThere = existsSync(path) || (isImported && !hasExtracts);
  const isAskedFor = options.osm !== undefined && options.subjects === undefined;
  // The plan of a finished step can do without the extract's file, but not without its name.
  const canBePlanned = hasExtracts || (extracts.length > 0 && !options.restart && earlierResult(job));
  const isUsedAsItIs = isOurs ? !canBePlanned : !isAskedFor;
  return isThere && isUsedAsItIs
    ? { state: "skipped", reason: `${path} is there, and is used as it is` }
    : own;
}

function extractsOf(job: JobView, options: SubjectsOptions): InputFile[] {
  if (options.osm !== undefined) return [options.osm].flat().map((path) => ({ path: resolve(path) }));
  return requiredInput(
    readInputs(options, (text) => job.report.warn(text)),
    "osm",
  );
}

async function plan(job: JobView, options: SubjectsOptions): Promise<Plan<SubjectsResult>> {
  const { catalog, step, work } = job;
  const { bbox } = options;
  const extracts = extractsOf(job, options);
  // A call of this step alone asks for the extract to be read, so its absence is a mistake.
  if (!job.isRun) for (const file of extracts) requireFile(file);
  const path = subjectsPath(work, options.out);
  const out = checkedOutputFile(
    "--out",
    path,
    work,
    extracts.map((file) => file.path),
  );
  refuseOtherContent("--out", out, work, /^\{\s*"osm":\s*"[nwr]-?\d+"/);
  const files = Object.fromEntries(extracts.map((file, at) => [at === 0 ? "osm" : `osm.${at + 1}`, file]));
  const result = earlierResult<SubjectsResult>(job);
  const written = WRITTEN.get(catalog);
  const isGone = extracts.every((file) => !existsSync(file.path));
  const hadSameBox = String(OF_FIRST_RELEASE.flags.get(catalog)?.bbox) === String(bbox);
  if (result && isGone && !written && hadSameBox) return { state: "finished", result: { ...result, out } };

  const comparison = await InputComparison.of(job, files);
  const hasSameExtracts = comparison.isAllSame && listPins(catalog, step).length === extracts.length;
  const isSameOrder = hasSameExtracts && written !== undefined && String(written.bbox) === String(bbox);
  const isServed =
    (written && (await isSameFile(job, out, written.file))) || (isGone && HAS_OBJECTS.get(catalog));
  if (result && isSameOrder && isServed) {
    return {
      state: "finished",
      result: { ...result, out },
      tidy: async (context) => comparison.pin(context),
    };
  }

  const request = {
    extracts: await checkedExtracts(job, extracts),
    out,
    bbox,
    folder: join(work, "osmium.tmp"),
  };
  const bytes = bytesOf(extracts);
  const isOfFirstRelease = result !== undefined && !written;
  const reason = isOfFirstRelease
    ? "The subjects lack their tags and points."
    : "The extract, --bbox or the file has changed.";
  const subjectsFile: Foresight["subjectsFile"] = {
    path: resolve(path),
    sha256: isSameOrder ? (written.file.sha256 ?? undefined) : undefined,
    preview: (look) => previewSubjects(job, request, options.reserve, look),
  };
  const isLikelySame = isOfFirstRelease && job.isGlance;
  return {
    state: "to_do",
    reason: result && reason,
    isTentative: isOfFirstRelease,
    estimate: {
      seconds: bytes / Math.min(job.threads, 8) / EXTRACT_BYTES_A_CORE_SECOND,
      disk_bytes: bytes * TEMPORARY_SHARE_OF_EXTRACT,
    },
    foresight: {
      subjects: subjectsIn(bytes),
      subjectsFile: isLikelySame ? undefined : subjectsFile,
    },
    run: (context) => writeAnew(context, request, comparison, path),
  };
}

/** A glance starts no program. */
async function checkedExtracts(job: JobView, files: InputFile[]): Promise<SubjectsRequest["extracts"]> {
  const checked: SubjectsRequest["extracts"] = [];
  for (const file of job.isGlance ? [] : files) {
    checked.push({ path: file.path, format: await checkExtract(file, job.signal) });
  }
  return checked;
}

function bytesOf(files: InputFile[]): number {
  return files.reduce((sum, { path }) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
}

async function writeAnew(
  context: StepContext,
  request: SubjectsRequest,
  comparison: InputComparison<string>,
  path: string,
): Promise<SubjectsResult> {
  const { catalog, step, work } = context;
  const { out, bbox } = request;
  WRITTEN.clear(catalog);
  removeAbandonedPreviews(work);
  OWN_FILE.set(catalog, relative(work, path));
  for (const { role } of listPins(catalog, step)) dropPin(catalog, step, role);
  const pinned = Object.values(comparison.pin(context));
  const counts = await writeSubjects(context, request);
  await noteHeaders(context, request.extracts);
  for (const input of pinned) {
    await input.digest();
    await input.requireUntouched();
  }
  WRITTEN.set(catalog, { file: await describeFile(context, out), bbox });
  if (counts.subjects === 0) warnOfNone(context, request);
  return { step: "subjects", out, ...counts };
}

function warnOfNone({ report }: StepContext, { extracts, bbox, out }: SubjectsRequest): void {
  const where = extracts.map(({ path }) => path).join(", ") + (bbox ? " within --bbox" : "");
  report.warn(`No object in ${where} has a wikidata or wikipedia tag, so ${out} is empty.`);
}
