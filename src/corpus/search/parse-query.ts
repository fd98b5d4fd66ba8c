import { InputError } from "../../system/errors.js";
import { label } from "./database.js";
import { ALPHABET, spellingsOf } from "./spelling.js";

const MOST_CHARACTERS = 1000;
const MOST_TERMS = 64;

/**
 * A sign, a field, then a phrase in straight or typographic quotes, or anything up to a space. Whatever is
 * typed fits it.
 */
const TERM = /([+-]?)(?:(title|text|lang|gram):(?=\S))?(?:["“„]([^"“”]*)["“”]?(\*?)|(\S+))/giu;

export interface Term {
  /** As it was typed, without sign, field and quotes. */
  typed: string;
  /** One of these must match: folded words with a space between them, which must come in this order. */
  forms: string[];
  isPrefix: boolean;
  column?: "title" | "text";
}

export interface Query {
  required: Term[];
  /** If nothing is required, one of these must match. They raise the score. */
  optional: Term[];
  excluded: Term[];
  /** One of each list must match. */
  filters: Term[][];
}

/** Any text is a query. A term without a letter or digit is left out. */
export function parseQuery(text: string): Query {
  if (text.length > MOST_CHARACTERS)
    throw new InputError(`The query is longer than the limit of ${MOST_CHARACTERS} characters. Shorten it.`);
  const query: Query = { required: [], optional: [], excluded: [], filters: [] };
  const alternatives: Record<string, Term[]> = { lang: [], gram: [] };
  let count = 0;
  for (const [, sign, name = "", phrase, star, word] of text.matchAll(TERM)) {
    const field = name.toLowerCase();
    const typed = phrase ?? word;
    const forms = spellingsOf(typed)
      .map((spelling) => ALPHABET.wordsOf(spelling))
      .filter(Boolean);
    if (forms.length === 0) continue;
    if (++count > MOST_TERMS)
      throw new InputError(`The query has more than the limit of ${MOST_TERMS} terms. Shorten it.`);
    const isLabel = field === "lang" || field === "gram";
    const column = field === "title" || field === "text" ? field : undefined;
    const term: Term = {
      typed,
      forms: [...new Set(isLabel ? forms.map((words) => label(field, words)) : forms)],
      isPrefix: (star ?? word).endsWith("*"),
      column,
    };
    if (sign === "-") query.excluded.push(term);
    else if (!isLabel) query[sign === "+" ? "required" : "optional"].push(term);
    else if (sign === "+") query.filters.push([term]);
    else alternatives[field].push(term);
  }
  query.filters.push(...Object.values(alternatives).filter((terms) => terms.length > 0));
  return query;
}

/**
 * The FTS5 expression for a query, or undefined if it asks for nothing. Words hold no quotes, so nothing
 * typed becomes syntax.
 */
export function expressionOf({ required, optional, excluded, filters }: Query): string | undefined {
  // FTS5 has no optional terms, but it scores every term of an OR. The required ones make that OR true, and
  // so count twice.
  const wanted =
    optional.length > 0 ? [[...required, ...optional, ...(required.length > 0 ? optional : [])]] : [];
  const groups = [...required.map((term) => [term]), ...wanted, ...filters];
  if (groups.length === 0) return undefined;
  const all = groups.map(anyOf).join(" AND ");
  return excluded.length > 0 ? `(${all}) NOT ${anyOf(excluded)}` : all;
}

/** How often the expression holds each term that scores. */
export function repeatsOf({ required, optional }: Query): number {
  return required.length > 0 && optional.length > 0 ? 2 : 1;
}

function anyOf(terms: Term[]): string {
  const phrases = terms.flatMap(({ forms, isPrefix, column }) =>
    forms.map((words) => `${column ? `${column}:` : ""}"${words}"${isPrefix ? "*" : ""}`),
  );
  return `(${phrases.join(" OR ")})`;
}
