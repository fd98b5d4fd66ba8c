import { byCodePoint } from "./titles.js";

/** In the order in which a shard holds them. */
export const FACT_KINDS = ["article", "category", "commons", "entity", "file", "link", "mediainfo"] as const;

export type FactKind = (typeof FACT_KINDS)[number];

/** One settled answer. docs/shard-format.md lists the further fields of each kind. */
export interface Fact {
  kind: FactKind;
  key: string;
  /** `missing` means confirmed absent, and comes with a `proof`. */
  status: "present" | "missing";
  identity?: string;
  [field: string]: unknown;
}

/** The reasons of a Commons failure row which say that the file is no longer offered. */
export const GONE_REASONS = ["not_a_file", "no_description", "file_hidden"];

export const MAX_FACT_BYTES = 16 * 2 ** 20;
export const MAX_FACT_DEPTH = 64;

/** A fact that is past a limit of the format. It becomes a failure row. */
export class FactLimitError extends Error {}

/** A fact's bytes in a shard, as text: keys sorted, no spaces, a final newline. */
export function encodeFact(fact: Fact): string {
  return withinFactLimit(`${canonicalJson(fact)}\n`);
}

export function withinFactLimit(text: string): string {
  if (text.length * 3 > MAX_FACT_BYTES && Buffer.byteLength(text) > MAX_FACT_BYTES) {
    throw new FactLimitError("The fact would be larger than the limit of 16 MiB.");
  }
  return text;
}

/** JSON with sorted keys and no spaces. Keys whose value is undefined are left out. */
export function canonicalJson(value: unknown, depth = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (depth >= MAX_FACT_DEPTH)
    throw new FactLimitError(`The fact would be nested deeper than the limit of ${MAX_FACT_DEPTH} levels.`);
  let members = "";
  if (Array.isArray(value)) {
    for (const element of value) members += `${members && ","}${canonicalJson(element, depth + 1)}`;
    return `[${members}]`;
  }
  for (const key of Object.keys(value).sort(byCodePoint)) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined)
      members += `${members && ","}${JSON.stringify(key)}:${canonicalJson(member, depth + 1)}`;
  }
  return `{${members}}`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
