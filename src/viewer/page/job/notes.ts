import { counted } from "../../../model/units.js";
import type { Card, Paged } from "../../answers.js";
import type { ItemLink, JobNotes, Mark, Trace } from "../../job-answers.js";
import { button, type Child, el, inward, joined, outward } from "../dom.js";
import { pagedList } from "../lists.js";
import { osmLink, section } from "../place-parts.js";
import type { Scene } from "../scene.js";
import { findingText } from "./finding-view.js";
import { badge, inWords, keyAsTyped } from "./rows.js";
import { shardHash, shardName } from "./sizes.js";

type Finding = JobNotes["findings"][number];

/** So few findings come before a place's photo and text, and so many more with each click. */
const FINDINGS = { first: 3, more: 50 };
const OBJECT_ZOOM = 16;

/** What a job adds to the view of a place. */
export interface JobParts {
  /** Goes above the photo. */
  top: Child;
  noArticle: Child;
  noPhoto: Child;
  /** For the list of facts. */
  fields: [name: string, values: Child[]][];
  /** Goes after everything else. */
  bottom: Child;
}

export function jobParts(scene: Scene, { texts, photo }: Card, job: JobNotes): JobParts {
  const gaps = (of: string): JobNotes["gaps"] => job.gaps.filter((gap) => gap.of === of);
  const hasArticle = texts.some(({ article }) => article);
  const further = [...(hasArticle ? gaps("article") : []), ...(photo ? gaps("photo") : []), ...gaps("item")];
  return {
    top: el(
      "div",
      gaps("place").length > 0 && absence("Not on the map", gaps("place")),
      job.findings.length > 0 && findingSection(scene, job.findings),
    ),
    noArticle: absence("No article", gaps("article")),
    noPhoto: absence("No photo", gaps("photo")),
    fields: [
      ["Lies in", job.locales.map(item)],
      ["Is a", job.classes.map(item)],
      ["Shards", job.shards.map((shard) => inward("a", shardHash(shard), shardName(shard)))],
    ],
    bottom: el(
      "div",
      section("Tags", job.tags.map(tag)),
      further.length > 0 && absence("Also wanted, and not there", further),
    ),
  };
}

/** Says what is not there, with each reason once. */
function absence(title: string, gaps: JobNotes["gaps"]): HTMLElement {
  const reasons = [...new Set(gaps.map(({ note }) => note))].map((note) => {
    const keys = gaps.flatMap((gap) => (gap.note === note && gap.key ? [keyAsTyped(gap.key)] : []));
    return el("p.said", note, keys.length > 0 && el("span.keys", ...joined(keys, ", ")));
  });
  return el("section.absence", el("strong", title), ...reasons);
}

function item(link: ItemLink): HTMLElement {
  const { outcome, detail } = link;
  if (!outcome) return outward(link);
  return el(
    "span",
    outward(link),
    " ",
    badge(outcome),
    outcome === "failed" && el("span.muted", ` ${detail}`),
  );
}

/** Also marks the objects, which may lie far from their place. */
function findingSection({ map }: Scene, findings: Finding[]): HTMLElement {
  map.showMarks(findings.flatMap(({ osm, point }): Mark[] => (point ? [[osm, "flawed", ...point]] : [])));
  function row(finding: Finding): HTMLElement {
    const { osm, name, rule, point } = finding;
    const head = el(
      "span.head",
      el("span", name && el("bdi.title", name), " ", outward(osmLink(osm))),
      el("span.badge.flawed", inWords(rule)),
    );
    const locate =
      point &&
      button("button.locate", "Show on the map", () =>
        map.gl.flyTo({ center: point, zoom: OBJECT_ZOOM, duration: 700 }),
      );
    return el("li.row", el("span.text", head, ...findingText(finding), locate));
  }
  const between = (start: number, end: number): Paged<Finding> => ({
    rows: findings.slice(start, end),
    next: end < findings.length ? String(end) : undefined,
  });
  const ofFirstObject = findings.filter(({ osm }) => osm === findings[0].osm).length;
  const list = pagedList(
    between(0, Math.max(FINDINGS.first, ofFirstObject)),
    async (after) => between(Number(after), Number(after) + FINDINGS.more),
    row,
    "ul.rows.findings",
  );
  return el("section", el("h2", `${counted(findings.length, "finding")} to fix in OpenStreetMap`), list);
}

function tag({ key, outcome, detail }: Trace): HTMLElement {
  return el(
    "li.row",
    el("span.text", keyAsTyped(key), detail && el("span.muted.said", detail)),
    badge(outcome),
  );
}
