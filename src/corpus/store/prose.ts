import { InputError } from "../../system/errors.js";
import { noWordLists, type WordOptions } from "../pages/word-choice.js";
import type { Block } from "../wikitext/nodes.js";
import { parseWikitext } from "../wikitext/parse.js";
import { Prose } from "../wikitext/prose.js";
import { Wiki } from "../wikitext/wiki.js";
import { WORD_LIST_LANGUAGES } from "../wikitext/word-lists.js";
import { type GetPageOptions, getPage, type StoredPage } from "./get.js";
import { requireManifest } from "./store.js";

const REDIRECT = /^\s*#([\p{L}\p{M}_]{1,30})\s*:?\s*\[\[([^\]|\n]+)[^\]\n]*\]\](.*)/u;
const MODULE = 828;
const SCRIPT = /\.(?:js|css|json)$/;

export interface PageProse extends Omit<StoredPage, "text"> {
  text: string;
  /** How many `[…]` in the text stand for a value that is not known. */
  holes: number;
  /** The title that was asked for, if it is a redirect. */
  redirected_from: string | null;
}

/** A page as plain text, after following its redirects. */
export async function getProse(options: GetPageOptions & WordOptions): Promise<PageProse> {
  const { site } = requireManifest(options.work);
  const [language] = (options.lang ?? site.language ?? "en").toLowerCase().split(/[-_]/);
  const ownWords = options.words && (await import("../wikitext/words-file.js")).readWordsFile(options.words);
  if (!ownWords && !WORD_LIST_LANGUAGES.includes(language)) options.onWarning?.(noWordLists(language));
  const wiki = new Wiki(site, language, ownWords || undefined);
  const first = await getPage(options);
  const page = await followed(first, wiki, options.work);
  if (page.namespace === MODULE || (page.namespace !== 0 && SCRIPT.test(page.title)))
    throw new InputError(`"${page.title}" is code and has no prose. Leave out --text to get its source.`);
  return {
    ...page,
    ...plainText(page.text.toString(), wiki),
    redirected_from: page === first ? null : first.title,
  };
}

async function followed(first: StoredPage, wiki: Wiki, work: string): Promise<StoredPage> {
  const seen = new Set<string>();
  for (let page = first; !seen.has(page.ref); ) {
    seen.add(page.ref);
    const [, keyword = "", target, rest] = REDIRECT.exec(page.text.toString()) ?? [];
    // The store does not mark redirects, and most languages have no word list. So any keyword counts if the
    // link is alone on its line.
    if (!wiki.words.redirectKeywords.has(keyword.toLowerCase()) && rest?.trim() !== "") return page;
    const { title } = wiki.destinationOf(target);
    if (title === "") break;
    page = await getPage({ work, name: title, isTitle: true }).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`"${first.title}" redirects to "${title}". ${error.message}`);
    });
  }
  throw new InputError(`The redirects from "${first.title}" form a loop. Leave out --text to see the first.`);
}

/** A line for each heading, paragraph and list item, and an empty line between sections. */
function plainText(wikitext: string, wiki: Wiki): { text: string; holes: number } {
  const prose = Prose.ofWiki(wiki);
  const linesOf = (block: Block): string[] =>
    block.kind === "list"
      ? block.items.flatMap((item) => item.blocks.flatMap(linesOf))
      : [prose.ofParagraphs([block])].filter(Boolean);
  const headings = new Prose(wiki, { marksHoles: false });
  const sections: string[] = [];
  /** The enclosing headings, each until it is printed. One with no text below it never is. */
  let open: { level: number; title: string; isAncillary: boolean }[] = [];
  for (const { level, heading, blocks } of parseWikitext(wikitext)) {
    const title = headings.of(heading);
    const isAncillary = wiki.words.ancillaryHeaders.has(title.toLowerCase());
    open = [...open.filter((outer) => outer.level < level), { level, title, isAncillary }];
    const lines = open.some((each) => each.isAncillary) ? [] : blocks.flatMap(linesOf);
    if (lines.length === 0) continue;
    sections.push([...open.map((each) => each.title).filter(Boolean), ...lines].join("\n"));
    for (const each of open) each.title = "";
  }
  return { text: sections.join("\n\n"), holes: prose.holes };
}
