import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasUnanswered } from "../../catalog/answers.js";
import { isFoundByArticles, wantArticles } from "../../catalog/pages.js";
import { isSelectionListed, listSelected, putSelected, SELECTION } from "../../catalog/selection.js";
import { readIdentities } from "../../inputs/identities-file.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import { knownRedirects } from "../../sources/wikidata/imported.js";
import type { ItemRedirects } from "../../sources/wikidata/redirects.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import { sha256 } from "../../system/digest.js";
import type { StepContext } from "../../work/context.js";
import { putFailure } from "../../work/failures.js";
import { note } from "../../work/notes.js";
import type { Changed, JobView } from "../../work/step.js";

export const SELECTION_DIGEST = note<string>("articles", "selection digest");

export interface Selection {
  path: string;
  /** Sorted and distinct. Absent without a file, when every subject is selected. */
  identities?: string[];
}

export function readSelection(options: { work: string; selected?: string }): Selection {
  const path = options.selected ?? join(options.work, "selected.json");
  if (options.selected === undefined && !existsSync(path)) return { path };
  return { path, identities: readIdentities(path) };
}

function digestOf({ identities }: Selection): string {
  return sha256(JSON.stringify(identities ?? "all"));
}

function afterRedirects(identity: string, redirects: ItemRedirects): string {
  const target = redirects.target(itemNumber(identity) ?? 0);
  return target ? qidOf(target) : identity;
}

/**
 * A selection must be the one that articles began with. It may have gained identities that articles itself
 * has found, because nobody could select those before. Returns these, or the refusal.
 */
export async function gainedIdentities(
  { catalog }: JobView,
  selection: Selection,
): Promise<string[] | Changed> {
  const earlier = SELECTION_DIGEST.get(catalog);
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
  catalog.transaction(() => {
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
  SELECTION.set(catalog, selection.identities ? "listed" : "all");
}
