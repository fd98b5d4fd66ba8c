import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { InputError, messageOf, TryLaterError, WikiError } from "./errors.js";
import { loadOptional } from "./optional-package.js";

export type DuckDb = typeof import("@duckdb/node-api");

/** For each database that is open. What does not fit spills to disk. */
const MEMORY_LIMIT = "600MiB";

export function loadDuckDb(user: string): DuckDb {
  return loadOptional("@duckdb/node-api", user);
}

export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** The path of a file to read. DuckDB would take `*`, `?` and `[` for a pattern. */
export function sqlFile(path: string): string {
  return sqlString(resolve(path).replace(/[*?[]/g, "[$&]"));
}

/**
 * Runs `work` on an empty database that has one thread. With more, DuckDB cuts Parquet row groups where its
 * threads happen to meet, and the same rows would give other bytes. Nothing spills if `spillFolder` is empty.
 */
export async function withDatabase(
  { DuckDBInstance }: DuckDb,
  spillFolder: string,
  signal: AbortSignal,
  work: (connection: DuckDBConnection) => Promise<void>,
): Promise<void> {
  if (spillFolder) await rm(spillFolder, { recursive: true, force: true });
  const instance = await DuckDBInstance.create(":memory:", {
    threads: "1",
    memory_limit: MEMORY_LIMIT,
    temp_directory: spillFolder,
    // One thread keeps the order anyway, and this allows row groups to be cut by size.
    preserve_insertion_order: "false",
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
  });
  const connection = await instance.connect();
  // An interrupt that falls between two statements is lost, so it is repeated.
  const watch = setInterval(() => signal.aborted && connection.interrupt(), 50);
  try {
    await connection.run("SET TimeZone = 'UTC'");
    await work(connection);
  } catch (error) {
    throw explainedDuckDbError(error);
  } finally {
    clearInterval(watch);
    connection.closeSync();
    instance.closeSync();
  }
}

function explainedDuckDbError(cause: unknown): unknown {
  const [message] = messageOf(cause).split("\n");
  if (/No space left|max_temp_directory_size|quota exceeded/i.test(messageOf(cause))) {
    return new TryLaterError(
      "disk",
      `The disk is full (${message}). Free some space and run the same command again.`,
      { cause },
    );
  }
  if (/^(Invalid Input|Conversion) Error|tables-staging/.test(message)) {
    return new InputError(
      `The staged rows are gone or damaged (${message}). Run the command again with --restart.`,
      { cause },
    );
  }
  if (!/^(IO|Out of Memory) Error/.test(message)) return cause;
  return new WikiError(
    "failed",
    `DuckDB could not write its file (${message}). Run the same command again to continue.`,
    { cause },
  );
}
