import assert from "node:assert/strict";
import { test } from "node:test";
import { article, item } from "../../fixtures/formats.js";
import { photos } from "../../fixtures/region/photos.js";
import { commonsHandler } from "../../fixtures/stand-in/commons.js";
import { geofabrikDate } from "../../fixtures/stand-in/downloads.js";
import { VALDORIA } from "../../fixtures/stand-in/region.js";
import { wikibase } from "../../fixtures/stand-in/wikibase.js";
import { wikipedia } from "../../fixtures/stand-in/wikipedia.js";
import { WITH_ACCOUNT, world } from "./support.js";

const namesIn = ({ checks }, wanted) =>
  checks.filter(({ state }) => state === wanted).map(({ name }) => name);

test("doctor passes sound services, and names each assumption that fails", async (t) => {
  const w = await world(t);
  w.hosts.geofabrik.publish(VALDORIA, geofabrikDate(0), "an extract");
  Object.assign(w.env, WITH_ACCOUNT);
  w.handlers.unshift(
    wikibase({ entities: [item({ id: "Q228", sitelinks: { enwiki: "Andorra" } })] }),
    wikipedia({
      language: "en",
      records: [article({ title: "Andorra", pageid: 600, qid: "Q228", language: "en", lead: "<p>A.</p>" })],
      langlinks: [{ from: 600, language: "ca", title: "Andorra" }],
      coordinates: new Map([["Q228", [1.52, 42.5]]]),
    }),
    commonsHandler([{ ...photos[0], title: "Flag of Andorra.svg" }]),
  );
  w.hosts.dumps.publishContent("simplewiki", "2026-12-01", { p1p9: "text" });
  w.hosts.enterprise.snapshots.set("simplewiki", [Buffer.from("a chunk")]);
  const sound = await w.result(["doctor"]);
  const untested = namesIn(sound, "skipped").filter((name) => !["lbzip2", "pigz"].includes(name));
  assert.deepEqual(untested, []);
  assert.ok(sound.requests <= 50);

  w.hosts.geofabrik.publish(VALDORIA, geofabrikDate(30), "an old extract");
  for (const path of w.hosts.geofabrik.files.keys()) {
    if (!path.includes(geofabrikDate(30))) w.hosts.geofabrik.files.delete(path);
  }
  w.intercept = ({ path }) => (/250px-|^\/images\/Flag/.test(path) ? { status: 400 } : undefined);
  assert.deepEqual(namesIn((await w.wiki(["doctor", "--json"])).result, "failed"), [
    "commons original",
    "commons smaller thumbnails",
    "geofabrik dated files",
  ]);

  w.env.WIKI_OSMIUM = "/absent/osmium";
  w.intercept = ({ host, path }) => {
    if (path.endsWith("/with_html")) return { json: { id: 600, title: "Andorra" } };
    if (path.endsWith(".csv.gz")) return { body: "all of it" };
    return host === "download.geofabrik.de" ? { status: 502 } : undefined;
  };
  const { result } = await w.fails(["doctor", "--json"], 1, /4 checks failed/);
  assert.deepEqual(namesIn(result, "failed"), ["osmium", "wikipedia lead", "geofabrik", "qrank"]);
  const detailOf = (name) => result.checks.find((check) => check.name === name).detail;
  assert.match(detailOf("wikipedia lead"), /unexpected format at latest/);
  assert.match(detailOf("qrank"), /ignores Range/);
});

test("doctor fails services that call Andorra absent, and a page that articles would refuse", async (t) => {
  const w = await world(t);
  w.hosts.geofabrik.publish(VALDORIA, geofabrikDate(0), "an extract");
  w.hosts.dumps.publishContent("simplewiki", "2026-12-01", { p1p9: "text" });
  const lead = {
    id: 600,
    title: "Andorra",
    latest: { id: 7, timestamp: "2026-12-01T00:00:00Z" },
    license: { url: "https://creativecommons.org/licenses/by-sa/4.0/deed.en" },
    html: '<html><head><meta property="mw:pageId" content="600"/></head><body><p>A.</p></body></html>',
  };
  w.intercept = ({ path }) => (path.endsWith("/with_html") ? { json: lead } : undefined);
  const { result } = await w.fails(["doctor", "--json"], 1, /6 checks failed/);
  assert.deepEqual(namesIn(result, "failed"), [
    "wikidata items",
    "wikidata sitelinks",
    "wikipedia titles",
    "wikipedia geosearch",
    "wikipedia lead",
    "commons description",
  ]);
});

test("doctor fails a contact that Wikimedia does not recognise", async (t) => {
  const { result } = await (await world(t)).wiki(["doctor", "--contact", "ada@163.com", "--json"]);
  assert.ok(namesIn(result, "failed").includes("contact"));
});
