import { closeSync, openSync, writeFileSync } from "node:fs";
import { PLACE_COLUMNS } from "../fields.js";
import { type Place, type PlacePhoto, valuesOf } from "../place.js";
import type { PlacesWriter } from "./format.js";

function photoProperties({ data: _, ...rest }: PlacePhoto): object {
  return rest;
}

function featureOf(place: Place): object {
  const { lon, lat, osm } = place;
  const columns = Object.fromEntries(valuesOf(place).map((value, at) => [PLACE_COLUMNS[at], value]));
  const texts = Object.fromEntries(place.texts.map(({ language, ...text }) => [language, text]));
  return {
    type: "Feature",
    geometry: { type: "Point", coordinates: [lon, lat] },
    properties: { ...columns, osm, texts, photo: place.photo ? photoProperties(place.photo) : null },
  };
}

export function openGeoJsonLines(path: string): PlacesWriter {
  const file = openSync(path, "w");
  return {
    add: (place) => writeFileSync(file, `${JSON.stringify(featureOf(place))}\n`),
    finish: () => [],
    close: () => closeSync(file),
  };
}
