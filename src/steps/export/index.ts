import { existsSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { lastObjectId } from "../../catalog/browsing.js";
import { listedLanguages } from "../../catalog/languages.js";
import { failuresOf, stateOf } from "../../catalog/place-subjects.js";
import { jobSources } from "../../catalog/sources.js";
import { fingerprintOf } from "../../inputs/file-identity.js";
import { TEXT_RULES } from "../../model/text/texts.js";
import { whyNone } from "../../places/choice.js";
import { FORMAT_VERSION, type OpenWriter } from "../../places/formats/format.js";
import { aboutJobs, datesApart, defaultLanguages, gapsOf, identitiesIn } from "../../places/job-about.js";
import { loadSharp } from "../../places/slim.js";
import { explained, TryLaterError } from "../../system/errors.js";
import { replaceFile } from "../../system/files.js";
import { checkedOutputFile } from "../../system/output-file.js";
import { shellWord } from "../../system/shell.js";
import { VERSION } from "../../system/version.js";
import { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { type Basis, recordBasis, requireStep, whyStale } from "../../work/job.js";
import { holderOf } from "../../work/lock.js";
import { type Note, note } from "../../work/notes.js";
import { listPins } from "../../work/pin-store.js";
import {
  type Estimate,
  finished,
  type JobView,
  type Plan,
  type Sizes,
  type Step,
  standingResult,
} from "../../work/step.js";
import { FEEDING_STEPS } from "../../work/steps.js";
import { isHalfBuilt } from "../../work/updates.js";
import { downloadedQRank, downloadQRank, LATEST } from "./latest-qrank.js";
import { refuseLoss, refuseUnfinished, rememberCounts } from "./loss-guard.js";
import { refuseOverwriting } from "./overwrite-guard.js";
import { type Options, type Request, requestOf } from "./request.js";
import { warnOfUnselected } from "./unselected.js";
import type { Tally } from "./write.js";

export interface ExportResult extends Tally {
  step: "export";
  out: string;
  languages: string[];
  bytes: number;
  /** The failure rows of the jobs. Each may stand for a place, a text or a photo that the file lacks. */
  failures: number;
}

const PLACES_PER_THREAD_SECOND = 2000;

/** One for each file, so that a job can keep several formats current. */
function writtenNote(out: string): Note<{ fingerprint: string; result: ExportResult }> {
  return note("export", `file ${resolve(out)}`);
}

function isIntact(catalog: Catalog, out: string): boolean {
  return existsSync(out) && writtenNote(out).get(catalog)?.fingerprint === fingerprintOf(out);
}

/** It is read as it is now, whatever a step does there later. */
function openFurther(work: string): Catalog {
  try {
    const catalog = Catalog.openForReading(work);
    catalog.begin();
    return catalog;
  } catch (error) {
    throw explained(error, work);
  }
}

/** A job in the middle of an update has only a part of its texts and photos. */
function requireAtRest(work: string): void {
  const { step = "" } = holderOf(work) ?? {};
  if (!FEEDING_STEPS.includes(step)) return;
  throw new TryLaterError("locked", `wiki ${step} is running in ${work}. Try again when it has finished.`);
}

function requireWhole(catalog: Catalog, { maxLoss }: Pick<Request, "maxLoss">): void {
  if (maxLoss === 100 || !isHalfBuilt(catalog)) return;
  const remedy = `Finish it first: wiki update --work ${shellWord(catalog.work)}`;
  throw new TryLaterError("locked", `${catalog.work} is in the middle of an update. ${remedy}`);
}

async function withCatalogs<T>(
  own: Catalog,
  request: Request,
  use: (all: Catalog[]) => T | Promise<T>,
): Promise<T> {
  const further: Catalog[] = [];
  try {
    for (const work of request.furtherWorks) further.push(openFurther(work));
    for (const catalog of further) requireWhole(catalog, request);
    for (const catalog of further) requireStep({ catalog }, "import");
    return await use([own, ...further]);
  } finally {
    for (const catalog of further) catalog.close();
  }
}

function inputsOf(catalog: Catalog): string[] {
  return FEEDING_STEPS.flatMap((step) => listPins(catalog, step)).map(({ path }) => path);
}

/** All that a file's bytes depend on. */
function basisOf(catalogs: Catalog[], { out, parts, slimming, languages, choiceKey, qrank }: Request): Basis {
  const jobs = catalogs.map((catalog) => [stateOf(catalog), listedLanguages(catalog), jobSources(catalog)]);
  const flags = [parts, slimming, languages, choiceKey, qrank && fingerprintOf(qrank)];
  const path = resolve(out);
  return {
    [`rules of ${path}`]: [
      [VERSION, FORMAT_VERSION, TEXT_RULES],
      `Another version of wiki has written ${out}.`,
    ],
    [`flags of ${path}`]: [flags, `The options have changed since ${out} was written.`],
    [`jobs of ${path}`]: [jobs, `The job has changed since ${out} was written.`],
  };
}

function estimateExport(
  sizes: Sizes,
  [own, ...further]: number[],
  { format, parts }: Request,
  threads: number,
): Estimate {
  const { selected, subjects, languages = 1, photoBytes = 0 } = sizes;
  const places = further.reduce((sum, count) => sum + count, selected ?? subjects ?? own);
  return {
    seconds: places / (PLACES_PER_THREAD_SECOND * Math.min(4, threads)),
    disk_bytes: places * format.bytesPerPlace * Math.max(1, languages) + (parts.photo ? photoBytes : 0),
  };
}

/** Fails if an optional package is absent. */
function loadWriter({ format, slimming }: Request): Promise<OpenWriter> {
  if (slimming?.photoWidth) loadSharp();
  return format.load();
}

async function writeFile(context: StepContext, catalogs: Catalog[], request: Request): Promise<ExportResult> {
  const { out, parts, slimming, choice, qrank } = request;
  for (const work of request.furtherWorks) requireAtRest(work);
  refuseUnfinished(catalogs, request);
  const basis = basisOf(catalogs, request);
  for (const catalog of catalogs)
    for (const gap of gapsOf(catalog, request.languages)) context.report.warn(gap);
  for (const warning of datesApart(catalogs)) context.report.warn(warning);
  for (const catalog of catalogs) await warnOfUnselected({ ...context, catalog }, request);
  const languages = request.languages ?? defaultLanguages(catalogs);
  const identities = identitiesIn(catalogs);
  const works = catalogs.map(({ work }) => work);
  const { writePlaces } = await import("./write.js");
  const openWriter = await loadWriter(request);
  const { retaggedObjects } = await import("../../places/retagged.js");
  const retagged = await retaggedObjects(catalogs, () => context.yield());
  const states = catalogs.map(stateOf);
  const { tally, given, passed, inode } = await replaceFile(out, async (partial) => {
    const writer = openWriter(partial, aboutJobs(catalogs, languages));
    const assignment = {
      works,
      states,
      retagged,
      identities,
      languages,
      parts,
      slimming,
      choice,
      qrank,
      out,
    };
    const written = await writePlaces(context, assignment, writer).finally(() => writer.close());
    for (const catalog of catalogs) catalog.requireUndisturbed();
    refuseLoss(catalogs, request, written.given, languages.length, written.tally.outside);
    // The plan has looked, but that may be hours ago.
    if (!isIntact(context.catalog, out)) await refuseOverwriting(request);
    // SQLite would apply the earlier file's log, which QGIS leaves, to the new one.
    for (const suffix of request.format.sideFiles ?? []) rmSync(out + suffix, { force: true });
    return { ...written, inode: statSync(partial).ino };
  });
  rememberCounts(catalogs, request, given);
  if (tally.places === 0 && passed.places > 0)
    context.report.warn(`${whyNone(passed, choice)} The file is therefore empty.`);
  const { size: bytes, ino } = statSync(out);
  const failures = failuresOf(catalogs, FEEDING_STEPS).all;
  const result: ExportResult = { step: "export", out, ...tally, failures, languages, bytes };
  // Another job's export may have ended just after this one.
  if (ino !== inode) return result;
  context.catalog.transaction(() => {
    recordBasis(context, basis);
    writtenNote(out).set(context.catalog, { fingerprint: fingerprintOf(out), result });
  });
  return result;
}

export const exportStep: Step<Options, ExportResult> = { name: "export", plan };

async function plan(job: JobView, options: Options): Promise<Plan<ExportResult>> {
  if (options.flag === undefined) requireWhole(job.catalog, options);
  requireStep(job, "import");
  const qrank = options.qrank === LATEST ? downloadedQRank(job.catalog) : options.qrank;
  const mustDownload = options.qrank !== undefined && qrank === undefined;
  const request = await requestOf(job, { ...options, qrank });
  const { out } = request;
  const { basis, counts } = await withCatalogs(job.catalog, request, (catalogs) => {
    for (const catalog of catalogs)
      checkedOutputFile(options.flag ?? "--out", out, catalog.work, inputsOf(catalog));
    return { basis: basisOf(catalogs, request), counts: catalogs.map(lastObjectId) };
  });
  const written = writtenNote(out).get(job.catalog);
  const isOurs = isIntact(job.catalog, out);
  const lost = `${out} ${written ? "is gone or was changed" : "has not been written yet"}.`;
  const reason = isOurs ? whyStale(job, basis) : lost;
  if (written && !reason && !mustDownload && standingResult(job)) return finished({ ...written.result, out });
  return {
    state: "to_do",
    reason: isOurs && mustDownload ? undefined : reason,
    async check() {
      await loadWriter(request);
      if (!isOurs) await refuseOverwriting(request);
    },
    estimate: (sizes) => estimateExport(sizes, counts, request, job.threads),
    async run(context) {
      const ranked = mustDownload ? { ...request, qrank: await downloadQRank(context, options) } : request;
      return withCatalogs(context.catalog, ranked, (all) => writeFile(context, all, ranked));
    },
  };
}
