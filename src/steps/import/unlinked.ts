// Finds the places in a job's region or area that no OSM object links.
import { giveItemsToImport } from "../../catalog/derived.js";
import { presentFact } from "../../catalog/facts.js";
import { itemRevision, whyUnreadable } from "../../catalog/items.js";
import {
  candidatesThatAre,
  forgetUnlinked,
  isTagged,
  putCandidate,
  putUnlinkedPlace,
  SEARCH,
  taggedIdentities,
  UNLINKED,
  VERDICTS,
  type Verdict,
} from "../../catalog/unlinked.js";
import { metresBetween } from "../../model/distances.js";
import { fold } from "../../model/folding.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import { siteOf } from "../../model/wikipedias.js";
import { coordinateOf } from "../../places/claims.js";
import { JobReader } from "../../places/job-reader.js";
import { GROUP_OF_KIND } from "../../places/kind-list.js";
import type { Place } from "../../places/place.js";
import type { Apis } from "../../sources/apis.js";
import { loadAbove } from "../../sources/wikidata/closure.js";
import { Entities } from "../../sources/wikidata/entities.js";
import type { Items, Wikidata } from "../../sources/wikidata/source.js";
import { searchWikipedia } from "../../sources/wikipedia/geosearch.js";
import type { StepContext } from "../../work/context.js";
import { putFailure } from "../../work/failures.js";
import type { Search } from "./unlinked-plan.js";

const SAME_PLACE_METRES = 2000;

const numberOf = (id: string): number => itemNumber(id) as number;

/** Makes the catalog hold the places of this search, or none without one. */
export async function settleUnlinked(
  context: StepContext,
  wikidata: Wikidata,
  apis: Apis,
  search?: Search,
): Promise<void> {
  const { catalog } = context;
  if (SEARCH.get(catalog)?.digest !== search?.digest) forgetUnlinked(catalog);
  if (!search || SEARCH.get(catalog)?.isDone) return;
  if (search.caveat) context.report.warn(search.caveat);
  SEARCH.set(catalog, { digest: search.digest, isDone: false });
  giveItemsToImport(catalog);
  for (const wikipedia of search.wikipedias) await searchWikipedia(context, apis, wikipedia, search.area);
  await wikidata.withItems(async (items) => {
    await items.findLocated?.(search.area, search.languages.map(siteOf));
    await new Candidates(context, items, search).judge();
  });
  SEARCH.set(catalog, { digest: search.digest, isDone: true });
}

/** Each rule takes some of the open candidates out, so a stopped call goes on with those that are left. */
class Candidates {
  constructor(
    private readonly context: StepContext,
    private readonly items: Items,
    private readonly search: Search,
  ) {}

  async judge(): Promise<void> {
    const { catalog } = this.context;
    const { items } = this;
    await this.decide((id) => (isTagged(catalog, id) ? { is: "tagged" } : undefined));
    await items.load(this.open());
    await this.context.forEach(this.open(), (name) =>
      putCandidate(catalog, items.redirects.target(name) ?? name),
    );
    await this.decide((id) => this.byItem(id));

    await this.readAbove("classes");
    const reader = new JobReader([catalog], this.search.languages);
    await this.decide((id) => (reader.kindOfItem(id) ? undefined : { is: "no_kind" }));
    await this.dropDuplicates(reader);

    await this.readAbove("locales");
    await this.decide((id) => {
      putUnlinkedPlace(catalog, numberOf(id));
      return { is: "place" };
    });
  }

  private open(): number[] {
    return Array.from(candidatesThatAre(this.context.catalog, "open"), numberOf);
  }

  private decide(verdictOn: (id: string) => Verdict | undefined): Promise<void> {
    const { catalog, step } = this.context;
    return this.context.forEach(candidatesThatAre(catalog, "open"), (id) => {
      const verdict = verdictOn(id);
      if (verdict) VERDICTS.set(catalog, step, id, verdict);
    });
  }

  private byItem(id: string): Verdict | undefined {
    const { catalog } = this.context;
    if (isTagged(catalog, id)) return { is: "tagged" };
    const entity = this.settle(numberOf(id)) ? presentFact(catalog, "entity", id)?.entity : undefined;
    // The item that a redirect leads to is a candidate by itself.
    if (!entity || entity.redirects) return { is: "absent" };
    const point = coordinateOf(entity.claims.P625);
    if (!point || !this.search.area.contains(point)) return { is: "outside" };
    const hasArticle = this.search.languages.some((language) => entity.sitelinks[siteOf(language)]);
    return hasArticle ? undefined : { is: "no_article" };
  }

  /** Whether a name leads to an item. Its failure row is not an entity's, since the shards count those. */
  private settle(name: number): boolean {
    const { context, items } = this;
    const { catalog, step } = context;
    const [key, target] = [qidOf(name), items.redirects.target(name)];
    if (target === undefined) return false;
    if (itemRevision(catalog, target) !== undefined) {
      if (target !== name) new Entities(context, items).settle(name);
      return true;
    }
    const detail = whyUnreadable(catalog, target);
    const fault = detail ? { reason: "unreadable_record", detail } : items.absenceOf(target, key);
    if ("reason" in fault) putFailure(catalog, step, { kind: UNLINKED, key, ...fault });
    return false;
  }

  private async readAbove(which: "classes" | "locales"): Promise<void> {
    const names = await loadAbove(this.context, this.items, this.open(), which);
    await this.context.forEach(names, (name) => this.settle(name));
  }

  /** The names wait in a table, since a continent's would not fit in memory. */
  private async dropDuplicates(reader: JobReader): Promise<void> {
    const { context } = this;
    const { catalog, step } = context;
    const placeOf = (id: string): Place | undefined =>
      reader.place({ id, min_zoom: 0 }, { articles: false, names: false, photo: false })?.place;
    catalog.exec(`DROP TABLE IF EXISTS temp.namesakes;
      CREATE TEMP TABLE namesakes (name TEXT, lat REAL, lon REAL, id TEXT, PRIMARY KEY (name, lat, id)) WITHOUT ROWID`);
    await this.decide((id) => {
      const place = placeOf(id) as Place;
      for (const name of namesOf(place))
        catalog.run("INSERT INTO namesakes VALUES (?, ?, ?, ?)", name, place.lat, place.lon, id);
      return undefined;
    });
    if (!catalog.value("SELECT 1 FROM namesakes")) return;
    const stage = context.report.stage("comparing unlinked places with tagged ones", { unit: "places" });
    const near = `SELECT id, lon, lat FROM namesakes WHERE name = :name
      AND lat BETWEEN :lat - 0.02 AND :lat + 0.02`;
    await context.forEach(taggedIdentities(catalog), (of) => {
      stage.advance();
      const tagged = placeOf(of);
      if (!tagged) return;
      for (const name of namesOf(tagged)) {
        for (const { id, lon, lat } of catalog.all<Place>(near, { name, lat: tagged.lat })) {
          if (metresBetween([lon, lat], [tagged.lon, tagged.lat]) <= SAME_PLACE_METRES)
            VERDICTS.set(catalog, step, id, { is: "duplicate", of });
        }
      }
    });
  }
}

/** Each with the place's group. The kinds that have none count as one. */
function namesOf({ kind, name, texts }: Place): Set<string> {
  const names = [name, ...texts.map((text) => text.name)].flatMap(
    (each) => fold(each ?? "").replace(/[^\p{L}\p{M}\p{N}]+/gu, "") || [],
  );
  return new Set(names.map((each) => `${GROUP_OF_KIND[kind] ?? ""} ${each}`));
}
