// Runs every step on the invented region of the fixtures, against a stand-in for the services on loopback,
// and queries the places file, last for the sights along a route.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readIndex, readShard } from "../fixtures/shard-reader.js";
import { startRegion } from "../fixtures/stand-in/region.js";

const WORK = ".demo";
const OUT = join(WORK, "out");
const PLACES = join(WORK, "places.gpkg");
const TOUR = "fixtures/region/tour.gpx";

async function wiki(...args) {
  console.log(`\n$ wiki ${args.join(" ")}`);
  // The demo writes less than a megabyte, so it needs no disk reserve. No proxy could reach its stand-in.
  const child = spawn(process.execPath, ["bin/wiki.js", ...args], {
    stdio: "inherit",
    env: { ...process.env, WIKI_RESERVE: "0", WIKI_WAIT_SCALE: "0.1", no_proxy: "*" },
  });
  const [status] = await once(child, "exit");
  if (status !== 0) process.exit(status ?? 1);
}

function contents(facts) {
  const count = (kind) => facts.filter((fact) => fact.kind === kind && fact.status === "present").length;
  const counts = {
    link: count("link"),
    item: count("entity"),
    article: count("article"),
    photo: count("file"),
  };
  const parts = Object.entries(counts).filter(([, number]) => number > 0);
  return parts.map(([noun, number]) => `${number} ${noun}${number === 1 ? "" : "s"}`).join(", ");
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync(WORK, { recursive: true, force: true });
const standIn = await startRegion();
console.log("Geofabrik, Wikidata, Wikipedia and Commons are played by a stand-in with an invented valley.");
console.log("A few of its tags are wrong on purpose, to show how failures are reported.");

const region = ["--region", "valdoria", "--languages", "en,de,fr,es", "--contact", "demo@example.org"];
await wiki("run", "--work", WORK, ...region, "--main-photos", "--export", PLACES, "--via", standIn.origin);
await standIn.close();

console.log(`\nThe shards are in ${OUT}/, listed in index.json:\n`);
for (const { path, bytes } of readIndex(OUT).shards) {
  const { facts } = await readShard(join(OUT, path));
  console.log(`  ${path.padEnd(24)} ${(bytes / 1000).toFixed(1).padStart(6)} kB  ${contents(facts)}`);
}

await wiki("places", "near", PLACES, "--lat", "46.6", "--lon", "8.24", "--limit", "3");
await wiki("places", "get", PLACES, "Q101");

console.log(`\n${TOUR} is a route through the valley. These are the sights along it:`);
await wiki("places", "along", PLACES, TOUR, "--kinds", "sights", "--out", join(WORK, "tour-sights.gpx"));

console.log(`
Next:
  node bin/wiki.js places search ${PLACES} grau
  node bin/wiki.js view --work ${WORK}        the places on a map, with their text and photos
  node bin/wiki.js failures --work ${WORK}    the lookups that failed, and why
`);
