import { rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { csvHead, csvLine } from "../../system/csv.js";
import { loadDuckDb, sqlFile, sqlString, withDatabase } from "../../system/duckdb.js";
import { explained, InputError, WikiError } from "../../system/errors.js";
import { PARTIAL_SUFFIX, readRange, replaceFile, sizeOfFile, writeAtomically } from "../../system/files.js";
import { checkedOutputFile } from "../../system/output-file.js";
import { Pace } from "../../system/pace.js";
import { type ProgressEvent, Reporter } from "../../system/progress.js";
import { compress } from "../../system/zstd.js";
import { type Graph, withGraph } from "./graph.js";

const COLUMNS = {
  source_id: "BIGINT",
  source_title: "VARCHAR",
  target_id: "BIGINT",
  target_title: "VARCHAR",
};
const CSV_HEAD = csvHead(Object.keys(COLUMNS));
/** The key of the format's version in a Parquet file's metadata, which stands in its last bytes. */
const VERSION_KEY = "wiki_links_version";
const END_BYTES = 1024;
const CHUNK_BYTES = 2 ** 20;
/** An id, and a title of 255 bytes that escaping has doubled. */
const MOST_CELL_BYTES = 1024;
const [COMMA, RETURN, NEWLINE] = Buffer.from(",\r\n");

export interface ExportGraphOptions {
  work: string;
  /** Its suffix chooses the format. Default: `links.parquet` in the work directory. */
  out?: string;
  /** Replace a file that is not an earlier export. */
  overwrite?: boolean;
  signal: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}

export interface ExportGraphResult {
  out: string;
  format: "parquet" | "csv";
  links: number;
  bytes: number;
}

/** Writes a row for each link of the graph. */
export function exportGraph(options: ExportGraphOptions): Promise<ExportGraphResult> {
  const { work, out: given = join(work, "links.parquet") } = options;
  return withGraph(work, async (graph) => {
    const format = (["parquet", "csv"] as const).find((name) => given.toLowerCase().endsWith(`.${name}`));
    if (!format) throw new InputError(`--out ${given} has no known suffix. End it in .parquet or .csv.`);
    const out = resolve(checkedOutputFile("--out", given, work));
    if (!options.overwrite && !(await isEarlierExport(out))) {
      throw new InputError(
        `${out} was not written by wiki graph export. Give another --out, or add --overwrite to replace it.`,
      );
    }
    await (format === "csv" ? writeCsv : writeParquet)(graph, out, options).catch((error) => {
      throw explained(error, out);
    });
    return { out, format, links: graph.contents.links, bytes: sizeOfFile(out) };
  });
}

async function isEarlierExport(path: string): Promise<boolean> {
  const size = sizeOfFile(path);
  if (size === 0 || (await readRange(path, 0, END_BYTES)).toString().startsWith(CSV_HEAD)) return true;
  return (await readRange(path, Math.max(0, size - END_BYTES), END_BYTES)).includes(VERSION_KEY);
}

function writeCsv(graph: Graph, out: string, options: ExportGraphOptions): Promise<void> {
  async function* content(): AsyncGenerator<string | Buffer> {
    yield CSV_HEAD;
    yield* rowsOf(graph, (title) => csvLine([title]).trimEnd(), options);
  }
  return writeAtomically(out, content());
}

/** The rows wait in a compressed file beside the output, which DuckDB then streams into Parquet. */
async function writeParquet(graph: Graph, out: string, options: ExportGraphOptions): Promise<void> {
  const duckDb = loadDuckDb("A .parquet file");
  // `replaceFile` removes a file of this name, so the next export clears away what a killed one has left.
  const rows = out + PARTIAL_SUFFIX;
  const columns = Object.entries(COLUMNS).map(([name, type]) => `${name}: '${type}'`);
  async function* frames(): AsyncGenerator<Buffer> {
    for await (const chunk of rowsOf(graph, (title) => `"${title.replaceAll('"', '""')}"`, options))
      yield await compress(chunk, 1);
  }
  await replaceFile(out, async (partial) => {
    try {
      await writeFile(rows, frames());
      new Reporter("graph export", options.onProgress).stage("converting to Parquet", { unit: "links" });
      await withDatabase(duckDb, "", options.signal, async (connection) => {
        const { rowsChanged } = await connection.run(`COPY (
          FROM read_csv(${sqlFile(rows)}, columns = {${columns}}, auto_detect = false, header = false,
            hive_partitioning = false, compression = 'zstd', quote = '"', escape = '"')
          ) TO ${sqlString(partial)} (FORMAT parquet, COMPRESSION zstd, KV_METADATA {${VERSION_KEY}: '1'})`);
        options.signal.throwIfAborted();
        if (rowsChanged !== graph.contents.links)
          throw new WikiError("failed", `Another program changed ${rows}. Run the same command again.`);
      });
    } finally {
      await rm(rows, { force: true });
    }
  });
}

/** The links as lines of CSV, in chunks. Memory holds the articles' titles, and none of the links. */
async function* rowsOf(
  graph: Graph,
  quoted: (title: string) => string,
  { signal, onProgress }: ExportGraphOptions,
): AsyncGenerator<Buffer> {
  const { pages, links } = graph.contents;
  const stage = new Reporter("graph export", onProgress).stage("writing", { total: links, unit: "links" });
  const pace = new Pace(signal);
  const { cells, starts } = await cellsOf(graph, quoted, pace);
  let chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let length = 0;
  const add = (article: number): void => {
    for (let at = starts[article], end = starts[article + 1]; at < end; at++) chunk[length++] = cells[at];
  };
  for (let source = 0; source < pages; source++) {
    const targets = graph.links(source, "outgoing");
    for (const target of targets) {
      add(source);
      chunk[length++] = COMMA;
      add(target);
      chunk[length++] = RETURN;
      chunk[length++] = NEWLINE;
      if (length < CHUNK_BYTES - 2 * MOST_CELL_BYTES) continue;
      yield chunk.subarray(0, length);
      chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      length = 0;
    }
    stage.advance(targets.length);
    if (pace.isDue()) await pace.pause();
  }
  yield chunk.subarray(0, length);
}

/** Each article's `id,"title"`, end to end. To read a target's title from the file would cost a seek a link. */
async function cellsOf(
  graph: Graph,
  quoted: (title: string) => string,
  pace: Pace,
): Promise<{ cells: Buffer; starts: Float64Array }> {
  const { pages } = graph.contents;
  const cell = (article: number): string => `${graph.pageId(article)},${quoted(graph.title(article))}`;
  const starts = new Float64Array(pages + 1);
  for (let article = 0; article < pages; article++) {
    starts[article + 1] = starts[article] + Buffer.byteLength(cell(article));
    if (pace.isDue()) await pace.pause();
  }
  const cells = Buffer.allocUnsafe(starts[pages]);
  for (let article = 0; article < pages; article++) {
    cells.write(cell(article), starts[article], starts[article + 1] - starts[article]);
    if (pace.isDue()) await pace.pause();
  }
  return { cells, starts };
}
