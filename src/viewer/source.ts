import { basename } from "node:path";
import { fingerprintOf } from "../inputs/file-identity.js";
import type { Box } from "../model/grid.js";
import type { PlaceText } from "../places/place.js";
import { InputError } from "../system/errors.js";
import type { Card, Overview } from "./answers.js";
import { Atlas } from "./atlas.js";
import { cardOf, type ShownPlace } from "./card.js";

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

/** A places file. It is opened anew when an export replaces it. */
export class FileSource implements Source {
  atlas: Atlas;
  readonly routes = new Map();

  constructor(private readonly path: string) {
    this.atlas = new Atlas(path);
  }

  async overview(): Promise<SourceOverview> {
    const before = this.atlas;
    if (fingerprintOf(this.path) !== before.overview.version) {
      this.atlas = new Atlas(this.path);
      before.close();
    }
    return { title: basename(this.path), is_job: false };
  }

  async card(id: string, language: string): Promise<Card> {
    const place = this.atlas.places.get(id);
    if (!place) throw new InputError(`${this.path} has no place ${id}.`);
    const texts = this.atlas.file.all<PlaceText>(
      "SELECT * FROM texts WHERE place = ? ORDER BY fid",
      place.id,
    );
    const bounds: Box = [place.west, place.south, place.east, place.north];
    // What a place lacks is null in the file, which the page takes for absent too.
    return cardOf({ ...place, bounds, texts } as ShownPlace, language, this.atlas);
  }

  async close(): Promise<void> {
    this.atlas.close();
  }
}
