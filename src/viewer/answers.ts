// What the server answers. A field whose name ends in `html` is safe markup. All else is plain text.
import type { Box } from "../model/grid.js";
import type { JobNotes } from "./job-answers.js";

export type Point = [lon: number, lat: number];

/** What the page keeps asking, to follow a job or a file. */
export interface Overview {
  /** Changes when the server is started again. */
  run: string;
  title: string;
  is_job: boolean;
  /** Templates of the base map's tiles. */
  tiles?: string[];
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
  /** Changes when the tiles may have. */
  version: string;
  count: number;
  languages: string[];
  attribution: string;
  /** Around most of them. */
  bounds?: Box;
}

/** A place in a list or a tile. */
export interface Listed {
  id: string;
  name: string | null;
  kind: string;
  description?: string | null;
  /** Metres. */
  distance?: number;
}

export interface CardText {
  language: string;
  name?: string;
  description?: string;
  article?: { html: string; source: Link; licence: Link; notices?: string };
}

/** A place, or an OSM object that is none. */
export interface Card extends Listed {
  point?: Point;
  bounds?: Box;
  facts?: (Link & { label: string })[];
  /** Absent for an object that is no place. */
  standing?: { rank: number; min_zoom: number; sitelinks: number };
  osm: string[];
  texts: CardText[];
  /** `src` is a data URL. */
  photo?: { src: string; width: number; height: number; author?: string; source: Link; licence: Link };
  nearby: Listed[];
  job?: JobNotes;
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
