import { join } from "node:path";
import type { Dump } from "../../dumps/dump.js";
import { readSqlTable, type SqlTable } from "../../dumps/sql-table.js";
import { formatBytes } from "../../model/units.js";
import { InputError } from "../../system/errors.js";
import { savedScan } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import { type DumpArgument, type DumpArguments, openDumpArguments } from "../../work/dump-arguments.js";
import type { Job } from "../../work/job.js";
import type { JobView } from "../../work/step.js";
import { scanTable } from "../../work/table-scan.js";
import { type Dated, noteChange } from "../dump-age.js";
import type { ReaderParams, Reading, TableBatch } from "./reader.js";
import { withReader } from "./runs.js";

const READ_BYTES = 2 ** 25;
/** The most that one array of bytes can hold. */
const LONGEST_TABLE = 2 ** 32 - 1;

export interface GraphDumpPaths {
  /** The SQL dumps of these four tables. */
  page: string;
  redirect: string;
  pagelinks: string;
  /** Needed when `pagelinks` has no `pl_title`. */
  linktarget?: string;
}

type Role = keyof GraphDumpPaths;
export type TableDump = DumpArgument<SqlTable>;
export type GraphDumps = Record<Exclude<Role, "linktarget">, TableDump> & { linktarget?: TableDump };

const COLUMNS: Record<Role, string[]> = {
  page: ["page_id", "page_namespace", "page_title", "page_is_redirect"],
  redirect: ["rd_from", "rd_namespace", "rd_title"],
  pagelinks: ["pl_from"],
  linktarget: ["lt_id", "lt_namespace", "lt_title"],
};

/** What has been read of a table, and how much of its side file that fills. */
export interface TableScan extends Dated {
  bytes: number;
  rows: number;
  hasEnded: boolean;
}

export function stagingPath(work: string, name = ""): string {
  return join(work, "graph-staging", name);
}

export function openTables(job: JobView, options: GraphDumpPaths): Promise<DumpArguments<Role, SqlTable>> {
  const { page, redirect, pagelinks, linktarget } = options;
  const paths = { page, redirect, pagelinks, ...(linktarget === undefined ? {} : { linktarget }) } as Record<
    Role,
    string
  >;
  let first: { path: string; database?: string } | undefined;
  async function readHeader(dump: Dump, role: Role): Promise<SqlTable> {
    const table = await readSqlTable(dump, { name: role, columns: COLUMNS[role] });
    first ??= { path: dump.path, database: table.database };
    if (first.database && table.database && first.database !== table.database) {
      throw new InputError(
        `${first.path} is a dump of ${first.database}, but ${dump.path} is a dump of ${table.database}. ` +
          "Give the dumps of one wiki.",
      );
    }
    if (role !== "pagelinks") return table;
    if (table.columns.includes("pl_title"))
      return readSqlTable(dump, { name: role, columns: ["pl_namespace"] });
    if (linktarget !== undefined || !table.columns.includes("pl_target_id"))
      return readSqlTable(dump, { name: role, columns: ["pl_target_id"] });
    const fellow = /([^/]*)pagelinks([^/]*)$/.exec(dump.path);
    const name = fellow ? `${fellow[1]}linktarget${fellow[2]}` : "linktarget.sql.gz";
    throw new InputError(
      `${dump.path} names each link's target only by pl_target_id. ` +
        `Add --linktarget with ${name} of the same dump.`,
    );
  }
  return openDumpArguments(job, paths, readHeader);
}

export function finishedScan({ catalog, step }: Job, role: Role): TableScan | undefined {
  const saved = savedScan<TableScan>(catalog, { step, role });
  return saved?.done ? saved.state : undefined;
}

/** Reads what is left of a table into its side file. */
export function readTable(
  context: StepContext,
  { dump, header, input }: TableDump,
  reading: Reading,
): Promise<TableScan> {
  return scanTable<ReaderParams, TableBatch, TableScan, "bytes">(context, {
    input,
    dump,
    table: header,
    stage: `reading the ${header.name} table`,
    reader: new URL("./reader.js", import.meta.url),
    params: () => ({ table: header, reading }),
    initial: { bytes: 0, rows: 0, hasEnded: false, lastChange: "" },
    files: { bytes: stagingPath(context.work, input.role) },
    accept({ bytes, rows, lastChange }, { state, files: { bytes: file } }) {
      file.append(bytes);
      state.rows += rows;
      noteChange(state, lastChange);
      if (reading.read === "links" || file.length <= LONGEST_TABLE) return;
      const most = formatBytes(LONGEST_TABLE);
      throw new InputError(
        `${dump.path} is too large: its rows for namespace 0 take more than ${most} in memory.`,
      );
    },
  });
}

/** Scans a table, and gives its side file in shared memory. */
export async function loadTable(
  context: StepContext,
  table: TableDump,
  reading: Reading,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(new SharedArrayBuffer((await readTable(context, table, reading)).bytes));
  for (let offset = 0; offset < bytes.length; offset += READ_BYTES) {
    withReader(stagingPath(context.work, table.input.role), (read) =>
      read(bytes.subarray(offset, offset + READ_BYTES), offset),
    );
    await context.yield();
  }
  return bytes;
}
