// The places along a route from the reader's own file. The file is read in the browser and goes nowhere.
import { parseShapes } from "../../inputs/shapes.js";
import { extentOf, type Path, uniteExtents } from "../../model/extents.js";
import { DEFAULT_WITHIN, Route } from "../../model/route.js";
import { counted, formatBytes } from "../../model/units.js";
import { hashOf } from "./address.js";
import { button, byId, el, inward, problem } from "./dom.js";
import { kindIcon } from "./icons.js";
import { kindName } from "./kinds.js";
import { formatDistance, listRow, longList } from "./lists.js";
import type { Scene } from "./scene.js";

/** The page stands still while it parses, and a phone has little memory. */
const MOST_BYTES = 25e6;
/** How near to the route a place may be asked to be, in metres. */
const REACHES = [100, DEFAULT_WITHIN, 2000, 5000];
const TITLE = "Along your route";

/** Chosen or dropped, and not read yet. */
let waiting: File | undefined;

async function readLines(file: File): Promise<Path[]> {
  const { name, size } = file;
  if (size > MOST_BYTES)
    throw new Error(
      `${name} is larger than the limit of ${formatBytes(MOST_BYTES)}. Simplify it, or split it.`,
    );
  const text = await file.text().catch(() => {
    throw new Error(`${name} cannot be read. Choose a GPX file.`);
  });
  const { lines } = parseShapes(text, name);
  if (lines.length === 0) throw new Error(`${name} has only areas. Choose a file with a track or a route.`);
  return lines;
}

export function routeFileButton(label: string): HTMLElement {
  return button("button.action", label, () => byId("route-file").click());
}

export async function showRoute({ map, isWanted, signal, show }: Scene, metres: string): Promise<void> {
  const within = REACHES.find((each) => String(each) === metres) ?? DEFAULT_WITHIN;
  const file = waiting;
  let failure: HTMLElement | undefined;
  try {
    if (file) {
      const lines = await readLines(file);
      signal.throwIfAborted();
      map.places.setRoute({ name: file.name, lines, measured: new Route(lines), within });
    }
  } catch (error) {
    failure = problem(error);
  }
  // A view that has replaced this one reads the file itself.
  signal.throwIfAborted();
  waiting = undefined;
  const { route } = map.places;
  const privacy = el("p.credit", "The file stays on your device.");
  if (!route) {
    const hint = el("p", "Choose a GPX file, or drop one on the map, to see the places along it.");
    return show(TITLE, failure, hint, el("p.actions", routeFileButton("Choose a GPX file…")), privacy);
  }
  if (route.within !== within) map.places.setRoute({ ...route, within });
  const along = (await map.places.alongRoute()).filter(isWanted);
  signal.throwIfAborted();
  map.fit(route.lines.map(extentOf).reduce(uniteExtents));
  const remove = (): void => {
    map.places.setRoute(undefined);
    location.assign(hashOf(""));
  };
  const reach = (each: number): HTMLElement =>
    Object.assign(inward("a", hashOf("route", String(each)), formatDistance(each)), {
      ariaCurrent: String(each === within),
    });
  const row = (place: (typeof along)[number]): HTMLElement =>
    listRow(
      hashOf("place", place.id),
      kindIcon(place.kind),
      place.name ?? place.id,
      `${kindName(place.kind)} · ${place.distance < 10 ? "on the route" : `${formatDistance(place.distance)} away`}`,
      el("span.muted", `km ${(place.along / 1000).toFixed(1)}`),
    );
  show(
    TITLE,
    failure,
    el("p.muted", `${route.name} · ${formatDistance(route.measured.length)}`),
    el("div.chips", el("span.label", "Within"), ...REACHES.map(reach)),
    el("h2", `${counted(along.length, "place")}, from start to end`),
    longList(along, row),
    el("p.actions", routeFileButton("Another file…"), button("button.action", "Remove the route", remove)),
    privacy,
  );
}

/** A file may be chosen, or dropped anywhere on the page. */
export function wireRouteFiles(): void {
  const open = (file?: File): void => {
    waiting = file;
    if (file) location.assign(hashOf("route"));
  };
  const input = byId("route-file") as HTMLInputElement;
  input.addEventListener("change", () => {
    open(input.files?.[0]);
    // Otherwise the same file could not be chosen again.
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"] as const)
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").hidden = type !== "dragover";
      if (type === "drop") open(event.dataTransfer.files[0]);
    });
}
