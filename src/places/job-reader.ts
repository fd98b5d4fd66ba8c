// Places from the catalogs of one job or many. Whatever shows or writes places takes them from here.

import { broughtBy } from "../catalog/brought.js";
import { articleDetails, itemDetails, type PageDetails, pageTexts, redirectsTo } from "../catalog/details.js";
import { getFact, hasFact, presentFact } from "../catalog/facts.js";
import { itemImages, photoCandidates } from "../catalog/photo-candidates.js";
import { linksToMissingItems, objectsOf, type SubjectObject } from "../catalog/place-subjects.js";
import { isSelected } from "../catalog/selection.js";
import { isUnlinkedKey } from "../catalog/unlinked.js";
import type { Entity } from "../model/fact-types.js";
import { itemNumber, qidOf } from "../model/qid.js";
import { textsOf } from "../model/text/texts.js";
import { byCodePoint, splitKey } from "../model/titles.js";
import { siteOf } from "../model/wikipedias.js";
import { proseOf } from "../sources/wikipedia/prose.js";
import type { Catalog } from "../work/catalog.js";
import {
  type Item,
  type KnownArticle,
  type KnownSubject,
  kindOfItem,
  NO_ITEM,
  outlineOf,
  placeOf,
} from "./assemble.js";
import { currentItems } from "./claims.js";
import { Coverage } from "./coverage.js";
import { textCredit } from "./credit.js";
import type { Parts } from "./formats/format.js";
import { JobOrder } from "./job-order.js";
import { choosePhoto, type PhotoChoice } from "./job-photos.js";
import { type ClassVerdict, classVerdict } from "./kind.js";
import type { Kind } from "./kind-list.js";
import type { ArticleText, Outline, Place } from "./place.js";
import { type OsmObject, presumedArea } from "./position.js";
import { type ItemReader, RelatedItems } from "./related.js";
import { sizeOf } from "./sphere.js";

/** A place that is to be made, with what only the whole set of places can tell. */
export interface Planned {
  id: string;
  min_zoom: number;
  /** Its QRank, if ranks use one. */
  views?: number;
}

export interface MadePlace {
  place: Place;
  /** Its photos that were passed over. */
  unusable: PhotoChoice["unusable"];
  /** What each job that has the place could give of it, by the job's position among the catalogs. */
  shares: { job: number; texts: number; photos: number }[];
}

interface FoundPage {
  catalog: Catalog;
  page: PageDetails;
  /** That of its fact, which has the title that led to it. */
  key: string;
}

/** An object without details has only the box, and whether the object is a peak. */
function osmObject({ osm, peak, box, extent, point, area, tags }: SubjectObject): OsmObject {
  area ??= presumedArea(osm, tags ?? {}, !box && !!extent);
  return { osm, tags: tags ?? (peak ? { natural: "peak" } : {}), bounds: extent ?? box, point, area };
}

/** Of an object in two extracts, the one that knows more of it. */
function isFuller(a: OsmObject, b: OsmObject): boolean {
  const size = ({ bounds }: OsmObject): number => (bounds ? sizeOf(bounds) : -1);
  const placed = ({ point, area }: OsmObject): number =>
    area?.cut ? (area.centre ? 1 : 0.5) : point ? 2 : 0;
  return (placed(a) - placed(b) || size(a) - size(b)) > 0;
}

/** For an item without details. A label that only stands in for a language is the one in `mul`. */
function itemOfEntity({ labels, sitelinks, claims }: Entity): Item {
  const item: Item = { ...NO_ITEM, claims, labels: {}, sitelinks: {} };
  for (const label of Object.values(labels)) if (label) item.labels[label.language] = label.value;
  for (const [site, link] of Object.entries(sitelinks)) if (link) item.sitelinks[site] = link.title;
  return item;
}

function pageOf(catalog: Catalog, key: string): PageDetails | undefined {
  return articleDetails(catalog, key) ?? presentFact(catalog, "article", key);
}

