import { readdirSync } from "node:fs";
import { digestsOf, Job } from "../support/job.js";
import { manyItems } from "../support/large-dump.js";

export const ITEMS = manyItems(300);
/** Places with and without a locale, and an item that is absent. A title leads to one more. */
const TAGS = ["Q81", "Q100", "Q155", "Q299", "Q5000", "Q9000", { wikipedia: "en:Place 203" }];

export function jobOn(wikidata) {
  return new Job({ tags: TAGS, wikidata, redirects: { Q9000: "Q222" } });
}

export function prepareArguments(job, cache, part) {
  return [
    "prepare",
    "--inputs",
    job.path("inputs.json"),
    "--cache",
    cache,
    ...(part ? ["--part", part] : []),
  ];
}

export function slicesIn(cache) {
  return readdirSync(cache).filter((name) => name.includes("-slice-"));
}

export function indexesIn(cache) {
  return readdirSync(cache).filter((name) => name.startsWith("wikidata-index-v3."));
}

/** The digests of the job's shards, and the stages that it took to make them. */
export async function runToShards(job, flags = []) {
  const { status, stderr, events } = await job.call("run", ["--json", ...flags]);
  if (status !== 0) throw new Error(stderr);
  return { files: digestsOf(job.path("out")), stages: new Set(events.map(({ stage }) => stage)) };
}
