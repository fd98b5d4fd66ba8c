import { splitKey, tidyTitle } from "./titles.js";

export function fileKey(name: string): string {
  return `File:${withoutPrefix(name, /^(?:file|image) ?: ?/i)}`;
}

export function categoryKey(name: string): string {
  return `Category:${withoutPrefix(name, /^category ?: ?/i)}`;
}

/** The first letter keeps its case: readers look a fact up by the name that they asked for. */
function withoutPrefix(name: string, prefix: RegExp): string {
  // Through UTF-8, so that half a surrogate pair is the same in the catalog as in memory.
  return tidyTitle(Buffer.from(name).toString()).replace(prefix, "");
}

/** A key or title without its namespace. */
export function bareName(title: string): string {
  return splitKey(title)[1];
}
