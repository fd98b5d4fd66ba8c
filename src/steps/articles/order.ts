import { Cache } from "../../cache/cache.js";
import { jobLanguages } from "../../catalog/languages.js";
import type { Inputs } from "../../inputs/inputs-file.js";
import { dumpOf, readInputs } from "../../inputs/inputs-file.js";
import { listedIn, namedLanguages } from "../../inputs/languages.js";
import { supportedLanguages } from "../../model/languages.js";
import { type Access, accessOf } from "../../net/access.js";
import type { ApiTerms } from "../../sources/apis.js";
import { type AddedLanguages, planLanguages } from "../../sources/wikidata/added-languages.js";
import type { JobView } from "../../work/job.js";
import { Freshness } from "../../work/max-age.js";
import type { Changed } from "../../work/step.js";
import { planApis } from "./apis.js";
import { planDumps } from "./dumps.js";
import type { ArticlesOptions } from "./options.js";
import type { Selection } from "./selection.js";
import { gainedIdentities, readSelection } from "./selection.js";
import type { PlannedSource } from "./source.js";

/** What a call asks of this job. */
export interface Order {
  inputs: Inputs;
  terms: ApiTerms;
  selection: Selection;
  /** The identities that the selection has gained. */
  gained: string[];
  sources: PlannedSource[];
  /** The supported ones. */
  languages: string[];
  /** Those that the user has put in an order. */
  listed: string[];
  further: AddedLanguages;
  withSource: string[];
  notPrepared: string[];
}

export async function readOrder(job: JobView, options: ArticlesOptions): Promise<Order | Changed> {
  const inputs = readInputs(options, (text) => job.report.warn(text));
  const selection = readSelection(options);
  const cache = Cache.at(options.cache);
  const further = await planLanguages(job, namedLanguages(options, inputs), dumpOf(inputs.wikidata), cache);
  const languages = supportedLanguages([...jobLanguages(job.catalog), ...further.added]);
  const access = (): Access => accessOf(options, inputs);
  const terms = { access, cache, freshness: new Freshness(job, options) };
  const apis = planApis(job, inputs, languages, access);
  if ("state" in apis) return apis;
  const dumps = await planDumps(job, inputs, languages, cache);
  if ("state" in dumps) return dumps;
  const gained = await gainedIdentities(job, selection);
  if ("state" in gained) return gained;

  const sources = [dumps, apis];
  const withSource = languages.filter((language) => sources.some((source) => source.has(language)));
  const prepared = [...withSource, ...(inputs.languages ?? languages)];
  const notPrepared = languages.filter((language) => !prepared.includes(language));
  const listed = listedIn(options, inputs);
  return { inputs, terms, selection, gained, sources, languages, listed, further, withSource, notPrepared };
}
