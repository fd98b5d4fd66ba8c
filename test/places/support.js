import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import Database from "better-sqlite3";
import { foldedForms } from "../../dist/model/search-folding.js";
import { FORMATS } from "../../dist/places/formats/list.js";
import { Ranking } from "../../dist/places/ranking.js";
import { scratch } from "../support/wiki.js";

export const OGR2OGR = process.env.WIKI_OGR2OGR || "ogr2ogr";
const VALIDATOR = ["/usr/bin/python3", "-m", "osgeo_utils.samples.validate_gpkg"];
const gdalFormats = spawnSync(OGR2OGR, ["--formats"], { encoding: "utf8" }).stdout ?? "";
const hasValidator = spawnSync(VALIDATOR[0], ["-c", "import osgeo_utils"]).status === 0;

export const needsValidator = { skip: !hasValidator && "Debian's python3-gdal is not installed" };

/** The `skip` option of a test that has GDAL read a format. */
export function needsGdal(driver) {
  const reason = `neither WIKI_OGR2OGR nor the PATH has an ogr2ogr that reads ${driver}`;
  return { skip: !gdalFormats.includes(driver) && reason };
}

export function validateGeoPackage(path) {
  execFileSync(VALIDATOR[0], [...VALIDATOR.slice(1), "--extra", "--warning-as-error", path]);
}

/** The features of a file's places as GDAL reads them, in WGS 84. */
export function readWithGdal(
  path,
  layer = { ".gpkg": "places", ".pmtiles": "places", ".gpx": "waypoints" }[extname(path)],
) {
  // A conda environment that is not activated does not find its projections.
  const projections = join(dirname(OGR2OGR), "../share/proj");
  const env = { ...process.env, ...(existsSync(projections) && { PROJ_DATA: projections }) };
  const args = ["-f", "GeoJSON", "-t_srs", "EPSG:4326", "-explodecollections", "/vsistdout/", path].concat(
    layer ?? [],
  );
  return JSON.parse(execFileSync(OGR2OGR, args, { env, maxBuffer: 2 ** 28 })).features;
}

export function rowsOf(path, sql, ...parameters) {
  const database = new Database(path, { readonly: true });
  try {
    return database.prepare(sql).all(...parameters);
  } finally {
    database.close();
  }
}

/** The blocks in a language on the page about places. */
export function examplesIn(language) {
  const page = readFileSync(new URL("../../docs/places.md", import.meta.url), "utf8");
  return [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);
}

export function ranked(places) {
  const ranking = new Ranking(places.length);
  for (const [index, place] of places.entries()) ranking.add(index, place);
  return ranking.finish();
}

/** Writes invented places, of which only the position is required, with the product's writer. */
export async function writePlaces(sketches, suffix = ".gpkg") {
  const places = sketches.map(({ aliases = [], ...sketch }, index) => {
    const { name = `Place ${index + 1}`, lon, lat } = sketch;
    const names = [name, ...aliases].flatMap((text) =>
      foldedForms(text).map((folded) => ({ language: "en", name: text, folded, is_title: false })),
    );
    const rest = { bounds: [lon, lat, lon, lat], sitelinks: 0, osm: [`n${index + 1}`], names };
    const texts = [{ language: "en", name }];
    return { id: `Q${index + 1}`, name, kind: "other", rank: 0.5, texts, ...rest, ...sketch };
  });
  const { subjects, zooms } = ranked(places);
  const path = join(scratch(), `places${suffix}`);
  const open = await FORMATS.find((format) => format.suffix === suffix).load();
  const writer = open(path, { languages: ["en"], sources: [], attribution: "Invented" });
  for (const [at, index] of subjects.entries()) writer.add({ ...places[index], min_zoom: zooms[at] });
  for await (const _ of writer.finish());
  writer.close();
  return path;
}
