import { setImmediate as nextTurn } from "node:timers/promises";
import type Database from "better-sqlite3";
import type { Reporter } from "../../system/progress.js";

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

const ROWS_IN_TURN = 4096;

export interface ListedPlace {
  id: string;
  name: string | null;
  /** Null in shards. */
  kind: string | null;
  rank: number;
}

export interface Change extends ListedPlace {
  /** Those that differ. One of a text has its language after it, as in `summary:en`. */
  fields: string[];
}

/** A place that is gone, or that has lost a text or its photo. */
export interface Loss extends ListedPlace {
  removed: boolean;
  /** The languages whose text is gone. */
  texts: string[];
  photo: boolean;
}

export interface Share {
  /** How many the old side has. */
  old: number;
  /** How many of those the new side lacks, however many others it has gained. */
  gone: number;
}

/** The five counts are of places. The last three are among those that both sides have. */
export interface Comparison {
  added: number;
  removed: number;
  changed: number;
  lost_text: number;
  lost_photos: number;
  /** A text is a place's article in one language. A removed place takes its texts and its photo with it. */
  shares: Record<"places" | "texts" | "photos", Share>;
  /** These three have the highest-ranked first. */
  losses: Loss[];
  additions: ListedPlace[];
  changes: Change[];
}

type Flag = 0 | 1;
type Row = [
  fid: number,
  rank: number,
  stays: Flag,
  differs: Flag,
  hadPhoto: Flag,
  hasPhoto: Flag,
  texts: number,
  lostLanguages: string | null,
];

/** For each field that both sides have, SQL for whether it differs between two rows. */
function differences(
  sides: Record<SideName, Side>,
  of: "placeFields" | "textFields",
  old: string,
  now: string,
) {
  return Object.keys(sides.old[of])
    .filter((name) => name in sides.new[of])
    .map((name) => ({ name, sql: `${sides.old[of][name](old)} IS NOT ${sides.new[of][name](now)}` }));
}

const anyOf = (all: { sql: string }[]): string => all.map(({ sql }) => sql).join(" OR ");

/** A row for each old place. The texts, which are most of a file, never leave SQLite. */
function pairing(sides: Record<SideName, Side>): string {
  const ofPlace = anyOf(differences(sides, "placeFields", "was", "now"));
  const ofText = anyOf(differences(sides, "textFields", "old_text", "new_text"));
  return `
    SELECT was.fid, was.rank, now.fid NOT NULL,
      CASE WHEN ${ofPlace} OR max(${ofText}) THEN 1
        WHEN count(new_text.fid) = (SELECT count(*) FROM new.texts WHERE place = was.id) THEN 0
        ELSE EXISTS (
          SELECT 1 FROM new.texts AS new_text LEFT JOIN old.texts AS old_text USING (place, language)
          WHERE new_text.place = was.id AND (${ofText})
        ) END,
      ${sides.old.hasPhoto("was")}, ${sides.new.hasPhoto("now")},
      count(*) FILTER (WHERE old_text.summary <> ''),
      group_concat(old_text.language)
        FILTER (WHERE old_text.summary <> '' AND ifnull(new_text.summary, '') = '')
    FROM old.places AS was
    LEFT JOIN new.places AS now ON now.id = was.id
    LEFT JOIN old.texts AS old_text ON old_text.place = was.id
    LEFT JOIN new.texts AS new_text ON new_text.place = now.id AND new_text.language = old_text.language
    GROUP BY was.fid`;
}

/** Gives the names of the fields in which a place of both sides differs. */
function fieldFinder(database: Database.Database, sides: Record<SideName, Side>): (id: string) => string[] {
  const list = (all: { name: string; sql: string }[], suffix = ""): string =>
    `concat_ws(',', ${all.map(({ name, sql }) => `iif(${sql}, '${name}'${suffix}, NULL)`)})`;
  const ofText = differences(sides, "textFields", "old_text", "new_text");
  const statement = database.prepare(
    `SELECT ${list(differences(sides, "placeFields", "was", "now"))}
     FROM old.places AS was JOIN new.places AS now USING (id) WHERE id = :id
     UNION ALL
     SELECT ${list(ofText, " || ':' || code")}
     FROM (SELECT language AS code FROM old.texts WHERE place = :id
       UNION SELECT language FROM new.texts WHERE place = :id)
     LEFT JOIN old.texts AS old_text ON old_text.place = :id AND old_text.language = code
     LEFT JOIN new.texts AS new_text ON new_text.place = :id AND new_text.language = code`,
  );
  return (id) => statement.pluck().all({ id }).join().split(",").filter(Boolean);
}

