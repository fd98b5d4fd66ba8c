import { type Database, openDatabase, type Statement } from "../../system/sqlite.js";
import { PLACE_COLUMNS, TEXT_COLUMNS } from "../fields.js";
import { type About, type Place, type PlacePhoto, valuesOf } from "../place.js";
import { quadkeyAt } from "../quadtree.js";
import { Extent, FORMAT_VERSION, type PlacesWriter } from "./format.js";
import {
  AFTER_ROWS,
  APPLICATION_ID,
  ATTRIBUTE_TABLES,
  FORMAT_NAME,
  GEOPACKAGE_VERSION,
  STANDARD_TABLES,
  TABLES,
  WGS_84,
} from "./geopackage-schema.js";
import { searchRows } from "./search-filters.js";

export const WRITING_PRAGMAS = [
  // A row of `texts` takes about 2 kB, so smaller pages would stay half empty.
  "page_size = 16384",
  // The file has another name until it is complete, and is thrown away after any error.
  "journal_mode = OFF",
  "synchronous = OFF",
  "foreign_keys = OFF",
  "cache_size = -65536",
];

/** A GeoPackage's header without an envelope, then the point as well-known binary, all little-endian. */
function geometryOf(lon: number, lat: number): Buffer {
  const blob = Buffer.allocUnsafe(29);
  blob.write("GP\x00\x01", "latin1");
  blob.writeInt32LE(WGS_84, 4);
  blob.write("\x01\x01\x00\x00\x00", 8, "latin1");
  blob.writeDoubleLE(lon, 13);
  blob.writeDoubleLE(lat, 21);
  return blob;
}

function aboutRows({ languages, sources, attribution }: About): [key: string, value: string][] {
  return [
    ["format", FORMAT_NAME],
    ["version", String(FORMAT_VERSION)],
    ["languages", languages.join(",")],
    ["attribution", attribution],
    ["sources", JSON.stringify(sources)],
  ];
}

/** That of the newest source, and not the clock's, so that the same job gives the same bytes. */
function lastChange({ sources }: About): string {
  const times = sources.map(({ date }) => Date.parse(date ?? "") || 0);
  return new Date(Math.max(0, ...times)).toISOString();
}

function prepareStatements(database: Database) {
  const insert = (table: string, columns: number): Statement =>
    database.prepare(`INSERT INTO ${table} VALUES (${Array(columns).fill("?").join(", ")})`);
  return {
    place: insert(`places (fid, geom, photo, quadkey, ${PLACE_COLUMNS})`, 4 + PLACE_COLUMNS.length),
    point: insert("rtree_places_geom", 5),
    object: insert("objects (osm, place)", 2),
    text: insert(`texts (place, ${TEXT_COLUMNS})`, 1 + TEXT_COLUMNS.length),
    name: insert("names", 6),
    words: insert("names_fts (rowid, folded, filters)", 3),
    trigrams: insert("trigrams_fts (rowid, terms)", 2),
    about: insert("about (key, value)", 2),
    contents: insert("gpkg_contents", 10),
    photo: database.prepare(
      `INSERT INTO photos (mime, width, height, title, author, licence, licence_url, source_url, credit, data)
       VALUES (:mime, :width, :height, :title, :author, :licence, :licence_url, :source_url, :credit, :data)`,
    ),
    photoId: database.prepare<[string], number>("SELECT id FROM photos WHERE source_url = ?").pluck(),
  };
}

class GeoPackageWriter implements PlacesWriter {
  private readonly database: Database;
  private readonly statements: ReturnType<typeof prepareStatements>;
  private readonly extent = new Extent();
  private places = 0;
  private names = 0;

  constructor(
    path: string,
    private readonly about: About,
  ) {
    // better-sqlite3 otherwise keeps the journal on.
    this.database = openDatabase(path, "write").unsafeMode();
    for (const pragma of WRITING_PRAGMAS) this.database.pragma(pragma);
    this.database.pragma(`application_id = ${APPLICATION_ID}`);
    this.database.pragma(`user_version = ${GEOPACKAGE_VERSION}`);
    this.database.exec(`BEGIN; ${STANDARD_TABLES} ${TABLES}`);
    this.statements = prepareStatements(this.database);
  }

  add(place: Place): void {
    this.addPlace(place);
    for (const osm of place.osm) this.statements.object.run(osm, place.id);
    for (const text of place.texts) {
      const values = TEXT_COLUMNS.map((name) => text[name]);
      this.statements.text.run(place.id, values);
    }
    this.addNames(place);
  }

  *finish(): Iterable<void> {
    const { about, contents } = this.statements;
    for (const row of aboutRows(this.about)) about.run(row);
    const changed = lastChange(this.about);
    contents.run("places", "features", "places", this.about.attribution, changed, this.extent.box, WGS_84);
    for (const table of ATTRIBUTE_TABLES) {
      contents.run(table, "attributes", table, "", changed, Array(5).fill(null));
    }
    for (const statement of AFTER_ROWS) {
      this.database.exec(statement);
      yield;
    }
    this.database.exec("COMMIT");
  }

  close(): void {
    this.database.close();
  }

  private addPlace(place: Place): void {
    const { lon, lat } = place;
    const fid = ++this.places;
    const photo = place.photo && this.photoId(place.photo);
    this.statements.place.run(fid, geometryOf(lon, lat), photo, quadkeyAt([lon, lat]), valuesOf(place));
    this.statements.point.run(fid, lon, lon, lat, lat);
    this.extent.add(place);
  }

  private addNames(place: Place): void {
    const { names_fts, trigrams_fts } = searchRows(place, this.names + 1);
    for (const { language, name, folded, is_title } of place.names)
      this.statements.name.run(++this.names, place.id, language, name, folded, Number(is_title));
    for (const row of names_fts) this.statements.words.run(row);
    for (const row of trigrams_fts) this.statements.trigrams.run(row);
  }

  /** Places that share a photo share its row. */
  private photoId(photo: PlacePhoto): number {
    const known = this.statements.photoId.get(photo.source_url);
    return (
      known ??
      Number(this.statements.photo.run({ author: null, licence_url: null, ...photo }).lastInsertRowid)
    );
  }
}

export function openGeoPackage(path: string, about: About): PlacesWriter {
  return new GeoPackageWriter(path, about);
}
