// The dump of --page-props. Unlike the other inputs it may be added later, since only wkp_page depends on it.

import { basename, join, resolve } from "node:path";
import { openDump } from "../../dumps/open.js";
import { readSqlTable, type SqlTable } from "../../dumps/sql-table.js";
import type { SiteInfo } from "../../dumps/xml-site.js";
import { checkNamed } from "../../inputs/file-identity.js";
import { InputError } from "../../system/errors.js";
import { dropScans, readingOf } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import { dropPin, getPin } from "../../work/pin-store.js";
import { InputComparison } from "../../work/pinned-inputs.js";
import type { Changed, JobView } from "../../work/step.js";
import { scanTable } from "../../work/table-scan.js";
import { type ItemBatch, PAGE_PROPS } from "./page-props-reader.js";
import { ITEMS } from "./schema.js";
import { stagingFile, stagingFolder } from "./staging.js";

export const PAGE_PROPS_ROLE = "page_props";

const DATABASE_IN_NAME = /^([a-z_\d]+wik[a-z]+)-(?:latest|\d{8})-page_props\./;

export interface PlannedPageProps {
  changed?: Changed;
  /** It has yet to be read, so any wkp_page that was written lacks its ids. */
  isUnread: boolean;
  /** Stages what is left of it, and returns how many ids it has. Undefined without the option. */
  run(context: StepContext): Promise<number | undefined>;
}

interface ItemScan {
  bytes: number;
  count: number;
  hasEnded: boolean;
}

export async function planPageProps(
  job: JobView,
  path: string | undefined,
  site: SiteInfo,
): Promise<PlannedPageProps> {
  const isRead = readingOf(job.catalog, job.step, PAGE_PROPS_ROLE) === "whole";
  if (path === undefined) return { changed: isRead ? leftOut(job) : undefined, isUnread: false, run: forget };
  const file = { path: resolve(path) };
  const dump = await checkNamed(file, (name) => openDump(name, { plain: true }));
  const table = await readSqlTable(dump, PAGE_PROPS);
  const database = table.database ?? DATABASE_IN_NAME.exec(basename(dump.path))?.[1];
  if (database && site.database && database !== site.database) {
    throw new InputError(
      `${dump.path} is a dump of ${database}, but the pages are from ${site.database}. ` +
        `Give --page-props the page_props dump of ${site.database}.`,
    );
  }
  const comparison = await InputComparison.of(job, { [PAGE_PROPS_ROLE]: file });
  return {
    changed: comparison.changed,
    isUnread: !isRead || comparison.replaced.length > 0,
    async run(context) {
      const { count } = await scanTable<SqlTable, ItemBatch, ItemScan, "bytes">(context, {
        input: comparison.pin(context)[PAGE_PROPS_ROLE],
        dump,
        table,
        stage: "reading the page_props table",
        reader: new URL("./page-props-reader.js", import.meta.url),
        params: () => table,
        initial: { bytes: 0, count: 0, hasEnded: false },
        files: { bytes: join(stagingFolder(context.work), stagingFile(ITEMS)) },
        accept(batch, { state, files }) {
          files.bytes.append(batch.bytes);
          state.count += batch.count;
        },
      });
      return count;
    },
  };
}

function leftOut({ catalog, step }: JobView): Changed {
  return {
    state: "changed",
    input: PAGE_PROPS_ROLE,
    problem: `${step} began with --page-props ${getPin(catalog, step, PAGE_PROPS_ROLE)?.path}.`,
    remedy: "Give that option again, or add --restart to start again without it.",
  };
}

/** A dump that was never read to its end has left nothing in the tables. */
async function forget({ catalog, step }: StepContext): Promise<undefined> {
  dropScans(catalog, step, PAGE_PROPS_ROLE);
  dropPin(catalog, step, PAGE_PROPS_ROLE);
}
