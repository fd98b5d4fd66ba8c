import type { Upload } from "../../catalog/requests.js";
import type { CommonsFact } from "../../model/fact-types.js";
import { type Outcome, Postponed, RetryableFailure } from "../../net/failures.js";
import { CONTROL_FILE } from "../../net/mediawiki/action-api.js";
import { MEDIA_CONNECTIONS } from "../../net/pace.js";
import { BusyStop } from "../../net/stops.js";
import { sha256 } from "../../system/digest.js";
import { Serial } from "../../system/serial.js";
import type { Connection, Network } from "../../work/network.js";
import { type Note, note } from "../../work/notes.js";
import { findPicture, type StoredAsset, storeAsset, uploadOf } from "./asset-store.js";
import { askThumbnail } from "./descriptions.js";
import type { Endpoint } from "./endpoint.js";
import { THUMBNAIL_WIDTH } from "./file-pages.js";
import { hasMediaHosts, Media } from "./media.js";
import { pictureFault, SMALLER_WIDTHS, type Source, sourceOf } from "./pictures.js";
import type { Session } from "./session.js";

export type Asset = Source & StoredAsset;

/** Set for a file at whose thumbnail a call stopped as busy. */
function busyNote(key: string): Note<true> {
  return note("busy thumbnails", key);
}

/** Gets and stores pictures, one after another on each connection. */
export class Downloads {
  count = 0;
  bytes = 0;
  /** Whether they may go on while the API is asked. */
  readonly areBesideApi: boolean;
  private readonly ending = new AbortController();
  private readonly signal: AbortSignal;
  private readonly queues: { serial: Serial; connection: Connection; media: Media }[];

  constructor(
    private readonly session: Session,
    network: Network,
    endpoint: Endpoint,
  ) {
    this.areBesideApi = hasMediaHosts(endpoint);
    this.signal = AbortSignal.any([session.context.signal, this.ending.signal]);
    const connections = this.areBesideApi
      ? Array.from({ length: MEDIA_CONNECTIONS }, (_, number) => network.connect(this.signal, number))
      : [network.main];
    this.queues = connections.map((connection) => ({
      serial: new Serial(),
      connection,
      media: new Media(connection.client, endpoint),
    }));
  }

  /** Queues a file. What ends the step ends all downloads, and each of them rejects with it. */
  async add(description: CommonsFact): Promise<Outcome<Asset>> {
    const usual = sourceOf(description.imageinfo);
    if (usual instanceof RetryableFailure) return usual;
    // A file has the same queue under each of its names and in each job, so it is fetched once. Originals
    // have one queue, so that none is under way when another is refused.
    const number = usual.input === "original" ? 0 : description.pageid % this.queues.length;
    return this.queues[number].serial.run(async () => {
      try {
        this.signal.throwIfAborted();
        return await this.assetOf(description, usual, number);
      } catch (error) {
        this.ending.abort(error);
        throw this.signal.reason;
      }
    });
  }

  throwIfStopped(): void {
    this.signal.throwIfAborted();
  }

  /** Drops what is queued. Nothing touches the job afterwards. */
  async close(): Promise<void> {
    this.ending.abort();
    for (const { serial } of this.queues) await serial.idle();
  }

  private async assetOf(description: CommonsFact, usual: Source, number: number): Promise<Outcome<Asset>> {
    const { context, shared } = this.session;
    const { connection, media } = this.queues[number];
    const upload = uploadOf(description);
    const known = findPicture(context, upload);
    if (known) shared.putPicture(upload, known);
    else context.checkDisk();
    let source: Outcome<Source> | undefined;
    const download = async (): Promise<Outcome<Buffer>> => {
      const picture = await this.download(media, description.key, usual, upload);
      source = picture instanceof Postponed ? await this.smallerSource(description) : usual;
      if (source === usual) return picture;
      return source instanceof RetryableFailure
        ? source
        : this.download(media, description.key, source, upload);
    };
    const picture = known ?? (await connection.fetchOnce(() => shared.picture(upload), download));
    if (picture instanceof RetryableFailure) return picture;
    // A stored picture that is not the original was taken in its place.
    const isSmaller = usual.input === "original" && pictureFault(picture, usual, upload.sha1);
    source ??= isSmaller ? await this.smallerSource(description) : usual;
    if (source instanceof RetryableFailure) return source;
    const stored = known
      ? { sha256: sha256(known), bytes: known.length }
      : await storeAsset(context, upload, picture, number);
    return { ...source, ...stored };
  }

  private async smallerSource({ key, imageinfo }: CommonsFact): Promise<Outcome<Source>> {
    const width = SMALLER_WIDTHS.find((each) => each < Number(imageinfo.width));
    if (width) return askThumbnail(this.session.api, key, width);
    return new RetryableFailure(
      "original_refused",
      "The server refuses the original for now, and it is too narrow for a thumbnail.",
    );
  }

  private async download(
    media: Media,
    key: string,
    source: Source,
    upload: Upload,
  ): Promise<Outcome<Buffer>> {
    const { shared } = this.session;
    const bytes = await this.ask(media, key, source);
    if (bytes instanceof RetryableFailure) return bytes;
    const fault = pictureFault(bytes, source, upload.sha1);
    if (fault) return fault;
    this.count++;
    this.bytes += bytes.length;
    shared.putPicture(upload, bytes);
    return bytes;
  }

  /**
   * A thumbnail that the server is too busy for stops the step once. If a later call is given another picture
   * and again not this one, the fault is the file's.
   */
  private async ask(media: Media, key: string, source: Source): Promise<Outcome<Buffer>> {
    const { context, ledger } = this.session;
    const wasBusy = busyNote(key);
    const isTriedOnce = wasBusy.get(context.catalog) === true && (await this.servesControl(media, source));
    const control = (): Promise<boolean> => this.servesControl(media, source);
    try {
      const hasFailedBefore = ledger.hasHttpError("file", key);
      const picture = await media.download(source, { hasFailedBefore, isTriedOnce, control });
      if (isTriedOnce && !(picture instanceof RetryableFailure)) wasBusy.clear(context.catalog);
      return picture;
    } catch (error) {
      if (!(error instanceof BusyStop) || error.isOutage) throw error;
      wasBusy.set(context.catalog, true);
      if (!isTriedOnce) throw error;
      return new RetryableFailure(
        "http_error",
        "The server reports that it is busy, but only for this thumbnail.",
      );
    }
  }

  /** Whether the host answers for an ordinary file. Its description says whether to take its original. */
  private async servesControl(media: Media, { input }: Source): Promise<boolean> {
    const width = input === "original" ? THUMBNAIL_WIDTH : Math.min(...SMALLER_WIDTHS);
    const source = await askThumbnail(this.session.api, CONTROL_FILE, width);
    // Another wiki may lack the file, and has then just answered from the host of its media.
    if (source instanceof RetryableFailure) return !this.areBesideApi && source.reason === "changed";
    return !((await media.download(source)) instanceof RetryableFailure);
  }
}
