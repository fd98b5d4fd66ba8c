import assert from "node:assert/strict";
import { test } from "node:test";
import { photoCredit, textCredit } from "../../dist/places/credit.js";
import { pictureOf } from "../../dist/places/picture.js";
import { landscape } from "../../fixtures/landscape.js";

const BY_SA = "https://creativecommons.org/licenses/by-sa/4.0";
const PAGE = "https://commons.wikimedia.org/wiki/File:Lake_Orlen.jpg";

function credit(fields, categories = []) {
  const all = { Artist: "Ada", LicenseShortName: "CC BY-SA 4.0", LicenseUrl: BY_SA, ...fields };
  const extmetadata = Object.fromEntries(Object.entries(all).map(([name, value]) => [name, { value }]));
  return photoCredit({ filename: "Lake Orlen.jpg", imageinfo: { extmetadata }, categories });
}

test("a text's credit has the title, the Wikipedia, the licence and the revision", () => {
  const url = "https://de.wikipedia.org/w/index.php?title=Orlensee&oldid=7";
  const license = { identifier: "CC-BY-SA-4.0", url: BY_SA };
  assert.equal(
    textCredit({ title: "Orlensee", language: "de", url, license }),
    `“Orlensee” from Wikipedia (de.wikipedia.org), CC BY-SA 4.0 (${BY_SA}), ${url}`,
  );
});

test("a photo's credit is one line of plain text, in which the file's own attribution comes first", () => {
  assert.deepEqual(credit({ Artist: '<a href="//x">Ada</a> &amp; Jon' }), {
    title: "Lake Orlen",
    author: "Ada & Jon",
    licence: "CC BY-SA 4.0",
    licence_url: BY_SA,
    source_url: PAGE,
    credit: `“Lake Orlen” by Ada & Jon, CC BY-SA 4.0 (${BY_SA}), via Wikimedia Commons (${PAGE})`,
  });
  assert.equal(credit({ Attribution: "© Ada Example / <a>Valdoria</a>" }).author, "© Ada Example / Valdoria");
  assert.equal(credit({ Attribution: "Own work" }).author, "Ada");
  const title = '<div><i>Dawn</i><div style="display: none;">label QS:Len,"Dawn"</div></div>';
  assert.equal(credit({ ObjectName: title }).title, "Dawn");
  assert.equal(credit({ LicenseUrl: "javascript:x" }).licence_url, BY_SA);
});

test("the author is the name without the words around it", () => {
  for (const [Artist, author] of [
    ["<a>User:Ada</a> (<a>talk</a>) 10:15, 3 May 2009 (UTC)", "Ada"],
    ["No machine-readable author provided. <a>Ada</a> assumed (based on copyright claims).", "Ada"],
    ["Ada. Original uploader was Jon at en.wikipedia", "Ada"],
    ["<p>This Photo was taken by <b>Ada</b>. Feel free to use it.</p><p>Please write to me.</p>", "Ada"],
    ["This image is a work by Ada. When reusing, please credit me as: Ada E.", "Ada E."],
    ["Photo: Ada", "Ada"],
    [
      "<ul><li><a>Lake.jpg</a>: Ada</li><li>derivative work: Jon (talk)</li></ul>",
      "Ada; derivative work: Jon",
    ],
    ['<table><tr><th><span id="creator">Ada</span> (1801–1870)<tr><td>Born<td>Nordau</table>', "Ada"],
    ["<table><tr><td>Author:<td>Ada</table>", "Ada"],
    ['Ada<span style="display:none">Ada</span>', "Ada"],
    [{ _type: "lang", de: "Adelheid", en: "Ada" }, "Ada"],
    ["Unknown Pleasures Studio", "Unknown Pleasures Studio"],
    ["李", "李"],
  ])
    assert.equal(credit({ Artist }).author, author);
});

test("a photo that names nobody is usable only if its licence needs no author", () => {
  for (const Artist of [
    undefined,
    'Unknown author<span style="display: none;">Unknown author</span> or not provided',
    "The original uploader was <a>Jon</a> at <a>Italian Wikipedia</a>.",
    "Own work",
    "unbekannt",
    "?",
  ]) {
    assert.deepEqual(credit({ Artist }), { unusable: "no_author" }, Artist);
    assert.equal(
      credit({ Artist, LicenseShortName: "Public domain", LicenseUrl: undefined }).credit,
      `“Lake Orlen”, Public domain, via Wikimedia Commons (${PAGE})`,
    );
  }
});

