import type { PageRow } from "../../catalog/pages.js";
import type { Article, License } from "../../model/fact-types.js";
import { canonicalJson, FactLimitError, isObject, withinFactLimit } from "../../model/facts.js";
import { itemNumber } from "../../model/qid.js";
import { textsOf } from "../../model/text/texts.js";
import { tidyTitle, titleHash } from "../../model/titles.js";
import { wikipediaHost, wikipediaLanguage } from "../../model/wikipedias.js";
import { sha256 } from "../../system/digest.js";
import type { RenderedPage } from "./api-requests.js";
import { HtmlTooDeepError, MAX_HTML_DEPTH, noticesOf, readPageStart } from "./lead.js";
import { proseOfMarkup } from "./prose.js";

export type PageRecord = Record<string, unknown> & { name: string };

export function identifierOf(value: unknown): unknown {
  return isObject(value) ? value.identifier : undefined;
}

/** The code under which we keep the Wikipedia that a record's `in_language` names. */
export function languageOf(inLanguage: unknown): string | undefined {
  const code = identifierOf(inLanguage);
  return typeof code === "string" ? wikipediaLanguage(code) : undefined;
}

export function redirectNames(redirects: unknown): string[] {
  return Array.isArray(redirects)
    ? redirects.map((redirect) => redirect?.name).filter((name) => typeof name === "string")
    : [];
}

function wholeNumber(value: unknown): number | undefined {
  return Number.isSafeInteger(value) && (value as number) > 0 ? (value as number) : undefined;
}

export function faultyPage(title: string, reason: string, detail: string, record?: PageRecord): PageRow {
  // A record without an id still needs a row of its own.
  const pageid = wholeNumber(record?.identifier) ?? -titleHash("", title);
  return {
    pageid,
    revision: wholeNumber(identifierOf(record?.version)) ?? 0,
    title,
    qid: null,
    reason,
    detail,
    article: null,
  };
}

/** Turns a snapshot's record into an article, or says why it cannot be one. */
export function pageOfRecord(record: PageRecord, language: string, api?: string): PageRow {
  try {
    return checkedPage(record, language, api);
  } catch (error) {
    if (error instanceof FactLimitError) return faultyPage(record.name, "past_limit", error.message, record);
    if (!(error instanceof HtmlTooDeepError)) throw error;
    return faultyPage(
      record.name,
      "past_limit",
      `Its HTML is nested deeper than the limit of ${MAX_HTML_DEPTH} levels.`,
      record,
    );
  }
}

/** Turns the API's page into the article that its record in a snapshot would give. */
export function pageOfRendered(
  { id, title, latest, license, html }: RenderedPage,
  { language, qid, api }: { language: string; qid?: string; api: string },
): PageRow {
  const record = {
    name: title,
    identifier: id,
    version: { identifier: latest.id },
    date_modified: latest.timestamp,
    in_language: { identifier: language },
    main_entity: { identifier: qid },
    license: licenseAt(license.url ?? ""),
    article_body: { html },
  };
  return pageOfRecord(record, language, api);
}

/** The API links to a deed in the wiki's language, where a snapshot names the licence itself. */
function licenseAt(address: string): License | undefined {
  const version = /^(?:https?:)?\/\/creativecommons\.org\/licenses\/by-sa\/(\d\.\d)(?:\/|$)/.exec(
    address,
  )?.[1];
  if (!version) return undefined;
  return {
    name:
      version === "3.0"
        ? "Creative Commons Attribution Share Alike 3.0 Unported"
        : `Creative Commons Attribution-ShareAlike License ${version}`,
    identifier: `CC-BY-SA-${version}`,
    url: `https://creativecommons.org/licenses/by-sa/${version}/`,
  };
}

function checkedPage(record: PageRecord, language: string, api?: string): PageRow {
  const title = record.name;
  const faulty = (reason: string, detail: string): PageRow => faultyPage(title, reason, detail, record);
  const html = isObject(record.article_body) ? record.article_body.html : undefined;
  if (typeof html !== "string") return faulty("no_html", "Its record in the snapshot has no HTML.");
  const { about, pageId: pageid, isRedirect, lead, markup = [] } = readPageStart(html);
  if (isRedirect)
    return faulty(
      "redirect_stub",
      "The snapshot has only a redirect under this title, and no page lists that redirect.",
    );
  if (languageOf(record.in_language) !== language)
    return faulty("wrong_language", `Its record is not marked as being in "${language}".`);
  const license = [record.license].flat().find(isShareAlike);
  if (!license) return faulty("no_licence", "Its record names no CC BY-SA licence.");
  const revision = wholeNumber(Number(/\/revision\/(\d+)$/.exec(about ?? "")?.[1]));
  if (!revision) return faulty("no_revision", "Its HTML does not say which revision it shows.");
  if (!wholeNumber(pageid) || pageid !== record.identifier)
    return faulty("wrong_page", "Its HTML does not have the record's page id.");
  if (lead === undefined) return faulty("no_lead", "Its HTML has no complete lead section.");

  const declared = wholeNumber(identifierOf(record.version)) ?? null;
  const item = identifierOf(record.main_entity);
  const qid = itemNumber(item) === undefined ? null : (item as string);
  const article: Article = {
    identity: `${language}:${pageid}`,
    revision,
    language,
    title,
    pageid: pageid as number,
    qid,
    timestamp: declared === revision ? ((record.date_modified as string | undefined) ?? null) : null,
    url: `https://${wikipediaHost(language)}/w/index.php?title=${queryValue(title)}&oldid=${revision}`,
    lead_html: lead,
    license,
    original_notices: noticesOf(html),
    representation: {
      about,
      ...(api && { api }),
      declared_revision: declared,
      html_sha256: sha256(html),
      pageid,
      revision,
    },
  };
  const prose = proseOfMarkup(markup);
  return {
    pageid: article.pageid,
    revision,
    title,
    qid,
    reason: null,
    detail: null,
    article: withinFactLimit(canonicalJson(article)),
    details: {
      language,
      pageid: article.pageid,
      revision,
      title,
      qid,
      url: article.url,
      license,
      prose,
      texts: { ...textsOf(prose, language), notices: article.original_notices },
    },
    redirects: redirectNames(record.redirects).map(tidyTitle),
  };
}

function isShareAlike(license: unknown): license is License {
  if (!isObject(license)) return false;
  if (typeof license.identifier === "string") return /^CC[- ]BY[- ]SA\b/i.test(license.identifier);
  return (
    typeof license.url === "string" &&
    /^(https?:)?\/\/creativecommons\.org\/licenses\/by-sa\//.test(license.url)
  );
}

/** Form encoding with only `_.-~` left as they are, as in the shards that compilers have read so far. */
function queryValue(text: string): string {
  return new URLSearchParams({ "": text }).toString().slice(1).replaceAll("*", "%2A").replaceAll("%7E", "~");
}
