import { readRouteFile, withLines } from "../../inputs/area-file.js";
import { parseShapes } from "../../inputs/shapes.js";
import type { Path } from "../../model/extents.js";
import { DEFAULT_WITHIN, Route } from "../../model/route.js";
import type { Point } from "../../model/subject.js";
import { InputError } from "../../system/errors.js";
import {
  type ItemNames,
  itemNames,
  PLACE_COLUMNS,
  type PlaceRow,
  TEXT_COLUMNS,
  type TextRow,
} from "../fields.js";
import { checkedKinds } from "../kind.js";
import type { Kind } from "../kind-list.js";
import { along } from "./along.js";
import { PlacesFile } from "./file.js";
import { lookUp } from "./get.js";
import { preferredLanguages } from "./languages.js";
import { type Hit, nearest } from "./near.js";
import { search } from "./search.js";

const DEFAULT_LIMIT = 20;
const MAX_TEXT_LENGTH = 500;

/** A place in a list. What the file lacks is null. */
export interface FoundPlace {
  id: string;
  name: string | null;
  kind: string;
  rank: number;
  lon: number;
  lat: number;
  description: string | null;
  summary: string | null;
  /** That of the summary: the first of those asked for, then of the file's, that has an article. */
  language: string | null;
  url: string | null;
  /** To show with the summary. */
  credit: string | null;
  /** Metres, when the query has a position. */
  distance?: number;
}

export interface PlaceOnRoute extends FoundPlace {
  /** Metres from the route. */
  distance: number;
  /** Metres from the route's start to where it comes nearest. */
  along: number;
}

export interface FullPlace extends FoundPlace, PlaceRow, ItemNames {
  osm: string[];
  title: string | null;
  html: string | null;
  photo: {
    mime: string;
    width: number;
    height: number;
    data: Uint8Array;
    title: string;
    author: string | null;
    licence: string;
    licence_url: string | null;
    source_url: string;
    credit: string;
  } | null;
}

interface LanguageOptions {
  /** A code, a locale or a list, such as `pt-BR` or `fr,en`. What they lack comes in the file's languages. */
  language?: string | readonly string[];
}

interface ListOptions extends LanguageOptions {
  kinds?: string[];
  /** 20 by default. */
  limit?: number;
}

export interface AlongOptions extends LanguageOptions {
  /** Metres from the route, 500 by default. */
  within?: number;
  kinds?: string[];
  /** Only so many, those of the highest ranks. */
  top?: number;
}

export interface Places {
  readonly languages: string[];
  /** What an app must show. */
  readonly attribution: string;
  /** `id` is `Q42`, `n123` or `de:Title`. */
  get(id: string, options?: LanguageOptions): FullPlace | undefined;
  /** The nearest first. `radius` is in metres; without it there is no bound. */
  near(options: ListOptions & { lat: number; lon: number; radius?: number }): FoundPlace[];
  search(text: string, options?: ListOptions & { lat?: number; lon?: number }): FoundPlace[];
  /** In the order of the route, which is the path of a GPX or GeoJSON file, GeoJSON, or a list of `[lon, lat]`. */
  along(route: string | object, options?: AlongOptions): PlaceOnRoute[];
  close(): void;
}

/** Without the HTML, which is most of a row. */
type ShortText = Omit<TextRow, "html"> & { fid: number };
const TEXTS_OF_PLACE = `SELECT fid, ${TEXT_COLUMNS.filter((name) => name !== "html")} FROM texts WHERE place = ?`;

function checkedNumber(name: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  const range = most === Number.POSITIVE_INFINITY ? `${least} up` : `${least} to ${most}`;
  throw new InputError(`${name} must be a number from ${range}, but is ${value ?? "not given"}.`);
}

function checkedPoint({ lon, lat }: { lon?: number; lat?: number }): Point {
  return [checkedNumber("lon", lon, -180, 180), checkedNumber("lat", lat, -90, 90)];
}

function checkedChoice({ kinds, limit = DEFAULT_LIMIT }: ListOptions): { kinds?: Kind[]; limit: number } {
  return {
    kinds: kinds?.length ? checkedKinds(kinds) : undefined,
    limit: Math.floor(Math.min(2 ** 31, checkedNumber("limit", limit, 1, Number.POSITIVE_INFINITY))),
  };
}

