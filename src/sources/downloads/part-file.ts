import { createHash, type Hash } from "node:crypto";
import { closeSync, createReadStream, ftruncateSync, openSync, statSync, writeFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { dirname } from "node:path";
import { formatCount } from "../../model/units.js";
import { excerpt, RetryableFailure, Unanswered } from "../../net/failures.js";
import type { HttpResponse } from "../../net/transport.js";
import { explained, messageOf, WikiError } from "../../system/errors.js";
import { syncPath } from "../../system/files.js";
import type { DownloadFolder, Slot } from "./folder.js";
import { Outdated, type RemoteFile } from "./remote-file.js";
import { AS_STORED, type Session } from "./session.js";

/** The published kind of digest and the SHA-256, taken in one pass. */
export class Digests {
  bytes = 0;
  private readonly sha256 = createHash("sha256");
  private readonly published?: Hash;

  constructor(private readonly file: RemoteFile) {
    if (file.algorithm !== "sha256") this.published = createHash(file.algorithm);
  }

  /** Those of what is on the disk already. */
  static async of(path: string, file: RemoteFile, { report, signal }: Session): Promise<Digests> {
    const digests = new Digests(file);
    const total = statSync(path).size;
    if (total === 0) return digests;
    const stage = report.stage(`checking ${file.name}`, { total, unit: "bytes" });
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20, signal })) {
      digests.update(chunk);
      stage.set(digests.bytes);
    }
    return digests;
  }

  update(chunk: Buffer): void {
    this.sha256.update(chunk);
    this.published?.update(chunk);
    this.bytes += chunk.length;
  }

  /** The SHA-256, if the bytes so far are the published file. */
  verified(): string | undefined {
    const sha256 = this.sha256.copy().digest("hex");
    return (this.published?.copy().digest("hex") ?? sha256) === this.file.digest ? sha256 : undefined;
  }
}

const CHECK_DISK_EVERY_BYTES = 2 ** 25;
const CONTENT_RANGE = /^bytes (\d+)-\d+\/(\d+|\*)$/;

type Arriving = HttpResponse<AsyncIterable<Buffer>>;

/** The start of a download. Each chunk is written as it comes, so a kill loses only what was in flight. */
export class PartFile {
  private constructor(
    private readonly session: Session,
    private readonly folder: DownloadFolder,
    private readonly slot: Slot,
    private readonly file: RemoteFile,
    private readonly descriptor: number,
    private digests: Digests,
  ) {}

  /** The caller holds the slot's lock. */
  static async open(
    session: Session,
    folder: DownloadFolder,
    slot: Slot,
    file: RemoteFile,
  ): Promise<PartFile> {
    if (slot.isOfAnotherFile()) slot.removePart();
    const digests = slot.partBytes() > 0 ? await Digests.of(slot.part, file, session) : new Digests(file);
    return new PartFile(session, folder, slot, file, openSync(slot.part, "a"), digests);
  }

  get bytes(): number {
    return this.digests.bytes;
  }

  get isWhole(): boolean {
    return this.digests.verified() !== undefined;
  }

  /** Bytes from another server are continued without a validator. The digest is the judge of them. */
  headersFor(address: string): Record<string, string> {
    if (this.bytes === 0) return AS_STORED;
    const from = this.slot.read()?.from;
    const validator = from?.address === address ? from.validator : undefined;
    return { ...AS_STORED, range: `bytes=${this.bytes}-`, ...(validator && { "if-range": validator }) };
  }

  /** Takes a 200 or a 206. */
  async receive(address: string, response: Arriving): Promise<void> {
    const { report } = this.session;
    const total = this.announcedSize(address, response);
    if (response.status === 200 && this.bytes > 0) {
      report.warn(`${address} has changed, or its server cannot resume. The download starts again.`);
      this.empty();
    }
    this.onDisk(() => this.slot.write({ from: { address, validator: validatorOf(response) } }));
    const stage = report.stage(`downloading ${this.file.name}`, { total, unit: "bytes", done: this.bytes });
    let checkDiskAt = 0;
    for await (const chunk of response.body) {
      if (total !== undefined && this.bytes + chunk.length > total) {
        throw new Outdated(`${address} is longer than the ${formatCount(total)} bytes that are listed.`);
      }
      if (this.bytes >= checkDiskAt) {
        this.folder.requireRoom((total ?? this.bytes) - this.bytes);
        checkDiskAt = this.bytes + CHECK_DISK_EVERY_BYTES;
      }
      this.onDisk(() => writeFileSync(this.descriptor, chunk));
      this.digests.update(chunk);
      stage.set(this.bytes);
    }
    if (total !== undefined && this.bytes < total) throw new Unanswered("network", "The file was cut short.");
  }

  empty(): void {
    this.onDisk(() => ftruncateSync(this.descriptor));
    this.digests = new Digests(this.file);
  }

  /** Gives a whole file its name, and returns its SHA-256. */
  async publish(): Promise<string> {
    const { slot } = this;
    const sha256 = this.digests.verified() as string;
    await syncPath(slot.part);
    slot.noteWhole(sha256, slot.part);
    await rename(slot.part, slot.path);
    await syncPath(dirname(slot.path));
    return sha256;
  }

  close(): void {
    closeSync(this.descriptor);
    if (this.bytes === 0) this.slot.removePart();
  }

  /** A file of another size is refused now, and not after hours. */
  private announcedSize(address: string, { status, header }: Arriving): number | undefined {
    const range = header("content-range") ?? "";
    const [, start, ofRange] = CONTENT_RANGE.exec(range) ?? [];
    if (status === 206 && Number(start) !== this.bytes) {
      throw new RetryableFailure(
        "bad_answer",
        `The request was for the bytes from ${this.bytes} on, ` +
          `but the server sent the range "${excerpt(range)}".`,
      );
    }
    const announced = Number(status === 206 ? ofRange : header("content-length"));
    const listed = this.file.isSizeRough ? undefined : this.file.bytes;
    if (Number.isNaN(announced)) return listed;
    if (listed === undefined || listed === announced) return announced;
    throw new Outdated(
      `${address} has ${formatCount(announced)} bytes, but its listing says ${formatCount(listed)}.`,
    );
  }

  /** Keeps a fault of the disk from being taken for one of the network. */
  private onDisk(write: () => void): void {
    try {
      write();
    } catch (cause) {
      const error = explained(cause, this.slot.part);
      if (error instanceof WikiError) throw error;
      throw new WikiError("failed", `Cannot write to ${this.slot.part}: ${messageOf(cause)}.`, { cause });
    }
  }
}

/** If-Range takes no weak tag. */
function validatorOf({ header }: Arriving): string | undefined {
  const tag = header("etag");
  return tag?.startsWith('"') ? tag : header("last-modified");
}
