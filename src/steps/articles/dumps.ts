import { existsSync } from "node:fs";
import type { Cache } from "../../cache/cache.js";
import { sourceDate } from "../../catalog/sources.js";
import { probeOf } from "../../inputs/file-identity.js";
import { dumpOf, type InputFile, type Inputs } from "../../inputs/inputs-file.js";
import { costOfReading } from "../../sources/dump-costs.js";
import { dateOfJsonDump } from "../../sources/dump-dates.js";
import {
  checkWikipediaFiles,
  snapshotPins,
  snapshotRole,
  wikipediaFiles,
} from "../../sources/wikipedia/dump-files.js";
import { LanglinksDump } from "../../sources/wikipedia/langlinks.js";
import { Snapshot } from "../../sources/wikipedia/snapshot.js";
import type { Catalog } from "../../work/catalog.js";
import { readingOf } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import { hasFailure } from "../../work/failures.js";
import { earlierResult } from "../../work/job.js";
import { note } from "../../work/notes.js";
import { listPins } from "../../work/pin-store.js";
import { InputComparison, type PinnedInput } from "../../work/pinned-inputs.js";
import type { Changed, JobView } from "../../work/step.js";
import type { PlannedSource } from "./source.js";

/** The dumps that the last finished call had, each as its role and probe. */
const HAD_DUMPS = note<string[]>("articles", "dumps at hand");

export async function planDumps(
  job: JobView,
  inputs: Inputs,
  languages: string[],
  cache?: Cache,
): Promise<PlannedSource | Changed> {
  const { catalog, step } = job;
  const pins = listPins(catalog, step);
  const given = await wikipediaFiles(catalog, inputs, languages, pins);
  if ("state" in given) return given;
  const { files, recut } = given;
  const hasUnpinned = Object.keys(files).some((role) => !pins.some((pin) => pin.role === role));
  const isRecut = (role: string): boolean =>
    recut.some((language) => `${role}.`.startsWith(`wikipedia.${language}.`));
  const comparison = await InputComparison.of(job, files, cache, isRecut);
  if (comparison.changed) return comparison.changed;
  const atHand = await dumpsAtHand({ ...files, wikidata: dumpOf(inputs.wikidata) });
  const has = (language: string): boolean =>
    snapshotRole(language, 0) in files || snapshotPins(pins, language).length > 0;

  return {
    has,
    reason: comparison.isAllSame
      ? whySettleMore(catalog, atHand)
      : "inputs.json names a dump that has not been read.",
    async check() {
      if (!earlierResult(job) || hasUnpinned) await checkWikipediaFiles(files, pins);
    },
    estimate() {
      const unread = Object.keys(files).filter((role) => readingOf(catalog, step, role) !== "whole");
      return costOfReading(
        job,
        unread.map((role) => files[role]),
      );
    },
    pin(context) {
      for (const language of recut) Snapshot.unpin(context, language);
      const pinned = comparison.pin(context, (role) => forgetDump(context, role));
      return {
        open(language) {
          if (!has(language)) return undefined;
          const pages = new Snapshot(context, language, pinned, cache);
          const langlinks = new LanglinksDump(context, language, pinned);
          langlinks.widen();
          return { pages, langlinks };
        },
        async end() {
          for (const input of Object.values(pinned)) await input.digest();
          await noteDates(context, pinned, languages);
          HAD_DUMPS.set(context.catalog, atHand);
        },
      };
    },
  };
}

/** A call that has no more than the last one had can do no more than that did. */
function whySettleMore(catalog: Catalog, atHand: string[]): string | undefined {
  const had = HAD_DUMPS.get(catalog) ?? [];
  const canSettleMore =
    atHand.some((dump) => !had.includes(dump)) && hasFailure(catalog, "articles", "needs_dump");
  return canSettleMore ? "A dump that was absent is now available." : undefined;
}

async function dumpsAtHand(files: Record<string, InputFile | undefined>): Promise<string[]> {
  const atHand: string[] = [];
  for (const [role, file] of Object.entries(files)) {
    if (file && existsSync(file.path)) atHand.push(`${role} ${await probeOf(file.path)}`);
  }
  return atHand;
}

function forgetDump(context: StepContext, role: string): void {
  const [kind, language] = role.split(".");
  (kind === "wikipedia" ? Snapshot : LanglinksDump).forget(context, language);
}

async function noteDates(
  { catalog, step }: StepContext,
  pinned: Record<string, PinnedInput>,
  languages: string[],
): Promise<void> {
  for (const role of languages.map((language) => snapshotRole(language, 0))) {
    const noted = sourceDate(step, role);
    const date = pinned[role]?.isOnDisk && !noted.get(catalog) && (await dateOfJsonDump(pinned[role].path));
    if (date) noted.set(catalog, date);
  }
}
