import { z } from "zod";
import type { Answer } from "../../cache/answer-store.js";
import { getCheck } from "../../catalog/checks.js";
import { getFact } from "../../catalog/facts.js";
import type { CategoryFact } from "../../model/fact-types.js";
import { outcomeOf, RetryableFailure } from "../../net/failures.js";
import { isAhead } from "../../system/clock.js";
import { askCategory } from "./categories.js";
import type { Fetcher, Session } from "./session.js";

/** Covers a lagging replica, and the difference between the server's clock and ours. */
const MARGIN_MS = 3600 * 1000;

const QUERY = { action: "query", formatversion: "2", prop: "info|categoryinfo" };
const pageSchema = z.object({
  title: z.string(),
  touched: z.string().optional(),
  categoryinfo: z.object({ files: z.int() }).optional(),
});
const answerSchema = z.object({ query: z.object({ pages: z.array(pageSchema).default([]) }) });

export class CategoryFetcher implements Fetcher {
  constructor(private readonly session: Session) {}

  recall(key: string): void {
    const { shared, freshness, ledger } = this.session;
    const cached = shared.fact("category", key);
    if (cached && freshness.holds(cached.checkedAt)) ledger.put(cached.value, cached.checkedAt);
  }

  async fetch(keys: string[], onKey: () => void): Promise<void> {
    const { api, ledger } = this.session;
    const unchanged = await this.unchangedOf(keys);
    ledger.settle("category", unchanged);
    // Failures wait for the end of the batch, so that an outage leaves no rows.
    const failures = new Map<string, RetryableFailure>();
    for (const key of keys.filter((each) => !unchanged.has(each))) {
      const outcome = await askCategory(api, key);
      if (outcome instanceof RetryableFailure) failures.set(key, outcome);
      else ledger.settle("category", new Map([[key, outcome]]));
      onKey();
    }
    ledger.settle("category", failures);
  }

  /** The old listings that still hold, by one request. Whatever that leaves in doubt is listed again. */
  private async unchangedOf(keys: string[]): Promise<Map<string, CategoryFact>> {
    const listings = keys.flatMap((key) => this.lastListing(key) ?? []);
    if (listings.length === 0) return new Map();
    const titles = listings.map(({ value }) => value.key).join("|");
    const answer = await outcomeOf(this.session.api.ask({ ...QUERY, titles }, answerSchema));
    const pages = answer instanceof RetryableFailure ? [] : answer.query.pages;
    const unchanged = listings.filter((listing) => pages.some((page) => confirms(page, listing)));
    return new Map(unchanged.map(({ value }) => [value.key, value]));
  }

  private lastListing(key: string): Answer<CategoryFact> | undefined {
    const { context, shared } = this.session;
    const value = getFact(context.catalog, "category", key);
    const checkedAt = getCheck(context.catalog, "category", key);
    const cached = shared.fact("category", key);
    if (!value || checkedAt === undefined) return cached;
    return cached && cached.checkedAt > checkedAt ? cached : { value, checkedAt };
  }
}

/**
 * A category's members have no revision, but MediaWiki touches its page whenever one comes or goes. The
 * count shows a category that redirects, whose members are another page's.
 */
function confirms(page: z.infer<typeof pageSchema>, { value, checkedAt }: Answer<CategoryFact>): boolean {
  const files = page.categoryinfo?.files ?? 0;
  if (page.title !== value.key || files === 0) return false;
  const hasCount = value.truncated ? files > value.members.length : files === value.members.length;
  const isUntouched = Date.parse(page.touched ?? "") < checkedAt - MARGIN_MS && !isAhead(checkedAt);
  return hasCount && isUntouched;
}
