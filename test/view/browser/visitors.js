// A visitor's tasks, on both kinds of screen and from both kinds of server.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { photos } from "../../../fixtures/region/photos.js";
import { FAR_CITY, TOWN } from "../town.js";
import { CHAPELS, DESKTOP, IN_TOWN, inTab, LABELS, needsSite, PHONE, site, TITLE, viewer } from "./setup.js";

/** From the peak past the castle to the abbey. */
const TRACK = [
  [7.996, 45.997],
  [7.996, 46.002],
  [8.003, 46.0012],
];
const GPX = `<gpx><trk><trkseg>${TRACK.map(([lon, lat]) => `<trkpt lat="${lat}" lon="${lon}"/>`).join("")}</trkseg></trk></gpx>`;

function tasks(tab, { isPhone, isSite, url }) {
  const title = isSite ? TITLE : "town.gpkg";
  const press = (locator) => (isPhone ? locator.tap() : locator.click());
  const home = async (query = IN_TOWN, count = 5) => {
    await tab.go(query, title);
    await tab.inView(count);
  };
  /** Whether the map is what one sees at and around a point. */
  async function assertUncovered(point) {
    await tab.settled();
    const [x, y] = await tab.pixelOf(point);
    const seen = await tab.page.evaluate(
      ([x, y]) => [-30, 0, 15].map((down) => document.elementFromPoint(x, y + down)?.tagName),
      [x, y],
    );
    assert.deepEqual(seen, ["CANVAS", "CANVAS", "CANVAS"]);
  }

  test("opens a place on the map, reads it with its credits, and closes it", async () => {
    const { page } = tab;
    await home();
    assert.equal(await page.title(), title);
    // So far down, a phone's rising sheet would cover it.
    await page.evaluate(() => window.map.panBy([0, -180], { animate: false }));
    await tab.settled();
    await tab.drawn(["places"], 1);
    const pixel = await tab.pixelOf(TOWN);
    await (isPhone ? page.touchscreen.tap(...pixel) : page.mouse.click(...pixel));
    await tab.heading("Thamesford");
    await assertUncovered(TOWN);
    assert.equal(await page.textContent(".lead"), "A on the Thames in England.");
    assert.equal(await page.getAttribute(".lead a", "href"), "https://en.wikipedia.org/wiki/Thames");
    assert.equal(await page.textContent("article .credit"), "From Wikipedia: Thamesford · CC BY-SA 4.0");
    assert.equal(await page.textContent("figcaption"), "Q1 · Mira Example · CC BY-SA 4.0");
    const width = await page
      .locator("figure img")
      .evaluate((img) => img.decode().then(() => img.naturalWidth));
    assert.equal(width, photos[0].width);
    // A trial fails if something covers the link.
    await page.locator("#map").getByRole("link", { name: "OpenStreetMap" }).click({ trial: true });
    await press(tab.link("Alte Mühle"));
    await tab.heading("Alte Mühle");
    assert.equal(/Rank|work directory/.test(await page.innerText("#panel")), !isSite);
    await tab.settled();
    const camera = await tab.camera();
    await press(tab.button("Close"));
    await tab.heading(title);
    assert.deepEqual(await tab.camera(), camera);
  });

  test("follows a link that was made on a wider screen", async () => {
    await tab.go(`place/Q1?at=14.5/${TOWN[1] - 0.003}/${TOWN[0] + 0.012}`, "Thamesford");
    await assertUncovered(TOWN);
    assert.equal((await tab.camera())[0], 14.5);
  });

  test("searches, and Enter opens the first result from a zoom that shows its surroundings", async () => {
    await home(`?at=16/${TOWN[1]}/${TOWN[0]}`, "\\d");
    await tab.page.getByRole("searchbox").fill("Duesseldorf");
    await tab.page.keyboard.press("Enter");
    await tab.heading("Düsseldorf");
    await assertUncovered(FAR_CITY);
    assert.ok((await tab.camera())[0] < 10);
    await tab.page.goBack();
    await tab.heading("Search for “Duesseldorf”");
    assert.equal(await tab.page.getByRole("searchbox").inputValue(), "Duesseldorf");
  });

  test("comes back to a long list as it was left", async () => {
    const { page } = tab;
    const scrollTop = () => page.locator("main").evaluate((main) => Math.round(main.scrollTop));
    await home(CHAPELS.at, CHAPELS.count);
    if (isPhone) await press(page.locator("#handle"));
    await press(tab.button("Show more"));
    const row = page.locator("a.row").nth(80);
    await row.scrollIntoViewIfNeeded();
    const [left, name] = [await scrollTop(), await row.locator(".title").textContent()];
    assert.ok(left > 3000);
    await press(row);
    await tab.heading(name);
    assert.equal(await scrollTop(), 0);
    await page.goBack();
    await tab.until((top) => Math.round(document.querySelector("main").scrollTop) === top, left);
    assert.equal((await tab.names()).length, 100);
    assert.equal(await page.locator(":focus .title").textContent(), name);
  });

  test("filters the map and its list, and the address keeps the filter", async () => {
    await home();
    await press(tab.button("Nature"));
    await tab.inView(1);
    await press(tab.button("Towns"));
    await tab.inView(2);
    assert.deepEqual(await tab.names(), ["Thamesford", "جبل 鷹山"]);
    assert.match(tab.page.url(), /kinds=inhabited,land&at=/);
    await tab.settled();
    const kinds = (await tab.drawn(["dots", ...LABELS], 2)).map(({ kind }) => kind);
    assert.deepEqual(kinds.sort(), ["peak", "settlement"]);
    await home(`?kinds=sights&${IN_TOWN.slice(1)}`, 3);
    assert.equal(await tab.button("Sights").getAttribute("aria-pressed"), "true");
  });

  test("gets the places along a route from a file", async () => {
    const { page } = tab;
    await home();
    if (isPhone) {
      await press(page.locator("#handle"));
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        press(tab.button("Places along a GPX route…")),
      ]);
      await chooser.setFiles({ name: "walk.gpx", mimeType: "application/gpx+xml", buffer: Buffer.from(GPX) });
    } else {
      const dataTransfer = await page.evaluateHandle((text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "walk.gpx"));
        return transfer;
      }, GPX);
      await page.dispatchEvent("#map canvas", "drop", { dataTransfer });
    }
    await tab.heading("Along your route");
    const names = await tab.names();
    assert.deepEqual(names.slice(0, 3), ["جبل 鷹山", "Alte Mühle", "Thamesford"]);
    assert.deepEqual(names.slice(3).sort(), ["Abbey Church", "Abbey Museum"]);
    assert.match(await tab.link("Alte Mühle").textContent(), /on the routekm 0\.6$/);
    await tab.drawn(["route"], 1);
    for (const point of TRACK) await assertUncovered(point);
    await press(tab.link("100 m"));
    await page.getByText("4 places, from start to end").waitFor();
    await press(tab.button("Sights"));
    await page.getByText("3 places, from start to end").waitFor();
    await press(tab.button("Remove the route"));
    await tab.heading(title);
    await tab.until(() => window.map.queryRenderedFeatures({ layers: ["route"] }).length === 0);
  });

  test("goes to their own position", async () => {
    await home("?at=9/10/10", 0);
    await press(tab.page.locator(".maplibregl-ctrl-geolocate"));
    await tab.inView(5);
    await tab.page.locator(".maplibregl-user-location-dot").waitFor();
    await press(tab.page.locator(".maplibregl-ctrl-geolocate"));
  });

  if (isPhone)
    test("moves the sheet with a finger, and the list stays the same", async () => {
      const { page } = tab;
      await home();
      const session = await page.context().newCDPSession(page);
      const handle = () => page.locator("#handle").boundingBox();
      const tops = [(await handle()).y];
      assert.ok((await handle()).height >= 44);
      for (const by of [-200, -200, 450]) {
        const y = tops.at(-1) + 20;
        for (const [step, type] of ["touchStart", "touchMove", "touchMove"].entries())
          await session.send("Input.dispatchTouchEvent", {
            type,
            touchPoints: [{ x: 190, y: y + (by * step) / 2 }],
          });
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
        await tab.until(() => !document.body.matches(".dragging"));
        await tab.settled();
        tops.push((await handle()).y);
        assert.equal((await tab.names()).length, 5);
        await page.locator("#map").getByRole("link", { name: "OpenStreetMap" }).click({ trial: true });
      }
      assert.ok(tops[0] > 580 && tops[1] < 400 && tops[2] < 200 && tops[3] === tops[0], String(tops));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    });

  // The page is the same from either server.
  if (isSite)
    test("axe finds no serious fault, in light and in dark mode", async () => {
      const { page } = tab;
      await page.evaluate(axe.source);
      const views = { [IN_TOWN]: title, "place/Q1": "Thamesford", "search/abbey": "Search for “abbey”" };
      const grounds = new Set();
      for (const [hash, heading] of Object.entries({ ...views, route: "Along your route" })) {
        await tab.go(hash, heading);
        for (const colorScheme of ["dark", "light"]) {
          await page.emulateMedia({ colorScheme });
          const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
          const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
          const found = serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
          assert.deepEqual(found, [], `${hash} in ${colorScheme} mode`);
          grounds.add(await page.evaluate(() => window.map.getPaintProperty("land", "fill-color")));
        }
      }
      assert.equal(grounds.size, 2);
    });

  test("has asked only for files under the page's own address, and has sent nothing", () => {
    const asked = tab.requests.map((request) => `${request.method()} ${request.url()}`);
    assert.ok(asked.length > 20);
    const isOwn = (line) => line.startsWith(`GET ${url}`) || /^GET (data|blob):/.test(line);
    assert.deepEqual(
      asked.filter((line) => !isOwn(line)),
      [],
    );
  });
}

const position = { geolocation: { longitude: TOWN[0], latitude: TOWN[1] }, permissions: ["geolocation"] };
for (const isSite of [false, true])
  for (const isPhone of [false, true]) {
    const url = isSite ? site : viewer?.url;
    const options = { ...(isPhone ? PHONE : DESKTOP), ...position, ...(isSite && needsSite), url: () => url };
    inTab(
      `a visitor of ${isSite ? "the site" : "wiki view"} on a ${isPhone ? "phone" : "desktop"}`,
      options,
      (tab) => tasks(tab, { isPhone, isSite, url }),
    );
  }
