import { isAscii, isUtf8, transcode } from "node:buffer";
import { limited } from "../../system/in-order.js";
import type { WorkerFactory } from "../../system/worker-pool.js";
import { compress } from "../../system/zstd.js";
import type { Failure } from "../../work/failures.js";
import { isChosen, type Namespaces } from "../pages/namespace-choice.js";
import { asPageFault } from "../pages/page-reader.js";
import type { WordChoice } from "../pages/word-choice.js";
import { BLOCK_BYTES, type Entry, encodeBlock } from "../store/block.js";
import type { Manifest } from "../store/layout.js";
import { withStore } from "../store/store.js";
import { Wiki } from "../wikitext/wiki.js";
import { type DocumentRow, label, titleLabel } from "./database.js";
import { type Document, documentsOf, isWiktionary, wikitextOf } from "./documents.js";
import { PageText } from "./page-text.js";
import { ALPHABET, titleKey, variantText } from "./spelling.js";
import { WordWriter } from "./words.js";

const ZSTD_LEVEL = 1;
/** One is read, one parsed and one compressed. More would only lie inflated in memory. */
const BLOCKS_AT_ONCE = 3;
const NO_TITLE = Buffer.alloc(0);

export interface PrepareSetup extends WordChoice {
  work: string;
  manifest: Manifest;
  namespaces: Namespaces;
}

/** A block, ready to insert. A document's title words begin where the one before ends. */
export interface PreparedBlock {
  pages: number;
  words: Uint8Array;
  /** The documents' prose, in the layout of the store's blocks. */
  prose: Uint8Array;
  documents: (Omit<DocumentRow, "id"> & { labels: string; titleEnd: number; textEnd: number })[];
  failures: Omit<Failure, "kind">[];
}

/** Does all that need not happen in the thread that inserts: inflating, parsing and folding. */
export const createWorker: WorkerFactory<PrepareSetup, number, PreparedBlock> = (setup) => {
  const { work, manifest, language, ownWords } = setup;
  const onWiktionary = isWiktionary(manifest.site);
  const pageText = new PageText(new Wiki(manifest.site, language, ownWords), onWiktionary);

  /** A page that cannot be parsed is still found by its title. */
  function proseOf(title: string, document: Document, failures: PreparedBlock["failures"]): string {
    try {
      return pageText.of(decodeUtf8(wikitextOf(document)));
    } catch (error) {
      const { reason, message } = asPageFault(error);
      failures.push({ key: title, reason, detail: message });
      return "";
    }
  }

  return limited(BLOCKS_AT_ONCE, async (number) => {
    const block = await withStore(work, manifest, (store) => store.block(number));
    const words = new WordWriter(ALPHABET, BLOCK_BYTES);
    const addWords = (text: string, bytes: Buffer): number => {
      words.add(bytes);
      words.add(Buffer.from(variantText(text)));
      return words.length;
    };
    const documents: PreparedBlock["documents"] = [];
    const failures: PreparedBlock["failures"] = [];
    const texts: Entry[] = [];
    const pages = [...block.entries().entries()].filter(([, page]) =>
      isChosen(setup.namespaces, page.namespace),
    );
    for (const [entry, page] of pages) {
      const title = page.title.toString();
      for (const [part, document] of documentsOf(page, onWiktionary).entries()) {
        const prose = proseOf(title, document, failures);
        const text = encodeUtf8(prose);
        const [titleEnd, textEnd] = [addWords(title, page.title), addWords(prose, text)];
        const { lang, gram } = document;
        const labels = labelsOf(title, document);
        documents.push({ block: number, entry, part, title, lang, gram, labels, titleEnd, textEnd });
        texts.push({ title: NO_TITLE, namespace: page.namespace, text });
      }
    }
    const prose = await compress(encodeBlock(texts), ZSTD_LEVEL);
    return { pages: pages.length, words: words.toBuffer(), prose, documents, failures };
  });
};

function labelsOf(title: string, document: Document): string {
  const filters = (["lang", "gram"] as const).map(
    (field) => document[field] && label(field, ALPHABET.wordsOf(document[field])),
  );
  return [titleLabel(titleKey(title)), ...filters].join(" ");
}

// The same results as `toString` and `Buffer.from`, in half the time for long texts beyond ASCII.

const SHORTEST_TRANSCODED = 2048;
const MOST_BYTES_PER_UNIT = 3;
const scratch = Buffer.allocUnsafeSlow(2 ** 20);

export function decodeUtf8(bytes: Buffer): string {
  if (bytes.length < SHORTEST_TRANSCODED || isAscii(bytes) || !isUtf8(bytes)) return bytes.toString();
  return transcode(bytes, "utf8", "utf16le").toString("utf16le");
}

/** With room for the worst case, V8 need not measure the text first. */
export function encodeUtf8(text: string): Buffer {
  if (MOST_BYTES_PER_UNIT * text.length > scratch.length) return Buffer.from(text);
  return Buffer.from(scratch.subarray(0, scratch.write(text)));
}
