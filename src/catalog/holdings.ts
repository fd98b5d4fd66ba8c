// How much a job holds, and how old that is.
import type { Catalog } from "../work/catalog.js";
import type { Counts } from "../work/updates.js";
import { countPlaces } from "./place-subjects.js";
import { jobSources } from "./sources.js";

export function countHoldings(catalog: Catalog): Counts {
  const count = (rows: string): number => catalog.value(`SELECT count(*) FROM (${rows})`) as number;
  return {
    places: countPlaces(catalog),
    texts: count("SELECT DISTINCT identity FROM facts WHERE kind = 'article' AND status = 'present'"),
    photos: count("SELECT DISTINCT key FROM requests CROSS JOIN facts USING (kind, key) WHERE kind = 'file'"),
  };
}

/** That of its oldest source. */
export function dateOfJob(catalog: Catalog): string | undefined {
  return jobSources(catalog)
    .flatMap(({ date }) => date ?? [])
    .sort()[0];
}
