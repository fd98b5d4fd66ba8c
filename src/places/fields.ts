// The fields of a place, declared once. The types, the GeoPackage's tables, the other formats, the queries,
// `places get`, the viewer's card and `diff` are made from these tables. docs/places.md says what each means.
// A new field needs a line here and a rule in facts.ts. Once a version is released, it also needs a new
// FORMAT_VERSION, and a list of the earlier version's columns in src/migrations/places-file.ts.
import { formatCount } from "../model/units.js";

export interface Field {
  type: "TEXT" | "INTEGER" | "REAL";
  required?: true;
  /** `diff` passes over it, since it moves without the place having changed. */
  volatile?: true;
  /** With one, it is among the facts that `places get` and the viewer list. */
  label?: string;
  /** The value in words. */
  format?(value: never): string;
  /** The address that the value leads to. */
  link?(value: never): string;
}

const year = (value: number): string => (value < 0 ? `${-value} BCE` : String(value));
const itemPage = (id: string): string => `https://www.wikidata.org/wiki/${encodeURIComponent(id)}`;

function countryName(code: string): string {
  return (/^[A-Z]{2}$/.test(code) && new Intl.DisplayNames("en", { type: "region" }).of(code)) || code;
}

export const PLACE_FIELDS = {
  id: { type: "TEXT", required: true },
  name: { type: "TEXT" },
  kind: { type: "TEXT", required: true },
  rank: { type: "REAL", required: true, volatile: true },
  min_zoom: { type: "INTEGER", required: true, volatile: true },
  lon: { type: "REAL", required: true },
  lat: { type: "REAL", required: true },
  west: { type: "REAL", required: true, volatile: true },
  south: { type: "REAL", required: true, volatile: true },
  east: { type: "REAL", required: true, volatile: true },
  north: { type: "REAL", required: true, volatile: true },
  elevation: { type: "REAL", label: "Elevation", format: (metres: number) => `${formatCount(metres)} m` },
  sitelinks: { type: "INTEGER", required: true, volatile: true },
  class: { type: "TEXT", label: "Class", link: itemPage },
  locality: { type: "TEXT", label: "Locality", link: itemPage },
  country: { type: "TEXT", label: "Country", format: countryName },
  inception: { type: "INTEGER", label: "Dates from", format: year },
  ended: { type: "INTEGER", label: "Ended", format: year },
  population: { type: "INTEGER", label: "Population", format: formatCount },
  heritage: {
    type: "TEXT",
    label: "Heritage",
    format: (status: string) => (status === "world" ? "World Heritage" : "Listed"),
  },
  opening_hours: { type: "TEXT", label: "Opening hours" },
  website: { type: "TEXT", label: "Website", link: (address: string) => address },
} as const satisfies Record<string, Field>;

/** What a place has in each language. The long ones come last, so that SQLite reads the others sooner. */
export const TEXT_FIELDS = {
  language: { type: "TEXT", required: true },
  name: { type: "TEXT" },
  description: { type: "TEXT" },
  class: { type: "TEXT" },
  locality: { type: "TEXT" },
  title: { type: "TEXT" },
  summary: { type: "TEXT" },
  // These two name a revision, so they change with any edit of the article.
  url: { type: "TEXT", volatile: true },
  credit: { type: "TEXT", volatile: true },
  html: { type: "TEXT" },
} as const satisfies Record<string, Field>;

/** The fields of a place that hold an item's id. Its texts have that item's name, in a field of the same name. */
export const NAMED_FIELDS = ["class", "locality"] as const;

type ValueOf<Declared> = Declared extends { type: "TEXT" } ? string : number;
type RequiredIn<Fields> = {
  [Name in keyof Fields]: Fields[Name] extends { required: true } ? Name : never;
}[keyof Fields];

/** As the rules make them: what is not known is left out. */
export type Values<Fields> = { -readonly [Name in RequiredIn<Fields>]: ValueOf<Fields[Name]> } & {
  -readonly [Name in keyof Fields]?: ValueOf<Fields[Name]>;
};

/** As a file has them: what is not known is null. */
export type Row<Fields> = {
  -readonly [Name in keyof Fields]: ValueOf<Fields[Name]> | (Name extends RequiredIn<Fields> ? never : null);
};

export type PlaceRow = Row<typeof PLACE_FIELDS>;
export type TextRow = Row<typeof TEXT_FIELDS>;
export type ItemNames = Record<`${(typeof NAMED_FIELDS)[number]}_name`, string | null>;

export const PLACE_COLUMNS = Object.keys(PLACE_FIELDS) as (keyof PlaceRow)[];
export const FACT_COLUMNS = PLACE_COLUMNS.filter((name) => "label" in PLACE_FIELDS[name]);
export const TEXT_COLUMNS = Object.keys(TEXT_FIELDS) as (keyof TextRow)[];

/** From the first of a place's texts that has each. */
export function itemNames(texts: Partial<TextRow>[]): ItemNames {
  const names = NAMED_FIELDS.map((name) => [
    `${name}_name`,
    texts.find((text) => text[name])?.[name] ?? null,
  ]);
  return Object.fromEntries(names);
}

export interface ShownFact {
  label: string;
  text: string;
  url?: string;
}

/** What is known of a place, in words. */
export function shownFacts(place: Partial<PlaceRow> & ItemNames): ShownFact[] {
  return PLACE_COLUMNS.flatMap((name) => {
    const { label, format = String, link }: Field = PLACE_FIELDS[name];
    const value = (place[name] ?? null) as never;
    if (!label || value === null) return [];
    return [{ label, text: place[`${name}_name` as keyof ItemNames] ?? format(value), url: link?.(value) }];
  });
}
