// What the page loads, from `wiki view` or from a site. All of it is plain text, but for a field named `html`.
import type { Box } from "../model/grid.js";
import type { PlaceRow, ShownFact } from "../places/fields.js";
import type { JobNotes } from "./job-answers.js";

export type Point = [lon: number, lat: number];

/** overview.json */
export interface Overview {
  title: string;
  /** `wiki view` serves it, so it may change at any time. */
  is_live: boolean;
  is_job: boolean;
  /** Changes when `wiki view` is started again. */
  run?: string;
  /** Templates of a base map's tiles. */
  tiles?: string[];
  /** The address of a base map's MapLibre style. That of a site may be relative to the page. */
  style?: string;
  /** Why the page may lack something. */
  notice?: string;
  /** From 0 to 1, while the index of a job's places is being made. */
  progress?: number;
  /** Changes when the job's steps or shards may have. */
  job_version?: string;
  /** Absent until there are any to show. */
  places?: PlacesOverview;
}

export interface PlacesOverview {
  /** Changes when the places may have. */
  version: string;
  count: number;
  languages: string[];
  attribution: string;
  /** Around most of them. */
  bounds?: Box;
}

/** A place in a list. */
export interface Listed {
  id: string;
  name: string | null;
  kind: string;
  description?: string | null;
  /** Metres. */
  distance?: number;
}

export interface MapPlace extends Listed {
  rank: number;
  min_zoom: number;
  point: Point;
}

/** A `MapPlace` as a file has it. In the search's files, its folded names that match follow. */
export type PlaceEntry = [
  id: string,
  name: string | null,
  kind: string,
  description: string | null,
  rank: number,
  min_zoom: number,
  ...Point,
  ...names: string[],
];

/** Of a tile: 0 if it is empty, 1 if its file has all its places, and otherwise its four quarters. */
export type MapTree = 0 | 1 | MapTree[];

/** The places that have a name or a word with some beginning. */
export interface SearchPart {
  places: PlaceEntry[];
  /** If these are only the best: the characters that continue the beginning, each with a file of its own. */
  next?: string;
}

export interface CardText {
  language: string;
  name?: string;
  description?: string;
  class?: string;
  locality?: string;
  article?: { html: string; source: Link; licence: Link; notices?: string };
}

/** A place in all its languages, or an OSM object that is no place. Its `html` is as the places file has it. */
export interface StoredCard extends Listed {
  point?: Point;
  bounds?: Box;
  /** Those that are shown as facts. */
  fields?: Partial<PlaceRow>;
  /** Absent for an object that is no place. */
  standing?: { rank: number; min_zoom: number; sitelinks: number };
  osm: string[];
  texts: CardText[];
  /** `src` is relative to the page. */
  photo?: { src: string; width: number; height: number; author?: string; source: Link; licence: Link };
  job?: JobNotes;
}

/** A card for the reader of one language, whose text comes first. Its `html` is safe. */
export interface Card extends StoredCard {
  facts: ShownFact[];
  nearby: Listed[];
}

/** `next` is the `after` of the following page. */
export interface Paged<Row> {
  rows: Row[];
  next?: string;
}

export interface Link {
  text: string;
  url?: string;
}
