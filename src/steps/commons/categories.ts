import { z } from "zod";
import type { CategoryFact } from "../../model/fact-types.js";
import { type Outcome, outcomeOf, RetryableFailure } from "../../net/failures.js";
import type { ActionApi } from "../../net/mediawiki/action-api.js";
import { askRedirectTarget } from "./category-redirects.js";
import { nameFault } from "./names.js";

const MEMBER_LIMIT = 100;
/** Bots mend double redirects, so a longer chain is a loop or a mistake. */
const MAX_REDIRECTS = 3;

const QUERY = {
  action: "query",
  list: "categorymembers",
  cmtype: "file",
  cmlimit: String(MEMBER_LIMIT),
  cmprop: "ids|title|type",
};

const answerSchema = z.object({
  continue: z.record(z.string(), z.unknown()).default({}),
  query: z.object({ categorymembers: z.array(z.looseObject({ title: z.string() })) }),
});

/**
 * The first files of a category. The API does not tell an empty category from one that does not exist, so
 * none is `missing`.
 */
export async function askCategory(api: ActionApi, key: string): Promise<Outcome<CategoryFact>> {
  const answer = nameFault(key) ?? (await outcomeOf(askMembers(api, key)));
  if (answer instanceof RetryableFailure) return answer;
  const members = answer.query.categorymembers;
  return {
    kind: "category",
    key,
    status: "present",
    identity: key,
    members,
    bounded: true,
    limit: MEMBER_LIMIT,
    limit_reached: members.length >= MEMBER_LIMIT,
    truncated: Object.keys(answer.continue).length > 0,
    continuation: answer.continue,
  };
}

/** An empty category that redirects to another stands for that one. */
async function askMembers(api: ActionApi, key: string): Promise<z.infer<typeof answerSchema>> {
  const chain = [key];
  for (let title = key; ; ) {
    const answer = await api.ask({ ...QUERY, cmtitle: title }, answerSchema);
    if (answer.query.categorymembers.length > 0 || chain.length > MAX_REDIRECTS) return answer;
    const target = await askRedirectTarget(api, title);
    if (target === undefined || chain.includes(target)) return answer;
    chain.push(target);
    title = target;
  }
}
