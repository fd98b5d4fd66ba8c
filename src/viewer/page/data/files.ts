import type { MapPlace, PlaceEntry } from "../../answers.js";
import { load } from "../request.js";

const MOST_KEPT = 400;
const kept = new Map<string, Promise<unknown>>();

/** Loads a file of the places once for each version of them. One that failed is tried again. */
export function loadOnce<Content>(path: string, version: string): Promise<Content> {
  const url = `${path}?version=${version}`;
  const content = kept.get(url) ?? load(url);
  // The one that was used last goes to the end.
  kept.delete(url);
  kept.set(url, content);
  content.catch(() => kept.delete(url));
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value as string);
  return content as Promise<Content>;
}

export function placeOf([id, name, kind, description, rank, min_zoom, lon, lat]: PlaceEntry): MapPlace {
  return { id, name, kind, description, rank, min_zoom, point: [lon, lat] };
}
