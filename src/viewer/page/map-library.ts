// MapLibre stays out of the bundle, so that a browser keeps it when the page changes.
import type * as MapLibre from "maplibre-gl";

const beside = (name: string): string => new URL(name, import.meta.url).href;

export const maplibre: typeof MapLibre = await import(beside("maplibre-gl.js"));
maplibre.setWorkerUrl(beside("maplibre-gl-worker.js"));
