import type { Outcome, PlaceRow } from "../../job-answers.js";
import { hashOf } from "../address.js";
import { el } from "../dom.js";
import { listRow } from "../lists.js";

const OUTCOMES: Record<Outcome, string> = {
  present: "found",
  missing: "missing",
  failed: "failed",
  open: "unresolved",
};

export function badge(outcome: Outcome): HTMLElement {
  return el(`span.badge.${outcome}`, OUTCOMES[outcome]);
}

export function objectRow(object: PlaceRow): HTMLElement {
  return listRow(
    hashOf("place", object.osm),
    el(`span.dot.${object.outcome}`),
    object.name,
    [object.class, object.osm].filter(Boolean).join(" · "),
    object.has_article && el("span.badge", "text"),
    object.has_photo && el("span.badge", "photo"),
    object.outcome !== "present" && badge(object.outcome),
  );
}
