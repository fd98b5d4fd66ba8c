import { join } from "node:path";
import type { Dump } from "../../dumps/dump.js";
import { PAGE_DELIMITER } from "../../dumps/xml-pages.js";
import { checkXmlEnded, differingNames, readSiteInfo, type SiteInfo } from "../../dumps/xml-site.js";
import { AppendFile } from "../../system/append-file.js";
import { InputError } from "../../system/errors.js";
import { savedScan } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import {
  type DumpArgument,
  type DumpArguments,
  openDumpArguments,
  partRoles,
} from "../../work/dump-arguments.js";
import { getFailure, putFailure } from "../../work/failures.js";
import { type Note, note } from "../../work/notes.js";
import type { StepOptions } from "../../work/options.js";
import { resumeScan } from "../../work/resumable-scan.js";
import type { Changed, JobView } from "../../work/step.js";
import { type Dated, noteChange } from "../dump-age.js";
import { type NamespaceOptions, type Namespaces, planNamespaces } from "./namespace-choice.js";
import type { PageBatch, PageParams } from "./page-reader.js";
import { planWords, type WordOptions } from "./word-choice.js";

export interface PageScanOptions extends StepOptions, WordOptions, NamespaceOptions {
  /** The parts of one XML dump. */
  dumps: string[];
}

export interface PageScan {
  /** A module whose `createReader` takes PageParams and returns a `pageReader`. */
  reader: URL;
  folder: string;
  /** The files in the staging folder that the reader's bytes go to. */
  files: readonly string[];
  /** Of the staged format. A job that began with an older one keeps it, so the reader must know them all. */
  version: number;
  /** An input of the command that is not a part of the dump. */
  otherRole?: string;
  /** Those that it takes without --namespaces. */
  namespaces: Namespaces;
}

export interface PageTotals {
  read: number;
  counts: Record<string, number>;
}

export interface PlannedPageScan extends Omit<DumpArguments<string, SiteInfo>, "pin" | "headers" | "dumps"> {
  dumps: Dump[];
  site: SiteInfo;
  /** Of the staged format in this job. */
  version: number;
  /** Known once every part has been read. */
  totals?: PageTotals;
  /** Notes where the parts now are. */
  pin(context: StepContext): Promise<unknown>;
  /** Reads the pages of every part into the staging files, going on from where an earlier call stopped. */
  run(context: StepContext): Promise<PageTotals>;
}

type Choices = Omit<PageParams, "site">;

/** Sums and file lengths over this part and those before it. */
interface ScanState extends PageTotals, Dated {
  failed: number;
  lengths: Record<string, number>;
  hasEnded?: boolean;
}

function stagingNote(step: string): Note<{ version: number }> {
  return note(step, "staging");
}

export async function planPageScan(
  job: JobView,
  options: PageScanOptions,
  scan: PageScan,
): Promise<PlannedPageScan> {
  const parts = await openParts(job, options.dumps, scan.otherRole);
  const [site] = Object.values(parts.headers);
  const words = await planWords(job, options, site);
  const namespaces = planNamespaces(job, options, site, scan.namespaces);
  const begun = parts.isReplaced ? undefined : stagingNote(job.step).get(job.catalog);
  const { version } = begun ?? scan;
  const choices = { ...words.choice, namespaces: namespaces.chosen, version };
  const otherChoice = version > scan.version ? newerVersion(job) : (words.changed ?? namespaces.changed);
  const last = savedScan<ScanState>(job.catalog, {
    step: job.step,
    role: Object.keys(parts.dumps).at(-1) as string,
  });
  return {
    changed: parts.changed ?? (parts.isReplaced ? undefined : otherChoice),
    isReplaced: parts.isReplaced,
    dumps: Object.values(parts.dumps),
    site,
    version,
    totals: last?.done && !parts.isReplaced ? last.state : undefined,
    pin: async (context) => parts.pin(context),
    async run(context) {
      stagingNote(context.step).set(context.catalog, { version });
      namespaces.pin(context);
      words.pin(context);
      const pinned = Object.values(parts.pin(context));
      let state: ScanState = { read: 0, failed: 0, counts: {}, lengths: {}, lastChange: "" };
      for (const [index, part] of pinned.entries()) {
        const saved = savedScan<ScanState>(context.catalog, { step: context.step, role: part.input.role });
        state = saved?.state ?? { ...state, hasEnded: undefined };
        if (saved?.done) continue;
        const stage = partStage(index, pinned.length);
        state = await scanPart(context, scan, { ...part, stage, choices }, state);
      }
      return state;
    },
  };
}

