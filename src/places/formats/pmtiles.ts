import { zxyToTileId } from "pmtiles";
import type { Box } from "../../model/grid.js";
import { codeOf, withPath } from "../../system/errors.js";
import { openDatabase, type Statement, TEMPORARY, temporaryFolder } from "../../system/sqlite.js";
import { MAX_ZOOM } from "../min-zoom.js";
import type { About, Place } from "../place.js";
import { tileAt } from "../quadtree.js";
import { Extent, FORMAT_VERSION, type PlacesWriter } from "./format.js";
import { PmtilesArchive } from "./pmtiles-archive.js";
import { encodeTile, LAYER, type Label } from "./vector-tile.js";

const TILES_AT_A_TIME = 2000;
/** Readers take bounds without an area for an error, and drop a point that lies on their edge. */
const MARGIN_DEGREES = 0.001;

function firstTileId(z: number): number {
  return zxyToTileId(z, 0, 0);
}

function labelOf({ id, name, kind, rank, lon, lat, texts }: Place, fid: number): Label {
  const names = Object.fromEntries(texts.map((text) => [`name:${text.language}`, text.name]));
  return { fid, point: [lon, lat], properties: { id, name, ...names, kind, rank } };
}

function metadataOf({ languages, sources, attribution }: About): object {
  const texts = ["id", "name", ...languages.map((language) => `name:${language}`), "kind"];
  const fields = { ...Object.fromEntries(texts.map((field) => [field, "String"])), rank: "Number" };
  return {
    name: "Places",
    type: "overlay",
    attribution,
    vector_layers: [{ id: LAYER, fields, minzoom: 0, maxzoom: MAX_ZOOM }],
    places: { version: FORMAT_VERSION, languages, sources },
  };
}

function withMargin([west, south, east, north]: Box): Box {
  const margin = MARGIN_DEGREES;
  return [Math.max(-180, west - margin), south - margin, Math.min(180, east + margin), north + margin];
}

/** The labels wait in a temporary database, which sorts them for each zoom in flat memory. */
class PmtilesWriter implements PlacesWriter {
  private readonly labels = openDatabase(TEMPORARY, "write");
  private readonly extent = new Extent();
  private readonly archive: PmtilesArchive;
  private readonly insert: Statement;
  private count = 0;

  constructor(
    path: string,
    private readonly about: About,
  ) {
    this.archive = new PmtilesArchive(path);
    this.labels.exec("CREATE TABLE labels (min_zoom INTEGER, hilbert INTEGER, label TEXT); BEGIN");
    this.insert = this.labels.prepare("INSERT INTO labels VALUES (?, ?, ?)");
  }

  add(place: Place): void {
    const { z, x, y } = tileAt([place.lon, place.lat], MAX_ZOOM);
    const label = JSON.stringify(labelOf(place, ++this.count));
    this.insert.run(place.min_zoom, zxyToTileId(z, x, y) - firstTileId(z), label);
    this.extent.add(place);
  }

  *finish(): Iterable<void> {
    // A tile's number on the Hilbert curve begins with that of its parent.
    const tiles = this.labels.prepare<[number, number], { tile: number; labels: string }>(
      `SELECT hilbert >> ? AS tile, '[' || group_concat(label) || ']' AS labels
       FROM labels WHERE min_zoom <= ? GROUP BY tile ORDER BY tile`,
    );
    let written = 0;
    for (let z = 0; z <= MAX_ZOOM; z++) {
      for (const row of tiles.iterate(2 * (MAX_ZOOM - z), z)) {
        const labels = (JSON.parse(row.labels) as Label[]).sort((a, b) => a.fid - b.fid);
        this.archive.add(firstTileId(z) + row.tile, encodeTile(tileAt(labels[0].point, z), labels));
        if (++written % TILES_AT_A_TIME === 0) yield;
      }
    }
    if (written === 0) this.archive.add(0, encodeTile({ z: 0, x: 0, y: 0 }, []));
    const bounds = withMargin(this.extent.box);
    this.archive.finish({ maxZoom: MAX_ZOOM, bounds, metadata: metadataOf(this.about) });
  }

  close(): void {
    this.labels.close();
    this.archive.close();
  }
}

export function openPmtiles(path: string, about: About): PlacesWriter {
  const writer = new PmtilesWriter(path, about);
  // Only the labels are in SQLite, and they lie in its temporary folder, which may be on another disk.
  const named = (error: unknown): unknown =>
    codeOf(error).startsWith("SQLITE_") ? withPath(error, temporaryFolder()) : error;
  return {
    add(place) {
      try {
        writer.add(place);
      } catch (error) {
        throw named(error);
      }
    },
    *finish() {
      try {
        yield* writer.finish();
      } catch (error) {
        throw named(error);
      }
    },
    close: () => writer.close(),
  };
}
