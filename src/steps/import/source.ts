import type { InputFile } from "../../inputs/inputs-file.js";
import type { Contents } from "../../model/item.js";
import type { Apis } from "../../sources/apis.js";
import type { Wikidata } from "../../sources/wikidata/source.js";
import type { StepContext } from "../../work/context.js";
import type { Estimate } from "../../work/step.js";

/** The work that a plan has found. */
export interface Task {
  /** A guess, unless they were counted. */
  subjects: number;
  countedSubjects?: number;
  /** What the items must hold. */
  needs: Contents;
}

/** Import's source of items, as a plan sees it. */
export interface PlannedSource {
  /** The JSON dump, if the source has one. */
  dump?: InputFile;
  /** What was read from it no longer holds. */
  isReplaced: boolean;
  /** Throws if it cannot do the task. */
  estimate(task: Task): Promise<Estimate>;
  /** Makes it the step's source. */
  open(context: StepContext, apis: Apis, needs: Contents): Wikidata;
}
