import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { startCommons } from "../../fixtures/commons-server.js";
import { landscape } from "../../fixtures/landscape.js";
import { scratch, startWiki, wiki, wikiFails, wikiResult } from "../support/wiki.js";

const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap((name) => [
  name,
  name.toUpperCase(),
]);

/** No waits, and nothing from the machine's own settings. */
export const ENV = {
  ...Object.fromEntries([...PROXY_VARIABLES, "WIKI_CONTACT", "WIKI_VIA"].map((name) => [name, undefined])),
  WIKI_WAIT_SCALE: "0",
};

/** A small PNG that differs for each seed. */
export function picture(seed, width = 16, height = 12) {
  return landscape({ width, height, light: "day", seed });
}

let lastPageId = 0;

/** A file for the stand-in, whose thumbnail differs from its original. */
export function photo(title, more = {}) {
  const pageid = more.pageid ?? ++lastPageId;
  const credit = { artist: "Ada", license: "CC0", description: `About ${title}` };
  const pictures = { bytes: () => picture(pageid, 24), thumbnail: () => picture(pageid) };
  return {
    title,
    pageid,
    width: 800,
    height: 600,
    ...credit,
    categories: ["Tests"],
    depicts: ["Q5"],
    ...pictures,
    ...more,
  };
}

/** A work directory and the real command on it, always with --api or with --via on loopback. */
export class Job {
  work = scratch();

  constructor(api, via) {
    this.route = via ? ["--via", via, "--contact", "tests@example.org"] : ["--api", api];
  }

  request(requests) {
    writeFileSync(join(this.work, "requests.json"), JSON.stringify(requests));
    return this;
  }

  /** Must succeed; gives the result. */
  run(flags = [], env = {}) {
    return wikiResult(this.#args(flags), { env: { ...ENV, ...env } });
  }

  fails(status, message, flags = [], env = {}) {
    return wikiFails(this.#args(flags), status, message, { env: { ...ENV, ...env } });
  }

  /** Gives its ending, whatever that is. */
  call(flags = [], env = {}) {
    return wiki(this.#args(flags), { env: { ...ENV, ...env } });
  }

  start(flags = [], env = {}) {
    return startWiki(this.#args(flags), { env: { ...ENV, ...env } });
  }

  rows(sql, ...parameters) {
    const database = new Database(join(this.work, "catalog.sqlite"), { readonly: true });
    try {
      return database.prepare(sql).all(...parameters);
    } finally {
      database.close();
    }
  }

  fact(kind, key) {
    const [row] = this.rows("SELECT body FROM facts WHERE kind = ? AND key = ?", kind, key);
    return row && JSON.parse(row.body);
  }

  /** `{"KIND KEY": reason}`. */
  failures() {
    return Object.fromEntries(
      this.rows("SELECT * FROM failures").map(({ kind, key, reason }) => [`${kind} ${key}`, reason]),
    );
  }

  assets() {
    const folder = join(this.work, "assets");
    return existsSync(folder)
      ? readdirSync(folder, { recursive: true }).filter((path) => /[0-9a-f]{64}$/.test(path))
      : [];
  }

  #args(flags) {
    return ["commons", "--work", this.work, ...this.route, ...flags];
  }
}

/** A stand-in that holds `files`, and a job that requests them all for Q1. */
export async function setUp(test, files, intercept, { asGateway } = {}) {
  const commons = await startCommons({ files, intercept, asGateway });
  test.after(() => commons.close());
  const job = new Job(commons.api, asGateway && commons.origin).request({
    Q1: { files: files.map((file) => file.title) },
  });
  const seen = (kind) => commons.log.filter((request) => request.kind === kind);
  return { commons, job, seen };
}
