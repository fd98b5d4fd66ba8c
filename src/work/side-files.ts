import { existsSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { type Cache, type CacheSource, shareFile } from "../cache/cache.js";
import { type FileFormat, SideFileDamage, versionOfFile } from "../system/checked-file.js";
import { replaceFile } from "../system/files.js";
import type { Catalog } from "./catalog.js";
import type { StepContext } from "./context.js";
import { isOneDisk } from "./disk.js";
import type { Job } from "./job.js";
import { type Note, note } from "./notes.js";

/** The dumps that a whole side file was made from. No restart drops this, so none reads them again. */
interface Origin {
  sources: { probe: string; sha256: string }[];
  isFromCache?: boolean;
}

const OWNER = "side files";

export interface SideFileKind {
  /** Its path in the work directory. */
  name: string;
  format: FileFormat;
  /** The format's name in the cache, where that is another. */
  cachedAs?: string;
  /** Reads all of it, and throws SideFileDamage unless it is sound. */
  verify(path: string, signal: AbortSignal): Promise<unknown>;
  /** Whether a file holds something that another of the same dumps lacks, and should take its place. */
  replaces?(path: string, other: string): boolean;
}

/** Whether a file of the right dumps holds all that is needed. */
export type IsEnough = (path: string) => boolean;
const ANY: IsEnough = () => true;

/** A file of the work directory that depends on dumps alone, and so may come from the cache or go into it. */
export class SideFile {
  readonly path: string;
  private readonly origin: Note<Origin>;
  /** Set while the cache's entry is known to be damaged. */
  private readonly distrust: Note<true>;

  constructor(
    private readonly job: Job & Partial<Pick<StepContext, "spareBytes">>,
    private readonly kind: SideFileKind,
    private readonly sources: CacheSource[],
    private readonly cache?: Cache,
  ) {
    this.path = join(job.work, kind.name);
    this.origin = note(OWNER, kind.name);
    this.distrust = note(OWNER, `${kind.name} in the cache is damaged`);
  }

  /** For an estimate: whether `find` is likely to succeed. It hashes nothing. */
  seemsAtHand(isEnough = ANY): boolean {
    const cached = (format: FileFormat): string[] => this.cache?.likelyEntries(format, this.sources) ?? [];
    return this.seemsOwn(isEnough) || this.cachedFormats().flatMap(cached).some(isEnough);
  }

  /** Puts a whole file of these dumps at `path` if the job or the cache has one, and says which had it. */
  async find(isEnough = ANY): Promise<"job" | "cache" | undefined> {
    if (await this.isOwn(isEnough)) return "job";
    if (this.distrust.get(this.catalog)) return undefined;
    for (const format of this.cachedFormats()) {
      const entry = await this.cache?.find(format, this.sources);
      if (entry === undefined || !isEnough(entry)) continue;
      this.remove();
      try {
        await replaceFile(this.path, (partial) => shareFile(entry, partial));
      } catch (error) {
        // `wiki cache prune` has just removed it.
        if (!existsSync(entry)) continue;
        throw error;
      }
      await this.noteWhole({ isFromCache: true });
      return "cache";
    }
    return undefined;
  }

  /** Call it when the file has been written to its end. */
  async noteWhole({ isFromCache = false } = {}): Promise<void> {
    const sources = await Promise.all(
      this.sources.map(async (source) => ({ probe: source.probe, sha256: await source.digest() })),
    );
    this.origin.set(this.catalog, { sources, isFromCache });
  }

  /** Comes before writing it anew: it may be a hard link, and the cache's entry must not change. */
  remove(): void {
    this.origin.clear(this.catalog);
    rmSync(this.path, { force: true });
  }

  /** Whether an error says that this file is of no use. If so, it is removed, so that it is made again. */
  discardFor(error: unknown): boolean {
    if (!(error instanceof SideFileDamage) || relative(error.path, this.path) !== "") return false;
    this.catalog.rollback();
    if (this.origin.get(this.catalog)?.isFromCache) this.distrust.set(this.catalog, true);
    this.remove();
    this.job.report.warn(`${error.fault}, so it is discarded, and will be rebuilt when it is needed.`);
    return true;
  }

  /** Gives the cache a copy if it lacks one. Other jobs will trust that, so the file is checked first. */
  async share(): Promise<void> {
    const { cache, kind, sources, path } = this;
    if (!cache || !(await this.isOwn(ANY))) return;
    const format = { ...this.cachedFormats()[0], version: versionOfFile(path) };
    const entry = this.distrust.get(this.catalog) ? undefined : await cache.find(format, sources);
    if (entry && !kind.replaces?.(path, entry)) return;
    const spare = this.job.spareBytes?.(cache.folder) ?? Number.POSITIVE_INFINITY;
    if (spare < statSync(path).size && !isOneDisk(path, cache.folder)) {
      return this.job.report.warn(
        `${kind.name} was not saved to the cache ${cache.folder}, ` +
          "because that would leave less free disk space than --reserve.",
      );
    }
    try {
      await kind.verify(path, this.job.signal);
    } catch (error) {
      if (this.discardFor(error)) return;
      throw error;
    }
    await cache.store(format, sources, path);
    this.distrust.clear(this.catalog);
  }

  private get catalog(): Catalog {
    return this.job.catalog;
  }

  private seemsOwn(isEnough: IsEnough): boolean {
    const origin = this.origin.get(this.catalog);
    if (!origin || !existsSync(this.path)) return false;
    const hasProbes = this.sources.every(({ probe }, at) => probe === origin.sources[at]?.probe);
    return hasProbes && isEnough(this.path);
  }

  private async isOwn(isEnough: IsEnough): Promise<boolean> {
    if (!this.seemsOwn(isEnough)) return false;
    const { sources } = this.origin.get(this.catalog) as Origin;
    const digests = await Promise.all(this.sources.map((source) => source.digest()));
    return digests.every((digest, at) => digest === sources[at].sha256);
  }

  /** The newest first. */
  private cachedFormats(): FileFormat[] {
    const { format, cachedAs: name = format.name } = this.kind;
    const formats: FileFormat[] = [];
    for (let version = format.version; version >= 1; version--) formats.push({ ...format, name, version });
    return formats;
  }
}