/** A place as lists have it, the row of `texts` that its summary is from, and all its texts, the best first. */
function read(
  file: PlacesFile,
  { fid, distance }: Hit,
  languages: string[],
): [FoundPlace, ShortText | undefined, ShortText[]] {
  const [row] = file.all<FoundPlace>("SELECT id, name, kind, rank, lon, lat FROM places WHERE fid = ?", fid);
  const all = file.all<ShortText>(TEXTS_OF_PLACE, row.id).sort((a, b) => a.fid - b.fid);
  const asked = languages.flatMap((language) => all.filter((text) => text.language === language));
  const texts = [...asked, ...all];
  const article = texts.find((text) => text.summary) ?? texts.find((text) => text.url);
  const place: FoundPlace = {
    ...row,
    name: asked.find((text) => text.name)?.name ?? row.name,
    description: texts.find((text) => text.description)?.description ?? null,
    summary: article?.summary ?? null,
    language: article?.language ?? null,
    url: article?.url ?? null,
    credit: article?.credit ?? null,
  };
  if (distance !== undefined) place.distance = Math.round(distance * 100) / 100;
  return [place, article, texts];
}

function readFull(file: PlacesFile, hit: Hit, languages: string[]): FullPlace {
  const [place, article, texts] = read(file, hit, languages);
  const [row] = file.all<PlaceRow & { photo: number | null }>(
    `SELECT ${PLACE_COLUMNS}, photo FROM places WHERE fid = ?`,
    hit.fid,
  );
  const objects = file.all<{ osm: string }>("SELECT osm FROM objects WHERE place = ? ORDER BY fid", place.id);
  const [text] = file.all<{ html: string }>("SELECT html FROM texts WHERE fid = ?", article?.fid);
  const [photo = null] = file.all<FullPlace["photo"]>(
    `SELECT mime, width, height, data, title, author, licence, licence_url, source_url, credit
     FROM photos WHERE id = ?`,
    row.photo,
  );
  const osm = objects.map((object) => object.osm);
  const { title = null } = article ?? {};
  return { ...row, ...place, ...itemNames(texts), osm, title, html: text?.html ?? null, photo };
}

function linesOf(route: string | object): Path[] {
  if (typeof route === "string") return readRouteFile(route).lines;
  const json = Array.isArray(route) ? { type: "LineString", coordinates: route } : route;
  return withLines(parseShapes(JSON.stringify(json ?? {}), "The route"), "The route").lines;
}

export function placesAlong(file: PlacesFile, lines: Path[], options: AlongOptions): PlaceOnRoute[] {
  const within = checkedNumber("within", options.within ?? DEFAULT_WITHIN, 0, Infinity);
  const top = checkedNumber("top", options.top ?? Infinity, 1, Infinity);
  const { kinds } = checkedChoice({ kinds: options.kinds });
  const languages = preferredLanguages(file.about.languages, options.language);
  return along(file, { route: new Route(lines), within, kinds, top }).map(
    (hit) => ({ ...read(file, hit, languages)[0], along: Math.round(hit.along * 100) / 100 }) as PlaceOnRoute,
  );
}

/** Opens a GeoPackage that `wiki export` wrote. Its queries answer at once, without a promise. */
export function openPlaces(path: string): Places {
  return queriesOn(new PlacesFile(path));
}

export function queriesOn(file: PlacesFile): Places {
  const listed = (hits: Hit[], options: ListOptions): FoundPlace[] => {
    const languages = preferredLanguages(file.about.languages, options.language);
    return hits.map((hit) => read(file, hit, languages)[0]);
  };
  return {
    languages: file.about.languages,
    attribution: file.about.attribution,
    get(id, options = {}) {
      const languages = preferredLanguages(file.about.languages, options.language);
      const hit = lookUp(file, String(id));
      return hit && readFull(file, hit, languages);
    },
    near(options) {
      const unbounded = Number.POSITIVE_INFINITY;
      const radius = checkedNumber("radius", options.radius ?? unbounded, 0, unbounded);
      return listed(
        nearest(file, { point: checkedPoint(options), radius, ...checkedChoice(options) }),
        options,
      );
    },
    search(text, options = {}) {
      if (typeof text !== "string" || text.length > MAX_TEXT_LENGTH) {
        throw new InputError(`Search for a text of at most ${MAX_TEXT_LENGTH} characters.`);
      }
      const point = (options.lat ?? options.lon) === undefined ? undefined : checkedPoint(options);
      return listed(search(file, { text, point, ...checkedChoice(options) }), options);
    },
    along: (route, options = {}) => placesAlong(file, linesOf(route), options),
    close: () => file.close(),
  };
}
