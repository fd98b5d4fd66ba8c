import { getFact, putFact } from "../../catalog/facts.js";
import { itemRevision, whyUnreadable } from "../../catalog/items.js";
import type { EntityFact } from "../../model/fact-types.js";
import { qidOf } from "../../model/qid.js";
import type { StepContext } from "../../work/context.js";
import { putFailure } from "../../work/failures.js";
import { MAX_REDIRECTS } from "./redirects.js";
import type { Absence, Items } from "./source.js";

export type Settlement = { status: "present"; target: number; revision: number } | Absence;

/** Decides what each name of an item stands for, once the item has been looked for. */
export class Entities {
  constructor(
    private readonly context: StepContext,
    private readonly items: Items,
  ) {}

  /**
   * Gives the name an entity fact or a failure row. An item that was read under its own name has its fact
   * already.
   */
  settle(name: number): Settlement {
    const { catalog, step } = this.context;
    const key = qidOf(name);
    const chain = this.items.redirects.chain(name);
    const settlement = this.lookUp(key, chain?.at(-1));
    if (settlement.status === "failed") putFailure(catalog, step, { kind: "entity", key, ...settlement });
    else if (settlement.status === "missing") putFact(catalog, step, { kind: "entity", key, ...settlement });
    else if (chain && chain.length > 1) {
      const to = qidOf(settlement.target);
      const fact = getFact(catalog, "entity", to) as EntityFact;
      const entity = { ...fact.entity, redirects: { from: key, to } };
      putFact(catalog, step, {
        ...fact,
        key,
        entity,
        redirect_proof: { chain: chain.map(qidOf), source: this.items.redirectSource },
      });
    }
    return settlement;
  }

  private lookUp(key: string, target: number | undefined): Settlement {
    const failed = (reason: string, detail: string): Settlement => ({ status: "failed", reason, detail });
    if (target === undefined)
      return failed(
        "redirect_loop",
        `The redirects from ${key} form a loop, or a chain of more than ${MAX_REDIRECTS}.`,
      );
    const revision = itemRevision(this.context.catalog, target);
    if (revision !== undefined) return { status: "present", target, revision };
    const unreadable = whyUnreadable(this.context.catalog, target);
    if (unreadable) return failed("unreadable_record", `${qidOf(target)} could not be read. ${unreadable}`);
    return this.items.absenceOf(target, key);
  }
}
