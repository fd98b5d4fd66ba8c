import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasUnanswered } from "../../catalog/answers.js";
import { changeCount } from "../../catalog/facts.js";
import { openLinks } from "../../catalog/links.js";
import { isFoundByArticles, unwantArticles, wantArticles } from "../../catalog/pages.js";
import {
  AREA,
  AREA_SHAPE,
  clearSelected,
  isSelectionListed,
  listSelected,
  putSelected,
  RULES,
  type Rules,
  SELECTION,
} from "../../catalog/selection.js";
import { readIdentities } from "../../inputs/identities-file.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import { counted } from "../../model/units.js";
import { type Choice, checkedRules, type Passed, whyNone } from "../../places/choice.js";
import { knownRedirects } from "../../sources/wikidata/imported.js";
import type { ItemRedirects } from "../../sources/wikidata/redirects.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import { VERSION } from "../../system/version.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { putFailure } from "../../work/failures.js";
import { type Basis, earlierResult, type Job } from "../../work/job.js";
import { note } from "../../work/notes.js";
import type { Changed, JobView } from "../../work/step.js";
import { getStep, WIKI_STEPS } from "../../work/steps.js";
import type { ArticlesOptions } from "../options.js";

export const SELECTION_DIGEST = note<string>("articles", "selection digest");

export interface Selection {
  path: string;
  /** Sorted and distinct. Absent without a file, when every subject is selected. */
  identities?: string[];
  /** Absent if the job has no rules. */
  chooser?: Chooser;
}

export function readSelection(options: ArticlesOptions): Selection {
  const path = options.selected ?? join(options.work, "selected.json");
  const rules = checkedRules(options);
  const hasRules = options.area !== undefined || Object.values(rules).some((rule) => rule !== undefined);
  const chooser = hasRules ? new Chooser(rules) : undefined;
  if (options.selected === undefined && !existsSync(path)) return { path, chooser };
  return { path, chooser, identities: readIdentities(path) };
}

/** Applies a job's rules. The area is the one that import has taken. */
export class Chooser {
  /** What selected.json names, after redirects. */
  listed?: Set<string>;
  /** The plan and the work ask in turn, and the answer holds until a fact changes. */
  private last?: { facts: number; identities: string[]; passed: Passed };

  constructor(private readonly choice: Choice) {}

  get top(): number | undefined {
    return this.choice.top;
  }

  rules(catalog: Catalog): Rules {
    return { ...this.choice, area: AREA.get(catalog)?.digest };
  }

  /** As far as the catalog tells now. With `isFinal`, it throws if there are none. */
  async chosen(job: Job, isFinal = false): Promise<string[]> {
    const facts = changeCount(job.catalog, "facts");
    const choice = { ...this.choice, area: AREA_SHAPE.get(job.catalog) };
    if (this.last?.facts !== facts) {
      const { choosePlaces } = await import("../../places/job-pool.js");
      this.last = { facts, ...(await choosePlaces(job, choice)) };
    }
    const { identities, passed } = this.last;
    const kept = identities.filter((identity) => this.listed?.has(identity) ?? true);
    // A failed request may hide what would match, and the next call tries it again.
    const isInDoubt = WIKI_STEPS.some((step) => hasUnanswered(step).get(job.catalog));
    if (kept.length > 0 || !isFinal || isInDoubt) return kept;
    const cause =
      identities.length > 0
        ? `The filters keep ${counted(identities.length, "place")}, but selected.json names none of them.`
        : whyNone(passed, choice);
    throw new InputError(
      `The selection keeps nothing. ${cause} Widen the filter, or remove it with --unset.`,
    );
  }

  /** For a plan. Undefined before the import. A tag that articles has not tried may yet lead to a further place. */
  async expected(job: JobView): Promise<string[] | undefined> {
    if (job.waitsFor.has("import")) return undefined;
    const hasTried =
      earlierResult(job) !== undefined && RULES.get(job.catalog)?.area === AREA.get(job.catalog)?.digest;
    return this.chosen(job, hasTried || openLinks(job.catalog, "wikipedia:").next().done);
  }

