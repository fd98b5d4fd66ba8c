// Makes each frozen folder with the release, and packs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compress } from "@mongodb-js/zstd";
import { argumentsOf, QUICK } from "../../test/release/play.js";
import { MAKE, PREPARE, REGION, RUN, RUN_CACHED, RUN_REGION } from "../../test/release/scenarios.js";
import { API, frozen, isPhoto, ORIGIN, withServices } from "../../test/release/services.js";
import { load, servicesOf, writeDumps } from "./inputs.js";

/** What differs inside the releases: the modules for stop-hook.js, and the address for its `CommonsWiki`. */
const INTERNALS = {
  "release-1": {
    modules: { catalog: "catalog/database.js", pins: "catalog/pinned-inputs.js" },
    origins: ORIGIN,
  },
  "release-2": {
    modules: { catalog: "work/catalog.js", pins: "work/pinned-inputs.js" },
    origins: { wiki: ORIGIN, original: ORIGIN, thumbnail: ORIGIN },
  },
};
const VALLEY = "--bbox 8.2,46.5,8.3,46.7";
const HOOK = new URL("stop-hook.js", import.meta.url).href;
/** Many segments from a small dump, and a checkpoint after each. */
const FINE_GRAINED = { WIKI_SEGMENT_BYTES: "300", WIKI_COMMIT_MS: "0" };

/** True at the first checkpoint of a scan at which `condition` holds. */
function inScan(name, condition, { hashed = true } = {}) {
  const scan = `EXISTS (SELECT 1 FROM scans WHERE name LIKE '${name}' AND NOT done AND ${condition})`;
  return { when: hashed ? `${scan} AND NOT EXISTS (SELECT 1 FROM inputs WHERE sha256 IS NULL)` : scan };
}
const MID_WIKIDATA = "state ->> '$.tally.records' > 130";

const isLead = ({ path }) => path.endsWith("/with_html");
const BUSY = () => ({ status: 429 });

/** An intercept that lets `count` matching requests through, and gives the others to `act`. */
function after(count, matches, act) {
  let seen = 0;
  return (request, response) => (matches(request) && ++seen > count ? act(request, response) : undefined);
}

/** The release's stand-ins for the download hosts, with its region. */
async function downloadHosts(checkout) {
  if (!existsSync(join(checkout, "fixtures/stand-in"))) return {};
  const { startRegion, ACCOUNT } = await load(checkout, "fixtures/stand-in/region.js");
  const { hosts, close } = await startRegion();
  await close();
  return { hosts, account: { WME_USERNAME: ACCOUNT.username, WME_PASSWORD: ACCOUNT.password } };
}

