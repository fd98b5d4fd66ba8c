import { metresBetween, metresToBox } from "../../model/distances.js";
import type { Box } from "../../model/grid.js";
import { foldedForms } from "../../model/search-folding.js";
import type { Point } from "../../model/subject.js";
import { AREA_ZOOMS, areaWord, kindWord, townWord } from "../formats/search-filters.js";
import type { Kind } from "../kind-list.js";
import { projected } from "../quadtree.js";
import { middleOf } from "../sphere.js";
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
import { respaced, reworded, sameWords, withOneSlip } from "./spellings.js";

/** Each tenfold of distance beyond this costs a place so much of its rank. */
const NEARBY_METRES = 2000;
const COST_OF_DISTANCE = 0.15;
/** So many are all read sooner than the full-text index finds the best of them. */
const FEW_NAMES = 100;
const LOOSE_ROUNDS = 2;
/** How many of a place's names mostly begin alike. */
const NAMES_PER_PLACE = 3;
/** Common trigrams may all be in a million names that lack the text. */
const MOST_CHECKED = 500;
/** A longer text is looked for only as it is written. */
const MOST_WORDS = 12;
/** Once a text has found something, its words are taken to begin as typed. Other beginnings are the dearest to try. */
const SURE_LETTERS = 2;
const MOST_TOWN_WORDS = 5;
/** Of the towns of one name, those that are looked in. */
const MOST_TOWNS = 3;
const TOWN_KINDS: Kind[] = ["settlement", "region", "island", "country"];
/** How far a town reaches that is mapped as a point. */
const TOWN_METRES = 5000;

/** The part of the file to which the town after a name confines the search. */
interface Town {
  /** For the full-text indexes. */
  filter(pattern: Pattern): string[];
  /** Given where the filter passes too much. */
  has?(place: Candidate): boolean;
}

