import type { RuleName } from "../../../inspect/lint/finding.js";
import { counted, formatCount } from "../../../model/units.js";
import type { Paged } from "../../answers.js";
import type { FindingMarks, FindingRow, FindingSummary, RuleCount } from "../../job-answers.js";
import { hashOf } from "../address.js";
import { type Child, el, inward } from "../dom.js";
import { pagedList } from "../lists.js";
import { ask } from "../request.js";
import type { Scene } from "../scene.js";
import { chips, inWords, tagAsTyped } from "./rows.js";

const MEANINGS: Record<RuleName, string> = {
  malformed_tag: "The value is not written in its proper form.",
  missing_item: "Wikidata has no such item.",
  missing_article: "That Wikipedia has no such article.",
  redirected_item: "The item was merged into another.",
  redirected_article: "The title redirects to another article.",
  tags_disagree: "The wikidata and wikipedia tags lead to different items.",
  can_add_wikidata: "The object has no wikidata tag, and its article has an item.",
  not_an_article: "The tag leads to a list or a disambiguation page.",
  not_a_place: "The tag names a person, a brand, a species or a class of things.",
  far_from_item: "The object lies far from its item's coordinate.",
  scattered: "Objects that lie far apart lead to one item.",
};

/** What is wrong, and what to write. */
export function findingText({ tag, value, suggestion, message }: FindingRow): Child[] {
  return [
    value !== "" && tagAsTyped(tag, value),
    el("span.muted.said", message),
    suggestion !== null && el("span.remedy", "Write ", tagAsTyped(tag, suggestion)),
  ];
}

function findingRow(finding: FindingRow, withRule: boolean): HTMLElement {
  const { osm, name, rule } = finding;
  const head = el(
    "span.head",
    el("span", el("bdi.title", name ?? osm), " ", name && el("span.muted", osm)),
    withRule && el("span.badge.flawed", inWords(rule)),
  );
  return el("li", inward("a.row", hashOf("place", osm), el("span.text", head, ...findingText(finding))));
}

/** The server answers when it has them, or after a moment with its progress. */
async function awaitCounts({ signal, show }: Scene): Promise<RuleCount[]> {
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Checking the tags" });
  for (let isFirst = true; ; isFirst = false) {
    const summary = await ask<FindingSummary>("finding-rules", {}, signal);
    if ("rules" in summary) return summary.rules;
    bar.value = summary.progress;
    if (isFirst) show("Findings", el("p.muted.checking", "Checking the tags…", bar));
  }
}

/** Keeps the marks of what the map shows on it, and says in `note` when they are only a sample. */
function followMap({ map, signal }: Scene, rule: string, note: HTMLElement): Promise<void> {
  let latest = 0;
  async function draw(): Promise<void> {
    const turn = ++latest;
    const box = map.gl.getBounds().toArray().join();
    const { marks, is_sample } = await ask<FindingMarks>("finding-marks", { rule, box }, signal);
    if (turn !== latest) return;
    map.showMarks(marks);
    note.textContent = is_sample
      ? `The map shows ${formatCount(marks.length)} of the objects in view. Zoom in to see them all.`
      : "";
  }
  // The page has a notice for a server that does not answer.
  const { unsubscribe } = map.gl.on("moveend", () => draw().catch(() => {}));
  signal.addEventListener("abort", unsubscribe);
  return draw();
}

/** Without a rule, the findings of all. */
export async function showFindings(scene: Scene, rule: string): Promise<void> {
  const { map, language, signal, show } = scene;
  if (rule !== "" && !Object.hasOwn(MEANINGS, rule)) throw new Error(`There is no rule “${rule}”.`);
  const counts = await awaitCounts(scene);
  if (counts.length === 0) return show("Findings", el("p.muted", "The tags have nothing to fix."));
  const [all] = counts;
  const { bounds, without_position = 0, findings = 0 } = counts.find((each) => each.rule === rule) ?? {};
  const load = (after: string): Promise<Paged<FindingRow>> =>
    ask("findings", { rule, after, language }, signal);
  const list = pagedList(await load(""), load, (row) => findingRow(row, rule === ""), "ul.rows.findings");
  const note = Object.assign(el("p.muted"), { role: "status" });
  if (bounds) map.fit(bounds);
  show(
    "Findings",
    el(
      "p.muted",
      `${counted(all.findings, "finding")} on ${counted(all.objects, "object")}, to fix in OpenStreetMap.`,
    ),
    chips(
      "findings",
      counts.map((each) => [each.rule, each.findings]),
      rule,
    ),
    rule !== "" && el("p", findings > 0 ? MEANINGS[rule as RuleName] : "This rule has no findings."),
    without_position > 0 &&
      el("p.muted", `The map leaves out ${counted(without_position, "object")} without a position.`),
    note,
    list,
  );
  await followMap(scene, rule, note);
}
