import { importArticles, importWikidata, writeShards } from "../../dist/index.js";
import { article, item } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { startStandIn } from "../../fixtures/stand-in/server.js";
import { wikibase } from "../../fixtures/stand-in/wikibase.js";
import { coordinatesOf, wikipedia } from "../../fixtures/stand-in/wikipedia.js";
import { Job } from "../support/job.js";

Object.assign(process.env, { WIKI_WAIT_SCALE: "0", no_proxy: "*" });

export const WIKIDATA = { api: "https://www.wikidata.org/w/api.php" };
export const apiOf = (language) => ({ api: `https://${language}.wikipedia.org/w/api.php` });
export const range = (count, first = 1) => Array.from({ length: count }, (_, index) => first + index);
export const isLead = ({ path }) => path.endsWith("/with_html");
export const toWikidata = ({ host }) => host === "www.wikidata.org";

/** A world is what a Job is made of. `quirks` are further options of the handlers. */
export function handlersOf({ items = [], redirects, wikipedia: records = {}, langlinks = {} }, quirks = {}) {
  return [
    wikibase({ entities: items, redirects, ...quirks.wikibase }),
    ...Object.keys(records).map((language) =>
      wikipedia({
        language,
        records: records[language],
        langlinks: langlinks[language],
        coordinates: coordinatesOf(items),
        ...quirks.wikipedia,
      }),
    ),
  ];
}

export async function serve(t, world, quirks) {
  const server = await startStandIn({ handlers: handlersOf(world, quirks) });
  t.after(() => server.close());
  return Object.assign(server, {
    options: { via: server.origin, contact: "tester@example.org" },
    flags: ["--via", server.origin, "--contact", "tester@example.org"],
  });
}

/** A job with the world's tags, whose every source is an API. */
export function apiJob({ tags, wikipedia: records = {} }) {
  const job = new Job({ tags });
  const apis = Object.keys(records).map((language) => [language, apiOf(language)]);
  job.inputs = {};
  job.setInputs({ wikidata: WIKIDATA, wikipedia: Object.fromEntries(apis) });
  return job;
}

/** Import, articles and shards in this process. */
export async function finish(job, server) {
  const options = { work: job.work, reserve: 0, threads: 1, ...server?.options };
  for (const step of [importWikidata, importArticles, writeShards]) await step(options);
  return job.output();
}

/** An output without the fields that name its source. */
export function sourceless({ facts, ...rest }) {
  const cut = ({ proof, redirect_proof, representation, ...fact }) => ({
    ...fact,
    proof: fact.status === "present" ? proof : proof.requested,
    chain: redirect_proof?.chain,
    html_sha256: representation?.html_sha256,
  });
  return {
    ...rest,
    facts: Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, cut(fact)])),
  };
}

/** `count` items of one class, each with an English article, and a tag for each. */
export function plainWorld(count) {
  return {
    tags: range(count).map((id) => ({ wikidata: `Q${id}`, wikipedia: `en:Place ${id}` })),
    items: [
      ...range(count).map((id) =>
        item({ id: `Q${id}`, claims: { P31: ["Q9001"] }, sitelinks: { enwiki: `Place ${id}` } }),
      ),
      item({ id: "Q9001", claims: { P279: ["Q9002"] } }),
      item({ id: "Q9002" }),
    ],
    wikipedia: { en: range(count).map((id) => article({ title: `Place ${id}`, pageid: id, qid: `Q${id}` })) },
  };
}

/**
 * Items Q1 to Q60, of which some are absent, and redirects Q61 to Q80 that lead to any of them, to each other
 * or in circles. Pages may lack an item, name a redirected one, or be absent.
 */
export function randomWorld(seed) {
  const random = seededRandom(seed);
  const chance = (share) => random() < share;
  const upTo = (most) => 1 + Math.floor(random() * most);
  const anyId = () => `Q${upTo(80)}`;
  const some = (most) => range(upTo(most + 1) - 1).map(anyId);
  const languages = ["en", "de", "it"];
  const titleOf = (id) => ["Place", "Côte d'Or/Süd", "100% & more?", "C++ №"][id % 4].concat(` ${id}`);
  const ids = range(60).filter(() => chance(0.9));
  const items = ids.map((id) =>
    item({
      id: `Q${id}`,
      labels: { [chance(0.5) ? "mul" : "it"]: `Name ${id}` },
      claims: { P31: some(2), P279: some(1), P131: some(1), P17: some(1) },
      sitelinks: Object.fromEntries(
        [...languages, "pl"].filter(() => chance(0.5)).map((language) => [`${language}wiki`, titleOf(id)]),
      ),
    }),
  );
  const pageIds = () => range(70).filter(() => chance(0.8));
  const page = (language, id) =>
    article({
      language,
      title: titleOf(id),
      pageid: id,
      qid: chance(0.7) ? anyId() : undefined,
      redirects: chance(0.6) ? [`Old ${id}`] : [],
    });
  const linksFrom = (own) =>
    range(70).flatMap((from) =>
      languages
        .filter((language) => language !== own && chance(0.4))
        .map((language) => ({ from, language, title: titleOf(upTo(70)) + (chance(0.1) ? "#Part" : "") })),
    );
  const pageTag = () => {
    const id = upTo(70);
    const titles = [titleOf(id), titleOf(id), `Old ${id}`, `old_${id}`, `Old%20${id}`, `${titleOf(id)}#Part`];
    return { wikipedia: `${[...languages, "pl"][upTo(4) - 1]}:${titles[upTo(titles.length) - 1]}` };
  };
  const byLanguage = (make) => Object.fromEntries(languages.map((language) => [language, make(language)]));
  return {
    tags: [...range(12).map(anyId), "Q3000000000", "no id", ...range(30).map(pageTag)],
    items,
    redirects: Object.fromEntries(
      range(20, 61).map((id) => [`Q${id}`, chance(0.4) ? `Q${60 + upTo(20)}` : anyId()]),
    ),
    wikipedia: byLanguage((language) => pageIds().map((id) => page(language, id))),
    langlinks: byLanguage(linksFrom),
  };
}
