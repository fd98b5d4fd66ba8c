import { Reporter } from "../system/progress.js";
import type { Catalog } from "../work/catalog.js";
import { drive } from "../work/driver.js";
import { approve, planSequence, type Sequence } from "../work/planner.js";
import type { AnyStep, Estimate, Step } from "../work/step.js";
import { type StepName, stepsAfter } from "../work/steps.js";
import { type OptionsOf, optionsFor, type RunOptions } from "./options.js";
import { noteLastOptions, readSettings, type Settings, saveSettings, settingsAfter } from "./settings.js";
import { noteTaken } from "./taken-back.js";

/** Each loads on use, so that no call pays for another's start-up. */
export const STEPS = {
  fetch: async () => (await import("./fetch/index.js")).fetchStep,
  subjects: async () => (await import("./subjects/index.js")).subjectsStep,
  import: async () => (await import("./import/index.js")).importStep,
  articles: async () => (await import("./articles/index.js")).articlesStep,
  commons: async () => (await import("./commons/index.js")).commonsStep,
  shards: async () => (await import("./shards/index.js")).shardsStep,
  export: async () => (await import("./export/index.js")).exportStep,
} satisfies Record<StepName, unknown>;

export type ResultOf<Name extends StepName> =
  Awaited<ReturnType<(typeof STEPS)[Name]>> extends Step<never, infer Result> ? Result : never;

/** Newer files need not be other files, so the steps after `fetch` see for themselves what has changed. */
export function dependents(name: string): Promise<AnyStep[]> {
  return Promise.all((name === "fetch" ? [] : stepsAfter(name)).map((each) => STEPS[each]()));
}

/** One step, with the job's settings as its defaults. Only `fetch` changes them. */
function alone<Name extends StepName>(name: Name, given: OptionsOf<Name>): Sequence & { settings: Settings } {
  const report = new Reporter(name, given.onProgress);
  const warn = (text: string): void => report.warn(text);
  return {
    settings: {},
    dependents,
    async calls(catalog: Catalog) {
      const isFetch = name === "fetch";
      this.settings = isFetch
        ? settingsAfter(catalog, given as RunOptions, warn)
        : (readSettings(given.work, warn) ?? {});
      const own = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
      const saved = optionsFor(name, this.settings);
      const options = (isFetch ? { ...own, ...saved } : { ...saved, ...own }) as OptionsOf<Name>;
      return [{ step: await STEPS[name](), options }];
    },
  };
}

/** What one step has left to do, or its refusal. */
export async function estimateStep<Name extends StepName>(
  name: Name,
  options: OptionsOf<Name>,
): Promise<Estimate> {
  const planned = await planSequence(alone(name, options), options);
  approve(planned, options);
  return planned[0].estimate;
}

/** Does what one step has left to do. */
export async function callStep<Name extends StepName>(
  name: Name,
  options: OptionsOf<Name>,
): Promise<ResultOf<Name>> {
  const sequence = alone(name, options);
  let result: unknown;
  await drive(name, sequence, options, {
    onApproved: (_, catalog) => name === "fetch" && saveSettings(catalog, sequence.settings),
    onTurn(planned, catalog) {
      noteLastOptions(catalog, name, name === "fetch" ? {} : options);
      noteTaken(catalog, planned, sequence.settings);
    },
    onResult: (_, given) => (result = given),
  });
  return result as ResultOf<Name>;
}
