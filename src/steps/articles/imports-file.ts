import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hasUnanswered } from "../../catalog/answers.js";
import { jobLanguages } from "../../catalog/languages.js";
import { RULES } from "../../catalog/selection.js";
import { jobSources } from "../../catalog/sources.js";
import { canonicalJson } from "../../model/facts.js";
import { writeAtomically } from "../../system/files.js";
import { countFailures } from "../../work/failures.js";
import type { Job } from "../../work/job.js";
import { listPins } from "../../work/pin-store.js";
import { WIKI_STEPS } from "../../work/steps.js";
import { SELECTION_DIGEST } from "./selection.js";

/** Raise it when the same inputs come to give other facts, so that a producer redoes its own work. */
const READING = 2;

/**
 * Leaves W/imports.json, which a producer hashes to tell whether its own later work is current. So it holds
 * no path, and no time but the day of an API. The result is in it, because a later call may settle what an
 * earlier one could not.
 */
export async function writeImportsFile({ catalog, work }: Job, result: object): Promise<void> {
  const pins = WIKI_STEPS.flatMap((step) => listPins(catalog, step));
  const apis = jobSources(catalog).filter(({ api }) => api);
  const failures = hasUnanswered("import").get(catalog) ? countFailures(catalog, "import") : 0;
  const text = `${canonicalJson({
    format: 1,
    reading: READING,
    inputs: Object.fromEntries([
      ...pins.map(({ role, sha256 }) => [role, sha256]),
      ...apis.map(({ role, api, date }) => [role, { api, date }]),
    ]),
    selection: SELECTION_DIGEST.get(catalog),
    rules: RULES.get(catalog),
    languages: jobLanguages(catalog),
    articles: result,
    ...(failures > 0 && { import_failures: failures }),
  })}\n`;
  const path = join(work, "imports.json");
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) await writeAtomically(path, text);
}
