// Another's MapLibre style, behind the places. It is added to our style piece by piece, so that the places
// stay whatever part of it is broken, slow or missing.
import type * as MapLibre from "maplibre-gl";
import { LOWEST_OWN_LAYER } from "./style.js";

/** Its layers and sources may have the names of ours. */
const PREFIX = "base:";

function isDarkColour(colour: unknown): boolean {
  const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillStyle = String(colour);
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.6 * green + 0.1 * blue < 110;
}

/** Says whether the style is a dark one. */
export async function addBaseStyle(gl: MapLibre.Map, url: string): Promise<boolean> {
  const response = await fetch(url, { referrerPolicy: "origin" });
  const { glyphs, sprite, sources, layers }: MapLibre.StyleSpecification = await response.json();
  if (!response.ok || !Array.isArray(layers)) throw new Error(`${url} is no MapLibre style.`);
  // A template's braces must survive.
  const absolute = (relative: string): string =>
    new URL(relative, response.url).href.replace(/%7B(.+?)%7D/g, "{$1}");

  if (glyphs) gl.setGlyphs(absolute(glyphs));
  for (const sheet of typeof sprite === "string" ? [{ id: "default", url: sprite }] : (sprite ?? []))
    gl.addSprite(sheet.id, absolute(sheet.url));
  for (const [name, source] of Object.entries(sources ?? {})) {
    if ("url" in source && source.url) source.url = absolute(source.url);
    if ("tiles" in source) source.tiles = source.tiles?.map(absolute);
    if ("data" in source && typeof source.data === "string") source.data = absolute(source.data);
    gl.addSource(PREFIX + name, source);
  }
  for (const layer of layers) {
    if ("source" in layer) layer.source = PREFIX + layer.source;
    gl.addLayer({ ...layer, id: PREFIX + layer.id }, LOWEST_OWN_LAYER);
  }
  if (gl.getLayer("countries")) gl.setLayoutProperty("countries", "visibility", "none");
  return isDarkColour(layers.find((layer) => layer.type === "background")?.paint?.["background-color"]);
}
