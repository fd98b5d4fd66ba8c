// Fetches the texts of hits, reading each block once.
import { crc32 } from "node:zlib";
import { inOrder } from "../../system/in-order.js";
import { decompress } from "../../system/zstd.js";
import { Block } from "../store/block.js";
import type { Manifest } from "../store/layout.js";
import { withStore } from "../store/store.js";
import { type DocumentRow, damagedIndex, type Index } from "./database.js";
import { type Document, documentsOf, isWiktionary, wikitextOf } from "./documents.js";

const BLOCKS_AT_ONCE = 8;

export interface TextSource {
  work: string;
  manifest: Manifest;
  index: Index;
}

/** `at` is the document's place in the list. */
export type TextVisitor = (at: number, text: Buffer) => void;

export function readWikitexts(
  { work, manifest }: TextSource,
  documents: DocumentRow[],
  visit: TextVisitor,
): Promise<void> {
  return withStore(work, manifest, async (store) => {
    for await (const { block, wanted } of blocksOf(documents, (number) => store.block(number))) {
      const pages = new Map<number, Document[]>();
      for (const [at, { entry, part }] of wanted) {
        const page = block.entry(entry);
        const parts = pages.get(entry) ?? documentsOf(page, isWiktionary(manifest.site));
        pages.set(entry, parts);
        visit(at, wikitextOf(parts[part]));
      }
    }
  });
}

export async function readProse(
  { work, index }: TextSource,
  documents: DocumentRow[],
  visit: TextVisitor,
): Promise<void> {
  const select = index.database.prepare<[number], { first_id: number; checksum: number; texts: Buffer }>(
    "SELECT first_id, checksum, texts FROM prose WHERE block = ?",
  );
  const read = async (number: number): Promise<{ texts: Block; firstId: number }> => {
    const row = select.get(number);
    if (!row || crc32(row.texts) !== row.checksum)
      throw damagedIndex(work, `the prose of block ${number} fails its checksum`);
    return { texts: new Block(await decompress(row.texts)), firstId: row.first_id };
  };
  for await (const { block, wanted } of blocksOf(documents, read))
    for (const [at, { id }] of wanted) visit(at, block.texts.text(id - block.firstId));
}

function blocksOf<Content>(documents: DocumentRow[], read: (number: number) => Promise<Content>) {
  const numbers = new Set(documents.map(({ block }) => block));
  return inOrder(numbers, BLOCKS_AT_ONCE, async (number) => ({
    block: await read(number),
    wanted: [...documents.entries()].filter(([, { block }]) => block === number),
  }));
}
