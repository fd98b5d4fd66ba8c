// The kinds of options. An option is a zod schema with its help, so its type, its check in the library, its
// flag and its key in job.json all come from one declaration.
import { z } from "zod";
import { type Box, isBoxOnEarth } from "../model/grid.js";
import type { ProgressEvent } from "../system/progress.js";

export interface OptionInfo {
  /** Says how a flag's text is read, and whether the value holds paths. */
  kind: "switch" | "text" | "list" | "number" | "percent" | "box" | "area" | "path" | "paths";
  /** What help calls the flag's value, such as `file`. */
  argument?: string;
  /** Without it, the option gets no flag from its declaration. */
  help?: string;
  /** Completes "NAME must be". */
  expected: string;
  /** A setting goes into job.json. `status` plans a step again with the `last call` options of its last call. */
  kept: "setting" | "last call" | "never";
  /** A switch that is on unless its `--no-` form is given. Its help describes that form. */
  isOnByDefault?: boolean;
  choices?: string[];
  /** A value of a path option that is no path. */
  keyword?: string;
}

/** Options by their name in the library. */
export type Shape = Record<string, z.ZodType>;
export type Values<Options extends Shape> = z.infer<z.ZodObject<Options>>;

const INFO = new WeakMap<z.ZodType, OptionInfo>();

export function infoOf(option: z.ZodType): OptionInfo {
  return INFO.get(option) as OptionInfo;
}

function described<Schema extends z.ZodType>(schema: Schema, info: OptionInfo): Schema {
  INFO.set(schema, info);
  return schema;
}

function option<Schema extends z.ZodType>(
  schema: Schema,
  kind: OptionInfo["kind"],
  expected: string,
  argument?: string,
  help?: string,
): z.ZodOptional<Schema> {
  return described(schema.optional(), { kind, expected, argument, help, kept: "setting" });
}

/** The same option, with another help, say. */
export function varied<Schema extends z.ZodType>(schema: Schema, changes: Partial<OptionInfo>): Schema {
  return described(schema.clone(), { ...infoOf(schema), ...changes });
}

export function required<Schema extends z.ZodType>(schema: z.ZodOptional<Schema>): Schema {
  return described(schema.unwrap().clone(), infoOf(schema));
}

/** It holds for one call, and nothing remembers it. */
export const unsaved = <Schema extends z.ZodType>(schema: Schema) => varied(schema, { kept: "never" });
/** It is no setting, but `status` needs it to tell whether the step is finished. */
export const noted = <Schema extends z.ZodType>(schema: Schema) => varied(schema, { kept: "last call" });

const path = z.string().min(1);
const boxOnEarth = z
  .tuple([z.number(), z.number(), z.number(), z.number()])
  .refine((numbers): boolean => isBoxOnEarth(numbers)) as unknown as z.ZodType<Box, Box>;

export const toggle = (help?: string) => option(z.boolean(), "switch", "true or false", undefined, help);
export const onByDefault = (help: string) => varied(toggle(help), { isOnByDefault: true });
export const text = (argument: string, help: string) =>
  option(z.string(), "text", "a string", argument, help);
export const list = (argument: string, help: string) =>
  option(z.array(z.string()), "list", "a list of strings", argument, help);
export const file = (help?: string) => option(path, "path", "the path of a file", "file", help);
export const folder = (help?: string) => option(path, "path", "the path of a folder", "dir", help);
export const files = (help: string, fewest = 1) =>
  option(z.union([path, z.array(path).min(fewest)]), "paths", "a path, or a list of paths", "file", help);
export const folders = () => option(z.array(path), "paths", "a list of paths");
export const box = (help: string) =>
  option(boxOnEarth, "box", "[west, south, east, north] in degrees", "w,s,e,n", help);
export const area = (help: string) =>
  option(
    z.union([z.string().trim().min(1), boxOnEarth]),
    "area",
    "[west, south, east, north], a file, or a boundary's name or id",
    "area",
    help,
  );
