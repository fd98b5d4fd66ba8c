import type { Catalog } from "../work/catalog.js";
import { type Note, note } from "../work/notes.js";
import { listPins } from "../work/pin-store.js";
import { SOURCE_STEPS } from "../work/steps.js";

/** A file or an API that the job's facts came from. */
export interface Source {
  /** Its key in inputs.json, such as `wikidata` or `wikipedia.en`. Further files end in `.2`, `.3`. */
  role: string;
  /** Of a file. */
  sha256?: string;
  /** The address of an API. */
  api?: string;
  /** `2026-12-01`: where a file's content tells, or the day on which the job began to ask an API. */
  date?: string;
}

/** Under the step that pins the file, so that it goes with the pin. */
export function sourceDate(step: string, role: string): Note<string> {
  return note(step, `date of ${role}`);
}

/** The region that an extract's header names. */
export function extractRegion(role: string): Note<string> {
  return note("subjects", `region of ${role}`);
}

/** Each entry that fetch has ever written to inputs.json. It outlives a restart: any other is the user's. */
export const FETCHED_INPUTS = note<[string, unknown][]>("job", "fetched inputs");

/** What the last fetch was asked for. Its languages leave out those that the user has put in inputs.json. */
export const ASKED = note<{ region: string; source: string; languages: string[] }>("job", "fetch choices");

type PinnedApis = Record<string, { api: string; date: string } | undefined>;

function apisNote(step: string): Note<PinnedApis> {
  return note(step, "apis");
}

/** The APIs that a step began with, by role. */
export function pinnedApis(catalog: Catalog, step: string): PinnedApis {
  return apisNote(step).get(catalog) ?? {};
}

/** The first day stays, so that a stop changes no output. */
export function pinApi(catalog: Catalog, step: string, role: string, api: string): void {
  const pinned = pinnedApis(catalog, step);
  const date = new Date().toISOString().slice(0, 10);
  if (!pinned[role]) apisNote(step).set(catalog, { ...pinned, [role]: { api, date } });
}

/** By role. */
export function jobSources(catalog: Catalog, steps: string[] = SOURCE_STEPS): Source[] {
  const files = steps.flatMap((step) =>
    listPins(catalog, step).flatMap(({ role, sha256 }) =>
      sha256 && role !== "subjects" ? [{ role, sha256, date: sourceDate(step, role).get(catalog) }] : [],
    ),
  );
  const apis = steps.flatMap((step) =>
    Object.entries(pinnedApis(catalog, step)).map(([role, pin]) => ({ role, ...pin })),
  );
  return [...files, ...apis].sort((a, b) => (a.role < b.role ? -1 : 1));
}
