import { withBlockChecksum } from "../../dumps/bz2-edges.js";
import { type Dump, damaged, END_OF_FILE } from "../../dumps/dump.js";
import { addTally, checkTally, emptyTally, type LineTally } from "../../dumps/json-lines.js";
import { checkRecordLength, RecordError } from "../../dumps/records.js";
import type { Contents } from "../../model/item.js";
import { appendFrame, appendTrailer } from "../../sources/wikidata/index-frame.js";
import { createReader, ITEM_SCAN, indexOnly } from "../../sources/wikidata/item-reader.js";
import type { AppendFile } from "../../system/append-file.js";
import { InputError } from "../../system/errors.js";
import type { Checksum, SliceContent } from "./slice-files.js";

const DELIMITER = Buffer.from(ITEM_SCAN.delimiter);

/**
 * Makes an index of a dump's slices, in file order. It does what none of them could alone: it reads the
 * records across their edges, and proves the streams' checksums and the array's end.
 */
export class IndexJoiner {
  readonly tally = emptyTally();
  private readonly scan = indexOnly();
  /** The record whose end has not come yet. */
  private open = { from: 0, bytes: Buffer.alloc(0) as Buffer };
  private streamChecksum = 0;

  constructor(
    private readonly dump: Dump,
    private readonly file: AppendFile,
    /** What all the slices hold. */
    private readonly contents: Contents,
  ) {}

  async add({ head, tail, seams, frames, tally, checksums }: SliceContent): Promise<void> {
    this.checkStreams(checksums);
    this.extendRecord(head);
    if (!seams) return;
    await this.closeRecord(seams.headTo);
    this.append(frames, tally);
    this.open = { from: seams.tailFrom, bytes: tail };
  }

  async finish(): Promise<void> {
    await this.closeRecord(END_OF_FILE);
    checkTally(this.dump, this.tally, "a Wikidata JSON dump", true);
    appendTrailer(this.file, this.dump, this.tally.anonymous);
  }

  private checkStreams(checksums: Checksum[]): void {
    for (const [bit, crc, isEnd] of checksums) {
      if (isEnd && crc !== this.streamChecksum)
        throw damaged(this.dump, { start: bit, end: bit }, "the stream's checksum is wrong");
      this.streamChecksum = isEnd ? 0 : withBlockChecksum(this.streamChecksum, crc);
    }
  }

  private extendRecord(bytes: Buffer): void {
    try {
      checkRecordLength(this.open.bytes.length + bytes.length, DELIMITER);
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      throw new InputError(`${this.dump.path}: ${error.message}. Check that it is the right dump.`);
    }
    this.open.bytes = Buffer.concat([this.open.bytes, bytes]);
  }

  private async closeRecord(to: number): Promise<void> {
    const reader = createReader(this.scan);
    reader.read(this.open.bytes, { from: this.open.from, to });
    const { frame, tally } = await reader.finish();
    this.append([frame], tally);
  }

  private append(frames: Uint8Array[], tally: LineTally): void {
    for (const frame of frames) appendFrame(this.file, frame, this.contents);
    addTally(this.tally, tally);
    checkTally(this.dump, this.tally, "a Wikidata JSON dump", false);
  }
}
