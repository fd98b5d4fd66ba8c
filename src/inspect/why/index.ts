import { broughtBy } from "../../catalog/brought.js";
import { getFact, hasFact, presentFact } from "../../catalog/facts.js";
import { itemEdges } from "../../catalog/items.js";
import {
  currentLocales,
  hasLink,
  isClass,
  itemWithArticle,
  objectsNamed,
  objectsWithLinks,
  placesIn,
} from "../../catalog/lookups.js";
import { isUnlinkedKey } from "../../catalog/unlinked.js";
import { areShardsCurrent } from "../../catalog/written-shards.js";
import { COMMON_SHARD, type ShardId, shardsOf } from "../../model/grid.js";
import { itemNumber, qidOf } from "../../model/qid.js";
import { linkKey, type PageTag } from "../../model/tags.js";
import { articleKey } from "../../model/titles.js";
import { counted } from "../../model/units.js";
import { shardPath } from "../../shards/format.js";
import { knownRedirects } from "../../sources/wikidata/imported.js";
import type { Catalog } from "../../work/catalog.js";
import { getFailure } from "../../work/failures.js";
import { readIfBegun } from "../work.js";
import { articleStage, commonsStages, entityStage, linkStage, notNeeded } from "./fact-stages.js";
import { deadEnd, notRun, type Stage, waitingFor } from "./stages.js";
import { parseTarget } from "./target.js";
import { unlinkedEnding } from "./unlinked.js";

const MAX_OBJECTS_NAMED = 10;

/** The way from an OSM object, an item or an article to the shards, and where it ends. */
export async function explain(work: string, id: string): Promise<Stage[]> {
  const target = parseTarget(id);
  const way = await readIfBegun(work, (catalog) => {
    if ("osm" in target) return fromObject(catalog, target.osm);
    return "page" in target
      ? fromPage(catalog, target.page, target.typed)
      : fromIdentity(catalog, target.identity);
  });
  return way ?? [{ kind: "osm" in target ? "object" : "subject", key: id, ...notRun("import") }];
}

function fromObject(catalog: Catalog, osm: string): Stage[] {
  const objects = objectsNamed(catalog, osm);
  if (objects.length === 0) {
    const note =
      "It is not among the subjects: it has no wikidata or wikipedia tag, or lies outside the extract, --bbox or --area.";
    return [
      { kind: "object", key: osm, ...(waitingFor(catalog, "import") ?? deadEnd("not_a_subject", note)) },
    ];
  }
  return objects.map(({ links, box }) => {
    const shards = shardsOf(box);
    const whyCommon = box ? "Its box is too large for the cells." : "It has no geometry.";
    const next = [
      ...links.map((key) => linkStage(catalog, key)),
      ...identitiesOf(catalog, links).map((identity) => subjectStage(catalog, identity)),
      ...shardStages(catalog, shards),
    ];
    return {
      kind: "object",
      key: osm,
      state: "present",
      note: shards[0] === COMMON_SHARD ? whyCommon : undefined,
      next,
    };
  });
}

async function fromIdentity(catalog: Catalog, name: string): Promise<Stage[]> {
  const item = itemNumber(name);
  const hasEntity = hasFact(catalog, "entity", name) || getFailure(catalog, "entity", name) !== undefined;
  if (item !== undefined && !hasEntity && !waitingFor(catalog, "import")) {
    const chain = (await knownRedirects(catalog)).chain(item)?.map(qidOf) ?? [];
    const note = `No tag uses this name. It is a redirect: ${chain.join(" → ")}.`;
    if (chain.length > 1)
      return [
        { kind: "entity", key: name, ...deadEnd("redirect", note) },
        ...(await fromIdentity(catalog, chain.at(-1) as string)),
      ];
  }
  const identity = getFact(catalog, "entity", name)?.identity ?? name;
  const way = fromLinks(catalog, [linkKey("wikidata", name)], [identity]);
  const roles = item === undefined ? [] : roleStages(catalog, item);
  const unlinked = way.length === 0 ? unlinkedEnding(catalog, identity) : undefined;
  if (unlinked) {
    const own =
      unlinked.state === "present" ? subjectStage(catalog, identity) : { kind: "subject", key: identity };
    way.push({ ...own, ...unlinked });
  }
  if (way.length + roles.length > 0) return [...way, ...roles];
  if (hasEntity) return [entityStage(catalog, name)];
  return [
    {
      kind: "subject",
      key: name,
      ...((item === undefined && waitingFor(catalog, "articles")) || notNeeded(catalog)),
    },
  ];
}

