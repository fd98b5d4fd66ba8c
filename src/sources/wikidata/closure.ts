import {
  countUnclosedItems,
  itemEdges,
  putClass,
  setLocales,
  type UnclosedItem,
  unclosedItems,
} from "../../catalog/items.js";
import { localeAncestors, MAX_LOCALE_DEPTH } from "../../model/locales.js";
import { qidOf } from "../../model/qid.js";
import type { StepContext } from "../../work/context.js";
import { Entities } from "./entities.js";
import type { Items } from "./source.js";

/** About as many as the planet has municipalities. */
const MAX_REMEMBERED_LOCALES = 1_000_000;

type Edges = "subclass_of" | "located_in";

/** A way up from some names, `depth` levels in all. */
interface Walk {
  first: Set<number>;
  edges: Edges;
  depth: number;
}

/**
 * Gives every tagged item that lacks them its classes and locales, as facts or failure rows. The items
 * themselves must have been loaded.
 */
export async function completeClosures(context: StepContext, items: Items): Promise<void> {
  const total = countUnclosedItems(context.catalog);
  if (total > 0) await new Closure(context, items).complete(total);
}

/** Loads the classes or the locales of some items, and gives their names. They get no part in the shards. */
export async function loadAbove(
  context: StepContext,
  items: Items,
  below: number[],
  which: "classes" | "locales",
): Promise<number[]> {
  const first = async (edges: "instance_of" | "located_in" | "country"): Promise<Set<number>> => {
    const names = new Set<number>();
    await context.forEach(below, (item) => {
      for (const name of itemEdges(context.catalog, item, edges)) names.add(name);
    });
    return names;
  };
  const walks =
    which === "classes"
      ? [classWalk(await first("instance_of"))]
      : localeWalks(await first("located_in"), await first("country"));
  return (await new Closure(context, items).load(walks)).flatMap((names) => [...names]);
}

function classWalk(first: Set<number>): Walk {
  return { first, edges: "subclass_of", depth: Number.POSITIVE_INFINITY };
}

function localeWalks(parents: Set<number>, countries: Set<number>): Walk[] {
  return [
    { first: parents, edges: "located_in", depth: MAX_LOCALE_DEPTH },
    { first: countries, edges: "located_in", depth: 1 },
  ];
}

class Closure {
  private readonly entities: Entities;
  private readonly settled = new Set<number>();

  constructor(
    private readonly context: StepContext,
    private readonly items: Items,
  ) {
    this.entities = new Entities(context, items);
  }

  async complete(total: number): Promise<void> {
    const { context } = this;
    const { catalog, step, report } = context;
    const classes = new Set<number>();
    const countries = new Set<number>();
    const parents = new Set<number>();
    let stage = report.stage("following classes and locales", { total, unit: "places" });
    await context.forEach(unclosedItems(catalog), (item) => {
      for (const name of JSON.parse(item.instance_of)) classes.add(name);
      for (const name of JSON.parse(item.country)) countries.add(name);
      for (const name of JSON.parse(item.located_in)) parents.add(name);
      stage.advance();
    });

    const [allClasses] = await this.load([classWalk(classes), ...localeWalks(parents, countries)]);
    await context.forEach(allClasses, (name) => {
      for (const kept of this.settleWithTarget(name)) putClass(catalog, step, kept);
    });
    // Neighbours mostly lie in the same municipality.
    const remembered = new Map<string, string>();
    stage = report.stage("placing subjects in their locales", { total, unit: "places" });
    await context.forEach(unclosedItems(catalog), (item) => {
      const direct = item.country + item.located_in;
      if (remembered.size >= MAX_REMEMBERED_LOCALES) remembered.clear();
      const locales = remembered.get(direct) ?? this.settleLocales(item);
      remembered.set(direct, locales);
      setLocales(catalog, item.id, locales);
      stage.advance();
    });
  }

  /** Loads all that the walks meet, and gives the names for each. */
  async load(walks: Walk[]): Promise<Set<number>[]> {
    do await this.ancestors(walks, (names) => this.items.loadEdges(names));
    while (await this.items.completeWalk());
    return this.ancestors(walks);
  }

  /**
   * The names that each walk meets. The walks go in step, since `load` is dear: it gets each level's names
   * before their edges are read.
   */
  private async ancestors(walks: Walk[], load?: (names: number[]) => Promise<void>): Promise<Set<number>[]> {
    const met = walks.map(({ first }) => new Set(first));
    const levels = walks.map(({ first }) => [...first]);
    for (let reached = 1; levels.some((level) => level.length > 0); reached++) {
      await load?.(levels.flat());
      for (const [at, { edges, depth }] of walks.entries()) {
        const next: number[] = [];
        await this.context.forEach(reached < depth ? levels[at] : [], (name) => {
          for (const above of this.edgesOf(name, edges)) if (isNewIn(met[at], above)) next.push(above);
        });
        levels[at] = next;
      }
    }
    return met;
  }

  /** An item's P17 values and P131 ancestors, as a JSON list of entity keys. */
  private settleLocales(item: UnclosedItem): string {
    const names = localeAncestors(JSON.parse(item.located_in), (name) => this.edgesOf(name, "located_in"));
    const locales = [...JSON.parse(item.country), ...names].flatMap((name) => this.settleWithTarget(name));
    return JSON.stringify([...new Set(locales)].map(qidOf));
  }

  private edgesOf(name: number, edges: Edges): number[] {
    const item = this.items.redirects.target(name);
    return item === undefined ? [] : itemEdges(this.context.catalog, item, edges);
  }

  /** A redirect is shipped with its target, because a compiler rejects a place if any class is absent. */
  private settleWithTarget(name: number): number[] {
    const target = this.items.redirects.target(name) ?? name;
    const names = target === name ? [name] : [name, target];
    for (const each of names) if (isNewIn(this.settled, each)) this.entities.settle(each);
    return names;
  }
}

/** Adds a name to a set, and says whether it was not there before. */
function isNewIn(names: Set<number>, name: number): boolean {
  if (names.has(name)) return false;
  names.add(name);
  return true;
}
