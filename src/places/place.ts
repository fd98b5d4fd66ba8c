import type { Box } from "../model/grid.js";
import { PLACE_COLUMNS, type PLACE_FIELDS, type PlaceRow, type TEXT_FIELDS, type Values } from "./fields.js";
import type { Kind } from "./kind-list.js";

/** What a map needs of a place to tell where it goes and when it shows. */
export interface Outline {
  /** The subject's identity. */
  id: string;
  kind: Kind;
  rank: number;
  lon: number;
  lat: number;
}

/** One record of a places file. */
export interface Place extends Omit<Values<typeof PLACE_FIELDS>, "west" | "south" | "east" | "north"> {
  kind: Kind;
  /** West is greater than east across the antimeridian. */
  bounds: Box;
  osm: string[];
  /** In the order of the file's languages. */
  texts: PlaceText[];
  names: SearchName[];
  photo?: PlacePhoto;
}

export interface ArticleText {
  title: string;
  summary?: string;
  html?: string;
  url: string;
  credit: string;
}

export type PlaceText = Values<typeof TEXT_FIELDS>;

/** One folded form of a name. */
export interface SearchName {
  /** Absent for a name that is in no particular language. */
  language?: string;
  name: string;
  folded: string;
  /** It is the title of the place's article, or of a redirect to it. */
  is_title: boolean;
}

export interface PlacePhoto {
  mime: string;
  width: number;
  height: number;
  data: Uint8Array;
  /** Where the picture was downloaded. */
  url: string;
  title: string;
  author?: string;
  licence: string;
  licence_url?: string;
  source_url: string;
  credit: string;
}

const SIDES = ["west", "south", "east", "north"];

/** A place's values, in the order of `PLACE_COLUMNS`. */
export function valuesOf(place: Partial<PlaceRow> & Pick<Place, "bounds">): (string | number | null)[] {
  return PLACE_COLUMNS.map((name) => place[name] ?? place.bounds[SIDES.indexOf(name)] ?? null);
}

/** What a places file says of itself. */
export interface About {
  languages: string[];
  /** `name` is the key in inputs.json, and `region` that of the job which read it. */
  sources: {
    name: string;
    region: string | null;
    date: string | null;
    sha256: string | null;
    api?: string;
  }[];
  attribution: string;
}
