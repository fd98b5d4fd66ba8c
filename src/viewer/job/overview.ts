import { lastObjectId } from "../../catalog/browsing.js";
import { listShards } from "../../catalog/contents.js";
import { writtenShards } from "../../catalog/written-shards.js";
import { waitingFor } from "../../inspect/why/stages.js";
import { commandOn } from "../../inspect/work.js";
import { shardPath } from "../../shards/format.js";
import type { Catalog } from "../../work/catalog.js";
import { holderOf } from "../../work/lock.js";
import { getStep, STEP_NAMES } from "../../work/steps.js";
import type { ShardSize } from "../answers.js";

/** `version` changes when the steps or the shards may have. `notice` says why the page may lack something. */
export function statusOf(catalog: Catalog): { version: string; notice?: string } {
  const holder = holderOf(catalog.work);
  const running = STEP_NAMES.find((name) => name === holder?.step);
  const records = STEP_NAMES.map((name) => getStep(catalog, name));
  const ends = records.map((record) => record?.done && record.updated_at);
  const version = JSON.stringify([lastObjectId(catalog), running, ends]);
  if (running)
    return { version, notice: `The ${running} step is running. This page shows what it has saved so far.` };
  const open = STEP_NAMES.find((name, at) => (records[at] || name === "import") && waitingFor(catalog, name));
  if (!open) return { version };
  const remedy = `This page lacks what it will find. Run: ${commandOn(catalog.work, open)}`;
  return { version, notice: `${waitingFor(catalog, open)?.note} ${remedy}` };
}

export function shardSizes(catalog: Catalog): ShardSize[] {
  const bytes = new Map(writtenShards(catalog).map(({ path, bytes }) => [path, bytes]));
  return listShards(catalog).map(({ shard, subjects }) => ({
    shard,
    subjects,
    bytes: bytes.get(shardPath(shard)),
  }));
}
