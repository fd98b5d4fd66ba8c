import { fingerprintOf } from "../inputs/file-identity.js";
import type { Box } from "../model/grid.js";
import { MAX_ZOOM } from "../places/min-zoom.js";
import { childrenOf, quadkeysOf, type Tile } from "../places/quadtree.js";
import { PlacesFile } from "../places/queries/file.js";
import { type Places, queriesOn } from "../places/queries/open.js";
import { sha256 } from "../system/digest.js";
import type { MapTree, PlaceEntry, PlacesOverview, Point } from "./answers.js";

/** About so many places tell where a file's places are. */
const SAMPLE_SIZE = 200;
/** On each side, this share of them may be strays, such as the middle of a long route. */
const STRAYS = 0.03;
/** As many as `min_zoom` lets a tile show at the zoom after its own. */
const PLACES_A_TILE = 256;
/** A tile is 300 m wide there, and its file has all its places, however many. */
const DEEPEST_ZOOM = 17;

const ZOOMS = Array.from({ length: MAX_ZOOM + 1 }, (_, zoom) => zoom);
/** One range of `places_by_zoom` for each zoom. */
const FIRST_TO_SHOW = `
  SELECT fid FROM main.places INDEXED BY places_by_zoom
  WHERE min_zoom IN (${ZOOMS}) AND quadkey BETWEEN ? AND ? ORDER BY min_zoom, fid LIMIT ?`;
const ENTRIES = `
  SELECT json_group_array(json_array(
    places.id, ifnull(own.name, places.name), kind,
    ifnull(own.description, (
      SELECT description FROM texts WHERE place = places.id AND description NOT NULL ORDER BY fid LIMIT 1
    )),
    round(rank, 3), min_zoom, round(lon, 6), round(lat, 6)
  ) ORDER BY places.fid) AS json
  FROM json_each(?) CROSS JOIN places ON places.fid = value
  LEFT JOIN texts AS own ON own.place = places.id AND own.language = ?`;

function boundsOfMost(sample: Point[]): Box | undefined {
  if (sample.length === 0) return undefined;
  const strays = Math.floor(sample.length * STRAYS);
  const range = (degrees: number[]): number[] => {
    degrees.sort((a, b) => a - b);
    return [degrees[strays], degrees[degrees.length - 1 - strays]];
  };
  const [south, north] = range(sample.map(([, lat]) => lat));
  const plain = range(sample.map(([lon]) => lon));
  // Fiji is narrow only when longitudes go on beyond the antimeridian.
  const onward = range(sample.map(([lon]) => (lon < 0 ? lon + 360 : lon)));
  const [west, east] = plain[1] - plain[0] > 180 && onward[1] - onward[0] < 180 ? onward : plain;
  return [west, south, east, north];
}

/** A places file, as the map asks it. */
export class Atlas {
  readonly file: PlacesFile;
  readonly places: Places;
  readonly fingerprint: string;
  readonly overview: PlacesOverview;
  /** Where some places of every rank are. */
  readonly sample: Point[];
  private wholeTree?: MapTree;

  constructor(path: string) {
    this.file = new PlacesFile(path);
    this.places = queriesOn(this.file);
    this.fingerprint = fingerprintOf(path);
    const { languages, attribution } = this.places;
    const [{ count }] = this.file.all<{ count: number }>("SELECT count(*) AS count FROM main.places");
    const rows = this.file.all<{ lon: number; lat: number }>(
      "SELECT lon, lat FROM main.places INDEXED BY places_by_lon WHERE (fid - 1) % ? = 0",
      Math.ceil(count / SAMPLE_SIZE),
    );
    this.sample = rows.map(({ lon, lat }) => [lon, lat]);
    const version = sha256(Buffer.from(this.fingerprint)).slice(0, 12);
    this.overview = { version, count, languages, attribution, bounds: boundsOfMost(this.sample) };
  }

  get tree(): MapTree {
    this.wholeTree ??= this.file.inOneRead(() => this.treeOf({ z: 0, x: 0, y: 0 }));
    return this.wholeTree;
  }

  /** The places of a tile or, if they are many, those that a map shows first. */
  fidsIn(tile: Tile): number[] {
    const limit = tile.z < DEEPEST_ZOOM ? PLACES_A_TILE : -1;
    return this.file.all<{ fid: number }>(FIRST_TO_SHOW, quadkeysOf(tile), limit).map(({ fid }) => fid);
  }

  /** In order of rank. */
  entries(fids: number[], language: string): PlaceEntry[] {
    return JSON.parse(this.file.all<{ json: string }>(ENTRIES, JSON.stringify(fids), language)[0].json);
  }

  close(): void {
    this.file.close();
  }

  private treeOf(tile: Tile): MapTree {
    const [{ count }] = this.file.all<{ count: number }>(
      "SELECT count(*) AS count FROM (SELECT 1 FROM main.places WHERE quadkey BETWEEN ? AND ? LIMIT ?)",
      quadkeysOf(tile),
      PLACES_A_TILE + 1,
    );
    if (count > PLACES_A_TILE && tile.z < DEEPEST_ZOOM)
      return childrenOf(tile).map((child) => this.treeOf(child));
    return count > 0 ? 1 : 0;
  }
}
