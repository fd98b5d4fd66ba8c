import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { formatBytes } from "../../model/units.js";
import { TryLaterError } from "../../system/errors.js";
import { sizeOfFile } from "../../system/files.js";
import type { Stage } from "../../system/progress.js";
import { DEFAULT_RESERVE, freeBytesAt } from "../../work/disk.js";
import { tryLock } from "../../work/lock.js";
import type { RemoteFile } from "./remote-file.js";
import type { Session } from "./session.js";

const RECORDS_FOLDER = ".downloads";
const LOCK_POLL_MS = 200;

const recordSchema = z.object({
  version: z.literal(1),
  /** The published one. */
  digest: z.string(),
  /** Where the part file's bytes came from, and that server's name for their version. */
  from: z.object({ address: z.string(), validator: z.string().optional() }).optional(),
  whole: z.object({ sha256: z.string(), stamp: z.string() }).optional(),
});

export type DownloadRecord = z.infer<typeof recordSchema>;

/** One name in a folder of downloads: the file, its part file, its record and its lock. */
export class Slot {
  readonly path: string;
  readonly part: string;
  private readonly records: string;

  constructor(
    folder: string,
    private readonly name: string,
    private readonly file: RemoteFile,
  ) {
    this.path = join(folder, name);
    this.part = `${this.path}.part`;
    this.records = join(folder, RECORDS_FOLDER);
  }

  /** A record that is lost or cut costs only a check of the file. */
  read(): DownloadRecord | undefined {
    try {
      return recordSchema.parse(JSON.parse(readFileSync(join(this.records, `${this.name}.json`), "utf8")));
    } catch {
      return undefined;
    }
  }

  write(fields: Pick<DownloadRecord, "from" | "whole">): void {
    const record: DownloadRecord = { version: 1, digest: this.file.digest, ...fields };
    writeFileSync(join(this.records, `${this.name}.json`), JSON.stringify(record));
  }

  isOfAnotherFile(): boolean {
    return (this.read()?.digest ?? this.file.digest) !== this.file.digest;
  }

  /** The file's SHA-256, if it passed its check and is untouched since. */
  checkedDigest(): string | undefined {
    const whole = this.isOfAnotherFile() ? undefined : this.read()?.whole;
    return existsSync(this.path) && whole?.stamp === stampOf(this.path) ? whole.sha256 : undefined;
  }

  /** `at` is where the bytes are now. A rename keeps their stamp. */
  noteWhole(sha256: string, at = this.path): void {
    this.write({ whole: { sha256, stamp: stampOf(at) } });
  }

  partBytes(): number {
    return sizeOfFile(this.part);
  }

  /** Waits for any other process that is at this file, and shows how far that one is. */
  async exclusively<T>({ report, signal }: Session, work: () => Promise<T>): Promise<T> {
    mkdirSync(this.records, { recursive: true });
    let waiting: Stage | undefined;
    for (;;) {
      const lock = tryLock(join(this.records, `${this.name}.lock`), 0);
      if (lock) return work().finally(() => lock.close());
      waiting ??= report.stage(`another job is fetching ${this.name}`, {
        total: this.file.bytes,
        unit: "bytes",
        done: this.partBytes(),
      });
      waiting.set(this.partBytes());
      await sleep(LOCK_POLL_MS, undefined, { signal });
    }
  }

  removePart(): void {
    rmSync(this.part, { force: true });
  }
}

function stampOf(path: string): string {
  const { size, mtimeNs } = statSync(path, { bigint: true });
  return `${size}-${mtimeNs}`;
}

/** A folder that many jobs may download into at once. */
export class DownloadFolder {
  readonly path: string;

  constructor(
    path: string,
    private readonly reserve = DEFAULT_RESERVE,
  ) {
    this.path = resolve(path);
  }

  /** The second is for when the name holds other bytes, which some job may depend on. */
  slotsOf(file: RemoteFile): Slot[] {
    const names = [file.name, `${file.digest.slice(0, 12)}-${file.name}`];
    return names.map((name) => new Slot(this.path, name, file));
  }

  recordPath(name: string): string {
    return join(this.path, RECORDS_FOLDER, name);
  }

  /** What is left to download of these, at a glance. */
  lackingBytes(...files: RemoteFile[]): number {
    let lacking = 0;
    for (const file of files) {
      const own = this.slotsOf(file).filter((slot) => !slot.isOfAnotherFile());
      if (own.some((slot) => existsSync(slot.path))) continue;
      lacking += Math.max(0, (file.bytes ?? 0) - Math.max(0, ...own.map((slot) => slot.partBytes())));
    }
    return lacking;
  }

  requireRoom(bytes: number): void {
    const free = freeBytesAt(this.path);
    if (bytes + this.reserve <= free) return;
    throw new TryLaterError(
      "disk",
      `${formatBytes(bytes)} are left to download, and only ${formatBytes(free)} are free at ${this.path}, ` +
        `with a reserve of ${formatBytes(this.reserve)}. Free some space, lower --reserve or name another ` +
        "folder with --dumps, and run the command again.",
    );
  }
}