/** Makes the archives with these names. */
export async function makeArchives(release, checkout, program, names) {
  // Catalogs hold absolute paths, so all is made in a folder that says nothing of the machine.
  const ROOT = `/tmp/wiki-${release}`;
  const WORK = join(ROOT, "work");
  const { modules, origins } = INTERNALS[release];
  const { hosts, account } = await downloadHosts(checkout);
  let running;

  async function pack(name, paths) {
    const anonymous = ["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mtime=2026-01-01"];
    const tar = execFileSync("tar", ["-c", ...anonymous, "-C", WORK, ...paths], { maxBuffer: 2 ** 28 });
    writeFileSync(frozen(release, `${name}.tar.zst`), await compress(tar, 19));
  }
  async function expect(exit, line, env) {
    const args = [...argumentsOf(line), "--threads", "1"];
    running = program.start(args, { cwd: WORK, env: { ...QUICK, ...env } });
    const { status, stderr } = await running.ended;
    assert.equal(status, exit, `${line}\n${stderr}`);
  }
  async function finish(...lines) {
    for (const line of lines) await expect(0, line);
  }
  function stop(line, point) {
    const hook = {
      NODE_OPTIONS: `--import ${HOOK}`,
      FREEZE_STOP: JSON.stringify({ checkout, modules, ...point }),
    };
    return expect(point.signal ? 130 : "SIGKILL", line, { ...FINE_GRAINED, ...hook });
  }
  function online(exit, line, intercept, env) {
    const download = (request) =>
      Object.values(hosts ?? {}).reduce((reply, host) => reply ?? host(request), undefined);
    const answer = async (request, response) => (await intercept?.(request, response)) ?? download(request);
    return withServices(release, () => expect(exit, line, env), answer);
  }
  const kill = () => running.child.kill("SIGKILL");

  rmSync(ROOT, { recursive: true, force: true });
  const services = await servicesOf(checkout, origins, hosts);
  writeFileSync(frozen(release, "services.json"), `${JSON.stringify(services)}\n`);
  const { inputs, requests } = await writeDumps(checkout, join(ROOT, "dumps"));
  function newJob(dump = "wikidata.json.bz2") {
    writeFileSync(join(WORK, "inputs.json"), inputs.replace("wikidata.json.bz2", dump));
    writeFileSync(join(WORK, "requests.json"), requests);
  }
  async function stopImport(point, dump) {
    newJob(dump);
    await finish("subjects");
    await stop("import", point);
  }
  async function upToCommons() {
    newJob();
    await finish("subjects", "import", "articles");
  }

  const recipes = {
    new: () => newJob(),
    async finished() {
      newJob();
      await online(0, RUN);
    },
    "import-redirects": () => stopImport(inScan("wikidata_pages%", "position ->> 'skip' > 0")),
    "import-bz2": () => stopImport(inScan("wikidata", MID_WIKIDATA)),
    "import-gz": () =>
      stopImport({ ...inScan("wikidata", MID_WIKIDATA), signal: "SIGINT" }, "wikidata.json.gz"),
    "import-unhashed": () =>
      stopImport({ ...inScan("wikidata", MID_WIKIDATA, { hashed: false }), unhashed: "wikidata" }),
    "import-closure": () => stopImport({ when: "EXISTS (SELECT 1 FROM places)" }),
    async articles() {
      newJob();
      await finish("subjects", "import");
      await stop("articles", inScan("wikipedia%de%", "EXISTS (SELECT 1 FROM pages WHERE language = 'de')"));
    },
    async "commons-busy"() {
      await upToCommons();
      await online(75, `commons --api ${API}`, after(3, isPhoto, BUSY));
    },
    async "commons-open"() {
      await upToCommons();
      writeFileSync(join(WORK, "first.json"), JSON.stringify({ Q102: JSON.parse(requests).Q102 }));
      const notFound = () => ({ status: 404 });
      await online(0, `commons --requests first.json --api ${API}`, after(0, isPhoto, notFound));
      await online("SIGKILL", `commons --api ${API}`, after(2, isPhoto, kill));
    },
    async cache() {
      // Another job fills it: the one that the tests run has subjects that this one never asked for.
      newJob();
      const other = "--inputs inputs.json --work other --cache cache";
      await finish(`run ${VALLEY} ${other}`);
      rmSync(join(WORK, "other"), { recursive: true });
    },
    "corpus-finished": () => finish(MAKE.store, MAKE.index, MAKE.tables, MAKE.aliases, MAKE.graph),
    wiktionary: () => finish("store make dumps/wiktionary.xml", MAKE.index),
    async "corpus-reading"() {
      await stop(MAKE.store, inScan("%", `step = 'store make' AND state ->> '$.extent.blocks' > 0`));
      await stop(MAKE.ndjson, inScan("%", `step = 'tables' AND state ->> 'read' > 20`));
      await stop(MAKE.aliases, inScan("%", `step = 'aliases make' AND state ->> 'read' > 20`));
      await stop(MAKE.graph, inScan("pagelinks", "position ->> 'offset' > 1000"));
    },
    async "corpus-writing"() {
      await finish(MAKE.store, `${MAKE.index} --limited 1`);
      await stop(MAKE.ndjson, { stage: "writing" });
      await stop(MAKE.aliases, { when: "EXISTS (SELECT 1 FROM scans WHERE step = 'aliases make' AND done)" });
      await stop(MAKE.graph, { stage: "sorting the incoming links" });
    },
    async region() {
      await online(0, `${RUN_REGION} ${VALLEY}`);
      await finish("export --out places.pmtiles", "export --out places.geojsonl", "export --out places.gpkg");
    },
    "region-download"() {
      const isExtract = ({ method, path }) => method === "GET" && /\d\.osm\.pbf$/.test(path);
      const isBegun = (name) => name.endsWith(".part") && statSync(join(WORK, "dumps", name)).size > 0;
      async function sendHalf(request, response) {
        const { headers, body } = hosts.geofabrik(request);
        response.writeHead(200, { ...headers, "content-length": body.length });
        response.write(body.subarray(0, body.length >> 1));
        while (!readdirSync(join(WORK, "dumps")).some(isBegun)) await sleep(20);
        return kill();
      }
      return online("SIGKILL", RUN_REGION, after(0, isExtract, sendHalf));
    },
    "region-import": () =>
      online(
        75,
        RUN_REGION,
        after(3, ({ host }) => host === "www.wikidata.org", BUSY),
      ),
    "region-articles": () => online("SIGKILL", RUN_REGION, after(9, isLead, kill)),
    "region-photos": () => online(75, RUN_REGION, after(3, isPhoto, BUSY)),
    "region-dumps": () => online(0, `fetch ${REGION} --source dumps`, undefined, account),
    async answers() {
      // The APIs have addresses on loopback, since a gateway's answers need not count as the real service's.
      const at = (host) => ({ api: `${ORIGIN}/${host}/w/api.php` });
      const wikipedia = { de: at("de.wikipedia.org"), en: at("en.wikipedia.org") };
      const apis = { osm: "dumps/region.osm.pbf", wikidata: at("www.wikidata.org"), wikipedia };
      writeFileSync(join(WORK, "inputs.json"), JSON.stringify(apis));
      await online(0, `${RUN_CACHED} ${VALLEY} --work other`);
      rmSync(join(WORK, "other"), { recursive: true });
    },
    async parts() {
      newJob();
      await finish(`${PREPARE} --part 1/3`, `${PREPARE} --part 3/3`);
    },
  };

  const listing = (folder) => readdirSync(join(folder, "dumps")).map((name) => `dumps/${name}`);
  for (const name of names) {
    console.log(`making ${name}`);
    rmSync(WORK, { recursive: true, force: true });
    mkdirSync(WORK);
    cpSync(join(ROOT, "dumps"), join(WORK, "dumps"), { recursive: true });
    await recipes[name]();
    const given = ["dumps", ...listing(ROOT)];
    await pack(
      name,
      [...readdirSync(WORK), ...listing(WORK)].filter((path) => !given.includes(path)),
    );
  }
  await pack("dumps", listing(ROOT));
  rmSync(ROOT, { recursive: true });
}
