// A job for the export, put straight into a catalog with the product's own functions.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { putItemDetails, putObjectDetails, putPageDetails } from "../../dist/catalog/details.js";
import { putFactRow } from "../../dist/catalog/facts.js";
import { HAS_OBJECTS } from "../../dist/catalog/imported-subjects.js";
import { putItem } from "../../dist/catalog/items.js";
import { AFTER_OBJECTS, clearObjects, indexLinks, putObject, settleLink } from "../../dist/catalog/links.js";
import { TEXT_RULES, textsOf } from "../../dist/model/text/texts.js";
import { WIKIPEDIAS } from "../../dist/model/wikipedias.js";
import { proseOf } from "../../dist/sources/wikipedia/prose.js";
import { Catalog } from "../../dist/work/catalog.js";
import { saveStep } from "../../dist/work/steps.js";
import { statement } from "../../fixtures/formats/wikidata.js";
import { seededRandom } from "../../fixtures/random.js";
import { Skip } from "../harness.js";
import { about, below, capitalised, skewed, words } from "./words.js";

const CODES = ["en", ...[...WIKIPEDIAS].filter((code) => /^[a-z]+$/.test(code) && code !== "en")];
const LICENSE = { identifier: "CC-BY-SA-4.0", url: "https://creativecommons.org/licenses/by-sa/4.0/" };
const NO_DIGEST = "0".repeat(64);

/** The common ones first. A name's `*` is invented. */
const SORTS = [
  { tags: { place: "village" }, name: "*" },
  { tags: { building: "church" }, name: "Saint * Church" },
  { tags: { natural: "peak", ele: "1234" }, name: "Mount *" },
  { tags: { highway: "residential" }, name: "* Street" },
  { tags: { building: "yes" }, name: "* House" },
  { tags: { railway: "station" }, name: "* railway station" },
  { tags: { waterway: "stream" }, name: "* Brook" },
  { tags: { natural: "water" }, name: "Lake *" },
  { tags: { historic: "castle" }, name: "* Castle" },
  { tags: { tourism: "museum" }, name: "Museum of *" },
];

const townRandom = seededRandom(15);
/** Between 60° W and 40° E, so that most of the Earth is empty. */
export const TOWNS = Array.from({ length: 3000 }, () => [townRandom() * 100 - 60, townRandom() * 50 + 15]);

/** Half of the places crowd into towns, the largest of which has one in twenty-five. */
export function placeAt(index) {
  const random = seededRandom(index);
  const isUrban = random() < 0.5;
  const town = isUrban ? skewed(random, TOWNS.length) : below(random, TOWNS.length);
  const spread = isUrban ? 0.1 : 2;
  const point = TOWNS[town].map((degrees) => Number((degrees + (random() - random()) * spread).toFixed(7)));
  const sort = SORTS[skewed(random, SORTS.length)];
  const own = capitalised(words(random, 1 + below(random, 2)));
  const name = sort.name.replace("*", own);
  const title = `${name} (${index})`;
  const languages = CODES.slice(0, 1 + about(random, 3, 1.3));
  return { item: 1000 + index, osm: `n${index + 1}`, point, town, sort, name, own, title, languages };
}

function realLeads() {
  if (!process.env.WIKI_SAMPLES) throw new Skip("WIKI_SAMPLES is not set, and it needs their real leads");
  const pairs = gunzipSync(readFileSync(join(process.env.WIKI_SAMPLES, "leads/pairs.ndjson.gz")));
  const lines = pairs.toString().trim().split("\n");
  return lines
    .map((line) => proseOf(JSON.parse(line).html))
    .map((prose) => ({ prose, texts: { ...textsOf(prose, "en"), notices: "" } }));
}

function putPresent(catalog, step, kind, key, identity, fields) {
  const head = { kind, key, status: "present", identity, revision: 1 };
  putFactRow(catalog, step, { ...head, sha256: NO_DIGEST, body: JSON.stringify({ ...head, ...fields }) });
}

function claim(property, value) {
  const { mainsnak, rank } = statement("Q1", property, value);
  return [{ mainsnak, rank }];
}

const [COUNTRY, CITY] = [10, 515];
const classOf = (sort) => 11 + SORTS.indexOf(sort);
const localityOf = (town) => 900_000_000 + town;

