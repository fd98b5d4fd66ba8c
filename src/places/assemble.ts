// From what is known of a subject to its place. Nothing here reads a catalog.
import type { Box } from "../model/grid.js";
import type { ItemDetails } from "../model/item.js";
import { termIn } from "../model/languages.js";
import type { Statement } from "../model/statements.js";
import { isWikipediaSite, siteOf } from "../model/wikipedias.js";
import { coordinateOf, currentItems, elevationOf } from "./claims.js";
import { factsOf } from "./facts.js";
import { type ClassVerdict, kindOf } from "./kind.js";
import { LONG_KINDS } from "./kind-rules.js";
import { type NameSources, type Naming, nameIn, nameOf } from "./name.js";
import type { ArticleText, Outline, Place, PlaceText } from "./place.js";
import { boundsOf, type OsmObject, positionOf } from "./position.js";
import { rankOf } from "./rank.js";
import { searchNames } from "./search-names.js";
import { united } from "./sphere.js";

export interface Item extends ItemDetails {
  claims: Record<string, Statement[] | undefined>;
}

export interface KnownSubject {
  id: string;
  objects: OsmObject[];
  item: Item;
  /** What the item's classes say. */
  verdict: ClassVerdict;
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

/** Where a subject is and what it is. Undefined if it has no position. */
function settle({ objects, item, verdict }: KnownSubject) {
  const coordinate = coordinateOf(item.claims.P625);
  // Some real places are called a subclass by mistake, and no real class has a coordinate.
  const isClass = !coordinate && currentItems(item.claims.P279).length > 0;
  const isPlace = verdict !== "no place" && !isClass;
  const position = positionOf(objects, isPlace ? coordinate : undefined);
  if (!position) return undefined;
  const tags = position.objects.map((object) => object.tags);
  const sitelinks = Object.keys(item.sitelinks).filter(isWikipediaSite).length;
  return { ...position, ...kindOf(tags, isPlace ? verdict : undefined), tags, isPlace, sitelinks };
}

type Settled = NonNullable<ReturnType<typeof settle>>;

function outline(id: string, { kind, weight, sitelinks, isPlace, point }: Settled, views?: number): Outline {
  const rank = isPlace ? rankOf({ weight, wikipedias: sitelinks, views }) : 0;
  return { id, kind, rank, lon: point[0], lat: point[1] };
}

/** `views` is the item's QRank. */
export function outlineOf(subject: KnownSubject, views?: number): Outline | undefined {
  const settled = settle(subject);
  return settled && outline(subject.id, settled, views);
}

function boundsAround(subject: KnownSubject, { kind, point, objects }: Settled): Box {
  const own = LONG_KINDS.has(kind) ? subject.objects : objects;
  const boxes = own.map(boundsOf).filter((box) => box !== undefined);
  return boxes.reduce(united, [...point, ...point]);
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
  if (!settled) return undefined;
  const { tags, isPlace, sitelinks } = settled;
  const { item } = subject;
  const ofItem: NameSources = {
    objects: tags,
    namings: wanted.languages.map((language) => namingIn(language, item, articles)),
    labels: item.labels,
    aliases: item.aliases.mul ?? [],
  };
  const namings = wanted.languages.map((language) => namingIn(language, NO_ITEM, []));
  const ofOsm: NameSources = { objects: tags, namings, labels: {}, aliases: [] };
  // A memorial is not called Mozart, unless OSM has no other name for it.
  const sources = isPlace || nameOf(ofOsm) === undefined ? ofItem : ofOsm;
  const name = nameOf(sources);
  const texts = sources.namings.flatMap((naming): PlaceText[] => {
    const { language } = naming;
    const text = {
      name: nameIn(tags, naming),
      description: termOf(item.descriptions, language),
      ...articles.find((article) => article.language === language)?.text,
    };
    return Object.values(text).some(Boolean) ? [{ language, ...text }] : [];
  });
  return {
    ...outline(subject.id, settled, wanted.views),
    min_zoom: wanted.min_zoom,
    name,
    bounds: boundsAround(subject, settled),
    elevation: elevationOf(tags[0]?.ele, isPlace ? item.claims.P2044 : []),
    ...factsOf(isPlace ? item.claims : {}, tags),
    sitelinks,
    osm: subject.objects.map((object) => object.osm),
    texts,
    names: wanted.names ? searchNames(withTitles(sources, articles), name) : [],
  };
}
