// The map's style. It names no glyphs and no sprite: the browser's own fonts draw the names, in any script.
import type {
  ExpressionSpecification as Expression,
  LayerSpecification,
  SourceSpecification,
  StyleSpecification,
  SymbolLayerSpecification,
} from "maplibre-gl";
import { KINDS, lookOf } from "../kinds.js";

/** `tint` is how far a name's colour goes from that of its kind towards `ink`. */
const PALETTES = {
  light: {
    sea: "#c5dfee",
    land: "#f6f3ec",
    border: "#c4bbad",
    country: "#7d7466",
    ink: "#10161d",
    tint: 0.27,
  },
  dark: {
    sea: "#101b27",
    land: "#252b33",
    border: "#4b5561",
    country: "#929ca8",
    ink: "#f4f6f8",
    tint: 0.72,
  },
};
type Palette = (typeof PALETTES)["light"];

/** Ours begin with this, since another style's sprite may have a `castle` too. */
export const IMAGE_PREFIX = "place:";
/** A request for glyphs has the fonts in its URL, and this one is in none but ours. */
export const OWN_FONT = "system-ui";
/** MapLibre takes a font's weight from the first name. */
const fonts = (weight: string): string[] => [weight, "Inter", OWN_FONT];
/** Places on one spot stand in a column, with so many pixels for each. The rest are in the lists. */
export const STACK = { step: 26, most: 12, iconSize: 0.88, textSize: 12.5 };

const KIND: Expression = ["get", "kind"];
const RANK: Expression = ["get", "rank"];
/** A place without a name has only its icon. */
const NAME: Expression = ["coalesce", ["get", "name"], ""];
const IS_AREA: Expression = ["in", KIND, ["literal", ["country", "region", "sea"]]];
const IS_TOWN: Expression = ["==", KIND, "settlement"];

/** The layers on which a click opens a place or an object, the first to be asked first. */
export const CLICKABLE = ["chosen", "chosen-stacked", "marks", "stacked", "places", "dots"];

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

function image(name: Expression | string): Expression {
  return ["concat", IMAGE_PREFIX, name];
}

const KIND_IMAGE = image(["case", ["in", KIND, ["literal", KINDS]], KIND, "other"]);

/** The offset of a place's row in its column, in units of so many pixels. */
function inColumn(x: number, unit: number): Expression {
  const rows = Array.from({ length: STACK.most }, (_, row) => row);
  return matching(
    ["coalesce", ["get", "stack"], 0],
    rows.map((row) => [row, ["literal", [x, (row * STACK.step) / unit]]]),
    ["literal", [x, 0]],
  );
}

const COLUMN_LAYOUT: SymbolLayerSpecification["layout"] = {
  "icon-image": KIND_IMAGE,
  "icon-size": STACK.iconSize,
  "icon-padding": 0,
  "icon-offset": inColumn(0, STACK.iconSize),
  "text-field": NAME,
  "text-size": STACK.textSize,
  "text-max-width": 40,
  "text-anchor": "left",
  "text-offset": inColumn(1.4, STACK.textSize),
};

function baseLayers({ sea, land, border, country }: Palette, hasRaster: boolean): LayerSpecification[] {
  // Close up, the coasts are too coarse to tell on which side a place is.
  const fading = (colour: string): Expression => [
    "interpolate",
    ["linear"],
    ["zoom"],
    10.5,
    colour,
    12.5,
    land,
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
    paint: { "text-color": country },
  };
  return [
    { id: "sea", type: "background", paint: { "background-color": fading(sea) } },
    { id: "land", type: "fill", source: "land", maxzoom: 13, paint: { "fill-color": land } },
    { id: "borders", type: "line", source: "land", maxzoom: 13, paint: { "line-color": fading(border) } },
    hasRaster ? { id: "raster", type: "raster", source: "raster" } : countryNames,
  ];
}

