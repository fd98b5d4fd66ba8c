// Every option of a job's steps, declared once. Each is a flag, an option of the library, and, if `run` takes
// it, a key of job.json, unless it is `unsaved` or `noted`.
import { z } from "zod";
import {
  area,
  box,
  choice,
  file,
  files,
  folder,
  folders,
  list,
  noted,
  number,
  onByDefault,
  percent,
  pick,
  required,
  type Shape,
  STEP_OPTIONS,
  type StepOptions,
  text,
  toggle,
  unsaved,
  type Values,
  varied,
} from "../work/options.js";
import type { StepName } from "../work/steps.js";

// Every step takes --inputs, so that a program can pass one list of flags to each.
const common = {
  ...STEP_OPTIONS,
  inputs: file("the file that names the job's input files and APIs (default: WORK/inputs.json)"),
};
const dumps = folder("the folder for downloads, which jobs may share (default: WORK/dumps)");
const languages = list(
  "codes",
  "Wikipedia languages to support besides en, de, fr and es, in display order, such as it,ja",
);
const unlinked = onByDefault("omit places that lie in the region or area but that no OSM object links to");
const unset = unsaved(list("keys", "remove these settings from WORK/job.json"));

export const ACCESS_OPTIONS = {
  contact: unsaved(
    text(
      "text",
      "your e-mail address or web page, which Wikimedia requires (default: " +
        "$WIKI_CONTACT, or the contact in inputs.json)",
    ),
  ),
  via: unsaved(
    text(
      "url",
      "send requests through this server: https://HOST/PATH becomes URL/HOST/PATH (default: $WIKI_VIA)",
    ),
  ),
};

const asking = {
  cache: folder(
    "a folder in which jobs share indexes, API responses and one rate limit (default: $WIKI_CACHE)",
  ),
  maxAge: noted(
    number(
      z.number().min(0),
      "a number of days, 0 or more",
      "days",
      "recheck stored API responses that are older than this many days; 0 rechecks all (default: 30)",
    ),
  ),
  ...ACCESS_OPTIONS,
};

/** The rules by which a job selects its places, and an export those of its file. */
export const SELECTION_OPTIONS = {
  kinds: list("list", "keep only these kinds or groups of kinds, such as sights,peak"),
  minRank: number(
    z.number().min(0).max(1),
    "a rank from 0 to 1",
    "rank",
    "keep only places with at least this rank, from 0 to 1",
  ),
  top: number(
    z.int().min(1),
    "a whole number from 1 up",
    "n",
    "keep only the n highest-ranked of the places that pass the other filters",
  ),
  area: area(
    "keep only places in this area: west,south,east,north in degrees; a GeoJSON, .poly or GPX file; " +
      "or an OSM boundary such as Ordino or r123",
  ),
  within: number(
    z.number().positive().max(1e6),
    "a number of metres, above 0 and up to 1000000",
    "metres",
    "if --area is a route, the maximum distance from it in metres (default: 500)",
  ),
};

/** A step takes these from `run` or job.json, and has no flags for them. */
function withoutFlags<Options extends Shape>(options: Options): Options {
  const entries = Object.entries(options).map(([name, each]) => [name, varied(each, { help: undefined })]);
  return Object.fromEntries(entries);
}

const fetch = {
  ...common,
  region: text("name", "the region to download from Geofabrik, by id, name or ISO code"),
  source: choice(["api", "dumps"], "where to read Wikidata and Wikipedia from: api or dumps (default: api)"),
  languages: varied(languages, {
    help: "the Wikipedia languages to take articles from, such as it,en (default: en)",
  }),
  dumps,
  mirror: text("url", "a mirror of dumps.wikimedia.org to try first"),
  unlinked,
  ...ACCESS_OPTIONS,
  unset,
  // For the estimates of the steps that wait for the downloads.
  ...withoutFlags({
    area: SELECTION_OPTIONS.area,
    within: SELECTION_OPTIONS.within,
    top: SELECTION_OPTIONS.top,
  }),
};

const subjects = {
  ...common,
  osm: files("an OpenStreetMap extract; repeat the option for several (default: those in inputs.json)"),
  bbox: box("keep only OSM objects whose bounding box intersects this one, in degrees"),
  out: file("the subjects file to write (default: WORK/subjects.ndjson)"),
  reindex: noted(toggle("read the extract again if the subjects file lacks data that exports need")),
};

const importing = {
  ...common,
  subjects: file("the subjects file, which lists the tagged OSM objects (default: WORK/subjects.ndjson)"),
  reindex: noted(toggle("read Wikidata again if the job or its index lacks data that exports need")),
  unlinked,
  languages,
  ...asking,
  ...withoutFlags({ area: SELECTION_OPTIONS.area, within: SELECTION_OPTIONS.within, osm: subjects.osm }),
};

const articles = {
  ...common,
  selected: file(
    "a JSON list of the subjects to get articles for (default: WORK/selected.json, or all subjects)",
  ),
  languages,
  ...asking,
  ...withoutFlags(SELECTION_OPTIONS),
};

