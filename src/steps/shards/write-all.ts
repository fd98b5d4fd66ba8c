import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ShardSize } from "../../catalog/contents.js";
import { bytesAFact, FactSpool } from "../../catalog/fact-spool.js";
import { writtenShard } from "../../catalog/written-shards.js";
import type { DoneShards, ShardEntry, ShardFile } from "../../shards/format.js";
import { shardPath } from "../../shards/format.js";
import type { EarlierShard } from "../../shards/keep-file.js";
import { shardMembers } from "../../shards/members.js";
import { ShardWriter } from "../../shards/shard-writer.js";
import { sha256OfFile } from "../../system/digest.js";
import { inOrder } from "../../system/in-order.js";
import type { Stage } from "../../system/progress.js";
import { commitEveryMs, type StepContext } from "../../work/context.js";
import { Merge } from "./keep/merge.js";
import { countFactsOf, type ListedShard, listFacts } from "./list-facts.js";

/** Small shards wait for the disk more than they compute, so several are written at once. */
const SHARDS_AT_ONCE = 8;
/** Tests set it low, to get several rounds on a large disk. */
const mostSpoolBytes = (): number => Number(process.env.WIKI_SPOOL_BYTES) || Number.POSITIVE_INFINITY;

interface WriteOptions {
  out: string;
  withText: boolean;
  done: DoneShards;
  /** The shards to merge with. */
  earlier?: EarlierShard[];
}

/**
 * Writes the shards that are not unchanged, `done` or left intact by an earlier call, and returns the entries
 * of all.
 */
export async function writeAll(
  context: StepContext,
  own: ShardSize[],
  options: WriteOptions,
): Promise<ShardEntry[]> {
  const shards = withEarlier(own, options.earlier ?? []);
  const entries = await intactEntries(context, shards, options);
  const merge = options.earlier && new Merge(context, options.earlier, options);
  // A merge needs every shard, since any of them may hold a winner.
  const unlisted = shards.filter(({ shard }) => merge || !entries.has(shardPath(shard)));
  const listed: ListedShard[] = [];
  const listing = subjectsStage(context, "listing facts", shards, unlisted);
  for await (const shard of listFacts(context, unlisted)) {
    listed.push(shard);
    listing.advance(shard.subjects);
  }

  const { unchanged, changed } = merge ? await merge.sortOut(listed) : { unchanged: [], changed: listed };
  for (const entry of unchanged) entries.set(entry.path, entry);
  for (const shard of changed.filter(({ path }) => options.done[path])) {
    entries.set(shard.path, { path: shard.path, ...options.done[shard.path], facts: countFactsOf(shard) });
  }
  const open = changed.filter(({ path }) => !entries.has(path));
  await merge?.fetchFor(open);
  await merge?.replaceStaleCopies(unchanged);

  while (open.length > 0) {
    const round = open.slice(0, shardsThatFit(context, open));
    const lists = round.map(({ facts }) => facts);
    const spool = new FactSpool(context.catalog, lists);
    const sorting = context.report.stage("sorting facts", { total: spool.size, unit: "facts" });
    await context.forEach(spool.fill(), sorting.advance);
    const writing = subjectsStage(context, "writing shards", shards, open);
    const written = await writeRound(context, round, { spool, merge }, options, writing);
    for (const entry of written) entries.set(entry.path, entry);
    spool.close();
    open.splice(0, round.length);
  }
  merge?.close();
  return shards.map(({ shard }) => entries.get(shardPath(shard)) as ShardEntry);
}

function withEarlier(own: ShardSize[], earlier: EarlierShard[]): ShardSize[] {
  const all = [...earlier.map(({ shard }) => ({ shard, subjects: 0 })), ...own];
  return [...new Map(all.map((size) => [size.shard, size])).values()].sort((a, b) => a.shard - b.shard);
}

async function intactEntries(
  context: StepContext,
  shards: ShardSize[],
  options: WriteOptions,
): Promise<Map<string, ShardEntry>> {
  const entries = new Map<string, ShardEntry>();
  const stage = context.report.stage("checking shards", { total: shards.length, unit: "shards" });
  const check = ({ shard }: ShardSize) => intactEntry(context, shardPath(shard), options);
  for await (const entry of inOrder(shards, SHARDS_AT_ONCE, check)) {
    if (entry) entries.set(entry.path, entry);
    stage.advance();
  }
  return entries;
}

/**
 * Each round reads the whole catalog, so there is only one unless its spool would take over half of the spare
 * disk.
 */
function shardsThatFit(context: StepContext, open: ListedShard[]): number {
  let room = Math.min(context.spareBytes() / 2, mostSpoolBytes()) / bytesAFact(context.catalog);
  let count = 0;
  for (; count < open.length && open[count].facts.length <= room; count++) room -= open[count].facts.length;
  return Math.max(1, count);
}

async function writeRound(
  context: StepContext,
  round: ListedShard[],
  { spool, merge }: { spool: FactSpool; merge?: Merge },
  options: WriteOptions,
  stage: Stage,
): Promise<ShardEntry[]> {
  const { catalog } = context;
  const writer = new ShardWriter({
    threads: context.threads,
    signal: context.signal,
    beforeFrame: () => context.checkDisk(options.out),
  });
  const keptAsset = (digest: string): Buffer | undefined => merge?.asset(digest);
  const write = async ([index, shard]: [number, ListedShard]): Promise<ShardEntry> => {
    const { path } = shard;
    const facts = merge?.factsOf(shard, spool.facts(index)) ?? spool.facts(index);
    const members = shardMembers(catalog, facts, options.withText, keptAsset);
    const beforeRename = async (written: ShardFile) => merge?.beforeRename(shard, written);
    const file = await writer.write(join(options.out, path), members, beforeRename);
    const entry = { path, ...file, facts: countFactsOf(shard) };
    writtenShard(path).set(catalog, entry);
    return entry;
  };
  const entries: ShardEntry[] = [];
  let committedAt = performance.now();
  catalog.begin();
  try {
    for await (const entry of inOrder(round.entries(), SHARDS_AT_ONCE, write)) {
      stage.advance(round[entries.length].subjects);
      entries.push(entry);
      await context.yield();
      if (performance.now() - committedAt < commitEveryMs()) continue;
      catalog.commit();
      catalog.begin();
      committedAt = performance.now();
    }
  } finally {
    catalog.commit();
  }
  return entries;
}

async function intactEntry(
  { catalog, signal }: StepContext,
  path: string,
  options: WriteOptions,
): Promise<ShardEntry | undefined> {
  const file = join(options.out, path);
  const written = options.done[path] ? undefined : writtenShard(path).get(catalog);
  return written && existsSync(file) && (await sha256OfFile(file, signal)) === written.sha256
    ? written
    : undefined;
}

function subjectsStage({ report }: StepContext, name: string, all: ShardSize[], left: ShardSize[]): Stage {
  const count = (shards: ShardSize[]): number => shards.reduce((sum, { subjects }) => sum + subjects, 0);
  return report.stage(name, { total: count(all), done: count(all) - count(left), unit: "subjects" });
}
