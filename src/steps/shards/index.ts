import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { lastObjectId } from "../../catalog/browsing.js";
import { countSubjectsWithoutLink, listShards } from "../../catalog/contents.js";
import { changeCount } from "../../catalog/facts.js";
import { warnOfChangedSubjects } from "../../catalog/imported-subjects.js";
import { countRows } from "../../catalog/items.js";
import { jobLanguages } from "../../catalog/languages.js";
import { AREA } from "../../catalog/selection.js";
import { jobSources } from "../../catalog/sources.js";
import { countFailuresOfTagged } from "../../catalog/unlinked.js";
import { forgetWrittenShards, writtenShards } from "../../catalog/written-shards.js";
import type { Pin } from "../../inputs/pins.js";
import { canonicalJson, FACT_KINDS } from "../../model/facts.js";
import {
  CELLS_FOLDER,
  type DoneShards,
  INDEX_NAME,
  type ShardIndex,
  shardAt,
  shardPath,
} from "../../shards/format.js";
import { shardFileSchema, writeShardIndex } from "../../shards/index-file.js";
import { type EarlierShard, readKeepFile } from "../../shards/keep-file.js";
import { sha256, sha256OfFile } from "../../system/digest.js";
import { checkOutputFolder } from "../../system/output-file.js";
import { shellWord } from "../../system/shell.js";
import { readJsonFile } from "../../system/typed-files.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { type Basis, recordBasis, requireStep, whyStale } from "../../work/job.js";
import { withOutputLock } from "../../work/lock.js";
import { note } from "../../work/notes.js";
import { describeFile, isSameFile } from "../../work/pin-store.js";
import {
  type Estimate,
  finished,
  type JobView,
  type Plan,
  type Sizes,
  type Step,
  standingResult,
} from "../../work/step.js";
import { FEEDING_STEPS, getStep } from "../../work/steps.js";
import type { ShardsOptions } from "../options.js";
import { noteOwnShards, refuseForeignShards } from "./ownership.js";
import { removePartialCells, removeUnlistedCells, warnOfUnlistedCells } from "./stale-cells.js";
import { writeAll } from "./write-all.js";

export interface ShardsResult {
  step: "shards";
  out: string;
  shards: number;
  /** Summed over the shards, so a fact counts once for each that holds it. */
  facts: number;
  bytes: number;
  counts: Record<string, number>;
}

/** A call's options, with the files that they name read. */
interface Settings {
  out: string;
  withText: boolean;
  counts: Record<string, number>;
  done: DoneShards;
  earlier?: EarlierShard[];
}

const A_SUBJECT = { seconds: 120e-6, bytes: 400, articleBytes: 1200 };
const CHANGED = "The job has changed since the shards were written.";

/** The index.json of the last finished call, and a digest of what it says besides the shards. */
const INDEXED = note<{ file: Pin; order: string }>("shards", "index");

/** Writes the shards and their index from what the catalog holds now. */
export const shardsStep: Step<ShardsOptions, ShardsResult> = { name: "shards", plan };

async function plan(job: JobView, options: ShardsOptions): Promise<Plan<ShardsResult>> {
  requireStep(job, "import");
  const settings = readSettings(options);
  const { out } = settings;
  await warnOfChangedSubjects(job);
  warnOfUnfinished(job);
  const basis = basisOf(job.catalog, settings);
  const stale = whyStale(job, basis);
  const result = standingResult<ShardsResult>(job);
  // A step that waits is planned again at its turn, so hashing every shard can wait for that.
  const isWhole = !stale && (await isAsWritten(job, settings, result !== undefined && !job.isGlance));
  if (result && isWhole) return finished({ ...result, out });
  const mustBeOwn = !settings.earlier && !options.overwrite;
  return {
    state: "to_do",
    reason: stale ?? (isWhole === false ? `${out} has changed since the shards were written.` : undefined),
    check() {
      checkOutputFolder(out);
      if (mustBeOwn) refuseForeignShards(job, out, settings.done);
    },
    estimate: (sizes) => estimateShards({ subjects: lastObjectId(job.catalog), ...sizes }, job.threads),
    run(context) {
      context.catalog.transaction(() => {
        if (stale) forgetWrittenShards(context.catalog);
        recordBasis(context, basis);
      });
      return withOutputLock(out, () => {
        // Another job may have written there since the plan.
        if (mustBeOwn) refuseForeignShards({ ...job, catalog: context.catalog }, out, settings.done);
        return write(context, settings, options);
      });
    },
  };
}

function basisOf(catalog: Catalog, { withText, earlier }: Settings): Basis {
  const merged = earlier && sha256(canonicalJson(earlier.map((entry) => [entry.path, entry.sha256])));
  return {
    changes: [changeCount(catalog, "facts"), CHANGED],
    area: [AREA.get(catalog)?.digest, CHANGED],
    "with text": [withText, CHANGED],
    "merged with": [merged, CHANGED],
  };
}

