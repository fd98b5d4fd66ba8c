// What is done with each frozen folder. After a change here, run scripts/freeze-release.js --answers-only.
//
// A step is one of:
//   command   a command line. `resumes` is a stage that must not begin at 0, and `skips` are stages of which
//             it is noted whether they ran. It may ask the services for nothing that the release did not,
//             unless it matches `mayAsk`.
//   view      what to give to `wiki view`
//   shards    an output folder
//   castle    a places file, in which to look at one place
//   file      a file or folder, whose bytes are compared
//   remove    paths to delete
// With `typesOnly`, the answer's values are free, but for the fields in `exact`.
import { API, isPhoto, ORIGIN } from "./services.js";

const command = (line, more) => ({ command: line, ...more });
const remove = (...names) => ({ remove: names.map((name) => `dumps/${name}`) });

export const RUN = `run --api ${API}`;
const STATUS = command("status");
const SHARDS = { shards: "out" };
// The names of stages are no promise. When one changes, add the new name to its pattern.
const FIRST_PASS = /^reading Wikidata/;
const READING = /^reading/;
const IMPORT_SCANS = [/^reading the redirect table/, /^reading the page table/, FIRST_PASS];
const WIKIDATA = ["wikidata.json.bz2", "page.sql.gz", "redirect.sql.gz"];
const snapshots = (...languages) => languages.map((language) => `${language}wiki.json.tar.gz`);
const NO_DUMPS = remove("region.osm.pbf", ...WIKIDATA, ...snapshots("en", "de", "fr", "es"));

function stoppedImport(name, about, more) {
  return { about, archive: name, steps: [STATUS, command(RUN, { skips: IMPORT_SCANS, ...more }), SHARDS] };
}

const JOBS = {
  finished: {
    about: "a finished job answers every question as it did, and has nothing left to do",
    archive: "finished",
    steps: [
      STATUS,
      command("failures"),
      ...["n5", "n7", "n30"].map((id) => command(`why ${id}`)),
      command("verify out"),
      command("candidates --out candidates.ndjson"),
      { file: "candidates.ndjson" },
      command("facts --selected dumps/ids.json --requests dumps/links.json --out batch"),
      { file: "batch/content" },
      { view: "--work ." },
      command(RUN, { skips: IMPORT_SCANS }),
      SHARDS,
    ],
  },
  "finished-without-dumps": {
    about: "a finished job needs no dump to write its shards again",
    archive: "finished",
    steps: [
      NO_DUMPS,
      command("import"),
      command("articles"),
      command("shards --out again"),
      { shards: "again" },
      command("shards --out bare --no-text"),
      { shards: "bare" },
    ],
  },
  "import-redirects": stoppedImport("import-redirects", "killed in the page table"),
  "import-bz2": stoppedImport("import-bz2", "killed in the first pass over a .bz2", { resumes: FIRST_PASS }),
  "import-gz": stoppedImport("import-gz", "interrupted in the first pass over a .gz", {
    resumes: FIRST_PASS,
  }),
  "import-unhashed": stoppedImport("import-unhashed", "killed before the dump's digest was known", {
    skips: [],
  }),
  "import-closure": stoppedImport("import-closure", "killed after the first pass"),
  articles: {
    about: "killed in the middle of the German snapshot",
    archive: "articles",
    steps: [STATUS, command("why n7"), command(RUN, { skips: IMPORT_SCANS }), SHARDS],
  },
  "articles-without-dumps": {
    about: "the same, when the dumps that it has read are gone",
    archive: "articles",
    steps: [
      remove("region.osm.pbf", ...WIKIDATA, ...snapshots("fr", "es")),
      command("articles"),
      command("shards"),
      SHARDS,
    ],
  },
  "commons-busy": {
    about: "after a busy stop, only the photos that are still wanted are fetched",
    archive: "commons-busy",
    steps: [STATUS, command(RUN), SHARDS, STATUS],
  },
  "commons-open": {
    about: "requests that a failure and a kill left open are answered by a call that names none",
    archive: "commons-open",
    steps: [
      NO_DUMPS,
      STATUS,
      command(`commons --requests dumps/no-requests.json --api ${API}`),
      command("shards"),
      SHARDS,
    ],
  },
  cache: {
    about: "a new job from the cache does not scan Wikidata again",
    archive: "cache",
    steps: [command(`${RUN} --cache cache`, { skips: IMPORT_SCANS }), SHARDS],
  },
};

