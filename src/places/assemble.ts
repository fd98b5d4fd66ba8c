// From what is known of a subject to its place. Nothing here reads a catalog.
import type { Box } from "../model/grid.js";
import type { ItemDetails } from "../model/item.js";
import { termIn } from "../model/languages.js";
import type { Statement } from "../model/statements.js";
import { isWikipediaSite, siteOf } from "../model/wikipedias.js";
import { type Claims, coordinateOf, currentItems, currentValues, elevationOf, isOffEarth } from "./claims.js";
import { factsOf } from "./facts.js";
import { type ClassVerdict, kindOf } from "./kind.js";
import { GROUP_OF_KIND, type Kind } from "./kind-list.js";
import { HIGH_KINDS, LONG_KINDS } from "./kind-rules.js";
import { type NameSources, type Naming, nameIn, nameOf } from "./name.js";
import type { ArticleText, Outline, Place, PlaceText } from "./place.js";
import { boundsOf, type Clues, type OsmObject, positionOf } from "./position.js";
import { rankOf, type Standing } from "./rank.js";
import { searchNames } from "./search-names.js";
import { united } from "./sphere.js";
import { lifeOfPlace } from "./standing.js";

export interface Item extends ItemDetails {
  claims: Record<string, Statement[] | undefined>;
}

export interface KnownSubject {
  id: string;
  objects: OsmObject[];
  item: Item;
  /** What the item's classes say. */
  verdict: ClassVerdict;
  isInExtract?: Clues["isInExtract"];
}

export interface KnownArticle {
  language: string;
  /** Its own, then those that redirect to it. */
  titles: string[];
  text?: ArticleText;
}

export const NO_ITEM: Item = {
  claims: {},
  labels: {},
  descriptions: {},
  aliases: {},
  sitelinks: {},
  wikivoyage: {},
};

/** Wikipedias that have no labels of their own on Wikidata. */
const LABEL_LANGUAGES: Record<string, string> = { simple: "en" };

function termOf<Term>(terms: Record<string, Term>, language: string): Term | undefined {
  return termIn(terms, LABEL_LANGUAGES[language] ?? language);
}

/** Whether an item is something that one can go to, and no person, event, language or class of things. */
function isPlaceItem(claims: Claims, verdict: ClassVerdict): boolean {
  // Some real places are called a subclass by mistake, and no real class has a coordinate.
  const isClass = !coordinateOf(claims.P625) && currentItems(claims.P279).length > 0;
  // There are too many classes of events to know them all, but only events have a point in time.
  const isEvent = verdict === undefined && currentValues(claims.P585).length > 0;
  return typeof verdict !== "string" && !isClass && !isEvent && !isOffEarth(claims.P625);
}

/** The kind of an item by itself. None for an event, an organisation, a former territory or an unknown class. */
export function kindOfItem(claims: Claims, verdict: ClassVerdict): Kind | undefined {
  if (typeof verdict !== "object" || !isPlaceItem(claims, verdict)) return undefined;
  const { kind } = verdict;
  return GROUP_OF_KIND[kind] === "inhabited" && lifeOfPlace(claims, [], kind) === "gone" ? undefined : kind;
}

/** Where a subject is and what it is, or why it has no position. */
function settle({ objects, item, verdict, isInExtract = () => true }: KnownSubject) {
  const isPlace = isPlaceItem(item.claims, verdict);
  const { claims, labels } = isPlace ? item : NO_ITEM;
  const rule = isPlace && typeof verdict === "object" ? verdict : undefined;
  const position = positionOf(objects, { coordinate: coordinateOf(claims.P625), rule, labels, isInExtract });
  if (typeof position !== "object") return position;
  const wikipedias = Object.keys(item.sitelinks).filter(isWikipediaSite);
  const facts = factsOf(claims, position.tags);
  const { kind, weight } = kindOf(position.ownTags, rule, facts.heritage === "world");
  const standing: Standing = {
    kind,
    weight,
    wikipedias,
    hasWikivoyage: Object.keys(item.wikivoyage ?? {}).length > 0,
    population: facts.population,
    heritage: facts.heritage,
    life: lifeOfPlace(claims, position.tags, kind),
  };
  // V8 is many times slower to add to an object that began as a spread.
  return { isPlace, claims, facts, standing, ...position };
}

