// The rates are rough, and taken from English and Japanese articles.

import type { Dump } from "../../dumps/dump.js";
import { formatBytes } from "../../model/units.js";
import { TryLaterError } from "../../system/errors.js";
import { sizeOfFile } from "../../system/files.js";
import { DEFAULT_RESERVE, freeBytesAt, isOneDisk } from "../../work/disk.js";
import type { Job } from "../../work/job.js";
import { isUntouched } from "../../work/pin-store.js";
import type { PageTotals } from "../pages/scan-pages.js";
import { type TableFormat, tablePath } from "./export.js";
import { JOINED_TABLES } from "./queries.js";
import { TABLE_NAMES, type TableName } from "./schema.js";
import { stagedBytes } from "./staging.js";

const XML_A_DUMP_BYTE = { bz2: 4, gzip: 3, none: 1 };
const AN_XML_BYTE = { staged: 0.55, links: 1 / 200, titles: 1 / 4000 };
const OUTPUT_A_STAGED_BYTE = { parquet: 1.4, sqlite: 3.5, ndjson: 7.5 };
const SPILL = { aTitle: 300, aLink: 300 };

/** The bytes that are still to be written. */
export interface DiskNeed {
  staging: number;
  spill: number;
  output: number;
}

interface Output {
  out: string;
  format: TableFormat;
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** From the sizes of the dumps. What lies there already is either kept or makes room. */
export function needBeforeReading({ work }: Job, dumps: Dump[], { out, format }: Output): DiskNeed {
  const xml = sum(dumps.map(({ size, compression }) => size * XML_A_DUMP_BYTE[compression]));
  const staged = xml * AN_XML_BYTE.staged;
  const files = new Set(TABLE_NAMES.map((table) => tablePath(out, table, format)));
  return {
    staging: Math.max(0, staged - sum(TABLE_NAMES.map((table) => stagedBytes(work, table)))),
    spill: xml * (AN_XML_BYTE.titles * SPILL.aTitle + AN_XML_BYTE.links * SPILL.aLink),
    output: Math.max(0, staged * OUTPUT_A_STAGED_BYTE[format] - sum([...files].map(sizeOfFile))),
  };
}

/** From what was staged, for the tables that are not written yet. */
export function needAfterReading(job: Job, { read, counts }: PageTotals, { out, format }: Output): DiskNeed {
  const isWanted = (table: TableName): boolean => !isUntouched(job, tablePath(out, table, format));
  const staged = sum(TABLE_NAMES.filter(isWanted).map((table) => stagedBytes(job.work, table)));
  return {
    staging: 0,
    spill: JOINED_TABLES.some(isWanted) ? read * SPILL.aTitle + counts.wkp_wiki_link * SPILL.aLink : 0,
    output: staged * OUTPUT_A_STAGED_BYTE[format],
  };
}

export function totalOf(need: DiskNeed): number {
  return Math.ceil(need.staging + need.spill + need.output);
}

/** Refuses work that would not fit. An estimate may be too high, so without a reserve it only warns. */
export function requireRoom(job: Job, need: DiskNeed, out: string, reserve = DEFAULT_RESERVE): void {
  const total = totalOf(need);
  const folders = isOneDisk(job.work, out)
    ? [{ folder: job.work, bytes: total }]
    : [
        { folder: job.work, bytes: total - need.output },
        { folder: out, bytes: need.output },
      ];
  const short = folders.find(({ folder, bytes }) => freeBytesAt(folder) < bytes + reserve);
  if (!short) return;
  const [staging, spill, output] = [need.staging, need.spill, need.output].map(Math.ceil).map(formatBytes);
  const problem =
    `The tables need about ${formatBytes(Math.ceil(short.bytes))} more at ${short.folder}, ` +
    `where ${formatBytes(freeBytesAt(short.folder))} are free ` +
    `(in all ${staging} of staged rows, ${spill} for joining and ${output} of output).`;
  if (reserve > 0) {
    const remedy = "Free some space and run the same command again, or add --reserve 0 to try anyway.";
    throw new TryLaterError("disk", `${problem} The reserve is ${formatBytes(reserve)}. ${remedy}`);
  }
  job.report.warn(`${problem} The command stops safely if space runs out.`);
}
