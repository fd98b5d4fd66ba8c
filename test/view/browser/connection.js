import assert from "node:assert/strict";
import { test } from "node:test";
import { view } from "../support.js";
import { FAR_CITY } from "../town.js";
import { file, IN_TOWN, inTab, needsSite, nginx, site, TITLE, viewer } from "./setup.js";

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
