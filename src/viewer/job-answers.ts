// What the server answers about a job. All of it is plain text.
import type { Box, ShardId } from "../model/grid.js";
import type { Link, Point } from "./answers.js";

/** What only a job knows of a place. */
export interface JobNotes {
  classes: ItemLink[];
  locales: ItemLink[];
  tags: Trace[];
  /** Why it is not on the map, and why each article, photo, class or locale is not there. */
  gaps: { of: "place" | "article" | "photo" | "item"; key?: string; note: string }[];
  shards: ShardId[];
  /** All that `wiki lint` says of its objects. Those of the object that was asked for come first. */
  findings: (FindingRow & { point?: Point })[];
}

/** A class or a locale. `outcome` and `detail` are there if the job lacks its item. */
export type ItemLink = Link & Partial<Omit<Trace, "key">>;

export interface FindingRow extends Record<"osm" | "rule" | "tag" | "value" | "message", string> {
  suggestion: string | null;
  /** Of the object. */
  name?: string;
}

export interface RuleCount {
  /** Empty for all rules together. */
  rule: string;
  findings: number;
  objects: number;
  /** How many of the objects. */
  without_position: number;
  bounds?: Box;
}

/** The rules that have findings, after their sum. While the tags are being checked, a share from 0 to 1. */
export type FindingSummary = { rules: RuleCount[] } | { progress: number };

export interface FindingMarks {
  marks: Mark[];
  /** There are more in the box than the map is given. */
  is_sample: boolean;
}

/** An OSM object on the map of a cell, of failures or of findings. */
export type Mark = [osm: string, outcome: Outcome, ...Point];

export interface StepRow {
  step: string;
  state: string;
  failures: number;
  /** Why it is stale, skipped or stopped. */
  reason?: string;
}

/** As `wiki status` has them. */
export interface Steps {
  steps: StepRow[];
  next: { command: string | null; reason: string };
}

export interface ShardSize {
  shard: ShardId;
  subjects: number;
  bytes?: number;
}

/**
 * `open` is neither settled nor failed: no step has come to it, or none had the dump for it. `flawed` is found
 * but has a finding, or has a value to write.
 */
export type Outcome = "present" | "flawed" | "missing" | "failed" | "open";

/** An OSM object. */
export interface PlaceRow {
  osm: string;
  name?: string;
  /** Without a name: its first tag, as `KEY:VALUE`. */
  tag?: string;
  class?: ItemLink;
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

export interface NamedObjects {
  objects: string[];
  /** Of those that have one. */
  names: Record<string, string | undefined>;
}

export interface FailureRow extends NamedObjects {
  kind: string;
  key: string;
  detail: string;
  object_count: number;
}
