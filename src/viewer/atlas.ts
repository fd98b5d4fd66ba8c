import { fingerprintOf } from "../inputs/file-identity.js";
import type { Box } from "../model/grid.js";
import { encodeTile, type Label } from "../places/formats/vector-tile.js";
import { quadkeysOf, type Tile } from "../places/quadtree.js";
import { PlacesFile } from "../places/queries/file.js";
import { type FoundPlace, type Places, queriesOn } from "../places/queries/open.js";
import type { Listed, PlacesOverview, Point } from "./answers.js";

/** So many places tell where a file's places are. */
const SAMPLE_SIZE = 200;
/** On each side, this share of them may be strays, such as the middle of a long route. */
const STRAYS = 0.03;
const MOST_NEARBY = 6;
const NEARBY_METRES = 25_000;

type LabelRow = Listed & { fid: number; rank: number; lon: number; lat: number; quadkey: number };

/** One range of `places_by_zoom` for each zoom up to the tile's. */
const LABELS = `
  SELECT fid, id, kind, rank, lon, lat, quadkey,
    ifnull((SELECT name FROM texts WHERE place = places.id AND language = ?), name) AS name
  FROM main.places INDEXED BY places_by_zoom
  WHERE min_zoom IN (SELECT value FROM json_each(?)) AND quadkey BETWEEN ? AND ? ORDER BY fid`;

function listed({ id, name, kind, description, distance }: FoundPlace): Listed {
  return { id, name, kind, description, distance };
}

/** A places file, as a map and its lists ask it. A language that the file lacks counts as none. */
export class Atlas {
  readonly file: PlacesFile;
  readonly places: Places;
  readonly overview: PlacesOverview;

  constructor(path: string) {
    this.file = new PlacesFile(path);
    this.places = queriesOn(this.file);
    const { languages, attribution } = this.places;
    const [{ count }] = this.file.all<{ count: number }>("SELECT ifnull(max(fid), 0) AS count FROM places");
    const bounds = this.boundsOfMost(count);
    this.overview = { version: fingerprintOf(path), count, languages, attribution, bounds };
  }

  /** Places on one spot have their turn in it as `stack`, from 0, so that the map can set them apart. */
  tile(tile: Tile, language: string): Uint8Array {
    const zooms = JSON.stringify(Array.from({ length: tile.z + 1 }, (_, zoom) => zoom));
    const spots = new Map<number, Label[]>();
    const rows = this.file.all<LabelRow>(LABELS, language, zooms, quadkeysOf(tile));
    const labels = rows.map(({ fid, lon, lat, quadkey, ...properties }) => {
      const label: Label = { fid, point: [lon, lat], properties };
      const spot = spots.get(quadkey) ?? [];
      spots.set(quadkey, spot);
      if (spot.push(label) > 1) {
        spot[0].properties.stack = 0;
        label.properties.stack = spot.length - 1;
      }
      return label;
    });
    return encodeTile(tile, labels);
  }

  search(text: string, language: string, limit: number): Listed[] {
    return this.places.search(text, { language: this.known(language), limit }).map(listed);
  }

  /** The places around the one with this id. */
  around(id: string, [lon, lat]: Point, language: string): Listed[] {
    const options = { radius: NEARBY_METRES, limit: MOST_NEARBY + 1, language: this.known(language) };
    const others = this.places.near({ lon, lat, ...options }).filter((place) => place.id !== id);
    return others.slice(0, MOST_NEARBY).map(listed);
  }

  close(): void {
    this.file.close();
  }

  private known(language: string): string | undefined {
    return this.places.languages.includes(language) ? language : undefined;
  }

  private boundsOfMost(count: number): Box | undefined {
    const fids = Array.from({ length: SAMPLE_SIZE }, (_, at) => 1 + Math.floor((at * count) / SAMPLE_SIZE));
    const sample = this.file.all<{ lon: number; lat: number }>(
      "SELECT lon, lat FROM places WHERE fid IN (SELECT value FROM json_each(?))",
      JSON.stringify(fids),
    );
    if (sample.length === 0) return undefined;
    const strays = Math.floor(sample.length * STRAYS);
    const range = (degrees: number[]): number[] => {
      degrees.sort((a, b) => a - b);
      return [degrees[strays], degrees[degrees.length - 1 - strays]];
    };
    const [south, north] = range(sample.map(({ lat }) => lat));
    const plain = range(sample.map(({ lon }) => lon));
    // Fiji is narrow only when longitudes go on beyond the antimeridian.
    const onward = range(sample.map(({ lon }) => (lon < 0 ? lon + 360 : lon)));
    const [west, east] = plain[1] - plain[0] > 180 && onward[1] - onward[0] < 180 ? onward : plain;
    return [west, south, east, north];
  }
}
