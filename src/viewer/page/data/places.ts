import { metresBetween, metresToBox } from "../../../model/distances.js";
import { wrapped } from "../../../model/extents.js";
import { type Box, boxesMeet } from "../../../model/grid.js";
import type { Passing, Route } from "../../../model/route.js";
import { safeHtml } from "../../../model/text/safe-html.js";
import { itemNames, shownFacts } from "../../../places/fields.js";
import { boxOf, childrenOf, type Tile } from "../../../places/quadtree.js";
import type {
  Card,
  Listed,
  MapPlace,
  MapTree,
  PlaceEntry,
  PlacesOverview,
  Point,
  SearchPart,
  StoredCard,
} from "../../answers.js";
import { PATHS } from "../../paths.js";
import { load, NotFound } from "../request.js";
import { loadOnce, placeOf } from "./files.js";
import { type Found, Search } from "./search.js";

const MOST_NEARBY = 6;
/** A filter chooses among so many, since a rare kind would have the whole region loaded. */
const MOST_FILTERED = 60;
const NEARBY_METRES = 25_000;
/** A browser refuses thousands of requests at once. */
const FILES_AT_ONCE = 24;
/** An item, a page without one, an OSM object, the address of one of those, or an article. */
const ID = /^(?:[qnwr]\d+|wiki-[a-z-]+-\d+|(?:node|way|relation)[/ ]\d+|https?:\/\/\S+)$/i;
const ARTICLE = /^[a-z]{2,3}(?:-[a-z]+)*:\S/;

/** A map's view may go on beyond the antimeridian, and round the world. */
export function onEarth([west, south, east, north]: Box): Box {
  const toPole = (lat: number): number => (Math.abs(lat) < 85 ? lat : 90 * Math.sign(lat));
  const [left, right] = east - west < 360 ? [wrapped(west), wrapped(east)] : [-180, 180];
  return [left, toPole(south), right, toPole(north)];
}

/** The places of a site or of `wiki view`, in one language. It loads only the files that a question needs. */
export class Places {
  /** Without an overview, a job has only cards so far. */
  constructor(
    private readonly overview: PlacesOverview | undefined,
    private readonly language: string,
  ) {}

  /**
   * The best first. It has every place whose `min_zoom` is reached, and those that would follow. Only in a crowded
   * town do some wait for a closer zoom.
   */
  async inBox(view: Box, zoom: number): Promise<MapPlace[]> {
    const box = onEarth(view);
    const places = await this.placesOf(
      await this.tiles((each) => boxesMeet(each, box), Math.floor(zoom) - 1),
    );
    return places.filter(({ point }) => boxesMeet([...point, ...point], box)).sort((a, b) => b.rank - a.rank);
  }

  /** In the order of the route. */
  async along(route: Route, within: number): Promise<(MapPlace & Passing)[]> {
    const places = await this.placesOf(await this.tiles((box) => route.comesNear(box, within)));
    const passed = places.flatMap((place) => {
      const passing = route.nearest(place.point, within);
      return passing ? [{ ...place, ...passing }] : [];
    });
    return passed.sort((a, b) => a.along - b.along);
  }

  /** The nearest first. */
  async near(point: Point, count: number, radius: number): Promise<(MapPlace & { distance: number })[]> {
    const distanceTo = (tile: Tile): number => metresToBox(point, boxOf(tile));
    const tiles = await this.tiles((box) => metresToBox(point, box) <= radius);
    let nearest: (MapPlace & { distance: number })[] = [];
    for (const tile of tiles.sort((a, b) => distanceTo(a) - distanceTo(b))) {
      if (nearest.length === count && nearest[count - 1].distance < distanceTo(tile)) break;
      const more = await this.placesOf([tile]);
      nearest = [
        ...nearest,
        ...more.map((place) => ({ ...place, distance: metresBetween(point, place.point) })),
      ]
        .filter(({ distance }) => distance <= radius)
        .sort((a, b) => a.distance - b.distance)
        .slice(0, count);
    }
    return nearest;
  }

