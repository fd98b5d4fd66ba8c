import type Database from "better-sqlite3";
import { PlacesFile } from "../../places/queries/file.js";
import { InputError } from "../../system/errors.js";
import { nameForReading } from "../../system/sqlite.js";
import type { Side, SideName } from "./side.js";

/** Not the rank or the zoom, which move with page views and neighbours. */
const OF_PLACE = ["name", "kind", "lon", "lat", "elevation"];
/** Not the address or the credit, which name a revision, and so change with any edit of the article. */
const OF_TEXT = ["name", "description", "title", "summary", "html"];
/** A new upload keeps its credit, and shows in its size. The pictures themselves are never read. */
const OF_PHOTO = "credit || ' ' || length(data)";

function inFile<T>(path: string, look: (file: PlacesFile) => T): T {
  const file = new PlacesFile(path);
  try {
    return look(file);
  } finally {
    file.close();
  }
}

export function attachGeoPackage(database: Database.Database, name: SideName, path: string): Side {
  const { languages } = inFile(path, (file) => {
    // The file names what it lacks, which the comparison could not.
    file.all(`SELECT fid, id, rank, photo, ${OF_PLACE} FROM places LIMIT 0`);
    file.all(`SELECT fid, place, language, ${OF_TEXT} FROM texts LIMIT 0`);
    file.all(`SELECT id, ${OF_PHOTO} FROM photos LIMIT 0`);
    return file.about;
  });
  database.prepare(`ATTACH ? AS ${name}`).run(nameForReading(path));
  const columns = (alias: string, names: string[]): string => names.map((each) => `${alias}.${each}`).join();
  return {
    path,
    languages,
    placeContent: (alias) =>
      `${columns(alias, OF_PLACE)}, (SELECT ${OF_PHOTO} FROM ${name}.photos WHERE id = ${alias}.photo)`,
    hasPhoto: (alias) =>
      `EXISTS (SELECT 1 FROM ${name}.photos WHERE id = ${alias}.photo AND length(data) > 0)`,
    textContent: (alias) => columns(alias, OF_TEXT),
    checkSound() {
      const [row] = inFile(path, (file) => file.all<{ quick_check: string }>("PRAGMA quick_check(1)"));
      if (row.quick_check === "ok") return;
      throw new InputError(`${path} is damaged. Copy it again, or make it again with wiki export.`);
    },
  };
}
