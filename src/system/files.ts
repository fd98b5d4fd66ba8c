import { randomBytes } from "node:crypto";
import { closeSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { type FileHandle, mkdir, open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { codeOf, withPath } from "./errors.js";

/**
 * Ends the name of a file that is still being written. A kill may leave one; the next write of that file
 * removes it.
 */
export const PARTIAL_SUFFIX = ".partial";

/** The file's name, its writer's process id and a token. SQLite may add a journal. */
const PARTIAL_NAME = /^(.*)\.(\d+)-([0-9a-f]{8})\.partial(?:-journal)?$/s;
/** A folder with more files is listed only once, or writing them all would take quadratic time. */
const LARGE_FOLDER = 1000;

const partialsInLargeFolders = new Map<string, string[]>();
const tokensInUse = new Set<string>();

export interface ReplaceOptions {
  /** Where to write first. Default: beside the file, under a name that no other writer has. */
  partial?: string;
  /** Leave `syncPath` on the folder to the caller, who writes many files into it. */
  deferFolderSync?: boolean;
}

/** Makes a file or a folder's entries durable. */
export async function syncPath(path: string): Promise<void> {
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}

/** The file that a half-written one was to become. Undefined for any other name. */
export function targetOfPartial(name: string): string | undefined {
  if (!name.endsWith(PARTIAL_SUFFIX)) return undefined;
  return PARTIAL_NAME.exec(name)?.[1] ?? name.slice(0, -PARTIAL_SUFFIX.length);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/**
 * Removes what killed writers of this file have left. A writer on another machine looks dead from here. It then
 * fails at its rename, and spoils nothing.
 */
async function removeAbandoned(path: string): Promise<void> {
  const folder = dirname(path);
  const names = partialsInLargeFolders.get(folder) ?? (await readdir(folder));
  const partials = names.filter((name) => PARTIAL_NAME.test(name));
  if (names.length > LARGE_FOLDER) partialsInLargeFolders.set(folder, partials);
  for (const name of partials) {
    const [, target, pid, token] = PARTIAL_NAME.exec(name) as string[];
    const isInUse = Number(pid) === process.pid ? tokensInUse.has(token) : isRunning(Number(pid));
    if (target === basename(path) && !isInUse) await rm(join(folder, name), { force: true });
  }
}

/**
 * Lets `create` make a file under another name, then makes it durable and renames it: a reader sees the old
 * file or the new one, whole. Of writers that overlap, the last to end wins.
 */
export async function replaceFile<T>(
  path: string,
  create: (partial: string) => Promise<T>,
  options: ReplaceOptions = {},
): Promise<T> {
  const token = randomBytes(4).toString("hex");
  const partial = options.partial ?? `${path}.${process.pid}-${token}${PARTIAL_SUFFIX}`;
  await mkdir(dirname(path), { recursive: true });
  await rm(options.partial ?? path + PARTIAL_SUFFIX, { force: true });
  if (options.partial === undefined) await removeAbandoned(path);
  tokensInUse.add(token);
  try {
    const result = await create(partial);
    await syncPath(partial);
    await rename(partial, path);
    if (!options.deferFolderSync) await syncPath(dirname(path));
    return result;
  } catch (error) {
    await rm(partial, { force: true });
    throw withPath(error, path);
  } finally {
    tokensInUse.delete(token);
  }
}

/** `replaceFile` for content that is at hand or comes in chunks. */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
  options?: ReplaceOptions,
): Promise<void> {
  await replaceFile(path, (partial) => writeFile(partial, content), options);
}

/** Reads `length` bytes, or fewer at the end of the file. */
export async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const { bytesRead } = await file.read(buffer, filled, length - filled, position + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return buffer.subarray(0, filled);
}

export async function readRange(path: string, position: number, length: number): Promise<Buffer> {
  const file = await open(path, "r");
  return readAt(file, position, length).finally(() => file.close());
}

/** Joins many small texts into few large ones, so that writing them takes few system calls. */
export async function* inLargeChunks(
  texts: Iterable<string> | AsyncIterable<string>,
): AsyncGenerator<string> {
  let chunk = "";
  for await (const text of texts) {
    chunk += text;
    if (chunk.length < 2 ** 18) continue;
    yield chunk;
    chunk = "";
  }
  if (chunk) yield chunk;
}

/** The path from a folder to a file in it, so that the two can be moved together. Any other is made absolute. */
export function portablePath(folder: string, path: string): string {
  const inside = relative(folder, path);
  return inside.split(sep)[0] === ".." ? resolve(path) : inside || ".";
}

/** The first bytes of a file, or all if it has fewer. */
export function headOfFile(path: string, length: number): Buffer {
  const head = Buffer.alloc(length);
  const descriptor = openSync(path, "r");
  try {
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** 0 for a file that is not there. */
export function sizeOfFile(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Appears by rename, but is not synced: for many small files that are cheap to make again. */
export function writeUnsynced(path: string, bytes: Uint8Array, partial: string): void {
  try {
    writeFileSync(partial, bytes);
    renameSync(partial, path);
  } catch (error) {
    // On a full disk, each file would leave one.
    rmSync(partial, { force: true });
    throw withPath(error, path);
  }
}

/** Lends something to a synchronous `use`, and closes it when that ends. */
export function closing<Open extends { close(): void }, T>(opened: Open, use: (opened: Open) => T): T {
  try {
    return use(opened);
  } finally {
    opened.close();
  }
}
