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
const common = { ...STEP_OPTIONS, inputs: file("the list of dumps (default: WORK/inputs.json)") };
const dumps = folder("the folder for downloads, which jobs may share (default: WORK/dumps)");
const languages = list(
  "codes",
  "further Wikipedias to support, such as it,ja, in the order in which to show them",
);
const unlinked = onByDefault("leave out the places in the region or area that OSM does not link");
const unset = unsaved(list("keys", "remove these settings from WORK/job.json"));

export const ACCESS_OPTIONS = {
  contact: unsaved(
    text(
      "text",
      "your e-mail address or web page, which Wikimedia requires (default: WIKI_CONTACT, or inputs.json)",
    ),
  ),
  via: unsaved(text("url", "send each request for https://HOST/PATH to URL/HOST/PATH (default: WIKI_VIA)")),
};

const asking = {
  cache: folder("share what other jobs can use too, and one pace, through this folder (default: WIKI_CACHE)"),
  maxAge: noted(
    number(
      z.number().min(0),
      "a number of days, 0 or more",
      "days",
      "check the APIs' answers that are older; 0 checks all (default: 30)",
    ),
  ),
  ...ACCESS_OPTIONS,
};

/** The rules by which a job selects its places, and an export those of its file. */
export const SELECTION_OPTIONS = {
  kinds: list("list", "only these kinds or groups of kinds, such as sights,peak"),
  minRank: number(z.number().min(0).max(1), "a rank from 0 to 1", "rank", "only places of this rank or more"),
  top: number(
    z.int().min(1),
    "a whole number from 1 up",
    "n",
    "only the n highest ranks, after the other rules",
  ),
  area: area("only places in w,s,e,n, a GeoJSON, .poly or GPX file, or a boundary such as Ordino or r123"),
  within: number(
    z.number().positive().max(1e6),
    "a number of metres, above 0 and up to 1000000",
    "metres",
    "how near to the lines of --area (default: 500)",
  ),
};

/** A step takes these from `run` or job.json, and has no flags for them. */
function withoutFlags<Options extends Shape>(options: Options): Options {
  const entries = Object.entries(options).map(([name, each]) => [name, varied(each, { help: undefined })]);
  return Object.fromEntries(entries);
}

const fetch = {
  ...common,
  region: text("name", "download this region of Geofabrik: an id, a name or an ISO code"),
  source: choice(["api", "dumps"], "Wikidata and Wikipedia from api or dumps (default: api)"),
  languages: varied(languages, { help: "the Wikipedias to take articles from, such as it,en (default: en)" }),
  dumps,
  mirror: text("url", "a mirror of dumps.wikimedia.org to ask first"),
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
  osm: files("an OpenStreetMap extract; repeat it for more (default: from inputs.json)"),
  bbox: box("keep only subjects whose box meets this one"),
  out: file("where to write them (default: WORK/subjects.ndjson)"),
  reindex: noted(toggle("read the extract again if the job's subjects lack what places need")),
};

const importing = {
  ...common,
  subjects: file("the subjects (default: WORK/subjects.ndjson)"),
  reindex: noted(toggle("read Wikidata again if the job or its index lacks what places need")),
  unlinked,
  languages,
  ...asking,
  ...withoutFlags({ area: SELECTION_OPTIONS.area, within: SELECTION_OPTIONS.within, osm: subjects.osm }),
};

const articles = {
  ...common,
  selected: file("whose articles to keep (default: WORK/selected.json, else everyone's)"),
  languages,
  ...asking,
  ...withoutFlags(SELECTION_OPTIONS),
};

const commons = {
  ...common,
  requests: file("what to ask Commons for, by subject (default: WORK/requests.json)"),
  mainPhotos: toggle("also fetch one photo for each selected subject"),
  api: text("url", "the api.php of another MediaWiki to ask"),
  ...asking,
};

const shards = {
  ...common,
  out: folder("where to write the shards (default: WORK/out)"),
  counts: file("a JSON object to merge into the counts of index.json"),
  done: noted(file("shards to list without writing them, as {PATH: {sha256, bytes}}")),
  keep: file("merge with earlier shards: their index.json, or {before: [ENTRY]}"),
  text: onByDefault("ship each article as missing, without its text"),
  overwrite: unsaved(toggle("replace and remove shards in --out that another job wrote")),
};

/** What both `export` and `run` take, and `run` passes on to its exports. */
const ofPlaces = {
  text: onByDefault("leave the articles' texts out"),
  html: onByDefault("leave the leads' HTML out of a places file, and keep their summaries"),
  photoWidth: number(
    z.number().int().min(16).max(4096),
    "a whole number of pixels from 16 to 4096",
    "pixels",
    "shrink a GeoPackage's photos to this width, and store them as WebP",
  ),
  overwrite: unsaved(toggle("replace an output that is not this job's, or that was edited")),
  maxLoss: unsaved(
    percent("keep the old file if a job gives this much fewer places, texts or photos (default: 10)"),
  ),
};

const exporting = {
  ...common,
  out: required(file("the file to write: .gpkg, .pmtiles, .geojson, .geojsonl, .parquet, .gpx or .kml")),
  /** Further work directories, which are only read. */
  also: folders(),
  languages: varied(languages, { help: "the languages to put in, the first preferred, such as it,en" }),
  bbox: box("only places in this box"),
  ...SELECTION_OPTIONS,
  qrank: varied(file("rank by page views too, from QRank's CSV; latest downloads it"), { keyword: "latest" }),
  dumps,
  photos: noted(onByDefault("leave the photos out")),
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
  text: onByDefault("leave the articles' texts out of the shards and the exports"),
  export: files("also write a places file, such as places.gpkg; repeat it for more", 0),
};

const { restart: _, ...running } = STEP_OPTIONS;

export const UPDATE_OPTIONS = {
  ...running,
  work: required(files("one or more work directories")),
  maxAge: varied(asking.maxAge, {
    help: "leave alone a job, and any answer, that is no older; 0 checks all (default: 1)",
  }),
  maxLoss: ofPlaces.maxLoss,
  overwrite: ofPlaces.overwrite,
  dryRun: unsaved(toggle("say which jobs are due and what they would download, and stop")),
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
