// Where items come from: the dumps, or the API. Links, closure and failure rows are decided above this.

import { openLinks } from "../../catalog/links.js";
import type { Area } from "../../model/area.js";
import type { Contents } from "../../model/item.js";
import { parseLink } from "../../model/tags.js";
import { titleHash } from "../../model/titles.js";
import { siteOf } from "../../model/wikipedias.js";
import { Uint32List } from "../../system/bytes.js";
import type { StepContext } from "../../work/context.js";
import type { Fault } from "../../work/failures.js";
import type { ItemRedirects } from "./redirects.js";

export interface Wikidata {
  /** The redirects, with those from `names` among them unless `doubtAbout` has a fault. */
  redirects(names?: Iterable<number>): Promise<ItemRedirects>;
  /** Why it is not known what a name leads to, if it is not. */
  doubtAbout(name: number): Fault | undefined;
  /** For import: brings the items that the open tags lead to into the catalog. */
  readTagged(): Promise<void>;
  /** `use` must be able to go on from any commit, since it may be called again. */
  withItems(use: (items: Items) => Promise<void>): Promise<void>;
  /** Reads the job's items again, for details that hold at least this. */
  readAgain(needs: Contents): Promise<void>;
  /** Gives the cache what other jobs can use. */
  share(): Promise<void>;
}

export type Absence = { status: "missing"; proof: object } | ({ status: "failed" } & Fault);

/** Brings the items that names lead to into the catalog. */
export interface Items {
  readonly redirects: ItemRedirects;
  /** What a `redirect_proof` names. */
  readonly redirectSource: string;
  /** Why nothing can be called missing, if that is so. */
  readonly caveat?: string;
  load(names: number[]): Promise<void>;
  /** Loads as much as a walk along their edges needs. The rest waits for `completeWalk`. */
  loadEdges(names: number[]): Promise<void>;
  /** Returns true if that has shown further edges, so that the walk must be made again. */
  completeWalk(): Promise<boolean>;
  /** Makes a candidate of each item that may lie in an area and has one of these sitelinks. Only a dump can. */
  findLocated?(area: Pick<Area, "contains">, sites: string[]): Promise<void>;
  /** Of an item that was loaded and is not in the catalog. `requested` is the name that led to it. */
  absenceOf(item: number, requested: string): Absence;
  /** Why it is not known whether an item has a tag's title as its sitelink, if it is not. */
  doubtAboutSitelink(site: string, title: string): Fault | undefined;
}

/** The items that `wikidata` tags lead to, and the hashes of the sitelinks that `wikipedia` tags may name. */
export async function wantedByTags(
  context: StepContext,
  redirects: ItemRedirects,
): Promise<{ items: Uint32List; titles: Uint32List }> {
  const wanted = { items: new Uint32List(), titles: new Uint32List() };
  await context.forEach(openLinks(context.catalog), (key) => {
    const tag = parseLink(key);
    const target = "item" in tag ? redirects.target(tag.item) : undefined;
    if (target !== undefined) wanted.items.push(target);
    if ("titles" in tag && !tag.namesSection)
      for (const title of tag.titles) wanted.titles.push(titleHash(siteOf(tag.language), title));
  });
  return wanted;
}
