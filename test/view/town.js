// The one job of the browser tests: an invented town and, with WIKI_SAMPLES, real leads and credits.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { startCommons } from "../../fixtures/commons-server.js";
import { article, item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { Job } from "../support/job.js";
import { ON_LOOPBACK } from "../support/region.js";
import { SAMPLES } from "../support/wiki.js";

export const TOWN = [8, 46];
export const SQUARE = [8.003, 46.001];
export const FAR_CITY = [6.78, 51.22];
export const ISLANDS = [14.2, 35.8, 14.6, 36.1];
/** Objects with one malformed tag, in a cell of their own. */
export const CROWD = 230;
export const HOSTILE = '<img class="evil" src="/evil" onerror="window.ran=1">';

const HOSTILE_MARKUP =
  `<p class="evil" onclick="window.ran=1"><b>kept</b> ${HOSTILE}<script>window.ran=1</script>` +
  '<a href=" java\tscript:window.ran=1">link</a><svg onload="window.ran=1"></svg></p><iframe src="/evil"></iframe>';
const THAMES =
  '<p>A<sup class="mw-ref reference">[1]</sup> on the <a href="./Thames">Thames</a> in England.</p>';
const ENDED = { P582: [{ time: "1803-02-19" }] };

/** How real leads begin, by language and title. */
export const BEGINNINGS = {
  "en:United States": /^The United States of America \(/,
  "fr:Colmar": /^Colmar .*est une commune française/,
  "fr:Béziers": /^Béziers .*est une commune française/,
  "fr:Canton de Glaris": /^Le canton de Glaris /,
  "fr:Somme (fleuve)": /^La Somme est un fleuve/,
  "fr:Gare de Pierrefitte - Stains": /^La gare de Pierrefitte - Stains est une gare/,
};

function sample(name) {
  const bytes = readFileSync(join(SAMPLES, name));
  return String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
}

/** Each real lead, with the credit of a real photo. */
function realPlaces() {
  const leads = sample("leads/pairs.ndjson.gz").trim().split("\n").map(JSON.parse);
  const credits = ["atlas-imageinfo-2026", "cccatalog-wmc_pretty1"]
    .flatMap((name) => Object.values(JSON.parse(sample(`commons/${name}.json`)).query.pages))
    .map((page) => page.imageinfo[0].extmetadata);
  return Object.keys(BEGINNINGS).map((key, at) => {
    const { lang, title, html } = leads.find((each) => `${each.lang}:${each.title}` === key);
    // Some are whole pages, whose head would not fit the invented record.
    const lead = html.replace(/^.*?<body[^>]*>\s*(<section[^>]*>)?/s, "");
    const photo = { imageinfo: { extmetadata: credits[at % credits.length] } };
    return { point: [2, 44 + at / 10], labels: { en: title }, pages: { [lang]: { title, lead } }, photo };
  });
}

/** The first is Q1 and n1. */
const INVENTED = [
  {
    point: TOWN,
    tags: { place: "town" },
    labels: { en: "Thamesford", de: "Themsefurt" },
    pages: {
      en: { title: "Thamesford", lead: THAMES, redirects: ["Oxenwade"] },
      de: { title: "Themsefurt", lead: "<p>Themsefurt ist eine Stadt.</p>" },
    },
    photo: {},
    claims: {
      P131: ["Q91", { value: "Q92", qualifiers: ENDED }],
      P17: ["Q93", { value: "Q94", rank: "deprecated" }],
    },
  },
  { point: SQUARE, tags: { building: "church" }, labels: { en: "Abbey Church" } },
  { point: SQUARE, tags: { tourism: "museum" }, labels: { en: "Abbey Museum" } },
  { point: [7.996, 46.002], tags: { historic: "castle" }, labels: { en: "Alte Mühle" } },
  { point: [7.996, 45.998], tags: { natural: "peak" }, labels: { en: "جبل 鷹山" } },
  { point: FAR_CITY, tags: { place: "city" }, labels: { en: "Düsseldorf" }, typed: "q6" },
  {
    point: [3, 42],
    labels: { en: HOSTILE },
    pages: { en: { title: "Hostile", lead: HOSTILE_MARKUP } },
    photo: { artist: HOSTILE_MARKUP, licenseUrl: "javascript:window.ran=1" },
  },
  { point: [14.5, 35.9], box: ISLANDS, tags: { place: "country" }, labels: { en: "Smalland" } },
  { point: [0, -90], labels: { en: "South Pole" } },
];
const LOCALES = { Q91: "New County", Q92: "Old County", Q93: "Newland", Q94: "Oldland" };

/** `more` are further places, in the form of the invented ones. */
export async function townJob(more = []) {
  const places = [...INVENTED, ...(SAMPLES ? realPlaces() : []), ...more].map((place, at) => ({
    ...place,
    id: `Q${at + 1}`,
    pageid: at + 1,
    pages: Object.entries(place.pages ?? {}),
  }));
  const subjectAt = (point, wikidata, tags, box = [...point, ...point]) => ({ wikidata, box, point, tags });
  const crowd = Array.from({ length: CROWD }, (_, at) =>
    subjectAt([20.1 + (at % 20) / 100, 40.1 + Math.floor(at / 20) / 100], HOSTILE),
  );
  const itemOf = ({ id, labels, pages, photo, claims }) =>
    item({
      id,
      labels,
      sitelinks: Object.fromEntries(pages.map(([language, { title }]) => [`${language}wiki`, title])),
      claims: { ...claims, ...(photo && { P18: [`${id}.png`] }) },
    });
  const articlesIn = (language) =>
    places.flatMap(({ id, pageid, pages }) =>
      pages.flatMap(([own, page]) =>
        own === language ? [article({ ...page, language, pageid, qid: id })] : [],
      ),
    );
  const job = new Job({
    tags: [
      ...places.map(({ point, id, typed = id, tags, box }) => subjectAt(point, typed, tags, box)),
      ...crowd,
    ],
    items: [
      ...places.map(itemOf),
      ...Object.entries(LOCALES).map(([id, en]) => item({ id, labels: { en } })),
    ],
    wikipedia: Object.fromEntries(["en", "de", "fr"].map((language) => [language, articlesIn(language)])),
  });
  const picture = photos[0].bytes();
  const files = places.flatMap(({ id, pageid, photo }) =>
    photo ? [{ ...photos[0], title: `${id}.png`, pageid, bytes: () => picture, ...photo }] : [],
  );
  const commons = await startCommons({ files });
  await job.run("run", ["--main-photos", "--api", commons.api], { env: ON_LOOPBACK }).finally(commons.close);
  return job;
}
