// What the view of a place shares with the notes that a job adds to it.
import type { Link } from "../answers.js";
import { type Child, el } from "./dom.js";

const OSM_TYPES: Record<string, string> = { n: "node", w: "way", r: "relation" };

export function section(title: string, rows: HTMLElement[] = [], selector = "ul.rows"): Child {
  return rows.length > 0 && el("section", el("h2", title), el(selector, ...rows));
}

export function osmLink(osm: string): Link {
  const url = `https://www.openstreetmap.org/${OSM_TYPES[osm[0]]}/${encodeURIComponent(osm.slice(1))}`;
  return { text: osm, url };
}
