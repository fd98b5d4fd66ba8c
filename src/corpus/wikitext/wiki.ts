import type { SiteInfo } from "../../dumps/xml-site.js";
import { capitalize, tidyTitle } from "../../model/titles.js";
import { wikipediaLanguage } from "../../model/wikipedias.js";
import { decodeEntities } from "./characters.js";
import type { Template, WikiLink } from "./nodes.js";
import { type OwnWords, Words, wordKey } from "./word-lists.js";

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Prefixes that lead to a language's wiki without being its code. */
const LANGUAGE_ALIASES = setOf("cmn cz dk epo jp minnan mul zh-cfr zh-cn zh-tw");

/** Of Wikimedia's interwiki map, its own sites and the others that pages often link to. */
const OTHER_SITES = setOf(`
  w wikipedia wikt wiktionary q wikiquote s wikisource oldwikisource b wikibooks n wikinews v wikiversity
  betawikiversity voy wikivoyage c commons d wikidata f wikifunctions m meta metawiki metawikimedia
  metawikipedia mw mediawikiwiki species wikispecies wmf wikimedia foundation incubator outreach
  outreachwiki strategy usability quality nost nostalgia wikimania wmania wmfblog testwiki test2wiki
  testwikidata tenwiki wikitech labsconsole phab phabricator bugzilla mediazilla gerrit git rev svn
  download dbdump stats mail mailarchive otrs otrswiki ticket sulutil toolforge toollabs tools tswiki
  petscan quarry luxo etherpad translatewiki betawiki
  acronym appropedia arxiv bibcode bulba c2 cache choralwiki citizendium creativecommons dict dictionary
  dmoz doi dpd drae emacswiki ethnologue flickrphoto flickruser foldoc freenode genwiki google
  googlegroups gutenberg hdl iarchive imdbcharacter imdbcompany imdbname imdbtitle irc iso639-3 issn jstor
  linguistlist mariowiki meatball memoryalpha mineralienatlas mozillawiki musicbrainz mwod nara oeis
  openlibrary openstreetmap orthodoxwiki osmwiki planetmath pmid proofwiki rfc rodovid scholar scores
  silcode sourceforge strategywiki tvtropes uncyclopedia unihan urbandict viaf vikidia wikia wikiasite
  wikicities wikihow wikilivres wikinfo wikitree wikiwikiweb wookieepedia
`);
/** Wikimedia's chapters and conferences. */
const CHAPTER = /^wm(?:ar|at|au|be|br|ca|ch|cz|de|dk|es|fi|fr|il|it|mx|nl|no|pl|pt|ru|se|ua|uk|20\d\d)$/;

/** The code of the language that a link's prefix names, if it names one. */
function languageOfPrefix(prefix: string): string | undefined {
  const key = prefix.toLowerCase();
  return wikipediaLanguage(key) ?? (LANGUAGE_ALIASES.has(key) ? key : undefined);
}

/** Only a known prefix leads to another wiki: `re:publica` is an article. */
function isInterwiki(prefix: string): boolean {
  const key = prefix.toLowerCase();
  return OTHER_SITES.has(key) || CHAPTER.test(key) || languageOfPrefix(key) !== undefined;
}

/** Where a link leads. */
export interface Destination {
  /** With its namespace's own name, as the dump spells titles. It is "" for the page that holds the link. */
  title: string;
  /** Undefined on another wiki. */
  namespace: number | undefined;
  fragment: string | undefined;
}

const FILE = 6;
const MEDIA = -2;
const TEMPLATE = 10;
const CATEGORY = 14;
/** A dump does not say which namespaces have subpages. On a Wikipedia, all but these do. */
const WITHOUT_SUBPAGES = [0, FILE];
const RELATIVE = /^(?:\/|(?:\.\.\/){1,64})/;

/** These names work on every wiki. */
const CANONICAL_NAMES = new Map(
  `Media,Special,,Talk,User,User talk,Project,Project talk,File,File talk,MediaWiki,MediaWiki talk,\
Template,Template talk,Help,Help talk,Category,Category talk`
    .split(",")
    .map((name, index) => [index + MEDIA, name]),
);
const MEDIA_FILE = /\.(?:jpe?g|png|svg|gif|tiff?|webp|og[gva]|webm|pdf)$/i;
const IS_TIDY = /^[!-^`-~]+(?: [!-^`-~]+){0,99}$/;

/** One wiki's rules for titles and links. */
export class Wiki {
  readonly words: Words;
  private readonly namespaceIds = new Map<string, number>();
  private readonly namespaceNames = new Map(CANONICAL_NAMES);
  private readonly caseRules = new Map<number, boolean>();
  private readonly pageUrl: RegExp | undefined;
  /** The language prefix that leads back to this wiki. Simple English has `simple`, though it is in `en`. */
  private readonly ownPrefix: string | undefined;

