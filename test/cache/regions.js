import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { geofabrik, geofabrikDate } from "../../fixtures/stand-in/downloads.js";
import { scratch, wiki } from "../support/wiki.js";
import { wikimedia } from "./support.js";

/** An extract with a node for each of these items. */
function extractOf(ids, daysAgo) {
  const input = ids.map((id) => `n${id} v1 Twikidata=Q${id} x8.${1000 + id} y46.5\n`).join("");
  const time = new Date(Date.now() - daysAgo * 86_400_000).toISOString().replace(/\.\d+/, "");
  const header = `--output-header=osmosis_replication_timestamp=${time}`;
  return execFileSync("osmium", ["cat", "-F", "opl", "-f", "pbf", header], { input });
}

/** `wikimedia` with Geofabrik, and a folder for jobs that are each just a job.json. */
export async function regions(t, places) {
  const web = await wikimedia(t, places);
  const host = geofabrik();
  const folder = scratch();
  web.others.push(host);
  const env = { WIKI_VIA: web.server.origin, WIKI_CONTACT: "me@example.org" };
  return Object.assign(web, {
    folder,
    env,
    /** Publishes a region with these items. Gives a function that withdraws its extract. */
    extract(id, ids, daysAgo = 0) {
      const path = host.publish({ id, name: id }, geofabrikDate(daysAgo), extractOf(ids, daysAgo));
      return () => host.files.delete(path);
    },
    job(region, settings) {
      const work = join(folder, region);
      mkdirSync(work, { recursive: true });
      const content = { region, main_photos: true, export: [`../${region}.geojsonl`], ...settings };
      writeFileSync(join(work, "job.json"), JSON.stringify(content));
      return work;
    },
    /** Runs the command. `asked` are its requests. */
    async call(...args) {
      web.publish();
      web.server.log.length = 0;
      return { ...(await wiki(args, { env })), asked: [...web.server.log] };
    },
  });
}

export const statesOf = ({ result }) => result.jobs.map(({ state }) => state);
