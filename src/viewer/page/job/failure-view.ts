import { counted } from "../../../model/units.js";
import type { Paged } from "../../answers.js";
import type { FailureGroup, FailureRow, Mark, NamedObjects } from "../../job-answers.js";
import { hashOf } from "../address.js";
import { button, el, inward, problem } from "../dom.js";
import { longList, pagedList } from "../lists.js";
import { boxAround } from "../map.js";
import { ask } from "../request.js";
import type { Scene } from "../scene.js";
import { currentVisit } from "../visits.js";
import { chips, keyAsTyped } from "./rows.js";

export async function showFailures({ map, language, signal, show }: Scene, chosen: string): Promise<void> {
  const groups = await ask<FailureGroup[]>("reasons", {}, signal);
  const toFindings = el(
    "p.muted",
    "Tags that a mapper should fix are under ",
    inward("a", hashOf("findings"), "Findings"),
    ".",
  );
  if (groups.length === 0) return show("Failures", el("p.muted", "No step has any failures."), toFindings);
  const reason = chosen || groups[0].reason;
  if (!groups.some((group) => group.reason === reason))
    throw new Error(`No failure has the reason “${reason}”.`);
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  const load = (after: string): Promise<Paged<FailureRow>> =>
    ask("failures", { reason, after, language }, signal);
  show(
    "Failures",
    el("p.muted", `${counted(total, "failure")}. The shards lack what the job failed to read.`),
    toFindings,
    chips(
      "failures",
      groups.map((group) => [group.reason, group.count]),
      reason,
    ),
    pagedList(await load(""), load, (row) => failureRow(row, language)),
  );
  const marks = await ask<Mark[]>("failure-marks", { reason }, signal);
  map.showMarks(marks);
  if (marks.length > 0) map.fit(boxAround(marks.map(([, , lon, lat]) => [lon, lat, lon, lat])));
}

function objectList({ objects, names }: NamedObjects): HTMLElement {
  const item = (osm: string): HTMLElement =>
    el(
      "li",
      inward(
        "a",
        hashOf("place", osm),
        el("bdi", names[osm] ?? osm),
        names[osm] && el("span.muted", ` ${osm}`),
      ),
    );
  return longList(objects, item, "ul.objects");
}

function failureRow(row: FailureRow, language: string): HTMLElement {
  const { kind, key, detail, objects, object_count } = row;
  const behind = el("div", objectList(row));
  const { opened } = currentVisit();
  async function showAll(): Promise<void> {
    opened.set(`${kind}:${key}`, 1);
    await ask<NamedObjects>("failure-objects", { kind, key, language }).then(
      (all) => behind.replaceChildren(objectList(all)),
      (error) => behind.append(problem(error)),
    );
  }
  if (object_count > objects.length) {
    const focusNext = (): void => behind.querySelectorAll("a")[objects.length]?.focus();
    behind.append(
      button("button.more", `All ${counted(object_count, "object")}`, () => showAll().then(focusNext)),
    );
    if (opened.has(`${kind}:${key}`)) void showAll();
  }
  return el(
    "li.row",
    el("div.text", keyAsTyped(key), el("span.muted.said", detail), behind),
    el("span.badge", kind),
  );
}
