import { randomUUID } from "node:crypto";
import {
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { copyFile, link } from "node:fs/promises";
import { join } from "node:path";
import { migratedDigestEntry } from "../migrations/cache.js";
import type { FileFormat } from "../system/checked-file.js";
import { PARTIAL_SUFFIX, replaceFile, writeAtomically } from "../system/files.js";
import { checkOutputFolder } from "../system/output-file.js";

export const ABANDONED_AFTER_MS = 24 * 3600 * 1000;
export const PARTIAL_NAME = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.partial$/;

/** It holds its digest twice, so that a changed digit shows. */
const DIGEST_ENTRY = /^([0-9a-f]{64}) \1$/;

/** What a cache entry was derived from. */
export interface CacheSource {
  probe: string;
  digest(): Promise<string>;
}

/**
 * A folder of files that depend on dumps alone, for many work directories. It needs no lock: an entry appears
 * by rename and never changes. An entry's name holds its format and version, and the identity of each dump
 * that it was made from. The APIs' answers and the shared pace lie in folders of their own inside it.
 */
export class Cache {
  /** It only reads, so that a plan may have one. */
  constructor(readonly folder: string) {
    if (existsSync(folder)) readdirSync(folder);
    else checkOutputFolder(folder);
  }

  static folderOf(given: string | undefined): string | undefined {
    return given ?? (process.env.WIKI_CACHE?.trim() || undefined);
  }

  static at(given: string | undefined): Cache | undefined {
    const folder = Cache.folderOf(given);
    return folder === undefined ? undefined : new Cache(folder);
  }

  /** Call it when the work begins, so that a path that cannot be a cache shows before the hours of it. */
  create(): void {
    mkdirSync(this.folder, { recursive: true });
  }

  /** The entries of dumps that have these probes. */
  likelyEntries(format: FileFormat, sources: { probe: string }[]): string[] {
    const prefix = prefixOf(format, sources);
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => name.startsWith(prefix)).map((name) => join(this.folder, name));
  }

  /** The entry of these dumps. They are hashed first only if it seems to be there. */
  async find(format: FileFormat, sources: CacheSource[]): Promise<string | undefined> {
    if (this.likelyEntries(format, sources).length === 0) return undefined;
    const path = await this.pathOf(format, sources);
    markUsed(path);
    return existsSync(path) ? path : undefined;
  }

  async store(format: FileFormat, sources: CacheSource[], file: string): Promise<void> {
    const path = await this.pathOf(format, sources);
    await this.publish(path, (partial) => shareFile(file, partial));
    // A hard link has the date of the job's file, which may be months old.
    markUsed(path);
  }

  /** The digest that some run has computed for a file with this fingerprint. */
  digestOf(fingerprint: string): string | undefined {
    const digestIn = (entry: string): string | undefined => DIGEST_ENTRY.exec(entry)?.[1];
    return (
      digestIn(textOfEntry(this.digestPath(fingerprint))) ??
      digestIn(migratedDigestEntry(this.folder, fingerprint, textOfEntry))
    );
  }

  async storeDigest(fingerprint: string, digest: string): Promise<void> {
    const path = this.digestPath(fingerprint);
    if (DIGEST_ENTRY.test(textOfEntry(path))) return markUsed(path);
    await writeAtomically(path, `${digest} ${digest}`, { partial: this.newPartial() });
  }

  private async publish(path: string, create: (partial: string) => Promise<void>): Promise<void> {
    for (const name of readdirSync(this.folder).filter((name) => PARTIAL_NAME.test(name))) {
      const changed = statSync(join(this.folder, name), { throwIfNoEntry: false })?.ctimeMs ?? Date.now();
      if (Date.now() - changed > ABANDONED_AFTER_MS) rmSync(join(this.folder, name), { force: true });
    }
    const partial = this.newPartial();
    await replaceFile(path, create, { partial });
    // Renaming a hard link onto the same file leaves both names.
    rmSync(partial, { force: true });
  }

  /** A name to write under, which is removed once it has lain untouched for a day. */
  newPartial(): string {
    return join(this.folder, randomUUID() + PARTIAL_SUFFIX);
  }

  private digestPath(fingerprint: string): string {
    return join(this.folder, `sha256-v2.${fingerprint}`);
  }

  private async pathOf(format: FileFormat, sources: CacheSource[]): Promise<string> {
    const digests = await Promise.all(sources.map((source) => source.digest()));
    return join(this.folder, prefixOf(format, sources) + digests.join("-"));
  }
}

function prefixOf(format: FileFormat, sources: { probe: string }[]): string {
  return `${format.name}-v${format.version}.${sources.map((source) => source.probe.slice(0, 16)).join("-")}.`;
}

/** Empty if the entry cannot be read. `prune` may remove it at any moment. */
export function bytesOfEntry(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch {
    return Buffer.alloc(0);
  }
}

const textOfEntry = (path: string): string => bytesOfEntry(path).toString("latin1");

/** An entry's time of modification is that of its last use, which `prune` goes by. */
export function markUsed(path: string): void {
  const now = Date.now() / 1000;
  try {
    utimesSync(path, now, now);
  } catch {
    // It is gone, read-only or another user's. At worst it is pruned early, and made again.
  }
}

/**
 * Gives a file that never changes a second name: a hard link where the file system allows one, else a copy.
 */
export async function shareFile(from: string, to: string): Promise<void> {
  await link(from, to).catch(() => copyFile(from, to, constants.COPYFILE_FICLONE));
}
