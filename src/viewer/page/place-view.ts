import type { Card, CardText, JobNotes, Link, Trace } from "../answers.js";
import { ask, button, type Child, el, inward, joined, languageName, outward, sanitised } from "./dom.js";
import { kindIcon } from "./icons.js";
import { kindName } from "./kinds.js";
import { badge, longList, placeRow } from "./lists.js";
import type { Scene } from "./scene.js";
import { shardHash, shardName } from "./sizes.js";

/** In characters. */
const SHORT_LEAD = 600;
const OSM_TYPES: Record<string, string> = { n: "node", w: "way", r: "relation" };

export async function showPlace(scene: Scene, id: string): Promise<void> {
  const { map, language, signal, show } = scene;
  const card = await ask<Card>("card", { id, language }, signal);
  const { name, kind, description, photo, nearby, job } = card;
  const written = card.texts.filter(({ article }) => article);
  const gaps = (of: string): JobNotes["gaps"] => job?.gaps.filter((gap) => gap.of === of) ?? [];
  const further = [...(written.length > 0 ? gaps("article") : []), ...(photo ? gaps("photo") : [])];
  const noReason = job ? [] : [{ note: "The file does not say why. Its work directory does." }];
  map.choose(card);
  show(
    name ?? card.id,
    el(
      "p.kind",
      kindIcon(kind),
      el("span", el("strong", kindName(kind)), description && ` · ${description}`),
    ),
    gaps("place").length > 0 && absence("Not on the map", gaps("place")),
    photo && figure(photo),
    written.length > 0 ? article(scene, written) : absence("No article", [...gaps("article"), ...noReason]),
    !photo && job && absence("No photo", gaps("photo")),
    el("h2", "Facts"),
    factList(card),
    section("To fix in OpenStreetMap", job?.findings.map(finding), "ul.rows.findings"),
    section("Nearby", nearby.map(placeRow)),
    section("Tags", job?.tags.map(tag)),
    further.length > 0 && absence("Also wanted, and not there", further),
  );
}

function section(title: string, rows: HTMLElement[] = [], selector = "ul.rows"): Child {
  return rows.length > 0 && el("section", el("h2", title), el(selector, ...rows));
}

function osmLink(osm: string): Link {
  const url = `https://www.openstreetmap.org/${OSM_TYPES[osm[0]]}/${encodeURIComponent(osm.slice(1))}`;
  return { text: osm, url };
}

function factList({ id, point, facts = [], standing, osm, job }: Card): HTMLElement {
  const field = (name: string, values: Child[] = []): Child[] =>
    values.some(Boolean) ? [el("dt", name), el("dd", ...joined(values, ", "))] : [];
  const item = /^Q\d+$/.test(id) && outward({ text: id, url: `https://www.wikidata.org/wiki/${id}` });
  return el(
    "dl.facts",
    ...facts.flatMap((fact) => field(fact.label, [outward(fact)])),
    ...field("Lies in", job?.locales.map(outward)),
    ...field("Is a", job?.classes.map(outward)),
    ...field(
      "Position",
      point?.toReversed().map((degrees) => degrees.toFixed(5)),
    ),
    ...field("Rank", standing && [standing.rank.toFixed(2), `shown from zoom ${standing.min_zoom}`]),
    ...field("Wikidata", [item]),
    ...field("OSM", [
      osm.length > 0 && longList(osm, (each) => el("li", outward(osmLink(each))), "ul.inline"),
    ]),
    ...field(
      "Shards",
      job?.shards.map((shard) => inward("a", shardHash(shard), shardName(shard))),
    ),
  );
}

function figure({ src, width, height, author, source, licence }: NonNullable<Card["photo"]>): HTMLElement {
  const credit = joined([outward(source), author && el("span.author", author), outward(licence)], " · ");
  return el(
    "figure",
    Object.assign(el("img"), { src, width, height, alt: source.text }),
    el("figcaption.credit", ...credit),
  );
}

/** A long one shows its first paragraphs, and a button for the rest. */
function lead(html: string): Child[] {
  const text = sanitised("div.lead", html);
  for (const link of text.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
  const blocks = [...text.children] as HTMLElement[];
  let length = 0;
  for (const [at, block] of blocks.entries()) {
    length += block.textContent?.length ?? 0;
    block.hidden = at > 0 && length > SHORT_LEAD;
  }
  const readOn = button("button.read-on", "Read on", () => {
    for (const block of blocks) block.hidden = false;
    readOn.remove();
  });
  return [text, blocks.some(({ hidden }) => hidden) && readOn];
}

/** The first of the texts, and a button for each language that has one. */
function article({ overview, chooseLanguage }: Scene, texts: CardText[]): HTMLElement {
  const [shown] = texts;
  const { html, source, licence, notices } = shown.article as NonNullable<CardText["article"]>;
  const languages = overview.places?.languages.filter((code) => texts.some((text) => text.language === code));
  const chips = (languages ?? []).map((code) => {
    const chip = button("button", languageName(code), () => chooseLanguage(code));
    return Object.assign(chip, { ariaPressed: String(code === shown.language) });
  });
  return el(
    "article",
    chips.length > 1 && Object.assign(el("div.chips", ...chips), { role: "group", ariaLabel: "Language" }),
    ...lead(html),
    el("p.credit", "From Wikipedia: ", outward(source), " · ", outward(licence), notices && ` · ${notices}`),
  );
}

/** Says what is not there, with each reason once. */
function absence(title: string, gaps: { key?: string; note: string }[]): HTMLElement {
  const reasons = [...new Set(gaps.map(({ note }) => note))].map((note) => {
    const keys = gaps.flatMap((gap) => (gap.note === note && gap.key ? [el("code", gap.key)] : []));
    return el("p", note, keys.length > 0 && el("span.keys", ...joined(keys, ", ")));
  });
  return el("section.absence", el("strong", title), ...reasons);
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
