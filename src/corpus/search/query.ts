import { blocksToRebuild, readRebuilt } from "../../migrations/search-index.js";
import { type ProgressEvent, Reporter } from "../../system/progress.js";
import { formatRef, requireManifest } from "../store/store.js";
import { explainedDamage, indexPath, openForReading } from "./database.js";
import { excerptOf } from "./excerpt.js";
import { readProse, readWikitexts, type TextSource } from "./hit-texts.js";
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
