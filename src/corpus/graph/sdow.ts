import { dirname, resolve } from "node:path";
import { InputError } from "../../system/errors.js";
import { sizeOfFile } from "../../system/files.js";
import { checkedOutputFile } from "../../system/output-file.js";
import { type Database, openDatabase, writeDatabase } from "../../system/sqlite.js";
import type { StepContext } from "../../work/context.js";
import type { Graph } from "./graph.js";
import type { Direction } from "./graph-file.js";
import { inSlices } from "./id-map.js";

const PAUSE_EVERY_MS = 200;

// The indexes are there from the start, because nothing could stop a CREATE INDEX over millions of rows.
const SCHEMA = `
  PRAGMA cache_size = -262144;
  CREATE TABLE pages (id INTEGER PRIMARY KEY, title TEXT NOT NULL, is_redirect INTEGER NOT NULL);
  CREATE TABLE redirects (source_id INTEGER PRIMARY KEY, target_id INTEGER NOT NULL);
  CREATE TABLE links (
    id INTEGER PRIMARY KEY, outgoing_links_count INTEGER NOT NULL, incoming_links_count INTEGER NOT NULL,
    outgoing_links TEXT NOT NULL, incoming_links TEXT NOT NULL
  );
  CREATE INDEX pages_title_index ON pages (title COLLATE NOCASE);
  CREATE INDEX links_outgoing_links_count_index ON links (outgoing_links_count);
  CREATE INDEX links_incoming_links_count_index ON links (incoming_links_count);`;

/**
 * Refuses, before the long work, a path at which the database would destroy something else. Returns where to
 * write.
 */
export function checkedSdowPath(path: string, work: string): string {
  const target = resolve(checkedOutputFile("--sdow", path, work));
  if (sizeOfFile(target) === 0 || tablesOf(target) === "links pages redirects") return target;
  throw new InputError(
    `--sdow would replace ${path}, which is not a Six Degrees database. Give the path of a new file.`,
  );
}

function tablesOf(path: string): string | undefined {
  const database = openDatabase(path, "read");
  try {
    return database
      .prepare(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name",
      )
      .pluck()
      .all()
      .join(" ");
  } catch {
    return undefined;
  } finally {
    database.close();
  }
}

/** Writes the database of Six Degrees of Wikipedia. */
export function writeSdow(context: StepContext, graph: Graph, path: string): Promise<void> {
  return writeDatabase(path, (database) => fill(context, graph, database.exec(SCHEMA), dirname(path)));
}

async function fill(context: StepContext, graph: Graph, database: Database, folder: string): Promise<void> {
  const { pages } = graph.contents;
  const stage = context.report.stage("writing the Six Degrees database", {
    total: graph.nameCount,
    unit: "pages",
  });
  const pageIds = new Uint32Array(pages);
  await inSlices(context, pages, (from, to) => {
    for (let article = from; article < to; article++) pageIds[article] = graph.pageId(article);
  });
  const linkedIds = (article: number, direction: Direction): Uint32Array =>
    new Uint32Array(graph.links(article, direction)).map((other) => pageIds[other]).sort();
  const addPage = database.prepare("INSERT INTO pages VALUES (?, ?, ?)");
  const addRedirect = database.prepare("INSERT INTO redirects VALUES (?, ?)");
  const addLinks = database.prepare("INSERT INTO links VALUES (?, ?, ?, ?, ?)");

  // One transaction, so that the bytes do not depend on timing. SQLite writes out what its cache cannot hold.
  database.exec("BEGIN");
  let pausedAt = performance.now();
  for (let name = 0; name < graph.nameCount; name++) {
    const id = graph.pageId(name);
    addPage.run(id, graph.storedTitles(name, name + 1), Number(name >= pages));
    if (name >= pages) addRedirect.run(id, pageIds[graph.articleOf(name)]);
    else {
      const [outgoing, incoming] = [linkedIds(name, "outgoing"), linkedIds(name, "incoming")];
      if (outgoing.length + incoming.length > 0)
        addLinks.run(id, outgoing.length, incoming.length, outgoing.join("|"), incoming.join("|"));
    }
    stage.advance();
    if (performance.now() - pausedAt < PAUSE_EVERY_MS) continue;
    context.checkDisk(folder);
    await context.yield();
    pausedAt = performance.now();
  }
  database.exec("COMMIT");
}
