import assert from "node:assert/strict";
import { test } from "node:test";
import { taggedFiles } from "../../dist/model/commons-names.js";
import { leadImages } from "../../dist/model/lead-image.js";
import { isMap, photosFirst } from "../../dist/model/picture-names.js";

const FOLDER = "//upload.wikimedia.org/wikipedia/commons";
const thumb = (name, width = 250, more = "") =>
  `<img ${more} src="${FOLDER}/thumb/a/ab/${name}/${width}px-${name}">`;

const leadImage = (html) => [...photosFirst(leadImages(html))][0];

test("an icon, a locator map or a pin is not the lead image", () => {
  const others = [
    thumb("Icon.svg", 120, 'width="16"'),
    thumb("Icon.svg", 120),
    thumb("Icon.svg", 250, 'width="16"'),
    `<img src="${FOLDER}/a/ab/Arrow.png">`,
    `<div class="locmap">${thumb("Valdoria.svg")}</div>`,
    ...["Austria_adm_location_map.svg", "Alps_relief_location_map.jpg", "Reliefkarte_Bern.png"].map((name) =>
      thumb(name),
    ),
    ...["Ulm_in_UL.svg", "LocationMalta.png", "Red_pog.svg", "Map_pin_icon.svg"].map((name) => thumb(name)),
  ];
  for (const other of others) assert.equal(leadImage(other + thumb("Castle.jpg")), "Castle.jpg", other);
});

test("a picture that only looks like one of those is", () => {
  const pictures = [
    thumb("Tower.jpg", 120, 'width="110"'),
    thumb("Map_room_in_Rome.jpg"),
    thumb("Maple.png"),
  ];
  assert.deepEqual(pictures.map(leadImage), ["Tower.jpg", "Map room in Rome.jpg", "Maple.png"]);
});

test("an emblem comes after every photo, and a map of any name never", () => {
  const emblems = [
    "Flag_of_Orlen.svg",
    "DEU_Orlen_COA.png",
    "Ortswappen_Orlen.jpg",
    "SealofOrlen.jpg",
    "Герб_Орлена.gif",
    "Orlen_Logo.png",
  ];
  for (const name of emblems) {
    assert.equal(leadImage(thumb(name) + thumb("Flag_Island.jpg")), "Flag Island.jpg", name);
    assert.equal(leadImage(thumb(name)), name.replaceAll("_", " "));
  }
  for (const map of [
    ...[
      "Orlen_basin.svg",
      "Map_of_Orlen.jpg",
      "Orlen_map_1880.jpg",
      "Übersichtskarte_Orlen.jpg",
      "Flag-map_Orlen.svg",
    ].map((name) => thumb(name)),
    thumb("Orlen.png", 250, 'alt="Carte."'),
    `<figure>${thumb("Orlen.png")}<figcaption><div class="legend">Forest</div></figcaption></figure>`,
    thumb("LocationOrlen.svg") + thumb("Orlen.png") + thumb("Reliefkarte_Orlen.png"),
  ])
    assert.equal(leadImage(map), undefined, map);
  assert.ok(isMap("File:Orlen.jpg", ["Category:Old maps of Valdoria"]));
  assert.ok(!isMap("File:Ansichtskarte Orlen.jpg", ["Category:Pages with maps"]));
});

test("maps and emblems are known by the names of many countries", () => {
  const maps = [
    "Tarn County Orlen Highlighted.svg",
    "OHMap-doton-Orlen.png",
    "Mapa Orlen.jpg",
    "Orlen位置図.png",
    "Harta Orlen.png",
    "Gem-Orlen-OpenTopo.jpg",
  ];
  const emblems = ["Bandera de Orlen.jpg", "Escut d'Orlen.jpg", "Orlen CoA.jpg", "Wapen van Orlen.jpg"];
  const photos = [
    "Maple Lake.jpg",
    "Filming location Orlen.jpg",
    "Coa valley.jpg",
    "Plaza de la Bandera de Orlen.jpg",
  ];
  const files = (...lists) => lists.flat().map((name) => `File:${name}`);
  assert.deepEqual([...photosFirst(files(maps, emblems, photos))], files(photos, emblems));
});

test("a tag names a picture on Commons by its title or by any of its addresses", () => {
  for (const value of [
    "File:Tarn Mill é.jpg",
    " file: tarn_Mill_%C3%A9.jpg;Category:Tarn Mill",
    "Category:Tarn Mill; File:Tarn Mill é.jpg",
    "https://commons.wikimedia.org/wiki/File:Tarn_Mill_%C3%A9.jpg?uselang=de",
    "http://commons.m.wikimedia.org/w/index.php?title=File%3ATarn_Mill_é.jpg&oldid=1",
    "https://commons.wikimedia.org/wiki/Special:FilePath/Tarn_Mill_é.jpg",
    "https://de.wikipedia.org/wiki/Tarn#/media/Datei:Tarn_Mill_é.jpg",
    `https:${FOLDER}/thumb/a/ab/Tarn_Mill_%C3%A9.jpg/800px-Tarn_Mill_%C3%A9.jpg`,
  ])
    assert.deepEqual(taggedFiles(value), ["File:Tarn Mill é.jpg"], value);
  assert.deepEqual(taggedFiles("File:A; b.jpg;File:C.png"), ["File:A; b.jpg", "File:C.png"]);
  for (const value of [
    "Category:Mill.jpg",
    "File:Mill.pdf",
    "https://example.org/wiki/File:Mill.jpg",
    "https://upload.wikimedia.org/wikipedia/en/a/ab/Mill.jpg",
  ])
    assert.deepEqual(taggedFiles(value), [], value);
});
