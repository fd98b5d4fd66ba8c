import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { photos } from "../../fixtures/region/photos.js";
import { launchChromium, needsChromium } from "../support/browser.js";
import { needsSamples, scratch } from "../support/wiki.js";
import { view } from "./support.js";
import { openTab } from "./tab.js";
import { BEGINNINGS, FAR_CITY, HOSTILE, ISLANDS, SQUARE, TOWN, townJob } from "./town.js";

const IN_TOWN = `?at=14.5/${TOWN[1]}/${TOWN[0]}`;
const LABELS = ["places", "stacked"];

const [job, browser] = needsChromium.skip ? [] : await Promise.all([townJob(), launchChromium()]);
after(() => browser?.close());
const server = job && (await view(["--work", job.work]));
await server?.indexed();
// The tests share this tab. Without the policy, it shows that the page is safe by itself.
const tab = job && (await openTab(browser, server.url, { bypassCSP: true }));
const { page, go, heading, link, camera, drawn, pixelOf, settled, until } = tab ?? {};
const title = job?.work.split("/").at(-1);
afterEach(() => assert.deepEqual(tab?.errors ?? [], []));

const inBrowser = (name, run, options) => test(name, { skip: needsChromium.skip || options?.skip }, run);

async function search(text) {
  await page.getByRole("searchbox").fill(text);
  await heading(`Search for “${text}”`);
}

inBrowser("a town's places are told apart by name and kind, in any script, also on one spot", async () => {
  await go(IN_TOWN, title);
  assert.deepEqual((await drawn(LABELS, 5)).map(({ name, kind }) => `${kind} ${name}`).sort(), [
    "castle Alte Mühle",
    "church Abbey Church",
    "museum Abbey Museum",
    "peak جبل 鷹山",
    "settlement Thamesford",
  ]);
  const images = await page.evaluate(() =>
    ["ring", "castle", "church", "museum", "peak"].map((name) => window.map.getImage(name).data.data.join()),
  );
  assert.equal(new Set(images).size, 5);
  const [x, y] = await pixelOf(SQUARE);
  const opened = new Set();
  for (const below of [26, 0]) {
    await page.mouse.click(x, y + below);
    await heading(/^Abbey/);
    opened.add(await page.textContent("h1"));
    await go(IN_TOWN, title);
    await drawn(["stacked"], 2);
  }
  assert.equal(opened.size, 2);
});

inBrowser("a click beside a place leaves the view, and Back returns to it", async () => {
  await go(IN_TOWN, title);
  await drawn(LABELS, 5);
  const [x, y] = await pixelOf(TOWN);
  await page.mouse.click(x + 120, y + 150);
  await page.mouse.click(x, y);
  await heading("Thamesford");
  assert.deepEqual(await camera(), [14.5, ...TOWN]);
  await go("place/Q6", "Düsseldorf");
  assert.notDeepEqual(await camera(), [14.5, ...TOWN]);
  for (const before of ["Thamesford", title]) {
    await page.goBack();
    await heading(before);
    assert.deepEqual(await camera(), [14.5, ...TOWN]);
  }
});

inBrowser("a search finds redirects and spelled-out umlauts, and the map goes to a result", async () => {
  for (const [text, name] of Object.entries({ Oxenwade: "Thamesford", Muehle: "Alte Mühle" })) {
    await search(text);
    assert.deepEqual(await page.locator(".found .title").allTextContents(), [name]);
  }
  await search("Duesseldorf");
  await link("Düsseldorf").click();
  await heading("Düsseldorf");
  assert.deepEqual((await camera()).slice(1), FAR_CITY);
});

inBrowser("a small country fills the map, and a pole can be opened", async () => {
  await go("place/Q9", "South Pole");
  assert.ok((await camera())[2] < -84);
  await go("?at=2/0/0", title);
  await go("place/Q8", "Smalland");
  const [west, south, east, north] = await page.evaluate(() => window.map.getBounds().toArray().flat());
  assert.ok(west < ISLANDS[0] && south < ISLANDS[1] && east > ISLANDS[2] && north > ISLANDS[3]);
  assert.ok(east - west < 1, `${east - west} degrees wide`);
});

