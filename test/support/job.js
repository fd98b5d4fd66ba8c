import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import {
  article,
  gzip,
  item,
  langlinksDump,
  pageDump,
  redirectDump,
  snapshot,
  wikidataGzip,
} from "../../fixtures/formats.js";
import { readIndex, readShard } from "../../fixtures/shard-reader.js";
import { scratch, startWiki, wiki, wikiFails, wikiResult } from "./wiki.js";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Many segments and a checkpoint after each, from a small dump. */
export const FINE_GRAINED = { WIKI_SEGMENT_BYTES: "2000", WIKI_COMMIT_MS: "0" };

export function programPath(name) {
  return execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
}

/** An environment whose PATH has osmium, and no other program. */
export function withoutDecompressors() {
  const folder = scratch();
  symlinkSync(programPath("osmium"), join(folder, "osmium"));
  return { PATH: folder };
}

/** An environment in which a shell script stands in front of a program. `$REAL` is the program itself. */
export function withScript(name, script) {
  const folder = scratch();
  writeFileSync(join(folder, name), `#!/bin/sh\nREAL='${programPath(name)}'\n${script}\n`, { mode: 0o755 });
  return { PATH: `${folder}:${process.env.PATH}` };
}

/** The digest of each file below a folder. */
export function digestsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(files.sort().map((name) => [name, sha256(readFileSync(join(folder, name)))]));
}

/** The facts of an output folder by "KIND KEY", the names in each shard, and the counts. */
export async function readOutput(out) {
  const { shards: entries, counts } = readIndex(out);
  const [facts, shards] = [{}, {}];
  for (const { path } of entries) {
    const shard = await readShard(join(out, path));
    shards[path] = shard.facts.map((fact) => `${fact.kind} ${fact.key}`);
    for (const fact of shard.facts) facts[`${fact.kind} ${fact.key}`] = fact;
  }
  return { facts, shards, counts };
}

/** The cell of a subject that a Job is given without a box. */
export const CELL = "cells/0299-0263.tar.zst";

// A dump without any record is refused.
const UNRELATED_ITEM = item({ id: "Q987654" });
const unrelatedPage = (language) => article({ language, title: "Unrelated", pageid: 987654 });

/** A work directory with its inputs in it, and the real command on it. */
export class Job {
  /**
   * `tags` are subjects, or the values of `wikidata` tags. `items` are entities or finished lines, and
   * `wikidata` replaces their dump. `redirects` is `{Q1: "Q2"}`. `wikipedia` has records by language, or a
   * finished file; `langlinks` has rows.
   */
  constructor({
    tags,
    items = [],
    wikidata,
    redirects = {},
    wikipedia = {},
    langlinks = {},
    work = scratch(),
  } = {}) {
    this.work = work;
    if (!tags) return;
    const subjects = tags.map((tag, index) => ({
      osm: `n${index + 1}`,
      box: [8, 46, 8, 46],
      ...(tag.length >= 0 ? { wikidata: tag } : tag),
    }));
    this.write("subjects.ndjson", subjects.map((subject) => `${JSON.stringify(subject)}\n`).join(""));
    const names = Object.keys(redirects);
    const byLanguage = (dumps, write) =>
      Object.fromEntries(Object.entries(dumps).map(([language, dump]) => [language, write(dump, language)]));
    this.setInputs({
      wikidata: this.write(
        "wikidata.dump",
        wikidata ?? wikidataGzip(items.length > 0 ? items : [UNRELATED_ITEM]),
      ),
      wikidata_pages: this.write(
        "page.dump",
        gzip(pageDump(names.map((title, id) => ({ id: id + 1, title, redirect: true })))),
      ),
      wikidata_redirects: this.write(
        "redirect.dump",
        gzip(redirectDump(names.map((name, id) => ({ from: id + 1, title: redirects[name] })))),
      ),
      wikipedia: byLanguage(wikipedia, (dump, language) =>
        this.write(
          `${language}.dump`,
          Buffer.isBuffer(dump) ? dump : snapshot(dump.length > 0 ? dump : [unrelatedPage(language)]),
        ),
      ),
      langlinks: byLanguage(langlinks, (rows, language) =>
        this.write(`${language}-langlinks.dump`, gzip(langlinksDump(rows))),
      ),
    });
  }

  path(name) {
    return join(this.work, name);
  }

  read(name) {
    return readFileSync(this.path(name));
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return name;
  }

  /** Changes keys of inputs.json; undefined removes one. */
  setInputs(changes) {
    this.inputs = { ...this.inputs, ...changes };
    this.write("inputs.json", JSON.stringify(this.inputs));
  }

  run(step, flags = [], options = {}) {
    return wikiResult([step, "--work", this.work, ...flags], options);
  }

  fails(step, status, message, flags = [], options = {}) {
    return wikiFails([step, "--work", this.work, ...flags], status, message, options);
  }

  /** Gives the ending, whatever the exit code. */
  call(step, flags = [], options = {}) {
    return wiki([step, "--work", this.work, ...flags], options);
  }

  start(step, flags = [], options = {}) {
    return startWiki([step, "--work", this.work, ...flags], options);
  }

  /** Does what is left with `wiki run`, and reads the shards. */
  async finish(flags = [], options = {}) {
    await this.run("run", flags, options);
    return this.output();
  }

  async output() {
    return { ...(await readOutput(this.path("out"))), failures: this.failures() };
  }

  /** The reason of each failure row, by "KIND KEY". */
  failures() {
    return Object.fromEntries(
      this.rows("SELECT * FROM failures").map(({ kind, key, reason }) => [`${kind} ${key}`, reason]),
    );
  }

  rows(sql) {
    const database = new Database(this.path("catalog.sqlite"), { readonly: true });
    try {
      return database.prepare(sql).all();
    } finally {
      database.close();
    }
  }
}
