import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { seededRandom } from "../../fixtures/random.js";
import { visit } from "../../test/view/page-data.js";
import { exportedPlaces, placeAt, placesJob, TOWNS } from "../generators/places.js";
import { below } from "../generators/words.js";

const WIKI = fileURLToPath(new URL("../../bin/wiki.js", import.meta.url));
const QUERIES = 200;
/** With these, most names of the generator begin. */
const COMMON_BEGINNINGS = ["s", "m", "sa", "mo", "saint", "saint c", "mount", "street", "museum of"];

/** Runs `use` on a viewer that has its places. Gives the seconds until it had served their first map. */
async function withViewer(source, use = () => {}) {
  const start = performance.now();
  const child = spawn(process.execPath, [WIKI, "view", ...source, "--port", "0", "--json", "--quiet"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  try {
    const { url } = JSON.parse((await once(child.stdout, "data"))[0]);
    for (let overview; !overview?.places; await sleep(overview.places ? 0 : 100)) {
      overview = await (await fetch(`${url}overview.json`)).json();
      assert.ok(overview.places || overview.progress !== undefined, overview.notice);
    }
    assert.ok((await (await visit(url)).places.inBox([-180, -90, 180, 90], 0)).length > 0);
    const seconds = (performance.now() - start) / 1000;
    await use(url);
    return { seconds };
  } finally {
    child.kill();
    await ended;
  }
}

/** Each asks about a random place, and checks the answer. */
function tasksOf(random) {
  const map = (places, [lon, lat], zoom) => {
    const half = 360 / 2 ** zoom;
    return places.inBox([lon - half, lat - half / 2, lon + half, lat + half / 2], zoom);
  };
  const hasPlaces = async (...view) => assert.ok((await map(...view)).length > 0);
  const finds = async (places, text) => assert.ok((await places.search(text)).found.length > 0, text);
  return {
    "the map at zoom 0 to 5": (places, { point }) => hasPlaces(places, point, below(random, 6)),
    "the map at zoom 6 to 13": (places, { point }) => hasPlaces(places, point, 6 + below(random, 8)),
    "the map at zoom 14 in the densest city": (places) =>
      hasPlaces(
        places,
        TOWNS[0].map((degrees) => degrees + (random() - 0.5) * 0.05),
        14,
      ),
    "a search for a whole name": (places, { name }) => finds(places, name),
    "a search for 1 to 6 letters": (places, { name }) => finds(places, name.slice(0, 1 + below(random, 6))),
    "a search for a common beginning": (places) =>
      finds(places, COMMON_BEGINNINGS[below(random, COMMON_BEGINNINGS.length)]),
    "a place": async (places, { item, name }) => assert.equal((await places.card(`Q${item}`)).name, name),
  };
}

/** Each time as a new visitor, who has loaded nothing. */
async function timeTasks(bench, what, url, count) {
  const random = seededRandom(18);
  for (const [label, task] of Object.entries(tasksOf(random))) {
    const times = [];
    while (times.length < QUERIES) {
      const { places } = await visit(url);
      const start = performance.now();
      await task(places, placeAt(below(random, count)));
      times.push(performance.now() - start);
    }
    const time = times.sort((a, b) => a - b)[Math.ceil(QUERIES * 0.95) - 1];
    bench.figure(`${what}: ${label}, 95th percentile`, time, { unit: "ms", atMost: 100 });
  }
}

export const cases = [
  {
    name: "view",
    description:
      "The server of wiki view on the 1M places of the case `places`, as a job and as a GeoPackage",
    long: true,
    async run(bench) {
      const job = await placesJob(bench);
      const { result } = await exportedPlaces(bench, job);
      bench.dataIsReady();
      const sources = { job: ["--work", job.dir], file: [result.out] };
      rmSync(join(job.dir, "view.index"), { force: true });
      bench.figure("job: the first start, with its index", (await withViewer(sources.job)).seconds, {
        unit: "s",
      });
      const starts = await bench.inTurn(
        {
          version: () => bench.wiki(["--version"]),
          job: () => withViewer(sources.job),
          file: () => withViewer(sources.file),
        },
        { runs: 3 },
      );
      for (const [what, source] of Object.entries(sources)) {
        bench.extraTime(`${what}: a second start, beyond wiki --version`, starts[what], starts.version, {
          atMost: 1000,
        });
        await withViewer(source, (url) => timeTasks(bench, what, url, job.count));
      }
    },
  },
];
