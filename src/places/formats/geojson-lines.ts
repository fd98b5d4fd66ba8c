import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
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

/** The format has no header. So the first feature has a further member: the SHA-256 of all bytes after it. */
export function sealOf(digest: string): string {
  return `{"type":"Feature","sha256":"${digest}",`;
}

export function openGeoJsonLines(path: string): PlacesWriter {
  const file = openSync(path, "w");
  const hash = createHash("sha256");
  let isEmpty = true;
  return {
    add(place) {
      let line = `${JSON.stringify(featureOf(place))}\n`;
      if (isEmpty) {
        writeFileSync(file, sealOf("0".repeat(64)));
        line = line.slice('{"type":"Feature",'.length);
        isEmpty = false;
      }
      hash.update(line);
      writeFileSync(file, line);
    },
    finish() {
      if (!isEmpty) writeSync(file, sealOf(hash.digest("hex")), 0);
      return [];
    },
    close: () => closeSync(file),
  };
}
