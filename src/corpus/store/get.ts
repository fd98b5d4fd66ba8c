import { lookupKey } from "../../model/folding.js";
import { normalizeTitle, tidyTitle } from "../../model/titles.js";
import { counted } from "../../model/units.js";
import { InputError } from "../../system/errors.js";
import { shellWord } from "../../system/shell.js";
import type { Block } from "./block.js";
import { STORE_STEP } from "./layout.js";
import { blockCount, formatRef, requireManifest, type Store, withStore } from "./store.js";
import { anySpelling, type HashRange, titleHash } from "./title-index.js";

const REF = /^(\d+)\/(\d+)$|^\[(\d+)\/(\d+)\]$/;
const MOST_SUGGESTIONS = 5;

export interface StoredPage {
  title: string;
  ref: string;
  namespace: number;
  text: Buffer;
}

export interface GetPageOptions {
  work: string;
  /** A title, or a REF. A title such as `9/11` wins over the REF; `[9/11]` is always the REF. */
  name: string;
  /** The name is never a REF. */
  isTitle?: boolean;
  onWarning?: (text: string) => void;
}

export async function getPage({ work, name, isTitle, onWarning }: GetPageOptions): Promise<StoredPage> {
  return withStore(work, requireManifest(work), async (store) => {
    const [block, entry] =
      REF.exec(isTitle ? "" : name.trim())
        ?.slice(1)
        .filter(Boolean)
        .map(Number) ?? [];
    const titled = (await withTitle(store, name)) ?? (await withTitle(store, tidyTitle(name)));
    const referred = block === undefined ? undefined : await atRef(store, block, entry);
    if (titled && referred && titled.ref !== referred.ref) {
      onWarning?.(
        `${titled.title} is both a title and a REF. ` +
          `This is the page of that title; for the other one, ask for '[${referred.ref}]'.`,
      );
    }
    const page = titled ?? referred;
    if (page) return page;
    if (block !== undefined)
      throw await absent(
        store,
        work,
        `the title or REF ${name}`,
        ` The store has ${counted(blockCount(store.manifest), "block")}. Blocks and entries are numbered from 0.`,
      );
    return respelled(store, work, name);
  });
}

async function atRef(store: Store, number: number, entry: number): Promise<StoredPage | undefined> {
  const block = number < blockCount(store.manifest) ? await store.block(number) : undefined;
  return block && entry < block.count ? pageOf(block, number, entry) : undefined;
}

/** Finds a title by the wiki's own rules, as a link would, or says what is near. */
async function respelled(store: Store, work: string, name: string): Promise<StoredPage> {
  const { site } = store.manifest;
  // Mostly the first letter is all that differs, and loading the other rules takes as long as finding the
  // page.
  const capitalized = site.isCaseSensitive ? undefined : await withTitle(store, normalizeTitle(name));
  if (capitalized) return capitalized;
  const { Wiki } = await import("../wikitext/wiki.js");
  const { title } = new Wiki(site, site.language ?? "en").destinationOf(name);
  const page = await withTitle(store, title);
  if (page) return page;
  const key = lookupKey(title);
  const near = new Set<string>();
  for await (const other of matching(
    store,
    anySpelling(titleHash(title)),
    (stored) => lookupKey(stored) === key,
  )) {
    if (near.add(JSON.stringify(other.title)).size === MOST_SUGGESTIONS) break;
  }
  const hint =
    near.size > 0
      ? `Did you mean ${[...near].sort().join(" or ")}?`
      : `To search for it, run "wiki index query --work ${shellWord(work)} WORDS".`;
  throw await absent(store, work, `the title ${JSON.stringify(name)}`, ` ${hint}`);
}

async function withTitle(store: Store, title: string): Promise<StoredPage | undefined> {
  const hash = titleHash(title);
  for await (const page of matching(store, [hash, hash], (stored) => stored === title)) return page;
  return undefined;
}

/** Last first: of two pages with one title, the later one counts. */
async function* matching(
  store: Store,
  range: HashRange,
  isWanted: (title: string) => boolean,
): AsyncGenerator<StoredPage> {
  for (const number of await store.blocksWith(range)) {
    const block = await store.block(number);
    for (let entry = block.count - 1; entry >= 0; entry--)
      if (isWanted(block.title(entry))) yield pageOf(block, number, entry);
  }
}

function pageOf(block: Block, number: number, entry: number): StoredPage {
  const { namespace, text } = block.entry(entry);
  return { title: block.title(entry), ref: formatRef(number, entry), namespace, text };
}

async function absent({ manifest }: Store, work: string, what: string, hint: string): Promise<InputError> {
  const { dumpAge } = await import("../dump-age.js");
  const unfinished = manifest.complete
    ? ""
    : ` The store is not finished: it holds ${counted(manifest.pages, "page")} so far.`;
  const partial = manifest.namespaces ? ` It was made with --namespaces ${manifest.namespaces}.` : "";
  const age = await dumpAge(work, STORE_STEP);
  return new InputError(`No page in the store of ${work} has ${what}.${partial}${unfinished}${hint} ${age}`);
}
