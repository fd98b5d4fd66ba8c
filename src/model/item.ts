import type { Statement } from "./statements.js";

/** What the catalog keeps of an item besides its fact, in every language. None of it goes into shards. */
export interface ItemDetails {
  /** By Wikidata's language code, `mul` among them. */
  labels: Record<string, string>;
  descriptions: Record<string, string>;
  aliases: Record<string, string[]>;
  /** The title on each Wikipedia, by site id. */
  sitelinks: Record<string, string>;
  /** The title on each Wikivoyage, by site id. */
  wikivoyage: Record<string, string>;
  /** The statements of DETAIL_PROPERTIES. A main snak or qualifier has only its type and its value. */
  claims: Record<string, Statement[] | undefined>;
}

/** The properties whose statements go into entity facts, and so into shards. */
export const FACT_PROPERTIES = [
  "P17",
  "P18",
  "P31",
  "P37",
  "P131",
  "P279",
  "P373",
  "P625",
  "P4291",
  "P5252",
  "P8592",
] as const;

/**
 * Further properties that describe places. There are more than are used, because one that an index lacks
 * costs its owner a new pass over the dump. Long lists, such as neighbours and members, are left out.
 */
export const DETAIL_PROPERTIES: readonly string[] = Object.values({
  names: { official: "P1448", native: "P1705", short: "P1813", nickname: "P1449", namedAfter: "P138" },
  codes: { country: "P297", subdivision: "P300", iata: "P238", icao: "P239", station: "P722" },
  sameAs: { osmRelation: "P402", osmWay: "P10689", osmNode: "P11693", geoNames: "P1566" },
  dates: {
    inception: "P571",
    dissolved: "P576",
    start: "P580",
    end: "P582",
    pointInTime: "P585",
    firstMention: "P1249",
    opened: "P1619",
    closed: "P3999",
  },
  state: { ofUse: "P5817", ofConservation: "P5816", use: "P366", replacedBy: "P1366" },
  heritage: { designation: "P1435", worldHeritageId: "P757", criteria: "P2614", iucnCategory: "P814" },
  surroundings: {
    continent: "P30",
    capital: "P36",
    waterBody: "P206",
    location: "P276",
    partOf: "P361",
    mouth: "P403",
    terrain: "P706",
    capitalOf: "P1376",
    protectedArea: "P3018",
    mountainRange: "P4552",
  },
  measures: {
    population: "P1082",
    capacity: "P1083",
    floors: "P1101",
    visitors: "P1174",
    length: "P2043",
    elevation: "P2044",
    area: "P2046",
    height: "P2048",
    width: "P2049",
    prominence: "P2660",
    passengers: "P3872",
    depth: "P4511",
  },
  makers: { architect: "P84", founder: "P112", style: "P149", creator: "P170", material: "P186" },
  keepers: { owner: "P127", operator: "P137", religion: "P140", dedicatedTo: "P825" },
  contact: { postalCode: "P281", website: "P856", email: "P968", phone: "P1329", address: "P6375" },
  visiting: { fee: "P2555", accessibility: "P2846", openDays: "P3025", closedOn: "P3026" },
  images: {
    flag: "P41",
    coatOfArms: "P94",
    logo: "P154",
    seal: "P158",
    locatorMap: "P242",
    banner: "P948",
    detailMap: "P1621",
    locationMap: "P1943",
    collage: "P2716",
    night: "P3451",
    interior: "P5775",
    view: "P8517",
  },
}).flatMap(Object.values);

/** What was kept of each item in an index, a job or a cached answer. */
export interface Contents {
  properties: readonly string[];
  /** Those of the labels. Items have details only where it is all. */
  languages: readonly string[] | "all";
}

export const FULL_CONTENTS: Contents = {
  properties: [...FACT_PROPERTIES, ...DETAIL_PROPERTIES],
  languages: "all",
};
export const ALL_LANGUAGES: Contents = { properties: [], languages: "all" };
export const NO_CONTENTS: Contents = { properties: [], languages: [] };

export function commonContents(a: Contents, b: Contents): Contents {
  const both = (some: readonly string[], others: Contents["languages"]): readonly string[] =>
    some.filter((each) => others === "all" || others.includes(each));
  return {
    properties: both(a.properties, b.properties),
    languages: a.languages === "all" ? b.languages : both(a.languages, b.languages),
  };
}

export function holds(held: Contents, wanted = FULL_CONTENTS): boolean {
  return lackOf(held, wanted) === undefined;
}

/** What is wanted and not held, in words that follow "has". */
export function lackOf(held: Contents, wanted = FULL_CONTENTS): string | undefined {
  const lacks: string[] = [];
  const { languages } = held;
  const hasLanguages =
    languages === "all" ||
    (wanted.languages !== "all" && wanted.languages.every((each) => languages.includes(each)));
  if (!hasLanguages) lacks.push(`no descriptions, aliases or labels beyond ${languages.join(", ")}`);
  const properties = wanted.properties.filter((property) => !held.properties.includes(property));
  if (properties.length > 0)
    lacks.push(`no statements for ${properties.length} of the Wikidata properties that describe places`);
  return lacks.length > 0 ? lacks.join(", and ") : undefined;
}
