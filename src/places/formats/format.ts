import type { About, Place } from "../place.js";

/** Stored in the GeoPackage's `about` table and in the PMTiles' metadata. */
export const FORMAT_VERSION = 2;

/** A writer may keep a second file under its own name with this, which is cleared away after a kill too. */
export const JOURNAL_SUFFIX = "-journal";

export interface PlacesWriter {
  /** Places come in order of rank, the best first. */
  add(place: Place): void;
  /** Completes the file, in pieces: the caller may stop between them. */
  finish(): Iterable<void> | AsyncIterable<void>;
  /** Lets go of the file, complete or not. */
  close(): void;
}

export type OpenWriter = (path: string, about: About) => PlacesWriter;

/** The parts of a place that are dear to make. A format is spared those that it does not hold. */
export interface Parts {
  articles: boolean;
  names: boolean;
  photo: boolean;
}

/** What --no-html and --photo-width ask for. */
export interface Slimming {
  withoutHtml?: boolean;
  photoWidth?: number;
}

/** The bounds of the points that were added. */
export class Extent {
  private west = 180;
  private south = 90;
  private east = -180;
  private north = -90;

  add({ lon, lat }: Place): void {
    this.west = Math.min(this.west, lon);
    this.south = Math.min(this.south, lat);
    this.east = Math.max(this.east, lon);
    this.north = Math.max(this.north, lat);
  }

  /** The world, when there were none. */
  get box(): [west: number, south: number, east: number, north: number] {
    return this.west > this.east ? [-180, -90, 180, 90] : [this.west, this.south, this.east, this.north];
  }
}