function additionsIn(database: Database.Database, limit: number): ListedPlace[] {
  const sql = `SELECT id, name, kind, rank FROM new.places WHERE id NOT IN (SELECT id FROM old.places)
    ORDER BY rank DESC, fid LIMIT ?`;
  return database.prepare(sql).all(Number.isSafeInteger(limit) ? limit : -1) as ListedPlace[];
}

export async function compare(
  database: Database.Database,
  sides: Record<SideName, Side>,
  { limit, report, signal }: { limit: number; report: Reporter; signal?: AbortSignal },
): Promise<Comparison> {
  const placesIn = (side: SideName): number =>
    database.prepare(`SELECT count(*) FROM ${side}.places`).pluck().get() as number;
  const stage = report.stage("comparing", { total: placesIn("old"), unit: "places" });
  const shares = { places: { old: 0, gone: 0 }, texts: { old: 0, gone: 0 }, photos: { old: 0, gone: 0 } };
  const counts = { changed: 0, lost_text: 0, lost_photos: 0 };
  const worst = new Highest<Omit<Loss, keyof ListedPlace>>(limit);
  const changed = new Highest<object>(limit);
  for (const row of database.prepare(pairing(sides)).raw().iterate() as Iterable<Row>) {
    const [fid, rank, stays, differs, hadPhoto, hasPhoto, textCount, lostLanguages] = row;
    const texts = lostLanguages?.split(",").sort() ?? [];
    const photo = hadPhoto > hasPhoto;
    addTo(shares.places, 1, 1 - stays);
    addTo(shares.texts, textCount, texts.length);
    addTo(shares.photos, hadPhoto, Number(photo));
    if (stays) {
      counts.changed += differs;
      if (differs) changed.add({ fid, rank });
      counts.lost_text += Number(texts.length > 0);
      counts.lost_photos += Number(photo);
    }
    const hasLost = photo || texts.length > 0;
    if (hasLost || !stays) worst.add({ fid, rank, removed: !stays, texts, photo });
    if (shares.places.old % ROWS_IN_TURN > 0) continue;
    stage.set(shares.places.old);
    await nextTurn();
    signal?.throwIfAborted();
  }
  const { old, gone } = shares.places;
  const added = placesIn("new") - (old - gone);
  const naming = database.prepare("SELECT id, name, kind FROM old.places WHERE fid = ?");
  const named = <Rest>({ fid, ...rest }: Ranked & Rest) => ({ ...(naming.get(fid) as ListedPlace), ...rest });
  const fieldsOf = fieldFinder(database, sides);
  return {
    added,
    removed: gone,
    ...counts,
    shares,
    losses: worst.all().map(named),
    additions: added > 0 ? additionsIn(database, limit) : [],
    changes: changed
      .all()
      .map(named)
      .map((place) => ({ ...place, fields: fieldsOf(place.id) })),
  };
}

interface Ranked {
  fid: number;
  rank: number;
}

/** Keeps the highest-ranked of the places that it is given. */
class Highest<Rest> {
  private places: (Ranked & Rest)[] = [];

  constructor(private readonly limit: number) {}

  add(place: Ranked & Rest): void {
    if (this.places.push(place) > 2 * this.limit) this.places = this.all();
  }

  all(): (Ranked & Rest)[] {
    return this.places.sort((a, b) => b.rank - a.rank || a.fid - b.fid).slice(0, this.limit);
  }
}

function addTo(share: Share, old: number, gone: number): void {
  share.old += old;
  share.gone += gone;
}
