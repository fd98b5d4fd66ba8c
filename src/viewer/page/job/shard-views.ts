import { COMMON_SHARD, cellBox, type ShardId } from "../../../model/grid.js";
import { counted, formatBytes, formatCount } from "../../../model/units.js";
import { shardPath } from "../../../shards/format.js";
import type { Paged } from "../../answers.js";
import type { Mark, PlaceRow, ShardSize, StepRow, Steps } from "../../job-answers.js";
import { hashOf } from "../address.js";
import { el, inward } from "../dom.js";
import { listRow, longList, pagedList } from "../lists.js";
import { boxAround } from "../map.js";
import { ask } from "../request.js";
import type { Scene } from "../scene.js";
import { objectRow } from "./rows.js";
import { describeSize, Sizes, shardHash, shardName, shardNamed } from "./sizes.js";

const STATES: Record<string, string> = { finished: "done", not_started: "not run" };

function whereabouts(shard: ShardId): string {
  if (shard === COMMON_SHARD) return "Wide or unplaced";
  const [west, south, east, north] = cellBox(shard);
  const degrees = (value: number, sides: string): string =>
    `${Math.abs(value).toFixed(1)}° ${sides[value < 0 ? 1 : 0]}`;
  return `${degrees((south + north) / 2, "NS")}, ${degrees((west + east) / 2, "EW")}`;
}

async function drawCells({ map, signal }: Scene): Promise<Sizes> {
  const sizes = new Sizes(await ask<ShardSize[]>("shards", {}, signal));
  map.showCells(sizes);
  return sizes;
}

function stepList({ steps, next }: Steps): HTMLElement {
  const step = ({ step, state, failures }: StepRow): HTMLElement =>
    el(
      failures > 0 ? `li.${state}.with-failures` : `li.${state}`,
      step,
      el("span.muted", STATES[state] ?? state),
      failures > 0 && inward("a", hashOf("failures"), counted(failures, "failure")),
    );
  const reasons = steps.map(
    ({ step, reason }) =>
      reason && !next.reason.includes(reason) && el("p.muted", el("strong", step), `: ${reason}`),
  );
  return el(
    "div",
    el("ol.steps", ...steps.map(step)),
    ...reasons,
    el("div.next", el("p", next.reason), next.command && el("p", "Next: ", el("code", next.command))),
  );
}

export async function showShards(scene: Scene): Promise<void> {
  const { map, signal, show } = scene;
  const [sizes, steps, { count: subjects }] = await Promise.all([
    drawCells(scene),
    ask<Steps>("steps", {}, signal),
    ask<{ count: number }>("subjects", {}, signal),
  ]);
  const figure = (value: string, name: string): HTMLElement =>
    el("div", el("strong", value), el("span.muted", name));
  const row = (size: ShardSize): HTMLElement => {
    const { shard } = size;
    const swatch = el(shard === COMMON_SHARD ? "span.swatch" : `span.swatch.shade-${sizes.shadeOf(size)}`);
    const end = el("span.muted", describeSize(size));
    return listRow(shardHash(shard), swatch, shardName(shard), whereabouts(shard), end);
  };
  const isWritten = sizes.shards.every(({ bytes }) => bytes !== undefined);
  if (sizes.cells.length > 0) map.fit(boxAround(sizes.cells.map(({ shard }) => cellBox(shard))));
  show(
    "Steps and shards",
    stepList(steps),
    el(
      "div.figures",
      figure(formatCount(subjects), subjects === 1 ? "subject" : "subjects"),
      figure(formatCount(sizes.cells.length), sizes.cells.length === 1 ? "cell" : "cells"),
      isWritten &&
        figure(formatBytes(sizes.shards.reduce((sum, { bytes = 0 }) => sum + bytes, 0)), "of shards"),
    ),
    ...sizes.legend(),
    el("h2", "Shards, the largest cell first"),
    longList([...sizes.shards.slice(0, 1), ...sizes.cells], row),
  );
}

export async function showShard(scene: Scene, name: string): Promise<void> {
  const { map, language, signal, show } = scene;
  const size = (await drawCells(scene)).byShard.get(shardNamed(name) ?? Number.NaN);
  if (!size) throw new Error(`There is no shard ${name}.`);
  const { shard } = size;
  const parameters = { shard: String(shard) };
  const load = (after: string): Promise<Paged<PlaceRow>> =>
    ask("places", { ...parameters, after, language }, signal);
  const list = pagedList(await load(""), load, objectRow);
  if (shard !== COMMON_SHARD) {
    map.outline(cellBox(shard));
    map.fit(cellBox(shard));
  }
  show(
    shard === COMMON_SHARD ? "The common shard" : `Cell ${name}`,
    el("p.muted", `${whereabouts(shard)} · ${describeSize(size)}`),
    el("p", el("code", shardPath(shard)), " ", inward("a.aside", "#/shards", "All shards")),
    el("h2", "Objects"),
    size.subjects === 0 ? el("p.muted", "No subject is in this shard.") : list,
  );
  map.showMarks(await ask<Mark[]>("shard-marks", parameters, signal));
}
