import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, describe, test } from "node:test";
import { view } from "../support.js";
import { openTab } from "../tab.js";
import { TOWN } from "../town.js";
import { browser, file, IN_TOWN, LABELS, needsSite, PHONE, publish, site } from "./setup.js";

const ROAD = { type: "LineString", coordinates: [TOWN.map((degrees) => degrees - 0.01), TOWN] };
/** It has our names for a source and a layer, addresses relative to itself, and a sprite that never comes. */
const STYLE = {
  version: 8,
  glyphs: "fonts/{fontstack}/{range}.pbf",
  sprite: "hanging",
  sources: { places: { type: "geojson", data: "road.json", attribution: "© Road Makers" } },
  layers: [
    { id: "ground", type: "background", paint: { "background-color": "#111" } },
    { id: "places", type: "line", source: "places" },
    { id: "broken", type: "line", source: "nowhere" },
  ],
};

describe("a base map", needsSite, () => {
  const asked = [];
  const files = { "/maps/style.json": STYLE, "/maps/road.json": ROAD };
  const other = createServer(({ url }, response) => {
    asked.push(url);
    if (url.includes("hanging")) return;
    response.writeHead(files[url] ? 200 : 404, { "Access-Control-Allow-Origin": "*" });
    response.end(JSON.stringify(files[url]));
  });
  let elsewhere;
  before(async () => {
    await once(other.listen(0, "127.0.0.1"), "listening");
    elsewhere = `http://127.0.0.1:${other.address().port}`;
  });
  after(() => other.close().closeAllConnections());
  async function open(t, url) {
    const tab = await openTab(browser, `${url}#/${IN_TOWN}`, PHONE);
    t.after(() => tab.page.close());
    return tab;
  }

  test("without one, the browser refuses to load from elsewhere", async (t) => {
    const { page } = await open(t, site);
    const load = (src) => new Promise((end) => Object.assign(new Image(), { onerror: () => end(), src }));
    await page.evaluate(load, `${elsewhere}/0/0/0.png`);
    assert.deepEqual(asked, []);
  });

  test("a style lies behind the places with its attribution, and its server is not asked for our fonts", async (t) => {
    const tab = await open(t, await publish("styled", "--style", `${elsewhere}/maps/style.json`));
    await tab.page.getByText("© Road Makers").click({ trial: true });
    await tab.drawn(["base:places"], 1);
    // Other names need other glyphs.
    await tab.go(`?language=de&${IN_TOWN.slice(1)}`, await tab.page.title());
    await tab.until(() =>
      window.map
        .queryRenderedFeatures({ layers: ["places"] })
        .some((each) => each.properties.name === "Themsefurt"),
    );
    await tab.drawn(LABELS, 5);
    assert.deepEqual(
      asked.filter((url) => url.includes("fonts")),
      [],
    );
    assert.deepEqual(tab.errors, []);
  });

  test("the places show when the style does not load", async (t) => {
    const tab = await open(t, await publish("styled", "--style", `${elsewhere}/gone.json`));
    await tab.page.locator("#notice").getByText("The background map could not be loaded.").waitFor();
    await tab.drawn(LABELS, 5);
  });

  test("--tiles asks its server for tiles", async (t) => {
    const request = once(other, "request");
    await open(t, (await view([file, "--tiles", `${elsewhere}/{z}/{x}/{y}{r}.png`])).url);
    assert.match((await request)[0].url, /^\/\d+\/\d+\/\d+\.png$/);
  });
});
