import { z } from "zod";
import type { FactOf } from "../../model/fact-types.js";
import { isObject } from "../../model/facts.js";
import { cutStatements } from "../../model/statements.js";
import { type Outcome, RetryableFailure, shaped } from "../../net/failures.js";
import type { ActionApi } from "../../net/mediawiki/action-api.js";
import { askSplitting, type Outcomes } from "../../net/mediawiki/batches.js";

const answerSchema = z.object({ entities: z.record(z.string(), z.unknown()) });
// PHP writes an empty map as [].
const entitySchema = z.object({
  lastrevid: z.int(),
  statements: z.union([z.record(z.string(), z.unknown()), z.tuple([])]).optional(),
});

export function mediaInfoKey(pageid: number): string {
  return `M${pageid}`;
}

/** The structured data of up to 50 files: what they depict. */
export function askMediaInfo(api: ActionApi, keys: string[]): Promise<Outcomes<FactOf<"mediainfo">>> {
  return askSplitting(keys, async (some) => {
    const { entities } = await api.ask(
      { action: "wbgetentities", props: "info|claims", ids: some.join("|") },
      answerSchema,
      { mayLackAction: true },
    );
    return new Map(some.map((key) => [key, mediaInfoFact(key, entities[key], api.url.href)]));
  });
}

function mediaInfoFact(key: string, answer: unknown, api: string): Outcome<FactOf<"mediainfo">> {
  if (isObject(answer) && "missing" in answer)
    return { kind: "mediainfo", key, status: "missing", proof: { api, requested: key, answer } };
  const entity = shaped(answer, entitySchema);
  if (entity instanceof RetryableFailure) return entity;
  const P180 = cutStatements(isObject(entity.statements) ? entity.statements.P180 : undefined);
  return {
    kind: "mediainfo",
    key,
    status: "present",
    identity: key,
    revision: entity.lastrevid,
    statements: { P180 },
  };
}
