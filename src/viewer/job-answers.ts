// What the server answers about a job. All of it is plain text.
import type { ShardId } from "../model/grid.js";
import type { Link, Point } from "./answers.js";

/** What only a job knows of a place. */
export interface JobNotes {
  classes: Link[];
  locales: Link[];
  tags: Trace[];
  /** Why it is not on the map, and why each article or photo is not there. */
  gaps: { of: "place" | "article" | "photo"; key?: string; note: string }[];
  shards: ShardId[];
  /** What `wiki lint` says of its objects. */
  findings: (Record<"osm" | "rule" | "tag" | "value" | "message", string> & { suggestion: string | null })[];
}

/** An OSM object on the map of a cell or of failures. */
export type Mark = [osm: string, outcome: Outcome, ...Point];

export interface StepRow {
  step: string;
  state: string;
  reason?: string;
}

export interface ShardSize {
  shard: ShardId;
  subjects: number;
  bytes?: number;
}

/** `open` is neither settled nor failed: no step has come to it, or none had the dump for it. */
export type Outcome = "present" | "missing" | "failed" | "open";

/** An OSM object. */
export interface PlaceRow {
  osm: string;
  name: string;
  class?: string;
  outcome: Outcome;
  has_article: boolean;
  has_photo: boolean;
}

/** A tag, and what became of it. */
export interface Trace {
  key: string;
  outcome: Outcome;
  detail?: string;
}

export interface FailureGroup {
  reason: string;
  count: number;
}

export interface FailureRow {
  kind: string;
  key: string;
  detail: string;
  objects: string[];
  object_count: number;
}
