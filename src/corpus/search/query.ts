import { crc32 } from "node:zlib";
import { blocksToRebuild, readRebuilt } from "../../migrations/search-index.js";
import { inOrder } from "../../system/in-order.js";
import { type ProgressEvent, Reporter } from "../../system/progress.js";
import { decompress } from "../../system/zstd.js";
import { Block } from "../store/block.js";
import type { Manifest } from "../store/layout.js";
import { formatRef, requireManifest, withStore } from "../store/store.js";
import {
  type DocumentRow,
  damagedIndex,
  explainedDamage,
  type Index,
  indexPath,
  openForReading,
} from "./database.js";
import { type Document, documentsOf, isWiktionary, wikitextOf } from "./documents.js";
import { excerptOf } from "./excerpt.js";
import { parseQuery } from "./parse-query.js";
import { rank } from "./rank.js";

export interface QueryIndexOptions {
  work: string;
  query: string;
  /** The most hits. Default: 20. */
  limit?: number;
  /** What a hit has of its text. Default: an excerpt. */
  show?: "titles" | "excerpts" | "full";
  /** Rank every match, also of a very common word. */
  rankAll?: boolean;
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}

export interface Hit {
  title: string;
  ref: string;
  score: number;
  /** Null except on a Wiktionary. */
  lang: string | null;
  gram: string | null;
  excerpt?: string;
  text?: string;
}

export interface QueryIndexResult {
  hits: Hit[];
  /** False if so many documents match that only some were ranked. */
  ranked_all: boolean;
  /** False while the index covers only a part of the store. */
  complete: boolean;
}

export async function queryIndex(options: QueryIndexOptions): Promise<QueryIndexResult> {
  const { work, signal, onProgress } = options;
  const manifest = requireManifest(work);
  const read = async (work: string): Promise<QueryIndexResult> => {
    const index = openForReading(work, manifest);
    return answer({ work, manifest, index }, options).finally(() => index.database.close());
  };
  try {
    const limited = blocksToRebuild(indexPath(work));
    if (limited === undefined) return await read(work);
    const { makeIndex } = await import("./make.js");
    const make = (work: string) => makeIndex({ work, limited, signal, onProgress });
    return await readRebuilt(work, new Reporter("index query", onProgress), make, read);
  } catch (error) {
    throw explainedDamage(error, work);
  }
}

async function answer(source: TextSource, options: QueryIndexOptions): Promise<QueryIndexResult> {
  const { query: typed, limit = 20, show = "excerpts", rankAll = false, signal } = options;
  const { index, manifest } = source;
  const query = parseQuery(typed);
  const { ranked, rankedAll } = rank(index, query, { typed, limit, rankAll });
  const hits = ranked.map(
    ({ title, block, entry, score, lang, gram }): Hit => ({
      title,
      ref: formatRef(block, entry),
      score,
      lang,
      gram,
    }),
  );
  const terms = [...query.required, ...query.optional].filter((term) => term.column !== "title");
  if (show !== "titles") {
    const readTexts = show === "full" ? readWikitexts : readProse;
    await readTexts(source, ranked, (at, text) => {
      signal?.throwIfAborted();
      if (show === "full") hits[at].text = text.toString();
      else hits[at].excerpt = excerptOf(text, terms);
    });
  }
  return { hits, ranked_all: rankedAll, complete: index.progress.blocks === manifest.blocks };
}

// Fetches the texts of hits, reading each block once.

const BLOCKS_AT_ONCE = 8;

export interface TextSource {
  work: string;
  manifest: Manifest;
  index: Index;
}

/** `at` is the document's place in the list. */
export type TextVisitor = (at: number, text: Buffer) => void;

function readWikitexts(
  { work, manifest }: TextSource,
  documents: DocumentRow[],
  visit: TextVisitor,
): Promise<void> {
  return withStore(work, manifest, async (store) => {
    for await (const { block, wanted } of blocksOf(documents, (number) => store.block(number))) {
      const pages = new Map<number, Document[]>();
      for (const [at, { entry, part }] of wanted) {
        const page = block.entry(entry);
        const parts = pages.get(entry) ?? documentsOf(page, isWiktionary(manifest.site));
        pages.set(entry, parts);
        visit(at, wikitextOf(parts[part]));
      }
    }
  });
}

async function readProse(
  { work, index }: TextSource,
  documents: DocumentRow[],
  visit: TextVisitor,
): Promise<void> {
  const select = index.database.prepare<[number], { first_id: number; checksum: number; texts: Buffer }>(
    "SELECT first_id, checksum, texts FROM prose WHERE block = ?",
  );
  const read = async (number: number): Promise<{ texts: Block; firstId: number }> => {
    const row = select.get(number);
    if (!row || crc32(row.texts) !== row.checksum)
      throw damagedIndex(work, `the prose of block ${number} fails its checksum`);
    return { texts: new Block(await decompress(row.texts)), firstId: row.first_id };
  };
  for await (const { block, wanted } of blocksOf(documents, read))
    for (const [at, { id }] of wanted) visit(at, block.texts.text(id - block.firstId));
}

function blocksOf<Content>(documents: DocumentRow[], read: (number: number) => Promise<Content>) {
  const numbers = new Set(documents.map(({ block }) => block));
  return inOrder(numbers, BLOCKS_AT_ONCE, async (number) => ({
    block: await read(number),
    wanted: [...documents.entries()].filter(([, { block }]) => block === number),
  }));
}