function textOf({ catalog, key, page }: FoundPage): ArticleText {
  const stored = pageTexts(catalog, page);
  const fact = typeof stored?.notices === "string" ? undefined : presentFact(catalog, "article", key);
  const { summary, html } = stored ?? textsOf(proseOf(fact?.lead_html ?? ""), page.language);
  const credit = textCredit(page, stored?.notices ?? fact?.original_notices);
  const { title, url } = page;
  return { title, summary: summary || undefined, html: html || undefined, url, credit };
}

export class JobReader {
  /** There are some tens of thousands of classes, and about as many combinations of them. */
  private readonly parents = new Map<number, number[]>();
  private readonly verdicts = new Map<string, ClassVerdict>();
  /** For each catalog. It costs a scan, which a reader of one place is mostly spared. */
  private readonly missingItems = new Map<Catalog, Map<string, string[]>>();
  private readonly order: JobOrder;
  private readonly coverage: Coverage;
  private readonly related: RelatedItems;

  constructor(
    private readonly catalogs: Catalog[],
    private readonly languages: string[],
    /** For each catalog, the objects that a newer job links elsewhere. */
    private readonly retagged: Set<string>[] = [],
  ) {
    this.order = new JobOrder(catalogs);
    this.coverage = new Coverage(catalogs);
    const reader: ItemReader = {
      subject: (item) => {
        const entities = this.entities(qidOf(item));
        const target = entities[0]?.entity.redirects?.to;
        return target ? this.subject(target) : this.subject(qidOf(item), this.item(item, entities));
      },
      parentsOf: (item) => this.parentsOf(item),
      kindOfClass: (item) => {
        const verdict = this.verdict([item]);
        return typeof verdict === "object" ? verdict.kind : undefined;
      },
    };
    this.related = new RelatedItems(reader, languages);
  }

  /** Undefined for a subject without a position, and null for one whose objects were all retagged. */
  outline(id: string, views?: number): Outline | "outside" | undefined | null {
    const subject = this.subject(id);
    return subject.objects.length > 0 || subject.isUnlinked ? outlineOf(subject, views) : null;
  }

  /** By its classes alone. None for what is no place, or of no known kind. */
  kindOfItem(id: string): Kind | undefined {
    const { claims } = this.item(itemNumber(id));
    return kindOfItem(claims, this.verdict(currentItems(claims.P31)));
  }

  place({ id, min_zoom, views }: Planned, parts: Parts): MadePlace | undefined {
    const subject = this.subject(id);
    const wanted = { languages: this.languages, names: parts.names, views, min_zoom };
    const found = this.pagesOf(id, this.languages);
    const place = placeOf(subject, this.articles(id, found, parts), wanted);
    if (!place) return undefined;
    // Rank 0 is that of an item that is no place, whose country and class are not those of its memorial.
    if (place.rank > 0) this.related.addTo(place, subject.item.claims);
    const { photo, file, unusable }: PhotoChoice = parts.photo
      ? choosePhoto(this.newestFirst(id), id, (catalog, key) => this.isOutdatedPhoto(id, catalog, key))
      : { unusable: [] };
    const shares = subject.jobs.map((catalog) => ({
      job: this.catalogs.indexOf(catalog),
      texts: place.texts.filter(
        ({ url, language }) =>
          url && found.some((each) => each.catalog === catalog && each.page.language === language),
      ).length,
      photos: Number(file !== undefined && hasFact(catalog, "file", file)),
    }));
    return { place: Object.assign(place, photo && { photo }), unusable, shares };
  }

