import { foldForSearch } from "../model/search-folding.js";
import { olderCode, WIKIPEDIAS } from "../model/wikipedias.js";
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
/** What follows a language's code in that of a script or a country, in OSM and on Wikidata. */
const VARIANT = /^-(?:[a-z]{4}|[a-z]{2})(?:-[a-z]{2})?$/i;
/** In other languages, a name in Latin letters is only a help with reading. */
const ALSO_IN_LATIN = new Set(["az", "crh", "kk", "ku", "sh", "sr", "tg", "tt", "ug", "uz"]);
const QUALIFIER = /^(.+?)(?: ?[(（][^()（）]*[)）]|[,،，] ?\S.*)$/;
/** The scripts of a locale that Unicode knows under other names. */
const SCRIPTS: Record<string, string[]> = {
  Hans: ["Han"],
  Hant: ["Han"],
  Jpan: ["Han", "Hira", "Kana"],
  Kore: ["Hang"],
};
/** Of labels in languages that nobody asked for, those that most people read come first. */
const WIDELY_READ = ["fr", "es", "de", "it", "pt", "nl", "ru", "zh", "ar"];

/** The first of a list such as `Orlen;Orlino`. A doubled semicolon stands for itself. */
function firstOfList(value: string | undefined): string | undefined {
  const names = value?.split(/(?<!;);(?!;)/).map((name) => name.replaceAll(";;", ";").trim());
  return names?.find(Boolean);
}

function tagged(objects: Tags[], key: string): string | undefined {
  return objects.map((tags) => firstOfList(tags[key])).find(Boolean);
}

export function withoutBracket(title: string | undefined): string | undefined {
  return title?.replace(/(?<=\S) \([^()]*\)$/, "");
}

function languageKeys(objects: Tags[]): string[] {
  return [...new Set(objects.flatMap(Object.keys))].filter((key) => ANY_LANGUAGE.test(key)).sort();
}

/** A label or title without the qualifier that OSM's names show it to have. `unsure` is for when they do not. */
function plain(objects: Tags[], text: string | undefined, unsure = text): string | undefined {
  const start = text?.includes(";") ? firstOfList(text) : QUALIFIER.exec(text ?? "")?.[1];
  if (!text || !start) return text;
  const names = ["name", ...languageKeys(objects)].map((key) => foldForSearch(tagged(objects, key) ?? ""));
  if (names.includes(foldForSearch(text))) return text;
  // "Dunmere, Lake County (Ohio)" has two.
  const starts = [text.replace(/ ?[(（][^()（）]*[)）]$/, ""), start];
  // A town whose own name has no qualifier has none in another language either.
  const isPlainTown = objects.some(({ place, name }) => place && name && !QUALIFIER.test(name));
  return starts.find((each) => names.includes(foldForSearch(each))) ?? (isPlainTown ? start : unsure);
}

const letterTests = new Map<string, RegExp>();

function isInScriptOf(language: string, text: string): boolean {
  let letters = letterTests.get(language);
  if (!letters) {
    const script = new Intl.Locale(language.split("-")[0]).maximize().script ?? "Latn";
    const classes = (SCRIPTS[script] ?? [script]).map((name) => `\\p{sc=${name}}`);
    letters = new RegExp(`[${classes.join("")}]`, "u");
    letterTests.set(language, letters);
  }
  return letters.test(text);
}

/** Of names by their codes, one in a variant of the language, such as `zh-Hant` or `sr-el`. */
function inVariant(
  language: string,
  codes: string[],
  nameIn: (code: string) => string | undefined,
): string | undefined {
  const isVariant = (code: string): boolean =>
    code.startsWith(language) && VARIANT.test(code.slice(language.length)) && !WIKIPEDIAS.has(code);
  const names = codes
    .filter(isVariant)
    .sort()
    .flatMap((code) => nameIn(code) ?? []);
  return (
    names.find((name) => isInScriptOf(language, name)) ?? (ALSO_IN_LATIN.has(language) ? names[0] : undefined)
  );
}

/** A bot's label has its description in a bracket. It wrote Swedish wherever it wrote Cebuano. */
function isByBot(language: string, labels: Record<string, string>): boolean {
  return language === "ceb" || language === "war" || (language === "sv" && "ceb" in labels);
}

export function nameIn(
  { objects, labels }: NameSources,
  { language, label, titles }: Naming,
): string | undefined {
  const osmName = (code: string): string | undefined => tagged(objects, `name:${code}`);
  return (
    osmName(language) ??
    osmName(olderCode(language)) ??
    plain(objects, label, isByBot(language, labels) ? withoutBracket(label) : label) ??
    inVariant(
      language,
      languageKeys(objects).map((key) => key.slice("name:".length)),
      osmName,
    ) ??
    plain(
      objects,
      inVariant(language, Object.keys(labels), (code) => labels[code]),
    ) ??
    plain(objects, titles[0], withoutBracket(titles[0]))
  );
}

/** In no language that the user asked for, but if possible in a script that they read. */
function lastResort({ objects, namings, labels }: NameSources): string | undefined {
  const languages = [...WIDELY_READ, ...Object.keys(labels).sort()];
  const names = [
    plain(objects, labels.en),
    ...["name:en", ...languageKeys(objects), ...NAME_KEYS].map((key) => tagged(objects, key)),
    ...languages.filter((each) => !isByBot(each, labels)).map((each) => plain(objects, labels[each])),
    ...languages.map((each) => withoutBracket(labels[each])),
  ].filter((name) => name !== undefined);
  return names.find((name) => namings.some(({ language }) => isInScriptOf(language, name))) ?? names[0];
}

export function nameOf(sources: NameSources): string | undefined {
  const { objects, namings, labels } = sources;
  return (
    namings.map((naming) => nameIn(sources, naming)).find(Boolean) ??
    tagged(objects, "name") ??
    plain(objects, labels.mul) ??
    lastResort(sources)
  );
}
