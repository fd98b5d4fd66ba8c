// GPX and KML: a place is a named point with a few sentences, for a device or a map app.
import { closeSync, createReadStream, openSync, rmSync, writeFileSync } from "node:fs";
import type { Shapes } from "../../inputs/shapes.js";
import { wrapped } from "../../model/extents.js";
import { escapedText } from "../../model/markup.js";
import { PLACE_COLUMNS, type PlaceRow, type TextRow } from "../fields.js";
import { GROUP_OF_KIND, GROUPS, type Kind } from "../kind-list.js";
import type { About } from "../place.js";
import { JOURNAL_SUFFIX, type PlacesWriter } from "./format.js";
import { BLANK_SEAL, seal } from "./seal.js";

/** What these formats use of a place. Its texts come the best first. */
export type Waypoint = Partial<PlaceRow> &
  Pick<PlaceRow, "id" | "kind" | "lon" | "lat"> & { texts: Partial<Omit<TextRow, "language">>[] };

export interface WaypointWriter extends PlacesWriter {
  add(place: Waypoint): void;
}

export interface NamedRoute extends Pick<Shapes, "lines" | "elevations"> {
  name: string;
}

export type OpenWaypoints = (
  path: string,
  about: Pick<About, "attribution">,
  route?: NamedRoute,
) => WaypointWriter;

const XML_START = `<?xml version="1.0" encoding="UTF-8"?>\n<!-- ${BLANK_SEAL} -->\n`;
/** XML has no way to write the others, not even by number. */
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const FOLDERS = [...GROUPS, "other"];
/** The rest of a place's fields go into KML's `ExtendedData`. */
const NOT_DATA = ["name", "lon", "lat", "west", "south", "east", "north", "min_zoom"];

/** Garmin's names, which other programs know too. */
const SYMBOLS: Record<string, Kind[]> = {
  "City (Large)": ["country", "region"],
  "City (Small)": ["settlement"],
  Summit: ["peak", "range", "pass"],
  "Scenic Area": ["island", "valley", "glacier", "landscape", "waterfall", "attraction"],
  Tunnel: ["cave"],
  Park: ["park"],
  Beach: ["beach"],
  "Water Source": ["sea", "lake", "river", "spring"],
  Church: ["church"],
  "Ghost Town": ["ruins"],
  Museum: ["museum", "castle", "monument"],
  "Live Theater": ["theatre"],
  "Tall Tower": ["tower"],
  Bridge: ["bridge"],
  "Ground Transportation": ["station"],
  Airport: ["airport"],
  "Trail Head": ["route"],
  Lodge: ["hut"],
  Lodging: ["hotel"],
  School: ["school"],
  Stadium: ["sport"],
  Building: ["building", "temple"],
};
const SYMBOL_OF_KIND = new Map<string, string>(
  Object.entries(SYMBOLS).flatMap(([symbol, kinds]) => kinds.map((kind) => [kind, symbol] as const)),
);

const xmlText = (text: string): string => escapedText(text.replace(NOT_XML, "")).replaceAll('"', "&quot;");
/** XML's decimals have no exponent. */
const decimal = (value: number): string => value.toFixed(7).replace(/\.?0+$/, "");

/** Nothing, if there is no value. */
function element(name: string, value: string | number | null | undefined): string {
  const text = typeof value === "number" ? decimal(value) : xmlText(value ?? "");
  return text && `<${name}>${text}</${name}>`;
}

/** The first summary with its credit, or else a description. */
function wordsOf({ texts }: Waypoint): { paragraphs: string[]; url?: string | null } {
  const article = texts.find((text) => text.summary) ?? texts.find((text) => text.url);
  const description = texts.find((text) => text.description)?.description;
  const paragraphs = article?.summary ? [article.summary, article.credit] : [description];
  return { paragraphs: paragraphs.flatMap((text) => text ?? []), url: article?.url };
}

/** GPX's longitudes end before 180. */
function gpxPosition(lon: number, lat: number): string {
  return `lat="${decimal(lat)}" lon="${decimal(wrapped(lon) === 180 ? -180 : wrapped(lon))}"`;
}

function gpxWaypoint(place: Waypoint): string {
  const { paragraphs, url } = wordsOf(place);
  const children = [
    element("ele", place.elevation),
    element("name", place.name ?? place.id),
    element("desc", paragraphs.join("\n\n")),
    element("src", place.id),
    url ? `<link href="${xmlText(url)}"/>` : "",
    element("sym", SYMBOL_OF_KIND.get(place.kind) ?? "Waypoint"),
    element("type", place.kind),
  ];
  return `<wpt ${gpxPosition(place.lon, place.lat)}>${children.join("")}</wpt>\n`;
}

