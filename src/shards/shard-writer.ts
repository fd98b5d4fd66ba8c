import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { replaceFile } from "../system/files.js";
import { limited } from "../system/in-order.js";
import { compress } from "../system/zstd.js";
import { FRAME_BYTES, type ShardFile, TAR_BLOCK, ZSTD_LEVEL } from "./format.js";
import type { Member } from "./members.js";

/**
 * Each takes about 50 MiB: a copy of the frame, zstd's tables and the result. The one thread that fills
 * frames cannot feed more than these.
 */
const MOST_COMPRESSIONS = 6;
/** Frames that are being filled or written while the others are compressed. */
const SPARE_FRAMES = 2;

export interface WriterOptions {
  threads: number;
  signal: AbortSignal;
  /** Called before each frame goes to the disk. It may throw. */
  beforeFrame(): void;
}

/** The buffers for frames. Whoever finds none waits, which bounds the bytes in flight. */
class FramePool {
  private readonly free: Buffer[];
  private readonly waiting: ((frame: Buffer) => void)[] = [];

  constructor(count: number) {
    this.free = Array.from({ length: count }, () => Buffer.allocUnsafe(FRAME_BYTES));
  }

  async take(): Promise<Buffer> {
    return this.free.pop() ?? new Promise((resume) => this.waiting.push(resume));
  }

  giveBack(frame: Buffer): void {
    const resume = this.waiting.shift();
    if (resume) resume(frame);
    else this.free.push(frame);
  }
}

/** Writes shards. Any number may be under way: they share the frames, and the threads that compress. */
export class ShardWriter {
  private readonly frames: FramePool;
  private readonly compress: (frame: Buffer) => Promise<Buffer>;

  constructor(private readonly options: WriterOptions) {
    const compressions = Math.min(options.threads, MOST_COMPRESSIONS);
    this.frames = new FramePool(compressions + SPARE_FRAMES);
    this.compress = limited(compressions, async (frame) => {
      options.signal.throwIfAborted();
      return compress(frame, ZSTD_LEVEL);
    });
  }

  /** The shard appears by rename, after `beforeRename`. The caller syncs the folder. */
  write(
    path: string,
    members: Iterable<Member>,
    beforeRename?: (written: ShardFile) => Promise<void>,
  ): Promise<ShardFile> {
    const create = async (partial: string): Promise<ShardFile> => {
      const written = await this.writeFile(partial, members);
      await beforeRename?.(written);
      return written;
    };
    return replaceFile(path, create, { deferFolderSync: true });
  }

  private async writeFile(path: string, members: Iterable<Member>): Promise<ShardFile> {
    const digest = createHash("sha256");
    let bytes = 0;
    const file = await open(path, "w");
    try {
      await this.pack(new TarFrames(members), (packed) => {
        this.options.beforeFrame();
        digest.update(packed);
        bytes += packed.length;
        return file.writeFile(packed);
      });
    } finally {
      await file.close();
    }
    return { sha256: digest.digest("hex"), bytes };
  }

  /** A frame goes back to the pool once written, which waits only for earlier frames of its own shard. */
  private async pack(tar: TarFrames, append: (packed: Buffer) => Promise<void>): Promise<void> {
    const errors: unknown[] = [];
    const packFrame = async (frame: Buffer, earlierFrames: Promise<void>): Promise<void> => {
      try {
        const packed = await this.compress(tar.fill(frame));
        await earlierFrames;
        if (errors.length === 0) await append(packed);
      } catch (error) {
        errors.push(error);
        await earlierFrames;
      } finally {
        this.frames.giveBack(frame);
      }
    };
    let allFrames = Promise.resolve();
    while (!tar.isAtEnd && errors.length === 0) allFrames = packFrame(await this.frames.take(), allFrames);
    await allFrames;
    if (errors.length > 0) throw errors[0];
  }
}

const SIZE_AT = 124;
const CHECKSUM_AT = 148;

/** A ustar header for a file of mode 0644 with owner and time 0, without name, size and checksum. */
const HEADER = Buffer.alloc(TAR_BLOCK);
HEADER.write("0000644\u00000000000\u00000000000\0", 100);
HEADER.write("00000000000\0        0", 136);
HEADER.write("ustar\u000000", 257);
const HEADER_SUM = HEADER.reduce((sum, byte) => sum + byte, 0);
const ZEROS = Buffer.alloc(2 * TAR_BLOCK);

/** Writes a tar straight into its caller's frames. tar-stream takes longer for a small member than zstd. */
class TarFrames {
  private readonly pieces: Iterator<Buffer, void>;
  /** The piece that comes next, and how much of it the last frame took. */
  private piece?: Buffer = Buffer.alloc(0);
  private taken = 0;

  constructor(members: Iterable<Member>) {
    this.pieces = piecesOf(members);
  }

  get isAtEnd(): boolean {
    return this.piece === undefined;
  }

  /** Returns the part that was filled, which is all of `frame` unless the tar ends in it. */
  fill(frame: Buffer): Buffer {
    let length = 0;
    while (this.piece) {
      const copied = this.piece.copy(frame, length, this.taken);
      length += copied;
      this.taken += copied;
      if (this.taken < this.piece.length) break;
      this.piece = this.pieces.next().value as Buffer | undefined;
      this.taken = 0;
    }
    return frame.subarray(0, length);
  }
}

const PADDINGS = Array.from({ length: TAR_BLOCK }, (_, length) => ZEROS.subarray(0, length));

function* piecesOf(members: Iterable<Member>): Generator<Buffer, void> {
  const header = Buffer.from(HEADER);
  for (const { name, bytes } of members) {
    const size = bytes.length.toString(8).padStart(11, "0");
    header.fill(0, 0, 100);
    const sum = HEADER_SUM + writeAscii(header, name, 0) + writeAscii(header, size, SIZE_AT);
    writeAscii(header, `${sum.toString(8).padStart(6, "0")}\0`, CHECKSUM_AT);
    yield header;
    yield bytes;
    yield PADDINGS[-bytes.length & (TAR_BLOCK - 1)];
  }
  yield ZEROS;
}

/** Returns the sum of the bytes. */
function writeAscii(target: Buffer, text: string, offset: number): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) {
    target[offset + at] = text.charCodeAt(at);
    sum += target[offset + at];
  }
  return sum;
}
