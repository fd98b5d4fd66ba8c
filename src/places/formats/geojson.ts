import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { PLACE_COLUMNS } from "../fields.js";
import { type About, type Place, type PlacePhoto, valuesOf } from "../place.js";
import type { PlacesWriter } from "./format.js";
import { BLANK_SEAL, seal } from "./seal.js";

function photoProperties({ data: _, ...rest }: PlacePhoto): object {
  return rest;
}

export function propertiesOf(place: Place): object {
  const columns = Object.fromEntries(valuesOf(place).map((value, at) => [PLACE_COLUMNS[at], value]));
  const texts = Object.fromEntries(place.texts.map(({ language, ...text }) => [language, text]));
  return { ...columns, osm: place.osm, texts, photo: place.photo ? photoProperties(place.photo) : null };
}

function featureOf(place: Place): object {
  const geometry = { type: "Point", coordinates: [place.lon, place.lat] };
  return { type: "Feature", geometry, properties: propertiesOf(place) };
}

/** GeoJSON lines have no header. So the first feature has a further member: the SHA-256 of all bytes after it. */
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

export function openGeoJson(path: string, { attribution }: About): PlacesWriter {
  const file = openSync(path, "w");
  const head = JSON.stringify({ type: "FeatureCollection", name: "places", seal: BLANK_SEAL, attribution });
  writeFileSync(file, `${head.slice(0, -1)},"features":[`);
  let count = 0;
  return {
    add: (place) => writeFileSync(file, `${count++ ? "," : ""}\n${JSON.stringify(featureOf(place))}`),
    async *finish() {
      writeFileSync(file, "\n]}\n");
      yield seal(path);
    },
    close: () => closeSync(file),
  };
}
