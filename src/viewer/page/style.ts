// The map's style. It names no glyphs and no sprite: the browser's own fonts draw the names, in any script.
import type {
  ExpressionSpecification as Expression,
  LayerSpecification,
  SourceSpecification,
  StyleSpecification,
  SymbolLayerSpecification,
} from "maplibre-gl";
import { KINDS, lookOf } from "./kinds.js";

const [SEA, LAND, BORDER] = ["#c5dfee", "#f6f3ec", "#c4bbad"];
/** MapLibre takes a font's weight from the first name. */
const fonts = (weight: string): string[] => [weight, "Inter", "system-ui"];
/** Places on one spot stand in a column, with so many pixels for each. The rest are in the lists. */
const STACK = { step: 26, most: 12 };
const STACKED_TEXT_SIZE = 12.5;

const PLACES = { source: "places", "source-layer": "places" };
const KIND: Expression = ["get", "kind"];
const RANK: Expression = ["get", "rank"];
/** A place without a name has only its icon. */
const NAME: Expression = ["coalesce", ["get", "name"], ""];
const IS_AREA: Expression = ["in", KIND, ["literal", ["country", "region", "sea"]]];
const IS_TOWN: Expression = ["==", KIND, "settlement"];

/** The layers on which a click opens a place or an object, the first to be asked first. */
export const CLICKABLE = ["chosen", "marks", "stacked", "places", "dots"];

export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

function matching(input: Expression, cases: [string | number, unknown][], otherwise: unknown): Expression {
  return ["match", input, ...cases.flat(), otherwise] as Expression;
}

const KIND_COLOUR = matching(
  KIND,
  KINDS.map((kind) => [kind, lookOf(kind).colour]),
  lookOf("other").colour,
);

const LABEL_PAINT: SymbolLayerSpecification["paint"] = {
  "text-color": ["interpolate", ["linear"], 0.25, 0, KIND_COLOUR, 1, "black"],
  "text-halo-color": LAND,
  "text-halo-width": 1.5,
};

function baseLayers(hasRaster: boolean): LayerSpecification[] {
  // Close up, the coasts are too coarse to tell on which side a place is.
  const fading = (colour: string): Expression => [
    "interpolate",
    ["linear"],
    ["zoom"],
    10.5,
    colour,
    12.5,
    LAND,
  ];
  const countryNames: LayerSpecification = {
    id: "countries",
    type: "symbol",
    source: "land",
    maxzoom: 8,
    filter: [">", ["*", ["coalesce", ["get", "width"], 0], ["^", 2, ["zoom"]]], 70],
    layout: {
      "text-field": ["upcase", ["get", "name"]],
      "text-font": fonts("Medium"),
      "text-size": 11,
      "text-letter-spacing": 0.12,
    },
    paint: { "text-color": "#948b7c" },
  };
  return [
    { id: "sea", type: "background", paint: { "background-color": fading(SEA) } },
    { id: "land", type: "fill", source: "land", maxzoom: 13, paint: { "fill-color": LAND } },
    { id: "borders", type: "line", source: "land", maxzoom: 13, paint: { "line-color": fading(BORDER) } },
    hasRaster ? { id: "raster", type: "raster", source: "raster" } : countryNames,
  ];
}