function readSettings(options: ShardsOptions): Settings {
  const countsSchema = z.record(z.string(), z.number());
  const doneSchema = z.record(z.string(), shardFileSchema);
  const doneShape = '{"cells/0300-0262.tar.zst": {"sha256": "…", "bytes": 1234}}';
  return {
    out: options.out ?? join(options.work, "out"),
    withText: options.text ?? true,
    counts:
      options.counts === undefined ? {} : readJsonFile(options.counts, countsSchema, '{"landmarks": 120}'),
    done: options.done === undefined ? {} : readJsonFile(options.done, doneSchema, doneShape),
    earlier: options.keep === undefined ? undefined : readKeepFile(options.keep),
  };
}

/** Of all that index.json says besides the shards and their counts. */
function digestOf(catalog: Catalog, { counts, done }: Settings): string {
  return sha256(canonicalJson([counts, done, originOf(catalog)]));
}

function originOf(catalog: Catalog): Pick<ShardIndex, "languages" | "sources"> {
  return { languages: jobLanguages(catalog), sources: jobSources(catalog) };
}

function warnOfUnfinished({ catalog, waitsFor, report, work }: JobView): void {
  for (const step of FEEDING_STEPS.filter((name) => name !== "subjects")) {
    if (waitsFor.has(step) || getStep(catalog, step)?.done !== false) continue;
    report.warn(
      `The ${step} step is not finished, so the shards are incomplete. ` +
        `To finish it, run: wiki ${step} --work ${shellWord(work)}`,
    );
  }
}

/** Whether the folder has the index and the shards that the last call wrote. Undefined if none was noted. */
async function isAsWritten(
  job: JobView,
  settings: Settings,
  mustHash: boolean,
): Promise<boolean | undefined> {
  const indexed = INDEXED.get(job.catalog);
  if (!indexed) return undefined;
  if (indexed.order !== digestOf(job.catalog, settings)) return false;
  if (!(await isSameFile(job, join(settings.out, INDEX_NAME), indexed.file))) return false;
  for (const shard of writtenShards(job.catalog).filter(({ path }) => !settings.done[path])) {
    const path = join(settings.out, shard.path);
    if (statSync(path, { throwIfNoEntry: false })?.size !== shard.bytes) return false;
    if (mustHash && (await sha256OfFile(path, job.signal)) !== shard.sha256) return false;
  }
  return true;
}

function estimateShards({ subjects = 0, languages = 1, photoBytes = 0 }: Sizes, threads: number): Estimate {
  return {
    seconds: (subjects * (1 + languages) * A_SUBJECT.seconds) / Math.min(threads, 8),
    disk_bytes: subjects * (A_SUBJECT.bytes + languages * A_SUBJECT.articleBytes) + photoBytes,
  };
}

async function write(
  context: StepContext,
  settings: Settings,
  options: ShardsOptions,
): Promise<ShardsResult> {
  const { catalog, report } = context;
  const { out } = settings;
  mkdirSync(join(out, CELLS_FOLDER), { recursive: true });
  const sizes = listShards(catalog);
  const begun = sizes.map(({ shard }) => ({ path: shardPath(shard) }));
  noteOwnShards(catalog, begun, settings.earlier);
  const shards = await writeAll(context, sizes, settings);
  noteOwnShards(catalog, shards, settings.earlier);
  const counts = { ...countsOf(catalog, sizes[0].subjects), ...settings.counts };
  await writeShardIndex(out, { shards, counts, ...originOf(catalog) });
  const file = await describeFile(context, join(out, INDEX_NAME));
  INDEXED.set(catalog, { file, order: digestOf(catalog, settings) });
  const listed = shards.flatMap(({ path }) => shardAt(path) ?? []);
  removePartialCells(out);
  if (settings.earlier) warnOfUnlistedCells(context, out, listed);
  else removeUnlistedCells(out, listed);
  const paths = new Set(shards.map((shard) => shard.path));
  for (const path of Object.keys(settings.done).filter((path) => !paths.has(path))) {
    report.warn(
      `${options.done} names ${path}, which is not a shard of this work directory, so it is not listed.`,
    );
  }
  const sum = (field: "facts" | "bytes"): number => shards.reduce((total, shard) => total + shard[field], 0);
  return { step: "shards", out, shards: shards.length, facts: sum("facts"), bytes: sum("bytes"), counts };
}

function countsOf(catalog: Catalog, subjectsInCommon: number): Record<string, number> {
  const unresolved = countFailuresOfTagged(catalog).filter(({ kind }) =>
    (FACT_KINDS as readonly string[]).includes(kind),
  );
  return {
    subjects: countRows(catalog, "objects"),
    subjects_in_common: subjectsInCommon,
    subjects_without_link: countSubjectsWithoutLink(catalog),
    ...Object.fromEntries(unresolved.map(({ kind, count }) => [`unresolved_${kind}`, count])),
  };
}
