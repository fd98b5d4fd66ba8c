import { IMPORT_RETRIES } from "../../catalog/answers.js";
import { dropFailures, dropImported, giveItemsToImport } from "../../catalog/derived.js";
import { countFacts, type FactCounts } from "../../catalog/facts.js";
import { countFoundBy, countRows, hasItems, reopenPlaces } from "../../catalog/items.js";
import { isApi } from "../../inputs/inputs-file.js";
import { MAX_API_SUBJECTS } from "../../sources/api-plans.js";
import { addLanguages, readLackingDetails } from "../../sources/wikidata/added-languages.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { countFailures } from "../../work/failures.js";
import { earlierResult, type JobView } from "../../work/job.js";
import { ANSWER_OPTIONS } from "../../work/max-age.js";
import { FILE, FLAG, PRIVATE_TEXT, TEXTS } from "../../work/options.js";
import type { Plan, Step } from "../../work/step.js";
import { settleTags } from "./links.js";
import type { ImportOptions } from "./options.js";
import { HAS_CLOSURE, type Order, readOrder } from "./order.js";
import type { Task } from "./source.js";
import { countSubjects, expectedSubjects, loadSubjects, repinSubjects } from "./subjects.js";

export type { ImportOptions };

export interface ImportResult {
  step: "import";
  subjects: number;
  /** The distinct items that the subjects' tags lead to. */
  items: number;
  classes: number;
  links: FactCounts;
  failures: number;
}

/** Finds the subjects' items in Wikidata, with their classes and locales. */
export const importStep: Step<ImportOptions, ImportResult> = {
  name: "import",
  needs: [],
  options: {
    inputs: FILE,
    subjects: FILE,
    ...ANSWER_OPTIONS,
    languages: TEXTS,
    reindex: FLAG,
    contact: PRIVATE_TEXT,
    via: PRIVATE_TEXT,
  },
  plan,
  drop: dropImported,
};

async function plan(job: JobView, options: ImportOptions): Promise<Plan<ImportResult>> {
  const order = await readOrder(job, options);
  if ("state" in order) return order;
  const { source, reason, needs, withSource } = order;
  const result = earlierResult<ImportResult>(job);
  if (result && !reason && !order.mustRetry) {
    const tidy = async (context: StepContext): Promise<void> => {
      await repinSubjects(context, order.subjectsFile);
      await withSource(context, (wikidata) => wikidata.share());
    };
    return { state: "finished", result, tidy };
  }
  const foresight = await foreseeSubjects(job, order);
  return {
    state: "to_do",
    reason: result && reason,
    isTentative: result && !reason,
    startsOver: source.isReplaced,
    estimate: await source.estimate({ ...foresight, needs }),
    foresight,
    run: (context) => withSource(context, (wikidata) => importItems(context, wikidata, order)),
  };
}

/** Only the APIs have a limit, so only for them are the subjects counted. */
async function foreseeSubjects(job: JobView, order: Order): Promise<Omit<Task, "needs">> {
  const { inputs, source, subjectsFile } = order;
  const namesApi = !source.dump || Object.values(inputs.wikipedia).some(isApi);
  const countedSubjects = namesApi ? await countSubjects(job, subjectsFile, MAX_API_SUBJECTS) : undefined;
  const isExact = countedSubjects !== undefined && countedSubjects <= MAX_API_SUBJECTS;
  return { subjects: isExact ? countedSubjects : expectedSubjects(job, subjectsFile), countedSubjects };
}

async function importItems(context: StepContext, wikidata: Wikidata, order: Order): Promise<ImportResult> {
  await loadSubjects(context, order.subjectsFile);
  // Items that are yet to be read then get the languages at once.
  if (!hasItems(context.catalog)) await addLanguages(context, wikidata, order.languages);
  if (order.mustRetry) reopenUnanswered(context.catalog);
  await context.once("closure", () => settleTags(context, wikidata));
  if (order.mustReindex) await readLackingDetails(context, wikidata);
  await addLanguages(context, wikidata, order.languages);
  await wikidata.share();
  return resultOf(context);
}

/** An item that comes late may add to the closure of any subject. */
function reopenUnanswered(catalog: Catalog): void {
  catalog.transaction(() => {
    dropFailures(catalog, "import");
    giveItemsToImport(catalog);
    reopenPlaces(catalog, "import");
    HAS_CLOSURE.clear(catalog);
    IMPORT_RETRIES.set(catalog, (IMPORT_RETRIES.get(catalog) ?? 0) + 1);
  });
}

function resultOf({ catalog, step }: StepContext): ImportResult {
  return {
    step: "import",
    subjects: countRows(catalog, "objects"),
    items: countFoundBy(catalog, step, "places"),
    classes: countFoundBy(catalog, step, "classes"),
    links: countFacts(catalog, "link", step),
    failures: countFailures(catalog, step),
  };
}
