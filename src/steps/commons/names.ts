import type { Request } from "../../catalog/requests.js";
import { tidyTitle, titleFault } from "../../model/titles.js";
import { Unsettled } from "./unsettled.js";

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
  return title.slice(title.indexOf(":") + 1);
}

/** Why a key cannot be asked for. A `|` would even split it into two titles. */
export function nameFault(key: string): Unsettled | undefined {
  const fault = titleFault(bareName(key));
  return fault === undefined ? undefined : new Unsettled("bad_name", `No page can have this name: ${fault}.`);
}

/** A photo is shipped with its description, which holds its credit. That comes first, should a stop fall between the two. */
export function photoRequests(identity: string, name: string): Request[] {
  const key = fileKey(name);
  return [
    { identity, kind: "commons", key },
    { identity, kind: "file", key },
  ];
}