/** The items that places refer to, which are no subjects. */
function putRelated(catalog) {
  function put(item, name, claims, further = {}) {
    const id = `Q${item}`;
    const entity = {
      id,
      lastrevid: 1,
      labels: { en: { language: "en", value: name } },
      sitelinks: {},
      claims,
    };
    putPresent(catalog, "import", "entity", id, id, { entity });
    const labels = Object.fromEntries(CODES.slice(0, 30).map((code) => [code, name]));
    const details = { labels, descriptions: {}, aliases: {}, sitelinks: {}, wikivoyage: {}, claims: further };
    putItemDetails(catalog, item, JSON.stringify(details));
  }
  put(COUNTRY, "Somewhere", {}, { P297: claim("P297", "CH") });
  for (const sort of SORTS) put(classOf(sort), Object.values(sort.tags)[0], {});
  for (const town of TOWNS.keys()) put(localityOf(town), `Town ${town}`, { P31: claim("P31", `Q${CITY}`) });
}

/** About half of real places have a website, and a third a year or a population. */
function factsOf(index) {
  return {
    ...(index % 2 === 0 && { P856: claim("P856", `https://www.example.org/${index}`) }),
    ...(index % 3 === 1 && { P571: claim("P571", { time: "1850-01-01" }) }),
    ...(index % 3 === 2 && { P1082: claim("P1082", { amount: index % 5000 }) }),
  };
}

function putSubject(catalog, index, lead) {
  const { item, point, town, sort, name, own, title, languages } = placeAt(index);
  const id = `Q${item}`;
  const inAll = (value, suffix = "") => Object.fromEntries(languages.map((code) => [code + suffix, value]));
  const link = {
    kind: "link",
    key: `wikidata:${id}`,
    status: "present",
    identity: id,
    revision: 1,
    proof: {},
  };
  settleLink(catalog, "import", link, { entities: [id] });

  const [instance_of, country, located_in] = [classOf(sort), COUNTRY, localityOf(town)].map(
    (each) => `[${each}]`,
  );
  const edges = { instance_of, subclass_of: "[]", country, located_in };
  putItem(catalog, "import", { id: item, revision: 1, ...edges, articles: `["en:${title}"]` }, true);
  const claims = {
    P17: claim("P17", `Q${COUNTRY}`),
    P31: claim("P31", `Q${classOf(sort)}`),
    P131: claim("P131", `Q${localityOf(town)}`),
    P625: claim("P625", point.toReversed()),
  };
  const labels = { en: { language: "en", value: name } };
  const entity = { id, lastrevid: 1, labels, sitelinks: { enwiki: { title } }, claims };
  putPresent(catalog, "import", "entity", id, id, { entity });
  const details = {
    labels: inAll(name),
    descriptions: inAll("a place in the district of somewhere"),
    aliases: index % 3 === 0 ? { en: [own] } : {},
    sitelinks: inAll(title, "wiki"),
    wikivoyage: {},
    claims: factsOf(index),
  };
  putItemDetails(catalog, item, JSON.stringify(details));

  // The export reads an article's texts, and never the 35 kB of its fact.
  putPresent(catalog, "articles", "article", `en:${title}`, `en:${item}`, {});
  const url = `https://en.wikipedia.org/w/index.php?title=${title.replaceAll(" ", "+")}&oldid=1234567890`;
  putPageDetails(catalog, {
    language: "en",
    pageid: item,
    revision: 1,
    title,
    qid: id,
    url,
    license: LICENSE,
    ...lead,
  });
}

/** Gives `{ dir, count }`. The work directory `dir` is kept, with whatever is exported into it. */
export function placesJob(bench, count = bench.scaled(1_000_000)) {
  return bench.data("places", { count, TEXT_RULES, version: 3 }, (dir) => {
    const leads = realLeads();
    const catalog = Catalog.openForWriting(dir);
    catalog.exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000");
    catalog.begin();
    clearObjects(catalog);
    for (let index = 0; index < count; index++) {
      const { item, osm, point, sort, name } = placeAt(index);
      const wikidata = `Q${item}`;
      putObject(catalog, index + 1, { osm, wikidata, box: [...point, ...point] });
      putObjectDetails(catalog, index + 1, { point, tags: { ...sort.tags, name, wikidata } });
    }
    for (const sql of AFTER_OBJECTS) catalog.exec(sql);
    HAS_OBJECTS.set(catalog, true);
    for (let index = 0; index < count; index++) putSubject(catalog, index, leads[index % leads.length]);
    putRelated(catalog);
    indexLinks(catalog);
    const time = new Date(0).toISOString();
    saveStep(catalog, { name: "import", done: true, started_at: time, updated_at: time, seconds: 0 });
    catalog.commit();
    catalog.close();
    return { count };
  });
}

/** Exports a job into its folder, unless that is current. Gives the run, whose `result.out` is the file. */
export function exportedPlaces(bench, { dir }, out = join(dir, "places.gpkg"), ...flags) {
  return bench.wiki([
    "export",
    "--work",
    dir,
    "--out",
    out,
    "--languages",
    "en",
    "--no-photos",
    "--json",
    ...flags,
  ]);
}
