import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { lastObjectId } from "../../catalog/browsing.js";
import { countSubjectsWithoutLink, listShards } from "../../catalog/contents.js";
import { warnOfChangedSubjects } from "../../catalog/imported-subjects.js";
import { countRows } from "../../catalog/items.js";
import { jobLanguages } from "../../catalog/languages.js";
import { jobSources } from "../../catalog/sources.js";
import {
  areShardsCurrent,
  FIRST_RELEASE_ORIGIN,
  forgetWrittenShards,
  writtenShards,
} from "../../catalog/written-shards.js";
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
import { readJsonFile } from "../../system/typed-files.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { countFailuresByKind } from "../../work/failures.js";
import { earlierResult, type JobView } from "../../work/job.js";
import { describeFile, isSameFile } from "../../work/known-files.js";
import { withOutputLock } from "../../work/lock.js";
import { note } from "../../work/notes.js";
import { FILE, FLAG, FOLDER, type StepOptions } from "../../work/options.js";
import type { Estimate, Plan, Step } from "../../work/step.js";
import { getStep } from "../../work/steps.js";
import { keepOwnNames, noteOwnShards, refuseForeignShards } from "./ownership.js";
import { removePartialCells, removeUnlistedCells, warnOfUnlistedCells } from "./stale-cells.js";
import { writeAll } from "./write-all.js";

export interface ShardsOptions extends StepOptions {
  /** Default: out in the work directory. */
  out?: string;
  /** A JSON file of counts to merge into those of index.json. */
  counts?: string;
  /** A JSON file `{PATH: {sha256, bytes}}` of shards to list without writing them. */
  done?: string;
  /** Earlier shards to merge with: their index.json, or a JSON file `{before: [ENTRY]}`. */
  keep?: string;
  /** Replace and remove shards in `out` that another job wrote. */
  overwrite?: boolean;
  /** False ships each article as a `missing` fact without its text. */
  text?: boolean;
}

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
interface Order {
  out: string;
  withText: boolean;
  counts: Record<string, number>;
  done: DoneShards;
  earlier?: EarlierShard[];
}

const EARLIER_STEPS = ["import", "articles", "commons"];
const A_SUBJECT = { seconds: 120e-6, bytes: 400, articleBytes: 1200 };

const HAS_TEXT = note<boolean>("shards", "with text");
/** A digest of the earlier shards that the written ones were merged with. */
const MERGED_WITH = note<string | null>("shards", "merged with");
/** The index.json of the last finished call, and a digest of the order that it was written to. */
const INDEXED = note<{ file: Pin; order: string }>("shards", "index");

/** Writes the shards and their index from what the catalog holds now. */
export const shardsStep: Step<ShardsOptions, ShardsResult> = {
  name: "shards",
  needs: ["import"],
  options: {
    out: FOLDER,
    counts: FILE,
    done: FILE,
    keep: FILE,
    text: FLAG,
    overwrite: { ...FLAG, kept: undefined },
  },
  plan,
  drop: keepOwnNames,
};

async function plan(job: JobView, options: ShardsOptions): Promise<Plan<ShardsResult>> {
  const { catalog } = job;
  const order = readOrder(options);
  await warnOfChangedSubjects(job);
  warnOfUnfinished(job);
  const result = earlierResult<ShardsResult>(job);
  const isSameMerge = (MERGED_WITH.get(catalog) ?? null) === digestOfEarlier(order);
  const isSameOrder = isSameMerge && hasText(catalog) === order.withText;
  const isCurrent = isSameOrder && areShardsCurrent(catalog);
  const mayChange = EARLIER_STEPS.some((step) => job.ahead.has(step));
  // It is planned again at its turn, so hashing every shard can wait for that.
  const view = mayChange ? { ...job, isGlance: true } : job;
  const isWhole = result !== undefined && isCurrent && (await isAsWritten(view, order));
  if (isWhole && !mayChange) {
    return { state: "finished", result: { ...result, out: order.out } };
  }
  checkOutputFolder(order.out);
  const mustBeOwn = !order.earlier && !options.overwrite;
  if (mustBeOwn && !job.isGlance) refuseForeignShards(job, order.out, order.done);
  const reason = isCurrent
    ? `${order.out} is not as it was written.`
    : "The job has changed since they were written.";
  return {
    state: "to_do",
    reason: result && !isWhole ? reason : undefined,
    isTentative: isWhole,
    estimate: estimateOf(job),
    async run(context) {
      keepOwnNames(context.catalog);
      if (!isCurrent) forgetWrittenShards(context.catalog);
      HAS_TEXT.set(context.catalog, order.withText);
      MERGED_WITH.set(context.catalog, digestOfEarlier(order));
      return withOutputLock(order.out, () => {
        // Another job may have written there since the plan.
        if (mustBeOwn) refuseForeignShards({ ...job, catalog: context.catalog }, order.out, order.done);
        return write(context, order, options);
      });
    },
  };
}

