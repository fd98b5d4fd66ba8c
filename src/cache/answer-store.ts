import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { migratedAnswer, UNROUTED_ANSWERS } from "../migrations/cache.js";
import { isAhead } from "../system/clock.js";
import { sha256 } from "../system/digest.js";
import { codeOf, messageOf } from "../system/errors.js";
import { PARTIAL_SUFFIX, writeUnsynced } from "../system/files.js";
import type { Reporter } from "../system/progress.js";
import { bytesOfEntry, type Cache, markUsed } from "./cache.js";

/** The number is the version of an entry's bytes, and of the values of every kind. */
const FOLDER = "answers-v2";
export const ANSWERS_FOLDERS = [UNROUTED_ANSWERS, FOLDER];
/** The kind that says what a file once was, which no server can tell again. */
export const WITHDRAWN = "withdrawn";
const CHECKSUM_BYTES = 9;

export interface Answer<Value> {
  value: Value;
  /** When the server last gave or confirmed it, in milliseconds since 1970. */
  checkedAt: number;
  /** What `revision` counts the edits of, such as a page id. */
  identity?: string;
  revision?: number;
  /** Bytes that belong to it, such as a picture. */
  body?: Buffer;
}

/**
 * What one API has answered by one route, for all jobs that share a cache. Each answer is a file, HOST/KIND/xx/DIGEST: a
 * line with the CRC-32 of the rest, a line of JSON, and the body. It appears by rename and needs no lock. An
 * entry that is gone or damaged is simply not there, so none is synced, and `prune` needs no lock either.
 */
export class AnswerStore {
  constructor(
    private readonly cache: Cache,
    private readonly api: URL,
    private readonly report: Pick<Reporter, "warn">,
    /** Where requests for `api` really go. A gateway's answers are not the service's. */
    private readonly route = api,
    /** What the cache's disk has beyond the reserve. */
    private readonly spareBytes = (): number => Number.POSITIVE_INFINITY,
  ) {}

  get<Value>(kind: string, key: string): Answer<Value> | undefined {
    const own = this.read<Value>(this.pathOf(kind, key), key);
    return own ?? migratedAnswer(kind, () => this.read<Value>(this.unroutedPathOf(kind, key), key));
  }

  private read<Value>(path: string, key: string): Answer<Value> | undefined {
    const bytes = bytesOfEntry(path);
    const content = bytes.subarray(CHECKSUM_BYTES);
    if (bytes.toString("latin1", 0, CHECKSUM_BYTES) !== checksumLine(content)) return undefined;
    const end = content.indexOf("\n");
    if (end < 0) return undefined;
    const { key: storedKey, ...answer } = JSON.parse(content.toString("utf8", 0, end));
    if (storedKey !== key) return undefined;
    markUsed(path);
    return { ...answer, body: content.subarray(end + 1) };
  }

  /** For an entry whose being there is all that it says, so that damage to it changes nothing. */
  has(kind: string, key: string): boolean {
    return existsSync(this.pathOf(kind, key)) || existsSync(this.unroutedPathOf(kind, key));
  }

  /** Keeps what is there if that is newer. */
  put<Value>(kind: string, key: string, answer: Answer<Value>): void {
    const stored = this.get(kind, key);
    if (stored && isNewer(stored, answer)) return;
    const { body = Buffer.alloc(0), ...rest } = answer;
    const content = Buffer.concat([Buffer.from(`${JSON.stringify({ key, ...rest })}\n`), body]);
    const path = this.pathOf(kind, key);
    const partial = join(dirname(path), randomUUID() + PARTIAL_SUFFIX);
    this.write(() => {
      if (kind !== WITHDRAWN && this.spareBytes() < content.length)
        throw new Error("its disk has no free space beyond --reserve");
      mkdirSync(dirname(path), { recursive: true });
      writeUnsynced(path, Buffer.concat([Buffer.from(checksumLine(content)), content]), partial);
    });
  }

  /** For an answer that a later one has contradicted. */
  remove(kind: string, key: string): void {
    this.write(() => rmSync(this.pathOf(kind, key), { force: true }));
  }

  /** A cache that cannot be written costs only a warning. */
  private write(change: () => void): void {
    try {
      change();
    } catch (error) {
      const cause = codeOf(error) || messageOf(error);
      this.report.warn(
        `Cannot write to the cache ${this.cache.folder} (${cause}). ` +
          "This job continues, but other jobs must repeat its requests.",
      );
    }
  }

  private pathOf(kind: string, key: string, folder = FOLDER, route = this.route): string {
    const digest = sha256(`${route.href} ${key}`);
    return join(
      this.cache.folder,
      folder,
      encodeURIComponent(this.api.host),
      kind,
      digest.slice(0, 2),
      digest,
    );
  }

  private unroutedPathOf(kind: string, key: string): string {
    return this.pathOf(kind, key, UNROUTED_ANSWERS, this.api);
  }
}

function checksumLine(content: Buffer): string {
  return `${crc32(content).toString(16).padStart(8, "0")}\n`;
}

function isNewer(stored: Answer<unknown>, other: Answer<unknown>): boolean {
  const lead = stored.identity === other.identity ? (stored.revision ?? 0) - (other.revision ?? 0) : 0;
  if (lead !== 0) return lead > 0;
  return stored.checkedAt > other.checkedAt && !isAhead(stored.checkedAt);
}
