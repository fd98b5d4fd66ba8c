import type { Card } from "../../answers.js";
import type { JobNotes, Trace } from "../../job-answers.js";
import { type Child, el, inward, outward } from "../dom.js";
import { absence, osmLink, section } from "../place-parts.js";
import type { Scene } from "../scene.js";
import { badge } from "./rows.js";
import { shardHash, shardName } from "./sizes.js";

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

export function jobParts(_scene: Scene, { texts, photo }: Card, job: JobNotes): JobParts {
  const gaps = (of: string): JobNotes["gaps"] => job.gaps.filter((gap) => gap.of === of);
  const hasArticle = texts.some(({ article }) => article);
  const further = [...(hasArticle ? gaps("article") : []), ...(photo ? gaps("photo") : [])];
  return {
    top: el(
      "div",
      gaps("place").length > 0 && absence("Not on the map", gaps("place")),
      section("To fix in OpenStreetMap", job.findings.map(finding), "ul.rows.findings"),
    ),
    noArticle: absence("No article", gaps("article")),
    noPhoto: absence("No photo", gaps("photo")),
    fields: [
      ["Lies in", job.locales.map(outward)],
      ["Is a", job.classes.map(outward)],
      ["Shards", job.shards.map((shard) => inward("a", shardHash(shard), shardName(shard)))],
    ],
    bottom: el(
      "div",
      section("Tags", job.tags.map(tag)),
      further.length > 0 && absence("Also wanted, and not there", further),
    ),
  };
}

function finding({ osm, rule, tag, value, suggestion, message }: JobNotes["findings"][number]): HTMLElement {
  const text = el(
    "span.text",
    el("span", outward(osmLink(osm)), value && el("code", ` ${tag}=${value}`)),
    el("span.muted", message),
    suggestion && el("span", "Write ", el("code", `${tag}=${suggestion}`)),
  );
  return el("li.row", text, el("span.badge.open", rule.replaceAll("_", " ")));
}

function tag({ key, outcome, detail }: Trace): HTMLElement {
  const note = detail && el("span.muted", outcome === "present" ? `→ ${detail}` : detail);
  return el("li.row", el("span.text", el("code", key.replace(":", "=")), note), badge(outcome));
}
