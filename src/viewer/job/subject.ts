// A job's objects as the page lists them. Names come from the rules of places, and states from `wiki why`.
import { broughtByLink } from "../../catalog/brought.js";
import { identityOfLink, type StoredObject, statusOfFact } from "../../catalog/browsing.js";
import { presentFact } from "../../catalog/facts.js";
import { shownLanguages } from "../../catalog/languages.js";
import { currentLocales } from "../../catalog/lookups.js";
import { linkStage } from "../../inspect/why/fact-stages.js";
import { bestValues } from "../../model/statements.js";
import { splitKey } from "../../model/titles.js";
import { defaultLanguages } from "../../places/job-about.js";
import { JobReader } from "../../places/job-reader.js";
import { nameOf } from "../../places/name.js";
import type { Catalog } from "../../work/catalog.js";
import type { Link } from "../answers.js";
import type { JobNotes, Outcome, PlaceRow, Trace } from "../job-answers.js";

/** Each name once, and in `language` if it has one there. */
function linksTo(catalog: Catalog, keys: string[], language = ""): Link[] {
  const links = keys.map((key) => {
    const labels = presentFact(catalog, "entity", key)?.entity.labels;
    const namings = [language, ...shownLanguages(catalog), "mul"].map((language) => ({
      language,
      label: labels?.[language]?.value,
      aliases: [],
      titles: [],
    }));
    const text = nameOf({ objects: [], namings, labels: {}, aliases: [] }) ?? key;
    return { text, url: `https://www.wikidata.org/wiki/${encodeURIComponent(key)}` };
  });
  return [...new Map(links.map((link) => [link.text, link])).values()];
}

function classKeysOf(catalog: Catalog, identity = ""): string[] {
  const statements = presentFact(catalog, "entity", identity)?.entity.claims?.P31;
  return bestValues(statements).flatMap((value) => (value as { id?: string } | null)?.id ?? []);
}

/** What an identity is, and where it lies today. */
export function closureOf(
  catalog: Catalog,
  identity = "",
  language?: string,
): Pick<JobNotes, "classes" | "locales"> {
  const locales = currentLocales(catalog, identity).filter((key) => key !== identity);
  return {
    classes: linksTo(catalog, classKeysOf(catalog, identity), language),
    locales: linksTo(catalog, locales, language),
  };
}

export function traceTag(catalog: Catalog, key: string): Trace {
  const { state, note } = linkStage(catalog, key);
  const outcome = state === "waiting" || state === "none" ? "open" : state;
  return { key, outcome, detail: state === "present" ? identityOfLink(catalog, key) : note };
}

export function outcomeOf(catalog: Catalog, { links }: StoredObject): Outcome {
  const outcomes = links.map((link) => traceTag(catalog, link).outcome);
  return (["failed", "present", "missing"] as const).find((outcome) => outcomes.includes(outcome)) ?? "open";
}

/** Where an object's tags disagree, the wikidata tag counts. */
export function identityOf(catalog: Catalog, { links }: StoredObject): string | undefined {
  return links.map((link) => identityOfLink(catalog, link)).find(Boolean);
}

/** What an object without a place goes by: the value of its last tag. */
export function taggedName({ osm, links }: StoredObject): string {
  return splitKey(links.at(-1) ?? "")[1].trim() || osm;
}

export function objectRows(catalog: Catalog, objects: StoredObject[]): PlaceRow[] {
  const reader = new JobReader([catalog], defaultLanguages([catalog]));
  return objects.map((object) => {
    const id = identityOf(catalog, object);
    const made = id
      ? reader.place({ id, min_zoom: 0 }, { articles: false, names: false, photo: false })
      : undefined;
    const has = (role: "articles" | "photos", kind: "article" | "file"): boolean =>
      object.links
        .flatMap((link) => broughtByLink(catalog, link, [role])[role])
        .some((key) => statusOfFact(catalog, kind, key) === "present");
    return {
      osm: object.osm,
      name: made?.place.name ?? taggedName(object),
      class: linksTo(catalog, classKeysOf(catalog, id).slice(0, 1))[0]?.text,
      outcome: outcomeOf(catalog, object),
      has_article: has("articles", "article"),
      has_photo: has("photos", "file"),
    };
  });
}