function placeLayers(): LayerSpecification[] {
  const turns = Array.from({ length: STACK.most }, (_, turn) => turn);
  const inColumn = (x: number, unit: number): Expression =>
    matching(
      ["get", "stack"],
      turns.map((turn) => [turn, ["literal", [x, (turn * STACK.step) / unit]]]),
      ["literal", [x, 0]],
    );
  const centred: Expression = ["literal", ["center", [0, 0], "top", [0, 0.8], "bottom", [0, -0.8]]];
  const anchors = (ems: number): Expression => [
    "literal",
    ["left", [ems, 0], "right", [-ems, 0], "top", [0, ems], "bottom", [0, -ems]],
  ];
  return [
    {
      // Where there is no room for its name, a place is still there to be clicked.
      ...PLACES,
      id: "dots",
      type: "circle",
      filter: ["!", IS_AREA],
      paint: {
        "circle-radius": 2.5,
        "circle-color": KIND_COLOUR,
        "circle-opacity": 0.7,
      },
    },
    {
      ...PLACES,
      id: "places",
      type: "symbol",
      filter: ["!", ["has", "stack"]],
      layout: {
        "symbol-sort-key": ["-", RANK],
        "icon-image": ["case", IS_AREA, "", IS_TOWN, "ring", KIND],
        "icon-size": ["+", 0.8, ["*", 0.3, RANK]],
        "text-field": NAME,
        "text-font": ["case", IS_TOWN, ["literal", fonts("SemiBold")], ["literal", fonts("Medium")]],
        "text-size": ["+", 11.5, ["*", ["case", ["any", IS_TOWN, IS_AREA], 4.5, 2], RANK]],
        "text-letter-spacing": ["case", IS_AREA, 0.08, 0],
        "text-max-width": 9,
        "text-justify": "auto",
        "text-padding": 4,
        "text-variable-anchor-offset": ["case", IS_AREA, centred, IS_TOWN, anchors(0.7), anchors(1.2)],
      },
      paint: LABEL_PAINT,
    },
    {
      ...PLACES,
      id: "stacked",
      type: "symbol",
      filter: ["<", ["coalesce", ["get", "stack"], STACK.most], STACK.most],
      layout: {
        "symbol-sort-key": ["-", RANK],
        "icon-image": KIND,
        "icon-size": 0.88,
        "icon-padding": 0,
        "icon-offset": inColumn(0, 0.88),
        "text-field": NAME,
        "text-font": fonts("Medium"),
        "text-size": STACKED_TEXT_SIZE,
        "text-max-width": 40,
        "text-anchor": "left",
        "text-offset": inColumn(1.2, STACKED_TEXT_SIZE),
      },
      paint: LABEL_PAINT,
    },
  ];
}

function cellLayers(): LayerSpecification[] {
  const opacity: Expression = ["interpolate", ["linear"], ["zoom"], 4, 0.75, 9, 0.12];
  // Far out, a cell is hardly a pixel wide.
  const edge: Expression = ["interpolate", ["linear"], ["zoom"], 1, 3, 5, 1];
  const colour: Expression = ["get", "colour"];
  return [
    { id: "cells", type: "fill", source: "cells", paint: { "fill-color": colour, "fill-opacity": opacity } },
    { id: "cell-edges", type: "line", source: "cells", paint: { "line-color": colour, "line-width": edge } },
    {
      id: "outline",
      type: "line",
      source: "outline",
      paint: { "line-color": themeColour("chosen"), "line-width": 1.5, "line-dasharray": [3, 2] },
    },
  ];
}

function topLayers(): LayerSpecification[] {
  const colours = ["present", "flawed", "missing", "failed"].map((name): [string, string] => [
    name,
    themeColour(name),
  ]);
  const halo = { "circle-radius": 22, "circle-color": themeColour("chosen"), "circle-opacity": 0.3 };
  return [
    {
      id: "marks",
      type: "circle",
      source: "marks",
      paint: {
        "circle-radius": ["case", ["==", ["get", "outcome"], "failed"], 7, 4.5],
        "circle-color": matching(["get", "outcome"], colours, themeColour("open")),
        "circle-stroke-color": "white",
        "circle-stroke-width": 1.5,
      },
    },
    { id: "halo", type: "circle", source: "chosen", paint: halo },
    {
      id: "chosen",
      type: "symbol",
      source: "chosen",
      layout: {
        "icon-image": KIND,
        "icon-size": 1.3,
        "icon-allow-overlap": true,
        "text-field": NAME,
        "text-font": fonts("Bold"),
        "text-size": 14.5,
        "text-anchor": "bottom",
        "text-offset": [0, -1.7],
        "text-allow-overlap": true,
      },
      paint: { ...LABEL_PAINT, "text-color": themeColour("ink"), "text-halo-width": 2 },
    },
  ];
}

/** `raster` are the templates of a base map. */
export function mapStyle(placeTiles: string, attribution: string, raster?: string[]): StyleSpecification {
  const empty = (): SourceSpecification => ({
    type: "geojson",
    data: { type: "FeatureCollection", features: [] },
  });
  return {
    version: 8,
    sources: {
      ...Object.fromEntries(["cells", "outline", "marks", "chosen"].map((name) => [name, empty()])),
      land: { ...empty(), maxzoom: 9, attribution: "Natural Earth" } as SourceSpecification,
      places: { type: "vector", tiles: [placeTiles], maxzoom: 14, attribution },
      ...(raster && { raster: { type: "raster", tiles: raster, tileSize: 256, maxzoom: 18 } }),
    },
    layers: [...baseLayers(raster !== undefined), ...cellLayers(), ...placeLayers(), ...topLayers()],
  };
}
