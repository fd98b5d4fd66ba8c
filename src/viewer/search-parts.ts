// The search's files are a tree of beginnings. One without a space finds the words of names, and one with a space
// the starts of whole names, so that a name of common words is found too.
import type { PlacesFile } from "../places/queries/file.js";
import { LAST_CHARACTER, type Seek } from "../places/queries/spellings.js";
import type { SearchPart } from "./answers.js";
import type { Atlas } from "./atlas.js";

/** A beginning that more names have is split by its next character. */
const MOST_NAMES = 250;
/** A split beginning lists so many. They are few, because the page loads each on its way down. */
const BEST_NAMES = 30;
/** A capital has hundreds of names that begin alike, which would leave no room for another place. */
const BEST_NAMES_A_PLACE = 3;
/** And so many that are the beginning itself, since no longer one finds those. */
const MOST_NAMESAKES = 120;
/** In characters. Escaped, a longer one might not fit in a file name. */
const LONGEST_BEGINNING = 30;
/** The index has a place's kind and area as words that begin with a private-use character. */
const FILTER_CHARACTER = /[\ue000-\uf8ff]/;

interface Hit {
  /** Null if the place was deleted in a GIS. Its names stay in the file, and count towards each limit. */
  fid: number | null;
  folded: string;
}

/** Names are numbered in order of rank. */
function namesIn(file: PlacesFile, numbers: string, ...parameters: unknown[]): Hit[] {
  const sql = `SELECT places.fid, folded FROM (${numbers}) AS hit
    CROSS JOIN names ON names.fid = hit.fid LEFT JOIN main.places ON places.id = names.place`;
  return file.all(sql, parameters);
}

function namesBetween(file: PlacesFile, first: string, last: string, limit: number): Hit[] {
  const sql = `SELECT min(fid) AS fid FROM names INDEXED BY names_by_folded
    WHERE folded BETWEEN ? AND ? GROUP BY folded, place ORDER BY 1 LIMIT ?`;
  return namesIn(file, sql, first, last, limit);
}

function namesBeginning(file: PlacesFile, beginning: string, limit: number): Hit[] {
  if (beginning.includes(" ")) return namesBetween(file, beginning, beginning + LAST_CHARACTER, limit);
  if (beginning === "") return namesIn(file, "SELECT fid FROM names ORDER BY 1 LIMIT ?", limit);
  const sql = "SELECT rowid AS fid FROM names_fts WHERE names_fts MATCH ? ORDER BY rowid LIMIT ?";
  return namesIn(file, sql, `"${beginning.replaceAll('"', "")}" *`, limit);
}

function* charactersAfter(seek: Seek, beginning: string): Generator<string> {
  for (let entry = seek(`${beginning} `); entry?.startsWith(beginning); ) {
    const [character] = entry.slice(beginning.length);
    yield character;
    entry = seek(beginning + character + LAST_CHARACTER);
  }
}

function nextOf(file: PlacesFile, beginning: string): string {
  if ([...beginning].length >= LONGEST_BEGINNING) return "";
  const next = new Set(charactersAfter(file.seek("names", "folded"), beginning));
  if (!beginning.includes(" "))
    for (const character of charactersAfter(file.seekWord(), beginning)) next.add(character);
  return [...next].filter((character) => !FILTER_CHARACTER.test(character)).join("");
}

function bestOf(hits: Hit[]): Hit[] {
  const taken = new Map<Hit["fid"], number>();
  const isTaken = ({ fid }: Hit): boolean => {
    const before = taken.get(fid) ?? 0;
    taken.set(fid, before + 1);
    return fid !== null && before < BEST_NAMES_A_PLACE;
  };
  return hits.filter(isTaken).slice(0, BEST_NAMES);
}

/** Looks a beginning up once, and gives its file in any language. */
export function searchPart(atlas: Atlas, beginning: string): (language: string) => SearchPart {
  const { file } = atlas;
  let hits = namesBeginning(file, beginning, MOST_NAMES + 1);
  const next = hits.length > MOST_NAMES ? nextOf(file, beginning) : undefined;
  if (next !== undefined)
    hits = [...(next ? bestOf(hits) : hits), ...namesBetween(file, beginning, beginning, MOST_NAMESAKES)];
  const names = new Map<number, Set<string>>();
  for (const { fid, folded } of hits)
    if (fid !== null) names.set(fid, (names.get(fid) ?? new Set<string>()).add(folded));
  const fids = [...names.keys()].sort((a, b) => a - b);
  return (language) => {
    const places = atlas.entries(fids, language);
    for (const [at, entry] of places.entries()) entry.push(...(names.get(fids[at]) ?? []));
    return { places, next };
  };
}

const splitParts = new WeakMap<Atlas, Map<string, (language: string) => SearchPart>>();

/** For a server. The split beginnings are few, slow to look up, and on the way of every search, so they are kept. */
export function keptSearchPart(atlas: Atlas, beginning: string, language: string): SearchPart {
  const kept = splitParts.get(atlas) ?? new Map<string, (language: string) => SearchPart>();
  const partIn = kept.get(beginning) ?? searchPart(atlas, beginning);
  const part = partIn(language);
  if (part.next) splitParts.set(atlas, kept.set(beginning, partIn));
  return part;
}
