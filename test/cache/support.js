import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { run, update } from "../../dist/index.js";
import { article, item } from "../../fixtures/formats.js";
import { classify, commonsHandler } from "../../fixtures/stand-in/commons.js";
import { apiJob, handlersOf, isLead, range, serve, toWikidata } from "../apis/support.js";
import { photo } from "../commons/support.js";
import { digestsOf } from "../support/job.js";
import { scratch } from "../support/wiki.js";

export const DAY_MS = 24 * 3600 * 1000;

/** Runs `work` in this process as if it were that many days earlier. */
export async function daysAgo(days, work) {
  const { now } = Date;
  Date.now = () => now() - days * DAY_MS;
  try {
    return await work();
  } finally {
    Date.now = now;
  }
}

export const fileOf = (id) => `Photo ${id}.png`;

export function place(id, more = {}) {
  const claims = { P31: ["Q9001"], P18: [fileOf(id)], ...more.claims };
  const names = { labels: { en: `Place ${id}` }, sitelinks: { enwiki: `Place ${id}` } };
  return item({ id: `Q${id}`, ...names, ...more, claims });
}

export const pageOf = (id, more) => article({ title: `Place ${id}`, pageid: id, qid: `Q${id}`, ...more });

export function kindOf(request) {
  if (toWikidata(request)) return request.params.props === "info" ? "revisions" : "items";
  if (request.host.endsWith("wikipedia.org")) return isLead(request) ? "lead" : "titles";
  return classify(request).kind;
}

/** Wikidata, Wikipedia and Commons with `count` places, each with an article and a photo, and a cache. */
export async function wikimedia(t, count) {
  const ids = range(count);
  const world = {
    tags: ids.map((id) => `Q${id}`),
    items: [...ids.map((id) => place(id)), item({ id: "Q9001" })],
    wikipedia: { en: ids.map((id) => pageOf(id)) },
  };
  const commons = commonsHandler(ids.map((id) => photo(fileOf(id), { pageid: id })));
  const server = await serve(t, world);
  const cache = join(scratch(), "cache");
  const options = { reserve: 0, threads: 1, mainPhotos: true, cache, ...server.options };
  return {
    world,
    wiki: commons.wiki,
    server,
    cache,
    /** Further handlers. */
    others: [],
    newJob: (tags = world.tags) => apiJob({ ...world, tags }),
    /** Serves `world` as it is now. */
    publish() {
      server.handlers = [...handlersOf(world), commons, ...this.others];
    },
    /** Runs a job in this process. Gives its requests, counted by kind. */
    run(job, more) {
      return this.requestsOf(() => run({ work: job.work, ...options, ...more }));
    },
    /** The same for an update, which has only the job's own settings. */
    update(job, more) {
      return this.requestsOf(async () => {
        const { jobs } = await update({ work: job.work, threads: 1, ...server.options, ...more });
        assert.equal(jobs[0].state, "updated", jobs[0].error);
      });
    },
    async requestsOf(call) {
      this.publish();
      const before = server.log.length;
      await call();
      const counts = {};
      for (const kind of server.log.slice(before).map(kindOf)) counts[kind] = (counts[kind] ?? 0) + 1;
      return counts;
    },
  };
}

/** The digests of a job's shards. index.json has the day on which the job asked. */
export function shardsOf(job) {
  const { "index.json": _, ...shards } = digestsOf(job.path("out"));
  return shards;
}

export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile()).sort();
}
