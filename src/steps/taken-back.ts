// Steps only ever add languages, requests and photos, as a producer needs. So when the settings take one back, `run`
// restarts the step that has it.
import { hasMainRequests } from "../catalog/requests.js";
import { checkedLanguages } from "../inputs/languages.js";
import { portablePath } from "../system/files.js";
import type { Catalog } from "../work/catalog.js";
import { note } from "../work/notes.js";
import { type StepName, stepsAfter } from "../work/steps.js";
import type { FetchOptions } from "./options.js";
import { isStream, type Settings } from "./settings.js";

/** What the last fetch was asked for. Its languages leave out those that the user has put in inputs.json. */
export const ASKED = note<Required<Pick<FetchOptions, "region" | "source" | "languages">>>(
  "job",
  "fetch choices",
);
/** What the settings have given these two steps since each began. */
const LANGUAGES = note<string[]>("import", "languages of the settings");
const REQUESTS = note<string>("commons", "requests of the settings");
export const HAD_MAIN_PHOTOS = note<true>("commons", "main photos of the settings");

export function askedLanguages({ languages }: Settings): string[] {
  return languages?.length ? checkedLanguages(languages) : ["en"];
}

/** Those that the settings name, and those that fetch has written to inputs.json. */
function languagesOf(catalog: Catalog, { languages }: Settings): string[] {
  return [...checkedLanguages(languages), ...(ASKED.get(catalog)?.languages ?? [])];
}

function requestsOf({ work }: Catalog, { requests }: Settings): string {
  return requests === undefined || isStream(requests) ? "requests.json" : portablePath(work, requests);
}

/** For a step's turn, in `run` or alone. */
export function noteTaken(catalog: Catalog, step: string, settings: Settings): void {
  if (step === "commons") REQUESTS.set(catalog, REQUESTS.get(catalog) ?? requestsOf(catalog, settings));
  if (step === "commons" && settings.mainPhotos) HAD_MAIN_PHOTOS.set(catalog, true);
  if (step !== "import" && step !== "articles") return;
  LANGUAGES.set(catalog, [
    ...new Set([...(LANGUAGES.get(catalog) ?? []), ...languagesOf(catalog, settings)]),
  ]);
}

/** The steps that `run` must restart for these settings, and why. */
export function takenBack(catalog: Catalog, settings: Settings): { steps: StepName[]; reason?: string } {
  const from = (step: StepName, reason: string) => ({ steps: [step, ...stepsAfter(step)], reason });
  const wanted = settings.region === undefined ? languagesOf(catalog, settings) : askedLanguages(settings);
  const lost = LANGUAGES.get(catalog)?.filter((language) => !wanted.includes(language)) ?? [];
  if (lost.length > 0) return from("import", `The settings no longer name ${lost.join(", ")}.`);
  // The photos of `wiki commons --main-photos`, which saves no setting, go only with a plain "no".
  const hasPhotos =
    HAD_MAIN_PHOTOS.get(catalog) || (settings.mainPhotos === false && hasMainRequests(catalog));
  if (hasPhotos && !settings.mainPhotos)
    return from("commons", "The settings no longer ask for main photos.");
  const requests = requestsOf(catalog, settings);
  if ((REQUESTS.get(catalog) ?? requests) === requests) return { steps: [] };
  return from("commons", "The settings name another file of requests.");
}
