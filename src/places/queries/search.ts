import type { Box } from "../../model/grid.js";
import { foldedForms } from "../../model/search-folding.js";
import type { Point } from "../../model/subject.js";
import { AREA_ZOOMS, areaWord, kindWord, townWord } from "../formats/search-filters.js";
import type { Kind } from "../kind-rules.js";
import { projected } from "../quadtree.js";
import { metresBetween, metresToBox } from "../sphere.js";
import { ofKinds, type PlacesFile } from "./file.js";
import type { Hit } from "./near.js";
import {
  anyOf,
  beginningWith,
  exactly,
  insideWords,
  type Pattern,
  withSlippedWord,
  withWords,
  withWordsRespaced,
} from "./patterns.js";
import { respaced, reworded, type Seek, sameWords, withOneSlip } from "./spellings.js";

/** Each tenfold of distance beyond this costs a place so much of its rank. */
const NEARBY_METRES = 2000;
const COST_OF_DISTANCE = 0.15;
/** So many are all read sooner than the full-text index finds the best of them. */
const FEW_NAMES = 100;
const LOOSE_ROUNDS = 2;
/** How many of a place's names mostly begin alike. */
const NAMES_PER_PLACE = 3;
/** A longer text is looked for only as it is written. */
const MOST_WORDS = 12;
const MOST_TOWN_WORDS = 5;
/** Of the towns of one name, those that are looked in. */
const MOST_TOWNS = 3;
const TOWN_KINDS: Kind[] = ["settlement", "region", "island", "country"];
/** How far a town reaches that is mapped as a point. */
const TOWN_METRES = 5000;

export interface SearchQuery {
  text: string;
  point?: Point;
  kinds?: Kind[];
  limit: number;
  /** Only places whose locality has this folded name. */
  town?: string;
}

interface Candidate {
  fid: number;
  rank: number;
  lon: number;
  lat: number;
}

const CANDIDATE = "places.fid, rank, lon, lat";

/** The four tiles around the corner that is nearest to a point. */
function areaQuery({ index }: Pattern, point: Point, z: number): string {
  const count = 2 ** z;
  const [column, row] = projected(point).map((share) => Math.round(share * count));
  const rows = [row - 1, row].filter((y) => y >= 0 && y < count);
  const tiles = [column - 1, column].flatMap((x) => rows.map((y) => ({ z, x: (x + count) % count, y })));
  return anyOf(tiles.map((tile) => `"${areaWord(tile)}"${index === "names_fts" ? " *" : ""}`));
}

/**
 * The names of the best `count` places that match, since names are numbered in order of rank. For a long
 * prefix FTS5 first gathers all its names, which is slow if they are many. But then they are also many among
 * the first of the loose pattern.
 */
function bestMatches(file: PlacesFile, pattern: Pattern, filters: string[], count: number) {
  const { index, match, loose = match, globs } = pattern;
  const isTrue = globs.map(() => "' ' || names.folded GLOB ?").join(" AND ") || "TRUE";
  for (let round = 0, names = NAMES_PER_PLACE * count; ; round++, names *= 4) {
    const hits = file.all<Candidate | { fid: null }>(
      `SELECT ${CANDIDATE}
       FROM (SELECT rowid AS hit FROM ${index} WHERE ${index} MATCH ? ORDER BY rowid LIMIT ?)
       CROSS JOIN names ON names.fid = hit
       LEFT JOIN places ON places.id = iif(${isTrue}, names.place, NULL)`,
      [[round < LOOSE_ROUNDS ? loose : match, ...filters].join(" AND "), names, ...globs],
    );
    const rows = hits.filter((hit) => hit.fid !== null);
    const isAll = hits.length < names;
    if (isAll || new Set(rows.map(({ fid }) => fid)).size >= count) return { rows, isAll };
  }
}

/** The best matches anywhere and, unless those are all, the best in ever smaller areas around the point. */
function matching(
  file: PlacesFile,
  pattern: Pattern,
  { point, kinds, limit, town }: SearchQuery,
): Candidate[] {
  const filters = kinds ? [anyOf(kinds.map((kind) => `"${kindWord(kind)}"`))] : [];
  if (town) filters.push(`"${townWord(town)}"`);
  let found = bestMatches(file, pattern, filters, limit);
  let candidates = found.rows;
  for (const z of AREA_ZOOMS) {
    if (!point || found.isAll) break;
    // The areas share the list, and looking in one is dear.
    found = bestMatches(
      file,
      pattern,
      [...filters, areaQuery(pattern, point, z)],
      Math.ceil(limit / AREA_ZOOMS.length),
    );
    candidates = candidates.concat(found.rows);
  }
  return candidates;
}

function candidatesOf(file: PlacesFile, pattern: Pattern, query: SearchQuery): Candidate[] {
  const { range } = pattern;
  const beyondFew = `SELECT 1 FROM names WHERE folded BETWEEN ? AND ? LIMIT 1 OFFSET ${FEW_NAMES}`;
  if (!range || query.town || file.all(beyondFew, range).length > 0) return matching(file, pattern, query);
  return file.all(
    `SELECT ${CANDIDATE} FROM names CROSS JOIN places ON places.id = names.place
     WHERE folded BETWEEN ? AND ? AND ${ofKinds(query.kinds)}`,
    [...range, ...(query.kinds ?? [])],
  );
}

