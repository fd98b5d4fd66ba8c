import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { InputError } from "../../system/errors.js";
import { readAt } from "../../system/files.js";
import { shellWord } from "../../system/shell.js";
import { decompress } from "../../system/zstd.js";
import { Block } from "./block.js";
import { BLOCK_ROW_BYTES, damagedStore, type Manifest, readManifest, storePaths } from "./layout.js";
import { blocksInIndex, blocksInLog, type HashRange, type OpenFile } from "./title-index.js";

export function formatRef(block: number, entry: number): string {
  return `${block}/${entry}`;
}

export function requireManifest(work: string): Manifest {
  const manifest = readManifest(work);
  if (manifest) return manifest;
  throw new InputError(
    `${work} has no store. Check --work, or first run: wiki store make --work ${shellWord(work)} DUMP`,
  );
}

/** The number of blocks that can be read, the open one included. */
export function blockCount({ blocks, open }: Manifest): number {
  return blocks + (open ? 1 : 0);
}

/**
 * Reads a store as far as its manifest says, whatever `store make` adds meanwhile. It needs neither the lock
 * nor the catalog.
 */
export class Store {
  private readonly paths: ReturnType<typeof storePaths>;
  private readonly files = new Map<string, Promise<OpenFile>>();

  constructor(
    work: string,
    readonly manifest: Manifest,
  ) {
    this.paths = storePaths(work);
  }

  async block(number: number): Promise<Block> {
    const { blocks, open } = this.manifest;
    return new Block(
      await decompress(number === blocks && open ? Buffer.from(open, "base64") : await this.frame(number)),
    );
  }

  /** The blocks that may hold a title whose hash is in the range, last first. */
  async blocksWith(range: HashRange): Promise<number[]> {
    const { complete, pages, log, blocks, open } = this.manifest;
    const found = complete
      ? await blocksInIndex(await this.file(this.paths.titles), pages, range)
      : await blocksInLog(await this.file(this.paths.titleLog), log, range);
    return [...new Set(open ? [...found, blocks] : found)].sort((a, b) => b - a);
  }

  async close(): Promise<void> {
    for (const file of await Promise.allSettled(this.files.values()))
      if (file.status === "fulfilled") await file.value.handle.close();
  }

  private file(path: string): Promise<OpenFile> {
    const file = this.files.get(path) ?? openFile(path);
    this.files.set(path, file);
    return file;
  }

  private async frame(number: number): Promise<Buffer> {
    const [table, pages] = await Promise.all([this.file(this.paths.blocks), this.file(this.paths.pages)]);
    const row = await readAt(table.handle, number * BLOCK_ROW_BYTES, BLOCK_ROW_BYTES);
    if (row.length < BLOCK_ROW_BYTES) throw damagedStore(table.path, `it ends before block ${number}`);
    const [offset, length] = [Number(row.readBigUInt64LE(0)), row.readUInt32LE(8)];
    if (length === 0 || offset + length > this.manifest.bytes)
      throw damagedStore(table.path, `it has a wrong position for block ${number}`);
    const frame = await readAt(pages.handle, offset, length);
    if (crc32(frame, number) === row.readUInt32LE(12)) return frame;
    throw damagedStore(
      pages.path,
      `block ${number}, at byte offset ${offset}, does not match its checksum in ${table.path}`,
    );
  }
}

async function openFile(path: string): Promise<OpenFile> {
  if (!existsSync(path)) throw damagedStore(path, "the file is gone");
  return { path, handle: await open(path, "r") };
}

export async function withStore<T>(
  work: string,
  manifest: Manifest,
  read: (store: Store) => Promise<T>,
): Promise<T> {
  const store = new Store(work, manifest);
  return read(store).finally(() => store.close());
}
