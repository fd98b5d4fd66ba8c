import { rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { AppendFile } from "../../system/append-file.js";
import { writeAtomically } from "../../system/files.js";
import { compress, decompress } from "../../system/zstd.js";
import { BLOCK_BYTES, Block, type Entry, encodeBlock, entryBytes } from "./block.js";
import {
  BLOCK_ROW_BYTES,
  type Extent,
  encodeManifest,
  type Manifest,
  type Origin,
  storePaths,
} from "./layout.js";
import { logPairs, sortedLog, titleHash } from "./title-index.js";

// At level 4 the store is over 1.25 times the .bz2, and higher levels save little for their time.
const ZSTD_LEVEL = 5;

export const EMPTY: Extent = { pages: 0, blocks: 0, bytes: 0, checksum: 0, log: { bytes: 0, checksum: 0 } };

/**
 * Cuts pages into blocks by their sizes alone, so the store does not show how they arrived, and compresses
 * several blocks at once.
 */
export class StoreWriter {
  private readonly paths: ReturnType<typeof storePaths>;
  private readonly files: Record<"pages" | "blocks" | "log", AppendFile>;
  private readonly compressing: { frame: Promise<Buffer>; hashes: number[] }[] = [];
  private entries: Entry[] = [];
  private hashes: number[] = [];
  private openBytes = 0;
  private pages: number;
  private checksum: number;
  private logChecksum: number;

  private constructor(
    private readonly work: string,
    readonly origin: Origin,
    private readonly threads: number,
    from: Extent,
  ) {
    this.paths = storePaths(work);
    this.files = {
      pages: new AppendFile(this.paths.pages, from.bytes),
      blocks: new AppendFile(this.paths.blocks, from.blocks * BLOCK_ROW_BYTES),
      log: new AppendFile(this.paths.titleLog, from.log.bytes),
    };
    [this.pages, this.checksum, this.logChecksum] = [from.pages, from.checksum, from.log.checksum];
  }

  /** Goes on from an extent that `commit` gave. */
  static async open(work: string, origin: Origin, threads: number, from: Extent): Promise<StoreWriter> {
    // A kill may have left the manifest one commit ahead, and it must not name bytes that are about to be cut
    // off.
    await writeManifest(work, { ...from, complete: false, ...origin });
    const writer = new StoreWriter(work, origin, threads, from);
    const held = from.open ? new Block(await decompress(Buffer.from(from.open, "base64"))).entries() : [];
    for (const entry of held) writer.hold(entry, titleHash(entry.title.toString()));
    return writer;
  }

  async add(entries: Entry[], hashes: Uint32Array): Promise<void> {
    for (let index = 0; index < entries.length; index++) {
      this.pages++;
      this.hold(entries[index], hashes[index]);
      if (this.openBytes < BLOCK_BYTES) continue;
      await this.writeUntil(this.threads - 1);
      this.seal();
    }
  }

  /** Makes every page so far durable, and visible to readers. */
  async commit(): Promise<Extent> {
    const [frame] = await Promise.all([
      this.entries.length > 0 ? compress(encodeBlock(this.entries), 1) : undefined,
      this.writeUntil(0),
    ]);
    const extent = { ...this.sync(), open: frame?.toString("base64") };
    await writeManifest(this.work, { ...extent, complete: false, ...this.origin });
    return extent;
  }

  /** Writes the last block and the title index. `onTitles` may throw to stop. */
  async finish(onTitles: (count: number) => void): Promise<void> {
    if (this.entries.length > 0) this.seal();
    await this.writeUntil(0);
    const extent = this.sync();
    const log = { path: this.paths.titleLog, handle: await open(this.paths.titleLog, "r") };
    await writeAtomically(this.paths.titles, sortedLog(log, extent.log, onTitles)).finally(() =>
      log.handle.close(),
    );
    await writeManifest(this.work, { ...extent, log: EMPTY.log, complete: true, ...this.origin });
    rmSync(this.paths.titleLog);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.compressing.map(({ frame }) => frame));
    for (const file of Object.values(this.files)) file.close();
  }

  private hold(entry: Entry, hash: number): void {
    this.entries.push(entry);
    this.hashes.push(hash);
    this.openBytes += entryBytes(entry);
  }

  private seal(): void {
    this.compressing.push({ frame: compress(encodeBlock(this.entries), ZSTD_LEVEL), hashes: this.hashes });
    [this.entries, this.hashes, this.openBytes] = [[], [], 0];
  }

  /** Writes the oldest sealed blocks until only `left` are waiting. */
  private async writeUntil(left: number): Promise<void> {
    const { pages, blocks, log } = this.files;
    const due = this.compressing.splice(0, Math.max(0, this.compressing.length - left));
    for (const { frame: compressed, hashes } of due) {
      const frame = await compressed;
      const number = blocks.length / BLOCK_ROW_BYTES;
      const row = Buffer.alloc(BLOCK_ROW_BYTES);
      row.writeBigUInt64LE(BigInt(pages.append(frame)), 0);
      row.writeUInt32LE(frame.length, 8);
      row.writeUInt32LE(crc32(frame, number), 12);
      const pairs = logPairs(hashes, number);
      blocks.append(row);
      log.append(pairs);
      this.checksum = crc32(row, this.checksum);
      this.logChecksum = crc32(pairs, this.logChecksum);
    }
  }

  private sync(): Extent {
    const { pages, blocks, log } = this.files;
    return {
      pages: this.pages,
      blocks: blocks.sync() / BLOCK_ROW_BYTES,
      bytes: pages.sync(),
      checksum: this.checksum,
      log: { bytes: log.sync(), checksum: this.logChecksum },
    };
  }
}

function writeManifest(work: string, manifest: Manifest): Promise<void> {
  return writeAtomically(storePaths(work).manifest, encodeManifest(manifest));
}
