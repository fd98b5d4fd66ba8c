import { jobLanguages } from "../../catalog/languages.js";
import { countLackingLeads, countPages, countSitelinked } from "../../catalog/pages.js";
import { pinApi, pinnedApis } from "../../catalog/sources.js";
import { type Inputs, isApi } from "../../inputs/inputs-file.js";
import type { Access } from "../../net/access.js";
import { changedSource, requireAccess, requireFewSubjects } from "../../sources/api-plans.js";
import { costOfLeads, leadsFor } from "../../sources/estimates.js";
import { ApiLanglinks } from "../../sources/wikipedia/api-langlinks.js";
import { ApiPages } from "../../sources/wikipedia/api-pages.js";
import { snapshotRole } from "../../sources/wikipedia/dump-files.js";
import type { Changed, Estimate, JobView } from "../../work/step.js";
import type { PlannedSource } from "./source.js";

interface WikipediaApis {
  /** By language. One that inputs.json no longer names keeps its API. */
  addresses: Map<string, string>;
  /** The languages that have not been asked before. */
  added: string[];
}

export function planApis(
  job: JobView,
  inputs: Inputs,
  languages: string[],
  access: () => Access,
): PlannedSource | Changed {
  const named = wikipediaApis(job, inputs, languages);
  if ("state" in named) return named;
  const { addresses, added } = named;
  return {
    has: (language) => addresses.has(language),
    reason: added.length > 0 ? "inputs.json names an API that has not been queried yet." : undefined,
    async check(countSelected) {
      if (added.length > 0) requireFewSubjects(job, await countSelected(), snapshotRole(added[0], 0));
      requireAccess(access, [...addresses.values()]);
    },
    estimate: (selected, places, chosen) => costOfAsking(job, named, selected, places, chosen),
    pin(context) {
      for (const [language, address] of addresses) {
        pinApi(context.catalog, context.step, snapshotRole(language, 0), address);
      }
      return {
        open(language, apis) {
          const address = addresses.get(language);
          if (!address) return undefined;
          const pages = new ApiPages(context, language, apis, address);
          return { pages, langlinks: new ApiLanglinks(context, language, apis, address) };
        },
        async end() {},
      };
    },
  };
}

function wikipediaApis(job: JobView, inputs: Inputs, languages: string[]): WikipediaApis | Changed {
  const pinned = pinnedApis(job.catalog, job.step);
  const apis: WikipediaApis = { addresses: new Map(), added: [] };
  for (const language of languages) {
    const role = snapshotRole(language, 0);
    const [given] = [inputs.wikipedia[language]].flat();
    const changed = changedSource(job, role, given);
    if (changed) return changed;
    const address = isApi(given) ? given.api : pinned[role]?.api;
    if (!address) continue;
    apis.addresses.set(language, address);
    if (!pinned[role]) apis.added.push(language);
  }
  return apis;
}

/** That of the leads that are not there yet. */
function costOfAsking(
  { catalog, waitsFor }: JobView,
  { addresses, added }: WikipediaApis,
  selected: number,
  places: number,
  chosen?: string[],
): Pick<Estimate, "seconds" | "requests"> {
  const known = waitsFor.has("import") ? [] : jobLanguages(catalog);
  const leads = [...addresses.keys()].map((language) => {
    if (chosen && known.includes(language)) return countLackingLeads(catalog, language, chosen);
    const articles = known.includes(language)
      ? Math.min(selected, countSitelinked(catalog, language))
      : leadsFor(selected, places);
    return Math.max(1, articles - (added.includes(language) ? 0 : countPages(catalog, language)));
  });
  return costOfLeads(leads);
}
