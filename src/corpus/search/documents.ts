import type { SiteInfo } from "../../dumps/xml-site.js";
import type { Entry } from "../store/block.js";

/** What a hit stands for: a page, or on a Wiktionary a part of an entry. */
export interface Document {
  lang: string | null;
  gram: string | null;
  /** Stretches of the page's text. */
  pieces: Buffer[];
}

/** Those that a wiki adds for its content have even numbers from here on. */
const FIRST_OWN_NAMESPACE = 100;
/** Their pages are headed by a language, and often by no part of speech. */
const ENTRY_PREFIX =
  /^(?:Reconstruction|Rekonstruktion|Reconstrucción|Citations|Thesaurus|Wikisaurus|Flexion):/;

export function isWiktionary({ database, name, base }: SiteInfo): boolean {
  return [
    database?.endsWith("wiktionary"),
    name?.includes("Wiktionary"),
    base?.includes(".wiktionary."),
  ].includes(true);
}

/**
 * Shares a page's text out among its documents. A part of speech has its section with the subsections; its
 * language has the rest of the language's section. What stands before the first language belongs to that one.
 */
export function documentsOf(page: Entry, onWiktionary: boolean): Document[] {
  const first: Document = { lang: null, gram: null, pieces: [] };
  const documents = [first];
  let [language, current, gramLevel, start] = [first, first, 0, 0];
  const turnTo = (next: Document, at: number): void => {
    current.pieces.push(page.text.subarray(start, at));
    [current, start] = [next, at];
  };
  const begin = (lang: string, gram: string | null, at: number): Document => {
    turnTo({ lang, gram, pieces: [] }, at);
    documents.push(current);
    return current;
  };
  for (const { level, name, at } of onWiktionary ? entryHeadings(page) : []) {
    const lang = level === 2 ? languageOf(name) : "";
    const gram = level > 2 ? partOfSpeechOf(name) : undefined;
    if (lang && first.lang === null) first.lang = lang;
    else if (lang) language = begin(lang, null, at);
    else if (gram && language.lang) {
      begin(language.lang, gram, at);
      gramLevel = level;
    } else if (current !== language && level <= gramLevel) turnTo(language, at);
  }
  turnTo(current, page.text.length);
  return documents;
}

/** None for a page that is no entry. In an appendix, only a part of speech tells an entry from an essay. */
function entryHeadings({ title, namespace, text }: Entry): Heading[] {
  if (namespace !== 0 && (namespace < FIRST_OWN_NAMESPACE || namespace % 2 === 1)) return [];
  const headings = [...headingsOf(text)];
  const isEntry =
    namespace === 0 ||
    ENTRY_PREFIX.test(title.toString()) ||
    headings.some(({ level, name }) => level > 2 && partOfSpeechOf(name));
  return isEntry ? headings : [];
}

export function wikitextOf({ pieces }: Document): Buffer {
  return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
}

// The headings of a Wiktionary entry. The wikitext parser is not used: it gives no offsets.

const PARTS_OF_SPEECH = new Set(
  `abbreviation, acronym, adjectival noun, adjective, adnominal, adverb, affix, ambiposition, article,
  cardinal number, cardinal numeral, circumfix, circumposition, classifier, combining form, conjunction,
  contraction, converb, counter, determinative, determiner, diacritical mark, gerund, han character, hanja,
  hanzi, ideophone, idiom, infinitive, infix, initialism, interfix, interjection, kanji, letter, ligature,
  logogram, noun, number, numeral, ordinal number, ordinal numeral, participle, particle, phrase,
  postposition, predicative, prefix, preposition, prepositional phrase, preverb, pronoun, proper noun,
  proverb, punctuation mark, relative, romanization, root, stem, suffix, syllable, symbol, verb,
  brivla, cmavo, gismu, lujvo, rafsi,
  nom, nom propre, nom de famille, prénom, adjectif, adverbe, verbe, pronom, préposition, conjonction,
  préfixe, suffixe, lettre, symbole,
  sustantivo, adjetivo, adverbio, verbo, pronombre, preposición, conjunción, interjección, artículo,
  prefijo, sufijo, locución`.split(/,\s+/),
);

/** A heading, or the start of something that hides markup. */
const MARKUP = /(?<![^\n])=[^\n]{2,500}|<!--|<(nowiki|pre|math)(?:\s[^<>]{0,200})?(?<!\/)>/g;
const TEMPLATE = /\{\{([^{}|]*)(?:\|([^{}|]*))?/;

export interface Heading {
  level: number;
  /** Its wikitext. */
  name: string;
  /** The offset of its line. */
  at: number;
}

function* headingsOf(text: Buffer): Generator<Heading> {
  // In Latin-1 a character is a byte, so the offsets are those of the text.
  const source = text.toString("latin1");
  const markup = new RegExp(MARKUP);
  const unclosed = new Set<string>();
  for (let match = markup.exec(source); match; match = markup.exec(source)) {
    const { 0: found, 1: tag, index: at } = match;
    if (found[0] === "=") {
      const line = text.toString("utf8", at, at + found.length).replace(/<!--.*?(?:-->|$)/g, "");
      const [, { length: level } = "", name] = /^(={1,6})(.+)\1$/.exec(line.trimEnd()) ?? [];
      if (level > 0) yield { level, name, at };
      markup.lastIndex = at + 1;
      continue;
    }
    const closing = tag ? `</${tag}>` : "-->";
    const end = unclosed.has(closing) ? -1 : source.indexOf(closing, markup.lastIndex);
    if (end >= 0) markup.lastIndex = end;
    else if (tag) unclosed.add(closing);
    else return;
  }
}

/** Reads `English`, `[[English]]`, `Haus ({{Sprache|Deutsch}})` and `{{langue|fr}}`. */
function languageOf(heading: string): string {
  const [, template, parameter] = TEMPLATE.exec(heading) ?? [];
  return plain(parameter ?? template ?? heading);
}

/**
 * Reads `Noun`, `Noun 1`, `{{Wortart|Substantiv|Deutsch}}`, `{{S|nom|fr}}` and `{{sustantivo masculino|es}}`.
 */
function partOfSpeechOf(heading: string): string | undefined {
  const [, template, parameter = ""] = TEMPLATE.exec(heading)?.map((part) => part && plain(part)) ?? [];
  if (template === "wortart") return parameter || undefined;
  const name =
    template === undefined
      ? plain(heading).replace(/ ?\d+$/, "")
      : template === "s"
        ? parameter
        : template.split(" ")[0];
  return PARTS_OF_SPEECH.has(name) ? name : undefined;
}

function plain(wikitext: string): string {
  return wikitext
    .replace(/\[\[(?:[^[\]|]*\|)?|\]\]|''+/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
}