export interface SearchQuery {
  text: string;
  point?: Point;
  kinds?: Kind[];
  limit: number;
  town?: Town;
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
function bestMatches(
  file: PlacesFile,
  pattern: Pattern,
  filters: string[],
  count: number,
  isWanted = (_: Candidate): boolean => true,
) {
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
    const rows = hits.filter((hit) => hit.fid !== null).filter(isWanted);
    const isAll =
      hits.length < names ||
      (index === "trigrams_fts" && names > Math.max(MOST_CHECKED, 4 * NAMES_PER_PLACE * count));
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
  filters.push(...(town?.filter(pattern) ?? []));
  let found = bestMatches(file, pattern, filters, limit, town?.has);
  let candidates = found.rows;
  for (const z of AREA_ZOOMS) {
    if (!point || found.isAll) break;
    // The areas share the list, and looking in one is dear.
    found = bestMatches(
      file,
      pattern,
      [...filters, areaQuery(pattern, point, z)],
      Math.ceil(limit / AREA_ZOOMS.length),
      town?.has,
    );
    candidates = candidates.concat(found.rows);
  }
  return candidates;
}

function candidatesOf(file: PlacesFile, pattern: Pattern, query: SearchQuery): Candidate[] {
  const { range } = pattern;
  const beyondFew = `SELECT 1 FROM names WHERE folded BETWEEN ? AND ? LIMIT 1 OFFSET ${FEW_NAMES}`;
  if (!range || (query.town && !query.town.has)) return matching(file, pattern, query);
  if (range[0] === range[1] && !(query.point ?? query.kinds ?? query.town)) {
    // Equal names lie in order of rank, and those of one place together.
    const sql = `SELECT ${CANDIDATE} FROM places
      WHERE id IN (SELECT DISTINCT place FROM names WHERE folded = ? ORDER BY fid LIMIT ?)`;
    return file.all(sql, range[0], query.limit);
  }
  if (file.all(beyondFew, range).length > 0) return matching(file, pattern, query);
  const all = file.all<Candidate>(
    `SELECT ${CANDIDATE} FROM names CROSS JOIN places ON places.id = names.place
     WHERE folded BETWEEN ? AND ? AND ${ofKinds(query.kinds)}`,
    [...range, ...(query.kinds ?? [])],
  );
  return all.filter((place) => query.town?.has?.(place) ?? true);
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

/** The ways to read a text as a name followed by a town, the longest town first. */
function splitsOf(folded: string): { text: string; town: string }[] {
  const words = folded.split(" ");
  const splits = words.map((_, at) => ({
    text: words.slice(0, at).join(" "),
    town: words.slice(at).join(" "),
  }));
  return splits.slice(1).slice(-MOST_TOWN_WORDS);
}

/** The places whose locality has this name. */
function localityNamed(file: PlacesFile, name: string): Town | undefined {
  const [first, ...rest] = name.split(" ");
  const words = anyOf(sameWords(first).map((word) => `"${townWord(word + rest.join(""))}"`));
  const hasPlaces = file.all("SELECT 1 FROM names_fts WHERE names_fts MATCH ? LIMIT 1", words).length > 0;
  return hasPlaces ? { filter: () => [words] } : undefined;
}

/** What lies in the best places of this name, which may be villages, islands or countries too. */
function areaNamed(file: PlacesFile, name: string, point?: Point): Town | undefined {
  const named = reworded(file.seek("names", "folded"), name).flatMap((text) =>
    candidatesOf(file, exactly(text), { text, point, kinds: TOWN_KINDS, limit: MOST_TOWNS }),
  );
  const fids = new Set(bestFirst(named, point).map(({ fid }) => fid));
  const areas = [...fids].slice(0, MOST_TOWNS).map((fid) => {
    const [row] = file.all<object>("SELECT west, south, east, north FROM places WHERE fid = ?", fid);
    const box = Object.values(row) as Box;
    const reach = box[1] === box[3] ? TOWN_METRES : 0;
    const middle = middleOf(box);
    const radius = reach + metresBetween([box[0], box[1]], [box[2], box[3]]) / 2;
    // Four tiles reach at least half a tile from a point.
    const halfWorld = metresBetween([0, middle[1]], [1, middle[1]]) * 180;
    return { box, reach, middle, z: AREA_ZOOMS.findLast((z) => halfWorld / 2 ** z > radius) ?? 0 };
  });
  if (areas.length === 0) return undefined;
  return {
    filter: (pattern) =>
      areas.every(({ z }) => z > 0)
        ? [anyOf(areas.map(({ middle, z }) => areaQuery(pattern, middle, z)))]
        : [],
    has: ({ lon, lat }) => areas.some(({ box, reach }) => metresToBox([lon, lat], box) <= reach),
  };
}

/** Ever weaker matches, in groups. `isEmpty` says that none so far had a place, which warrants the dear ones. */
function* groupsOf(file: PlacesFile, query: SearchQuery, isEmpty: () => boolean): Generator<Candidate[]> {
  const [names, words] = [file.seek("names", "folded"), file.seek("words", "word")];
  const matches = (patterns: Pattern[]): Candidate[] =>
    bestFirst(
      patterns.flatMap((pattern) => candidatesOf(file, pattern, query)),
      query.point,
    );
  const forms = foldedForms(query.text);
  const short = forms.filter((form) => form.split(" ").length <= MOST_WORDS);
  const spellings = [...new Set([...forms, ...short.flatMap((form) => reworded(names, form))])];
  const spacings = short.flatMap((form) => respaced(names, form));
  // To learn that a filter leaves nothing, FTS5 walks its lists to their ends. Once is enough.
  const mayMatch =
    !(query.kinds ?? query.town) ||
    forms
      .flatMap(withWords)
      .some((pattern) => matching(file, pattern, { ...query, point: undefined, limit: 1 }).length > 0);
  const named = matches([...(mayMatch ? spellings : []), ...spacings].map(exactly));
  yield named;
  if (mayMatch) {
    yield matches(spellings.map(beginningWith));
    yield matches(forms.flatMap(withWords));
  }
  yield matches(spacings.map(beginningWith));
  yield matches(short.flatMap((form) => withWordsRespaced(words, form)));

  // Several words that are a whole name have no town after them, and no slip.
  if (query.town ? !isEmpty() : named.length > 0 && forms[0].includes(" ")) return;
  const splits = query.town ? [] : short.flatMap(splitsOf);
  const inTown = (text: string, town?: Town): Candidate[] =>
    town ? bestPlaces(file, { ...query, text, town }) : [];
  for (const { text, town } of splits) yield inTown(text, localityNamed(file, town));
  for (const { text, town } of splits) if (isEmpty()) yield inTown(text, areaNamed(file, town, query.point));

  // Several words take long to intersect, and seldom are meant otherwise once they have found something.
  const doubtful = (): string[] => short.filter((form) => (isEmpty() && !query.town) || !form.includes(" "));
  yield matches(doubtful().flatMap(insideWords));
  const slipped = doubtful();
  const firstSlip = isEmpty() ? 0 : SURE_LETTERS;
  yield matches(short.flatMap((form) => withOneSlip(names, form, firstSlip)).map(exactly));
  yield matches(slipped.flatMap((form) => withSlippedWord(words, form, firstSlip)));
}

function bestPlaces(file: PlacesFile, query: SearchQuery): Candidate[] {
  const best = new Map<number, Candidate>();
  for (const group of groupsOf(file, query, () => best.size === 0)) {
    for (const place of group) if (!best.has(place.fid)) best.set(place.fid, place);
    if (best.size >= query.limit) break;
  }
  return [...best.values()].slice(0, query.limit);
}

/** docs/commands/places.md lists the groups of matches in their order. */
export function search(file: PlacesFile, query: SearchQuery): Hit[] {
  const { point } = query;
  return file
    .inOneRead(() => bestPlaces(file, query))
    .map(({ fid, lon, lat }) => ({
      fid,
      distance: point && metresBetween(point, [lon, lat]),
    }));
}