const XML = "dumps/pages.xml.bz2";
const GRAPH_DUMPS = ["page", "redirect", "pagelinks", "linktarget"].map(
  (table) => `--${table} dumps/xxwiki-${table}.sql.gz`,
);

export const MAKE = {
  store: `store make ${XML}`,
  index: "index make",
  tables: `tables ${XML}`,
  ndjson: `tables ${XML} --format ndjson --out ndjson`,
  aliases: `aliases make ${XML}`,
  graph: `graph make ${GRAPH_DUMPS.join(" ")}`,
};

const STORE_QUERY = command("store query ferry ~mill");
const INDEX_QUERY = command("index query only47x");
const ALIASES = [{ file: "aliases.json" }, command("aliases query Oldtown_40")];
const GRAPH_PATH = command("graph path Town_1 Oldtown_50 -n 3");

const CORPUS = {
  "corpus-finished": {
    about: "every format answers as it did, and more is made from it",
    archive: "corpus-finished",
    steps: [
      STATUS,
      command("failures"),
      command("store get Oldtown_10"),
      STORE_QUERY,
      INDEX_QUERY,
      command("aliases query borough_7"),
      ...ALIASES,
      command("graph path Town_1 Oldtown_50 -n 3 --dot"),
      command("graph links Town_3 --incoming"),
      command(`${MAKE.graph} --sdow sdow.sqlite`, { skips: [READING] }),
      command(MAKE.ndjson, { skips: [READING] }),
      { file: "ndjson" },
    ],
  },
  wiktionary: {
    about: "an index still filters by language and part of speech",
    archive: "wiktionary",
    steps: [command(["index", "query", "star +lang:english +gram:noun", "--full"])],
  },
  "corpus-reading": {
    about: "each command, killed in the middle of a dump, goes on from there",
    archive: "corpus-reading",
    steps: [
      STORE_QUERY,
      command(MAKE.store, { resumes: READING }),
      { file: "store/pages.zst" },
      STORE_QUERY,
      command(MAKE.ndjson, { resumes: READING }),
      { file: "ndjson" },
      command(MAKE.aliases, { resumes: READING }),
      ...ALIASES,
      command(MAKE.graph, { resumes: /^reading the pagelinks table/ }),
      GRAPH_PATH,
    ],
  },
  "corpus-writing": {
    about: "each command, stopped after it has read its dumps, finishes",
    archive: "corpus-writing",
    steps: [
      command("index query only5x"),
      command(MAKE.index),
      INDEX_QUERY,
      command(MAKE.ndjson, { skips: [READING] }),
      { file: "ndjson" },
      command(MAKE.aliases, { skips: [READING] }),
      ...ALIASES,
      command(MAKE.graph, { skips: [READING] }),
      GRAPH_PATH,
    ],
  },
};

const busyPhotos = (request) => (isPhoto(request) ? { status: 429 } : undefined);

const NEW_JOBS = {
  "step-by-step": {
    about: "each step of a new job gives the released result, and each refusal the released error",
    hasRefusals: true,
    archive: "new",
    steps: [
      command(`${RUN} --dry-run`, { typesOnly: true }),
      command("shards"),
      command("subjects --no-such-flag"),
      command("subjects", { env: { WIKI_OSMIUM: "no/osmium" } }),
      command("subjects", { env: { WIKI_OSMIUM: "", OBC_OSMIUM: "no/osmium" } }),
      command("subjects", { env: { WIKI_RESERVE: "900PB" } }),
      command("subjects"),
      command("import", { skips: IMPORT_SCANS }),
      command("articles"),
      command(`commons --api ${API}`, { env: { WIKI_CONTACT: "two\nlines" } }),
      command(`commons --api ${API}`, { env: { http_proxy: "not an address" } }),
      command(`commons --api ${API}`, { intercept: busyPhotos, typesOnly: true }),
      command(`commons --api ${API} --main-photos`),
      command("shards"),
      SHARDS,
      { remove: ["out/common.tar.zst"] },
      command("verify out", { typesOnly: true }),
    ],
  },
};