type Settled = Extract<ReturnType<typeof settle>, object>;

function outline(id: string, { standing, isPlace, point }: Settled, views?: number): Outline {
  return {
    id,
    kind: standing.kind,
    rank: isPlace ? rankOf(standing, views) : 0,
    lon: point[0],
    lat: point[1],
  };
}

/** `views` is the item's QRank. "outside" if the extract holds only its edge, and undefined without a position. */
export function outlineOf(subject: KnownSubject, views?: number): Outline | "outside" | undefined {
  const settled = settle(subject);
  return typeof settled === "object" ? outline(subject.id, settled, views) : settled;
}

function boundsAround(subject: KnownSubject, { standing, point, boxes }: Settled): Box {
  const own = LONG_KINDS.has(standing.kind) ? subject.objects.map(boundsOf) : boxes;
  return own.filter((box) => box !== undefined).reduce(united, [...point, ...point]);
}

function namingIn(language: string, item: Item, articles: KnownArticle[]): Naming {
  const article = articles.find((each) => each.language === language);
  const sitelink = item.sitelinks[siteOf(language)];
  // A sitelink stands in for an article that the job has not read.
  const titles = article?.titles ?? (sitelink === undefined ? [] : [sitelink]);
  return {
    language,
    label: termOf(item.labels, language),
    aliases: termOf(item.aliases, language) ?? [],
    titles,
  };
}

/** Whatever a place is called, it keeps its article, and `get` finds it by that one's title. */
function withTitles(sources: NameSources, articles: KnownArticle[]): NameSources {
  const namings = sources.namings.map((naming) => {
    const article = articles.find(({ language }) => language === naming.language);
    return naming.titles.length > 0 || !article ? naming : { ...naming, titles: article.titles.slice(0, 1) };
  });
  return { ...sources, namings };
}

export interface Wanted {
  languages: string[];
  /** Whether to list the names by which it is found. */
  names: boolean;
  views?: number;
  min_zoom: number;
}

/** The whole place, but for its photo. */
export function placeOf(subject: KnownSubject, articles: KnownArticle[], wanted: Wanted): Place | undefined {
  const settled = settle(subject);
  if (typeof settled !== "object") return undefined;
  const { tags, ownTags, isPlace, claims, facts, standing } = settled;
  const { item } = subject;
  const ofItem: NameSources = {
    objects: ownTags,
    namings: wanted.languages.map((language) => namingIn(language, item, articles)),
    labels: item.labels,
    aliases: item.aliases.mul ?? [],
  };
  const namings = wanted.languages.map((language) => namingIn(language, NO_ITEM, []));
  const ofOsm: NameSources = { objects: ownTags, namings, labels: {}, aliases: [] };
  // A memorial is not called Mozart, unless OSM has no other name for it.
  const sources = isPlace || nameOf(ofOsm) === undefined ? ofItem : ofOsm;
  const name = nameOf(sources);
  const texts = sources.namings.flatMap((naming): PlaceText[] => {
    const { language } = naming;
    const text = {
      name: nameIn(sources, naming),
      description: termOf(item.descriptions, language),
      ...articles.find((article) => article.language === language)?.text,
    };
    return Object.values(text).some(Boolean) ? [{ language, ...text }] : [];
  });
  return {
    min_zoom: wanted.min_zoom,
    ...outline(subject.id, settled, wanted.views),
    name,
    bounds: boundsAround(subject, settled),
    elevation: elevationOf(tags[0]?.ele, claims.P2044, HIGH_KINDS.has(standing.kind)),
    ...facts,
    sitelinks: standing.wikipedias.length,
    osm: subject.objects.map((object) => object.osm),
    texts,
    names: wanted.names ? searchNames(withTitles({ ...sources, objects: tags }, articles), name) : [],
  };
}
