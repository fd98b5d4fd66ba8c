import { setImmediate as nextTurn } from "node:timers/promises";
import type Database from "better-sqlite3";
import type { Reporter } from "../../system/progress.js";
import type { Side, SideName } from "./side.js";

const ROWS_IN_TURN = 4096;

/** A place that is gone, or that has lost a text or its photo. */
export interface Loss {
  id: string;
  name: string | null;
  /** Null in shards. */
  kind: string | null;
  rank: number;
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
  /** The highest-ranked first. */
  losses: Loss[];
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

/** A row for each old place. The texts, which are most of a file, never leave SQLite. */
function pairing(sides: Record<SideName, Side>): string {
  return `
    SELECT was.fid, was.rank, now.fid NOT NULL,
      (${sides.old.placeContent("was")}) IS NOT (${sides.new.placeContent("now")})
        OR max((${sides.old.textContent("old_text")}) IS NOT (${sides.new.textContent("new_text")}))
        OR count(old_text.fid) <> (SELECT count(*) FROM new.texts WHERE place = was.id),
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
  let worst: RankedLoss[] = [];
  for (const row of database.prepare(pairing(sides)).raw().iterate() as Iterable<Row>) {
    const [fid, rank, stays, differs, hadPhoto, hasPhoto, textCount, lostLanguages] = row;
    const texts = lostLanguages?.split(",").sort() ?? [];
    const photo = hadPhoto > hasPhoto;
    addTo(shares.places, 1, 1 - stays);
    addTo(shares.texts, textCount, texts.length);
    addTo(shares.photos, hadPhoto, Number(photo));
    if (stays) {
      counts.changed += differs;
      counts.lost_text += Number(texts.length > 0);
      counts.lost_photos += Number(photo);
    }
    const hasLost = photo || texts.length > 0;
    if (hasLost || !stays) worst.push({ fid, rank, removed: !stays, texts, photo });
    if (worst.length > 2 * limit) worst = highest(worst, limit);
    if (shares.places.old % ROWS_IN_TURN > 0) continue;
    stage.set(shares.places.old);
    await nextTurn();
    signal?.throwIfAborted();
  }
  const { old, gone } = shares.places;
  const named = database.prepare("SELECT id, name, kind FROM old.places WHERE fid = ?");
  const losses = highest(worst, limit).map(({ fid, ...loss }) => ({ ...(named.get(fid) as Loss), ...loss }));
  return { added: placesIn("new") - (old - gone), removed: gone, ...counts, shares, losses };
}

type RankedLoss = Omit<Loss, "id" | "name" | "kind"> & { fid: number };

function highest(losses: RankedLoss[], limit: number): RankedLoss[] {
  return losses.sort((a, b) => b.rank - a.rank || a.fid - b.fid).slice(0, limit);
}

function addTo(share: Share, old: number, gone: number): void {
  share.old += old;
  share.gone += gone;
}
