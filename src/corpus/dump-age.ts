import { basename } from "node:path";
import { modifiedAt } from "../inputs/file-identity.js";
import { WikiError } from "../system/errors.js";
import { type Catalog, readCatalog } from "../work/catalog.js";
import { savedScan } from "../work/checkpoints.js";
import { listPins } from "../work/pin-store.js";

/** Part of a scan's state. */
export interface Dated {
  /** The day of the latest change that has been read. Absent if the scan has not kept it from its start. */
  lastChange?: string;
}

export function noteChange(state: Dated, day: string | undefined): void {
  if (state.lastChange !== undefined && day !== undefined && day > state.lastChange) state.lastChange = day;
}

/** `enwiki-20260101-page.sql.gz`, or in a content export `enwiki-2026-01-01-p1p41242.xml.bz2`. */
const DATE_IN_NAME = /(?<![a-z\d])(20\d\d)-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])(?![a-z\d])/i;
/** A file that claims to be older has lost its time. */
const FIRST_DAY = "2001-01-15";

/** A sentence for one who looks in vain for a page in what `step` has made: it may be newer than the dump. */
export async function dumpAge(work: string, step: string): Promise<string> {
  const age = await readCatalog(work, (catalog) => ageIn(catalog, step)).catch((error) => {
    // A query needs no catalog, so its answer must not fail for want of one.
    if (!(error instanceof WikiError)) throw error;
  });
  return age ? `${age}, and the page may be newer.` : "The page may be newer than the dump.";
}

function ageIn(catalog: Catalog, step: string): string | undefined {
  const pins = listPins(catalog, step);
  const latest = (days: (string | undefined)[]): string | undefined => days.filter(Boolean).sort().at(-1);
  // Of a graph's tables, this is the one with the titles.
  const dumps = pins.some(({ role }) => role === "page") ? pins.filter(({ role }) => role === "page") : pins;

  const named = latest(dumps.map(({ path }) => DATE_IN_NAME.exec(basename(path))?.slice(1).join("-")));
  if (named) return `The dump is from ${named}`;
  const scans = dumps.map(({ role }) => savedScan<Dated>(catalog, { step, role }));
  const changed = scans.every((scan) => scan?.done) && latest(scans.map((scan) => scan?.state.lastChange));
  if (changed) return `The latest change in the dump is from ${changed}`;
  const written = latest(dumps.map(({ fingerprint }) => modifiedAt(fingerprint).toISOString().slice(0, 10)));
  return written && written >= FIRST_DAY ? `The dump file was written on ${written}` : undefined;
}
