import { counted } from "../../../model/units.js";
import type { Paged } from "../../answers.js";
import type { FailureGroup, FailureRow, Mark } from "../../job-answers.js";
import { hashOf } from "../address.js";
import { button, el, inward, problem } from "../dom.js";
import { longList, pagedList } from "../lists.js";
import { boxAround } from "../map.js";
import { ask } from "../request.js";
import type { Scene } from "../scene.js";

export async function showFailures({ map, signal, show }: Scene, chosen: string): Promise<void> {
  const groups = await ask<FailureGroup[]>("reasons", {}, signal);
  if (groups.length === 0) return show("Failures", el("p.muted", "There are none."));
  const reason = chosen || groups[0].reason;
  if (!groups.some((group) => group.reason === reason))
    throw new Error(`No failure has the reason “${reason}”.`);
  const tab = (group: FailureGroup): HTMLElement => {
    const link = inward(
      "a",
      hashOf("failures", group.reason),
      group.reason.replaceAll("_", " "),
      el("strong", String(group.count)),
    );
    return Object.assign(link, { ariaCurrent: String(group.reason === reason) });
  };
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  const load = (after: string): Promise<Paged<FailureRow>> => ask("failures", { reason, after }, signal);
  show(
    "Failures",
    el("p.muted", `${counted(total, "thing")} could not be settled. The shards have no fact for them.`),
    el("div.chips", ...groups.map(tab)),
    pagedList(await load(""), load, failureRow),
  );
  const marks = await ask<Mark[]>("failure-marks", { reason }, signal);
  map.showMarks(marks);
  if (marks.length > 0) map.fit(boxAround(marks.map(([, , lon, lat]) => [lon, lat, lon, lat])));
}

function objectList(objects: string[]): HTMLElement {
  return longList(objects, (osm) => el("li", inward("a", hashOf("place", osm), osm)), "ul.inline");
}

function failureRow({ kind, key, detail, objects, object_count }: FailureRow): HTMLElement {
  const behind = el("div", objectList(objects));
  async function showAll(): Promise<void> {
    behind.replaceChildren(objectList(await ask<string[]>("failure-objects", { kind, key })));
    behind.querySelectorAll("a")[objects.length]?.focus();
  }
  if (object_count > objects.length) {
    const label = `All ${counted(object_count, "object")}`;
    behind.append(
      button("button.more", label, () => showAll().catch((error) => behind.append(problem(error)))),
    );
  }
  return el(
    "li.row",
    el("div.text", el("code", key), el("span.muted", detail), behind),
    el("span.badge", kind),
  );
}
