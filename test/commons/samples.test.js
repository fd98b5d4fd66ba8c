// Real answers of Wikimedia's APIs, served from loopback, and real leads.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { leadImages } from "../../dist/model/lead-image.js";
import { photosFirst } from "../../dist/model/picture-names.js";
import { isWithin } from "../../dist/net/hosts.js";
import { endpointOf } from "../../dist/steps/commons/endpoint.js";
import { sourceOf } from "../../dist/steps/commons/pictures.js";
import { needsSamples, SAMPLES } from "../support/wiki.js";
import { photo, setUp } from "./support.js";

const sample = (name) => JSON.parse(readFileSync(join(SAMPLES, "commons", `${name}.json`), "utf8"));

const leadImage = (html) => [...photosFirst(leadImages(html))][0];

test("real imageinfo is kept whole", needsSamples, async (t) => {
  // These were asked without revisions and SHA-1, the second also in the older format.
  const pages = ["atlas-imageinfo-2026", "cccatalog-wmc_pretty1"]
    .flatMap((name) => Object.values(sample(name).query.pages))
    .filter((page) => page.imageinfo);
  const { commons, job } = await setUp(t, [], ({ kind }) =>
    kind === "describe" ? { json: { query: { pages } } } : undefined,
  );
  job.request({ Q1: { commons: pages.map((page) => page.title) } });
  await job.fails(75, /no file has a known imageinfo/);

  for (const page of pages) {
    page.revisions = [{ revid: 1 }];
    Object.assign(page.imageinfo[0], { sha1: "0".repeat(40), timestamp: "2026-01-01T00:00:00Z" });
  }
  await job.run();
  for (const page of pages) assert.deepEqual(job.fact("commons", page.title).imageinfo, page.imageinfo[0]);
  assert.equal(commons.log.filter(({ kind }) => kind === "media").length, 0);
  const source = sourceOf(pages[0].imageinfo[0]);
  assert.equal(source.input, "thumbnail500");
  assert.ok(isWithin(endpointOf({}, undefined, {}).mediaOrigins, new URL(source.url)));
});

test("real MediaInfo entities", needsSamples, async (t) => {
  const entities = {
    M75908279: sample("wbi-mediainfo_M75908279"),
    M74698470: sample("wdtk-mediainfo"),
    ...sample("wdtk-wbgetentities-RandomImage.jpg").entities,
    ...sample("wdtk-wbgetentities-missing-mid").entities,
  };
  const files = Object.keys(entities).map((id) => photo(`${id}.png`, { pageid: Number(id.slice(1)) }));
  const { job } = await setUp(t, files, ({ kind }) =>
    kind === "mediainfo" ? { json: { entities } } : undefined,
  );
  await job.run();
  const depicted = (id) =>
    job.fact("mediainfo", id).statements?.P180.map(({ mainsnak }) => mainsnak.datavalue.value.id);
  assert.deepEqual(Object.keys(entities).map(depicted), [["Q1653"], ["Q192465", "Q453406"], [], undefined]);
  const { revision, statements } = job.fact("mediainfo", "M75908279");
  assert.deepEqual(
    [revision, Object.keys(statements.P180[0])],
    [725401355, ["mainsnak", "qualifiers", "rank"]],
  );
  assert.equal(job.fact("mediainfo", "M91629437").status, "missing");
});

test("a real maxlag error means busy", needsSamples, async (t) => {
  const { job } = await setUp(t, [photo("A.png")], () => ({ json: sample("wdtk-error-maxlag-full") }));
  await job.fails(75, /Wikimedia is busy \(maxlag\)/);
});

test("the images of real leads", needsSamples, () => {
  const { facts } = JSON.parse(gunzipSync(readFileSync(join(SAMPLES, "europe/expected/shards.json.gz"))));
  assert.deepEqual(
    ["en:Mumbai", "de:Malta", "es:Grecia", "en:Spain", "de:Berliner Mauer"].map((key) =>
      leadImage(facts[`article ${key}`].lead_html),
    ),
    [
      "SBML9878-140422-BackBay skyline.jpg",
      "Flag of Malta.svg",
      "Flag of Greece.svg",
      "Bandera de España.svg",
      "Bernauer Strasse 1973.jpg",
    ],
  );
});

test("the real leads that begin with a map or a logo", needsSamples, () => {
  const pairs = gunzipSync(readFileSync(join(SAMPLES, "leads/pairs.ndjson.gz")))
    .toString()
    .trim()
    .split("\n")
    .map(JSON.parse);
  const images = (title) => [...photosFirst(leadImages(pairs.find((pair) => pair.title === title).html))];
  assert.deepEqual(["Bruxelles", "Espéranto", "Somme (fleuve)", "Groupe M6"].map(images), [
    ["Brussels 4.35995E 50.84400N.jpg"],
    [],
    ["Somme.JPG"],
    ["Siège M6.jpg", "Groupe M6 Logo.png"],
  ]);
});

test("with its first pictures taken away, a real lead gives no locator map", needsSamples, () => {
  const { facts } = JSON.parse(gunzipSync(readFileSync(join(SAMPLES, "europe/expected/shards.json.gz"))));
  for (const key of ["de:Malta", "es:Grecia", "en:Spain", "en:Switzerland", "en:Ballylee Castle"]) {
    const lead = facts[`article ${key}`].lead_html;
    assert.equal(leadImage(lead.replace(/<img[^>]*(?:Flag|Bandera|Coat|Thoor)[^>]*>/g, "")), undefined, key);
  }
});
