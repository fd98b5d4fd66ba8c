// What earlier releases stored of Wikidata. An index has tens of GB, a cache is shared and a job may be open
// for reading only, so none of it is rewritten: it is brought up to date as it is opened.
import { type Contents, FACT_PROPERTIES, FULL_CONTENTS, type ItemDetails } from "../model/item.js";
import type { Statement } from "../model/statements.js";

const VERSION_1: Contents = { properties: FACT_PROPERTIES, languages: ["en", "de", "fr", "es", "mul"] };
const VERSION_2: Contents = { properties: [...FACT_PROPERTIES, "P2044"], languages: "all" };

/**
 * The headers that indexes and their slices did not have before version 3. Their frames are as today's. The
 * ids are those under which a job may have a checkpoint.
 */
export const IMPLIED_INDEX_HEADERS: Partial<Record<number, { contents: Contents; id: string }>> = {
  1: { contents: VERSION_1, id: "" },
  2: { contents: VERSION_2, id: " with details" },
};

/** Version 1 has only the pairs, without their count before them or the listed items after them. */
export function upgradeRedirects(version: number, numbers: Uint32Array): Uint32Array {
  if (version > 1) return numbers;
  const upgraded = new Uint32Array(1 + numbers.length);
  upgraded[0] = numbers.length;
  upgraded.set(numbers, 1);
  return upgraded;
}

/** For a catalog that has no note of them. */
export function impliedItemContents(catalog: { value(sql: string): unknown }): Contents {
  if (!catalog.value("SELECT 1 FROM items LIMIT 1")) return FULL_CONTENTS;
  const lacksDetails = catalog.value("SELECT 1 FROM items WHERE id NOT IN (SELECT id FROM item_details)");
  return lacksDetails ? VERSION_1 : VERSION_2;
}

/** Of the statements, only those of P2044 were kept. */
export function upgradeDetails(stored: ItemDetails & { elevation?: Statement[] }): ItemDetails {
  if (!stored.elevation) return stored;
  const { elevation, ...details } = stored;
  return { ...details, wikivoyage: {}, claims: elevation.length > 0 ? { P2044: elevation } : {} };
}

/** A cached answer of the API did not say what it holds. */
export function upgradeAnswer<Item extends { contents?: Contents; details?: ItemDetails }>(item: Item): Item {
  if (item.contents) return item;
  return { ...item, contents: VERSION_2, details: item.details && upgradeDetails(item.details) };
}
