import { existsSync } from "node:fs";
import { lastObjectId } from "../../catalog/browsing.js";
import { ASKED } from "../../catalog/sources.js";
import { REGION_OUTLINE, wantsUnlinked } from "../../catalog/unlinked.js";
import { inputsPath, readInputs } from "../../inputs/inputs-file.js";
import type { LocalFile } from "../../sources/downloads/remote-file.js";
import { readArea } from "../../sources/osm/area.js";
import { earlierResult } from "../../work/job.js";
import {
  type Changed,
  type Estimate,
  finished,
  type JobView,
  type Plan,
  type Step,
} from "../../work/step.js";
import { getStep } from "../../work/steps.js";
import type { FetchOptions } from "../options.js";
import { choicesOf, folderOf, lacksOutline, noteChoices } from "./choices.js";
import { accessFor, entriesFor, fetchAll, LISTED, type Listed, listMore, type Task } from "./download.js";
import { estimateDownloads, estimateReaders } from "./estimates.js";
import { InputsDraft } from "./inputs-draft.js";
import { readerOf, type Sources, sourceNames } from "./sources.js";

export interface FetchResult {
  step: "fetch";
  /** Geofabrik's id. */
  region: string;
  source: NonNullable<FetchOptions["source"]>;
  languages: string[];
  /** The path of inputs.json. */
  inputs: string;
  /** Each with its key and path in inputs.json. */
  files: (LocalFile & { key: string })[];
  /** By this call. */
  downloaded_bytes: number;
}

/** Downloads a region's extract, and dumps where they are asked for, and names them in inputs.json. */
export const fetchStep: Step<FetchOptions, FetchResult> = { name: "fetch", plan };

async function plan(job: JobView, options: FetchOptions): Promise<Plan<FetchResult>> {
  const { catalog, report } = job;
  const inputs = existsSync(inputsPath(options))
    ? readInputs(options, (text) => report.warn(text))
    : undefined;
  const choices = choicesOf(catalog, options, inputs);
  const draft = new InputsDraft(catalog, options);
  const task = { options, choices, inputs, draft };
  const begun = LISTED.get(catalog);
  const names = sourceNames(choices.languages);
  for (const name of Object.keys(begun?.sources ?? {}))
    if (!names.includes(name)) delete begun?.sources[name];
  if (begun && begun.source !== choices.source) return changed("source", begun.source, choices.source);
  const wanted = names.filter((name) => !draft.isUsers(name));
  if (!wanted.includes("osm")) {
    report.warn(
      `${draft.path} already names an extract under "osm", so that extract is used. ` +
        "Remove the key to use the region's extract.",
    );
  }
  const due = wanted.filter((name) => !isInPlace(job, task, name, begun));
  const unlisted = due.filter((name) => !begun?.sources[name]);
  const isSameRegion = [begun?.region, ASKED.get(catalog)?.region].includes(choices.region);
  const needsOutline = lacksOutline(catalog, options);
  const isKnown = begun !== undefined && isSameRegion && unlisted.length === 0 && !needsOutline;
  const listed = isKnown || job.isGlance ? begun : await listMore(job, task, unlisted, begun);
  if (begun && listed && !isSameRegion && (job.isGlance || begun.region !== listed.region))
    return changed("region", begun.region, job.isGlance ? choices.region : listed.region);

  const sources = listed?.sources ?? {};
  const result = earlierResult<FetchResult>(job);
  const lacking = needsOutline ? [...due, "the region's outline"] : due;
  if (result && lacking.length === 0 && !draft.wouldChange(entriesFor(task, sources), choices.languages)) {
    const same = { ...result, inputs: draft.path, downloaded_bytes: 0 };
    return finished(same, (context) => noteChoices(context.catalog, options, choices));
  }
  const files = due.flatMap((name) => sources[name]?.files ?? []);
  return {
    state: "to_do",
    reason: lacking.length > 0 ? `The job lacks ${lacking.join(", ")}.` : "inputs.json is out of date.",
    check: () => files.length > 0 && accessFor(task),
    estimate: () => estimateDownloads(folderOf(choices, options), files),
    blocks: blockedSteps(job, task, sources, due, listed?.outline),
    run: (context) => fetchAll(context, task, listed as Listed, due),
  };
}

function changed(input: "region" | "source", before: string, now: string): Changed {
  return {
    state: "changed",
    input,
    problem: `The job began with --${input} ${before}, and now it is ${now}.`,
    remedy: "Give the earlier value again, use another work directory, or add --restart.",
  };
}

/** A file may be removed once the step that reads it has finished. */
function isInPlace({ catalog }: JobView, { draft }: Task, name: string, listed?: Listed): boolean {
  const fetched = listed?.sources[name]?.fetched;
  if (!fetched) return false;
  return getStep(catalog, readerOf(name))?.done === true || fetched.every((file) => draft.has(file));
}

/** A step cannot plan for itself while its inputs, or those of a step before it, are yet to come. */
function blockedSteps(
  job: JobView,
  { draft, inputs, options }: Task,
  sources: Sources,
  due: string[],
  outline = REGION_OUTLINE.get(job.catalog),
): Record<string, Estimate> {
  const isUnnamed = (name: string): boolean => draft.valueOf(name) === undefined;
  const lacking = [...due, ...Object.keys(sources).filter(isUnnamed)].map(readerOf);
  const imported = inputs && !due.includes("osm") ? lastObjectId(job.catalog) : 0;
  const estimates = Object.entries(
    estimateReaders(
      sources,
      imported,
      job.threads,
      wantsUnlinked(job.catalog, options)
        ? [outline, readArea(options)].flatMap((shape) => shape ?? [])
        : undefined,
      options.top,
    ),
  );
  const first = estimates.findIndex(([step]) => (lacking as string[]).includes(step));
  return first < 0 ? {} : Object.fromEntries(estimates.slice(first));
}
