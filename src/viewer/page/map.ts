import type * as MapLibre from "maplibre-gl";
import { type Box, cellBox } from "../../model/grid.js";
import type { Card, Overview, Point } from "../answers.js";
import type { Mark } from "../job-answers.js";
import type { Camera } from "./address.js";
import { ICON_RATIO, mapImages } from "./icons.js";
import { type Sizes, shardName } from "./job/sizes.js";
import { addBaseStyle } from "./map/base-style.js";
import { boundsOf, boxFeature, fill, onMap, pixelOf, pointFeature } from "./map/features.js";
import { PlaceLayer } from "./map/place-layer.js";
import { wirePointer } from "./map/pointer.js";
import { IMAGE_PREFIX, mapLayers, mapStyle, OWN_FONT, themeColour } from "./map/style.js";
import { maplibre } from "./map-library.js";
import { announceMishap } from "./notice.js";
import { load } from "./request.js";
import { coveredEdges } from "./sheet.js";

const WORLD: Box = [-170, -56, 180, 72];
const link = (url: string, text: string): string =>
  `<a href="${url}" target="_blank" rel="noreferrer">${text}</a>`;
/** Each text and photo has its own credit beside it. */
const ATTRIBUTION = [
  `© ${link("https://www.openstreetmap.org/copyright", "OpenStreetMap")} contributors`,
  "Wikidata",
  "Natural Earth",
].join(" · ");
/** The kinds that are areas. One fills the map, and one that OSM has only as a point is shown from so close. */
const ZOOMS: Record<string, number> = {
  country: 5,
  sea: 5,
  region: 9,
  range: 10,
  island: 11,
  settlement: 13,
};
const [MIN_ZOOM, LONELY_ZOOM, AREA_ZOOM, CLOSE_ZOOM, MAX_ZOOM] = [-1, 7, 14, 16, 19];
const EQUATOR_METRES = 40_075_000;
const TILE_PIXELS = 512;
/** The open place and its name need so many pixels around its point. */
const MARKER_ROOM = 44;
const DARK_MODE = matchMedia("(prefers-color-scheme: dark)");

export function boxAround(boxes: Box[]): Box {
  return boxes.reduce((a, b) => a.map((side, at) => (at < 2 ? Math.min : Math.max)(side, b[at])) as Box);
}

function transformRequest(url: string, type?: string): MapLibre.RequestParameters {
  // No server has our fonts. When the request for them fails, MapLibre draws the names itself.
  if (type === "Glyphs" && url.includes(OWN_FONT))
    throw new Error("The names are set in the browser's fonts.");
  // Public tile servers refuse a request without a referrer.
  return { url, referrerPolicy: "origin" };
}

function positionControl(): MapLibre.GeolocateControl {
  const control = new maplibre.GeolocateControl({
    positionOptions: { enableHighAccuracy: true, timeout: 15_000 },
    fitBoundsOptions: { maxZoom: AREA_ZOOM },
    trackUserLocation: true,
  });
  control.on("error", ({ code }) =>
    announceMishap(
      code === GeolocationPositionError.PERMISSION_DENIED
        ? "The browser does not let this page see your position. You can allow it in the browser's settings."
        : "Your position could not be found.",
    ),
  );
  return control;
}

/** The map: countries or a base map, the places, and over them what the panel is about. */
export class PlaceMap {
  readonly gl: MapLibre.Map;
  readonly places: PlaceLayer;
  /** Settles once the map can be drawn on. */
  readonly ready: Promise<void>;
  /** While it is set, the views' wishes to move the map are passed over. */
  isHeld = false;
  /** A base map has its own colours, and the names must suit those. Undefined without one. */
  private isBaseDark?: boolean;

