import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { launchChromium, needsChromium } from "../support/browser.js";
import { wiki } from "../support/wiki.js";
import { view } from "./support.js";
import { openTab } from "./tab.js";
import { CROWD, townJob } from "./town.js";

const [job, browser] = needsChromium.skip ? [] : await Promise.all([townJob(), launchChromium()]);
after(() => browser?.close());
const server = job && (await view(["--work", job.work]));
await server?.indexed();
const tab = job && (await openTab(browser, server.url, { bypassCSP: true }));
const { page, go, link, drawn } = tab ?? {};
afterEach(() => assert.deepEqual(tab?.errors ?? [], []));

const inBrowser = (name, run) => test(name, needsChromium, run);
const why = async (id) => (await wiki(["why", "--work", job.work, id])).stdout;

inBrowser("a place lies in its current locales, here and in why", async () => {
  await go("place/n1", "Thamesford");
  assert.equal(await page.textContent("dt:text('Lies in') + dd"), "New County, Newland");
  assert.deepEqual((await why("n1")).match(/(former )?locale .*/g).sort(), [
    "former locale Q92  Old County.",
    "former locale Q94  Oldland.",
    "locale Q91  New County.",
    "locale Q93  Newland.",
  ]);
});

inBrowser("a place without an article or a photo has the reasons of why", async () => {
  await go("place/Q4", "Alte Mühle");
  assert.deepEqual(await page.locator(".absence strong").allTextContents(), ["No article", "No photo"]);
  const reasons = [...(await why("Q4")).matchAll(/\[none\] {2}(.*)/g)].map(([, note]) => note);
  assert.equal(reasons.length, 2);
  assert.deepEqual(await page.locator(".absence p").allTextContents(), reasons);
});

inBrowser("a place has the findings of lint, with links to its objects", async () => {
  await go("place/Q6", "Düsseldorf");
  assert.match(await page.textContent(".findings"), /^n6 wikidata=q6.*Write wikidata=Q6malformed tag$/);
  assert.equal(await page.getAttribute(".findings a", "href"), "https://www.openstreetmap.org/node/6");
});

inBrowser("all objects of a large cell are drawn", async () => {
  await go("shards", "Steps and shards");
  await link(`${CROWD} subjects`).click();
  assert.equal((await drawn(["marks"], CROWD)).length, CROWD);
});

inBrowser("every object of a failure can be reached", async () => {
  await go("failures", "Failures");
  await drawn(["marks"], CROWD);
  await page.getByRole("button", { name: `All ${CROWD} objects` }).click();
  const objects = page.locator(".inline a");
  for (let shown = 50; shown < CROWD; shown += 50) {
    await objects.nth(shown - 1).waitFor();
    await page.getByRole("button", { name: "Show more" }).click();
  }
  await objects.nth(CROWD - 1).click();
  await page.getByText("Not on the map").waitFor();
  assert.match(await page.textContent(".findings"), /malformed tag/);
});

inBrowser("a skipped step says so", async () => {
  await go("shards", "Steps and shards");
  assert.deepEqual((await page.locator(".steps li").allTextContents()).slice(0, 2), [
    "subjectsskipped",
    "importdone",
  ]);
});