  /** Makes the chosen places the selected ones, and wants their articles. */
  async select(context: StepContext, isFinal: boolean): Promise<void> {
    const { catalog, step } = context;
    // The threads see only what is committed.
    catalog.commit();
    const chosen = await this.chosen(context, isFinal);
    catalog.transaction(() => deselect(catalog));
    await context.forEach(chosen.sort(), (identity) => putSelected(catalog, identity));
    wantArticles(catalog, ["import", step], true);
    if (isFinal) context.report.info(`selected ${counted(chosen.length, "place")}`);
  }
}

function deselect(catalog: Catalog): void {
  clearSelected(catalog);
  unwantArticles(catalog);
}

/** Kinds and ranks follow from what import has read, by rules that change with the version. */
export function selectionBasis(catalog: Catalog, selection: Selection): Basis {
  const rules = selection.chooser?.rules(catalog);
  return {
    "selected by": [rules && [rules, digestOf(selection)], "The selection has changed."],
    "selected from": [
      rules && [VERSION, getStep(catalog, "import")?.updated_at],
      "The places may have changed.",
    ],
  };
}

function digestOf({ identities }: Selection): string {
  return sha256(JSON.stringify(identities ?? "all"));
}

function afterRedirects(identity: string, redirects: ItemRedirects): string {
  const target = redirects.target(itemNumber(identity) ?? 0);
  return target ? qidOf(target) : identity;
}

/**
 * Without rules, a selection must be the one that articles began with. It may have gained identities that articles itself
 * has found, because nobody could select those before. Returns these, or the refusal.
 */
export async function gainedIdentities(
  { catalog }: JobView,
  selection: Selection,
): Promise<string[] | Changed> {
  const earlier = SELECTION_DIGEST.get(catalog);
  if (selection.chooser || RULES.get(catalog)) return [];
  if (earlier === undefined || earlier === digestOf(selection)) return [];
  if (selection.identities && isSelectionListed(catalog)) {
    const redirects = await knownRedirects(catalog);
    const gained = new Set(selection.identities.map((identity) => afterRedirects(identity, redirects)));
    const isAllKept = listSelected(catalog).every((identity) => gained.delete(identity));
    if (isAllKept && [...gained].every((identity) => isFoundByArticles(catalog, identity)))
      return [...gained];
  }
  const now = selection.identities
    ? "is not the selection that articles began with"
    : "is gone, and articles began with a selection";
  return {
    state: "changed",
    input: "selected",
    problem: `The input "selected" has changed: ${selection.path} ${now}.`,
    remedy: "Put it back, or add --restart to start again.",
  };
}

export async function saveSelection(
  context: StepContext,
  selection: Selection,
  gained: string[],
  wikidata: Wikidata,
): Promise<void> {
  const { catalog, step } = context;
  const { chooser } = selection;
  catalog.transaction(() => {
    if (chooser || RULES.get(catalog)) {
      deselect(catalog);
      for (const each of [SELECTION, RULES]) each.clear(catalog);
    }
    if (chooser) RULES.set(catalog, chooser.rules(catalog));
    SELECTION_DIGEST.set(catalog, digestOf(selection));
    for (const identity of gained) putSelected(catalog, identity);
    if (gained.length > 0) wantArticles(catalog, [step], true);
  });
  if (SELECTION.get(catalog) && !hasUnanswered(step).get(catalog)) return;
  const { identities = [] } = selection;
  const redirects = await wikidata.redirects(identities.flatMap((identity) => itemNumber(identity) ?? []));
  await context.forEach(identities, (key) => {
    const item = itemNumber(key);
    const doubt = item === undefined ? undefined : wikidata.doubtAbout(item);
    if (doubt) putFailure(catalog, step, { kind: "entity", key, ...doubt });
    putSelected(catalog, afterRedirects(key, redirects));
  });
  if (chooser && selection.identities) {
    chooser.listed = new Set(listSelected(catalog));
    clearSelected(catalog);
  }
  SELECTION.set(catalog, chooser || selection.identities ? "listed" : "all");
}
