// One request of each kind to a Wikipedia's APIs. Nothing here knows of a job. Each function throws RetryableFailure
// when the request fails, and leaves out of its result what the answer leaves out.
import { z } from "zod";
import { wikipediaHost } from "../../model/wikipedias.js";
import { RetryableFailure, shaped } from "../../net/failures.js";
import {
  type ActionApi,
  type AskOptions,
  CONTROL_TITLE,
  continuationSchema,
  jsonOf,
  type Resumption,
} from "../../net/mediawiki/action-api.js";
import { aliasesSchema, followAliases } from "../../net/mediawiki/aliases.js";
import type { Outcomes } from "../../net/mediawiki/batches.js";

const ARTICLE_NAMESPACE = 0;
const GONE_STATUSES = [404, 410];
/** MediaWiki's own error. Any other 404 comes from a server that lacks the API. */
const NO_SUCH_PAGE = /^(?!.*"rest-no-match").*"(?:errorKey|messageTranslations)"/s;

export function wikipediaApi(language: string): string {
  return `https://${wikipediaHost(language)}/w/api.php`;
}

const pageSchema = z.object({
  title: z.string(),
  ns: z.int().optional(),
  pageid: z.int().positive().optional(),
  lastrevid: z.int().optional(),
  missing: z.literal(true).optional(),
  invalid: z.literal(true).optional(),
  pageprops: z.object({ wikibase_item: z.string().optional() }).optional(),
  langlinks: z.array(z.object({ lang: z.string(), title: z.string() })).default([]),
});

export const titlesSchema = z.object({
  continue: continuationSchema,
  query: z.object({
    normalized: aliasesSchema,
    redirects: aliasesSchema,
    interwiki: z.array(z.object({ title: z.string() })).default([]),
    pages: z.array(pageSchema).default([]),
  }),
});

export const leadSchema = z.object({
  id: z.int().positive(),
  title: z.string(),
  latest: z.object({ id: z.int().positive(), timestamp: z.string() }),
  license: z.object({ url: z.string().nullable() }),
  html: z.string(),
});

export type TitlesAnswer = z.infer<typeof titlesSchema>;
export type RenderedPage = z.infer<typeof leadSchema>;

/** The article that a title leads to. */
export interface TitledPage {
  pageid: number;
  title: string;
  revision?: number;
  qid?: string;
  /** Empty unless they were asked for. */
  langlinks: { lang: string; title: string }[];
}

/**
 * The articles of up to 50 titles, through redirects, also those to a section. `null` is a title that a
 * snapshot would lack: no page has it as it is spelt, or it leads out of the articles or in a circle.
 * Langlinks come 500 to a request, so ask for them only where they are needed.
 */
export async function askTitles(
  api: ActionApi,
  titles: string[],
  { withLanglinks, resumption }: { withLanglinks?: boolean; resumption?: Resumption<TitlesAnswer> } = {},
): Promise<Outcomes<TitledPage | null>> {
  const answers = await api.askToTheEnd(
    {
      action: "query",
      formatversion: "2",
      redirects: "1",
      ...(withLanglinks ? { prop: "info|pageprops|langlinks", lllimit: "max" } : { prop: "info|pageprops" }),
      ppprop: "wikibase_item",
      titles: titles.join("|"),
    },
    titlesSchema,
    { resumption },
  );
  const { query } = answers[0];
  const found: Outcomes<TitledPage | null> = new Map();
  for (const requested of titles) {
    const { title } = followAliases(requested, query);
    const isRespelt = query.normalized.some(({ from }) => from === requested);
    const leavesWiki = query.interwiki.some((link) => link.title === title);
    // A continuation lists every page again, each with only the parts that were still due.
    const parts = answers.map((answer) => answer.query.pages.find((page) => page.title === title));
    const page = title === undefined || isRespelt || leavesWiki ? null : articleOf(parts);
    if (page !== undefined) found.set(requested, page);
  }
  return found;
}

/** Undefined if the parts do not tell, as when the page was moved between two of them. */
function articleOf(parts: (z.infer<typeof pageSchema> | undefined)[]): TitledPage | null | undefined {
  const [first] = parts;
  if (!first) return undefined;
  const { title, pageid, ns = ARTICLE_NAMESPACE, lastrevid: revision } = first;
  if (first.missing || first.invalid || ns !== ARTICLE_NAMESPACE) return null;
  if (!pageid || parts.some((part) => part?.pageid !== pageid)) return undefined;
  const qid = parts.map((part) => part?.pageprops?.wikibase_item).find(Boolean);
  return { pageid, title, revision, qid, langlinks: parts.flatMap((part) => part?.langlinks ?? []) };
}

/**
 * The page that holds a title's lead, from the `rest.php` beside the API. A redirect is followed. `null` is
 * no proof of absence, since a wrong address gives it too: `askTitles` tells.
 */
export async function askLead(
  api: ActionApi,
  title: string,
  options: AskOptions = {},
): Promise<RenderedPage | null> {
  const { client, url } = api;
  const control = title === CONTROL_TITLE ? undefined : () => askLead(api, CONTROL_TITLE);
  const address = `rest.php/v1/page/${encodeURIComponent(title.replaceAll(" ", "_"))}/with_html`;
  return client.fetch(
    { address, base: url, origins: [url.origin], api: "rest", control, ...options },
    (response) => {
      if (GONE_STATUSES.includes(response.status) && NO_SUCH_PAGE.test(String(response.body))) return null;
      const page = shaped(jsonOf(response), leadSchema);
      if (page instanceof RetryableFailure) throw page;
      return page;
    },
  );
}
