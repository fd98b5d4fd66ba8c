import { type Field, PLACE_FIELDS, TEXT_FIELDS } from "../fields.js";

/** "GPKG". */
export const APPLICATION_ID = 0x47504b47;
export const GEOPACKAGE_VERSION = 10300;
export const WGS_84 = 4326;
/** The value of `format` in the table `about`. */
export const FORMAT_NAME = "wiki-shards places";

const WGS_84_DEFINITION =
  'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563,AUTHORITY["EPSG","7030"]],' +
  'AUTHORITY["EPSG","6326"]],PRIMEM["Greenwich",0,AUTHORITY["EPSG","8901"]],' +
  'UNIT["degree",0.0174532925199433,AUTHORITY["EPSG","9122"]],AUTHORITY["EPSG","4326"]]';

/** The tables that the standard prescribes, column for column. */
export const STANDARD_TABLES = `
  CREATE TABLE gpkg_spatial_ref_sys (
    srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
    organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT
  );
  INSERT INTO gpkg_spatial_ref_sys VALUES
    ('Undefined Cartesian', -1, 'NONE', -1, 'undefined', NULL),
    ('Undefined geographic', 0, 'NONE', 0, 'undefined', NULL),
    ('WGS 84', ${WGS_84}, 'EPSG', ${WGS_84}, '${WGS_84_DEFINITION}', NULL);

  CREATE TABLE gpkg_contents (
    table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
    description TEXT DEFAULT '',
    last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
    min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,
    srs_id INTEGER REFERENCES gpkg_spatial_ref_sys (srs_id)
  );

  CREATE TABLE gpkg_geometry_columns (
    table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents (table_name), column_name TEXT NOT NULL,
    geometry_type_name TEXT NOT NULL, srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys (srs_id),
    z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name)
  );
  INSERT INTO gpkg_geometry_columns VALUES ('places', 'geom', 'POINT', ${WGS_84}, 0, 0);

  CREATE TABLE gpkg_extensions (
    table_name TEXT, column_name TEXT, extension_name TEXT NOT NULL, definition TEXT NOT NULL,
    scope TEXT NOT NULL, UNIQUE (table_name, column_name, extension_name)
  );
  INSERT INTO gpkg_extensions VALUES (
    'places', 'geom', 'gpkg_rtree_index', 'http://www.geopackage.org/spec120/#extension_rtree', 'write-only'
  );
`;

/** As `prefix` of `names_fts` says. */
export const LONGEST_INDEXED_PREFIX = 3;

export const ATTRIBUTE_TABLES = ["objects", "texts", "names", "photos", "about"];

function columnsOf(fields: Record<string, Field>): string {
  return Object.entries(fields)
    .map(([name, { type, required }]) => `${name} ${type}${required ? " NOT NULL" : ""}`)
    .join(", ");
}

/** Places are numbered in order of rank, and the rows of the other tables follow their places. */
export const TABLES = `
  CREATE TABLE places (
    fid INTEGER PRIMARY KEY NOT NULL, geom POINT, ${columnsOf(PLACE_FIELDS)}, photo INTEGER, quadkey INTEGER
  );
  CREATE TABLE objects (fid INTEGER PRIMARY KEY NOT NULL, osm TEXT NOT NULL, place TEXT NOT NULL);
  CREATE TABLE texts (fid INTEGER PRIMARY KEY NOT NULL, place TEXT NOT NULL, ${columnsOf(TEXT_FIELDS)});
  CREATE TABLE names (
    fid INTEGER PRIMARY KEY NOT NULL, place TEXT NOT NULL, language TEXT, name TEXT NOT NULL,
    folded TEXT NOT NULL, is_title BOOLEAN NOT NULL
  );
  CREATE TABLE photos (
    id INTEGER PRIMARY KEY NOT NULL, mime TEXT NOT NULL, width INTEGER, height INTEGER, title TEXT,
    author TEXT, licence TEXT, licence_url TEXT, source_url TEXT NOT NULL UNIQUE, credit TEXT NOT NULL,
    data BLOB NOT NULL
  );
  CREATE TABLE about (fid INTEGER PRIMARY KEY NOT NULL, key TEXT NOT NULL UNIQUE, value TEXT NOT NULL);

  CREATE VIRTUAL TABLE rtree_places_geom USING rtree(id, minx, maxx, miny, maxy);
  CREATE VIRTUAL TABLE names_fts USING fts5(
    folded, filters, content='', columnsize=0, tokenize='ascii', prefix='1 2 3'
  );
  CREATE VIRTUAL TABLE trigrams_fts USING fts5(terms, content='', columnsize=0, tokenize='ascii', detail=none);
  CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;
`;

const PUT_IN_RTREE = `INSERT OR REPLACE INTO rtree_places_geom VALUES (
  NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));`;
const TAKE_FROM_RTREE = "DELETE FROM rtree_places_geom WHERE id = OLD.fid;";
const HAS_POINT = "(NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))";

/** The standard wants these, so that the R-tree follows an edit in a GIS. */
const RTREE_TRIGGERS = [
  ["insert", "INSERT", HAS_POINT, PUT_IN_RTREE],
  ["update1", "UPDATE OF geom", `OLD.fid = NEW.fid AND ${HAS_POINT}`, PUT_IN_RTREE],
  ["update2", "UPDATE OF geom", `OLD.fid = NEW.fid AND NOT ${HAS_POINT}`, TAKE_FROM_RTREE],
  ["update3", "UPDATE", `OLD.fid != NEW.fid AND ${HAS_POINT}`, TAKE_FROM_RTREE + PUT_IN_RTREE],
  ["update4", "UPDATE", `OLD.fid != NEW.fid AND NOT ${HAS_POINT}`, TAKE_FROM_RTREE],
  ["delete", "DELETE", "OLD.geom NOT NULL", TAKE_FROM_RTREE],
].map(
  ([name, event, condition, action]) =>
    `CREATE TRIGGER rtree_places_geom_${name} AFTER ${event} ON places WHEN ${condition} BEGIN ${action} END`,
);

/** Indexes are built once the rows are in, which keeps the time linear. */
export const AFTER_ROWS = [
  "CREATE UNIQUE INDEX places_by_id ON places (id)",
  "CREATE INDEX places_by_lon ON places (lon, lat)",
  "CREATE INDEX places_by_lat ON places (lat, lon)",
  "CREATE INDEX places_by_quadkey ON places (quadkey, lon, lat)",
  "CREATE INDEX places_by_kind ON places (kind, quadkey, lon, lat)",
  "CREATE INDEX places_by_zoom ON places (min_zoom, quadkey)",
  "CREATE INDEX objects_by_osm ON objects (osm)",
  "CREATE INDEX objects_by_place ON objects (place)",
  // With the name in it, a map's labels need none of the wide rows, which cost a read of the disk each.
  "CREATE INDEX texts_by_place ON texts (place, language, name)",
  "CREATE INDEX names_by_folded ON names (folded)",
  "INSERT INTO names_fts (names_fts) VALUES ('optimize')",
  "INSERT INTO trigrams_fts (trigrams_fts) VALUES ('optimize')",
  // Numbers sort before the letters, and the filters after them.
  `CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, names_fts, row);
   INSERT INTO words SELECT term FROM terms WHERE term >= 'a' AND term < char(0xe000)`,
  ...RTREE_TRIGGERS,
];
