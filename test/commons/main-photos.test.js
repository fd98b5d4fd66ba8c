import assert from "node:assert/strict";
import { test } from "node:test";
import { leadImage } from "../../dist/steps/commons/lead-image.js";

const thumb = (name, width = 250, wiki = "commons") =>
  `<img src="//upload.wikimedia.org/wikipedia/${wiki}/thumb/a/ab/${name}/${width}px-${name}">`;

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
  assert.equal(leadImage(`${skipped}<figure>${thumb("Pont_%C3%A9_%26_50%25.jpg")}</figure>${thumb("Second.jpg")}`), "Pont é & 50%.jpg");
  assert.equal(leadImage('<img src="https://upload.wikimedia.org/wikipedia/commons/a/ab/Whole.jpg?utm_source=x">'), "Whole.jpg");
  assert.equal(leadImage('<img src="//thumb.wikimedia.org/wikipedia/commons/thumb/a/ab/S.tif/lossy-page1-330px-S.tif.jpg">'), "S.tif");
});
