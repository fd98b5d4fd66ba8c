import type { Card, Overview } from "./answers.js";
import type { Atlas } from "./atlas.js";

/** `parameter` gives those of the URL, and is empty for one that is not there. */
export type Route = (parameter: (name: string) => string) => object | Promise<object>;

export type SourceOverview = Omit<Overview, "run" | "tiles" | "places">;

/** What is being viewed: a work directory or a places file. */
export interface Source {
  /** Its places as of the last `overview`. Absent while a job has none. */
  readonly atlas: Atlas | undefined;
  /** Looks whether the source has changed, and follows it. */
  overview(): Promise<SourceOverview>;
  /** `id` is an identity or an OSM object. */
  card(id: string, language: string): Promise<Card>;
  /** What only this kind of source answers, by the path of the URL. */
  readonly routes: Map<string, Route>;
  close(): Promise<void>;
}