test("a photo needs a free licence other than the GFDL, which its categories may show", () => {
  const gfdl = { LicenseShortName: "GFDL 1.2", LicenseUrl: "https://www.gnu.org/licenses/fdl-1.2.html" };
  assert.deepEqual(credit(gfdl, ["Category:GFDL-1.2", "Category:CC-BY-NC-3.0"]), { unusable: "gfdl_only" });
  const { licence, licence_url } = credit(gfdl, ["Category:CC-BY-SA-3.0-migrated", "Category:GFDL"]);
  assert.deepEqual(
    [licence, licence_url],
    ["CC BY-SA 3.0", "https://creativecommons.org/licenses/by-sa/3.0"],
  );
  assert.deepEqual(credit({ NonFree: "true" }), { unusable: "non_free" });
  assert.deepEqual(credit({ LicenseShortName: "CC BY-NC-SA 2.0" }), { unusable: "non_free" });
  assert.deepEqual(credit({}, ["Category:Copyright violations"]), { unusable: "non_free" });
  assert.deepEqual(photoCredit({ filename: "A.jpg", imageinfo: { extmetadata: [] } }), {
    unusable: "no_licence",
  });
});

test("only a licence that is known to be free counts, whatever address stands beside it", () => {
  const names = (list) => list.split(/\s*[;\n]\s*/);
  const others = `Proprietary; Permission for Wikipedia only; GPL; GPLv3; LGPL; AGPL; MIT; Apache License 2.0
    Copyrighted; KOGL Type 2; KOGL Type 4; Attribution-NonCommercial; CC BY 4.0 for Wikipedia only; CC BY 2.0 NC
    Public domain in the US only; PDF; Falcon licence; Resolution restricted-by-sa; Flora License`;
  for (const LicenseShortName of names(others)) {
    assert.deepEqual(credit({ LicenseShortName }), { unusable: "non_free" }, LicenseShortName);
  }
  const free = `CC BY 2.5; CC BY-SA 3.0 de; CC BY-SA 3.0 igo; CC BY 2.5 scotland; CC BY-SA 2.1 jp; CC-BY-SA-3.0
    CC-BY-SA-3.0-migrated; CC BY-SA 3.0,2.5,2.0,1.0; CC-BY 4.0; CC SA 1.0; CC0; CC0 1.0; Public domain; PD-alt-100
    PDM-owner; Creative Commons Attribution-Share Alike 3.0 de; Creative Commons Zero, Public Domain Dedication
    No restrictions; No known copyright restrictions; Copyrighted free use; Attribution; FAL; Free Art License
    OGL 3; OGL v1.0; OGDL; GODL-India; KOGL Type 1; Licence Ouverte; dl-de/by-2-0; dl-de/zero-2-0; ODbL; WTFPL`;
  for (const name of names(free)) assert.equal(credit({ LicenseShortName: name }).licence, name);
  assert.equal(credit({ LicenseShortName: "GPL" }, ["Category:CC-BY-3.0"]).licence, "CC BY 3.0");
});

test("a picture's type and size come from its header", () => {
  const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
  const frame = "ffc0 0011 08 0002 0003 03 011100 021100 031100";
  const turned = "ffe1 0022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 00000000";
  for (const [bytes, ...expected] of [
    [landscape({ width: 16, height: 12, light: "day", seed: 1 }), "image/png", 16, 12],
    [hex(`ffd8 ffe0 0010 4a46494600 0101 00 0001 0001 0000 ${frame}`), "image/jpeg", 3, 2],
    [hex(`ffd8 ${turned} ${frame}`), "image/jpeg", 2, 3],
    [hex("474946383961 0300 0200 000000"), "image/gif", 3, 2],
    [hex("52494646 16000000 57454250 56503858 0a000000 00000000 020000 010000"), "image/webp", 3, 2],
    [hex("ffd8 ffe0"), "application/octet-stream", 0, 0],
    [Buffer.from("<svg/>"), "application/octet-stream", 0, 0],
  ])
    assert.deepEqual(Object.values(pictureOf(bytes)), expected);
});
