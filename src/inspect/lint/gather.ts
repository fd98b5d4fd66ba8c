// From the catalog to the evidence about an object, by index lookups alone.

import { statusOfFact } from "../../catalog/browsing.js";
import { itemDetails } from "../../catalog/details.js";
import { getFact, presentFact } from "../../catalog/facts.js";
import { shownLanguages } from "../../catalog/languages.js";
import { jobSources, type Source } from "../../catalog/sources.js";
import { objectsLeadingTo } from "../../catalog/tagged-objects.js";
import type { Entity } from "../../model/fact-types.js";
import type { ItemDetails } from "../../model/item.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import type { Statement } from "../../model/statements.js";
import type { Subject } from "../../model/subject.js";
import { linkKey, parseWikidataTag, parseWikipediaTag } from "../../model/tags.js";
import { articleKey } from "../../model/titles.js";
import { languageOfSite, wikipediaHost } from "../../model/wikipedias.js";
import { coordinateOf, currentItems } from "../../places/claims.js";
import { classVerdict } from "../../places/kind.js";
import type { Catalog } from "../../work/catalog.js";
import type { Coordinate, Evidence, KnownItem, Spread, WikidataTag, WikipediaTag } from "./evidence.js";
import { spreadOf, wholeBox } from "./spread.js";

/** The spread of an item with more objects is remembered, which keeps the time linear. */
const FEW_OBJECTS = 8;

/** An object without a `wikipedia` tag may have got one from a key such as `wikipedia:de`. */
function asTyped(value: string, tags: Subject["tags"]): { key: string; value: string } {
  const key = `wikipedia:${value.split(":", 1)[0]}`;
  const typed = tags?.wikipedia === undefined ? tags?.[key] : undefined;
  return typed === undefined ? { key: "wikipedia", value } : { key, value: typed };
}

export class Gatherer {
  private readonly items: Items;
  private readonly sources: Source[];
  private readonly spreads = new Map<string, Spread | undefined>();

  constructor(private readonly catalog: Catalog) {
    this.items = new Items(catalog);
    this.sources = jobSources(catalog);
  }

  evidenceOf(object: Subject): Evidence {
    const { osm, tags } = object;
    const wikidata = object.wikidata === undefined ? undefined : this.wikidataTag(object.wikidata);
    const wikipedia = object.wikipedia === undefined ? undefined : this.wikipediaTag(object.wikipedia, tags);
    if (wikidata?.item) wikidata.spread = this.spreadOf(wikidata.item);
    if (wikipedia?.item) {
      const isSameItem = wikipedia.item.id === wikidata?.item?.id;
      wikipedia.spread = isSameItem ? wikidata?.spread : this.spreadOf(wikipedia.item);
    }
    return { osm, tags, box: wholeBox(object), wikidata, wikipedia };
  }

  private wikidataTag(value: string): WikidataTag {
    const tag = { key: "wikidata", value, parsed: parseWikidataTag(value) };
    const link = getFact(this.catalog, "link", linkKey("wikidata", value));
    if (!link) return tag;
    if (link.status === "present") return { ...tag, item: this.items.get(link.identity) };
    return { ...tag, absentFrom: this.sourceName("wikidata", "Wikidata") };
  }

  private wikipediaTag(value: string, tags: Subject["tags"]): WikipediaTag {
    const parsed = parseWikipediaTag(value);
    const tag = { ...asTyped(value, tags), parsed };
    const link = getFact(this.catalog, "link", linkKey("wikipedia", value));
    if (!link || "fault" in parsed) return tag;
    if (link.status === "missing") {
      const { language } = parsed;
      // With a reason, nobody has looked for the page.
      if (link.reason) return tag;
      return { ...tag, absentFrom: this.sourceName(`wikipedia.${language}`, wikipediaHost(language)) };
    }
    const { proof, identity } = link;
    if ("item_sitelink" in proof) {
      return { ...tag, title: proof.item_sitelink.title, item: this.items.get(identity) };
    }
    if (!("pageid" in proof)) return tag;
    const [redirect] = proof.aliases;
    // A page without an item of its own goes by that of a page in another language, which may be wider.
    const item = proof.canonical ? undefined : this.items.get(identity);
    return { ...tag, title: redirect?.from ?? proof.title, target: redirect?.to, item };
  }

