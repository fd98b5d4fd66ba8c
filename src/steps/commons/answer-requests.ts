import type { Cache } from "../../cache/cache.js";
import { type AgingWork, countOld, countOpen, dueKeys } from "../../catalog/requests.js";
import { counted, formatBytes, formatDuration } from "../../model/units.js";
import { warnOfOddContact } from "../../net/access.js";
import { ActionApi } from "../../net/mediawiki/action-api.js";
import { BATCH_SIZE, inBatches } from "../../net/mediawiki/batches.js";
import type { StepContext } from "../../work/context.js";
import type { Freshness } from "../../work/max-age.js";
import { Network } from "../../work/network.js";
import { CategoryFetcher } from "./category-fetcher.js";
import { DescriptionFetcher } from "./description-fetcher.js";
import { Downloads } from "./downloads.js";
import { type Endpoint, requireContact } from "./endpoint.js";
import { countOldAnswers, estimateCommons, openAmounts } from "./estimate.js";
import { Ledger } from "./ledger.js";
import { MediaInfoFetcher } from "./mediainfo-fetcher.js";
import { PhotoFetcher } from "./photos.js";
import type { Fetcher, Session } from "./session.js";
import { SharedAnswers } from "./shared-answers.js";
import type { Traffic } from "./traffic.js";

/** Where answers come from, and how long they hold. */
export interface Terms {
  endpoint: Endpoint;
  cache?: Cache;
  freshness: Freshness;
}

/**
 * Asks for all that is requested and has no fact yet, or an old one. Each batch is committed as it comes.
 * `reconsider` may change the requests in the light of the answers, and says whether it has added any.
 */
export async function answerRequests(
  context: StepContext,
  terms: Terms,
  reconsider: () => Promise<boolean>,
): Promise<Traffic> {
  if (!announceWork(context, terms)) return { requests: 0, downloads: 0, downloaded_bytes: 0 };
  const { endpoint, cache, freshness } = terms;
  const network = new Network(context, endpoint, cache);
  const shared = new SharedAnswers(network.answersOf(endpoint.api));
  const api = new ActionApi(network.client, endpoint.api);
  const session = { context, api, shared, freshness, ledger: new Ledger(context, shared) };
  const changed = new Set<string>();
  const downloads = new Downloads(session, network, endpoint);
  const photos = new PhotoFetcher(session, downloads, changed);
  const descriptions = new DescriptionFetcher(session, changed, (fresh) => photos.offer(fresh));
  const statements = new MediaInfoFetcher(session);
  try {
    await answer(session, "categories", new CategoryFetcher(session));
    do {
      do await answer(session, "descriptions", descriptions);
      while (await reconsider());
      await answer(session, "mediainfo", statements);
      await answerPhotos(session, photos);
      // A photo's checks may have shown a new revision, or another page.
      await answer(session, "mediainfo", statements);
    } while (await reconsider());
    session.ledger.end();
  } finally {
    await downloads.close();
    network.close();
  }
  return { requests: network.requests, downloads: downloads.count, downloaded_bytes: downloads.bytes };
}

/** The cache comes first and for all keys, so that the batches of what is left are full. */
async function answer(session: Session, work: AgingWork, fetcher: Fetcher): Promise<void> {
  const { context, shared, freshness } = session;
  const { catalog } = context;
  const due = (): Iterable<string> => dueKeys(catalog, work, freshness.since);
  if (shared.isInUse) await context.forEach(due(), (key) => fetcher.recall(key));
  const total = countOpen(catalog, work) + countOld(catalog, work, freshness.since);
  const unit = work === "mediainfo" ? "statements" : work;
  const withPhotos = work === "descriptions" && total >= BATCH_SIZE && countOpen(catalog, "files") > 0;
  const what = withPhotos ? "descriptions and photos" : unit;
  await inStage(context, { what, unit, total }, inBatches(due()), fetcher);
}

/** The photos that were not fetched along with their descriptions. */
async function answerPhotos({ context, shared }: Session, photos: PhotoFetcher): Promise<void> {
  await photos.finish();
  const total = shared.isInUse ? photos.countDue() : 0;
  if (total > 0) {
    const stage = context.report.stage("looking for photos in the cache", { total, unit: "photos" });
    for (const key of photos.dueFiles()) {
      await photos.recall(key);
      stage.advance();
      await context.yield();
    }
  }
  await inStage(
    context,
    { what: "photos", unit: "photos", total: photos.countDue() },
    photos.batches(),
    photos,
  );
  await photos.finish();
}

async function inStage(
  context: StepContext,
  { what, ...size }: { what: string; unit: string; total: number },
  batches: Iterable<string[]>,
  fetcher: Pick<Fetcher, "fetch">,
): Promise<void> {
  if (size.total === 0) return;
  const stage = context.report.stage(`fetching ${what}`, size);
  let done = 0;
  for (const keys of batches) {
    context.checkDisk();
    await fetcher.fetch(keys, stage.advance);
    done += keys.length;
    stage.set(done);
    await context.yield();
  }
}

/** Says what is left and how long it will take. Returns whether there is anything. */
function announceWork({ catalog, report }: StepContext, { endpoint, cache, freshness }: Terms): boolean {
  const open = openAmounts(catalog);
  const { categories, descriptions, files } = open;
  const old = countOldAnswers(catalog, freshness);
  const isOnlyMediaInfo = categories + descriptions + files + old === 0;
  if (isOnlyMediaInfo && countOpen(catalog, "mediainfo") === 0) return false;
  requireContact(endpoint);
  warnOfOddContact(endpoint, (text) => report.warn(text));
  if (isOnlyMediaInfo) return true;
  const { requests, seconds, bytes } = estimateCommons(open, old);
  const amounts = [
    categories > 0 && counted(categories, "category", "categories"),
    descriptions > 0 && counted(descriptions, "description"),
    files > 0 && counted(files, "photo"),
    old > 0 && `a check of ${counted(old, "old response")}`,
  ].filter(Boolean);
  report.info(
    `asking ${endpoint.api.host} for ${amounts.join(", ")}: about ${counted(requests, "request")}, ` +
      `${formatBytes(bytes)} and ${formatDuration(seconds)} at the pace that Wikimedia allows` +
      `${cache ? " (less if the cache has some of the data)" : ""}.`,
  );
  return true;
}