  /** `jobs` are those that have selected it. */
  private subject(
    id: string,
    item = this.item(itemNumber(id)),
  ): KnownSubject & { jobs: Catalog[]; isUnlinked: boolean } {
    const objects = new Map<string, OsmObject>();
    const isAlone = this.catalogs.length === 1;
    const jobs = new Set<Catalog>();
    let isUnlinked = false;
    for (const catalog of this.order.catalogs) {
      for (const known of this.order.idsOf(id)) {
        const { links } = broughtBy(catalog, known, ["links"]);
        isUnlinked ||= links.some(isUnlinkedKey);
        if (item === NO_ITEM || !isAlone) links.push(...this.linksToMissing(catalog, known));
        if (isAlone || (links.length > 0 && isSelected(catalog, known))) jobs.add(catalog);
        for (const object of objectsOf(catalog, links).map(osmObject)) {
          if (this.retagged[this.catalogs.indexOf(catalog)]?.has(object.osm)) continue;
          const newer = objects.get(object.osm);
          if (!newer) objects.set(object.osm, object);
          else if (isFuller(object, newer))
            objects.set(object.osm, { ...object, tags: newer.point ? newer.tags : object.tags });
        }
      }
    }
    const sorted = [...objects.values()].sort((a, b) => byCodePoint(a.osm, b.osm));
    const verdict = this.verdict(currentItems(item.claims.P31));
    return {
      id,
      objects: sorted,
      item,
      verdict,
      isInExtract: this.coverage.holds,
      jobs: [...jobs],
      isUnlinked,
    };
  }

  private linksToMissing(catalog: Catalog, id: string): string[] {
    if (!this.missingItems.has(catalog)) this.missingItems.set(catalog, linksToMissingItems(catalog));
    return this.missingItems.get(catalog)?.get(id) ?? [];
  }

  /** The newest first. There are none if a later job found the item deleted. */
  private entities(id: string): { catalog: Catalog; entity: Entity }[] {
    const { order } = this;
    if (this.catalogs.length === 1) {
      const entity = presentFact(this.catalogs[0], "entity", id)?.entity;
      return entity ? [{ catalog: this.catalogs[0], entity }] : [];
    }
    const facts = order.catalogs.map((catalog) => ({ catalog, fact: getFact(catalog, "entity", id) }));
    const missing = facts.filter(({ fact }) => fact?.status === "missing").map(({ catalog }) => catalog);
    const found = facts.flatMap(({ catalog, fact }) => {
      const isDeleted = missing.some(
        (other) => (order.byDate(other, catalog, "wikidata") || order.byStart(other, catalog)) > 0,
      );
      return fact?.status === "present" && !isDeleted ? [{ catalog, entity: fact.entity }] : [];
    });
    return found.sort((a, b) => b.entity.lastrevid - a.entity.lastrevid);
  }

  /** The catalogs, by the revision of an item in them. */
  private newestFirst(id: string): Catalog[] {
    if (this.catalogs.length === 1) return this.catalogs;
    return [...new Set([...this.entities(id).map(({ catalog }) => catalog), ...this.order.catalogs])];
  }

  /** Whether a job took a file from a revision of the item or of an article that no longer shows it. */
  private isOutdatedPhoto(id: string, catalog: Catalog, key: string): boolean {
    const shows = (job: Catalog): boolean => [...photoCandidates(job, id)].includes(key);
    if (this.catalogs.length === 1 || !shows(catalog)) return false;
    const [newest] = this.entities(id);
    if (newest && itemImages(newest.entity).includes(key)) return false;
    const found = this.pagesOf(id);
    const current = (language: string): FoundPage | undefined => this.currentPage(id, found, language);
    const own = presentFact(catalog, "entity", id)?.entity;
    // Otherwise it is the lead image of one of the job's articles.
    const isFromItem = own !== undefined && itemImages(own).includes(key);
    const pages = found.filter((each) => each.catalog === catalog).map(({ page }) => page);
    if (!isFromItem && pages.every((page) => current(page.language)?.page.revision === page.revision))
      return false;
    return !found.some(
      (each) => each.catalog !== catalog && current(each.page.language) === each && shows(each.catalog),
    );
  }

  private item(number?: number, entities = number === undefined ? [] : this.entities(qidOf(number))): Item {
    if (entities.length === 0) return NO_ITEM;
    const [{ entity: newest }] = entities;
    for (const { catalog, entity } of entities) {
      const details = itemDetails(catalog, number as number);
      if (!details) continue;
      if (entity !== newest) Object.assign(details.labels, itemOfEntity(newest).labels);
      details.claims = Object.assign(details.claims ?? {}, newest.claims);
      return details;
    }
    return itemOfEntity(newest);
  }

