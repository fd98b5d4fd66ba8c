import type { Box } from "../../model/grid.js";
import type { AreaPart, Point } from "../../model/subject.js";
import { type Database, openDatabase, type Statement } from "../../system/sqlite.js";

/** A database for one call. What grows with the extract is kept there, so that memory stays flat. */
export function openScratch(path: string): Database {
  const database = openDatabase(path, "scratch");
  // One transaction that never ends: pages go to the file only when the cache is full.
  database.exec("PRAGMA cache_size = -65536; BEGIN");
  return database;
}

/** Where something lies. */
export interface Position {
  bounds: Box;
  point?: Point;
  parts?: AreaPart[];
}

type Row = [...bounds: Box, x: number | null, y: number | null, parts: string | null];

/** A number for an object, under which each type's rows lie together and in the order of the file. */
export function keyOf(osm: string): bigint {
  return (BigInt("nwr".indexOf(osm[0])) << 60n) + BigInt(osm.slice(1));
}

/** A table of the positions of objects. */
export class Positions {
  private readonly insert: Statement;
  private readonly select: Statement;

  constructor(database: Database, table: string) {
    database.exec(`CREATE TABLE ${table} (key INTEGER PRIMARY KEY, west, south, east, north, x, y, parts)`);
    this.insert = database.prepare(
      `INSERT INTO ${table} VALUES (?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET x = coalesce(x, excluded.x), y = coalesce(y, excluded.y)`,
    );
    this.select = database
      .prepare(`SELECT west, south, east, north, x, y, parts FROM ${table} WHERE key = ?`)
      .raw();
  }

  /** What an object has already, it keeps. */
  add(osm: string, { bounds, point, parts }: Position): void {
    const [west, south, east, north] = bounds;
    this.insert.run(
      keyOf(osm),
      west,
      south,
      east,
      north,
      point?.[0],
      point?.[1],
      parts && JSON.stringify(parts),
    );
  }

  get(osm: string): Position | undefined {
    const row = this.select.get(keyOf(osm)) as Row | undefined;
    if (!row) return undefined;
    const [west, south, east, north, x, y, parts] = row;
    const point: Point | undefined = x === null || y === null ? undefined : [x, y];
    return {
      bounds: [west, south, east, north],
      point,
      parts: parts === null ? undefined : JSON.parse(parts),
    };
  }
}