inBrowser("the keyboard alone moves the map and opens each place in view", async () => {
  await go(`?at=13/${TOWN[1]}/${TOWN[0]}`, title);
  await page.locator("#map canvas").press("+");
  await page.getByRole("heading", { name: "5 places in view" }).waitFor();
  const names = await page.locator("#panel .title").allTextContents();
  await page.keyboard.press("/");
  await page.keyboard.type("abbey m");
  await heading("Search for “abbey m”");
  await page.keyboard.press("Enter");
  await heading("Abbey Museum");
  for (const [at, name] of names.entries()) {
    await go(IN_TOWN, title);
    await page.getByRole("heading", { name: "5 places in view" }).waitFor();
    for (let tabs = 0; tabs <= at; tabs++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await heading(name);
  }
});

inBrowser("a place has its photo, its credits, and a link that ends where it should", async () => {
  await go("place/n1", "Thamesford");
  assert.equal(await page.textContent(".lead"), "A on the Thames in England.");
  assert.deepEqual(await page.locator(".lead a").allTextContents(), ["Thames"]);
  assert.equal(await page.getAttribute(".lead a", "href"), "https://en.wikipedia.org/wiki/Thames");
  assert.equal(await page.textContent("article .credit"), "From Wikipedia: Thamesford · CC BY-SA 4.0");
  assert.equal(await page.textContent("figcaption"), "Q1 · Mira Example · CC BY-SA 4.0");
  const width = await page.locator("figure img").evaluate((img) => img.decode().then(() => img.naturalWidth));
  assert.equal(width, photos[0].width);
});

inBrowser(
  "real leads begin with their first sentence, and real credits have an author and a licence",
  async () => {
    for (const [key, beginning] of Object.entries(BEGINNINGS)) {
      await go(`place/${encodeURIComponent(key)}${IN_TOWN}`, key.slice(3));
      assert.match((await page.innerText(".lead")).replace(/\s/g, " "), beginning);
      await page.evaluate(() => document.querySelector(".read-on")?.click());
      assert.equal(await page.locator(".lead > [hidden]").count(), 0);
      assert.doesNotMatch(await page.innerText("#panel"), /Coordinates|undefined|\[\d+\]|mw-parser/);
      assert.match(await page.textContent("article .credit"), / · CC BY-SA 4\.0$/);
      assert.match(await page.textContent("figcaption"), /^[^<]+ · ([^<]+ · CC BY[^<]*|Public domain)$/);
    }
  },
  needsSamples,
);

inBrowser("hostile text stays text, and hostile markup neither runs nor loads", async () => {
  const query = `search/${encodeURIComponent(HOSTILE)}`;
  const pages = { failures: "Failures", [query]: `Search for “${HOSTILE}”`, "place/Q7": HOSTILE };
  const active = "body :is(.evil, script, iframe, [onclick], [onload], [href*='script:'], [src*=evil])";
  for (const [hash, name] of Object.entries(pages)) {
    await go(hash, name);
    assert.match(await page.textContent("#panel"), /onerror/);
    assert.equal(await page.locator(active).count(), 0);
  }
  assert.equal(await page.textContent(".lead b"), "kept");
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

inBrowser("a wrong address gets a message", async () => {
  const wrong = {
    nowhere: /no page “nowhere”/,
    "place/Q999": /not among the subjects/,
    "place/%E0": /mistyped/,
  };
  for (const [hash, message] of Object.entries(wrong)) {
    await go(hash, "Nothing to show");
    await page.getByRole("alert").getByText(message).waitFor();
  }
  const other = await openTab(browser, `${server.url}nowhere`);
  await other.heading("There is no such page");
  await other.page.close();
});

inBrowser("the language is in the address, and holds for links, the map and a reload", async () => {
  await go(`place/Q1${IN_TOWN}`, "Thamesford");
  await page.getByRole("button", { name: "Deutsch" }).click();
  await heading("Themsefurt");
  await link("Alte Mühle").click();
  await heading("Alte Mühle");
  await link("Themsefurt").click();
  await heading("Themsefurt");
  assert.match(page.url(), /language=de/);
  await page.reload();
  assert.equal(await page.textContent(".lead [lang=de]"), "Themsefurt ist eine Stadt.");
  assert.equal((await drawn(["dots"], 1)).find(({ id }) => id === "Q1").name, "Themsefurt");
  await page.getByRole("combobox").selectOption("English");
  await heading("Thamesford");
});

inBrowser("the page recovers when the server is started again", async () => {
  await go("?at=5/0/0", title);
  await settled();
  await server.stop();
  await go(`place/Q4${IN_TOWN}`, "Nothing to show");
  await page.locator("#notice").getByText("does not answer").waitFor();
  assert.equal((await view(["--work", job.work])).url, server.url);
  await heading("Alte Mühle");
  await drawn(["dots"], 5);
  await until(() => document.getElementById("notice").hidden);
  await page.close();
});

inBrowser("on a phone, upright and on its side, fingers work the map of a places file", async () => {
  const { out } = await job.run("export", ["--out", join(scratch(), "town.gpkg")]);
  const options = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
  const phone = await openTab(browser, `${(await view([out])).url}#/${IN_TOWN}`, options);
  const mapBox = () => phone.page.locator("#map").boundingBox();
  const session = await phone.page.context().newCDPSession(phone.page);
  /** Each finger is `[x, y, by x, by y]`. */
  async function gesture(...fingers) {
    for (const [step, type] of ["touchStart", "touchMove", "touchMove", "touchMove"].entries()) {
      const touchPoints = fingers.map(([x, y, dx, dy], id) => ({
        id,
        x: x + (dx * step) / 3,
        y: y + (dy * step) / 3,
      }));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await phone.settled();
  }
  await phone.heading("town.gpkg");
  await phone.drawn(["dots"], 3);
  assert.ok((await mapBox()).height > 550);
  // So far down, the rising sheet would cover it.
  await phone.page.evaluate(() => window.map.panBy([0, -240], { animate: false }));
  await phone.settled();
  await phone.page.touchscreen.tap(...(await phone.pixelOf(TOWN)));
  await phone.heading("Thamesford");
  await phone.until((lat) => Math.abs(window.map.getCenter().lat - lat) < 1e-5, TOWN[1]);
  const { height } = await mapBox();
  assert.ok(height > 350);
  await gesture([180, height + 12, 0, 90]);
  assert.ok((await mapBox()).height > 550);
  await gesture([150, 300, -60, 0], [210, 300, 60, 0]);
  await phone.until(() => window.map.getZoom() > 15);
  await gesture([300, 400, -200, 0]);
  await phone.until((lon) => window.map.getCenter().lng > lon + 0.0002, TOWN[0]);
  assert.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth), 360);
  await phone.page.setViewportSize({ width: 700, height: 360 });
  assert.deepEqual(await mapBox(), { x: 300, y: 0, width: 400, height: 360 });
  assert.deepEqual(phone.errors, []);
  await phone.page.close();
});

inBrowser("the browser may load from elsewhere only with --tiles", async (t) => {
  const requests = [];
  const other = createServer((request, response) => response.end(String(requests.push(request.url))));
  t.after(() => other.close());
  await once(other.listen(0, "127.0.0.1"), "listening");
  const elsewhere = `http://127.0.0.1:${other.address().port}`;
  const { page } = await openTab(browser, `${server.url}nowhere`);
  const load = (src) =>
    new Promise((onerror) => Object.assign(new Image(), { onerror: () => onerror(), src }));
  await page.evaluate(load, `${elsewhere}/0/0/0.png`);
  assert.deepEqual(requests, []);
  const asked = once(other, "request");
  await page.goto((await view(["--work", job.work, "--tiles", `${elsewhere}/{z}/{x}/{y}{r}.png`])).url);
  assert.match((await asked)[0].url, /^\/\d+\/\d+\/\d+\.png$/);
  await page.close();
});
