import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { rowsOf } from "../support/corpus.js";
import { needsSamples, SAMPLES, scratch, wikiResult } from "../support/wiki.js";

const PYTHON = "/usr/bin/python3";
const ORACLE = fileURLToPath(new URL("../support/count-wikitext.py", import.meta.url));
const needsOracle = {
  skip: spawnSync(PYTHON, ["-c", "import mwparserfromhell"]).status !== 0 && "python3-mwparserfromhell is not installed",
};
const MARKUP = /\{\{|\}\}|\[\[|\]\]|''|\{\||\|\}|<\/?[a-z][^<>]*>|<!--|&[a-z]+;|^==.*==$|\bthumb\||\[https?:|__[A-Z]+__/m;
const percent = (part, whole) => `${part} of ${whole}, ${((100 * part) / whole).toFixed(2)}%`;

describe("the tables of the public samples", needsSamples, () => {
  const samples = [];
  before(async () => {
    for (const name of readdirSync(join(SAMPLES, "xml")).filter((name) => !name.includes("index"))) {
      const [path, work] = [join(SAMPLES, "xml", name), scratch()];
      const result = await wikiResult(["tables", "--work", work, path, "--format", "ndjson", "--threads", 1]);
      assert.deepEqual([result.written, result.failures], [result.read, 0]);
      samples.push({ name, path, rows: (table) => rowsOf(join(work, "tables"), table) });
    }
  });

  test("agree with mwparserfromhell's counts", needsOracle, (t) => {
    const pages = samples.flatMap(({ path, rows }) => {
      const oracle = JSON.parse(execFileSync(PYTHON, [ORACLE, path], { maxBuffer: 2 ** 26 }));
      const headings = new Map(rows("wkp_header").map((row) => [row.parent_page_id, row.header_id]));
      const compared = rows("wkp_page").filter(({ id }) => oracle[id]);
      return compared.map((page) => ({
        ours: [page.template_count, headings.get(page.id), page.wiki_link_count],
        theirs: oracle[page.id],
      }));
    });
    for (const [index, [name, least]] of Object.entries({ templates: 0.99, headings: 0.99, links: 0.97 }).entries()) {
      const agreeing = pages.filter(({ ours, theirs }) => ours[index] === theirs[index]).length;
      t.diagnostic(`${name}: ${percent(agreeing, pages.length)}`);
      assert.ok(agreeing / pages.length >= least, `${name}: ${percent(agreeing, pages.length)}`);
    }
  });

  test("hold markup in at most 0.5% of their texts", (t) => {
    const texts = samples.flatMap(({ rows }) => {
      const namespaces = new Map(rows("wkp_page").map((page) => [page.id, page.name_space_num]));
      return rows("wkp_text").map((row) => ({ hasMarkup: MARKUP.test(row.text), isArticle: namespaces.get(row.parent_page_id) === 0 }));
    });
    const marked = (some) => some.filter(({ hasMarkup }) => hasMarkup).length;
    const articles = texts.filter(({ isArticle }) => isArticle);
    t.diagnostic(`all pages: ${percent(marked(texts), texts.length)}; articles: ${percent(marked(articles), articles.length)}`);
    assert.ok(marked(texts) / texts.length <= 0.005, percent(marked(texts), texts.length));
  });
});
