import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { after, afterEach, test } from "node:test";
import { item } from "../../fixtures/formats.js";
import { launchChromium, needsChromium } from "../support/browser.js";
import { Job } from "../support/job.js";
import { wiki } from "../support/wiki.js";
import { view } from "./support.js";
import { openTab } from "./tab.js";
import { CROWD, FAR_CITY, townJob } from "./town.js";

const [job, browser] = needsChromium.skip ? [] : await Promise.all([townJob(), launchChromium()]);
after(() => browser?.close());
const server = job && (await view(["--work", job.work]));
await server?.indexed();
const tab = job && (await openTab(browser, server.url, { bypassCSP: true }));
const { page, go, heading, link, drawn, pixelOf, settled, until } = tab ?? {};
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
  assert.match(await page.textContent(".findings"), /n6malformed tagwikidata=q6.*Write wikidata=Q6/);
  assert.equal(await page.getAttribute(".findings a", "href"), "https://www.openstreetmap.org/node/6");
});

inBrowser("all objects of a large cell are drawn", async () => {
  await go("shards", "Steps and shards");
  await link(`${CROWD} subjects`).click();
  assert.equal((await drawn(["marks"], CROWD)).length, CROWD);
});

inBrowser("every object of a failure can be reached, and Back shows them all again", async () => {
  await go("failures", "Failures");
  await drawn(["marks"], CROWD);
  await page.getByRole("button", { name: `All ${CROWD} objects` }).click();
  const objects = page.locator(".objects a");
  for (let shown = 50; shown < CROWD; shown += 50) {
    await objects.nth(shown - 1).waitFor();
    await page.getByRole("button", { name: "Show more" }).click();
  }
  await objects.nth(CROWD - 1).click();
  await page.getByText("Not on the map").waitFor();
  assert.match(await page.textContent(".findings"), /malformed tag/);
  await page.goBack();
  await objects.nth(CROWD - 1).waitFor();
});

inBrowser("the findings of a rule are listed and drawn, and each leads to its object", async () => {
  await go("findings", "Findings");
  await link(`malformed tag ${CROWD + 1}`).click();
  await page.getByText("not written in its proper form").waitFor();
  await drawn(["marks"], CROWD + 1);
  assert.equal(await page.locator("#panel .evil").count(), 0);
  await page.getByRole("button", { name: "Show more" }).click();
  await page.locator(".findings a").nth(99).waitFor();
  await settled();
  await page.mouse.click(...(await pixelOf(FAR_CITY)));
  await heading("Düsseldorf");
  await go("findings/nonsense", "Nothing to show");
});

/** A job with one of each trouble, whose subjects have changed since its import. */
async function troubledJob() {
  const typed = ["Q1 ", "Q1\u200b", "Q;", ...Array(60).fill("q1")];
  const troubled = new Job({
    tags: typed.map((wikidata, at) => ({
      wikidata,
      tags: { name: `Gate ${at + 1}` },
      box: [8 + at / 1e3, 46, 8 + at / 1e3, 46],
    })),
    items: [item({ id: "Q1", labels: { en: "Wall" }, claims: { P31: ["Q212"] } })],
    redirects: { Q212: "Q213", Q213: "Q212" },
  });
  await troubled.run("import");
  troubled.write("subjects.ndjson", '{"osm":"n1","wikidata":"Q1"}\n');
  const viewer = await view(["--work", troubled.work]);
  await viewer.indexed();
  await page.goto(viewer.url);
  return troubled;
}
let opening;
const inTroubledJob = (name, run) =>
  inBrowser(name, async () => {
    opening ??= troubledJob();
    await run(await opening);
  });

inTroubledJob("the steps have their failures, and the reason and the command of status", async (troubled) => {
  await go("shards", "Steps and shards");
  const { steps, next } = await troubled.run("status");
  assert.deepEqual((await page.locator(".steps li").allTextContents()).slice(0, 2), [
    "subjectsskipped",
    "importstale2 failures",
  ]);
  assert.ok((await page.textContent("#panel")).includes(steps[1].reason));
  assert.equal(await page.textContent(".next code"), next.command);
  await link("2 failures").click();
  await link("Gate 3 n3").waitFor();
});

inTroubledJob("stray characters show, and objects with a value to write stand out", async () => {
  await go("findings", "Findings");
  const signs = await page
    .locator(".unseen")
    .evaluateAll((all) => all.map((each) => getComputedStyle(each, "::before").content));
  assert.deepEqual(signs, ['"␣"', '"U+200B"']);
  // The sign is white, so it needs a ground of its own.
  const ground = await page
    .locator(".unseen")
    .first()
    .evaluate((each) => getComputedStyle(each, "::before").backgroundColor);
  assert.match(ground, /^rgb\(/);
  await go("shard/0299-0263", "Cell 0299-0263");
  assert.match(await link("Gate 1").textContent(), /class Q212 failed.*to fix$/);
  assert.equal((await drawn(["marks"], 63)).find(({ id }) => id === "n1").outcome, "flawed");
});

inTroubledJob("a place names its failed class, and has every finding, the asked object's first", async () => {
  await go("place/n63", "Wall");
  assert.match(await page.textContent("dt:text('Is a') + dd"), /^Q212 failed The redirects from Q212/);
  await page.getByRole("heading", { name: "62 findings" }).waitFor();
  assert.match(await page.textContent(".findings li"), /^Gate 63 n63/);
  await page.getByRole("button", { name: "Show on the map" }).first().click();
  await until(
    () => window.map.getBounds().contains([8.062, 46]) && !window.map.getBounds().contains([8.03, 46]),
  );
  for (const shown of [53, 62]) {
    await page.locator("section:has(.findings)").getByRole("button", { name: "Show more" }).click();
    await page
      .locator(".findings li")
      .nth(shown - 1)
      .waitFor();
  }
});

inTroubledJob("axe finds no serious fault on a job's screens, in light and in dark", async () => {
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("axe-core/axe.min.js") });
  const screens = {
    shards: "Steps and shards",
    "shard/0299-0263": "Cell 0299-0263",
    failures: "Failures",
    findings: "Findings",
    "place/n1": "Wall",
  };
  const faults = [];
  for (const [hash, title] of Object.entries(screens)) {
    await go(hash, title);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      for (const { id, impact, nodes } of violations)
        if (["serious", "critical"].includes(impact))
          faults.push(`${hash}, ${colorScheme}: ${id} ${nodes[0].html} ${nodes[0].failureSummary}`);
    }
  }
  assert.deepEqual(faults, []);
});