function gpxTrack({ name, lines, elevations }: NamedRoute): string {
  const segments = lines.map((line, index) => {
    const points = Array.from({ length: line.length / 2 }, (_, at) => {
      const position = gpxPosition(line[2 * at], line[2 * at + 1]);
      return `<trkpt ${position}>${element("ele", elevations[index][at])}</trkpt>\n`;
    });
    return `<trkseg>\n${points.join("")}</trkseg>`;
  });
  return `<trk>${element("name", name)}${segments.join("")}</trk>\n`;
}

export const openGpx: OpenWaypoints = (path, { attribution }, route) => {
  const file = openSync(path, "w");
  const root = '<gpx version="1.1" creator="wiki-shards" xmlns="http://www.topografix.com/GPX/1/1">';
  const metadata = element("name", route?.name) + element("desc", attribution);
  writeFileSync(file, `${XML_START}${root}\n<metadata>${metadata}</metadata>\n`);
  return {
    add: (place) => writeFileSync(file, gpxWaypoint(place)),
    async *finish() {
      writeFileSync(file, `${route ? gpxTrack(route) : ""}</gpx>\n`);
      yield seal(path);
    },
    close: () => closeSync(file),
  };
};

/** Apps show a description as HTML, so its text is escaped twice. */
function kmlDescription(paragraphs: string[], url?: string | null): string {
  const html = [...paragraphs.map(xmlText), ...(url ? [`<a href="${xmlText(url)}">Wikipedia</a>`] : [])];
  return element("description", html.map((paragraph) => `<p>${paragraph}</p>`).join(""));
}

function kmlPlacemark(place: Waypoint): string {
  const { paragraphs, url } = wordsOf(place);
  const data = PLACE_COLUMNS.map((name) => {
    const value = NOT_DATA.includes(name) ? "" : element("value", place[name]);
    return value && `<Data name="${name}">${value}</Data>`;
  });
  const children = [
    element("name", place.name ?? place.id),
    kmlDescription(paragraphs, url),
    `<ExtendedData>${data.join("")}</ExtendedData>`,
    `<Point><coordinates>${decimal(place.lon)},${decimal(place.lat)}</coordinates></Point>`,
  ];
  return `<Placemark>${children.join("")}</Placemark>\n`;
}

function kmlRoute({ name, lines }: NamedRoute): string {
  const placemarks = lines.map((line) => {
    // A line needs two points.
    const nodes = line.length > 2 ? line : [...line, ...line];
    const text = nodes.map((degrees, at) =>
      at % 2 ? `${decimal(degrees)} ` : `${decimal(wrapped(degrees))},`,
    );
    const geometry = `<tessellate>1</tessellate><coordinates>${text.join("").trim()}</coordinates>`;
    return `<Placemark>${element("name", name)}<LineString>${geometry}</LineString></Placemark>\n`;
  });
  return `<Folder><name>route</name>\n${placemarks.join("")}</Folder>\n`;
}

export const openKml: OpenWaypoints = (path, { attribution }, route) => {
  const file = openSync(path, "w");
  // Places come by rank, so each folder waits in a file of its own, which has no name for a kill to leave.
  const spools = new Map<string, number>();
  function spoolOf(folder: string): number {
    const known = spools.get(folder);
    if (known !== undefined) return known;
    const spool = openSync(path + JOURNAL_SUFFIX, "w+");
    spools.set(folder, spool);
    rmSync(path + JOURNAL_SUFFIX);
    return spool;
  }
  return {
    add: (place) => writeFileSync(spoolOf(GROUP_OF_KIND[place.kind as Kind] ?? "other"), kmlPlacemark(place)),
    async *finish() {
      const head = element("name", route?.name ?? "Places") + kmlDescription([attribution]);
      writeFileSync(file, `${XML_START}<kml xmlns="http://www.opengis.net/kml/2.2"><Document>${head}\n`);
      for (const folder of FOLDERS.filter((name) => spools.has(name))) {
        writeFileSync(file, `<Folder><name>${folder}</name>\n`);
        for await (const chunk of createReadStream("", { fd: spoolOf(folder), start: 0, autoClose: false }))
          writeFileSync(file, chunk);
        yield writeFileSync(file, "</Folder>\n");
      }
      writeFileSync(file, `${route ? kmlRoute(route) : ""}</Document></kml>\n`);
      yield seal(path);
    },
    close() {
      for (const each of [file, ...spools.values()]) closeSync(each);
    },
  };
};
