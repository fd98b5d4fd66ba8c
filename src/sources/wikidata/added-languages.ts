import type { Cache } from "../../cache/cache.js";
import { itemContents, itemDetails } from "../../catalog/details.js";
import { presentFacts, putFact } from "../../catalog/facts.js";
import { setItemArticles } from "../../catalog/items.js";
import {
  jobLanguages,
  noteLanguagesApplied,
  supportLanguages,
  unappliedLanguages,
} from "../../catalog/languages.js";
import type { InputFile } from "../../inputs/inputs-file.js";
import { ALL_LANGUAGES, FULL_CONTENTS, holds, lackOf } from "../../model/item.js";
import { itemNumber } from "../../model/qid.js";
import type { StepContext } from "../../work/context.js";
import { getPin } from "../../work/pin-store.js";
import type { JobView } from "../../work/step.js";
import { getStep } from "../../work/steps.js";
import { addFurtherLanguages, articlesOf } from "./found-item.js";
import type { Wikidata } from "./source.js";
import { importedDump } from "./wikidata-dumps.js";

export interface AddedLanguages {
  /** Those that this call can give the entity facts. */
  added: string[];
  /** Whether that takes the dump, because the job's items do not hold all languages. */
  needsDump: boolean;
  /** Those that must wait for a call that has the dump, and why. */
  deferred: string[];
  why?: string;
}

/** For a plan: what becomes of the languages that a call names. */
export async function planLanguages(
  job: JobView,
  named: string[],
  dump: InputFile | undefined,
  cache?: Cache,
): Promise<AddedLanguages> {
  const { catalog } = job;
  const added = unappliedLanguages(catalog, named);
  const hasBegun = getStep(catalog, "import") !== undefined;
  const lack = added.length > 0 && hasBegun ? lackOf(itemContents(catalog), ALL_LANGUAGES) : undefined;
  const needsDump = lack !== undefined;
  if (!needsDump || (await importedDump(job, "wikidata", dump, cache)))
    return { added, needsDump, deferred: [] };
  const why =
    `This job has ${lack}, so it needs the ` +
    `"wikidata" dump (${getPin(catalog, "import", "wikidata")?.path}) again. ` +
    "Name that dump in inputs.json, and run the command again.";
  job.report.warn(`${added.join(", ")} cannot be added yet. ${why}`);
  return { added: [], needsDump: false, deferred: added, why };
}

/** Gives every entity fact the labels and sitelinks of further languages, from the items' details. */
export async function addLanguages(context: StepContext, wikidata: Wikidata, named: string[]): Promise<void> {
  const { catalog, step } = context;
  if (unappliedLanguages(catalog, named).length === 0) return;
  await readLackingDetails(context, wikidata, ALL_LANGUAGES);
  supportLanguages(catalog, named);
  const languages = jobLanguages(catalog);
  const stage = context.report.stage("adding languages", { unit: "items" });
  await context.forEach(presentFacts(catalog, "entity"), (fact) => {
    const item = itemNumber(fact.identity) as number;
    const details = itemDetails(catalog, item);
    if (details) addFurtherLanguages(fact.entity, details, languages);
    putFact(catalog, step, fact);
    setItemArticles(catalog, item, articlesOf(fact.entity, languages));
    stage.advance();
  });
  noteLanguagesApplied(catalog);
}

/** Reads the job's items again if they lack something that is needed. */
export async function readLackingDetails(
  { catalog }: StepContext,
  wikidata: Wikidata,
  needs = FULL_CONTENTS,
): Promise<void> {
  if (!holds(itemContents(catalog), needs)) await wikidata.readAgain(needs);
}
