import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { isObject } from "../model/facts.js";
import { unknownLanguage } from "../model/languages.js";
import { wikipediaLanguage } from "../model/wikipedias.js";
import { typedAddress } from "../net/hosts.js";
import { InputError } from "../system/errors.js";
import { readJsonFile } from "../system/typed-files.js";
import { checkKeys } from "./keys.js";

const path = z.string().min(1, "the path is empty").describe("A local path, relative to inputs.json");
const digest = z.string().regex(/^[0-9a-fA-F]{64}$/, "a SHA-256 is 64 hexadecimal digits");
const file = z.union(
  [
    path,
    z.looseObject({
      path,
      sha256: digest.optional().describe("The file's SHA-256, which is trusted until the file is modified"),
    }),
  ],
  {
    error: 'expected a path, or {"path": …, "sha256": …} with 64 hexadecimal digits',
  },
);
const chunks = z.union([file, z.array(file).min(1, "the list is empty")], {
  error: 'expected a path, {"path": …, "sha256": …}, or a list of those',
});

const api = z
  .looseObject({ api: z.string().describe("The address of the wiki's api.php") })
  .describe("An API to use instead of dumps");
const wikidata = z.union([file, api], {
  error: 'expected a path, {"path": …, "sha256": …} with 64 hexadecimal digits, or {"api": URL}',
});
const wikipedia = z.union([chunks, api], {
  error: 'expected a path, {"path": …, "sha256": …}, a list of those, or {"api": URL}',
});

const areas = z
  .record(z.string(), file)
  .refine((byName) => Object.keys(byName).length > 0, "it names no area")
  .refine(
    (byName) => !("sha256" in byName),
    "sha256 must be 64 hexadecimal digits, and needs a path beside it",
  );
const extracts = z.union([chunks, areas], {
  error:
    'expected a path, {"path": …, "sha256": …}, a list of those, or an object that maps area names to those',
});

export const inputsSchema = z.looseObject({
  $schema: z.string().optional(),
  osm: extracts
    .optional()
    .describe("The OpenStreetMap extract, a list of extracts, or an object that maps area names to extracts"),
  wikidata: wikidata.optional().describe("The Wikidata JSON dump (bz2, gzip or tar), or the Wikidata API"),
  wikidata_pages: file.optional().describe("The SQL dump of Wikidata's page table"),
  wikidata_redirects: file.optional().describe("The SQL dump of Wikidata's redirect table"),
  wikipedia: z
    .record(z.string(), wikipedia)
    .optional()
    .describe(
      "For each language code: the Wikimedia Enterprise HTML snapshot, a list of its chunks, or the API",
    ),
  langlinks: z
    .record(z.string(), file)
    .optional()
    .describe("For each language code: the SQL dump of that Wikipedia's langlinks table"),
  languages: z
    .array(z.string())
    .optional()
    .describe(
      "The job's Wikipedia languages, in display order. Articles in other languages are marked as missing",
    ),
  contact: z
    .string()
    .optional()
    .describe("Your e-mail address or web page, which is sent in the User-Agent header of every request"),
});

const SHAPE =
  '{"osm": "region.osm.pbf", "wikidata": "latest-all.json.bz2", "wikidata_pages": "page.sql.gz", ' +
  '"wikidata_redirects": "redirect.sql.gz", "wikipedia": {"en": "enwiki.tar.gz"}, ' +
  '"langlinks": {"en": "langlinks.sql.gz"}}';

/** A file that a step reads. */
export interface InputFile {
  path: string;
  /** A digest to trust. */
  sha256?: string;
  /** Where the file was named, for messages: `WORK/inputs.json, key "osm"`. */
  namedAt?: string;
  /** inputs.json no longer names it, so another file at its path is somebody else's. */
  isUnlisted?: boolean;
}

/** An API that a step asks in place of reading dumps. */
export interface ApiInput {
  /** The address of its `api.php`. */
  api: string;
  namedAt?: string;
}

export function isApi(input: unknown): input is { api: string } {
  return isObject(input) && "api" in input;
}

/** Undefined where the input is an API. */
export function dumpOf<Dump>(input: Dump | ApiInput | undefined): Dump | undefined {
  return isApi(input) ? undefined : input;
}

type SingleKey = "wikidata" | "wikidata_pages" | "wikidata_redirects";

