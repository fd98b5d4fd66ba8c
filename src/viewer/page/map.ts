import type { Feature } from "geojson";
import type * as MapLibre from "maplibre-gl";
import { type Box, cellBox } from "../../model/grid.js";
import type { Card, Listed, Point } from "../answers.js";
import type { Mark } from "../job-answers.js";
import type { Camera } from "./address.js";
import { ICON_RATIO, mapImage } from "./icons.js";
import { type Sizes, shardName } from "./job/sizes.js";
import { maplibre } from "./map-library.js";
import { CLICKABLE, mapStyle, themeColour } from "./style.js";

const WORLD: Box = [-170, -56, 180, 72];
const ATTRIBUTION =
  '© <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noreferrer">OpenStreetMap</a> ' +
  "contributors, Wikidata";
/** The kinds that are areas. One fills the map, and one that OSM has only as a point is shown from so close. */
const ZOOMS: Record<string, number> = {
  country: 7,
  sea: 6,
  region: 11,
  range: 10,
  island: 11,
  settlement: 13,
};
const [WIDE_ZOOM, AREA_ZOOM, CLOSE_ZOOM] = [11, 14, 16];
const EQUATOR_METRES = 40_075_000;
const TILE_PIXELS = 512;
/** How far from a place a click may be, in pixels. */
const REACH = matchMedia("(pointer: coarse)").matches ? 12 : 4;

function boundsOf([west, south, east, north]: Box): Box {
  const onMap = (lat: number): number => Math.min(85, Math.max(-85, lat));
  return [west, onMap(south), west > east ? east + 360 : east, onMap(north)];
}

export function boxAround(boxes: Box[]): Box {
  return boxes.reduce((a, b) => a.map((side, at) => (at < 2 ? Math.min : Math.max)(side, b[at])) as Box);
}

function pointFeature(coordinates: Point, properties: object): Feature {
  return { type: "Feature", properties, geometry: { type: "Point", coordinates } };
}

function boxFeature(box: Box, properties = {}): Feature {
  const [west, south, east, north] = boundsOf(box);
  const ring = [west, east, east, west, west].map((lon, at) => [lon, at === 2 || at === 3 ? north : south]);
  return { type: "Feature", properties, geometry: { type: "Polygon", coordinates: [ring] } };
}

function tilesOf(language: string, version: string): string {
  return `${location.origin}/tiles/{z}/{x}/{y}?${new URLSearchParams({ language, version })}`;
}

/** The map: countries or tiles, the places, and over them what the panel is about. */
export class PlaceMap {
  readonly gl: MapLibre.Map;
  /** While it is set, the views' wishes to move the map are passed over. */
  isHeld = false;
  /** A place that was opened where it stood. A phone's sheet then rises, and must not cover it. */
  private toKeepInView?: Point;

  /** `open` is called with the view and the argument that a click leads to. */
  constructor(
    container: HTMLElement,
    raster: string[] | undefined,
    open: (view: string, id: string) => void,
  ) {
    const gl = new maplibre.Map({
      container,
      style: mapStyle(tilesOf("", ""), ATTRIBUTION, raster),
      minZoom: -1,
      maxZoom: 19,
      maxPitch: 0,
      dragRotate: false,
      attributionControl: { compact: false },
      // Public tile servers refuse a request without a referrer.
      transformRequest: (url) => ({ url, referrerPolicy: "origin" }),
    });
    this.gl = gl;
    gl.touchZoomRotate.disableRotation();
    gl.keyboard.disableRotation();
    gl.addControl(new maplibre.NavigationControl({ showCompass: false }));
    gl.addControl(new maplibre.ScaleControl());
    gl.setMissingStyleImageResolver(
      (name) => void gl.addImage(name, mapImage(name), { pixelRatio: ICON_RATIO }),
    );
    // The page has a notice for a server that does not answer.
    gl.on("error", ({ error }) => "status" in error || console.error(error));
    gl.on("click", ({ point }) => {
      const target = this.targetAt(point);
      if (target) open(...target);
    });
    gl.on("movestart", ({ originalEvent }) => {
      if (originalEvent) this.toKeepInView = undefined;
    });
    gl.on("resize", () => {
      const center = this.toKeepInView;
      // The resize has yet to end its own movement.
      if (center && !gl.getBounds().contains(center)) requestAnimationFrame(() => gl.easeTo({ center }));
    });
    gl.on("mousemove", ({ point }) => {
      gl.getCanvas().style.cursor = this.targetAt(point) ? "pointer" : "";
    });
  }

  get camera(): Camera {
    return { zoom: this.gl.getZoom(), center: this.gl.getCenter().wrap().toArray() };
  }

  /** Loads the places anew. */
  showPlaces(language: string, version: string): void {
    this.gl.getSource<MapLibre.VectorTileSource>("places")?.setTiles([tilesOf(language, version)]);
  }

