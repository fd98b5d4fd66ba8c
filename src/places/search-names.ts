import { foldedForms } from "../model/search-folding.js";
import { NAME_KEYS, type NameSources, withoutBracket } from "./name.js";
import type { SearchName } from "./place.js";

/** Every name by which a place is found, each in all of its folded forms. `shown` is the place's own name. */
export function searchNames(sources: NameSources, shown: string | undefined): SearchName[] {
  const osmNames = (suffix: string): string[] =>
    sources.objects.flatMap((tags) => NAME_KEYS.flatMap((key) => tags[key + suffix]?.split(";") ?? []));
  const rows: SearchName[] = [];
  const known = new Set<string>();
  const add = (names: (string | undefined)[], titles: string[], language?: string): void => {
    for (const name of new Set(names.map((text) => text?.trim()))) {
      // A name without a language says nothing new if some language has it.
      if (!name || (!language && known.has(name))) continue;
      known.add(name);
      const is_title = titles.includes(name);
      for (const folded of foldedForms(name)) rows.push({ language, name, folded, is_title });
    }
  };
  for (const { language, label, aliases, titles } of sources.namings) {
    add(
      [...osmNames(`:${language}`), label, ...titles, withoutBracket(titles[0]), ...aliases],
      titles,
      language,
    );
  }
  add([...osmNames(""), sources.labels.mul, ...sources.aliases, shown], []);
  return rows;
}
