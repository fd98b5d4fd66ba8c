// What the full-text indexes hold of a name besides its words. The filters say of what kind its place is, where,
// and in which town. With them the index itself finds the best castles, or the best places nearby, among a
// million names that begin with "s". They begin with private-use characters, which no folded text has.
import { foldedForms } from "../../model/search-folding.js";
import { KINDS, type Kind } from "../kind-list.js";
import type { Place } from "../place.js";
import { type Tile, tileAt, zOrder } from "../quadtree.js";

const FIRST_AREA_CHARACTER = 0xe000;
const FIRST_KIND_CHARACTER = 0xf000;
const TOWN_CHARACTER = "\uf8ff";

/**
 * The area word has a character for each of these zooms, so the index of prefixes serves the larger areas.
 * Their tiles are about 1,250, 160 and 20 km wide.
 */
export const AREA_ZOOMS = [5, 8, 11];

/** A new kind goes to the end of `KINDS`, since files keep these words. */
export function kindWord(kind: Kind): string {
  return String.fromCharCode(FIRST_KIND_CHARACTER + KINDS.indexOf(kind));
}

/** The beginning that the area words in a tile share. The tile's zoom is one of `AREA_ZOOMS`. */
export function areaWord(tile: Tile): string {
  const order = zOrder(tile);
  const codes = AREA_ZOOMS.filter((zoom) => zoom <= tile.z).map((zoom, level) => {
    const choices = 4 ** (zoom - (AREA_ZOOMS[level - 1] ?? 0));
    return FIRST_AREA_CHARACTER + (Math.floor(order / 4 ** (tile.z - zoom)) % choices);
  });
  return String.fromCharCode(...codes);
}

export function townWord(folded: string): string {
  return TOWN_CHARACTER + folded.replaceAll(" ", "");
}

function townWords({ texts }: Place): Set<string> {
  const names = new Set(texts.map(({ locality }) => locality ?? ""));
  return new Set([...names].filter(Boolean).flatMap(foldedForms).map(townWord));
}

/** A word's runs of three letters, from the letter at `from` on. A number has none. */
export function trigramsOf(word: string, from: number): string[] {
  const letters = /^\d+$/.test(word) ? [] : [...word];
  const trigrams: string[] = [];
  for (let at = from; at + 2 < letters.length; at++)
    trigrams.push(letters[at] + letters[at + 1] + letters[at + 2]);
  return trigrams;
}

export interface SearchRows {
  names_fts: [rowid: bigint, folded: string, filters: string][];
  trigrams_fts: [rowid: bigint, terms: string][];
}

/**
 * The rows for a place whose first name has this `fid`. A folded form comes once, however many languages share
 * it, and has trigrams only if it brings a new word. `names_fts` finds the beginnings of words, so they have none.
 */
export function searchRows(place: Place, firstFid: number): SearchRows {
  const area = areaWord(tileAt([place.lon, place.lat], Math.max(...AREA_ZOOMS)));
  const filters = [kindWord(place.kind), area, ...townWords(place)].join(" ");
  const rows: SearchRows = { names_fts: [], trigrams_fts: [] };
  const [forms, words] = [new Set<string>(), new Set<string>()];
  for (const [at, { folded }] of place.names.entries()) {
    if (forms.has(folded)) continue;
    forms.add(folded);
    const rowid = BigInt(firstFid + at);
    rows.names_fts.push([rowid, folded, filters]);
    const long = folded.split(" ").filter((word) => word.length > 3 && /\D/.test(word));
    if (long.every((word) => words.has(word))) continue;
    // This index has none of prefixes, so the larger areas are words of their own.
    let terms = `${filters} ${area[0]} ${area[0]}${area[1]}`;
    for (const word of long) {
      words.add(word);
      terms += ` ${trigramsOf(word, 1).join(" ")}`;
    }
    rows.trigrams_fts.push([rowid, terms]);
  }
  return rows;
}
