import { byCodePoint } from "./titles.js";
import { nearestLanguages, olderCode } from "./wikipedias.js";

/** Every job supports these, because the compilers need them. In order of preference. */
export const BASE_LANGUAGES: readonly string[] = ["en", "de", "fr", "es"];

/**
 * The supported languages of a job that names these, in order of preference. That order decides identities,
 * so it is not the one in which they were named.
 */
export function supportedLanguages(named: readonly string[]): string[] {
  return [...BASE_LANGUAGES, ...furtherLanguages(named)];
}

/** Those that are no base language, each once. */
export function furtherLanguages(languages: readonly string[]): string[] {
  return [...new Set(languages)].filter((language) => !BASE_LANGUAGES.includes(language)).sort(byCodePoint);
}

/** Wikidata's terms in a Wikipedia's language. A few still stand under that Wikipedia's older name. */
export function termIn<Term>(terms: Record<string, Term>, language: string): Term | undefined {
  return terms[language] ?? terms[olderCode(language)];
}

/** Two sentences about a code that names no Wikipedia. */
export function unknownLanguage(typed: string): string {
  const near = nearestLanguages(typed);
  const hint = near.length > 0 ? `Did you mean ${near.join(", ")}?` : "Give its code, such as it or ja.";
  return `There is no Wikipedia "${typed}". ${hint}`;
}