  private sourceName(role: string, name: string): string {
    const source = this.sources.find((each) => each.role === role);
    if (source?.api) return `${name} as of ${source.date}`;
    return `the ${name} dump${source?.date ? ` of ${source.date}` : ""}`;
  }

  private spreadOf(item: KnownItem): Spread | undefined {
    if (this.spreads.has(item.id)) return this.spreads.get(item.id);
    let count = 0;
    function* counted(objects: Iterable<Subject>): Generator<Subject> {
      for (const object of objects) {
        count++;
        yield object;
      }
    }
    const spread = spreadOf(item, counted(objectsLeadingTo(this.catalog, item.id)));
    if (count > FEW_OBJECTS) this.spreads.set(item.id, spread);
    return spread;
  }
}

const METRES_A_DEGREE = 111_200;

/** All that are not deprecated, since a mapper may have gone by any. */
function coordinatesOf(statements: Statement[] = []): Coordinate[] {
  return statements.flatMap((statement) => {
    const point = coordinateOf([statement]);
    const { precision } = (statement.mainsnak?.datavalue?.value ?? {}) as { precision?: unknown };
    return point ? [{ point, metres: Math.abs(Number(precision) || 0) * METRES_A_DEGREE }] : [];
  });
}

/** The items of a catalog, as the rules see them. */
class Items {
  /** Null for a class that could not be read. There are some tens of thousands of classes. */
  private readonly parents = new Map<number, number[] | null>();
  private readonly kinds = new Map<string, KnownItem["kind"]>();
  private readonly languages: string[];
  /** Both tags of an object mostly lead to one item. */
  private latest?: KnownItem;

  constructor(private readonly catalog: Catalog) {
    this.languages = shownLanguages(catalog);
  }

  get(identity: string): KnownItem | undefined {
    if (this.latest?.id !== identity) {
      const entity = presentFact(this.catalog, "entity", identity)?.entity;
      this.latest = entity && this.itemOf(identity, entity);
    }
    return this.latest;
  }

  private itemOf(id: string, { claims, labels, sitelinks }: Entity): KnownItem {
    const { catalog } = this;
    const classes = currentItems(claims.P31);
    // Details are long, few rules need them, and a job may have none.
    let read: Partial<ItemDetails> | undefined;
    const details = (): Partial<ItemDetails> => {
      read ??= itemDetails(catalog, itemNumber(id) as number) ?? {};
      return read;
    };
    return {
      id,
      label: this.languages.map((language) => labels[language]?.value).find(Boolean),
      classes,
      superclasses: classes.flatMap((each) => this.parentsOf(each) ?? []),
      kind: this.kindOf(classes),
      isClass: currentItems(claims.P279).length > 0 && !claims.P625?.length && !claims.P131?.length,
      isInSeveralCountries: currentItems(claims.P17).length > 1,
      coordinates: coordinatesOf(claims.P625),
      names: () => [
        ...Object.values(labels).flatMap((label) => label?.value ?? []),
        ...Object.values(details().labels ?? {}),
        ...Object.values(details().aliases ?? {}).flat(),
      ],
      sites: () => Object.keys(details().sitelinks ?? sitelinks),
      titleOn(site) {
        const title = sitelinks[site]?.title ?? details().sitelinks?.[site];
        const key = title && articleKey(languageOfSite(site) ?? site, title);
        return key && statusOfFact(catalog, "article", key) !== "missing" ? title : undefined;
      },
    };
  }

  private kindOf(classes: number[]): KnownItem["kind"] {
    const key = classes.join();
    if (!this.kinds.has(key)) {
      let isUnread = false;
      const verdict = classVerdict(classes, (item) => {
        const parents = this.parentsOf(item);
        isUnread ||= !parents;
        return parents ?? [];
      });
      const kind = typeof verdict === "object" ? verdict.kind : verdict === "event" ? undefined : verdict;
      this.kinds.set(key, kind ?? (isUnread ? "unread" : undefined));
    }
    return this.kinds.get(key);
  }

  private parentsOf(item: number): number[] | null {
    if (!this.parents.has(item)) {
      const fact = getFact(this.catalog, "entity", qidOf(item));
      const entity = fact?.status === "present" ? fact.entity : undefined;
      const mergedInto = itemNumber(entity?.redirects?.to);
      const parents = [...(mergedInto ? [mergedInto] : []), ...currentItems(entity?.claims.P279)];
      this.parents.set(item, fact ? parents : null);
    }
    return this.parents.get(item) as number[] | null;
  }
}