  /** The place that the text is the id of, if any, and then those that it is a name of. */
  async search(text: string): Promise<Found> {
    const { overview, language } = this;
    const part = (beginning: string): Promise<SearchPart> => this.file(PATHS.search(language, beginning));
    const [named, { found, isCut }] = await Promise.all([
      this.withId(text.trim()).catch((error: Error) => error),
      overview ? new Search(text, this, part).run(overview.count) : { found: [], isCut: false },
    ]);
    if (named instanceof Error) {
      // A name may look like an id, and some hosts answer with another error than 404 for a file that they lack.
      if (found.length > 0) return { found, isCut: true };
      throw named;
    }
    return { found: named ? [named, ...found.filter(({ id }) => id !== named.id)] : found, isCut };
  }

  async card(id: string, isWanted = (_: Listed): boolean => true): Promise<Card> {
    const card = await this.cardAlone(id);
    const others = async (count: number): Promise<Listed[]> =>
      (card.point ? await this.near(card.point, count + 1, NEARBY_METRES) : []).filter(
        (place) => place.id !== card.id,
      );
    const nearest = await others(MOST_NEARBY);
    const wanted = nearest.every(isWanted) ? nearest : (await others(MOST_FILTERED)).filter(isWanted);
    return { ...card, nearby: wanted.slice(0, MOST_NEARBY) };
  }

  private async withId(text: string): Promise<Listed | undefined> {
    if (!ID.test(text) && !ARTICLE.test(text)) return undefined;
    return this.cardAlone(text.replace(/^q(?=\d+$)/, "Q")).catch((error) => {
      if (error instanceof NotFound) return undefined;
      throw error;
    });
  }

  private async cardAlone(id: string): Promise<Omit<Card, "nearby">> {
    const { language, overview } = this;
    // A job's card changes with its photos, and names its classes in the reader's language.
    const query = new URLSearchParams({ version: overview?.version ?? "", language });
    const stored = await load<StoredCard>(`${PATHS.card(id)}?${query}`).catch((error) => {
      throw error instanceof NotFound ? new NotFound(`There is no place “${id}” here.`) : error;
    });
    const own = stored.texts.filter((text) => text.language === language);
    const texts = [...new Set([...own, ...stored.texts])];
    // A places file may come from anywhere.
    for (const text of texts)
      if (text.article) text.article.html = safeHtml(text.article.html, text.language);
    return {
      ...stored,
      name: own[0]?.name ?? stored.name,
      description: texts.find((text) => text.description)?.description,
      facts: shownFacts({ ...stored.fields, ...itemNames(texts) }),
      texts,
      photo: stored.photo && { ...stored.photo, src: `${stored.photo.src}?version=${query.get("version")}` },
    };
  }

  private file<Content>(path: string): Promise<Content> {
    return loadOnce(path, this.overview?.version ?? "");
  }

  /** Those with a file, down to this zoom, that cover the wanted part of the world. */
  private async tiles(isWanted: (box: Box) => boolean, zoom = Infinity): Promise<Tile[]> {
    const within = (tile: Tile, tree: MapTree): Tile[] => {
      if (tree === 0 || !isWanted(boxOf(tile))) return [];
      if (tree === 1 || tile.z >= zoom) return [tile];
      return childrenOf(tile).flatMap((child, at) => within(child, tree[at]));
    };
    return this.overview ? within({ z: 0, x: 0, y: 0 }, await this.file(PATHS.tree())) : [];
  }

  private async placesOf(tiles: Tile[]): Promise<MapPlace[]> {
    const parts: PlaceEntry[][] = [];
    for (let at = 0; at < tiles.length; at += FILES_AT_ONCE) {
      const some = tiles.slice(at, at + FILES_AT_ONCE);
      parts.push(
        ...(await Promise.all(some.map((tile) => this.file<PlaceEntry[]>(PATHS.map(this.language, tile))))),
      );
    }
    return parts.flat().map(placeOf);
  }
}
