import { formatCount } from "../../../model/units.js";
import type { Outcome, PlaceRow } from "../../job-answers.js";
import { hashOf } from "../address.js";
import { type Child, el, inward, joined } from "../dom.js";

const OUTCOMES: Record<Outcome, string> = {
  present: "found",
  flawed: "to fix",
  missing: "missing",
  failed: "failed",
  open: "unresolved",
};

export function badge(outcome: Outcome): HTMLElement {
  return el(`span.badge.${outcome}`, OUTCOMES[outcome]);
}

/** `missing item` for `missing_item`. */
export function inWords(name: string): string {
  return name.replaceAll("_", " ");
}

/** Spaces at an end, beside a colon or in a row, and characters that look like a space or like nothing. */
const UNSEEN =
  /((?<=^ *|^[\w-]+:| ) | (?= |$)|(?<=^[\w-]+) (?=:)|[^\S ]|[\p{Cc}\p{Default_Ignorable_Code_Point}])/u;
/** The same, and an accent that is typed apart from its letter. */
const UNSEEN_OR_ACCENT = new RegExp(`${UNSEEN.source.slice(0, -1)}|\\p{M})`, "u");

/** Shows what the eye would miss in a value. The signs are the stylesheet's, so a copy is still exact. */
function asTyped(value: string): Child[] {
  return value.split(value === value.normalize() ? UNSEEN : UNSEEN_OR_ACCENT).map((part, at) => {
    if (at % 2 === 0) return part;
    const code = part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    const sign = el("span.unseen", part);
    sign.dataset.sign = part === " " ? "␣" : `U+${code}`;
    return sign;
  });
}

export function tagAsTyped(key: string, value: string): HTMLElement {
  return el("code.typed", `${key}=`, el("bdi", ...asTyped(value)));
}

/** The key of a fact. That of a link is shown as its tag. */
export function keyAsTyped(key: string): HTMLElement {
  const [, name, value] = /^(wikidata|wikipedia):(.*)$/s.exec(key) ?? [];
  return name ? tagAsTyped(name, value) : el("code.typed", ...asTyped(key));
}

/** Links to the parts of a view, each with its count. The part without a name is the whole. */
export function chips(view: string, counts: [name: string, count: number][], chosen: string): HTMLElement {
  const links = counts.map(([name, count]) => {
    const link = inward(
      "a",
      hashOf(view, name),
      inWords(name || "all"),
      " ",
      el("strong", formatCount(count)),
    );
    return Object.assign(link, { ariaCurrent: String(name === chosen) });
  });
  return el("div.chips", ...links);
}

export function objectRow({
  osm,
  name,
  tag,
  class: item,
  outcome,
  has_article,
  has_photo,
}: PlaceRow): HTMLElement {
  const kind = item?.outcome ? `class ${item.text} ${OUTCOMES[item.outcome]}` : item?.text;
  const text = el(
    "span.text",
    el("span", el("bdi.title", name ?? osm)),
    el("span.muted", ...joined([kind, tag === undefined ? osm : keyAsTyped(tag)], " · ")),
  );
  const end = el(
    "span.end",
    has_article && el("span.badge", "text"),
    has_photo && el("span.badge", "photo"),
    outcome !== "present" && badge(outcome),
  );
  return el("li", inward("a.row", hashOf("place", osm), el(`span.dot.${outcome}`), text, end));
}