export function partStage(index: number, count: number): string {
  return count > 1 ? `reading part ${index + 1} of ${count}` : "reading";
}

/** Opens the parts of one wiki's XML dump. */
export function openParts(
  job: JobView,
  dumps: string[],
  otherRole?: string,
): Promise<DumpArguments<string, SiteInfo>> {
  if (dumps.length === 0) throw new InputError("No dump is given. Name at least one XML dump.");
  const earlier: { path: string; site: SiteInfo }[] = [];
  const readHeader = async (dump: Dump): Promise<SiteInfo> => {
    const site = await readSiteInfo(dump);
    for (const other of earlier) {
      const differing = differingNames(other.site, site);
      if (!differing) continue;
      throw new InputError(
        `${other.path} is a dump of ${differing[0]}, but ${dump.path} is a dump of ${differing[1]}. ` +
          "Give the parts of one wiki, and use another work directory for the other.",
      );
    }
    earlier.push({ path: dump.path, site });
    return site;
  };
  return openDumpArguments(job, partRoles(dumps), readHeader, otherRole);
}

function newerVersion({ step, work }: JobView): Changed {
  return {
    state: "changed",
    input: "version",
    problem: `A newer version of wiki started ${step} in ${work}.`,
    remedy: "Use that version, or add --restart to start again.",
  };
}

async function scanPart(
  context: StepContext,
  { reader, folder, files: names }: PageScan,
  { dump, input, header, stage, choices }: DumpArgument<SiteInfo> & { stage: string; choices: Choices },
  initial: ScanState,
): Promise<ScanState> {
  const files = new Map<string, AppendFile>();
  try {
    for (const name of names) files.set(name, new AppendFile(join(folder, name), initial.lengths[name]));
    return await resumeScan<PageParams, PageBatch, ScanState>(context, {
      ...{ input, dump, stage, initial, reader },
      params: { site: header, ...choices },
      delimiter: PAGE_DELIMITER,
      accept({ bytes, counts, read, failures, hasEnded, lastChange }, { state }) {
        for (const [name, file] of files) if (bytes[name]) file.append(bytes[name]);
        for (const [name, count] of Object.entries(counts))
          state.counts[name] = (state.counts[name] ?? 0) + count;
        for (const failure of failures) putPageFailure(context, failure, ++state.failed);
        state.read += read;
        state.hasEnded = hasEnded ?? state.hasEnded;
        noteChange(state, lastChange);
      },
      flush({ state: { lengths } }) {
        for (const [name, file] of files) if (file.length !== lengths[name]) lengths[name] = file.sync();
      },
      finish: ({ state }) => checkXmlEnded(dump, state.hasEnded),
    });
  } finally {
    for (const file of files.values()) file.close();
  }
}

/** Each page has a row of its own, also when a title comes twice. */
export function putPageFailure(
  { catalog, step }: StepContext,
  failure: PageBatch["failures"][number],
  ordinal: number,
): void {
  const kind = `${step.split(" ")[0]}_page`;
  const key = getFailure(catalog, kind, failure.key) ? `${failure.key} #${ordinal}` : failure.key;
  putFailure(catalog, step, { ...failure, kind, key });
}
