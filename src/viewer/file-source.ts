import { basename } from "node:path";
import { fingerprintOf } from "../inputs/file-identity.js";
import type { Box } from "../model/grid.js";
import type { PlaceText } from "../places/place.js";
import { InputError } from "../system/errors.js";
import type { Card } from "./answers.js";
import { Atlas } from "./atlas.js";
import { cardOf, type ShownPlace } from "./card.js";
import type { Source, SourceOverview } from "./source.js";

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
