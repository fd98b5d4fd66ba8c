import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, TryLaterError } from "../system/errors.js";
import { shellWord } from "../system/shell.js";
import { openDatabase } from "../system/sqlite.js";

// Node has no file locks of its own. SQLite's are the system's, so they end with the process, however it
// dies.
const LOCK_FILE = "lock";
const HOLDER_FILE = "lock.holder";
const OUTPUT_LOCK_FILE = ".wiki-lock";

export interface Holder {
  pid?: number;
  step?: string;
}

export interface WorkLock {
  /** Tells `status` which step the holder is at. */
  announce(step: string): void;
  release(): void;
}

/** Undefined if someone else holds the lock for longer than the wait. */
export function tryLock(path: string, waitMs: number): { close(): void } | undefined {
  const lock = openDatabase(path, "write", { timeout: waitMs });
  try {
    return lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (codeOf(error) === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

/** Makes this the one writer of a work directory. */
export function lockWork(work: string, step: string): WorkLock {
  const announce = (running: string): void =>
    writeFileSync(join(work, HOLDER_FILE), JSON.stringify({ pid: process.pid, step: running }));
  // The short wait outlasts a reader that is only checking whether the lock is held.
  const lock = tryLock(join(work, LOCK_FILE), 300);
  if (!lock) {
    const { pid, step: running } = readHolder(work);
    const holder = pid ? `Another process (${pid}, wiki ${running})` : "Another process";
    throw new TryLaterError(
      "locked",
      `${holder} is using ${work}. Try again when it has finished; ` +
        `"wiki status --work ${shellWord(work)}" shows its progress.`,
    );
  }
  try {
    announce(step);
  } catch (error) {
    lock.close();
    throw error;
  }
  return {
    announce,
    release() {
      rmSync(join(work, HOLDER_FILE), { force: true });
      lock.close();
    },
  };
}

/** For a reader that would write if it could. */
export function lockIfFree(work: string, step: string): WorkLock | undefined {
  try {
    return lockWork(work, step);
  } catch (error) {
    if (!codeOf(error)) throw error;
    return undefined;
  }
}

/** Makes this the one writer of an output folder, whose files must all be of one job. */
export async function withOutputLock<T>(folder: string, write: () => Promise<T>): Promise<T> {
  mkdirSync(folder, { recursive: true });
  const path = join(folder, OUTPUT_LOCK_FILE);
  const lock = tryLock(path, 0);
  if (!lock)
    throw new TryLaterError("locked", `Another job is writing to ${folder}. Try again when it has finished.`);
  try {
    return await write();
  } finally {
    rmSync(path, { force: true });
    lock.close();
  }
}

/** The process that writes to a work directory now, if any. */
export function holderOf(work: string): Holder | undefined {
  if (!existsSync(join(work, LOCK_FILE))) return undefined;
  const lock = openDatabase(join(work, LOCK_FILE), "probe", { timeout: 0 });
  try {
    lock.pragma("schema_version");
    return undefined;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return readHolder(work);
    throw error;
  } finally {
    lock.close();
  }
}

function readHolder(work: string): Holder {
  try {
    return JSON.parse(readFileSync(join(work, HOLDER_FILE), "utf8"));
  } catch {
    return {}; // The holder is just starting or ending.
  }
}