function readOrder(options: ShardsOptions): Order {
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
function digestOf(catalog: Catalog, { counts, done }: Order): string {
  return sha256(canonicalJson([counts, done, originOf(catalog)]));
}

function digestOfEarlier({ earlier }: Order): string | null {
  return earlier ? sha256(canonicalJson(earlier.map((entry) => [entry.path, entry.sha256]))) : null;
}

function originOf(catalog: Catalog): Pick<ShardIndex, "languages" | "sources"> {
  return { languages: jobLanguages(catalog), sources: jobSources(catalog) };
}

function hasText(catalog: Catalog): boolean | undefined {
  return HAS_TEXT.get(catalog) ?? JSON.parse(FIRST_RELEASE_ORIGIN.get(catalog) ?? "[]")[2];
}

function warnOfUnfinished({ catalog, ahead, report, work }: JobView): void {
  for (const step of EARLIER_STEPS) {
    if (ahead.has(step) || getStep(catalog, step)?.done !== false) continue;
    report.warn(
      `The ${step} step is not finished, so the shards lack what it has yet to find. ` +
        `To finish it: wiki ${step} --work ${work}`,
    );
  }
}

/** Whether the folder has the index and the shards that the last call wrote, and to this order. */
async function isAsWritten(job: JobView, order: Order): Promise<boolean> {
  const indexPath = join(order.out, INDEX_NAME);
  const indexed = INDEXED.get(job.catalog);
  // The first release did not note its index, so only a run can vouch for that.
  const hasIndex = indexed
    ? indexed.order === digestOf(job.catalog, order) && (await isSameFile(job, indexPath, indexed.file))
    : job.isGlance;
  if (!indexed || !hasIndex) return hasIndex;
  for (const shard of writtenShards(job.catalog).filter(({ path }) => !order.done[path])) {
    const path = join(order.out, shard.path);
    if (statSync(path, { throwIfNoEntry: false })?.size !== shard.bytes) return false;
    if (!job.isGlance && (await sha256OfFile(path, job.signal)) !== shard.sha256) return false;
  }
  return true;
}

function estimateOf({ catalog, foreseen, threads }: JobView): Estimate {
  const { subjects = lastObjectId(catalog), languages = 1, photoBytes = 0 } = foreseen;
  return {
    seconds: (subjects * (1 + languages) * A_SUBJECT.seconds) / Math.min(threads, 8),
    disk_bytes: subjects * (A_SUBJECT.bytes + languages * A_SUBJECT.articleBytes) + photoBytes,
  };
}

async function write(context: StepContext, order: Order, options: ShardsOptions): Promise<ShardsResult> {
  const { catalog, report } = context;
  const { out } = order;
  mkdirSync(join(out, CELLS_FOLDER), { recursive: true });
  const sizes = listShards(catalog);
  const begun = sizes.map(({ shard }) => ({ path: shardPath(shard) }));
  noteOwnShards(catalog, begun, order.earlier);
  const shards = await writeAll(context, sizes, order);
  noteOwnShards(catalog, shards, order.earlier);
  const counts = { ...countsOf(catalog, sizes[0].subjects), ...order.counts };
  await writeShardIndex(out, { shards, counts, ...originOf(catalog) });
  const file = await describeFile(context, join(out, INDEX_NAME));
  INDEXED.set(catalog, { file, order: digestOf(catalog, order) });
  const listed = shards.flatMap(({ path }) => shardAt(path) ?? []);
  removePartialCells(out);
  if (order.earlier) warnOfUnlistedCells(context, out, listed);
  else removeUnlistedCells(out, listed);
  const paths = new Set(shards.map((shard) => shard.path));
  for (const path of Object.keys(order.done).filter((path) => !paths.has(path))) {
    report.warn(
      `${options.done} names ${path}, which is no shard of this work directory, so it is not listed.`,
    );
  }
  const sum = (field: "facts" | "bytes"): number => shards.reduce((total, shard) => total + shard[field], 0);
  return { step: "shards", out, shards: shards.length, facts: sum("facts"), bytes: sum("bytes"), counts };
}

function countsOf(catalog: Catalog, subjectsInCommon: number): Record<string, number> {
  const unresolved = countFailuresByKind(catalog).filter(({ kind }) =>
    (FACT_KINDS as readonly string[]).includes(kind),
  );
  return {
    subjects: countRows(catalog, "objects"),
    subjects_in_common: subjectsInCommon,
    subjects_without_link: countSubjectsWithoutLink(catalog),
    ...Object.fromEntries(unresolved.map(({ kind, count }) => [`unresolved_${kind}`, count])),
  };
}
