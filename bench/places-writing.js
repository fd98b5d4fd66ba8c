// Writes the first places of a GeoPackage again, from memory, and prints the time of the writing alone: with
// the product's writer, or as bare inserts of the finished rows into the same tables with the same indexes.
// Usage: node places-writing.js writer|bare FROM TO COUNT
import Database from "better-sqlite3";
import { openGeoPackage, WRITING_PRAGMAS } from "../dist/places/formats/geopackage.js";
import { AFTER_ROWS, TABLES } from "../dist/places/formats/geopackage-schema.js";
import { searchRows } from "../dist/places/formats/search-filters.js";

const [mode, from, to, count] = process.argv.slice(2);
const source = new Database(from, { readonly: true });
const places = source.prepare("SELECT * FROM places WHERE fid <= ?").all(Number(count));
const byId = new Map(places.map((row) => [row.id, { row, objects: [], texts: [], names: [] }]));
for (const table of ["objects", "texts", "names"]) {
  for (const row of source.prepare(`SELECT * FROM ${table} ORDER BY fid`).iterate()) {
    if (!byId.has(row.place)) break;
    byId.get(row.place)[table].push(row);
  }
}
const records = [...byId.values()];

function withWriter() {
  const whole = records.map(({ row, objects, texts, names }) => {
    const bounds = [row.west, row.south, row.east, row.north];
    return { ...row, bounds, osm: objects.map(({ osm }) => osm), texts, names };
  });
  return () => {
    const writer = openGeoPackage(to, { languages: ["en"], sources: [], attribution: "" });
    for (const place of whole) writer.add(place);
    Array.from(writer.finish());
    writer.close();
  };
}

function withBareInserts() {
  const rowsOf = (table) => records.flatMap((record) => record[table].map(Object.values));
  const indexed = records.map(({ row, texts, names }) => searchRows({ ...row, texts, names }, names[0]?.fid));
  const tables = {
    places: places.map(Object.values),
    rtree_places_geom: places.map(({ fid, lon, lat }) => [fid, lon, lon, lat, lat]),
    objects: rowsOf("objects"),
    texts: rowsOf("texts"),
    names: rowsOf("names"),
    "names_fts (rowid, folded, filters)": indexed.flatMap((rows) => rows.names_fts),
    "trigrams_fts (rowid, terms)": indexed.flatMap((rows) => rows.trigrams_fts),
  };
  return () => {
    const database = new Database(to).unsafeMode();
    for (const pragma of WRITING_PRAGMAS) database.pragma(pragma);
    database.exec(`BEGIN; ${TABLES}`);
    for (const [table, rows] of Object.entries(tables)) {
      const insert = database.prepare(`INSERT INTO ${table} VALUES (${rows[0].map(() => "?")})`);
      for (const row of rows) insert.run(row);
    }
    database.exec(`${AFTER_ROWS.join(";")}; COMMIT`).close();
  };
}

const write = mode === "writer" ? withWriter() : withBareInserts();
const start = performance.now();
const cpuBefore = process.cpuUsage();
write();
const { user, system } = process.cpuUsage(cpuBefore);
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, cpu: (user + system) / 1e6 }));