  showLand(): void {
    void this.gl.getSource<MapLibre.GeoJSONSource>("land")?.setData(`${location.origin}/land.json`);
  }

  /** Those of the tiles at hand, with a name on the map or not, the best first. */
  placesInView(): Listed[] {
    const bounds = this.gl.getBounds();
    const features = this.gl
      .querySourceFeatures("places", { sourceLayer: "places" })
      .filter(({ geometry }) => {
        const [lon, lat] = (geometry as GeoJSON.Point).coordinates;
        return [0, 360, -360].some((turn) => bounds.contains([lon + turn, lat]));
      });
    features.sort((a, b) => Number(a.id) - Number(b.id));
    return [...new Map(features.map(({ id, properties }) => [id, properties as Listed])).values()];
  }

  clear(): void {
    this.toKeepInView = undefined;
    for (const source of ["cells", "outline", "marks", "chosen"]) this.fill(source, []);
  }

  /** Lets the places recede behind an operator's layer, or come back. */
  dimPlaces(isDim: boolean): void {
    for (const layer of ["places", "stacked"])
      for (const part of ["icon-opacity", "text-opacity"] as const)
        this.gl.setPaintProperty(layer, part, isDim ? 0.35 : 1);
  }

  showCells(sizes: Sizes): void {
    const colours: string[] = [];
    const features = sizes.cells.map((cell) => {
      const shade = sizes.shadeOf(cell);
      colours[shade] ??= themeColour(`shade-${shade}`);
      return boxFeature(cellBox(cell.shard), { name: shardName(cell.shard), colour: colours[shade] });
    });
    this.fill("cells", features);
  }

  showMarks(marks: Mark[]): void {
    this.fill(
      "marks",
      marks.map(([id, outcome, ...point]) => pointFeature(point, { id, outcome })),
    );
  }

  outline(box: Box): void {
    this.fill("outline", [boxFeature(box)]);
  }

  /** Marks a place, and goes to it. */
  choose({ id, name, kind, point, bounds, nearby }: Card): void {
    if (!point || !bounds) return;
    this.fill("chosen", [pointFeature(point, { id, name, kind })]);
    this.outline(bounds);
    if (this.isHeld) {
      if (this.gl.getBounds().contains(point)) this.toKeepInView = point;
      return;
    }
    const fitting = this.gl.cameraForBounds(boundsOf(bounds), { padding: 40 });
    const closest = fitting?.zoom ?? CLOSE_ZOOM;
    const usual = Math.min(ZOOMS[kind] ?? CLOSE_ZOOM, this.zoomToShow(point, nearby.at(-1)?.distance));
    const onPoint = { center: point, zoom: Math.min(closest, Math.max(usual, this.gl.getZoom())) };
    const hasOutline = kind in ZOOMS && closest < AREA_ZOOM;
    this.gl.flyTo({ ...(hasOutline ? fitting : onPoint), duration: 700 });
  }

  /** Without a box, the world. */
  fit(box: Box = WORLD): void {
    const padding = Math.min(70, this.gl.getContainer().clientHeight / 8);
    if (!this.isHeld) this.gl.fitBounds(boundsOf(box), { padding, maxZoom: 14, animate: false });
  }

  /** Without its neighbours, a place would stand on an empty map. */
  private zoomToShow([, lat]: Point, metres = Number.POSITIVE_INFINITY): number {
    const { clientWidth, clientHeight } = this.gl.getContainer();
    const metresPerPixel = metres / (0.4 * Math.min(clientWidth, clientHeight));
    const atZoomZero = (EQUATOR_METRES * Math.cos((lat * Math.PI) / 180)) / TILE_PIXELS;
    return Math.max(WIDE_ZOOM, Math.log2(atZoomZero / metresPerPixel));
  }

  private fill(source: string, features: Feature[]): void {
    void this.gl.getSource<MapLibre.GeoJSONSource>(source)?.setData({ type: "FeatureCollection", features });
  }

  private targetAt({ x, y }: MapLibre.Point): [view: string, argument: string] | undefined {
    if (!this.gl.getLayer("places")) return undefined;
    // What is right under the pointer wins over what is near it.
    for (const reach of [0, REACH]) {
      const box: [Point, Point] = [
        [x - reach, y - reach],
        [x + reach, y + reach],
      ];
      const found = this.gl.queryRenderedFeatures(box, { layers: CLICKABLE });
      const [first] = CLICKABLE.flatMap((name) => found.filter(({ layer }) => layer.id === name));
      if (first) return ["place", first.properties.id];
    }
    const [cell] = this.gl.queryRenderedFeatures([x, y], { layers: ["cells"] });
    return cell && ["shard", cell.properties.name];
  }
}
