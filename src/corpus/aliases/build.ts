import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline";
import type Database from "better-sqlite3";
import { replaceFile } from "../../system/files.js";
import type { StepContext } from "../../work/context.js";
import { keyOf } from "./matching.js";
import { createStore, type StagedPage, storePath } from "./store.js";

const LONGEST_CHAIN = 64;

/**
 * Loads the staged pages into a new store, follows the redirects and makes the indexes. SQLite sorts on disk.
 */
export async function buildStore(context: StepContext, staged: string): Promise<void> {
  await replaceFile(storePath(context.work), async (partial) => {
    const database = createStore(partial);
    try {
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
    } finally {
      database.close();
    }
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
