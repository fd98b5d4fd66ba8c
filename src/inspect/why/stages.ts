import { getFact } from "../../catalog/facts.js";
import { jobLanguages } from "../../catalog/languages.js";
import { pinnedApis } from "../../catalog/sources.js";
import type { KnownFact, PresentFact } from "../../model/fact-types.js";
import type { FactKind } from "../../model/facts.js";
import type { Catalog } from "../../work/catalog.js";
import { getFailure } from "../../work/failures.js";
import { listPins } from "../../work/pin-store.js";
import type { StepName } from "../../work/steps.js";
import { getStep } from "../../work/steps.js";

/** A point on the way from a tag to the shards. */
export interface Stage {
  /** A kind of fact, or `object`, `subject`, `class`, `locale`, `photo` or `shard`. */
  kind: string;
  key: string;
  /** `waiting`: a step may still bring it. `none`: as things are set up, no step will. */
  state: "present" | "missing" | "failed" | "waiting" | "none";
  /** A fixed word for why the way ends here. */
  reason?: string;
  note?: string;
  /** A locale to which only ended or outranked statements lead. The shards have it all the same. */
  is_former?: boolean;
  /** Where the way leads from here. */
  next?: Stage[];
}

export type Ending = Pick<Stage, "state" | "reason" | "note">;

export function deadEnd(reason: string, note: string): Ending {
  return { state: "none", reason, note };
}

export function notRun(step: StepName): Ending {
  return { state: "waiting", reason: "step_not_run", note: `The ${step} step has not run.` };
}

/** Undefined once the step is finished. */
export function waitingFor(catalog: Catalog, step: StepName): Ending | undefined {
  const record = getStep(catalog, step);
  if (!record) return notRun(step);
  return record.done
    ? undefined
    : { state: "waiting", reason: "step_not_finished", note: `The ${step} step is not finished.` };
}

/** Why nothing is known of a page. */
export function pageEnding(catalog: Catalog, language: string): Ending | undefined {
  const languages = jobLanguages(catalog);
  if (!languages.includes(language)) {
    const remedy = `To add "${language}", name its snapshot or API in inputs.json.`;
    return deadEnd("unsupported_language", `The job's languages are ${languages.join(", ")}. ${remedy}`);
  }
  const roles = [
    ...listPins(catalog, "articles").map(({ role }) => role),
    ...Object.keys(pinnedApis(catalog, "articles")),
  ];
  const hasSource = roles.some((role) => `${role}.`.startsWith(`wikipedia.${language}.`));
  if (hasSource || !getStep(catalog, "articles")) return waitingFor(catalog, "articles");
  return deadEnd(
    "no_snapshot",
    `The articles step has had no "${language}" snapshot or API. ` +
      "Add one to inputs.json, and run the step again.",
  );
}

const WHY_MISSING: Record<string, string> = {
  names_a_section: "The tag names a section of a page, which does not identify the object.",
  language_not_prepared: 'Its language is not among the "languages" of inputs.json.',
  entity: "The complete Wikidata dump lacks it.",
  link: "The complete dump lacks what the tag names.",
  article: "The complete snapshot lacks it.",
  commons: "Commons has no such file.",
};

interface Wording<Kind> {
  present(fact: Extract<PresentFact, { kind: Kind }>): string | undefined;
  /** For what has neither a fact nor a failure row. */
  open(): Ending;
}

export function factStage<Kind extends FactKind>(
  catalog: Catalog,
  kind: Kind,
  key: string,
  wording: Wording<Kind>,
): Stage {
  const fact: KnownFact | undefined = getFact(catalog, kind, key);
  if (fact?.status === "present")
    return {
      kind,
      key,
      state: "present",
      note: wording.present(fact as Extract<PresentFact, { kind: Kind }>),
    };
  if (fact) {
    const isFromApi = "api" in fact.proof && ["entity", "link", "article"].includes(kind);
    const reason = fact.reason ?? "confirmed_absent";
    return {
      kind,
      key,
      state: "missing",
      reason,
      note:
        WHY_MISSING[reason] ?? (isFromApi ? "The API reports that it does not exist." : WHY_MISSING[kind]),
    };
  }
  const failure = getFailure(catalog, kind, key);
  return {
    kind,
    key,
    ...(failure ? { state: "failed", reason: failure.reason, note: failure.detail } : wording.open()),
  };
}
