import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import { launchChromium, needsChromium } from "../../support/browser.js";
import { needsNginx, startNginx } from "../../support/nginx.js";
import { scratch, wikiResult } from "../../support/wiki.js";
import { view } from "../support.js";
import { openTab } from "../tab.js";
import { TOWN, townJob } from "../town.js";

export const TITLE = "A guide <b>& more";
export const IN_TOWN = `?at=14.5/${TOWN[1]}/${TOWN[0]}`;
export const LABELS = ["places", "stacked"];
export const DESKTOP = { viewport: { width: 900, height: 560 } };
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

/** More places than a search gives, in a grid. */
export const CHAPELS = { count: 120, at: "?at=14/48.002/10.0027" };
/** Two places that are 2 m apart, and two that are 12 m apart. */
export const TWINS = [11, 47];
export const NEIGHBOURS = [11.003, 47];
const statue = (en, [lon, lat], metresNorth) => ({
  point: [lon, lat + metresNorth / 111_000],
  tags: { historic: "memorial" },
  labels: { en },
});
const MORE_PLACES = [
  ...Array.from({ length: CHAPELS.count }, (_, at) => ({
    point: [10 + (at % 12) / 2000, 48 + Math.floor(at / 12) / 2500],
    tags: { building: "chapel" },
    labels: { en: `Chapel ${at + 1}` },
  })),
  ...[statue("Castor", TWINS, 0), statue("Pollux", TWINS, 2)],
  ...[statue("Romulus", NEIGHBOURS, 0), statue("Remus", NEIGHBOURS, 12)],
  {
    point: [12, 49],
    labels: { en: "Lone Inn" },
    pages: { en: { title: "Lone Inn", lead: "<p>An inn.</p>" } },
  },
];

async function start() {
  const [job, browser] = await Promise.all([townJob(MORE_PLACES), launchChromium()]);
  after(() => browser.close());
  const { out: file } = await job.run("export", ["--out", join(scratch(), "town.gpkg")]);
  const root = scratch();
  const nginx = needsNginx.skip ? undefined : await startNginx(root);
  after(() => nginx?.stop());
  /** Writes a site under a sub-path of nginx, and gives its address. */
  const publish = async (name, ...options) => {
    await wikiResult(["site", file, "--out", join(root, "maps", name), "--title", TITLE, ...options]);
    return `${nginx?.origin}/maps/${name}/`;
  };
  const [site, viewer] = await Promise.all([publish("town"), view([file])]);
  return { job, browser, file, nginx, publish, root, site, viewer };
}

export const { job, browser, file, nginx, publish, root, site, viewer } = needsChromium.skip
  ? {}
  : await start();
export const needsSite = { skip: needsChromium.skip || needsNginx.skip };

/** A suite whose tests share a tab. `define` gets the tab, which is filled in before the first test. */
export function inTab(name, { skip = needsChromium.skip, url, ...options }, define) {
  describe(name, { skip }, () => {
    const tab = {};
    before(async () => Object.assign(tab, await openTab(browser, await url(), options)));
    after(async () => {
      await tab.page.context().close();
      assert.deepEqual(tab.errors, []);
    });
    define(tab);
  });
}
