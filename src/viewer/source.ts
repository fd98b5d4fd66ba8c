import { basename } from "node:path";
import { fingerprintOf } from "../inputs/file-identity.js";
import type { Box } from "../model/grid.js";
import { PLACE_COLUMNS, type PlaceRow } from "../places/fields.js";
import type { PlaceText } from "../places/place.js";
import type { PlacesFile } from "../places/queries/file.js";
import { lookUp } from "../places/queries/get.js";
import type { Overview } from "./answers.js";
import { Atlas } from "./atlas.js";
import { type CardFiles, cardOf, NoSuchPlace, type ShownPlace } from "./card.js";

/** `parameter` gives those of the URL, and is empty for one that is not there. */
export type Route = (parameter: (name: string) => string) => object | Promise<object>;

export type SourceOverview = Omit<Overview, "is_live" | "run" | "tiles" | "style" | "places">;

/** What is being viewed: a work directory or a places file. */
export interface Source {
  /** Its places as of the last `overview`. Absent while a job has none. */
  readonly atlas: Atlas | undefined;
  /** Looks whether the source has changed, and follows it. */
  overview(): Promise<SourceOverview>;
  /** `id` is an identity, an OSM object or an article. */
  card(id: string, language: string): Promise<CardFiles>;
  /** What only this kind of source answers, by the path of the URL. */
  readonly routes: Map<string, Route>;
  close(): Promise<void>;
}

export function cardInFile(file: PlacesFile, fid: number): CardFiles {
  const [row] = file.all<PlaceRow & { photo: number | null }>(
    `SELECT ${PLACE_COLUMNS}, photo FROM places WHERE fid = ?`,
    fid,
  );
  const objects = file.all<{ osm: string }>("SELECT osm FROM objects WHERE place = ? ORDER BY fid", row.id);
  const texts = file.all<PlaceText>("SELECT * FROM texts WHERE place = ? ORDER BY fid", row.id);
  const [photo] = row.photo === null ? [] : file.all("SELECT * FROM photos WHERE id = ?", row.photo);
  const bounds: Box = [row.west, row.south, row.east, row.north];
  // What a place lacks is null in the file, which the page takes for absent too.
  return cardOf({ ...row, bounds, osm: objects.map(({ osm }) => osm), texts, photo } as ShownPlace);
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
    if (fingerprintOf(this.path) !== before.fingerprint) {
      this.atlas = new Atlas(this.path);
      before.close();
    }
    return { title: basename(this.path), is_job: false };
  }

  async card(id: string): Promise<CardFiles> {
    const hit = lookUp(this.atlas.file, id);
    if (!hit) throw new NoSuchPlace(`${this.path} has no place ${id}.`);
    return cardInFile(this.atlas.file, hit.fid);
  }

  async close(): Promise<void> {
    this.atlas.close();
  }
}
