import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ShardSize } from "../../catalog/contents.js";
import { FactSpool, type SpoolPlace } from "../../catalog/fact-spool.js";
import { shardMembers } from "../../catalog/members.js";
import { COMMIT_EVERY_MS, type StepContext } from "../../catalog/run-step.js";
import { getNote, setNote } from "../../catalog/steps.js";
import { shardPath } from "../../model/grid.js";
import type { ShardEntry } from "../../model/shard-index.js";
import { sha256OfFile } from "../../system/digest.js";
import { inOrder } from "../../system/in-order.js";
import type { Stage } from "../../system/progress.js";
import { listFacts } from "./list-facts.js";
import { type ShardFile, ShardWriter } from "./shard-writer.js";

/** Small shards wait for the disk more than they compute, so several are written at once. */
const SHARDS_AT_ONCE = 8;

export type DoneShards = Record<string, ShardFile>;

interface WriteOptions {
  out: string;
  withText: boolean;
  done: DoneShards;
}

interface OpenShard {
  path: string;
  subjects: number;
  places: ArrayLike<SpoolPlace>;
}

/** Writes the shards that are neither `done` nor left intact by an earlier call, and returns the entries of all. */
export async function writeAll(context: StepContext, shards: ShardSize[], options: WriteOptions): Promise<ShardEntry[]> {
  const entries = new Map<string, ShardEntry>();
  for await (const entry of inOrder(shards, SHARDS_AT_ONCE, ({ shard }) => intactEntry(context, shardPath(shard), options))) {
    if (entry) entries.set(entry.path, entry);
  }
  const unlisted = shards.filter(({ shard }) => !entries.has(shardPath(shard)));
  const spool = new FactSpool(context.catalog);
  const open: OpenShard[] = [];
  const listing = subjectsStage(context, "listing facts", shards, unlisted);
  for await (const [{ shard, subjects }, facts] of listFacts(context, unlisted)) {
    const path = shardPath(shard);
    if (options.done[path]) entries.set(path, { path, ...options.done[path], facts: facts.length });
    else open.push({ path, subjects, places: spool.want(facts) });
    listing.advance(subjects);
  }
  const sorting = context.report.stage("sorting facts", {
    total: open.reduce((sum, { places }) => sum + places.length, 0),
    unit: "facts",
  });
  await context.forEach(spool.fill(), sorting.advance);

  const writing = subjectsStage(context, "writing shards", shards, open);
  for (const entry of await writeOpen(context, open, spool, options, writing)) entries.set(entry.path, entry);
  return shards.map(({ shard }) => entries.get(shardPath(shard)) as ShardEntry);
}

async function writeOpen(
  context: StepContext,
  open: OpenShard[],
  spool: FactSpool,
  options: WriteOptions,
  stage: Stage,
): Promise<ShardEntry[]> {
  const { catalog, step } = context;
  const writer = new ShardWriter(context, options.out);
  const write = async ({ path, places }: OpenShard): Promise<ShardEntry> => {
    const file = await writer.write(path, shardMembers(catalog, spool.facts(places), options.withText));
    const entry = { path, ...file, facts: places.length };
    setNote(catalog, step, path, entry);
    return entry;
  };
  const entries: ShardEntry[] = [];
  let committedAt = performance.now();
  catalog.begin();
  try {
    for await (const entry of inOrder(open, SHARDS_AT_ONCE, write)) {
      stage.advance(open[entries.length].subjects);
      entries.push(entry);
      await context.breathe();
      if (performance.now() - committedAt < COMMIT_EVERY_MS) continue;
      catalog.commit();
      catalog.begin();
      committedAt = performance.now();
    }
  } finally {
    catalog.commit();
  }
  return entries;
}

async function intactEntry({ catalog, step, signal }: StepContext, path: string, options: WriteOptions): Promise<ShardEntry | undefined> {
  const file = join(options.out, path);
  const written = options.done[path] ? undefined : getNote<ShardEntry>(catalog, step, path);
  return written && existsSync(file) && (await sha256OfFile(file, signal)) === written.sha256 ? written : undefined;
}

function subjectsStage({ report }: StepContext, name: string, all: ShardSize[], left: { subjects: number }[]): Stage {
  const [total, toDo] = [all, left].map((shards) => shards.reduce((sum, { subjects }) => sum + subjects, 0));
  return report.stage(name, { total, done: total - toDo, unit: "subjects" });
}
