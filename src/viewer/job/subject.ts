// A job's objects as the page lists them. Names come from the rules of places, and states from `why` and `lint`.
import { broughtByLink } from "../../catalog/brought.js";
import { identityOfLink, objectNamed, type StoredObject, statusOfFact } from "../../catalog/browsing.js";
import { presentFact } from "../../catalog/facts.js";
import { shownLanguages } from "../../catalog/languages.js";
import { currentLocales } from "../../catalog/lookups.js";
import { objectsCalled } from "../../catalog/tagged-objects.js";
import { Linter } from "../../inspect/lint/index.js";
import { entityStage, linkStage } from "../../inspect/why/fact-stages.js";
import type { Stage } from "../../inspect/why/stages.js";
import { bestValues } from "../../model/statements.js";
import { defaultLanguages } from "../../places/job-about.js";
import { JobReader } from "../../places/job-reader.js";
import { type Naming, nameOf } from "../../places/name.js";
import type { Catalog } from "../../work/catalog.js";
import type {
  FindingRow,
  ItemLink,
  JobNotes,
  NamedObjects,
  Outcome,
  PlaceRow,
  Trace,
} from "../job-answers.js";

const outcomeAt = ({ state }: Stage): Outcome => (state === "waiting" || state === "none" ? "open" : state);

/** The reader's language, if any, and then the job's. */
function namingsOf(catalog: Catalog, language: string): Naming[] {
  const languages = [language, ...shownLanguages(catalog)].filter(Boolean);
  return languages.map((language) => ({ language, aliases: [], titles: [] }));
}

/** Each name once, and in `language` if it has one there. */
function linksTo(catalog: Catalog, keys: string[], language = ""): ItemLink[] {
  const links = keys.map((key): ItemLink => {
    const url = `https://www.wikidata.org/wiki/${encodeURIComponent(key)}`;
    const labels = presentFact(catalog, "entity", key)?.entity.labels;
    if (!labels) {
      const stage = entityStage(catalog, key);
      return { text: key, url, outcome: outcomeAt(stage), detail: stage.note };
    }
    const namings = namingsOf(catalog, language).map((each) => ({
      ...each,
      label: labels[each.language]?.value,
    }));
    const others = Object.entries(labels).flatMap(([code, label]) => (label ? [[code, label.value]] : []));
    return {
      text: nameOf({ objects: [], namings, labels: Object.fromEntries(others), aliases: [] }) ?? key,
      url,
    };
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

/** What is found can still be wrong, and what is missing may have a remedy. A failure stays one. */
function withFindings(outcome: Outcome, findings: FindingRow[]): Outcome {
  const isFlawed = findings.some(({ suggestion }) => outcome === "present" || suggestion !== null);
  return isFlawed && outcome !== "failed" ? "flawed" : outcome;
}

/** `findings` may also be about other tags. */
export function traceTag(catalog: Catalog, key: string, findings: FindingRow[]): Trace {
  const stage = linkStage(catalog, key);
  const own = findings.filter(({ tag, value }) => key === `${tag}:${value}`);
  const detail = stage.state === "present" ? `→ ${identityOfLink(catalog, key)}` : stage.note;
  return { key, outcome: withFindings(outcomeAt(stage), own), detail };
}

/** Where an object's tags disagree, the wikidata tag counts. */
export function identityOf(catalog: Catalog, { links }: StoredObject): string | undefined {
  return links.map((link) => identityOfLink(catalog, link)).find(Boolean);
}

/** Tells of many objects within one reading of the catalog. */
export class ObjectReader {
  readonly linter: Linter;
  private readonly namings: Naming[];
  private readonly placeNames = new Map<string, string | undefined>();
  private places?: JobReader;

  constructor(
    private readonly catalog: Catalog,
    private readonly language = "",
  ) {
    this.linter = new Linter(catalog);
    // A mapper knows an object by its local name sooner than by one in the job's second language.
    this.namings = namingsOf(catalog, language).slice(0, 1);
  }

  /** In OpenStreetMap. It comes before that of the object's place, which a wrong tag may have brought. */
  ownName(osm: string): string | undefined {
    const objects = objectsCalled(this.catalog, osm).flatMap(({ tags }) => (tags ? [tags] : []));
    return nameOf({ objects, namings: this.namings, labels: {}, aliases: [] });
  }

  name(osm: string): string | undefined {
    return this.ownName(osm) ?? this.placeName(objectNamed(this.catalog, osm));
  }

  named(objects: string[]): NamedObjects {
    return { objects, names: Object.fromEntries(objects.map((osm) => [osm, this.name(osm)])) };
  }

  outcome({ osm, links }: StoredObject): Outcome {
    const outcomes = links.map((link) => outcomeAt(linkStage(this.catalog, link)));
    const outcome = (["failed", "present", "missing"] as const).find((each) => outcomes.includes(each));
    const findings = this.linter.ofObject(osm).flatMap((object) => object.findings);
    return withFindings(outcome ?? "open", findings);
  }

  row(object: StoredObject): PlaceRow {
    const { catalog } = this;
    const { osm, links } = object;
    const has = (role: "articles" | "photos", kind: "article" | "file"): boolean =>
      links
        .flatMap((link) => broughtByLink(catalog, link, [role])[role])
        .some((key) => statusOfFact(catalog, kind, key) === "present");
    const name = this.name(osm);
    return {
      osm,
      name,
      tag: name === undefined ? links[0] : undefined,
      class: linksTo(
        catalog,
        classKeysOf(catalog, identityOf(catalog, object)).slice(0, 1),
        this.language,
      )[0],
      outcome: this.outcome(object),
      has_article: has("articles", "article"),
      has_photo: has("photos", "file"),
    };
  }

  private placeName(object?: StoredObject): string | undefined {
    const id = object && identityOf(this.catalog, object);
    if (id === undefined) return undefined;
    if (!this.placeNames.has(id)) {
      this.places ??= new JobReader([this.catalog], defaultLanguages([this.catalog]));
      const made = this.places.place({ id, min_zoom: 0 }, { articles: false, names: false, photo: false });
      const text = made?.place.texts.find(({ language }) => language === this.language);
      this.placeNames.set(id, text?.name ?? made?.place.name ?? undefined);
    }
    return this.placeNames.get(id);
  }
}
