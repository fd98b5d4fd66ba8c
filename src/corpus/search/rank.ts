import { capitalize, tidyTitle } from "../../model/titles.js";
import { type DocumentRow, type Index, titleLabel } from "./database.js";
import { expressionOf, type Query, repeatsOf } from "./parse-query.js";
import { titleKey } from "./spelling.js";

/** BM25, with the weights of the columns title, text and labels. FTS5 gives better matches lower numbers. */
const SCORE = "-bm25(words, 10, 1, 0)";

// Scoring takes time for each document, and for each occurrence in it. These bound both.
const MOST_RANKED = 10_000;
const MOST_RANKED_BYTES = 24e6;
/** Words that are in this share of the documents tend to be all over each of them. */
const COMMON_SHARE = 0.25;

export interface Ranked extends DocumentRow {
  score: number;
}

export interface RankOptions {
  /** The query as it was typed. */
  typed: string;
  limit: number;
  rankAll: boolean;
}

/** The best documents: those with the title that was asked for, then the others by score. */
export function rank(
  index: Index,
  query: Query,
  { typed, limit, rankAll }: RankOptions,
): { ranked: Ranked[]; rankedAll: boolean } {
  const expression = expressionOf(query);
  const asTyped = titled(index, typed);
  const asWords = titled(index, [...query.required, ...query.optional].map((term) => term.typed).join(" "));
  const closeness = new Map([...asWords, ...asTyped]);
  const candidates = expression && !rankAll ? shortlist(index, query, expression, limit) : undefined;
  const scores = new Map(
    expression ? bestScores(index, expression, [...closeness.keys()], candidates, limit) : [],
  );
  // A title such as `&` or `-ness` is found although it is not a query for itself.
  for (const id of asTyped.keys()) if (!scores.has(id)) scores.set(id, 0);

  // The documents of a page that is put first keep the page's own order.
  const byRank = [...scores].sort(
    ([a, scoreA], [b, scoreB]) =>
      (closeness.get(b) ?? 0) - (closeness.get(a) ?? 0) || (closeness.has(a) ? 0 : scoreB - scoreA) || a - b,
  );
  const read = index.database.prepare<[number], DocumentRow>("SELECT * FROM documents WHERE id = ?");
  const ranked = byRank
    .slice(0, limit)
    .map(([id, score]) => ({ ...(read.get(id) as DocumentRow), score: score / repeatsOf(query) }));
  // A title that is put first gets at least the score of the next hit, so that the scores never rise down the
  // list.
  for (let at = ranked.length - 2; at >= 0; at--)
    ranked[at].score = Math.max(ranked[at].score, ranked[at + 1].score);
  return { ranked, rankedAll: candidates === undefined };
}

/**
 * The documents of the pages with this title, by id: 3 as it is spelled, 2 with a capital first, 1 in another
 * case or with other accents.
 */
function titled({ database }: Index, typed: string): Map<number, number> {
  const [title, key] = [tidyTitle(typed), titleKey(typed)];
  const rows = database
    .prepare<[string], DocumentRow>(
      "SELECT id, documents.title FROM words JOIN documents ON id = words.rowid WHERE words MATCH ?",
    )
    .all(`"${titleLabel(key)}"`);
  const closeness = (other: string): number => (other === title ? 3 : other === capitalize(title) ? 2 : 1);
  return new Map(
    rows.filter((row) => titleKey(row.title) === key).map((row) => [row.id, closeness(row.title)]),
  );
}

/**
 * Undefined if every match can be scored quickly. Otherwise the ids that are worth it: the first ones that
 * have all terms in the title, that have all terms, and that have each optional term. So a rare word keeps
 * its matches beside a common one.
 */
function shortlist(
  { database, progress }: Index,
  query: Query,
  expression: string,
  limit: number,
): number[] | undefined {
  const count = database
    .prepare("SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)")
    .pluck();
  const affordable = Math.min(
    MOST_RANKED,
    Math.ceil((MOST_RANKED_BYTES * progress.documents) / Math.max(1, progress.bytes)),
  );
  const most = Math.max(
    limit,
    Math.min(MOST_RANKED, Math.max(affordable, Math.floor(COMMON_SHARE * progress.documents))),
  );
  if ((count.get(expression, most + 1) as number) <= most) return undefined;

  const { required, optional } = query;
  const all = [...required, ...optional];
  const variants = [
    all.map((term) => ({ ...term, column: term.column ?? "title" })),
    all,
    ...optional.map((term) => [...required, term]),
    required,
  ];
  const narrower = variants
    .filter((terms) => terms.length > 0)
    .map((terms) => expressionOf({ ...query, required: terms, optional: [] }));
  const expressions = new Set(all.length > 0 ? narrower : [expression]);
  const first = database.prepare("SELECT rowid FROM words WHERE words MATCH ? LIMIT ?").pluck();
  const share = Math.max(limit, Math.ceil(affordable / expressions.size));
  return [...expressions].flatMap((one) => first.all(one, share) as number[]);
}

/** The scores of the `pinned` documents that match, and of the best `limit` others. */
function bestScores(
  { database }: Index,
  expression: string,
  pinned: number[],
  candidates: number[] | undefined,
  limit: number,
): [number, number][] {
  // The + keeps SQLite from asking FTS5 once for each id, which would count every term's documents anew each
  // time.
  const isIn = (list: string): string => `+rowid IN (SELECT value FROM json_each(${list}))`;
  const ids = [...pinned, ...(candidates ?? [])];
  const shortlisted = candidates ? `AND rowid <= :last AND ${isIn(":ids")}` : "";
  return database
    .prepare<[object], [number, number]>(
      `SELECT rowid, ${SCORE} AS score FROM words WHERE words MATCH :expression ${shortlisted}
       ORDER BY ${isIn(":pinned")} DESC, score DESC, rowid LIMIT :limit`,
    )
    .raw()
    .all({
      expression,
      pinned: JSON.stringify(pinned),
      ids: JSON.stringify(ids),
      last: BigInt(ids.reduce((a, b) => Math.max(a, b), 0)),
      limit: limit + pinned.length,
    });
}
