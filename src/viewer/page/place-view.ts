import type { Card, CardText } from "../answers.js";
import { button, type Child, el, joined, languageName, outward, sanitised } from "./dom.js";
import { kindIcon } from "./icons.js";
import { jobParts } from "./job/notes.js";
import { kindName } from "./kinds.js";
import { longList, placeRow } from "./lists.js";
import { osmLink, section } from "./place-parts.js";
import type { Scene } from "./scene.js";
import { currentVisit } from "./visits.js";

/** In characters. */
const SHORT_LEAD = 600;

export async function showPlace(scene: Scene, id: string): Promise<void> {
  const { map, overview, places, isWanted, signal, show } = scene;
  const card = await places.card(id, isWanted);
  signal.throwIfAborted();
  const { name, kind, description, photo, nearby, job } = card;
  const written = card.texts.filter(({ article }) => article);
  const notes = job && jobParts(scene, card, job);
  // A site's visitors are spared what only its maker can act on.
  const noReason = el("p", "The file does not say why. Its work directory does.");
  const noArticle =
    notes?.noArticle ?? (overview.is_live && el("section.absence", el("strong", "No article"), noReason));
  map.choose(card);
  show(
    name ?? card.id,
    el(
      "p.kind",
      kindIcon(kind),
      el("span", el("strong", kindName(kind)), description && ` · ${description}`),
    ),
    notes?.top,
    photo && figure(photo),
    written.length > 0 ? article(scene, written) : noArticle,
    !photo && notes?.noPhoto,
    el("h2", "Facts"),
    factList(overview.is_live ? card : { ...card, standing: undefined }, notes?.fields),
    section("Nearby", nearby.map(placeRow)),
    notes?.bottom,
  );
}

function factList(
  { id, point, facts = [], standing, osm }: Card,
  more: [string, Child[]][] = [],
): HTMLElement {
  const field = (name: string, values: Child[] = []): Child[] =>
    values.some(Boolean) ? [el("dt", name), el("dd", ...joined(values, ", "))] : [];
  const item = /^Q\d+$/.test(id) && outward({ text: id, url: `https://www.wikidata.org/wiki/${id}` });
  return el(
    "dl.facts",
    ...facts.flatMap((fact) => field(fact.label, [outward(fact)])),
    ...more.flatMap(([name, values]) => field(name, values)),
    ...field(
      "Position",
      point?.toReversed().map((degrees) => degrees.toFixed(5)),
    ),
    ...field("Rank", standing && [standing.rank.toFixed(2), `shown from zoom ${standing.min_zoom}`]),
    ...field("Wikidata", [item]),
    ...field("OSM", [
      osm.length > 0 && longList(osm, (each) => el("li", outward(osmLink(each))), "ul.inline"),
    ]),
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
  const { opened } = currentVisit();
  let length = 0;
  for (const [at, block] of blocks.entries()) {
    length += block.textContent?.length ?? 0;
    block.hidden = at > 0 && length > SHORT_LEAD && !opened.has("lead");
  }
  const readOn = button("button.read-on", "Read on", () => {
    const next = blocks.find(({ hidden }) => hidden) as HTMLElement;
    for (const block of blocks) block.hidden = false;
    opened.set("lead", 1);
    readOn.remove();
    Object.assign(next, { tabIndex: -1 }).focus({ preventScroll: true });
  });
  return [text, blocks.some(({ hidden }) => hidden) && readOn];
}

/** The first of the texts, and a button for each language that has one. */
function article({ overview, language, chooseLanguage }: Scene, texts: CardText[]): HTMLElement {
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
    shown.language !== language &&
      language !== "" &&
      el(
        "p.muted.other-language",
        `There is no text in ${languageName(language, "en")}. This one is in ${languageName(shown.language, "en")}.`,
      ),
    ...lead(html),
    el("p.credit", "From Wikipedia: ", outward(source), " · ", outward(licence), notices && ` · ${notices}`),
  );
}
