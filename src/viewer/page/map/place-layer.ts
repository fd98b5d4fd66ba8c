// Which places the map shows: those of its box and zoom, those along the reader's route, and the open one.
import type { Feature } from "geojson";
import type * as MapLibre from "maplibre-gl";
import { metresBetween, metresToBox } from "../../../model/distances.js";
import { type Path, unwrapped } from "../../../model/extents.js";
import type { Box } from "../../../model/grid.js";
import type { Route } from "../../../model/route.js";
import type { Listed, MapPlace, Point } from "../../answers.js";
import { onEarth, type Places } from "../data/places.js";
import { announce } from "../notice.js";
import { fill, pointFeature } from "./features.js";
import { STACK } from "./style.js";

/** No zoom can part the icons of places that are nearer, so they stand in a column. */
const SAME_SPOT_METRES = 4;
/** A column is drawn before other names, so further out it would crowd out better places. */
const COLUMN_ZOOM = 14;
const METRES_A_DEGREE = 111_000;
/** The best so many in view are shown whatever their zoom, so that a filter or a thin region leaves no empty map. */
const FEWEST_SHOWN = 40;
/** During a gesture, the places are renewed this often. */
const MOVING_MS = 400;

export interface OwnRoute {
  name: string;
  lines: Path[];
  measured: Route;
  within: number;
}

type Located = Listed & { point: Point; rank?: number };

/** Each column has its places in the given order. A place that stands alone is a column of one. */
function columnsOf(places: Located[]): Located[][] {
  const columns: Located[][] = [];
  const byBand = new Map<number, Located[][]>();
  for (const place of places) {
    const band = Math.floor((place.point[1] * METRES_A_DEGREE) / SAME_SPOT_METRES);
    const column = [band, band - 1, band + 1]
      .flatMap((each) => byBand.get(each) ?? [])
      .find(([head]) => metresBetween(head.point, place.point) < SAME_SPOT_METRES);
    if (column) column.push(place);
    else {
      columns.push([place]);
      byBand.set(band, [...(byBand.get(band) ?? []), columns[columns.length - 1]]);
    }
  }
  return columns;
}

function lineFeatures(lines: Path[]): Feature[] {
  const coordinates = lines
    .map(unwrapped)
    .map((line) => Array.from({ length: line.length / 2 }, (_, at) => line.slice(2 * at, 2 * at + 2)));
  return [
    { type: "Feature", properties: {}, geometry: { type: "MultiLineString", coordinates } },
    pointFeature(coordinates[0][0] as Point, {}),
  ];
}

export class PlaceLayer {
  route?: OwnRoute;
  chosen?: Located;
  private source?: Places;
  private filter: (place: MapPlace) => boolean = () => true;
  private along?: ReturnType<Places["along"]>;
  private inView: MapPlace[] = [];
  private watcher?: (inView?: MapPlace[]) => void;
  /** Counts the renewals, so that a late answer does not replace a newer one. */
  private turn = 0;
  private renewedAt = 0;

  constructor(private readonly gl: MapLibre.Map) {
    gl.on("moveend", () => this.renew());
    gl.on("move", ({ originalEvent }) => {
      if (originalEvent && performance.now() - this.renewedAt > MOVING_MS) void this.renew();
    });
  }

  setSource(source: Places, filter: (place: MapPlace) => boolean): void {
    if (source !== this.source) this.along = undefined;
    [this.source, this.filter] = [source, filter];
    void this.renew();
  }

  setRoute(route: OwnRoute | undefined): void {
    if (route?.lines !== this.route?.lines) fill(this.gl, "route", route ? lineFeatures(route.lines) : []);
    [this.route, this.along] = [route, undefined];
    void this.renew();
  }

  /** In the order of the route, of all kinds. */
  async alongRoute(): ReturnType<Places["along"]> {
    if (!this.route || !this.source) return [];
    this.along ??= this.source.along(this.route.measured, this.route.within).catch((error) => {
      this.along = undefined;
      throw error;
    });
    return this.along;
  }

  choose(place: Located | undefined): void {
    this.chosen = place;
    this.draw();
  }

  /** Tells of the places in view, with a name on the map or not, the best first. Undefined if they did not load. */
  watch(signal: AbortSignal, watcher: (inView?: MapPlace[]) => void): void {
    this.watcher = (inView) => signal.aborted || watcher(inView);
    void this.renew();
  }

  private async renew(): Promise<void> {
    const turn = ++this.turn;
    this.renewedAt = performance.now();
    // A change of view asks several times, and moves the map in between.
    await Promise.resolve();
    if (turn !== this.turn || !this.source) return;
    const { filter } = this;
    const box = onEarth(this.gl.getBounds().toArray().flat() as Box);
    const zoom = Math.max(0, this.gl.getZoom());
    try {
      const [inBox, along] = await Promise.all([this.source.inBox(box, zoom), this.alongRoute()]);
      if (turn !== this.turn) return;
      const wanted = (places: MapPlace[]): MapPlace[] =>
        places.filter((place) => metresToBox(place.point, box) === 0 && filter(place));
      const due = wanted(inBox).filter((place, at) => place.min_zoom <= zoom + 0.5 || at < FEWEST_SHOWN);
      const byId = new Map([...due, ...wanted(along)].map((place) => [place.id, place]));
      this.inView = [...byId.values()]
        .map((place) => ({ ...place, distance: undefined }))
        .sort((a, b) => b.rank - a.rank);
    } catch (error) {
      if (turn !== this.turn) return;
      // For as long as it is true, or the map would seem to have no places here.
      announce("places", `Places are missing from the map. ${(error as Error).message}`);
      return this.watcher?.(undefined);
    }
    announce("places");
    this.draw();
    this.watcher?.(this.inView);
  }

  private draw(): void {
    const { chosen, inView } = this;
    const isChosen = ({ id }: Located): boolean => id === chosen?.id;
    const [others, own]: Feature[][] = [[], []];
    for (const column of columnsOf(chosen && !inView.some(isChosen) ? [...inView, chosen] : inView)) {
      const at = column.findIndex(isChosen);
      if (at >= STACK.most) column.splice(STACK.most - 1, 0, ...column.splice(at, 1));
      const isColumn = column.length > 1 && (at >= 0 || this.gl.getZoom() >= COLUMN_ZOOM);
      for (const [row, place] of column.entries()) {
        const { id, name, kind, rank } = place;
        const properties = { id, name, kind, rank, ...(isColumn && { stack: row }) };
        (isChosen(place) ? own : others).push(pointFeature(column[0].point, properties));
      }
    }
    fill(this.gl, "places", others);
    fill(this.gl, "chosen", own);
  }
}
