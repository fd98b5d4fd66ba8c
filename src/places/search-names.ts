import { foldedForms } from "../model/search-folding.js";
import { wikipediaLanguage } from "../model/wikipedias.js";
import type { Tags } from "./kind.js";
import { type NameSources, withoutBracket } from "./name.js";
import type { SearchName } from "./place.js";

/** Such as `name`, `nat_name:sr-Latn`, `bridge:name` and `old_name:de:1871-1918`, but not `name:etymology`. */
const NAME_KEY = new RegExp(
  "^(?:(?:bridge|tunnel|was|disused|abandoned):)?" +
    "(?:(?:alt|official|short|long|full|loc|reg|nat|int|old|former|sorting|lock|uic|ref)_|nick)?name(?:_\\d)?" +
    "(?::([a-z]{2,3}(?:[-_](?!fonipa)[A-Za-z\\d]+)*))?(?::[\\d-]+)?$",
);

/** The names in OSM's tags by language, with the codes of Wikipedias where there is one: `name:no` is `nb`. */
function osmNames(objects: Tags[]): Map<string | undefined, string[]> {
  const names = new Map<string | undefined, string[]>();
  for (const [key, value] of objects.flatMap(Object.entries)) {
    const found = NAME_KEY.exec(key);
    if (!found) continue;
    const language = found[1] && (wikipediaLanguage(found[1]) ?? found[1]);
    names.set(language, [...(names.get(language) ?? []), ...value.split(";")]);
  }
  return names;
}

/** Every name by which a place is found, each in all of its folded forms. `shown` is the place's own name. */
export function searchNames(sources: NameSources, shown: string | undefined): SearchName[] {
  const tagged = osmNames(sources.objects);
  const rows: SearchName[] = [];
  const known = new Set<string>();
  const add = (names: (string | undefined)[], language?: string, titles?: string[]): void => {
    for (const name of new Set(names.map((text) => text?.trim()))) {
      // Beyond the file's languages, a name says nothing new if some language has it.
      if (!name || (!titles && known.has(name))) continue;
      known.add(name);
      const is_title = titles?.includes(name) ?? false;
      for (const folded of foldedForms(name)) rows.push({ language, name, folded, is_title });
    }
  };
  for (const { language, label, aliases, titles } of sources.namings)
    add(
      [...(tagged.get(language) ?? []), label, ...titles, withoutBracket(titles[0]), ...aliases],
      language,
      titles,
    );
  add([...(tagged.get(undefined) ?? []), sources.labels.mul, ...sources.aliases, shown]);
  for (const [language, names] of tagged) add(names, language);
  return rows;
}
