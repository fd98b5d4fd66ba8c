// Steps only ever add languages, requests and photos, as a producer needs. So when the settings take one back, `run`
// restarts the step that has it.
import { dropCommonsAnswers } from "../catalog/derived.js";
import { savePrevious } from "../catalog/previous.js";
import { hasMainRequests } from "../catalog/requests.js";
import { ASKED } from "../catalog/sources.js";
import { askedLanguages, checkedLanguages } from "../inputs/languages.js";
import { portablePath } from "../system/files.js";
import type { Catalog } from "../work/catalog.js";
import { note } from "../work/notes.js";
import type { StepCall } from "../work/planner.js";
import { type StepName, stepsAfter } from "../work/steps.js";
import { isStream, type Settings } from "./settings.js";

/** What the settings have given these two steps since each began. */
const LANGUAGES = note<string[]>("import", "languages of the settings");
const REQUESTS = note<string>("commons", "requests of the settings");
export const HAD_MAIN_PHOTOS = note<true>("commons", "main photos of the settings");
/** The `api` setting under which commons last worked. Like Commons's answers, it outlives a restart. */
const API = note<string>("job", "api of the settings");

/** Those that the settings name, and those that fetch has written to inputs.json. */
function languagesOf(catalog: Catalog, { languages }: Settings): string[] {
  return [...checkedLanguages(languages), ...(ASKED.get(catalog)?.languages ?? [])];
}

function requestsOf({ work }: Catalog, { requests }: Settings): string {
  return requests === undefined || isStream(requests) ? "requests.json" : portablePath(work, requests);
}

function hasOtherApi(catalog: Catalog, { api = "" }: Settings): boolean {
  return (API.get(catalog) ?? api) !== api;
}

/** For a step's turn, in `run` or alone. */
export function noteTaken(
  catalog: Catalog,
  { step: { name: step }, options }: StepCall,
  settings: Settings,
): void {
  if (step === "commons") {
    REQUESTS.set(catalog, REQUESTS.get(catalog) ?? requestsOf(catalog, settings));
    if (settings.mainPhotos) HAD_MAIN_PHOTOS.set(catalog, true);
    const isOfSettings = (options as Settings).api === settings.api;
    if (isOfSettings) API.set(catalog, API.get(catalog) ?? settings.api ?? "");
  }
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
  if (hasOtherApi(catalog, settings)) return from("commons", "The settings name another MediaWiki.");
  // The photos of `wiki commons --main-photos`, which saves no setting, go only with a plain "no".
  const hasPhotos =
    HAD_MAIN_PHOTOS.get(catalog) || (settings.mainPhotos === false && hasMainRequests(catalog));
  if (hasPhotos && !settings.mainPhotos)
    return from("commons", "The settings no longer ask for main photos.");
  const requests = requestsOf(catalog, settings);
  if ((REQUESTS.get(catalog) ?? requests) === requests) return { steps: [] };
  return from("commons", "The settings name another file of requests.");
}

/** Comes just before those restarts. `isRestart` says that the call has asked for one anyway. */
export async function prepareTakingBack(
  catalog: Catalog,
  settings: Settings,
  isRestart = false,
): Promise<void> {
  // What the APIs have answered in the other languages need not be asked for again.
  if (!isRestart && takenBack(catalog, settings).steps.includes("import")) await savePrevious(catalog);
  if (!hasOtherApi(catalog, settings)) return;
  catalog.transaction(() => {
    dropCommonsAnswers(catalog);
    API.clear(catalog);
  });
}