function bestFirst(candidates: Candidate[], point?: Point): Candidate[] {
  const scored = candidates.map((candidate) => {
    const distance = point ? metresBetween(point, [candidate.lon, candidate.lat]) : 0;
    return {
      ...candidate,
      score: candidate.rank - COST_OF_DISTANCE * Math.log10(1 + distance / NEARBY_METRES),
    };
  });
  return scored.sort((a, b) => b.score - a.score || a.fid - b.fid);
}

function seekIn(file: PlacesFile, table: string, column: string): Seek {
  const sql = `SELECT ${column} AS text FROM ${table} WHERE ${column} >= ? ORDER BY 1 LIMIT 1`;
  return (from) => file.all<{ text: string }>(sql, from)[0]?.text;
}

/** The ways to read a text as a name followed by a town, the longest town first. */
function splitsOf(folded: string): { text: string; town: string }[] {
  const words = folded.split(" ");
  const splits = words.map((_, at) => ({
    text: words.slice(0, at).join(" "),
    town: words.slice(at).join(" "),
  }));
  return splits.slice(1).slice(-MOST_TOWN_WORDS);
}

/** By the name of the locality that Wikidata gives a place. */
function inLocality(file: PlacesFile, query: SearchQuery & { town: string }): Candidate[] {
  const hasPlaces = "SELECT 1 FROM names_fts WHERE names_fts MATCH ? LIMIT 1";
  const [first, ...rest] = query.town.split(" ");
  return sameWords(first)
    .map((word) => [word, ...rest].join(" "))
    .filter((town) => file.all(hasPlaces, `"${townWord(town)}"`).length > 0)
    .flatMap((town) => bestPlaces(file, { ...query, town }));
}

/** By where the places of that name lie, which may be a village, an island or a country too. */
function inArea(file: PlacesFile, { town, ...query }: SearchQuery & { town: string }): Candidate[] {
  const areas = reworded(seekIn(file, "names", "folded"), town).flatMap((text) =>
    candidatesOf(file, exactly(text), { ...query, kinds: TOWN_KINDS, limit: MOST_TOWNS }),
  );
  const fids = new Set(bestFirst(areas, query.point).map(({ fid }) => fid));
  return [...fids].slice(0, MOST_TOWNS).flatMap((fid) => {
    const sql = "SELECT lon, lat, west, south, east, north FROM places WHERE fid = ?";
    const [lon, lat, ...bounds] = Object.values(file.all<Record<string, number>>(sql, fid)[0]);
    const reach = bounds[1] === bounds[3] ? TOWN_METRES : 0;
    const around = { ...query, point: [lon, lat] as Point, limit: AREA_ZOOMS.length * query.limit };
    return bestPlaces(file, around, (place) => metresToBox([place.lon, place.lat], bounds as Box) <= reach);
  });
}

/** Ever weaker matches, in groups. `isEmpty` says that none so far had a place, which warrants the dear ones. */
function* groupsOf(
  file: PlacesFile,
  query: SearchQuery,
  isEmpty: () => boolean,
  hasTown: boolean,
): Generator<Candidate[]> {
  const [names, words] = [seekIn(file, "names", "folded"), seekIn(file, "words", "word")];
  const matches = (patterns: Pattern[]): Candidate[] =>
    bestFirst(
      patterns.flatMap((pattern) => candidatesOf(file, pattern, query)),
      query.point,
    );
  const forms = foldedForms(query.text);
  const short = forms.filter((form) => form.split(" ").length <= MOST_WORDS);
  const spellings = [...new Set([...forms, ...short.flatMap((form) => reworded(names, form))])];
  const spacings = short.flatMap((form) => respaced(names, form));
  yield matches([...spellings, ...spacings].map(exactly));
  yield matches(spellings.map(beginningWith));
  yield matches(forms.flatMap(withWords));
  yield matches(spacings.map(beginningWith));
  yield matches(short.flatMap((form) => withWordsRespaced(words, form)));

  const splits = hasTown ? [] : short.flatMap(splitsOf);
  for (const split of splits) yield inLocality(file, { ...query, ...split });
  for (const split of splits) if (isEmpty()) yield inArea(file, { ...query, ...split });

  // Several words take long to intersect, and seldom are meant otherwise once they have found something.
  const doubtful = (): string[] => short.filter((form) => isEmpty() || !form.includes(" "));
  yield matches(doubtful().flatMap(insideWords));
  const slipped = doubtful();
  yield matches(short.flatMap((form) => withOneSlip(names, form)).map(exactly));
  yield matches(slipped.flatMap((form) => withSlippedWord(words, form)));
}

function bestPlaces(
  file: PlacesFile,
  query: SearchQuery,
  isInArea?: (place: Candidate) => boolean,
): Candidate[] {
  const best = new Map<number, Candidate>();
  for (const group of groupsOf(file, query, () => best.size === 0, Boolean(query.town ?? isInArea))) {
    for (const place of group)
      if (!best.has(place.fid) && (isInArea?.(place) ?? true)) best.set(place.fid, place);
    if (best.size >= query.limit) break;
  }
  return [...best.values()].slice(0, query.limit);
}

/** docs/commands/places.md lists the groups of matches in their order. */
export function search(file: PlacesFile, query: SearchQuery): Hit[] {
  const { point } = query;
  return bestPlaces(file, query).map(({ fid, lon, lat }) => ({
    fid,
    distance: point && metresBetween(point, [lon, lat]),
  }));
}
