import { unescape as percentDecode } from "node:querystring";
import { Parser } from "htmlparser2";
import { isDrawing, isEmblem, isMap } from "./picture-names.js";

/** Narrower images are icons, inline flags and map markers. */
const LEAST_WIDTH = 100;
/** Addresses round a width up to a standard size. This one stands for icons and for pictures alike. */
const DOUBTFUL_WIDTH = 120;

/**
 * Classes of what is not about the subject: hatnotes, notice boxes, sidebars, locator maps, and what editors
 * have marked as no page image.
 */
const ASIDES = new Set([
  ...["hatnote", "dablink", "rellink", "homonymie", "bandeau-container", "metadata", "ambox"],
  ...["sidebar", "navbox", "flagicon", "locmap", "geobox", "noviewer", "notpageimage"],
]);

/**
 * A Wikipedia's own files lie under its language in place of `commons`. A thumbnail's last segment tells its
 * width.
 */
const COMMONS_FOLDER = /^(?:https?:)?\/\/(?:upload|thumb)\.wikimedia\.org\/wikipedia\/commons\//;
const FILE_PATH = /\/commons\/(?:thumb\/)?\w\/\w\w\/([^/?]+)(?:\/[^/]*?(\d+)px-)?/;

/** The pieces from which infoboxes put a sports kit together, and the signature under a portrait. */
const NO_PICTURE = /^Kit |signature/i;
const MAP_ALT = /^\W*(?:map|carte|karte|mapa|mappa|kaart)\b/i;
/** The key to a map's colours. */
const LEGEND = /(?:^|\s)(?:legend(?:e-bloc\S*|-\S+)?(?:\s|$)|farblegende|leyenda)/i;

interface Shown {
  file: string;
  isAside: boolean;
  isMap: boolean;
}

/** The names of a lead's pictures that are on Commons and may show its subject, in their order. */
export function leadImages(html: string): string[] {
  const shown: Shown[] = [];
  let depth = 0;
  let asideDepth: number | undefined;
  /** The drawing whose caption is being read. */
  let captioned: Shown | undefined;
  new Parser({
    onopentag(name, attributes) {
      depth++;
      const { class: classes = "", alt = "" } = attributes;
      if (classes.split(/\s+/).some((one) => ASIDES.has(one))) asideDepth ??= depth;
      if (captioned && LEGEND.test(classes)) captioned.isMap = true;
      const file = name === "img" ? pictureOf(attributes) : undefined;
      if (file === undefined) return;
      shown.push({
        file,
        isAside: asideDepth !== undefined,
        isMap: isMap(file) || (isDrawing(file) && MAP_ALT.test(alt)),
      });
      captioned = isDrawing(file) ? shown.at(-1) : undefined;
    },
    onclosetag(name) {
      if (depth-- === asideDepth) asideDepth = undefined;
      if (name === "figure" || name === "td") captioned = undefined;
    },
  }).end(html);
  return shown.filter(showsSubject).map(({ file }) => file);
}

/** A map may have any name. But an SVG is never a photo, and an infobox keeps its maps together. */
function showsSubject({ file, isAside, isMap }: Shown, at: number, all: Shown[]): boolean {
  if (isAside || isMap) return false;
  if (!isDrawing(file) || isEmblem(file)) return true;
  return !/\.svg$/i.test(file) && !NO_PICTURE.test(file) && !(all[at - 1]?.isMap && all[at + 1]?.isMap);
}

/** The Commons file that an `img` shows, unless it is an icon. */
function pictureOf({ src = "", width }: Record<string, string | undefined>): string | undefined {
  const path = COMMONS_FOLDER.test(src) ? FILE_PATH.exec(src) : null;
  if (!path) return undefined;
  const file = percentDecode(path[1]).replaceAll("_", " ");
  const isLarge = Number(width) > 0 ? Number(width) >= LEAST_WIDTH : seemsLarge(file, path[2]);
  return isLarge ? file : undefined;
}

/** For HTML that has lost the `width` attribute, as `lead_html` has. */
function seemsLarge(file: string, widthInAddress: string | undefined): boolean {
  // A drawing that is shown unscaled is nearly always a small part of a diagram.
  if (widthInAddress === undefined) return !isDrawing(file);
  const width = Number(widthInAddress);
  return width >= LEAST_WIDTH && width !== DOUBTFUL_WIDTH;
}
