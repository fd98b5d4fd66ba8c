import { existsSync, rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { RetryableFailure } from "../../net/failures.js";
import { bodyOf } from "../../net/statuses.js";
import type { HttpResponse } from "../../net/transport.js";
import { InputError, TryLaterError, WikiError } from "../../system/errors.js";
import { atMirror } from "./dump-host.js";
import { type Enterprise, isAtEnterprise } from "./enterprise.js";
import type { DownloadFolder, Slot } from "./folder.js";
import { Digests, PartFile } from "./part-file.js";
import { type LocalFile, Outdated, type RemoteFile } from "./remote-file.js";
import { isGone, type Session, type SessionRequest } from "./session.js";

const PARTIAL_CONTENT = 206;
const PAST_THE_END = 416;
/** A listing that changes this often in one call is not to be trusted. */
const MOST_RELISTINGS = 2;

function identityOf({ address, digest, bytes }: RemoteFile): unknown[] {
  return [address, digest, bytes];
}

/** An error's message ends with advice for a call that stops, and this one goes on. */
function mirrorTrouble({ name }: RemoteFile, { cause }: WikiError): string {
  return (
    `Downloading ${name} from the mirror failed. ` +
    `${cause instanceof RetryableFailure ? cause.message : ""}`.trim()
  );
}

export interface Routes {
  /** Is asked first for the files of the dump host. */
  mirror?: URL;
  enterprise?: Enterprise;
}

/** Brings files into a folder, one connection at a time. */
export class Downloader {
  /** What this call has received. */
  bytes = 0;

  constructor(
    private readonly session: Session,
    private readonly folder: DownloadFolder,
    private readonly routes: Routes = {},
  ) {}

  /** Files that belong together. If one has changed or vanished, `relist` names those to take instead. */
  async fetchAll(listed: RemoteFile[], relist: () => Promise<RemoteFile[]>): Promise<LocalFile[]> {
    let files = listed;
    for (let relistings = 0; ; relistings++) {
      const fetched: LocalFile[] = [];
      try {
        for (const file of files) fetched.push(await this.fetch(file));
        return fetched;
      } catch (error) {
        if (!(error instanceof Outdated) || relistings === MOST_RELISTINGS) throw error;
        const failed = files[fetched.length];
        files = await relist();
        if (files.some((file) => isDeepStrictEqual(identityOf(file), identityOf(failed)))) throw error;
        this.session.report.warn(`${error.finding} Starting again with the files that the server lists now.`);
        await this.abandon(failed, files);
      }
    }
  }

  private async abandon(file: RemoteFile, successors: RemoteFile[]): Promise<void> {
    if (successors.some(({ digest }) => digest === file.digest)) return;
    for (const slot of this.folder.slotsOf(file).filter((slot) => slot.partBytes() > 0)) {
      await slot.exclusively(this.session, async () => slot.isOfAnotherFile() || slot.removePart());
    }
  }

  private async fetch(file: RemoteFile): Promise<LocalFile> {
    const slots = this.folder.slotsOf(file);
    for (const slot of slots) {
      // A file that is there needs no lock, so a folder that is only readable serves too.
      const sha256 = slot.checkedDigest();
      if (sha256) return { path: slot.path, sha256 };
    }
    for (const slot of slots) {
      const sha256 = await slot.exclusively(this.session, () => this.fill(slot, file));
      if (sha256) return { path: slot.path, sha256 };
    }
    throw new WikiError(
      "failed",
      `${slots[0].path} is not the published file. Remove it, and run the command again.`,
    );
  }

  /** The SHA-256 of the file, once the slot has it. Undefined if the slot holds something else. */
  private async fill(slot: Slot, file: RemoteFile): Promise<string | undefined> {
    if (existsSync(slot.path)) {
      if (slot.isOfAnotherFile()) return undefined;
      const sha256 = slot.checkedDigest() ?? (await Digests.of(slot.path, file, this.session)).verified();
      if (sha256) slot.noteWhole(sha256);
      const isOurs = slot.read()?.whole !== undefined;
      if (sha256 || !isOurs) return sha256;
      this.session.report.warn(`${slot.path} is damaged, so it is downloaded again.`);
      rmSync(slot.path);
    }
    const part = await PartFile.open(this.session, this.folder, slot, file);
    try {
      await this.tryMirror(part, file);
      await this.complete(part, file, file.address);
      return await part.publish();
    } finally {
      part.close();
    }
  }

  private async tryMirror(part: PartFile, file: RemoteFile): Promise<void> {
    const address = this.routes.mirror && atMirror(this.routes.mirror, file.address);
    try {
      if (address) await this.complete(part, file, address);
    } catch (error) {
      const isOurDisk = error instanceof TryLaterError && error.reason === "disk";
      if (!(error instanceof WikiError) || isOurDisk) throw error;
      this.session.report.detail(error.message);
      const finding = error instanceof Outdated ? error.finding : mirrorTrouble(file, error);
      this.session.report.warn(`${finding} Trying the original server instead.`);
    }
  }

  /** Returns only with a whole part file. One with a wrong digest is emptied. */
  private async complete(part: PartFile, file: RemoteFile, address: string): Promise<void> {
    if (part.isWhole) return;
    const hadBytes = part.bytes > 0;
    await this.session.patiently(
      address,
      () => this.transfer(part, address),
      () => part.bytes,
    );
    if (part.isWhole) return;
    part.empty();
    const finding = `${address} does not match its published ${file.algorithm.toUpperCase()} checksum.`;
    if (!hadBytes) throw new Outdated(finding, "The download was discarded. Try again later.");
    this.session.report.warn(
      `${finding} The part that was downloaded earlier may be damaged, so the download starts again.`,
    );
    await this.complete(part, file, address);
  }

  private transfer(part: PartFile, address: string): Promise<void> {
    const request: SessionRequest = {
      address,
      headers: part.headersFor(address),
      receive: (response) => part.receive(address, { ...response, body: this.counted(response.body) }),
    };
    const read = (response: HttpResponse): void => {
      if (isGone(response)) throw new Outdated(`${address} is not there (HTTP ${response.status}).`);
      if (response.status !== PARTIAL_CONTENT && response.status !== PAST_THE_END) bodyOf(response);
    };
    const { enterprise } = this.routes;
    if (!isAtEnterprise(address)) return this.session.once(request, read);
    if (enterprise) return enterprise.once(request, read);
    throw new InputError(
      "The job began with snapshots of Wikimedia Enterprise. Set WME_USERNAME and WME_PASSWORD, " +
        "or add --restart to take articles from the API.",
    );
  }

  private async *counted(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of body) {
      this.bytes += chunk.length;
      yield chunk;
    }
  }
}
