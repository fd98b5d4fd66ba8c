// All that the rules see of an object. What the job does not know for sure is absent.
import type { Box } from "../../model/grid.js";
import { foldForSearch } from "../../model/search-folding.js";
import type { Point } from "../../model/subject.js";
import { type MalformedTag, type PageTag, properTag } from "../../model/tags.js";
import { wikipediaLanguage } from "../../model/wikipedias.js";
import type { Tags } from "../../places/kind.js";
import type { Kind } from "../../places/kind-list.js";

export interface Coordinate {
  point: Point;
  /** How far off it may be, by its stated precision. */
  metres: number;
}

export interface KnownItem {
  id: string;
  label?: string;
  /** Its current P31 values. */
  classes: number[];
  /** What those are subclasses of, one step up. */
  superclasses: number[];
  /** What its classes make it. "unread" if some of them could not be read, and the others do not tell. */
  kind?: Kind | "no place" | "unread";
  /** It is a subclass of something, and lies nowhere. */
  isClass: boolean;
  isInSeveralCountries: boolean;
  coordinates: Coordinate[];
  /** Its labels and aliases, in any language. */
  names(): string[];
  /** Its sitelink, unless that Wikipedia is known to lack the page. */
  titleOn(site: string): string | undefined;
  sites(): string[];
}

export interface Tag {
  key: string;
  value: string;
  /** Where it is certain, and Wikidata has it. */
  item?: KnownItem;
  /** Of that item. Absent for one that is long, or may be. */
  spread?: Spread;
  /** The source that confirms it absent, in words. */
  absentFrom?: string;
}

export interface WikidataTag extends Tag {
  parsed: { item: number } | MalformedTag;
}

/** `key` is `wikipedia`, or one such as `wikipedia:de`, whose value has no language. */
export interface WikipediaTag extends Tag {
  parsed: PageTag | MalformedTag;
  /** The reading of its title that exists. */
  title?: string;
  /** The page to which that title redirects. */
  target?: string;
}

export interface Spot {
  osm: string;
  box: Box;
}

/** How an item's objects lie. */
export interface Spread {
  /** How many metres apart two points of it may plausibly be. */
  reach: number;
  /** The same for an object that is an outline, and so shows how large the thing is. */
  reachOfOutline: number;
  /** The outermost objects, in each direction. */
  outermost: Spot[];
}

export interface Evidence {
  osm: string;
  /** Absent in a job that holds no tags. */
  tags?: Tags;
  /** Only of an object that the extract holds whole. */
  box?: Box;
  wikidata?: WikidataTag;
  wikipedia?: WikipediaTag;
}

export interface Complaint {
  about: Pick<Tag, "key" | "value">;
  message: string;
  suggestion?: string;
}

export type Rule = (object: Evidence) => Complaint | undefined;

/** The tag that says which item an object is. */
export function mainTag({ wikidata, wikipedia }: Evidence): Tag | undefined {
  return wikidata ?? wikipedia;
}

/** "Q64 (Berlin)". */
export function named({ id, label }: KnownItem): string {
  return label ? `${id} (${label})` : id;
}

// Values for a wikipedia tag, as a mapper would write them.

/** A key such as `wikipedia:de` takes a bare title, and only one of its own language. */
export function valueFor({ key }: WikipediaTag, page: PageTag, title?: string): string | undefined {
  const value = properTag(page, title);
  if (key === "wikipedia") return value;
  const isOwnLanguage = wikipediaLanguage(key.slice("wikipedia:".length)) === page.language;
  return isOwnLanguage ? value.slice(page.prefix.length + 1) : undefined;
}

const NAME_KEY = /^(?:name|alt_name|official_name|int_name)(?::[a-z-]{2,10})?$/i;

/**
 * Whether the page behind a redirect is about the object itself. A title also redirects when its topic is
 * only a part of a wider one, as a hamlet is of its parish. Undefined where nothing tells.
 */
export function isTargetOwn({ tags = {}, wikidata, wikipedia }: Evidence): boolean | undefined {
  const { item, target = "" } = wikipedia ?? {};
  if (wikidata?.item && item) return wikidata.item.id === item.id;
  const names = Object.keys(tags).flatMap((key) => (NAME_KEY.test(key) ? foldForSearch(tags[key]) : []));
  if (names.length === 0) return undefined;
  const known = [target.replace(/ \([^()]*\)$/, ""), ...(item?.names() ?? [])];
  return known.some((name) => names.includes(foldForSearch(name)));
}
