// One request of each kind to Wikidata's API. Nothing here knows of a job. Each function throws RetryableFailure
// when the request fails, and leaves out of its result what the answer leaves out.
import { z } from "zod";
import { isObject } from "../../model/facts.js";
import { itemNumber } from "../../model/qid.js";
import { type Outcome, outcomeOf, RetryableFailure, shaped } from "../../net/failures.js";
import { type ActionApi, ApiError } from "../../net/mediawiki/action-api.js";
import { type Alias, aliasesSchema, followAliases } from "../../net/mediawiki/aliases.js";
import type { Outcomes } from "../../net/mediawiki/batches.js";
import { cutItem, type Item } from "./item.js";

export const WIKIDATA_API = "https://www.wikidata.org/w/api.php";

const GET_ENTITIES = { action: "wbgetentities", props: "info|labels|descriptions|aliases|claims|sitelinks" };

const qid = z.string().refine((id) => itemNumber(id) !== undefined, "expected an item id");
// PHP writes an empty map as [].
const map = z.union([z.record(z.string(), z.unknown()), z.tuple([])]);

export const entitiesSchema = z.object({ entities: z.record(z.string(), z.unknown()) });
export const entitySchema = z.object({
  id: qid,
  lastrevid: z.int().positive(),
  labels: map,
  descriptions: map,
  aliases: map,
  claims: map,
  sitelinks: map,
  redirects: z.object({ from: qid, to: qid }).optional(),
});
/** An answer in which no item can be read is no answer. */
const itemsSchema = entitiesSchema.superRefine(({ entities }, context) => {
  const all = Object.values(entities);
  if (all.some((entity) => isMissing(entity) || entitySchema.safeParse(entity).success)) return;
  for (const { path, message } of entitySchema.safeParse(all[0]).error?.issues ?? [])
    context.addIssue({ code: "custom", path, message });
});
const infoSchema = entitySchema.pick({ id: true, lastrevid: true });
export const itemPagesSchema = z.object({
  query: z.object({
    redirects: aliasesSchema,
    pages: z
      .array(z.object({ title: z.string(), pageid: z.int().optional(), missing: z.literal(true).optional() }))
      .default([]),
  }),
});

/**
 * Up to 50 items by id. A redirect gives its target. `null` is no proof of absence, since a double redirect
 * gives it too: `askItemPages` tells which it is.
 */
export async function askItems(api: ActionApi, ids: string[]): Promise<Outcomes<Item | null>> {
  const answer = await outcomeOf(api.ask({ ...GET_ENTITIES, ids: ids.join("|") }, itemsSchema));
  if (answer instanceof RetryableFailure) {
    const spoiler = answer instanceof ApiError && answer.error.code === "no-such-entity" && answer.error.id;
    if (typeof spoiler === "string" && ids.includes(spoiler)) return new Map([[spoiler, null]]);
    throw answer;
  }
  const { entities } = answer;
  return new Map(ids.filter((id) => id in entities).map((id) => [id, itemUnder(id, entities[id])]));
}

/** The items that up to 50 titles of one site are sitelinks of. `null` is a title that no item has. */
export async function askItemsByTitle(
  api: ActionApi,
  site: string,
  titles: string[],
): Promise<Outcomes<Item | null>> {
  const query = { ...GET_ENTITIES, sites: site, titles: titles.join("|") };
  const { entities } = await api.ask(query, itemsSchema);
  const byTitle = new Map<unknown, Item | null>();
  let unreadable: RetryableFailure | undefined;
  for (const entity of Object.values(entities)) {
    const item = isMissing(entity) ? null : itemOf(entity);
    if (item instanceof RetryableFailure) unreadable = item;
    else if (item) byTitle.set(item.sitelinks.find(([each]) => each === site)?.[1], item);
    else byTitle.set((entity as { title?: unknown }).title, null);
  }
  const outcomes: Outcomes<Item | null> = new Map();
  for (const title of titles) {
    const outcome = byTitle.has(title) ? byTitle.get(title) : unreadable;
    if (outcome !== undefined) outcomes.set(title, outcome);
  }
  return outcomes;
}

/** The item that each of up to 50 ids leads to, and its revision. An id without one is left out. */
export async function askRevisions(
  api: ActionApi,
  ids: string[],
): Promise<Map<string, Pick<Item, "id" | "revision">>> {
  const { entities } = await api.ask({ ...GET_ENTITIES, props: "info", ids: ids.join("|") }, entitiesSchema);
  const revisions = new Map<string, Pick<Item, "id" | "revision">>();
  for (const id of ids) {
    const info = infoSchema.safeParse(entities[id]).data;
    if (info) revisions.set(id, { id: itemNumber(info.id) as number, revision: info.lastrevid });
  }
  return revisions;
}

/** Where the wiki page of an item id leads. */
export interface ItemPage {
  redirects: Alias[];
  /** The id at their end, if it has no page. */
  absent?: string;
}

/** The pages of up to 50 item ids. */
export async function askItemPages(api: ActionApi, ids: string[]): Promise<Outcomes<ItemPage>> {
  const parameters = { action: "query", formatversion: "2", redirects: "1", titles: ids.join("|") };
  const { query } = await api.ask(parameters, itemPagesSchema);
  const pages: Outcomes<ItemPage> = new Map();
  for (const id of ids) {
    const { title, aliases: redirects } = followAliases(id, { normalized: [], redirects: query.redirects });
    const page = query.pages.find((each) => each.title === title);
    if (redirects.some(({ to }) => itemNumber(to) === undefined))
      pages.set(id, new RetryableFailure("bad_answer", `${id} redirects to a page that is not an item.`));
    else if (page?.missing) pages.set(id, { redirects, absent: title });
    else if (page?.pageid || title === undefined) pages.set(id, { redirects });
  }
  return pages;
}

function isMissing(entity: unknown): boolean {
  return isObject(entity) && (entity.missing === "" || entity.missing === true);
}

function itemUnder(id: string, entity: unknown): Outcome<Item | null> {
  if (isMissing(entity)) return null;
  const item = itemOf(entity);
  if (item instanceof RetryableFailure || item.id === itemNumber(id)) return item;
  const { redirects } = entity as z.infer<typeof entitySchema>;
  return redirects?.from === id
    ? item
    : new RetryableFailure("bad_answer", `The API returned a different item for ${id}.`);
}

function itemOf(json: unknown): Outcome<Item> {
  const entity = shaped(json, entitySchema);
  if (entity instanceof RetryableFailure) return entity;
  // The dumps have no hash on a main snak, and a fact must not depend on its source.
  for (const statement of Object.values(entity.claims).flat()) {
    if (isObject(statement) && isObject(statement.mainsnak)) delete statement.mainsnak.hash;
  }
  return cutItem(itemNumber(entity.id) as number, entity);
}
