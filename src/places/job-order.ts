// Which of several jobs knows better, where they disagree. The order in which they were named has no say.
import { mergedItems } from "../catalog/place-subjects.js";
import { jobSources } from "../catalog/sources.js";
import type { Catalog } from "../work/catalog.js";
import { getStep } from "../work/steps.js";

interface Dates {
  /** Of each source that tells its date, by role. */
  sources: Map<string, number>;
  started: number;
}

export class JobOrder {
  private readonly dates = new Map<Catalog, Dates>();
  private readonly targets = new Map<string, string>();
  private readonly formerIds = new Map<string, string[]>();
  /** The newest first. */
  readonly catalogs: Catalog[];

  constructor(catalogs: Catalog[]) {
    for (const catalog of catalogs) {
      const sources = jobSources(catalog).map(({ role, date }) => [role, Date.parse(date ?? "")] as const);
      const started = Date.parse(getStep(catalog, "import")?.started_at ?? "");
      this.dates.set(catalog, { sources: new Map(sources), started });
    }
    this.catalogs = catalogs.toSorted((a, b) => this.byStart(b, a)).sort((a, b) => this.byExtract(b, a));
    if (catalogs.length > 1) this.readMerges();
  }

  /** Positive if `a` has the newer source in this role, and 0 unless both tell their date. */
  byDate(a: Catalog, b: Catalog, role: string): number {
    const [first, second] = [a, b].map((each) => this.dates.get(each)?.sources.get(role) ?? Number.NaN);
    return first - second || 0;
  }

  /** An extract seldom tells its date, and is mostly as old as the job's Wikidata. */
  byExtract(a: Catalog, b: Catalog): number {
    return this.byDate(a, b, "osm") || this.byDate(a, b, "wikidata");
  }

  /** Positive if `a` was begun later: the last resort. */
  byStart(a: Catalog, b: Catalog): number {
    const [first, second] = [a, b].map((each) => this.dates.get(each)?.started ?? Number.NaN);
    return first - second || 0;
  }

  /** The item that this one was merged into, or itself. */
  currentId(id: string): string {
    let current = id;
    while (this.targets.has(current)) current = this.targets.get(current) as string;
    return current;
  }

  /** An identity, then those under which an older job has the same place. */
  idsOf(id: string): string[] {
    return [id, ...(this.formerIds.get(id) ?? [])];
  }

  private readMerges(): void {
    for (const catalog of this.catalogs) {
      const later = this.catalogs.filter((other) => this.byDate(other, catalog, "wikidata") > 0);
      for (const { from, to } of mergedItems(catalog)) {
        const isUndone = later.some((other) => other.value("SELECT 1 FROM links WHERE identity = ?", from));
        if (!isUndone && !this.targets.has(from) && this.currentId(to) !== from) this.targets.set(from, to);
      }
    }
    for (const from of [...this.targets.keys()].sort()) {
      const id = this.currentId(from);
      this.formerIds.set(id, [...(this.formerIds.get(id) ?? []), from]);
    }
  }
}