export const VIA = `--via ${ORIGIN}`;
export const REGION = `--region valdoria --languages de,en --contact mira@example.org ${VIA}`;
export const RUN_REGION = `run ${REGION} --main-photos --export places.gpkg`;
export const RUN_CACHED = `run --inputs inputs.json --main-photos --cache cache --api ${API}`;
export const PREPARE = "prepare --inputs inputs.json --cache cache";

/** Names, kinds, ranks and positions may improve. A place keeps its objects, articles and photo. */
const SAME_SOURCES = { typesOnly: true, exact: ["id", "osm", "language", "url", "source_url"] };
const NOTHING_LOST = { typesOnly: true, exact: ["lost_text", "lost_photos"] };
const CASTLE = { castle: "places.gpkg", typesOnly: true, exact: ["osm", "url", "source_url", "key"] };

/**
 * Release 2's cached answers do not say whether a gateway gave them, so they may be checked: revisions, titles,
 * descriptions, and the ids and the title that gave no item.
 */
const CHECKS = /\(revision\)$|wikipedia\.org\/w\/api|^\/w\/api| (Q199|Q299|Q90[15]|Vanished Hut)$/;

function stoppedRegion(archive, about) {
  return { about, archive, steps: [STATUS, command(RUN_REGION), SHARDS, CASTLE] };
}

const REGIONS = {
  region: {
    about: "a job from the APIs keeps its region, box, languages and photos, and asks nothing again",
    archive: "region",
    steps: [
      command("status", { typesOnly: true, exact: ["step", "failures"] }),
      command("lint", { typesOnly: true }),
      command("verify out"),
      command(`run ${VIA}`),
      SHARDS,
      { remove: ["subjects.ndjson"] },
      command(`run ${VIA}`),
      ...["inputs.json", "subjects.ndjson", "imports.json"].map((file) => ({ file })),
      command(RUN_REGION),
      command("shards --out again"),
      { shards: "again" },
      command("shards --keep out/index.json --out merged", { typesOnly: true }),
    ],
  },
  places: {
    about: "a GeoPackage answers as it did, a new export loses nothing, and each format can be replaced",
    archive: "region",
    steps: [
      command("places get places.gpkg Q101"),
      command("places get places.gpkg w1 --language en"),
      command("places near places.gpkg --lat 46.62 --lon 8.23 -n 3"),
      command("places search places.gpkg falkenwacht"),
      { view: "places.gpkg" },
      command("export --out new.gpkg", { typesOnly: true }),
      command("diff places.gpkg new.gpkg", NOTHING_LOST),
      command("places get new.gpkg Q101", SAME_SOURCES),
      ...["gpkg", "pmtiles", "geojsonl"].map((type) =>
        command(`export --out places.${type} --languages en`, { typesOnly: true }),
      ),
      { castle: "places.geojsonl", ...SAME_SOURCES },
    ],
  },
  "region-download": stoppedRegion("region-download", "killed in the middle of the extract's download"),
  "region-import": stoppedRegion("region-import", "stopped by a busy Wikidata"),
  "region-articles": stoppedRegion("region-articles", "killed between two leads"),
  "region-photos": stoppedRegion("region-photos", "stopped by a busy server of photos"),
  "region-dumps": {
    about: "the dumps that fetch has downloaded are not downloaded again",
    archive: "region-dumps",
    steps: [STATUS, command(`run ${VIA}`), SHARDS],
  },
  answers: {
    about: "a new job fetches no item, lead or photo that the cache has",
    archive: "answers",
    steps: [
      command("cache list --cache cache", { typesOnly: true }),
      command(RUN_CACHED, { mayAsk: CHECKS }),
      SHARDS,
    ],
  },
  parts: {
    about: "prepare joins the parts that are there, and a job takes the index",
    archive: "parts",
    steps: [command(PREPARE), command(`${RUN} --cache cache`, { skips: IMPORT_SCANS }), SHARDS],
  },
};

/** Each release's commit and scenarios, by its folder in fixtures/. */
export const RELEASES = {
  "release-1": { commit: "6c48c8b", scenarios: { ...JOBS, ...CORPUS, ...NEW_JOBS } },
  "release-2": { commit: "16e0653", scenarios: { ...JOBS, ...CORPUS, ...REGIONS } },
};
