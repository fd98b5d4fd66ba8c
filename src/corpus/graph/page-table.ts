import { lookupKey } from "../../model/folding.js";
import { asBuffer, Uint32List } from "../../system/bytes.js";
import type { StepContext } from "../../work/context.js";
import { inSlices, NONE, sharedUint32s } from "./id-map.js";

export const LONGEST_TITLE = 255;

/** Where a page record has its fields: two 32-bit numbers, two bytes, and the title as the dump has it. */
export const RECORD = { id: 0, looseHash: 4, isRedirect: 8, titleLength: 9, title: 10 } as const;

/**
 * The pages of namespace 0, in shared memory and without an object for each. A *row* is a page's place in the
 * dump's order.
 */
export interface PageTable {
  records: Uint8Array;
  /** Where each row's record starts. */
  starts: Uint32Array;
  /** Rows plus one, by the hash of their title. */
  slots: Uint32Array;
}

export async function indexPages(context: StepContext, records: Uint8Array): Promise<PageTable> {
  const found = new Uint32List();
  for (let at = 0; at < records.length; at += RECORD.title + records[at + RECORD.titleLength]) found.push(at);
  const starts = sharedUint32s(found.length);
  starts.set(found.toArray());
  const slots = sharedUint32s(slotCount(starts.length));
  const table = { records, starts, slots };
  await inSlices(context, starts.length, (from, to) => {
    for (let row = from; row < to; row++) {
      // A dump is no snapshot: a page that is moved meanwhile can leave a title twice. The first keeps it.
      const slot = slotOf(
        table,
        records,
        starts[row] + RECORD.title,
        records[starts[row] + RECORD.titleLength],
      );
      if (slots[slot] === 0) slots[slot] = row + 1;
    }
  });
  return table;
}

/** The row of the page whose title is the first `length` bytes of `title`, or NONE. */
export function rowOfTitle(table: PageTable, title: Uint8Array, length: number): number {
  return length > LONGEST_TITLE ? NONE : (table.slots[slotOf(table, title, 0, length)] | 0) - 1;
}

export function numberOf({ records, starts }: PageTable, row: number, field: "id" | "looseHash"): number {
  const at = starts[row] + RECORD[field];
  return (records[at] | (records[at + 1] << 8) | (records[at + 2] << 16) | (records[at + 3] << 24)) >>> 0;
}

export function isRedirect({ records, starts }: PageTable, row: number): boolean {
  return records[starts[row] + RECORD.isRedirect] !== 0;
}

/** Returns the offset after the title. */
export function copyTitle(
  { records, starts }: PageTable,
  row: number,
  target: Uint8Array,
  offset: number,
): number {
  const start = starts[row] + RECORD.title;
  const length = records[starts[row] + RECORD.titleLength];
  for (let at = 0; at < length; at++) target[offset + at] = records[start + at];
  return offset + length;
}

/** The slot that holds a title, or the free one where it would go. */
function slotOf(
  { records, starts, slots }: PageTable,
  bytes: Uint8Array,
  start: number,
  length: number,
): number {
  const mask = slots.length - 1;
  for (let slot = exactHash(bytes, start, length) & mask; ; slot = (slot + 1) & mask) {
    if (slots[slot] === 0) return slot;
    const record = starts[slots[slot] - 1];
    if (records[record + RECORD.titleLength] !== length) continue;
    let same = 0;
    while (same < length && records[record + RECORD.title + same] === bytes[start + same]) same++;
    if (same === length) return slot;
  }
}

const FNV_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** FNV-1a mixes its high bits best, and tables use the low ones. */
function folded(hash: number): number {
  return (hash ^ (hash >>> 15)) >>> 0;
}

function exactHash(bytes: Uint8Array, start: number, length: number): number {
  let hash = FNV_BASIS | 0;
  for (let at = start; at < start + length; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
  return folded(hash);
}

/** Equal for titles that differ only in case, accents and spaces. It is part of the stored format. */
export function looseHash(title: Uint8Array, length = title.length, isKey = false): number {
  let hash = FNV_BASIS | 0;
  for (let at = 0; at < length; at++) {
    const byte = title[at];
    // Only a title that is not ASCII needs to become a string.
    if (byte > 0x7f && !isKey)
      return looseHash(Buffer.from(lookupKey(asBuffer(title).toString("utf8", 0, length))), undefined, true);
    if (byte > 0x20 && byte !== 0x5f)
      hash = Math.imul(hash ^ (byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte), FNV_PRIME);
  }
  return folded(hash);
}

/** The size of an open-addressing table: a power of two that leaves a third or more free. */
export function slotCount(entries: number): number {
  return 2 ** Math.ceil(Math.log2(entries * 1.5 + 2));
}
