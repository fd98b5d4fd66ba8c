import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { describeOldTables } from "../../migrations/tables.js";
import { formatBytes } from "../../model/units.js";
import { loadDuckDb } from "../../system/duckdb.js";
import { InputError } from "../../system/errors.js";
import { checkOutputFolder } from "../../system/output-file.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { driveStep } from "../../work/driver.js";
import { countFailures } from "../../work/failures.js";
import { earlierResult, type Job } from "../../work/job.js";
import { withOutputLock } from "../../work/lock.js";
import { note } from "../../work/notes.js";
import { isUntouched } from "../../work/pin-store.js";
import { finished, type JobView, type Plan, type Step } from "../../work/step.js";
import { type PageScanOptions, planPageScan } from "../pages/scan-pages.js";
import { needAfterReading, needBeforeReading, requireRoom, totalOf } from "./disk-need.js";
import { exportTables, TABLE_FORMATS, type TableFormat, tablePath } from "./export.js";
import { PAGE_PROPS_ROLE, planPageProps } from "./page-props.js";
import { SKIPPED, TABLE_NAMES, TABLES_VERSION, type TableName } from "./schema.js";
import { forEachTable, stagedBytes, stagingFile, stagingFolder } from "./staging.js";

export interface TablesOptions extends PageScanOptions {
  /** The output folder. Default: `tables` in the work directory. */
  out?: string;
  /** Default: parquet. */
  format?: TableFormat;
  /** Replace files in `out` that this job did not write. */
  overwrite?: boolean;
  /** The SQL dump of the wiki's `page_props` table, for the pages' Wikidata ids. */
  pageProps?: string;
}

export interface TablesResult {
  out: string;
  format: TableFormat;
  /** Pages of the dump: `written` + `skipped` + `failures`. */
  read: number;
  /** The rows of wkp_page and wkp_redirect. */
  written: number;
  /** The pages outside the chosen namespaces. */
  skipped: number;
  failures: number;
  rows: Record<TableName, number>;
}

const ownFolder = (work: string): string => join(work, "tables");

const tablesStep: Step<TablesOptions, TablesResult> = {
  name: "tables",
  plan,
  drop: noteOwnTables,
  removeFiles(work) {
    const outputs = TABLE_FORMATS.flatMap((format) =>
      TABLE_NAMES.map((table) => tablePath(ownFolder(work), table, format)),
    );
    for (const path of [...outputs, stagingFolder(work)]) rmSync(path, { recursive: true, force: true });
  },
};

/** Writes a wiki's pages as ten relational tables. */
export function tables(options: TablesOptions): Promise<TablesResult> {
  return driveStep(tablesStep, options);
}

async function plan(job: JobView, options: TablesOptions): Promise<Plan<TablesResult>> {
  const { format = "parquet" } = options;
  const out = resolve(options.out ?? ownFolder(job.work));
  const duckDb = loadDuckDb("wiki tables");
  checkOutputFolder(out);
  const pages = await planPageScan(job, options, {
    reader: new URL("./reader.js", import.meta.url),
    folder: stagingFolder(job.work),
    files: [...TABLE_NAMES, SKIPPED].map(stagingFile),
    namespaces: "all",
    version: TABLES_VERSION,
    otherRole: PAGE_PROPS_ROLE,
  });
  if (pages.changed) return pages.changed;
  const { version } = pages;
  if (version < TABLES_VERSION) {
    const { problem, remedy } = describeOldTables(job.work);
    if (options.pageProps !== undefined) return { state: "changed", input: "version", problem, remedy };
    job.report.warn(`${problem} ${remedy}`);
  }
  const props = await planPageProps(job, options.pageProps, pages.site);
  if (props.changed && !pages.isReplaced) return props.changed;
  const result = pages.isReplaced || props.isUnread ? undefined : earlierResult<TablesResult>(job);
  const paths = TABLE_NAMES.map((table) => tablePath(out, table, format));
  if (result && paths.every((path) => isUntouched(job, path))) {
    return finished({ ...result, skipped: result.skipped ?? 0, out, format }, async (context) => {
      await pages.pin(context);
      await props.run(context);
    });
  }
  // Before the tables that are there are removed, since they could not be written again.
  const isGone = (table: TableName): boolean =>
    !!pages.totals?.counts[table] && stagedBytes(job.work, table) === 0;
  if (props.isUnread && TABLE_NAMES.some(isGone)) {
    throw new InputError(
      `--page-props needs the staged rows in ${stagingFolder(job.work)}, which are gone. ` +
        "Add --restart to read the dump again.",
    );
  }
  if (!options.overwrite) refuseForeignTables(job, paths);
  const output = { out, format };
  const need = pages.totals
    ? needAfterReading(job, pages.totals, output)
    : needBeforeReading(job, pages.dumps, output);
  requireRoom(job, need, out, options.reserve);
  job.report.info(`the tables need roughly ${formatBytes(totalOf(need))} of disk`);
  const run = async (context: StepContext): Promise<TablesResult> => {
    if (pages.isReplaced) await context.startOver();
    mkdirSync(out, { recursive: true });
    if (props.isUnread) forgetPageTables(context.catalog);
    // The short read first, so that a damaged file does not fail after hours.
    const items = await props.run(context);
    const { read, counts } = await pages.run(context);
    requireRoom(context, needAfterReading(context, { read, counts }, output), out, options.reserve);
    const rows = forEachTable((table) => counts[table]);
    const skipped = counts[SKIPPED] ?? 0;
    await withOutputLock(out, () => {
      // Another job may have written there in the hours that the reading took.
      if (!options.overwrite) refuseForeignTables(context, paths);
      noteOwnTables(context.catalog, paths);
      const parts = pages.dumps.length;
      return exportTables(context, duckDb, { out, format, rows, skipped, parts, version, items });
    });
    const failures = countFailures(context.catalog, context.step);
    return { out, format, read, written: rows.wkp_page + rows.wkp_redirect, skipped, failures, rows };
  };
  return { state: "to_do", run };
}

// Which files in an output folder are this job's tables.

/** It outlasts a restart, as the files do. */
const OWN_FILES = note<string[]>("output", "own tables");

function ownFiles(catalog: Catalog): string[] {
  // `main` has the notes of written files that the plan of a restart does not see.
  const sql = "SELECT substr(name, 7) FROM main.notes WHERE step = 'tables' AND name LIKE 'wrote %'";
  return [...(OWN_FILES.get(catalog) ?? []), ...catalog.values<string>(sql)];
}

/** Comes before these files are written, and before a restart drops the notes of the written ones. */
function noteOwnTables(catalog: Catalog, paths: string[] = []): void {
  OWN_FILES.set(catalog, [...new Set([...ownFiles(catalog), ...paths])]);
}

/** Has wkp_page written again, in whichever folder and format it is asked for next. */
function forgetPageTables(catalog: Catalog): void {
  noteOwnTables(catalog);
  const sql = "DELETE FROM notes WHERE step = 'tables' AND name GLOB ?";
  for (const format of TABLE_FORMATS) catalog.run(sql, tablePath("wrote *", "wkp_page", format));
}

/** What lies in the work directory is the job's, wherever that has been moved. */
function refuseForeignTables({ catalog, work }: Job, paths: string[]): void {
  const own = ownFiles(catalog);
  const isOwn = (path: string): boolean => path.startsWith(resolve(work) + sep) || own.includes(path);
  const foreign = paths.find((path) => existsSync(path) && !isOwn(path));
  if (foreign === undefined) return;
  throw new InputError(
    `${foreign} was not written by this job. Give another --out, or add --overwrite to replace it.`,
  );
}
