import { itemWithSitelink } from "../../catalog/items.js";
import { countOpenLinks, indexLinks, indexSitelinks, openLinks, settleLink } from "../../catalog/links.js";
import { qidOf } from "../../model/qid.js";
import { type PageTag, parseLink } from "../../model/tags.js";
import { siteOf } from "../../model/wikipedias.js";
import { completeClosures } from "../../sources/wikidata/closure.js";
import { Entities } from "../../sources/wikidata/entities.js";
import type { Items, Wikidata } from "../../sources/wikidata/source.js";
import type { StepContext } from "../../work/context.js";
import { putFailure } from "../../work/failures.js";

/** Settles the tags, and gives their items classes and locales. */
export async function settleTags(context: StepContext, wikidata: Wikidata): Promise<void> {
  await wikidata.readTagged();
  await wikidata.withItems(async (items) => {
    if (items.caveat) {
      context.report.warn(
        `${items.caveat}, so an item that was not found is recorded as a failure rather than as missing.`,
      );
    }
    await settleLinks(context, items);
    await completeClosures(context, items);
  });
}

/**
 * Settles each tag that Wikidata alone can settle. A title that no sitelink matches is left to `articles`.
 */
async function settleLinks(context: StepContext, items: Items): Promise<void> {
  const { catalog, step } = context;
  const entities = new Entities(context, items);
  const stage = context.report.stage("resolving tags", { total: countOpenLinks(catalog), unit: "tags" });

  function settleByItem(key: string, name: number, proofOf: (target: string) => object): void {
    const settlement = entities.settle(name);
    if (settlement.status === "failed") putFailure(catalog, step, { kind: "link", key, ...settlement });
    else if (settlement.status === "missing")
      settleLink(catalog, step, { kind: "link", key, ...settlement }, { entities: [qidOf(name)] });
    else {
      const identity = qidOf(settlement.target);
      const fact = {
        kind: "link",
        key,
        status: "present",
        identity,
        revision: settlement.revision,
        proof: proofOf(identity),
      } as const;
      settleLink(catalog, step, fact, { entities: [qidOf(name), identity] });
    }
  }

  function settleBySitelink(key: string, { language, titles }: PageTag): void {
    const site = siteOf(language);
    for (const title of titles) {
      const item = itemWithSitelink(catalog, site, title);
      if (item !== undefined)
        return void settleByItem(key, item, (qid) => ({
          item_sitelink: { qid, site, title },
          snapshot: true,
        }));
      const doubt = items.doubtAboutSitelink(site, title);
      if (doubt) return void putFailure(catalog, step, { kind: "link", key, ...doubt });
    }
  }

  indexSitelinks(catalog);
  await context.forEach(openLinks(catalog), (key) => {
    const tag = parseLink(key);
    if ("fault" in tag)
      putFailure(catalog, step, { kind: "link", key, reason: "malformed_tag", detail: tag.fault });
    else if ("item" in tag)
      settleByItem(key, tag.item, (to) => (to === qidOf(tag.item) ? {} : { from: qidOf(tag.item), to }));
    else if (!tag.namesSection) settleBySitelink(key, tag);
    stage.advance();
  });
  indexLinks(catalog);
}