  private verdict(classes: number[]): ClassVerdict {
    const key = classes.join();
    if (!this.verdicts.has(key)) {
      this.verdicts.set(
        key,
        classVerdict(classes, (item) => this.parentsOf(item)),
      );
    }
    return this.verdicts.get(key);
  }

  /** A class that was merged leads to its target. */
  private parentsOf(item: number): number[] {
    let parents = this.parents.get(item);
    if (!parents) {
      const entity = this.entities(qidOf(item))[0]?.entity;
      const target = itemNumber(entity?.redirects?.to);
      parents = [...(target === undefined ? [] : [target]), ...currentItems(entity?.claims.P279)];
      this.parents.set(item, parents);
    }
    return parents;
  }

  private articles(id: string, found: FoundPage[], parts: Parts): KnownArticle[] {
    return this.languages.flatMap((language) => {
      const current = this.currentPage(id, found, language);
      if (!current) return [];
      const { page } = current;
      const isCopy = (each: FoundPage): boolean =>
        each.page.language === language && each.page.pageid === page.pageid;
      const redirects = (parts.names ? found.filter(isCopy) : []).flatMap(({ catalog, key }) => [
        splitKey(key)[1],
        ...redirectsTo(catalog, page),
      ]);
      const titles = [page.title, ...redirects.sort(byCodePoint)];
      return [{ language, titles, text: parts.articles ? textOf(current) : undefined }];
    });
  }

  /** The newest source counts before the revision, which goes down when an edit is deleted. */
  private currentPage(id: string, found: FoundPage[], language: string): FoundPage | undefined {
    const role = `wikipedia.${language}`;
    return found
      .filter((each) => each.page.language === language && !this.isWithdrawn(id, each))
      .sort((a, b) => this.order.byDate(b.catalog, a.catalog, role) || b.page.revision - a.page.revision)[0];
  }

  /** Whether a later job found the article deleted, or its item without that sitelink. */
  private isWithdrawn(id: string, { catalog, key, page }: FoundPage): boolean {
    if (this.catalogs.length === 1) return false;
    const { order } = this;
    const entities = this.entities(id);
    const revisionIn = (job: Catalog): number =>
      entities.find((each) => each.catalog === job)?.entity.lastrevid ?? Number.NaN;
    const isDeleted = this.catalogs.some((other) => {
      const lead =
        order.byDate(other, catalog, `wikipedia.${page.language}`) ||
        revisionIn(other) - revisionIn(catalog) ||
        order.byStart(other, catalog);
      const fact = lead > 0 ? getFact(other, "article", key) : undefined;
      return fact?.status === "missing" && !fact.reason;
    });
    if (isDeleted || !(revisionIn(entities[0]?.catalog) > revisionIn(catalog))) return isDeleted;
    const [was, now] = [catalog, entities[0].catalog].map((job) =>
      itemDetails(job, itemNumber(id) as number),
    );
    const site = siteOf(page.language);
    return was?.sitelinks[site] !== undefined && now !== undefined && now.sitelinks[site] === undefined;
  }

  /** Those of every job, in these languages or in all. A page that belongs to another item is left out. */
  private pagesOf(id: string, languages?: string[]): FoundPage[] {
    const ids = this.order.idsOf(id);
    return this.order.catalogs.flatMap((catalog) => {
      const isOwn = ({ qid }: PageDetails): boolean =>
        qid === null || ids.includes(qid) || presentFact(catalog, "entity", qid)?.identity === id;
      const keys = ids.flatMap((known) => broughtBy(catalog, known, ["articles"]).articles);
      return keys.flatMap((key) => {
        const isWanted = languages?.includes(splitKey(key)[0]) ?? true;
        const page = isWanted ? pageOf(catalog, key) : undefined;
        return page && isOwn(page) ? [{ catalog, page, key }] : [];
      });
    });
  }
}
