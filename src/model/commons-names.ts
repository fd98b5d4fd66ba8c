import { unescape as percentDecode } from "node:querystring";
import { capitalize, splitKey, tidyTitle } from "./titles.js";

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

/** How a file's name stands in a tag, or in the address of its page, its picture or the media viewer. */
const TAGGED_FILES = [
  /^(?:file|image|datei|fichier|archivo) ?:(.+)/i,
  /^https?:\/\/[\w.-]+\.wiki[mp]edia\.org\/[^#]*#\/media\/[^:]+:(.+)/i,
  /^(?:https?:\/\/)?commons\.(?:m\.)?wikimedia\.org\/(?:wiki\/|w\/index\.php\?title=)(?:(?:File|Image)(?::|%3A)|Special:(?:FilePath|Redirect\/file)\/)(.+?)(?:[?#]|&\w+=|$)/i,
  /^https?:\/\/upload\.wikimedia\.org\/wikipedia\/commons\/(?:thumb\/)?\w\/\w\w\/([^/?#]+)/i,
];
const PICTURE = /^[^|[\]{}<>#]+\.(?:jpe?g|png|gif|webp|tiff?|svg)$/i;

/** The keys of the pictures on Commons that OSM's `wikimedia_commons` or `image` names. */
export function taggedFiles(value = ""): string[] {
  return value.split(/(?<=\.\w{3,4})\s*;\s*|;\s*(?=file:|https?:)/i).flatMap((part) => {
    const name = TAGGED_FILES.map((form) => form.exec(part.trim())?.[1]).find(Boolean) ?? "";
    const title = tidyTitle(percentDecode(name));
    return PICTURE.test(title) ? [fileKey(capitalize(title))] : [];
  });
}

/** A key or title without its namespace. */
export function bareName(title: string): string {
  return splitKey(title)[1];
}