  /** `wordLanguage` picks the word lists. */
  constructor(
    private readonly site: SiteInfo,
    wordLanguage: string,
    ownWords?: OwnWords,
  ) {
    this.words = new Words(wordLanguage, ownWords);
    for (const [id, name] of CANONICAL_NAMES) this.namespaceIds.set(wordKey(name), id);
    for (const name of this.words.files) this.namespaceIds.set(name, FILE);
    for (const name of this.words.categories) this.namespaceIds.set(name, CATEGORY);
    for (const { id, name, isCaseSensitive } of site.namespaces) {
      this.namespaceIds.set(wordKey(name), id);
      this.namespaceNames.set(id, name);
      this.caseRules.set(id, isCaseSensitive);
    }
    const [, first, others] = /\/\/([\w-]+)([\w.-]*)/.exec(site.base ?? "") ?? [];
    this.ownPrefix = first && languageOfPrefix(first) ? first : site.language;
    const host = `${first}(?:\\.m)?${others?.replaceAll(".", "\\.")}`;
    this.pageUrl = first ? new RegExp(`^(?:https?:)?//${host}/wiki/([^?]+)$`, "i") : undefined;
  }

  /** The name that this wiki gives a namespace. The articles' is "". */
  namespaceName(id: number): string {
    return this.namespaceNames.get(id) ?? "";
  }

  /** By the wiki's name for it or the English one, in any case. */
  namespaceId(name: string): number | undefined {
    return this.namespaceIds.get(wordKey(name));
  }

  /** The English name where there is one, so that it is the same on every wiki. */
  canonicalNamespaceName(id: number): string {
    return CANONICAL_NAMES.get(id) ?? this.namespaceName(id);
  }

  destinationOf(target: string): Destination {
    const decoded = percentDecoded(decodeEntities(target));
    const hash = decoded.indexOf("#");
    const fragment = (hash >= 0 && tidy(decoded.slice(hash + 1))) || undefined;
    let title = tidy(hash < 0 ? decoded : decoded.slice(0, hash));
    let namespace = 0;
    for (let colon = title.indexOf(":"); colon >= 0 && namespace === 0; colon = title.indexOf(":")) {
      const prefix = title.slice(0, colon).trimEnd();
      const id = prefix.toLowerCase() === this.ownPrefix ? 0 : this.namespaceOf(prefix, title);
      if (id === undefined && isInterwiki(prefix)) return { title, namespace: undefined, fragment };
      if (id === undefined) break;
      namespace = id === MEDIA ? FILE : id;
      title = title.slice(colon + 1).trimStart();
    }
    if (!(this.caseRules.get(namespace) ?? this.site.isCaseSensitive)) title = capitalize(title);
    return {
      title: namespace === 0 ? title : `${this.namespaceName(namespace)}:${title}`,
      namespace,
      fragment,
    };
  }

  /** As `destinationOf`, but where pages have subpages, `/a` and `../a` start from the page with the link. */
  destinationFrom(page: { title: string; namespace: number }, target: string): Destination {
    const [relative] = (!WITHOUT_SUBPAGES.includes(page.namespace) && RELATIVE.exec(target)) || [];
    if (!relative) return this.destinationOf(target);
    const path = page.title.split("/");
    const kept = path.length - (relative.split("..").length - 1);
    if (kept < 1) return this.destinationOf(target);
    const below = `/${target.slice(relative.length)}`.replace(/\/(?=#|$)/, "");
    return this.destinationOf(path.slice(0, kept).join("/") + below);
  }

  /** Where a URL leads if it names a page of this wiki. */
  destinationOfUrl(url: string): Destination | undefined {
    const path = this.pageUrl?.exec(url)?.[1];
    return path === undefined ? undefined : this.destinationOf(path);
  }

  /**
   * False for a link that puts an image on the page, puts the page in a category, or names its twin in
   * another language.
   */
  readonly isShown = ({ target }: WikiLink): boolean => {
    const colon = target.indexOf(":");
    if (colon < 0) return true;
    const prefix = target.slice(0, colon).trim();
    const namespace = this.namespaceOf(prefix, target);
    if (namespace !== undefined) return namespace !== FILE && namespace !== CATEGORY;
    return prefix.toLowerCase() === this.ownPrefix || languageOfPrefix(prefix) === undefined;
  };

  isImage(link: WikiLink): boolean {
    const colon = link.target.indexOf(":");
    return colon > 0 && this.namespaceOf(link.target.slice(0, colon).trim(), link.target) === FILE;
  }

  /** The name as it was typed, with spaces for underscores and without `Template:`. */
  templateName({ name }: Template): string {
    const tidied = tidy(name);
    const colon = tidied.indexOf(":");
    return colon > 0 && this.namespaceId(tidied.slice(0, colon)) === TEMPLATE
      ? tidied.slice(colon + 1).trimStart()
      : tidied;
  }

  /** A dump does not list a namespace's aliases, but an unknown word before the name of a picture is one. */
  private namespaceOf(prefix: string, title: string): number | undefined {
    return (
      this.namespaceId(prefix) ??
      (MEDIA_FILE.test(title.trimEnd()) && !isInterwiki(prefix) ? FILE : undefined)
    );
  }
}

function tidy(title: string): string {
  return IS_TIDY.test(title) ? title : tidyTitle(title);
}

function percentDecoded(text: string): string {
  try {
    return /%[\da-f]{2}/i.test(text) ? decodeURIComponent(text) : text;
  } catch {
    return text;
  }
}
