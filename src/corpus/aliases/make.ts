import { createReadStream, existsSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type Database from "better-sqlite3";
import { inLargeChunks, writeAtomically } from "../../system/files.js";
import { checkedOutputFile, checkOutputFolder, refuseOtherContent } from "../../system/output-file.js";
import { writeDatabase } from "../../system/sqlite.js";
import type { StepContext } from "../../work/context.js";
import { driveStep } from "../../work/driver.js";
import { countFailures } from "../../work/failures.js";
import { earlierResult } from "../../work/job.js";
import { note } from "../../work/notes.js";
import { isUntouched, noteWritten } from "../../work/pin-store.js";
import { finished, type JobView, type Plan, type Step } from "../../work/step.js";
import { type PageScanOptions, planPageScan } from "../pages/scan-pages.js";
import {
  keyOf,
  openStore,
  SCHEMA,
  STAGING_FILE,
  STAGING_VERSION,
  type StagedPage,
  storePath,
} from "./store.js";

export interface MakeAliasesOptions extends PageScanOptions {
  /** Default: `aliases.json` in the work directory. */
  out?: string;
}

interface IndexCounts {
  articles_with_aliases: number;
  aliases: number;
}

export interface MakeAliasesResult extends IndexCounts {
  out: string;
  /** Pages of the dump: `written` + `failures`. */
  read: number;
  /** The pages that were taken in: `articles` + `redirects` + `other_pages`. */
  written: number;
  failures: number;
  articles: number;
  redirects: number;
  /** Pages outside the chosen namespaces, which have no aliases. */
  other_pages: number;
}

const STEP = "aliases make";
const INDEX_COUNTS = note<IndexCounts>(STEP, "index");

const stagingFolder = (work: string): string => join(work, "aliases-staging");
const ownOut = (work: string): string => join(work, "aliases.json");

const aliasesStep: Step<MakeAliasesOptions, MakeAliasesResult> = {
  name: STEP,
  plan,
  removeFiles(work) {
    for (const path of [storePath(work), ownOut(work), stagingFolder(work)])
      rmSync(path, { recursive: true, force: true });
  },
};

/** Writes the other names of every article as JSON, and as a store for `queryAliases`. */
export function makeAliases(options: MakeAliasesOptions): Promise<MakeAliasesResult> {
  return driveStep(aliasesStep, options);
}

async function plan(job: JobView, options: MakeAliasesOptions): Promise<Plan<MakeAliasesResult>> {
  const { work } = job;
  const folder = stagingFolder(work);
  const inputs = options.dumps.concat(options.words ?? []);
  const out = resolve(checkedOutputFile("--out", options.out ?? ownOut(work), work, inputs));
  refuseOtherContent("--out", out, work, /^\{\n(\}$|".*": \[")/);
  checkOutputFolder(dirname(out));
  const reader = new URL("./reader.js", import.meta.url);
  const pages = await planPageScan(job, options, {
    reader,
    folder,
    files: [STAGING_FILE],
    version: STAGING_VERSION,
    namespaces: [0],
  });
  const hasStore = isUntouched(job, storePath(work));
  const isRemoved = !hasStore && !existsSync(folder);
  if (pages.changed && !isRemoved) return pages.changed;
  const isUseless = isRemoved || pages.isReplaced;
  const result = isUseless ? undefined : earlierResult<MakeAliasesResult>(job);
  if (result && hasStore && isUntouched(job, out)) return finished({ ...result, out }, pages.pin);

  const run = async (context: StepContext): Promise<MakeAliasesResult> => {
    const { catalog } = context;
    if (isUseless) await context.startOver();
    const { read, counts } = await pages.run(context);
    if (!isUntouched(context, storePath(work))) {
      await buildStore(context, join(folder, STAGING_FILE));
      noteWritten(context, storePath(work));
    }
    if (!isUntouched(context, out)) {
      INDEX_COUNTS.set(catalog, await writeIndex(context, out));
      noteWritten(context, out);
    }
    const { articles, redirects, other_pages } = counts;
    const written = articles + redirects + other_pages;
    const failures = countFailures(catalog, STEP);
    return {
      out,
      read,
      written,
      failures,
      articles,
      redirects,
      other_pages,
      ...(INDEX_COUNTS.get(catalog) as IndexCounts),
    };
  };
  return { state: "to_do", run };
}

async function writeIndex(context: StepContext, out: string): Promise<IndexCounts> {
  const counts = { articles_with_aliases: 0, aliases: 0 };
  const stage = context.report.stage("writing", { unit: "articles" });
  function* lines(store: Database.Database): Generator<string> {
    const query = `SELECT title, json_group_array(DISTINCT name ORDER BY name), count(DISTINCT name)
      FROM names WHERE source <> 'title' GROUP BY title ORDER BY title`;
    yield "{";
    for (const [title, names, count] of store.prepare<[], [string, string, number]>(query).raw().iterate()) {
      context.signal.throwIfAborted();
      yield `${counts.articles_with_aliases++ > 0 ? "," : ""}\n${JSON.stringify(title)}: ${names}`;
      counts.aliases += count;
      stage.advance();
    }
    yield "\n}\n";
  }
  const store = openStore(context.work);
  await writeAtomically(out, inLargeChunks(lines(store))).finally(() => store.close());
  return counts;
}

const LONGEST_CHAIN = 64;

/**
 * Loads the staged pages into a new store, follows the redirects and makes the indexes. SQLite sorts on disk.
 */
async function buildStore(context: StepContext, staged: string): Promise<void> {
  await writeDatabase(storePath(context.work), async (database) => {
    database.exec(`PRAGMA cache_size = -131072; ${SCHEMA}`);
    database.exec("BEGIN; CREATE TEMP TABLE redirects (key TEXT, name TEXT, target TEXT, section TEXT)");
    await load(context, database, staged);
    const statements = [
      "CREATE INDEX temp.redirects_by_target ON redirects (target)",
      // Walking back from the articles never meets a circle, and never reaches a redirect that leads
      // nowhere. Of the sections named along a chain, the one nearest to its start counts.
      `WITH RECURSIVE chain (key, name, title, section, length) AS (
           SELECT key, name, title, NULL, 0 FROM names WHERE source = 'title'
           UNION ALL
           SELECT redirects.key, redirects.name, chain.title, coalesce(redirects.section, chain.section),
             length + 1
           FROM chain JOIN redirects ON redirects.target = chain.name
           WHERE length < ${LONGEST_CHAIN} AND redirects.name <> chain.title
           ORDER BY 5 DESC
         )
         INSERT INTO names SELECT key, name, title, 'redirect', section FROM chain WHERE length > 0`,
      "CREATE INDEX names_by_key ON names (key)",
    ];
    const stage = context.report.stage("indexing", { unit: "steps", total: statements.length });
    for (const statement of statements) {
      await context.yield();
      database.exec(statement);
      stage.advance();
    }
    database.exec("COMMIT");
  });
}

async function load(context: StepContext, database: Database.Database, staged: string): Promise<void> {
  const addName = database.prepare("INSERT INTO names VALUES (?, ?, ?, ?, ?)");
  const addRedirect = database.prepare("INSERT INTO redirects VALUES (?, ?, ?, ?)");
  const stage = context.report.stage("storing", { unit: "bytes", total: statSync(staged).size });
  const input = createReadStream(staged, { signal: context.signal });
  for await (const line of createInterface({ input })) {
    const page: StagedPage = JSON.parse(line);
    if ("target" in page) addRedirect.run(keyOf(page.title), page.title, page.target, page.section);
    else {
      addName.run(keyOf(page.title), page.title, page.title, "title", null);
      for (const { name, source, field } of page.names)
        if (name !== page.title) addName.run(keyOf(name), name, page.title, source, field);
    }
    stage.set(input.bytesRead);
  }
  context.signal.throwIfAborted();
}
