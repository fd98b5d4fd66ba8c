import { statSync } from "node:fs";
import { placesFileViews } from "../../migrations/places-file.js";
import {
  codeOf,
  explained,
  InputError,
  isSqliteDamage,
  messageOf,
  refuseNewerFormat,
} from "../../system/errors.js";
import { type Database, openDatabase, type Statement } from "../../system/sqlite.js";
import { PLACE_COLUMNS, TEXT_COLUMNS } from "../fields.js";
import { FORMAT_VERSION } from "../formats/format.js";
import { FORMAT_NAME } from "../formats/geopackage-schema.js";
import type { About } from "../place.js";
import type { Seek } from "./spellings.js";

const HOW_TO_MAKE = "wiki export --work WORK --out places.gpkg";

/** A GeoPackage that `wiki export` wrote, open for reading. */
export class PlacesFile {
  readonly about: About;
  private readonly database: Database;
  private readonly statements = new Map<string, Statement>();

  constructor(readonly path: string) {
    try {
      if (!statSync(path).isFile()) throw this.notPlaces();
      this.database = openDatabase(path, "read");
    } catch (error) {
      throw explained(error, path);
    }
    try {
      this.about = this.readAbout();
    } catch (error) {
      this.database.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    try {
      let statement = this.statements.get(sql);
      if (!statement) {
        statement = this.database.prepare(sql);
        this.statements.set(sql, statement);
      }
      return statement.all(...parameters) as Row[];
    } catch (error) {
      if (codeOf(error) === "SQLITE_NOTADB") throw this.notPlaces();
      const lack = /^no such (table|column): (?:main\.)?(.*)/.exec(messageOf(error));
      if (lack) {
        throw new InputError(
          `${this.path} lacks the ${lack[1]} ${lack[2]}. A copy by ogr2ogr or a GIS leaves out the indexes ` +
            "and may change the tables. Use the file that wiki export wrote, or a plain copy of it.",
        );
      }
      if (!isSqliteDamage(error)) throw explained(error, this.path);
      const remedy = "Copy it again, or make it again with wiki export";
      throw new InputError(`${this.path} is damaged or cut short (${messageOf(error)}). ${remedy}.`);
    }
  }

  seek(table: string, column: string): Seek {
    const sql = `SELECT ${column} AS text FROM ${table} WHERE ${column} >= ? ORDER BY 1 LIMIT 1`;
    return (from) => this.all<{ text: string }>(sql, from)[0]?.text;
  }

  /** In the full-text index itself, which unlike the table `words` has the numbers too. */
  seekWord(): Seek {
    this.database.exec(
      "CREATE VIRTUAL TABLE IF NOT EXISTS temp.terms USING fts5vocab(main, names_fts, instance)",
    );
    return this.seek("terms", "term");
  }

  /** For many small queries, each of which would otherwise lock the file and look whether it has changed. */
  inOneRead<Result>(read: () => Result): Result {
    return this.database.transaction(read)();
  }

  close(): void {
    this.database.close();
  }

  private readAbout(): About {
    const columns = this.all("SELECT 1 FROM pragma_table_info('about') WHERE name IN ('key', 'value')");
    if (columns.length < 2) throw this.notPlaces();
    const rows = this.all<{ key: string; value: string }>("SELECT key, value FROM about");
    const about = Object.fromEntries(rows.map(({ key, value }) => [key, value]));
    if (about.format !== FORMAT_NAME) throw this.notPlaces();
    refuseNewerFormat(this.path, Number(about.version) || 0, FORMAT_VERSION);
    if (about.languages === undefined || about.sources === undefined) throw this.notPlaces();
    this.database.exec(
      placesFileViews(Number(about.version), { places: PLACE_COLUMNS, texts: TEXT_COLUMNS }),
    );
    return {
      languages: about.languages.split(",").filter(Boolean),
      sources: JSON.parse(about.sources),
      attribution: about.attribution,
    };
  }

  private notPlaces(): InputError {
    return new InputError(`${this.path} is not a GeoPackage of places. Make one with: ${HOW_TO_MAKE}`);
  }
}

/** The condition on `places` for a choice of kinds, which are its parameters. */
export function ofKinds(kinds: string[] | undefined): string {
  return kinds ? `kind IN (${kinds.map(() => "?").join(", ")})` : "TRUE";
}
