import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { openPlaces } from "../../dist/index.js";
import { leadImages } from "../../dist/model/lead-image.js";
import { photosFirst } from "../../dist/model/picture-names.js";
import { buildRegion } from "../../fixtures/build.js";
import { article, snapshot } from "../../fixtures/formats.js";
import { articles } from "../../fixtures/region/articles.js";
import { photos } from "../../fixtures/region/photos.js";
import { readIndex, readShard } from "../../fixtures/shard-reader.js";
import { wikiResult } from "../support/wiki.js";
import { photo, setUp } from "./support.js";

const thumb = (name, width = 250, wiki = "commons") =>
  `<img src="//upload.wikimedia.org/wikipedia/${wiki}/thumb/a/ab/${name}/${width}px-${name}">`;

const leadImage = (html) => [...photosFirst(leadImages(html))][0];

test("the lead image is the first picture on Commons that is about the subject", () => {
  const skipped = [
    `<div class="hatnote note"><p><span>${thumb("Flag.svg")}</span><br></div>`,
    `<table class="box metadata"><tr><td>${thumb("Warning.png")}</table>`,
    `<span class="notpageimage">${thumb("Locator.svg")}</span>`,
    thumb("Icon.png", 20),
    thumb("Logo.png", 250, "en"),
    '<img src="https://maps.wikimedia.org/img/map.png"><img>',
  ].join("");
  assert.equal(leadImage(skipped), undefined);
  assert.equal(
    leadImage(`${skipped}<figure>${thumb("Pont_%C3%A9_%26_50%25.jpg")}</figure>${thumb("Second.jpg")}`),
    "Pont é & 50%.jpg",
  );
  assert.equal(
    leadImage('<img src="https://upload.wikimedia.org/wikipedia/commons/a/ab/Whole.jpg?utm_source=x">'),
    "Whole.jpg",
  );
  assert.equal(
    leadImage(
      '<img src="//thumb.wikimedia.org/wikipedia/commons/thumb/a/ab/S.tif/lossy-page1-330px-S.tif.jpg">',
    ),
    "S.tif",
  );
});

test("--main-photos takes the best P18, else the lead image, of the selected subjects", async (t) => {
  const { job } = await setUp(t, photos);
  const step = (name, ...flags) => wikiResult([name, "--work", job.work, ...flags]);
  const wanted = () =>
    job
      .rows("SELECT * FROM requests WHERE kind = 'file' ORDER BY 1")
      .map(({ identity, key }) => `${identity} ${key}`);
  await job.fails(2, /First run: wiki import/, ["--main-photos"]);
  buildRegion(job.work);
  rmSync(join(job.work, "requests.json"));
  // The Fairy Cave has no item. Its tag names the French page, but the English one comes first.
  for (const [language, pageid, image] of [
    ["en", 20, "Lake Orlen.png"],
    ["fr", 55, "Second choice.png"],
  ]) {
    const records = articles[language].map(({ text, ...page }) =>
      article({ ...page, language, ...(page.pageid === pageid && { image }) }),
    );
    writeFileSync(join(job.work, `${language}wiki.json.tar.gz`), snapshot(records, { language }));
  }
  await step("subjects");
  await job.fails(2, /First run: wiki import/, ["--main-photos"]);
  await step("import");

  await job.run(["--main-photos"]);
  const fromWikidata = [
    "Q101 File:Falkenwacht Castle at dawn.png",
    "Q103 File:Grauhorn from the south.png",
    "Q105 File:Salto del Ciervo.png",
    "Q106 File:Deleted museum photo.png",
    "Q108 File:Lake Orlen.png",
    "Q109 File:Pont de l'Évêque.png",
  ];
  assert.deepEqual(wanted(), fromWikidata);

  await step("articles");
  const result = await job.run(["--main-photos"]);
  const fromLeads = [
    "Q102 File:Tour du Guet.png",
    "Q104 File:Silver Peak ridge.png",
    "wiki-en-20 File:Lake Orlen.png",
  ];
  assert.deepEqual(wanted(), [...fromWikidata, ...fromLeads].sort());
  assert.deepEqual([result.downloads, result.photos, result.failures], [2, 7, 0]);

  writeFileSync(join(job.work, "selected.json"), '["Q102", "Q103"]');
  await step("articles", "--restart");
  assert.equal(
    (await job.request({ Q901: { files: ["Lake Orlen.png"] } }).run(["--main-photos"])).requests,
    0,
  );
  assert.deepEqual(wanted(), [
    "Q102 File:Tour du Guet.png",
    "Q103 File:Grauhorn from the south.png",
    "Q901 File:Lake Orlen.png",
  ]);

  await step("shards");
  const out = join(job.work, "out");
  const shards = await Promise.all(readIndex(out).shards.map(({ path }) => readShard(join(out, path))));
  const shipped = shards.flatMap(({ facts, assets }) =>
    facts.filter((fact) => fact.kind === "file" && assets.has(fact.asset.path)),
  );
  assert.deepEqual(shipped.map((fact) => fact.filename).sort(), [
    "Grauhorn from the south.png",
    "Lake Orlen.png",
    "Tour du Guet.png",
  ]);
});

test("a file in OSM's tags comes after P18 and before the lead's, unless Commons files it as a map", async (t) => {
  const files = [photo("Tarn Mill.png"), photo("Tarn.png", { categories: ["Maps of Valdoria"] })];
  const { job } = await setUp(t, [...photos, ...files.map((file, at) => ({ ...file, pageid: 900 + at }))]);
  buildRegion(job.work);
  rmSync(join(job.work, "requests.json"));
  for (const name of ["subjects", "import", "articles"]) await wikiResult([name, "--work", job.work]);
  const tags = {
    wikimedia_commons: "File:Tarn.png",
    image: "https://commons.wikimedia.org/wiki/File:Tarn_Mill.png",
  };
  const catalog = new Database(join(job.work, "catalog.sqlite"));
  catalog.prepare("UPDATE object_details SET tags = json_patch(tags, ?)").run(JSON.stringify(tags));
  catalog.close();
  await job.run(["--main-photos"]);
  const out = join(job.work, "places.gpkg");
  await wikiResult(["export", "--work", job.work, "--out", out]);
  const places = openPlaces(out);
  const shown = ["Q101", "Q102"].map((id) => places.get(id).photo.source_url.split(":").at(-1));
  places.close();
  assert.deepEqual(shown, ["Falkenwacht_Castle_at_dawn.png", "Tarn_Mill.png"]);
});
