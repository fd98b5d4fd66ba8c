import type Database from "better-sqlite3";
import { type Field, PLACE_FIELDS, TEXT_FIELDS } from "../../places/fields.js";
import { PlacesFile } from "../../places/queries/file.js";
import { InputError } from "../../system/errors.js";
import { closing } from "../../system/files.js";
import { nameForReading } from "../../system/sqlite.js";
import type { Fields, Side, SideName } from "./compare.js";

/** A new upload keeps its credit, and shows in its size. The pictures themselves are never read. */
const OF_PHOTO = "credit || ' ' || length(data)";

/** Those that the file holds, so that a field which came with a later format is no change. */
function comparedIn(file: PlacesFile, table: string, fields: Record<string, Field>): Fields {
  const names = Object.keys(fields).filter((name) => !fields[name].volatile);
  // The file names what it lacks, which the comparison could not.
  file.all(`SELECT fid, ${table === "places" ? "rank, photo" : "place"}, ${names} FROM ${table} LIMIT 0`);
  const stored = file.all<{ name: string }>("SELECT name FROM pragma_table_info(?, 'main')", table);
  // The id and the language pair the rows.
  const compared = names.slice(1).filter((name) => stored.some((column) => column.name === name));
  return Object.fromEntries(compared.map((name) => [name, (alias) => `${alias}.${name}`]));
}

export function attachGeoPackage(database: Database.Database, name: SideName, path: string): Side {
  const { languages, placeFields, textFields } = closing(new PlacesFile(path), (file) => {
    file.all(`SELECT id, ${OF_PHOTO} FROM photos LIMIT 0`);
    return {
      languages: file.about.languages,
      placeFields: comparedIn(file, "places", PLACE_FIELDS),
      textFields: comparedIn(file, "texts", TEXT_FIELDS),
    };
  });
  database.prepare(`ATTACH ? AS ${name}`).run(nameForReading(path));
  return {
    path,
    languages,
    placeFields: {
      ...placeFields,
      photo: (alias) => `(SELECT ${OF_PHOTO} FROM ${name}.photos WHERE id = ${alias}.photo)`,
    },
    textFields,
    hasPhoto: (alias) =>
      `EXISTS (SELECT 1 FROM ${name}.photos WHERE id = ${alias}.photo AND length(data) > 0)`,
    checkSound() {
      const [row] = closing(new PlacesFile(path), (file) =>
        file.all<{ quick_check: string }>("PRAGMA quick_check(1)"),
      );
      if (row.quick_check === "ok") return;
      throw new InputError(`${path} is damaged. Copy it again, or make it again with wiki export.`);
    },
  };
}
