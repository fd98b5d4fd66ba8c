import { existsSync, rmSync } from "node:fs";
import { DAY_MS } from "../system/clock.js";
import { InputError } from "../system/errors.js";
import { ABANDONED_AFTER_MS, Cache } from "./cache.js";
import { type CacheEntry, cacheEntries } from "./entries.js";

/** A monthly run uses all that it needs within this, even if one month is skipped. */
const DEFAULT_KEEP_DAYS = 70;

export interface ListOptions {
  /** Default: WIKI_CACHE. */
  cache?: string;
  signal?: AbortSignal;
}

export interface PruneOptions extends ListOptions {
  keepDays?: number;
  dryRun?: boolean;
}

/** The entries of one kind and source. The dates are those of the last use, of the idlest and the busiest. */
export interface EntryGroup {
  kind: string;
  source: string;
  entries: number;
  bytes: number;
  oldest_use: string;
  newest_use: string;
}

export interface Holdings {
  groups: EntryGroup[];
  entries: number;
  bytes: number;
}

export async function listCache(options: ListOptions): Promise<Holdings & { cache: string }> {
  const cache = folderOf(options);
  const all = new Tally();
  for await (const entry of cacheEntries(cache, options.signal)) all.add(entry);
  return { cache, ...all.holdings() };
}

/** It needs no lock: a job has its own copy of what it has taken, and makes again what it lacks. */
export async function pruneCache(
  options: PruneOptions,
): Promise<{ cache: string; dry_run: boolean; removed: Holdings; kept: Holdings }> {
  const { keepDays = DEFAULT_KEEP_DAYS, dryRun = false } = options;
  const cache = folderOf(options);
  const now = Date.now();
  const removed = new Tally();
  const kept = new Tally();
  for await (const entry of cacheEntries(cache, options.signal)) {
    const goes = isDispensable(entry, now - entry.usedAt, keepDays * DAY_MS);
    if (goes && !dryRun) rmSync(entry.path, { force: true });
    (goes ? removed : kept).add(entry);
  }
  return { cache, dry_run: dryRun, removed: removed.holdings(), kept: kept.holdings() };
}

function isDispensable(entry: CacheEntry, idleMs: number, keepMs: number): boolean {
  if (entry.isIrreplaceable) return false;
  if (entry.isWorkInProgress && idleMs < ABANDONED_AFTER_MS) return false;
  return entry.kind === "partial" || entry.isSuperseded || idleMs > keepMs;
}

function folderOf({ cache }: ListOptions): string {
  const folder = Cache.folderOf(cache);
  if (folder === undefined) throw new InputError("Name the cache with --cache DIR, or in WIKI_CACHE.");
  if (!existsSync(folder))
    throw new InputError(`There is no cache at ${folder}. Check --cache or WIKI_CACHE.`);
  return new Cache(folder).folder;
}

class Tally {
  private readonly groups = new Map<string, EntryGroup>();

  add({ kind, source, bytes, usedAt }: CacheEntry): void {
    const used = new Date(usedAt).toISOString();
    const name = `${kind} ${source}`;
    const empty = { kind, source, entries: 0, bytes: 0, oldest_use: used, newest_use: used };
    const group = this.groups.get(name) ?? empty;
    group.entries++;
    group.bytes += bytes;
    if (used < group.oldest_use) group.oldest_use = used;
    if (used > group.newest_use) group.newest_use = used;
    this.groups.set(name, group);
  }

  holdings(): Holdings {
    const groups = [...this.groups.values()];
    const sum = (field: "entries" | "bytes"): number => groups.reduce((all, group) => all + group[field], 0);
    return { groups, entries: sum("entries"), bytes: sum("bytes") };
  }
}
