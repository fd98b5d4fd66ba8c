// Keeps the old file when a job gives far less than it gave to the same export before.

import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { SUBJECTS_BBOX } from "../../catalog/imported-subjects.js";
import { failuresOf } from "../../catalog/place-subjects.js";
import { RULES } from "../../catalog/selection.js";
import { counted, formatCount } from "../../model/units.js";
import { InputError, TryLaterError } from "../../system/errors.js";
import { shellWord } from "../../system/shell.js";
import type { Catalog } from "../../work/catalog.js";
import { type Note, note } from "../../work/notes.js";
import { getStep, WIKI_STEPS } from "../../work/steps.js";
import type { Request } from "./request.js";

const DEFAULT_MAX_LOSS = 10;
/** In a small job, so many may go in an ordinary month. */
const ALWAYS_ALLOWED = 10;

/** A text is a place's article in one language. */
export type Counts = Record<"places" | "texts" | "photos", number>;

interface Remembered {
  at: number;
  settings: unknown;
  /** By their path from the job that remembers. `bbox` is the one that cut the job's subjects, and `rules` selected among them. */
  jobs: Record<string, (Counts & { bbox?: unknown; rules?: unknown }) | undefined>;
  /** From a migration, which knows only what all the jobs gave together. */
  sum?: Counts & { jobs: number };
}

interface Loss {
  catalogs: Catalog[];
  what: keyof Counts;
  was: number;
  now: number;
}

const SOURCES: Record<keyof Counts, { steps: string[]; cause: string }> = {
  places: {
    steps: WIKI_STEPS,
    cause: "The job's extract, its subjects or selected.json have probably shrunk",
  },
  texts: {
    steps: WIKI_STEPS,
    cause: "A Wikipedia is probably left out of the job, or its source is incomplete",
  },
  photos: {
    steps: [...WIKI_STEPS, "commons"],
    cause:
      "The job probably ran without --main-photos or its requests file, " +
      "or Commons no longer offers the photos",
  },
};

/** No restart drops these. The file has one under each of two paths, since the job may move with it or alone. */
function notesOf({ work }: Catalog, out: string): Note<Remembered>[] {
  return [relative(work, out), resolve(out)].map((path) => note("exports", `file ${path}`));
}

function pathBetween(from: Catalog, to: Catalog): string {
  return relative(realpathSync(from.work), realpathSync(to.work));
}

function settingsOf({ parts, languages, choiceKey, qrank }: Request): unknown {
  return JSON.parse(JSON.stringify([parts, languages, choiceKey, qrank !== undefined]));
}

function bboxOf(catalog: Catalog): unknown {
  return SUBJECTS_BBOX.get(catalog) ?? undefined;
}

function* changesIn(
  catalogs: Catalog[],
  request: Request,
  given: Counts[],
  outside: number,
): Generator<Loss> {
  // Any of the jobs may have been the first --work last time.
  const [last] = catalogs
    .flatMap((keeper) => notesOf(keeper, request.out).map((each) => ({ keeper, ...each.get(keeper) })))
    .sort((a, b) => (b.at ?? -1) - (a.at ?? -1));
  if (!last.jobs || !isDeepStrictEqual(last.settings, settingsOf(request))) return;
  for (const what of ["places", "texts", "photos"] as const) {
    for (const [at, catalog] of catalogs.entries()) {
      const earlier = last.jobs[pathBetween(last.keeper, catalog)];
      const bbox = bboxOf(catalog);
      if (!earlier || (bbox && !isDeepStrictEqual(bbox, earlier.bbox))) continue;
      if (!isDeepStrictEqual(RULES.get(catalog), earlier.rules)) continue;
      yield { catalogs: [catalog], what, was: earlier[what], now: given[at][what] };
    }
    if (last.sum?.jobs !== catalogs.length) continue;
    // That sum also counted the areas outside the extract, with their share of the texts and photos.
    const was = Math.round(last.sum[what] * (1 - outside / (last.sum.places || 1)));
    yield { catalogs, what, was, now: given.reduce((sum, each) => sum + each[what], 0) };
  }
}

/** A first export has no counts to compare, and a stopped step may have left out any share. */
export function refuseUnfinished(catalogs: Catalog[], { parts, maxLoss }: Request): void {
  if (maxLoss === 100) return;
  for (const catalog of catalogs) {
    const { steps } = SOURCES[parts.photo ? "photos" : "texts"];
    const step = steps.find((each) => getStep(catalog, each)?.done === false);
    if (!step) continue;
    throw new InputError(
      `The ${step} step in ${catalog.work} is not finished, so some places would lack data. ` +
        `Finish it with "wiki ${step} --work ${shellWord(catalog.work)}" ` +
        "and the options that it began with, or add --max-loss 100 to export what is there.",
    );
  }
}

/** Throws if a job gives too little. `given` has the counts of each catalog. */
export function refuseLoss(
  catalogs: Catalog[],
  request: Request,
  given: Counts[],
  languages: number,
  outside: number,
): void {
  const { out, maxLoss = DEFAULT_MAX_LOSS } = request;
  const isTooMuch = (was: number, now: number): boolean =>
    was - now > ALWAYS_ALLOWED && 100 * (was - now) > maxLoss * was;
  const refusals = [...changesIn(catalogs, request, given, outside)]
    .filter(({ was, now }) => isTooMuch(was, now))
    .map((loss) => {
      const { what, was, now } = loss;
      const works = loss.catalogs.map(({ work }) => work);
      const onJob = `--work ${works.length === 1 ? shellWord(works[0]) : "DIR"}`;
      const { all, retried } = failuresOf(loss.catalogs, SOURCES[what].steps);
      // One item that failed takes a text in each language with it.
      const explains = (rows: number): boolean =>
        !isTooMuch(was, now + rows * (what === "texts" ? languages : 1));
      const problem =
        `${works.join(" with ")} now gives ${counted(now, what.slice(0, -1))}, down from ` +
        `${formatCount(was)} at the last export, so ${out} was not replaced.`;
      if (explains(retried)) {
        const remedy = `To retry, run: wiki run ${onJob}`;
        return new TryLaterError("busy", `${problem} The job has ${counted(retried, "failure")}. ${remedy}`);
      }
      const cause = explains(all)
        ? `The job has ${counted(all, "failure")}: see wiki failures ${onJob}`
        : SOURCES[what].cause;
      const percent = Math.ceil((100 * (was - now)) / was);
      return new InputError(`${problem} ${cause}. To accept the loss, add --max-loss ${percent}.`);
    });
  // Calling again is of no use unless it can undo every loss.
  const refusal = refusals.find((each) => each instanceof InputError) ?? refusals[0];
  if (refusal) throw refusal;
}

/** The first catalog remembers for all, since the others are only read. */
export function rememberCounts(catalogs: Catalog[], request: Request, given: Counts[]): void {
  const [own] = catalogs;
  const jobs = Object.fromEntries(
    catalogs.map((catalog, at) => [
      pathBetween(own, catalog),
      { ...given[at], bbox: bboxOf(catalog), rules: RULES.get(catalog) },
    ]),
  );
  const remembered = { at: Date.now(), settings: settingsOf(request), jobs };
  for (const each of notesOf(own, request.out)) each.set(own, remembered);
}