export const percent = (help: string) =>
  option(z.number().min(0).max(100), "percent", "a percentage from 0 to 100", "percent", help);
export const number = (schema: z.ZodNumber, expected: string, argument?: string, help?: string) =>
  option(schema, "number", expected, argument, help);
export const choice = <const Word extends string>(words: Word[], help?: string) =>
  varied(option(z.enum(words), "text", words.map((word) => `"${word}"`).join(" or "), "which", help), {
    choices: words,
  });

function object<Value>(expected: string, fits: (value: unknown) => boolean): z.ZodOptional<z.ZodType<Value>> {
  return unsaved(option(z.custom<Value>(fits), "text", expected));
}

/** What every step takes. Many other commands share the flags, so src/cli/flags.ts has those. */
export const STEP_OPTIONS = {
  /** The work directory. */
  work: unsaved(required(option(path, "path", "the path of the work directory"))),
  /** Default: the number of cores. The output does not depend on it. */
  threads: unsaved(number(z.int().min(1).max(256), "a whole number from 1 to 256")),
  /** Default: "system", which uses lbzip2 and pigz when installed. The output does not depend on it. */
  decompressor: unsaved(choice(["system", "builtin"])),
  /** Drop what this step and the later ones derived, and start again. */
  restart: unsaved(toggle()),
  /** The bytes to leave free on the disk. Default: 4 GiB. */
  reserve: object<number>("a number of bytes", (value) => typeof value === "number" && value >= 0),
  /** Stops the step with its progress kept. The step then rejects with the signal's reason. */
  signal: object<AbortSignal>("an AbortSignal", (value) => value instanceof AbortSignal),
  onProgress: object<(event: ProgressEvent) => void>("a function", (value) => typeof value === "function"),
};

export type StepOptions = Values<typeof STEP_OPTIONS>;

/** The name of an option as a flag, such as `main-photos`, or with "_" as a key of job.json. */
export function spelled(name: string, separator: "-" | "_"): string {
  return name.replace(/[A-Z]/g, `${separator}$&`).toLowerCase();
}

/** The values that are given for those options of a shape that pass a test. */
export function pick<Options extends object>(
  shape: Shape,
  values: Options,
  test: (info: OptionInfo) => boolean = () => true,
): Partial<Options> {
  const isPicked = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && Object.hasOwn(shape, name) && test(infoOf(shape[name]));
  return Object.fromEntries(Object.entries(values).filter(isPicked)) as Partial<Options>;
}

/** An area's text alone says whether it is a file, so that a setting means the same in any folder. */
export function isAreaFile(text: string): boolean {
  return /^\.{0,2}\/|\.(gpx|(geo)?json|poly|km[lz]|tcx|fit|shp|gpkg|xml|txt|zip|gz)$/i.test(text);
}

/** Undefined unless the text is a list of numbers. */
export function numbersIn(text: string): number[] | undefined {
  const numbers = text
    .replaceAll("−", "-")
    .trim()
    .split(/\s*[,;\s]\s*/)
    .map((part) => (part === "" ? Number.NaN : Number(part)));
  return numbers.length > 1 && !numbers.some(Number.isNaN) ? numbers : undefined;
}

export function mapPaths<Options extends object>(
  shape: Shape,
  values: Options,
  convert: (path: string) => string,
): Options {
  const converted = Object.entries(pick(shape, values, ({ kind }) => kind.startsWith("path")))
    .filter(([name, value]) => value !== infoOf(shape[name]).keyword)
    .map(([name, value]) => [name, Array.isArray(value) ? value.map(convert) : convert(value as string)]);
  for (const [name, value] of Object.entries(pick(shape, values, ({ kind }) => kind === "area"))) {
    const path = typeof value === "string" && isAreaFile(value) && convert(value);
    if (path) converted.push([name, isAreaFile(path) ? path : `./${path}`]);
  }
  return { ...values, ...Object.fromEntries(converted) };
}
