import type { Apis } from "../../sources/apis.js";
import type { LanglinksSource, Pages } from "../../sources/wikipedia/source.js";
import type { StepContext } from "../../work/context.js";
import type { Estimate } from "../../work/step.js";

export type Cost = Omit<Estimate, "disk_bytes">;

/** The Wikipedias that come from one kind of source, as a plan sees them. */
export interface PlannedSource {
  /** Whether it has or had that language. */
  has(language: string): boolean;
  /** Why it gives a finished step work again. */
  reason?: string;
  /** Throws at a wrong file, or if it cannot serve so many subjects. */
  check(countSelected: () => Promise<number>): Promise<void>;
  /** `selected` is a part of `places`. `chosen` are the selected identities, where rules have told them. */
  estimate(selected: number, places: number, chosen?: string[]): Cost | Promise<Cost>;
  /** Makes it a source of the step. */
  pin(context: StepContext): PinnedSource;
}

export interface PinnedSource {
  /** Undefined for a language that it does not have. */
  open(language: string, apis: Apis): { pages: Pages; langlinks: LanglinksSource } | undefined;
  /** Notes what has been read, once the step has done all that it can. */
  end(): Promise<void>;
}
