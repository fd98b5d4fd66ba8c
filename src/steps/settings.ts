// WORK/job.json, which says what the user wants from a job.
import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { inputsPath, readInputs, subjectsPath } from "../inputs/inputs-file.js";
import { checkKeys } from "../inputs/keys.js";
import { checkedLanguages } from "../inputs/languages.js";
import { InputError } from "../system/errors.js";
import { portablePath, writeAtomically } from "../system/files.js";
import { readJsonFile } from "../system/typed-files.js";
import type { Catalog } from "../work/catalog.js";
import { type Note, note } from "../work/notes.js";
import { infoOf, isAreaFile, mapPaths, pick, type Shape, spelled } from "../work/options.js";
import type { StepName } from "../work/steps.js";
import { OPTIONS, type OptionsOf, RUN_OPTIONS, type RunOptions } from "./options.js";

/** By their names in the library, with paths that lead from the current folder. */
export type Settings = Partial<RunOptions>;

type Content = Record<string, unknown>;

export const SETTINGS: Shape = Object.fromEntries(
  Object.entries(RUN_OPTIONS).filter(([, option]) => infoOf(option).kept === "setting"),
);
const NAMES = new Map(Object.keys(SETTINGS).map((name) => [spelled(name, "_"), name]));
const SHAPE = '{"region": "andorra", "languages": ["ca", "en"], "main_photos": true}';

/** What a migration has found in the catalog of a job that has no job.json yet. */
const INHERITED = note<Settings>("job", "settings");

export function settingsPath(work: string): string {
  return join(work, "job.json");
}

/** The settings in job.json, or undefined without that file. */
export function readSettings(work: string, warn: (text: string) => void = () => {}): Settings | undefined {
  const path = settingsPath(work);
  if (!existsSync(path)) return undefined;
  const { $schema: _, version = 1, ...content } = readContent(path);
  if (version !== 1) {
    throw new InputError(`${path}, key "version": this wiki reads only version 1. Upgrade wiki-shards.`);
  }
  checkKeys(content, [...NAMES.keys()], path, warn);
  const settings: Settings = {};
  for (const [key, name] of [...NAMES].filter(([key]) => key in content)) {
    const place = `${path}, key "${key}"`;
    if (!SETTINGS[name].safeParse(content[key]).success) {
      const { expected } = infoOf(SETTINGS[name]);
      throw new InputError(`${place}: it must be ${expected}, not ${JSON.stringify(content[key])}.`);
    }
    if (key === "languages") checkedLanguages(content[key] as string[], place);
    Object.assign(settings, { [name]: content[key] });
  }
  return mapPaths(SETTINGS, settings, (each) => located(work, each));
}

function readContent(path: string): Content {
  return readJsonFile(path, z.record(z.string(), z.unknown(), "it must be an object"), SHAPE);
}

/** The job's settings once a call of `run` or `fetch` has added and removed its own. It writes nothing. */
export function settingsAfter(
  catalog: Catalog,
  given: Partial<RunOptions>,
  warn?: (text: string) => void,
): Settings {
  const { work } = catalog;
  const inherited = (): Settings =>
    mapPaths(SETTINGS, INHERITED.get(catalog) ?? {}, (each) => located(work, each));
  const saved = readSettings(work, warn) ?? inherited();
  const own = pick(SETTINGS, given);
  const settings: Settings = { ...saved, ...own };
  // Without these, a run would replace the subjects that `wiki subjects` has written by others.
  const { osm, bbox, out } = lastOptions(catalog, "subjects");
  if (resolve(subjectsPath(work, out)) === resolve(subjectsPath(work, settings.subjects))) {
    settings.osm ??= osm;
    settings.bbox ??= bbox;
  }
  // The distance belongs to a route, and goes when a box or a boundary takes its place.
  if (own.area !== undefined && !own.within && !isAreaFile(String(own.area))) delete settings.within;
  // A job loses a language only by a restart.
  if (own.languages) {
    const job = { work, inputs: settings.inputs };
    const isFetched = saved.region !== undefined && existsSync(inputsPath(job));
    const had = saved.languages ?? (isFetched ? readInputs(job, () => {}).languages : []);
    settings.languages = checkedLanguages(own.languages.concat((!given.restart && had) || []));
  }
  for (const typed of given.unset ?? []) {
    const key = spelled(typed, "_").replace(/^-+/, "").replaceAll("-", "_");
    const name = NAMES.get(key) as keyof Settings | undefined;
    if (!name) {
      throw new InputError(
        `--unset: "${typed}" is not a setting. The settings are ${[...NAMES.keys()].join(", ")}.`,
      );
    }
    if (name in own)
      throw new InputError(
        `"${key}" is both given as an option and named in --unset. Remove one of the two.`,
      );
    delete settings[name];
    if (name === "area" && !own.within) delete settings.within;
  }
  return pick(SETTINGS, settings);
}

/** Changes only the keys whose value is another, so the file keeps what people wrote in it. */
export async function saveSettings(catalog: Catalog, settings: Settings): Promise<void> {
  const { work } = catalog;
  const path = settingsPath(work);
  const saved = readSettings(work);
  const content = saved ? readContent(path) : {};
  const [before, after] = [saved ?? {}, settings].map(
    (values) => mapPaths(SETTINGS, values, (each) => resolve(each)) as Content,
  );
  const written = mapPaths(SETTINGS, settings, (each) => portable(work, each)) as Content;
  if (written.export) written.export = [written.export].flat();
  let hasChanged = !saved;
  for (const [key, name] of NAMES) {
    const isSame = isDeepStrictEqual([before[name]].flat(), [after[name]].flat());
    if (isSame || isStream(after[name])) continue;
    content[key] = written[name];
    hasChanged = true;
  }
  if (hasChanged) await writeAtomically(path, `${JSON.stringify(content, null, 2)}\n`);
  INHERITED.clear(catalog);
}

/** Such as /dev/stdin, which no later call can read again. */
export function isStream(value: unknown): boolean {
  return [value].flat().some((each) => typeof each === "string" && /^\/(dev\/(?!shm\/)|proc\/)/.test(each));
}

function lastCallNote(step: string): Note<Content> {
  return note(step, "options");
}

/** What a step's last call was given besides the job's settings. `status` plans the step with that. */
export function lastOptions<Name extends StepName>(catalog: Catalog, name: Name): Partial<OptionsOf<Name>> {
  const options = lastCallNote(name).get(catalog) ?? {};
  return mapPaths(OPTIONS[name], options, (path) => located(catalog.work, path)) as Partial<OptionsOf<Name>>;
}

export function noteLastOptions(catalog: Catalog, name: StepName, given: Content): void {
  const kept = pick(OPTIONS[name], given, (info) => info.kept !== "never");
  const options = mapPaths(OPTIONS[name], kept, (path) => portablePath(catalog.work, path));
  if (!isDeepStrictEqual(lastCallNote(name).get(catalog), options)) lastCallNote(name).set(catalog, options);
}

/** A path that was typed as relative stays so, also where it leads out of the work directory. */
function portable(work: string, path: string): string {
  const kept = portablePath(work, path);
  return isAbsolute(kept) && !isAbsolute(path) ? relative(realpathSync(work), path) : kept;
}

/** `..` leads from the real folder, also where --work is a link to it. */
function located(work: string, path: string): string {
  if (isAbsolute(path)) return path;
  return join(path.split(sep)[0] === ".." ? realpathSync(work) : work, path);
}