  /** `open` is called with the view and the argument that a click leads to. */
  constructor(container: HTMLElement, { tiles, style }: Overview, open: (view: string, id: string) => void) {
    if (tiles) this.isBaseDark = false;
    const gl = new maplibre.Map({
      container,
      style: mapStyle(this.isDark, tiles),
      minZoom: MIN_ZOOM,
      maxZoom: MAX_ZOOM,
      maxPitch: 0,
      dragRotate: false,
      fadeDuration: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 200,
      attributionControl: { compact: false, customAttribution: ATTRIBUTION },
      transformRequest,
      // By default the map's edge cannot come into view, which would keep a pole from the middle.
      transformConstrain: ({ lng, lat }, zoom) => ({
        center: new maplibre.LngLat(...onMap([lng, lat])),
        zoom: Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom)),
      }),
    });
    this.gl = gl;
    this.places = new PlaceLayer(gl);
    gl.touchZoomRotate.disableRotation();
    gl.keyboard.disableRotation();
    gl.addControl(new maplibre.NavigationControl({ showCompass: false }));
    gl.addControl(positionControl());
    gl.addControl(new maplibre.ScaleControl());
    wirePointer(gl, open);
    this.ready = this.dress(style);
  }

  get camera(): Camera {
    return { zoom: this.gl.getZoom(), center: this.gl.getCenter().wrap().toArray() };
  }

  showLand(): void {
    load<GeoJSON.GeoJSON>("land.json").then(
      (land) => this.gl.getSource<MapLibre.GeoJSONSource>("land")?.setData(land),
      (error) => announceMishap(error.message),
    );
  }

  clear(): void {
    this.places.choose(undefined);
    for (const source of ["cells", "outline", "marks"]) fill(this.gl, source, []);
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
    fill(this.gl, "cells", features);
  }

  showMarks(marks: Mark[]): void {
    const features = marks.map(([id, outcome, ...point]) => pointFeature(point, { id, outcome }));
    fill(this.gl, "marks", features);
  }

  outline(box: Box): void {
    fill(this.gl, "outline", [boxFeature(box)]);
  }

  /** Marks a place, and goes to it. */
  choose({ id, name, kind, point, bounds, nearby }: Card): void {
    if (!point) return;
    const box = bounds ?? [...point, ...point];
    this.places.choose({ id, name, kind, point });
    this.outline(box);
    if (this.isHeld) return;
    const fitting = this.gl.cameraForBounds(boundsOf(box), { padding: this.padding });
    const closest = fitting?.zoom ?? CLOSE_ZOOM;
    const usual = Math.min(ZOOMS[kind] ?? CLOSE_ZOOM, this.zoomToShow(point, nearby.at(-1)?.distance));
    // The reader's closer zoom suits a neighbour, but neither an area nor a place elsewhere.
    const keepsZoom = !(kind in ZOOMS) && this.isOnScreen(point, 0);
    const zoom = Math.min(closest, keepsZoom ? Math.max(usual, this.gl.getZoom()) : usual);
    const hasOutline = kind in ZOOMS && closest < AREA_ZOOM;
    this.gl.flyTo({ ...(hasOutline ? fitting : this.cameraOn(point, zoom)), duration: 700 });
  }

  /** Moves the open place to the free part of the map, unless it is there. */
  revealChosen(): void {
    const point = this.places.chosen?.point;
    if (point && !this.isOnScreen(point, MARKER_ROOM, coveredEdges()))
      this.gl.easeTo(this.cameraOn(point, this.gl.getZoom()));
  }

  /** For when a phone's sheet has moved. A place that the reader has scrolled away from stays away. */
  uncoverChosen(): void {
    const point = this.places.chosen?.point;
    if (point && this.isOnScreen(point, 0)) this.revealChosen();
  }

  /** Without a box, the world. */
  fit(box: Box = WORLD): void {
    if (!this.isHeld)
      this.gl.fitBounds(boundsOf(box), { padding: this.padding, maxZoom: AREA_ZOOM, animate: false });
  }

  private get isDark(): boolean {
    return this.isBaseDark ?? DARK_MODE.matches;
  }

  private get padding(): MapLibre.PaddingOptions {
    const { top, bottom } = coveredEdges();
    const { clientWidth, clientHeight } = this.gl.getContainer();
    const side = Math.min(70, clientWidth / 9, (clientHeight - top - bottom) / 8);
    return { top: top + side, bottom: bottom + side, left: side, right: side };
  }

  private async dress(baseStyle?: string): Promise<void> {
    const { gl } = this;
    await gl.once("style.load");
    for (const [name, image] of mapImages())
      gl.addImage(IMAGE_PREFIX + name, image, { pixelRatio: ICON_RATIO });
    DARK_MODE.addEventListener("change", () => this.repaint());
    if (!baseStyle) return;
    addBaseStyle(gl, baseStyle).then(
      (isDark) => {
        this.isBaseDark = isDark;
        this.repaint();
      },
      () => announceMishap("The background map could not be loaded."),
    );
  }

  private repaint(): void {
    for (const { id, paint = {} } of mapLayers(this.isDark, Boolean(this.gl.getSource("raster"))))
      for (const [name, value] of Object.entries(paint))
        this.gl.setPaintProperty(id, name as never, value as never);
  }

  private isOnScreen(point: Point, margin: number, { top, bottom } = { top: 0, bottom: 0 }): boolean {
    const { x, y } = pixelOf(this.gl, point);
    const { clientWidth, clientHeight } = this.gl.getContainer();
    return Math.min(x, clientWidth - x, y - top, clientHeight - bottom - y) >= margin;
  }

  /** Puts a point in the middle of what a phone's header and sheet leave free. */
  private cameraOn(point: Point, zoom: number): { center: MapLibre.LngLat; zoom: number } {
    const { top, bottom } = coveredEdges();
    const center = maplibre.MercatorCoordinate.fromLngLat(onMap(point));
    center.y += (bottom - top) / 2 / (TILE_PIXELS * 2 ** zoom);
    return { center: center.toLngLat(), zoom };
  }

  /** Without a base map, a place needs its neighbours or a coast in view, or it stands on an empty map. */
  private zoomToShow([, lat]: Point, metres = Number.POSITIVE_INFINITY): number {
    const { top, bottom } = coveredEdges();
    const { clientWidth, clientHeight } = this.gl.getContainer();
    const metresPerPixel = metres / (0.4 * Math.min(clientWidth, clientHeight - top - bottom));
    const atZoomZero = (EQUATOR_METRES * Math.cos((lat * Math.PI) / 180)) / TILE_PIXELS;
    const widest = this.isBaseDark === undefined ? LONELY_ZOOM : AREA_ZOOM;
    return Math.max(widest, Math.log2(atZoomZero / metresPerPixel));
  }
}
