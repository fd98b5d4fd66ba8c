import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { view } from "../support.js";
import { FAR_CITY, TOWN } from "../town.js";
import { browser, file, IN_TOWN, inTab, needsSite, nginx, root, site, TITLE, viewer } from "./setup.js";

/** Follows links while the server is away. The last one must open when it is back. */
async function outage(tab, { title, stop, start, notice }) {
  const { page } = tab;
  await tab.go(IN_TOWN, title);
  await tab.inView(5);
  await stop();
  for (const name of ["Alte Mühle", "Abbey Church"]) await tab.link(name).click();
  await page.evaluate(() => location.assign("#/place/Q6"));
  await page.locator("#notice").getByText(notice).waitFor();
  assert.equal(await page.locator(".notice:visible").count(), 1);
  await start();
  await tab.heading("Düsseldorf");
  await page.locator("#notice").waitFor({ state: "hidden" });
  await tab.settled();
  assert.deepEqual((await tab.camera()).slice(1), FAR_CITY);
}

inTab("when wiki view is away", { url: () => viewer.url }, (tab) => {
  const common = { title: "town.gpkg", notice: "wiki view does not answer" };
  const signal = (name) => () => viewer.child.kill(name);

  test("the page tells of a suspended server, and goes on with it", (t) => {
    t.after(signal("SIGCONT"));
    return outage(tab, { ...common, stop: signal("SIGSTOP"), start: signal("SIGCONT") });
  });

  test("the page goes on when the server is started again", () => {
    const start = async () => Object.assign(viewer, await view([file]));
    return outage(tab, { ...common, stop: viewer.stop, start });
  });
});

inTab("when a site is away", { ...needsSite, url: () => site }, (tab) => {
  test("the page says so in a visitor's words, and goes on", () =>
    outage(tab, { ...nginx, title: TITLE, notice: "The connection is slow or lost" }));
});

inTab("when a site lacks a file of its map", { ...needsSite, url: () => site }, (tab) => {
  test("the page says so in place of a list, until the file loads, also with a route", async () => {
    const { page } = tab;
    const points = [0, 0.001].map((north) => `<trkpt lat="${TOWN[1] + north}" lon="${TOWN[0]}"/>`);
    const buffer = Buffer.from(`<gpx><trk><trkseg>${points.join("")}</trkseg></trk></gpx>`);
    await page.setInputFiles("#route-file", { name: "walk.gpx", mimeType: "text/xml", buffer });
    await tab.heading("Along your route");
    await tab.go(IN_TOWN, TITLE);
    await tab.inView(5);
    await page.route("**/map/of-de/*", (route) => route.fulfill({ status: 404 }));
    await page.getByRole("combobox").selectOption("de");
    await page.getByRole("heading", { name: "The places in view could not be loaded" }).waitFor();
    assert.match(await page.innerText("#notice"), /^Places are missing from the map/);
    await page.unrouteAll();
    await page.evaluate(() => void window.map.panBy([1, 0], { animate: false }));
    await tab.inView(5);
    assert.ok(await page.isHidden("#notice"));
  });
});

describe("a page that cannot start says why", needsSite, () => {
  async function noticeAt(t, url, { blocked, ...options } = {}) {
    const page = await browser.newPage(options);
    t.after(() => page.close());
    if (blocked) await page.route(blocked, (route) => route.abort());
    await page.goto(url);
    return page.locator(".notice:visible").innerText();
  }

  test("from the disk", async (t) =>
    assert.match(await noticeAt(t, pathToFileURL(join(root, "maps/town/index.html")).href), /web server/));

  test("without JavaScript", async (t) =>
    assert.match(await noticeAt(t, site, { javaScriptEnabled: false }), /needs JavaScript/));

  test("without the map library", async (t) =>
    assert.match(await noticeAt(t, site, { blocked: "**/maplibre-gl.js" }), /could not start/));
});
