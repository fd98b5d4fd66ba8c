import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { TEXT_RULES, textsOf } from "../../dist/model/text/texts.js";
import { photoCredit } from "../../dist/places/credit.js";
import { readPageStart } from "../../dist/sources/wikipedia/lead.js";
import { proseOf } from "../../dist/sources/wikipedia/prose.js";
import { sha256 } from "../../dist/system/digest.js";
import { needsSamples, SAMPLES } from "../support/wiki.js";
import { assertSafe } from "./safe.js";

const records = (bytes) => bytes.toString().trim().split("\n").map(JSON.parse);

function assertClean({ summary, html }, title) {
  assertSafe(html);
  assert.match(summary, /^\p{Lu}.{80,600}$/u, title);
  assert.doesNotMatch(summary, /Coordinates|[ˈⓘ<{]|\[\d|listen|Écouter|code:|\(\s*[,;)]| [,.]|\s\s/, title);
}

test("real pages give the same clean texts untouched and from a fact's lead_html", needsSamples, () => {
  const summaries = {};
  for (const language of ["en", "de", "es", "fr"]) {
    const snapshot = join(SAMPLES, `europe/${language}wiki.json.tar.gz`);
    for (const { name, article_body } of records(
      execFileSync("tar", ["xzOf", snapshot], { maxBuffer: 1e8 }),
    )) {
      if (!article_body?.html) continue;
      const [untouched, cut] = [article_body.html, readPageStart(article_body.html).lead].map((lead) =>
        textsOf(proseOf(lead), language),
      );
      assertClean(untouched, name);
      assert.equal(cut.summary, untouched.summary);
      assert.equal(cut.html.replace(/<.*?>/g, ""), untouched.html.replace(/<.*?>/g, ""));
      summaries[name] = untouched.summary;
    }
  }
  assert.match(summaries.Spain, /^Spain \(Spanish: España\), or the Kingdom .* in Africa\.$/);
  assert.match(summaries.Switzerland, /^Switzerland, officially the Swiss Confederation, is /);
  assert.match(summaries.Mumbai, /^Mumbai \(also known as Bombay/);
  assert.match(summaries.Malta, /^Malta \(Vollform: .* im Mittelmeer\.$/);
});

test("every real lead gives whole sentences and nothing else", needsSamples, () => {
  const pairs = records(gunzipSync(readFileSync(join(SAMPLES, "leads/pairs.ndjson.gz"))));
  assert.equal(pairs.length, 39);
  for (const { html, lang, title } of pairs) {
    const texts = textsOf(proseOf(html), lang);
    assertClean(texts, title);
    // That page is a list of names.
    if (title !== "Mike Potts") assert.match(texts.summary, /\.$/, title);
  }
});

test(
  "the number of the text rules changes with what they give, so that it reaches old jobs",
  needsSamples,
  () => {
    const pairs = records(gunzipSync(readFileSync(join(SAMPLES, "leads/pairs.ndjson.gz"))));
    const texts = pairs.map(({ html, lang }) => textsOf(proseOf(html), lang));
    assert.deepEqual([TEXT_RULES, sha256(JSON.stringify(texts)).slice(0, 12)], [1, "be0363b03a21"]);
  },
);

test("real files get their titles and authors", needsSamples, () => {
  const credits = ["atlas-imageinfo-2026.json", "cccatalog-wmc_pretty1.json"]
    .flatMap((name) => Object.values(JSON.parse(readFileSync(join(SAMPLES, "commons", name))).query.pages))
    .map(({ title, imageinfo }) => photoCredit({ filename: title.slice(5), imageinfo: imageinfo[0] }));
  assert.deepEqual([...new Set(credits.map(({ author, licence }) => `${author} | ${licence}`))].sort(), [
    " | Public domain",
    "British Museum (Natural History).; Clark, Hubert Lyman | Public domain",
    "Edvard Munch | Public domain",
    "Martin Falbisoner | CC BY-SA 3.0",
    "Pascal Seibt | CC BY-SA 4.0",
    "Photo: Eckhard Henkel / Wikimedia Commons / CC BY-SA 3.0 DE | CC BY-SA 3.0 de",
  ]);
  assert.equal(credits.find(({ author }) => author === "Edvard Munch").title, "Night in Nice");
});
