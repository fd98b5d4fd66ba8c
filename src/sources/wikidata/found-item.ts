import { itemContents, itemDetails } from "../../catalog/details.js";
import { type FactRow, factRow, presentFact } from "../../catalog/facts.js";
import type { ItemRow } from "../../catalog/items.js";
import type { Entity, Label } from "../../model/fact-types.js";
import { FactLimitError } from "../../model/facts.js";
import type { Contents, ItemDetails } from "../../model/item.js";
import { BASE_LANGUAGES, termIn } from "../../model/languages.js";
import { qidOf } from "../../model/qid.js";
import { targetsOf } from "../../model/statements.js";
import { articleKey } from "../../model/titles.js";
import { siteOf } from "../../model/wikipedias.js";
import type { Catalog } from "../../work/catalog.js";
import { type Item, RAW_LABELS, type Sitelink, type UnreadableItem } from "./item.js";

/** An item ready for the catalog, or the reason why it cannot be. `details` is an ItemDetails, as JSON. */
export type FoundItem =
  { id: number; sitelinks: Sitelink[]; row: ItemRow; fact: FactRow; details?: string } | UnreadableItem;

function addLanguage(entity: Entity, language: string, label?: Label, title?: string): void {
  const { mul } = entity.labels;
  // Wikidata deletes labels that equal the `mul` one, and a compiler needs a label.
  const shown = label ?? (mul && { language: "mul", value: mul.value, "for-language": language });
  if (shown) entity.labels[language] = shown;
  if (title !== undefined) entity.sitelinks[siteOf(language)] = { title };
}

/** Gives an entity the labels and sitelinks of those supported languages that are no base language. */
export function addFurtherLanguages(
  entity: Entity,
  details: ItemDetails,
  languages: readonly string[],
): void {
  for (const language of languages.slice(BASE_LANGUAGES.length)) {
    const value = termIn(details.labels, language);
    const label = value === undefined ? undefined : { language, value };
    addLanguage(entity, language, label, details.sitelinks[siteOf(language)]);
  }
}

function entityOf(
  { id, revision, claims, labels, sitelinks, details }: Item,
  languages: readonly string[],
): Entity {
  const entity: Entity = {
    id: qidOf(id),
    lastrevid: revision,
    claims,
    labels: { ...labels } as Entity["labels"],
    sitelinks: {},
  };
  for (const language of BASE_LANGUAGES) {
    const wanted = siteOf(language);
    addLanguage(entity, language, entity.labels[language], sitelinks.find(([site]) => site === wanted)?.[1]);
  }
  if (details) addFurtherLanguages(entity, details, languages);
  return entity;
}

/** The keys of the articles that an entity's sitelinks name, as JSON. */
export function articlesOf({ sitelinks }: Entity, languages: readonly string[]): string {
  const keys = languages.flatMap((language) => {
    const sitelink = sitelinks[siteOf(language)];
    return sitelink ? [articleKey(language, sitelink.title)] : [];
  });
  return JSON.stringify(keys);
}

/** `sitelinks` are those of the item that a tag may name. `languages` are the job's supported ones. */
export function foundItem(item: Item, sitelinks: Sitelink[], languages: readonly string[]): FoundItem {
  const { id, revision, claims } = item;
  const entity = entityOf(item, languages);
  const row: ItemRow = {
    id,
    revision,
    instance_of: JSON.stringify(targetsOf(claims.P31)),
    subclass_of: JSON.stringify(targetsOf(claims.P279)),
    country: JSON.stringify(targetsOf(claims.P17)),
    located_in: JSON.stringify(targetsOf(claims.P131)),
    articles: articlesOf(entity, languages),
  };
  try {
    const key = qidOf(id);
    const fact = factRow({ kind: "entity", key, status: "present", identity: key, revision, entity });
    return { id, sitelinks, row, fact, details: item.details && JSON.stringify(item.details) };
  } catch (error) {
    if (error instanceof FactLimitError) return { id, sitelinks, unreadable: error.message };
    throw error;
  }
}

/** Finding them may take a walk over all items. */
const CONTENTS = new WeakMap<Catalog, Contents>();

/** The reverse of `foundItem`: the item that the rows of a catalog that no longer changes were made of. */
export function storedItem(catalog: Catalog, id: number): Item | undefined {
  const details = itemDetails(catalog, id);
  const entity = presentFact(catalog, "entity", qidOf(id))?.entity;
  if (!details || !entity) return undefined;
  const labels = Object.entries(entity.labels).filter(
    ([language, label]) => RAW_LABELS.includes(language) && !label?.["for-language"],
  );
  const sitelinks = Object.entries(details.sitelinks);
  const contents = CONTENTS.get(catalog) ?? itemContents(catalog);
  CONTENTS.set(catalog, contents);
  return {
    id,
    revision: entity.lastrevid,
    labels: Object.fromEntries(labels),
    claims: entity.claims,
    sitelinks,
    contents,
    details,
  };
}
