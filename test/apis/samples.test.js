// Recorded answers of the live services, through the requests and schemas of the steps.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { accessOf } from "../../dist/net/access.js";
import { HttpClient } from "../../dist/net/client.js";
import { ActionApi } from "../../dist/net/mediawiki/action-api.js";
import { LocalRateLimiter } from "../../dist/net/rate-limiter.js";
import { askItems, askItemsByTitle } from "../../dist/sources/wikidata/api-requests.js";
import { askLead } from "../../dist/sources/wikipedia/api-requests.js";
import { pageOfRendered } from "../../dist/sources/wikipedia/page-record.js";
import { askDescriptions } from "../../dist/steps/commons/descriptions.js";
import { askMediaInfo } from "../../dist/steps/commons/mediainfo.js";
import { needsSamples, SAMPLES } from "../support/wiki.js";
import { serve } from "./support.js";

const hasItems = (expected) => async (api) => {
  const items = await askItems(api, Object.keys(expected));
  assert.deepEqual(
    Object.fromEntries([...items].map(([id, item]) => [id, item === null ? null : item.id])),
    expected,
  );
};
const hasMediaInfo = (key, status) => async (api) =>
  assert.equal((await askMediaInfo(api, [key])).get(key).status, status);

/** These were asked in format version 1, and without revisions and SHA-1. */
async function hasDescriptions(api, answer) {
  const pages = Object.values(answer.query.pages).filter((page) => page.imageinfo);
  for (const page of pages) {
    page.revisions = [{ revid: 1 }];
    Object.assign(page.imageinfo[0], { sha1: "0".repeat(40), timestamp: "2026-01-01T00:00:00Z" });
  }
  Object.assign(answer, { continue: undefined, query: { pages } });
  const facts = await askDescriptions(
    api,
    pages.map(({ title }) => title),
  );
  assert.ok(pages.length > 0);
  for (const { title, imageinfo } of pages) assert.deepEqual(facts.get(title).imageinfo, imageinfo[0]);
}

const CHECKS = {
  "commons-imageinfo-wmc_pretty4": hasDescriptions,
  "commons-imageinfo-wmc_raw": hasDescriptions,
  "commons-mediainfo-empty": hasMediaInfo("M138833893", "present"),
  "commons-mediainfo-missing": hasMediaInfo("M1004", "missing"),
  "commons-mediainfo-statements": hasMediaInfo("M138833893", "present"),
  "entitydata-Q120248304": hasItems({ Q120248304: 120248304 }),
  "entitydata-Q17948861": hasItems({ Q17948861: 17948861 }),
  "entitydata-Q182397": hasItems({ Q182397: 182397 }),
  "entitydata-Q8646": hasItems({ Q8646: 8646 }),
  async "enwiki-with_html-2025"(api) {
    const page = pageOfRendered(await askLead(api, "Rust"), { language: "en", api: api.url.href });
    assert.deepEqual([page.pageid, page.revision, page.reason ?? null], [29414838, 1318205510, null]);
  },
  async "wbgetentities-1234567890-missing"(api) {
    assert.deepEqual([...(await askItemsByTitle(api, "dewiki", ["1234567890"]))], [["1234567890", null]]);
  },
  "wbgetentities-Q32063953": hasItems({ Q32063953: 1040 }),
  "wbgetentities-Q6-Q42-P31": hasItems({ Q6: null, Q42: 42 }),
  "wbgetentities-bogus": (api) =>
    assert.rejects(askItems(api, ["bogus"]), { reason: "api_error", mayBeOneMember: true }),
};

test("each recorded answer is read as what it says", needsSamples, async (t) => {
  const server = await serve(t, {});
  const client = new HttpClient({
    access: accessOf({}),
    limiter: new LocalRateLimiter(new Map()),
    signal: new AbortController().signal,
    report: { info() {}, detail() {} },
  });
  t.after(() => client.close());
  const api = new ActionApi(client, new URL(`${server.origin}/wiki.example/api.php`));
  for (const file of readdirSync(join(SAMPLES, "answers"))) {
    const json = JSON.parse(gunzipSync(readFileSync(join(SAMPLES, "answers", file))));
    server.intercept = () => ({ json });
    await t.test(file, () => CHECKS[file.replace(".json.gz", "")](api, json));
  }
});
