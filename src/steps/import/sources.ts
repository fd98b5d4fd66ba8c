import { existsSync } from "node:fs";
import type { Cache } from "../../cache/cache.js";
import { hasUnanswered } from "../../catalog/answers.js";
import { itemContents } from "../../catalog/details.js";
import { HAS_OBJECTS } from "../../catalog/imported-subjects.js";
import { countRows } from "../../catalog/items.js";
import { pinApi } from "../../catalog/sources.js";
import { checkJsonDump } from "../../dumps/json-lines.js";
import { openWholeDump } from "../../dumps/open.js";
import { readSqlTable } from "../../dumps/sql-table.js";
import { checkNamed } from "../../inputs/file-identity.js";
import { type InputFile, type Inputs, requiredInput } from "../../inputs/inputs-file.js";
import { type Contents, holds } from "../../model/item.js";
import type { Access } from "../../net/access.js";
import { requireAccess, requireFewSubjects } from "../../sources/api-plans.js";
import type { Apis } from "../../sources/apis.js";
import { costOfReading } from "../../sources/dump-costs.js";
import { CLOSURE_LEVELS, costOfImport, costOfItems, itemsFor } from "../../sources/estimates.js";
import { wikidataFromApi } from "../../sources/wikidata/api-source.js";
import { WikidataFromDumps } from "../../sources/wikidata/dump-source.js";
import { PAGE_TABLE, REDIRECT_TABLE } from "../../sources/wikidata/redirect-reader.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import {
  INDEX,
  indexWith,
  REDIRECTS,
  TABLE_ROLES,
  WIKIDATA_ROLES,
  WikidataDumps,
  type WikidataRole,
} from "../../sources/wikidata/wikidata-dumps.js";
import type { StepContext } from "../../work/context.js";
import { getPin } from "../../work/pin-store.js";
import { InputComparison } from "../../work/pinned-inputs.js";
import { type IsEnough, SideFile, type SideFileKind } from "../../work/side-files.js";
import { type Changed, type Estimate, type JobView, NO_COST } from "../../work/step.js";
import type { Counter } from "./subjects.js";

const CHECKS: Record<WikidataRole, (path: string) => Promise<unknown>> = {
  wikidata_redirects: async (path) => readSqlTable(await openWholeDump(path), REDIRECT_TABLE),
  wikidata_pages: async (path) => readSqlTable(await openWholeDump(path), PAGE_TABLE),
  wikidata: async (path) => checkJsonDump(await openWholeDump(path), "a Wikidata JSON dump"),
};

type ImportDumps = Record<WikidataRole, InputFile>;

/** Import's source of items, as a plan sees it. `needs` is what the items must hold. */
interface PlannedSource {
  /** The JSON dump, if the source has one. */
  dump?: InputFile;
  /** What was read from it no longer holds. */
  isReplaced: boolean;
  check(needs: Contents): Promise<void>;
  estimate(subjects: number, needs: Contents): Estimate | Promise<Estimate>;
  /** Makes it the step's source. */
  open(context: StepContext, apis: Apis, needs: Contents): Wikidata;
}

export function planApi(
  job: JobView,
  address: string,
  access: () => Access,
  isImported: boolean,
  countSubjects: Counter,
): PlannedSource {
  const { catalog, step } = job;
  // Further languages come from the details in the catalog.
  const asksAgain = (needs: Contents): boolean => isImported && !holds(itemContents(catalog), needs);
  const willAsk = (needs: Contents) => !isImported || asksAgain(needs) || hasUnanswered(step).get(catalog);
  return {
    isReplaced: false,
    async check(needs) {
      if (!willAsk(needs)) return;
      requireFewSubjects(job, await countSubjects(), "wikidata");
      requireAccess(access, [address]);
    },
    estimate(subjects, needs) {
      if (!willAsk(needs)) return { ...NO_COST, requests: 0 };
      const read = HAS_OBJECTS.get(catalog) && !asksAgain(needs) ? countRows(catalog, "items") : 0;
      return costOfItems(Math.max(0, itemsFor(subjects) - read), CLOSURE_LEVELS);
    },
    open(context, apis) {
      pinApi(context.catalog, step, "wikidata", address);
      return wikidataFromApi(context, apis, address);
    },
  };
}

export async function planDumps(
  job: JobView,
  inputs: Inputs,
  isImported: boolean,
  cache?: Cache,
): Promise<PlannedSource | Changed> {
  const files = importDumps(job, inputs, isImported);
  const comparison = await InputComparison.of(job, files, cache);
  if (comparison.changed) return comparison.changed;
  return {
    dump: files.wikidata,
    isReplaced: comparison.replaced.length > 0,
    check: async () => (isImported ? undefined : checkImportDumps(job, files)),
    estimate: (subjects, needs) => estimateImport(job, files, comparison, { cache, subjects, needs }),
    open(context, _, needs) {
      cache?.create();
      const pinned = comparison.pin(context);
      const dumps = WikidataDumps.ofImport(context, pinned, cache);
      return new WikidataFromDumps(context, dumps, pinned, needs);
    },
  };
}

/** The three dumps, in the order in which they are read. Those of a finished import may be gone. */
function importDumps(job: JobView, inputs: Inputs, isImported: boolean): ImportDumps {
  const entries = WIKIDATA_ROLES.map((role) => {
    const pin = isImported && !inputs[role] ? getPin(job.catalog, job.step, role) : undefined;
    return [role, pin ? { path: pin.path, isUnlisted: true } : requiredInput(inputs, role)];
  });
  return Object.fromEntries(entries);
}

/** Looks at the start of each dump, so that a wrong file shows now and not after hours. */
async function checkImportDumps(job: JobView, dumps: ImportDumps): Promise<void> {
  for (const role of WIKIDATA_ROLES) {
    const mayBeGone = getPin(job.catalog, job.step, role) !== undefined;
    if (existsSync(dumps[role].path) || !mayBeGone) await checkNamed(dumps[role], CHECKS[role]);
  }
}

/** A dump costs nothing when the job or the cache seems to have its side file. */
async function estimateImport(
  job: JobView,
  dumps: ImportDumps,
  comparison: Pick<InputComparison<WikidataRole>, "pinOf">,
  { cache, subjects, needs }: { cache?: Cache; subjects: number; needs: Contents },
): Promise<Estimate> {
  const unread = (kind: SideFileKind, roles: readonly WikidataRole[], isEnough?: IsEnough): InputFile[] => {
    const sources = roles.map((role) => ({ probe: comparison.pinOf(role).probe, digest: async () => "" }));
    return new SideFile(job, kind, sources, cache).seemsAtHand(isEnough)
      ? []
      : roles.map((role) => dumps[role]);
  };
  const tables = await costOfReading(job, unread(REDIRECTS, TABLE_ROLES));
  const items = await costOfReading(job, unread(INDEX, ["wikidata"], indexWith(needs)), true);
  const cost = costOfImport(subjects, items.bytes, tables.seconds + items.seconds);
  return { ...cost, reads: [...tables.reads, ...items.reads] };
}
