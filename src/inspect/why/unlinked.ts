import { UNLINKED, VERDICTS } from "../../catalog/unlinked.js";
import type { Catalog } from "../../work/catalog.js";
import { getFailure } from "../../work/failures.js";
import { deadEnd, type Ending, waitingFor } from "./stages.js";

const WHY_NOT = {
  outside: "its coordinate is not in the job's region or area",
  no_article: "it has no article in the job's languages",
  no_kind: "its classes give it no known kind, or it is an event, an organisation or a former territory",
};

/** What the search for unlinked places has made of an item that no tag leads to, if it has met it. */
export function unlinkedEnding(catalog: Catalog, id: string): Ending | undefined {
  const failure = getFailure(catalog, UNLINKED, id);
  if (failure) return { state: "failed", reason: failure.reason, note: failure.detail };
  const verdict = VERDICTS.get(catalog, id);
  if (!verdict || verdict.is === "tagged" || verdict.is === "absent") return undefined;
  if (verdict.is === "open") return waitingFor(catalog, "import");
  if (verdict.is === "place")
    return {
      state: "present",
      note: "No OSM object links it, so it is in places files but not in the shards.",
    };
  const why =
    verdict.is === "duplicate"
      ? `it seems to be ${verdict.of}, a tagged place of the same name within 2 km`
      : WHY_NOT[verdict.is];
  return deadEnd(verdict.is, `No OSM object links it, and ${why}.`);
}
