import { hasUnanswered } from "../../catalog/answers.js";
import { itemContents } from "../../catalog/details.js";
import { HAS_OBJECTS } from "../../catalog/imported-subjects.js";
import { countRows } from "../../catalog/items.js";
import { pinApi } from "../../catalog/sources.js";
import { holds } from "../../model/item.js";
import type { Access } from "../../net/access.js";
import { requireAccess, requireFewSubjects } from "../../sources/api-plans.js";
import { CLOSURE_LEVELS, costOfItems, itemsFor } from "../../sources/rates.js";
import { wikidataFromApi } from "../../sources/wikidata/api-source.js";
import { countFailures } from "../../work/failures.js";
import type { JobView } from "../../work/job.js";
import { NO_COST } from "../../work/step.js";
import type { PlannedSource } from "./source.js";

export function planApi(
  job: JobView,
  address: string,
  access: () => Access,
  isImported: boolean,
): PlannedSource {
  const { catalog, step } = job;
  return {
    isReplaced: false,
    async estimate({ subjects, countedSubjects, needs }) {
      const asksAgain = isImported && !holds(itemContents(catalog), needs);
      // Further languages come from the details in the catalog.
      if (isImported && !asksAgain && !hasUnanswered(step).get(catalog)) return { ...NO_COST, requests: 0 };
      requireFewSubjects(job, countedSubjects, "wikidata");
      requireAccess(job, access, [address]);
      if (asksAgain) return costOfItems(countRows(catalog, "items"), 0);
      if (isImported) return costOfItems(countFailures(catalog, step), 0);
      const read = HAS_OBJECTS.get(catalog) ? countRows(catalog, "items") : 0;
      return costOfItems(Math.max(0, itemsFor(subjects) - read), CLOSURE_LEVELS);
    },
    open(context, apis) {
      pinApi(context.catalog, step, "wikidata", address);
      return wikidataFromApi(context, apis, address);
    },
  };
}
