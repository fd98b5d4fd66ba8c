import type { View } from "../scene.js";
import { showFailures } from "./failure-view.js";
import { showFindings } from "./finding-view.js";
import { showShard, showShards } from "./shard-views.js";

/** The views that only a job has, each with the tab that it belongs to. */
export const JOB_VIEWS: [name: string, [View, tab: string]][] = [
  ["shards", [showShards, "shards"]],
  ["shard", [showShard, "shards"]],
  ["failures", [showFailures, "failures"]],
  ["findings", [showFindings, "findings"]],
];
