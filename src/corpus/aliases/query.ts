import { openMigratedAliases } from "../../migrations/aliases.js";
import { tidyTitle } from "../../model/titles.js";
import { lockIfFree } from "../../work/lock.js";
import { explainedDamage, keyOf, type NameSource, openStore, rowsNamed, storePath } from "./store.js";

/** One place where a name stands. */
export interface NameOrigin {
  /** As it is spelled there. */
  name: string;
  source: NameSource;
  /** The section that a redirect leads to. */
  section?: string;
  /** The field of an infobox. */
  field?: string;
}

export interface NamedArticle {
  title: string;
  sources: NameOrigin[];
}

/**
 * The articles that have a name, by the rule of search folding. The exact spelling comes first, then titles,
 * then redirects.
 */
export function queryAliases({ work, name }: { work: string; name: string }): { articles: NamedArticle[] } {
  const store = openMigratedAliases({
    path: storePath(work),
    open: () => openStore(work),
    keyOf,
    lock: () => lockIfFree(work, "aliases query"),
  });
  try {
    const rows = store
      .prepare<[string, string], { name: string; title: string; source: NameSource; detail: string | null }>(
        `SELECT DISTINCT name, title, source, detail FROM names WHERE key = ?
         ORDER BY name <> ?, source <> 'title', source <> 'redirect', title, source, name, detail`,
      )
      .all(keyOf(name), tidyTitle(name));
    const articles = new Map<string, NamedArticle>();
    for (const { title, detail, ...origin } of rowsNamed(name, rows)) {
      const article = articles.get(title) ?? { title, sources: [] };
      articles.set(title, article);
      article.sources.push(
        detail === null
          ? origin
          : { ...origin, [origin.source === "redirect" ? "section" : "field"]: detail },
      );
    }
    return { articles: [...articles.values()] };
  } catch (error) {
    throw explainedDamage(error, work);
  } finally {
    store.close();
  }
}
