import { gunzipSync, gzipSync } from "node:zlib";
import type { Answer, AnswerStore } from "../../cache/answer-store.js";
import type { RenderedPage, TitledPage } from "./api-requests.js";

type Head = Omit<RenderedPage, "html">;

/** The cache keeps a page as it came, so that the rules for its lead may change. */
export function shareLead(store: AnswerStore | undefined, { html, ...head }: RenderedPage): void {
  store?.put("lead", String(head.id), { value: head, checkedAt: Date.now(), body: gzipSync(html) });
}

/** The cache's page of any age, if it is of the revision that its title's answer names. A later one may be deleted. */
export function sharedLead(
  store: AnswerStore | undefined,
  { pageid, revision }: Pick<TitledPage, "pageid" | "revision">,
): Answer<RenderedPage> | undefined {
  const stored = store?.get<Head>("lead", String(pageid));
  if (!stored?.body || stored.value.latest.id !== revision) return undefined;
  return {
    checkedAt: stored.checkedAt,
    value: { ...stored.value, html: gunzipSync(stored.body).toString() },
  };
}
