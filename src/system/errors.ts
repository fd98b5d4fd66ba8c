/**
 * What the caller can do about an error:
 * - `input`: correct the call or a file.
 * - `try-later`: call again; progress is kept.
 * - `failed`: something outside the inputs broke, such as a child process.
 */
export type ErrorCode = "input" | "try-later" | "failed";

/** An error whose message is complete for a user: it names the file, the place and the remedy. */
export class WikiError extends Error {
  override readonly name = "WikiError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export class InputError extends WikiError {
  constructor(message: string, options?: ErrorOptions) {
    super("input", message, options);
  }
}

/** Why a call must be made again: a server is busy, another process holds the job, or the disk is full. */
export type LaterReason = "busy" | "locked" | "disk";

export class TryLaterError extends WikiError {
  constructor(
    readonly reason: LaterReason,
    message: string,
    options?: ErrorOptions & { retryAfter?: number },
  ) {
    super("try-later", message, options);
    this.retry_after = options?.retryAfter;
  }

  /** In seconds, where it is known. */
  readonly retry_after?: number;
}

export function refuseNewerFormat(path: string, version: number, newest: number): void {
  if (version <= newest) return;
  throw new InputError(
    `${path} has format ${version}, and this wiki reads up to ${newest}. Upgrade wiki-shards.`,
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system, zlib or SQLite error, or "" without one. */
export function codeOf(error: unknown): string {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : "";
}

export function isSqliteDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

/** A failed write and SQLite's errors name no file. This says which it was, for `explained`. */
export function withPath(error: unknown, path: string): unknown {
  if (/^(E[A-Z]+$|SQLITE_)/.test(codeOf(error))) (error as { path?: string }).path ??= path;
  return error;
}

/**
 * Gives the errors of the system and of SQLite that an operator can act on a message with a remedy. Others
 * pass through.
 */
export function explained(error: unknown, folder: string): unknown {
  const code = codeOf(error);
  const path = (error as { path?: string } | null)?.path ?? folder;
  const options = { cause: error };
  if (/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE))$/.test(code)) {
    return new TryLaterError(
      "disk",
      `Cannot write to ${path}: the disk is full. Free some space and run the same command again.`,
      options,
    );
  }
  if (/^(EACCES|EPERM|EROFS|SQLITE_READONLY.*|SQLITE_CANTOPEN.*|SQLITE_PERM)$/.test(code)) {
    return new InputError(
      `Cannot use ${path}: it is read-only or permission is denied. ` +
        "Change its permissions or use another path.",
      options,
    );
  }
  if (code === "ENOENT")
    return new InputError(`${path} does not exist. Check the path, or put the file back.`, options);
  if (/^(EEXIST|ENOTDIR|EISDIR)$/.test(code)) {
    return new InputError(
      `Cannot use ${path}: there is a file where a folder is needed, or the reverse. Use another path.`,
      options,
    );
  }
  if (/^(ENAMETOOLONG|ELOOP)$/.test(code)) {
    return new InputError(
      `Cannot use ${path}: its name is too long, or its symbolic links form a loop. Use another path.`,
      options,
    );
  }
  if (isSqliteDamage(error)) {
    const remedy = "Restore the folder from a copy, or start again in a new work directory";
    return new InputError(`A database in ${folder} is damaged (${messageOf(error)}). ${remedy}.`, options);
  }
  return error;
}
