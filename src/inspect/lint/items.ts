import { statusOfFact } from "../../catalog/browsing.js";
import { itemDetails } from "../../catalog/details.js";
import { getFact, presentFact } from "../../catalog/facts.js";
import { shownLanguages } from "../../catalog/languages.js";
import type { Entity } from "../../model/fact-types.js";
import type { ItemDetails } from "../../model/item.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import type { Statement } from "../../model/statements.js";
import { articleKey } from "../../model/titles.js";
import { languageOfSite } from "../../model/wikipedias.js";
import { coordinateOf, currentItems } from "../../places/claims.js";
import { classVerdict } from "../../places/kind.js";
import type { Catalog } from "../../work/catalog.js";
import type { Coordinate, KnownItem } from "./evidence.js";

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
export class Items {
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