async function fromPage(catalog: Catalog, { language, titles }: PageTag, typed: string): Promise<Stage[]> {
  const keys = titles.map((title) => articleKey(language, title));
  const links = [typed, ...keys, ...keys.map((key) => key.replaceAll(" ", "_"))].map((tag) =>
    linkKey("wikipedia", tag),
  );
  const linked = fromLinks(catalog, links, []);
  if (linked.length > 0) return linked;
  for (const key of keys) {
    const item = itemWithArticle(catalog, key);
    if (item === undefined) continue;
    const way = await fromIdentity(catalog, qidOf(item));
    const note =
      `It is a sitelink of ${qidOf(item)}, which is not a subject of this job. ` +
      "Only subjects get articles.";
    return broughtBy(catalog, qidOf(item), ["links"]).links.length > 0
      ? way
      : [{ kind: "article", key, ...deadEnd("not_a_subject", note) }, ...way];
  }
  const key = keys.find((each) => hasFact(catalog, "article", each)) ?? (keys.at(-1) as string);
  const article = presentFact(catalog, "article", key);
  const identity = article && (article.qid ?? `wiki-${language}-${article.pageid}`);
  const unfinished = waitingFor(catalog, "import");
  if (unfinished) return [{ kind: "article", key, ...unfinished }];
  return [articleStage(catalog, key), ...fromLinks(catalog, [], identity ? [identity] : [])];
}

/** From those of the links that exist, and all others to the same identities. */
function fromLinks(catalog: Catalog, candidates: string[], identities: string[]): Stage[] {
  const named = candidates.filter((key) => hasLink(catalog, key));
  const links = [
    ...new Set([
      ...named,
      ...[...identities, ...identitiesOf(catalog, named)].flatMap((each) => linksTo(catalog, each)),
    ]),
  ];
  const shards = new Set<ShardId>();
  const stages = links.map((key): Stage => {
    const next: Stage[] = [];
    let count = 0;
    for (const { osm, box } of objectsWithLinks(catalog, [key])) {
      if (count++ < MAX_OBJECTS_NAMED) next.push({ kind: "object", key: osm, state: "present" });
      for (const shard of shardsOf(box)) shards.add(shard);
    }
    if (count > next.length)
      next[next.length - 1].note = `And ${counted(count - next.length, "more object")}.`;
    return { ...linkStage(catalog, key), next };
  });
  const subjects = identitiesOf(catalog, links).map((identity) => subjectStage(catalog, identity));
  return [
    ...stages,
    ...subjects,
    ...shardStages(
      catalog,
      [...shards].sort((a, b) => a - b),
    ),
  ];
}

function linksTo(catalog: Catalog, identity: string): string[] {
  return broughtBy(catalog, identity, ["links"]).links.filter((key) => !isUnlinkedKey(key));
}

function identitiesOf(catalog: Catalog, links: string[]): string[] {
  return [...new Set(links.flatMap((key) => getFact(catalog, "link", key)?.identity ?? []))];
}

export function subjectStage(catalog: Catalog, identity: string): Stage {
  const item = itemNumber(identity);
  const brought = broughtBy(catalog, identity);
  const { articles, locales } = brought;
  const next = item === undefined ? [] : entityStages(catalog, item, locales);
  for (const key of articles) next.push(articleStage(catalog, key, identity));
  if (articles.length === 0 && next[0]?.state === "present") {
    next.push({
      kind: "article",
      key: identity,
      ...deadEnd("no_sitelink", "The item has no sitelink in a supported language."),
    });
  }
  next.push(...commonsStages(catalog, identity, brought));
  return {
    kind: "subject",
    key: identity,
    state: "present",
    note: item === undefined ? "A page without an item." : undefined,
    next,
  };
}

function entityStages(catalog: Catalog, item: number, locales: string[]): Stage[] {
  const current = currentLocales(catalog, qidOf(item));
  const localeStage = (key: string): Stage => entityStage(catalog, key, "locale");
  const former = locales.filter((key) => !current.includes(key));
  return [
    entityStage(catalog, qidOf(item)),
    ...itemEdges(catalog, item, "instance_of").map((name) => entityStage(catalog, qidOf(name), "class")),
    ...locales.filter((key) => current.includes(key)).map(localeStage),
    ...former.map((key) => ({ ...localeStage(key), is_former: true })),
  ];
}

/** What an item is to other subjects. */
function roleStages(catalog: Catalog, item: number): Stage[] {
  const key = qidOf(item);
  const roles: Stage[] = [];
  if (isClass(catalog, item))
    roles.push({ ...entityStage(catalog, key, "class"), next: shardStages(catalog, [COMMON_SHARD]) });
  const { count, first } = placesIn(catalog, key);
  if (count > 0) {
    const note = `It is in the shards of ${counted(count, "place")}${count > 1 ? ", such as this one" : ""}.`;
    roles.push({
      ...entityStage(catalog, key, "locale"),
      next: [{ kind: "subject", key: qidOf(first), state: "present", note }],
    });
  }
  return roles;
}

function shardStages(catalog: Catalog, shards: ShardId[]): Stage[] {
  const stale = {
    state: "waiting",
    reason: "stale",
    note: "The job has changed since this shard was written.",
  } as const;
  const ending =
    waitingFor(catalog, "shards") ?? (areShardsCurrent(catalog) ? { state: "present" as const } : stale);
  return shards.map((shard) => ({ kind: "shard", key: shardPath(shard), ...ending }));
}
