import type { Reader } from "../../dumps/records.js";
import { type XmlPage, XmlPages, type XmlRevision } from "../../dumps/xml-pages.js";
import type { SiteInfo } from "../../dumps/xml-site.js";
import { formatBytes } from "../../model/units.js";
import { messageOf } from "../../system/errors.js";
import type { Failure } from "../../work/failures.js";
import type { Dated } from "../dump-age.js";
import type { Destination, Wiki } from "../wikitext/wiki.js";
import type { Namespaces } from "./namespace-choice.js";
import type { WordChoice } from "./word-choice.js";

/** Four times what MediaWiki lets anyone save. */
const MAX_PAGE_BYTES = 8 * 2 ** 20;
const LONGEST_CAUSE = 200;
const REDIRECT_HEAD_BYTES = 1024;
const REDIRECT = /^\s*#(\p{L}+)\s*:?\s*\[\[([^\]|\n]+)/u;

export interface PageParams extends WordChoice {
  site: SiteInfo;
  namespaces: Namespaces;
  /** Of the staged format. */
  version: number;
}

/** A page that has all that a command needs. */
export interface Page extends Omit<XmlPage, "revision" | "redirect"> {
  revision: XmlRevision;
  text: Buffer;
  redirect?: Destination;
}

/**
 * What a command makes of a run of pages: bytes to append to its staging files, and numbers to add up. Both
 * go by name.
 */
export interface Staged {
  bytes: Record<string, Uint8Array>;
  counts: Record<string, number>;
}

export interface PageBatch extends Staged, Dated {
  read: number;
  failures: Omit<Failure, "kind">[];
  hasEnded?: boolean;
}

/** Makes a failure row of the page that is being read. */
export class PageFault extends Error {
  constructor(
    readonly reason: string,
    detail: string,
  ) {
    super(detail);
  }
}

/** A reader that gives each page to `add`, or makes a failure row of it, unless `skips` takes it. */
export function pageReader(
  site: SiteInfo,
  wiki: Wiki,
  add: (page: Page) => void,
  finish: () => Staged | Promise<Staged>,
  skips?: (page: XmlPage) => boolean,
): Reader<PageBatch> {
  const parse = (page: XmlPage): void => {
    try {
      if (!skips?.(page)) add(checked(page, wiki));
    } catch (error) {
      throw asPageFault(error);
    }
  };
  return xmlPageReader(site, parse, finish);
}

/** A page on which the parser throws would do so in every rerun, so it must not end the run. */
export function asPageFault(error: unknown): PageFault {
  if (error instanceof PageFault) return error;
  const cause = messageOf(error).slice(0, LONGEST_CAUSE);
  return new PageFault("unparsable", `The parser failed on this page (${cause}). Please report it.`);
}

/** The same for a command that takes pages as the dump has them. */
export function xmlPageReader(
  site: SiteInfo,
  add: (page: XmlPage) => void,
  finish: () => Staged | Promise<Staged>,
): Reader<PageBatch> {
  const xml = new XmlPages(site);
  const failures: PageBatch["failures"] = [];
  let read = 0;
  let lastEdit = "";
  const visit = (page: XmlPage): void => {
    read++;
    if (page.revision && page.revision.timestamp > lastEdit) lastEdit = page.revision.timestamp;
    try {
      add(page);
    } catch (error) {
      if (!(error instanceof PageFault)) throw error;
      failures.push({ key: page.title || `#${page.id}`, reason: error.reason, detail: error.message });
    }
  };
  return {
    read: (records) => xml.read(records, visit),
    finish: async () => ({
      ...(await finish()),
      read,
      failures,
      hasEnded: xml.hasEnded,
      lastChange: /^\d{4}-\d\d-\d\d/.exec(lastEdit)?.[0],
    }),
  };
}

/** Throws the PageFault of a page that no command can use. */
export function requireText({ id, title, namespace, revision }: XmlPage): {
  revision: XmlRevision;
  text: Buffer;
} {
  if (!revision) throw new PageFault("no_revision", "The page has no revision.");
  const { text } = revision;
  if (!text)
    throw new PageFault(
      "no_text",
      "The dump has no text for this page. The text was deleted, or this is a stub dump.",
    );
  if (
    title === "" ||
    !Number.isSafeInteger(id) ||
    !Number.isSafeInteger(revision.id) ||
    (namespace | 0) !== namespace
  ) {
    throw new PageFault("malformed", "The page has no title, or an id that is not a whole number.");
  }
  return { revision, text };
}

function checked(page: XmlPage, wiki: Wiki): Page {
  const { id, title, namespace } = page;
  const { revision, text } = requireText(page);
  if (text.length > MAX_PAGE_BYTES) {
    throw new PageFault(
      "too_long",
      `The page's text has ${formatBytes(text.length)}, and the limit is ${formatBytes(MAX_PAGE_BYTES)}.`,
    );
  }
  return { id, title, namespace, revision, text, redirect: redirectOf(page, wiki) };
}

/**
 * The dump's own word counts. The text adds the section, and the target where an old schema leaves that out.
 */
export function redirectOf({ redirect: declared, revision }: XmlPage, wiki: Wiki): Destination | undefined {
  // The schemas that have no `<redirect>` have no `<model>` either.
  if (declared === undefined && revision?.model !== undefined) return undefined;
  const head = revision?.text?.toString("utf8", 0, REDIRECT_HEAD_BYTES) ?? "";
  const [, keyword = "", target = ""] = REDIRECT.exec(head) ?? [];
  if (declared === undefined && !wiki.words.redirectKeywords.has(keyword.toLowerCase())) return undefined;
  const typed = wiki.destinationOf(target);
  return declared ? { ...typed, title: declared } : typed;
}