const commons = {
  ...common,
  requests: file(
    "a JSON file of the Commons files and categories to get for each subject (default: WORK/requests.json)",
  ),
  mainPhotos: toggle("download one photo for each selected place"),
  api: text("url", "the api.php URL of a MediaWiki site to use instead of Commons"),
  ...asking,
};

const shards = {
  ...common,
  out: folder("the folder to write the shards to (default: WORK/out)"),
  counts: file("a JSON file of counts to merge into those of index.json"),
  done: noted(
    file("a JSON file of shards to list in index.json without writing them, as {PATH: {sha256, bytes}}"),
  ),
  keep: file("merge with earlier shards; give their index.json, or a JSON file with {before: [ENTRY]}"),
  text: onByDefault("omit the text of articles, and mark each one as missing"),
  overwrite: unsaved(toggle("replace and remove shards in --out that another job wrote")),
};

/** What both `export` and `run` take, and `run` passes on to its exports. */
const ofPlaces = {
  text: onByDefault("omit the text of articles"),
  html: onByDefault("omit each article's HTML from the places file, and keep its plain-text summary"),
  photoWidth: number(
    z.number().int().min(16).max(4096),
    "a whole number of pixels from 16 to 4096",
    "pixels",
    "shrink a GeoPackage's photos to this width in pixels, and store them as WebP (default: " +
      "keep them as downloaded)",
  ),
  overwrite: unsaved(toggle("replace an output even if this job did not write it, or it was edited")),
  maxLoss: unsaved(
    percent(
      "refuse to replace a places file if more than this percentage of its places, " +
        "texts or photos would be lost (default: 10)",
    ),
  ),
};

const exporting = {
  ...common,
  out: required(file("the file to write: .gpkg, .pmtiles, .geojson, .geojsonl, .parquet, .gpx or .kml")),
  /** Further work directories, which are only read. */
  also: folders(),
  languages: varied(languages, {
    help: "the languages to include, in order of preference, such as it,en (default: the job's languages)",
  }),
  bbox: box("keep only places in this bounding box, in degrees"),
  ...SELECTION_OPTIONS,
  qrank: varied(
    file("also rank places by page views; give a QRank CSV file, or the word latest to download it"),
    { keyword: "latest" },
  ),
  dumps,
  photos: noted(onByDefault("omit the photos")),
  ...ofPlaces,
  ...ACCESS_OPTIONS,
};

export const OPTIONS = { fetch, subjects, import: importing, articles, commons, shards, export: exporting };

/** `out` is the shards' folder, and `subjects` the file between the first two steps. */
export const RUN_OPTIONS = {
  ...fetch,
  ...subjects,
  ...importing,
  ...articles,
  ...commons,
  ...shards,
  ...ofPlaces,
  ...SELECTION_OPTIONS,
  osm: subjects.osm,
  text: onByDefault("omit the text of articles from the shards and the places files"),
  export: files("also write a places file, such as places.gpkg; repeat the option for several", 0),
};

const { restart: _, ...running } = STEP_OPTIONS;

export const UPDATE_OPTIONS = {
  ...running,
  work: required(files("one or more work directories")),
  maxAge: varied(asking.maxAge, {
    help: "skip jobs and API responses that were checked within this many days; 0 checks all (default: 1)",
  }),
  maxLoss: ofPlaces.maxLoss,
  overwrite: ofPlaces.overwrite,
  dryRun: unsaved(toggle("only show which jobs are due and how much they would download")),
  cache: asking.cache,
  ...ACCESS_OPTIONS,
};

export type OptionsOf<Name extends StepName> = StepOptions & Values<(typeof OPTIONS)[Name]>;
export type FetchOptions = Values<typeof fetch>;
export type SubjectsOptions = Values<typeof subjects>;
export type ImportOptions = Values<typeof importing>;
export type ArticlesOptions = Values<typeof articles>;
export type CommonsOptions = Values<typeof commons>;
export type ShardsOptions = Values<typeof shards>;
export type ExportOptions = Values<typeof exporting>;
export type RunOptions = Values<typeof RUN_OPTIONS>;
export type UpdateOptions = Values<typeof UPDATE_OPTIONS>;

/** What the options of `run`, or a job's settings, say to one step. */
export function optionsFor<Name extends StepName>(
  name: Name,
  run: Partial<RunOptions>,
): Partial<OptionsOf<Name>> {
  // The `languages` of a run shape the job, and reach an export that way.
  const taken = name === "export" ? { ...common, dumps, ...ofPlaces, ...ACCESS_OPTIONS } : OPTIONS[name];
  const options = pick(taken, name === "subjects" ? { ...run, out: run.subjects } : run);
  const ofJob = pick({ ...SELECTION_OPTIONS, bbox: subjects.bbox, osm: subjects.osm }, run);
  return (name === "export" ? { ...options, ofJob } : options) as Partial<OptionsOf<Name>>;
}