function placeLayers({ land, ink, tint }: Palette): LayerSpecification[] {
  const tinted = (share: number): Expression => ["interpolate", ["linear"], share, 0, KIND_COLOUR, 1, ink];
  const paint = { "text-color": tinted(tint), "text-halo-color": land, "text-halo-width": 1.5 };
  const centred: Expression = ["literal", ["center", [0, 0], "top", [0, 0.8], "bottom", [0, -0.8]]];
  const anchors = (ems: number): Expression => [
    "literal",
    ["left", [ems, 0], "right", [-ems, 0], "top", [0, ems], "bottom", [0, -ems]],
  ];
  return [
    {
      // Where there is no room for its name, a place is still there to be clicked.
      id: "dots",
      type: "circle",
      source: "places",
      filter: ["!", IS_AREA],
      paint: { "circle-radius": 3, "circle-color": tinted(tint / 2), "circle-opacity": 0.75 },
    },
    {
      id: "places",
      type: "symbol",
      source: "places",
      filter: ["!", ["has", "stack"]],
      layout: {
        "symbol-sort-key": ["-", RANK],
        "icon-image": ["case", IS_AREA, "", IS_TOWN, image("ring"), KIND_IMAGE],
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
      paint,
    },
    {
      id: "stacked",
      type: "symbol",
      source: "places",
      filter: ["<", ["coalesce", ["get", "stack"], STACK.most], STACK.most],
      layout: { ...COLUMN_LAYOUT, "symbol-sort-key": ["-", RANK], "text-font": fonts("Medium") },
      paint,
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

function routeLayers({ land }: Palette): LayerSpecification[] {
  const line = (id: string, colour: string, width: number): LayerSpecification => ({
    id,
    type: "line",
    source: "route",
    layout: { "line-join": "round", "line-cap": "round" },
    paint: { "line-color": colour, "line-width": width },
  });
  const colour = themeColour("chosen");
  return [
    line("route-edge", land, 7),
    line("route", colour, 4),
    {
      id: "route-start",
      type: "circle",
      source: "route",
      filter: ["==", ["geometry-type"], "Point"],
      paint: {
        "circle-radius": 5,
        "circle-color": land,
        "circle-stroke-color": colour,
        "circle-stroke-width": 3,
      },
    },
  ];
}

function topLayers({ land, ink }: Palette): LayerSpecification[] {
  const colours = ["present", "flawed", "missing", "failed"].map((name): [string, string] => [
    name,
    themeColour(name),
  ]);
  const isStacked: Expression = ["has", "stack"];
  const chosen = (id: string, filter: Expression, layout: object): LayerSpecification => ({
    id,
    type: "symbol",
    source: "chosen",
    filter,
    layout: { ...layout, "text-font": fonts("Bold"), "icon-allow-overlap": true, "text-allow-overlap": true },
    paint: { "text-color": ink, "text-halo-color": land, "text-halo-width": 2 },
  });
  return [
    {
      id: "marks",
      type: "circle",
      source: "marks",
      paint: {
        "circle-radius": ["case", ["==", ["get", "outcome"], "failed"], 7, 4.5],
        "circle-color": matching(["get", "outcome"], colours, themeColour("open")),
        "circle-stroke-color": land,
        "circle-stroke-width": 1.5,
      },
    },
    {
      id: "halo",
      type: "symbol",
      source: "chosen",
      layout: {
        "icon-image": image("halo"),
        "icon-size": ["case", isStacked, 1.3, 1.8],
        "icon-offset": inColumn(0, 1.3),
        "icon-allow-overlap": true,
        "icon-ignore-placement": true,
      },
    },
    chosen("chosen", ["!", isStacked], {
      "icon-image": KIND_IMAGE,
      "icon-size": 1.3,
      "text-field": NAME,
      "text-size": 14.5,
      "text-anchor": "bottom",
      "text-offset": [0, -1.7],
    }),
    // In a column the open place keeps its row and its size, so that it hides no other.
    chosen("chosen-stacked", isStacked, COLUMN_LAYOUT as object),
  ];
}

/** A base style goes under this layer. */
export const LOWEST_OWN_LAYER = "cells";

export function mapLayers(isDark: boolean, hasRaster: boolean): LayerSpecification[] {
  const palette = PALETTES[isDark ? "dark" : "light"];
  const over = [cellLayers, routeLayers, placeLayers, topLayers].flatMap((layers) => layers(palette));
  return [...baseLayers(palette, hasRaster), ...over];
}

/** `raster` are the templates of a base map. */
export function mapStyle(isDark: boolean, raster?: string[]): StyleSpecification {
  const empty = (): SourceSpecification => ({
    type: "geojson",
    data: { type: "FeatureCollection", features: [] },
  });
  const names = ["cells", "outline", "route", "places", "marks", "chosen"];
  return {
    version: 8,
    transition: { duration: 0 },
    sources: {
      ...Object.fromEntries(names.map((name) => [name, empty()])),
      land: { ...empty(), maxzoom: 9 } as SourceSpecification,
      ...(raster && { raster: { type: "raster", tiles: raster, tileSize: 256, maxzoom: 18 } }),
    },
    layers: mapLayers(isDark, raster !== undefined),
  };
}
