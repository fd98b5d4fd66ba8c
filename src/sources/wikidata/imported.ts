// The Wikidata that a job has imported from, for those that come after import.

import type { Cache } from "../../cache/cache.js";
import { pinnedApis } from "../../catalog/sources.js";
import type { Inputs } from "../../inputs/inputs-file.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import type { Apis } from "../apis.js";
import { answeredRedirects, wikidataFromApi } from "./api-source.js";
import { WikidataFromDumps } from "./dump-source.js";
import { type ItemRedirects, Redirects } from "./redirects.js";
import type { Wikidata } from "./source.js";
import { WikidataDumps } from "./wikidata-dumps.js";

export function importedApi(catalog: Catalog): string | undefined {
  return pinnedApis(catalog, "import").wikidata?.api;
}

export function importedWikidata(context: StepContext, inputs: Inputs, apis: Apis, cache?: Cache): Wikidata {
  const address = importedApi(context.catalog);
  if (address) return wikidataFromApi(context, apis, address);
  return new WikidataFromDumps(context, WikidataDumps.afterImport(context, inputs, cache));
}

/** Those that the job knows without asking or reading anything more. */
export async function knownRedirects(catalog: Catalog): Promise<ItemRedirects> {
  return importedApi(catalog) ? answeredRedirects(catalog) : Redirects.load(catalog.work);
}
