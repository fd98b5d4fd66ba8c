/** Item numbers are kept in 32 bits. Wikidata's are near 140 million. */
export const MAX_ITEM = 0xffff_ffff;

/** The number of an item id such as `Q42`, or undefined for anything else. */
export function itemNumber(id: unknown): number | undefined {
  if (typeof id !== "string" || !/^Q[1-9]\d{0,9}$/.test(id)) return undefined;
  const number = Number(id.slice(1));
  return number <= MAX_ITEM ? number : undefined;
}

export function qidOf(item: number): string {
  return `Q${item}`;
}