/** Languages are under the codes of `wikipediaLanguage`, in the order of the file. */
export interface Inputs extends Partial<Record<Exclude<SingleKey, "wikidata">, InputFile>> {
  /** The path of inputs.json itself. */
  source: string;
  osm?: InputFile[];
  wikidata?: InputFile | ApiInput;
  wikipedia: Record<string, InputFile[] | ApiInput | undefined>;
  langlinks: Record<string, InputFile | undefined>;
  languages?: string[];
  contact?: string;
}

export interface InputsOptions {
  work: string;
  /** The path of inputs.json. Default: in the work directory. */
  inputs?: string;
}

export function inputsPath(options: InputsOptions): string {
  return options.inputs ?? join(options.work, "inputs.json");
}

/** Reads inputs.json. It does not look at the files that it names: a step needs only those that it reads. */
export function readInputs(options: InputsOptions, warn: (text: string) => void): Inputs {
  const source = inputsPath(options);
  const typed = readJsonFile(source, inputsSchema, SHAPE);
  checkKeys(typed, Object.keys(inputsSchema.shape), source, warn);
  const located = (value: z.infer<typeof file>, key: string): InputFile => {
    const namedAt = `${source}, key "${key}"`;
    const given = typeof value === "string" ? { path: value, sha256: undefined } : value;
    checkKeys(given, ["path", "sha256"], namedAt, warn);
    return { path: resolve(dirname(source), given.path), sha256: given.sha256?.toLowerCase(), namedAt };
  };
  const languageOf = (code: string, key: string): string[] => {
    const language = wikipediaLanguage(code);
    if (!language) warn(`${source}, key "${key}": "${code}" is ignored. ${unknownLanguage(code)}`);
    return language ? [language] : [];
  };
  const byLanguage = <Typed, Located>(
    key: string,
    values: Record<string, Typed> = {},
    locate: (value: Typed, key: string) => Located,
  ): Record<string, Located> => {
    const dumps: Record<string, Located> = {};
    for (const [code, value] of Object.entries(values)) {
      for (const language of languageOf(code, key)) {
        if (dumps[language])
          throw new InputError(`${source}, key "${key}" names "${language}" twice. Keep one.`);
        dumps[language] = locate(value, `${key}.${code}`);
      }
    }
    return dumps;
  };
  const locatedAll = (value: z.infer<typeof chunks>, key: string): InputFile[] =>
    [value].flat().map((one) => located(one, key));
  const addressed = (given: ApiInput, key: string): ApiInput => {
    const namedAt = `${source}, key "${key}"`;
    if ("path" in given) throw new InputError(`${namedAt} has both "path" and "api". Keep one.`);
    checkKeys(given, ["api"], namedAt, warn);
    return {
      api: typedAddress(given.api.trim(), `${namedAt}: "api"`, "https://HOST/w/api.php").href,
      namedAt,
    };
  };
  const inputs: Inputs = {
    source,
    wikipedia: byLanguage("wikipedia", typed.wikipedia, (value, key) =>
      isApi(value) ? addressed(value, key) : locatedAll(value, key),
    ),
    langlinks: byLanguage("langlinks", typed.langlinks, located),
    languages: typed.languages?.flatMap((code) => languageOf(code, "languages")),
    contact: typed.contact,
  };
  if (isApi(typed.wikidata)) inputs.wikidata = addressed(typed.wikidata, "wikidata");
  else if (typed.wikidata) inputs.wikidata = located(typed.wikidata, "wikidata");
  for (const key of ["wikidata_pages", "wikidata_redirects"] as const) {
    if (typed[key]) inputs[key] = located(typed[key], key);
  }
  if (typed.osm) {
    const list = chunks.safeParse(typed.osm).data;
    inputs.osm = list
      ? locatedAll(list, "osm")
      : Object.entries(areas.parse(typed.osm)).map(([area, one]) => located(one, `osm.${area}`));
  }
  return inputs;
}

/** For a step that can do without inputs.json. One that the caller named must exist. */
export function readInputsIfAny(options: InputsOptions, warn: (text: string) => void): Inputs | undefined {
  return options.inputs !== undefined || existsSync(inputsPath(options))
    ? readInputs(options, warn)
    : undefined;
}

export function requiredInput<Key extends SingleKey | "osm">(
  inputs: Inputs,
  key: Key,
): NonNullable<Inputs[Key]> {
  const input = inputs[key];
  if (input) return input;
  throw new InputError(
    `${inputs.source} has no key "${key}". ` +
      `Add it with the file's path: ${inputsSchema.shape[key].description}.`,
  );
}

/** The file that `subjects` writes and `import` reads. */
export function subjectsPath(work: string, given?: string): string {
  return given ?? join(work, "subjects.ndjson");
}
