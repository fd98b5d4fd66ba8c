import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { seededRandom } from "../../fixtures/random.js";
import { launchChromium, needsChromium } from "../../test/support/browser.js";
import { visit } from "../../test/view/page-data.js";
import { exportedPlaces, placeAt, placesJob, TOWNS } from "../generators/places.js";
import { below } from "../generators/words.js";
import { Skip } from "../harness.js";

const QUERIES = 200;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** What a visitor types for a place, and whether it must be among the results. */
const SEARCHES = {
  "a whole name": [({ name }) => name, true],
  "1 to 6 letters": [({ name }, random) => name.slice(0, 1 + below(random, 6)), false],
  "a name with a wrong letter": [({ name }) => `${name.slice(0, -2)}x${name.slice(-1)}`, false],
  "no such name": [({ name }) => `${name} nowhere`, false],
};

/** Every byte of the page's first view but the map library's, as Chromium loads it from a server that does not compress. */
async function firstView(site) {
  if (needsChromium.skip) throw new Skip(needsChromium.skip);
  let bytes = 0;
  const server = createServer(async ({ url }, response) => {
    const path = url.split("?")[0].replace(/\/$/, "/index.html");
    const content = await readFile(join(site, path));
    if (!path.includes("maplibre")) bytes += content.length;
    response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/json" }).end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.waitForSelector('a[href^="#/place/"]');
    await page.waitForLoadState("networkidle");
    return bytes;
  } finally {
    await browser.close();
    server.close();
  }
}

/** The most that any of the tasks loads, each for a visitor who has only the first view's tree. */
async function mostBytes(site, count, task) {
  const random = seededRandom(26);
  let most = 0;
  for (let query = 0; query < QUERIES; query++) {
    const { places, cost } = await visit(site);
    await places.inBox([0, -89, 0, -89], 19);
    const before = cost.bytes;
    await task(places, placeAt(below(random, count)), random);
    most = Math.max(most, cost.bytes - before);
  }
  return most;
}

/** With the map around it, at the zoom at which a place opens, on a screen of 1,500 by 1,080 pixels. */
async function open(places, id) {
  const { point, texts } = await places.card(id);
  assert.ok(texts[0].article.html);
  const [width, height] = [1500, 1080 * Math.cos((point[1] * Math.PI) / 180)].map(
    (pixels) => (pixels * 180) / 2 ** 25,
  );
  await places.inBox([point[0] - width, point[1] - height, point[0] + width, point[1] + height], 16);
}

export const cases = [
  {
    name: "site",
    description:
      "A site of 100,000 places with the samples' real leads, against their export, and what a visitor loads",
    runs: 1,
    async run(bench) {
      const [job, tenth] = [
        await placesJob(bench, bench.scaled(100_000)),
        await placesJob(bench, bench.scaled(10_000)),
      ];
      const folder = bench.scratch();
      const [file, site] = [join(folder, "places.gpkg"), join(folder, "site")];
      const afresh = (path, write) => rm(path, { recursive: true, force: true }).then(write);
      const writeSite = () => afresh(site, () => bench.wiki(["site", file, "--out", site, "--json"]));
      const runs = await bench.inTurn({
        "export of a tenth": () => afresh(file, () => exportedPlaces(bench, tenth, file)),
        tenth: writeSite,
        export: () => afresh(file, () => exportedPlaces(bench, job, file)),
        site: writeSite,
      });
      const { result } = runs.site[0];
      assert.equal(result.places, job.count);
      bench.ratio("site / export", runs.site, runs.export, { atMost: 1 });
      bench.memory("site, memory", runs.site, {});
      bench.memoryRatio("site, memory against a tenth", runs.site, runs.tenth, { atMost: 1.5 });
      bench.figure("the site", result.bytes, { unit: "bytes", note: `${result.files} files` });

      const within = { unit: "B", atMost: 200_000 };
      for (const [label, [textFor, mustFind]] of Object.entries(SEARCHES)) {
        const bytes = await mostBytes(site, job.count, async (places, place, random) => {
          const { found, isCut } = await places.search(textFor(place, random));
          assert.ok(!mustFind || found.some(({ name }) => name === place.name), `${place.name} ${isCut}`);
        });
        bench.figure(`a search for ${label}, the most of ${QUERIES}`, bytes, within);
      }
      const anywhere = await mostBytes(site, job.count, (places, { item }) => open(places, `Q${item}`));
      bench.figure(`a place, the most of ${QUERIES}`, anywhere, within);
      const inCity = await (await visit(site)).places.near(TOWNS[0], QUERIES, Infinity);
      const crowded = await mostBytes(site, job.count, (places) => open(places, inCity.pop().id));
      bench.figure(`a place in the densest city, the most of ${QUERIES}`, crowded, within);
      bench.figure("the first view", await firstView(site), { unit: "B", atMost: 1_000_000 });
    },
  },
];
