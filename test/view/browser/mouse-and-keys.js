import assert from "node:assert/strict";
import { test } from "node:test";
import { ISLANDS, SQUARE, TOWN } from "../town.js";
import { CHAPELS, DESKTOP, IN_TOWN, inTab, LABELS, NEIGHBOURS, TWINS, viewer } from "./setup.js";

const TITLE = "town.gpkg";

inTab("with a mouse and a keyboard", { ...DESKTOP, url: () => viewer.url }, (tab) => {
  async function clickOn(point, below = 0) {
    const before = await tab.page.textContent("h1");
    await tab.settled();
    const [x, y] = await tab.pixelOf(point);
    await tab.page.mouse.click(x, y + below);
    await tab.until((text) => document.querySelector("h1").textContent !== text, before);
    await tab.drawn(["halo"], 1);
    return tab.page.textContent("h1");
  }

  test("the map comes before the list in Tab order, and the keys move it", async () => {
    const { page } = tab;
    await tab.go(`?at=16.4/${TOWN[1]}/${TOWN[0]}`, TITLE);
    await tab.inView(1);
    await tab.button("Travel").press("Tab");
    assert.equal(await page.locator("#map canvas:focus").count(), 1);
    for (const zoom of [15, 14]) {
      await page.keyboard.press("-");
      await tab.until((most) => window.map.getZoom() < most + 0.5, zoom);
    }
    await tab.inView(5);
  });

  test("a town's places are told apart by name and kind, in any script", async () => {
    await tab.go(IN_TOWN, TITLE);
    assert.deepEqual((await tab.drawn(LABELS, 5)).map(({ name, kind }) => `${kind} ${name}`).sort(), [
      "castle Alte Mühle",
      "church Abbey Church",
      "museum Abbey Museum",
      "peak جبل 鷹山",
      "settlement Thamesford",
    ]);
  });

  test("places on one spot or 2 m apart stand in a column, which an open place leaves whole", async () => {
    for (const point of [SQUARE, TWINS]) {
      await tab.go(`?at=15/${point[1]}/${point[0]}`, TITLE);
      await tab.settled();
      const rows = await tab.drawn(["stacked"], 2);
      const [first, second] = rows.sort((a, b) => a.stack - b.stack).map(({ name }) => name);
      assert.equal(await clickOn(point, 26), second);
      await tab.settled();
      assert.deepEqual((await tab.drawn(["stacked"], 1))[0].name, first);
      assert.equal(await clickOn(point), first);
      assert.equal((await tab.camera())[0], 15);
    }
  });

  test("a second click opens the place that lies under the first", async () => {
    await tab.go(`?at=14/${NEIGHBOURS[1]}/${NEIGHBOURS[0]}`, TITLE);
    await tab.inView(4);
    assert.deepEqual([await clickOn(NEIGHBOURS), await clickOn(NEIGHBOURS)].sort(), ["Remus", "Romulus"]);
  });

  test("a dot shows its name under the mouse", async () => {
    await tab.go(CHAPELS.at.replace("14", "15"), TITLE);
    await tab.inView(CHAPELS.count);
    await tab.settled();
    const dot = await tab.page.evaluate(() =>
      window.map
        .queryRenderedFeatures({ layers: ["dots"] })
        .map(({ geometry, properties }) => ({ point: geometry.coordinates, name: properties.name }))
        .find(({ point }) => window.map.queryRenderedFeatures(window.map.project(point)).length === 1),
    );
    await tab.page.mouse.move(...(await tab.pixelOf(dot.point)));
    assert.equal(await tab.page.locator(".tip:visible").textContent(), dot.name);
  });

  test("a small country fills the map from any zoom, and a pole has its marker", async () => {
    await tab.go("place/Q9", "South Pole");
    await tab.settled();
    assert.equal((await tab.drawn(["chosen"], 1))[0].name, "South Pole");
    for (const from of ["2/0/0", "16/35.9/14.5"]) {
      await tab.go(`?at=${from}`, TITLE);
      await tab.go("place/Q8", "Smalland");
      const [west, south, east, north] = await tab.page.evaluate(() =>
        window.map.getBounds().toArray().flat(),
      );
      assert.ok(west < ISLANDS[0] && south < ISLANDS[1] && east > ISLANDS[2] && north > ISLANDS[3]);
      assert.ok(east - west < 1, `${east - west} degrees wide`);
    }
  });

  test("the arrows go through the results, Escape closes, and Back restores the box", async () => {
    const { page } = tab;
    await tab.go(IN_TOWN, TITLE);
    await page.keyboard.press("/");
    await page.keyboard.type("chapel");
    await page.keyboard.press("ArrowDown");
    await page.locator("a.row:focus").waitFor();
    await page.getByText("100 places. There may be more").waitFor();
    await page.keyboard.press("ArrowUp");
    assert.equal(await page.locator("#search:focus").count(), 1);
    for (let presses = 0; presses < 3; presses++) await page.keyboard.press("ArrowDown");
    const third = (await tab.names())[2];
    await page.keyboard.press("Enter");
    await tab.heading(third);
    await page.keyboard.press("Escape");
    await tab.heading("Search for “chapel”");
    assert.equal(await page.textContent(":focus .title"), third);
    await page.keyboard.press("Escape");
    await tab.heading(TITLE);
    await page.getByRole("searchbox").fill("Oxenwade");
    await tab.link("Thamesford").waitFor();
    for (const [heading, text] of [
      [TITLE, ""],
      ["Search for “chapel”", "chapel"],
    ]) {
      await page.goBack();
      await tab.heading(heading);
      assert.equal(await page.getByRole("searchbox").inputValue(), text);
    }
  });

  test("a file that is no route gets a message with its name and the cause", async () => {
    const files = {
      "cut.gpx": ['<gpx><trk><trkseg><trkpt lat="1" lon="1"/>', /cut short/],
      "points.gpx": ['<gpx><wpt lat="1" lon="1"/></gpx>', /only waypoints/],
      "ride.fit": ["\0\0.FIT", /not GPX/],
      "area.json": ['{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,0]]]}', /only areas/],
    };
    const choose = (name, text, size) =>
      tab.page.locator("#route-file").evaluate(
        (input, [name, text, size]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text.padEnd(size)], name));
          Object.assign(input, { files: transfer.files }).dispatchEvent(new Event("change"));
        },
        [name, text, size],
      );
    for (const [name, [text, cause, size]] of [
      ...Object.entries(files),
      ["huge.gpx", ["", /25\.0 MB/, 26e6]],
    ]) {
      await choose(name, text, size);
      assert.match(await tab.page.getByRole("alert").filter({ hasText: name }).textContent(), cause);
    }
  });
});
