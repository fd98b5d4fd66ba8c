import type { Cache, CacheSource } from "../../cache/cache.js";
import type { Decompressor, Dump } from "../../dumps/dump.js";
import { fingerprintOf } from "../../inputs/file-identity.js";
import { type Contents, holds } from "../../model/item.js";
import { INDEX_FORMAT } from "../../sources/wikidata/index-frame.js";
import { contentsOfIndex } from "../../sources/wikidata/item-index.js";
import { InputError } from "../../system/errors.js";
import type { Reporter } from "../../system/progress.js";

/** One call's hold on the Wikidata dump and the cache. */
export interface Preparation {
  dump: Dump;
  probe: string;
  /** As it was before the first byte was read. */
  fingerprint: string;
  /** The dump's SHA-256, where that is known without reading it. */
  knownDigest?: string;
  cache: Cache;
  /** An index or a slice that holds less is made again. */
  needs: Contents;
  threads: number;
  decompressor?: Decompressor;
  reserve?: number;
  signal: AbortSignal;
  report: Reporter;
}

/** Comes before anything that was read goes into the cache. */
export function requireUntouched({ dump, fingerprint }: Preparation): void {
  if (fingerprintOf(dump.path) === fingerprint) return;
  throw new InputError(
    `${dump.path} changed while it was being read. When it is complete, run the same command again.`,
  );
}

/** The cache's newest index of the dump that holds what is needed. */
export async function cachedIndex(
  { cache, needs }: Preparation,
  source: CacheSource,
): Promise<string | undefined> {
  for (let version = INDEX_FORMAT.version; version >= 1; version--) {
    const entry = await cache.find({ ...INDEX_FORMAT, version }, [source]);
    if (entry && holds(contentsOfIndex(entry), needs)) return entry;
  }
  return undefined;
}
