export type SideName = "old" | "new";

/** SQL for the value of each field, given the alias of its row. */
export type Fields = Record<string, (alias: string) => string>;

/**
 * One of the two things that are compared, as a database that is attached under its name. It has
 *
 *     places (fid, id, name, kind, rank, photo), with an index on id
 *     texts (fid, place, language, summary), with an index on place and language
 */
export interface Side {
  path: string;
  languages: string[];
  /** What counts as a change in a row of each table. A field that only one side has does not. */
  placeFields: Fields;
  textFields: Fields;
  /** SQL for whether a row of `places` has a photo. */
  hasPhoto(alias: string): string;
  /** Called when SQLite has met damage and not said where. It throws if that is in this side. */
  checkSound?(): void;
}
