import { cpSync } from "node:fs";
import { buildRegion } from "../../fixtures/build.js";
import { startCommons } from "../../fixtures/commons-server.js";
import { photos } from "../../fixtures/region/photos.js";
import { Job } from "./job.js";
import { scratch } from "./wiki.js";

/** For calls to the stand-in Commons: no waits, and no proxy. */
export const ON_LOOPBACK = { WIKI_WAIT_SCALE: "0", no_proxy: "*" };

/** The fixtures' region, before any step. */
export function newRegion() {
  const job = new Job();
  buildRegion(job.work);
  return job;
}

/** The region after all five steps. */
export async function finishedRegion() {
  const job = newRegion();
  const commons = await startCommons({ files: photos });
  await job.run("run", ["--api", commons.api], { env: ON_LOOPBACK }).finally(() => commons.close());
  return job;
}

export function copyOf(folder) {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  return copy;
}
