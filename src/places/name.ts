import type { Tags } from "./kind.js";

/** What a place is called in one language. */
export interface Naming {
  language: string;
  label?: string;
  aliases: string[];
  /** Its article's title, then the redirects to it. */
  titles: string[];
}

export interface NameSources {
  /** The tags of its objects, the best first. */
  objects: Tags[];
  /** For each of the user's languages, in order. */
  namings: Naming[];
  /** In every language that is known, with `mul`. */
  labels: Record<string, string>;
  /** The aliases in `mul`. */
  aliases: string[];
}

/** The OSM keys that hold a name. Each may have a language after it, and several values. */
export const NAME_KEYS = [
  "name",
  "alt_name",
  "official_name",
  "short_name",
  "loc_name",
  "int_name",
  "old_name",
];
const ANY_LANGUAGE = /^name:[a-z]{2,3}(-\w+)*$/;

function tagged(objects: Tags[], key: string): string | undefined {
  return objects.find((tags) => tags[key]?.trim())?.[key].trim();
}

export function withoutBracket(title: string | undefined): string | undefined {
  return title?.replace(/(?<=\S) \([^()]*\)$/, "");
}

export function nameIn(objects: Tags[], { language, label, titles }: Naming): string | undefined {
  return tagged(objects, `name:${language}`) ?? label ?? withoutBracket(titles[0]);
}

/** In no language that the user asked for. */
function anyOsmName(objects: Tags[]): string | undefined {
  const keys = objects.flatMap((tags) => Object.keys(tags).filter((key) => ANY_LANGUAGE.test(key)));
  return ["name:en", ...keys.sort(), ...NAME_KEYS].map((key) => tagged(objects, key)).find(Boolean);
}

export function nameOf({ objects, namings, labels }: NameSources): string | undefined {
  return (
    namings.map((naming) => nameIn(objects, naming)).find(Boolean) ??
    tagged(objects, "name") ??
    labels.mul ??
    labels.en ??
    anyOsmName(objects) ??
    labels[Object.keys(labels).sort()[0]]
  );
}
