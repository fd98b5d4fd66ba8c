export interface Licence {
  name: string;
  /** Empty if it has no address, as with the public domain. */
  url: string;
}

export type Refusal = "non_free" | "gfdl_only" | "no_licence";

/**
 * The licences that allow any use for a line of credit, as Commons names them. The GPL, MIT and their like
 * are not among them, since they ask for their whole text beside the photo.
 */
const FREE_NAMES = [
  // A version, and a country or organisation that it was ported to.
  "(?:cc (?:by|by sa|sa)|creative commons (?:attribution|(?:attribution )?share ?alike))" +
    String.raw`(?: \d\.\d(?:, ?\d\.\d)*(?: (?!n[cd]\b)[a-z]{2}| igo| scotland| generic| unported| international)?)?` +
    "(?: migrated(?: with disclaimers)?)?",
  String.raw`cc ?(?:0|zero)(?: 1\.0)?|creative commons zero, public domain dedication`,
  String.raw`public domain(?: mark(?: 1\.0)?)?|(?:cc )?pdm?(?: .+)?`,
  "no (?:known copyright )?restrictions|copyrighted free use|attribution|wtfpl",
  String.raw`(?:fal|free art licen[cs]e|licence art libre|odbl)(?: v?\d\.\d)?`,
  // Of governments. Of Korea's four types only the first is free.
  String.raw`(?:ogl|ogdl|open government licen[cs]e|licence ouverte|nlod|iodl)(?: ?v?\d(?:\.\d)?)?`,
  String.raw`kogl type 1|(?:godl|edictgov) india|dl de/(?:by|zero) 2 0|opl 3\.0|ospl|os opendata|statcanopen`,
];
const FREE = new RegExp(`^(?:${FREE_NAMES.join("|")})$`);
const NON_FREE_CATEGORY = /^(?:All non-free|Non-free|Copyright violations)\b/i;
const GFDL = /^(?:GFDL|GNU Free Doc|GNU FDL)/i;
const NEEDS_NO_AUTHOR = /^(?:public domain|PDM?\b|CC[ -]?(?:0|zero)|no restrictions|copyrighted free use)/i;

/** A Creative Commons licence as a name or a category has it: `CC BY 2.0 de`, `CC-BY-SA-3.0-migrated`. */
const CREATIVE_COMMONS = /^cc[ -](by(?:-sa)?)[ -](\d\.\d)(?:,[\d.,]+)?(?:[ -]([a-z]{2})|-migrated.*)?$/;
const OTHERS: [RegExp, Licence][] = [
  [/^cc-?(?:0|zero)$/, { name: "CC0", url: "https://creativecommons.org/publicdomain/zero/1.0/" }],
  [/^fal$/, { name: "FAL", url: "https://artlibre.org/licence/lal/en/" }],
  [/^pd(?:$|-self|-user|-author)/, { name: "Public domain", url: "" }],
];

/**
 * The licence under which a file can be used, or why there is none. Commons' metadata state one licence of a
 * file that has several. The others show in its categories.
 */
export function usableLicence(stated: Licence, categories: string[]): Licence | Refusal {
  if (categories.some((name) => NON_FREE_CATEGORY.test(name))) return "non_free";
  const refusal = refusalOf(stated);
  if (refusal) return categories.map(licenceNamed).findLast(Boolean) ?? refusal;
  return { name: stated.name, url: stated.url || (licenceNamed(stated.name)?.url ?? "") };
}

export function needsAuthor({ name }: Licence): boolean {
  return !NEEDS_NO_AUTHOR.test(name);
}

function refusalOf({ name, url }: Licence): Refusal | undefined {
  if (!name) return "no_licence";
  if (GFDL.test(name)) return "gfdl_only";
  const isFree = FREE.test(name.toLowerCase().replace(/[\s_-]+/g, " ")) && !/\/by-n[cd]/.test(url);
  return isFree ? undefined : "non_free";
}

function licenceNamed(name: string): Licence | undefined {
  const lowered = name.toLowerCase();
  const [, terms, version, country] = CREATIVE_COMMONS.exec(lowered) ?? [];
  if (!terms) return OTHERS.find(([pattern]) => pattern.test(lowered))?.[1];
  return {
    name: [`CC ${terms.toUpperCase()}`, version, country].filter(Boolean).join(" "),
    url: ["https://creativecommons.org/licenses", terms, version, country].filter(Boolean).join("/"),
  };
}
